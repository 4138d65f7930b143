//! The fields of an instruction word, and the names of what they select.

/// The number of the stack pointer.
pub const SP: u8 = 15;

/// General registers, as the disassembler writes them.
pub const REGISTERS: [&str; 16] = [
    "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
    "sp",
];

/// Control registers by number. Numbers 11 to 15 decode, and trap when run.
pub const CONTROL_REGISTERS: [&str; 11] = [
    "STATUS", "EPC", "CAUSE", "BADADDR", "VBR", "USP", "IPEND", "IMASK", "ASID", "TLBHI", "TLBLO",
];

/// How the operands are written and where they lie in the word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `rA, rB, rC`
    R,
    /// `rA, rB, signed`
    I,
    /// `rA, rB, unsigned`
    Iu,
    /// `rA, rB, shift`
    Sh,
    /// `rA, unsigned`
    U,
    /// `rA, signed(rB)`
    M,
    /// `rA, rB, rC[, scale]`
    X,
    /// `rA, offset(rB), increment`
    P,
    /// `rA, rB, target`
    Br,
    /// `target`
    J,
    /// `rB`
    Jr,
    /// `rB, value`, with the value in the next word
    L32,
    /// `mfcr rA, cr` or `mtcr cr, rA`, with the control register in B
    Cr,
    /// No operands
    N,
}

impl Format {
    /// The bits that are zero in a legal instruction.
    pub const fn zero_mask(self) -> u32 {
        match self {
            Self::I | Self::Iu | Self::M | Self::P | Self::Br | Self::J => 0,
            Self::R => 0x0000_0FFF,
            Self::Sh => 0x0000_FFE0,
            Self::U => 0x000F_0000,
            Self::X => 0x0000_0FFC,
            Self::Jr | Self::L32 => 0x00F0_FFFF,
            Self::Cr => 0x0000_FFFF,
            Self::N => 0x00FF_FFFF,
        }
    }

    /// The length of the instruction in bytes.
    pub const fn length(self) -> u32 {
        if matches!(self, Self::L32) { 8 } else { 4 }
    }
}

/// An instruction word. Which accessors make sense depends on its [`Format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word(pub u32);

impl Word {
    #[inline]
    pub const fn opcode(self) -> u8 {
        (self.0 >> 24) as u8
    }

    #[inline]
    pub const fn a(self) -> u8 {
        (self.0 >> 20) as u8 & 15
    }

    #[inline]
    pub const fn b(self) -> u8 {
        (self.0 >> 16) as u8 & 15
    }

    #[inline]
    pub const fn c(self) -> u8 {
        (self.0 >> 12) as u8 & 15
    }

    /// The immediate of formats I and M.
    #[inline]
    pub const fn signed(self) -> i32 {
        self.0 as i16 as i32
    }

    /// The immediate of formats IU and U.
    #[inline]
    pub const fn unsigned(self) -> u32 {
        self.0 & 0xFFFF
    }

    /// The count of format SH.
    #[inline]
    pub const fn shift(self) -> u32 {
        self.0 & 31
    }

    /// Format X: how far the index is shifted left.
    #[inline]
    pub const fn scale_shift(self) -> u32 {
        self.0 & 3
    }

    /// Format P: the displacement of the access.
    #[inline]
    pub const fn offset(self) -> i32 {
        (self.0 >> 8) as i8 as i32
    }

    /// Format P: what is added to the base afterwards.
    #[inline]
    pub const fn increment(self) -> i32 {
        self.0 as i8 as i32
    }

    /// Where a format BR instruction at `pc` goes when taken.
    #[inline]
    pub const fn branch_target(self, pc: u32) -> u32 {
        pc.wrapping_add_signed(4 + self.signed() * 4)
    }

    /// Where a format J instruction at `pc` goes.
    #[inline]
    pub const fn jump_target(self, pc: u32) -> u32 {
        pc.wrapping_add_signed(4 + ((self.0 << 8) as i32 >> 6))
    }
}

//! One row per instruction.

use crate::Format;

/// An instruction's encoding, spelling and cost.
#[derive(Debug, PartialEq, Eq)]
pub struct Row {
    pub mnemonic: Mnemonic,
    pub opcode: u8,
    /// In lower case.
    pub name: &'static str,
    pub format: Format,
    /// Microcycles, with the fetch and without wait states or exception entry. A taken branch
    /// and `mfcr` of control registers 1 to 5 take one more.
    pub cycles: u8,
    /// Allowed in supervisor mode only.
    pub privileged: bool,
}

const ANY: bool = false;
const SUPERVISOR: bool = true;

macro_rules! instructions {
    ($($opcode:literal $mnemonic:ident $name:literal $format:ident $cycles:literal $mode:ident)*) => {
        /// An instruction. Its discriminant is the opcode.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Mnemonic {
            $($mnemonic = $opcode,)*
        }

        /// Every instruction, in opcode order.
        pub const ROWS: &[Row] = &[$(Row {
            mnemonic: Mnemonic::$mnemonic,
            opcode: $opcode,
            name: $name,
            format: Format::$format,
            cycles: $cycles,
            privileged: $mode,
        },)*];
    };
}

instructions! {
    0x01 Halt    "halt"    N    2 SUPERVISOR
    0x10 Add     "add"     R    3 ANY
    0x11 Sub     "sub"     R    3 ANY
    0x12 And     "and"     R    3 ANY
    0x13 Or      "or"      R    3 ANY
    0x14 Xor     "xor"     R    3 ANY
    0x15 Sll     "sll"     R    3 ANY
    0x16 Srl     "srl"     R    3 ANY
    0x17 Sra     "sra"     R    3 ANY
    0x18 Slt     "slt"     R    3 ANY
    0x19 Sltu    "sltu"    R    3 ANY
    0x1A Nor     "nor"     R    3 ANY
    0x20 Addi    "addi"    I    3 ANY
    0x22 Andi    "andi"    Iu   3 ANY
    0x23 Ori     "ori"     Iu   3 ANY
    0x24 Xori    "xori"    Iu   3 ANY
    0x25 Slli    "slli"    Sh   3 ANY
    0x26 Srli    "srli"    Sh   3 ANY
    0x27 Srai    "srai"    Sh   3 ANY
    0x28 Slti    "slti"    I    3 ANY
    0x29 Sltiu   "sltiu"   I    3 ANY
    0x2E Li32    "li32"    L32  3 ANY
    0x2F Lui     "lui"     U    2 ANY
    0x30 Mul     "mul"     R    3 ANY
    0x31 Mulh    "mulh"    R    3 ANY
    0x32 Mulhu   "mulhu"   R    3 ANY
    0x34 Div     "div"     R    3 ANY
    0x35 Divu    "divu"    R    3 ANY
    0x36 Rem     "rem"     R    3 ANY
    0x37 Remu    "remu"    R    3 ANY
    0x40 Lb      "lb"      M    3 ANY
    0x41 Lh      "lh"      M    3 ANY
    0x42 Lw      "lw"      M    3 ANY
    0x44 Lbu     "lbu"     M    3 ANY
    0x45 Lhu     "lhu"     M    3 ANY
    0x48 Sb      "sb"      M    3 ANY
    0x49 Sh      "sh"      M    3 ANY
    0x4A Sw      "sw"      M    3 ANY
    0x4C Swap    "swap"    M    5 ANY
    0x50 Beq     "beq"     Br   3 ANY
    0x51 Bne     "bne"     Br   3 ANY
    0x54 Blt     "blt"     Br   3 ANY
    0x55 Bge     "bge"     Br   3 ANY
    0x56 Bltu    "bltu"    Br   3 ANY
    0x57 Bgeu    "bgeu"    Br   3 ANY
    0x60 Jmp     "jmp"     J    3 ANY
    0x61 Call    "call"    J    7 ANY
    0x62 Jr      "jr"      Jr   4 ANY
    0x63 Callr   "callr"   Jr  10 ANY
    0x64 Ret     "ret"     N    6 ANY
    0x70 Syscall "syscall" N    2 ANY
    0x71 Rte     "rte"     N    3 SUPERVISOR
    0x72 Mfcr    "mfcr"    Cr   4 SUPERVISOR
    0x73 Mtcr    "mtcr"    Cr   5 SUPERVISOR
    0x74 Break   "break"   N    2 ANY
    0x75 Wait    "wait"    N    2 SUPERVISOR
    0x76 Tlbw    "tlbw"    N    2 SUPERVISOR
    0x80 Lbx     "lbx"     X    3 ANY
    0x81 Lhx     "lhx"     X    3 ANY
    0x82 Lwx     "lwx"     X    3 ANY
    0x84 Lbux    "lbux"    X    3 ANY
    0x85 Lhux    "lhux"    X    3 ANY
    0x88 Sbx     "sbx"     X    4 ANY
    0x89 Shx     "shx"     X    4 ANY
    0x8A Swx     "swx"     X    4 ANY
    0x90 Lbp     "lbp"     P    4 ANY
    0x91 Lhp     "lhp"     P    4 ANY
    0x92 Lwp     "lwp"     P    4 ANY
    0x94 Lbup    "lbup"    P    4 ANY
    0x95 Lhup    "lhup"    P    4 ANY
    0x98 Sbp     "sbp"     P    4 ANY
    0x99 Shp     "shp"     P    4 ANY
    0x9A Swp     "swp"     P    4 ANY
}

static BY_OPCODE: [Option<&Row>; 256] = {
    let mut table = [None; 256];
    let mut index = 0;
    while index < ROWS.len() {
        table[ROWS[index].opcode as usize] = Some(&ROWS[index]);
        index += 1;
    }
    table
};

impl Mnemonic {
    pub const fn row(self) -> &'static Row {
        BY_OPCODE[self as usize].expect("every mnemonic has a row")
    }
}

/// The instruction that `word` encodes, or `None` if it is illegal.
#[inline]
pub fn decode(word: u32) -> Option<&'static Row> {
    BY_OPCODE[(word >> 24) as usize].filter(|row| word & row.format.zero_mask() == 0)
}

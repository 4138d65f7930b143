//! One line for each operation. Many take two opcodes: the odd one has an immediate Z, or a
//! backward address.

/// What a branch costs besides when it goes against its hint.
pub const BAD_GUESS_OOPS: u64 = 2;

/// What the X, Y and Z fields hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// `$X,$Y,$Z` or `$X,$Y,Z`
    General,
    /// `X,$Y,$Z` or `X,$Y,Z`
    ByteX,
    /// `$X,Y,$Z` or `$X,Y,Z`
    ByteY,
    /// `$X,$Y,$Z`
    Registers,
    /// `$X,Y,$Z`, where Y is a rounding mode
    Rounded,
    /// `$X,YZ`
    Wyde,
    /// `$X,address`, as a distance of 16 bits
    Relative,
    /// `address`, as a distance of 24 bits
    Jump,
    /// `special,$Z` or `special,Z`
    Put,
    /// `$X,special`
    Get,
    /// `X,YZ`
    Pop,
    /// `$X,0`
    Save,
    /// `0,$Z`
    Unsave,
    /// `XYZ`
    Number,
    /// `X,Y,Z`
    Bytes,
}

impl Format {
    /// Whether the next opcode is the same operation with an immediate Z.
    pub const fn has_immediate(self) -> bool {
        matches!(self, Self::General | Self::ByteX | Self::ByteY | Self::Put)
    }

    /// Whether the next opcode is the same operation with a backward address.
    pub const fn has_backward(self) -> bool {
        matches!(self, Self::Relative | Self::Jump)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub operation: Operation,
    /// As it is written in a program: `ADD`, `BZ`.
    pub mnemonic: &'static str,
    /// As a trace shows it: `ADDI`, `BZB`.
    pub name: &'static str,
    pub format: Format,
    pub immediate: bool,
    pub backward: bool,
    pub mems: u8,
    pub oops: u8,
}

macro_rules! table {
    ($($opcode:literal $operation:ident $name:literal $format:ident $mems:literal $oops:literal,)*) => {
        /// `operation as u8` is its first opcode.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Operation {
            $($operation = $opcode,)*
        }

        /// Indexed by opcode.
        pub const ROWS: [Row; 256] = expand(&[$((
            Row {
                operation: Operation::$operation,
                mnemonic: $name,
                name: $name,
                format: Format::$format,
                immediate: false,
                backward: false,
                mems: $mems,
                oops: $oops,
            },
            concat!($name, "I"),
            concat!($name, "B"),
        ),)*]);
    };
}

const fn expand(lines: &[(Row, &'static str, &'static str)]) -> [Row; 256] {
    let mut rows = [lines[0].0; 256];
    let (mut line, mut opcode) = (0, 0);
    while line < lines.len() {
        let (row, immediate_name, backward_name) = lines[line];
        assert!(row.operation as usize == opcode);
        rows[opcode] = row;
        let (immediate, backward) = (row.format.has_immediate(), row.format.has_backward());
        if immediate || backward {
            opcode += 1;
            rows[opcode] = Row {
                name: if immediate {
                    immediate_name
                } else {
                    backward_name
                },
                immediate,
                backward,
                ..row
            };
        }
        line += 1;
        opcode += 1;
    }
    assert!(opcode == rows.len());
    rows
}

impl Operation {
    #[inline(always)]
    pub const fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub fn from_mnemonic(mnemonic: &str) -> Option<Self> {
        let row = ROWS.iter().find(|row| row.mnemonic == mnemonic)?;
        Some(row.operation)
    }
}

// Opcode, operation, mnemonic, format, mems, oops.
table! {
    0x00 Trap "TRAP" Bytes 0 5,
    0x01 Fcmp "FCMP" Registers 0 1,
    0x02 Fun "FUN" Registers 0 1,
    0x03 Feql "FEQL" Registers 0 1,
    0x04 Fadd "FADD" Registers 0 4,
    0x05 Fix "FIX" Rounded 0 4,
    0x06 Fsub "FSUB" Registers 0 4,
    0x07 Fixu "FIXU" Rounded 0 4,
    0x08 Flot "FLOT" ByteY 0 4,
    0x0a Flotu "FLOTU" ByteY 0 4,
    0x0c Sflot "SFLOT" ByteY 0 4,
    0x0e Sflotu "SFLOTU" ByteY 0 4,
    0x10 Fmul "FMUL" Registers 0 4,
    0x11 Fcmpe "FCMPE" Registers 0 4,
    0x12 Fune "FUNE" Registers 0 1,
    0x13 Feqle "FEQLE" Registers 0 4,
    0x14 Fdiv "FDIV" Registers 0 40,
    0x15 Fsqrt "FSQRT" Rounded 0 40,
    0x16 Frem "FREM" Registers 0 4,
    0x17 Fint "FINT" Rounded 0 4,
    0x18 Mul "MUL" General 0 10,
    0x1a Mulu "MULU" General 0 10,
    0x1c Div "DIV" General 0 60,
    0x1e Divu "DIVU" General 0 60,
    0x20 Add "ADD" General 0 1,
    0x22 Addu "ADDU" General 0 1,
    0x24 Sub "SUB" General 0 1,
    0x26 Subu "SUBU" General 0 1,
    0x28 Addu2 "2ADDU" General 0 1,
    0x2a Addu4 "4ADDU" General 0 1,
    0x2c Addu8 "8ADDU" General 0 1,
    0x2e Addu16 "16ADDU" General 0 1,
    0x30 Cmp "CMP" General 0 1,
    0x32 Cmpu "CMPU" General 0 1,
    0x34 Neg "NEG" ByteY 0 1,
    0x36 Negu "NEGU" ByteY 0 1,
    0x38 Sl "SL" General 0 1,
    0x3a Slu "SLU" General 0 1,
    0x3c Sr "SR" General 0 1,
    0x3e Sru "SRU" General 0 1,
    0x40 Bn "BN" Relative 0 1,
    0x42 Bz "BZ" Relative 0 1,
    0x44 Bp "BP" Relative 0 1,
    0x46 Bod "BOD" Relative 0 1,
    0x48 Bnn "BNN" Relative 0 1,
    0x4a Bnz "BNZ" Relative 0 1,
    0x4c Bnp "BNP" Relative 0 1,
    0x4e Bev "BEV" Relative 0 1,
    0x50 Pbn "PBN" Relative 0 1,
    0x52 Pbz "PBZ" Relative 0 1,
    0x54 Pbp "PBP" Relative 0 1,
    0x56 Pbod "PBOD" Relative 0 1,
    0x58 Pbnn "PBNN" Relative 0 1,
    0x5a Pbnz "PBNZ" Relative 0 1,
    0x5c Pbnp "PBNP" Relative 0 1,
    0x5e Pbev "PBEV" Relative 0 1,
    0x60 Csn "CSN" General 0 1,
    0x62 Csz "CSZ" General 0 1,
    0x64 Csp "CSP" General 0 1,
    0x66 Csod "CSOD" General 0 1,
    0x68 Csnn "CSNN" General 0 1,
    0x6a Csnz "CSNZ" General 0 1,
    0x6c Csnp "CSNP" General 0 1,
    0x6e Csev "CSEV" General 0 1,
    0x70 Zsn "ZSN" General 0 1,
    0x72 Zsz "ZSZ" General 0 1,
    0x74 Zsp "ZSP" General 0 1,
    0x76 Zsod "ZSOD" General 0 1,
    0x78 Zsnn "ZSNN" General 0 1,
    0x7a Zsnz "ZSNZ" General 0 1,
    0x7c Zsnp "ZSNP" General 0 1,
    0x7e Zsev "ZSEV" General 0 1,
    0x80 Ldb "LDB" General 1 1,
    0x82 Ldbu "LDBU" General 1 1,
    0x84 Ldw "LDW" General 1 1,
    0x86 Ldwu "LDWU" General 1 1,
    0x88 Ldt "LDT" General 1 1,
    0x8a Ldtu "LDTU" General 1 1,
    0x8c Ldo "LDO" General 1 1,
    0x8e Ldou "LDOU" General 1 1,
    0x90 Ldsf "LDSF" General 1 1,
    0x92 Ldht "LDHT" General 1 1,
    0x94 Cswap "CSWAP" General 2 2,
    0x96 Ldunc "LDUNC" General 1 1,
    0x98 Ldvts "LDVTS" General 0 1,
    0x9a Preld "PRELD" ByteX 0 1,
    0x9c Prego "PREGO" ByteX 0 1,
    0x9e Go "GO" General 0 3,
    0xa0 Stb "STB" General 1 1,
    0xa2 Stbu "STBU" General 1 1,
    0xa4 Stw "STW" General 1 1,
    0xa6 Stwu "STWU" General 1 1,
    0xa8 Stt "STT" General 1 1,
    0xaa Sttu "STTU" General 1 1,
    0xac Sto "STO" General 1 1,
    0xae Stou "STOU" General 1 1,
    0xb0 Stsf "STSF" General 1 1,
    0xb2 Stht "STHT" General 1 1,
    0xb4 Stco "STCO" ByteX 1 1,
    0xb6 Stunc "STUNC" General 1 1,
    0xb8 Syncd "SYNCD" ByteX 0 1,
    0xba Prest "PREST" ByteX 0 1,
    0xbc Syncid "SYNCID" ByteX 0 1,
    0xbe Pushgo "PUSHGO" General 0 3,
    0xc0 Or "OR" General 0 1,
    0xc2 Orn "ORN" General 0 1,
    0xc4 Nor "NOR" General 0 1,
    0xc6 Xor "XOR" General 0 1,
    0xc8 And "AND" General 0 1,
    0xca Andn "ANDN" General 0 1,
    0xcc Nand "NAND" General 0 1,
    0xce Nxor "NXOR" General 0 1,
    0xd0 Bdif "BDIF" General 0 1,
    0xd2 Wdif "WDIF" General 0 1,
    0xd4 Tdif "TDIF" General 0 1,
    0xd6 Odif "ODIF" General 0 1,
    0xd8 Mux "MUX" General 0 1,
    0xda Sadd "SADD" General 0 1,
    0xdc Mor "MOR" General 0 1,
    0xde Mxor "MXOR" General 0 1,
    0xe0 Seth "SETH" Wyde 0 1,
    0xe1 Setmh "SETMH" Wyde 0 1,
    0xe2 Setml "SETML" Wyde 0 1,
    0xe3 Setl "SETL" Wyde 0 1,
    0xe4 Inch "INCH" Wyde 0 1,
    0xe5 Incmh "INCMH" Wyde 0 1,
    0xe6 Incml "INCML" Wyde 0 1,
    0xe7 Incl "INCL" Wyde 0 1,
    0xe8 Orh "ORH" Wyde 0 1,
    0xe9 Ormh "ORMH" Wyde 0 1,
    0xea Orml "ORML" Wyde 0 1,
    0xeb Orl "ORL" Wyde 0 1,
    0xec Andnh "ANDNH" Wyde 0 1,
    0xed Andnmh "ANDNMH" Wyde 0 1,
    0xee Andnml "ANDNML" Wyde 0 1,
    0xef Andnl "ANDNL" Wyde 0 1,
    0xf0 Jmp "JMP" Jump 0 1,
    0xf2 Pushj "PUSHJ" Relative 0 1,
    0xf4 Geta "GETA" Relative 0 1,
    0xf6 Put "PUT" Put 0 1,
    0xf8 Pop "POP" Pop 0 3,
    0xf9 Resume "RESUME" Number 0 5,
    0xfa Save "SAVE" Save 20 1,
    0xfb Unsave "UNSAVE" Unsave 20 1,
    0xfc Sync "SYNC" Number 0 1,
    0xfd Swym "SWYM" Bytes 0 1,
    0xfe Get "GET" Get 0 1,
    0xff Trip "TRIP" Bytes 0 5,
}

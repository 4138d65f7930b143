//! Routines that compiled code calls. One that the C library lacks is copied into the object, unexported.

use crate::Runtime;

const LONG_PRODUCT: &str = include_str!("../helpers/lmul.s");
const LONG_DIVISION: &str = include_str!("../helpers/ludiv.s");
const SIGNED: &str = include_str!("../helpers/ldiv.s");
const UNSIGNED: &str = include_str!("../helpers/uldiv.s");

/// The assembly language that multiplies and divides longs, for a program with no C library.
pub const LONG_ARITHMETIC: [&str; 4] = [LONG_PRODUCT, SIGNED, UNSIGNED, LONG_DIVISION];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    Csv,
    Cret,
    Mcount,
    /// Not called: naming it links the floating-point part of `printf`.
    Fltused,
    Lmul,
    Ldiv,
    Lrem,
    Uldiv,
    Ulrem,
    /// r0 by r1, giving the quotient in r0 and the remainder in r1.
    DivideUnsigned,
    /// An unsigned long, then a count, to the right.
    ShiftUnsigned,
}

impl Helper {
    pub const ALL: [Helper; 11] = {
        use Helper::*;
        [
            Csv,
            Cret,
            Mcount,
            Fltused,
            Lmul,
            Ldiv,
            Lrem,
            Uldiv,
            Ulrem,
            DivideUnsigned,
            ShiftUnsigned,
        ]
    };

    pub fn name(self) -> &'static str {
        [
            "csv", "cret", "mcount", "fltused", "lmul", "ldiv", "lrem", "uldiv", "ulrem",
            "udivrem", "ulshr",
        ][self as usize]
    }

    /// The pieces of text that define it, if the library does not.
    pub fn private_text(self, runtime: Runtime) -> &'static [&'static str] {
        match self {
            Helper::Lmul if runtime == Runtime::V6 => &[LONG_PRODUCT],
            Helper::Ldiv | Helper::Lrem if runtime == Runtime::V6 => &[SIGNED, LONG_DIVISION],
            // 2.11BSD has these, but they go wrong from 2^31 up.
            Helper::Uldiv | Helper::Ulrem if runtime != Runtime::Own => &[UNSIGNED, LONG_DIVISION],
            Helper::DivideUnsigned => &[include_str!("../helpers/udivrem.s")],
            Helper::ShiftUnsigned => &[include_str!("../helpers/ulshr.s")],
            _ => &[],
        }
    }
}

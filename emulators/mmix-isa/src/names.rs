//! The architecture's named numbers.

pub const TEXT_SEGMENT: u64 = 0;
pub const DATA_SEGMENT: u64 = 0x2000_0000_0000_0000;
pub const POOL_SEGMENT: u64 = 0x4000_0000_0000_0000;
pub const STACK_SEGMENT: u64 = 0x6000_0000_0000_0000;

macro_rules! numbered {
    ($(#[$doc:meta])* $kind:ident, $prefix:literal: $($name:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $kind {
            $($name,)*
        }

        impl $kind {
            /// In numerical order, from zero.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            #[inline]
            pub fn from_number(number: u8) -> Option<Self> {
                Self::ALL.get(usize::from(number)).copied()
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|each| each.name() == name)
            }

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => concat!($prefix, stringify!($name)),)*
                }
            }
        }
    };
}

numbered! {
    /// A special register, numbered as in `GET` and `PUT`.
    Special, "r": B D E H J M R BB C N O S I T TT K Q U V G L A F P W X Y Z WW XX YY ZZ
}

numbered! {
    /// The Y field of a `TRAP` that the simulator serves.
    Call, "": Halt Fopen Fclose Fread Fgets Fgetws Fwrite Fputs Fputws Fseek Ftell
}

/// An arithmetic exception, as its bit in rA. The bit that enables its trip is eight higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Event {
    Inexact = 0x01,
    FloatDivideByZero = 0x02,
    Underflow = 0x04,
    FloatOverflow = 0x08,
    Invalid = 0x10,
    FixOverflow = 0x20,
    Overflow = 0x40,
    DivideCheck = 0x80,
}

/// A rounding mode, numbered as in bits 16 and 17 of rA.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Rounding {
    #[default]
    Near,
    /// Towards zero.
    Off,
    Up,
    Down,
}

impl Rounding {
    /// From the low two bits, which is also how a Y field of 1 to 4 names a mode.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        [Self::Near, Self::Off, Self::Up, Self::Down][(bits & 3) as usize]
    }
}

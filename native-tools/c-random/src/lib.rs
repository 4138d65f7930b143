//! Random C programs, each with the output that it must give.
//!
//! A program is made with no care for what is defined. The reference, an interpreter of its syntax tree
//! that shares nothing with the compiler, then runs it. Wherever it meets something undefined or
//! unspecified (an overflow, a wild pointer, unordered side effects) it tames that node, and it runs the
//! program again until a whole run is clean.
//!
//! A program needs only `putchar`. It relies on what all our targets and gcc share: conversion to a signed
//! type wraps, and a negative number shifts right with its sign.

mod generate;
pub mod pdp11;
mod reference;
mod source;
mod syntax;

/// The bits in an `int` and in the widest type, which is `long long` if it has 64.
#[derive(Clone, Copy)]
pub struct Widths {
    pub int: u32,
    pub long: u32,
}

impl Widths {
    /// These suit P32W, MMIX and the host alike.
    pub const WIDE: Widths = Widths { int: 32, long: 64 };

    fn is_wide(self) -> bool {
        self.long == 64
    }
}

pub struct Sample {
    pub source: String,
    pub output: String,
}

pub fn sample(seed: u64, widths: Widths) -> Sample {
    let mut random = fastrand::Rng::with_seed(seed);
    loop {
        let program = generate::program(&mut random, widths);
        if let Some(checksum) = reference::run(&program) {
            return Sample {
                source: program.to_string(),
                output: format!("{checksum:08x}\n"),
            };
        }
    }
}

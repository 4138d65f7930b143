//! Each target has `seeds`, and `run`, which panics if an input shows a fault.

mod aout;
mod assemblers;
mod board;
mod c;
mod calls;
mod debugger;
mod media;
mod mmo;
mod p32w;
mod telnet;
mod transcripts;
mod traps;

pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> crate::seeds::Seeds,
    pub run: fn(&[u8]),
}

macro_rules! targets {
    ($($name:ident)*) => {
        &[$(Target { name: stringify!($name), seeds: $name::seeds, run: $name::run }),*]
    };
}

pub const TARGETS: &[Target] =
    targets!(aout assemblers board c calls debugger media mmo p32w telnet transcripts traps);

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
    pub is_text: bool,
    pub seeds: fn() -> crate::seeds::Seeds,
    pub run: fn(&[u8]),
}

macro_rules! targets {
    ($($name:ident: $is_text:expr),*) => {
        &[$(Target {
            name: stringify!($name),
            is_text: $is_text,
            seeds: $name::seeds,
            run: $name::run,
        }),*]
    };
}

const TEXT: bool = true;
const BINARY: bool = false;

pub const TARGETS: &[Target] = targets!(
    aout: BINARY, assemblers: TEXT, board: BINARY, c: TEXT, calls: BINARY, debugger: TEXT,
    media: BINARY, mmo: BINARY, p32w: BINARY, telnet: BINARY, transcripts: TEXT, traps: BINARY
);

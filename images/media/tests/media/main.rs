//! The formats, on media that the tests build. Genuine media are tested with the commands.
mod archives;
mod build;
mod damage;
mod filesystems;
mod host;
mod mutation;
mod p32w;
mod p32w_damage;

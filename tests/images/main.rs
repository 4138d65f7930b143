//! `pdp11-fs`, `p32fs`, `apsim-root`, and `apsim` on media, from end to end.
mod desk;
mod genuine;
#[expect(dead_code, reason = "only its running of commands is used here")]
#[path = "../apsim/guest.rs"]
mod guest;
mod p32fs;
mod roots;
mod verbs;

//! `p32emu` from end to end. The transcripts in this directory are replayed by `../transcripts.rs`.
mod command_line;
mod cycles;
mod desk;
mod hardship;
mod monitor;
mod observing;
mod sheet;
mod stock;
mod terminals;

//! Compiles the kernel and the commands, and writes the tables of `Entry`s that embed them.
mod p32w;
mod pdp11;
mod sources;
mod stock;

use anyhow::{Context, Result};
use std::{env, fs, path::PathBuf};

fn main() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").context("OUT_DIR is not set")?);
    fs::write(out.join("kernel"), p32w::kernel()?)?;
    let stock = stock::Stock::read("p32w")?;
    stock.write(&p32w::commands(&stock.commands()?)?, &out)?;
    let stock = stock::Stock::read("pdp11")?;
    let programs = pdp11::commands(&stock.commands()?)?;
    fs::write(out.join("pdp11.edition"), stock.digest(&programs)?)?;
    stock.write(&programs, &out)
}

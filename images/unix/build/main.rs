//! Compiles the kernel and the commands, and writes the tables of `Entry`s that embed them.
mod p32w;
mod sources;
mod stock;

use anyhow::{Context, Result};
use std::{env, fs, path::PathBuf};

fn main() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").context("OUT_DIR is not set")?);
    fs::write(out.join("kernel"), p32w::kernel()?)?;
    let stock = stock::Stock::read("p32w")?;
    stock.write(&p32w::commands(&stock.commands()?)?, &out)
}

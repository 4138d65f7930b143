//! Assembles the monitor ROM.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use oldiron_p32w_tools::{AssemblyOptions, assemble};

const SOURCE: &str = "rom/monitor.s";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCE}");
    let options = AssemblyOptions::default();
    let text = fs::read(SOURCE)?;
    let rom = assemble(SOURCE, &text, options, &mut |path| Ok(fs::read(path)?))
        .map_err(|errors| errors.to_string())?;
    // Constants are in capitals.
    let is_label = |(name, _): &&(String, u32)| name.starts_with(char::is_lowercase);
    let labels: Vec<_> = rom.symbols.iter().filter(is_label).collect();
    let directory = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(directory.join("monitor.bin"), &rom.bytes)?;
    fs::write(directory.join("labels.rs"), format!("{labels:?}"))?;
    Ok(())
}

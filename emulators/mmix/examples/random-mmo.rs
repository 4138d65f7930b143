//! Writes the tests' random programs as object files, for comparison with another simulator.
//!
//!     random-mmo DIRECTORY FIRST_SEED COUNT

#[path = "../tests/cpu/generate.rs"]
mod generate;
#[path = "../tests/cpu/values.rs"]
mod values;

use oldiron_mmix_tools::mmo::{
    END, ESCAPE, LOCATION, POSTAMBLE, PREAMBLE, QUOTE, SYMBOLS, VERSION,
};
use std::error::Error;
use std::path::Path;

fn object(program: &generate::Program) -> Vec<u8> {
    let mut bytes = vec![ESCAPE, PREAMBLE, VERSION, 0];
    for (address, tetras) in &program.pieces {
        bytes.extend([ESCAPE, LOCATION, 0, 2]);
        bytes.extend(address.to_be_bytes());
        for tetra in tetras {
            bytes.extend([ESCAPE, QUOTE, 0, 1]);
            bytes.extend(tetra.to_be_bytes());
        }
    }
    bytes.extend([ESCAPE, POSTAMBLE, 0, (256 - program.globals.len()) as u8]);
    bytes.extend(program.globals.iter().flat_map(|octa| octa.to_be_bytes()));
    bytes.extend([ESCAPE, SYMBOLS, 0, 0, 0, 0, 0, 0, ESCAPE, END, 0, 1]);
    bytes
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, directory, first, count] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a directory, the first seed and a count".into());
    };
    std::fs::create_dir_all(directory)?;
    for seed in (first.parse()?..).take(count.parse()?) {
        let path = Path::new(directory).join(format!("random{seed}.mmo"));
        std::fs::write(path, object(&generate::program(seed)))?;
    }
    Ok(())
}

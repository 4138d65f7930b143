//! Writes the tests' random programs as object files, for comparison with another simulator.
//!
//!     random-mmo DIRECTORY FIRST_SEED COUNT

#[path = "../tests/cpu/generate/mod.rs"]
mod generate;
#[path = "../tests/cpu/object.rs"]
mod object;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, directory, first, count] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a directory, the first seed and a count".into());
    };
    std::fs::create_dir_all(directory)?;
    for seed in (first.parse()?..).take(count.parse()?) {
        let path = Path::new(directory).join(format!("random{seed}.mmo"));
        std::fs::write(path, object::object(&generate::program(seed)))?;
    }
    Ok(())
}

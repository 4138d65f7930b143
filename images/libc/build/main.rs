//! Compiles the library for each machine, and writes the `Bundle`s that embed the results.
mod mmix;
mod p32w;
mod pdp11;
mod sources;
mod split;

use anyhow::{Context, Result};
use sources::Sources;
use std::{collections::BTreeMap, env, fs, path::PathBuf, thread};

/// Contents by name.
type Files = BTreeMap<String, Vec<u8>>;

fn write_bundle(machine: &str, headers: &Files, files: &Files) -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").context("OUT_DIR is not set")?);
    let table = |files: &Files| -> Result<String> {
        let mut rows = String::new();
        for (name, bytes) in files {
            let copy = format!("{machine}-{}", name.replace('/', "-"));
            fs::write(out.join(&copy), bytes)?;
            rows += &format!("({name:?}, include_bytes!({copy:?})),\n");
        }
        Ok(rows)
    };
    let (headers, files) = (table(headers)?, table(files)?);
    let bundle = format!("Bundle {{ headers: &[{headers}], files: &[{files}] }}");
    Ok(fs::write(out.join(machine).with_extension("rs"), bundle)?)
}

type Build = fn(&Sources) -> Result<Files>;

/// Each machine, with its layers.
const MACHINES: [(&str, &[&str], Build); 3] = [
    ("pdp11", &["iso", "unix", "pdp11"], pdp11::build),
    ("p32w", &["iso", "wide", "unix", "p32w"], p32w::build),
    ("mmix", &["iso", "wide", "mmix"], mmix::build),
];

fn main() -> Result<()> {
    let threads = MACHINES.map(|(machine, layers, build)| {
        let thread = thread::Builder::new().stack_size(oldiron_c_front::STACK_SIZE);
        thread.spawn(move || {
            let sources = Sources::read(layers)?;
            let files = build(&sources).context(machine)?;
            write_bundle(machine, &sources.headers, &files)
        })
    });
    for thread in threads {
        (thread?.join()).unwrap_or_else(|cause| std::panic::resume_unwind(cause))?;
    }
    Ok(())
}

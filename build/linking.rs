//! Links the commands statically and at a fixed address, which saves about a quarter of a short run.
//!
//! `-C target-feature=+crt-static` would do it, but a package cannot give itself that flag, and
//! `cargo install` reads no `.cargo/config.toml` of ours. So the libraries that rustc names are
//! found first in a directory of linker scripts, each of which leads to a static archive.
use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

/// Set it for ordinary dynamic, position-independent executables.
const OPT_OUT: &str = "OLDIRON_DYNAMIC";
/// It looks up host names, for which glibc loads shared libraries.
const ALWAYS_DYNAMIC: &str = "apsim-root";
/// Each library that rustc names, and the archive to use for it.
const ARCHIVES: [(&str, &str); 7] = [
    ("c", "c"),
    ("dl", "dl"),
    ("gcc_s", "gcc_eh"),
    ("m", "m"),
    ("pthread", "pthread"),
    ("rt", "rt"),
    ("util", "util"),
];
/// Threads and unwinding are what static linking has been known to break.
const TRIAL: &str = "fn main() { std::thread::spawn(|| panic!()).join().unwrap_err(); }";

pub fn link_statically_if_possible() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed={OPT_OUT}");
    println!("cargo::rerun-if-changed=build");
    let variable = |name| env::var(name).unwrap_or_default();
    // The trial says nothing of another target, another linker or other flags.
    let is_plain = variable("TARGET") == variable("HOST")
        && variable("TARGET").ends_with("-linux-gnu")
        && [OPT_OUT, "RUSTC_LINKER", "CARGO_ENCODED_RUSTFLAGS"].map(variable) == ["", "", ""];
    let directory = PathBuf::from(variable("OUT_DIR"));
    let search = format!("-L{}", directory.display());
    let arguments = [&search, "-no-pie", "-static"];
    if !is_plain || write_scripts(&directory).is_none() || !trial_runs(&directory, &arguments) {
        return Ok(());
    }
    for source in fs::read_dir("src/bin")? {
        let source = source?.path();
        let command = source.file_stem().unwrap_or_default();
        if command != ALWAYS_DYNAMIC && source.extension().is_some_and(|end| end == "rs") {
            for argument in arguments {
                println!("cargo::rustc-link-arg-bin={}={argument}", command.display());
            }
        }
    }
    Ok(())
}

/// Gives `None` if an archive is not installed.
fn write_scripts(directory: &Path) -> Option<()> {
    for (library, archive) in ARCHIVES {
        let question = format!("-print-file-name=lib{archive}.a");
        let answer = Command::new("cc").arg(question).output().ok()?.stdout;
        let path = str::from_utf8(&answer).ok()?.trim();
        let script = path
            .starts_with('/')
            .then(|| format!("GROUP(\"{path}\")"))?;
        fs::write(directory.join(format!("lib{library}.a")), script).ok()?;
    }
    Some(())
}

fn trial_runs(directory: &Path, arguments: &[&str]) -> bool {
    let (source, program) = (directory.join("trial.rs"), directory.join("trial"));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|run| run.status.success());
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_default());
    rustc.arg(&source).arg("-o").arg(&program);
    rustc.args(arguments.iter().map(|word| format!("-Clink-arg={word}")));
    fs::write(&source, TRIAL).is_ok()
        && succeeds(&mut rustc)
        && succeeds(&mut Command::new(program))
}

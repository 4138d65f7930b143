//! Sets `cfg(vintage)` where the genuine roots are to be had, so that without them the tests that
//! need them are reported as ignored.
use std::path::PathBuf;

const ROOTS_NEEDED: [&str; 8] = ["v2", "v4", "v5", "v6", "v7", "bsd29", "ultrix1", "bsd211"];

pub fn find_roots() {
    println!("cargo::rustc-check-cfg=cfg(vintage)");
    println!("cargo::rerun-if-env-changed=OLDIRON_VINTAGE");
    let usual = || Some(std::env::home_dir()?.join(".cache/oldiron-vintage"));
    let vintage = std::env::var_os("OLDIRON_VINTAGE").map(PathBuf::from);
    let roots = vintage.or_else(usual).unwrap_or_default().join("roots");
    println!("cargo::rustc-env=OLDIRON_VINTAGE_ROOTS={}", roots.display());
    // Cargo runs the script on every build while a watched path is missing, and reads the whole
    // of a watched directory. One file of each root notices both their coming and their going.
    let witnesses = ROOTS_NEEDED.map(|name| roots.join(name).join("bin/sh"));
    for witness in &witnesses {
        println!("cargo::rerun-if-changed={}", witness.display());
    }
    if witnesses.iter().all(|witness| witness.exists()) {
        println!("cargo::rustc-cfg=vintage");
    }
}

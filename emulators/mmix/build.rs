//! Sets `cfg(optimised)`. Each of 256 handlers has every meaning inlined and then folded away, and
//! with nothing to fold them that takes gigabytes to compile.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}

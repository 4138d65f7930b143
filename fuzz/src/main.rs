//! Every fuzz target in one program, which `fuzz/run` starts. See `docs/testing.md`.
#![no_main]

mod choices;
mod sandbox;
mod seeds;
mod survey;
mod targets;
mod tokens;

// For the TELNET module, which is compiled here because its crate keeps it private.
use oldiron_terminal::Size;
use std::{env, path::PathBuf, process::exit, sync::LazyLock};
use targets::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    let target = TARGETS.iter().find(|target| target.name == name);
    target.unwrap_or_else(|| {
        let names: Vec<_> = TARGETS.iter().map(|target| target.name).collect();
        eprintln!("no target `{name}`; there are: {}", names.join(" "));
        exit(2)
    })
});

fn prepare() {
    let work = PathBuf::from(env::var_os("FUZZ_WORK").expect("started by fuzz/run"));
    seeds::write(&(TARGET.seeds)(), &work).expect("the seeds can be written");
    if env::var_os("FUZZ_SURVEY").is_some() {
        survey::start(work.join("faults"));
    }
}

libfuzzer_sys::fuzz_target!(init: prepare(), |input: &[u8]| survey::run(TARGET.run, input));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let by_token = TARGET.is_text && random.u8(..4) != 0;
    match by_token.then(|| tokens::mutate(&data[..size], &mut random)) {
        Some(Some(text)) if text.len() <= most => {
            data[..text.len()].copy_from_slice(&text);
            text.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
});

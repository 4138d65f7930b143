//! Replays every `*.transcript` under `tests/`, with the emulator that its `@run` names. One whose
//! root is absent is skipped, by name.
use rstest::rstest;
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each transcript's path from the root, and the first word of its `@run`.
fn transcripts() -> impl Iterator<Item = (PathBuf, String)> {
    let files = WalkDir::new(Path::new(ROOT).join("tests")).sort_by_file_name();
    let paths = files.into_iter().map(|file| file.unwrap().into_path());
    let with_emulator = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let run = text.lines().find_map(|line| line.strip_prefix("@run"));
        let emulator = run.and_then(|words| words.split_whitespace().next());
        let emulator = emulator.unwrap_or_default().into();
        (path.strip_prefix(ROOT).unwrap().into(), emulator)
    };
    paths
        .filter(|path| path.extension().is_some_and(|end| end == "transcript"))
        .map(with_emulator)
}

#[test]
fn every_transcript_names_an_emulator() {
    let strays = transcripts().filter(|(_, name)| !matches!(&**name, "apsim" | "p32emu" | "mmix"));
    assert_eq!(Vec::from_iter(strays), []);
}

#[rstest]
#[case::apsim(env!("CARGO_BIN_EXE_apsim"))]
#[case::p32emu(env!("CARGO_BIN_EXE_p32emu"))]
#[case::mmix(env!("CARGO_BIN_EXE_mmix"))]
fn every_transcript_replays(#[case] emulator: &str) {
    let own = transcripts().filter(|(_, name)| emulator.ends_with(&format!("/{name}")));
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    // The report is not captured, so that what was skipped is seen even when the rest pass.
    let status = Command::new(emulator)
        .current_dir(ROOT)
        .env("XDG_CACHE_HOME", cache)
        .env(
            "OLDIRON_VINTAGE",
            Path::new(env!("OLDIRON_VINTAGE_ROOTS")).join(".."),
        )
        .arg("--transcript")
        .args(own.map(|(path, _)| path))
        .status();
    assert!(status.unwrap().success(), "see the differences above");
}

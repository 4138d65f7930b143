//! Replays every `*.transcript` under `tests/`, with the emulator that its `@run` names. One whose
//! root is absent is skipped, by name.
use rstest::rstest;
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};
use walkdir::{DirEntry, WalkDir};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A transcript that names no emulator is apsim's to complain of.
fn emulator_of(transcript: &Path) -> &'static str {
    let text = fs::read_to_string(transcript).unwrap();
    let is_named = |name: &&str| text.contains(&format!("\n@run {name}"));
    ["p32emu", "mmix"]
        .into_iter()
        .find(is_named)
        .unwrap_or("apsim")
}

#[rstest]
#[case::apsim(env!("CARGO_BIN_EXE_apsim"))]
#[case::p32emu(env!("CARGO_BIN_EXE_p32emu"))]
#[case::mmix(env!("CARGO_BIN_EXE_mmix"))]
fn every_transcript_replays(#[case] emulator: &str) {
    let files = WalkDir::new(Path::new(ROOT).join("tests")).sort_by_file_name();
    let transcripts = (files.into_iter().flatten().map(DirEntry::into_path))
        .filter(|path| path.extension().is_some_and(|end| end == "transcript"))
        .filter(|path| emulator.ends_with(emulator_of(path)))
        .map(|path| PathBuf::from(path.strip_prefix(ROOT).unwrap()));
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
        .args(transcripts)
        .status();
    assert!(status.unwrap().success(), "see the differences above");
}

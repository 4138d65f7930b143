//! First inputs, from the project's own tests and tools.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

pub type Seeds = Vec<Vec<u8>>;

pub const LIMITS: &str = "0 1 -1 31 32 64 255 256 30000 1000000 0xfffffff 0x3fffffff 0.0 \
    32767 32768 65535 65536 2147483647 2147483648 4294967295 \
    4294967296 9223372036854775807 9223372036854775808 18446744073709551615 177777 0x7fffffff \
    0xffffffff 0x7fffffffffffffff 0xffffffffffffffff #ffffffffffffffff #8000000000000000 1e999";
const MOST_WORDS: usize = 4000;

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The files with an extension under a directory of the project.
pub fn files(directory: &str, extension: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let entries = WalkDir::new(project().join(directory)).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths
        .filter(move |path| path.extension().is_some_and(|found| found == extension))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

pub fn texts(directory: &str, extension: &str) -> impl Iterator<Item = String> {
    files(directory, extension).map(|(_, text)| text)
}

/// The string literals of the Rust tests in a directory, near enough. In them ` | ` ends a line.
pub fn literals(directory: &str) -> Vec<String> {
    let of_file = |text: String| {
        let text = text.replace("\\\"", "\0").replace("'\"'", "");
        let escapes = [("\0", "\""), ("\\\n", ""), ("\\n", "\n"), ("\\t", "\t")];
        let unescape = |literal: &str| {
            let lines = literal.replace(" | ", "\n");
            (escapes.iter()).fold(lines, |text, (from, to)| text.replace(from, to))
        };
        Vec::from_iter(text.split('"').skip(1).step_by(2).map(unescape))
    };
    texts(directory, "rs").flat_map(of_file).collect()
}

/// An input that starts with some choices.
pub fn seed(choices: &[u8], rest: impl AsRef<[u8]>) -> Vec<u8> {
    [choices, rest.as_ref()].concat()
}

/// For a target whose whole input is choices.
pub fn noise(count: usize, length: usize) -> Seeds {
    let mut random = fastrand::Rng::with_seed(1);
    let mut one = || (0..length).map(|_| random.u8(..)).collect();
    (0..count).map(|_| one()).collect()
}

/// Adds the seeds to the corpus, and makes libFuzzer's dictionary of their words.
pub fn write(seeds: &Seeds, work: &Path) -> io::Result<()> {
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(work.join(format!("corpus/seed-{number}")), seed)?;
    }
    let is_gap = |byte: &u8| !byte.is_ascii_alphabetic() && !b"_.#@".contains(byte);
    let words = seeds.iter().flat_map(|seed| seed.split(is_gap));
    let words: BTreeSet<_> = words.filter(|word| (2..24).contains(&word.len())).collect();
    let step = 1 + words.len() / MOST_WORDS;
    // The limits are repeated, so that they are not lost among the words.
    let limits = LIMITS.split(' ').map(str::as_bytes).cycle().take(500);
    let lines = (words.into_iter().step_by(step).chain(limits))
        .map(|word| format!("\"{}\"\n", word.escape_ascii()));
    fs::write(work.join("words"), lines.collect::<String>())
}

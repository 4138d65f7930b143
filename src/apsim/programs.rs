//! What a program's file tells of its kind and its universe.
use crate::{command::say, files::read_start};
use oldiron_aout::Magic;
use oldiron_universe::{DEFAULT_NAME, Tools, Universe};
use oldiron_unix::{Recognition, recognise};
use std::path::Path;

/// Programs that nearly every root has.
const WITNESSES: [&str; 3] = ["bin/sh", "bin/ls", "bin/ed"];
/// More than any a.out holds.
const MAX_PROGRAM_BYTES: u64 = 4 << 20;

pub fn default_universe() -> &'static Universe {
    Universe::named(DEFAULT_NAME).expect("the table has the default")
}

/// For a root that has no telltale files.
pub fn universe_of_programs(root: &Path, name: &Path, program: Option<&Path>) -> &'static Universe {
    let mut witnesses = WITNESSES.map(|name| root.join(name)).to_vec();
    if let Some(program) = program {
        let relative = program.strip_prefix("/").unwrap_or(program);
        witnesses.extend([
            root.join("bin").join(relative),
            root.join(relative),
            program.into(),
        ]);
    }
    let found = witnesses.iter().filter_map(|path| examine(path));
    let best = found.min_by_key(|found| (!found.is_clear, found.universes.len()));
    let universe = best
        .as_ref()
        .map_or_else(default_universe, |best| best.universes[0]);
    if !best.is_some_and(|best| best.is_clear) {
        state_guess(name, universe);
    }
    universe
}

pub fn state_guess(subject: &Path, universe: &Universe) {
    let subject = subject.display();
    say(format_args!(
        "apsim: {subject}: its release is not clear; guessing {universe} (-u names another)"
    ));
}

/// A name on the command line may be that of a pipe, which must not be read.
fn start_of(path: &Path, length: u64) -> Option<Vec<u8>> {
    path.is_file().then(|| read_start(path, length))?.ok()
}

pub fn examine(program: &Path) -> Option<Recognition> {
    // The host has its own /bin/sh, and reading all of that would slow every start.
    let file = has_magic_number(program).then(|| start_of(program, MAX_PROGRAM_BYTES))??;
    recognise(&file)
}

/// A damaged a.out deserves the loader's message, not an offer of a root.
pub fn has_magic_number(path: &Path) -> bool {
    let start = start_of(path, 2).and_then(|bytes| bytes.try_into().ok());
    start.is_some_and(|magic| Magic::try_from(u16::from_le_bytes(magic)).is_ok())
}

/// The first two editions ran any file. A path from `/` is likelier to mean one of the guest's.
pub fn is_headerless(path: &Path, universe: &Universe) -> bool {
    universe.tools <= Tools::Second && path.is_relative() && path.is_file()
}

pub fn is_script(path: &Path) -> bool {
    start_of(path, 64).is_some_and(|start| !start.contains(&0))
}

//! Reading inputs, and writing outputs whole or not at all.

use crate::{Input, draft::Draft};
use anyhow::{Context, Result, ensure};
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

/// Hundreds of times the largest vintage library.
const LARGEST_INPUT_MB: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permissions {
    /// These bits, less the umask.
    Fresh(u32),
    /// Those of the file being replaced.
    Keep,
}

impl Permissions {
    pub const DATA: Self = Self::Fresh(0o666);
    pub const PROGRAM: Self = Self::Fresh(0o777);
}

fn read_all(input: impl Read, expected: u64) -> Result<Vec<u8>> {
    let limit = LARGEST_INPUT_MB << 20;
    let mut bytes = Vec::new();
    if expected <= limit {
        bytes.reserve(expected as usize + 1);
        input.take(limit + 1).read_to_end(&mut bytes)?;
    }
    ensure!(
        expected.max(bytes.len() as u64) <= limit,
        "larger than {LARGEST_INPUT_MB} MB"
    );
    Ok(bytes)
}

pub fn read_with_metadata(path: &Path) -> Result<(Vec<u8>, Metadata)> {
    let read = || {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        anyhow::Ok((read_all(file, metadata.len())?, metadata))
    };
    read().with_context(|| path.display().to_string())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(read_with_metadata(path)?.0)
}

pub fn read_or_standard_input(path: Option<&Path>) -> Result<Vec<u8>> {
    path.map_or_else(|| read_all(io::stdin(), 0).context("standard input"), read)
}

/// Replaces `path` once the new contents are whole, so that a failure leaves what was there.
pub fn write_whole(path: &Path, bytes: &[u8], permissions: Permissions) -> Result<()> {
    let write = || {
        // These may lead to a plain file, which the shell is holding open.
        if ["/dev/stdout", "/dev/stderr", "/dev/fd"]
            .iter()
            .any(|stream| path.starts_with(stream))
        {
            return File::options().append(true).open(path)?.write_all(bytes);
        }
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(path, bytes);
        }
        let path = if old.is_some() && path.is_symlink() {
            &path.canonicalize()?
        } else {
            path
        };
        let replaces_a_product = old.is_some() && matches!(permissions, Permissions::Fresh(_));
        let mode = match permissions {
            Permissions::Fresh(mode) => mode,
            Permissions::Keep => 0o666,
        };
        let draft = Draft::new(path, mode)?;
        if let (Permissions::Keep, Some(old)) = (permissions, old) {
            draft.file().set_permissions(old.permissions())?;
        }
        draft.file().write_all(bytes)?;
        // Renaming over a file makes ext4 wait for the disk, which a build's products do not need.
        if replaces_a_product {
            fs::remove_file(path)?;
        }
        draft.install()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Since 1970, as archives keep time.
pub fn seconds(time: SystemTime) -> u32 {
    time.duration_since(UNIX_EPOCH)
        .map_or(0, |age| age.as_secs() as u32)
}

/// Guards a source against a slip such as `-o prog.s prog.s`.
pub fn refuse_to_overwrite(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let identity = |path: &Path| {
        fs::metadata(path)
            .ok()
            .filter(Metadata::is_file)
            .map(|file| (file.dev(), file.ino()))
    };
    let Some(target) = identity(output) else {
        return Ok(());
    };
    let clash = inputs
        .into_iter()
        .any(|input| identity(input.as_ref()) == Some(target));
    ensure!(
        !clash,
        "{} is both an input and the output",
        output.display()
    );
    Ok(())
}

/// Reads every file, and hands them all to `action`.
pub fn with_inputs<T>(paths: &[PathBuf], action: impl FnOnce(&[Input]) -> Result<T>) -> Result<T> {
    let (mut files, mut total) = (Vec::new(), 0);
    for path in paths {
        let bytes = read(path)?;
        total += bytes.len() as u64;
        ensure!(
            total <= LARGEST_INPUT_MB << 20,
            "the inputs up to {} come to more than {LARGEST_INPUT_MB} MB",
            path.display()
        );
        files.push((path.to_string_lossy(), bytes));
    }
    let inputs: Vec<_> = files
        .iter()
        .map(|(name, bytes)| Input { name, bytes })
        .collect();
    action(&inputs)
}

/// Writes a tool's output and its listing or map, unless either would replace an input.
pub fn write_products(
    inputs: &[PathBuf],
    (output, bytes): (&Path, &[u8]),
    permissions: Permissions,
    report: Option<(&Path, &[u8])>,
) -> Result<()> {
    refuse_to_overwrite(output, inputs)?;
    // The report goes first, so that a failure never leaves an output for make to trust.
    if let Some((path, text)) = report {
        refuse_to_overwrite(path, inputs)?;
        ensure!(
            path != output || path.starts_with("/dev"),
            "{} is named for two outputs",
            path.display()
        );
        write_whole(path, text, Permissions::DATA)?;
    }
    write_whole(output, bytes, permissions)
}

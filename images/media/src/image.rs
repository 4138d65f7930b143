//! Changing a disk image, all or nothing: the work is done on a copy, which then takes its name.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use oldiron_toolkit::draft::Draft;

use crate::bytes::{Bytes, CHUNK, is_zero};
use crate::filesystem::{Disk, Editor, Format, Plan};
use crate::{Medium, Part, Selection};

/// An image that is locked against other writers.
pub struct Image {
    pub medium: Medium,
    /// The date of what is changed.
    pub now: u32,
    path: PathBuf,
    file: File,
}

/// The date of new files: `SOURCE_DATE_EPOCH` if it is set, so that builds can be repeated.
pub fn now() -> u32 {
    let fixed = std::env::var("SOURCE_DATE_EPOCH").ok();
    let clock = || {
        SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs() as u32
    };
    fixed
        .and_then(|text| text.parse().ok())
        .unwrap_or_else(clock)
}

fn lock(path: &Path) -> Result<File> {
    loop {
        ensure!(
            fs::metadata(path)?.is_file(),
            "only a regular file can be changed"
        );
        let file = File::options().read(true).write(true).open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another program is using it"),
            result => result?,
        }
        // The last holder of the lock may have replaced the file since it was opened.
        if file.metadata()?.ino() == fs::metadata(path)?.ino() {
            return Ok(file);
        }
    }
}

fn draft_beside(path: &Path) -> Result<Draft> {
    let directory = path.parent().unwrap_or(path).display();
    Draft::new(path, 0o666).with_context(|| format!("cannot make a new image in {directory}"))
}

impl Image {
    pub fn open(path: &Path, selection: &Selection) -> Result<Self> {
        let path = path.canonicalize()?;
        let file = lock(&path)?;
        let medium = Medium::read(Bytes::of_file(file.try_clone()?)?, selection)?;
        ensure!(!medium.is_tape, "a tape image is only read, never changed");
        ensure!(medium.compression.len() <= 1, "it is compressed twice");
        if !medium.is_whole {
            bail!("{}", medium.report.problems[0]);
        }
        Ok(Self {
            medium,
            now: now(),
            path,
            file,
        })
    }

    pub fn edit(&self, part: &Part, change: impl FnOnce(&mut Editor) -> Result<()>) -> Result<()> {
        self.replace(|draft| {
            let (format, disk) = disk(part, draft)?;
            let mut editor = Editor::open(format, disk, self.now)?;
            change(&mut editor)?;
            editor.finish()
        })
    }

    pub fn repair(&self, parts: &[&Part]) -> Result<()> {
        self.replace(|draft| {
            parts.iter().try_for_each(|part| {
                let (format, disk) = disk(part, draft)?;
                Editor::repair(format, disk, self.now)
            })
        })
    }

    fn replace(&self, change: impl FnOnce(&File) -> Result<()>) -> Result<()> {
        let old = self.file.metadata()?;
        let blank = || -> Result<_> {
            let draft = draft_beside(&self.path)?;
            // Only root may give a file away, and a copy that is the user's own will do.
            fchown(draft.file(), Some(old.uid()), Some(old.gid())).ok();
            draft.file().set_permissions(old.permissions())?;
            Ok(draft)
        };
        let mut draft = blank()?;
        copy(&self.medium.bytes, draft.file())?;
        change(draft.file())?;
        if let Some(compression) = self.medium.compression.first() {
            let plain = std::mem::replace(&mut draft, blank()?);
            plain.file().rewind()?;
            let mut output = io::BufWriter::new(draft.file());
            compression.compress(plain.file(), &mut output)?;
            output.flush()?;
        }
        draft.file().sync_all()?;
        draft.install()?;
        Ok(())
    }

    /// Makes a new image, which `fill` may put files in.
    pub fn create(
        path: &Path,
        overwrite: bool,
        (format, plan): (&'static Format, Plan),
        fill: impl FnOnce(&mut Editor) -> Result<()>,
    ) -> Result<()> {
        Self::create_with(path, overwrite, |file| {
            let mut editor = Editor::create(format, Disk::new(file, 0)?, plan, now())?;
            fill(&mut editor)?;
            editor.finish()?;
            Ok(file.set_len(plan.bytes)?)
        })
    }

    /// Has `write` fill an empty file, which then takes the name.
    pub fn create_with(
        path: &Path,
        overwrite: bool,
        write: impl FnOnce(&File) -> Result<()>,
    ) -> Result<()> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let old = path.exists().then(|| lock(&path)).transpose()?;
        if let Some(old) = &old {
            let is_empty = old.metadata()?.len() == 0;
            ensure!(overwrite || is_empty, "it exists; --force replaces it");
        }
        let draft = draft_beside(&path)?;
        write(draft.file())?;
        draft.file().sync_all()?;
        draft.install()?;
        Ok(())
    }
}

fn disk(part: &Part, draft: &File) -> Result<(&'static Format, Disk)> {
    let Some(format) = part.filesystem else {
        bail!("a {} is only read; filesystems can be changed", part.format);
    };
    Ok((format, Disk::new(draft, part.bytes.start())?))
}

/// Runs of zeros become holes, and holes are not even read.
pub fn copy(bytes: &Bytes, to: &File) -> Result<()> {
    let write = || {
        let (mut at, mut data) = (bytes.skip_hole(0), vec![0; CHUNK]);
        while at < bytes.length() {
            bytes.fill(at, &mut data);
            if !is_zero(&data) {
                to.write_all_at(&data, at)?;
            }
            at = bytes.skip_hole(at + CHUNK as u64);
        }
        to.set_len(bytes.length())
    };
    write().context("cannot write the new image")?;
    let is_flawed = bytes.is_flawed(0, bytes.length());
    ensure!(!is_flawed, "part of it cannot be read");
    Ok(())
}

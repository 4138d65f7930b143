//! The metadata file, shared between processes.
//!
//! Whoever reads or writes it holds its lock. It only ever grows by whole lines, or is replaced in
//! one step by a sorted copy; so a crash can at worst leave part of a last line, which is dropped.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use oldiron_toolkit::draft::Draft;

use super::sorted::read;
use super::table::{Line, Table};
use super::{Attributes, metadata_path};
use crate::SetupError;

#[derive(Debug)]
pub struct Journal {
    directory: PathBuf,
    path: PathBuf,
    open: Option<Open>,
}

#[derive(Debug)]
struct Open {
    /// While this is open its number cannot be reused, so a replacement is always noticed.
    file: fs::File,
    inode: u64,
    writable: bool,
    /// How much has been taken in.
    read: u64,
    /// More than `read` after a crash.
    length: u64,
    ends_in_newline: bool,
}

impl Drop for Open {
    /// Closing is not enough, since a table shares the file.
    fn drop(&mut self) {
        self.file.unlock().ok();
    }
}

impl Journal {
    pub fn new(directory: &Path) -> Self {
        Self {
            directory: directory.into(),
            path: metadata_path(directory),
            open: None,
        }
    }

    pub fn error(&self, cause: io::Error) -> SetupError {
        SetupError::Metadata {
            path: self.path.clone(),
            cause: cause.to_string(),
        }
    }

    /// Whether the directory has anything at a recorded path.
    pub fn has_file(&self, path: &str) -> bool {
        let bytes = path.trim_start_matches('/').chars().map(|c| c as u8);
        let path = self.directory.join(OsString::from_vec(bytes.collect()));
        path.symlink_metadata().is_ok()
    }

    pub fn has_news(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|now| {
            let known = self.open.as_ref().map(|open| (open.inode, open.length));
            known != Some((now.ino(), now.len()))
        })
    }

    fn open(&self, for_writing: bool) -> io::Result<Open> {
        let mut options = fs::File::options();
        options.read(true).write(for_writing).create(for_writing);
        let file = options.custom_flags(libc::O_NONBLOCK).open(&self.path)?;
        let status = file.metadata()?;
        if !status.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        Ok(Open {
            file,
            inode: status.ino(),
            writable: for_writing,
            read: 0,
            length: 0,
            ends_in_newline: true,
        })
    }

    /// Takes the lock, and brings `table` up to date.
    pub fn lock(&mut self, table: &mut Table, for_writing: bool) -> io::Result<()> {
        let mut kept = self
            .open
            .take()
            .filter(|open| open.writable || !for_writing);
        let mut open = loop {
            let mut open = kept.take().map_or_else(|| self.open(for_writing), Ok)?;
            open.file.lock()?;
            match fs::metadata(&self.path) {
                Ok(now) if now.ino() == open.inode && now.len() >= open.read => {
                    open.length = now.len();
                    break open;
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        };
        if open.read == 0 && open.length > 0 {
            let start;
            (*table, start) = Table::open(&open.file, open.length as usize)?;
            open.read = start as u64;
            open.ends_in_newline = start > 0 && read(&open.file, start - 1..start)? == b"\n";
        }
        let news = read(&open.file, open.read as usize..open.length as usize)?;
        if for_writing {
            table.read_fully()?;
        }
        if !news.is_empty() {
            let (total, has_newline) = (news.len(), news.ends_with(b"\n"));
            let whole = table.extend(&news)?;
            open.read += whole as u64;
            open.ends_in_newline = has_newline || whole < total;
        }
        self.open = Some(open);
        if table.renaming.is_some() && !for_writing && self.open(true).is_ok() {
            // The caller is about to finish a rename that a crash interrupted.
            return self.lock(table, true);
        }
        Ok(())
    }

    pub fn unlock(&mut self) -> io::Result<()> {
        self.open.as_ref().map_or(Ok(()), |open| open.file.unlock())
    }

    pub fn append(&mut self, lines: &[Line]) -> io::Result<()> {
        let Some(open) = self.open.as_mut().filter(|open| open.writable) else {
            return Ok(());
        };
        let mut bytes = match open.read {
            0 => Table::default().serialize(|_| Attributes::default()),
            _ if !open.ends_in_newline => vec![b'\n'],
            _ => Vec::new(),
        };
        lines.iter().for_each(|line| line.write(&mut bytes));
        if open.length > open.read {
            open.file.set_len(open.read)?;
        }
        open.file.write_all_at(&bytes, open.read)?;
        open.read += bytes.len() as u64;
        (open.length, open.ends_in_newline) = (open.read, true);
        Ok(())
    }

    /// Everyone, this process included, reads the new file at their next lock.
    pub fn replace(&self, contents: &[u8]) -> io::Result<()> {
        let copy = Draft::new(&self.path, 0o666)?;
        copy.file().write_all(contents)?;
        copy.file().sync_data()?;
        copy.install()
    }
}

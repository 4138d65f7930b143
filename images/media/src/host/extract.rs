//! Writing a tree to the host.
//!
//! The host is given one name at a time, relative to an open directory, and never follows a link:
//! so not even links that were in the target beforehand can lead outside it.

use std::collections::HashMap;
use std::fs::{self, File, FileTimes};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use nix::errno::Errno;
use nix::fcntl::{AtFlags, OFlag, openat};
use nix::sys::signal::{SigSet, SigmaskHow};
use nix::sys::stat::{Mode, UtimensatFlags, mkdirat, utimensat};
use nix::sys::time::TimeSpec;
use nix::unistd::{UnlinkatFlags, linkat, symlinkat, unlinkat};
use oldiron_hostfs::{Attributes, Kind};

use super::Records;
use crate::{Node, NodeId, Report, Status, Tree, joined};

pub const IN_THE_WAY: &str = "already exists in the target, and is kept; --force replaces it";

/// What to do about a file that is already in the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

struct Extraction<'a> {
    tree: &'a Tree,
    top: &'a File,
    existing: Existing,
    report: &'a mut Report,
    records: Records,
    /// For each file written, the index of its record, which has the path to link to.
    written: HashMap<NodeId, usize>,
}

/// The user can always read and replace what is extracted, and nobody else can change it.
fn host_mode(status: &Status) -> Mode {
    let own = if status.kind == Kind::Directory {
        0o700
    } else {
        0o600
    };
    Mode::from_bits_truncate((status.mode & 0o755 | own) as _)
}

fn set_times(file: &File, status: &Status) -> io::Result<()> {
    let Some(modified) = status.modified else {
        return Ok(());
    };
    let time = |seconds: i64| {
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.clamp(0, u32::MAX.into()) as u64)
    };
    let times = FileTimes::new().set_modified(time(modified));
    file.set_times(times.set_accessed(time(status.accessed.unwrap_or(modified))))
}

/// What the host file, if there is one to ask, fails to say.
fn attributes(status: &Status, file: Option<&File>) -> io::Result<Attributes> {
    let on_host = file.map(File::metadata).transpose()?;
    let on_host = on_host.map(|metadata| metadata.permissions().mode() as u16 & 0o777);
    let permissions = status.mode & 0o777;
    let is_plain = matches!(status.kind, Kind::Regular | Kind::Directory | Kind::Symlink);
    Ok(Attributes {
        uid: status.uid,
        gid: status.gid,
        permissions: (on_host.is_some_and(|bits| bits != permissions)).then_some(permissions),
        special_bits: status.mode & 0o7000,
        flags: status.flags,
        kind: (!is_plain).then_some(status.kind),
        device: status.device,
    })
}

/// A signal waits until `work` is done, so that it leaves no file cut short.
fn uninterrupted<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let mask = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let result = work();
    mask.thread_set_mask()?;
    result
}

fn write_file(directory: &File, name: &[u8], node: &Node) -> io::Result<Attributes> {
    let flags = OFlag::O_WRONLY | OFlag::O_CREAT | OFlag::O_EXCL | OFlag::O_CLOEXEC;
    let file = File::from(openat(directory, name, flags, host_mode(&node.status))?);
    let fill = || {
        let mut end = 0;
        if node.status.kind == Kind::Regular {
            node.pieces(|offset, data| {
                end = offset + data.len() as u64;
                file.write_all_at(data, offset)
            })?;
            if end < node.status.size {
                file.set_len(node.status.size)?;
            }
        }
        set_times(&file, &node.status)?;
        attributes(&node.status, Some(&file))
    };
    fill().inspect_err(|_| {
        unlinkat(directory, name, UnlinkatFlags::NoRemoveDir).ok();
    })
}

fn write_symlink(directory: &File, name: &[u8], node: &Node) -> io::Result<Attributes> {
    symlinkat(&node.target()[..], directory, name)?;
    if let Some(modified) = node.status.modified {
        let time = TimeSpec::new(modified, 0);
        utimensat(
            directory,
            name,
            &time,
            &time,
            UtimensatFlags::NoFollowSymlink,
        )?;
    }
    attributes(&node.status, None)
}

impl Extraction<'_> {
    /// Fails only when going on is pointless.
    fn entry(&mut self, directory: &File, name: &[u8], id: NodeId, path: &[u8]) -> io::Result<()> {
        let mut result = self.create(directory, name, id, path);
        let is_in_the_way = |result: &io::Result<()>| matches!(result, Err(error) if error.kind() == io::ErrorKind::AlreadyExists);
        if is_in_the_way(&result) && self.existing == Existing::Replace {
            result = unlinkat(directory, name, UnlinkatFlags::NoRemoveDir)
                .map_err(io::Error::from)
                .and_then(|()| self.create(directory, name, id, path));
        }
        let told = if path.is_empty() { name } else { path };
        match result {
            _ if is_in_the_way(&result) => {
                self.report.file_problem(told, IN_THE_WAY);
            }
            Err(error) if error.kind() == io::ErrorKind::StorageFull => return Err(error),
            Err(error) => (self.report).file_problem(told, format!("cannot write it: {error}")),
            Ok(()) => {}
        }
        Ok(())
    }

    fn create(&mut self, directory: &File, name: &[u8], id: NodeId, path: &[u8]) -> io::Result<()> {
        let node = &self.tree[id];
        if node.is_directory() {
            let made = mkdirat(directory, name, host_mode(&node.status));
            let flags = OFlag::O_DIRECTORY | OFlag::O_NOFOLLOW | OFlag::O_CLOEXEC;
            let opened = openat(directory, name, flags, Mode::empty());
            let opened = opened.map_err(|error| made.err().unwrap_or(error))?;
            return self.fill(&opened.into(), id, path, made.is_ok());
        }
        let linked = self.written.get(&id).map(|&index| {
            let (first, attributes) = &self.records[index];
            linkat(self.top, &first[1..], directory, name, AtFlags::empty()).map(|()| *attributes)
        });
        let attributes = match linked {
            // A host filesystem without hard links gets a copy.
            Some(result) if result != Err(Errno::EPERM) => result?,
            _ if node.status.kind == Kind::Symlink => write_symlink(directory, name, node)?,
            _ => uninterrupted(|| write_file(directory, name, node))?,
        };
        self.written.entry(id).or_insert(self.records.len());
        self.records.push((path.into(), attributes));
        Ok(())
    }

    fn fill(&mut self, directory: &File, id: NodeId, path: &[u8], is_new: bool) -> io::Result<()> {
        let (tree, status) = (self.tree, &self.tree[id].status);
        if is_new || status.modified.is_some() {
            let record = (path.into(), attributes(status, Some(directory))?);
            self.records.push(record);
        }
        for (name, child) in tree.entries(id) {
            self.entry(directory, name, child, &joined(path, name))?;
        }
        if is_new {
            set_times(directory, status)
        } else {
            Ok(())
        }
    }
}

/// Writes a file of the tree, or a directory and all below it, to `target`. Files that cannot be
/// written are reported and passed over.
pub fn extract(
    (tree, id): (&Tree, NodeId),
    target: &Path,
    existing: Existing,
    report: &mut Report,
) -> Result<Records> {
    let mut run = || -> io::Result<Records> {
        let (is_directory, is_new) = (tree[id].is_directory(), !target.exists());
        let absolute = std::path::absolute(target)?;
        if is_directory {
            fs::create_dir_all(target)?;
        }
        let parent = absolute.parent().filter(|_| !is_directory);
        let top = File::open(parent.unwrap_or(target))?;
        let mut extraction = Extraction {
            tree,
            top: &top,
            existing,
            report,
            records: Vec::new(),
            written: HashMap::new(),
        };
        let name = absolute.file_name().unwrap_or_default().as_bytes();
        match is_directory {
            true => extraction.fill(&top, id, b"", is_new)?,
            false => extraction.entry(&top, name, id, b"")?,
        }
        Ok(extraction.records)
    };
    run().with_context(|| format!("cannot write to {}", target.display()))
}

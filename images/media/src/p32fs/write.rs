//! The verbs that make or change an image.

use std::fs;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::options::{Blank, Change, Ownership};
use super::read::{volume, write_verdict};
use super::{filesystem, manifest, now};
use crate::filesystem::Editor;
use crate::filesystem::p32w::NewDisk;
use crate::{Content, Device, Image, Kind, Node, Selection, Status, Tree, joined, shown};

impl Ownership {
    pub fn status(self, kind: Kind, usual_mode: u16) -> Status {
        Status {
            uid: self.uid,
            gid: self.gid,
            ..Status::new(kind, self.mode.unwrap_or(usual_mode))
        }
    }
}

/// The contents of a host file, or of a pipe, with a status that owes nothing to the host.
pub fn host_file(path: &Path, status: Status) -> Result<Node> {
    let describe = || {
        let file = fs::File::open(path)?;
        ensure!(
            !file.metadata()?.is_dir(),
            "is a directory; `pdp11-fs put` copies whole trees"
        );
        let bytes = crate::medium::contents(file)?;
        let status = Status {
            size: bytes.length(),
            ..status
        };
        Ok(match path.is_file() {
            true => Node::new(status, Content::HostFile(path.into())),
            false => Node::stored(status, &bytes, 0),
        })
    };
    describe().with_context(|| path.display().to_string())
}

pub fn make(blank: &Blank, manifest: Option<&Path>) -> Result<()> {
    let read = |path: &Path| fs::read(path).with_context(|| path.display().to_string());
    let kernel = blank.kernel.as_deref().map(read).transpose()?;
    let disk = NewDisk {
        mebibytes: blank.mebibytes,
        inodes: blank.inodes,
        kernel: (!blank.plain).then_some(kernel.as_deref().unwrap_or_default()),
        now: now()?,
    };
    let fill = |editor: &mut Editor| manifest.map_or(Ok(()), |path| manifest::obey(path, editor));
    Image::create_with(&blank.image, blank.force, |file| disk.write(file, fill))
}

fn open(path: &Path) -> Result<Image> {
    let mut image = Image::open(path, &Selection::default())?;
    image.now = now()?;
    Ok(image)
}

fn apply(change: &Change, tree: &Tree, editor: &mut Editor) -> Result<()> {
    let (path, result) = match change {
        Change::Put {
            hostfile,
            path,
            ownership,
            force,
            sparse,
            ..
        } => {
            let node = host_file(hostfile, ownership.status(Kind::Regular, 0o644))?;
            let find = |path: &[u8]| tree.resolve(path, false).ok().map(|(id, _)| &tree[id]);
            let mut path = path.as_bytes().to_vec();
            if path.ends_with(b"/") || find(&path).is_some_and(Node::is_directory) {
                path = joined(&path, hostfile.file_name().unwrap_or_default().as_bytes());
            }
            if *force && find(&path).is_some_and(|old| !old.is_directory()) {
                editor.remove(&path, false)?;
            }
            editor.makes_holes = *sparse;
            return editor.add(&path, &node).with_context(|| shown(&path));
        }
        Change::Mkdir {
            path,
            ownership,
            parents,
            ..
        } => {
            let status = ownership.status(Kind::Directory, 0o755);
            (
                path,
                editor.make_directory(path.as_bytes(), status, *parents),
            )
        }
        &Change::Mknod {
            ref path,
            kind,
            major,
            minor,
            ownership,
            ..
        } => {
            let mut status = ownership.status(kind, 0o666);
            status.device = Device { major, minor };
            (path, editor.add(path.as_bytes(), &Node::empty(status)))
        }
        Change::Rm {
            path, recursive, ..
        } => (path, editor.remove(path.as_bytes(), *recursive)),
        Change::Ln { old, new, .. } => return editor.add_link(old.as_bytes(), new.as_bytes()),
        Change::Chmod { mode, path, .. } => (path, editor.set_mode(path.as_bytes(), *mode)),
        Change::Chown { uid, gid, path, .. } => {
            (path, editor.set_owner(path.as_bytes(), *uid, *gid))
        }
    };
    result.with_context(|| shown(path.as_bytes()))
}

pub fn change(path: &Path, change: &Change) -> Result<()> {
    let image = open(path)?;
    let part = filesystem(&image.medium)?;
    image.edit(part, |editor| apply(change, &part.tree, editor))
}

/// Lists the damage, if there is any, and mends it.
pub fn repair(path: &Path, output: &mut impl Write) -> Result<()> {
    let image = open(path)?;
    let part = filesystem(&image.medium)?;
    let verdict = volume(part)?.check();
    if verdict.report.problems.is_empty() {
        return Ok(());
    }
    write_verdict(path, &verdict, output)?;
    image.repair(&[part])?;
    Ok(writeln!(output, "after repair:")?)
}

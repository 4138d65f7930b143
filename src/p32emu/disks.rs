//! The images that a run uses: the user's own, or scratch copies of them.
use super::Options;
use anyhow::{Context, ensure};
use oldiron_media::{
    Image, Kind, Medium, Node, Selection, Status, bytes::Bytes, copy_image, p32fs::filesystem,
};
use oldiron_p32w_board::{Disk, Socket};
use oldiron_transcript::InputFile;
use std::{
    fs::File,
    path::{Path, PathBuf},
};

pub const BOOT: Socket = Socket {
    port: 0,
    is_slave: false,
};

/// Where each drive's image is.
pub struct Images(Vec<(Socket, PathBuf)>);

impl Images {
    /// Those that the options name, with their paths taken from `directory`.
    pub fn named(options: &Options, directory: &Path) -> anyhow::Result<Self> {
        let find = |(_, socket, path): (_, Socket, &Path)| {
            let (name, path) = (path.display(), directory.join(path));
            ensure!(
                path.try_exists().unwrap_or(true),
                "{name} does not exist; `p32fs new {name}` makes a disk with the stock system"
            );
            Ok((socket, path))
        };
        Ok(Self(options.drives().map(find).collect::<Result<_, _>>()?))
    }

    /// Copies them into `scratch`.
    pub fn copied(self, scratch: &Path) -> anyhow::Result<Self> {
        let copy = |(number, (socket, original)): (usize, (Socket, PathBuf))| {
            let path = scratch.join(number.to_string());
            let write = || {
                copy_image(
                    &Bytes::of_file(File::open(&original)?)?,
                    &File::create(&path)?,
                )
            };
            write().with_context(|| format!("cannot copy {}", original.display()))?;
            anyhow::Ok((socket, path))
        };
        let copies = self.0.into_iter().enumerate().map(copy);
        Ok(Self(copies.collect::<Result<_, _>>()?))
    }

    pub fn boot_disk(&self) -> Option<&Path> {
        Some(&self.0.iter().find(|(socket, _)| *socket == BOOT)?.1)
    }

    pub fn open(&self) -> anyhow::Result<Vec<(Socket, Disk)>> {
        let open = |(socket, path): &(Socket, PathBuf)| Ok((*socket, Disk::open(path)?));
        self.0.iter().map(open).collect()
    }
}

/// Puts a transcript's files on a disk, in place of any that have their names.
pub fn add_files(path: &Path, files: Vec<InputFile>, now: u32) -> anyhow::Result<()> {
    let mut image = Image::open(path, &Selection::default())?;
    image.now = now;
    let part = filesystem(&image.medium)?;
    image.edit(part, |editor| {
        files.into_iter().try_for_each(|file| {
            let (parent, _) = file.path.rsplit_once('/').unwrap_or_default();
            let add = || {
                editor.make_directory(
                    parent.as_bytes(),
                    Status::new(Kind::Directory, 0o755),
                    true,
                )?;
                if part.tree.get(file.path.as_bytes()).is_some() {
                    editor.remove(file.path.as_bytes(), false)?;
                }
                let node = Node::inline(Status::new(Kind::Regular, file.mode), file.contents);
                editor.add(file.path.as_bytes(), &node)
            };
            add().with_context(|| format!("cannot make {}", file.path))
        })
    })
}

/// What `p32fs fsck` would find wrong.
pub fn damage(path: &Path) -> anyhow::Result<Vec<String>> {
    let medium = Medium::open(path, &Selection::default())?;
    let volume = filesystem(&medium)?.volume().context("not a filesystem")?;
    Ok(volume.check().report.problems)
}

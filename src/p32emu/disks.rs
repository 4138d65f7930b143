//! The images that a run uses: the user's own, or scratch copies of them.
use super::{Options, session::REPEATABLE_DATE};
use crate::{options::say, paths::data_directory};
use anyhow::{Context, ensure};
use oldiron_guest::p32w::{FILES, USUAL_MEBIBYTES, create_card, write_card};
use oldiron_media::{
    Image, Kind, Medium, Node, Selection, Status, bytes::Bytes, copy_image, p32fs::filesystem,
};
use oldiron_p32w_board::{Disk, Socket};
use oldiron_transcript::InputFile;
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

/// More than any program that the machine can run, with its symbols.
const LARGEST_FILE: usize = 32 << 20;
const BOOT: Socket = Socket {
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
    fn copied(self, scratch: &Path) -> anyhow::Result<Self> {
        let copy = |(number, (socket, original)): (usize, (Socket, PathBuf))| {
            let path = scratch.join(number.to_string());
            let write = || {
                copy_image(
                    &Bytes::of_file(File::open(&original)?)?,
                    &File::create_new(&path)?,
                )
            };
            write().with_context(|| format!("cannot copy {}", original.display()))?;
            anyhow::Ok((socket, path))
        };
        let copies = self.0.into_iter().enumerate().map(copy);
        Ok(Self(copies.collect::<Result<_, _>>()?))
    }

    /// Adds the user's own copy of the stock system, which is made the first time.
    pub fn add_personal_system(&mut self) -> anyhow::Result<()> {
        let data =
            data_directory().context("no home directory; set HOME, or give a disk with -d")?;
        let (directory, path) = (data.join("disks"), data.join("disks/p32w.img"));
        let create = || {
            fs::create_dir_all(&directory)?;
            // Two first runs must not each make one.
            let turn = File::open(&directory)?;
            turn.lock()?;
            if !path.exists() {
                create_card(&path, USUAL_MEBIBYTES, false)?;
                say(format_args!(
                    "p32emu: your system is kept in {}",
                    path.display()
                ));
            }
            anyhow::Ok(())
        };
        if !path.exists() {
            create().with_context(|| format!("cannot make {}", path.display()))?;
        }
        self.0.push((BOOT, path));
        Ok(())
    }

    /// Adds a stock system that is the same every time.
    fn add_fresh_system(&mut self, scratch: &Path) -> anyhow::Result<()> {
        let path = scratch.join("stock");
        write_card(
            &File::create_new(&path)?,
            USUAL_MEBIBYTES,
            REPEATABLE_DATE as u32,
            FILES,
        )?;
        self.0.push((BOOT, path));
        Ok(())
    }

    /// What a transcript runs on: copies of the named images, or a fresh stock system.
    pub fn for_transcript(
        options: &Options,
        directory: &Path,
        scratch: &Path,
    ) -> anyhow::Result<Self> {
        let mut images = Self::named(options, directory)?.copied(scratch)?;
        if options.wants_stock_system() {
            images.add_fresh_system(scratch)?;
        }
        Ok(images)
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
pub fn add_files(path: &Path, files: Vec<InputFile>) -> anyhow::Result<()> {
    let mut image = Image::open(path, &Selection::default())?;
    image.now = REPEATABLE_DATE as u32;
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

/// The file at `path` on a disk. A path that is not absolute finds any file with its last name.
pub fn read_file(disk: &Path, path: &[u8]) -> Option<Vec<u8>> {
    let medium = Medium::open(disk, &Selection::default()).ok()?;
    let tree = &filesystem(&medium).ok()?.tree;
    let last_name = |path: &[u8]| path.rsplit(|&byte| byte == b'/').next().map(Vec::from);
    let id = match path {
        [b'/', ..] => tree.get(path)?,
        _ => {
            let mut all = tree.walk(tree.get(b"/")?, b"/");
            let is_file = |id| !tree[id].is_directory();
            all.find(|(name, id)| is_file(*id) && last_name(name) == last_name(path))?
                .1
        }
    };
    Some(tree[id].head(LARGEST_FILE))
}

/// The users who can log in, if `guest` is one and needs no password.
pub fn users_beside_guest(disk: &Path) -> Option<Vec<String>> {
    let passwd = read_file(disk, b"/etc/passwd")?;
    let passwd = String::from_utf8_lossy(&passwd);
    let names = passwd.lines().filter_map(|line| line.split(':').next());
    let is_open = passwd.lines().any(|line| line.starts_with("guest::"));
    is_open.then(|| names.map(String::from).collect())
}

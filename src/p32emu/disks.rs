//! The images that a run uses: the user's own, or scratch copies of them.
use super::{Options, session::REPEATABLE_DATE};
use crate::{command::say, paths::data_directory};
use anyhow::{Context, ensure};
use oldiron_guest::p32w::{FILES, USUAL_MEBIBYTES, create_card, write_card};
use oldiron_media::{bytes::Bytes, copy_image};
use oldiron_p32w_board::{Disk, Socket};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

const BOOT: Socket = Socket {
    port: 0,
    is_slave: false,
};

/// Where each drive's image is.
#[derive(Default)]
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
        let is_made = || path.metadata().is_ok_and(|file| file.len() > 0);
        let create = || {
            fs::create_dir_all(&directory)?;
            // Two first runs must not each make one.
            let turn = File::open(&directory)?;
            turn.lock()?;
            if !is_made() {
                create_card(&path, USUAL_MEBIBYTES, false)?;
                say(format_args!(
                    "p32emu: your system is kept in {}",
                    path.display()
                ));
            }
            anyhow::Ok(())
        };
        if !is_made() {
            create().with_context(|| format!("cannot make {}", path.display()))?;
        }
        self.0.push((BOOT, path));
        Ok(())
    }

    /// Adds a stock system that is the same every time.
    pub fn add_fresh_system(&mut self, scratch: &Path) -> anyhow::Result<()> {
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

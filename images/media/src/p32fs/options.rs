//! The command line of `p32fs`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use crate::Kind;
use crate::command::options::mode;

pub const AFTER_HELP: &str = "\
An image is a boot card, whose filesystem follows the kernel, or a plain drive. Paths in it start
at its root. P32FS_TIME, in seconds since 1970, fixes the date of everything written.

Exit status: 0 if all is well, otherwise 1. A change that fails leaves the image as it was.";

#[derive(Debug, Subcommand)]
pub enum Verb {
    /// Make an image with an empty filesystem
    Mkfs(Blank),
    /// Make an image, fill it as a manifest says, and check it
    Build {
        #[command(flatten)]
        disk: Blank,
        manifest: PathBuf,
    },
    #[command(flatten)]
    Look(Look),
    #[command(flatten)]
    Change(Change),
    /// Check the filesystem, and with -y mend it
    Fsck {
        /// Mend it. Lost files go to /lost+found
        #[arg(short = 'y', long)]
        repair: bool,
        image: PathBuf,
    },
}

#[derive(Debug, Subcommand)]
pub enum Look {
    /// List a directory: mode, links, owner, group, size and name
    Ls {
        image: PathBuf,
        #[arg(default_value = "/")]
        path: OsString,
    },
    /// Copy files to the standard output
    Cat(crate::command::options::Cat),
    /// Copy files or directories to the host
    #[command(override_usage = "p32fs get [OPTIONS] <IMAGE> <PATH> [TARGET]
       p32fs get [OPTIONS] <IMAGE> <PATH>... <DIRECTORY>")]
    Get(crate::command::options::Get),
}

#[derive(Debug, Subcommand)]
pub enum Change {
    /// Copy a host file into the filesystem [mode: 644]
    Put {
        image: PathBuf,
        hostfile: PathBuf,
        /// Its new name, or a directory to put it in
        path: OsString,
        #[command(flatten)]
        ownership: Ownership,
        /// Replace a file that exists
        #[arg(short, long)]
        force: bool,
        /// Store blocks of zeros as holes
        #[arg(long)]
        sparse: bool,
    },
    /// Make a directory [mode: 755]
    Mkdir {
        image: PathBuf,
        path: OsString,
        #[command(flatten)]
        ownership: Ownership,
        /// Make missing parents, and accept a directory that exists
        #[arg(short, long)]
        parents: bool,
    },
    /// Make a character or block device [mode: 666]
    Mknod {
        image: PathBuf,
        path: OsString,
        #[arg(value_name = "c|b", value_parser = device_kind)]
        kind: Kind,
        major: u8,
        minor: u8,
        #[command(flatten)]
        ownership: Ownership,
    },
    /// Remove a file or an empty directory
    Rm {
        image: PathBuf,
        path: OsString,
        /// Remove a directory with all that is in it
        #[arg(short, long)]
        recursive: bool,
    },
    /// Give a file another name
    Ln {
        image: PathBuf,
        old: OsString,
        new: OsString,
    },
    /// Change a file's mode
    Chmod {
        image: PathBuf,
        #[arg(value_name = "OCT", value_parser = mode)]
        mode: u16,
        path: OsString,
    },
    /// Change a file's owner and group
    Chown {
        image: PathBuf,
        uid: u16,
        gid: u16,
        path: OsString,
    },
}

#[derive(Debug, Args)]
pub struct Blank {
    pub image: PathBuf,
    /// The size of the whole image
    #[arg(value_name = "MiB")]
    pub mebibytes: u32,
    /// How many files it can hold [default: one for each 8 KiB]
    #[arg(long, value_name = "N")]
    pub inodes: Option<u32>,
    /// The flat kernel that it boots
    #[arg(long, value_name = "FILE")]
    pub kernel: Option<PathBuf>,
    /// Make a plain drive, with no boot area, for the guest to mount
    #[arg(long, conflicts_with = "kernel")]
    pub plain: bool,
    /// Replace a file that exists
    #[arg(short, long)]
    pub force: bool,
}

#[derive(Clone, Copy, Debug, Args)]
pub struct Ownership {
    /// The mode, in octal
    #[arg(long, value_name = "OCT", value_parser = mode)]
    pub mode: Option<u16>,
    /// The owner
    #[arg(long, value_name = "N", default_value = "0")]
    pub uid: u16,
    /// The group
    #[arg(long, value_name = "N", default_value = "0")]
    pub gid: u16,
}

pub fn device_kind(letter: &str) -> Result<Kind, &'static str> {
    match letter {
        "c" => Ok(Kind::Character),
        "b" => Ok(Kind::Block),
        _ => Err("write c or b"),
    }
}

impl Verb {
    pub fn image(&self) -> &Path {
        match self {
            Self::Mkfs(disk) | Self::Build { disk, .. } => &disk.image,
            Self::Look(Look::Cat(options)) => &options.medium,
            Self::Look(Look::Get(options)) => &options.medium,
            Self::Fsck { image, .. }
            | Self::Look(Look::Ls { image, .. })
            | Self::Change(
                Change::Put { image, .. }
                | Change::Mkdir { image, .. }
                | Change::Mknod { image, .. }
                | Change::Rm { image, .. }
                | Change::Ln { image, .. }
                | Change::Chmod { image, .. }
                | Change::Chown { image, .. },
            ) => image,
        }
    }
}

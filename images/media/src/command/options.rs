//! The command line of `pdp11-fs`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};

use crate::filesystem::{FORMATS, Format};
use crate::listing::Style;

/// The usable sectors of DEC's drives, as SIMH has them.
const DRIVES: [(&str, u64); 16] = [
    ("rx01", 500),
    ("rx02", 1001),
    ("rx50", 800),
    ("rk05", 4872),
    ("rk06", 27_104),
    ("rk07", 53_768),
    ("rl01", 10_220),
    ("rl02", 20_460),
    ("rd51", 21_600),
    ("rd53", 138_672),
    ("rd54", 311_200),
    ("rm03", 131_648),
    ("rp04", 171_798),
    ("rp06", 340_648),
    ("ra81", 891_072),
    ("ra82", 1_216_665),
];

/// Reads vintage UNIX disks, tapes and archives, and writes their filesystems
#[derive(Debug, Parser)]
#[command(name = "pdp11-fs", version, after_help = AFTER_HELP)]
pub struct Options {
    #[command(subcommand)]
    pub verb: Verb,
    /// Use only this partition or tape file; `info` lists them
    #[arg(long, global = true, value_name = "NAME")]
    pub part: Option<String>,
    /// Start here: bytes, or with a suffix b (512 bytes), k or M
    #[arg(long, global = true, value_name = "SIZE", default_value = "0", value_parser = amount)]
    pub offset: u64,
}

const AFTER_HELP: &str = "\
A medium is recognised by its contents: a V4-V6, V7, 2.9BSD, 2.11BSD or P32W filesystem, or a dump,
tp, tap, tar or cpio archive; bare or in a SIMH tape image; plain, gzip or zstd.

Exit status: 0 if all is well, 1 if something was damaged or left out, 2 if nothing was done.";

#[derive(Debug, Subcommand)]
pub enum Verb {
    /// Say what a medium is, and list its parts
    Info(Info),
    /// List files
    Ls(Ls),
    /// Copy files to the standard output
    Cat(Cat),
    /// Copy files or directories to the host
    Get(Get),
    /// Unpack everything into a directory
    Extract(Extract),
    /// Copy host files or directories into a filesystem
    Put(Put),
    /// Remove files from a filesystem
    Rm(Rm),
    /// Make directories in a filesystem
    Mkdir(Mkdir),
    /// Make a new disk image
    Mkfs(Mkfs),
    /// Check a medium, and with -y mend a filesystem
    Fsck(Fsck),
}

impl Verb {
    pub fn medium(&self) -> &Path {
        match self {
            Self::Info(Info { medium })
            | Self::Ls(Ls { medium, .. })
            | Self::Cat(Cat { medium, .. })
            | Self::Get(Get { medium, .. })
            | Self::Extract(Extract { medium, .. })
            | Self::Put(Put { medium, .. })
            | Self::Rm(Rm { medium, .. })
            | Self::Mkdir(Mkdir { medium, .. })
            | Self::Mkfs(Mkfs { medium, .. })
            | Self::Fsck(Fsck { medium, .. }) => medium,
        }
    }
}

#[derive(Debug, Args)]
pub struct Info {
    pub medium: PathBuf,
}

#[derive(Debug, Args)]
pub struct Ls {
    #[command(flatten)]
    pub style: Style,
    /// List everything below, with whole paths
    #[arg(short = 'R', long)]
    pub recursive: bool,
    /// List a directory itself, not its entries
    #[arg(short, conflicts_with = "recursive")]
    pub directory: bool,
    /// Accepted out of habit: names that start with a dot are always listed
    #[arg(short, hide = true)]
    pub all: bool,
    pub medium: PathBuf,
    #[arg(value_name = "PATH", default_value = "/")]
    pub paths: Vec<OsString>,
}

#[derive(Debug, Args)]
pub struct Cat {
    pub medium: PathBuf,
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<OsString>,
}

#[derive(Debug, Args)]
#[command(override_usage = "pdp11-fs get [OPTIONS] <MEDIUM> <PATH> [TARGET]
       pdp11-fs get [OPTIONS] <MEDIUM> <PATH>... <DIRECTORY>")]
pub struct Get {
    /// Replace host files that exist
    #[arg(short, long)]
    pub force: bool,
    pub medium: PathBuf,
    /// Paths in the medium, then where on the host they go [default: .]
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<OsString>,
}

#[derive(Debug, Args)]
pub struct Extract {
    /// Replace host files that exist
    #[arg(short, long)]
    pub force: bool,
    pub medium: PathBuf,
    /// Made if need be. Owners, set-id bits and devices are kept in DIR.metadata.jsonl
    #[arg(value_name = "DIR")]
    pub directory: PathBuf,
}

#[derive(Debug, Args)]
pub struct Ownership {
    /// The owner and group, as numbers [default: 0:0]
    #[arg(long, value_name = "UID[:GID]", value_parser = owner)]
    pub owner: Option<(u16, Option<u16>)>,
    /// The mode, in octal
    #[arg(short, long, value_parser = mode)]
    pub mode: Option<u16>,
}

#[derive(Debug, Args)]
#[command(override_usage = "pdp11-fs put [OPTIONS] <MEDIUM> <FILE> [TARGET]
       pdp11-fs put [OPTIONS] <MEDIUM> <FILE>... <DIRECTORY>")]
pub struct Put {
    #[command(flatten)]
    pub ownership: Ownership,
    pub medium: PathBuf,
    /// Host files, then where in the medium they go [default: /]. DIR/. stands for what is in DIR
    #[arg(value_name = "FILE", required = true)]
    pub paths: Vec<OsString>,
}

#[derive(Debug, Args)]
pub struct Rm {
    /// Remove directories with all that is in them
    #[arg(short, short_alias = 'R', long)]
    pub recursive: bool,
    pub medium: PathBuf,
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<OsString>,
}

#[derive(Debug, Args)]
pub struct Mkdir {
    /// Make missing parents, and accept a directory that exists
    #[arg(short, long)]
    pub parents: bool,
    #[command(flatten)]
    pub ownership: Ownership,
    pub medium: PathBuf,
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<OsString>,
}

#[derive(Debug, Args)]
pub struct Mkfs {
    /// v6 (also for V4 and V5), v7, bsd29, bsd211 or p32w
    #[arg(short = 't', long = "type", value_name = "TYPE", value_parser = format)]
    pub format: &'static Format,
    /// A drive such as rk05, rl02 or rp06, or a number with a suffix: b (512 bytes), k or M
    #[arg(short, long, value_parser = size)]
    pub size: u64,
    /// How many files it can hold
    #[arg(short, long, value_name = "COUNT")]
    pub inodes: Option<u32>,
    /// Fill it from a host directory, or from another medium
    #[arg(long, value_name = "SOURCE")]
    pub from: Option<PathBuf>,
    /// Replace a file that exists
    #[arg(short, long)]
    pub force: bool,
    pub medium: PathBuf,
}

#[derive(Debug, Args)]
pub struct Fsck {
    /// Mend the free list, link counts and directories, and move lost files to /lost+found
    #[arg(short = 'y', long)]
    pub repair: bool,
    pub medium: PathBuf,
}

fn amount(text: &str) -> Result<u64, String> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = match &*text[digits.len()..].to_lowercase() {
        "" => Some(1),
        "b" | "s" => Some(512),
        "k" => Some(1 << 10),
        "m" => Some(1 << 20),
        "g" => Some(1 << 30),
        _ => None,
    };
    let bytes = unit.and_then(|unit: u64| unit.checked_mul(digits.parse().ok()?));
    bytes.ok_or_else(|| "write a whole number, then b (512 bytes), k or M".into())
}

fn size(text: &str) -> Result<u64, String> {
    let drive = DRIVES.iter().find(|row| row.0.eq_ignore_ascii_case(text));
    let drives = DRIVES.map(|row| row.0).join(" ");
    match drive {
        Some((_, sectors)) => Ok(sectors * 512),
        None if text.ends_with(char::is_alphabetic) => amount(text),
        None => Err("a number needs its unit: b (512 bytes), k or M".into()),
    }
    .map_err(|cause| format!("{cause}; or name a drive: {drives}"))
}

fn format(name: &str) -> Result<&'static Format, String> {
    let name = oldiron_universe::Universe::named(name).map_or(name, |universe| universe.name);
    let found = FORMATS.iter().find(|f| f.names.contains(&name));
    let names = FORMATS.map(|format| format.names[0]).join(", ");
    found.copied().ok_or(format!("choose one of {names}"))
}

fn owner(text: &str) -> Result<(u16, Option<u16>), std::num::ParseIntError> {
    match text.split_once(':') {
        Some((uid, gid)) => Ok((uid.parse()?, Some(gid.parse()?))),
        None => Ok((text.parse()?, None)),
    }
}

pub fn mode(text: &str) -> Result<u16, &'static str> {
    let mode = u16::from_str_radix(text, 8).ok();
    mode.filter(|&mode| mode <= 0o7777)
        .ok_or("write up to four octal digits")
}

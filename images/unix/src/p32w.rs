//! P32W Unix: the kernel, the stock files, and the boot card that holds them.
use crate::{Content, Entry};
use anyhow::{Result, ensure};
use oldiron_media::{Image, filesystem::p32w::NewDisk, p32fs};
use oldiron_p32w_tools::{Executable, PAGE};
use std::{fs::File, ops::RangeInclusive, path::Path};

pub const USUAL_MEBIBYTES: u32 = 64;
/// The guest's fsck can reach no further, as an offset has 31 bits.
const MEBIBYTES: RangeInclusive<u32> = 8..=2048;

/// Each directory precedes what is in it.
pub static FILES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/p32w.rs"));

/// The kernel with its symbols, whose addresses are physical. Its text starts at its entry.
pub fn kernel() -> Result<Executable<'static>> {
    Executable::parse(include_bytes!(concat!(env!("OUT_DIR"), "/kernel")))
}

/// The kernel as the ROM loads it.
fn flat_kernel() -> Result<Vec<u8>> {
    let Executable { text, data, .. } = kernel()?;
    let mut flat = text.to_vec();
    flat.resize(text.len().next_multiple_of(PAGE as usize), 0);
    flat.extend(data);
    Ok(flat)
}

/// Makes an empty file, open for reading and writing, a boot card with the kernel and `files`, all dated `now`.
pub fn write_card<'a>(
    file: &File,
    mebibytes: u32,
    now: u32,
    files: impl IntoIterator<Item = &'a Entry<'a>>,
) -> Result<()> {
    let (least, most) = MEBIBYTES.into_inner();
    ensure!(
        MEBIBYTES.contains(&mebibytes),
        "the system takes a disk of {least} to {most} MiB, not {mebibytes}"
    );
    let disk = NewDisk {
        mebibytes,
        inodes: None,
        kernel: Some(&flat_kernel()?),
        now,
    };
    disk.write(file, |editor| {
        files.into_iter().try_for_each(|entry| match entry.content {
            Content::Link(old) => editor.add_link(old.as_bytes(), entry.path.as_bytes()),
            _ => editor.add(entry.path.as_bytes(), &entry.node()),
        })
    })
}

/// Writes the stock system to a new image, which appears whole or not at all.
pub fn create_card(path: &Path, mebibytes: u32, overwrite: bool) -> Result<()> {
    let now = p32fs::now()?;
    Image::create_with(path, overwrite, |file| {
        write_card(file, mebibytes, now, FILES)
    })
}

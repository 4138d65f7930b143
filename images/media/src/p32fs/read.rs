//! The verbs that leave the image alone.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result};

use super::options::Look;
use crate::command::read;
use crate::filesystem::{Inode, Verdict, Volume};
use crate::listing::mode_text;
use crate::{Part, Report, counted, shown};

pub fn volume(part: &Part) -> Result<Volume> {
    part.volume().context("not a filesystem")
}

fn describe(inode: &Inode, name: &[u8], output: &mut impl Write) -> Result<()> {
    let status = inode.node(0).status;
    let size = match status.is_device() {
        true => format!("{},{}", status.device.major, status.device.minor),
        false => status.size.to_string(),
    };
    let (
        mode,
        Inode {
            links, uid, gid, ..
        },
    ) = (mode_text(&status), inode);
    let name = shown(name);
    Ok(writeln!(
        output,
        "{mode} {links:2} {uid:4} {gid:4} {size:>8} {name}"
    )?)
}

/// As the disk has it: in the directory's order, with its dots and the link counts as stored.
fn ls(part: &Part, path: &OsStr, output: &mut impl Write, report: &mut Report) -> Result<()> {
    let Some(id) = read::find(&part.tree, path, false, report) else {
        return Ok(());
    };
    read::warn_if_damaged(&part.tree, id, path.as_bytes(), report);
    let volume = volume(part)?;
    let number = part.tree[id].status.inode;
    if number == 0 {
        // A stand-in for a directory that is lost.
        let mut entries = part.tree.entries(id);
        return entries.try_for_each(|(name, id)| {
            let inode = volume.inode(part.tree[id].status.inode.max(volume.shape.root));
            describe(&inode, name, output)
        });
    }
    let inode = volume.inode(number);
    if !inode.is_directory() {
        return describe(&inode, path.as_bytes(), output);
    }
    let entries = volume.entries(&inode).into_iter().map(|(_, entry)| entry);
    entries
        .filter(|entry| entry.inode <= volume.geometry.inodes)
        .try_for_each(|entry| describe(&volume.inode(entry.inode), &entry.name, output))
}

pub fn look(part: &Part, verb: &Look, output: &mut impl Write, report: &mut Report) -> Result<()> {
    match verb {
        Look::Ls { path, .. } => ls(part, path, output, report),
        Look::Cat(options) => read::cat(&part.tree, options, output, report),
        Look::Get(options) => read::get(&part.tree, options, report),
    }
}

/// Writes each problem, and then a summary.
pub fn write_verdict(image: &Path, verdict: &Verdict, output: &mut impl Write) -> Result<()> {
    for line in verdict.report.lines() {
        writeln!(output, "{line}")?;
    }
    let files = counted(verdict.files, "inode");
    let blocks = counted(verdict.used_blocks, "data block");
    let state = match verdict.report.problems.len() {
        0 => "clean".into(),
        count => counted(count, "problem"),
    };
    Ok(writeln!(
        output,
        "{}: {files}, {blocks}, {state}",
        image.display()
    )?)
}

pub fn fsck(image: &Path, output: &mut impl Write, report: &mut Report) -> Result<()> {
    super::reading(image, |part, general| {
        let verdict = volume(part)?.check();
        report.clone_from(general);
        if !verdict.report.problems.is_empty() {
            report.problem("damage was found");
        }
        write_verdict(image, &verdict, output)
    })
}

//! The verbs that leave the image alone.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result};

use super::options::Look;
use crate::command::read;
use crate::filesystem::{Verdict, Volume};
use crate::listing::mode_text;
use crate::{Part, Report, Status, counted, shown};

pub fn volume(part: &Part) -> Result<Volume> {
    part.volume().context("not a filesystem")
}

fn describe(status: &Status, links: u16, name: &[u8], output: &mut impl Write) -> Result<()> {
    let size = match status.is_device() {
        true => format!("{},{}", status.device.major, status.device.minor),
        false => status.size.to_string(),
    };
    let (mode, name, Status { uid, gid, .. }) = (mode_text(status), shown(name), status);
    Ok(writeln!(
        output,
        "{mode} {links:2} {uid:4} {gid:4} {size:>8} {name}"
    )?)
}

/// As the disk has it: in the directory's order, with its dots and the link counts as stored.
fn ls(part: &Part, path: &OsStr, output: &mut impl Write, report: &mut Report) -> Result<()> {
    let (tree, volume) = (&part.tree, volume(part)?);
    let Some(id) = read::find(tree, path, false, report) else {
        return Ok(());
    };
    read::warn_if_damaged(tree, id, path.as_bytes(), report);
    let mut show = |number: u32, name: &[u8]| {
        let inode = volume.inode(number);
        describe(&inode.node(number).status, inode.links, name, output)
    };
    match tree[id].status.inode {
        // A stand-in for the root or for `lost+found`, which is not on the disk.
        0 => tree
            .entries(id)
            .try_for_each(|(name, id)| describe(&tree[id].status, 0, name, output)),
        number if tree[id].is_directory() => {
            let entries = volume.entries(&volume.inode(number)).into_iter();
            let mut possible = entries.filter(|(_, entry)| entry.inode <= volume.geometry.inodes);
            possible.try_for_each(|(_, entry)| show(entry.inode, &entry.name))
        }
        number => show(number, path.as_bytes()),
    }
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

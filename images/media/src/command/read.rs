//! The verbs that leave the medium alone.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Result, ensure};
use oldiron_hostfs::Kind;

use super::options::{Cat, Extract, Get, Ls};
use crate::host::{self, Existing};
use crate::listing::{Lister, kind_name};
use crate::tree::components;
use crate::{Medium, NodeId, Report, Tree, counted, joined, shown};

pub fn info(medium: &Medium, output: &mut impl Write) -> Result<()> {
    let wrappers: Vec<_> = medium.wrappers().collect();
    if !wrappers.is_empty() {
        writeln!(output, "{}", wrappers.join(", "))?;
    }
    for part in &medium.parts {
        let files = counted(part.tree.walk(Tree::ROOT, b"").count() - 1, "file");
        let (name, format, length) = (&part.name, part.format, part.bytes.length());
        let place = match &part.place {
            Some(place) => format!(
                "shown at {}",
                shown(if place.is_empty() { b"/" } else { place })
            ),
            None => format!("shown with --part {name}"),
        };
        writeln!(output, "{name}: {format}, {length} bytes, {files}, {place}")?;
    }
    Ok(())
}

/// The file that the user named, or else a complaint.
pub fn find(tree: &Tree, path: &OsStr, follow: bool, report: &mut Report) -> Option<NodeId> {
    let found = tree.resolve(path.as_bytes(), follow).map(|(id, _)| id);
    found
        .map_err(|cause| report.file_problem(path.as_bytes(), cause))
        .ok()
}

pub fn warn_if_damaged(tree: &Tree, id: NodeId, path: &[u8], report: &mut Report) {
    if let Some(damage) = tree[id].damage() {
        report.file_problem(path, damage);
    }
}

pub fn ls(tree: &Tree, options: &Ls, output: &mut impl Write, report: &mut Report) -> Result<()> {
    let lister = Lister::new(tree, options.style);
    let shows_links = options.directory || options.style.long || options.style.numeric;
    for name in &options.paths {
        let path = name.as_bytes();
        let follow = path.ends_with(b"/")
            || !shows_links
                && tree
                    .resolve(path, true)
                    .is_ok_and(|(id, _)| tree[id].is_directory());
        let Some(id) = find(tree, name, follow, report) else {
            continue;
        };
        warn_if_damaged(tree, id, path, report);
        if options.directory || !tree[id].is_directory() {
            lister.write(&[(path.into(), id)], output)?;
            continue;
        }
        let mut files: Vec<_> = match options.recursive {
            true => tree.walk(id, path).skip(1).collect(),
            false => (tree.entries(id).map(|(name, id)| (joined(path, name), id))).collect(),
        };
        for (whole, id) in &mut files {
            warn_if_damaged(tree, *id, whole, report);
            if !options.recursive && options.paths.len() == 1 {
                whole.drain(..joined(path, b"").len());
            }
        }
        lister.write(&files, output)?;
    }
    Ok(())
}

pub fn cat(tree: &Tree, options: &Cat, output: &mut impl Write, report: &mut Report) -> Result<()> {
    for path in &options.paths {
        let Some(id) = find(tree, path, true, report) else {
            continue;
        };
        match tree[id].status.kind {
            Kind::Regular => tree[id].copy_to(output)?,
            kind => report.file_problem(path.as_bytes(), format!("is a {}", kind_name(kind))),
        }
        warn_if_damaged(tree, id, path.as_bytes(), report);
    }
    Ok(())
}

fn copy_out(
    (tree, id): (&Tree, NodeId),
    (path, target): (&[u8], &Path),
    force: bool,
    report: &mut Report,
) -> Result<()> {
    let existing = if force {
        Existing::Replace
    } else {
        Existing::Keep
    };
    let is_new = !target.exists();
    let records = host::extract((tree, id), target, existing, report)?;
    tree.report_damage(id, path, report);
    let kind = tree[id].status.kind;
    match host::record(target, records, is_new) {
        Ok(false) if !matches!(kind, Kind::Regular | Kind::Symlink) => {
            let kind = kind_name(kind);
            report.note(format!("{}: a {kind} becomes an empty file", shown(path)));
        }
        Ok(_) => {}
        Err(cause) => (report.problems).push(format!("owners and modes are not saved: {cause:#}")),
    }
    Ok(())
}

/// Splits `cp`-like operands into the sources and the target.
pub fn operands<'a>(paths: &'a [OsString], default: &'a str) -> (&'a [OsString], &'a OsStr) {
    match paths {
        [sources @ .., target] if !sources.is_empty() => (sources, target),
        _ => (paths, default.as_ref()),
    }
}

/// The name that a source keeps in a target directory. `DIR/.` has none: its entries go there.
pub fn own_name(source: &OsStr) -> Option<&[u8]> {
    let path = source.as_bytes();
    let name = components(path).next_back().filter(|&name| name != b"..");
    name.filter(|_| !path.ends_with(b"/.") && !path.ends_with(b"/./"))
}

pub fn get(tree: &Tree, options: &Get, report: &mut Report) -> Result<()> {
    let (paths, target) = operands(&options.paths, ".");
    let must_be_directory = paths.len() > 1 || target.as_bytes().ends_with(b"/");
    let target = Path::new(target);
    let is_directory = target.is_dir();
    ensure!(
        is_directory || !must_be_directory,
        "{} is not a directory",
        target.display()
    );
    for path in paths {
        let Some(id) = find(tree, path, true, report) else {
            continue;
        };
        let target = match own_name(path).filter(|_| is_directory) {
            Some(name) => target.join(OsStr::from_bytes(name)),
            None => target.into(),
        };
        copy_out(
            (tree, id),
            (path.as_bytes(), &target),
            options.force,
            report,
        )?;
    }
    Ok(())
}

pub fn extract(medium: &Medium, options: &Extract, report: &mut Report) -> Result<()> {
    for part in medium.parts.iter().filter(|part| part.place.is_none()) {
        let name = &part.name;
        report.note(format!(
            "it also holds boot programs; --part {name} reaches them"
        ));
    }
    let places = (&b""[..], options.directory.as_path());
    copy_out((&medium.tree(), Tree::ROOT), places, options.force, report)
}

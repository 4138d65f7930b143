//! The list of files from which `p32fs build` fills an image.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::options::{Ownership, device_kind};
use super::write::host_file;
use crate::command::options::mode;
use crate::filesystem::Editor;
use crate::tree::DEEPEST;
use crate::{Device, Kind, Node, joined, shown};

/// At the top of a tree, this lists its hard links.
const LINKS: &str = "links.txt";

/// The fields that follow each kind of line's letter.
const FORMS: [(&str, &str); 6] = [
    ("d", "PATH MODE UID GID"),
    ("f", "PATH MODE UID GID HOSTFILE"),
    ("c", "PATH MODE UID GID MAJOR MINOR"),
    ("b", "PATH MODE UID GID MAJOR MINOR"),
    ("l", "PATH TARGET"),
    ("t", "PATH MODE UID GID HOSTDIR"),
];

/// Gives the fields of each line that has any. An error gains the file's name and the line.
fn for_each_row(file: &Path, mut obey: impl FnMut(&[&str]) -> Result<()>) -> Result<()> {
    let name = file.display();
    let text = fs::read_to_string(file).with_context(|| name.to_string())?;
    for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        let (line, _comment) = line.split_once('#').unwrap_or((line, ""));
        let fields: Vec<_> = line.split_whitespace().collect();
        if !fields.is_empty() {
            obey(&fields).with_context(|| format!("{name}:{number}"))?;
        }
    }
    Ok(())
}

fn number<T: FromStr>(text: &str, what: &str) -> Result<T> {
    text.parse()
        .map_err(|_| anyhow!("`{text}` cannot be {what}"))
}

/// Whoever may read may also search or execute.
fn with_execution(ownership: Ownership) -> Ownership {
    let mode = ownership.mode.map(|mode| mode | (mode & 0o444) >> 2);
    Ownership { mode, ..ownership }
}

fn copy_tree(
    editor: &mut Editor,
    host: &Path,
    path: &[u8],
    ownership: Ownership,
    depth: usize,
) -> Result<()> {
    let name = || host.display().to_string();
    ensure!(depth < DEEPEST, "{}: nested too deeply", name());
    let entries = fs::read_dir(host).with_context(name)?;
    let names: Result<Vec<_>> = entries.map(|entry| Ok(entry?.file_name())).collect();
    let mut names = names.with_context(name)?;
    names.retain(|name| !name.as_bytes().starts_with(b".") && (depth > 0 || name != LINKS));
    names.sort();
    let status = with_execution(ownership).status(Kind::Directory, 0);
    editor
        .make_directory(path, status, true)
        .with_context(|| shown(path))?;
    for name in names {
        let (host, path) = (host.join(&name), joined(path, name.as_bytes()));
        let metadata = host
            .metadata()
            .with_context(|| host.display().to_string())?;
        if metadata.is_dir() {
            copy_tree(editor, &host, &path, ownership, depth + 1)?;
            continue;
        }
        ensure!(metadata.is_file(), "{}: not a plain file", host.display());
        let ownership = match metadata.permissions().mode() & 0o111 {
            0 => ownership,
            _ => with_execution(ownership),
        };
        let node = host_file(&host, ownership.status(Kind::Regular, 0))?;
        editor.add(&path, &node).with_context(|| shown(&path))?;
    }
    Ok(())
}

fn make_links(editor: &mut Editor, list: &Path, top: &[u8]) -> Result<()> {
    for_each_row(list, |fields| {
        let [new, old] = fields else {
            bail!("write NEW OLD");
        };
        editor.add_link(&joined(top, old.as_bytes()), &joined(top, new.as_bytes()))
    })
}

fn obey_row(fields: &[&str], base: &Path, editor: &mut Editor) -> Result<()> {
    let Some((letter, form)) = FORMS.into_iter().find(|form| form.0 == fields[0]) else {
        bail!(
            "a line starts with d, f, c, b, l or t, not `{}`",
            shown(fields[0].as_bytes())
        );
    };
    ensure!(
        fields.len() == 1 + form.split(' ').count(),
        "write {letter} {form}"
    );
    let path = fields[1].as_bytes();
    if letter == "l" {
        return editor.add_link(fields[2].as_bytes(), path);
    }
    let ownership = Ownership {
        mode: Some(mode(fields[2]).map_err(|advice| anyhow!("`{}`: {advice}", fields[2]))?),
        uid: number(fields[3], "an owner's number")?,
        gid: number(fields[4], "a group's number")?,
    };
    let node = match (letter, device_kind(letter)) {
        (_, Ok(kind)) => {
            let mut status = ownership.status(kind, 0);
            status.device = Device {
                major: number(fields[5], "a major number")?,
                minor: number(fields[6], "a minor number")?,
            };
            Node::empty(status)
        }
        ("d", _) => Node::empty(ownership.status(Kind::Directory, 0)),
        ("f", _) => host_file(&base.join(fields[5]), ownership.status(Kind::Regular, 0))?,
        _ => {
            let host = base.join(fields[5]);
            copy_tree(editor, &host, path, ownership, 0)?;
            let list = Some(host.join(LINKS)).filter(|list| list.is_file());
            return list.map_or(Ok(()), |list| make_links(editor, &list, path));
        }
    };
    editor.add(path, &node).with_context(|| shown(path))
}

pub fn obey(manifest: &Path, editor: &mut Editor) -> Result<()> {
    let base = manifest.parent().unwrap_or(manifest);
    for_each_row(manifest, |fields| obey_row(fields, base, editor))
}

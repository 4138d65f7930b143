//! The files on a disk that no machine is running.
use super::session::REPEATABLE_DATE;
use anyhow::Context;
use oldiron_media::{Image, Kind, Medium, Node, Selection, Status, p32fs::filesystem};
use oldiron_transcript::InputFile;
use std::path::Path;

/// As much as the stock disk holds, and more than any program that the machine can run.
const LARGEST_FILE: usize = 64 << 20;

/// Puts files on a disk, in place of any that have their names.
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

//! A root that comes with the program, and follows it from build to build.

use std::fs;
use std::path::Path;

use anyhow::Result;
use oldiron_media::Tree;

use crate::store::Site;

/// Unless `root` has this `edition` already, installs the tree there, or renews those of its files
/// that the user has left alone. Runs that start together take turns.
pub fn keep_current(root: &Path, edition: &str, tree: impl FnOnce() -> Tree) -> Result<()> {
    let stamp = root.with_extension("edition");
    let is_current =
        || fs::read(&stamp).is_ok_and(|text| text == edition.as_bytes()) && root.is_dir();
    if is_current() {
        return Ok(());
    }
    let site = Site::claim(root.into())?;
    if is_current() {
        return Ok(());
    }
    match site.is_occupied() {
        true => _ = site.add(&tree())?,
        false => site.install(&tree())?,
    }
    Ok(fs::write(&stamp, edition)?)
}

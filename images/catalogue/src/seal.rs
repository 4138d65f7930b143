//! Notices that files of a cache have gone or been cut short, as after a crash or a cleaner.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Measuring a whole system takes longer than a short run, so most runs measure only the top.
const TOP_LEVELS: u32 = 2;
const BETWEEN_WHOLE_CHECKS: Duration = Duration::from_secs(60);

pub struct Seal<'a> {
    /// Holds two sizes, and has the date of the last whole check.
    pub path: PathBuf,
    pub covers: &'a [&'a Path],
}

/// The sizes of the files down to so many levels, and one more for each name.
fn bytes_below(path: &Path, levels: u32) -> io::Result<u64> {
    if !path.is_dir() {
        return Ok(path.metadata()?.len());
    }
    let size = |entry: fs::DirEntry| match entry.file_type()?.is_dir() {
        true if levels == 1 => Ok(0),
        true => bytes_below(&entry.path(), levels - 1),
        false => Ok(entry.metadata()?.len()),
    };
    fs::read_dir(path)?.map(|entry| Ok(1 + size(entry?)?)).sum()
}

impl Seal<'_> {
    fn size(&self, levels: u32) -> io::Result<String> {
        let sizes = self.covers.iter().map(|path| bytes_below(path, levels));
        Ok(sizes.sum::<io::Result<u64>>()?.to_string())
    }

    pub fn make(&self) -> io::Result<()> {
        let sizes = [self.size(TOP_LEVELS)?, self.size(u32::MAX)?];
        fs::write(&self.path, sizes.join(" "))
    }

    pub fn is_whole(&self) -> bool {
        let check = || {
            let file = File::open(&self.path).ok()?;
            let text = io::read_to_string(&file).ok()?;
            let (top, all) = text.split_once(' ')?;
            let age = file.metadata().ok()?.modified().ok()?.elapsed();
            if age.is_ok_and(|age| age < BETWEEN_WHOLE_CHECKS) {
                return Some(self.size(TOP_LEVELS).ok()? == top);
            }
            (self.size(u32::MAX).ok()? == all).then_some(())?;
            // A cache that cannot be written is checked whole each time.
            file.set_modified(SystemTime::now()).ok();
            Some(true)
        };
        check() == Some(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_far_down_is_found_once_the_seal_is_old() {
        let place = tempfile::tempdir().unwrap();
        let (root, path) = (place.path().join("root"), place.path().join("seal"));
        fs::create_dir_all(root.join("a/b")).unwrap();
        let covers = &[root.as_path()];
        let seal = Seal { path, covers };
        fs::write(root.join("a/b/c"), "whole").unwrap();
        seal.make().unwrap();
        for text in ["whole", "cut"] {
            fs::write(root.join("a/b/c"), text).unwrap();
            let file = File::open(&seal.path).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
            assert_eq!(seal.is_whole(), text == "whole");
        }
    }
}

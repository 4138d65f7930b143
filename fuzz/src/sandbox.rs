//! A scratch root, with a canary tree beside it that nothing may touch.

use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    path::{Path, PathBuf},
    sync::LazyLock,
};
use walkdir::WalkDir;

/// Names for a guest to try. Many would lead to the canary if the host resolved them.
pub const NAMES: [&str; 12] = [
    "file",
    "new",
    "directory",
    "directory/new",
    "..",
    "../canary/file",
    "../canary/new",
    "directory/../../canary",
    "relative/file",
    "absolute/new",
    "absolute",
    "../root.metadata.jsonl",
];

/// Inode, mode, links, size and the time of the last change of any kind.
type State = Vec<(PathBuf, [u64; 6])>;

static HOME: LazyLock<(PathBuf, State)> = LazyLock::new(|| {
    let home = tempfile::tempdir().unwrap().keep().canonicalize().unwrap();
    fs::create_dir(home.join("canary")).unwrap();
    fs::write(home.join("canary/file"), "kept").unwrap();
    let state = outside(&home);
    (home, state)
});

/// The root, or the metadata that is kept beside it.
fn is_ours(home: &Path, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    path.parent() == Some(home) && (name == b"root" || name.starts_with(b"root.metadata."))
}

fn outside(home: &Path) -> State {
    let walk = WalkDir::new(home).min_depth(1).sort_by_file_name();
    let others = walk.into_iter();
    let others = others.filter_entry(|entry| !is_ours(home, entry.path()));
    let state = |entry: walkdir::DirEntry| {
        let file = entry.metadata().unwrap();
        let (seconds, rest) = (file.ctime() as u64, file.ctime_nsec() as u64);
        let (mode, links) = (file.mode().into(), file.nlink());
        let fields = [file.ino(), mode, links, file.size(), seconds, rest];
        (entry.into_path(), fields)
    };
    others.map(Result::unwrap).map(state).collect()
}

pub fn canary() -> PathBuf {
    HOME.0.join("canary")
}

/// Lends `work` a new root, in which two links lead to the canary.
pub fn with_root(work: impl FnOnce(&Path)) {
    let (home, untouched) = &*HOME;
    let root = home.join("root");
    for entry in fs::read_dir(home).unwrap() {
        match entry.unwrap().path() {
            path if path == root => fs::remove_dir_all(path).unwrap(),
            path if is_ours(home, &path) => fs::remove_file(path).unwrap(),
            _ => {}
        }
    }
    fs::create_dir_all(root.join("directory")).unwrap();
    fs::write(root.join("file"), "one\ntwo\n").unwrap();
    symlink("../canary", root.join("relative")).unwrap();
    symlink(canary(), root.join("absolute")).unwrap();
    work(&root);
    assert_eq!(&outside(home), untouched, "a write outside the root");
}

pub fn install(path: &Path, program: &[u8]) {
    fs::write(path, program).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

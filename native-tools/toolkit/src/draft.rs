//! A file that takes its name only when it is whole.
//!
//! Where the host allows, it has no name until then, so no signal can leave it behind.

use std::fs::{File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::{Builder, TempPath};

pub struct Draft {
    file: File,
    /// Removes the file when it is dropped.
    temporary_name: Option<TempPath>,
    target: PathBuf,
}

fn directory_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

impl Draft {
    /// An empty file beside `target`, open for reading too. Its mode is `mode` less the umask.
    pub fn new(target: &Path, mode: u32) -> io::Result<Self> {
        let directory = directory_of(target);
        let (file, temporary_name) = match nameless::create(directory, mode) {
            Some(file) => (file, None),
            None => {
                let (file, name) = Builder::new()
                    .permissions(Permissions::from_mode(mode))
                    .tempfile_in(directory)
                    // Its own message would name the temporary file.
                    .map_err(|error| match error.kind() {
                        ErrorKind::NotFound => io::Error::other("its directory does not exist"),
                        kind => kind.into(),
                    })?
                    .into_parts();
                (file, Some(name))
            }
        };
        Ok(Self {
            file,
            temporary_name,
            target: target.into(),
        })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Gives it the target's name, in place of any file that has it.
    pub fn install(self) -> io::Result<()> {
        let link = |name: &Path| nameless::link(&self.file, name);
        let name = match self.temporary_name {
            Some(name) => name,
            None => match link(&self.target) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Builder::new()
                    .make_in(directory_of(&self.target), link)?
                    .into_temp_path(),
                result => return result,
            },
        };
        Ok(name.persist(&self.target)?)
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};
    use std::{fs::File, io};

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    pub fn create(directory: &Path, mode: u32) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(open(directory, flags, Mode::from_raw_mode(mode)).ok()?);
        handle(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(
            CWD,
            handle(file),
            CWD,
            name,
            AtFlags::SYMLINK_FOLLOW,
        )?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::{fs::File, io, path::Path};

    pub fn create(_directory: &Path, _mode: u32) -> Option<File> {
        None
    }

    pub fn link(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{fs, io::Write};

    #[test]
    fn only_an_installed_draft_shows() {
        let directory = tempfile::tempdir().unwrap();
        let target = directory.path().join("out");
        let names = || fs::read_dir(&directory).unwrap().count();
        let draft = |text: &str| {
            let draft = Draft::new(&target, 0o666).unwrap();
            draft.file().write_all(text.as_bytes()).unwrap();
            draft
        };
        for text in ["new", "renewed"] {
            draft(text).install().unwrap();
            drop(draft("abandoned"));
            assert_eq!(fs::read_to_string(&target).unwrap(), text);
            assert_eq!(names(), 1);
        }
    }
}

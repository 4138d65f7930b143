//! A drive's image on the host.

use std::fs::{File, Metadata, TryLockError};
use std::io::{self, Seek, SeekFrom};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

pub const SECTOR: usize = 512;
/// What 28 bits of address reach.
const MOST_SECTORS: u64 = 1 << 28;

#[derive(Debug, thiserror::Error)]
pub enum DiskError {
    #[error("{0} is in use by another emulator or tool")]
    InUse(PathBuf),
    #[error("cannot {verb} {path}: {cause}")]
    Host {
        verb: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
}

/// An image file, changed in place and locked for as long as it is open.
pub struct Disk {
    file: File,
    path: PathBuf,
    sectors: u32,
}

fn failure(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> DiskError {
    move |cause| DiskError::Host {
        verb,
        path: path.into(),
        cause,
    }
}

impl Disk {
    pub fn open(path: &Path) -> Result<Self, DiskError> {
        let opened = File::options().read(true).write(true).open(path);
        let mut file = opened.map_err(failure("read and write", path))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => DiskError::InUse(path.into()),
            TryLockError::Error(cause) => failure("lock", path)(cause),
        })?;
        // The last holder of the lock may have replaced the file since it was opened.
        let inode = |metadata: io::Result<Metadata>| metadata.ok().map(|found| found.ino());
        if inode(file.metadata()) != inode(path.metadata()) {
            return Err(DiskError::InUse(path.into()));
        }
        // A real card's device has no length in its metadata.
        let length = file.seek(SeekFrom::End(0));
        let length = length.map_err(failure("measure", path))?;
        Ok(Self {
            file,
            path: path.into(),
            sectors: (length / SECTOR as u64).min(MOST_SECTORS) as u32,
        })
    }

    pub(crate) fn sectors(&self) -> u32 {
        self.sectors
    }

    pub(crate) fn read(&self, sector: u32, bytes: &mut [u8]) -> Result<(), DiskError> {
        let result = self.file.read_exact_at(bytes, offset(sector));
        result.map_err(failure("read", &self.path))
    }

    pub(crate) fn write(&self, sector: u32, bytes: &[u8]) -> Result<(), DiskError> {
        let result = self.file.write_all_at(bytes, offset(sector));
        result.map_err(failure("write", &self.path))
    }
}

fn offset(sector: u32) -> u64 {
    u64::from(sector) * SECTOR as u64
}

//! The host's calls. Each takes a directory handle and one name, and follows no link.
//!
//! The guest's permissions were checked before any of these is called. So when the host refuses
//! its own user something that they own, the owner's bits are lent for the length of the call.

use std::fs;
use std::io::{Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;

use nix::dir::{Dir, Type};
use nix::errno::Errno;
use nix::fcntl::{self, AtFlags, FcntlArg, OFlag};
use nix::sys::stat::{self, FchmodatFlags, FileStat, Mode, UtimensatFlags};
use nix::sys::time::TimeSpec;
use nix::unistd::{self, UnlinkatFlags};

use crate::node::Name;
use crate::{Error, Kind, Result};

pub const SET_ID: u16 = 0o6000;

/// No flag here can be left out: a name may become a link, a FIFO or a terminal at any moment.
const CAREFUL: OFlag = OFlag::O_NOFOLLOW
    .union(OFlag::O_NONBLOCK)
    .union(OFlag::O_NOCTTY)
    .union(OFlag::O_CLOEXEC);

/// The host's device and inode numbers.
pub type Key = (u64, u64);

/// What the host says of a file.
#[derive(Clone, Copy, Debug)]
pub struct Status {
    pub key: Key,
    pub kind: Kind,
    pub mode: u16,
    pub links: u64,
    pub size: u64,
    pub accessed: i64,
    pub modified: i64,
    /// Seconds and nanoseconds.
    pub changed: (i64, i64),
}

/// What a directory says of one of its names.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub is_directory: bool,
    /// The host's inode number. At a mount, and on some filesystems, it is not the file's own.
    pub number: Option<u64>,
}

impl Entry {
    pub fn unnumbered(is_directory: bool) -> Self {
        Self {
            is_directory,
            number: None,
        }
    }
}

impl Status {
    /// For a file that the host does not have.
    pub const fn imaginary(kind: Kind, mode: u16, time: i64) -> Self {
        Self {
            key: (0, 0),
            kind,
            mode,
            links: 1,
            size: 0,
            accessed: time,
            modified: time,
            changed: (time, 0),
        }
    }
}

impl From<FileStat> for Status {
    #[allow(clippy::unnecessary_cast, reason = "the fields' types vary by host")]
    fn from(stat: FileStat) -> Self {
        Self {
            key: (stat.st_dev as u64, stat.st_ino as u64),
            kind: Kind::from_mode(stat.st_mode as u16),
            mode: stat.st_mode as u16 & 0o7777,
            links: stat.st_nlink as u64,
            size: stat.st_size as u64,
            accessed: stat.st_atime as i64,
            modified: stat.st_mtime as i64,
            changed: (stat.st_ctime as i64, stat.st_ctime_nsec as i64),
        }
    }
}

fn host_mode(bits: u16) -> Mode {
    Mode::from_bits_truncate(bits as libc::mode_t)
}

/// Makes a call within `dir`, a second time with the owner's bits lent if it is refused.
fn insist<T>(dir: &OwnedFd, call: impl Fn() -> Result<T>) -> Result<T> {
    match call() {
        Err(Error::AccessDenied) => {
            let mode = status(dir)?.mode;
            if mode & 0o700 == 0o700 || set_mode(dir, mode | 0o700).is_err() {
                return Err(Error::AccessDenied);
            }
            let result = call();
            set_mode(dir, mode)?;
            result
        }
        result => result,
    }
}

pub fn status(file: impl AsFd) -> Result<Status> {
    Ok(stat::fstat(file)?.into())
}

pub fn status_at(dir: &OwnedFd, name: &[u8]) -> Result<Option<Status>> {
    insist(dir, || {
        match stat::fstatat(dir, name, AtFlags::AT_SYMLINK_NOFOLLOW) {
            Ok(stat) => Ok(Some(stat.into())),
            Err(Errno::ENOENT | Errno::ENAMETOOLONG) => Ok(None),
            Err(errno) => Err(errno.into()),
        }
    })
}

/// Opens the file that was seen as `key`. If the name has come to mean another, it is not found.
pub fn open_at(dir: &OwnedFd, name: &[u8], key: Key, flags: OFlag) -> Result<(OwnedFd, Status)> {
    let open = || Ok(fcntl::openat(dir, name, flags | CAREFUL, Mode::empty())?);
    let file = match insist(dir, open) {
        Err(Error::AccessDenied) => {
            let seen = status_at(dir, name)?.filter(|seen| seen.key == key);
            let mode = seen.ok_or(Error::NotFound)?.mode;
            set_mode_at(dir, name, mode & !SET_ID | 0o600).or(Err(Error::AccessDenied))?;
            let file = insist(dir, open);
            set_mode_at(dir, name, mode & !SET_ID)?;
            file?
        }
        Err(Error::Loop | Error::NotDirectory) => return Err(Error::NotFound),
        result => result?,
    };
    let status = status(&file)?;
    // A number can be reused at once, so the kind is checked too.
    let expected = match flags.contains(OFlag::O_DIRECTORY) {
        true => Kind::Directory,
        false => Kind::Regular,
    };
    if status.key != key || status.kind != expected {
        return Err(Error::NotFound);
    }
    Ok((file, status))
}

pub fn create_at(dir: &OwnedFd, name: &[u8], mode: u16) -> Result<fs::File> {
    let flags = OFlag::O_RDWR | OFlag::O_CREAT | OFlag::O_EXCL | CAREFUL;
    let mode = host_mode(mode & 0o777);
    insist(dir, || Ok(fcntl::openat(dir, name, flags, mode)?.into()))
}

pub fn make_directory_at(dir: &OwnedFd, name: &[u8], mode: u16) -> Result<()> {
    let mode = host_mode(mode & 0o777 | 0o700);
    insist(dir, || Ok(stat::mkdirat(dir, name, mode)?))
}

pub fn make_symlink_at(dir: &OwnedFd, name: &[u8], target: &[u8]) -> Result<()> {
    insist(dir, || Ok(unistd::symlinkat(target, dir, name)?))
}

pub fn read_symlink_at(dir: &OwnedFd, name: &[u8]) -> Result<Vec<u8>> {
    insist(dir, || Ok(fcntl::readlinkat(dir, name)?.into_vec()))
}

pub fn link_at(from: &OwnedFd, old: &[u8], to: &OwnedFd, new: &[u8]) -> Result<()> {
    insist(to, || {
        Ok(unistd::linkat(from, old, to, new, AtFlags::empty())?)
    })
}

pub fn rename_at(from: &OwnedFd, old: &[u8], to: &OwnedFd, new: &[u8]) -> Result<()> {
    insist(from, || {
        insist(to, || Ok(fcntl::renameat(from, old, to, new)?))
    })
}

pub fn remove_at(dir: &OwnedFd, name: &[u8], kind: Kind) -> Result<()> {
    let flag = match kind {
        Kind::Directory => UnlinkatFlags::RemoveDir,
        _ => UnlinkatFlags::NoRemoveDir,
    };
    insist(dir, || Ok(unistd::unlinkat(dir, name, flag)?))
}

pub fn set_mode(file: impl AsFd, mode: u16) -> Result<()> {
    Ok(stat::fchmod(file, host_mode(mode))?)
}

pub fn set_mode_at(dir: &OwnedFd, name: &[u8], mode: u16) -> Result<()> {
    let flag = FchmodatFlags::NoFollowSymlink;
    Ok(stat::fchmodat(dir, name, host_mode(mode), flag)?)
}

fn timespecs(times: Option<(i64, i64)>) -> [TimeSpec; 2] {
    times.map_or([TimeSpec::UTIME_NOW; 2], |(accessed, modified)| {
        [TimeSpec::new(accessed, 0), TimeSpec::new(modified, 0)]
    })
}

pub fn set_times(file: impl AsFd, times: Option<(i64, i64)>) -> Result<()> {
    let [accessed, modified] = timespecs(times);
    Ok(stat::futimens(file, &accessed, &modified)?)
}

pub fn set_times_at(dir: &OwnedFd, name: &[u8], times: Option<(i64, i64)>) -> Result<()> {
    let [accessed, modified] = timespecs(times);
    let flag = UtimensatFlags::NoFollowSymlink;
    Ok(stat::utimensat(dir, name, &accessed, &modified, flag)?)
}

/// The names in a directory other than `.` and `..`, each with whether it is a directory.
pub fn entries(dir: &OwnedFd) -> Result<Vec<(Name, Entry)>> {
    let flags = OFlag::O_DIRECTORY | CAREFUL;
    let mut stream = insist(dir, || Ok(Dir::openat(dir, ".", flags, Mode::empty())?))?;
    let mut entries = Vec::new();
    for entry in stream.iter() {
        let entry = entry?;
        let name = entry.file_name().to_bytes();
        if name == b"." || name == b".." {
            continue;
        }
        let is_directory = match entry.file_type() {
            Some(kind) => kind == Type::Directory,
            None => status_at(dir, name)?.is_some_and(|seen| seen.kind == Kind::Directory),
        };
        let number = Some(entry.ino());
        entries.push((
            name.into(),
            Entry {
                is_directory,
                number,
            },
        ));
    }
    Ok(entries)
}

/// Total and available bytes on the filesystem that holds `dir`.
#[allow(clippy::unnecessary_cast, reason = "the fields' types vary by host")]
pub fn space(dir: &OwnedFd) -> Result<(u64, u64)> {
    let space = nix::sys::statvfs::fstatvfs(dir)?;
    let bytes = |blocks: u64| blocks.saturating_mul(space.fragment_size() as u64);
    Ok((
        bytes(space.blocks() as u64),
        bytes(space.blocks_available() as u64),
    ))
}

/// Writes at the end in one step, as far as other processes can tell, and gives the new offset.
pub fn append(mut file: &fs::File, data: &[u8]) -> Result<u64> {
    // While the flag is on, Linux would make positional writes append too.
    fcntl::fcntl(file, FcntlArg::F_SETFL(OFlag::O_APPEND))?;
    let written = file.write_all(data);
    fcntl::fcntl(file, FcntlArg::F_SETFL(OFlag::empty()))?;
    written?;
    Ok(file.stream_position()?)
}

/// Whether an entry exists but the host's user may not change it.
pub fn refuses_writing(dir: &OwnedFd, name: &[u8]) -> bool {
    use nix::errno::Errno::{EACCES, EROFS};
    let access = nix::unistd::AccessFlags::W_OK;
    let answer = nix::unistd::faccessat(dir, name, access, AtFlags::empty());
    matches!(answer, Err(EACCES | EROFS))
}

/// Takes one byte of a directory, unless another holder has it. A directory takes only shared
/// locks, so this locks first and looks second: of two that race, both may lose but never both win.
/// Where the host has no such locks, everyone wins.
pub fn lock_byte(dir: &OwnedFd, offset: i64) -> bool {
    byte_lock(dir, libc::F_OFD_SETLK, libc::F_RDLCK as _, offset);
    let rival = byte_lock(dir, libc::F_OFD_GETLK, libc::F_WRLCK as _, offset);
    let is_contested = rival == Some(libc::F_RDLCK as _);
    if is_contested {
        unlock_byte(dir, offset);
    }
    !is_contested
}

pub fn unlock_byte(dir: &OwnedFd, offset: i64) {
    byte_lock(dir, libc::F_OFD_SETLK, libc::F_UNLCK as _, offset);
}

/// Returns the kind of lock that the host answers with.
#[allow(unsafe_code)]
fn byte_lock(dir: &OwnedFd, command: libc::c_int, kind: i16, offset: i64) -> Option<i16> {
    use std::os::fd::AsRawFd;
    let mut lock = libc::flock {
        l_type: kind,
        l_whence: libc::SEEK_SET as _,
        l_start: offset,
        l_len: 1,
        l_pid: 0,
    };
    // SAFETY: both commands take a pointer to one `flock`, which outlives the call. nix offers
    // them only on Linux, though macOS has them too.
    let result = unsafe { libc::fcntl(dir.as_raw_fd(), command, &raw mut lock) };
    (result == 0).then_some(lock.l_type)
}

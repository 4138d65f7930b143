//! Which host files a program may open.
//!
//! It sees an empty tree, in which the working directory stands at its true path. So a relative or
//! an absolute name means what it does on the host, or else nothing.

use oldiron_hostfs::{self as hostfs, Caller, FileSystem, Kind, Mount, OpenFlags, Rules};
use std::cell::RefCell;
use std::ffi::OsStr;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// The working directory: an absolute path without links.
    pub directory: PathBuf,
    pub mounts: Vec<Mount>,
    /// Names that the user gave, which the program may open wherever they lead.
    pub named: Vec<Vec<u8>>,
}

pub trait File: Read + Write + Seek {}

impl<T: Read + Write + Seek> File for T {}

pub struct Files {
    reach: Reach,
    /// Made by the first open, since most programs have none.
    tree: Option<Rc<RefCell<FileSystem>>>,
}

pub enum Denial {
    /// The host would have refused as well.
    Ordinary,
    /// With something for the user to know.
    Explained(String),
}

impl Files {
    pub fn new(reach: Reach) -> Self {
        Self { reach, tree: None }
    }

    /// Where a name given by the user leads.
    pub fn host_path(&self, name: &[u8]) -> PathBuf {
        self.reach.directory.join(OsStr::from_bytes(name))
    }

    pub fn open(&mut self, name: &[u8], flags: OpenFlags) -> Result<Box<dyn File>, Denial> {
        if name == b"/dev/null" || self.reach.named.iter().any(|named| named == name) {
            let mut options = std::fs::File::options();
            options.read(flags.read).write(flags.write);
            options.create(flags.create).truncate(flags.truncate);
            let file = options.open(self.host_path(name));
            return Ok(Box::new(file.or(Err(Denial::Ordinary))?));
        }
        let tree = match &self.tree {
            Some(tree) => tree.clone(),
            None => {
                let tree = self
                    .make_tree()
                    .map_err(|error| Denial::Explained(error.to_string()))?;
                self.tree.insert(Rc::new(tree.into())).clone()
            }
        };
        let caller = caller(&tree.borrow());
        let file = tree.borrow_mut().open(&caller, name, flags, 0o666);
        match file {
            Ok(file) if file.kind() == Kind::Regular => Ok(Box::new(Confined {
                tree,
                file,
                offset: 0,
            })),
            _ => Err(self.denial(name, flags)),
        }
    }

    fn make_tree(&self) -> io::Result<FileSystem> {
        let directory = &self.reach.directory;
        // It is removed at once, so nothing can be made in it.
        let empty = tempfile::tempdir()?;
        let mut config = hostfs::Config::new(empty.path());
        config.mounts = self.reach.mounts.clone();
        config.working_directory = Some(directory.clone());
        let is_free = |guest: &&str| config.mounts.iter().all(|mount| mount.guest != *guest);
        let fits = |part: Component| part.as_os_str().len() <= Rules::BSD211.dir_format.name_max();
        match directory.to_str().filter(is_free) {
            Some("/") => config.root = directory.clone(),
            Some(guest) if directory.components().all(fits) => config.mounts.push(Mount {
                host: directory.clone(),
                guest: guest.into(),
                read_only: false,
            }),
            _ => {}
        }
        FileSystem::new(config).map_err(io::Error::other)
    }

    fn denial(&self, name: &[u8], flags: OpenFlags) -> Denial {
        let path = self.host_path(name);
        let place = path.canonicalize().ok();
        let place = place.or_else(|| path.parent().filter(|_| flags.create)?.canonicalize().ok());
        let is_mounted = |mount: &Mount| path.starts_with(&mount.guest);
        let longest = Rules::BSD211.dir_format.name_max();
        let cause = match place {
            Some(place)
                if !place.starts_with(&self.reach.directory)
                    && !self.reach.mounts.iter().any(is_mounted) =>
            {
                "lies outside the working directory; give it as an argument, or use --mount".into()
            }
            Some(_)
                if name
                    .split(|&byte| byte == b'/')
                    .any(|part| part.len() > longest) =>
            {
                format!("has a name of over {longest} bytes; give it as an argument")
            }
            _ => return Denial::Ordinary,
        };
        let name = Path::new(OsStr::from_bytes(name));
        Denial::Explained(format!("the program may not open {name:?}, which {cause}"))
    }
}

fn caller(tree: &FileSystem) -> Caller<'static> {
    Caller {
        root: tree.root(),
        cwd: tree.start_directory(),
        uid: 0,
        gid: 0,
        groups: &[],
        umask: 0o022,
        now: 0,
        rules: Rules {
            empty_path_is_dot: false,
            ..Rules::BSD211
        },
    }
}

struct Confined {
    tree: Rc<RefCell<FileSystem>>,
    file: hostfs::File,
    offset: u64,
}

impl Confined {
    fn ask<T>(
        &self,
        request: impl FnOnce(&mut FileSystem, &Caller) -> hostfs::Result<T>,
    ) -> io::Result<T> {
        let mut tree = self.tree.borrow_mut();
        let caller = caller(&tree);
        request(&mut tree, &caller).map_err(io::Error::other)
    }
}

impl Read for Confined {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count =
            self.ask(|tree, caller| tree.read_at(caller, &self.file, self.offset, buffer))?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Write for Confined {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count =
            self.ask(|tree, caller| tree.write_at(caller, &self.file, self.offset, bytes))?;
        self.offset += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Confined {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        let (base, distance) = match place {
            SeekFrom::Start(offset) => (offset, 0),
            SeekFrom::Current(distance) => (self.offset, distance),
            SeekFrom::End(distance) => (
                self.ask(|tree, caller| tree.size(caller, &self.file))?,
                distance,
            ),
        };
        self.offset = base
            .checked_add_signed(distance)
            .ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

//! The editor's operations on paths.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use oldiron_hostfs::Kind;

use super::Editor;
use crate::filesystem::{Entry, Inode};
use crate::tree::{components, joined};
use crate::{Node, NodeId, Status, Tree, shown};

/// A directory's names, each with its rank and its inode. The order on the disk is kept.
#[derive(Default)]
pub struct Directory {
    names: BTreeMap<Vec<u8>, (usize, u32)>,
    ranks: HashSet<usize>,
    /// No lower rank is vacant.
    next_rank: usize,
}

impl Directory {
    pub fn new(own: u32, parent: u32) -> Self {
        let mut directory = Self::default();
        directory.insert(b".".into(), own);
        directory.insert(b"..".into(), parent);
        directory
    }

    /// Fills the first vacancy, and gives its rank.
    pub fn insert(&mut self, name: Vec<u8>, inode: u32) -> usize {
        while !self.ranks.insert(self.next_rank) {
            self.next_rank += 1;
        }
        self.names.insert(name, (self.next_rank, inode));
        self.next_rank
    }

    fn remove(&mut self, name: &[u8]) -> Option<(usize, u32)> {
        let (rank, inode) = self.names.remove(name)?;
        self.ranks.remove(&rank);
        self.next_rank = self.next_rank.min(rank);
        Some((rank, inode))
    }

    fn get(&self, name: &[u8]) -> Option<u32> {
        self.names.get(name).map(|&(_, inode)| inode)
    }

    pub fn has(&self, name: &[u8]) -> bool {
        self.get(name).is_some()
    }

    pub fn holds_just(&self, entries: &[Entry]) -> bool {
        let mut theirs: Vec<_> = entries.iter().map(|e| (&e.name, e.inode)).collect();
        theirs.sort();
        let ours = self.names.iter().map(|(name, &(_, inode))| (name, inode));
        ours.eq(theirs)
    }

    pub fn in_order(&self) -> Vec<Entry> {
        let mut ranked: Vec<_> = self.names.iter().collect();
        ranked.sort_by_key(|&(_, place)| place);
        let entry = |(name, &(_, inode)): (&Vec<u8>, _)| Entry {
            name: name.clone(),
            inode,
        };
        ranked.into_iter().map(entry).collect()
    }
}

/// One copy of a tree into the filesystem.
struct Copy<'a> {
    tree: &'a Tree,
    /// The inodes of the files copied so far, for their other names.
    inodes: HashMap<NodeId, u32>,
}

impl Editor {
    pub(crate) fn longest_name(&self) -> usize {
        self.volume.shape.directories.longest_name()
    }

    pub(crate) fn replace_directory(&mut self, number: u32, directory: Directory) -> Result<()> {
        self.directories.insert(number, directory);
        self.changed.insert(number);
        match self.volume.shape.keeps_slots {
            true => self.write_directory(number, 0),
            false => Ok(()),
        }
    }

    fn directory(&mut self, number: u32) -> Result<&mut Directory> {
        if !self.directories.contains_key(&number) {
            let inode = self.volume.inode(number);
            ensure!(inode.is_directory(), "not a directory");
            let directory = self.directories.entry(number).or_default();
            for (rank, entry) in self.volume.entries(&inode) {
                directory.ranks.insert(rank);
                directory.names.insert(entry.name, (rank, entry.inode));
            }
        }
        Ok(self.directories.entry(number).or_default())
    }

    fn directory_to_change(&mut self, number: u32) -> Result<&mut Directory> {
        self.directory(number)?;
        if self.changed.insert(number) {
            let now = self.now;
            self.update(number, |inode| (inode.modified, inode.changed) = (now, now))?;
        }
        self.directory(number)
    }

    fn lookup(&mut self, path: &[u8]) -> Result<u32> {
        components(path).try_fold(self.volume.shape.root, |number, name| {
            let found = self.directory(number)?.get(name);
            found.context("no such file or directory")
        })
    }

    /// The directory that holds a path, and its last name. `None` for the root.
    fn split<'a>(&mut self, path: &'a [u8]) -> Result<Option<(u32, &'a [u8])>> {
        let mut names: Vec<_> = components(path).collect();
        let Some(name) = names.pop() else {
            return Ok(None);
        };
        ensure!(name != b"..", "the path must not end in `..`");
        Ok(Some((self.lookup(&names.join(&b'/'))?, name)))
    }

    fn link(&mut self, parent: u32, name: &[u8], number: u32) -> Result<()> {
        let (title, longest) = (self.volume.format.title, self.longest_name());
        ensure!(
            name.len() <= longest,
            "a name in a {title} has at most {longest} characters"
        );
        let slot = self
            .directory_to_change(parent)?
            .insert(name.into(), number);
        self.write_slot(parent, slot, name, number)?;
        self.update(number, |inode| inode.links += 1)
    }

    /// A directory is made empty.
    pub(super) fn create_file(&mut self, parent: u32, name: &[u8], node: &Node) -> Result<u32> {
        let number = self.create_inode(&node.status)?;
        if node.is_directory() {
            self.start_directory(number, parent)?;
        }
        self.link(parent, name, number)?;
        if matches!(node.status.kind, Kind::Regular | Kind::Symlink) {
            self.set_contents(number, node)?;
        }
        Ok(number)
    }

    /// Removes a name, and all that is below it. A guest can nest directories to any depth.
    fn unlink(&mut self, parent: u32, name: &[u8]) -> Result<()> {
        let mut names = vec![(parent, name.to_vec())];
        let mut directories = Vec::new();
        while let Some((parent, name)) = names.pop() {
            let removed = self.directory_to_change(parent)?.remove(&name);
            let (slot, number) = removed.context("no such file or directory")?;
            self.write_slot(parent, slot, b"", 0)?;
            let inode = self.volume.inode(number);
            if inode.is_directory() {
                let entries = self.directory(number)?.in_order().into_iter();
                let entries = entries.filter(|entry| !entry.is_dot_or_dot_dot());
                names.extend(entries.rev().map(|entry| (number, entry.name)));
                self.update(parent, |inode| inode.links = inode.links.saturating_sub(1))?;
                directories.push(number);
            } else if inode.links > 1 {
                self.update(number, |inode| inode.links -= 1)?;
            } else {
                self.destroy_inode(number)?;
            }
        }
        let mut emptied = directories.into_iter().rev();
        emptied.try_for_each(|number| self.destroy_inode(number))
    }

    /// The directory that would hold a path that does not exist, and its last name.
    fn vacancy<'a>(&mut self, path: &'a [u8]) -> Result<(u32, &'a [u8])> {
        let (parent, name) = self.split(path)?.context("it already exists")?;
        ensure!(!name.contains(&0), "a name cannot have a NUL");
        ensure!(!self.directory(parent)?.has(name), "it already exists");
        Ok((parent, name))
    }

    /// Makes a file, a device or an empty directory where there is nothing.
    pub fn add(&mut self, path: &[u8], node: &Node) -> Result<()> {
        let (parent, name) = self.vacancy(path)?;
        self.create_file(parent, name, node).map(drop)
    }

    /// Gives a file one more name.
    pub fn add_link(&mut self, old: &[u8], new: &[u8]) -> Result<()> {
        let number = self.lookup(old).with_context(|| shown(old))?;
        let is_directory = self.volume.inode(number).is_directory();
        ensure!(
            !is_directory,
            "{}: a directory has one name only",
            shown(old)
        );
        let place = self.vacancy(new);
        let result = place.and_then(|(parent, name)| self.link(parent, name, number));
        result.with_context(|| shown(new))
    }

    pub fn set_mode(&mut self, path: &[u8], mode: u16) -> Result<()> {
        self.change_status(path, |inode| {
            inode.mode = inode.mode & !0o7777 | mode & 0o7777
        })
    }

    pub fn set_owner(&mut self, path: &[u8], uid: u16, gid: u16) -> Result<()> {
        self.change_status(path, |inode| (inode.uid, inode.gid) = (uid, gid))
    }

    fn change_status(&mut self, path: &[u8], change: impl FnOnce(&mut Inode)) -> Result<()> {
        let (number, now) = (self.lookup(path)?, self.now);
        self.update(number, |inode| {
            change(inode);
            inode.changed = now;
        })
    }

    /// Removes a file or an empty directory, or with `recursive` any directory.
    pub fn remove(&mut self, path: &[u8], recursive: bool) -> Result<()> {
        let (parent, name) = self.split(path)?.context("the root cannot be removed")?;
        let number = self.lookup(path)?;
        if !recursive && self.volume.inode(number).is_directory() {
            let is_empty = self.directory(number)?.names.len() <= 2;
            ensure!(is_empty, "the directory is not empty; -r removes it all");
        }
        self.unlink(parent, name)
    }

    /// With `parents`, makes those that are missing, and an existing directory is no error.
    pub fn make_directory(&mut self, path: &[u8], status: Status, parents: bool) -> Result<()> {
        let mut names = components(path).peekable();
        let (mut number, mut is_new) = (self.volume.shape.root, false);
        while let Some(name) = names.next() {
            let found = self.directory(number)?.get(name);
            is_new = found.is_none();
            number = match found {
                Some(found) => found,
                None if parents || names.peek().is_none() => {
                    self.create_file(number, name, &Node::empty(status))?
                }
                None => bail!("no such directory as {}; -p makes it", shown(name)),
            };
        }
        let is_directory = self.volume.inode(number).is_directory();
        ensure!(is_new || parents && is_directory, "it already exists");
        Ok(())
    }

    /// Copies `top`, and all below it, to `path`. Directories are merged. A plain file that exists
    /// gets the new contents under all its names.
    pub fn put(&mut self, path: &[u8], tree: &Tree, top: NodeId) -> Result<()> {
        let inodes = HashMap::new();
        let mut copy = Copy { tree, inodes };
        match self.split(path).with_context(|| shown(path))? {
            Some((parent, name)) => self.put_entry(&mut copy, (parent, name), top, path),
            None => {
                ensure!(tree[top].is_directory(), "/ is a directory");
                self.put_entries(&mut copy, self.volume.shape.root, top, b"")
            }
        }
    }

    fn put_entries(&mut self, copy: &mut Copy, number: u32, id: NodeId, path: &[u8]) -> Result<()> {
        let tree = copy.tree;
        for (name, child) in tree.entries(id) {
            self.put_entry(copy, (number, name), child, &joined(path, name))?;
        }
        self.set_status(number, &tree[id].status)
    }

    fn put_entry(
        &mut self,
        copy: &mut Copy,
        place: (u32, &[u8]),
        id: NodeId,
        path: &[u8],
    ) -> Result<()> {
        let result = self.put_file(place, &copy.tree[id], copy.inodes.get(&id).copied());
        let number = result.with_context(|| shown(path))?;
        copy.inodes.insert(id, number);
        self.rewritten.insert(number);
        match copy.tree[id].is_directory() {
            true => self.put_entries(copy, number, id, path),
            false => Ok(()),
        }
    }

    /// `twin` is the inode that another name of the same file got.
    fn put_file(&mut self, place: (u32, &[u8]), node: &Node, twin: Option<u32>) -> Result<u32> {
        let (parent, name) = place;
        if let Some(old) = self.directory(parent)?.get(name) {
            match (self.volume.inode(old).kind(), node.status.kind) {
                _ if twin == Some(old) => return Ok(old),
                (Some(Kind::Directory), Kind::Directory) => return Ok(old),
                (Some(Kind::Directory), _) => bail!("a directory is in the way"),
                (_, Kind::Directory) => bail!("not a directory"),
                (Some(Kind::Regular), Kind::Regular)
                    if twin.is_none() && !self.rewritten.contains(&old) =>
                {
                    self.set_contents(old, node)?;
                    return self.set_status(old, &node.status).map(|()| old);
                }
                _ => self.unlink(parent, name)?,
            }
        }
        match twin {
            Some(number) => self.link(parent, name, number).map(|()| number),
            None => self.create_file(parent, name, node),
        }
    }
}

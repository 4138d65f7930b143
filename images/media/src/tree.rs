//! The files of a medium, whatever its format.
//!
//! A name in a tree is never empty, `.` or `..`, and holds no `/` or NUL; a directory has one name
//! only; and nothing lies below a symbolic link. So a tree can be written anywhere without escaping.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use anyhow::{Result, anyhow, bail};
use oldiron_hostfs::Kind;

use crate::node::{Content, LONGEST_PATH, Node, NodeId};
use crate::{Report, shown};

/// Four times what a PDP-11 filesystem can hold.
pub const MOST_NAMES: usize = 250_000;
pub const DEEPEST: usize = 128;
const MOST_LINKS_FOLLOWED: usize = 32;

#[derive(Clone, Debug)]
pub struct Tree {
    nodes: Vec<Node>,
    names: usize,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            nodes: vec![Node::directory(0o755)],
            names: 0,
        }
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0]
    }
}

/// The names in a path, without the empty ones and `.`.
pub fn components(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    let names = path.split(|&byte| byte == b'/');
    names.filter(|name| !matches!(*name, b"" | b"."))
}

pub fn joined(directory: &[u8], name: &[u8]) -> Vec<u8> {
    [
        directory.strip_suffix(b"/").unwrap_or(directory),
        b"/",
        name,
    ]
    .concat()
}

/// A name that a tree can hold, as like the given one as may be.
fn harmless(name: &[u8]) -> Vec<u8> {
    match name {
        b"" | b"." | b".." => vec![b'_'; name.len().max(1)],
        _ => {
            let replace = |&byte| if matches!(byte, 0 | b'/') { b'_' } else { byte };
            name.iter().map(replace).collect()
        }
    }
}

impl Tree {
    pub const ROOT: NodeId = NodeId(0);

    pub fn is_full(&self) -> bool {
        self.names.max(self.nodes.len()) >= MOST_NAMES
    }

    /// A node that has no name yet.
    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    /// Names a node, in place of whatever had that name.
    pub fn attach(&mut self, directory: NodeId, name: &[u8], id: NodeId) {
        if let Content::Entries(entries) = &mut self[directory].content {
            entries.insert(harmless(name), id);
            self.names += 1;
        }
    }

    /// In the order of their names. Only a directory has any.
    pub fn entries(&self, id: NodeId) -> impl DoubleEndedIterator<Item = (&[u8], NodeId)> {
        static NONE: BTreeMap<Vec<u8>, NodeId> = BTreeMap::new();
        let entries = match &self[id].content {
            Content::Entries(entries) => entries,
            _ => &NONE,
        };
        entries.iter().map(|(name, &id)| (&name[..], id))
    }

    pub fn child(&self, directory: NodeId, name: &[u8]) -> Option<NodeId> {
        match &self[directory].content {
            Content::Entries(entries) => entries.get(&harmless(name)).copied(),
            _ => None,
        }
    }

    /// The file at exactly this path: no link is followed.
    pub fn get(&self, path: &[u8]) -> Option<NodeId> {
        components(path).try_fold(Self::ROOT, |id, name| self.child(id, name))
    }

    /// The file that a guest would find, and its path without links. A final link is followed if
    /// `follow` says so.
    pub fn resolve(&self, path: &[u8], follow: bool) -> Result<(NodeId, Vec<u8>)> {
        let reversed = |path: &[u8]| components(path).rev().map(Vec::from).collect::<Vec<_>>();
        let (mut pending, mut links) = (reversed(path), 0);
        let mut trail: Vec<(NodeId, Vec<u8>)> = Vec::new();
        let here = |trail: &[(NodeId, _)]| trail.last().map_or(Self::ROOT, |step| step.0);
        while let Some(name) = pending.pop() {
            if !self[here(&trail)].is_directory() {
                bail!("not a directory");
            }
            if name == b".." {
                trail.pop();
                continue;
            }
            let found = self.child(here(&trail), &name);
            let id = found.ok_or_else(|| anyhow!("no such file or directory"))?;
            if self[id].status.kind != Kind::Symlink || pending.is_empty() && !follow {
                trail.push((id, name));
                continue;
            }
            links += 1;
            if links > MOST_LINKS_FOLLOWED {
                bail!("too many levels of symbolic links");
            }
            let target = self[id].target();
            if target.starts_with(b"/") {
                trail.clear();
            }
            pending.extend(reversed(&target));
        }
        let path = (trail.iter()).fold(Vec::new(), |path, step| joined(&path, &step.1));
        Ok((here(&trail), path))
    }

    /// `top` and everything below it, parents first, with paths that extend `path`.
    pub fn walk(&self, top: NodeId, path: &[u8]) -> impl Iterator<Item = (Vec<u8>, NodeId)> {
        self.walk_with(top, path, joined)
    }

    /// The same for a tree of any depth, with paths that are fit only for messages.
    pub fn walk_briefly(
        &self,
        top: NodeId,
        path: &[u8],
    ) -> impl Iterator<Item = (Vec<u8>, NodeId)> {
        self.walk_with(top, path, |directory, name| {
            if directory.len() <= LONGEST_PATH {
                return joined(directory, name);
            }
            joined(&[&directory[..LONGEST_PATH / 8], b"..."].concat(), name)
        })
    }

    fn walk_with(
        &self,
        top: NodeId,
        path: &[u8],
        join: fn(&[u8], &[u8]) -> Vec<u8>,
    ) -> impl Iterator<Item = (Vec<u8>, NodeId)> {
        let mut pending = vec![(path.to_vec(), top)];
        std::iter::from_fn(move || {
            let (path, id) = pending.pop()?;
            let entries = self.entries(id).rev();
            pending.extend(entries.map(|(name, child)| (join(&path, name), child)));
            Some((path, id))
        })
    }

    /// Tells of each damaged file at or below `top`.
    pub fn report_damage(&self, top: NodeId, path: &[u8], report: &mut Report) {
        for (path, id) in self.walk_briefly(top, path) {
            if let Some(damage) = self[id].damage() {
                report.file_problem(&path, damage);
            }
        }
    }

    /// Gives a function that says how many links `stat` would show.
    pub fn link_counter(&self) -> impl Fn(NodeId) -> u32 + use<> {
        let mut counts = vec![0; self.nodes.len()];
        counts[Self::ROOT.0] = 1;
        for (_, id) in self.walk_briefly(Self::ROOT, b"") {
            counts[id.0] += u32::from(self[id].is_directory());
            for (_, child) in self.entries(id) {
                counts[child.0] += 1;
                counts[id.0] += u32::from(self[child].is_directory());
            }
        }
        move |id| counts[id.0]
    }

    /// The directory of that name, made if need be. If something else is in the way, the name gains
    /// a `~`, and `moved` is set.
    fn subdirectory(&mut self, parent: NodeId, name: &[u8], moved: &mut bool) -> NodeId {
        let mut name = name.to_vec();
        loop {
            match self.child(parent, &name) {
                Some(id) if self[id].is_directory() => return id,
                Some(_) => name.push(b'~'),
                None => break,
            }
            *moved = true;
        }
        let id = self.add(Node::directory(0o755));
        self.attach(parent, &name, id);
        id
    }

    /// The directory at a path, with any that are missing on the way.
    pub fn make_directories(&mut self, path: &[u8]) -> NodeId {
        components(path).fold(Self::ROOT, |id, name| {
            self.subdirectory(id, name, &mut false)
        })
    }

    /// Adds a member of an archive. It replaces an earlier one of the same name, as `tar` has it.
    pub fn insert(&mut self, path: &[u8], node: Node, report: &mut Report) -> NodeId {
        let id = self.add(node);
        self.link(path, id, report);
        id
    }

    /// Gives a member of an archive a name, or one more.
    pub fn link(&mut self, path: &[u8], id: NodeId, report: &mut Report) {
        let mut names: Vec<_> = components(path).collect();
        if path.len() > LONGEST_PATH || names.len() > DEEPEST {
            let start = shown(&path[..path.len().min(60)]);
            return report.problem(format!("{start}...: name too long or too deep; left out"));
        }
        let path = shown(path);
        if names.contains(&&b".."[..]) {
            report.problem(format!("{path}: `..` in a name is unsafe, and became `__`"));
        }
        let last = if self[id].is_directory() {
            None
        } else {
            Some(names.pop().unwrap_or_default())
        };
        let (mut parent, mut moved) = (Self::ROOT, false);
        for name in names {
            parent = self.subdirectory(parent, name, &mut moved);
        }
        if let Some(mut name) = last.map(Vec::from) {
            while (self.child(parent, &name)).is_some_and(|old| self[old].is_directory()) {
                name.push(b'~');
                moved = true;
            }
            self.attach(parent, &name, id);
        } else {
            self[parent].status = self[id].status;
        }
        if moved {
            report.problem(format!(
                "{path}: one name is both a directory and a file or link; the later gained a `~`"
            ));
        }
    }

    /// Lays another tree over the directory at `path`. Where both have a name, directories are
    /// merged, and otherwise the newcomer wins.
    pub fn graft(&mut self, path: &[u8], other: Tree) {
        let (place, base) = (self.make_directories(path), self.nodes.len());
        self.names += other.names;
        for mut node in other.nodes {
            if let Content::Entries(entries) = &mut node.content {
                entries.values_mut().for_each(|id| id.0 += base);
            }
            self.nodes.push(node);
        }
        self.merge(place, NodeId(base));
    }

    fn merge(&mut self, old: NodeId, new: NodeId) {
        // A directory that an archive only implies has no date, and no say in owner or mode.
        if self[new].status.modified.is_some() {
            self[old].status = self[new].status;
        }
        if let Some(damage) = self[new].damage() {
            self[old].mark_damaged(damage);
        }
        let entries = self.entries(new).map(|(name, id)| (name.to_vec(), id));
        for (name, id) in entries.collect::<Vec<_>>() {
            match self.child(old, &name) {
                Some(twin) if self[twin].is_directory() && self[id].is_directory() => {
                    self.merge(twin, id);
                }
                _ => self.attach(old, &name, id),
            }
        }
    }

    /// Makes a directory the root, and forgets what is outside it.
    pub fn narrow_to(&mut self, directory: NodeId) {
        self.nodes.swap(Self::ROOT.0, directory.0);
    }

    /// Empties the directory at `path`, as mounting something on it does.
    pub fn cover(&mut self, path: &[u8]) {
        let id = self.make_directories(path);
        self[id].content = Content::Entries(BTreeMap::new());
    }
}

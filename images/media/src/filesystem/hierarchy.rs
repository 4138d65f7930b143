//! From numbered inodes to a tree of names, for disks and dumps alike.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use super::{DirectoryFormat, Entry};
use crate::node::LONGEST_PATH;
use crate::tree::{DEEPEST, MOST_NAMES};
use crate::{Node, NodeId, Tree, shown};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Orphans {
    /// A sound disk may hold files that were deleted while open, and nobody misses those.
    AfterDamage,
    Always,
}

/// A directory as it is on the medium.
#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    pub is_garbled: bool,
}

pub struct Hierarchy {
    pub tree: Tree,
    /// Whether a name without an inode is to be expected.
    pub tolerate_absences: bool,
    /// For a tree that is only checked: no host could hold it, but depth is no damage.
    pub allow_any_depth: bool,
    pub listings: BTreeMap<u32, Listing>,
    /// Where each inode went in the tree.
    pub placed: HashMap<u32, NodeId>,
    /// The files that were given a name in `/lost+found`.
    pub orphans: BTreeSet<u32>,
    unplaced: BTreeMap<u32, Node>,
    saw_damage: bool,
}

impl Hierarchy {
    pub fn new(mut files: BTreeMap<u32, Node>, format: DirectoryFormat) -> Self {
        let (mut listings, mut names) = (BTreeMap::new(), 0);
        for (&number, node) in files.iter_mut().filter(|file| file.1.is_directory()) {
            let mut listing = Listing::default();
            let result = node.pieces(|_, data| {
                if names + listing.entries.len() > 2 * MOST_NAMES {
                    return Err(std::io::Error::other("too many names"));
                }
                listing.is_garbled |= !format.decode(data, &mut listing.entries);
                Ok(())
            });
            listing.is_garbled |= result.is_err() || listing.entries.is_empty();
            names += listing.entries.len();
            let garbled = || "some of its entries cannot be read".into();
            let damage = node.damage().or(listing.is_garbled.then(garbled));
            *node = Node::empty(node.status);
            if let Some(damage) = damage {
                node.mark_damaged(damage);
            }
            listings.insert(number, listing);
        }
        Self {
            tree: Tree::default(),
            tolerate_absences: false,
            allow_any_depth: false,
            listings,
            placed: HashMap::new(),
            orphans: BTreeSet::new(),
            unplaced: files,
            saw_damage: false,
        }
    }

    fn complain(&mut self, directory: NodeId, entry: &Entry, cause: &str) {
        let name = shown(&entry.name);
        self.tree[directory].mark_damaged(format!("its entry `{name}` {cause}"));
    }

    /// Fills in the directory `top`, which has been placed, and all below it.
    fn descend(&mut self, top: u32) {
        // With the depth and the length of the path. Breadth first, so a directory that has two
        // names keeps the one nearer the root.
        let mut pending = VecDeque::from([(top, 0, 0)]);
        while let Some((number, depth, length)) = pending.pop_front() {
            let Some(listing) = self.listings.remove(&number) else {
                continue;
            };
            let directory = self.placed[&number];
            for entry in &listing.entries {
                let length = length + 1 + entry.name.len();
                let is_deep = depth >= DEEPEST || length > LONGEST_PATH;
                if entry.is_dot_or_dot_dot() {
                    continue;
                } else if is_deep && !self.allow_any_depth || self.tree.is_full() {
                    self.complain(directory, entry, "is past the limits of depth and number");
                } else if self.place(directory, entry) {
                    pending.push_back((entry.inode, depth + 1, length));
                }
            }
            self.listings.insert(number, listing);
            self.saw_damage |= self.tree[directory].damage().is_some();
        }
    }

    /// Gives a file a name, and says whether it is the first.
    fn place(&mut self, directory: NodeId, entry: &Entry) -> bool {
        let known = self.placed.get(&entry.inode).copied();
        let id = match (known, self.unplaced.remove(&entry.inode)) {
            (_, Some(node)) => self.tree.add(node),
            (Some(id), _) if !self.tree[id].is_directory() => id,
            (Some(_), _) => {
                let cause = "is a loop, or a second name for a directory; left out";
                self.complain(directory, entry, cause);
                return false;
            }
            (None, None) => {
                if !self.tolerate_absences {
                    let cause = format!("names inode {}, which is free or lost", entry.inode);
                    self.complain(directory, entry, &cause);
                }
                return false;
            }
        };
        self.placed.insert(entry.inode, id);
        let mut name = entry.name.clone();
        if name.is_empty() || name.contains(&b'/') {
            self.complain(directory, entry, "has an impossible name; renamed");
        }
        if self.tree.child(directory, &name).is_some() {
            self.complain(directory, entry, "occurs twice; renamed");
            name.extend(format!("#{}", entry.inode).bytes());
        }
        self.tree.attach(directory, &name, id);
        known.is_none()
    }

    pub fn assemble(&mut self, root: u32, orphans: Orphans) {
        match self.unplaced.get(&root).filter(|node| node.is_directory()) {
            Some(node) => {
                self.tree[Tree::ROOT] = node.clone();
                self.unplaced.remove(&root);
                self.placed.insert(root, Tree::ROOT);
                self.descend(root);
            }
            None => {
                self.tree[Tree::ROOT].mark_damaged("the root directory is lost");
                self.saw_damage = true;
            }
        }
        // Inodes below the root's are the list of bad blocks.
        self.unplaced.retain(|&number, _| number >= root);
        if self.saw_damage || orphans == Orphans::Always {
            self.adopt_orphans();
        }
    }

    /// Those that no lost directory names go first, so that lost trees come back whole.
    fn adopt_orphans(&mut self) {
        let lost = self.unplaced.keys().filter_map(|n| self.listings.get(n));
        let entries = lost.flat_map(|listing| &listing.entries);
        let entries = entries.filter(|entry| !entry.is_dot_or_dot_dot());
        let named: HashSet<u32> = entries.map(|entry| entry.inode).collect();
        let mut numbers: Vec<u32> = self.unplaced.keys().copied().collect();
        numbers.sort_by_key(|number| (named.contains(number), !self.listings.contains_key(number)));
        for inode in numbers {
            if self.unplaced.contains_key(&inode) {
                let home = self.tree.make_directories(b"lost+found");
                let name = format!("#{inode}").into_bytes();
                self.place(home, &Entry { name, inode });
                self.descend(inode);
                self.tree[self.placed[&inode]].mark_damaged(format!(
                    "inode {inode} is in no directory, so it is given this name"
                ));
                self.orphans.insert(inode);
            }
        }
    }
}

//! Finding one name in one directory.

use std::collections::BTreeMap;

use crate::host::{self, Entry, Status};
use crate::node::{Identity, LOWER, Name, Node, ROOT_VOLUME, TOP};
use crate::{Error, FileId, FileSystem, Kind, Result};

/// How deep directories may nest.
pub const MAX_DEPTH: usize = 256;

impl FileSystem {
    /// The file that `dir` has under this host name. The host is asked every time.
    pub(crate) fn lookup(&mut self, dir: FileId, name: &[u8]) -> Result<Option<FileId>> {
        let node = self.nodes.get(dir)?;
        if let Some(&graft) = node.grafts.get(name) {
            return Ok(Some(graft));
        }
        let top = match node.keys[TOP] {
            Some(_) => host::status_at(&*self.handle(dir, TOP)?, name)?,
            None => None,
        };
        let is_directory = |status: &Status| status.kind == Kind::Directory;
        let lower = match &top {
            None => self.lower_status(dir, name)?,
            Some(top) if is_directory(top) => self.lower_status(dir, name)?.filter(is_directory),
            Some(_) => None,
        };
        let Some(mut seen) = top.or(lower) else {
            return Ok(None);
        };
        seen.mode = lower.unwrap_or(seen).mode;
        self.note(dir, name, seen, [top, lower]).map(Some)
    }

    /// The file of a directory's entry, if it has been seen under that name and number before.
    pub(crate) fn recognise(&self, dir: FileId, name: &[u8], entry: Entry) -> Option<FileId> {
        let (parent, number) = (self.nodes.get(dir).ok()?, entry.number?);
        let kind = if entry.is_directory {
            Kind::Directory
        } else {
            Kind::Regular
        };
        [TOP, LOWER].into_iter().find_map(|layer| {
            let key = (parent.keys[layer]?.0, number);
            let id = self
                .nodes
                .find(Identity::new(key, kind, layer, parent.volume))?;
            let node = self.nodes.get(id).ok()?;
            let is_here = node
                .place()
                .is_ok_and(|place| place.dir == dir && *place.name == *name);
            (is_here && node.visible() == Some((layer, key))).then_some(id)
        })
    }

    /// What the lower layer has under this name, unless the guest has removed it.
    pub(crate) fn lower_status(&mut self, dir: FileId, name: &[u8]) -> Result<Option<Status>> {
        if self.nodes.get(dir)?.keys[LOWER].is_none() || self.is_hidden(dir, name) {
            return Ok(None);
        }
        host::status_at(&*self.handle(dir, LOWER)?, name)
    }

    fn is_hidden(&self, dir: FileId, name: &[u8]) -> bool {
        self.metadata.hides_any() && self.metadata.hides(&self.path_in(dir, name))
    }

    /// Finds or makes the node for what the host has just shown.
    pub(crate) fn note(
        &mut self,
        dir: FileId,
        name: &[u8],
        seen: Status,
        layers: [Option<Status>; 2],
    ) -> Result<FileId> {
        let volume = self.nodes.get(dir)?.volume;
        let known = [TOP, LOWER].into_iter().find_map(|layer| {
            let key = layers[layer]?.key;
            self.nodes
                .find(Identity::new(key, seen.kind, layer, volume))
        });
        if seen.kind == Kind::Directory {
            self.check_nesting(known, dir)?;
        }
        let id = known.unwrap_or_else(|| self.nodes.add(Node::new(seen, volume)));
        let node = self.nodes.get_mut(id)?;
        node.seen = seen;
        node.volume = volume;
        node.found_at(dir, name);
        for layer in [TOP, LOWER] {
            self.nodes.bind(id, layer, layers[layer].map(|s| s.key));
        }
        Ok(id)
    }

    /// Keeps the tree of directories a tree, and of bounded height, whatever the host moves.
    pub(crate) fn check_nesting(&self, child: Option<FileId>, parent: FileId) -> Result<()> {
        for (depth, ancestor) in self.nodes.ancestors(parent).enumerate() {
            if Some(ancestor) == child {
                return Err(Error::Invalid);
            }
            if depth >= MAX_DEPTH {
                return Err(Error::NameTooLong);
            }
        }
        Ok(())
    }

    /// Asks the host again about a directory that was reached without a lookup.
    pub(crate) fn refresh_directory(&mut self, dir: FileId) -> Result<()> {
        let node = self.nodes.get(dir)?;
        let Some((layer, _)) = node.visible().filter(|_| node.is_directory()) else {
            return Ok(());
        };
        let lower_mode = node.keys[LOWER].map(|_| node.seen.mode);
        let mut seen = host::status(self.handle(dir, layer)?)?;
        seen.mode = lower_mode.unwrap_or(seen.mode);
        self.nodes.get_mut(dir)?.seen = seen;
        Ok(())
    }

    /// The names that the host has in a directory, in order.
    pub(crate) fn host_entries(&mut self, dir: FileId) -> Result<BTreeMap<Name, Entry>> {
        let keys = self.nodes.get(dir)?.keys;
        let mut entries = Vec::new();
        if keys[LOWER].is_some() {
            entries = host::entries(&*self.handle(dir, LOWER)?)?;
            entries.retain(|(name, _)| !self.is_hidden(dir, name));
        }
        let mut entries = BTreeMap::from_iter(entries);
        if keys[TOP].is_some() {
            entries.extend(host::entries(&*self.handle(dir, TOP)?)?);
        }
        Ok(entries)
    }

    /// Leaves in a node only the names that still lead to it.
    pub(crate) fn confirm_places(&mut self, id: FileId) -> Result<()> {
        if self.nodes.get(id)?.is_directory() {
            return Ok(());
        }
        let mut places = self.nodes.get(id)?.places.clone();
        places.retain(|place| self.lookup(place.dir, &place.name) == Ok(Some(id)));
        self.nodes.get_mut(id)?.places = places;
        Ok(())
    }

    /// Learns every name of a file in the root. If some are unknown the root is searched, once.
    pub(crate) fn find_all_places(&mut self, id: FileId) -> Result<()> {
        let node = self.nodes.get(id)?;
        if node.is_directory() || node.seen.links <= 1 || node.volume != ROOT_VOLUME {
            return Ok(());
        }
        self.confirm_places(id)?;
        let node = self.nodes.get(id)?;
        if self.links_known || node.places.len() as u64 >= node.seen.links {
            return Ok(());
        }
        self.links_known = true;
        let mut pending = vec![self.root().0];
        while let Some(dir) = pending.pop() {
            // What the host will not show has no names that the guest could use.
            for (name, entry) in self.host_entries(dir).unwrap_or_default() {
                if !self.nodes.get(dir)?.grafts.contains_key(&name) {
                    let child = self.lookup(dir, &name).unwrap_or_default();
                    pending.extend(child.filter(|_| entry.is_directory));
                }
            }
        }
        Ok(())
    }

    /// The absolute guest path of a name in a directory.
    pub(crate) fn path_in(&self, dir: FileId, name: &[u8]) -> Vec<u8> {
        let places = self.nodes.ancestors(dir);
        let places = places.filter_map(|id| self.nodes.get(id).ok()?.places.first());
        let mut names = vec![name];
        names.extend(places.map(|place| &*place.name));
        names.push(b"");
        names.reverse();
        names.join(&b'/')
    }
}

//! Keeping directories' listings in step with the host, and reading them.

use crate::host::Entry;
use crate::listing::Listing;
use crate::node::{Name, Place};
use crate::{Caller, DirFormat, FileId, FileSystem, Result};

/// After the guest's own change, a directory with more entries than this is not reread just to
/// give its size. Otherwise `cp` into it, which asks before each file, would be quadratic.
const CHEAP_TO_REREAD: usize = 128;

impl FileSystem {
    fn listing_mut(&mut self, dir: FileId, format: DirFormat) -> Result<&mut Listing> {
        let listings = &mut self.nodes.get_mut(dir)?.listings;
        let index = listings.iter().position(|listing| listing.format == format);
        let index = index.unwrap_or_else(|| {
            listings.push(Listing::new(format));
            listings.len() - 1
        });
        Ok(&mut listings[index])
    }

    fn reread(&mut self, dir: FileId, format: DirFormat) -> Result<()> {
        let mut entries = self.host_entries(dir)?;
        let node = self.nodes.get(dir)?;
        for (name, &graft) in &node.grafts {
            let is_directory = self.nodes.get(graft)?.is_directory();
            entries.insert(name.clone(), Entry::unnumbered(is_directory));
        }
        let changed = node.seen.changed;
        let listing = self.listing_mut(dir, format)?;
        listing.reconcile(entries);
        (listing.agreed, listing.changed_by_guest) = (Some(changed), false);
        Ok(())
    }

    /// A directory's listing, as of the last time that the host was asked for its status.
    /// One that the host will not show is empty.
    pub(crate) fn listing(&mut self, dir: FileId, format: DirFormat) -> Result<&Listing> {
        let changed = Some(self.nodes.get(dir)?.seen.changed);
        let listing = self.listing_mut(dir, format)?;
        if listing.changed_by_guest && listing.entries() > CHEAP_TO_REREAD {
            (listing.agreed, listing.changed_by_guest) = (changed, false);
        }
        if listing.agreed != changed {
            self.reread(dir, format).ok();
        }
        Ok(self.listing_mut(dir, format)?)
    }

    /// The host name for which `short` stands.
    pub(crate) fn long_name(
        &mut self,
        dir: FileId,
        format: DirFormat,
        short: &[u8],
    ) -> Result<Option<Name>> {
        self.refresh_directory(dir)?;
        Ok(self.listing(dir, format)?.long_name(short))
    }

    /// An inode number as a program sees it that expects `/` to be `wanted`: the two change places.
    pub fn renumber(&self, inode: u16, wanted: Option<u16>) -> u16 {
        match wanted {
            Some(wanted) if inode == self.root_inode => wanted,
            Some(wanted) if inode == wanted => self.root_inode,
            _ => inode,
        }
    }

    pub(crate) fn read_directory(
        &mut self,
        caller: &Caller,
        dir: FileId,
        offset: usize,
        buffer: &mut [u8],
    ) -> Result<usize> {
        let format = caller.rules.dir_format;
        // `make` reads the directory for each target, so known files must cost no host call.
        let is_fresh = self.refresh_directory(dir).is_ok();
        let is_current = match self.listing_mut(dir, format)?.agreed {
            Some(agreed) if offset > 0 => is_fresh && self.nodes.get(dir)?.seen.changed == agreed,
            _ => self.reread(dir, format).map(|()| true)?,
        };
        // The lookups need the whole filesystem, so the listing is taken out meanwhile.
        let listings = std::mem::take(&mut self.nodes.get_mut(dir)?.listings);
        let listing = listings.iter().find(|listing| listing.format == format);
        let count = listing.map_or(0, |listing| {
            listing.read(offset, buffer, |name, entry| {
                let id = match name {
                    b"." => Some(dir),
                    b".." => self.parent(caller, dir).ok(),
                    _ => (self.recognise(dir, name, entry).filter(|_| is_current))
                        .or_else(|| self.lookup(dir, name).unwrap_or_default()),
                };
                let inode = id.and_then(|id| self.nodes.inode(id).ok());
                inode.map_or(0, |inode| self.renumber(inode, caller.rules.root_inode))
            })
        });
        self.nodes.get_mut(dir)?.listings = listings;
        Ok(count)
    }

    /// Records that the guest has put `entry` at a place, or with `None` has emptied it.
    pub(crate) fn entry_changed(
        &mut self,
        caller: &Caller,
        place: &Place,
        entry: Option<FileId>,
    ) -> Result<()> {
        let entry = match entry {
            Some(id) => Some(Entry::unnumbered(self.nodes.get(id)?.is_directory())),
            None => None,
        };
        for listing in &mut self.nodes.get_mut(place.dir)?.listings {
            match entry {
                Some(entry) => listing.add(place.name.clone(), entry),
                None => listing.remove(&place.name),
            }
            listing.changed_by_guest = true;
        }
        self.modified(caller, place.dir)
    }
}

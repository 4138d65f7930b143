//! Mending what a crash leaves: the free list, link counts, bad entries and lost files.
//!
//! No file's contents are changed. Damage to those is left for the user to judge, unless the format
//! is strict, when the files are salvaged first.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use super::check::Examination;
use super::edit::Directory;
use super::{Disk, Editor, Format, Volume};
use crate::{Kind, Status, Tree};

impl Editor {
    pub fn repair(format: &'static Format, disk: Disk, now: u32) -> Result<()> {
        let mut volume = Volume::open(format, disk.bytes.clone());
        let is_strict = volume.shape.is_strict;
        let disk = match is_strict && volume.can_be_salvaged() {
            true => {
                let disk = Self::salvage(volume, disk, now)?;
                volume = Volume::open(format, disk.bytes.clone());
                disk
            }
            false => disk,
        };
        let Examination {
            verdict,
            survey,
            hierarchy,
        } = volume.examine();
        ensure!(
            !verdict.is_beyond_repair,
            "this damage cannot be mended without losing data; \
             `pdp11-fs extract` salvages the files, and `mkfs --from` makes a new disk of them"
        );
        let (root, tree) = (volume.shape.root, &hierarchy.tree);
        let mut editor = Self::new(volume, disk, verdict.totals, now)?;
        editor.rebuild_free_list(|block| survey.owners[block as usize] == 0)?;

        // The tree already shows every directory as it should be; `lost+found` may be new.
        let mut numbers: HashMap<_, _> = hierarchy.placed.iter().map(|(&n, &id)| (id, n)).collect();
        let files: Vec<_> = tree
            .walk_briefly(Tree::ROOT, b"")
            .map(|(_, id)| id)
            .collect();
        for &id in &files {
            if let Entry::Vacant(entry) = numbers.entry(id) {
                // What is found may have been private.
                let mode = if is_strict { 0o700 } else { 0o755 };
                entry.insert(editor.create_inode(&Status::new(Kind::Directory, mode))?);
            }
        }
        let mut parents = HashMap::from([(root, root)]);
        for &id in files.iter().filter(|&&id| tree[id].is_directory()) {
            let number = numbers[&id];
            let mut directory = Directory::new(number, parents[&number]);
            for (name, child) in tree.entries(id) {
                let (name, child) = (name.to_vec(), numbers[&child]);
                let is_usable = name.len() <= editor.longest_name() && !directory.has(&name);
                directory.insert(
                    if is_usable {
                        name
                    } else {
                        format!("#{child}").into()
                    },
                    child,
                );
                parents.insert(child, number);
            }
            let old = hierarchy
                .listings
                .get(&number)
                .filter(|old| !old.is_garbled);
            let is_right = old.is_some_and(|old| directory.holds_just(&old.entries));
            if !is_right || is_strict && !editor.has_dots_in_place(number) {
                editor.replace_directory(number, directory)?;
            }
        }
        let links = tree.link_counter();
        for id in files.into_iter().collect::<HashSet<_>>() {
            let count = links(id).try_into().unwrap_or(u16::MAX);
            editor.update(numbers[&id], |inode| inode.links = count)?;
        }
        editor.finish()
    }
}

//! What a strict format demands beyond the checks that suit them all.

use std::collections::HashMap;

use super::survey::Survey;
use super::{Inode, Volume};
use crate::Report;

impl Volume {
    /// Says whether every file passes.
    pub(super) fn check_strictly(
        &self,
        survey: &Survey,
        paths: &HashMap<u32, Vec<u8>>,
        report: &mut Report,
    ) -> bool {
        let before = report.problems.len();
        // The others have been reported, and their blocks are not to be followed.
        let sound = survey
            .inodes
            .iter()
            .filter(|(number, _)| !survey.unsound.contains(number));
        for (number, inode) in sound {
            if let Some(fault) = self.fault(inode) {
                report.file_problem(paths.get(number).map_or(&[], Vec::as_slice), fault);
            }
        }
        report.problems.len() == before
    }

    fn fault(&self, inode: &Inode) -> Option<&'static str> {
        let (mut has_excess, blocks) = (false, self.blocks_within(inode.size));
        self.visit_blocks(inode, &mut |_, index| {
            has_excess |= index.is_some_and(|index| index >= blocks);
            true
        });
        if !self.knows_kind(inode) {
            Some("is of a kind that this filesystem does not have")
        } else if has_excess {
            Some("has blocks beyond its size")
        } else if self.whole_size(inode) != inode.size {
            Some("ends in the middle of an entry")
        } else if inode.is_directory() && !self.has_dots_in_place(inode) {
            Some("`.` and `..` are not just its first two entries")
        } else {
            None
        }
    }

    pub(super) fn blocks_within(&self, size: u64) -> u64 {
        size.div_ceil(self.shape.block_size as u64)
    }

    pub(super) fn knows_kind(&self, inode: &Inode) -> bool {
        let mut kinds = self.shape.kinds.iter();
        kinds.any(|kind| kind.mode_bits() == inode.mode & !0o7777)
    }

    /// The size, rounded up to whole entries if it is a directory's.
    pub(super) fn whole_size(&self, inode: &Inode) -> u64 {
        let width = self.shape.directories.slot_width();
        let width = width.filter(|_| inode.is_directory()).unwrap_or(1);
        inode.size.next_multiple_of(width as u64)
    }

    pub(super) fn has_dots_in_place(&self, directory: &Inode) -> bool {
        let entries = self.entries(directory);
        let dots = entries
            .iter()
            .filter(|(_, entry)| entry.is_dot_or_dot_dot());
        let dots = dots.map(|(slot, entry)| (*slot, &entry.name[..]));
        dots.eq([(0, &b"."[..]), (1, b"..")])
    }

    /// Whether the superblock and the inodes are there to be gone by.
    pub(super) fn can_be_salvaged(&self) -> bool {
        self.general_damage().is_none() && self.bytes.length() >= self.length() / 2
    }
}

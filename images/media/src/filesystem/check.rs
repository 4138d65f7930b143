//! What `icheck` and `dcheck` look for, and lost files besides.

use std::collections::{BTreeMap, HashMap};

use super::hierarchy::{Hierarchy, Orphans};
use super::survey::Survey;
use super::{Totals, Volume};
use crate::{Report, Tree, counted};

pub struct Verdict {
    pub report: Report,
    pub files: usize,
    pub used_blocks: u32,
    pub totals: Totals,
    /// Whether writing can do no harm. Blocks or files that are merely lost do not prevent it.
    pub is_safe_to_write: bool,
    /// Whether there is damage that [`Editor::repair`](super::Editor::repair) cannot mend.
    pub is_beyond_repair: bool,
}

/// A verdict with its evidence.
pub(super) struct Examination {
    pub verdict: Verdict,
    pub survey: Survey,
    pub hierarchy: Hierarchy,
}

impl Volume {
    pub fn check(&self) -> Verdict {
        self.examine().verdict
    }

    pub(super) fn examine(&self) -> Examination {
        let mut survey = Survey::of(self);
        let files = std::mem::take(&mut survey.files);
        let mut hierarchy = Hierarchy::new(files, self.shape.directories);
        hierarchy.allow_any_depth = true;
        hierarchy.assemble(self.shape.root, Orphans::Always);
        let mut report = Report::default();
        report
            .problems
            .extend(self.general_damage().map(String::from));
        // Writing would make the image as long as the superblock says, and that may be the fault.
        let (present, length) = (self.bytes.length(), self.length());
        if present < length / 2 {
            report.problem(format!(
                "the image has only {present} of its {length} bytes"
            ));
        }
        let is_beyond_repair = !report.problems.is_empty()
            || !survey.unsound.is_empty()
            || !self.inode(self.shape.root).is_directory();
        if survey.unsound.first().is_some_and(|&n| n < self.shape.root) {
            report.problem("the list of bad blocks is damaged");
        }
        let paths = paths(&hierarchy.tree);
        let mut is_safe_to_write = self.check_links(&survey, &hierarchy, &paths, &mut report);
        if self.shape.is_strict {
            is_safe_to_write &= self.check_strictly(&survey, &paths, &mut report);
        }
        let free_blocks = self.check_free_list(&survey, &mut report);
        is_safe_to_write &= free_blocks.is_some() && !is_beyond_repair;
        let used_blocks = survey.owners.iter().filter(|&&owner| owner != 0).count() as u32;
        let all = self.geometry.data.len() as u32;
        if let Some(lost @ 1..) = free_blocks.map(|free| all - used_blocks - free) {
            report.problem(format!("{}: neither used nor free", counted(lost, "block")));
        }
        (hierarchy.tree).report_damage(Tree::ROOT, b"", &mut report);
        let totals = Totals {
            free_blocks: free_blocks.unwrap_or(all - used_blocks),
            free_inodes: self.geometry.inodes - survey.inodes.len() as u32,
        };
        if let Some(said) = self.layout.exact_totals().filter(|said| *said != totals) {
            report.problem(format!(
                "the superblock counts {} free blocks and {} free inodes, not {} and {}",
                said.free_blocks, said.free_inodes, totals.free_blocks, totals.free_inodes
            ));
        }
        Examination {
            verdict: Verdict {
                report,
                files: hierarchy.placed.len(),
                used_blocks,
                totals,
                is_safe_to_write,
                is_beyond_repair,
            },
            survey,
            hierarchy,
        }
    }

    /// Says whether every name leads to an inode that counts it.
    fn check_links(
        &self,
        survey: &Survey,
        hierarchy: &Hierarchy,
        paths: &HashMap<u32, Vec<u8>>,
        report: &mut Report,
    ) -> bool {
        let path = |number: u32| paths.get(&number).map_or(&[][..], Vec::as_slice);
        let (mut references, mut is_safe) = (BTreeMap::<u32, u32>::new(), true);
        let parents = hierarchy.parents(self.shape.root);
        for (&number, listing) in &hierarchy.listings {
            is_safe &= !listing.is_garbled;
            for entry in &listing.entries {
                *references.entry(entry.inode).or_default() += 1;
            }
            for (name, right) in [(".", Some(&number)), ("..", parents.get(&number))] {
                let mut entries = listing.entries.iter();
                let found = entries.find(|entry| entry.name == name.as_bytes());
                if right.is_some() && found.map(|entry| &entry.inode) != right {
                    report.file_problem(path(number), format!("its `{name}` is missing or wrong"));
                    is_safe = false;
                }
            }
            let id = hierarchy.placed.get(&number).copied();
            let is_orphan = hierarchy.orphans.contains(&number);
            is_safe &= is_orphan || id.is_none_or(|id| hierarchy.tree[id].damage().is_none());
        }
        for &(number, inode) in &survey.inodes {
            let names = references.remove(&number).unwrap_or(0);
            if names != u32::from(inode.links) && number >= self.shape.root {
                let (links, found) = (counted(inode.links, "link"), counted(names, "name"));
                report.file_problem(path(number), format!("counts {links} but has {found}"));
                is_safe &= names < u32::from(inode.links);
            }
        }
        is_safe && references.is_empty()
    }

    /// Counts the free blocks, if the list can be trusted.
    fn check_free_list(&self, survey: &Survey, report: &mut Report) -> Option<u32> {
        let mut is_free = vec![false; survey.owners.len()];
        let (mut count, mut fault) = (0, None);
        let name = self.layout.free_space().name();
        let result = self.layout.free_space().visit(&self.bytes, &mut |block| {
            let cause = match block as usize {
                _ if !self.geometry.data.contains(&block) => "is outside the filesystem",
                index if survey.owners[index] != 0 => "is in use",
                index if std::mem::replace(&mut is_free[index], true) => "is there twice",
                _ => {
                    count += 1;
                    return true;
                }
            };
            fault = Some(format!("the {name} has block {block}, which {cause}"));
            false
        });
        let fault = fault.or(result.err().map(|cause| cause.to_string()));
        let count = fault.is_none().then_some(count);
        report.problems.extend(fault);
        count
    }
}

/// A path for each inode.
fn paths(tree: &Tree) -> HashMap<u32, Vec<u8>> {
    let files = tree.walk_briefly(Tree::ROOT, b"");
    files
        .map(|(path, id)| (tree[id].status.inode, path))
        .collect()
}

impl Hierarchy {
    /// The directory that holds each directory, but for orphans.
    pub(super) fn parents(&self, root: u32) -> HashMap<u32, u32> {
        let mut parents = HashMap::from([(root, root)]);
        for (&parent, &id) in &self.placed {
            let children = self.tree.entries(id).map(|(_, child)| &self.tree[child]);
            let children = children.filter(|child| child.is_directory());
            parents.extend(children.map(|child| (child.status.inode, parent)));
        }
        for orphan in &self.orphans {
            parents.remove(orphan);
        }
        parents
    }
}

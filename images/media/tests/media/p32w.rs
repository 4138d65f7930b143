//! The P32W filesystem: its bytes, random changes against a model, and mending.

use std::collections::BTreeMap;
use std::fs;

use oldiron_media::bytes::{little, set_little, set_word};
use oldiron_media::filesystem::Editor;
use oldiron_media::filesystem::p32w::NewDisk;
use oldiron_media::{Kind, Node, Tree, shown};
use proptest::prelude::*;
use rstest::rstest;

use crate::build::*;
use crate::filesystems::Scratch;
use crate::p32w_damage::{SOUND, damaged, files, problems, repaired};

const BLOCK: usize = 1024;
/// The first block of a file that needs the triple indirect address.
const TRIPLE: usize = 8 + 256 + 256 * 256;

fn image(
    mebibytes: u32,
    kernel: Option<&[u8]>,
    fill: impl FnOnce(&mut Editor) -> anyhow::Result<()>,
) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let disk = NewDisk {
        mebibytes,
        inodes: Some(60),
        kernel,
        now: 77,
    };
    disk.write(file.as_file(), fill).unwrap();
    fs::read(file).unwrap()
}

fn numbers(data: &[u8], at: usize, count: usize) -> Vec<u32> {
    (0..count)
        .map(|index| little(data, at + 4 * index))
        .collect()
}

#[test]
fn a_boot_card_has_the_documented_bytes() {
    let card = image(2, Some(&[9; 513]), |editor| {
        editor.add(b"d", &Node::directory(0o750))?;
        editor.add(b"d/f", &file(pattern(265 * BLOCK)))
    });
    assert_eq!(
        numbers(&card, 0, 5),
        [0x4232_3350, 2, 0x10_0000, 0x10_0000, 2048]
    );
    assert_eq!((card[512], card[1024], card[1025]), (9, 9, 0));
    let data = &card[1 << 20..];
    assert_eq!(
        numbers(data, 0, 10),
        [0x5033_3246, 1024, 64, 1, 5, 6, 1, 1024 - 276, 60, 0]
    );
    let inode = |number: usize| numbers(data, BLOCK + 64 * number, 16);
    assert_eq!(inode(1)[..7], [3 << 16 | 0o40755, 0, 96, 77, 77, 6, 0]);
    assert_eq!(inode(2)[..7], [2 << 16 | 0o40750, 0, 96, 77, 77, 7, 0]);
    // Each indirect block lies just ahead of the first block below it.
    assert_eq!(inode(3)[5..], [8, 9, 10, 11, 12, 13, 14, 15, 16, 273, 0]);
    assert_eq!(numbers(data, 16 * BLOCK, 2), [17, 18]);
    assert_eq!(numbers(data, 273 * BLOCK, 2), [274, 0]);
    assert_eq!(numbers(data, 274 * BLOCK, 2), [275, 0]);
    assert_eq!(data[5 * BLOCK + 33..][..3], [0xff, 0x0f, 0]);
    assert_eq!(data[7 * BLOCK + 32..][..7], *b"\x01\0\0\0..\0");
}

#[test]
fn names_take_the_first_vacancy_and_directories_grow_before_the_data() {
    let data = image(1, None, |editor| {
        (2..33).try_for_each(|slot| editor.add(slot.to_string().as_bytes(), &file("x")))?;
        editor.remove(b"5", false)?;
        editor.remove(b"3", false)?;
        editor.remove(b"32", false)?;
        editor.add(b"new", &file(""))
    });
    assert_eq!(
        numbers(&data, BLOCK + 64 + 8, 6),
        [33 * 32, 77, 77, 6, 37, 0]
    );
    assert_eq!(data[6 * BLOCK + 3 * 32..][..8], *b"\x03\0\0\0new\0");
    assert_eq!(data[6 * BLOCK + 5 * 32..][..32], [0; 32]);
}

#[rstest]
#[case::plain(|_: &mut Vec<u8>| (), None)]
#[case::card(|_: &mut Vec<u8>| (), Some(&b"kernel"[..]))]
#[case::usual_start(|card: &mut Vec<u8>| set_little(card, 16, 0), Some(&b""[..]))]
#[case::no_header(|card: &mut Vec<u8>| card[..512].fill(0), Some(&b""[..]))]
#[case::no_superblock(|card: &mut Vec<u8>| card[1 << 20..][..512].fill(0), Some(&b""[..]))]
#[case::other_start(|card: &mut Vec<u8>| { card.drain(512..1024); set_little(card, 16, 2047) }, Some(&b""[..]))]
fn the_filesystem_is_found(#[case] alter: fn(&mut Vec<u8>), #[case] kernel: Option<&[u8]>) {
    let mut data = image(2, kernel, |editor| editor.put(b"/", &sample(), Tree::ROOT));
    alter(&mut data);
    assert_eq!(snapshot(&open(&data).0), snapshot(&sample()));
}

#[test]
fn a_file_reaches_through_the_triple_indirect_block() {
    let contents = pattern((TRIPLE + 300) * BLOCK + 1);
    let data = image(66, None, |editor| {
        editor.add(b"big", &file(contents.clone()))
    });
    assert_eq!(problems(&data), [""; 0]);
    assert!(read(&open(&data).0, "big") == contents);
}

/// `length` bytes after a hole of `gap` blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Contents {
    gap: usize,
    length: usize,
}

impl Contents {
    fn bytes(self) -> Vec<u8> {
        let mut data = vec![0; self.gap * BLOCK + self.length];
        data[self.gap * BLOCK..].copy_from_slice(&pattern(self.length));
        data
    }

    /// How many blocks it takes: its own, and for each level those that point to them.
    fn blocks(self) -> usize {
        let indexes = self.gap..self.gap + self.length.div_ceil(BLOCK);
        let above = |index: usize| match index {
            0..8 => vec![],
            8..264 => vec![(1, 0)],
            264..TRIPLE => vec![(2, 0), (3, (index - 264) / 256)],
            _ => vec![(4, 0), (5, 0), (6, (index - TRIPLE) / 256)],
        };
        let indirect: std::collections::HashSet<_> = indexes.clone().flat_map(above).collect();
        indexes.len() + indirect.len()
    }
}

/// Paths lead to `None` for a directory, or to a file's index. Each directory takes one block.
#[derive(Default)]
struct Model {
    names: BTreeMap<String, Option<usize>>,
    files: Vec<(Contents, u16)>,
}

#[derive(Clone, Debug)]
enum Step {
    Put(Contents),
    Mkdir,
    Link(String),
    Chmod(u16),
    Remove,
}

impl Model {
    /// Of a disk of 1 MiB, less the superblock, the inodes, the bitmap and the root.
    fn free_blocks(&self) -> usize {
        let is_named = |index: &usize| self.names.values().any(|file| *file == Some(*index));
        let files = (0..self.files.len()).filter(is_named);
        let directories = self.names.values().filter(|file| file.is_none()).count();
        1024 - 7
            - directories
            - files
                .map(|index| self.files[index].0.blocks())
                .sum::<usize>()
    }

    /// Takes the step if it is possible, and says whether it was.
    fn take(&mut self, step: &Step, path: &str) -> bool {
        let old = self.names.get(path).copied();
        let is_vacant =
            old.is_none() && (path.len() == 2 || self.names.get(&path[..2]) == Some(&None));
        let is_parent = self
            .names
            .keys()
            .any(|other| other.starts_with(&format!("{path}/")));
        let new = match (step, old) {
            (Step::Put(contents), _) if is_vacant && contents.blocks() <= self.free_blocks() => {
                self.files.push((*contents, 0o644));
                Some(self.files.len() - 1)
            }
            (Step::Mkdir, _) if is_vacant && self.free_blocks() > 0 => None,
            (Step::Link(old), _) if is_vacant && matches!(self.names.get(old), Some(Some(_))) => {
                self.names[old]
            }
            (Step::Chmod(mode), Some(file)) => {
                file.into_iter()
                    .for_each(|index| self.files[index].1 = *mode);
                file
            }
            (Step::Remove, Some(_)) if !is_parent => return self.names.remove(path).is_some(),
            _ => return false,
        };
        self.names.insert(path.into(), new);
        true
    }
}

const PATH: &str = "(/[abcd]){1,2}";

fn step() -> impl Strategy<Value = Step> {
    let gap = prop_oneof![8 => Just(0), 4 => 0..600_usize, 1 => TRIPLE - 3..TRIPLE + 300];
    let length = prop_oneof![1..20_000_usize, 200_000..700_000_usize];
    prop_oneof![
        4 => (gap, length).prop_map(|(gap, length)| Step::Put(Contents { gap, length })),
        2 => Just(Step::Mkdir),
        3 => PATH.prop_map(Step::Link),
        1 => (0..0o10000_u16).prop_map(Step::Chmod),
        3 => Just(Step::Remove),
    ]
}

fn apply(step: &Step, path: &[u8], editor: &mut Editor) -> anyhow::Result<()> {
    editor.makes_holes = true;
    match step {
        Step::Put(contents) => editor.add(path, &file(contents.bytes())),
        Step::Mkdir => editor.add(path, &Node::directory(0o755)),
        Step::Link(old) => editor.add_link(old.as_bytes(), path),
        Step::Chmod(mode) => editor.set_mode(path, *mode),
        Step::Remove => editor.remove(path, false),
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn changes_agree_with_a_model(steps in prop::collection::vec((step(), PATH), 20..70)) {
        let (scratch, mut model) = (Scratch::new(&image(1, None, |_| Ok(()))), Model::default());
        for (step, path) in steps {
            let result = scratch.edit(|editor| apply(&step, path.as_bytes(), editor));
            prop_assert_eq!(result.is_ok(), model.take(&step, &path), "{:?} {}: {:?}", step, path, result);
            prop_assert_eq!(little(&scratch.data(), 28) as usize, model.free_blocks());
        }
        // The largest file that fits is taken, and the next larger is not.
        let length = |blocks: usize| Contents { gap: 0, length: blocks * BLOCK };
        let most = (0..1024).rfind(|&blocks| length(blocks).blocks() <= model.free_blocks()).unwrap();
        for step in [most + 1, most].map(length).map(Step::Put) {
            let result = scratch.edit(|editor| apply(&step, b"/z", editor));
            prop_assert_eq!(result.is_ok(), model.take(&step, "/z"));
        }
        prop_assert_eq!(scratch.problems(), "");
        let (tree, _) = open(&scratch.data());
        let paths = tree.walk(Tree::ROOT, b"").skip(1).map(|(path, _)| shown(&path));
        prop_assert!(paths.eq(model.names.keys().cloned()));
        let links = tree.link_counter();
        for (path, index) in &model.names {
            let id = tree.get(path.as_bytes()).unwrap();
            prop_assert_eq!(tree[id].status.kind == Kind::Directory, index.is_none());
            if let Some((wanted, mode)) = index.map(|index| model.files[index]) {
                let names = model.names.values().filter(|other| *other == index).count();
                prop_assert_eq!((tree[id].status.mode, links(id) as usize), (mode, names));
                prop_assert!(contents(&tree[id]) == wanted.bytes(), "{}", path);
            }
        }
    }
}

#[test]
fn random_damage_is_reported_and_mended() {
    let mut found = 0;
    for seed in 0..1500 {
        let data = damaged(seed);
        if !problems(&data).is_empty() {
            found += 1;
            let after = repaired(&data).unwrap_or_else(|error| panic!("seed {seed}: {error:#}"));
            assert_eq!(problems(&after), [""; 0], "seed {seed}");
        }
    }
    assert!(found > 1300, "{found}");
}

/// The sound disk's root is in block 7, `/a` is inode 2 in block 8, and `/a/x` is inode 3.
#[rstest]
#[case::bitmap(|d: &mut [u8]| d[6 * BLOCK + 1] = 0, "has block 8, which is in use", "")]
#[case::stray_bit(|d: &mut [u8]| d[6 * BLOCK + 30] = 1, "past the end", "")]
#[case::totals(|d: &mut [u8]| d[32] += 1, "the superblock counts", "")]
#[case::links(|d: &mut [u8]| d[BLOCK + 3 * 64 + 2] = 2, "/a/x: counts 2 links but has 1 name", "")]
#[case::root_mode(|d: &mut [u8]| set_word(d, BLOCK + 64, 0), "the root directory is lost", "")]
#[case::odd_size(|d: &mut [u8]| d[BLOCK + 2 * 64 + 8] += 1, "/a: ends in the middle of an entry", "")]
#[case::excess(|d: &mut [u8]| d[BLOCK + 3 * 64 + 24] = 150, "/a/x: has blocks beyond its size", "")]
#[case::dots(|d: &mut [u8]| d[8 * BLOCK..][..64].rotate_left(32), "/a: `.` and `..` are not", "")]
#[case::lost_tree(|d: &mut [u8]| d[7 * BLOCK + 64] = 0, "inode 2 is in no directory", "/lost+found/#2/b/c/x")]
#[case::shared(|d: &mut [u8]| d[BLOCK + 3 * 64 + 20] = 8, "/a/x: has 1 block already in use", "/a/b/c/x")]
fn mending_keeps_the_files(
    #[case] harm: fn(&mut [u8]),
    #[case] complaint: &str,
    #[case] survivor: &str,
) {
    let mut data = SOUND.clone();
    harm(&mut data);
    let told = problems(&data).join("\n");
    assert!(told.contains(complaint), "{told}");
    let after = repaired(&data).unwrap();
    assert_eq!(problems(&after), [""; 0]);
    match survivor {
        "" => assert!(files(&after) == files(&SOUND)),
        path => assert_eq!(files(&after)[path].1, b"a/b/c"),
    }
}

#[test]
fn a_file_that_was_removed_while_open_is_freed() {
    let mut data = SOUND.clone();
    (data[8 * BLOCK + 64], data[BLOCK + 3 * 64 + 2]) = (0, 0);
    let after = repaired(&data).unwrap();
    assert_eq!(files(&after).len(), files(&SOUND).len() - 1);
    assert_eq!(little(&after, 28), little(&SOUND, 28) + 1);
}

#[test]
fn a_tree_of_any_depth_is_sound_and_can_be_removed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let disk = NewDisk {
        mebibytes: 1,
        inodes: Some(640),
        kernel: None,
        now: 77,
    };
    let (path, status) = ("/level".repeat(600), Node::directory(0o755).status);
    let nest = |editor: &mut Editor| editor.make_directory(path.as_bytes(), status, true);
    disk.write(file.as_file(), nest).unwrap();
    let scratch = Scratch::new(&fs::read(file).unwrap());
    assert_eq!(scratch.problems(), "");
    let removal = scratch.edit(|editor| editor.remove(b"/level", true));
    removal.unwrap();
    assert_eq!(scratch.problems(), "");
    assert_eq!(files(&scratch.data()).len(), 1);
}

#[test]
fn a_damaged_superblock_is_reported_and_left_alone() {
    for bit in 0..24 * 8 {
        let mut data = SOUND.clone();
        data[bit / 8] ^= 1 << (bit % 8);
        assert_ne!(problems(&data), [""; 0], "bit {bit}");
        if let Ok(after) = repaired(&data) {
            assert_eq!(
                (bit / 32, problems(&after)),
                (1, vec![]),
                "only the size can pass for right"
            );
        }
    }
}

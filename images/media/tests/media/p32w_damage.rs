//! A small P32W disk, and seeded damage to it. The guest's fsck is tested on these too.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::sync::LazyLock;

use fastrand::Rng;
use oldiron_media::bytes::{Spool, little, set_little, set_word, word};
use oldiron_media::filesystem::p32w::FORMAT;
use oldiron_media::filesystem::{Disk, Editor, Plan, Volume};
use oldiron_media::{Kind, Node, Report, Status, Tree, shown};

const BLOCK: usize = 1024;
const BLOCKS: usize = 160;
const INODES: usize = 80;
const BITMAP: usize = 1 + INODES / 16;

/// What a file holds after a change to a copy of `data`.
pub fn changed(
    data: &[u8],
    change: impl FnOnce(Disk) -> anyhow::Result<()>,
) -> anyhow::Result<Vec<u8>> {
    let (mut file, mut after) = (tempfile::NamedTempFile::new()?, Vec::new());
    file.write_all(data)?;
    change(Disk::new(file.as_file(), 0)?)?;
    file.reopen()?.read_to_end(&mut after)?;
    Ok(after)
}

fn fill(editor: &mut Editor) -> anyhow::Result<()> {
    let file = |data: Vec<u8>| Node::inline(Status::new(Kind::Regular, 0o644), data);
    for path in ["a", "a/b", "a/b/c", "d", "d/many", "empty"] {
        editor.add(path.as_bytes(), &Node::directory(0o755))?;
        editor.add(format!("{path}/x").as_bytes(), &file(path.into()))?;
    }
    for index in 0..40 {
        editor.add(format!("d/many/{index}").as_bytes(), &file(Vec::new()))?;
    }
    editor.remove(b"empty/x", false)?;
    editor.add_link(b"a/b/x", b"d/twenty-eight-characters-long")?;
    editor.add(b"tty", &Node::empty(Status::new(Kind::Character, 0o620)))?;
    editor.add(b"a/text", &file("twelve bytes".repeat(1000).into()))?;
    // Small numbers, which could pass for addresses; and holes, up to a doubly indirect block.
    let mut table: Vec<u8> = (0..512_u32).flat_map(|n| (n % 61).to_le_bytes()).collect();
    table.resize(300 * BLOCK, 0);
    table.push(1);
    editor.makes_holes = true;
    editor.add(b"d/table", &file(table))
}

pub static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let plan = Plan {
        bytes: (BLOCKS * BLOCK) as u64,
        inodes: Some(INODES as u32),
    };
    let make = |disk| {
        let mut editor = Editor::create(&FORMAT, disk, plan, 1)?;
        fill(&mut editor)?;
        editor.finish()
    };
    changed(&[], make).unwrap()
});

fn inode_at(number: usize) -> usize {
    BLOCK + 64 * number
}

/// Where the sound disk has its inodes in use, its directories' entries and its indirect blocks.
fn landmarks() -> [Vec<usize>; 3] {
    let inodes = (1..INODES)
        .map(inode_at)
        .filter(|&at| word(&SOUND, at) != 0);
    let inodes: Vec<_> = inodes
        .filter(|&at| little(&SOUND, at + 8) != 0 || at % 1024 == 0)
        .collect();
    let block_at = |at: usize| little(&SOUND, at) as usize * BLOCK;
    let directories = inodes.iter().filter(|&&at| word(&SOUND, at) >> 12 == 4);
    let entries = directories.flat_map(|&at| {
        let count = (little(&SOUND, at + 8) as usize / 32).min(8);
        (0..count).map(move |slot| block_at(at + 20) + 32 * slot)
    });
    let indirect = inodes
        .iter()
        .flat_map(|&at| [block_at(at + 52), block_at(at + 56)]);
    [
        inodes.clone(),
        entries.collect(),
        indirect.filter(|&at| at != 0).collect(),
    ]
}

fn harm(data: &mut [u8], random: &mut Rng) {
    let [inode, entry, indirect] = landmarks().map(|places| random.choice(places).unwrap());
    let other_entry = random.choice(landmarks()[1].clone()).unwrap();
    let number = match random.u8(..8) {
        0 => 0,
        1 => random.u32(..),
        2 => random.u32(..20_000),
        3 | 4 => random.u32(..20),
        _ => random.u32(..50),
    };
    match random.u8(..14) {
        0 => data[inode..inode + 64].fill(0),
        1 => random.fill(&mut data[inode_at(1 + number as usize % (INODES - 1))..][..64]),
        2 => set_word(data, inode, random.u16(..16) << 12 | 0o644),
        3 => set_word(data, inode + 2, random.u16(..4)),
        4 => set_little(data, inode + 8, number),
        5 | 6 => set_little(
            data,
            inode + 20 + 4 * random.choice([0, 0, 1, 7, 8, 9, 10]).unwrap(),
            number,
        ),
        7 => set_little(data, indirect + 4 * random.usize(..6), number),
        8 | 9 => set_little(data, entry, number),
        10 => data[entry + 4 + random.usize(..2)] = random.choice(*b"\0/.xb\x1b").unwrap(),
        11 => data.copy_within(other_entry..other_entry + 32, entry),
        12 => data[BITMAP * BLOCK + random.usize(..BLOCKS / 8 + 2)] ^= 1 << random.u8(..8),
        _ if random.bool() => set_little(data, 28 + 4 * random.usize(..2), number),
        _ => data[random.usize(1..40) * BLOCK..][..BLOCK].fill(random.choice([0, 0xff]).unwrap()),
    }
}

/// The superblock's sizes are spared, since nothing can be mended without them.
pub fn damaged(seed: u64) -> Vec<u8> {
    let (mut data, random) = (SOUND.clone(), &mut Rng::with_seed(seed));
    for _ in 0..=seed % 5 {
        harm(&mut data, random);
    }
    data
}

fn volume(data: &[u8]) -> Volume {
    let mut spool = Spool::default();
    spool.write_all(data).unwrap();
    Volume::open(&FORMAT, spool.into())
}

pub fn problems(data: &[u8]) -> Vec<String> {
    volume(data).check().report.problems
}

pub fn repaired(data: &[u8]) -> anyhow::Result<Vec<u8>> {
    changed(data, |disk| Editor::repair(&FORMAT, disk, 1))
}

/// Each path's status, and the parts of its contents that are not zeros.
pub fn files(data: &[u8]) -> BTreeMap<String, (String, Vec<u8>)> {
    let tree = volume(data).tree(&mut Report::default());
    let describe = |(path, id): (Vec<u8>, _)| {
        let (node, mut contents): (&Node, _) = (&tree[id], Vec::new());
        let Status {
            kind,
            mode,
            uid,
            size,
            ..
        } = node.status;
        let size = if node.is_directory() { 0 } else { size };
        let gather = |_, data: &[u8]| contents.write_all(data);
        node.pieces(gather).unwrap();
        (
            shown(&path),
            (format!("{kind:?} {mode:o} {uid} {size}"), contents),
        )
    };
    tree.walk(Tree::ROOT, b"").map(describe).collect()
}

//! Trees and media to test with. The fuzzer uses them too.

use std::collections::BTreeMap;
use std::io::Write;

use oldiron_media::bytes::{Spool, set_long, set_word, words};
use oldiron_media::filesystem::{Disk, FORMATS, Format, Plan};
use oldiron_media::{Device, Image, Kind, Medium, Node, Report, Selection, Status, Tree, shown};

pub const DATE: i64 = 300_000_000;

#[cfg(test)]
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        cases,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..Config::default()
    }
}

/// No two blocks of it are alike.
pub fn pattern(length: usize) -> Vec<u8> {
    let numbers = (1..).flat_map(|index: u32| index.wrapping_mul(0x9e37_79b1).to_le_bytes());
    numbers.take(length).collect()
}

pub fn dated(kind: Kind, mode: u16) -> Status {
    Status {
        modified: Some(DATE),
        ..Status::new(kind, mode)
    }
}

pub fn file(data: impl Into<Vec<u8>>) -> Node {
    Node::inline(dated(Kind::Regular, 0o644), data.into())
}

/// Owners, a set-uid file with two names, a device, and a file that needs indirect blocks.
pub fn sample() -> Tree {
    let (mut tree, report) = (Tree::default(), &mut Report::default());
    for path in ["bin", "dev", "usr", "usr/ken"] {
        let node = Node::empty(dated(Kind::Directory, 0o775));
        tree.insert(path.as_bytes(), node, report);
    }
    let mut su = file("set-uid");
    (su.status.mode, su.status.uid, su.status.gid) = (0o4755, 3, 7);
    let su = tree.insert(b"bin/su", su, report);
    tree.link(b"usr/ken/su", su, report);
    let mut tty = dated(Kind::Character, 0o622);
    tty.device = Device { major: 4, minor: 2 };
    tree.insert(b"dev/tty", Node::empty(tty), report);
    tree.insert(b"usr/ken/empty", file(""), report);
    tree.insert(b"usr/ken/fourteen_chars", file(pattern(12_345)), report);
    tree.insert(b"usr/last", file("the end\n"), report);
    tree
}

pub fn contents(node: &Node) -> Vec<u8> {
    node.head(usize::MAX)
}

/// Everything that should survive a journey, by path.
pub fn snapshot(tree: &Tree) -> BTreeMap<String, (String, Vec<u8>)> {
    let links = tree.link_counter();
    let files = tree.walk(Tree::ROOT, b"").skip(1);
    let files = files.filter(|(path, _)| path != b"/lost+found");
    let describe = |id| {
        let Status {
            kind,
            mode,
            uid,
            gid,
            device,
            modified,
            ..
        } = tree[id].status;
        let text = format!(
            "{kind:?} {mode:o} {uid} {gid} {device:?} {modified:?} {}",
            links(id)
        );
        (
            text,
            if kind == Kind::Directory {
                Vec::new()
            } else {
                contents(&tree[id])
            },
        )
    };
    files
        .map(|(path, id)| (shown(&path), describe(id)))
        .collect()
}

pub fn try_open(data: &[u8]) -> anyhow::Result<Medium> {
    let mut spool = Spool::default();
    spool.write_all(data).unwrap();
    Medium::read(spool.into(), &Selection::default())
}

/// The files of a medium, and its problems as one text.
pub fn open(data: &[u8]) -> (Tree, String) {
    let medium = try_open(data).unwrap();
    let (tree, mut report) = (medium.tree(), medium.report);
    tree.report_damage(Tree::ROOT, b"", &mut report);
    (tree, report.problems.join("\n"))
}

#[track_caller]
pub fn read(tree: &Tree, path: &str) -> Vec<u8> {
    contents(&tree[tree.get(path.as_bytes()).expect(path)])
}

pub fn format(name: &str) -> &'static Format {
    FORMATS.iter().find(|f| f.names[0] == name).unwrap()
}

pub fn disk(name: &str, bytes: u64, tree: &Tree) -> Vec<u8> {
    let directory = tempfile::tempdir().unwrap();
    let (path, inodes) = (directory.path().join("disk"), None);
    let plan = (format(name), Plan { bytes, inodes });
    Image::create(&path, false, plan, |editor| {
        editor.put(b"/", tree, Tree::ROOT)
    })
    .unwrap();
    std::fs::read(path).unwrap()
}

pub fn pad(data: &mut Vec<u8>, multiple: usize) {
    data.resize(data.len().next_multiple_of(multiple), 0);
}

/// The name is taken as it is, however wicked.
pub fn tar_member(name: &str, kind: u8, target: &str, node: &Node) -> Vec<u8> {
    let (mut header, status) = (tar::Header::new_ustar(), node.status);
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_link_name_literal(target).unwrap();
    header.set_entry_type(tar::EntryType::new(kind));
    header.set_mode(status.mode.into());
    header.set_uid(status.uid.into());
    header.set_gid(status.gid.into());
    header.set_mtime(DATE as u64);
    header.set_size(status.size);
    header.set_device_major(status.device.major.into()).unwrap();
    header.set_device_minor(status.device.minor.into()).unwrap();
    header.set_cksum();
    let mut member = header.as_bytes().to_vec();
    member.extend(if kind == b'0' {
        contents(node)
    } else {
        Vec::new()
    });
    pad(&mut member, 512);
    member
}

/// As in V7, a hard link has the size of its file.
pub fn tar(tree: &Tree) -> Vec<u8> {
    let (mut data, mut first_names) = (Vec::new(), BTreeMap::new());
    for (path, id) in tree.walk(Tree::ROOT, b".").skip(1) {
        let name = shown(&path);
        let first = first_names.entry(id).or_insert(name.clone());
        let kind = match tree[id].status.kind {
            _ if *first != name => b'1',
            Kind::Directory => b'5',
            Kind::Character => b'3',
            _ => b'0',
        };
        data.extend(tar_member(&name, kind, first, &tree[id]));
    }
    data.extend([0; 1024]);
    data
}

/// As with afio, only the first name of a file has the data; with newc, only the last.
pub fn cpio(dialect: &str, tree: &Tree) -> Vec<u8> {
    let (mut data, links, mut seen) = (Vec::new(), tree.link_counter(), Vec::new());
    let trailer = (b"TRAILER!!!".to_vec(), Tree::ROOT);
    for (mut name, id) in tree.walk(Tree::ROOT, b".").skip(1).chain([trailer]) {
        seen.push(id);
        name.push(0);
        let (s, inode) = (tree[id].status, seen.iter().position(|&x| x == id).unwrap());
        let turn = seen.iter().filter(|&&other| other == id).count() as u32;
        let has_data = turn == if dialect == "newc" { links(id) } else { 1 };
        let body = if has_data {
            contents(&tree[id])
        } else {
            Vec::new()
        };
        let (mode, uid, gid, links) = (s.kind.mode_bits() | s.mode, s.uid, s.gid, links(id));
        let (device, length, size) = (s.device.word(), name.len(), body.len());
        let (header, padding) = match dialect {
            "odc" => (
                format!(
                    "070707000001{inode:06o}{mode:06o}{uid:06o}{gid:06o}{links:06o}{device:06o}\
                 {DATE:011o}{length:06o}{size:011o}"
                )
                .into_bytes(),
                1,
            ),
            "newc" => (
                format!(
                    "070701{inode:08x}{mode:08x}{uid:08x}{gid:08x}{links:08x}{DATE:08x}{size:08x}\
                 {:016x}{:08x}{:08x}{length:08x}00000000",
                    1, s.device.major, s.device.minor
                )
                .into_bytes(),
                4,
            ),
            _ => {
                let fields = [
                    0o70707,
                    1,
                    inode as u16,
                    mode,
                    uid,
                    gid,
                    links as u16,
                    device,
                    (DATE >> 16) as u16,
                    DATE as u16,
                    length as u16,
                    0,
                    size as u16,
                ];
                let order = if dialect == "swapped" {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                (fields.into_iter().flat_map(order).collect(), 2)
            }
        };
        for part in [[header, name].concat(), body] {
            data.extend(part);
            pad(&mut data, padding);
        }
    }
    data
}

/// Sets the word at `at` so that all sum to `total`.
fn balance(block: &mut [u8], at: usize, total: u16) {
    let sum = words(block).fold(0, u16::wrapping_add);
    set_word(block, at, total.wrapping_sub(sum));
}

/// The plain files of a tree, with data from block `first` on.
pub fn tp(tree: &Tree, first: usize) -> Vec<u8> {
    let mut data = vec![0; first * 512];
    let files = tree.walk(Tree::ROOT, b"");
    let files = files.filter(|&(_, id)| tree[id].status.kind == Kind::Regular);
    for (index, (path, id)) in files.enumerate() {
        let (mut entry, status) = ([0; 64], tree[id].status);
        entry[..path.len()].copy_from_slice(&path);
        set_word(&mut entry, 32, 0o100000 | status.mode);
        (entry[34], entry[35]) = (status.uid as u8, status.gid as u8);
        set_word(&mut entry, 38, status.size as u16);
        set_long(&mut entry, 40, DATE as u32);
        set_word(&mut entry, 44, (data.len() / 512) as u16);
        balance(&mut entry, 62, 0);
        // The directory's last entries, which a DECtape does not have on a magtape.
        let at = if index == 0 {
            512
        } else {
            first * 512 - 64 * index
        };
        data[at..at + 64].copy_from_slice(&entry);
        data.extend(contents(&tree[id]));
        pad(&mut data, 512);
    }
    data
}

/// A dump of a new disk, in the manner of its era.
pub fn dump(name: &str, tree: &Tree) -> Vec<u8> {
    let image = disk(name, 200 << 10, tree);
    let volume = try_open(&image).unwrap().parts[0].volume().unwrap();
    let (size, inodes) = (volume.shape.block_size, volume.inodes_in_use());
    let parts = |number, inode| {
        let mut blocks = Vec::new();
        volume.visit_blocks(inode, &mut |block, index| {
            blocks.extend(index.map(|_| volume.block(block)));
            true
        });
        (
            &image[volume.inode_position(number) as usize..][..volume.shape.inode_size],
            blocks,
        )
    };
    if name == "v6" {
        let header = |fields: &[u8]| {
            let mut block = fields.to_vec();
            block.resize(512, 0);
            balance(&mut block, 510, 0o31415);
            block
        };
        let mut data = [header(&image[512..516]), vec![0xff; 512]].concat();
        for (number, inode) in &inodes {
            let (raw, blocks) = parts(*number, inode);
            set_word(
                &mut data,
                510 + 2 * *number as usize,
                blocks.len() as u16 + 1,
            );
            data.extend([header(raw), blocks.concat()].concat());
        }
        return data;
    }
    let header = |at: usize, kind, number: u32, raw: &[u8], count: usize| {
        let mut block = vec![0; size];
        set_long(&mut block, 12, (at / size) as u32);
        set_word(&mut block, 0, kind);
        set_word(&mut block, 16, number as u16);
        set_word(&mut block, 18, if name == "bsd211" { 60012 } else { 60011 });
        block[22..][..raw.len()].copy_from_slice(raw);
        set_word(&mut block, 86, count as u16);
        block[88..][..count].fill(1);
        balance(&mut block, 20, 84446_u32 as u16);
        block
    };
    let mut data = header(0, 1, 0, &[], 0);
    for (number, inode) in &inodes {
        let (raw, blocks) = parts(*number, inode);
        let (direct, rest) = blocks.split_at(blocks.len().min(4));
        for (kind, blocks) in [(2, direct), (4, rest)] {
            data.extend(
                [
                    header(data.len(), kind, *number, raw, blocks.len()),
                    blocks.concat(),
                ]
                .concat(),
            );
        }
    }
    data.extend(header(data.len(), 5, 0, &[], 0));
    data
}

pub fn tape(files: &[&[u8]], record_size: usize) -> Vec<u8> {
    let mut data = Vec::new();
    for file in files {
        for record in file.chunks(record_size) {
            let length = (record.len() as u32).to_le_bytes();
            data.extend([&length, record].concat());
            pad(&mut data, 2);
            data.extend(length);
        }
        data.extend([0; 4]);
    }
    [data, vec![0; 4]].concat()
}

pub fn gzip(data: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(data: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(data, ruzstd::encoding::CompressionLevel::Fastest)
}

/// The formats that hold all of [`sample`].
pub const KINDS: [&str; 13] = [
    "v6",
    "v7",
    "bsd29",
    "bsd211",
    "dump v6",
    "dump v7",
    "dump bsd29",
    "dump bsd211",
    "tar",
    "cpio odc",
    "cpio newc",
    "cpio binary",
    "cpio swapped",
];

pub fn medium(kind: &str, tree: &Tree) -> Vec<u8> {
    match kind.split_once(' ') {
        Some(("dump", era)) => dump(era, tree),
        Some((_, dialect)) => cpio(dialect, tree),
        None if kind == "tar" => tar(tree),
        None if kind == "tp" => tp(tree, 25),
        None => disk(kind, 64 << 10, tree),
    }
}

pub fn wrap(wrapper: &str, data: &[u8]) -> Vec<u8> {
    match wrapper {
        "gzip" => gzip(data),
        "zstd" => zstd(data),
        "tape" => tape(&[data], 1024),
        "gzip tape" => gzip(&tape(&[data], 511)),
        _ => data.into(),
    }
}

/// Partition `a` holds the label and an fstab, `b` is swap, `c` is everything, and `g` is `/usr`.
pub fn labelled_disk() -> Vec<u8> {
    let mut root = Tree::default();
    let table = file("/dev/ra0a / ufs rw 1 1\n/dev/ra0g\t/usr ufs rw 1 2\n");
    root.insert(b"etc/fstab", table, &mut Report::default());
    let parts = [
        medium("bsd211", &root),
        pattern(4096),
        medium("bsd211", &sample()),
    ];
    let mut disk = parts.concat();
    let label = &mut disk[512..1024];
    set_long(label, 0, 0x8256_4557);
    set_long(label, 110, 0x8256_4557);
    set_word(label, 116, 7);
    for (index, size, start, kind) in [
        (0, 128, 0, 5),
        (1, 8, 128, 1),
        (2, 264, 0, 0),
        (6, 128, 136, 5),
    ] {
        let row = &mut label[122 + 12 * index..];
        set_long(row, 0, size);
        set_long(row, 4, start);
        row[10] = kind;
    }
    let parity = words(label).fold(0, |sum, word| sum ^ word);
    set_word(label, 114, parity);
    disk
}

/// Keeps a change to a disk if it succeeds, as an `Image` does but without waiting for the host.
pub fn attempt(data: &mut Vec<u8>, change: impl FnOnce(Disk) -> anyhow::Result<()>) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &*data).unwrap();
    let is_done = change(Disk::new(file.as_file(), 0).unwrap()).is_ok();
    if is_done {
        *data = std::fs::read(&file).unwrap();
    }
    is_done
}

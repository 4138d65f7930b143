//! Disks, tapes and archives: listed, read, extracted, checked, edited and mended.
//!
//! They are large and mostly empty, so an input is a list of changes to one of the tests' media,
//! aimed at the bytes that matter. Checksums can be put right after, so that damage gets past them.

#[allow(dead_code)]
#[path = "../../../images/media/tests/media/build.rs"]
mod build;

use crate::{choices::Choices, sandbox, seeds::*};
use build::{KINDS, attempt, file, pattern, sample, tar_member, try_open, wrap};
use oldiron_media::bytes::{set_word, words};
use oldiron_media::filesystem::{Editor, Format, p32w::NewDisk};
use oldiron_media::host::{self, Existing};
use oldiron_media::listing::{Lister, Style};
use oldiron_media::{Medium, Node, Report, Tree};
use std::{io, sync::LazyLock};

const BLOCK: usize = 512;
const WRAPPERS: [&str; 4] = ["tape", "gzip", "zstd", "gzip tape"];
const PATHS: [&[u8]; 6] = [
    b"new",
    b"usr",
    b"usr/ken/su",
    b"bin/new",
    b"dev/tty",
    b"usr/last",
];

static MEDIA: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(|| {
    let kinds = KINDS.into_iter().chain(["tp"]);
    let usual = kinds.map(|kind| (kind, build::medium(kind, &sample())));
    let others = [
        ("labelled", build::labelled_disk()),
        ("p32w", p32w(None)),
        ("p32w", p32w(Some(b"kernel"))),
        ("tar", escaping_tar()),
    ];
    usual.chain(others).collect()
});

static PLACES: LazyLock<Vec<Vec<usize>>> =
    LazyLock::new(|| MEDIA.iter().map(|(_, data)| places(data)).collect());

fn p32w(kernel: Option<&[u8]>) -> Vec<u8> {
    let image = tempfile::NamedTempFile::new().unwrap();
    let disk = NewDisk {
        mebibytes: 1 + u32::from(kernel.is_some()),
        inodes: Some(32),
        kernel,
        now: 77,
    };
    let fill = |editor: &mut Editor| editor.put(b"/", &sample(), Tree::ROOT);
    disk.write(image.as_file(), fill).unwrap();
    std::fs::read(image).unwrap()
}

fn escaping_tar() -> Vec<u8> {
    let links = [("up", b'2', "../canary"), ("hard", b'1', "../canary/file")];
    let files = sandbox::NAMES.iter().chain(&["up/file", "hard"]);
    let members = links.into_iter().chain(files.map(|&name| (name, b'0', "")));
    let member = |(name, kind, target)| tar_member(name, kind, target, &file(""));
    members.flat_map(member).chain([0; 1024]).collect()
}

/// Where each run of eight bytes starts that is neither empty nor in the middle of a long file.
fn places(data: &[u8]) -> Vec<usize> {
    let is_sparse = |block: &[u8]| block.iter().filter(|&&byte| byte == 0).count() > 16;
    let blocks = (0..).step_by(BLOCK).zip(data.chunks(BLOCK));
    let blocks = blocks.filter(|&(at, block)| block != [0; BLOCK] && (at == 0 || is_sparse(block)));
    let runs = blocks.flat_map(|(at, block)| (at..).step_by(8).zip(block.chunks(8)));
    let runs = runs.filter(|(_, run)| *run != [0; 8]);
    runs.map(|(at, _)| at).collect()
}

/// Makes the header that holds `at` sum to what it did before its change.
fn rebalance(kind: &str, data: &mut [u8], old: &[u8], at: usize) {
    let (size, checksum) = match kind {
        "tar" => (BLOCK, 148),
        "tp" => (64, 62),
        "dump v6" => (BLOCK, 510),
        "dump v7" => (BLOCK, 20),
        "dump bsd29" | "dump bsd211" => (2 * BLOCK, 20),
        _ => return,
    };
    let range = at / size * size..(at / size + 1) * size;
    let (Some(header), Some(old)) = (data.get_mut(range.clone()), old.get(range)) else {
        return;
    };
    if kind == "tar" {
        header[checksum..][..8].fill(b' ');
        let sum: u32 = header.iter().map(|&byte| u32::from(byte)).sum();
        header[checksum..][..7].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    } else {
        let sum = |bytes: &[u8]| words(bytes).fold(0, u16::wrapping_add);
        set_word(header, checksum, 0);
        set_word(header, checksum, sum(old).wrapping_sub(sum(header)));
    }
}

fn damaged(kind: &str, original: &[u8], places: &[usize], mut choices: Choices) -> Vec<u8> {
    let mut data = original.to_vec();
    while choices.are_left() {
        let place = places[usize::from(choices.word()) % places.len()];
        let ([manner, distance], bytes) = (choices.bytes(), choices.bytes::<4>());
        let at = place + usize::from(distance % 16);
        let length = [1, 1, 2, 4][usize::from(manner % 4)];
        if manner == u8::MAX {
            data.truncate(at + usize::from(bytes[0]));
        } else if let Some(old) = data.get_mut(at..at + length) {
            old.copy_from_slice(&bytes[..length]);
            if manner < 224 {
                rebalance(kind, &mut data, original, at);
            }
        }
    }
    data
}

pub fn seeds() -> Seeds {
    let each = |number| [0, 1, 2, 3, 4].map(|wrapper| seed(&[number, wrapper, 3, 0], [0; 8]));
    let wrapped = (0..MEDIA.len() as u8).flat_map(each);
    wrapped.chain(noise(500, 60)).collect()
}

pub fn run(input: &[u8]) {
    let mut choices = Choices(input);
    let number = usize::from(choices.byte()) % MEDIA.len();
    let (kind, original) = &MEDIA[number];
    // Most are left plain, which is quicker.
    let wrapper = WRAPPERS.get(usize::from(choices.byte() % 32));
    let wrapper = wrapper.copied().unwrap_or_default();
    let [is_extracted, is_edited, is_forced, harms_wrapper] = choices.flags();
    let edit = choices.byte();
    let data = match harms_wrapper {
        true if !wrapper.is_empty() => {
            let wrapped = wrap(wrapper, original);
            damaged("", &wrapped, &places(&wrapped), choices)
        }
        _ => wrap(wrapper, &damaged(kind, original, &PLACES[number], choices)),
    };
    let Ok(medium) = try_open(&data) else { return };
    let tree = inspect(&medium);
    if is_extracted {
        let existing = if is_forced {
            Existing::Replace
        } else {
            Existing::Keep
        };
        sandbox::with_root(|root| {
            let report = &mut Report::default();
            if let Ok(records) = host::extract((&tree, Tree::ROOT), root, existing, report) {
                _ = host::record(root, records, false);
            }
        });
    }
    let part = &medium.parts[0];
    if let (Some(format), true, "") = (part.filesystem, is_edited, wrapper) {
        change(data, format, part.bytes.start(), edit);
    }
}

fn inspect(medium: &Medium) -> Tree {
    let tree = medium.tree();
    let files: Vec<_> = tree.walk(Tree::ROOT, b"").collect();
    let style = Style {
        long: true,
        ..Style::default()
    };
    (Lister::new(&tree, style).write(&files, &mut io::sink())).unwrap();
    tree.report_damage(Tree::ROOT, b"", &mut Report::default());
    for (path, id) in &files {
        _ = (tree.resolve(path, true), tree[*id].head(1 << 16));
    }
    for volume in medium.parts.iter().filter_map(|part| part.volume()) {
        volume.check();
    }
    tree
}

/// Makes one change, and then mends the disk. A repair that succeeds must leave it sound.
fn change(mut data: Vec<u8>, format: &'static Format, start: u64, edit: u8) {
    data.drain(..start as usize);
    let path = crate::choices::cyclic(&PATHS, edit >> 3);
    attempt(&mut data, |disk| {
        let mut editor = Editor::open(format, disk, 0)?;
        match edit % 8 {
            0..3 => editor.add(path, &file(pattern(9000))),
            3 => editor.add(path, &Node::directory(0o755)),
            4 => editor.add_link(b"bin/su", path),
            5 => editor.set_owner(path, 1, 1),
            _ => editor.remove(path, true),
        }?;
        editor.finish()
    });
    if attempt(&mut data, |disk| Editor::repair(format, disk, 0)) {
        let mut spool = oldiron_media::bytes::Spool::default();
        io::Write::write_all(&mut spool, &data).unwrap();
        let volume = oldiron_media::filesystem::Volume::open(format, spool.into());
        assert_eq!(volume.check().report.problems, [""; 0]);
    }
}

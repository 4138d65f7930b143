//! Finding the archive or the filesystems in a stretch of bytes.

use crate::archive::{self, Archive};
use crate::bytes::{Bytes, SECTOR};
use crate::filesystem::{FORMATS, HEAD, Volume, label, p32w};
use crate::{Part, Report};

const MOST_FILESYSTEMS: usize = 32;

fn of_archive(archive: Archive, name: &str, bytes: &Bytes) -> Part {
    Part {
        name: name.into(),
        format: archive.format,
        bytes: bytes.slice(0, archive.length),
        filesystem: None,
        tree: archive.tree,
        place: Some(Vec::new()),
    }
}

fn of_volume(volume: Volume, name: String, report: &mut Report) -> Part {
    Part {
        name,
        format: volume.format.title,
        bytes: volume.bytes.slice(0, volume.length()),
        filesystem: Some(volume.format),
        tree: volume.tree(report),
        place: Some(Vec::new()),
    }
}

/// A filesystem that is expected here, so it may have lost its superblock or its root.
fn expected_volume(bytes: &Bytes) -> Option<Volume> {
    let volumes = FORMATS.map(|format| Volume::open(format, bytes.clone()));
    let evidence = |volume: &Volume| (volume.has_root(), volume.likelihood());
    let best = volumes.into_iter().max_by_key(evidence);
    best.filter(|volume| evidence(volume) != (false, 0))
}

/// The next sound filesystem that starts at a sector from `from` on.
fn next_volume(bytes: &Bytes, from: u64) -> Option<Volume> {
    let mut found = None;
    let start = from.next_multiple_of(SECTOR);
    bytes.find(start, SECTOR as usize, HEAD, |at, head| {
        let formats = FORMATS.into_iter().filter(|format| (format.glance)(head));
        let mut volumes = formats.map(|format| Volume::open(format, bytes.after(at)));
        found = volumes.find(Volume::has_root);
        found.is_some()
    });
    found
}

fn partitions(bytes: &Bytes, report: &mut Report) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    for label::Partition { letter, start } in label::partitions(bytes, report) {
        let rest = bytes.after(start);
        if parts.iter().any(|part| part.bytes.start() == rest.start()) {
            continue;
        }
        match expected_volume(&rest) {
            Some(volume) => parts.push(of_volume(volume, letter.into(), report)),
            None if rest.length() == 0 => {
                report.problem(format!("the image ends before partition {letter} begins"));
            }
            None => report.note(format!("partition {letter} holds no filesystem")),
        }
    }
    parts
}

pub fn parts(bytes: &Bytes, report: &mut Report) -> Vec<Part> {
    let readers = [
        archive::tar::read,
        archive::cpio::read,
        archive::dump::read,
        archive::old_dump::read,
    ];
    if let Some(archive) = readers.iter().find_map(|read| read(bytes, report)) {
        return vec![of_archive(archive, "archive", bytes)];
    }
    if let Some(start) = p32w::start_on_boot_card(bytes)
        && let Some(volume) = expected_volume(&bytes.after(start)).or_else(|| {
            Volume::without_head(&p32w::FORMAT, &bytes.after(start)).map(|found| found.1)
        })
    {
        return vec![of_volume(
            volume,
            format!("block{}", start / SECTOR),
            report,
        )];
    }
    let mut parts = partitions(bytes, report);
    if !parts.is_empty() {
        return parts;
    }
    let (mut next, mut from) = (expected_volume(bytes), 0);
    if !next.as_ref().is_some_and(Volume::has_root)
        && let Some(archive) = archive::tp::read(bytes, report)
    {
        (next, from) = (None, archive.length);
        parts.push(of_archive(archive, "tp", bytes));
    }
    while let Some(volume) = next.take().or_else(|| next_volume(bytes, from)) {
        if parts.len() == MOST_FILESYSTEMS {
            report.problem("there are too many filesystems; reach the later ones with --offset");
            break;
        }
        let start = volume.bytes.start() - bytes.start();
        from = start + volume.length();
        parts.push(of_volume(
            volume,
            format!("block{}", start / SECTOR),
            report,
        ));
    }
    if parts.is_empty() {
        let volumes = FORMATS
            .iter()
            .filter_map(|format| Volume::without_head(format, bytes));
        let best = volumes.max_by_key(|&(directories, _)| directories);
        parts.extend(best.map(|(_, volume)| of_volume(volume, "block0".into(), report)));
    }
    if parts.is_empty() {
        let readers = [
            archive::dump::salvage,
            archive::tar::salvage,
            archive::cpio::salvage,
        ];
        let salvaged = readers.iter().find_map(|read| read(bytes, report));
        parts.extend(salvaged.map(|archive| of_archive(archive, "archive", bytes)));
    }
    parts
}

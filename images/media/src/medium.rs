//! A medium as the user has it: compression and tape records around one or more parts.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use oldiron_hostfs::Kind;

use crate::bytes::{Bytes, Spool};
use crate::compression::{Compression, LARGEST};
use crate::filesystem::{Format, Volume};
use crate::tree::components;
use crate::{Node, Report, Status, Tree, recognise, tape};

const MOST_LAYERS: usize = 3;

/// Narrows a medium to one of its parts.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub part: Option<String>,
    /// Bytes to skip, once compression and tape records are removed.
    pub offset: u64,
}

/// A partition, a tape file, or the whole of a simple medium.
#[derive(Debug)]
pub struct Part {
    pub name: String,
    pub format: &'static str,
    pub bytes: Bytes,
    pub filesystem: Option<&'static Format>,
    pub tree: Tree,
    /// Where it appears in [`Medium::tree`]; empty for the root. `None` if only when selected.
    pub place: Option<Vec<u8>>,
}

impl Part {
    pub fn volume(&self) -> Option<Volume> {
        Some(Volume::open(self.filesystem?, self.bytes.clone()))
    }

    /// A tape file in no known format, such as a boot program.
    fn plain(name: String, bytes: Bytes) -> Self {
        let status = Status {
            size: bytes.length(),
            ..Status::new(Kind::Regular, 0o644)
        };
        let (mut tree, node) = (Tree::default(), Node::stored(status, &bytes, 0));
        tree.insert(name.as_bytes(), node, &mut Report::default());
        Self {
            name,
            format: "plain data",
            bytes,
            filesystem: None,
            tree,
            place: Some(Vec::new()),
        }
    }
}

#[derive(Debug)]
pub struct Medium {
    pub parts: Vec<Part>,
    /// What concerns the medium as a whole. Each damaged file has its own story in the tree.
    pub report: Report,
    /// The outermost first.
    pub(crate) compression: Vec<Compression>,
    pub(crate) is_tape: bool,
    /// Whether everything was decompressed without fault.
    pub(crate) is_whole: bool,
    /// What is inside the compression.
    pub(crate) bytes: Bytes,
}

pub(crate) fn contents(file: File) -> Result<Bytes> {
    let kind = file.metadata()?.file_type();
    ensure!(!kind.is_dir(), "is a directory, not an image or an archive");
    if kind.is_file() || kind.is_block_device() {
        return Ok(Bytes::of_file(file)?);
    }
    let mut spool = Spool::default();
    let length = io::copy(&mut file.take(LARGEST), &mut spool)?;
    ensure!(length < LARGEST, "too large to read from a pipe");
    Ok(spool.into())
}

impl Medium {
    /// An error names the file.
    pub fn open(path: &Path, selection: &Selection) -> Result<Self> {
        let read = || Self::read(contents(File::open(path)?)?, selection);
        read().with_context(|| path.display().to_string())
    }

    pub fn read(mut bytes: Bytes, selection: &Selection) -> Result<Self> {
        ensure!(bytes.length() > 0, "the file is empty");
        let (mut report, mut compression, original) = (Report::default(), vec![], bytes.length());
        while let Some(layer) = Compression::of(&bytes)? {
            ensure!(compression.len() < MOST_LAYERS, "compressed too many times");
            bytes = layer.expand(&bytes, original, &mut report);
            compression.push(layer);
        }
        let (is_whole, is_tape) = (report.problems.is_empty(), tape::is_tape(&bytes));
        let mut parts = match is_tape {
            true => tape_parts(&bytes, selection.offset, &mut report)?,
            false => arrange(recognise::parts(
                &bytes.after(selection.offset),
                &mut report,
            )),
        };
        if parts.is_empty() {
            let causes = report.problems.iter().map(|cause| format!("{cause}; "));
            bail!(
                "{}no filesystem, dump, tp, tar or cpio archive can be found in it",
                causes.collect::<String>()
            );
        }
        if let Some(name) = &selection.part {
            let names: Vec<_> = parts.iter().map(|part| part.name.clone()).collect();
            parts.retain(|part| part.name == *name);
            let names = names.join(", ");
            ensure!(!parts.is_empty(), "no part `{name}`; it has {names}");
            parts[0].place = Some(Vec::new());
        }
        Ok(Self {
            parts,
            report,
            compression,
            is_tape,
            is_whole,
            bytes,
        })
    }

    /// What is around the parts, from the outside in.
    pub fn wrappers(&self) -> impl Iterator<Item = &'static str> {
        let layers = self.compression.iter().map(|layer| layer.name());
        layers.chain(self.is_tape.then_some("SIMH tape"))
    }

    /// All the parts, each in its place.
    pub fn tree(&self) -> Tree {
        let mut whole = Tree::default();
        let placed = self
            .parts
            .iter()
            .filter_map(|p| Some((p.place.as_ref()?, p)));
        let mut placed: Vec<_> = placed.collect();
        placed.sort_by_key(|(place, _)| place.len());
        for (place, part) in placed {
            whole.graft(place, part.tree.clone());
        }
        whole
    }

    /// The part in which an absolute path of [`Medium::tree`] lies, and the path within it.
    pub fn locate<'a>(&self, path: &'a [u8]) -> Option<(&Part, &'a [u8])> {
        let candidates = self.parts.iter().filter_map(|part| {
            let rest = path.strip_prefix(&part.place.as_ref()?[..])?;
            matches!(rest, [] | [b'/', ..]).then_some((part, rest))
        });
        candidates.min_by_key(|(_, rest)| rest.len())
    }
}

/// Where `/etc/fstab` mounts a partition of the disk that it is on.
fn mount_point(root: &Tree, partition: &str) -> Option<Vec<u8>> {
    let table = root[root.get(b"etc/fstab")?].head(4096);
    let rows = table.split(|&byte| byte == b'\n').filter_map(|line| {
        let fields = line.split(|&byte| byte == b':' || byte.is_ascii_whitespace());
        let mut fields = fields.filter(|field| !field.is_empty());
        Some((fields.next()?, fields.next()?))
    });
    let rows: Vec<_> = rows.filter(|row| row.0.starts_with(b"/dev/")).collect();
    let (_, disk) = rows.iter().find(|row| row.1 == b"/")?.0.split_last()?;
    let device = [disk, partition.as_bytes()].concat();
    let (_, place) = rows.iter().find(|row| row.0 == device)?;
    let place = components(place).fold(Vec::new(), |path, name| crate::joined(&path, name));
    (1..=128).contains(&place.len()).then_some(place)
}

/// The first filesystem is the root, and the others hang below it. A `tp` archive ahead of them is
/// the bootstrap of a distribution tape, and no part of the system.
fn arrange(mut parts: Vec<Part>) -> Vec<Part> {
    if let Some(first) = parts.iter().position(|part| part.filesystem.is_some()) {
        parts[..first].iter_mut().for_each(|part| part.place = None);
        let (root, others) = parts.split_at_mut(first + 1);
        for part in others {
            let place = mount_point(&root[first].tree, &part.name);
            part.place = Some(place.unwrap_or_else(|| format!("/{}", part.name).into()));
        }
    }
    parts
}

fn tape_parts(bytes: &Bytes, offset: u64, report: &mut Report) -> Result<Vec<Part>> {
    let tape = tape::read(bytes, report).context("cannot keep the tape's records")?;
    let (mut parts, is_single) = (Vec::new(), tape.files.len() == 1);
    for (index, file) in tape.files.iter().enumerate() {
        let (name, file) = (format!("file{index}"), file.after(offset));
        let mut found = arrange(recognise::parts(&file, report));
        let is_simple = found.len() == 1;
        for part in found.iter_mut().filter(|_| !is_single) {
            let below = |place: &Vec<u8>| [b"/", name.as_bytes(), place].concat();
            part.place = part.place.as_ref().map(below);
            part.name = match is_simple {
                true => name.clone(),
                false => format!("{name}.{}", part.name),
            };
        }
        if found.is_empty() {
            found.push(Part::plain(name, file));
        }
        parts.extend(found);
    }
    for record in tape.bad_records {
        let holds = |part: &Part| {
            let start = part.bytes.start();
            (start..start + part.bytes.length()).contains(&record.position)
        };
        match parts.iter().any(holds) {
            true => report.problem(record.description),
            false => report.note(format!("{}, but holds no files", record.description)),
        }
    }
    Ok(parts)
}

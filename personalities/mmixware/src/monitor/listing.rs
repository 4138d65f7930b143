//! The source lines among a trace or a profile.

use crate::program::Program;
use crate::streams::Streams;
use oldiron_mmix_tools::mmo::{Item, Line};
use rustc_hash::FxHashMap;
use std::os::unix::fs::MetadataExt;

const LARGEST_SOURCE: u64 = 64 << 20;

#[derive(Default)]
pub struct Listing {
    /// Read from the object file when the first line is wanted.
    index: Option<Index>,
    /// `None` for a file that cannot be read.
    texts: FxHashMap<u8, Option<Vec<Vec<u8>>>>,
    file: Option<u8>,
    /// The last line shown from that file, or 0. `None` once the trace has broken off.
    line: Option<u32>,
}

#[derive(Default)]
struct Index {
    lines: FxHashMap<u64, Line>,
    names: FxHashMap<u8, Vec<u8>>,
}

impl Index {
    fn of(program: &Program) -> Self {
        let mut index = Self::default();
        for item in program.items() {
            match item {
                Item::Tetra {
                    address,
                    line: Some(line),
                    ..
                } => _ = index.lines.insert(address & !3, line),
                Item::File { number, name } => _ = index.names.insert(number, name.into()),
                _ => {}
            }
        }
        index
    }
}

fn read(name: &[u8], program: &Program, out: &mut Streams) -> Option<Vec<Vec<u8>>> {
    let (path, name) = (out.files.host_path(name), String::from_utf8_lossy(name));
    let status = path.metadata().ok();
    let status = status.filter(|status| status.is_file() && status.len() <= LARGEST_SOURCE);
    let Some((status, text)) = status.and_then(|status| Some((status, std::fs::read(path).ok()?)))
    else {
        out.warn(format_args!(
            "mmix: cannot read {name}, so its lines are not listed"
        ));
        return None;
    };
    if program
        .created
        .is_some_and(|created| status.mtime() > created.into())
    {
        out.warn(format_args!(
            "mmix: {name} has changed since it was assembled"
        ));
    }
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    Some(lines.map(|line| without_ending(line).into()).collect())
}

pub fn without_ending(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

impl Listing {
    /// The next line is shown by itself, even if it was the last.
    pub fn break_off(&mut self) {
        self.line = None;
    }

    /// The next line comes after its file's name.
    pub fn restart(&mut self) {
        self.file = None;
    }

    /// Shows the line of an instruction, and those since the last if there are at most `gap`.
    /// Returns whether it showed any.
    pub fn show(
        &mut self,
        program: &Program,
        address: u64,
        gap: u32,
        width: usize,
        out: &mut Streams,
    ) -> bool {
        let index = self.index.get_or_insert_with(|| Index::of(program));
        let Some(&Line { file, number }) = index.lines.get(&address) else {
            return false;
        };
        let name = &index.names[&file];
        let Some(text) = self
            .texts
            .entry(file)
            .or_insert_with(|| read(name, program, out))
        else {
            return false;
        };
        if self.file.replace(file) != Some(file) {
            out.print(&[b"\"", &name[..], b"\"\n"].concat());
            self.line = Some(0);
        }
        let first = match self.line.replace(number) {
            Some(last) if (last..=last.saturating_add(gap).saturating_add(1)).contains(&number) => {
                last + 1
            }
            None | Some(0) => number,
            Some(last) => {
                out.print(if number < last {
                    b"--------\n"
                } else {
                    b"     ...\n"
                });
                number
            }
        };
        let numbers = first..=number.min(text.len() as u32);
        for number in numbers.clone() {
            let line = &text[number as usize - 1];
            write!(out, "line {:6} ", format!("{number}:"));
            out.print(&line[..line.len().min(width - 1)]);
            out.print(b"\n");
        }
        !numbers.is_empty()
    }
}

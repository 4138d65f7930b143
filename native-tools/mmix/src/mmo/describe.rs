//! A `.mmo` file in words, as `mmotype` prints it.

use super::{Equivalent, Item, Line, Reader};
use anyhow::Result;
use oldiron_mmix_isa::DATA_SEGMENT;
use std::fmt::Arguments;
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub struct Detail {
    /// Show what is loaded, and not only the symbols.
    pub contents: bool,
    /// Show each tetra of the file, ahead of what it means.
    pub tetras: bool,
    /// Spells a time, given in seconds since 1970.
    pub date: fn(u32) -> String,
}

struct Printer<'a> {
    bytes: &'a [u8],
    detail: Detail,
    out: &'a mut dyn Write,
    /// How much of the file has been shown as tetras.
    shown: usize,
    files: [&'a [u8]; 256],
    last_file: Option<u8>,
}

/// What precedes any damage is described before the error is returned.
pub fn describe(bytes: &[u8], detail: Detail, out: &mut dyn Write) -> Result<()> {
    let mut reader = Reader::new(bytes)?;
    let mut printer = Printer {
        bytes,
        detail,
        out,
        shown: 0,
        files: [&[]; 256],
        last_file: None,
    };
    printer.preamble(&reader)?;
    while printer.item(&mut reader)? {}
    printer.symbols(&mut reader)
}

impl<'a> Printer<'a> {
    fn reach(&mut self, offset: usize) -> io::Result<()> {
        while self.detail.tetras && self.shown < offset {
            let Some(&tetra) = self.bytes[self.shown..].first_chunk() else {
                break;
            };
            writeln!(self.out, "  {:08x}", u32::from_be_bytes(tetra))?;
            self.shown += 4;
        }
        Ok(())
    }

    /// Prints a line about the contents up to `offset`.
    fn content(&mut self, offset: usize, text: Arguments, line: Option<Line>) -> io::Result<()> {
        self.reach(offset)?;
        if !self.detail.contents {
            return Ok(());
        }
        self.out.write_fmt(text)?;
        let Some(Line { file, number }) = line else {
            return writeln!(self.out);
        };
        if self.last_file.replace(file) == Some(file) {
            return writeln!(self.out, " (line {number})");
        }
        self.out
            .write_all(&[b" (\"", self.files[usize::from(file)]].concat())?;
        writeln!(self.out, "\", line {number})")
    }

    fn preamble(&mut self, reader: &Reader) -> io::Result<()> {
        let notes = self.bytes[4..reader.offset()].as_chunks().0;
        for (index, note) in notes
            .iter()
            .map(|&note| u32::from_be_bytes(note))
            .enumerate()
        {
            let text = match index {
                0 => format!("File was created {}", (self.detail.date)(note)),
                _ => format!("Preamble data {note:08x}"),
            };
            self.content(8 + 4 * index, format_args!("{text}"), None)?;
        }
        Ok(())
    }

    /// Whether there are more.
    fn item(&mut self, reader: &mut Reader<'a>) -> Result<bool> {
        let item = reader.item()?;
        let end = reader.offset();
        match item {
            Item::Tetra {
                address,
                value,
                line,
            } => {
                let line = line.filter(|_| address < DATA_SEGMENT);
                self.content(end, format_args!("{address:016x}: {value:08x}"), line)?;
            }
            Item::FixTetra { address, value } => {
                self.content(end, format_args!("{address:016x}: {value:08x}"), None)?;
            }
            Item::FixOcta { address, value } => {
                self.content(end, format_args!("{address:016x}: {value:016x}"), None)?;
            }
            Item::File { number, name } => self.files[usize::from(number)] = name,
            Item::Special { kind } => {
                let (address, line) = reader.position();
                self.content(
                    end,
                    format_args!("Special data {kind} at loc {address:016x}"),
                    line,
                )?;
            }
            Item::SpecialTetra(value) => {
                self.content(end, format_args!("{:19}{value:08x}", ""), None)?
            }
            Item::Globals(values) => {
                for (register, value) in (256 - values.len()..).zip(values) {
                    let (end, width) =
                        (end - 8 * (255 - register), if value == 0 { 1 } else { 16 });
                    self.content(end, format_args!("g{register:03}: {value:0width$x}"), None)?;
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn symbols(&mut self, reader: &mut Reader) -> Result<()> {
        let trie = reader.offset() + 4;
        let symbols = reader.symbols()?;
        self.reach(trie)?;
        writeln!(self.out, "Symbol table (beginning at tetra {}):", trie / 4)?;
        for symbol in symbols {
            self.reach(symbol.end)?;
            self.out.write_all(&[b"    ", &symbol.name[1..]].concat())?;
            match symbol.equivalent {
                Equivalent::Number(number) => {
                    write!(self.out, " = #{number:00$x}", 2 * symbol.width)?
                }
                Equivalent::Register(number) => write!(self.out, " = ${number:03}")?,
                Equivalent::Undefined => write!(self.out, " = ?")?,
            }
            writeln!(self.out, " ({})", symbol.serial)?;
        }
        reader.finish(trie)?;
        self.reach(reader.offset())?;
        if self.detail.tetras {
            writeln!(
                self.out,
                "Symbol table ends at tetra {}.",
                reader.offset() / 4
            )?;
        }
        Ok(())
    }
}

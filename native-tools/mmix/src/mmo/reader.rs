//! Reading a `.mmo` file, one item at a time.

use super::*;
use oldiron_mmix_isa::DATA_SEGMENT;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}, at byte {offset}")]
pub struct Error {
    pub cause: &'static str,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub file: u8,
    pub number: u32,
}

/// Whatever is loaded or fixed is combined with what is there by exclusive or.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item<'a> {
    /// The address may have low bits, which a load ignores.
    Tetra {
        address: u64,
        value: u32,
        line: Option<Line>,
    },
    /// Completes an earlier instruction's relative address.
    FixTetra {
        address: u64,
        value: u32,
    },
    FixOcta {
        address: u64,
        value: u64,
    },
    /// The first mention of a source file.
    File {
        number: u8,
        name: &'a [u8],
    },
    /// The start of data that is not loaded.
    Special {
        kind: u16,
    },
    SpecialTetra(u32),
    /// The last item: the globals from rG on. `$255` is where the program starts.
    Globals(Vec<u64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Equivalent {
    Number(u64),
    Register(u8),
    Undefined,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// In full, with its first colon.
    pub name: Vec<u8>,
    pub equivalent: Equivalent,
    pub serial: u64,
    /// How many bytes a listing shows of a number.
    pub width: usize,
    /// The offset in the file just past this entry.
    pub end: usize,
}

#[derive(Clone)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    /// In seconds since 1970.
    pub created: Option<u32>,
    location: u64,
    file: Option<u8>,
    /// Zero where the source is unknown.
    line: u32,
    is_named: [bool; 256],
    is_special: bool,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Self {
            bytes,
            offset: 0,
            created: None,
            location: 0,
            file: None,
            line: 0,
            is_named: [false; 256],
            is_special: false,
        };
        let is_object = bytes.starts_with(&[ESCAPE, PREAMBLE]);
        reader.require(is_object, "it does not start as an MMIX object file does")?;
        let [_, _, version, tetras] = reader.tetra()?.to_be_bytes();
        reader.require(version == VERSION, "its version is not 1")?;
        let notes = reader.take(4 * usize::from(tetras))?;
        reader.created = notes.first_chunk().copied().map(u32::from_be_bytes);
        Ok(reader)
    }

    /// How many bytes have been read.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Where the next tetra would go, and the line that it would come from.
    pub fn position(&self) -> (u64, Option<Line>) {
        let (file, number) = (self.file, self.line);
        (
            self.location,
            file.filter(|_| number != 0)
                .map(|file| Line { file, number }),
        )
    }

    fn error(&self, cause: &'static str) -> Error {
        Error {
            cause,
            offset: self.offset,
        }
    }

    fn require(&self, holds: bool, cause: &'static str) -> Result<(), Error> {
        holds.then_some(()).ok_or_else(|| self.error(cause))
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        let bytes = self.bytes[self.offset..].get(..count);
        let bytes = bytes.ok_or_else(|| self.error("it ends too soon"))?;
        self.offset += count;
        Ok(bytes)
    }

    fn number(&mut self, bytes: usize) -> Result<u64, Error> {
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        Ok(self.take(bytes)?.iter().fold(0, append))
    }

    fn tetra(&mut self) -> Result<u32, Error> {
        Ok(self.number(4)? as u32)
    }

    fn address(&mut self, high_byte: u8, tetras: u8) -> Result<u64, Error> {
        self.require(
            matches!(tetras, 1 | 2),
            "an address is not one or two tetras long",
        )?;
        Ok((u64::from(high_byte) << 56).wrapping_add(self.number(4 * usize::from(tetras))?))
    }

    /// Call it until it gives [`Item::Globals`].
    pub fn item(&mut self) -> Result<Item<'a>, Error> {
        loop {
            let tetra = self.tetra()?;
            match tetra.to_be_bytes() {
                [ESCAPE, QUOTE, 0, 1] => return self.tetra().map(|quoted| self.data(quoted)),
                [ESCAPE, code, y, z] => {
                    self.is_special = code == SPECIAL;
                    if let Some(item) = self.obey(code, y, z)? {
                        return Ok(item);
                    }
                }
                _ => return Ok(self.data(tetra)),
            }
        }
    }

    fn data(&mut self, value: u32) -> Item<'a> {
        if self.is_special {
            return Item::SpecialTetra(value);
        }
        let (address, line) = self.position();
        self.location = address.wrapping_add(4) & !3;
        self.line += self.line.min(1);
        Item::Tetra {
            address,
            value,
            line,
        }
    }

    fn fix(&self, distance: i64, value: u32) -> Item<'a> {
        let address = self.location.wrapping_add_signed(-4 * distance);
        Item::FixTetra { address, value }
    }

    fn obey(&mut self, code: u8, y: u8, z: u8) -> Result<Option<Item<'a>>, Error> {
        let yz = u16::from_be_bytes([y, z]);
        let mut item = None;
        match code {
            LOCATION => self.location = self.address(y, z)?,
            SKIP => self.location = self.location.wrapping_add(yz.into()),
            FIX_OCTA => {
                let (address, value) = (self.address(y, z)?, self.location);
                item = Some(Item::FixOcta { address, value });
            }
            FIX_RELATIVE => item = Some(self.fix(yz.into(), yz.into())),
            FIX_EXTENDED => {
                let value = self.tetra()?;
                let is_backward = i64::from(value >> 24);
                let is_valid = matches!(yz, 16 | 24) && is_backward <= 1;
                self.require(is_valid, "a relative fix is malformed")?;
                item = Some(self.fix(i64::from(value & 0xff_ffff) - (is_backward << yz), value));
            }
            FILE => {
                let is_new = !std::mem::replace(&mut self.is_named[usize::from(y)], true);
                self.require(is_new == (z != 0), "a source file has no name, or two")?;
                let name = self
                    .take(4 * usize::from(z))?
                    .split(|&byte| byte == 0)
                    .next();
                (self.file, self.line) = (Some(y), 0);
                item = name
                    .filter(|_| is_new)
                    .map(|name| Item::File { number: y, name });
            }
            LINE => {
                self.require(self.file.is_some(), "a line number precedes any file name")?;
                self.line = yz.into();
            }
            SPECIAL => item = Some(Item::Special { kind: yz }),
            POSTAMBLE => {
                self.require(y == 0 && z >= 32, "the number of globals is out of range")?;
                let globals = (z..=u8::MAX).map(|_| self.number(8));
                item = Some(Item::Globals(globals.collect::<Result<_, _>>()?));
            }
            _ => return Err(self.error("a loader instruction is unknown or out of place")),
        }
        Ok(item)
    }

    /// Reads the table that follows [`Item::Globals`], in its own order.
    pub fn symbols(&mut self) -> Result<Vec<Symbol>, Error> {
        /// What is left to read of the ternary trie, each with the length of its prefix.
        enum Part {
            Subtrie,
            /// A node's character and what follows it, by its control byte.
            Rest(u8),
        }
        /// Names share their prefixes, so a small table could otherwise fill the host's memory.
        const MOST_NAME_BYTES: usize = 256 << 20;

        let is_table = self.take(4)?.starts_with(&[ESCAPE, SYMBOLS]);
        self.require(is_table, "the symbol table is missing")?;
        let (mut symbols, mut name, mut name_bytes) = (Vec::new(), Vec::new(), 0);
        let mut parts = vec![(Part::Subtrie, 0)];
        while let Some((part, length)) = parts.pop() {
            let Part::Rest(control) = part else {
                let control = self.number(1)? as u8;
                parts.extend((control & RIGHT != 0).then_some((Part::Subtrie, length)));
                parts.extend(
                    (control & (MIDDLE | KIND) != 0).then_some((Part::Rest(control), length)),
                );
                parts.extend((control & LEFT != 0).then_some((Part::Subtrie, length)));
                continue;
            };
            let character = self.number(1 + usize::from(control & WIDE != 0))?;
            name.truncate(length);
            name.push(character.try_into().unwrap_or(b'?'));
            if control & KIND != 0 {
                name_bytes += name.len();
                self.require(
                    name_bytes <= MOST_NAME_BYTES,
                    "the symbols' names are too long",
                )?;
                symbols.push(self.symbol(name.clone(), usize::from(control & KIND))?);
            }
            parts.extend((control & MIDDLE != 0).then_some((Part::Subtrie, name.len())));
        }
        Ok(symbols)
    }

    /// Checks what follows the symbols, given the offset at which their trie began.
    pub fn finish(&mut self, trie: usize) -> Result<(), Error> {
        let padding = self.number(self.offset.wrapping_neg() % 4)?;
        let [y, z] = (((self.offset - trie) / 4) as u16).to_be_bytes();
        let is_end = padding == 0 && self.take(4)? == [ESCAPE, END, y, z];
        self.require(is_end, "the symbol table does not end properly")?;
        self.require(self.offset == self.bytes.len(), "it goes on after its end")
    }

    fn symbol(&mut self, name: Vec<u8>, kind: usize) -> Result<Symbol, Error> {
        let equivalent = match kind {
            15 => Equivalent::Register(self.number(1)? as u8),
            9.. => Equivalent::Number(DATA_SEGMENT + self.number(kind - 8)?),
            _ => match self.number(kind)? {
                0 if kind == 2 => Equivalent::Undefined,
                number => Equivalent::Number(number),
            },
        };
        let mut serial = 0;
        loop {
            let digit = self.number(1)?;
            serial = serial << 7 | digit & 0x7f;
            if digit >= 0x80 {
                return Ok(Symbol {
                    name,
                    equivalent,
                    serial,
                    width: kind.min(8),
                    end: self.offset,
                });
            }
        }
    }
}

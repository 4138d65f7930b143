//! Executables for P32W Unix.

use anyhow::{Result, ensure};
use oldiron_toolkit::records::{Reader, put_padded, put_words};
use std::borrow::Cow;

const MAGIC: u32 = 0x5033_3277;
/// Where the kernel loads text. No addresses are stored.
pub const TEXT_ADDRESS: u32 = 0x1000;
pub const PAGE: u32 = 0x1000;

/// The fields are in the order that the table is sorted by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ExecutableSymbol<'a> {
    pub address: u32,
    pub name: Cow<'a, str>,
    /// `T`, `D`, `B` or `A`; in lower case if the symbol is local.
    pub letter: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Executable<'a> {
    pub text: &'a [u8],
    pub data: &'a [u8],
    /// Counted from the end of the data, rounded up to a word.
    pub bss: u32,
    pub entry: u32,
    pub symbols: Vec<ExecutableSymbol<'a>>,
}

impl<'a> Executable<'a> {
    pub fn is(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC.to_le_bytes())
    }

    pub fn data_address(&self) -> u32 {
        (TEXT_ADDRESS + self.text.len() as u32).next_multiple_of(PAGE)
    }

    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        ensure!(Self::is(bytes), "not a P32W executable");
        let mut reader = Reader(bytes);
        let [_, text, data, bss, entry, _, table, _] = reader.words()?;
        let (text, data) = (reader.bytes(text as usize)?, reader.bytes(data as usize)?);
        let (mut table, mut symbols) = (Reader(reader.bytes(table as usize)?), Vec::new());
        while !table.0.is_empty() {
            let [address] = table.words()?;
            let length = table.0.get(1).copied().unwrap_or_default();
            let rest = table.padded(2 + u32::from(length))?;
            let name = String::from_utf8_lossy(&rest[2..]);
            symbols.push(ExecutableSymbol {
                address,
                name,
                letter: rest[0],
            });
        }
        Ok(Self {
            text,
            data,
            bss,
            entry,
            symbols,
        })
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut table = Vec::new();
        for symbol in &self.symbols {
            let name = &symbol.name.as_bytes()[..symbol.name.len().min(255)];
            put_words(&mut table, &[symbol.address]);
            put_padded(
                &mut table,
                &[&[symbol.letter, name.len() as u8], name].concat(),
            );
        }
        let [text, data, symbols] = [self.text, self.data, &table].map(|part| part.len() as u32);
        let mut header = Vec::new();
        put_words(
            &mut header,
            &[MAGIC, text, data, self.bss, self.entry, 0, symbols, 0],
        );
        [&header, self.text, self.data, &table].concat()
    }
}

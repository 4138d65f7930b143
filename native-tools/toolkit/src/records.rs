//! Little-endian words, padded blocks and string tables: what archives and P32W files are made of.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

/// In bytes. Many records can share one string, so this bounds what a small file can unfold to.
pub const LONGEST_NAME: usize = 1024;

/// Takes a file apart from its start.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0
            .split_off(..length)
            .context("the file is cut short or damaged")
    }

    /// Takes `length` bytes, and skips to the next multiple of four.
    pub fn padded(&mut self, length: u32) -> Result<&'a [u8]> {
        let length = length as usize;
        Ok(&self.bytes(length.next_multiple_of(4))?[..length])
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        Ok(words_of(self.bytes(4 * N)?))
    }

    /// Takes `count` records of `N` words each.
    pub fn records<const N: usize>(
        &mut self,
        count: u32,
    ) -> Result<impl Iterator<Item = [u32; N]> + use<'a, N>> {
        Ok(self
            .bytes(4 * N * count as usize)?
            .chunks_exact(4 * N)
            .map(words_of))
    }
}

fn words_of<const N: usize>(bytes: &[u8]) -> [u32; N] {
    std::array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]))
}

pub fn put_words(out: &mut Vec<u8>, words: &[u32]) {
    out.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

/// Appends `bytes`, then zeros up to a multiple of four.
pub fn put_padded(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend_from_slice(bytes);
    out.resize(out.len() + bytes.len().wrapping_neg() % 4, 0);
}

/// A string table in the making, which holds each string once.
#[derive(Default)]
pub struct Strings<'a> {
    bytes: Vec<u8>,
    offsets: FxHashMap<&'a str, u32>,
}

impl<'a> Strings<'a> {
    pub fn offset(&mut self, string: &'a str) -> u32 {
        *self.offsets.entry(string).or_insert_with(|| {
            let offset = self.bytes.len() as u32;
            self.bytes.extend(string.bytes().chain([0]));
            offset
        })
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.bytes
    }
}

pub fn string_at(table: &[u8], offset: u32) -> Result<&str> {
    let rest = table.get(offset as usize..).unwrap_or_default();
    let length = rest.iter().position(|&byte| byte == 0);
    let length = length.context("a name lies outside the string table")?;
    ensure!(
        length <= LONGEST_NAME,
        "a name is longer than {LONGEST_NAME} bytes"
    );
    str::from_utf8(&rest[..length])
        .ok()
        .context("a name is damaged")
}

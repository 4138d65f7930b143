//! Names and their values.

use super::cursor::{Result, fault};
use crate::Section;
use oldiron_toolkit::names::NameIndex;
use oldiron_toolkit::records::LONGEST_NAME;
use std::ops::Range;

const MOST_SYMBOLS: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    Absolute,
    Section(Section),
    /// The symbol of this number, which has no definition so far.
    Undefined(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Whole,
    High,
    Low,
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub base: Base,
    pub offset: i128,
    /// Always `Whole` for a number.
    pub part: Part,
}

impl Value {
    pub fn new(base: Base, offset: impl Into<i128>) -> Self {
        Self {
            base,
            offset: offset.into(),
            part: Part::Whole,
        }
    }

    pub fn number(number: impl Into<i128>) -> Self {
        Self::new(Base::Absolute, number)
    }
}

pub(super) struct Entry {
    /// Its place in `Symbols::names`.
    name: Range<u32>,
    pub value: Value,
    pub global: bool,
}

pub(super) fn is_private(name: &str) -> bool {
    name.starts_with(".L")
}

#[derive(Default)]
pub(super) struct Symbols {
    entries: Vec<Entry>,
    names: String,
    numbers: NameIndex,
}

impl Symbols {
    pub fn name(&self, number: u32) -> &str {
        let Range { start, end } = self.entries[number as usize].name;
        &self.names[start as usize..end as usize]
    }

    /// All but the private ones, in order of first mention.
    pub fn listed(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let names = (0..).map(|number| self.name(number));
        (self.entries.iter().zip(names))
            .map(|(entry, name)| (name, entry))
            .filter(|(name, _)| !is_private(name))
    }

    /// The entry for `name`, made now if this is its first mention.
    pub fn entry(&mut self, name: &str, column: usize) -> Result<&mut Entry> {
        let is_it = |number| self.name(number) == name;
        if let Some(number) = self.numbers.find(name.as_bytes(), is_it) {
            return Ok(&mut self.entries[number as usize]);
        }
        if name.len() > LONGEST_NAME {
            return fault(
                column,
                format!("a name can have {LONGEST_NAME} characters at most"),
            );
        }
        if self.entries.len() == MOST_SYMBOLS {
            return fault(column, format!("there are more than {MOST_SYMBOLS} names"));
        }
        let (start, number) = (self.names.len() as u32, self.entries.len() as u32);
        self.names.push_str(name);
        self.numbers.add(name.as_bytes(), number);
        let value = Value::new(Base::Undefined(number), 0);
        self.entries.push(Entry {
            name: start..self.names.len() as u32,
            value,
            global: false,
        });
        Ok(&mut self.entries[number as usize])
    }
}

//! Names and their values.

use super::cursor::{Result, fault};
use crate::Section;
use oldiron_toolkit::records::LONGEST_NAME;
use rustc_hash::FxHashMap;
use std::rc::Rc;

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
    pub name: Rc<str>,
    pub value: Value,
    pub global: bool,
}

impl Entry {
    pub fn is_private(&self) -> bool {
        self.name.starts_with(".L")
    }
}

#[derive(Default)]
pub(super) struct Symbols {
    pub entries: Vec<Entry>,
    numbers: FxHashMap<Rc<str>, u32>,
}

impl Symbols {
    /// The entry for `name`, made now if this is its first mention.
    pub fn entry(&mut self, name: &str, column: usize) -> Result<&mut Entry> {
        if let Some(&number) = self.numbers.get(name) {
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
        let (name, number) = (Rc::<str>::from(name), self.entries.len() as u32);
        self.numbers.insert(name.clone(), number);
        let value = Value::new(Base::Undefined(number), 0);
        self.entries.push(Entry {
            name,
            value,
            global: false,
        });
        Ok(&mut self.entries[number as usize])
    }
}

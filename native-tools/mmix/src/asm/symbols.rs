//! Names and their values.

use super::report::{Place, Result, fault, quote};
use crate::object::{Kind, Section};
use oldiron_mmix_isa::{Call, DATA_SEGMENT, POOL_SEGMENT, STACK_SEGMENT, Special};
use oldiron_toolkit::names::NameIndex;
use std::borrow::Cow;
use std::sync::LazyLock;

/// With its prefix. Knuth's programs cannot read a longer one.
const LONGEST_NAME: usize = 998;
/// Each byte of a name can cost a node of the trie.
pub(crate) const MOST_NAME_BYTES: usize = 32 << 20;
const MOST_SYMBOLS: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SymbolId(pub u32);

/// What a value's number is counted from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    Pure,
    Register,
    /// A symbol that is not defined yet.
    Future(SymbolId),
    /// In objects only.
    Section(Section),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Value {
    pub base: Base,
    pub number: u64,
}

impl Value {
    pub fn pure(number: u64) -> Self {
        Self {
            base: Base::Pure,
            number,
        }
    }
}

/// A place that waits for a value.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub at: Value,
    pub kind: Kind,
    pub place: Place,
}

pub(super) struct Symbol<'a> {
    /// In full, less the first colon. That of a local label starts with its digit.
    pub name: Cow<'a, [u8]>,
    pub is_local_label: bool,
    pub value: Value,
    /// 0 for local labels, and for predefined symbols that the program has left alone.
    pub serial: u32,
    pub is_used: bool,
    /// Its definition had an error, so its uses need none of their own.
    pub is_excused: bool,
    pub references: Vec<Reference>,
    /// Where it was declared `GLOBAL`.
    pub global: Option<Place>,
    pub common_size: Option<u64>,
}

impl Symbol<'_> {
    pub fn is_defined(&self) -> bool {
        !matches!(self.value.base, Base::Future(_))
    }
}

/// In the order that gives a `.mmo` file's trie the shape that Knuth's assembler gives it.
static PREDEFINED: LazyLock<Vec<(String, u64)>> = LazyLock::new(|| {
    let numbered = |names: &'static str| names.split(' ').map(String::from).zip(0..);
    let events = || "DVWIOUZX".chars().zip(0..);
    let constants = [
        ("Inf", f64::INFINITY.to_bits()),
        ("Data_Segment", DATA_SEGMENT),
        ("Pool_Segment", POOL_SEGMENT),
        ("Stack_Segment", STACK_SEGMENT),
    ];
    (Special::ALL
        .iter()
        .map(|&special| (special.name().into(), special as u64)))
    .chain(numbered(
        "ROUND_CURRENT ROUND_OFF ROUND_UP ROUND_DOWN ROUND_NEAR",
    ))
    .chain(constants.map(|(name, value)| (name.into(), value)))
    .chain(events().map(|(event, index)| (format!("{event}_BIT"), 0x80 >> index)))
    .chain(events().map(|(event, index)| (format!("{event}_Handler"), 16 * (index + 1))))
    .chain(numbered("StdIn StdOut StdErr"))
    .chain(numbered(
        "TextRead TextWrite BinaryRead BinaryWrite BinaryReadWrite",
    ))
    .chain(
        Call::ALL
            .iter()
            .map(|&call| (call.name().into(), call as u64)),
    )
    .collect()
});

/// How a compiler should spell `name`, so that it does not mean one of MMIXAL's own symbols.
pub fn symbol_name(name: &str) -> Cow<'_, str> {
    if name == "Main" || PREDEFINED.iter().any(|(own, _)| own == name) {
        return format!("{name}:").into();
    }
    name.into()
}

pub(super) struct Symbols<'a> {
    /// In order of first mention.
    pub all: Vec<Symbol<'a>>,
    by_name: NameIndex,
    pub prefix: Vec<u8>,
    pub main: SymbolId,
    /// What `0F` to `9F` mean, if they have been used.
    pub forward: [Option<SymbolId>; 10],
    pub backward: [Value; 10],
    serials: u32,
    name_bytes: usize,
}

impl<'a> Symbols<'a> {
    pub fn new() -> Self {
        let mut symbols = Self {
            all: Vec::new(),
            by_name: NameIndex::default(),
            prefix: Vec::new(),
            main: SymbolId(PREDEFINED.len() as u32),
            forward: [None; 10],
            backward: [Value::pure(0); 10],
            serials: 0,
            name_bytes: 0,
        };
        for (name, value) in PREDEFINED.iter() {
            let id = symbols.add(name.as_bytes().into(), false);
            symbols[id].value = Value::pure(*value);
        }
        let main = symbols.add(b"Main".into(), false);
        symbols.number(main);
        symbols
    }

    fn add(&mut self, name: Cow<'a, [u8]>, is_local_label: bool) -> SymbolId {
        let id = SymbolId(self.all.len() as u32);
        if !is_local_label {
            self.by_name.add(&name, id.0);
        }
        self.name_bytes += name.len();
        self.all.push(Symbol {
            name,
            is_local_label,
            value: Value {
                base: Base::Future(id),
                number: 0,
            },
            serial: 0,
            is_used: false,
            is_excused: false,
            references: Vec::new(),
            global: None,
            common_size: None,
        });
        id
    }

    fn make_room(&self, offset: usize) -> Result<()> {
        if self.all.len() >= MOST_SYMBOLS || self.name_bytes > MOST_NAME_BYTES {
            let megabytes = MOST_NAME_BYTES >> 20;
            return fault(
                offset,
                format!("there are more than {MOST_SYMBOLS} symbols, or {megabytes} MB of names"),
            );
        }
        Ok(())
    }

    /// Gives the symbol the next serial number.
    pub fn number(&mut self, id: SymbolId) {
        self.serials += 1;
        self[id].serial = self.serials;
    }

    fn in_full<'n>(&self, name: &'n [u8]) -> Cow<'n, [u8]> {
        match name {
            [b':', full @ ..] => full.into(),
            _ if self.prefix.is_empty() => name.into(),
            _ => [&self.prefix, name].concat().into(),
        }
    }

    fn find(&self, full_name: &[u8]) -> Option<SymbolId> {
        let is_it = |number| self[SymbolId(number)].name == full_name;
        self.by_name.find(full_name, is_it).map(SymbolId)
    }

    pub fn is_known(&self, name: &[u8]) -> bool {
        self.find(&self.in_full(name))
            .is_some_and(|id| self[id].is_defined())
    }

    /// The symbol written as `name` at `offset`, made now if this is its first mention.
    pub fn named(&mut self, name: &'a [u8], offset: usize) -> Result<SymbolId> {
        let name = self.in_full(name);
        if let Some(id) = self.find(&name) {
            return Ok(id);
        }
        if name.len() > LONGEST_NAME {
            return fault(
                offset,
                format!("a name can have {LONGEST_NAME} characters at most, with its prefix"),
            );
        }
        self.make_room(offset)?;
        let id = self.add(name, false);
        self.number(id);
        Ok(id)
    }

    /// The next local label that an operand such as `2F` names.
    pub fn ahead(&mut self, operand: &'a [u8], offset: usize) -> Result<SymbolId> {
        let digit = usize::from(operand[0] - b'0');
        self.make_room(offset)?;
        let id = self.forward[digit].unwrap_or_else(|| self.add(operand.into(), true));
        Ok(*self.forward[digit].insert(id))
    }

    /// What to do if an undefined symbol is nearly the name of a defined one.
    pub fn misspelling(&self, id: SymbolId) -> Option<String> {
        let is_alike = |other: &&Symbol| {
            let bare = other.name.strip_suffix(b":").unwrap_or(&other.name);
            other.is_defined() && !other.is_local_label && bare.eq_ignore_ascii_case(&self[id].name)
        };
        let other = &self.all.iter().find(is_alike)?.name;
        Some(if other.ends_with(b":") {
            format!("take the colon off the label {}", quote(other))
        } else {
            format!("case matters: did you mean {}?", quote(other))
        })
    }

    /// Says that a symbol is undefined, and what was probably meant.
    pub fn undefined(&self, id: SymbolId) -> String {
        let name = &*self[id].name;
        if self[id].is_local_label {
            return format!("no label {0}H follows this {0}F", char::from(name[0]));
        }
        let hint = match self.misspelling(id) {
            Some(hint) => format!("; {hint}"),
            None if id == self.main => "; label the first instruction to run with it".into(),
            None => String::new(),
        };
        format!("the symbol {} is never defined{hint}", quote(name))
    }
}

impl<'a> std::ops::Index<SymbolId> for Symbols<'a> {
    type Output = Symbol<'a>;

    fn index(&self, id: SymbolId) -> &Symbol<'a> {
        &self.all[id.0 as usize]
    }
}

impl<'a> std::ops::IndexMut<SymbolId> for Symbols<'a> {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol<'a> {
        &mut self.all[id.0 as usize]
    }
}

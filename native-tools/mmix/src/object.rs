//! Relocatable objects: a magic number and a version, then an `Object` in postcard's encoding.

use crate::relative::Reach;
use anyhow::{Context, Result, ensure};
use oldiron_toolkit::Input;
use oldiron_toolkit::archive::{self, Module};
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 4] = b"MMXO";
/// Any change to the types below needs a new one.
const VERSION: u32 = 1;
/// `$231` to `$255` are global in every linked program. Base addresses go below them.
pub(crate) const FIRST_FIXED_GLOBAL: usize = 231;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Section {
    Text,
    Data,
    Bss,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Definition {
    External,
    Absolute(u64),
    In(Section, u64),
    /// This many zero bytes, unless some object has a real definition.
    Common(u64),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Symbol<'a> {
    pub name: &'a str,
    pub definition: Definition,
    pub global: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Octa,
    Relative(Reach),
    /// A `PUSHJ`, which may go by way of a `JMP`.
    Call,
    /// The YZ field of a `SETL` gets an offset, and the Y field after it a base register.
    Based,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Target {
    Absolute,
    Section(Section),
    /// An index into the symbols.
    Symbol(u32),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Relocation {
    pub section: Section,
    pub offset: u32,
    pub kind: Kind,
    pub target: Target,
    pub addend: i64,
}

/// The text from `offset` on comes from this line.
#[derive(Serialize, Deserialize)]
pub(crate) struct SourceLine {
    pub offset: u32,
    pub file: u8,
    pub number: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Object<'a> {
    pub text: &'a [u8],
    pub data: &'a [u8],
    pub bss: u64,
    pub highest_local: u8,
    pub symbols: Vec<Symbol<'a>>,
    pub relocations: Vec<Relocation>,
    pub files: Vec<&'a [u8]>,
    pub lines: Vec<SourceLine>,
}

impl Object<'_> {
    pub fn encode(&self) -> Vec<u8> {
        let header = [*MAGIC, VERSION.to_be_bytes()].concat();
        postcard::to_extend(self, header).expect("a vector takes anything")
    }

    fn is_consistent(&self) -> bool {
        let relocations = self.relocations.iter().all(|relocation| {
            let size = if matches!(relocation.kind, Kind::Octa | Kind::Based) {
                8
            } else {
                4
            };
            let room = [self.text.len(), self.data.len(), 0][relocation.section as usize];
            let is_absent = |index: u32| index as usize >= self.symbols.len();
            relocation.offset as usize + size <= room
                && !matches!(relocation.target, Target::Symbol(index) if is_absent(index))
        });
        let is_named = |file: u8| {
            self.files
                .get(usize::from(file))
                .is_some_and(|name| !name.is_empty())
        };
        relocations && self.lines.iter().all(|line| is_named(line.file))
    }
}

impl<'a> Module<'a> for Object<'a> {
    const ARCHIVE_MAGIC: &'static [u8; 4] = b"MMXA";

    fn parse(bytes: &'a [u8]) -> Result<Self> {
        let body = bytes
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first_chunk);
        let (&version, body) = body.context("not an object made by mmixal -c or mmix-cc -c")?;
        let version = u32::from_be_bytes(version);
        ensure!(
            version == VERSION,
            "the object is of version {version}, not {VERSION}; make it again"
        );
        match postcard::take_from_bytes::<Self>(body) {
            Ok((object, [])) if object.is_consistent() => Ok(object),
            _ => anyhow::bail!("the file is cut short or damaged"),
        }
    }

    fn definitions(&self) -> impl Iterator<Item = &'a str> {
        let defines =
            |symbol: &&Symbol| symbol.global && !matches!(symbol.definition, Definition::External);
        self.symbols
            .iter()
            .filter(defines)
            .map(|symbol| symbol.name)
    }

    fn references(&self) -> impl Iterator<Item = &'a str> {
        let is_external = |symbol: &&Symbol| matches!(symbol.definition, Definition::External);
        self.symbols
            .iter()
            .filter(is_external)
            .map(|symbol| symbol.name)
    }
}

/// The bytes of an archive of `objects`.
pub fn archive(objects: &[Input]) -> Result<Vec<u8>> {
    archive::build::<Object>(objects)
}

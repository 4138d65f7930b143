//! Relocatable objects.

use anyhow::{Context, Result, ensure};
use oldiron_toolkit::Input;
use oldiron_toolkit::archive::{self, Module};
use oldiron_toolkit::records::{Reader, Strings, put_padded, put_words, string_at};

const MAGIC: &[u8; 4] = b"P32O";
const VERSION: u32 = 2;

/// Files number these from 1, and keep 0 for absolute symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Text,
    Data,
    Bss,
}

impl Section {
    pub const ALL: [Self; 3] = [Self::Text, Self::Data, Self::Bss];

    pub fn name(self) -> &'static str {
        [".text", ".data", ".bss"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|section| section.name() == name)
    }

    fn numbered(number: u8) -> Result<Self> {
        let section = Self::ALL.get(usize::from(number).wrapping_sub(1));
        section
            .copied()
            .with_context(|| format!("there is no section {number}"))
    }
}

/// Which bits of a word a relocation fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Abs32,
    Hi16,
    Lo16,
    J24,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    pub name: &'a str,
    /// `None` for an absolute value.
    pub section: Option<Section>,
    pub value: u32,
    pub global: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relocation<'a> {
    pub section: Section,
    pub offset: u32,
    pub kind: Kind,
    /// An external name, or that of one of this object's sections.
    pub target: &'a str,
    pub addend: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object<'a> {
    pub source: &'a str,
    pub text: &'a [u8],
    pub data: &'a [u8],
    pub bss: u32,
    pub alignments: [u32; 3],
    /// In order of name.
    pub symbols: Vec<Symbol<'a>>,
    pub relocations: Vec<Relocation<'a>>,
}

impl<'a> Object<'a> {
    pub fn sizes(&self) -> [u32; 3] {
        [self.text.len() as u32, self.data.len() as u32, self.bss]
    }

    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        ensure!(
            !bytes.starts_with(b"{"),
            "objects of version 1 are obsolete; assemble it again"
        );
        let mut reader = Reader(bytes.strip_prefix(MAGIC).context("not a P32W object")?);
        let [version, text, data, bss] = reader.words()?;
        ensure!(
            version == VERSION,
            "the object is of version {version}, not {VERSION}"
        );
        let alignments = reader.words()?;
        ensure!(
            alignments
                .iter()
                .all(|alignment| alignment.is_power_of_two()),
            "a section's alignment is not a power of 2"
        );
        let [symbols, relocations, strings, source] = reader.words()?;
        let sizes = [text, data, 0];
        let (text, data) = (reader.padded(text)?, reader.padded(data)?);
        let (symbols, relocations) = (reader.records(symbols)?, reader.records(relocations)?);
        let strings = reader.padded(strings)?;

        let symbols = symbols.map(|[name, value, flags]| {
            let [section, global, ..] = flags.to_le_bytes();
            let section = (section != 0)
                .then(|| Section::numbered(section))
                .transpose()?;
            Ok(Symbol {
                name: string_at(strings, name)?,
                section,
                value,
                global: global != 0,
            })
        });
        let relocations = relocations.map(|[flags, offset, target, addend]| {
            let [section, kind, ..] = flags.to_le_bytes();
            let section = Section::numbered(section)?;
            ensure!(
                offset
                    .checked_add(4)
                    .is_some_and(|end| end <= sizes[section as usize]),
                "a relocation lies outside {}",
                section.name()
            );
            let kind = *[Kind::Abs32, Kind::Hi16, Kind::Lo16, Kind::J24]
                .get(usize::from(kind))
                .with_context(|| format!("there is no relocation of kind {kind}"))?;
            let target = string_at(strings, target)?;
            Ok(Relocation {
                section,
                offset,
                kind,
                target,
                addend: addend as i32,
            })
        });
        Ok(Self {
            source: string_at(strings, source)?,
            text,
            data,
            bss,
            alignments,
            symbols: symbols.collect::<Result<_>>()?,
            relocations: relocations.collect::<Result<_>>()?,
        })
    }

    pub fn encode(&self) -> Vec<u8> {
        let (mut strings, mut records) = (Strings::default(), Vec::new());
        let source = strings.offset(self.source);
        for symbol in &self.symbols {
            let section = symbol.section.map_or(0, |section| section as u32 + 1);
            let flags = section | u32::from(symbol.global) << 8;
            records.extend([strings.offset(symbol.name), symbol.value, flags]);
        }
        for each in &self.relocations {
            let flags = (each.section as u32 + 1) | (each.kind as u32) << 8;
            records.extend([
                flags,
                each.offset,
                strings.offset(each.target),
                each.addend as u32,
            ]);
        }
        let strings = strings.finish();
        let counts = [self.symbols.len(), self.relocations.len(), strings.len()];

        let mut out = MAGIC.to_vec();
        put_words(&mut out, &[VERSION]);
        put_words(&mut out, &self.sizes());
        put_words(&mut out, &self.alignments);
        put_words(&mut out, &counts.map(|count| count as u32));
        put_words(&mut out, &[source]);
        put_padded(&mut out, self.text);
        put_padded(&mut out, self.data);
        put_words(&mut out, &records);
        out.extend(strings);
        out
    }
}

impl<'a> Module<'a> for Object<'a> {
    const ARCHIVE_MAGIC: &'static [u8; 4] = b"P32A";

    fn parse(bytes: &'a [u8]) -> Result<Self> {
        Self::parse(bytes)
    }

    fn definitions(&self) -> impl Iterator<Item = &'a str> {
        self.symbols
            .iter()
            .filter(|symbol| symbol.global)
            .map(|symbol| symbol.name)
    }

    fn references(&self) -> impl Iterator<Item = &'a str> {
        let targets = self.relocations.iter().map(|relocation| relocation.target);
        targets.filter(|target| Section::named(target).is_none())
    }
}

/// The bytes of an archive of `objects`.
pub fn archive(objects: &[Input]) -> Result<Vec<u8>> {
    archive::build::<Object>(objects)
}

//! Where each section and symbol goes.

use crate::object::{Definition, Kind, Object, Section, Symbol, Target};
use anyhow::{Context, Result, bail};
use oldiron_mmix_isa::DATA_SEGMENT;
use oldiron_toolkit::select::Chosen;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Below this lie the trip handlers.
pub(super) const TEXT_ADDRESS: u64 = 0x100;
/// How far forward a `PUSHJ` reaches.
const CALL_REACH: usize = 4 << 16;
/// Of data and bss together.
const LARGEST_DATA: u64 = 1 << 48;

/// One object's place in the program.
#[derive(Default)]
pub(super) struct Placement {
    pub bases: [u64; 3],
    /// The address kept for a `JMP` to each symbol (with an addend) that the object calls.
    pub veneers: FxHashMap<(u32, i64), u64>,
}

pub(super) struct Global<'a> {
    pub address: u64,
    pub owner: &'a str,
}

pub(super) struct Layout<'a> {
    pub placements: Vec<Placement>,
    /// The ends of text, data and bss.
    pub ends: [u64; 3],
    pub globals: FxHashMap<&'a str, Global<'a>>,
}

impl Placement {
    /// `None` for a symbol whose address is found among the globals.
    pub fn address(&self, symbol: &Symbol) -> Option<u64> {
        match symbol.definition {
            Definition::Absolute(value) => Some(value),
            Definition::In(section, offset) => {
                Some(self.bases[section as usize].wrapping_add(offset))
            }
            Definition::External | Definition::Common(_) => None,
        }
    }
}

/// Takes `size` bytes of the data segment at `end`, and gives their address.
fn allot(end: &mut u64, size: u64, owner: &str) -> Result<u64> {
    let start = *end;
    let past = start
        .checked_add(size)
        .filter(|past| past - DATA_SEGMENT <= LARGEST_DATA);
    *end = past
        .with_context(|| format!("{owner}: the data grows past 2^48 bytes"))?
        .next_multiple_of(8);
    Ok(start)
}

impl<'a> Layout<'a> {
    pub fn new(objects: &'a [Chosen<Object>]) -> Result<Self> {
        let (mut placements, text_end) = place_text(objects);
        let (mut end, mut ends) = (DATA_SEGMENT, [text_end; 3]);
        for section in [Section::Data, Section::Bss] {
            for (Chosen { name, module }, placement) in objects.iter().zip(&mut placements) {
                let size = if section == Section::Data {
                    module.data.len() as u64
                } else {
                    module.bss
                };
                placement.bases[section as usize] = allot(&mut end, size, name)?;
            }
            ends[section as usize] = end;
        }
        let mut layout = Self {
            placements,
            ends,
            globals: FxHashMap::default(),
        };
        layout.define_globals(objects)?;
        Ok(layout)
    }

    fn define_globals(&mut self, objects: &'a [Chosen<Object>]) -> Result<()> {
        let mut commons = BTreeMap::new();
        for (object, placement) in objects.iter().zip(&self.placements) {
            let owner = object.name.as_str();
            for symbol in object.module.symbols.iter().filter(|symbol| symbol.global) {
                if let Definition::Common(size) = symbol.definition {
                    let largest = commons.entry(symbol.name).or_insert((size, owner));
                    *largest = (size, owner).max(*largest);
                } else if let Some(address) = placement.address(symbol)
                    && let Some(first) = self.globals.insert(symbol.name, Global { address, owner })
                {
                    bail!(
                        "{} defined twice ({} and {owner})",
                        symbol.name,
                        first.owner
                    );
                }
            }
        }
        // Small ones first, so that they share a base register.
        let mut commons: Vec<_> = commons
            .into_iter()
            .filter(|(name, _)| !self.globals.contains_key(name))
            .collect();
        commons.sort_by_key(|&(_, (size, _))| size);
        for (name, (size, owner)) in commons {
            let address = allot(&mut self.ends[Section::Bss as usize], size, owner)?;
            self.globals.insert(name, Global { address, owner });
        }
        for (name, address) in ["_etext", "_edata", "_end"].into_iter().zip(self.ends) {
            self.globals.entry(name).or_insert(Global {
                address,
                owner: "the linker",
            });
        }
        Ok(())
    }
}

/// Only a program too large for `PUSHJ` to cross gets room for veneers, after each object's text.
fn place_text(objects: &[Chosen<Object>]) -> (Vec<Placement>, u64) {
    let size: usize = objects
        .iter()
        .map(|object| object.module.text.len().next_multiple_of(8))
        .sum();
    let mut end = TEXT_ADDRESS;
    let mut place = |object: &Object| {
        let mut placement = Placement {
            bases: [end; 3],
            ..Placement::default()
        };
        end += object.text.len().next_multiple_of(4) as u64;
        for relocation in object.relocations.iter().filter(|_| size >= CALL_REACH) {
            if let (Kind::Call, Target::Symbol(symbol)) = (relocation.kind, relocation.target) {
                placement
                    .veneers
                    .entry((symbol, relocation.addend))
                    .or_insert_with(|| {
                        end += 4;
                        end - 4
                    });
            }
        }
        end = end.next_multiple_of(8);
        placement
    };
    let placements = objects.iter().map(|object| place(&object.module)).collect();
    (placements, end)
}

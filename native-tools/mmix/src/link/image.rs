//! The text and data with every address filled in.

use super::layout::{Layout, Placement, TEXT_ADDRESS};
use crate::object::{FIRST_FIXED_GLOBAL, Kind, Object, Relocation, Section, Target};
use crate::relative::Reach;
use anyhow::{Context, Result, ensure};
use oldiron_mmix_isa::{DATA_SEGMENT, Operation};
use oldiron_toolkit::select::{Chosen, Undefined};

/// How much the `SETL` before an access can add to its base register.
const WINDOW: u64 = 1 << 16;

pub(super) struct Image {
    pub text: Vec<u8>,
    pub data: Vec<u8>,
    /// In ascending order, for the registers just below the fixed globals.
    pub bases: Vec<u64>,
}

/// A relocation whose addresses are known.
struct Patch<'a> {
    object: &'a Chosen<Object<'a>>,
    placement: &'a Placement,
    relocation: &'a Relocation,
    value: u64,
}

fn patches<'a>(objects: &'a [Chosen<Object>], layout: &'a Layout) -> Result<Vec<Patch<'a>>> {
    let (mut patches, mut undefined) = (Vec::new(), Undefined::default());
    for (object, placement) in objects.iter().zip(&layout.placements) {
        let addresses = object.module.symbols.iter().map(|symbol| {
            let global = || Some(layout.globals.get(symbol.name)?.address);
            placement
                .address(symbol)
                .or_else(global)
                .unwrap_or_else(|| {
                    undefined.add(symbol.name, &object.name);
                    0
                })
        });
        let addresses: Vec<u64> = addresses.collect();
        patches.extend(object.module.relocations.iter().map(|relocation| {
            let target = match relocation.target {
                Target::Absolute => 0,
                Target::Section(section) => placement.bases[section as usize],
                Target::Symbol(index) => addresses[index as usize],
            };
            Patch {
                object,
                placement,
                relocation,
                value: target.wrapping_add_signed(relocation.addend),
            }
        }));
    }
    undefined.check()?;
    Ok(patches)
}

/// The fewest base addresses that reach every address used.
fn bases(objects: &[Chosen<Object>], patches: &[Patch]) -> Result<Vec<u64>> {
    let based = patches
        .iter()
        .filter(|patch| patch.relocation.kind == Kind::Based);
    let mut bases: Vec<u64> = based.map(|patch| patch.value).collect();
    bases.sort_unstable();
    bases.dedup_by(|address, base| *address - *base < WINDOW);
    if let Some(greediest) = objects
        .iter()
        .max_by_key(|object| object.module.highest_local)
    {
        let (name, local) = (
            &greediest.name,
            usize::from(greediest.module.highest_local).max(31),
        );
        ensure!(
            local + bases.len() < FIRST_FIXED_GLOBAL,
            "{name} uses registers up to ${local}, which leaves too few for the {} base addresses \
             that the program needs (one for each 64 KB that it names)",
            bases.len()
        );
    }
    Ok(bases)
}

impl Image {
    pub fn new(objects: &[Chosen<Object>], layout: &Layout) -> Result<Self> {
        let patches = patches(objects, layout)?;
        let mut image = Self {
            text: vec![0; (layout.ends[Section::Text as usize] - TEXT_ADDRESS) as usize],
            data: vec![0; (layout.ends[Section::Data as usize] - DATA_SEGMENT) as usize],
            bases: bases(objects, &patches)?,
        };
        for (object, placement) in objects.iter().zip(&layout.placements) {
            image.add(placement.bases[Section::Text as usize], object.module.text);
            image.add(placement.bases[Section::Data as usize], object.module.data);
        }
        for patch in &patches {
            image.apply(patch).with_context(|| {
                let target = match patch.relocation.target {
                    Target::Symbol(index) => patch.object.module.symbols[index as usize].name.into(),
                    _ => format!("#{:x}", patch.value),
                };
                format!(
                    "{}: {target} is unaligned or too far for a relative address; use LDA, GO or PUSHGO",
                    patch.object.name
                )
            })?;
        }
        Ok(image)
    }

    pub fn first_global(&self) -> usize {
        FIRST_FIXED_GLOBAL - self.bases.len()
    }

    /// Fields that the linker fills are zero, so everything is combined by or.
    fn add(&mut self, address: u64, bytes: &[u8]) {
        let place = match address.checked_sub(DATA_SEGMENT) {
            Some(offset) => &mut self.data[offset as usize..],
            None => &mut self.text[(address - TEXT_ADDRESS) as usize..],
        };
        place
            .iter_mut()
            .zip(bytes)
            .for_each(|(old, new)| *old |= new);
    }

    fn lead(&mut self, from: u64, to: u64, reach: Reach) -> Option<()> {
        let bits = reach.bits(from, to).filter(|_| to.is_multiple_of(4))?;
        self.add(from, &bits.to_be_bytes());
        Some(())
    }

    /// `None` if the target is out of reach.
    fn apply(
        &mut self,
        &Patch {
            placement,
            relocation,
            value,
            ..
        }: &Patch,
    ) -> Option<()> {
        let address = placement.bases[relocation.section as usize] + u64::from(relocation.offset);
        match relocation.kind {
            Kind::Octa => self.add(address, &value.to_be_bytes()),
            Kind::Based => {
                let index = self.bases.partition_point(|&base| base <= value) - 1;
                let [high, low] = ((value - self.bases[index]) as u16).to_be_bytes();
                self.add(
                    address,
                    &[
                        0,
                        0,
                        high,
                        low,
                        0,
                        0,
                        (self.first_global() + index) as u8,
                        0,
                    ],
                );
            }
            Kind::Relative(reach) => self.lead(address, value, reach)?,
            Kind::Call if self.lead(address, value, Reach::Branch).is_some() => {}
            Kind::Call => {
                let Target::Symbol(symbol) = relocation.target else {
                    return None;
                };
                let &veneer = placement.veneers.get(&(symbol, relocation.addend))?;
                self.add(veneer, &[Operation::Jmp as u8]);
                self.lead(veneer, value, Reach::Jump)?;
                self.lead(address, veneer, Reach::Branch)?;
            }
        }
        Some(())
    }
}

//! Assembling to an object. Whatever the assembler cannot fill in is left to the linker.

use super::Assembler;
use super::expression::Operand;
use super::instruction::TOO_FAR;
use super::report::{Place, Result, fault, quote};
use super::symbols::{Base, Reference, SymbolId, Value};
use crate::object::{Definition, Kind, Object, Relocation, Section, SourceLine, Symbol, Target};
use crate::relative::Reach;
use oldiron_toolkit::diagnostic::Severity;

/// Of text and of data: as far as a `JMP` reaches.
const LARGEST_SECTION_MB: u64 = 64;
const LARGEST_BSS_MB: u64 = 1 << 20;
/// Symbols that start so are neither listed in the object nor looked for in others.
const PRIVATE: &[u8] = b"L:";

#[derive(Default)]
pub(super) struct Sections {
    /// Text and data. They are shorter than their sizes when they end in zeros.
    images: [Vec<u8>; 2],
    sizes: [u64; 3],
    pub references: Vec<(Reference, Value)>,
    pub lines: Vec<SourceLine>,
}

pub(super) fn section_of(location: Value) -> Section {
    match location.base {
        Base::Section(section) => section,
        _ => unreachable!("an object's location is always in a section"),
    }
}

impl Sections {
    /// Makes `location` the end of its section. `offset` is where to point if it cannot be.
    pub fn extend_to(&mut self, location: Value, offset: usize) -> Result<()> {
        let section = section_of(location);
        let limit = if section == Section::Bss {
            LARGEST_BSS_MB
        } else {
            LARGEST_SECTION_MB
        };
        if location.number > limit << 20 {
            return fault(offset, format!("the section would grow past {limit} MB"));
        }
        self.sizes[section as usize] = location.number;
        Ok(())
    }

    pub fn emit(&mut self, at: Value, bytes: &[u8], offset: usize) -> Result<()> {
        let Some(image) = self.images.get_mut(section_of(at) as usize) else {
            return fault(
                offset,
                "BSS holds only space; write LOC @+size, or go to DATA",
            );
        };
        image.resize(at.number as usize, 0);
        image.extend_from_slice(bytes);
        Ok(())
    }

    pub fn size(&self, section: Section) -> u64 {
        self.sizes[section as usize]
    }

    /// Puts the text that follows down to the line of `place`.
    pub fn mark_line(&mut self, place: Place) {
        let offset = self.size(Section::Text) as u32;
        self.lines.pop_if(|last| last.offset == offset);
        self.lines.push(SourceLine {
            offset,
            file: place.file,
            number: place.line,
        });
    }
}

impl<'a> Assembler<'a> {
    pub(super) fn declare_global(&mut self, operand: Operand) -> Result<()> {
        let is_public = |&id: &SymbolId| {
            !self.symbols[id].is_local_label && !self.symbols[id].name.starts_with(PRIVATE)
        };
        let Some(id) = operand.symbol.filter(is_public) else {
            return fault(
                operand.offset,
                "GLOBAL takes names, other than those that start with L:",
            );
        };
        self.symbols[id].global = Some(self.place(operand.offset));
        Ok(())
    }

    pub(super) fn common(&mut self, label: &'a [u8], offset: usize, size: Operand) -> Result<()> {
        if label.first().is_none_or(u8::is_ascii_digit) || size.value.base == Base::Register {
            return fault(offset, "write COMMON with a name as its label, and a size");
        }
        let (id, bytes) = (self.symbols.named(label, offset)?, self.known(size)?);
        if self.symbols[id].is_defined() {
            return fault(offset, format!("{} is already defined", quote(label)));
        }
        self.symbols[id].common_size = self.symbols[id].common_size.max(Some(bytes));
        self.declare_global(Operand {
            symbol: Some(id),
            offset,
            ..size
        })
    }

    /// The object's relocations, and which symbols they need from elsewhere. A relative address
    /// within one section is filled in instead.
    fn relocations(&mut self, sections: &mut Sections) -> (Vec<Relocation>, Vec<bool>) {
        let (mut relocations, mut is_needed) = (Vec::new(), vec![false; self.symbols.all.len()]);
        for (Reference { at, kind, place }, mut value) in std::mem::take(&mut sections.references) {
            if let Base::Future(id) = value.base {
                let later = self.symbols[id].value;
                value = Value {
                    number: later.number.wrapping_add(value.number),
                    ..later
                };
            }
            let reach = match kind {
                Kind::Relative(reach) => Some(reach),
                Kind::Call => Some(Reach::Branch),
                Kind::Octa | Kind::Based => None,
            };
            let target = match (value.base, reach) {
                _ if self.has_given_up() => break,
                (base, Some(reach)) if base == at.base => {
                    let image = sections.images.get_mut(section_of(at) as usize);
                    let tetra = image
                        .and_then(|image| image.get_mut(at.number as usize..)?.first_chunk_mut());
                    match (reach.bits(at.number, value.number), tetra) {
                        _ if !value.number.is_multiple_of(4) => Err(
                            "the target is not a multiple of 4; put ALIGN 4 before its label"
                                .into(),
                        ),
                        (None, _) => Err(TOO_FAR.into()),
                        (Some(bits), Some(tetra)) => {
                            *tetra = (u32::from_be_bytes(*tetra) | bits).to_be_bytes();
                            continue;
                        }
                        (_, None) => continue,
                    }
                }
                (Base::Pure, _) => Ok(Target::Absolute),
                (Base::Section(section), _) => Ok(Target::Section(section)),
                (Base::Register, _) => {
                    Err("this turns out to be a register; define it above this line".into())
                }
                (Base::Future(id), _) if self.is_private(id) => Err(self.symbols.undefined(id)),
                (Base::Future(id), _) => {
                    is_needed[id.0 as usize] = true;
                    Ok(Target::Symbol(id.0))
                }
            };
            match target {
                Ok(target) => {
                    let (section, offset, addend) =
                        (section_of(at), at.number as u32, value.number as i64);
                    relocations.push(Relocation {
                        section,
                        offset,
                        kind,
                        target,
                        addend,
                    });
                }
                Err(message) => self.report(Severity::Error, place, message),
            }
        }
        (relocations, is_needed)
    }

    fn is_private(&self, id: SymbolId) -> bool {
        self.symbols[id].is_local_label || self.symbols[id].name.starts_with(PRIVATE)
    }

    /// What the object says of a symbol, if anything.
    fn definition(&mut self, id: SymbolId, is_needed: bool) -> Option<Definition> {
        let symbol = &self.symbols[id];
        let definition = match (symbol.value, symbol.global, symbol.common_size) {
            _ if self.is_private(id) => return None,
            (.., Some(size)) => Definition::Common(size),
            (
                Value {
                    base: Base::Section(section),
                    number,
                },
                ..,
            ) => Definition::In(section, number),
            (
                Value {
                    base: Base::Pure,
                    number,
                },
                Some(_),
                _,
            ) => Definition::Absolute(number),
            (
                Value {
                    base: Base::Register,
                    ..
                },
                Some(place),
                _,
            ) => {
                self.report(Severity::Error, place, "a register cannot be GLOBAL".into());
                return None;
            }
            _ => return is_needed.then_some(Definition::External),
        };
        Some(definition)
    }

    pub(super) fn finish_object(&mut self, mut sections: Sections) -> Vec<u8> {
        let (mut relocations, is_needed) = self.relocations(&mut sections);
        let definitions: Vec<_> = (0..)
            .zip(is_needed)
            .map(|(id, is_needed)| self.definition(SymbolId(id), is_needed))
            .collect();
        let (mut symbols, mut indices) = (Vec::new(), Vec::new());
        for (symbol, definition) in self.symbols.all.iter().zip(definitions) {
            indices.push(symbols.len() as u32);
            let Some(definition) = definition else {
                continue;
            };
            let Ok(name) = str::from_utf8(&symbol.name) else {
                self.report_on_file(format!("the name {} is not in UTF-8", quote(&symbol.name)));
                return Vec::new();
            };
            symbols.push(Symbol {
                name,
                definition,
                global: symbol.global.is_some(),
            });
        }
        for relocation in &mut relocations {
            if let Target::Symbol(index) = &mut relocation.target {
                *index = indices[*index as usize];
            }
        }
        for (image, size) in sections.images.iter_mut().zip(sections.sizes) {
            image.resize(size as usize, 0);
        }
        let object = Object {
            text: &sections.images[Section::Text as usize],
            data: &sections.images[Section::Data as usize],
            bss: sections.size(Section::Bss),
            highest_local: self.highest_local,
            symbols,
            relocations,
            files: if sections.lines.is_empty() {
                Vec::new()
            } else {
                self.files.clone()
            },
            lines: sections.lines,
        };
        object.encode()
    }
}

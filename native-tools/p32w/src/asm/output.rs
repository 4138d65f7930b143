//! What an assembly produces: the object, and the listing.

use super::symbols::{Base, Entry, Part};
use super::{Assembler, Line};
use crate::{Object, Relocation, Section, Symbol};
use oldiron_toolkit::archive::member_name;
use oldiron_toolkit::diagnostic::{Diagnostic, Diagnostics, MOST_REPORTED};
use std::ops::Range;

/// A line of the listing, whose bytes are not final yet.
pub(super) struct Listed {
    pub line: Line,
    pub section: Section,
    pub addresses: Range<u32>,
    pub as_words: bool,
}

impl Assembler<'_> {
    pub(super) fn object(&self, source: &str) -> Result<Vec<u8>, Diagnostics> {
        let (mut symbols, mut errors) = (Vec::new(), Vec::new());
        for (name, &Entry { value, global, .. }) in self.symbols.listed() {
            let fits = value.part == Part::Whole && (-1 << 31..1 << 32).contains(&value.offset);
            let mut symbol = Symbol {
                name,
                section: None,
                value: value.offset as u32,
                global,
            };
            match value.base {
                Base::Undefined(_) if global => {
                    errors.push(format!(".global {name} is not defined"))
                }
                _ if global && !fits => {
                    errors.push(format!(".global {name} is not a 32-bit value"))
                }
                Base::Absolute if global => symbols.push(symbol),
                Base::Section(section) => {
                    symbol.section = Some(section);
                    symbols.push(symbol);
                }
                Base::Absolute | Base::Undefined(_) => {}
            }
        }
        if !errors.is_empty() {
            let errors = errors.into_iter().take(MOST_REPORTED);
            return Err(Diagnostics(
                errors
                    .map(|error| Diagnostic::of_file(source, error))
                    .collect(),
            ));
        }
        symbols.sort_unstable_by_key(|symbol| symbol.name);
        let relocations = self.references.iter().map(|reference| Relocation {
            section: reference.section,
            offset: reference.address,
            kind: reference.kind,
            target: match reference.target {
                Base::Section(section) => section.name(),
                Base::Undefined(number) => self.symbols.name(number),
                Base::Absolute => unreachable!("a number needs no relocation"),
            },
            addend: reference.addend,
        });
        let object = Object {
            source: member_name(source),
            text: &self.images[0],
            data: &self.images[1],
            bss: self.bss,
            alignments: [4; 3],
            symbols,
            relocations: relocations.collect(),
        };
        Ok(object.encode())
    }

    pub(super) fn listing(&self) -> String {
        let row = |listed: &Listed| {
            let Range { start, end } = listed.addresses;
            let image = self.images.get(listed.section as usize);
            let bytes = image.map_or(&[][..], |image| &image[start as usize..end as usize]);
            let shown: Vec<_> = if listed.as_words {
                let words = bytes
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&word| u32::from_le_bytes(word));
                words.map(|word| format!("{word:08X}")).collect()
            } else {
                bytes
                    .iter()
                    .take(8)
                    .map(|byte| format!("{byte:02X}"))
                    .collect()
            };
            let address = if bytes.is_empty() {
                String::new()
            } else {
                format!("{start:08X}")
            };
            let text = listed
                .line
                .of(&self.sources[usize::from(listed.line.source)].text);
            format!("{address:8}  {:17}  {text}\n", shown.join(" "))
        };
        self.listed.iter().map(row).collect()
    }
}

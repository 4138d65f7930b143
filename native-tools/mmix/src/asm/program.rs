//! Assembling straight to a `.mmo` file. Future references are left to the loader.

use super::Assembler;
use super::instruction::{TOO_FAR, UNALIGNED};
use super::listing::Listing;
use super::report::{Place, quote};
use super::symbols::{Base, Symbol, SymbolId, Value};
use crate::mmo::{Equivalent, Trie, Writer};
use crate::object::Kind;
use crate::relative::Reach;
use oldiron_mmix_isa::DATA_SEGMENT;
use oldiron_toolkit::diagnostic::Severity;

pub(super) struct Program {
    writer: Writer,
    /// The tetra being filled.
    partial: Option<[u8; 4]>,
    /// Between `BSPEC` and `ESPEC`: how many bytes there have been.
    pub special: Option<u64>,
    /// The first statement that the loader will put in the wrong place.
    misplaced: Option<Place>,
}

/// What the assembler tells a `Program` about the bytes that it hands over.
pub(super) struct Context<'a, 'b> {
    pub location: u64,
    pub place: Place,
    pub file_name: &'a [u8],
    pub listing: &'b mut Listing<'a>,
}

impl Program {
    pub fn new(created: u32) -> Self {
        Self {
            writer: Writer::new(created),
            partial: None,
            special: None,
            misplaced: None,
        }
    }

    pub fn flush(&mut self, context: &mut Context) {
        if let Some(tetra) = self.partial.take() {
            self.writer.tetra(tetra);
            context
                .listing
                .show_bytes(self.special.is_none().then_some(context.location));
        }
    }

    pub fn seek(&mut self, context: &mut Context) {
        self.flush(context);
        self.writer.seek(context.location);
    }

    fn mark_source(&mut self, context: &Context) {
        self.writer
            .source_file(context.place.file, context.file_name);
        self.writer.source_line(context.place.line);
    }

    pub fn begin_special(&mut self, kind: u16, context: &mut Context) {
        self.seek(context);
        self.mark_source(context);
        self.writer.special(kind);
        self.special = Some(0);
    }

    /// `bytes` lie within one tetra. The last `unknown` of them are a future reference.
    pub fn emit(&mut self, bytes: &[u8], unknown: usize, context: &mut Context) {
        let size = bytes.len() as u64;
        let position = if let Some(count) = self.special {
            let position = count.next_multiple_of(size);
            if position / 4 != count / 4 {
                self.flush(context);
            }
            self.special = Some(position + size);
            // Knuth's assembler counts special data as loaded, and the same bytes need the same count.
            self.writer.is_astray = true;
            position
        } else {
            if context.location / 4 != self.writer.location / 4 {
                self.seek(context);
            }
            if self.writer.is_astray {
                self.misplaced.get_or_insert(context.place);
            }
            if self.partial.is_none() && context.location < DATA_SEGMENT {
                self.mark_source(context);
            }
            context.location
        };
        let start = (position % 4) as usize;
        self.partial.get_or_insert_default()[start..][..bytes.len()].copy_from_slice(bytes);
        context.listing.note_bytes(start, bytes, unknown);
        if start + bytes.len() == 4 {
            self.flush(context);
        }
    }
}

fn equivalent(symbol: &Symbol) -> Equivalent {
    match symbol.value {
        Value {
            base: Base::Register,
            number,
        } => Equivalent::Register(number as u8),
        Value {
            base: Base::Future(_),
            ..
        } => Equivalent::Undefined,
        Value { number, .. } => Equivalent::Number(number),
    }
}

impl Assembler<'_> {
    /// Has the loader complete the references to a symbol that has just been defined.
    pub(super) fn resolve(&mut self, id: SymbolId, value: Value) {
        for reference in std::mem::take(&mut self.symbols[id].references)
            .into_iter()
            .rev()
        {
            if value.base == Base::Register {
                let name = quote(&self.symbols[id].name);
                let message = format!(
                    "{name} turns out to be a register, on line {}; an address belongs here",
                    self.line.line
                );
                return self.report(Severity::Error, reference.place, message);
            }
            let reach = if let Kind::Relative(reach) = reference.kind {
                reach
            } else {
                Reach::Branch
            };
            let (from, to) = (reference.at.number, value.number);
            let bits = reach.bits(from, to);
            if reference.kind != Kind::Octa && bits.is_none() {
                self.report(Severity::Error, reference.place, TOO_FAR.into());
            } else if reference.kind != Kind::Octa && !to.is_multiple_of(4) {
                self.report(Severity::Warning, reference.place, UNALIGNED.into());
            }
            self.with_program(|program, context| {
                context.location = to;
                program.seek(context);
                match reference.kind {
                    Kind::Octa => program.writer.fix_octa(from),
                    _ => program
                        .writer
                        .fix_relative(bits.unwrap_or_default(), reach as u8),
                }
            });
        }
    }

    pub(super) fn finish_program(&mut self, mut program: Program) -> Vec<u8> {
        for id in (0..self.symbols.all.len() as u32).map(SymbolId) {
            let symbol = &self.symbols[id];
            match symbol.references.first() {
                _ if symbol.is_defined() || symbol.is_excused || self.has_given_up() => {}
                Some(first) => {
                    self.report(Severity::Error, first.place, self.symbols.undefined(id))
                }
                None if id == self.symbols.main => self.report_on_file(self.symbols.undefined(id)),
                None => {}
            }
        }
        let (local, global) = (self.highest_local, 255 - self.globals.len());
        if usize::from(local) >= global {
            self.report_on_file(format!(
                "LOCAL keeps ${local} local, but GREG has made everything from ${global} global"
            ));
        }
        if let Some(place) = program.misplaced {
            let message = "this will be loaded at the wrong address, as it is with Knuth's assembler; \
                           put the LOC that follows ESPEC before the BSPEC";
            // It has no row in the listing.
            let listing = std::mem::take(&mut self.listing);
            self.report(Severity::Warning, place, message.into());
            self.listing = listing;
        }
        if let Some(tetra) = program.partial {
            program.writer.tetra(tetra);
        }
        let mut trie = Trie::new();
        for symbol in self
            .symbols
            .all
            .iter()
            .filter(|symbol| !symbol.is_local_label)
        {
            trie.insert(&symbol.name, equivalent(symbol), symbol.serial);
        }
        let start = self.symbols[self.symbols.main].value.number;
        let globals: Vec<u64> = self.globals.iter().rev().copied().chain([start]).collect();
        program.writer.finish(&globals, &trie)
    }

    pub(super) fn list_symbols(&mut self) {
        let mut symbols: Vec<_> = self
            .symbols
            .all
            .iter()
            .filter(|symbol| symbol.serial != 0)
            .collect();
        symbols.sort_unstable_by_key(|symbol| &symbol.name);
        let text = &mut self.listing.text;
        text.extend(b"\nSymbol table:\n");
        for symbol in symbols {
            let value = match equivalent(symbol) {
                Equivalent::Number(number) => format!("#{number:016x}"),
                Equivalent::Register(number) => format!("${number:03}"),
                Equivalent::Undefined if symbol.references.is_empty() => continue,
                Equivalent::Undefined => "?".into(),
            };
            text.extend(
                [
                    b" ",
                    &*symbol.name,
                    format!(" = {value} ({})\n", symbol.serial).as_bytes(),
                ]
                .concat(),
            );
        }
    }
}

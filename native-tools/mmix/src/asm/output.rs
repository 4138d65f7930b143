//! The location counter, and the way from it to either kind of output.

use super::Assembler;
use super::expression::Operand;
use super::program::{Context, Program};
use super::report::{Result, fault};
use super::sections::Sections;
use super::symbols::{Base, Reference, Value};
use crate::object::{Kind, Section};

const MOST_REFERENCES: usize = 4_000_000;

pub(super) enum Output {
    Program(Box<Program>),
    Object(Sections),
}

impl Assembler<'_> {
    /// Does nothing when making an object.
    pub(super) fn with_program(&mut self, action: impl FnOnce(&mut Program, &mut Context)) {
        let place = self.place(self.statement_start);
        if let Output::Program(program) = &mut self.output {
            let (location, listing) = (self.location.number, &mut self.listing);
            action(
                program,
                &mut Context {
                    location,
                    place,
                    file_name: self.files[usize::from(place.file)],
                    listing,
                },
            );
        }
    }

    pub(super) fn is_special(&self) -> bool {
        matches!(&self.output, Output::Program(program) if program.special.is_some())
    }

    pub(super) fn begin_special(&mut self, kind: u16) -> Result<()> {
        if self.options.relocatable {
            return fault(self.statement_start, "an object cannot hold special data");
        }
        self.with_program(|program, context| program.begin_special(kind, context));
        Ok(())
    }

    pub(super) fn end_special(&mut self) {
        self.with_program(|program, context| {
            program.special = None;
            program.flush(context);
        });
    }

    pub(super) fn switch_to(&mut self, section: Section) {
        if let Output::Object(sections) = &self.output {
            self.location = Value {
                base: Base::Section(section),
                number: sections.size(section),
            };
        }
    }

    pub(super) fn move_to(&mut self, location: Value, offset: usize) -> Result<()> {
        if let Output::Object(sections) = &mut self.output {
            if location.base != self.location.base || location.number < self.location.number {
                return fault(
                    offset,
                    "in an object, LOC can only move forward in its section, as LOC @+8 does",
                );
            }
            sections.extend_to(location, offset)?;
        }
        self.location.number = location.number;
        Ok(())
    }

    fn advance(&mut self, size: u64) -> Result<()> {
        self.move_to(
            Value {
                number: self.location.number.wrapping_add(size),
                ..self.location
            },
            self.statement_start,
        )
    }

    pub(super) fn align(&mut self, size: u64) -> Result<()> {
        self.advance(self.location.number.wrapping_neg() & (size - 1))
    }

    /// `bytes` lie within one tetra. The last `unknown` of them are filled in later.
    pub(super) fn emit(&mut self, bytes: &[u8], unknown: usize) -> Result<()> {
        if let Output::Object(sections) = &mut self.output {
            sections.emit(self.location, bytes, self.statement_start)?;
            let start = (self.location.number % 4) as usize;
            self.listing.note_bytes(start, bytes, unknown);
            if start + bytes.len() == 4 {
                self.listing.show_bytes(Some(self.location.number));
            }
        }
        self.with_program(|program, context| program.emit(bytes, unknown, context));
        if self.is_special() {
            Ok(())
        } else {
            self.advance(bytes.len() as u64)
        }
    }

    /// Notes that what is emitted next waits for the value of `operand`.
    pub(super) fn refer(&mut self, operand: Operand, kind: Kind) -> Result<()> {
        self.references += 1;
        if self.references > MOST_REFERENCES {
            return fault(
                operand.offset,
                format!("there are more than {MOST_REFERENCES} references to fill in"),
            );
        }
        let reference = Reference {
            at: self.location,
            kind,
            place: self.place(operand.offset),
        };
        match (&mut self.output, operand.value.base) {
            (Output::Object(sections), _) => sections.references.push((reference, operand.value)),
            (Output::Program(_), Base::Future(id)) => self.symbols[id].references.push(reference),
            (Output::Program(_), _) => unreachable!("a program has no sections to refer to"),
        }
        Ok(())
    }
}

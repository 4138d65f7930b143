//! Labels and pseudo-operations.

use super::Assembler;
use super::blanks::{blank_message, is_finished};
use super::expression::Operand;
use super::fields::{Fields, is_in_name, skip};
use super::operations::{Opcode, Wanted};
use super::report::{Result, fault, quote};
use super::symbols::{Base, SymbolId, Value};
use std::ops::Range;

/// `$0` to `$32` are local in every program.
const MOST_GLOBALS: usize = 254 - 32;

impl<'a> Assembler<'a> {
    /// Assembles each statement of a line.
    pub(super) fn statements(&mut self, line: Range<usize>, operands: &mut Vec<Operand>) {
        let (text, mut start) = (&self.text[..line.end], line.start);
        while start < line.end && !self.has_given_up() {
            let (outcome, rest) = match Fields::read(text, start, self.options.relocatable) {
                Ok(fields) => (self.statement(text, &fields, operands), fields.rest),
                Err(fault) => (Err(fault), line.end),
            };
            if outcome.is_err() {
                self.excuse(start);
            }
            self.check(outcome);
            if self
                .options
                .width
                .is_some_and(|width| self.statement_end > line.start + width)
            {
                self.warn(
                    self.statement_end,
                    "the instruction runs past the width that -b allows",
                );
            }
            start = if text.get(rest) == Some(&b';') {
                rest + 1
            } else {
                line.end
            };
        }
    }

    /// Keeps an error in the statement at `start` from causing more where its label is used.
    fn excuse(&mut self, start: usize) {
        let id = match &self.text[start..skip(self.text, start, is_in_name)] {
            [] => None,
            [digit @ b'0'..=b'9', ..] => self.symbols.forward[usize::from(digit - b'0')],
            label => self.symbols.named(label, start).ok(),
        };
        if let Some(id) = id {
            self.symbols[id].is_excused = true;
        }
    }

    fn statement(
        &mut self,
        text: &'a [u8],
        fields: &Fields,
        operands: &mut Vec<Operand>,
    ) -> Result<()> {
        let (start, mut label) = (fields.label.start, &text[fields.label.clone()]);
        let name = || quote(&text[fields.name.clone()]);
        let Some(opcode) = fields.opcode else {
            if !label.is_empty() {
                let label = quote(label);
                self.warn(start, format!("{label} is ignored, as no operation follows it; add IS @ to make it a label"));
            }
            return Ok(());
        };
        (self.opcode, self.statement_start, self.statement_end) =
            (opcode, fields.name.start, fields.operands.end);
        if self.is_special()
            && (opcode.is_instruction() || matches!(opcode, Opcode::Loc | Opcode::Bspec))
        {
            return fault(
                fields.name.start,
                format!("{} cannot come between BSPEC and ESPEC", name()),
            );
        }
        if !label.is_empty() && !opcode.takes_label() {
            self.warn(
                start,
                format!("{} takes no label, so this one is ignored", name()),
            );
            label = &[];
        }
        self.check_blank(text, fields)?;
        self.align(opcode.alignment())?;
        operands.clear();
        self.operands(fields.operands.clone(), operands)?;
        let (counts, usage) = opcode.usage();
        if !counts.contains(&operands.len()) {
            let message = format!("{} takes {usage}", name());
            if operands.len() < *counts.start() && !is_finished(&text[fields.rest..]) {
                return fault(
                    fields.operands.end,
                    format!("{message}; {}", blank_message(text, fields)),
                );
            }
            return fault(fields.operands.start, message);
        }

        let first = operands[0];
        let value = match opcode {
            Opcode::Common => return self.common(label, start, first),
            Opcode::Is => self.defined(first)?,
            Opcode::Greg => self.allocate_global(first)?,
            _ => self.location,
        };
        if !label.is_empty() {
            self.label(label, start, value, operands)?;
        }
        self.perform(opcode, operands, value)
    }

    fn defined(&self, operand: Operand) -> Result<Value> {
        if let Base::Future(_) = operand.value.base {
            self.known(operand)?;
        }
        Ok(operand.value)
    }

    fn allocate_global(&mut self, operand: Operand) -> Result<Value> {
        if self.options.relocatable {
            return fault(
                self.statement_start,
                "an object has no GREG: the linker finds base registers, and $231 to $255 are global",
            );
        }
        let value = self.known(operand)?;
        if operand.value.base == Base::Register {
            self.field(operand, Wanted::Number, 1)?;
        }
        let shared = self
            .globals
            .iter()
            .position(|&base| base == value && value != 0);
        if shared.is_none() {
            if self.globals.len() == MOST_GLOBALS {
                return fault(
                    self.statement_start,
                    format!("there are only {MOST_GLOBALS} registers for GREG"),
                );
            }
            self.globals.push(value);
        }
        Ok(Value {
            base: Base::Register,
            number: 254 - shared.unwrap_or(self.globals.len() - 1) as u64,
        })
    }

    fn label(
        &mut self,
        label: &'a [u8],
        offset: usize,
        value: Value,
        operands: &mut [Operand],
    ) -> Result<()> {
        if let &[digit @ b'0'..=b'9', _] = label {
            let digit = usize::from(digit - b'0');
            self.symbols.backward[digit] = value;
            if let Some(id) = self.symbols.forward[digit].take() {
                self.define(id, offset, value)?;
                // In this very statement, 2F means the 2H after this one.
                for operand in operands
                    .iter_mut()
                    .filter(|operand| operand.value.base == Base::Future(id))
                {
                    operand.value.base = Base::Future(self.symbols.ahead(label, offset)?);
                }
            }
        } else {
            let id = self.symbols.named(label, offset)?;
            self.define(id, offset, value)?;
            for operand in operands
                .iter_mut()
                .filter(|operand| operand.value.base == Base::Future(id))
            {
                operand.value = Value {
                    number: value.number.wrapping_add(operand.value.number),
                    ..value
                };
            }
        }
        match (self.opcode, value) {
            (
                Opcode::Is,
                Value {
                    base: Base::Register,
                    number,
                },
            ) => self.listing.row(format_args!("(${number:03})")),
            (Opcode::Is | Opcode::Loc, _) => {
                self.listing.row(format_args!("({:016x})", value.number))
            }
            _ => {}
        }
        Ok(())
    }

    fn define(&mut self, id: SymbolId, offset: usize, value: Value) -> Result<()> {
        let symbol = &self.symbols[id];
        let is_predefined = symbol.is_defined() && symbol.serial == 0;
        if is_predefined && symbol.is_used && symbol.value != value {
            let name = quote(&symbol.name);
            self.warn(
                offset,
                format!("{name} is redefined after its standard value has been used"),
            );
            self.symbols.number(id);
        } else if is_predefined && !symbol.is_used {
            self.symbols.number(id);
        } else if symbol.is_defined() && symbol.value != value || symbol.common_size.is_some() {
            return fault(
                offset,
                format!("{} is already defined", quote(&symbol.name)),
            );
        }
        self.symbols[id].value = value;
        self.resolve(id, value);
        Ok(())
    }

    /// `value` is what a label on the statement would get.
    fn perform(&mut self, opcode: Opcode, operands: &[Operand], value: Value) -> Result<()> {
        let first = operands[0];
        match opcode {
            Opcode::Machine(_) | Opcode::Set | Opcode::Lda => self.instruction(opcode, operands)?,
            Opcode::Data(size) => operands
                .iter()
                .try_for_each(|&operand| self.datum(operand, size))?,
            Opcode::Is | Opcode::Common => {}
            Opcode::Loc => self.move_to(self.defined(first)?, first.offset)?,
            Opcode::Prefix => match first.symbol.map(|id| &self.symbols[id]) {
                Some(symbol) if !symbol.is_local_label => {
                    self.symbols.prefix = symbol.name.to_vec();
                    if first.value.base == Base::Register {
                        self.warn(first.offset, "this prefix is also the name of a register");
                    }
                }
                _ => {
                    return fault(
                        first.offset,
                        "PREFIX takes a name, such as Sort: or a lone colon",
                    );
                }
            },
            Opcode::Greg => match first.value.number {
                0 => self.listing.row(format_args!("(${:03})", value.number)),
                base => {
                    self.listing
                        .row(format_args!("(${:03}=#{:08x}", value.number, base >> 32));
                    self.listing
                        .row(format_args!("{:9}{:08x})", "", base as u32));
                }
            },
            Opcode::Local => {
                let register = self.field(first, Wanted::Register, 1)? as u8;
                self.highest_local = self.highest_local.max(register);
                self.listing.row(format_args!("(${register:03})"));
            }
            Opcode::Bspec => {
                let kind = self.field(first, Wanted::Either, 2)? as u16;
                self.begin_special(kind)?;
            }
            Opcode::Espec => {
                self.known(first)?;
                self.end_special();
            }
            Opcode::Section(section) => self.switch_to(section),
            Opcode::Global => operands
                .iter()
                .try_for_each(|&operand| self.declare_global(operand))?,
            Opcode::Align => match self.known(first)? {
                size @ (1 | 2 | 4 | 8) => self.align(size)?,
                _ => return fault(first.offset, "ALIGN takes 1, 2, 4 or 8"),
            },
        }
        Ok(())
    }
}

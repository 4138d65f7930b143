//! Names, labels and operands, in each assembler's spelling.

use crate::code::Operand;
use crate::{Line, Unit, emit};
use oldiron_c_ir::{Linkage, SymbolId};

pub struct Syntax {
    /// What starts a name that stays out of the symbol table.
    pub private: &'static str,
    /// The directive that exports a name.
    pub export: &'static str,
    /// What follows a label on a line of its own.
    pub after_label: &'static str,
    /// A C name, changed if it means something to the assembler.
    pub symbol: fn(&str) -> String,
    pub register: fn(u32) -> String,
}

impl Unit {
    pub fn name(&self, id: SymbolId) -> String {
        let symbol = self.symbol(id);
        match symbol.linkage {
            Linkage::Anonymous => format!("{}S{}", self.syntax.private, id.0),
            _ => (self.syntax.symbol)(&symbol.name),
        }
    }

    pub fn address(&self, id: SymbolId, offset: i32) -> String {
        match offset {
            0 => self.name(id),
            _ => format!("{}{offset:+}", self.name(id)),
        }
    }

    pub fn define(&mut self, id: SymbolId) {
        if self.symbol(id).linkage == Linkage::External {
            emit!(self, "\t{} {}", self.syntax.export, self.name(id));
        }
        emit!(self, "{}{}", self.name(id), self.syntax.after_label);
    }

    /// One of the current function's labels.
    pub fn label(&self, label: u32) -> String {
        format!("{}{}", self.syntax.private, self.first_label + label)
    }

    pub fn place_label(&mut self, label: u32) {
        emit!(self, "{}{}", self.label(label), self.syntax.after_label);
    }

    pub fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Reg(reg) => (self.syntax.register)(reg.0),
            Operand::Fixed(number) => (self.syntax.register)(number.into()),
            Operand::Int(n) => n.to_string(),
            Operand::Symbol(id, offset) => self.address(id, offset),
            Operand::Table(block) => self.label(Line::table_label(block)),
            Operand::Frame(..) | Operand::Spilled(_) => unreachable!("only a move takes these"),
        }
    }
}

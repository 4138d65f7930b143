//! Prints functions and variables for `p32asm`.
//!
//! From its top, a frame has the return address, the caller's r14, the locals, the saved registers
//! and the arguments of calls. A function that calls nothing leaves r14 alone.

use crate::select::SIGNED;
use crate::{FAR, FLOATING_PRINTF};
use oldiron_c_ir::{Contents, Data, Reg};
use oldiron_c_risc::code::{Area, Op, Operand, Place};
use oldiron_c_risc::{Finished, Line, Piece, Syntax, Unit, emit};

const NAMES: [&str; 16] = [
    "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
    "sp",
];
const SCRATCH: &str = NAMES[FAR as usize];
/// So many returns each have their own copy of the code that leaves.
const MOST_EXITS: usize = 4;

pub const SYNTAX: Syntax = Syntax {
    private: ".L",
    export: ".global",
    after_label: ":",
    symbol: |name| {
        let mut registers = NAMES.iter().chain(&["r15", "zero"]);
        match registers.any(|register| register.eq_ignore_ascii_case(name)) {
            true => format!("_C_{name}"),
            false => name.into(),
        }
    },
    register: |number| register(Reg(number)).into(),
};

fn register(reg: Reg) -> &'static str {
    NAMES[reg.index()]
}

struct Printer<'a> {
    unit: &'a mut Unit,
    function: &'a Finished<'a>,
    is_linked: bool,
    /// From the stack pointer: the start of the locals, and the return address.
    locals: i64,
    size: i64,
}

pub fn function(unit: &mut Unit, function: &Finished) {
    let frame = &function.frame;
    let is_linked = !function.is_leaf || frame.grows;
    let locals = frame.outgoing + 4 * function.saved.len() as i64;
    emit!(unit, "\n\t.text");
    unit.define(function.symbol);
    let mut printer = Printer {
        unit,
        function,
        is_linked,
        locals,
        size: locals + frame.locals + 4 * i64::from(is_linked),
    };
    printer.enter();
    let mut returns = 0;
    for line in &function.lines {
        match *line {
            Line::Label(label) => printer.unit.place_label(label),
            Line::Op(op) => printer.op(op),
            Line::Jump(to) => emit!(printer.unit, "\tjmp {}", printer.unit.label(to)),
            Line::Branch {
                form, operands, to, ..
            } => {
                let [a, b] = operands.map(|each| printer.unit.operand(each));
                emit!(
                    printer.unit,
                    "\t{form} {a}, {b}, {}",
                    printer.unit.label(to)
                );
            }
            Line::Table(through, label, ref targets) => {
                emit!(printer.unit, "\tjr {}", register(through));
                printer.unit.place_label(label);
                for &to in targets {
                    emit!(printer.unit, "\t.word {}", printer.unit.label(to));
                }
            }
            Line::Return { .. } => {
                returns += 1;
                printer.leave(returns);
            }
        }
    }
}

impl Printer<'_> {
    /// `spare` is changed if the number is large.
    fn add(&mut self, dst: &str, base: &str, n: i64, spare: &str) {
        if !SIGNED.contains(&n) {
            emit!(self.unit, "\tli {spare}, {}", n as i32);
            emit!(self.unit, "\tadd {dst}, {base}, {spare}");
        } else if n != 0 || dst != base {
            emit!(self.unit, "\taddi {dst}, {base}, {n}");
        }
    }

    fn access(&mut self, form: &str, data: &str, (base, offset): (&str, i64), spare: &str) {
        if SIGNED.contains(&offset) {
            emit!(self.unit, "\t{form} {data}, {offset}({base})");
        } else {
            emit!(self.unit, "\tli {spare}, {}", offset as i32);
            emit!(self.unit, "\t{form}x {data}, {base}, {spare}");
        }
    }

    /// A base and an offset for what was so far above the stack pointer on entry to the body.
    fn in_frame(&self, offset: i64) -> (&'static str, i64) {
        match self.function.frame.grows {
            true => ("r14", offset - (self.size - 4)),
            false => ("sp", offset),
        }
    }

    fn locate(&self, area: Area, offset: i32) -> (&'static str, i64) {
        let start = (self.function.frame).offset(area, self.locals, self.size + 4);
        match area {
            Area::Outgoing => ("sp", offset.into()),
            _ => self.in_frame(start + i64::from(offset)),
        }
    }

    fn saved_registers(&mut self, form: &str) {
        let offsets = (self.function.frame.outgoing..).step_by(4);
        for (&number, offset) in self.function.saved.iter().zip(offsets) {
            let place = self.in_frame(offset);
            self.access(form, NAMES[usize::from(number)], place, SCRATCH);
        }
    }

    fn enter(&mut self) {
        self.add("sp", "sp", -self.size, SCRATCH);
        if self.is_linked {
            self.access("sw", "r14", ("sp", self.size - 4), SCRATCH);
            self.add("r14", "sp", self.size - 4, SCRATCH);
        }
        self.saved_registers("sw");
    }

    fn leave(&mut self, turn: usize) {
        let shared = self.unit.label(Line::table_label(0)) + "r";
        if turn > MOST_EXITS && self.size > 0 {
            return emit!(self.unit, "\tjmp {shared}");
        }
        if turn == MOST_EXITS {
            emit!(self.unit, "{shared}:");
        }
        self.saved_registers("lw");
        if self.function.frame.grows {
            emit!(self.unit, "\tmov sp, r14\n\tlwp r14, 0(sp), 4");
        } else if self.is_linked && self.size < 128 {
            emit!(self.unit, "\tlwp r14, {}(sp), {}", self.size - 4, self.size);
        } else {
            if self.is_linked {
                emit!(self.unit, "\tlw r14, 0(r14)");
            }
            self.add("sp", "sp", self.size, SCRATCH);
        }
        emit!(self.unit, "\tret");
    }

    fn memory(&mut self, form: &str, data: &str, place: Place, spare: &str) {
        match place {
            Place::Offset(base, offset) => {
                emit!(
                    self.unit,
                    "\t{form} {data}, {offset}({})",
                    self.unit.operand(base)
                );
            }
            Place::Indexed(base, index, shift) => {
                let [base, index] = [base, index].map(register);
                emit!(
                    self.unit,
                    "\t{form}x {data}, {base}, {index}, {}",
                    1 << shift
                );
            }
            Place::Frame(area, offset) => self.access(form, data, self.locate(area, offset), spare),
            Place::Symbol(..) => unreachable!("P32W has no such address"),
            Place::Stepping(base, offset, step) => {
                emit!(
                    self.unit,
                    "\t{form}p {data}, {offset}({}), {step}",
                    register(base)
                );
            }
        }
    }

    fn op(&mut self, op: &Op) {
        match *op {
            Op::Move(dst, Operand::Frame(area, offset)) => {
                let (base, offset) = self.locate(area, offset);
                self.add(register(dst), base, offset, register(dst));
            }
            Op::Move(dst, src) => {
                let form = match src {
                    Operand::Int(_) => "li",
                    _ if src.is_constant() => "la",
                    _ => "mov",
                };
                emit!(
                    self.unit,
                    "\t{form} {}, {}",
                    register(dst),
                    self.unit.operand(src)
                );
            }
            Op::Compute(form, dst, operands) => {
                let [a, b] = operands.map(|each| self.unit.operand(each));
                emit!(self.unit, "\t{form} {}, {a}, {b}", register(dst));
            }
            Op::Effect(form, operands) => {
                let [a, b] = operands.map(|each| self.unit.operand(each));
                emit!(self.unit, "\t{form} {a}, {b}");
            }
            Op::Load {
                form, dst, place, ..
            } => self.memory(form, register(dst), place, register(dst)),
            Op::Store(form, src, place) => {
                self.memory(form, &self.unit.operand(src), place, SCRATCH)
            }
            Op::Call { callee, .. } => {
                let form = if callee.is_constant() {
                    "call"
                } else {
                    "callr"
                };
                emit!(self.unit, "\t{form} {}", self.unit.operand(callee));
            }
            Op::Text(ref text) => emit!(self.unit, "{text}"),
            Op::Enter(_) => {}
        }
    }
}

pub fn data(unit: &mut Unit, all: &[Data]) {
    for data in all {
        let section = match data.contents {
            Contents::Tentative => "bss",
            Contents::Image { .. } => "data",
        };
        emit!(unit, "\n\t.{section}");
        if !unit.is_packed(data) {
            emit!(unit, "\t.align 4");
        }
        unit.define(data.symbol);
        for piece in Piece::of(data, 4) {
            match piece {
                Piece::Zeros(count) => emit!(unit, "\t.space {count}"),
                Piece::Pointer(id, offset) => emit!(unit, "\t.word {}", unit.address(id, offset)),
                Piece::Bytes(bytes) => emit!(unit, "\t{}", directive(bytes)),
            }
        }
    }
    if unit.has_helper(FLOATING_PRINTF) {
        emit!(unit, "\n\t.data\n\t.align 4\n\t.word {FLOATING_PRINTF}");
    }
}

fn directive(bytes: &[u8]) -> String {
    let (text, name) = match bytes {
        [text @ .., 0] => (text, "asciz"),
        _ => (bytes, "ascii"),
    };
    if (text.iter()).all(|byte| matches!(byte, b'\t' | b'\n' | b'\r' | b' '..=b'~')) {
        return format!(".{name} \"{}\"", text.escape_ascii());
    }
    let numbers: Vec<_> = bytes.iter().map(u8::to_string).collect();
    format!(".byte {}", numbers.join(", "))
}

//! Prints functions and variables for `mmixal -c`.
//!
//! From its top, a frame in memory has a variadic function's arguments, the locals and the arguments
//! of calls. A function that calls `alloca` keeps the frame's address in $253, and the old $253 in it.

use oldiron_c_ir::{Contents, Data, Linkage, Reg};
use oldiron_c_risc::code::{Area, Form, Op, Operand, Place};
use oldiron_c_risc::{Finished, Line, Piece, Syntax, Unit, emit};
use oldiron_mmix_tools::symbol_name;

const FRAME_POINTER: Reg = Reg(253);
const STACK_POINTER: Reg = Reg(254);
const SCRATCH: Reg = Reg(255);
/// A relative address spans 65,535 instructions, and a line is at most two.
const MOST_LINES_IN_REACH: usize = 32_000;

/// Gives a long file the forms that reach anywhere.
pub fn within_reach(text: String) -> String {
    match text.lines().count() > MOST_LINES_IN_REACH {
        true => (text.replace("\n\tPUSHJ ", "\n\tPUSHGO ")).replace("\n\tGETA ", "\n\tLDA "),
        false => text,
    }
}

pub const SYNTAX: Syntax = Syntax {
    private: "L:",
    export: "GLOBAL",
    after_label: "\tIS @",
    symbol: |name| symbol_name(name).to_string(),
    register: |number| format!("${number}"),
};

struct Printer<'a> {
    unit: &'a mut Unit,
    function: &'a Finished<'a>,
    /// From the stack pointer: the start of the locals, and the caller's stack pointer.
    locals: i64,
    size: i64,
}

pub fn function(unit: &mut Unit, function: &Finished) {
    let frame = &function.frame;
    let locals = frame.outgoing + 8 * i64::from(frame.grows);
    emit!(unit, "\n\tTEXT");
    unit.define(function.symbol);
    let mut printer = Printer {
        unit,
        function,
        locals,
        size: locals + frame.locals + frame.banked,
    };
    printer.enter();
    for line in &function.lines {
        match *line {
            Line::Label(label) => printer.unit.place_label(label),
            Line::Op(op) => printer.op(op),
            Line::Jump(to) => emit!(printer.unit, "\tJMP {}", printer.unit.label(to)),
            Line::Branch {
                form,
                operands: [sign, _],
                to,
                is_likely,
            } => {
                let (hint, sign) = (if is_likely { "P" } else { "" }, printer.unit.operand(sign));
                emit!(
                    printer.unit,
                    "\t{hint}{form} {sign},{}",
                    printer.unit.label(to)
                );
            }
            Line::Table(through, label, ref targets) => {
                emit!(printer.unit, "\tGO $255,${},0", through.0);
                printer.unit.place_label(label);
                for &to in targets {
                    emit!(printer.unit, "\tJMP {}", printer.unit.label(to));
                }
            }
            Line::Return { has_value } => printer.leave(has_value),
        }
    }
}

impl Printer<'_> {
    fn number(&mut self, Reg(dst): Reg, n: i64) {
        let wydes = |n: i64| {
            let parts = ["L", "ML", "MH", "H"].into_iter().zip(0..);
            let parts = parts.map(move |(part, rank)| (part, (n >> (16 * rank)) as u16));
            parts.filter(|&(_, wyde)| wyde != 0)
        };
        if let -255..0 = n {
            emit!(self.unit, "\tNEG ${dst},0,{}", -n);
        } else if let 0..0x10000 = n {
            emit!(self.unit, "\tSETL ${dst},{n}");
        } else if wydes(n.wrapping_neg()).count() + 1 < wydes(n).count() {
            self.number(Reg(dst), n.wrapping_neg());
            emit!(self.unit, "\tNEGU ${dst},0,${dst}");
        } else {
            for (turn, (part, wyde)) in wydes(n).enumerate() {
                let verb = if turn == 0 { "SET" } else { "OR" };
                emit!(self.unit, "\t{verb}{part} ${dst},#{wyde:x}");
            }
        }
    }

    /// An instruction whose last operand is a number, which goes in `spare` if it is large.
    fn with_number(&mut self, form: Form, x: &str, (base, n): (Reg, i64), spare: Reg) {
        if let 0..=255 = n {
            return emit!(self.unit, "\t{form} {x},${},{n}", base.0);
        }
        self.number(spare, n);
        emit!(self.unit, "\t{form} {x},${},${}", base.0, spare.0);
    }

    fn locate(&self, area: Area, offset: i32) -> (Reg, i64) {
        let frame = &self.function.frame;
        let base = match frame.grows && area != Area::Outgoing {
            true => FRAME_POINTER,
            false => STACK_POINTER,
        };
        (
            base,
            frame.offset(area, self.locals, self.size) + i64::from(offset),
        )
    }

    fn enter(&mut self) {
        if self.size > 0 {
            self.with_number("SUBU", "$254", (STACK_POINTER, self.size), SCRATCH);
        }
        if self.function.frame.grows {
            self.with_number("STOU", "$253", (STACK_POINTER, self.locals - 8), SCRATCH);
            emit!(self.unit, "\tSET $253,$254");
        }
    }

    fn leave(&mut self, has_value: bool) {
        if self.function.frame.grows {
            emit!(self.unit, "\tSET $254,$253");
            self.with_number("LDO", "$253", (STACK_POINTER, self.locals - 8), SCRATCH);
        }
        if self.size > 0 {
            self.with_number("ADDU", "$254", (STACK_POINTER, self.size), SCRATCH);
        }
        emit!(self.unit, "\tPOP {},0", u8::from(has_value));
    }

    fn memory(&mut self, form: Form, data: Operand, place: Place, spare: Reg) {
        let data = self.unit.operand(data);
        let place = match place {
            Place::Offset(base, offset) => format!("{},{offset}", self.unit.operand(base)),
            Place::Indexed(base, index, _) => format!("${},${}", base.0, index.0),
            Place::Symbol(id, offset) => self.unit.address(id, offset),
            Place::Frame(area, offset) => {
                return self.with_number(form, &data, self.locate(area, offset), spare);
            }
            Place::Stepping(..) => unreachable!("MMIX has no such address"),
        };
        emit!(self.unit, "\t{form} {data},{place}");
    }

    fn fill_in(&mut self, form: Form, dst: Reg, operands: [Operand; 2]) {
        let [a, b] = operands.map(|each| self.unit.operand(each));
        let text = form.replace("%d", &format!("${}", dst.0));
        for line in text.replace("%a", &a).replace("%b", &b).lines() {
            emit!(self.unit, "\t{line}");
        }
    }

    fn op(&mut self, op: &Op) {
        match *op {
            Op::Move(dst, Operand::Int(n)) => self.number(dst, n),
            Op::Move(dst, Operand::Frame(area, offset)) => {
                self.with_number(
                    "ADDU",
                    &format!("${}", dst.0),
                    self.locate(area, offset),
                    dst,
                );
            }
            Op::Move(dst, src) => {
                let form = match src {
                    Operand::Symbol(..) => "LDA",
                    Operand::Table(_) => "GETA",
                    _ => "SET",
                };
                emit!(self.unit, "\t{form} ${},{}", dst.0, self.unit.operand(src));
            }
            Op::Compute(form, dst, operands) => self.fill_in(form, dst, operands),
            Op::Effect(form, operands) => self.fill_in(form, SCRATCH, operands),
            Op::Load {
                form, dst, place, ..
            } => self.memory(form, Operand::Reg(dst), place, dst),
            Op::Store(form, src, place) => self.memory(form, src, place, SCRATCH),
            Op::Call { callee, .. } => {
                let (hole, target) = (self.function.hole, self.unit.operand(callee));
                match callee.is_constant() {
                    true => emit!(self.unit, "\tPUSHJ ${hole},{target}"),
                    false => emit!(self.unit, "\tPUSHGO ${hole},{target},0"),
                }
            }
            Op::Text(ref text) => emit!(self.unit, "\t{text}"),
            Op::Enter(_) => {}
        }
    }
}

pub fn data(unit: &mut Unit, all: &[Data]) {
    for data in all {
        let is_tentative = matches!(data.contents, Contents::Tentative);
        let linkage = unit.symbol(data.symbol).linkage;
        if is_tentative && linkage == Linkage::External {
            emit!(
                unit,
                "{}\tCOMMON {}",
                unit.name(data.symbol),
                data.extent.size
            );
            continue;
        }
        emit!(unit, "\n\t{}", if is_tentative { "BSS" } else { "DATA" });
        if !unit.is_packed(data) {
            emit!(unit, "\tALIGN 8");
        }
        unit.define(data.symbol);
        for piece in Piece::of(data, 8) {
            match piece {
                Piece::Zeros(count) => emit!(unit, "\tLOC @+{count}"),
                Piece::Pointer(id, offset) => emit!(unit, "\tOCTA {}", unit.address(id, offset)),
                Piece::Bytes(bytes) => emit!(unit, "\tBYTE {}", operands(bytes)),
            }
        }
    }
}

fn operands(bytes: &[u8]) -> String {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && *byte != b'"';
    let runs = bytes.chunk_by(|a, b| is_plain(a) && is_plain(b));
    let spelled = runs.map(|run| match run {
        [byte] => byte.to_string(),
        _ => format!("\"{}\"", String::from_utf8_lossy(run)),
    });
    spelled.collect::<Vec<_>>().join(",")
}

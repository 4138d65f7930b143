//! Arithmetic on 16 bits. Asked for a long, these give its low word and compute no more than that.

use super::*;
use crate::helpers::Helper;
use BinaryOp::*;

impl<'a> Selector<'a, '_> {
    pub(super) fn assign_word(&mut self, dst: ir::Reg, inst: &'a ir::Inst) {
        let reg = self.reg(dst);
        let is_dst = |value| value == Value::Reg(dst);
        match (inst, self.as_update(inst, is_dst)) {
            (_, Some((op, ty, b))) if works_in_place(op, ty, b, false) => {
                self.apply(op, ty, b, reg.into())
            }
            (&ir::Inst::Unary { op, a, .. }, _) if is_dst(a) => self.emit_single(unary_op(op), reg),
            (&ir::Inst::Copy { src, .. }, _) => self.move_word(src, reg.into()),
            _ if self.forest.brief[dst.index()] => self.compute(inst, reg),
            _ => {
                let result = self.temporary();
                self.compute(inst, result);
                self.mov(result, reg);
            }
        }
    }

    pub(super) fn store_word(&mut self, to: Address, src: Value) {
        if let Some((op, ty, b)) = self.as_memory_update(src, to, 2)
            && works_in_place(op, ty, b, true)
        {
            let operand = self.prepare(op, b);
            let place = self.memory(to);
            return self.apply_prepared(op, ty, operand, place);
        }
        if let Some(&ir::Inst::Unary { op, a, .. }) = self.node(src)
            && self.is_contents(a, to, 2)
        {
            let place = self.memory(to);
            return self.emit_single(unary_op(op), place);
        }
        let src = self.word(src);
        let place = self.memory(to);
        self.mov(src, place);
    }

    pub(super) fn move_word(&mut self, value: Value, dst: Operand) {
        match value {
            Value::Slot(..) => self.emit(Op::MovFrame, constant(value), dst),
            _ => {
                let src = self.word(value);
                self.mov(src, dst);
            }
        }
    }

    /// Skips conversions that leave the low word as it is.
    pub(super) fn strip(&self, value: Value) -> Value {
        match self.node(value) {
            Some(&ir::Inst::Copy { src, .. }) => self.strip(src),
            Some(&ir::Inst::Convert { from, to, a, .. })
                if !from.is_float() && !to.is_float() && to.size() > 1 =>
            {
                self.strip(a)
            }
            _ => value,
        }
    }

    /// An operand from which the value can be read.
    pub(super) fn word(&mut self, value: Value) -> Operand {
        let value = self.strip(value);
        match (value, self.node(value)) {
            (_, Some(&ir::Inst::Load { ty, from, .. })) if ty.size() > 1 => {
                self.memory(from).plus(ty.size() as i16 - 2)
            }
            (_, Some(_)) | (Value::Slot(..), _) => self.fresh_word(value).into(),
            (Value::Reg(reg), _) => self.reg(reg).into(),
            _ => constant(value),
        }
    }

    pub(super) fn word_in_register(&mut self, value: Value) -> Reg {
        let operand = self.word(value);
        operand
            .as_register()
            .unwrap_or_else(|| self.copy_of(operand))
    }

    pub(super) fn copy_of(&mut self, operand: impl Into<Operand>) -> Reg {
        let copy = self.temporary();
        self.mov(operand, copy);
        copy
    }

    /// The value in a register that the caller may change.
    pub(super) fn fresh_word(&mut self, value: Value) -> Reg {
        let reg = self.temporary();
        self.word_into(value, reg);
        reg
    }

    fn word_into(&mut self, value: Value, dst: Reg) {
        match self.node(value) {
            Some(inst) => self.compute(inst, dst),
            None => self.move_word(value, dst.into()),
        }
    }

    /// How strongly a value asks to be computed first, and to be the one that is changed.
    fn rank(&self, value: Value) -> u8 {
        let value = self.strip(value);
        match (value, self.node(value)) {
            (_, Some(ir::Inst::Load { ty, .. })) if ty.size() > 1 => 2,
            (_, Some(ir::Inst::Load { .. })) | (Value::Slot(..), _) => 4,
            (_, Some(_)) => 5,
            (Value::Reg(reg), _) if self.forest.is_single_use(reg) => 3,
            (Value::Reg(_), _) => 1,
            _ => 0,
        }
    }

    /// Operands for two values, the harder computed first.
    pub(super) fn words(&mut self, a: Value, b: Value) -> (Operand, Operand) {
        if self.rank(b) > self.rank(a) {
            let b = self.word(b);
            return (self.word(a), b);
        }
        (self.word(a), self.word(b))
    }

    /// Computes into `dst`, which the tree does not read.
    fn compute(&mut self, inst: &'a ir::Inst, dst: Reg) {
        match *inst {
            ir::Inst::Copy { src, .. } => self.word_into(src, dst),
            ir::Inst::Load { ty, from, .. } => {
                let place = self.memory(from);
                match ty.size() {
                    1 => self.extend(ty, place, dst),
                    size => self.mov(place.plus(size as i16 - 2), dst),
                }
            }
            ir::Inst::Convert { from, to, a, .. } if from.is_float() => {
                self.float_to_word(to, a, dst)
            }
            ir::Inst::Convert { to, a, .. } if to.size() == 1 => self.extend_low_byte(to, a, dst),
            ir::Inst::Convert { a, .. } => self.word_into(a, dst),
            ir::Inst::Unary { op, a, .. } => {
                self.word_into(a, dst);
                self.emit_single(unary_op(op), dst);
            }
            ir::Inst::Binary { op, ty, a, b, .. } if ty.size() > 2 && !keeps_to_low_word(op, b) => {
                let [_, low] = self.long_binary(op, ty, a, b);
                self.mov(low, dst);
            }
            ir::Inst::Binary { op, ty, a, b, .. } => self.binary(op, ty, a, b, dst),
            ir::Inst::Compare { ref test, .. } => self.truth_value(test, dst),
            ir::Inst::VarArgs { .. } => {
                let after_named = Base::Slot(self.function.slots.len() as u32);
                self.emit(Op::MovFrame, Operand::immediate(after_named, 0), dst);
            }
            _ => unreachable!("only pure instructions have values"),
        }
    }

    fn binary(&mut self, op: BinaryOp, ty: Type, a: Value, b: Value, dst: Reg) {
        let is_complement = |value| {
            matches!(
                self.node(value),
                Some(ir::Inst::Unary {
                    op: UnaryOp::Not,
                    ..
                })
            )
        };
        let swap = match op {
            Add if matches!((a, b), (Value::Slot(..), _) | (_, Value::Slot(..))) => {
                matches!(a, Value::Slot(..))
            }
            And if is_complement(a) != is_complement(b) => is_complement(a),
            _ => op.commutes() && self.rank(b) > self.rank(a),
        };
        let (a, b) = if swap { (b, a) } else { (a, b) };
        match (op, b) {
            (Add, Value::Slot(..)) => {
                self.word_into(a, dst);
                self.emit(Op::AddFrame, constant(b), dst);
            }
            (And, Value::Int(0xff)) => self.extend_low_byte(Type::U8, a, dst),
            (And, Value::Int(0..0xff)) if self.is_byte_load(a) => {
                let byte = self.low_byte(a);
                self.emit(Op::Extend, byte, dst);
                self.apply(op, ty, b, dst.into());
            }
            (Mul, _) => self.multiply(a, b, dst),
            (Div | Rem, _) => self.divide(op, ty, a, b, dst),
            (Shr, _) if !works_in_place(op, ty, b, false) => {
                let count = self.prepare(op, b);
                self.move_word(a, Reg::R1.into());
                self.mov(Operand::number(0), Reg::R0);
                self.emit(Op::Ashc, count, Reg::R0);
                self.mov(Reg::R1, dst);
            }
            _ if self.rank(b) > self.rank(a) => {
                let operand = self.prepare(op, b);
                self.word_into(a, dst);
                self.apply_prepared(op, ty, operand, dst.into());
            }
            _ => {
                self.word_into(a, dst);
                self.apply(op, ty, b, dst.into());
            }
        }
    }

    /// `place op= b`, where that [`works_in_place`].
    fn apply(&mut self, op: BinaryOp, ty: Type, b: Value, place: Operand) {
        let operand = self.prepare(op, b);
        self.apply_prepared(op, ty, operand, place);
    }

    /// The right operand as the machine wants it: complemented for `bic`, negated for a shift to the right.
    pub(super) fn prepare(&mut self, op: BinaryOp, b: Value) -> Operand {
        match (op, b, self.node(b)) {
            (And, Value::Int(mask), _) => Operand::number(!mask as i16),
            (
                And,
                _,
                Some(&ir::Inst::Unary {
                    op: UnaryOp::Not,
                    a,
                    ..
                }),
            ) => self.word(a),
            (Shr, Value::Int(count), _) => Operand::number((count as i16).wrapping_neg()),
            (And | Shr, ..) => {
                let reg = self.fresh_word(b);
                self.emit_single(if op == And { Op::Com } else { Op::Neg }, reg);
                reg.into()
            }
            _ => self.word(b),
        }
    }

    pub(super) fn apply_prepared(
        &mut self,
        op: BinaryOp,
        ty: Type,
        operand: Operand,
        place: Operand,
    ) {
        match (op, operand.as_number()) {
            (_, Some(0)) => {}
            (Add, Some(n)) => self.insts().push(Inst::add_number(n, place)),
            (Sub, Some(n)) => self.insts().push(Inst::add_number(n.wrapping_neg(), place)),
            (And, Some(-1)) => self.emit_single(Op::Clr, place),
            (And, Some(0xff)) => self.emit_single(Op::ClrLow, place),
            (Xor, Some(-1)) => self.emit_single(Op::Com, place),
            (Shl | Shr, Some(count)) => self.shift(ty, count, place),
            (Add, _) => self.emit(Op::Add, operand, place),
            (Sub, _) => self.emit(Op::Sub, operand, place),
            (And, _) => self.emit(Op::Bic, operand, place),
            (Or, _) => self.emit(Op::Bis, operand, place),
            (Xor, _) => {
                let reg = operand
                    .as_register()
                    .unwrap_or_else(|| self.copy_of(operand));
                self.emit(Op::Xor, reg, place);
            }
            _ => self.emit(Op::Ash, operand, place),
        }
    }

    /// To the left, or by a negative count to the right.
    fn shift(&mut self, ty: Type, count: i16, place: Operand) {
        let steps = count.unsigned_abs();
        let fills_with_zeros = count < 0 && ty.is_unsigned();
        let is_stepwise = steps <= 2
            || steps <= 5 && self.is_worth(7.0 - f32::from(steps), 2.0 * f32::from(steps - 2));
        if steps == 8 && (count > 0 || fills_with_zeros) {
            let ops = if count > 0 {
                [Op::Swab, Op::ClrLow]
            } else {
                [Op::ClrLow, Op::Swab]
            };
            ops.into_iter().for_each(|op| self.emit_single(op, place));
        } else if fills_with_zeros && steps <= 3 {
            self.emit_single(Op::Clc, Operand::NONE);
            self.feed();
            self.emit_single(Op::Ror, place);
            (1..steps).for_each(|_| self.emit_single(Op::Asr, place));
        } else if is_stepwise && !fills_with_zeros {
            (0..steps)
                .for_each(|_| self.emit_single(if count > 0 { Op::Asl } else { Op::Asr }, place));
        } else {
            self.emit(Op::Ash, Operand::number(count), place);
            if fills_with_zeros {
                let kept = u16::MAX.unbounded_shr(steps.into());
                self.emit(Op::Bic, Operand::number(!kept as i16), place);
            }
        }
    }

    fn multiply(&mut self, a: Value, b: Value, dst: Reg) {
        if let Value::Int(factor @ 3..0x8000) = b {
            // Shifts and additions, from the top bit down.
            let steps = (factor.ilog2() + factor.count_ones()) as f32;
            if steps <= 8.0 && self.is_worth(24.0 - 2.0 * steps, 2.0 * steps - 4.0) {
                let original = self.word_in_register(a);
                self.mov(original, dst);
                for bit in (0..factor.ilog2()).rev() {
                    self.emit_single(Op::Asl, dst);
                    if factor >> bit & 1 != 0 {
                        self.emit(Op::Add, original, dst);
                    }
                }
                return;
            }
        }
        self.word_into(a, dst);
        let factor = self.word(b);
        self.code.classes[dst.index()] = Class::Odd;
        self.emit(Op::Mul, factor, dst);
    }

    fn divide(&mut self, op: BinaryOp, ty: Type, a: Value, b: Value, dst: Reg) {
        if (op, b) == (Div, Value::Int(2)) && !ty.is_unsigned() {
            // The comparison borrows just when the dividend is negative, and must then be rounded up.
            self.word_into(a, dst);
            self.emit(Op::Cmp, Operand::number(i16::MAX), dst);
            self.feed();
            self.emit_single(Op::Adc, dst);
            return self.emit_single(Op::Asr, dst);
        }
        let (dividend, divisor) = self.words(a, b);
        if ty.is_unsigned() && !matches!(b, Value::Int(2..0x8000)) {
            self.mov(dividend, Reg::R0);
            self.mov(divisor, Reg::R1);
            let helper = self.unit.helper(Helper::DivideUnsigned);
            self.emit(Op::CallWithPair, Operand::number(0), helper);
        } else {
            self.mov(dividend, Reg::R1);
            self.high_word_of(!ty.is_unsigned(), Reg::R1.into(), Reg::R0.into());
            self.emit(Op::Div, divisor, Reg::R0);
        }
        self.mov(if op == Div { Reg::R0 } else { Reg::R1 }, dst);
    }

    /// Gives `high` what a long with the word `low` has there.
    pub(super) fn high_word_of(&mut self, signed: bool, low: Operand, high: Operand) {
        if signed {
            self.emit_single(Op::Tst, low);
            self.feed();
        }
        self.emit_single(if signed { Op::Sxt } else { Op::Clr }, high);
    }
}

/// Whether `place op= b` needs no other register for the result.
fn works_in_place(op: BinaryOp, ty: Type, b: Value, in_memory: bool) -> bool {
    match op {
        Add | Sub | And | Or | Xor => true,
        Shl | Shr if in_memory => ty.size() == 2 && matches!(b, Value::Int(1 | 2)),
        Shl => true,
        Shr => !ty.is_unsigned() || matches!(b, Value::Int(_)),
        Mul | MulHigh | Div | Rem => false,
    }
}

/// Whether the low word of a long result depends only on the operands' low words.
fn keeps_to_low_word(op: BinaryOp, b: Value) -> bool {
    matches!(
        (op, b),
        (Add | Sub | Mul | And | Or | Xor, _) | (Shl, Value::Int(0..16))
    )
}

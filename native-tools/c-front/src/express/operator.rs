//! Arithmetic, comparisons and assignments.
use crate::{
    parser::{Parsed, Parser},
    tree::{Expr, Node},
    types::{Qualifiers, Type},
};
use oldiron_c_ir::{BinaryOp, Cond, Test, UnaryOp, Value, fold};
use oldiron_cpp::{Fatal, Name, Position, Token, name::*};

fn arithmetic_operator(name: Name) -> BinaryOp {
    match name {
        PLUS | INCREMENT => BinaryOp::Add,
        MINUS | DECREMENT => BinaryOp::Sub,
        STAR => BinaryOp::Mul,
        SLASH => BinaryOp::Div,
        PERCENT => BinaryOp::Rem,
        AMPERSAND => BinaryOp::And,
        BAR => BinaryOp::Or,
        CARET => BinaryOp::Xor,
        SHIFT_LEFT => BinaryOp::Shl,
        _ => BinaryOp::Shr,
    }
}

fn condition(name: Name) -> Option<Cond> {
    Some(match name {
        EQUAL => Cond::Eq,
        NOT_EQUAL => Cond::Ne,
        LESS => Cond::Lt,
        LESS_EQUAL => Cond::Le,
        GREATER => Cond::Gt,
        GREATER_EQUAL => Cond::Ge,
        _ => return None,
    })
}

impl Parser<'_> {
    fn mismatch(&self, operator: Name, operands: &[Expr]) -> String {
        let types: Vec<_> = (operands.iter())
            .map(|&operand| self.described(self.type_of(operand)))
            .collect();
        format!(
            "{} is not meant for {}",
            self.quoted(operator),
            types.join(" and ")
        )
    }

    fn refuse(&mut self, operator: Token, operands: &[Expr]) -> Fatal {
        self.error(operator.position, self.mismatch(operator.name, operands))
    }

    pub fn unary(&mut self, operator: Token, operand: Expr) -> Parsed<Expr> {
        let operand = self.scalar(operand)?;
        if operator.name == NOT {
            return Ok(self.truth(Cond::Eq, operand, operator.position));
        }
        let ty = self.arithmetic_type(operand);
        if operator.name == TILDE && ty.is_floating() {
            return Err(self.refuse(operator, &[operand]));
        }
        if !self.type_of(operand).is_arithmetic() {
            self.old_habit(operator.position, |this| {
                this.mismatch(operator.name, &[operand])
            });
        }
        let op = match operator.name {
            PLUS => {
                let operand = self.convert(operand, ty);
                return Ok(self.rvalue(operand));
            }
            MINUS => UnaryOp::Neg,
            _ => UnaryOp::Not,
        };
        let operand = self.convert(operand, ty);
        let folded = (self.tree.constant(operand))
            .and_then(|value| fold::unary(self.layout, op, self.types.machine(ty), value));
        let node = folded.map_or(Node::Unary(op, operand), Node::Constant);
        Ok(self.tree.add(node, ty, operator.position))
    }

    pub fn binary(&mut self, operator: Token, left: Expr, right: Expr) -> Parsed<Expr> {
        let (left, right, position) = (self.scalar(left)?, self.scalar(right)?, operator.position);
        if matches!(operator.name, AND_AND | OR_OR) {
            return Ok(self.logical(operator, left, right));
        }
        let [is_left_pointer, is_right_pointer] =
            [left, right].map(|operand| self.types.is_pointer(self.type_of(operand)));
        if let Some(cond) = condition(operator.name) {
            let ty = self.common_type(left, right);
            if ty.is_floating() && (is_left_pointer || is_right_pointer) {
                return Err(self.refuse(operator, &[left, right]));
            }
            return Ok(self.comparison(cond, ty, left, right, position));
        }
        match (operator.name, is_left_pointer, is_right_pointer) {
            (PLUS, false, true) => return self.binary(operator, right, left),
            (MINUS, true, true) => return self.difference(left, right, position),
            _ => {}
        }
        let (op, ty, right) = self.plan(operator, left, right)?;
        let result = self.arithmetic(op, ty, left, right, position);
        // In old C, a pointer with some bits masked is still a pointer.
        let keeps_type = is_left_pointer && matches!(operator.name, AMPERSAND | BAR | CARET | PLUS);
        Ok(if keeps_type {
            self.convert(result, self.type_of(left))
        } else {
            result
        })
    }

    /// What `left operator right` computes and in which type, and `right` made ready for it.
    fn plan(&mut self, operator: Token, left: Expr, right: Expr) -> Parsed<(BinaryOp, Type, Expr)> {
        let (op, position) = (arithmetic_operator(operator.name), operator.position);
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        if let (Some(to), BinaryOp::Add | BinaryOp::Sub, true) =
            (self.types.pointee(left_type), op, right_type.is_integer())
        {
            let (size, ty) = (self.stride(to, position)?, self.difference_type());
            let bytes = self.by_size(BinaryOp::Mul, ty, right, size);
            return Ok((op, left_type, bytes));
        }
        let common = self.common_type(left, right);
        let has_pointer = !left_type.is_arithmetic() || !right_type.is_arithmetic();
        let takes_floats = matches!(
            op,
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div
        );
        if common.is_floating() && (has_pointer || !takes_floats) {
            return Err(self.refuse(operator, &[left, right]));
        }
        if has_pointer {
            self.old_habit(position, |this| {
                this.mismatch(operator.name, &[left, right])
            });
        }
        if matches!(op, BinaryOp::Div | BinaryOp::Rem)
            && self.is_null(right)
            && !common.is_floating()
        {
            self.warn(position, "division by zero");
        }
        Ok(match op.is_shift() {
            true => (
                op,
                self.arithmetic_type(left),
                self.convert(right, Type::INT),
            ),
            false => (op, common, self.convert(right, common)),
        })
    }

    /// The size of what a pointer points to.
    pub fn stride(&mut self, pointee: Type, position: Position) -> Parsed<Expr> {
        let counts_bytes = pointee.is_void() || self.types.is_function(pointee);
        self.size_in_bytes(if counts_bytes { Type::CHAR } else { pointee }, position)
    }

    fn by_size(&mut self, op: BinaryOp, ty: Type, left: Expr, size: Expr) -> Expr {
        if self.tree.constant(size) == Some(Value::Int(1)) {
            return self.convert(left, ty);
        }
        let size = self.convert(size, ty);
        self.arithmetic(op, ty, left, size, self.tree[left].position)
    }

    /// `right` has been converted already.
    pub fn arithmetic(
        &mut self,
        op: BinaryOp,
        ty: Type,
        left: Expr,
        right: Expr,
        position: Position,
    ) -> Expr {
        let left = self.convert(left, ty);
        let constants = self.tree.constant(left).zip(self.tree.constant(right));
        let machine = self.types.machine(ty);
        let folded = constants.and_then(|(a, b)| match (op, b) {
            (BinaryOp::Shl | BinaryOp::Shr, Value::Int(count))
                if count >= machine.bits().into() =>
            {
                // As if one place at a time, which is what old programs count on.
                let most = fold::binary(
                    self.layout,
                    op,
                    machine,
                    a,
                    Value::Int((machine.bits() - 1).into()),
                )?;
                fold::binary(self.layout, op, machine, most, Value::Int(1))
            }
            _ => fold::binary(self.layout, op, machine, a, b),
        });
        (self.tree).add(
            folded.map_or(Node::Binary(op, left, right), Node::Constant),
            ty,
            position,
        )
    }

    /// Multiplies, divides or shifts by a constant, in `ty`.
    fn by_constant(&mut self, op: BinaryOp, ty: Type, left: Expr, amount: u32) -> Expr {
        let position = self.tree[left].position;
        if amount == u32::from(!op.is_shift()) {
            return self.convert(left, ty);
        }
        let amount = self.integer(
            amount.into(),
            if op.is_shift() { Type::INT } else { ty },
            position,
        );
        self.arithmetic(op, ty, left, amount, position)
    }

    fn difference(&mut self, mut left: Expr, mut right: Expr, position: Position) -> Parsed<Expr> {
        let pointee = self.types.pointee(self.type_of(left)).unwrap_or(Type::CHAR);
        let (stride, result) = (self.stride(pointee, position)?, self.difference_type());
        let Some(Value::Int(size)) = self.tree.constant(stride) else {
            let right = self.convert(right, result);
            let distance = self.arithmetic(BinaryOp::Sub, result, left, right, position);
            return Ok(self.by_size(BinaryOp::Div, result, distance, stride));
        };
        let mut size = (self.layout.pointer.wrap(size) as u32).max(1);
        let mut ty = result;
        // An array may fill more than half of a small memory, and the distance then has one bit too many.
        let is_constant = self
            .tree
            .constant(left)
            .and(self.tree.constant(right))
            .is_some();
        if self.layout.pointer.size() < 4 && size > 1 && !is_constant {
            [left, right] = [left, right].map(|pointer| {
                self.by_constant(BinaryOp::Shr, result.unsigned(), pointer, 1 - size % 2)
            });
            (size, ty) = if size.is_multiple_of(2) {
                (size / 2, ty)
            } else {
                (size, Type::LONG)
            };
        }
        let right = self.convert(right, ty);
        let distance = self.arithmetic(BinaryOp::Sub, ty, left, right, position);
        let count = match size.is_power_of_two() {
            true => self.by_constant(BinaryOp::Shr, ty, distance, size.ilog2()),
            false => self.by_constant(BinaryOp::Div, ty, distance, size),
        };
        Ok(self.convert(count, result))
    }

    pub fn comparison(
        &mut self,
        cond: Cond,
        ty: Type,
        left: Expr,
        right: Expr,
        position: Position,
    ) -> Expr {
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        let constants = self.tree.constant(left).zip(self.tree.constant(right));
        let ty = self.types.machine(ty);
        match constants.and_then(|(a, b)| fold::test(self.layout, &Test { cond, ty, a, b })) {
            Some(holds) => self.integer(holds.into(), Type::INT, position),
            None => (self.tree).add(Node::Compare(cond, left, right), Type::INT, position),
        }
    }

    /// Whether a scalar is true, if that is known.
    fn known_truth(&mut self, expr: Expr) -> Option<bool> {
        self.tree.constant(expr)?;
        let truth = self.truth(Cond::Ne, expr, self.tree[expr].position);
        Some(self.tree.constant(truth)? != Value::Int(0))
    }

    fn logical(&mut self, operator: Token, left: Expr, right: Expr) -> Expr {
        let (is_or, position) = (operator.name == OR_OR, operator.position);
        match self.known_truth(left) {
            Some(truth) if truth == is_or => self.integer(truth.into(), Type::INT, position),
            Some(_) => self.truth(Cond::Ne, right, position),
            None if is_or => self.tree.add(Node::Or(left, right), Type::INT, position),
            None => self.tree.add(Node::And(left, right), Type::INT, position),
        }
    }

    pub fn choice(
        &mut self,
        test: Expr,
        first: Expr,
        second: Expr,
        position: Position,
    ) -> Parsed<Expr> {
        let (test, first, second) = (self.scalar(test)?, self.decay(first), self.decay(second));
        let (a, b) = (self.type_of(first), self.type_of(second));
        let ty = match (self.types.pointee(a), self.types.pointee(b)) {
            _ if a.is_arithmetic() && b.is_arithmetic() => self.common_type(first, second),
            _ if a.is_void() || b.is_void() => Type::VOID,
            (Some(_), Some(_)) if self.is_null(first) => b,
            (Some(_), Some(to)) if to.is_void() && !self.is_null(second) => b,
            (None, Some(_)) => b,
            _ => a,
        };
        let (first, second) = (
            self.cast(first, ty, position)?,
            self.cast(second, ty, position)?,
        );
        Ok(match self.known_truth(test) {
            Some(truth) => self.rvalue(if truth { first } else { second }),
            None => (self.tree).add(Node::Choice(test, first, second), ty, position),
        })
    }

    fn modifiable(&mut self, target: Expr, position: Position) -> Parsed<Expr> {
        let target = self.lvalue(target, position)?;
        let ty = self.tree[target].ty;
        if ty.has(Qualifiers::CONST) || self.types.is_array(ty) || self.types.shape(ty).is_none() {
            return Err(self.error(position, format!("cannot assign to {}", self.described(ty))));
        }
        Ok(target)
    }

    pub fn assign(&mut self, target: Expr, value: Expr, position: Position) -> Parsed<Expr> {
        let target = self.modifiable(target, position)?;
        let ty = self.type_of(target);
        let value = self.assigned(value, ty)?;
        Ok(self.tree.add(Node::Assign(target, value), ty, position))
    }

    /// `++` or `--`.
    pub fn step(&mut self, operator: Token, target: Expr, gives_old: bool) -> Parsed<Expr> {
        let one = self.integer(1, Type::INT, operator.position);
        self.modify(operator, target, one, gives_old)
    }

    pub fn modify(
        &mut self,
        operator: Token,
        target: Expr,
        operand: Expr,
        gives_old: bool,
    ) -> Parsed<Expr> {
        let target = self.modifiable(target, operator.position)?;
        let (target, operand) = (self.scalar(target)?, self.scalar(operand)?);
        let (op, mut within, mut operand) = self.plan(operator, target, operand)?;
        // The high bits of a wider operand cannot reach a narrower target.
        let narrow = self.promoted(target);
        let is_modular = !matches!(op, BinaryOp::Div | BinaryOp::Rem) && !op.is_shift();
        if is_modular
            && within.is_integer()
            && narrow.is_integer()
            && self.type_of(target) != Type::BOOL
        {
            (within, operand) = (narrow, self.convert(operand, narrow));
        }
        let node = Node::Modify {
            op,
            target,
            operand,
            within,
            gives_old,
        };
        Ok(self.tree.add(node, self.type_of(target), operator.position))
    }
}

//! Promotions, conversions and casts.
use crate::{
    parser::{Parsed, Parser},
    tree::{Expr, Node},
    types::{Form, Type},
};
use oldiron_c_ir::{Cond, Value, fold};
use oldiron_cpp::Position;

impl Parser<'_> {
    pub fn type_of(&self, expr: Expr) -> Type {
        self.tree[expr].ty.plain()
    }

    /// `ptrdiff_t`, whose unsigned partner is `size_t`.
    pub fn difference_type(&self) -> Type {
        match self.layout.pointer.size() == self.layout.int.size() {
            true => Type::INT,
            false => Type::LONG,
        }
    }

    /// The pointer that an array or a function turns into.
    pub fn decayed(&mut self, ty: Type) -> Option<Type> {
        match *self.types.form(ty) {
            Form::Array(element, _) | Form::Varying(element, _) => {
                Some(self.types.pointer_to(element))
            }
            Form::Function(..) => Some(self.types.pointer_to(ty)),
            _ => None,
        }
    }

    pub fn decay(&mut self, expr: Expr) -> Expr {
        match (self.decayed(self.tree[expr].ty), self.tree[expr].node) {
            (Some(pointer), Node::Object(address, _)) => self.convert(address, pointer),
            _ => expr,
        }
    }

    /// An operand that must be a number or a pointer.
    pub fn scalar(&mut self, expr: Expr) -> Parsed<Expr> {
        let expr = self.decay(expr);
        let ty = self.type_of(expr);
        if !self.types.is_scalar(ty) {
            let message = format!("expected a number or a pointer, not {}", self.described(ty));
            return Err(self.error(self.tree[expr].position, message));
        }
        Ok(expr)
    }

    /// In old C, what is unsigned stays unsigned.
    fn promoted_type(&self, ty: Type, width: Option<u32>) -> Type {
        let machine = self.types.machine(ty);
        let width = width.unwrap_or(machine.bits());
        let is_unsigned = machine.is_unsigned() && ty != Type::CHAR && ty != Type::BOOL;
        match ty {
            Type::FLOAT if self.is_traditional() => Type::DOUBLE,
            _ if !ty.is_integer() || ty >= Type::INT && width >= self.layout.int.bits() => ty,
            _ if is_unsigned && (self.is_traditional() || width == self.layout.int.bits()) => {
                Type::UNSIGNED
            }
            _ => Type::INT,
        }
    }

    pub fn promoted(&self, expr: Expr) -> Type {
        let width = |expr: Expr| match self.tree[expr].node {
            Node::Object(_, bits) => bits.map(|bits| bits.width),
            _ => None,
        };
        let width = match self.tree[expr].node {
            Node::Assign(target, _) | Node::Modify { target, .. } => width(target),
            _ => width(expr),
        };
        self.promoted_type(self.type_of(expr), width)
    }

    /// The type in which a value goes to a function that has no prototype.
    pub fn argument_type(&self, ty: Type) -> Type {
        match ty.plain() {
            Type::FLOAT => Type::DOUBLE,
            ty => self.promoted_type(ty, None),
        }
    }

    /// The usual arithmetic conversions. A pointer counts as an unsigned integer.
    pub fn common_type(&self, left: Expr, right: Expr) -> Type {
        let [left, right] = [left, right].map(|operand| self.arithmetic_type(operand));
        let (low, high) = (left.min(right), left.max(right));
        let (narrow, wide) = (self.types.machine(low), self.types.machine(high));
        match narrow.is_unsigned() && narrow.size() == wide.size() {
            true => high.unsigned(),
            false => high,
        }
    }

    pub fn arithmetic_type(&self, operand: Expr) -> Type {
        match self.promoted(operand) {
            ty if ty.is_arithmetic() => ty,
            _ => self.difference_type().unsigned(),
        }
    }

    /// Converts a scalar without any check. An lvalue that has the type already is left alone.
    pub fn convert(&mut self, expr: Expr, to: Type) -> Expr {
        let (from, to, position) = (self.type_of(expr), to.plain(), self.tree[expr].position);
        if from == to {
            return expr;
        }
        let expr = if to == Type::BOOL {
            self.truth(Cond::Ne, expr, position)
        } else {
            expr
        };
        let [from, machine] = [self.type_of(expr), to].map(|ty| self.types.machine(ty));
        let folded = (self.tree.constant(expr))
            .and_then(|value| fold::convert(self.layout, from, machine, value));
        (self.tree).add(
            folded.map_or(Node::Convert(expr), Node::Constant),
            to,
            position,
        )
    }

    /// The same value, as something that cannot be assigned to.
    pub fn rvalue(&mut self, expr: Expr) -> Expr {
        let (ty, position) = (self.type_of(expr), self.tree[expr].position);
        if self.tree.constant(expr).is_some() {
            return expr;
        }
        let nothing = self.integer(0, Type::INT, position);
        self.tree.add(Node::Sequence(nothing, expr), ty, position)
    }

    /// Compares a scalar with zero.
    pub fn truth(&mut self, cond: Cond, expr: Expr, position: Position) -> Expr {
        if let Some(Value::Symbol(..)) = self.tree.constant(expr) {
            return self.integer((cond == Cond::Ne).into(), Type::INT, position);
        }
        let zero = self.integer(0, Type::INT, position);
        let ty = self.arithmetic_type(expr);
        self.comparison(cond, ty, expr, zero, position)
    }

    pub fn is_null(&self, expr: Expr) -> bool {
        let ty = self.type_of(expr);
        self.tree.constant(expr) == Some(Value::Int(0))
            && self.types.pointee(ty).is_none_or(Type::is_void)
    }

    pub fn cast(&mut self, expr: Expr, to: Type, position: Position) -> Parsed<Expr> {
        let expr = self.decay(expr);
        let (from, to) = (self.type_of(expr), to.plain());
        let is_number = |ty: Type| ty.is_integer() || self.types.is_pointer(ty);
        let is_allowed =
            is_number(from) && is_number(to) || from.is_arithmetic() && to.is_arithmetic();
        if to.is_void() || from == to && self.tree.constant(expr).is_none() {
            return Ok(self.tree.add(Node::Convert(expr), to, position));
        }
        if !is_allowed {
            let message = format!(
                "cannot convert {} to {}",
                self.described(from),
                self.described(to)
            );
            return Err(self.error(position, message));
        }
        Ok(self.convert(expr, to))
    }

    /// Converts as by assignment.
    pub fn assigned(&mut self, expr: Expr, to: Type) -> Parsed<Expr> {
        let expr = self.decay(expr);
        let (from, to, position) = (self.type_of(expr), to.plain(), self.tree[expr].position);
        if from == to && !to.is_void() {
            self.extent_of(to, position)?;
            return Ok(expr);
        }
        let is_proper = self.is_traditional()
            || match (self.types.pointee(from), self.types.pointee(to)) {
                (Some(from), Some(to)) => {
                    from.is_void()
                        || to.is_void()
                        || from.plain().unsigned() == to.plain().unsigned()
                        || self.types.composite(from, to).is_some()
                }
                (None, Some(_)) => self.is_null(expr),
                (Some(_), None) => to == Type::BOOL || self.is_null(expr),
                (None, None) => true,
            };
        let converted = self.cast(expr, to, position)?;
        if !is_proper && !self.dialect.old_operators {
            let (from, to) = (self.described(from), self.described(to));
            self.warn(position, format!("{from} becomes {to} without a cast"));
        }
        Ok(converted)
    }
}

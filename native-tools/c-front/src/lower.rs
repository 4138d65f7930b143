//! From typed expressions to instructions.
//!
//! Where C leaves the order open it is that of the old compilers, on which old programs depend: an
//! assignment's value comes before its place, and a call before the other operand.
use crate::{
    tree::{Expr, Node, Tree},
    types::{Qualifiers, Type, Types},
};
use oldiron_c_ir::{self as ir, BitField, BlockId, Builder, Cond, Layout, Shape, Test, Value};

pub struct Lowering<'p, 'a> {
    pub builder: &'p mut Builder<'a>,
    pub tree: &'p Tree,
    pub types: &'p Types<'a>,
    pub layout: &'a Layout,
}

#[derive(Clone, Copy)]
struct Place {
    address: Value,
    ty: Type,
    bits: Option<BitField>,
}

/// The value of a `void` expression.
const NOTHING: Value = Value::Int(0);

impl Lowering<'_, '_> {
    fn machine(&self, expr: Expr) -> ir::Type {
        self.types.machine(self.tree[expr].ty)
    }

    /// Evaluates an expression whose value is not wanted.
    pub fn effect(&mut self, expr: Expr) {
        match self.tree[expr].node {
            Node::Convert(inner) => self.effect(inner),
            Node::Sequence(first, second) => {
                self.effect(first);
                self.effect(second);
            }
            Node::And(test, rest) => self.fork(test, |this| this.effect(rest), |_| ()),
            Node::Or(test, rest) => self.fork(test, |_| (), |this| this.effect(rest)),
            Node::Choice(test, first, second) => {
                self.fork(test, |this| this.effect(first), |this| this.effect(second));
            }
            _ => _ = self.value(expr),
        }
    }

    /// The value of an aggregate is its address.
    pub fn value(&mut self, expr: Expr) -> Value {
        let (typed, ty) = (self.tree[expr], self.machine(expr));
        match typed.node {
            Node::Constant(value) => value,
            Node::Object(..) => {
                let place = self.place(expr);
                self.load(place)
            }
            Node::Convert(inner) if typed.ty.is_void() => {
                self.effect(inner);
                NOTHING
            }
            Node::Convert(inner) => {
                let value = self.value(inner);
                self.builder.convert(self.machine(inner), ty, value)
            }
            Node::Unary(op, operand) => {
                let value = self.value(operand);
                self.builder.unary(op, ty, value)
            }
            Node::Binary(op, left, right) => {
                let (a, b) = self.operands(left, right);
                self.builder.binary(op, ty, a, b)
            }
            Node::Compare(cond, left, right) => {
                let test = self.test(cond, left, right);
                self.builder.compare(test)
            }
            Node::And(..) | Node::Or(..) => {
                self.select(expr, ty, |_| Value::Int(1), |_| Value::Int(0))
            }
            Node::Choice(test, first, second) => self.select(
                test,
                ty,
                |this| this.value(first),
                |this| this.value(second),
            ),
            Node::Sequence(first, second) => {
                self.effect(first);
                self.value(second)
            }
            Node::Assign(target, value) => {
                let value = self.value(value);
                let place = self.place(target);
                self.store(place, value)
            }
            Node::Modify {
                op,
                target,
                operand,
                within,
                gives_old,
            } => {
                let (operand, within) = (self.value(operand), self.types.machine(within));
                let place = self.place(target);
                let old = self.load(place);
                let widened = self.builder.convert(ty, within, old);
                let new = self.builder.binary(op, within, widened, operand);
                let new = match typed.ty {
                    Type::BOOL => self.builder.compare(Test::nonzero(within, new)),
                    _ => self.builder.convert(within, ty, new),
                };
                let new = self.store(place, new);
                if gives_old { old } else { new }
            }
            Node::Call(index) => self.call(index, typed.ty),
            Node::Fill(index) => self.fill(index),
            Node::VarArgs => self.builder.var_args(),
            Node::Statements(first, last, value) => {
                self.builder.jump(first);
                self.builder.resume(last);
                self.value(value)
            }
        }
    }

    pub fn branch(&mut self, expr: Expr, yes: BlockId, no: BlockId) {
        let is_zero = |expr| self.tree.constant(expr) == Some(Value::Int(0));
        let test = match self.tree[expr].node {
            Node::And(first, second) | Node::Or(first, second) => {
                let undecided = self.builder.new_block();
                match self.tree[expr].node {
                    Node::And(..) => self.branch(first, undecided, no),
                    _ => self.branch(first, yes, undecided),
                }
                self.builder.place(undecided);
                return self.branch(second, yes, no);
            }
            Node::Choice(test, first, second) => {
                return self.fork(
                    test,
                    |this| this.branch(first, yes, no),
                    |this| this.branch(second, yes, no),
                );
            }
            Node::Sequence(first, second) => {
                self.effect(first);
                return self.branch(second, yes, no);
            }
            Node::Convert(inner) if self.machine(inner) == self.machine(expr) => {
                return self.branch(inner, yes, no);
            }
            Node::Compare(Cond::Ne, inner, zero) if is_zero(zero) => {
                return self.branch(inner, yes, no);
            }
            Node::Compare(Cond::Eq, inner, zero) if is_zero(zero) => {
                return self.branch(inner, no, yes);
            }
            Node::Compare(cond, left, right) => self.test(cond, left, right),
            _ => Test::nonzero(self.machine(expr), self.value(expr)),
        };
        self.builder.branch(test, yes, no);
    }

    fn fork(&mut self, test: Expr, first: impl FnOnce(&mut Self), second: impl FnOnce(&mut Self)) {
        let [yes, no, end] = std::array::from_fn(|_| self.builder.new_block());
        self.branch(test, yes, no);
        self.builder.place(yes);
        first(self);
        self.builder.jump(end);
        self.builder.place(no);
        second(self);
        self.builder.place(end);
    }

    fn select(
        &mut self,
        test: Expr,
        ty: ir::Type,
        first: impl Fn(&mut Self) -> Value,
        second: impl Fn(&mut Self) -> Value,
    ) -> Value {
        let result = self.builder.temporary(ty);
        let keep = |this: &mut Self, arm: &dyn Fn(&mut Self) -> Value| {
            let value = arm(this);
            this.builder.assign(result, value);
        };
        self.fork(test, |this| keep(this, &first), |this| keep(this, &second));
        Value::Reg(result)
    }

    fn operands(&mut self, left: Expr, right: Expr) -> (Value, Value) {
        if self.tree[right].has_call && !self.tree[left].has_call {
            let right = self.value(right);
            return (self.value(left), right);
        }
        (self.value(left), self.value(right))
    }

    fn test(&mut self, cond: Cond, left: Expr, right: Expr) -> Test {
        let (ty, (a, b)) = (self.machine(left), self.operands(left, right));
        Test { cond, ty, a, b }
    }

    fn place(&mut self, object: Expr) -> Place {
        let Node::Object(address, bits) = self.tree[object].node else {
            unreachable!("the parser asks for an lvalue here");
        };
        let (address, ty) = (self.value(address), self.tree[object].ty);
        Place { address, ty, bits }
    }

    fn load(&mut self, Place { address, ty, bits }: Place) -> Value {
        let volatile = ty.has(Qualifiers::VOLATILE);
        match bits {
            Some(field) => self.builder.load_bits(field, address, volatile),
            None if self.types.is_scalar(ty) => {
                self.builder.load(self.types.machine(ty), address, volatile)
            }
            None => address,
        }
    }

    /// Gives what the place then holds.
    fn store(&mut self, Place { address, ty, bits }: Place, value: Value) -> Value {
        let volatile = ty.has(Qualifiers::VOLATILE);
        match (bits, self.types.shape(ty)) {
            (Some(field), _) => return self.builder.store_bits(field, address, value, volatile),
            (_, Some(Shape::Aggregate(extent))) => {
                self.builder.copy_bytes(address, value, extent);
                return address;
            }
            _ => self
                .builder
                .store(self.types.machine(ty), address, value, volatile),
        }
        value
    }

    fn call(&mut self, index: usize, result: Type) -> Value {
        let call = &self.tree.calls[index];
        let count = call.arguments.len();
        let mut arguments = vec![(Shape::Scalar(self.layout.int), NOTHING); count];
        for turn in 0..count {
            let index = if self.layout.arguments_right_to_left {
                count - 1 - turn
            } else {
                turn
            };
            let argument = call.arguments[index];
            if let Some(shape) = self.types.shape(self.tree[argument].ty) {
                arguments[index] = (shape, self.value(argument));
            }
        }
        let callee = self.value(call.callee);
        (self
            .builder
            .call(callee, arguments, call.named, self.types.shape(result)))
        .unwrap_or(NOTHING)
    }

    fn fill(&mut self, index: usize) -> Value {
        let filling = &self.tree.fillings[index];
        if let Some((offset, extent)) = filling.cleared {
            let start = self.builder.offset(filling.address, offset.into());
            self.builder.clear_bytes(start, extent);
        }
        if let Some((image, extent)) = filling.copied {
            self.builder.copy_bytes(filling.address, image, extent);
        }
        for item in &filling.items {
            let value = self.value(item.value);
            let place = Place {
                address: self.builder.offset(filling.address, item.offset.into()),
                ty: self.tree[item.value].ty.plain(),
                bits: item.bits,
            };
            self.store(place, value);
        }
        filling.address
    }
}

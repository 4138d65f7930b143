//! Arrays whose length is not a constant.
//!
//! Each such type has a slot for its size in bytes, which is filled where the type is declared. An
//! array is placed just below the innermost one that is still in scope, which frees those that are not.
use crate::{
    parser::{Parsed, Parser},
    scope::Meaning,
    tree::{Expr, Node},
    types::{Form, Type},
};
use oldiron_c_ir::{BinaryOp, STACK_ARRAY, Shape, Value};
use oldiron_cpp::{Position, Token, name::*};

impl Parser<'_> {
    fn function_number(&self) -> usize {
        self.globals.module.functions.len()
    }

    /// The size of a type, which may be known only as the program runs.
    pub fn size_in_bytes(&mut self, ty: Type, position: Position) -> Parsed<Expr> {
        let size_type = self.difference_type().unsigned();
        Ok(match *self.types.form(ty) {
            Form::Varying(_, Some((function, slot))) if function == self.function_number() => {
                self.object(size_type, slot.address(), position)
            }
            _ => {
                let size = self.extent_of(ty, position)?.size;
                self.integer(size.into(), size_type, position)
            }
        })
    }

    pub fn varying_array(&mut self, element: Type, length: Expr) -> Parsed<Type> {
        let position = self.tree[length].position;
        if self.open_prototypes > 0 {
            return Ok(self.types.intern(Form::Varying(element, None)));
        }
        if self.body.result.is_none() || !self.type_of(length).is_integer() {
            return Err(self.error(position, "expected an integer constant"));
        }
        let size_type = self.difference_type().unsigned();
        let each = self.size_in_bytes(element, position)?;
        let size = self.arithmetic(BinaryOp::Mul, size_type, length, each, position);
        let slot = self.body.builder.local(Shape::Scalar(self.layout.pointer));
        let place = self.object(size_type, slot.address(), position);
        let fill = self
            .tree
            .add(Node::Assign(place, size), size_type, position);
        self.lower().effect(fill);
        Ok(self
            .types
            .intern(Form::Varying(element, Some((self.function_number(), slot)))))
    }

    pub fn varying_variable(&mut self, name: Token, ty: Type) -> Parsed<()> {
        if !self.layout.can_grow_stack {
            let message = "on this machine an array's length must be an integer constant";
            return Err(self.error(name.position, message));
        }
        let (pointer, shape) = (self.layout.pointer, Shape::Scalar(self.layout.pointer));
        let size = self.size_in_bytes(ty, name.position)?;
        let (size, callee) = (self.lower().value(size), self.library_symbol(STACK_ARRAY));
        let builder = &mut self.body.builder;
        // The latest array goes by a name that no program can spell.
        let above = match self.ordinary.get(OPEN_BRACKET) {
            Some(Meaning::Indirect(_, slot)) => builder.load(pointer, slot.address(), false),
            _ => Value::Int(0),
        };
        let address = builder.call(
            callee,
            vec![(shape, size), (shape, above)],
            None,
            Some(shape),
        );
        let slot = builder.local(shape);
        builder.store(pointer, slot.address(), address.unwrap_or(above), false);
        self.ordinary.set(OPEN_BRACKET, Meaning::Indirect(ty, slot));
        self.bind(name, Meaning::Indirect(ty, slot));
        Ok(())
    }
}

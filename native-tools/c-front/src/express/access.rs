//! Lvalues, members and calls.
use crate::{
    parser::{Parsed, Parser},
    tree::{Call, Expr, Node},
    types::{Form, Member, Type},
};
use oldiron_c_ir::{BinaryOp, Value};
use oldiron_cpp::{Position, Token, name::*};

impl Parser<'_> {
    /// The object of type `ty` at a constant address.
    pub fn object(&mut self, ty: Type, address: Value, position: Position) -> Expr {
        let address = (self.tree).add(
            Node::Constant(address),
            self.difference_type().unsigned(),
            position,
        );
        self.tree.add(Node::Object(address, None), ty, position)
    }

    /// Gives a [`Node::Object`].
    pub fn lvalue(&mut self, expr: Expr, position: Position) -> Parsed<Expr> {
        let ty = self.tree[expr].ty;
        let held = |ty: Type| {
            self.types
                .shape(ty)
                .map(|shape| (shape.size(), ty.is_floating()))
        };
        match self.tree[expr].node {
            Node::Object(..) => return Ok(expr),
            // The old compilers' casts only relabel their operand.
            Node::Convert(inner) if held(ty) == held(self.type_of(inner)) => {
                let node = self
                    .lvalue(inner, position)
                    .map(|inner| self.tree[inner].node)?;
                self.old_habit(position, |_| "a cast is not an lvalue".into());
                return Ok(self.tree.add(node, ty, position));
            }
            _ => {}
        }
        Err(self.error(
            position,
            "this needs an lvalue: a variable or another place in memory",
        ))
    }

    pub fn address_of(&mut self, expr: Expr, position: Position) -> Parsed<Expr> {
        let object = self.lvalue(expr, position)?;
        let Node::Object(address, None) = self.tree[object].node else {
            return Err(self.error(position, "a bit-field has no address"));
        };
        let pointer = self.types.pointer_to(self.tree[object].ty);
        self.cast(address, pointer, position)
    }

    pub fn dereference(&mut self, pointer: Expr, position: Position) -> Parsed<Expr> {
        let pointer = self.decay(pointer);
        let ty = self.type_of(pointer);
        match self.types.pointee(ty) {
            Some(to) => Ok(self.tree.add(Node::Object(pointer, None), to, position)),
            None => Err(self.error(
                position,
                format!("expected a pointer, not {}", self.described(ty)),
            )),
        }
    }

    pub fn subscript(&mut self, array: Expr, index: Expr, mut bracket: Token) -> Parsed<Expr> {
        bracket.name = PLUS;
        let address = self.binary(bracket, array, index)?;
        self.dereference(address, bracket.position)
    }

    pub fn member(&mut self, base: Expr, operator: Token, name: Token) -> Parsed<Expr> {
        let position = operator.position;
        let bytes = self.difference_type().unsigned();
        let (address, whole) = if operator.name == ARROW {
            let pointer = self.scalar(base)?;
            let ty = self.type_of(pointer);
            (
                self.cast(pointer, bytes, position)?,
                self.types.pointee(ty).unwrap_or(ty),
            )
        } else {
            let (whole, node) = (self.tree[base].ty, self.tree[base].node);
            match self.types.record(whole).is_some() && !matches!(node, Node::Object(..)) {
                true => (self.tree.add(Node::Convert(base), bytes, position), whole),
                false => (self.address_of(base, position)?, whole),
            }
        };
        let member = self.find_member(whole, name)?;
        let offset = self.integer(member.offset.into(), bytes, position);
        let address = match member.offset {
            0 => address,
            _ => self.arithmetic(BinaryOp::Add, bytes, address, offset, position),
        };
        let ty = self.types.qualified(member.ty, whole.qualifiers());
        Ok(self
            .tree
            .add(Node::Object(address, member.bits), ty, name.position))
    }

    fn find_member(&mut self, whole: Type, name: Token) -> Parsed<Member> {
        let own = |name| Some(self.types.record(whole)?.by_name.get(&name)?.1);
        if let Some(member) = own(name.name) {
            return Ok(member);
        }
        let message = |this: &Self| {
            format!(
                "{} has no member {}",
                this.described(whole),
                this.quoted(name.name)
            )
        };
        match self.by_name(name.name, |name| {
            own(name).or_else(|| *self.any_member.get(&name)?)
        }) {
            Some(member) => {
                if !self.dialect.old_operators {
                    self.old_habit(name.position, |this| {
                        message(this) + "; using that of another structure"
                    });
                }
                Ok(member)
            }
            None => Err(self.error(name.position, message(self))),
        }
    }

    pub fn call(
        &mut self,
        callee: Expr,
        mut arguments: Vec<Expr>,
        position: Position,
    ) -> Parsed<Expr> {
        let callee = self.decay(callee);
        let ty = self.type_of(callee);
        let Some(Form::Function(result, prototype)) =
            self.types.pointee(ty).map(|to| self.types.form(to).clone())
        else {
            return Err(self.error(position, format!("cannot call {}", self.described(ty))));
        };
        let parameters = prototype
            .as_ref()
            .map_or(&[][..], |prototype| &prototype.parameters);
        let is_variadic = prototype
            .as_ref()
            .is_some_and(|prototype| prototype.is_variadic);
        let (wanted, given) = (parameters.len(), arguments.len());
        if given < wanted || given > wanted && prototype.is_some() && !is_variadic {
            let message = format!("this function takes {wanted} arguments, not {given}");
            return Err(self.error(position, message));
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            let value = match parameters.get(index) {
                Some(&parameter) => self.assigned(*argument, parameter)?,
                None => self.decay(*argument),
            };
            let ty = self.type_of(value);
            self.extent_of(ty, self.tree[value].position)?;
            let stays_float = index < wanted && ty == Type::FLOAT;
            *argument = if stays_float {
                value
            } else {
                self.convert(value, self.argument_type(ty))
            };
        }
        if !result.is_void() {
            self.extent_of(result, position)?;
        }
        let is_presumed = |address| prototype.is_none() && self.is_known_variadic(address);
        let is_variadic = is_variadic || self.tree.constant(callee).is_some_and(is_presumed);
        let named = is_variadic.then_some(wanted);
        self.tree.calls.push(Call {
            callee,
            arguments,
            named,
        });
        Ok((self.tree).add(Node::Call(self.tree.calls.len() - 1), result, position))
    }
}

//! Declarations and function definitions.
mod declarator;
mod image;
mod initialiser;
mod record;
mod specifier;
mod varying;

use crate::{
    globals::{Claim, Progress},
    leftover,
    parser::{Parsed, Parser},
    scope::Meaning,
    statement::Body,
    tree::{Expr, Node},
    types::{Form, Type},
};
use declarator::{Declarator, Naming, Parameter};
use oldiron_c_ir::{Contents, Data, Extent, Shape, SlotId, SymbolId, Value};
use oldiron_cpp::{Kind, Name, Position, Style, Token, name::*};
use specifier::Specifiers;
use std::mem;

impl Parser<'_> {
    pub fn external_declaration(&mut self) -> Parsed<()> {
        if self.eat(SEMICOLON) {
            return Ok(());
        }
        if !self.starts_declaration()
            && !Self::is_identifier(self.peek())
            && !self.is(STAR)
            && !self.is(OPEN_PAREN)
        {
            return Err(self.expected("a declaration"));
        }
        self.declaration()
    }

    pub fn declaration(&mut self) -> Parsed<()> {
        if self.eat(STATIC_ASSERT) {
            return self.static_assertion();
        }
        let (first, second) = (self.peek(), self.peek_at(1));
        if !self.starts_declaration()
            && Self::is_identifier(first)
            && (Self::is_identifier(second) || second.name == STAR)
            && !self.dialect.old_operators
        {
            let message = format!("{} is not the name of a type", self.quoted(first.name));
            return Err(self.error(first.position, message));
        }
        let specifiers = self.specifiers()?;
        while !self.eat(SEMICOLON) {
            let declarator = self.declarator(specifiers.ty, Naming::Required)?;
            let is_function = self.types.is_function(declarator.ty);
            if is_function && self.body.result.is_none() && self.starts_function_body(&declarator) {
                return self.function_definition(specifiers, declarator);
            }
            self.declare(specifiers, declarator.name, declarator.ty)?;
            if !self.eat(COMMA) {
                return self.expect_semicolon();
            }
        }
        Ok(())
    }

    fn static_assertion(&mut self) -> Parsed<()> {
        self.expect(OPEN_PAREN)?;
        let (position, holds) = (self.peek().position, self.integer_constant()? != 0);
        self.eat(COMMA);
        self.string();
        if !holds {
            self.error(position, "this static assertion fails");
        }
        self.expect(CLOSE_PAREN)?;
        self.expect_semicolon()
    }

    fn declare(&mut self, specifiers: Specifiers, name: Token, ty: Type) -> Parsed<()> {
        let is_local = self.body.result.is_some();
        match specifiers.class {
            Some(TYPEDEF) => self.bind(name, Meaning::Typedef(ty)),
            _ if self.types.is_function(ty) => {
                self.declare_linked(specifiers, name, ty, Progress::Declared);
            }
            Some(EXTERN) if is_local => {
                self.declare_linked(specifiers, name, ty, Progress::Declared);
            }
            Some(STATIC) if is_local => self.local_static(name, ty)?,
            _ if is_local && self.types.is_varying(ty) => self.varying_variable(name, ty)?,
            class if is_local => self.automatic(name, ty, class == Some(REGISTER))?,
            Some(AUTO | REGISTER) => {
                return Err(self.error(name.position, "only a function can have such a variable"));
            }
            _ if self.starts_initialiser() => {
                let (symbol, ty) = self.declare_linked(specifiers, name, ty, Progress::Defined);
                let ty = self.define_static(symbol, ty, name.position)?;
                self.declare_linked(specifiers, name, ty, Progress::Declared);
            }
            Some(EXTERN) => _ = self.declare_linked(specifiers, name, ty, Progress::Declared),
            _ => _ = self.declare_linked(specifiers, name, ty, Progress::Tentative),
        }
        Ok(())
    }

    /// Reads the `=`, which the oldest C does without.
    fn starts_initialiser(&mut self) -> bool {
        let token = self.peek();
        let starts_value = match token.kind {
            Kind::Number | Kind::Character | Kind::String => true,
            Kind::Word => {
                token.name == SIZEOF || Self::is_identifier(token) && !self.starts_declaration()
            }
            _ => matches!(token.name, OPEN_BRACE | AMPERSAND | MINUS | TILDE),
        };
        self.eat(ASSIGN) || starts_value && (self.dialect.old_operators || self.is_traditional())
    }

    pub fn bind(&mut self, name: Token, meaning: Meaning) {
        let is_allowed = match (self.ordinary.get_here(name.name), meaning) {
            (None, _) => true,
            (Some(Meaning::Typedef(old)), Meaning::Typedef(new)) => old == new,
            (Some(Meaning::Object(_, old)), Meaning::Object(_, new)) => old == new,
            _ => false,
        };
        if !is_allowed {
            let message = format!("{} is already declared", self.quoted(name.name));
            self.error(name.position, message);
        }
        self.ordinary.set(name.name, meaning);
    }

    fn declare_linked(
        &mut self,
        specifiers: Specifiers,
        name: Token,
        ty: Type,
        progress: Progress,
    ) -> (SymbolId, Type) {
        let claim = Claim {
            ty,
            progress,
            is_static: specifiers.class == Some(STATIC),
            is_only_inline: specifiers.is_inline && specifiers.class.is_none(),
        };
        let global = self.claim(name, claim);
        self.bind(name, Meaning::Object(global.ty, global.symbol.address()));
        (global.symbol, global.ty)
    }

    pub fn extent_of(&mut self, ty: Type, position: Position) -> Parsed<Extent> {
        let message = match self.types.extent(ty) {
            Some(extent) if extent.size <= self.layout.max_object.min(u32::MAX - 1) => {
                return Ok(extent);
            }
            Some(_) => format!(
                "is larger than the limit of {} bytes",
                self.layout.max_object
            ),
            None => "has no known size".to_owned(),
        };
        Err(self.error(position, format!("{} {message}", self.described(ty))))
    }

    pub fn shape_of(&mut self, ty: Type, position: Position) -> Parsed<Shape> {
        let extent = self.extent_of(ty, position)?;
        Ok(self.types.shape(ty).unwrap_or(Shape::Aggregate(extent)))
    }

    /// Reads the initialiser of a static object, and returns its completed type.
    fn define_static(&mut self, symbol: SymbolId, ty: Type, position: Position) -> Parsed<Type> {
        let (ty, items) = self.initialiser(ty)?;
        let data = Data {
            symbol,
            extent: self.extent_of(ty, position)?,
            contents: self.image(&items),
        };
        self.globals.module.data.push(data);
        Ok(ty)
    }

    fn local_static(&mut self, name: Token, ty: Type) -> Parsed<()> {
        let symbol = self.globals.anonymous();
        self.bind(name, Meaning::Object(ty, symbol.address()));
        if self.starts_initialiser() {
            let ty = self.define_static(symbol, ty, name.position)?;
            (self.ordinary).set(name.name, Meaning::Object(ty, symbol.address()));
        } else {
            let data = Data {
                symbol,
                extent: self.extent_of(ty, name.position)?,
                contents: Contents::Tentative,
            };
            self.globals.module.data.push(data);
        }
        Ok(())
    }

    fn automatic(&mut self, name: Token, ty: Type, is_register: bool) -> Parsed<()> {
        let slot = self.body.builder.local(Shape::Scalar(self.layout.int));
        self.bind(name, Meaning::Object(ty, slot.address()));
        if is_register {
            self.body.builder.mark_register(slot);
        }
        if self.starts_initialiser() {
            let (ty, fill) = self.fill_slot(slot, ty, name.position)?;
            (self.ordinary).set(name.name, Meaning::Object(ty, slot.address()));
            self.lower().effect(fill);
        } else {
            let shape = self.shape_of(ty, name.position)?;
            self.body.builder.reshape(slot, shape);
        }
        Ok(())
    }

    /// Reads an automatic object's initialiser. Returns its completed type, and what fills it.
    fn fill_slot(&mut self, slot: SlotId, ty: Type, position: Position) -> Parsed<(Type, Expr)> {
        let (ty, items) = self.initialiser(ty)?;
        let shape = self.shape_of(ty, position)?;
        self.body.builder.reshape(slot, shape);
        let extent = self.extent_of(ty, position)?;
        let filling = self.filling(slot.address(), extent, items);
        self.tree.fillings.push(filling);
        let node = Node::Fill(self.tree.fillings.len() - 1);
        Ok((ty, self.tree.add(node, self.types.pointer_to(ty), position)))
    }

    pub fn compound_literal(&mut self, ty: Type, position: Position) -> Parsed<Expr> {
        if self.body.result.is_none() {
            let symbol = self.globals.anonymous();
            let ty = self.define_static(symbol, ty, position)?;
            return Ok(self.object(ty, symbol.address(), position));
        }
        let slot = self.body.builder.local(Shape::Scalar(self.layout.int));
        let (ty, fill) = self.fill_slot(slot, ty, position)?;
        Ok(self.tree.add(Node::Object(fill, None), ty, position))
    }

    fn starts_function_body(&self, declarator: &Declarator) -> bool {
        let is_old_style = matches!(self.types.form(declarator.ty), Form::Function(_, None));
        self.is(OPEN_BRACE)
            || is_old_style && !declarator.parameters.is_empty() && self.starts_declaration()
    }

    fn function_definition(
        &mut self,
        specifiers: Specifiers,
        declarator: Declarator,
    ) -> Parsed<()> {
        let Declarator {
            name,
            ty,
            mut parameters,
        } = declarator;
        let Form::Function(result, prototype) = self.types.form(ty).clone() else {
            return Ok(());
        };
        let (symbol, declared) = self.declare_linked(specifiers, name, ty, Progress::Defined);
        if !result.is_void() {
            let _ = self.extent_of(result, name.position);
        }
        self.body = Body::new(self.layout, symbol, Some((name.name, result.plain())));
        let outcome = self.scoped(|this| {
            while prototype.is_none() && this.starts_declaration() && !this.is_at_end() {
                this.recovering(|this| this.parameter_declaration(&mut parameters));
            }
            let announced = match this.types.form(declared) {
                Form::Function(_, Some(prototype)) => prototype.parameters.clone(),
                _ => Vec::new(),
            };
            for (index, parameter) in parameters.iter().enumerate() {
                let parameter = this.with_lengths(*parameter)?;
                let _ = this.receive(&parameter, announced.get(index).copied());
            }
            this.expect(OPEN_BRACE)?;
            match this.is_traditional() {
                // A local could hide a parameter.
                true => this.scoped(Self::block_items),
                false => this.block_items(),
            }
        });
        if name.name == MAIN && result == Type::INT {
            (self.body.builder).ret(Some((Shape::Scalar(self.layout.int), Value::Int(0))));
        }
        self.check_labels();
        let body = mem::replace(&mut self.body, Body::new(self.layout, symbol, None));
        let mut function = body.builder.finish();
        function.result = self.types.shape(result);
        function.is_variadic = match self.types.form(declared) {
            Form::Function(_, Some(prototype)) => prototype.is_variadic,
            _ => self.is_known_variadic(symbol.address()),
        };
        if self.dialect.style != Style::Standard {
            leftover::return_last_result(&mut function, self.layout.int);
        }
        self.globals.module.functions.push(function);
        outcome
    }

    /// One of the declarations between an old-style function's `)` and its `{`.
    fn parameter_declaration(&mut self, parameters: &mut [Parameter]) -> Parsed<()> {
        let specifiers = self.specifiers()?;
        while !self.eat(SEMICOLON) {
            let Declarator { name, ty, .. } = self.declarator(specifiers.ty, Naming::Required)?;
            let position = |name: Name| parameters.iter().position(|known| known.name.name == name);
            match self.by_name(name.name, position) {
                Some(index) => parameters[index] = self.parameter(specifiers, name, ty),
                None => {
                    let message = format!("{} is not a parameter", self.quoted(name.name));
                    self.error(name.position, message);
                }
            }
            if !self.eat(COMMA) {
                return self.expect_semicolon();
            }
        }
        Ok(())
    }

    /// Declares a parameter. One that arrives in a wider type is converted into a local.
    fn receive(&mut self, parameter: &Parameter, announced: Option<Type>) -> Parsed<()> {
        let Parameter {
            name,
            mut ty,
            is_register,
            ..
        } = *parameter;
        let passed = match announced {
            Some(Type::FLOAT) if ty.plain() == Type::FLOAT => Type::FLOAT,
            Some(other)
                if other == Type::FLOAT
                    || self.types.shape(self.argument_type(other)).map(Shape::size)
                        != self.types.shape(self.argument_type(ty)).map(Shape::size) =>
            {
                let message = format!("the prototype has {} here", self.described(other));
                return Err(self.error(name.position, message));
            }
            _ => self.argument_type(ty),
        };
        if self.is_traditional() && ty == Type::FLOAT {
            ty = passed;
        }
        let (shape, passed_shape) = (
            self.shape_of(ty, name.position)?,
            self.shape_of(passed, name.position)?,
        );
        let builder = &mut self.body.builder;
        let mut slot = builder.parameter(passed_shape);
        if let (Shape::Scalar(from), Shape::Scalar(to)) = (passed_shape, shape)
            && from.size() != to.size()
        {
            let value = builder.load(from, slot.address(), false);
            let value = builder.convert(from, to, value);
            slot = builder.local(shape);
            builder.store(to, slot.address(), value, false);
        }
        if is_register {
            builder.mark_register(slot);
        }
        if name.name != EMPTY {
            self.bind(name, Meaning::Object(ty, slot.address()));
        }
        Ok(())
    }
}

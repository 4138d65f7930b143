//! The grammar of expressions. The other files here give them their types.
mod access;
mod builtin;
mod conversion;
mod literal;
mod operator;

use crate::{
    globals::{Claim, Global, Progress},
    parser::{Parsed, Parser},
    scope::Meaning,
    tree::{Expr, Node},
    types::{Form, Type},
};
use oldiron_c_ir::Value;
use oldiron_cpp::{Fatal, Kind, Name, Token, name::*};

const TALLEST: u32 = 20_000;

/// Each assignment operator, and the operator that it applies.
const COMPOUND: [(Name, Name); 10] = [
    (PLUS_ASSIGN, PLUS),
    (MINUS_ASSIGN, MINUS),
    (STAR_ASSIGN, STAR),
    (SLASH_ASSIGN, SLASH),
    (PERCENT_ASSIGN, PERCENT),
    (AMPERSAND_ASSIGN, AMPERSAND),
    (BAR_ASSIGN, BAR),
    (CARET_ASSIGN, CARET),
    (SHIFT_LEFT_ASSIGN, SHIFT_LEFT),
    (SHIFT_RIGHT_ASSIGN, SHIFT_RIGHT),
];

fn compounds(operator: Name) -> bool {
    COMPOUND.iter().any(|&(_, plain)| plain == operator)
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        let mut left = self.assignment()?;
        while self.is(COMMA) {
            let position = self.take().position;
            let right = self.assignment()?;
            let right = self.decay(right);
            left = (self.tree).add(Node::Sequence(left, right), self.tree[right].ty, position);
            self.check_height(left)?;
        }
        Ok(left)
    }

    /// Chains of operators are parsed by loops, but lowered by recursion.
    fn check_height(&mut self, expr: Expr) -> Parsed<()> {
        if self.tree[expr].height > TALLEST {
            let message = format!("this expression is more than {TALLEST} operators deep");
            return Err(self.give_up(self.tree[expr].position, message));
        }
        Ok(())
    }

    pub fn assignment(&mut self) -> Parsed<Expr> {
        let target = self.conditional()?;
        let Some(operator) = self.assignment_operator() else {
            return Ok(target);
        };
        let value = self.nested(Self::assignment)?;
        match operator.name {
            ASSIGN => self.assign(target, value, operator.position),
            _ => self.modify(operator, target, value, false),
        }
    }

    /// Reads `=`, or any of `+=`, `+ =` and `=+`, which it gives as `+`.
    fn assignment_operator(&mut self) -> Option<Token> {
        let (mut token, next) = (self.peek(), self.peek_at(1));
        if let Some(&(_, plain)) = COMPOUND
            .iter()
            .find(|(compound, _)| *compound == token.name)
        {
            token.name = plain;
        } else if next.name == ASSIGN && compounds(token.name) {
            self.old_habit(token.position, |_| "a blank splits this operator".into());
            self.take();
        } else if token.name != ASSIGN {
            return None;
        } else if self.dialect.old_operators && compounds(next.name) && next.is_joined() {
            self.take();
            let is_ambiguous =
                matches!(next.name, MINUS | STAR | AMPERSAND) && self.peek_at(1).is_joined();
            if is_ambiguous {
                let operator = self.names.text(next.name);
                self.warn(
                    token.position,
                    format!("'={operator}' means '{operator}=' in this universe"),
                );
            }
            token.name = next.name;
        }
        self.take();
        Some(token)
    }

    pub fn conditional(&mut self) -> Parsed<Expr> {
        let test = self.binary_expression(1)?;
        if !self.is(QUESTION) {
            return Ok(test);
        }
        let position = self.take().position;
        let (test, first) = match self.is(COLON) {
            true => self.kept(test)?,
            false => (test, self.nested(Self::expression)?),
        };
        self.expect(COLON)?;
        let second = self.nested(Self::conditional)?;
        self.choice(test, first, second, position)
    }

    /// An expression that also keeps its value, and one that gives that value again.
    fn kept(&mut self, expr: Expr) -> Parsed<(Expr, Expr)> {
        let expr = self.scalar(expr)?;
        let (ty, position) = (self.type_of(expr), self.tree[expr].position);
        if self.tree.constant(expr).is_some() {
            return Ok((expr, expr));
        }
        let shape = self.shape_of(ty, position)?;
        let slot = self.body.builder.local(shape);
        let place = self.object(ty, slot.address(), position);
        Ok((
            self.tree.add(Node::Assign(place, expr), ty, position),
            place,
        ))
    }

    /// A constant, or two with `...` between.
    pub fn constant_range(&mut self) -> Parsed<(i64, i64)> {
        let (position, first) = (self.peek().position, self.integer_constant()?);
        let last = if self.eat(ELLIPSIS) {
            self.integer_constant()?
        } else {
            first
        };
        let Ok(count) = last.wrapping_sub(first).try_into() else {
            return Err(self.error(position, "this range is empty"));
        };
        self.count_repeats(count, position)?;
        Ok((first, last))
    }

    pub fn integer_constant(&mut self) -> Parsed<i64> {
        let position = self.peek().position;
        let expr = self.conditional()?;
        match self.tree.constant(expr) {
            Some(Value::Int(value)) => Ok(self.types.machine(self.tree[expr].ty).wrap(value)),
            _ => Err(self.error(position, "expected an integer constant")),
        }
    }

    fn binary_expression(&mut self, weakest: u8) -> Parsed<Expr> {
        let mut left = self.unary_expression()?;
        while precedence(self.peek().name) >= weakest && self.peek_at(1).name != ASSIGN {
            let operator = self.take();
            let right = self.binary_expression(precedence(operator.name) + 1)?;
            left = self.binary(operator, left, right)?;
            self.check_height(left)?;
        }
        Ok(left)
    }

    fn starts_cast(&self) -> bool {
        self.is(OPEN_PAREN) && self.starts_declaration_at(1)
    }

    fn bracketed_type(&mut self) -> Parsed<Type> {
        self.take();
        let ty = self.nested(Self::type_name)?;
        self.expect(CLOSE_PAREN)?;
        Ok(ty)
    }

    fn unary_expression(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        let position = token.position;
        match token.name {
            INCREMENT | DECREMENT | AMPERSAND | STAR | PLUS | MINUS | TILDE | NOT => {
                self.take();
                let operand = self.nested(Self::unary_expression)?;
                match token.name {
                    INCREMENT | DECREMENT => self.step(token, operand, false),
                    AMPERSAND => self.address_of(operand, position),
                    STAR => self.dereference(operand, position),
                    _ => self.unary(token, operand),
                }
            }
            SIZEOF | ALIGNOF => self.nested(Self::size_of),
            OPEN_PAREN if self.starts_cast() => {
                let ty = self.bracketed_type()?;
                if self.is(OPEN_BRACE) {
                    let literal = self.nested(|this| this.compound_literal(ty, position))?;
                    return self.suffixes(literal);
                }
                let operand = self.nested(Self::unary_expression)?;
                self.cast(operand, ty, position)
            }
            _ => {
                let primary = self.primary()?;
                self.suffixes(primary)
            }
        }
    }

    fn size_of(&mut self) -> Parsed<Expr> {
        let Token { name, position, .. } = self.take();
        let ty = self.unevaluated_type(Self::unary_expression)?;
        if name == SIZEOF {
            let size = self.stride(ty, position)?;
            return Ok(self.rvalue(size));
        }
        let align = self.extent_of(ty, position)?.align;
        Ok(self.integer(align.into(), self.difference_type().unsigned(), position))
    }

    /// A type in brackets, or else the type of what `operand` reads.
    pub fn unevaluated_type(&mut self, operand: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Type> {
        if self.starts_cast() {
            let ty = self.bracketed_type()?;
            return Ok(match self.is(OPEN_BRACE) {
                true => self.initialiser(ty)?.0,
                false => ty,
            });
        }
        let counts = |this: &Self| (this.globals.literals.len(), this.globals.module.data.len());
        let before = counts(self);
        let operand = operand(self)?;
        // A `static` inside the operand may point to one of its strings.
        if counts(self).1 == before.1 {
            self.globals.literals.truncate(before.0);
        }
        Ok(self.tree[operand].ty)
    }

    fn suffixes(&mut self, mut expr: Expr) -> Parsed<Expr> {
        while let OPEN_BRACKET | OPEN_PAREN | DOT | ARROW | INCREMENT | DECREMENT = self.peek().name
        {
            let token = self.take();
            expr = match token.name {
                OPEN_BRACKET => {
                    let index = self.nested(Self::expression)?;
                    self.expect(CLOSE_BRACKET)?;
                    self.subscript(expr, index, token)?
                }
                OPEN_PAREN => {
                    let arguments = self.nested(Self::arguments)?;
                    self.call(expr, arguments, token.position)?
                }
                DOT | ARROW => {
                    let name = self.identifier()?;
                    self.member(expr, token, name)?
                }
                _ => self.step(token, expr, true)?,
            };
            self.check_height(expr)?;
        }
        Ok(expr)
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut arguments = Vec::new();
        while !self.is(CLOSE_PAREN) && arguments.is_empty() || self.eat(COMMA) {
            arguments.push(self.assignment()?);
        }
        self.expect(CLOSE_PAREN)?;
        Ok(arguments)
    }

    pub fn primary(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        match token.kind {
            Kind::Number => self.number(),
            Kind::Character => self.character(),
            Kind::String => self.string_object(),
            _ if (BUILTIN_VA_START..=BUILTIN_CONSTANT_P).contains(&token.name) => {
                self.nested(Self::builtin)
            }
            _ if Self::is_identifier(token) => self.variable(),
            _ if self.eat(OPEN_PAREN) => {
                let inner = match self.is(OPEN_BRACE) && self.body.result.is_some() {
                    true => self.nested(Self::statement_expression)?,
                    false => self.nested(Self::expression)?,
                };
                self.expect(CLOSE_PAREN)?;
                Ok(inner)
            }
            _ => Err(self.expected("an expression")),
        }
    }

    fn variable(&mut self) -> Parsed<Expr> {
        let token = self.take();
        let (name, position) = (token.name, token.position);
        let meaning = match self.ordinary.get(name) {
            Some(meaning) => meaning,
            None => match self.body.result {
                Some((function, _)) if name == THIS_FUNCTION => {
                    let text = self.names.bytes(function).iter().chain(&[0]);
                    let characters: Vec<_> = text.map(|&byte| byte.into()).collect();
                    return self.anonymous_string(Type::CHAR, &characters, position);
                }
                _ => self.undeclared(token)?,
            },
        };
        match meaning {
            Meaning::Object(ty, address) => Ok(self.object(ty, address, position)),
            Meaning::Indirect(ty, slot) => {
                let address =
                    self.object(self.difference_type().unsigned(), slot.address(), position);
                Ok(self.tree.add(Node::Object(address, None), ty, position))
            }
            Meaning::Enumerator(value) => Ok(self.integer(value, Type::INT, position)),
            Meaning::Typedef(_) => Err(self.error(
                position,
                format!("{} is a type, not a value", self.quoted(name)),
            )),
        }
    }

    fn undeclared(&mut self, token: Token) -> Parsed<Meaning> {
        if let Some(meaning) = self.builtin_function(token.name) {
            return Ok(meaning);
        }
        let presumed = self.presumed_type(token.name);
        let meaning = |global: Global| {
            let ty = presumed.filter(|_| global.progress == Progress::Implied);
            Meaning::Object(ty.unwrap_or(global.ty), global.symbol.address())
        };
        // In old C, an external name stays in scope after the block that declared it.
        let global = |name| self.globals.get(name).map(meaning);
        if let Some(meaning) = self.by_name(token.name, |name| {
            self.ordinary.get(name).or_else(|| global(name))
        }) {
            return Ok(meaning);
        }
        // The oldest initialisers name functions that are defined further on.
        let is_old_initialiser = self.body.result.is_none() && self.dialect.old_operators;
        if !self.is(OPEN_PAREN) && !is_old_initialiser {
            if self.body.undeclared.insert(token.name) {
                self.error(
                    token.position,
                    format!("{} is not declared", self.quoted(token.name)),
                );
            }
            return Err(Fatal);
        }
        let claim = Claim {
            ty: self.types.intern(Form::Function(Type::INT, None)),
            progress: Progress::Implied,
            is_static: false,
            is_only_inline: false,
        };
        Ok(meaning(self.claim(token, claim)))
    }
}

//! Statements, which become blocks as they are read.
use crate::{
    lower::Lowering,
    parser::{Parsed, Parser},
    tree::{Expr, Node},
    types::Type,
};
use oldiron_c_ir::{self as ir, BlockId, Builder, Layout, SymbolId};
use oldiron_cpp::{Kind, Name, Position, Token, name::*};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeMap, mem};

/// The function that is being read.
pub struct Body<'a> {
    pub builder: Builder<'a>,
    /// Its name and the type that it returns; `None` between functions.
    pub result: Option<(Name, Type)>,
    /// Each is reported once.
    pub undeclared: FxHashSet<Name>,
    labels: FxHashMap<Name, Label>,
    on_break: Option<BlockId>,
    on_continue: Option<BlockId>,
    switch: Option<Switch>,
    /// Inside `({ })`: the nesting of its own statements, and the last if that is an expression.
    valued: Option<(usize, Option<Expr>)>,
}

struct Label {
    block: BlockId,
    first_seen: Position,
    is_placed: bool,
}

struct Switch {
    ty: ir::Type,
    cases: BTreeMap<i64, BlockId>,
    default: Option<BlockId>,
}

impl<'a> Body<'a> {
    pub fn new(layout: &'a Layout, symbol: SymbolId, result: Option<(Name, Type)>) -> Self {
        Body {
            builder: Builder::new(layout, symbol),
            result,
            undeclared: FxHashSet::default(),
            labels: FxHashMap::default(),
            on_break: None,
            on_continue: None,
            switch: None,
            valued: None,
        }
    }

    fn blocks<const N: usize>(&mut self) -> [BlockId; N] {
        std::array::from_fn(|_| self.builder.new_block())
    }

    fn label(&mut self, name: Token) -> &mut Label {
        self.labels.entry(name.name).or_insert_with(|| Label {
            block: self.builder.new_block(),
            first_seen: name.position,
            is_placed: false,
        })
    }
}

impl<'a> Parser<'a> {
    pub fn lower(&mut self) -> Lowering<'_, 'a> {
        Lowering {
            builder: &mut self.body.builder,
            tree: &self.tree,
            types: &self.types,
            layout: self.layout,
        }
    }

    pub fn check_labels(&mut self) {
        let labels = self
            .body
            .labels
            .iter()
            .filter(|(_, label)| !label.is_placed);
        let mut missing: Vec<_> = labels
            .map(|(&name, label)| (label.first_seen, name))
            .collect();
        missing.sort();
        for (position, name) in missing {
            self.error(position, format!("there is no label {}", self.quoted(name)));
        }
    }

    /// Reads up to and including the `}`.
    pub fn block_items(&mut self) -> Parsed<()> {
        while !self.is(CLOSE_BRACE) && !self.is_at_end() {
            self.recovering(|this| {
                this.labels()?;
                match this.starts_declaration() || this.is(STATIC_ASSERT) {
                    true => this.declaration(),
                    false if this.is(CLOSE_BRACE) => Ok(()),
                    false => this.statement(),
                }
            });
        }
        self.expect(CLOSE_BRACE)
    }

    /// GCC's `({ ... })`, from its brace.
    pub fn statement_expression(&mut self) -> Parsed<Expr> {
        let position = self.take().position;
        let (around, [first]) = (self.body.builder.suspend(), self.body.blocks());
        self.body.builder.place(first);
        let outer = self.body.valued.replace((self.depth, None));
        let outcome = self.scoped(Self::block_items);
        let value = mem::replace(&mut self.body.valued, outer).and_then(|valued| valued.1);
        let last = self.body.builder.suspend();
        self.body.builder.resume(around);
        outcome?;
        let value = match value {
            Some(value) => self.decay(value),
            None => self
                .tree
                .add(Node::Constant(ir::Value::Int(0)), Type::VOID, position),
        };
        Ok((self.tree).add(
            Node::Statements(first, last, value),
            self.type_of(value),
            position,
        ))
    }

    fn labels(&mut self) -> Parsed<()> {
        loop {
            let token = self.peek();
            let block = if matches!(token.name, CASE | DEFAULT) {
                self.case_label()?
            } else if self.peek_at(1).name == COLON && Self::is_identifier(token) {
                self.take();
                if mem::replace(&mut self.body.label(token).is_placed, true) {
                    let message = format!("the label {} is defined twice", self.quoted(token.name));
                    return Err(self.error(token.position, message));
                }
                self.body.label(token).block
            } else {
                return Ok(());
            };
            self.expect(COLON)?;
            self.body.builder.place(block);
        }
    }

    fn case_label(&mut self) -> Parsed<BlockId> {
        let keyword = self.take();
        let value = if keyword.name == CASE {
            Some(self.constant_range()?)
        } else {
            None
        };
        let block = self.body.builder.new_block();
        let Some(switch) = &mut self.body.switch else {
            return Err(self.error(keyword.position, "this label is not inside a switch"));
        };
        let earlier = match value {
            Some((first, last)) => (0..=last.wrapping_sub(first))
                .map(|step| switch.ty.wrap(first.wrapping_add(step)))
                .find_map(|value| switch.cases.insert(value, block)),
            None => switch.default.replace(block),
        };
        if earlier.is_some() {
            self.error(keyword.position, "the switch already has this case");
        }
        Ok(block)
    }

    fn statement(&mut self) -> Parsed<()> {
        self.labels()?;
        let token = self.peek();
        let parse: fn(&mut Self) -> Parsed<()> = match token.name {
            SEMICOLON => |_| Ok(()),
            OPEN_BRACE => |this| this.scoped(Self::block_items),
            IF => Self::if_statement,
            WHILE => Self::while_statement,
            DO => Self::do_statement,
            FOR => |this| this.scoped(Self::for_statement),
            SWITCH => Self::switch_statement,
            RETURN => Self::return_statement,
            GOTO | BREAK | CONTINUE => return self.jump_statement(),
            ASM if (self.peek_at(2).kind == Kind::String || self.peek_at(1).name == VOLATILE)
                && self.ordinary.get(ASM).is_none() =>
            {
                Self::asm_statement
            }
            _ => {
                let expr = self.expression()?;
                let is_last = self.peek_at(1).name == CLOSE_BRACE;
                match &mut self.body.valued {
                    Some((depth, value)) if *depth == self.depth && is_last => *value = Some(expr),
                    _ => self.lower().effect(expr),
                }
                return self.expect_semicolon();
            }
        };
        self.take();
        self.nested(parse)
    }

    fn bracketed_scalar(&mut self) -> Parsed<Expr> {
        self.expect(OPEN_PAREN)?;
        let expr = self.expression()?;
        self.expect(CLOSE_PAREN)?;
        self.scalar(expr)
    }

    /// Goes on if `test` holds, and otherwise to `exit`.
    fn continue_if(&mut self, test: Expr, exit: BlockId) {
        let next = self.body.builder.new_block();
        self.lower().branch(test, next, exit);
        self.body.builder.place(next);
    }

    /// A chain of `else if` is a loop here, so that it does not count as nesting.
    fn if_statement(&mut self) -> Parsed<()> {
        let mut end = None;
        loop {
            let test = self.bracketed_scalar()?;
            let otherwise = self.body.builder.new_block();
            self.continue_if(test, otherwise);
            self.statement()?;
            let has_else = self.eat(ELSE);
            let builder = &mut self.body.builder;
            if has_else {
                let end = *end.get_or_insert_with(|| builder.new_block());
                builder.jump(end);
            }
            builder.place(otherwise);
            if !has_else {
                break;
            }
            if !self.eat(IF) {
                self.statement()?;
                break;
            }
        }
        end.into_iter().for_each(|end| self.body.builder.place(end));
        Ok(())
    }

    fn loop_body(&mut self, on_break: BlockId, on_continue: BlockId) -> Parsed<()> {
        let outer = (
            self.body.on_break.replace(on_break),
            self.body.on_continue.replace(on_continue),
        );
        let outcome = self.statement();
        (self.body.on_break, self.body.on_continue) = outer;
        outcome
    }

    fn while_statement(&mut self) -> Parsed<()> {
        let [top, end] = self.body.blocks();
        self.body.builder.place(top);
        let test = self.bracketed_scalar()?;
        self.continue_if(test, end);
        self.loop_body(end, top)?;
        self.body.builder.jump(top);
        self.body.builder.place(end);
        Ok(())
    }

    fn do_statement(&mut self) -> Parsed<()> {
        let [top, bottom, end] = self.body.blocks();
        self.body.builder.place(top);
        self.loop_body(end, bottom)?;
        self.body.builder.place(bottom);
        self.expect(WHILE)?;
        let test = self.bracketed_scalar()?;
        self.lower().branch(test, top, end);
        self.body.builder.place(end);
        self.expect_semicolon()
    }

    fn expression_before(&mut self, closer: Name) -> Parsed<Option<Expr>> {
        let expr = (!self.is(closer)).then(|| self.expression()).transpose()?;
        self.expect(closer)?;
        Ok(expr)
    }

    fn for_statement(&mut self) -> Parsed<()> {
        self.expect(OPEN_PAREN)?;
        if self.starts_declaration() {
            self.declaration()?;
        } else if let Some(start) = self.expression_before(SEMICOLON)? {
            self.lower().effect(start);
        }
        let [top, bottom, end] = self.body.blocks();
        self.body.builder.place(top);
        if let Some(test) = self.expression_before(SEMICOLON)? {
            let test = self.scalar(test)?;
            self.continue_if(test, end);
        }
        let step = self.expression_before(CLOSE_PAREN)?;
        self.loop_body(end, bottom)?;
        self.body.builder.place(bottom);
        step.into_iter().for_each(|step| self.lower().effect(step));
        self.body.builder.jump(top);
        self.body.builder.place(end);
        Ok(())
    }

    fn switch_statement(&mut self) -> Parsed<()> {
        let subject = self.bracketed_scalar()?;
        let promoted = self.arithmetic_type(subject);
        if promoted.is_floating() {
            self.error(self.tree[subject].position, "a switch needs an integer");
        }
        let subject = self.convert(subject, promoted);
        let ty = self.types.machine(promoted);
        let value = self.lower().value(subject);
        let dispatch = self.body.builder.suspend();
        let end = self.body.builder.new_block();
        let (cases, default) = (BTreeMap::new(), None);
        let outer_switch = self.body.switch.replace(Switch { ty, cases, default });
        let outer_break = self.body.on_break.replace(end);
        let outcome = self.statement();
        self.body.on_break = outer_break;
        let builder = &mut self.body.builder;
        builder.jump(end);
        if let Some(Switch { cases, default, .. }) =
            mem::replace(&mut self.body.switch, outer_switch)
        {
            builder.resume(dispatch);
            builder.switch(
                ty,
                value,
                cases.into_iter().collect(),
                default.unwrap_or(end),
            );
        }
        builder.place(end);
        outcome
    }

    fn jump_statement(&mut self) -> Parsed<()> {
        let keyword = self.take();
        let target = match keyword.name {
            BREAK => self.body.on_break,
            CONTINUE => self.body.on_continue,
            _ => self
                .identifier()
                .map(|name| Some(self.body.label(name).block))?,
        };
        let Some(target) = target else {
            let message = format!("{} is not inside a loop", self.quoted(keyword.name));
            return Err(self.error(keyword.position, message));
        };
        self.body.builder.jump(target);
        self.expect_semicolon()
    }

    fn return_statement(&mut self) -> Parsed<()> {
        let mut result = None;
        if let (false, Some((_, ty))) = (self.is(SEMICOLON), self.body.result) {
            let expr = self.expression()?;
            let position = self.tree[expr].position;
            if ty.is_void() {
                if !self.type_of(expr).is_void() {
                    self.old_habit(position, |_| "a 'void' function returns a value".into());
                }
                self.lower().effect(expr);
            } else {
                let expr = self.assigned(expr, ty)?;
                result = Some((self.shape_of(ty, position)?, self.lower().value(expr)));
            }
        }
        self.body.builder.ret(result);
        self.expect_semicolon()
    }

    fn asm_statement(&mut self) -> Parsed<()> {
        self.eat(VOLATILE);
        self.expect(OPEN_PAREN)?;
        let (_, characters) = self.string();
        // What it clobbers needs no heed, since the variables around it are all in memory.
        while self.eat(COLON) || self.eat(COMMA) {
            self.string();
            if self.is(OPEN_PAREN) || self.is(OPEN_BRACKET) {
                return Err(self.error(self.peek().position, "'asm' cannot have operands"));
            }
        }
        let text = characters
            .into_iter()
            .map_while(|code| char::from_u32(code).filter(|_| code != 0));
        self.body.builder.asm(&text.collect::<String>());
        self.expect(CLOSE_PAREN)?;
        self.expect_semicolon()
    }
}

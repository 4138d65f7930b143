//! Makes a random program.

use crate::Widths;
use crate::syntax::*;
use fastrand::Rng;
use std::rc::Rc;

const ARITHMETIC: [&str; 6] = ["+", "+", "-", "-", "*", "/"];
const BITWISE: [&str; 6] = ["%", "&", "|", "^", "<<", ">>"];
const COMPARISONS: [&str; 8] = ["<", "<=", ">", ">=", "==", "!=", "&&", "||"];
const NOTABLE: [i128; 16] = [
    0, 0, 1, 1, -1, 2, 4, 8, 10, 16, 127, 128, 255, 256, 0x7fff, 0x8000,
];

struct Generator<'a> {
    random: &'a mut Rng,
    program: Program,
    /// The types that this program favours, so that some programs are all `int` and some all `long`.
    palette: Vec<Type>,
    locals: Vec<Rc<Variable>>,
    /// The counters of the enclosing loops, which are not among the locals that can be chosen.
    counters: Vec<Rc<Variable>>,
    declared: Vec<Rc<Variable>>,
    result: Type,
}

pub fn program(random: &mut Rng, widths: Widths) -> Program {
    let program = Program {
        widths,
        fields: Vec::new(),
        globals: Vec::new(),
        functions: Vec::new(),
    };
    let int = program.int();
    let ranks = [
        Rank::Char,
        Rank::Char,
        Rank::Short,
        Rank::Int,
        Rank::Int,
        Rank::Long,
        Rank::Long,
        Rank::Float,
        Rank::Double,
    ];
    let count = random.usize(1..6);
    let palette = (0..count).map(|_| {
        Type::new(
            ranks[random.usize(..ranks.len())],
            random.u8(..3) > 0,
            widths,
        )
    });
    let palette = palette.chain([int]).collect();
    let (locals, counters, declared) = Default::default();
    let mut generator = Generator {
        random,
        program,
        palette,
        locals,
        counters,
        declared,
        result: int,
    };
    generator.fill();
    generator.program
}

fn node(node: Node, operands: impl Into<Vec<Expr>>) -> Expr {
    Expr {
        node,
        operands: operands.into(),
        tamed: Tamed::default(),
    }
}

fn whole(variable: Rc<Variable>) -> Place {
    Place {
        variable,
        path: Path::Whole,
        field: 0,
        tamed: Tamed::default(),
    }
}

impl Generator<'_> {
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())].clone()
    }

    fn one_in(&mut self, n: u32) -> bool {
        self.random.u32(..n) == 0
    }

    /// A limit that is sometimes raised past the registers of a machine that has many.
    fn plenty(&mut self, usual: usize) -> usize {
        match self.program.widths.is_wide() && self.one_in(4) {
            true => 5 * usual,
            false => usual,
        }
    }

    fn any_type(&mut self) -> Type {
        self.palette[self.random.usize(..self.palette.len())]
    }

    fn integer_type(&mut self) -> Type {
        Some(self.any_type())
            .filter(|ty| !ty.is_real())
            .unwrap_or(self.program.int())
    }

    fn value(&mut self, ty: Type) -> i128 {
        let value = match self.random.u8(..8) {
            2 if self.program.widths.is_wide() && !ty.is_real() => {
                (self.pick(&NOTABLE) << self.pick(&[16, 31, 32, 48])) - self.random.i128(0..2)
            }
            0..3 => self.pick(&NOTABLE),
            3..6 => self.random.i128(-20..100),
            6 if !ty.is_real() => self.random.i64(..).into(),
            _ => self.random.i128(-0x12000..0x12000),
        };
        ty.wrap(value)
    }

    fn fill(&mut self) {
        for _ in 0..self.random.u8(1..9) {
            let bit_field = Type {
                bits: self.random.u32(1..12),
                signed: self.random.bool(),
                ..self.program.int()
            };
            let field = if self.one_in(4) {
                bit_field
            } else {
                self.any_type()
            };
            self.program.fields.push(field);
        }
        (0..self.random.u8(3..10)).for_each(|_| self.declare_any(true));
        let count = self.random.usize(1..6);
        for number in 0..count {
            let parameters = if number + 1 == count {
                0
            } else {
                let most = self.plenty(5);
                self.random.usize(..most)
            };
            self.function(format!("f{number}"), parameters);
        }
    }

    fn declare(
        &mut self,
        kind: Kind,
        ty: Type,
        qualifier: &'static str,
        is_global: bool,
    ) -> Rc<Variable> {
        let types = match kind {
            Kind::Array => vec![ty; LENGTH as usize],
            Kind::Records => self.program.fields.repeat(LENGTH as usize),
            Kind::Scalar => vec![ty],
            Kind::Pointer(_) => vec![Type {
                bits: LENGTH.ilog2(),
                signed: false,
                ..ty
            }],
        };
        let initial = types.into_iter().map(|ty| self.value(ty)).collect();
        let (list, letter) = if is_global {
            (&mut self.program.globals, 'g')
        } else {
            (&mut self.declared, 'v')
        };
        let cell = list.last().map_or(0, |last| last.cell + last.initial.len());
        let name = format!("{letter}{}", list.len());
        list.push(Rc::new(Variable {
            name,
            kind,
            ty,
            qualifier,
            is_global,
            cell,
            initial,
        }));
        list[list.len() - 1].clone()
    }

    fn declare_any(&mut self, is_global: bool) {
        let array = self.variable(|variable| matches!(variable.kind, Kind::Array | Kind::Records));
        let kind = match (self.random.u8(..if is_global { 8 } else { 12 }), array) {
            (0..3, Some(array)) => Kind::Pointer(array),
            (0 | 3, _) => Kind::Array,
            (4, _) if is_global => Kind::Records,
            _ => Kind::Scalar,
        };
        let qualifier = if self.one_in(16) { "volatile " } else { "" };
        let ty = self.any_type();
        let variable = self.declare(kind, ty, qualifier, is_global);
        self.locals.extend((!is_global).then_some(variable));
    }

    fn variable(&mut self, suits: impl Fn(&Variable) -> bool) -> Option<Rc<Variable>> {
        let visible = self
            .program
            .globals
            .iter()
            .chain(&self.locals)
            .chain(&self.locals);
        self.random
            .choice(
                visible
                    .filter(|variable| suits(variable))
                    .collect::<Vec<_>>(),
            )
            .cloned()
    }

    fn function(&mut self, name: String, parameters: usize) {
        self.result = self.any_type();
        for _ in 0..parameters {
            let ty = self.any_type();
            let parameter = self.declare(Kind::Scalar, ty, "", false);
            self.locals.push(parameter);
        }
        let most = self.plenty(7) as u8;
        (0..self.random.u8(..most)).for_each(|_| self.declare_any(false));
        let mut body = self.block(3, 2..9);
        body.push(self.returning());
        self.locals.clear();
        let variables = std::mem::take(&mut self.declared);
        self.program.functions.push(Rc::new(Function {
            name,
            result: self.result,
            parameters,
            variables,
            body,
        }));
    }

    /// The cast makes the value one that the result can hold exactly.
    fn returning(&mut self) -> Statement {
        let ty = if self.result.is_real() {
            Type::new(Rank::Short, true, self.program.widths)
        } else {
            self.result
        };
        Statement::Return(node(Node::Cast(ty), [self.integer(2)]))
    }

    fn block(&mut self, depth: u32, length: std::ops::Range<u8>) -> Vec<Statement> {
        (0..self.random.u8(length))
            .map(|_| self.statement(depth))
            .collect()
    }

    fn statement(&mut self, depth: u32) -> Statement {
        let size = self.random.u32(..4);
        let is_records = |variable: &Variable| matches!(variable.kind, Kind::Records);
        match self.random.u8(if depth == 0 { 7 } else { 0 }..24) {
            0..3 => Statement::If(
                self.condition(size),
                self.block(depth - 1, 1..4),
                self.block(depth - 1, 0..3),
            ),
            3..6 => self.looping(depth),
            6 => self.switch(depth),
            7..11 => Statement::Mix(self.integer(size)),
            11 if let Some(pointer) =
                self.variable(|variable| matches!(variable.kind, Kind::Pointer(_))) =>
            {
                Statement::Aim(pointer, self.masked(0, LENGTH - 1))
            }
            12 if let (Some(to), Some(from)) =
                (self.variable(is_records), self.variable(is_records)) =>
            {
                let (to, from) = (
                    (to, self.random.i128(0..LENGTH)),
                    (from, self.random.i128(0..LENGTH)),
                );
                Statement::CopyRecord {
                    to,
                    from,
                    by_call: self.random.bool(),
                }
            }
            13 => {
                let leave = match self.random.u8(..4) {
                    0 | 1 if !self.counters.is_empty() => Statement::Break,
                    2 if !self.counters.is_empty() => Statement::Continue,
                    _ if depth < 3 => self.returning(),
                    _ => Statement::Mix(self.integer(0)),
                };
                Statement::If(self.condition(1), vec![leave], Vec::new())
            }
            14..17 if let Some(call) = self.call(size.min(2)) => Statement::Evaluate(call),
            _ => Statement::Evaluate(self.assignment(size)),
        }
    }

    fn looping(&mut self, depth: u32) -> Statement {
        let looping = self.pick(&[
            Looping::Up,
            Looping::Up,
            Looping::Down,
            Looping::WhileDecrement,
            Looping::DoDecrement,
        ]);
        let ty = self.integer_type();
        let counter = self.declare(Kind::Scalar, ty, "", false);
        self.counters.push(counter.clone());
        let body = self.block(depth - 1, 1..5);
        self.counters.pop();
        Statement::Loop {
            looping,
            counter,
            trips: self.random.i128(1..LENGTH),
            body,
        }
    }

    fn switch(&mut self, depth: u32) -> Statement {
        let ty = self.integer_type();
        let (is_dense, first) = (self.random.bool(), self.random.i128(-3..4));
        let mut cases: Vec<(Option<i128>, _)> = Vec::new();
        for _ in 0..self.random.u8(1..14) {
            let label = ty.wrap(if is_dense {
                first + self.random.i128(0..16)
            } else {
                self.value(ty)
            });
            let label = (!self.one_in(8)).then_some(label);
            if cases.iter().all(|case| case.0 != label) {
                let mut body = self.block((depth - 1).min(1), 0..2);
                body.extend((!self.one_in(3)).then_some(Statement::Break));
                cases.push((label, body));
            }
        }
        Statement::Switch(
            ty,
            if is_dense {
                self.masked(1, 15)
            } else {
                self.integer(1)
            },
            cases,
        )
    }

    fn constant(&self, value: i128) -> Expr {
        node(Node::Constant(self.program.int(), value), [])
    }

    fn masked(&mut self, depth: u32, mask: i128) -> Expr {
        node(
            Node::Binary("&"),
            [self.integer(depth), self.constant(mask)],
        )
    }

    fn place(&mut self, depth: u32) -> Place {
        let variable = self.variable(|_| true).expect("there are globals");
        let path = match (&variable.kind, self.random.u8(..4)) {
            (Kind::Scalar, _) => Path::Whole,
            (Kind::Pointer(_), 0) => Path::Offset(self.random.i128(-1..3)),
            (Kind::Pointer(_), 1) => Path::Offset(0),
            (Kind::Pointer(_), _) => {
                let by = self.pick(&[1, 1, -1]);
                Path::Step {
                    by,
                    after: (by > 0) != self.one_in(4),
                }
            }
            (_, 0 | 1) if let Some(counter) = self.random.choice(self.counters.clone()) => {
                let index = node(Node::Read(whole(counter)), []);
                let moved = self.pick(&[0, 0, 1, -1]);
                Path::Index(Box::new(node(
                    Node::Binary("+"),
                    [index, self.constant(moved)],
                )))
            }
            (_, 2) if depth > 0 => Path::Index(Box::new(self.masked(depth - 1, LENGTH - 1))),
            _ => {
                let index = self.random.i128(0..LENGTH);
                Path::Index(Box::new(self.constant(index)))
            }
        };
        Place {
            path,
            field: self.random.usize(..self.program.fields.len()),
            ..whole(variable)
        }
    }

    fn call(&mut self, depth: u32) -> Option<Expr> {
        let function = self.random.choice(&self.program.functions)?.clone();
        let arguments: Vec<_> = (0..function.parameters).map(|_| self.expr(depth)).collect();
        Some(node(Node::Call(function), arguments))
    }

    fn assignment(&mut self, depth: u32) -> Expr {
        let place = self.place(depth);
        let is_real = self.program.type_of_place(&place).is_real();
        let (op, value) = match self.random.u8(..8) {
            0 | 1 => {
                return node(
                    Node::Step {
                        place,
                        by: self.pick(&[1, -1]),
                        after: self.random.bool(),
                    },
                    [],
                );
            }
            2 => (self.pick(&ARITHMETIC), self.expr(depth)),
            3 if !is_real => self.bitwise_operand(depth),
            _ => ("", self.expr(depth)),
        };
        node(Node::Assign(op, place), [value])
    }

    fn bitwise_operand(&mut self, depth: u32) -> (&'static str, Expr) {
        let (op, count) = (
            self.pick(&BITWISE),
            self.random.i128(0..self.program.widths.long.into()) >> self.random.u8(..3),
        );
        let operand = match (op, self.random.u8(..3)) {
            ("<<" | ">>", 0) => self.masked(depth, count),
            ("<<" | ">>", _) => self.constant(count),
            _ => self.integer(depth),
        };
        (op, operand)
    }

    fn condition(&mut self, depth: u32) -> Expr {
        match self.one_in(3) {
            true => self.expr(depth),
            false => node(
                Node::Binary(self.pick(&COMPARISONS)),
                [self.expr(depth), self.expr(depth / 2)],
            ),
        }
    }

    fn integer(&mut self, depth: u32) -> Expr {
        let expr = self.expr(depth);
        if self.program.type_of(&expr).is_real() {
            node(Node::Cast(self.integer_type()), [expr])
        } else {
            expr
        }
    }

    fn expr(&mut self, depth: u32) -> Expr {
        let (deep, shallow) = (depth.saturating_sub(1), self.random.u32(..depth.max(1)));
        match self.random.u8(..if depth == 0 { 7 } else { 28 }) {
            0 | 1 => {
                let ty = self.any_type();
                node(Node::Constant(ty, self.value(ty)), [])
            }
            2 if let Some(counter) = self.random.choice(self.counters.clone()) => {
                node(Node::Read(whole(counter)), [])
            }
            2..7 => node(Node::Read(self.place(depth)), []),
            7..12 => node(
                Node::Binary(self.pick(&ARITHMETIC)),
                [self.expr(deep), self.expr(shallow)],
            ),
            12..17 => {
                let (op, operand) = self.bitwise_operand(shallow);
                node(Node::Binary(op), [self.integer(deep), operand])
            }
            17 | 18 => self.condition(deep),
            19 => node(Node::Unary(self.pick(&["-", "!"])), [self.expr(deep)]),
            20 => node(Node::Unary("~"), [self.integer(deep)]),
            21 | 22 => node(Node::Cast(self.any_type()), [self.expr(deep)]),
            23 => node(
                Node::Choose,
                [self.condition(shallow), self.expr(deep), self.expr(shallow)],
            ),
            24 | 25 if let Some(call) = self.call(shallow) => call,
            _ => self.assignment(deep),
        }
    }
}

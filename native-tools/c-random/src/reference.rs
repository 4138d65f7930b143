//! Runs a program by the rules of the C standard, in exact integers, and tames what breaks them.

use crate::syntax::*;

/// A program that takes more steps than this, or more runs to tame, is given up.
const MOST_STEPS: u32 = 30_000;
const MOST_RUNS: u32 = 40;
/// The checksum is the first cell of memory.
const SUM: usize = 0;

enum Flow {
    Next,
    Break,
    Continue,
    Return(i128),
}

struct Machine<'a> {
    program: &'a Program,
    memory: Vec<i128>,
    frame: usize,
    /// The cells that the expressions under way have used, and whether to write.
    accesses: Vec<(usize, bool)>,
    is_clean: bool,
    steps: u32,
}

/// Gives the checksum.
pub fn run(program: &Program) -> Option<u32> {
    for _ in 0..MOST_RUNS {
        let globals = program.globals.iter().flat_map(|global| &global.initial);
        let memory = [0].iter().chain(globals).copied().collect();
        let mut machine = Machine {
            program,
            memory,
            frame: 0,
            accesses: Vec::new(),
            is_clean: true,
            steps: 0,
        };
        let cells = machine.memory.len();
        machine.call(program.functions.last()?, &[]);
        (SUM + 1..cells).for_each(|cell| machine.mix(machine.memory[cell]));
        if machine.steps > MOST_STEPS {
            return None;
        } else if machine.is_clean {
            return Some(machine.memory[SUM] as u32);
        }
    }
    None
}

/// `None` where the standard leaves the result undefined.
fn convert(value: i128, from: Type, to: Type) -> Option<i128> {
    let result = to.wrap(value);
    (result == value || !from.is_real() && !to.is_real()).then_some(result)
}

/// Like `convert`. A real must also fit the `long` that it goes into the checksum as.
fn storable(value: i128, from: Type, to: Type) -> Option<i128> {
    convert(value, from, to).filter(|&value| !to.is_real() || i32::try_from(value).is_ok())
}

impl Machine<'_> {
    fn mix(&mut self, value: i128) {
        self.accesses.push((SUM, true));
        let value = match self.program.widths.is_wide() {
            true => value ^ value >> 32,
            false => value,
        };
        self.memory[SUM] = (self.memory[SUM] * 33 + value) & 0xffff_ffff;
    }

    fn cell(&self, variable: &Variable) -> usize {
        variable.cell
            + if variable.is_global {
                SUM + 1
            } else {
                self.frame
            }
    }

    fn read(&mut self, cell: usize) -> i128 {
        self.accesses.push((cell, false));
        self.memory[cell]
    }

    fn write(&mut self, cell: usize, value: i128) {
        self.accesses.push((cell, true));
        self.memory[cell] = value;
    }

    /// Whether the accesses from `first` to `second`, and those since, could be told apart by their order.
    fn clash(&self, first: usize, second: usize) -> bool {
        let (earlier, later) = self.accesses[first..].split_at(second - first);
        earlier
            .iter()
            .any(|a| later.iter().any(|b| a.0 == b.0 && (a.1 || b.1)))
    }

    fn tame(&mut self, flag: &Tamed) {
        flag.set(true);
        self.is_clean = false;
    }

    fn place(&mut self, place: &Place) -> usize {
        let (own, start) = (self.cell(&place.variable), self.accesses.len());
        let index = match &place.path {
            Path::Whole => return own,
            _ if place.tamed.get() => 0,
            Path::Index(index) => self.evaluate(index),
            Path::Offset(offset) => self.read(own) + offset,
            &Path::Step { by, after } => {
                let old = self.read(own);
                self.write(own, old + by);
                if !(0..=LENGTH).contains(&(old + by)) {
                    -1
                } else if after {
                    old
                } else {
                    old + by
                }
            }
        };
        let storage = place.variable.storage();
        let (stride, field) = if let Kind::Records = storage.kind {
            (self.program.fields.len(), place.field)
        } else {
            (1, 0)
        };
        let cell = self.cell(storage) + index.clamp(0, LENGTH - 1) as usize * stride + field;
        if !(0..LENGTH).contains(&index) || self.accesses[start..].contains(&(cell, true)) {
            self.tame(&place.tamed);
        }
        cell
    }

    fn evaluate(&mut self, expr: &Expr) -> i128 {
        self.steps += 1;
        let Some(last) = expr.operands.last().filter(|_| expr.tamed.get()) else {
            return self.attempt(expr).unwrap_or_else(|| {
                self.tame(&expr.tamed);
                1
            });
        };
        let value = expr
            .operands
            .iter()
            .fold(0, |_, operand| self.evaluate(operand));
        if self.program.type_of(last).is_real() {
            (value == 0).into()
        } else {
            value
        }
    }

    /// Evaluates operands whose order is unspecified. `start` is where the accesses of another began.
    fn unordered(&mut self, operands: &[Expr], start: usize) -> Option<Vec<(i128, Type)>> {
        let typed = |operand| {
            let next = self.accesses.len();
            let value = self.evaluate(operand);
            (!self.clash(start, next)).then(|| (value, self.program.type_of(operand)))
        };
        operands.iter().map(typed).collect()
    }

    fn attempt(&mut self, expr: &Expr) -> Option<i128> {
        let (program, start) = (self.program, self.accesses.len());
        match (&expr.node, &expr.operands[..]) {
            (Node::Constant(_, value), _) => Some(*value),
            (
                &Node::Step {
                    ref place,
                    by,
                    after,
                },
                _,
            ) if !expr.tamed.get() => {
                let (cell, ty) = (self.place(place), program.type_of_place(place));
                let old = self.read(cell);
                let (new, wide) = self.binary("+", (old, ty), (by, program.int()))?;
                self.write(cell, storable(new, wide, ty)?);
                Some(if after { old } else { self.memory[cell] })
            }
            (Node::Read(place) | Node::Step { place, .. }, _) => {
                let cell = self.place(place);
                Some(self.read(cell))
            }
            (Node::Assign(op, place), operands) => {
                let (cell, ty) = (self.place(place), program.type_of_place(place));
                let mut value = self.unordered(operands, start)?[0];
                if self.accesses[start..].contains(&(cell, true)) {
                    return None;
                } else if !op.is_empty() {
                    value = self.binary(op, (self.memory[cell], ty), value)?;
                }
                self.write(cell, storable(value.0, value.1, ty)?);
                Some(self.memory[cell])
            }
            (Node::Binary("&&"), [a, b]) => {
                Some((self.evaluate(a) != 0 && self.evaluate(b) != 0).into())
            }
            (Node::Binary("||"), [a, b]) => {
                Some((self.evaluate(a) != 0 || self.evaluate(b) != 0).into())
            }
            (Node::Choose, [test, yes, no]) => {
                let arm = if self.evaluate(test) != 0 { yes } else { no };
                convert(
                    self.evaluate(arm),
                    program.type_of(arm),
                    program.type_of(expr),
                )
            }
            (node, operands) => {
                let values = self.unordered(operands, start)?;
                let int = |value| (value, program.int());
                match (node, &values[..]) {
                    (Node::Unary("!"), [a]) => Some((a.0 == 0).into()),
                    (Node::Unary("-"), &[a]) => Some(self.binary("-", int(0), a)?.0),
                    (Node::Unary(_), &[a]) => Some(self.binary("^", int(-1), a)?.0),
                    (Node::Binary(op), &[a, b]) => Some(self.binary(op, a, b)?.0),
                    (Node::Cast(ty), [a]) => convert(a.0, a.1, *ty),
                    (Node::Call(function), _) => {
                        let passed = values.iter().zip(&function.variables);
                        let arguments: Option<Vec<_>> =
                            passed.map(|(a, to)| convert(a.0, a.1, to.ty)).collect();
                        Some(self.call(function, &arguments?))
                    }
                    _ => unreachable!("each node has its number of operands"),
                }
            }
        }
    }

    fn binary(&self, op: &str, a: (i128, Type), b: (i128, Type)) -> Option<(i128, Type)> {
        let is_shift = matches!(op, "<<" | ">>");
        let ty = if is_shift {
            self.program.promoted(a.1)
        } else {
            self.program.common(a.1, b.1)
        };
        let x = convert(a.0, a.1, ty)?;
        let y = if is_shift {
            Some(b.0).filter(|count| (0..ty.bits.into()).contains(count))
        } else {
            convert(b.0, b.1, ty)
        }?;
        let truth = |holds: bool| Some((holds.into(), self.program.int()));
        let exact = match op {
            "+" => x + y,
            "-" => x - y,
            "*" => x.wrapping_mul(y),
            "/" => x
                .checked_div(y)
                .filter(|quotient| !ty.is_real() || quotient * y == x)?,
            "%" => x.checked_rem(y).filter(|_| ty.wrap(x / y) == x / y)?,
            "&" => x & y,
            "|" => x | y,
            "^" => x ^ y,
            "<<" => (x >= 0).then(|| x << y)?,
            ">>" => x >> y,
            "==" | "!=" => return truth((x == y) == (op == "==")),
            "<" | ">=" => return truth((x < y) == (op == "<")),
            _ => return truth((x > y) == (op == ">")),
        };
        (!ty.signed || ty.wrap(exact) == exact).then_some((ty.wrap(exact), ty))
    }

    fn call(&mut self, function: &Function, arguments: &[i128]) -> i128 {
        let (frame, start) = (self.memory.len(), self.accesses.len());
        let caller = std::mem::replace(&mut self.frame, frame);
        self.memory.extend(
            function
                .variables
                .iter()
                .flat_map(|variable| &variable.initial),
        );
        self.memory[frame..][..arguments.len()].copy_from_slice(arguments);
        let flow = self.block(&function.body);
        let mut visible: Vec<_> = self
            .accesses
            .drain(start..)
            .filter(|access| access.0 < frame)
            .collect();
        visible.sort_unstable();
        visible.dedup();
        self.accesses.extend(visible);
        self.memory.truncate(frame);
        self.frame = caller;
        if let Flow::Return(value) = flow {
            value
        } else {
            0
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Flow {
        for statement in statements {
            match self.statement(statement) {
                Flow::Next => {}
                flow => return flow,
            }
        }
        Flow::Next
    }

    fn statement(&mut self, statement: &Statement) -> Flow {
        match statement {
            _ if self.steps > MOST_STEPS => return Flow::Return(0),
            Statement::Evaluate(expr) => _ = self.evaluate(expr),
            Statement::Mix(expr) => {
                let value = self.evaluate(expr);
                self.mix(value);
            }
            Statement::Aim(pointer, expr) => {
                let (cell, start) = (self.cell(pointer), self.accesses.len());
                let index = self.evaluate(expr);
                // An index that taming has let loose spoils the whole program.
                if !(0..LENGTH).contains(&index) && self.is_clean
                    || self.accesses[start..].contains(&(cell, true))
                {
                    self.steps += MOST_STEPS;
                }
                self.write(cell, index);
            }
            Statement::CopyRecord { to, from, .. } => {
                let size = self.program.fields.len();
                let [to, from] =
                    [to, from].map(|(array, index)| self.cell(array) + *index as usize * size);
                for field in 0..size {
                    let value = self.read(from + field);
                    self.write(to + field, value);
                }
            }
            Statement::If(test, yes, no) => {
                let arm = if self.evaluate(test) != 0 { yes } else { no };
                return self.block(arm);
            }
            Statement::Loop {
                looping,
                counter,
                trips,
                body,
            } => return self.repeat(*looping, counter, *trips, body),
            Statement::Switch(ty, value, cases) => {
                let value = ty.wrap(self.evaluate(value));
                let find = |label| cases.iter().position(|case| case.0 == label);
                for (_, body) in &cases[find(Some(value)).or(find(None)).unwrap_or(cases.len())..] {
                    match self.block(body) {
                        Flow::Next => {}
                        Flow::Break => break,
                        flow => return flow,
                    }
                }
            }
            Statement::Break => return Flow::Break,
            Statement::Continue => return Flow::Continue,
            Statement::Return(value) => return Flow::Return(self.evaluate(value)),
        }
        Flow::Next
    }

    /// Nothing outside its loop uses a counter, and nothing inside changes it.
    fn repeat(
        &mut self,
        looping: Looping,
        counter: &Variable,
        trips: i128,
        body: &[Statement],
    ) -> Flow {
        for trip in 0..trips {
            let cell = self.cell(counter);
            self.memory[cell] = match looping {
                Looping::Up => trip,
                Looping::Down | Looping::DoDecrement => trips - trip,
                Looping::WhileDecrement => trips - trip - 1,
            };
            match self.block(body) {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                flow => return flow,
            }
        }
        Flow::Next
    }
}

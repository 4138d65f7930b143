//! Writes a program as C.

use crate::syntax::*;
use std::fmt::{Display, Formatter, Result};

const PRELUDE: &str = "int (putchar)(int);\nunsigned long sum;\n";
const MIX: &str = "void mix(unsigned long value) { sum = (sum << 5) + sum + value; }";
const WIDE_MIX: &str =
    "void mix(unsigned long long value) { sum = (sum << 5) + sum + (value ^ value >> 32); }";

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let sign = match (self.signed, self.rank) {
            (false, _) => "unsigned ",
            (true, Rank::Char | Rank::Int) => "signed ",
            _ => "",
        };
        let long = if self.bits == 64 { "long long" } else { "long" };
        write!(
            f,
            "{sign}{}",
            ["char", "short", "int", long, "float", "double"][self.rank as usize]
        )
    }
}

fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

fn number(value: i128) -> String {
    match value {
        ..-0x7fff => format!("(-{}L - 1)", -value - 1),
        -0x7fff..0 => format!("({value})"),
        0x8000.. => format!("{value}UL"),
        _ => value.to_string(),
    }
}

fn stepped(operand: &str, by: i128, after: bool) -> String {
    let op = if by > 0 { "++" } else { "--" };
    if after {
        format!("{operand}{op}")
    } else {
        format!("{op}{operand}")
    }
}

impl Program {
    fn declaration(&self, variable: &Variable) -> String {
        let Variable {
            name,
            ty,
            qualifier,
            initial,
            ..
        } = variable;
        let list =
            |values: &[i128]| format!("{{{}}}", joined(values.iter().copied().map(number), ", "));
        match &variable.kind {
            Kind::Scalar => format!("{qualifier}{ty} {name} = {};", number(initial[0])),
            Kind::Array => format!("{ty} {name}[] = {};", list(initial)),
            Kind::Records => {
                format!(
                    "struct s {name}[] = {{{}}};",
                    joined(initial.chunks(self.fields.len()).map(list), ", ")
                )
            }
            Kind::Pointer(array) => {
                let element = if let Kind::Records = array.kind {
                    "struct s".into()
                } else {
                    array.ty.to_string()
                };
                format!("{element} *{name} = {} + {};", array.name, initial[0])
            }
        }
    }

    fn place(&self, place: &Place) -> String {
        let (name, storage) = (&place.variable.name, place.variable.storage());
        let element = match &place.path {
            Path::Whole => name.clone(),
            _ if place.tamed.get() => format!("{}[0]", storage.name),
            Path::Index(index) => format!("{name}[{}]", self.expr(index)),
            Path::Offset(offset) => format!("{name}[{offset}]"),
            &Path::Step { by, after } => format!("(*{})", stepped(name, by, after)),
        };
        if let Kind::Records = storage.kind {
            format!("{element}.m{}", place.field)
        } else {
            element
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        let mut operands: Vec<_> = expr
            .operands
            .iter()
            .map(|operand| self.expr(operand))
            .collect();
        if let (true, Some(last), Some(text)) =
            (expr.tamed.get(), expr.operands.last(), operands.last_mut())
        {
            text.insert_str(
                0,
                if self.type_of(last).is_real() {
                    "!"
                } else {
                    "+"
                },
            );
            return format!("({})", operands.join(", "));
        }
        match &expr.node {
            Node::Constant(ty, value) => format!("(({ty}){})", number(*value)),
            &Node::Step {
                ref place,
                by,
                after,
            } if !expr.tamed.get() => format!("({})", stepped(&self.place(place), by, after)),
            Node::Read(place) | Node::Step { place, .. } => self.place(place),
            Node::Assign(op, place) => format!("({} {op}= {})", self.place(place), operands[0]),
            Node::Unary(op) => format!("({op}{})", operands[0]),
            Node::Binary(op) => format!("({} {op} {})", operands[0], operands[1]),
            Node::Cast(ty) => format!("(({ty}){})", operands[0]),
            Node::Choose => format!("({} ? {} : {})", operands[0], operands[1], operands[2]),
            Node::Call(function) => format!("{}({})", function.name, operands.join(", ")),
        }
    }

    fn block(&self, statements: &[Statement]) -> String {
        format!(
            "{{\n{}\n}}",
            joined(
                statements.iter().map(|statement| self.statement(statement)),
                "\n"
            )
        )
    }

    fn statement(&self, statement: &Statement) -> String {
        match statement {
            Statement::Evaluate(expr) => format!("{};", self.expr(expr)),
            Statement::Mix(expr) => format!("mix({});", self.expr(expr)),
            Statement::Aim(pointer, index) => {
                format!(
                    "{} = {} + {};",
                    pointer.name,
                    pointer.storage().name,
                    self.expr(index)
                )
            }
            Statement::CopyRecord { to, from, by_call } => {
                let call = if *by_call { "same" } else { "" };
                format!(
                    "{}[{}] = {call}({}[{}]);",
                    to.0.name, to.1, from.0.name, from.1
                )
            }
            Statement::If(test, yes, no) => format!(
                "if ({}) {} else {}",
                self.expr(test),
                self.block(yes),
                self.block(no)
            ),
            Statement::Loop {
                looping,
                counter,
                trips,
                body,
            } => {
                let (i, body) = (&counter.name, self.block(body));
                match looping {
                    Looping::Up => format!("for ({i} = 0; {i} < {trips}; {i}++) {body}"),
                    Looping::Down => format!("for ({i} = {trips}; {i} > 0; {i}--) {body}"),
                    Looping::WhileDecrement => format!("for ({i} = {trips}; {i}--;) {body}"),
                    Looping::DoDecrement => format!("{i} = {trips}; do {body} while (--{i});"),
                }
            }
            Statement::Switch(ty, value, cases) => {
                let case = |(label, body): &(Option<i128>, Vec<Statement>)| {
                    let label =
                        label.map_or("default".into(), |label| format!("case {}", number(label)));
                    format!("{label}: {}", self.block(body))
                };
                format!(
                    "switch (({ty}){}) {{\n{}\n}}",
                    self.expr(value),
                    joined(cases.iter().map(case), "\n")
                )
            }
            Statement::Break => "break;".into(),
            Statement::Continue => "continue;".into(),
            Statement::Return(value) => format!("return {};", self.expr(value)),
        }
    }

    fn function(&self, function: &Function) -> String {
        let (parameters, locals) = function.variables.split_at(function.parameters);
        let parameters = joined(
            parameters.iter().map(|it| format!("{} {}", it.ty, it.name)),
            ", ",
        );
        let locals = joined(locals.iter().map(|local| self.declaration(local)), "\n");
        format!(
            "{} {}({parameters}) {{\n{locals}\n{}\n}}",
            function.result,
            function.name,
            self.block(&function.body)
        )
    }

    /// A statement that adds all of a global to the checksum.
    fn summary(&self, global: &Variable) -> String {
        let (name, long) = (&global.name, Type::new(Rank::Long, true, self.widths));
        let values = match &global.kind {
            Kind::Scalar => return format!("mix(({long}){name});"),
            Kind::Pointer(array) => return format!("mix({name} - {});", array.name),
            Kind::Array => format!("mix(({long}){name}[i]);"),
            Kind::Records => joined(
                (0..self.fields.len()).map(|field| format!("mix(({long}){name}[i].m{field});")),
                " ",
            ),
        };
        format!("for (i = 0; i < {LENGTH}; i++) {{ {values} }}")
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let mix = if self.widths.is_wide() { WIDE_MIX } else { MIX };
        write!(f, "{PRELUDE}{mix}\nstruct s {{")?;
        for (at, field) in self.fields.iter().enumerate() {
            let is_whole = *field == Type::new(field.rank, field.signed, self.widths);
            write!(
                f,
                " {field} m{at}{};",
                if is_whole {
                    String::new()
                } else {
                    format!(" : {}", field.bits)
                }
            )?;
        }
        writeln!(
            f,
            " }};\nstruct s same(struct s record) {{ return record; }}"
        )?;
        self.globals
            .iter()
            .try_for_each(|global| writeln!(f, "{}", self.declaration(global)))?;
        self.functions
            .iter()
            .try_for_each(|function| writeln!(f, "{}", self.function(function)))?;
        writeln!(
            f,
            "int main(void) {{\nint i;\nf{}();",
            self.functions.len() - 1
        )?;
        self.globals
            .iter()
            .try_for_each(|global| writeln!(f, "{}", self.summary(global)))?;
        writeln!(
            f,
            "for (i = 28; i >= 0; i -= 4) putchar(\"0123456789abcdef\"[sum >> i & 15]);"
        )?;
        writeln!(f, "putchar('\\n');\nreturn 0;\n}}")
    }
}

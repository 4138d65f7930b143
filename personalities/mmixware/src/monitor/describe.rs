//! What a trace says that an instruction did.

use super::numbers::{Shown, Style};
use crate::calls::Outcome;
use crate::streams::Streams;
use oldiron_mmix::{Access, Cpu, Operands, StackItem, Step, Stop, Width};
use oldiron_mmix_isa::Operation::{self, *};
use oldiron_mmix_isa::{Call, ROWS, Rounding, Special};
use std::fmt::{self, Display};

const CONDITIONS: [&str; 8] = ["<0", "==0", ">0", " odd", ">=0", "!=0", "<=0", " even"];
const STREAMS: [&str; 3] = ["StdIn", "StdOut", "StdErr"];

fn int(value: u64) -> Shown {
    Style::Decimal.show(value)
}

fn hex(value: u64) -> Shown {
    Style::Hex.show(value)
}

fn real(value: u64) -> Shown {
    Style::Float.show(value)
}

/// Where in the ring the register lies that belongs at an address of the stack.
fn ring_place(address: u64, cpu: &Cpu) -> u64 {
    address / 8 % cpu.ring()
}

fn local_place(number: u8, cpu: &Cpu) -> u64 {
    ring_place(
        cpu.special(Special::O).wrapping_add(8 * u64::from(number)),
        cpu,
    )
}

/// `$1=l[101]`, `$255=g[255]`, or just `$9` if it is marginal.
pub fn register(number: u8, cpu: &Cpu) -> impl Display {
    fmt::from_fn(move |f| match u64::from(number) {
        global if global >= cpu.special(Special::G) => write!(f, "${number}=g[{number}]"),
        marginal if marginal >= cpu.special(Special::L) => write!(f, "${number}"),
        _ => write!(f, "${number}=l[{}]", local_place(number, cpu)),
    })
}

pub fn stack_access(access: &Access, item: StackItem, value: u64, cpu: &Cpu, out: &mut Streams) {
    let name = match item {
        StackItem::Local => format!("l[{}]", ring_place(access.address, cpu)),
        StackItem::Global(number) => format!("g[{number}]"),
        StackItem::Special(special) => special.name().into(),
        StackItem::Status => "(rG,rA)".into(),
    };
    let memory = format!("M8[#{:016x}]", access.address);
    write!(out, "{:13}", "");
    match item {
        _ if access.is_store => writeln!(out, "{memory}={name}=#{value:016x}, rS+=8"),
        StackItem::Status => writeln!(out, "{name}={memory}=#{value:016x}"),
        _ => writeln!(out, "rS-=8, {name}={memory}=#{value:016x}"),
    }
}

/// The rest of the trace's line. The CPU is as the instruction left it.
pub fn effect(step: &Step, outcome: Option<Outcome>, cpu: &Cpu, out: &mut Streams) {
    let row = &ROWS[usize::from(step.opcode)];
    let locals = cpu.special(Special::L);
    let says_so_itself = matches!(row.operation, Pushj | Pushgo | Pop | Unsave | Put);
    if locals != u64::from(step.old_local_count) && !says_so_itself {
        write!(out, "rL={locals}, ");
    }
    let effect = Effect {
        step,
        cpu,
        operation: row.operation,
        is_immediate: row.immediate,
    };
    match (step.stop, outcome) {
        (Some(Stop::Call(request)), Some(outcome)) => {
            call(request.call, request.handle, request.argument, outcome, out);
        }
        _ => match effect.formula() {
            Some(formula) => write!(
                out,
                "{} = {formula}",
                register(step.origin.instruction.x(), cpu)
            ),
            None => write!(out, "{}", effect.action()),
        },
    }
    if step.recorded != 0 {
        write!(out, ", rA=#{:05x}", cpu.special(Special::A));
    }
    if step.has_tripped {
        write!(out, ", -> #{:02x}", cpu.pc());
    }
    writeln!(out);
}

fn call(call: Call, handle: u8, argument: u64, outcome: Outcome, out: &mut Streams) {
    let served = match outcome {
        Outcome::Done(served) if call != Call::Halt => served,
        _ => return write!(out, "Halt({handle})"),
    };
    write!(out, "$255 = {}(", call.name());
    match STREAMS.get(usize::from(handle)) {
        Some(name) => write!(out, "{name}"),
        None => write!(out, "{handle}"),
    }
    match (served.pair, call) {
        (Some([address, size]), _) => {
            let (first, second) = (hex(argument), hex(argument.wrapping_add(8)));
            write!(
                out,
                ",M8[{first}]={},M8[{second}]={}",
                hex(address),
                int(size)
            );
        }
        (_, Call::Fputs | Call::Fputws) => write!(out, ",{}", hex(argument)),
        (_, Call::Fseek) => write!(out, ",{}", int(argument)),
        _ => {}
    }
    write!(out, ") = {}", int(served.result));
}

/// The operator of an instruction that is shown as `y operator z = x`, and the style of y, z and x.
fn infix(operation: Operation) -> Option<(&'static str, [Style; 3])> {
    use Style::{Decimal, Float, Hex};
    let (signed, unsigned) = ([Decimal; 3], [Hex; 3]);
    Some(match operation {
        Add => ("+", signed),
        Sub | Neg => ("-", signed),
        Mul => ("*", signed),
        Div => ("/", signed),
        Cmp => ("cmp", signed),
        Cmpu => ("cmp", [Hex, Hex, Decimal]),
        Fcmp => ("cmp", [Float, Float, Decimal]),
        Negu => ("-", [Decimal, Hex, Hex]),
        Sl => ("<<", [Decimal, Hex, Decimal]),
        Sr => (">>", [Decimal, Hex, Decimal]),
        Addu | Inch | Incmh | Incml | Incl => ("+", unsigned),
        Subu => ("-", unsigned),
        Mulu => ("*", unsigned),
        Addu2 => ("<<1+", unsigned),
        Addu4 => ("<<2+", unsigned),
        Addu8 => ("<<3+", unsigned),
        Addu16 => ("<<4+", unsigned),
        Slu => ("<<", unsigned),
        Sru => (">>", unsigned),
        Or | Orh | Ormh | Orml | Orl => ("|", unsigned),
        Orn => ("|~", unsigned),
        Nor => ("~|", unsigned),
        Xor => ("^", unsigned),
        And => ("&", unsigned),
        Andn | Andnh | Andnmh | Andnml | Andnl => ("\\", unsigned),
        Nand => ("~&", unsigned),
        Nxor => ("~^", unsigned),
        Bdif => ("bdif", unsigned),
        Wdif => ("wdif", unsigned),
        Tdif => ("tdif", unsigned),
        Odif => ("odif", unsigned),
        Mor => ("mor", unsigned),
        Mxor => ("mxor", unsigned),
        _ => return None,
    })
}

struct Effect<'a> {
    step: &'a Step,
    cpu: &'a Cpu,
    operation: Operation,
    is_immediate: bool,
}

impl Effect<'_> {
    /// An immediate Z is always decimal.
    fn z(&self, style: Style) -> Shown {
        let style = if self.is_immediate {
            Style::Decimal
        } else {
            style
        };
        style.show(self.step.operands.z)
    }

    /// Y joined to Z, which is left out if it is a constant zero.
    fn joined(&self, operator: char) -> String {
        let Operands { y, z, .. } = self.step.operands;
        match self.is_immediate || self.operation == Pop {
            true if z == 0 => hex(y).to_string(),
            true => format!("{}{operator}{z}", hex(y)),
            false => format!("{}{operator}{}", hex(y), hex(z)),
        }
    }

    fn address(&self) -> u64 {
        self.step.operands.y.wrapping_add(self.step.operands.z)
    }

    fn memory(&self, bytes: u8) -> String {
        format!("M{bytes}[{}]", self.joined('+'))
    }

    /// The size of one of the first sixteen loads or stores.
    fn bytes(&self) -> u8 {
        1 << (self.step.opcode >> 2 & 3)
    }

    fn whole_octa(&self) -> String {
        let address = self.address() & !7;
        format!(
            "M8[{}]={}",
            hex(address),
            hex(self.cpu.load(Width::Bits64, address))
        )
    }

    /// Brackets that stand for a rounding mode: the one given, or the current one for 0.
    fn rounded(&self, mode: u64, text: &str) -> String {
        match if mode == 0 {
            self.cpu.rounding()
        } else {
            Rounding::from_bits(mode)
        } {
            Rounding::Near => format!("({text})"),
            Rounding::Off => format!("[{text}]"),
            Rounding::Up => format!("^{text}^"),
            Rounding::Down => format!("_{text}_"),
        }
    }

    fn condition(&self) -> &'static str {
        CONDITIONS[usize::from(self.step.opcode >> 1 & 7)]
    }

    fn special(&self, special: Special) -> Shown {
        hex(self.cpu.special(special))
    }

    /// What follows `$X = `, for an instruction that sets `$X`.
    fn formula(&self) -> Option<String> {
        use Style::{Decimal, Float, Hex};
        let (Operands { y, z, third }, x) = (self.step.operands, self.step.result);
        let operation = self.operation;
        let binary = |name| {
            (
                format!("{} {} {}", real(y), self.rounded(0, name), real(z)),
                Float,
            )
        };
        let unary = |name, from, to| (format!("{} {}", self.rounded(y, name), self.z(from)), to);
        let relation = |sign| (format!("[{}({sign}){}]", real(y), real(z)), Decimal);
        let near = |sign| {
            (
                format!("[{}({sign}){} ({})]", real(y), real(z), real(third)),
                Decimal,
            )
        };
        let (inputs, style) = match operation {
            Addu | Or if self.is_immediate && z == 0 => (int(y).to_string(), Hex),
            _ if let Some((operator, [left, right, result])) = infix(operation) => (
                format!("{} {operator} {}", left.show(y), self.z(right)),
                result,
            ),
            Seth | Setmh | Setml | Setl | Geta | Save => return Some(hex(x).to_string()),
            Go => return Some(format!("{}, -> {}", hex(x), self.joined('+'))),
            Get => (special_name(self.step.origin.instruction.z()).into(), Hex),
            Divu => (format!("{}{y:016x} / {}", hex(third), self.z(Hex)), Hex),
            Mux => (format!("{}? {}: {}", hex(third), hex(y), self.z(Hex)), Hex),
            Sadd => (format!("nu({})", self.joined('\\')), Decimal),
            _ if (Csn..=Zsev).contains(&operation) => {
                let (test, z) = (self.condition(), int(z));
                (format!("{}{test}? {z}: {}", int(y), int(third)), Decimal)
            }
            Fadd => binary("+"),
            Fsub => binary("-"),
            Fmul => binary("*"),
            Fdiv => binary("/"),
            Frem => binary("rem"),
            Fsqrt => unary("sqrt", Float, Float),
            Fint => unary("int", Float, Float),
            Fix => unary("fix", Float, Decimal),
            Fixu => unary("fix", Float, Hex),
            Flot => unary("flot", Decimal, Float),
            Flotu => unary("flot", Hex, Float),
            Sflot => unary("sflot", Decimal, Float),
            Sflotu => unary("sflot", Hex, Float),
            Fun => relation("||"),
            Feql => relation("=="),
            Fune => near("||"),
            Feqle => near("=="),
            Fcmpe => (
                format!("{} cmp {} ({}))", real(y), real(z), real(third)),
                Decimal,
            ),
            Ldb | Ldw | Ldt | Ldo => (self.memory(self.bytes()), Decimal),
            Ldbu | Ldwu | Ldtu | Ldou => (self.memory(self.bytes()), Hex),
            Ldunc => (self.memory(8), Hex),
            Ldsf => (format!("({})", self.memory(4)), Float),
            Ldht => (format!("{}<<32", self.memory(4)), Hex),
            Cswap => (format!("[{}=={}]", self.memory(8), int(third)), Decimal),
            _ => return None,
        };
        let besides = match operation {
            Mulu => format!(", rH={}", self.special(Special::H)),
            Div => format!(", rR={}", int(self.cpu.special(Special::R))),
            Divu => format!(", rR={}", self.special(Special::R)),
            Cswap if x == 0 => format!(", rP={}", self.special(Special::P)),
            Cswap => format!(", {}", self.whole_octa()),
            _ => String::new(),
        };
        Some(format!("{inputs} = {}{besides}", style.show(x)))
    }

    /// What any other instruction did.
    fn action(&self) -> String {
        let (step, cpu) = (self.step, self.cpu);
        let (Operands { z, third, .. }, x) = (step.operands, step.origin.instruction.x());
        let (offset, locals) = (self.special(Special::O), cpu.special(Special::L));
        let partial =
            |place: String, value: String| format!("{place} = {value}, {}", self.whole_octa());
        match self.operation {
            Stb | Stw | Stt => partial(self.memory(self.bytes()), int(third).to_string()),
            Stbu | Stwu | Sttu => partial(self.memory(self.bytes()), hex(third).to_string()),
            Stsf => partial(self.rounded(0, &self.memory(4)), real(third).to_string()),
            Stht => partial(self.memory(4), format!("{}>>32", hex(third))),
            Sto | Stco => format!("{} = {}", self.memory(8), int(third)),
            Stou | Stunc => format!("{} = {}", self.memory(8), hex(third)),
            Preld | Prego | Prest | Syncd | Syncid => {
                format!(
                    "[{} .. {}]",
                    self.joined('+'),
                    hex(self.address().wrapping_add(x.into()))
                )
            }
            operation if (Bn..=Pbev).contains(&operation) => {
                let answer = match step.result {
                    0 => "No".into(),
                    _ => format!("Yes, -> {}", hex(z)),
                };
                let remark = if step.is_bad_guess {
                    " (bad guess)"
                } else {
                    ""
                };
                format!("{}{}?  {answer}{remark}", int(third), self.condition())
            }
            Jmp => format!("-> {}", hex(z)),
            Pushj | Pushgo => {
                let place = ring_place(cpu.special(Special::O).wrapping_sub(8), cpu);
                let target = if self.operation == Pushj {
                    hex(z).to_string()
                } else {
                    self.joined('+')
                };
                let (hole, link) = (step.hole, self.special(Special::J));
                format!("l[{place}]={hole}, rO={offset}, rL={locals}, rJ={link}, -> {target}")
            }
            Pop => {
                let result = match locals > step.hole.into() {
                    true => format!(
                        "l[{}]={}, ",
                        local_place(step.hole, cpu),
                        hex(cpu.register(step.hole))
                    ),
                    false => String::new(),
                };
                format!("{result}rL={locals}, rO={offset}, -> {}", self.joined('+'))
            }
            Put if x == Special::L as u8 => {
                format!(
                    "rL = min(rL,{}) = {locals}",
                    if z >> 32 == 0 { int(z) } else { hex(z) }
                )
            }
            Put => format!("{} = {} = {}", special_name(x), int(z), hex(z)),
            Resume => format!(
                "{{{}}} -> {}",
                self.special(Special::X),
                self.special(Special::W)
            ),
            Unsave => format!(
                "{}: rG={}, ..., rL={locals}",
                hex(z & !7),
                cpu.special(Special::G)
            ),
            Trip => {
                let saved = [Special::W, Special::X, Special::Y, Special::Z, Special::B];
                let saved =
                    saved.map(|special| format!("{}={}, ", special.name(), self.special(special)));
                format!("{}g[255]={}", saved.concat(), hex(cpu.register(255)))
            }
            _ => String::new(),
        }
    }
}

fn special_name(number: u8) -> &'static str {
    Special::from_number(number).map_or("", Special::name)
}

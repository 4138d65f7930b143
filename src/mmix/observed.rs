//! A session as the shared debugger and profiler see it.
use oldiron_debugger::{
    Event, Flow, Instruction, Machine, Observer, Pause, Pid, Process, Program, Radix, Register,
    Space, Symbol, Target, Verdict,
};
use oldiron_mmix::{Refusal, Step, Width};
use oldiron_mmix_isa::{self as isa, Call, DATA_SEGMENT, Format, Operation, Special};
use oldiron_mmix_tools::mmo::Equivalent;
use oldiron_mmixware::{Ending, Session};
use std::sync::Arc;

const PID: Pid = 1;
/// Another name for the highest local register, where `POP 1` leaves its result.
const LAST_LOCAL: &str = "top";
const STEPS_BETWEEN_POLLS: u32 = 1 << 16;

/// The symbols that name places. A table that cannot be read counts as empty.
fn symbols(program: &oldiron_mmixware::Program) -> Vec<Symbol> {
    let code = program.code_range();
    let place = |symbol: oldiron_mmix_tools::mmo::Symbol| {
        let Equivalent::Number(address) = symbol.equivalent else {
            return None;
        };
        let space = match address {
            DATA_SEGMENT.. => Space::Data,
            _ if code.contains(&address) => Space::Code,
            _ => return None,
        };
        let name = String::from_utf8_lossy(&symbol.name)
            .trim_start_matches(':')
            .into();
        Some(Symbol {
            name,
            space,
            address,
        })
    };
    program
        .symbols()
        .into_iter()
        .flatten()
        .filter_map(place)
        .collect()
}

/// The last label at or before an instruction.
pub fn function_at(program: &oldiron_mmixware::Program, address: u64) -> Option<String> {
    let before = symbols(program)
        .into_iter()
        .filter(|symbol| symbol.address <= address);
    Some(before.max_by_key(|symbol| symbol.address)?.name)
}

pub struct Observed<'a> {
    session: &'a mut Session,
    program: Arc<Program>,
    is_debugging: bool,
    has_started: bool,
}

impl<'a> Observed<'a> {
    pub fn new(session: &'a mut Session, name: &str, is_debugging: bool) -> Self {
        let program = Arc::new(Program::new(name, symbols(session.program())));
        Self {
            session,
            program,
            is_debugging,
            has_started: false,
        }
    }

    fn last_local(&self) -> u8 {
        self.session.cpu().special(Special::L).saturating_sub(1) as u8
    }

    fn word_at(&self, address: u64) -> isa::Instruction {
        isa::Instruction(self.session.cpu().load(Width::Bits32, address) as u32)
    }

    fn advance(&mut self) -> Event<'static> {
        let before = self.session.cpu().counts().oops;
        let step = self.session.step();
        let cycles = self.session.cpu().counts().oops - before;
        match self.session.ending() {
            _ if !std::mem::replace(&mut self.has_started, true) => Event::Started,
            Some(Ending::Refused(Refusal::Illegal)) => Event::Dying {
                cause: "illegal instruction",
            },
            Some(Ending::Refused(Refusal::Privileged)) => Event::Dying {
                cause: "privileged instruction",
            },
            _ => Event::Executed {
                flow: flow(&step),
                cycles,
            },
        }
    }

    fn run(&mut self, observer: &mut dyn Observer) -> Pause {
        for steps in (0..STEPS_BETWEEN_POLLS).cycle() {
            if self.session.ending().is_some() {
                break;
            }
            let event = self.advance();
            if observer.observe(self, event) == Verdict::Stop {
                return Pause::Stopped;
            }
            if steps == 0 && self.session.poll().is_some() {
                match self.is_debugging {
                    true => return Pause::Other("interrupted".into()),
                    false => break,
                }
            }
        }
        _ = observer.observe(self, Event::Exited);
        Pause::Ended(match self.session.ending() {
            Some(Ending::Halted) => {
                format!("exit status {}", self.session.cpu().register(255) as u8)
            }
            _ => "the program cannot go on".into(),
        })
    }
}

/// A subroutine that is called by `GO` cannot be told from a jump.
fn flow(step: &Step) -> Flow {
    match isa::ROWS[usize::from(step.opcode)].operation {
        Operation::Pushj | Operation::Pushgo => Flow::Call {
            returns_to: step.origin.address.wrapping_add(4),
        },
        Operation::Pop => Flow::Return,
        Operation::Go | Operation::Unsave => Flow::Jump,
        _ => Flow::Onward,
    }
}

impl Target for Observed<'_> {
    fn machine(&self) -> Machine {
        Machine {
            radix: Radix::Hexadecimal,
            word_bytes: 8,
            big_endian: true,
            result_register: LAST_LOCAL,
        }
    }

    fn resume(&mut self, observer: &mut dyn Observer) -> Pause {
        let pause = self.run(observer);
        self.session.poll();
        pause
    }

    fn with_process(&mut self, id: Pid, visit: &mut dyn FnMut(&mut dyn Process)) {
        if id == PID {
            visit(self);
        }
    }

    fn system_calls(&self) -> Vec<String> {
        Call::ALL.iter().map(|call| call.name().into()).collect()
    }
}

impl Process for Observed<'_> {
    fn id(&self) -> Pid {
        PID
    }

    fn pc(&self) -> u64 {
        self.session.cpu().pc() & !3
    }

    fn stack_depth(&self) -> u64 {
        self.session.cpu().special(Special::O)
    }

    fn program(&self) -> Arc<Program> {
        self.program.clone()
    }

    fn next_system_call(&self) -> Option<&str> {
        let word = self.word_at(self.pc());
        let is_call = word.row().operation == Operation::Trap && word.x() == 0;
        Some(Call::from_number(word.y()).filter(|_| is_call)?.name())
    }

    fn registers(&self) -> Vec<Register> {
        let cpu = self.session.cpu();
        let numbers = (0..cpu.special(Special::L)).chain(cpu.special(Special::G)..256);
        let general = numbers.map(|number| (format!("r{number}"), cpu.register(number as u8)));
        let special = Special::ALL
            .iter()
            .map(|&special| (special.name().into(), cpu.special(special)));
        let all = general.chain(special).chain([
            (LAST_LOCAL.into(), cpu.register(self.last_local())),
            ("pc".into(), cpu.pc()),
        ]);
        all.map(|(name, value)| Register {
            name,
            value,
            note: String::new(),
        })
        .collect()
    }

    fn set_register(&mut self, name: &str, value: u64) -> bool {
        let last_local = self.last_local();
        let cpu = self.session.cpu_mut();
        match (
            Special::from_name(name),
            name.trim_start_matches('r').parse(),
        ) {
            (Some(special), _) => return cpu.put(special, value).is_ok(),
            (_, Ok(number)) => cpu.set_register(number, value),
            _ if name == LAST_LOCAL => cpu.set_register(last_local, value),
            _ => cpu.set_pc(value),
        }
        true
    }

    fn read(&self, _: Space, address: u64, bytes: &mut [u8]) -> bool {
        for (offset, byte) in (0..).zip(bytes) {
            *byte = self
                .session
                .cpu()
                .load(Width::Bits8, address.wrapping_add(offset)) as u8;
        }
        address as i64 >= 0
    }

    fn write(&mut self, _: Space, address: u64, bytes: &[u8]) -> bool {
        let is_allowed = address as i64 >= 0;
        if is_allowed {
            self.session.cpu_mut().write(address, bytes);
        }
        is_allowed
    }

    fn disassemble(
        &self,
        address: u64,
        name: &dyn Fn(Space, u64) -> Option<String>,
    ) -> Option<Instruction> {
        let word = self.word_at(address);
        let mut text = isa::disassemble(word, address).to_string();
        if matches!(word.row().format, Format::Relative | Format::Jump)
            && let Some(name) = name(Space::Code, word.target(address))
        {
            text += &format!(" <{name}>");
        }
        Some(Instruction { text, length: 4 })
    }
}

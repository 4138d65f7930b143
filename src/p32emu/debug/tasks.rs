//! Turns what the CPU does into what happens to each process.
//!
//! The supervisor is one process, and each user process another. A user process's system call is
//! one instruction, which is over when the kernel returns to it.
use super::view::{SUPERVISOR, Task, View};
use crate::p32emu::{
    probe::{
        Attempt, Event, Notes, Probe,
        process::{Scheduler, came_from_user},
        system_calls::{Call, EXIT, WAIT},
    },
    symbols::Symbols,
};
use oldiron_debugger::{Event as Change, Flow, Observer, Pid, Verdict};
use oldiron_p32w::{Cause, Control, Cpu, Exception, Mode};
use oldiron_p32w_board::Machine;
use oldiron_p32w_isa::{Mnemonic, SP, decode};
use std::collections::BTreeMap;

/// What a user process is called if its kernel has given it the supervisor's number.
const SPARE_ID: Pid = 1 << 16;
const LONGEST_PATH: usize = 256;

/// A system call that is not over.
struct Pending {
    call: Call,
    cycles: u64,
    /// Its first argument as a string, in case it is `execve`.
    path: Vec<u8>,
}

pub struct Tasks {
    symbols: Symbols,
    scheduler: Scheduler,
    tasks: BTreeMap<Pid, Task>,
    pending: BTreeMap<Pid, Pending>,
    running: Pid,
    /// The cycles of the last instruction that failed, and the supervisor's that are unreported.
    failed_cycles: u64,
    owed_cycles: u64,
}

/// The tasks while an observer is being told of them.
pub struct Telling<'a> {
    pub tasks: &'a mut Tasks,
    pub observer: &'a mut dyn Observer,
    pub verdict: Verdict,
}

impl Tasks {
    pub fn new(symbols: Symbols, cpu: &Cpu) -> Self {
        let supervisor = Task {
            id: SUPERVISOR,
            identity: None,
            program: symbols.supervisor(),
            saved: *cpu.registers(),
        };
        Self {
            symbols,
            scheduler: Scheduler::default(),
            tasks: [(SUPERVISOR, supervisor)].into(),
            pending: BTreeMap::new(),
            running: SUPERVISOR,
            failed_cycles: 0,
            owed_cycles: 0,
        }
    }

    pub fn running(&self) -> Pid {
        self.running
    }

    pub fn view<'a>(&'a self, cpu: &'a mut Cpu, id: Pid) -> Option<View<'a>> {
        Some(View {
            cpu,
            task: self.tasks.get(&id)?,
            is_on_cpu: id == self.running,
            is_fresh: false,
        })
    }
}

fn flow(attempt: &Attempt) -> Flow {
    let row = attempt.words.and_then(|(word, _)| decode(word));
    match row.map(|row| row.mnemonic) {
        Some(Mnemonic::Call | Mnemonic::Callr) => Flow::Call {
            returns_to: u64::from(attempt.before.pc) + 4,
        },
        Some(Mnemonic::Ret | Mnemonic::Rte) => Flow::Return,
        Some(Mnemonic::Jr) => Flow::Jump,
        _ => Flow::Onward,
    }
}

impl Telling<'_> {
    pub fn tell(&mut self, cpu: &mut Cpu, id: Pid, change: Change) {
        let view = self.tasks.view(cpu, id);
        if view.is_some_and(|view| self.observer.observe(&view, change) == Verdict::Stop) {
            self.verdict = Verdict::Stop;
        }
    }

    fn attempted(&mut self, cpu: &mut Cpu, attempt: &Attempt) {
        let tasks = &mut *self.tasks;
        if attempt.has_failed {
            tasks.failed_cycles = attempt.cycles;
        } else if tasks.running == SUPERVISOR && cpu.registers().mode() == Mode::User {
            // The supervisor has no next instruction until it is entered again.
            tasks.owed_cycles += attempt.cycles;
            tasks
                .tasks
                .entry(SUPERVISOR)
                .and_modify(|task| task.saved = attempt.before);
            self.resume_user(cpu);
        } else {
            let cycles = attempt.cycles + std::mem::take(&mut tasks.failed_cycles);
            let (id, flow) = (tasks.running, flow(attempt));
            self.tell(cpu, id, Change::Executed { flow, cycles });
        }
    }

    fn resume_user(&mut self, cpu: &mut Cpu) {
        let tasks = &mut *self.tasks;
        let identity = tasks.scheduler.current(cpu);
        let id = if identity.pid == SUPERVISOR {
            SPARE_ID
        } else {
            identity.pid
        };
        let (registers, pending) = (*cpu.registers(), tasks.pending.remove(&id));
        let new_program =
            (pending.as_ref()).filter(|old| old.call.has_replaced_program(&registers));
        let known = tasks.tasks.get(&id).filter(|_| new_program.is_none());
        let parent = (identity.parent.and_then(|parent| tasks.tasks.get(&parent)))
            .filter(|parent| new_program.is_none() && parent.id != SUPERVISOR);
        let is_diverted = |expected| (registers.pc != expected).then_some(Change::Diverted);
        let (program, change) = match (known, parent, &pending) {
            (Some(task), _, Some(Pending { cycles, .. })) => {
                let (flow, cycles) = (Flow::Jump, *cycles);
                (
                    task.program.clone(),
                    Some(Change::Executed { flow, cycles }),
                )
            }
            (Some(task), _, None) => (task.program.clone(), is_diverted(task.saved.pc)),
            (None, Some(Task { id, program, .. }), _) => {
                (program.clone(), Some(Change::Forked { parent: *id }))
            }
            (None, None, _) => {
                let path = new_program.map(|pending| &pending.path[..]);
                let program = tasks.symbols.user(identity.name(cpu), path);
                (program, Some(Change::Started))
            }
        };
        let task = Task {
            id,
            identity: Some(identity),
            program,
            saved: registers,
        };
        tasks.tasks.insert(id, task);
        tasks.running = id;
        if pending.is_some_and(|pending| pending.call.number == WAIT) && registers.general[1] != id
        {
            self.forget(cpu, registers.general[1]);
        }
        if let Some(change) = change {
            self.tell(cpu, id, change);
        }
    }

    fn forget(&mut self, cpu: &mut Cpu, id: Pid) {
        if id != SUPERVISOR {
            self.tell(cpu, id, Change::Exited);
            self.tasks.tasks.remove(&id);
            self.tasks.pending.remove(&id);
        }
    }

    fn leave_user(&mut self, cpu: &mut Cpu, exception: &Exception) {
        let tasks = &mut *self.tasks;
        let id = std::mem::replace(&mut tasks.running, SUPERVISOR);
        let mut cycles = std::mem::take(&mut tasks.failed_cycles);
        if let Some(Task {
            identity: Some(identity),
            saved,
            ..
        }) = tasks.tasks.get_mut(&id)
        {
            let now = cpu.registers();
            (saved.general, saved.pc) = (now.general, now[Control::Epc]);
            saved.general[usize::from(SP)] = now[Control::OtherSp];
            let call = Call::new(now, saved.pc);
            if identity.is_fatal(cpu, exception) {
                let cause = exception.cause.name();
                self.tell(cpu, id, Change::Dying { cause });
            } else if exception.cause == Cause::Syscall && call.number == EXIT {
                self.forget(cpu, id);
            } else if exception.cause == Cause::Syscall {
                let text = identity.bytes(cpu, call.arguments[0]).take(LONGEST_PATH);
                let path = text.take_while(|&byte| byte != 0).collect();
                let cycles = std::mem::take(&mut cycles);
                tasks.pending.insert(id, Pending { call, cycles, path });
            }
        }
        cycles += std::mem::take(&mut self.tasks.owed_cycles);
        if let Some(mut view) = self.tasks.view(cpu, SUPERVISOR) {
            view.is_fresh = true;
            let flow = Flow::Onward;
            if self
                .observer
                .observe(&view, Change::Executed { flow, cycles })
                == Verdict::Stop
            {
                self.verdict = Verdict::Stop;
            }
        }
    }
}

impl Probe for Telling<'_> {
    fn steps(&self) -> bool {
        true
    }

    fn observe(&mut self, machine: &mut Machine, event: &Event, _: &mut Notes) -> Verdict {
        let cpu = &mut machine.cpu;
        match event {
            Event::Attempted(attempt) => self.attempted(cpu, attempt),
            Event::Entered(exception) if came_from_user(cpu) => self.leave_user(cpu, exception),
            Event::Entered(_) => self.tell(cpu, SUPERVISOR, Change::Diverted),
            Event::Returned => {}
        }
        self.verdict
    }
}

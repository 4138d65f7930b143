//! `--strace`: system calls, faults, signals and switches, as seen at the edge of user mode.
use super::{
    Event, Notes, Probe,
    process::{Identity, Scheduler, came_from_user},
    system_calls::{Call, EXIT, SIGRETURN, hexadecimal, show_result},
};
use oldiron_debugger::{Pid, Verdict};
use oldiron_p32w::{Cause, Control, Cpu, Exception, Mode};
use oldiron_p32w_board::Machine;
use std::{collections::HashMap, fmt::Display};

/// Where a signal's frame has the r1 and the PC that were interrupted.
const FRAME_R1: u32 = 4;
const FRAME_PC: u32 = 64;

/// Why a process is in the kernel.
struct Visit {
    /// Where it was.
    pc: u32,
    /// With its text, which is lost with the old program if it is `execve`.
    call: Option<(Call, String)>,
}

#[derive(Default)]
pub struct CallTrace {
    /// Names and pids. With none, every process is traced.
    subjects: Vec<String>,
    scheduler: Scheduler,
    visits: HashMap<Pid, Visit>,
    /// The process that last ran in user mode, and whether it is traced.
    last: Option<(Pid, bool)>,
}

fn say(notes: &mut Notes, pid: Pid, text: impl Display) {
    notes.say(format_args!("[{pid}] {text}"));
}

impl CallTrace {
    pub fn new(subjects: &[String]) -> Self {
        Self {
            subjects: subjects.into(),
            ..Self::default()
        }
    }

    fn is_traced(&self, cpu: &Cpu, process: &Identity) -> bool {
        let is_named = |name: String| self.subjects.contains(&name);
        self.subjects.is_empty()
            || is_named(process.pid.to_string())
            || process.name(cpu).is_some_and(is_named)
    }

    fn enter(&mut self, cpu: &Cpu, exception: &Exception, notes: &mut Notes) {
        let process = self.scheduler.current(cpu);
        let (pid, pc) = (process.pid, cpu.registers()[Control::Epc]);
        let is_traced = self.last.is_none_or(|(_, is_traced)| is_traced);
        let mut visit = Visit { pc, call: None };
        match exception.cause {
            Cause::Syscall => {
                let call = Call::new(cpu.registers(), pc);
                let text = call.show(cpu, &process, None);
                if call.number == EXIT {
                    if is_traced {
                        say(notes, pid, format_args!("{text} = ?"));
                    }
                    return;
                }
                visit.call = Some((call, text));
            }
            Cause::Interrupt { .. } => {}
            _ if !is_traced || process.is_refill(cpu, exception) => {}
            cause => {
                let (name, address) = (cause.name(), hexadecimal(exception.bad_address));
                let fault = format_args!("--- {name} at {pc:#x}, address {address} ---");
                say(notes, pid, fault);
            }
        }
        self.visits.insert(pid, visit);
    }

    fn leave(&mut self, cpu: &Cpu, notes: &mut Notes) {
        let process = self.scheduler.current(cpu);
        let (pid, is_traced) = (process.pid, self.is_traced(cpu, &process));
        let last = self.last.replace((pid, is_traced));
        let was_traced = last.is_some_and(|(_, was_traced)| was_traced);
        if let Some((old, _)) = last.filter(|last| last.0 != pid && (was_traced || is_traced)) {
            let call = self.visits.get(&old).and_then(|visit| visit.call.as_ref());
            if let Some((_, text)) = call.filter(|_| was_traced) {
                say(notes, old, format_args!("{text} ..."));
            }
            let name = process.name(cpu).map(|name| format!(" ({name})"));
            let name = name.unwrap_or_default();
            say(notes, old, format_args!("--- switch to {pid}{name} ---"));
        }
        let visit = self.visits.remove(&pid);
        if let Some(visit) = visit.filter(|_| is_traced || last == Some((pid, true))) {
            visit.conclude(cpu, &process, notes);
        }
    }
}

impl Visit {
    fn conclude(self, cpu: &Cpu, process: &Identity, notes: &mut Notes) {
        let registers = cpu.registers();
        let [_, r1, .., sp] = registers.general;
        let expected = (self.call.as_ref()).map_or(self.pc, |(call, _)| call.resumes_at);
        let in_frame = |offset| process.word(cpu, sp.wrapping_add(offset));
        let is_signalled = registers.pc != expected && in_frame(FRAME_PC) == Some(expected);
        if let Some((call, mut text)) = self.call {
            let result = in_frame(FRAME_R1).filter(|_| is_signalled).unwrap_or(r1);
            if call.fills_a_buffer() {
                text = call.show(cpu, process, Some(result));
            }
            let result = match call.number {
                SIGRETURN => "?".into(),
                _ => show_result(result),
            };
            say(notes, process.pid, format_args!("{text} = {result}"));
        }
        if is_signalled {
            say(notes, process.pid, format_args!("--- signal {r1} ---"));
        }
    }
}

impl Probe for CallTrace {
    fn steps(&self) -> bool {
        false
    }

    fn observe(&mut self, machine: &mut Machine, event: &Event, notes: &mut Notes) -> Verdict {
        let cpu = &machine.cpu;
        match event {
            Event::Entered(exception) if came_from_user(cpu) => self.enter(cpu, exception, notes),
            Event::Returned if cpu.registers().mode() == Mode::User => self.leave(cpu, notes),
            _ => {}
        }
        Verdict::Go
    }
}

//! The supervisor, or one user process, as the debugger sees it.
use crate::p32emu::probe::{process::Identity, system_calls};
use oldiron_debugger::{Instruction, Pid, Process, Program, Register, Space};
use oldiron_p32w::{Control, Cpu, Mode, Registers};
use oldiron_p32w_isa::{CONTROL_REGISTERS, Mnemonic, REGISTERS, SP, decode, disassemble};
use std::sync::Arc;

/// The debugger's number for whatever runs in supervisor mode.
pub const SUPERVISOR: Pid = 0;

#[derive(Clone)]
pub struct Task {
    pub id: Pid,
    /// `None` for the supervisor, whose addresses are physical.
    pub identity: Option<Identity>,
    pub program: Arc<Program>,
    /// As they were when it last left the CPU.
    pub saved: Registers,
}

pub struct View<'a> {
    pub cpu: &'a mut Cpu,
    pub task: &'a Task,
    pub is_on_cpu: bool,
    /// It has just been entered from user mode, so whatever calls it had are forgotten.
    pub is_fresh: bool,
}

impl View<'_> {
    fn state(&self) -> &Registers {
        match self.is_on_cpu {
            true => self.cpu.registers(),
            false => &self.task.saved,
        }
    }

    fn physical(&self, address: u64) -> Option<u32> {
        let address = address.try_into().ok()?;
        match &self.task.identity {
            Some(identity) => identity.physical(self.cpu, address),
            None => Some(address),
        }
    }

    fn word(&self, address: u64) -> Option<u32> {
        let mut bytes = [0; 4];
        (self.read(Space::Code, address, &mut bytes)).then(|| u32::from_le_bytes(bytes))
    }
}

fn position(names: &[&str], name: &str) -> Option<u8> {
    let number = (names.iter()).position(|known| known.eq_ignore_ascii_case(name));
    Some(number? as u8)
}

impl Process for View<'_> {
    fn id(&self) -> Pid {
        self.task.id
    }

    fn pc(&self) -> u64 {
        self.state().pc.into()
    }

    fn stack_depth(&self) -> u64 {
        let sp = self.state().general[usize::from(SP)];
        if self.is_fresh {
            0
        } else {
            sp.wrapping_neg().into()
        }
    }

    fn program(&self) -> Arc<Program> {
        self.task.program.clone()
    }

    fn next_system_call(&self) -> Option<&str> {
        let is_call = decode(self.word(self.pc())?)?.mnemonic == Mnemonic::Syscall;
        system_calls::name(self.state().general[1]).filter(|_| is_call)
    }

    fn registers(&self) -> Vec<Register> {
        let state = self.state();
        let is_supervisor = state.mode() == Mode::Supervisor;
        let general = REGISTERS.iter().zip(state.general).skip(1);
        let control = CONTROL_REGISTERS.iter().zip(state.control);
        let all = (general.chain([(&"pc", state.pc)])).chain(control.filter(|_| is_supervisor));
        all.map(|(name, value)| Register {
            name: name.to_ascii_lowercase(),
            value: value.into(),
            note: String::new(),
        })
        .collect()
    }

    fn read(&self, _: Space, address: u64, bytes: &mut [u8]) -> bool {
        (address..=u64::MAX).zip(bytes).all(|(at, byte)| {
            let found = self.physical(at).and_then(|at| self.cpu.memory(at, 1));
            found.map(|found| *byte = found[0]).is_some()
        })
    }

    fn disassemble(
        &self,
        address: u64,
        name: &dyn Fn(Space, u64) -> Option<String>,
    ) -> Option<Instruction> {
        let (word, next) = (self.word(address)?, self.word(address + 4).unwrap_or(0));
        let plain = disassemble(address as u32, word, next);
        let named = plain.target.and_then(|target| {
            let (start, _) = plain.text.rsplit_once(' ')?;
            Some(format!("{start} {}", name(Space::Code, target.into())?))
        });
        Some(Instruction {
            text: named.unwrap_or(plain.text),
            length: plain.length.into(),
        })
    }

    fn set_register(&mut self, name: &str, value: u64) -> bool {
        let Some(value) = u32::try_from(value).ok().filter(|_| self.is_on_cpu) else {
            return false;
        };
        let control = position(&CONTROL_REGISTERS, name).and_then(Control::of);
        match (position(&REGISTERS, name), control) {
            (Some(number), _) => self.cpu.set_register(number, value),
            (_, Some(control)) => self.cpu.set_control(control, value),
            _ if value.is_multiple_of(4) => self.cpu.set_pc(value),
            _ => return false,
        }
        true
    }

    fn write(&mut self, _: Space, address: u64, bytes: &[u8]) -> bool {
        let place = |at| {
            // A page that cannot be written may be another process's too.
            let is_own = |identity: &Identity| identity.may_write(self.cpu, at as u32);
            let physical = self.physical(at)?;
            (self.task.identity.as_ref().is_none_or(is_own) && self.cpu.banks().is_ram(physical))
                .then_some(physical)
        };
        let places: Option<Vec<u32>> = (address..=u64::MAX).take(bytes.len()).map(place).collect();
        for (&at, &byte) in places.iter().flatten().zip(bytes) {
            self.cpu
                .memory_mut(at, 1)
                .into_iter()
                .for_each(|old| old[0] = byte);
        }
        places.is_some()
    }
}

//! One instruction from scratch: the only machine that reaches devices or raises an exception.

use crate::bus::{Bus, Reply};
use crate::cpu::{Cpu, Stop};
use crate::exception::{Cause, Exception};
use crate::machine::{Abort, Attempt, Jump, Machine, state_accessors};
use crate::meaning::execute;
use crate::state::{Control, ControlRow, Mode};
use crate::tlb::{Access, Entry};
use oldiron_engine::{Val, Width};
use oldiron_p32w_isa::{Format, Mnemonic, Row, Word, decode};

/// The cycles spent by the time that a fetch fails, and that an opcode is refused.
const FETCH_CYCLES: u64 = 1;
const DECODE_CYCLES: u64 = 2;

struct Stepper<'a> {
    cpu: &'a mut Cpu,
    bus: &'a mut dyn Bus,
    next: u32,
    /// How many things that could have failed have not.
    checks_passed: usize,
    exception: Option<Exception>,
    stop: Option<Stop>,
}

/// The cycles spent by the time that an instruction fails its first check, or its second.
fn cycles_to_failure(row: &Row, checks_passed: usize) -> u64 {
    let by_check = match (row.mnemonic, row.format) {
        (Mnemonic::Swap, _) => [3, 4],
        (Mnemonic::Call, _) => [5; 2],
        (Mnemonic::Callr, _) => [4, 8],
        (Mnemonic::Ret, _) => [4, 5],
        (_, Format::P | Format::Cr) => [3; 2],
        _ => [row.cycles; 2],
    };
    by_check[checks_passed.min(1)].into()
}

/// Runs the instruction at the PC. On an exception nothing has changed but the cycle count.
pub fn step(cpu: &mut Cpu, bus: &mut dyn Bus) -> (Option<Stop>, Option<Exception>) {
    let next = cpu.registers().pc;
    let mut stepper = Stepper {
        cpu,
        bus,
        next,
        checks_passed: 0,
        exception: None,
        stop: None,
    };
    let cycles = stepper.run().unwrap_or_else(|cycles| cycles);
    stepper.charge(cycles);
    (stepper.stop, stepper.exception)
}

impl Stepper<'_> {
    /// Gives the cycles spent, whether or not the instruction completes.
    fn run(&mut self) -> Result<u64, u64> {
        let word = self
            .read(Access::Fetch, Width::Bits32, self.next)
            .or(Err(FETCH_CYCLES))?;
        let is_user = self.cpu.registers().mode() == Mode::User;
        let row = match decode(word) {
            None => self.raise(Cause::Illegal.at(0)),
            Some(row) if row.privileged && is_user => self.raise(Cause::Privilege.at(0)),
            Some(row) => Ok(row),
        };
        let row = row.or(Err(DECODE_CYCLES))?;
        self.next = self.next.wrapping_add(row.format.length());
        self.checks_passed = 0;
        execute(self, row, Word(word)).map_err(|_| cycles_to_failure(row, self.checks_passed))?;
        self.cpu.core.state.registers.pc = self.next;
        Ok(row.cycles.into())
    }

    fn raise<T>(&mut self, exception: Exception) -> Attempt<T> {
        self.exception = Some(exception);
        Err(Abort)
    }

    fn locate(&mut self, access: Access, width: Width, address: u32) -> Attempt<u32> {
        if !u64::from(address).is_multiple_of(width.bytes()) {
            return self.raise(Cause::Misaligned.at(address));
        }
        let physical = self.cpu.translate(access, address);
        physical.or_else(|exception| self.raise(exception))
    }

    fn hear(&mut self, physical: u32, reply: Option<Reply>) -> Attempt<u32> {
        let Some(Reply { value, wait_states }) = reply else {
            return self.raise(Cause::BusError.at(physical));
        };
        self.stop = Some(Stop::Device);
        self.charge(wait_states.into());
        Ok(value)
    }

    fn read(&mut self, access: Access, width: Width, address: u32) -> Attempt<u32> {
        let physical = self.locate(access, width, address)?;
        let value = if self.cpu.banks.is_memory(physical) {
            if access == Access::Read {
                self.cpu.add_shortcuts(address);
            }
            self.cpu.core.state.memory.read(width, physical)
        } else {
            let reply = self.bus.read(self.cpu.instructions, physical, width);
            self.hear(physical, reply)? & width.mask() as u32
        };
        self.checks_passed += 1;
        Ok(value)
    }
}

impl Machine for Stepper<'_> {
    state_accessors!(cpu.core.state);

    fn pc(&self) -> u32 {
        self.cpu.registers().pc
    }

    fn second_word(&mut self) -> Attempt<Val<u64>> {
        let word = self.read(Access::Fetch, Width::Bits32, self.pc().wrapping_add(4))?;
        Ok(Val(word.into()))
    }

    fn load(&mut self, width: Width, address: Val<u64>) -> Attempt<Val<u64>> {
        Ok(Val(self
            .read(Access::Read, width, address.0 as u32)?
            .into()))
    }

    fn store(&mut self, width: Width, address: Val<u64>, value: Val<u64>) -> Attempt {
        let (address, value) = (address.0 as u32, (value.0 & width.mask()) as u32);
        let physical = self.locate(Access::Write, width, address)?;
        let cpu = &mut *self.cpu;
        if cpu.banks.is_ram(physical) {
            cpu.programs.note_store(&mut cpu.core.state, physical);
            cpu.core.state.memory.write(width, physical, value);
            cpu.add_shortcuts(address);
        } else {
            let is_rom = cpu.banks.is_memory(physical);
            let reply = (!is_rom).then(|| self.bus.write(cpu.instructions, physical, width, value));
            self.hear(physical, reply.flatten())?;
        }
        Ok(())
    }

    fn check_target(&mut self, target: Val<u64>) -> Attempt {
        if !target.0.is_multiple_of(4) {
            return self.raise(Cause::Misaligned.at(target.0 as u32));
        }
        self.checks_passed += 1;
        Ok(())
    }

    fn jump(&mut self, _: Jump, target: Val<u64>) {
        self.next = target.0 as u32;
    }

    fn write_control(&mut self, row: &ControlRow, value: Val<u64>) -> Attempt {
        self.cpu.delay_interrupt_change();
        self.cpu.set_control(row.control, value.0 as u32);
        Ok(())
    }

    fn system(&mut self, mnemonic: Mnemonic) -> Attempt {
        let registers = *self.cpu.registers();
        match mnemonic {
            Mnemonic::Halt => (self.next, self.stop) = (registers.pc, Some(Stop::Halt)),
            Mnemonic::Syscall => return self.raise(Cause::Syscall.at(0)),
            Mnemonic::Break => return self.raise(Cause::Break.at(0)),
            Mnemonic::Wait => (self.cpu.is_waiting, self.stop) = (true, Some(Stop::Wait)),
            Mnemonic::Rte => {
                self.cpu.delay_interrupt_change();
                self.next = self.cpu.core.state.registers.leave_handler();
                self.stop = self.cpu.is_observed.then_some(Stop::Returned);
            }
            Mnemonic::Tlbw => self.cpu.write_tlb(Entry {
                high: registers[Control::TlbHigh],
                low: registers[Control::TlbLow],
            }),
            _ => return self.raise(Cause::Illegal.at(0)),
        }
        Ok(())
    }
}

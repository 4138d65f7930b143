//! The CPU as its owner drives it.

mod mapping;

use crate::bus::Bus;
use crate::exception::{Cause, ENTRY_CYCLES, Exception};
use crate::isa::P32w;
use crate::memory::{Banks, Frame, PAGE, RAM_START};
use crate::programs::Programs;
use crate::state::{CONTROLS, Control, Registers, status};
use crate::stepper;
use crate::tlb::Tlbs;
use oldiron_engine::{Core, Counts, Tier};
use std::path::PathBuf;

const RESET_CYCLES: u64 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Config<'a> {
    pub tier: Tier,
    /// What lies past 1 MiB is dropped.
    pub rom: &'a [u8],
    pub banks: Banks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Budget,
    /// The last instruction reached a device, so the lines and the next deadline may have changed.
    Device,
    /// The CPU is in `wait`, and stays there until an unmasked line is up.
    Wait,
    /// The PC is still at the `halt`.
    Halt,
    /// An exception with VBR at zero. The handler has not been entered.
    Unhandled(Exception),
    /// Only when observed: the PC is at the handler.
    Entered(Exception),
    /// Only when observed: the last instruction was `rte`.
    Returned,
}

pub struct Cpu {
    pub(crate) core: Box<Core<P32w>>,
    pub(crate) programs: Programs,
    pub(crate) banks: Banks,
    pub(crate) instructions: u64,
    pub(crate) is_waiting: bool,
    pub(crate) is_observed: bool,
    tlbs: Tlbs,
    /// The lines that were enabled before the last instruction, if that could have changed them.
    formerly_enabled: Option<u32>,
}

impl Cpu {
    /// The address space that one takes on the host. Pages cost nothing until they are touched.
    pub const HOST_BYTES: usize = size_of::<Core<P32w>>();

    /// A CPU just reset.
    pub fn new(config: Config) -> Cpu {
        Cpu::with_cache(config, None)
    }

    /// Translations are read from the `cache` directory, and written there when the CPU is dropped.
    pub fn with_cache(config: Config, cache: Option<PathBuf>) -> Cpu {
        let mut core = Core::<P32w>::new();
        let rom = &config.rom[..config.rom.len().min(RAM_START as usize)];
        core.state.memory.bytes[..rom.len()].copy_from_slice(rom);
        core.state.registers[Control::Status] = status::SUPERVISOR;
        core.state.cycles = RESET_CYCLES;
        Cpu {
            core,
            programs: Programs::new(config.tier, cache),
            banks: config.banks,
            instructions: 0,
            is_waiting: false,
            is_observed: false,
            tlbs: Tlbs::new(),
            formerly_enabled: None,
        }
    }

    /// Attempts exactly `budget` instructions, unless it stops sooner. Entering a handler is not one.
    pub fn run(&mut self, bus: &mut dyn Bus, budget: u64) -> Stop {
        let end = self.instructions.saturating_add(budget);
        loop {
            if self.is_waiting() {
                return Stop::Wait;
            }
            if self.instructions == end {
                return Stop::Budget;
            }
            if let Some(stop) = self.take_interrupt(bus).filter(|stop| self.is_wanted(stop)) {
                return stop;
            }
            // An interrupt that has just been enabled waits for one instruction.
            let registers = self.registers();
            let is_due = registers[Control::Pending] & registers.enabled_lines() != 0;
            if !is_due && self.run_usual(end) {
                continue;
            }
            if let Some(stop) = self.step(bus).filter(|stop| self.is_wanted(stop)) {
                return stop;
            }
        }
    }

    fn is_wanted(&self, stop: &Stop) -> bool {
        self.is_observed || !matches!(stop, Stop::Entered(_))
    }

    /// Runs the fast tiers until `end`, or else up to an instruction that is for the stepper.
    /// Returns whether it came to `end`.
    fn run_usual(&mut self, end: u64) -> bool {
        let mode = self.registers().mode();
        let mut has_stopped = false;
        while self.instructions < end {
            let Some(code) = self
                .programs
                .ready(&self.core.state, mode, self.registers().pc)
            else {
                has_stopped = false;
                match self.enter_page() {
                    true => continue,
                    false => return false,
                }
            };
            if has_stopped {
                return false;
            }
            has_stopped = self
                .core
                .run(code, &mut (end - self.instructions))
                .is_some();
            let counts = self.core.take_counts();
            self.instructions += counts.instructions;
            self.core.state.cycles += counts.cycles;
            if counts.instructions > 0 {
                self.formerly_enabled = None;
            }
        }
        true
    }

    /// Enters the handler if an interrupt is due. With `step`, this is what `run` repeats.
    pub fn take_interrupt(&mut self, bus: &mut dyn Bus) -> Option<Stop> {
        let registers = self.registers();
        let enabled = self.formerly_enabled.unwrap_or(registers.enabled_lines());
        let line = (registers[Control::Pending] & enabled).trailing_zeros() as u8;
        (line < 8).then(|| {
            (self.formerly_enabled, self.is_waiting) = (None, false);
            let vector = bus.vector(line);
            self.enter_handler(Cause::Interrupt { line, vector }.at(0))
        })
    }

    /// Attempts one instruction, whatever interrupts are due. The CPU must not be waiting.
    pub fn step(&mut self, bus: &mut dyn Bus) -> Option<Stop> {
        (self.formerly_enabled, self.is_waiting) = (None, false);
        self.instructions += 1;
        let (stop, exception) = stepper::step(self, bus);
        match exception.map(|exception| self.enter_handler(exception)) {
            // A device must be heard from even if the rest of the instruction failed.
            Some(Stop::Entered(_)) if stop.is_some() && !self.is_observed => stop,
            entered => entered.or(stop),
        }
    }

    fn enter_handler(&mut self, exception: Exception) -> Stop {
        let state = &mut self.core.state;
        if state.registers[Control::Vbr] == 0 {
            return Stop::Unhandled(exception);
        }
        state.registers.enter_handler(exception);
        state.cycles += ENTRY_CYCLES;
        Stop::Entered(exception)
    }

    pub(crate) fn delay_interrupt_change(&mut self) {
        self.formerly_enabled = Some(self.registers().enabled_lines());
    }

    /// Whether it is in `wait`, with no unmasked line up.
    pub fn is_waiting(&mut self) -> bool {
        self.is_waiting &=
            self.registers()[Control::Pending] & self.registers()[Control::Mask] == 0;
        self.is_waiting
    }

    /// Has `run` stop on entering and leaving the handler.
    pub fn set_observed(&mut self, is_observed: bool) {
        self.is_observed = is_observed;
    }

    /// The levels of the eight interrupt lines.
    pub fn set_lines(&mut self, lines: u8) {
        self.core.state.registers[Control::Pending] = lines.into();
    }

    /// Since reset. An instruction that faults is counted: each is one tick of the timer.
    pub fn counts(&self) -> Counts {
        Counts {
            instructions: self.instructions,
            cycles: self.core.state.cycles,
        }
    }

    pub fn registers(&self) -> &Registers {
        &self.core.state.registers
    }

    pub fn set_register(&mut self, number: u8, value: u32) {
        if number != 0 {
            self.core.state.registers.general[usize::from(number)] = value;
        }
    }

    pub fn set_pc(&mut self, pc: u32) {
        self.core.state.registers.pc = pc & !3;
    }

    /// As `mtcr` does.
    pub fn set_control(&mut self, control: Control, value: u32) {
        let value = value & CONTROLS[control as usize].kept;
        match control {
            Control::Status => self.core.state.registers.set_status(value),
            Control::Asid => self.switch_address_space(value),
            Control::Pending => {}
            _ => self.core.state.registers[control] = value,
        }
    }

    pub fn banks(&self) -> Banks {
        self.banks
    }

    /// The frames that `length` bytes at `address` lie in.
    fn frames(address: u32, length: usize) -> Option<impl Iterator<Item = Frame> + Clone> {
        let end = address.checked_add(length.try_into().ok()?)?;
        Some((address / PAGE..end.div_ceil(PAGE).max(address / PAGE + 1)).map(Frame))
    }

    /// Physical memory, if all of it is ROM or RAM.
    pub fn memory(&self, address: u32, length: usize) -> Option<&[u8]> {
        let is_memory =
            Cpu::frames(address, length)?.all(|frame| self.banks.is_memory(frame.start()));
        is_memory.then(|| &self.core.state.memory.bytes[address as usize..][..length])
    }

    /// Physical memory to change, for DMA or a debugger, if all of it is RAM.
    pub fn memory_mut(&mut self, address: u32, length: usize) -> Option<&mut [u8]> {
        let frames = Cpu::frames(address, length)?;
        frames
            .clone()
            .all(|frame| self.banks.is_ram(frame.start()))
            .then(|| {
                frames.for_each(|frame| self.programs.release(&mut self.core.state, frame));
                &mut self.core.state.memory.bytes[address as usize..][..length]
            })
    }
}

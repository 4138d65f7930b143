//! The disk card's DMA engine, which moves words between memory and a port's data register.

use oldiron_p32w::Cpu;

use crate::ata::Port;

const RUN: u32 = 0x01;
const TO_DRIVE: u32 = 0x02;
const INTERRUPT_ENABLE: u32 = 0x10;
const WRITABLE: u32 = 0x3F;
const DONE: u32 = 0x40;
const FAILED: u32 = 0x80;

const TICKS_PER_WORD: u64 = 4;
/// An aligned piece of memory of this size is all ROM, all RAM or all absent.
const UNIFORM: u32 = 1 << 20;

#[derive(Clone, Copy)]
pub enum Register {
    Address,
    Count,
    Control,
}

#[derive(Default)]
pub struct Dma {
    address: u32,
    count: u32,
    control: u32,
    /// The CPU's tick after which the next word moves.
    due: u64,
}

impl Dma {
    pub fn read(&self, register: Register) -> u32 {
        match register {
            Register::Address => self.address,
            Register::Count => self.count,
            Register::Control => self.control,
        }
    }

    pub fn write(&mut self, ticks: u64, register: Register, value: u32) {
        match register {
            Register::Address => self.address = value & !3,
            Register::Count => self.count = value & 0xFFFF,
            Register::Control => {
                self.control = value & WRITABLE;
                self.due = ticks + TICKS_PER_WORD;
            }
        }
        self.finish_if_over();
    }

    pub fn is_requesting(&self) -> bool {
        self.control & INTERRUPT_ENABLE != 0 && self.control & (DONE | FAILED) != 0
    }

    /// The tick after which the next word moves, while a transfer runs.
    pub fn due(&self) -> Option<u64> {
        (self.control & RUN != 0).then_some(self.due)
    }

    fn stop(&mut self, outcome: u32) {
        self.control = self.control & !RUN | outcome;
    }

    fn finish_if_over(&mut self) {
        if self.control & RUN != 0 && self.count == 0 {
            self.stop(DONE);
        }
    }

    /// Moves the word that is due.
    pub fn step(&mut self, cpu: &mut Cpu, ports: &mut [Port; 4]) {
        self.due += TICKS_PER_WORD;
        self.transfer(1, cpu, ports);
    }

    /// Moves all that is left, in as few copies as will do.
    pub fn finish(&mut self, cpu: &mut Cpu, ports: &mut [Port; 4]) {
        while self.due().is_some() {
            let uniform_words = (UNIFORM - self.address % UNIFORM) / 4;
            self.transfer(self.count.min(uniform_words), cpu, ports);
        }
    }

    fn transfer(&mut self, words: u32, cpu: &mut Cpu, ports: &mut [Port; 4]) {
        let port = &mut ports[(self.control >> 2 & 3) as usize];
        let length = words as usize * 4;
        let moved = if self.control & TO_DRIVE != 0 {
            let memory = cpu.memory(self.address, length);
            memory.map(|bytes| port.write_data(bytes))
        } else {
            let memory = cpu.memory_mut(self.address, length);
            memory.map(|bytes| port.read_data(bytes))
        };
        if moved.is_none() {
            return self.stop(FAILED);
        }
        self.address += words * 4;
        self.count -= words;
        self.finish_if_over();
    }
}

//! The I/O card and the disk card: which register is at which address, and who is interrupting.

use std::time::Duration;

use oldiron_p32w::{Bus, Reply, Width};

use crate::ata::Port;
use crate::clock::Clock;
use crate::dma::{self, Dma};
use crate::rtc::Rtc;
use crate::timer::{self, Timer};
use crate::uart::Uart;

#[derive(Clone, Copy)]
enum Card {
    Disk = 6,
    Io = 7,
}

/// For each card, the interrupt line of each bit of its request register.
const DISK_LINES: [u8; 5] = [1; 5];
const IO_LINES: [u8; 5] = [0, 2, 3, 2, 3];
const NO_VECTOR: u8 = 0xFF;
/// A USB controller's status when it has nothing to report.
const USB_NO_EVENT: u8 = 0x80;

#[derive(Clone, Copy)]
enum Register {
    Uart(usize, usize),
    Timer(timer::Register),
    InputPort,
    OutputPort,
    RtcIndex,
    RtcData,
    Ata(usize, usize),
    AtaData(usize),
    Dma(dma::Register),
    Requests(Card),
    /// It reads as this, and writes are dropped.
    Constant(u8),
}

/// The register that answers an access, and its wait states.
fn decode(address: u32, width: Width) -> Option<(Register, u8)> {
    let offset = address as usize & 0xFF;
    let uart = |number| Register::Uart(number, offset % 8);
    Some(match (address & !0xFF, width) {
        (0xFFFF_FF00, Width::Bits8) => {
            let register = match offset {
                0x00..0x08 => uart(0),
                0x08..0x10 => uart(1),
                0x20 => Register::InputPort,
                0x21 => Register::OutputPort,
                0x30..0x38 => uart(2),
                0x38..0x40 => uart(3),
                0x40 => Register::RtcIndex,
                0x41 => Register::RtcData,
                // The USB and network controllers are absent, but a bus error would panic a kernel.
                0x50 | 0x52 | 0x53 | 0x54 => Register::Constant(0),
                0x51 | 0x55 => Register::Constant(USB_NO_EVENT),
                // The card's identity and revision.
                0xF0 => Register::Constant(1),
                0xF1 => Register::Constant(0),
                _ => return None,
            };
            (register, 1)
        }
        (0xFFFF_FF00, Width::Bits32) => match offset {
            0x10 => (Register::Timer(timer::Register::Count), 0),
            0x14 => (Register::Timer(timer::Register::Reload), 0),
            0x18 => (Register::Timer(timer::Register::Control), 0),
            0xF4 => (Register::Requests(Card::Io), 0),
            _ => return None,
        },
        (0xFFFF_EF00, _) => match (offset, width) {
            (0x00..0x40, Width::Bits8) => (Register::Ata(offset / 16, offset % 16), 2),
            (0x00 | 0x10 | 0x20 | 0x30, Width::Bits16) => (Register::AtaData(offset / 16), 2),
            (0x40, Width::Bits32) => (Register::Dma(dma::Register::Address), 0),
            (0x44, Width::Bits32) => (Register::Dma(dma::Register::Count), 0),
            (0x48, Width::Bits32) => (Register::Dma(dma::Register::Control), 0),
            (0xF0, Width::Bits8) => (Register::Constant(2), 0),
            (0xF1, Width::Bits8) => (Register::Constant(1), 0),
            (0xF4, Width::Bits32) => (Register::Requests(Card::Disk), 0),
            _ => return None,
        },
        _ => return None,
    })
}

pub struct Cards {
    pub clock: Clock,
    pub timer: Timer,
    pub uarts: [Uart; 4],
    pub ports: [Port; 4],
    pub dma: Dma,
    rtc: Rtc,
    input_port: u8,
    pub output_port: u8,
    /// How many accesses in a row have looked at a UART's status and found nothing to do.
    pub vain_polls: u32,
}

fn as_bits(flags: [bool; 5]) -> u32 {
    let push = |bits, flag| bits << 1 | u32::from(flag);
    flags.into_iter().rev().fold(0, push)
}

impl Cards {
    pub fn new(date: Duration, input_port: u8) -> Self {
        Self {
            clock: Clock::new(),
            timer: Timer::default(),
            uarts: std::array::from_fn(|_| Uart::new()),
            ports: Default::default(),
            dma: Dma::default(),
            rtc: Rtc::new(date),
            input_port,
            output_port: 0,
            vain_polls: 0,
        }
    }

    fn requests(&self, card: Card) -> [bool; 5] {
        match card {
            Card::Disk => {
                let [a, b, c, d] = self.ports.each_ref().map(Port::is_requesting);
                [a, b, c, d, self.dma.is_requesting()]
            }
            Card::Io => {
                let [a, b, c, d] = self.uarts.each_ref().map(Uart::is_requesting);
                [self.timer.is_requesting(), a, b, c, d]
            }
        }
    }

    /// Calls `visit` with the line and the vector of each request, lowest vector first.
    fn each_request(&self, mut visit: impl FnMut(u8, u8)) {
        for (card, lines) in [(Card::Disk, DISK_LINES), (Card::Io, IO_LINES)] {
            let requests = self.requests(card);
            for bit in (0..lines.len()).filter(|&bit| requests[bit]) {
                visit(lines[bit], (card as u8) << 4 | bit as u8);
            }
        }
    }

    /// The levels of the interrupt lines.
    pub fn lines(&self) -> u8 {
        let mut levels = 0;
        self.each_request(|line, _| levels |= 1 << line);
        levels
    }

    pub fn line_of_uart(number: usize) -> u8 {
        IO_LINES[number + 1]
    }
}

impl Bus for Cards {
    fn read(&mut self, ticks: u64, address: u32, width: Width) -> Option<Reply> {
        let (register, wait_states) = decode(address, width)?;
        let now = self.clock.at(ticks);
        self.vain_polls = match register {
            Register::Uart(number, at) if self.uarts[number].is_vain_poll(at) => {
                self.vain_polls + 1
            }
            _ => 0,
        };
        let value = match register {
            Register::Uart(number, at) => self.uarts[number].read(at).into(),
            Register::Timer(register) => self.timer.read(now, register),
            Register::InputPort => self.input_port.into(),
            Register::OutputPort => self.output_port.into(),
            Register::RtcIndex => 0xFF,
            Register::RtcData => self.rtc.read(now).into(),
            Register::Ata(port, at) => self.ports[port].read(at).into(),
            Register::AtaData(port) => {
                let mut halfword = [0; 2];
                self.ports[port].read_data(&mut halfword);
                u16::from_le_bytes(halfword).into()
            }
            Register::Dma(register) => self.dma.read(register),
            Register::Requests(card) => {
                self.timer.advance_to(now);
                as_bits(self.requests(card))
            }
            Register::Constant(value) => value.into(),
        };
        Some(Reply { value, wait_states })
    }

    fn write(&mut self, ticks: u64, address: u32, width: Width, value: u32) -> Option<Reply> {
        let (register, wait_states) = decode(address, width)?;
        let (now, bytes) = (self.clock.at(ticks), value.to_le_bytes());
        self.vain_polls = 0;
        match register {
            Register::Uart(number, at) => self.uarts[number].write(at, bytes[0]),
            Register::Timer(register) => self.timer.write(now, register, value),
            Register::OutputPort => self.output_port = bytes[0],
            Register::RtcIndex => self.rtc.select(bytes[0]),
            Register::RtcData => self.rtc.write(now, bytes[0]),
            Register::Ata(port, at) => self.ports[port].write(at, bytes[0]),
            Register::AtaData(port) => self.ports[port].write_data(&bytes[..2]),
            Register::Dma(register) => self.dma.write(ticks, register, value),
            Register::InputPort | Register::Requests(_) | Register::Constant(_) => {}
        }
        Some(Reply { value, wait_states })
    }

    fn vector(&mut self, wanted: u8) -> u8 {
        let mut lowest = NO_VECTOR;
        self.each_request(|line, vector| {
            if line == wanted {
                lowest = lowest.min(vector);
            }
        });
        lowest
    }
}

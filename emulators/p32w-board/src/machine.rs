//! The CPU joined to the cards.
//!
//! Nothing here happens at every tick. The CPU is given a budget that ends at the next thing a
//! device would do, and comes back early whenever it touches one.

use std::time::Duration;

use oldiron_p32w::{Control, Cpu, Exception, Registers, Stop, status};

use crate::cards::Cards;
use crate::disk::{Disk, DiskError};
use crate::drive::Drive;
use crate::uart::Uart;

const TIMER_LINE: u8 = 0;
/// For how many ticks a clock that is tied to the host's waits for the timer to be acknowledged.
const TIMER_PATIENCE: u64 = 10_000_000;
/// After so many vain polls the registers are noted, and for as many more they are compared.
const POLLS_TO_SUSPECT: u32 = 16;
/// A loop that takes more ticks than this to poll so often is doing something else as well.
const POLLING_TICKS: u64 = 1000;

/// Where a drive plugs in. Ports 0 and 1 are CompactFlash sockets, which have no slave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Socket {
    pub port: usize,
    pub is_slave: bool,
}

/// Why [`Machine::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Budget,
    /// A UART has output to take, has run out of input, or has news of its modem lines.
    Serial,
    /// The CPU is in `wait`. Give it input, or [`Machine::skip`] time.
    Waiting,
    /// The guest is in a loop that only looks at the UARTs.
    Polling,
    Halted,
    /// An exception with VBR at zero.
    Unhandled(Exception),
    /// Only if the CPU is observed: it is at the handler's first instruction.
    Entered(Exception),
    /// Only if the CPU is observed: it has just run `rte`.
    Returned,
}

pub struct Machine {
    pub cpu: Cpu,
    cards: Cards,
    idle_time: u64,
    time_limit: Option<u64>,
    /// The last tick at which the timer was seen not to be requesting.
    timer_served: u64,
    /// The registers and the tick at one of the present run of vain polls.
    suspect: Option<(Registers, u64)>,
}

impl Machine {
    /// `date` is what the real-time clock starts at, counted from 1970.
    pub fn new(cpu: Cpu, date: Duration, input_port: u8) -> Self {
        Self {
            cpu,
            cards: Cards::new(date, input_port),
            idle_time: 0,
            time_limit: None,
            timer_served: 0,
            suspect: None,
        }
    }

    pub fn attach(&mut self, socket: Socket, disk: Disk) {
        let drive = Drive::new(disk, socket.port < 2);
        self.cards.ports[socket.port].drives[usize::from(socket.is_slave)] = Some(drive);
    }

    /// The last failure of an image on the host, which the guest saw as an aborted command.
    pub fn take_disk_fault(&mut self) -> Option<DiskError> {
        let sockets = (self.cards.ports.iter_mut()).flat_map(|port| &mut port.drives);
        sockets.flatten().find_map(|drive| drive.fault.take())
    }

    pub fn uarts(&mut self) -> &mut [Uart; 4] {
        &mut self.cards.uarts
    }

    pub fn output_port(&self) -> u8 {
        self.cards.output_port
    }

    /// How many instructions have been attempted.
    pub fn ticks(&self) -> u64 {
        self.cpu.counts().instructions
    }

    /// Microseconds since reset.
    pub fn time(&self) -> u64 {
        self.cards.clock.at(self.ticks())
    }

    /// How much of that was skipped.
    pub fn idle_time(&self) -> u64 {
        self.idle_time
    }

    /// Keeps time from passing `limit`. Setting it to the host's time, again and again, makes the
    /// guest keep real time.
    pub fn limit_time(&mut self, limit: u64) {
        self.time_limit = Some(limit);
        self.update();
    }

    fn is_unmasked(&self, line: u8) -> bool {
        self.cpu.registers()[Control::Mask] >> line & 1 != 0
    }

    /// How long it is until the timer ends a `wait` or interrupts a loop, if it will.
    pub fn time_to_timer(&mut self) -> Option<u64> {
        let is_enabled = self.cpu.registers()[Control::Status] & status::INTERRUPTS_ENABLED != 0;
        let is_heard = self.is_unmasked(TIMER_LINE) && (is_enabled || self.cpu.is_waiting());
        Some(self.cards.timer.expiry().filter(|_| is_heard)? - self.time())
    }

    /// Whether input on a UART would end a `wait`.
    pub fn is_woken_by(&self, uart: usize) -> bool {
        self.is_unmasked(Cards::line_of_uart(uart)) && self.cards.uarts[uart].can_interrupt()
    }

    /// Lets up to `span` microseconds pass with no instruction run, but not past the timer's
    /// interrupt.
    pub fn skip(&mut self, span: u64) {
        let span = span.min(self.time_to_timer().unwrap_or(u64::MAX));
        let ticks = self.ticks();
        self.idle_time += self.cards.clock.skip(ticks, span);
        self.update();
    }

    /// Brings the devices and the lines up to the CPU's present tick.
    fn update(&mut self) {
        let (ticks, now) = (self.ticks(), self.time());
        let is_timer_unmasked = self.is_unmasked(TIMER_LINE);
        let cards = &mut self.cards;
        cards.timer.advance_to(now);
        if cards.dma.due().is_some_and(|due| due <= ticks) {
            cards.dma.step(&mut self.cpu, &mut cards.ports);
        }
        if let Some(limit) = self.time_limit {
            if !cards.timer.is_requesting() {
                self.timer_served = ticks;
            }
            // A second expiry before the first is served would be lost, and the guest's clock slow.
            let is_owed = cards.timer.is_requesting()
                && is_timer_unmasked
                && ticks - self.timer_served < TIMER_PATIENCE;
            let held = cards.timer.expiry().filter(|_| is_owed);
            let ceiling = held.map_or(limit, |expiry| limit.min(expiry - 1));
            cards.clock.set_ceiling(ticks, ceiling);
        }
        self.cpu.set_lines(cards.lines());
    }

    /// How many ticks may run before a device changes anything.
    fn quiet_ticks(&self) -> u64 {
        let (ticks, cards) = (self.ticks(), &self.cards);
        let expiry = (cards.timer.expiry()).filter(|_| !cards.timer.is_requesting());
        let timer = expiry.and_then(|expiry| cards.clock.ticks_until(ticks, expiry));
        let dma = cards.dma.due().map(|due| due - ticks);
        timer.unwrap_or(u64::MAX).min(dma.unwrap_or(u64::MAX))
    }

    /// Whether the guest has come round to the same poll, with the same registers.
    fn is_polling(&mut self) -> bool {
        let polls = self.cards.vain_polls;
        if polls < POLLS_TO_SUSPECT {
            return false;
        }
        let (registers, ticks) = (*self.cpu.registers(), self.ticks());
        if polls == POLLS_TO_SUSPECT {
            self.suspect = Some((registers, ticks));
            return false;
        }
        let is_same = |(noted, since)| noted == registers && ticks - since < POLLING_TICKS;
        let is_polling = self.suspect.is_some_and(is_same);
        if is_polling || polls == 2 * POLLS_TO_SUSPECT {
            self.cards.vain_polls = 0;
        }
        is_polling
    }

    /// Attempts up to `budget` instructions.
    pub fn run(&mut self, budget: u64) -> Pause {
        let end = self.ticks().saturating_add(budget);
        self.update();
        loop {
            let budget = self.quiet_ticks().min(end - self.ticks());
            let stop = self.cpu.run(&mut self.cards, budget);
            if stop == Stop::Wait {
                self.cards.dma.finish(&mut self.cpu, &mut self.cards.ports);
            }
            self.update();
            match stop {
                Stop::Halt => return Pause::Halted,
                Stop::Unhandled(exception) => return Pause::Unhandled(exception),
                Stop::Entered(exception) => return Pause::Entered(exception),
                Stop::Returned => return Pause::Returned,
                Stop::Wait if self.cpu.is_waiting() => return Pause::Waiting,
                Stop::Device if self.cards.uarts.iter_mut().any(Uart::take_need_of_service) => {
                    return Pause::Serial;
                }
                Stop::Device if self.is_polling() => return Pause::Polling,
                _ if self.ticks() == end => return Pause::Budget,
                _ => {}
            }
        }
    }
}

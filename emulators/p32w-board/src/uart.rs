//! A TL16C550 with no baud rate: bytes leave at once, and input waits until it is read.
//!
//! The modem lines show only to a guest that enables the modem-status interrupt. To any other the
//! MSR is a constant, as in the original emulator.

use std::collections::VecDeque;
use std::mem::take;

const IER_RECEIVE: u8 = 0x01;
const IER_TRANSMIT: u8 = 0x02;
const IER_MODEM: u8 = 0x08;
const IIR_MODEM: u8 = 0x00;
const IIR_NONE: u8 = 0x01;
const IIR_TRANSMIT: u8 = 0x02;
const IIR_RECEIVE: u8 = 0x04;
const IIR_FIFOS: u8 = 0xC0;
const LCR_DIVISOR: u8 = 0x80;
const MCR_DTR: u8 = 0x01;
const MCR_RTS: u8 = 0x02;
const LSR_DATA: u8 = 0x01;
const LSR_EMPTY: u8 = 0x60;
const MSR_RESIZED: u8 = 0x02;
const MSR_RUNG: u8 = 0x04;
const MSR_CARRIER_CHANGED: u8 = 0x08;
const MSR_READY: u8 = 0x30;
const MSR_CARRIER: u8 = 0x80;

/// The divisor for 9600 baud.
const RESET_DIVISOR: u8 = 12;
/// How much output gathers before the far end is asked to take it.
const OUTPUT_BATCH: usize = 4096;

/// A serial port, whose public methods are the far end's.
#[derive(Default)]
pub struct Uart {
    input: VecDeque<u8>,
    output: Vec<u8>,
    divisor: [u8; 2],
    interrupt_enable: u8,
    line_control: u8,
    modem_control: u8,
    scratch: u8,
    has_fifos: bool,
    /// The transmitter has emptied since the guest last heard so.
    has_emptied: bool,
    /// The far end left some output untaken, so the transmitter shows as busy.
    is_held: bool,
    has_carrier: bool,
    modem_changes: u8,
    /// The terminal's rows and columns, if they are known.
    window: Option<[u16; 2]>,
    /// What the scratch register gives in place of its content, until all has been read.
    window_report: VecDeque<u8>,
    has_dropped_dtr: bool,
    reports_each_byte: bool,
    needs_service: bool,
}

impl Uart {
    pub(crate) fn new() -> Self {
        Self {
            divisor: [RESET_DIVISOR, 0],
            ..Self::default()
        }
    }

    /// Queues bytes for the guest.
    pub fn receive(&mut self, bytes: &[u8]) {
        self.input.extend(bytes);
    }

    /// How many received bytes the guest has yet to read.
    pub fn unread(&self) -> usize {
        self.input.len()
    }

    /// Withdraws those bytes.
    pub fn take_unread(&mut self) -> VecDeque<u8> {
        take(&mut self.input)
    }

    /// What the guest has written and the far end has not taken.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    /// Takes the first `count` bytes of the output. If any are left, the guest is asked to wait.
    pub fn take_output(&mut self, count: usize) {
        self.output.drain(..count);
        let was_held = std::mem::replace(&mut self.is_held, !self.output.is_empty());
        self.has_emptied |= was_held && !self.is_held;
    }

    /// Makes the machine pause after every byte of output.
    pub fn report_each_byte(&mut self) {
        self.reports_each_byte = true;
    }

    /// Whether the guest has asked to hear of the modem lines.
    pub fn heeds_modem(&self) -> bool {
        self.interrupt_enable & IER_MODEM != 0
    }

    /// Whether the guest is ready for input: by RTS if it heeds the modem, and otherwise by having
    /// the receiver's interrupt on.
    pub fn is_listening(&self) -> bool {
        if self.heeds_modem() {
            self.modem_control & MCR_RTS != 0
        } else {
            self.interrupt_enable & IER_RECEIVE != 0
        }
    }

    /// Losing it discards what was on its way in either direction, if the guest heeds the modem.
    pub fn set_carrier(&mut self, has_carrier: bool) {
        if self.heeds_modem() && has_carrier != self.has_carrier {
            self.modem_changes |= MSR_CARRIER_CHANGED;
            if !has_carrier {
                self.input.clear();
            }
        }
        if !has_carrier {
            self.window = None;
            self.modem_changes &= !MSR_RESIZED;
        }
        self.has_carrier = has_carrier;
    }

    /// Tells the terminal's size to the guest, once it heeds the modem.
    pub fn set_window(&mut self, rows: u16, columns: u16) {
        self.window = Some([rows, columns]);
        self.announce_window();
    }

    fn announce_window(&mut self) {
        if self.heeds_modem() && self.window.is_some() {
            self.modem_changes |= MSR_RESIZED;
        }
    }

    pub fn has_carrier(&self) -> bool {
        self.has_carrier
    }

    /// Whether the carrier has dropped and the guest has not yet seen that. Until it has, its
    /// output is for a caller who has left, and the next one must wait.
    pub fn is_hanging_up(&self) -> bool {
        !self.has_carrier && self.modem_changes & MSR_CARRIER_CHANGED != 0
    }

    /// Pulses the ring indicator.
    pub fn ring(&mut self) {
        if self.heeds_modem() {
            self.modem_changes |= MSR_RUNG;
        }
    }

    /// Whether the guest has turned DTR off since the last call.
    pub fn take_dtr_drop(&mut self) -> bool {
        take(&mut self.has_dropped_dtr)
    }

    /// Whether the far end has something to do before the guest goes on.
    pub(crate) fn take_need_of_service(&mut self) -> bool {
        take(&mut self.needs_service)
    }

    /// Whether something from the far end could raise the request.
    pub(crate) fn can_interrupt(&self) -> bool {
        self.interrupt_enable & (IER_RECEIVE | IER_MODEM) != 0
    }

    pub(crate) fn is_requesting(&self) -> bool {
        self.cause() != IIR_NONE
    }

    fn cause(&self) -> u8 {
        let is_enabled = |bit| self.interrupt_enable & bit != 0;
        if is_enabled(IER_RECEIVE) && !self.input.is_empty() {
            IIR_RECEIVE
        } else if is_enabled(IER_TRANSMIT) && self.has_emptied && !self.is_held {
            IIR_TRANSMIT
        } else if self.modem_changes != 0 {
            IIR_MODEM
        } else {
            IIR_NONE
        }
    }

    /// Whether reading this register is a look for input, or for room, that finds none.
    pub(crate) fn is_vain_poll(&self, register: usize) -> bool {
        register == 5 && (self.input.is_empty() || self.is_held)
    }

    pub(crate) fn read(&mut self, register: usize) -> u8 {
        match register {
            0 | 1 if self.line_control & LCR_DIVISOR != 0 => self.divisor[register],
            0 => {
                self.needs_service |= self.input.len() == 1;
                self.input.pop_front().unwrap_or(0)
            }
            1 => self.interrupt_enable,
            2 => {
                let cause = self.cause();
                self.has_emptied &= cause != IIR_TRANSMIT;
                cause | (u8::from(self.has_fifos) * IIR_FIFOS)
            }
            3 => self.line_control,
            4 => self.modem_control,
            5 => {
                (u8::from(!self.is_held) * LSR_EMPTY)
                    | (u8::from(!self.input.is_empty()) * LSR_DATA)
            }
            6 => {
                self.needs_service |= self.is_hanging_up();
                if let Some(size) = self
                    .window
                    .filter(|_| self.modem_changes & MSR_RESIZED != 0)
                {
                    let words = [*b"WS", size[0].to_le_bytes(), size[1].to_le_bytes()];
                    self.window_report = words.into_iter().flatten().collect();
                }
                let shows_carrier = self.has_carrier || !self.heeds_modem();
                MSR_READY | (u8::from(shows_carrier) * MSR_CARRIER) | take(&mut self.modem_changes)
            }
            _ => self.window_report.pop_front().unwrap_or(self.scratch),
        }
    }

    pub(crate) fn write(&mut self, register: usize, value: u8) {
        match register {
            0 | 1 if self.line_control & LCR_DIVISOR != 0 => self.divisor[register] = value,
            0 if self.is_hanging_up() => self.has_emptied = true,
            0 => {
                self.output.push(value);
                self.has_emptied = true;
                self.needs_service |= self.reports_each_byte || self.output.len() >= OUTPUT_BATCH;
            }
            1 => {
                let turned_on = value & !self.interrupt_enable;
                self.interrupt_enable = value & 0x0F;
                self.has_emptied |= turned_on & IER_TRANSMIT != 0;
                if turned_on & IER_MODEM != 0 {
                    self.needs_service = true;
                    self.announce_window();
                }
                if !self.heeds_modem() {
                    self.modem_changes = 0;
                }
            }
            2 => self.has_fifos = value & 1 != 0,
            3 => self.line_control = value,
            4 => {
                let turned_off = self.modem_control & !value;
                self.has_dropped_dtr |= self.heeds_modem() && turned_off & MCR_DTR != 0;
                self.needs_service |= self.has_dropped_dtr;
                self.modem_control = value & 0x1F;
            }
            5 | 6 => {}
            _ => {
                self.scratch = value;
                self.window_report.clear();
            }
        }
    }
}

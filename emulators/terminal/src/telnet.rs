//! The TELNET protocol (RFC 854, 857, 858, 1073), for a client that may turn out to be `nc`.
//!
//! Away from port 23, telnet says nothing until it is spoken to, so the two cannot be told apart
//! beforehand. We make our offers and wipe the line that they would show on; a client that
//! answers is telnet. One that does not, and sends whole lines ended by LF alone, is on a terminal
//! that has echoed them already, so the guest's echo is taken out.

use std::mem::take;

use crate::Size;

const SE: u8 = 240;
const BREAK: u8 = 243;
const INTERRUPT: u8 = 244;
const SB: u8 = 250;
const WILL: u8 = 251;
const WONT: u8 = 252;
const DO: u8 = 253;
const DONT: u8 = 254;
const IAC: u8 = 255;

const ECHO: u8 = 1;
const SUPPRESS_GO_AHEAD: u8 = 3;
const WINDOW_SIZE: u8 = 31;

const OFFERS: [[u8; 3]; 3] = [
    [IAC, WILL, ECHO],
    [IAC, WILL, SUPPRESS_GO_AHEAD],
    [IAC, DO, WINDOW_SIZE],
];
const WIPE: &[u8] = b"\r\x1b[K";
/// A client that asks and asks, and never reads, goes unanswered past this.
const WIRE_LIMIT: usize = 256 * 1024;

#[derive(Clone, Copy, Default)]
enum Expecting {
    #[default]
    Data,
    Command,
    Option(u8),
    Parameter,
    ParameterCommand,
}

#[derive(Default)]
pub struct Telnet {
    /// What is to be sent.
    pub wire: Vec<u8>,
    pub size: Option<Size>,
    is_raw: bool,
    is_telnet: bool,
    expecting: Expecting,
    parameters: Vec<u8>,
    last_received: Option<u8>,
    /// The client's Return is CR, so an LF from it is meant as one.
    sends_cr: bool,
    sent_cr: bool,
    /// The echo that the client does not need, and how much of it has been seen.
    echo: Vec<u8>,
    echoed: usize,
}

impl Telnet {
    pub fn new() -> Self {
        Self {
            wire: [OFFERS.as_flattened(), WIPE].concat(),
            ..Self::default()
        }
    }

    /// One that changes nothing in either direction.
    pub fn raw() -> Self {
        Self {
            is_raw: true,
            ..Self::default()
        }
    }

    /// Returns what was typed.
    pub fn decode(&mut self, received: &[u8]) -> Vec<u8> {
        if self.is_raw {
            return received.into();
        }
        let at_line_start = matches!(self.last_received, None | Some(b'\n'));
        let mut typed = Vec::new();
        for &byte in received {
            self.expecting = self.step(byte, &mut typed);
        }
        if let [text @ .., b'\n'] = received
            && at_line_start
            && !(self.is_telnet || self.sends_cr || text.contains(&b'\n'))
        {
            self.expect_no_echo();
            self.echo = [text, b"\r\n"].concat();
        }
        typed
    }

    fn step(&mut self, byte: u8, typed: &mut Vec<u8>) -> Expecting {
        match (self.expecting, byte) {
            (Expecting::Data, IAC) => return Expecting::Command,
            (Expecting::Data, _) | (Expecting::Command, IAC) => self.data(byte, typed),
            (Expecting::Command, WILL..=DONT) => return Expecting::Option(byte),
            (Expecting::Command, SB) => {
                self.parameters.clear();
                return Expecting::Parameter;
            }
            (Expecting::Command, BREAK | INTERRUPT) => typed.push(3),
            (Expecting::Command, SE..) => {}
            (Expecting::Command, _) if self.is_telnet => {}
            (Expecting::Command, _) => typed.extend([IAC, byte]),
            (Expecting::Option(verb), _) => self.negotiate(verb, byte),
            (Expecting::Parameter, IAC) => return Expecting::ParameterCommand,
            (Expecting::Parameter, _) | (Expecting::ParameterCommand, IAC) => {
                if self.parameters.len() < 8 {
                    self.parameters.push(byte);
                }
                return Expecting::Parameter;
            }
            (Expecting::ParameterCommand, _) => self.end_parameters(),
        }
        Expecting::Data
    }

    fn data(&mut self, byte: u8, typed: &mut Vec<u8>) {
        self.sends_cr |= byte == b'\r';
        match (self.last_received.replace(byte), byte) {
            (Some(b'\r'), b'\n' | 0) => {}
            (_, b'\n') if !self.sends_cr && !self.is_telnet => typed.push(b'\r'),
            _ => typed.push(byte),
        }
    }

    /// Refuses whatever we did not offer. Agreement and refusal get no reply, so no loop starts.
    fn negotiate(&mut self, verb: u8, option: u8) {
        self.is_telnet = true;
        let (offer, refusal) = match verb {
            DO => (WILL, WONT),
            WILL => (DO, DONT),
            _ => return,
        };
        if !OFFERS.contains(&[IAC, offer, option]) && self.wire.len() < WIRE_LIMIT {
            self.wire.extend([IAC, refusal, option]);
        }
    }

    fn end_parameters(&mut self) {
        if let [WINDOW_SIZE, a, b, c, d] = self.parameters[..] {
            let (columns, rows) = (u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d]));
            if rows > 0 && columns > 0 {
                self.size = Some(Size { rows, columns });
            }
        }
    }

    /// Puts the guest's output on the wire.
    pub fn encode(&mut self, output: &[u8]) {
        for &byte in output {
            if self.echo.get(self.echoed) == Some(&byte) {
                self.echoed += 1;
                if self.echoed == self.echo.len() {
                    (self.echo, self.echoed) = (Vec::new(), 0);
                }
                continue;
            }
            self.expect_no_echo();
            if self.is_telnet && self.sent_cr && byte != b'\n' {
                self.wire.push(0);
            }
            if self.is_telnet && byte == IAC {
                self.wire.push(IAC);
            }
            self.sent_cr = byte == b'\r';
            self.wire.push(byte);
        }
    }

    /// Whether output is being held because it may be an echo.
    pub fn is_holding(&self) -> bool {
        self.echoed > 0
    }

    /// Sends what was held: it was not an echo after all.
    pub fn expect_no_echo(&mut self) {
        self.wire
            .extend(&take(&mut self.echo)[..take(&mut self.echoed)]);
    }
}

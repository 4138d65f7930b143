//! How a run ends: its exit status, and what is said about it.
use super::FAILURE_STATUS;
use crate::command::OUTPUT_CLOSED_STATUS;
use oldiron_p32w::{Control, Exception};
use oldiron_p32w_board::Machine;
use oldiron_p32w_isa::REGISTERS;
use oldiron_terminal::HostSignal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Halted,
    Unhandled(Exception),
    LimitReached(u64),
    /// It waits for something that cannot happen.
    Stuck {
        wants_input: bool,
    },
    /// It has only kept time for a long while, and nobody can type to it.
    Abandoned,
    /// A system has read all of its script.
    InputEnded,
    Quit,
    Signalled(HostSignal),
    OutputClosed,
}

impl Ending {
    /// Whether the guest is still in a state to be shut down.
    pub fn leaves_guest_running(self) -> bool {
        !matches!(
            self,
            Self::Halted | Self::Unhandled(_) | Self::LimitReached(_)
        )
    }

    pub fn status(self, machine: &Machine) -> u8 {
        match self {
            Self::Halted => machine.cpu.registers().general[1] as u8,
            Self::InputEnded | Self::Quit => 0,
            Self::Signalled(signal) => 128 + signal as u8,
            Self::OutputClosed => OUTPUT_CLOSED_STATUS,
            _ => FAILURE_STATUS,
        }
    }

    pub fn remark(self, machine: &Machine) -> Option<String> {
        let registers = machine.cpu.registers();
        let (pc, ticks) = (registers.pc, machine.ticks());
        let counts = match machine.idle_time() {
            0 => format!("({ticks} instructions)"),
            idle => format!("({ticks} instructions, {idle} idle ticks)"),
        };
        let stop = |why: &str| format!("STOP: {why}, at {pc:08X} {counts}");
        Some(match self {
            Self::Halted => format!("HALT at {pc:08X}, r1={:08X} {counts}", registers.general[1]),
            Self::Unhandled(Exception {
                cause, bad_address, ..
            }) => {
                let (name, code, status) = (cause.name(), cause.code(), registers[Control::Status]);
                let mut text = format!(
                    "EXCEPTION: {name} at {pc:08X} with VBR = 0 {counts}\n  \
                     CAUSE={code:08X}  BADADDR={bad_address:08X}  STATUS={status:X}"
                );
                for (number, value) in registers.general.iter().enumerate() {
                    let start = if number % 4 == 0 { "\n" } else { "" };
                    text += &format!("{start}{:>5}={value:08X}", REGISTERS[number]);
                }
                text
            }
            Self::LimitReached(limit) => format!("STOP: instruction limit ({limit}) reached"),
            Self::Stuck { wants_input: true } => stop("waiting for input that cannot come"),
            Self::Stuck { wants_input: false } => stop("WAIT with nothing to end it"),
            Self::Abandoned => stop("long idle and silent, with no input to come"),
            Self::InputEnded | Self::Quit | Self::Signalled(_) | Self::OutputClosed => return None,
        })
    }
}

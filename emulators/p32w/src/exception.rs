//! Exceptions and interrupts, and how the CPU enters and leaves their handler.

use crate::state::{Control, Registers, status};

pub const ENTRY_CYCLES: u64 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Illegal,
    Privilege,
    Misaligned,
    BusError,
    Syscall,
    Break,
    FetchMiss,
    ReadMiss,
    WriteMiss,
    Protect,
    Interrupt { line: u8, vector: u8 },
}

impl Cause {
    /// The value of the CAUSE register, and the name in the machine's documents.
    fn row(self) -> (u32, &'static str) {
        match self {
            Cause::Illegal => (1, "ILLEGAL"),
            Cause::Privilege => (2, "PRIVILEGE"),
            Cause::Misaligned => (3, "MISALIGNED"),
            Cause::BusError => (4, "BUSERROR"),
            Cause::Syscall => (5, "SYSCALL"),
            Cause::Break => (6, "BREAK"),
            Cause::FetchMiss => (8, "TLBMISS_X"),
            Cause::ReadMiss => (9, "TLBMISS_R"),
            Cause::WriteMiss => (10, "TLBMISS_W"),
            Cause::Protect => (11, "PROTECT"),
            Cause::Interrupt { line, vector } => {
                (u32::from_be_bytes([0x80, 0, vector, line]), "INTERRUPT")
            }
        }
    }

    pub fn code(self) -> u32 {
        self.row().0
    }

    pub fn name(self) -> &'static str {
        self.row().1
    }

    pub(crate) fn at(self, bad_address: u32) -> Exception {
        Exception {
            cause: self,
            bad_address,
            tlb_high: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exception {
    pub cause: Cause,
    pub bad_address: u32,
    /// What a TLB's exception leaves in TLBHI.
    pub(crate) tlb_high: Option<u32>,
}

impl Registers {
    pub(crate) fn enter_handler(&mut self, exception: Exception) {
        self[Control::Epc] = self.pc;
        self[Control::Cause] = exception.cause.code();
        self[Control::BadAddress] = exception.bad_address;
        if let Some(high) = exception.tlb_high {
            self[Control::TlbHigh] = high;
        }
        let previous = (self[Control::Status] << status::PREVIOUS_SHIFT) & status::PREVIOUS;
        self.set_status(previous | status::SUPERVISOR);
        self.pc = self[Control::Vbr] & !3;
    }

    /// Returns the address to go on at.
    pub(crate) fn leave_handler(&mut self) -> u32 {
        let previous = self[Control::Status] & status::PREVIOUS;
        self.set_status(previous | previous >> status::PREVIOUS_SHIFT);
        self[Control::Epc] & !3
    }
}

//! Which process is running, and where its memory is.
//!
//! A kernel tells us by keeping a record of five words (`MAGIC`, the pid, the parent's, the address
//! of the page table and that of the name), and putting its address in BADADDR when it switches.
//! Under one that does not, a process is known by its ASID, and its memory as far as the TLBs go.
use super::word_at;
use oldiron_debugger::Pid;
use oldiron_p32w::{Access, Cause, Control, Cpu, Exception, status};

const MAGIC: u32 = u32::from_le_bytes(*b"PROC");
const PAGE: u32 = 4096;
/// The end of a process's addresses, and so of its page table.
pub const USER_END: u32 = 8 << 20;
const VALID: u32 = 1;
const WRITABLE: u32 = 2;
const EXECUTABLE: u32 = 4;
const LONGEST_NAME: u32 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    pub pid: Pid,
    pub parent: Option<Pid>,
    page_table: Option<u32>,
    name: Option<u32>,
}

/// Finds the kernel's record, and reads it.
#[derive(Default)]
pub struct Scheduler {
    record: Option<u32>,
}

/// Whether the CPU, now at the handler, came from user mode.
pub fn came_from_user(cpu: &Cpu) -> bool {
    cpu.registers()[Control::Status] >> status::PREVIOUS_SHIFT & status::SUPERVISOR == 0
}

impl Scheduler {
    pub fn current(&mut self, cpu: &Cpu) -> Identity {
        let is_record = |address: &u32| word_at(cpu, *address) == Some(MAGIC);
        let offered = Some(cpu.registers()[Control::BadAddress]);
        self.record = (self.record.filter(is_record)).or_else(|| offered.filter(is_record));
        let field = |index: u32| word_at(cpu, self.record? + 4 * index);
        Identity {
            pid: field(1).unwrap_or(cpu.registers()[Control::Asid]),
            parent: field(2),
            page_table: field(3),
            name: field(4),
        }
    }
}

impl Identity {
    pub fn name(&self, cpu: &Cpu) -> Option<String> {
        let start = self.name?;
        let byte = |at| Some(cpu.memory(start.checked_add(at)?, 1)?[0]).filter(|&byte| byte != 0);
        let bytes: Vec<u8> = (0..LONGEST_NAME).map_while(byte).collect();
        Some(bytes.escape_ascii().to_string())
    }

    fn entry(&self, cpu: &Cpu, address: u32) -> Option<u32> {
        let table = self.page_table.filter(|_| address < USER_END)?;
        word_at(cpu, table.checked_add(address / PAGE * 4)?).filter(|entry| entry & VALID != 0)
    }

    pub fn physical(&self, cpu: &Cpu, address: u32) -> Option<u32> {
        if self.page_table.is_some() {
            return Some(self.entry(cpu, address)? / PAGE * PAGE + address % PAGE);
        }
        let by_tlb = |access| cpu.translate_for_user(access, address).ok();
        let is_current = self.pid == cpu.registers()[Control::Asid];
        (by_tlb(Access::Read).or(by_tlb(Access::Fetch))).filter(|_| is_current)
    }

    pub fn may_write(&self, cpu: &Cpu, address: u32) -> bool {
        match self.page_table {
            Some(_) => (self.entry(cpu, address)).is_some_and(|entry| entry & WRITABLE != 0),
            None => cpu.translate_for_user(Access::Write, address).is_ok(),
        }
    }

    /// The bytes from `address` up to the first that is not mapped.
    pub fn bytes(&self, cpu: &Cpu, address: u32) -> impl Iterator<Item = u8> {
        (address..u32::MAX).map_while(|at| Some(cpu.memory(self.physical(cpu, at)?, 1)?[0]))
    }

    pub fn word(&self, cpu: &Cpu, address: u32) -> Option<u32> {
        let bytes: Vec<u8> = self.bytes(cpu, address).take(4).collect();
        Some(u32::from_le_bytes(*bytes.first_chunk()?))
    }

    /// Whether an exception is no more than a TLB's want of refilling, as far as can be told.
    pub fn is_refill(&self, cpu: &Cpu, exception: &Exception) -> bool {
        let is_miss =
            [Cause::FetchMiss, Cause::ReadMiss, Cause::WriteMiss].contains(&exception.cause);
        is_miss && (self.page_table.is_none() || self.entry(cpu, exception.bad_address).is_some())
    }

    /// Whether an exception is one that no Unix puts right by mapping or copying a page.
    pub fn is_fatal(&self, cpu: &Cpu, exception: &Exception) -> bool {
        let address = exception.bad_address;
        match exception.cause {
            Cause::Syscall | Cause::Interrupt { .. } => false,
            Cause::FetchMiss | Cause::ReadMiss | Cause::WriteMiss => {
                self.page_table.is_some() && !(PAGE..USER_END).contains(&address)
            }
            Cause::Protect => {
                let is_text =
                    (self.entry(cpu, address)).is_some_and(|entry| entry & EXECUTABLE != 0);
                is_text || address == cpu.registers()[Control::Epc]
            }
            _ => true,
        }
    }
}

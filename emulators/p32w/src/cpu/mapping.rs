//! Keeps the fast tiers' tables true to the TLBs, and to which frames are watched.

use super::Cpu;
use crate::exception::Exception;
use crate::memory::{Direction, Frame, PAGE};
use crate::programs::Page;
use crate::state::{Control, Mode};
use crate::tlb::{Access, Entry};

impl Cpu {
    fn asid(&self) -> u32 {
        self.registers()[Control::Asid]
    }

    /// The physical address that the present mode reaches at `address`.
    pub fn translate(&self, access: Access, address: u32) -> Result<u32, Exception> {
        match self.registers().mode() {
            Mode::Supervisor => Ok(address),
            Mode::User => self.translate_for_user(access, address),
        }
    }

    pub fn translate_for_user(&self, access: Access, address: u32) -> Result<u32, Exception> {
        self.tlbs.translate(self.asid(), access, address)
    }

    /// The data TLB, then the one for fetches.
    pub fn tlbs(&self) -> &[[Entry; 64]; 2] {
        &self.tlbs.sides
    }

    /// Lets the fast tiers run the PC's page. False if it cannot be fetched from memory.
    pub(super) fn enter_page(&mut self) -> bool {
        let (mode, pc) = (self.registers().mode(), self.registers().pc);
        let physical = self.translate(Access::Fetch, pc).ok();
        let Some(frame) = physical
            .filter(|&at| self.banks.is_memory(at))
            .map(Frame::of)
        else {
            return false;
        };
        if !self.programs.is_watched(frame) {
            let asid = self.asid();
            let memory = &mut self.core.state.memory;
            memory.set_shortcut(Mode::Supervisor, Direction::Write, frame.start(), None);
            for entry in self
                .tlbs
                .data_entries(asid)
                .filter(|entry| entry.frame() == frame)
            {
                memory.set_shortcut(Mode::User, Direction::Write, entry.address(), None);
            }
        }
        let start = pc - pc % PAGE;
        self.programs
            .enter(&mut self.core.state, mode, Page { start, frame });
        true
    }

    fn set_shortcuts(&mut self, mode: Mode, address: u32, frame: Frame, may_write: bool) {
        let is_writable =
            may_write && self.banks.is_ram(frame.start()) && !self.programs.is_watched(frame);
        let is_readable = self.banks.is_memory(frame.start());
        let memory = &mut self.core.state.memory;
        memory.set_shortcut(mode, Direction::Read, address, is_readable.then_some(frame));
        memory.set_shortcut(
            mode,
            Direction::Write,
            address,
            is_writable.then_some(frame),
        );
    }

    /// For a page that the present mode has just read or written.
    pub(crate) fn add_shortcuts(&mut self, address: u32) {
        if let Ok(physical) = self.translate(Access::Read, address) {
            let may_write = self.translate(Access::Write, address).is_ok();
            self.set_shortcuts(
                self.registers().mode(),
                address,
                Frame::of(physical),
                may_write,
            );
        }
    }

    fn map(&mut self, entry: Entry) {
        if entry.serves(self.asid()) && !entry.is_for_fetches() {
            self.set_shortcuts(
                Mode::User,
                entry.address(),
                entry.frame(),
                entry.is_writable(),
            );
        }
    }

    fn unmap(&mut self, entry: Entry) {
        if !entry.serves(self.asid()) {
            return;
        }
        let state = &mut self.core.state;
        if entry.is_for_fetches() {
            self.programs
                .forget(state, Mode::User, |page| page.start == entry.address());
        } else {
            for direction in [Direction::Read, Direction::Write] {
                state
                    .memory
                    .set_shortcut(Mode::User, direction, entry.address(), None);
            }
        }
    }

    pub(crate) fn write_tlb(&mut self, entry: Entry) {
        let replaced = self.tlbs.write(entry);
        self.unmap(replaced);
        self.map(entry);
    }

    pub(super) fn switch_address_space(&mut self, asid: u32) {
        if asid != self.asid() {
            let [entries, _] = self.tlbs.sides;
            entries.into_iter().for_each(|entry| self.unmap(entry));
            self.programs
                .forget(&mut self.core.state, Mode::User, |_| true);
            self.core.state.registers[Control::Asid] = asid;
            entries.into_iter().for_each(|entry| self.map(entry));
        }
    }
}

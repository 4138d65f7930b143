//! What ordinary programs seldom do.

use super::*;

impl Generator {
    pub(super) fn save(&mut self) {
        // Knuth's simulator saves half of the first marginal register, so that is cleared.
        let count = self.random.u8(FIRST_FREE..self.frame);
        self.wyde(Setl, count, 0);
        self.put_local_count(count);
        self.emit(Save as u8, CONTEXT, 0, 0);
    }

    pub(super) fn oddity(&mut self) {
        let (x, y, z) = (self.destination(), self.source(), self.source());
        let count = self.random.u8(FIRST_FREE..self.frame);
        match self.random.u8(..8) {
            0 => self.put_local_count(count),
            1 => {
                let first_global = self.random.u8(LOWEST_G..=FIRST_GLOBAL);
                self.put_local_count(count);
                self.emit(immediate(Put), Special::G as u8, 0, first_global);
            }
            2 => {
                self.save();
                self.computation();
                self.special_register();
                self.emit(Unsave as u8, 0, 0, CONTEXT);
            }
            3 => {
                // What was last spilled, or what lies just beyond it.
                let offset = self.random.u8(..24);
                self.get(TEMPORARY, Special::S);
                self.emit(immediate(Subu), TEMPORARY, TEMPORARY, 16);
                self.emit(immediate(Ldou), x, TEMPORARY, offset);
            }
            4 => _ = self.emit(immediate(Ldou), x, STACK_BASE, z),
            5 => _ = self.emit(Trip as u8, x, y, z),
            6 => _ = self.emit(Trap as u8, 0, Call::Ftell as u8, z),
            _ => self.resume(x, y, z),
        }
        self.mix(x);
    }

    fn resume(&mut self, x: u8, y: u8, z: u8) {
        let word = self.computing(x);
        let takes_any_y = !matches!(word.row().format, Format::ByteY | Format::Rounded);
        let ropcode = self.pick(&[0, u64::from(takes_any_y), 2]);
        let events = self.random.u64(..256);
        self.emit(immediate(Or), x, z, 0);
        self.set(TEMPORARY, ropcode << 56 | events << 40 | u64::from(word.0));
        self.put(Special::X, TEMPORARY);
        self.put(Special::Y, y);
        self.put(Special::Z, z);
        let address = self.emit(Geta as u8, TEMPORARY, 0, 0);
        self.put(Special::W, TEMPORARY);
        self.emit(Resume as u8, 0, 0, 0);
        self.land(address);
    }

    /// Changes an instruction, perhaps the very next, or writes a routine and calls it.
    pub(super) fn patch(&mut self) {
        if self.one_in(4) {
            let (address, hole) = (self.pick(&TRAMPOLINES), self.destination());
            let increment = Instruction::new(Incl as u8, CHECKSUM, 0, 0).0;
            self.set(TEMPORARY, address);
            self.set(
                SECOND_TEMPORARY,
                u64::from(increment) << 32 | (Pop as u64) << 24,
            );
            self.emit(immediate(Stou), SECOND_TEMPORARY, TEMPORARY, 0);
            self.emit(immediate(Stbu), FUEL, TEMPORARY, 3);
            self.emit(immediate(Pushgo), hole, TEMPORARY, 0);
            return;
        }
        let (address, source) = (self.emit(Geta as u8, TEMPORARY, 0, 0), self.source());
        self.emit(immediate(Or), TEMPORARY, TEMPORARY, 3);
        self.emit(immediate(Stbu), source, TEMPORARY, 0);
        let next = self.emit(immediate(Addu), CHECKSUM, CHECKSUM, 0);
        self.patchable.push(next);
        let target = self.patchable[self.random.usize(..self.patchable.len())];
        self.aim(address, target);
    }
}

//! Random programs that halt, and first write out all that they have computed.
//!
//! Routines call one another freely. Each call and most turns of a loop burn fuel, which `Main`
//! renews a few times, so recursion goes deep and yet ends.

mod oddities;
mod values;

use fastrand::Rng;
use oldiron_mmix_isa::Operation::{self, *};
use oldiron_mmix_isa::{
    Call, DATA_SEGMENT, Format, Instruction, POOL_SEGMENT, ROWS, STACK_SEGMENT, Special,
};

const FIRST_GLOBAL: u8 = 224;
/// rG moves between this and `FIRST_GLOBAL`.
const LOWEST_G: u8 = 200;
/// Each holds the address of 256 bytes to load and store.
const AREAS: u8 = 238;
const AREA_ADDRESSES: [u64; 6] = [
    DATA_SEGMENT + 0x1000,
    POOL_SEGMENT + 0x1f80,
    STACK_SEGMENT - 0x100,
    0x1234_5678_9abc_df80,
    DATA_SEGMENT + oldiron_mmix::FLAT_ABOVE - 0x80,
    0x8_0000,
];
/// Each holds the address of 32 values.
const TABLES: u8 = 244;
const TABLE_COUNT: u8 = 4;
const CONTEXT: u8 = 248;
const HANDLER_TEMPORARY: u8 = 249;
const FUEL: u8 = 250;
const TEMPORARY: u8 = 251;
const SECOND_TEMPORARY: u8 = 252;
const CHECKSUM: u8 = 253;
const STACK_BASE: u8 = 254;
/// The locals below it count loops.
const LINK: u8 = 3;
const FIRST_FREE: u8 = LINK + 1;

const HANDLER: usize = 0x40;
const TRAMPOLINES: [u64; 2] = [0x9_0000, 0x1000_0000_0000];
const PLAIN_SPECIALS: [Special; 13] = {
    use Special::*;
    [B, D, E, H, M, R, BB, F, P, Y, Z, WW, ZZ]
};

pub struct Program {
    /// Runs of tetras, each with its address.
    pub pieces: [(u64, Vec<u32>); 2],
    /// From rG on. The last is where to start.
    pub globals: Vec<u64>,
}

struct Generator {
    random: Rng,
    code: Vec<u32>,
    routines: Vec<usize>,
    /// Instructions that point to a routine, by its number.
    calls: Vec<(usize, usize)>,
    /// Instructions whose Z may be changed.
    patchable: Vec<usize>,
    /// How many locals the current routine uses.
    frame: u8,
    /// What this program leaves out, so that others stay long in the fast tiers.
    has_floats: bool,
    has_trips: bool,
    has_oddities: bool,
    has_patches: bool,
}

pub fn program(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    let table = values::table(&mut random, 32 * usize::from(TABLE_COUNT));
    let mut globals = values::table(&mut random, usize::from(AREAS - FIRST_GLOBAL));
    globals.extend(AREA_ADDRESSES);
    globals.extend((0..TABLE_COUNT).map(|index| DATA_SEGMENT + 256 * u64::from(index)));
    globals.resize(usize::from(STACK_BASE - FIRST_GLOBAL), 0);
    let mut generator = Generator {
        code: Vec::new(),
        routines: vec![0; random.usize(1..6)],
        calls: Vec::new(),
        patchable: Vec::new(),
        frame: 0,
        has_floats: random.bool(),
        has_trips: random.u8(..3) == 0,
        has_oddities: random.bool(),
        has_patches: random.u8(..4) == 0,
        random,
    };
    generator.handlers();
    (0..generator.routines.len()).for_each(|number| generator.routine(number));
    globals.extend([STACK_SEGMENT, 4 * generator.code.len() as u64]);
    generator.main();
    for (from, routine) in std::mem::take(&mut generator.calls) {
        generator.aim(from, generator.routines[routine]);
    }
    let data = table
        .iter()
        .flat_map(|&octa| [(octa >> 32) as u32, octa as u32]);
    Program {
        pieces: [(0, generator.code), (DATA_SEGMENT, data.collect())],
        globals,
    }
}

/// The opcode with an immediate Z.
fn immediate(operation: Operation) -> u8 {
    operation as u8 | 1
}

impl Generator {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Returns the instruction's index.
    fn emit(&mut self, opcode: u8, x: u8, y: u8, z: u8) -> usize {
        self.code.push(Instruction::new(opcode, x, y, z).0);
        self.code.len() - 1
    }

    fn wyde(&mut self, operation: Operation, x: u8, wyde: u16) -> usize {
        self.emit(operation as u8, x, (wyde >> 8) as u8, wyde as u8)
    }

    fn set(&mut self, x: u8, value: u64) {
        for (operation, shift) in [(Seth, 48), (Ormh, 32), (Orml, 16), (Orl, 0)] {
            self.wyde(operation, x, (value >> shift) as u16);
        }
    }

    fn get(&mut self, x: u8, special: Special) {
        self.emit(Get as u8, x, 0, special as u8);
    }

    fn put(&mut self, special: Special, z: u8) {
        self.emit(Put as u8, special as u8, 0, z);
    }

    fn put_local_count(&mut self, count: u8) {
        self.emit(immediate(Put), Special::L as u8, 0, count);
    }

    /// Completes a relative instruction.
    fn aim(&mut self, from: usize, to: usize) {
        let is_jump = Instruction(self.code[from]).row().format == Format::Jump;
        let field = to.wrapping_sub(from) as u32 & if is_jump { 0xff_ffff } else { 0xffff };
        self.code[from] |= u32::from(to < from) << 24 | field;
    }

    fn land(&mut self, from: usize) {
        self.aim(from, self.code.len());
    }

    fn mix(&mut self, register: u8) {
        self.emit(Addu16 as u8, CHECKSUM, CHECKSUM, CHECKSUM);
        self.emit(Xor as u8, CHECKSUM, CHECKSUM, register);
    }

    fn destination(&mut self) -> u8 {
        match self.random.u8(..40) {
            0 => 255,
            1 if self.has_oddities => self.random.u8(LOWEST_G..FIRST_GLOBAL),
            1..8 => self.random.u8(FIRST_GLOBAL..AREAS),
            8..12 => self.random.u8(FIRST_FREE..self.frame),
            _ => self.random.u8(FIRST_FREE..self.frame.min(12)),
        }
    }

    fn source(&mut self) -> u8 {
        if self.one_in(10) {
            self.random.u8(..)
        } else {
            self.destination()
        }
    }

    fn load_value(&mut self, x: u8, index: u8) {
        self.emit(
            immediate(Ldou),
            x,
            TABLES + index / 32 % TABLE_COUNT,
            index % 32 * 8,
        );
    }

    fn handlers(&mut self) {
        for number in 0..9 {
            self.code.resize(4 * number, 0);
            self.wyde(Incl, CHECKSUM, number as u16);
            let jump = self.emit(Jmp as u8, 0, 0, 0);
            self.aim(jump, HANDLER);
        }
        self.code.resize(HANDLER, 0);
        for special in [Special::W, Special::X, Special::Y, Special::Z, Special::A] {
            self.get(HANDLER_TEMPORARY, special);
            self.mix(HANDLER_TEMPORARY);
        }
        self.get(255, Special::B);
        self.emit(Resume as u8, 0, 0, 0);
    }

    fn choose_frame(&mut self) {
        self.frame = self.pick(&[6, 8, 12, 12, 30, 120, LOWEST_G]);
    }

    fn routine(&mut self, number: usize) {
        self.routines[number] = self.code.len();
        self.choose_frame();
        self.mix(0);
        self.get(LINK, Special::J);
        let exit = self.burn_fuel();
        self.block(0);
        self.land(exit);
        self.put(Special::J, LINK);
        let (results, skipped) = (self.pick(&[0, 1, 1, 2, 6, 11, 255]), self.one_in(4));
        self.emit(Pop as u8, results, 0, skipped.into());
    }

    /// Returns a branch that is taken when there is none left.
    fn burn_fuel(&mut self) -> usize {
        self.emit(immediate(Subu), FUEL, FUEL, 1);
        self.emit(Bnp as u8, FUEL, 0, 0)
    }

    fn main(&mut self) {
        self.choose_frame();
        self.wyde(Setl, LINK, 3);
        let top = self.code.len();
        let fuel = self.pick(&[20, 300, 1000]);
        self.wyde(Setl, FUEL, fuel);
        self.call();
        self.block(0);
        self.repeat(LINK, top);

        self.save();
        self.emit(Subu as u8, TEMPORARY, CONTEXT, STACK_BASE);
        self.emit(immediate(Addu), TEMPORARY, TEMPORARY, 8);
        self.write_out(STACK_BASE);
        self.wyde(Setl, TEMPORARY, 256);
        (AREAS..TABLES).for_each(|area| self.write_out(area));
        self.emit(immediate(Or), 255, CHECKSUM, 0);
        if self.one_in(8) {
            self.emit(immediate(Nor), TEMPORARY, FUEL, 0);
            self.wyde(Orh, TEMPORARY, 0x8000);
            let last = self.pick(&[
                Ldo, Stb, Sync, Ldvts, Fix, Get, Put, Save, Unsave, Resume, Trap,
            ]);
            self.emit(last as u8, 9, TEMPORARY, 9);
        }
        self.emit(Trap as u8, 0, 0, 0);
    }

    /// As many bytes as `TEMPORARY` says.
    fn write_out(&mut self, address: u8) {
        self.emit(immediate(Or), 255, TABLES, 0);
        self.emit(immediate(Stou), address, 255, 0);
        self.emit(immediate(Stou), TEMPORARY, 255, 8);
        self.emit(Trap as u8, 0, Call::Fwrite as u8, 1);
    }

    fn repeat(&mut self, counter: u8, top: usize) {
        self.emit(immediate(Subu), counter, counter, 1);
        let kind = self.pick(&[Bp, Pbp, Pbnz]);
        let branch = self.emit(kind as u8, counter, 0, 0);
        self.aim(branch, top);
    }

    fn block(&mut self, depth: u8) {
        for _ in 0..self.random.u8(2..24 >> depth) {
            match self.random.u8(..40) {
                0..3 if depth < LINK => self.counted_loop(depth),
                3..6 if depth < LINK => self.conditional(depth),
                6..9 => self.call(),
                9..17 => self.access(),
                17 | 18 => self.special_register(),
                19 if self.has_oddities => self.oddity(),
                20 if self.has_patches => self.patch(),
                _ => self.computation(),
            }
        }
    }

    fn counted_loop(&mut self, depth: u8) {
        let turns = self.pick(&[1, 2, 5, 20]);
        let top = self.wyde(Setl, depth, turns) + 1;
        if self.one_in(3) {
            (0..self.random.u8(1..4)).for_each(|_| self.computation());
            return self.repeat(depth, top);
        }
        self.block(depth + 1);
        let exit = self.burn_fuel();
        self.repeat(depth, top);
        self.land(exit);
    }

    fn conditional(&mut self, depth: u8) {
        let (kind, tested) = (Bn as u8 + 2 * self.random.u8(..16), self.source());
        let branch = self.emit(kind, tested, 0, 0);
        self.block(depth + 1);
        let link = self.destination();
        let skip = match self.random.u8(..3) {
            0 => return self.land(branch),
            1 => self.emit(Jmp as u8, 0, 0, 0),
            _ => {
                let address = self.emit(Geta as u8, TEMPORARY, 0, 0);
                let low_bits = self.random.u8(..4) * u8::from(self.has_oddities);
                self.emit(immediate(Or), TEMPORARY, TEMPORARY, low_bits);
                self.emit(immediate(Go), link, TEMPORARY, 0);
                address
            }
        };
        self.land(branch);
        self.block(depth + 1);
        self.land(skip);
    }

    fn call(&mut self) {
        let (routine, hole) = (self.random.usize(..self.routines.len()), self.destination());
        let is_computed = self.one_in(4);
        let from = match is_computed {
            true => self.emit(Geta as u8, TEMPORARY, 0, 0),
            false => self.emit(Pushj as u8, hole, 0, 0),
        };
        self.calls.push((from, routine));
        if is_computed {
            self.emit(immediate(Pushgo), hole, TEMPORARY, 0);
        }
        // The routine may skip this.
        self.wyde(Incl, CHECKSUM, 1);
        self.mix(hole);
    }

    /// An instruction that sets `$X` from registers and its own fields.
    fn computing(&mut self, x: u8) -> Instruction {
        let opcode = match self.random.u8(..8) {
            0..3 if self.has_floats => self.random.u8(Fcmp as u8..Mul as u8),
            0..5 => self.random.u8(Mul as u8..Bn as u8),
            5 => self.random.u8(Csn as u8..Ldb as u8),
            _ => self.random.u8(Or as u8..Jmp as u8),
        };
        let row = ROWS[usize::from(opcode)];
        let y = match row.format {
            Format::ByteY | Format::Rounded => self.random.u8(..5),
            _ => self.source(),
        };
        let z = if row.immediate {
            self.random.u8(..) >> self.random.u8(..8)
        } else {
            self.source()
        };
        Instruction::new(opcode, x, y, z)
    }

    fn computation(&mut self) {
        let x = self.destination();
        let mut word = self.computing(x);
        if self.one_in(2) && matches!(word.row().format, Format::General | Format::Registers) {
            let (y, z, index) = (
                self.destination(),
                self.destination(),
                self.random.u8(..255),
            );
            self.load_value(y, index);
            self.load_value(z, index + 1);
            word = Instruction::new(word.opcode(), x, y, z);
        }
        self.code.push(word.0);
        if self.one_in(2) {
            self.mix(x);
        }
    }

    fn access(&mut self) {
        let opcode = self.random.u8(Ldb as u8..Pushgo as u8);
        let (row, x) = (ROWS[usize::from(opcode)], self.destination());
        let (area, mut z) = (self.random.u8(AREAS..TABLES), self.source());
        match row.operation {
            Ldvts | Go => return,
            // A trace of it shows the rounding of the operation before.
            Stsf => _ = self.emit(Fadd as u8, x, x, z),
            _ => {}
        }
        if !row.immediate {
            self.emit(immediate(And), TEMPORARY, z, 0xff);
            z = TEMPORARY;
        }
        self.emit(opcode, x, area, z);
        self.mix(x);
    }

    fn special_register(&mut self) {
        let (x, z) = (self.destination(), self.source());
        match self.random.u8(..6) {
            0 | 1 => {
                let special = self.pick(Special::ALL);
                self.get(
                    x,
                    if special == Special::N {
                        Special::A
                    } else {
                        special
                    },
                );
            }
            2 | 3 => {
                let special = self.pick(&PLAIN_SPECIALS);
                self.put(special, z);
            }
            4 => self.put(Special::D, LOWEST_G - 1),
            _ => {
                let enables = self.random.u16(..) << 8 & u16::from(self.has_trips).wrapping_neg();
                let rounding = self.pick(&[0, 0, 0, 1, 2, 3]);
                self.wyde(Setml, TEMPORARY, rounding);
                self.wyde(Orl, TEMPORARY, enables);
                self.get(x, Special::A);
                self.put(Special::A, TEMPORARY);
            }
        }
        self.mix(x);
    }
}

//! Random programs, with paging, interrupts, DMA and stores into code, end alike in every tier.

use fastrand::Rng;
use oldiron_p32w::{Bus, Config, Control, Cpu, Entry, Registers, Reply, Stop, Tier, Width};
use oldiron_p32w_isa::{Format, Mnemonic, Mnemonic::*, ROWS};
use rstest::rstest;
use std::path::Path;

const FRAMES: u32 = 0x20_0000;
const FRAME_COUNT: u32 = 12;
const TEXT_BYTES: u32 = 0x2000;
/// Two address spaces of 128 pages, so that some share a slot of the TLB.
const PAGE_TABLES: u32 = 0x10_0000;
const HANDLER: u32 = 0x100;
const DEVICE: u32 = 0xFFFF_FF00;
const POINTERS: [u32; 4] = [9, 10, 11, 15];
const COUNTER: u32 = 12;
const INSTRUCTIONS: u64 = 30_000;

fn word(mnemonic: Mnemonic, a: u32, b: u32, low: u32) -> u32 {
    (mnemonic as u32) << 24 | a << 20 | b << 16 | low & 0xFFFF
}

/// Refills a TLB, changes address space on an interrupt, and steps over anything else.
fn rom(text: u32) -> Vec<u8> {
    let from = |control: Control, register| word(Mfcr, register, control as u32, 0);
    let to = |control: Control, register| word(Mtcr, register, control as u32, 0);
    let refill = [
        from(Control::BadAddress, 14),
        word(Srli, 14, 14, 12),
        word(Andi, 14, 14, 127),
        from(Control::Asid, 13),
        word(Slli, 13, 13, 9),
        word(Lui, 8, 0, PAGE_TABLES >> 16),
        word(Add, 13, 13, 8 << 12),
        word(Lwx, 14, 13, 14 << 12 | 2),
        to(Control::TlbLow, 14),
        word(Tlbw, 0, 0, 0),
        word(Rte, 0, 0, 0),
    ];
    let interrupt = [
        word(Sw, 0, 0, DEVICE),
        from(Control::Asid, 14),
        word(Xori, 14, 14, 1),
        to(Control::Asid, 14),
        word(Rte, 0, 0, 0),
    ];
    let skip = [
        from(Control::Epc, 14),
        word(Addi, 14, 14, 4),
        word(Andi, 14, 14, TEXT_BYTES - 4),
        word(Lui, 13, 0, text >> 16),
        word(Or, 14, 14, 13 << 12),
        to(Control::Epc, 14),
        word(Rte, 0, 0, 0),
    ];
    let words = [
        &[0; HANDLER as usize / 4][..],
        &[
            from(Control::Cause, 14),
            word(Bge, 14, 0, interrupt.len() as u32),
        ],
        &interrupt,
        &[word(Addi, 14, 14, -8i32 as u32), word(Sltiu, 14, 14, 3)],
        &[word(Beq, 14, 0, refill.len() as u32)],
        &refill,
        &skip,
    ];
    words
        .concat()
        .into_iter()
        .flat_map(u32::to_le_bytes)
        .collect()
}

struct Generator {
    rng: Rng,
    /// Where the text appears: at its frames for the supervisor, and at zero for a user.
    text: u32,
}

impl Generator {
    fn pointer(&mut self) -> u32 {
        let rng = &mut self.rng;
        match rng.u32(..60) {
            0 => DEVICE,
            1 | 2 => self.text + rng.u32(..TEXT_BYTES / 4) * 4,
            3 => self.text + 0x4_2000 + rng.u32(..0x800) * 4,
            _ => self.text + TEXT_BYTES + 0x100 + rng.u32(..0x1800) * 4,
        }
    }

    fn number(&mut self) -> u32 {
        let corners = [
            0,
            1,
            2,
            31,
            32,
            u32::MAX,
            1 << 31,
            (1 << 31) - 1,
            self.rng.u32(..),
        ];
        corners[self.rng.usize(..corners.len())]
    }

    fn instruction(&mut self) -> Vec<u32> {
        let (pointer, number) = (self.pointer(), self.number());
        let rng = &mut self.rng;
        let row = &ROWS[rng.usize(..ROWS.len())];
        let (a, b, c) = (rng.u32(..8), rng.u32(..8), rng.u32(..8));
        let base = POINTERS[rng.usize(..POINTERS.len())];
        let offset = if rng.u32(..30) == 0 {
            rng.u32(..4)
        } else {
            rng.u32(..16) * 4
        };
        let name = row.mnemonic;
        match (row.format, name) {
            (Format::R, _) => vec![word(name, a, b, c << 12)],
            (Format::I | Format::Iu, _) => vec![word(name, a, b, number)],
            (Format::Sh, _) => vec![word(name, a, b, number & 31)],
            (Format::U, _) => vec![word(name, a, 0, number)],
            (Format::M, _) => vec![word(name, a, base, offset)],
            (Format::X, _) => vec![
                word(Andi, c, b, 28),
                word(name, a, base, c << 12 | rng.u32(..4)),
            ],
            (Format::P, _) => {
                let data = if rng.u32(..20) == 0 { base } else { a };
                vec![word(
                    name,
                    data,
                    base,
                    offset << 8 | ((rng.i32(-2..3) * 4) as u32 & 0xFF),
                )]
            }
            (Format::Br, _) => vec![word(name, a, b, rng.u32(..4))],
            (_, Jmp) => vec![word(name, 0, 0, rng.u32(..4))],
            (_, Call) => vec![
                word(name, 0, 0, 1),
                word(Jmp, 0, 0, 2),
                word(Addi, a, b, 1),
                word(Ret, 0, 0, 0),
            ],
            (_, Jr | Callr) if rng.u32(..8) == 0 => {
                let target = self.text + rng.u32(..TEXT_BYTES / 2) * 2;
                vec![word(Li32, 0, 7, 0), target, word(name, 0, 7, 0)]
            }
            (_, Mfcr) => vec![word(name, a, rng.u32(..12), 0)],
            (_, Mtcr) => {
                let control = [Control::Mask, Control::TlbLow, Control::Cause][rng.usize(..3)];
                vec![word(name, a, control as u32, 0)]
            }
            (_, Syscall | Break) => vec![word(name, 0, 0, 0)],
            (_, Li32) => vec![word(Li32, 0, a, 0), number],
            _ => vec![word(Li32, 0, base, 0), pointer],
        }
    }

    /// Loops, some of which straddle the pages.
    fn text(&mut self) -> Vec<u32> {
        let mut words = Vec::new();
        while words.len() < TEXT_BYTES as usize / 4 {
            for base in POINTERS {
                words.extend([word(Li32, 0, base, 0), self.pointer()]);
            }
            words.push(word(Addi, COUNTER, 0, self.rng.u32(1..40)));
            let head = words.len();
            for _ in 0..self.rng.u32(1..40) {
                words.extend(self.instruction());
            }
            words.push(word(Addi, COUNTER, COUNTER, u32::MAX));
            words.push(word(
                Blt,
                0,
                COUNTER,
                (head as u32).wrapping_sub(words.len() as u32 + 1),
            ));
        }
        words
    }

    fn page_entry(&mut self, page: u32) -> u32 {
        let frame = match self.rng.u32(..25) {
            0 => self.rng.u32(..FRAME_COUNT),
            _ => page % FRAME_COUNT,
        };
        let rights = if self.rng.u32(..15) == 0 {
            self.rng.u32(..8)
        } else {
            6
        };
        (FRAMES + frame * 0x1000) | rights | 1
    }
}

/// Remembers when it was reached, and lowers its line when written.
#[derive(Clone, Debug, Default, PartialEq)]
struct Device {
    history: u64,
    is_requesting: bool,
}

impl Bus for Device {
    fn read(&mut self, now: u64, address: u32, _: Width) -> Option<Reply> {
        self.history = self.history.wrapping_mul(31) ^ now;
        (address >= DEVICE).then_some(Reply {
            value: now as u32,
            wait_states: 1,
        })
    }

    fn write(&mut self, now: u64, address: u32, width: Width, value: u32) -> Option<Reply> {
        self.history ^= u64::from(value);
        self.is_requesting &= address < DEVICE;
        self.read(now, address, width)
    }

    fn vector(&mut self, _: u8) -> u8 {
        0x70
    }
}

fn poke(cpu: &mut Cpu, address: u32, words: &[u32]) {
    let memory = cpu.memory_mut(address, words.len() * 4).expect("RAM");
    memory.copy_from_slice(bytemuck::cast_slice(words));
}

#[derive(Debug, PartialEq)]
struct Outcome {
    /// The registers and the cycle count at the end of each turn.
    turns: Vec<(Registers, u64)>,
    device: Device,
    tlbs: [[Entry; 64]; 2],
    memory: Vec<u8>,
}

/// With no tier, every instruction is stepped.
fn run(seed: u64, tier: Option<Tier>, cache: Option<&Path>) -> Outcome {
    let is_supervisor = seed.is_multiple_of(3);
    let text = if is_supervisor { FRAMES } else { 0 };
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        text,
    };
    let config = Config {
        tier: tier.unwrap_or(Tier::Interp),
        rom: &rom(text),
        ..Config::default()
    };
    let mut cpu = Cpu::with_cache(config, cache.map(Path::to_owned));
    poke(&mut cpu, FRAMES, &generator.text());
    let tables = Vec::from_iter((0..256).map(|entry| generator.page_entry(entry % 128)));
    poke(&mut cpu, PAGE_TABLES, &tables);
    cpu.set_control(Control::Vbr, HANDLER);
    cpu.set_control(Control::Mask, 1);
    cpu.set_control(Control::Status, 2 | u32::from(is_supervisor));
    cpu.set_pc(text + generator.rng.u32(..TEXT_BYTES / 4) * 4);
    let (mut device, mut turns) = (Device::default(), Vec::new());
    while cpu.counts().instructions < INSTRUCTIONS {
        let end = cpu.counts().instructions + generator.rng.u64(1..4000);
        while cpu.counts().instructions < end {
            cpu.set_lines(device.is_requesting.into());
            let stop = match tier {
                Some(_) => cpu.run(&mut device, end - cpu.counts().instructions),
                None => {
                    cpu.take_interrupt(&mut device);
                    cpu.step(&mut device).unwrap_or(Stop::Budget)
                }
            };
            if matches!(stop, Stop::Halt | Stop::Wait | Stop::Unhandled(_)) {
                break;
            }
        }
        turns.push((*cpu.registers(), cpu.counts().cycles));
        device.is_requesting = generator.rng.bool();
        // By DMA: new instructions where the program is, a whole new text, or a new mapping.
        let here = FRAMES + cpu.registers().pc % TEXT_BYTES;
        match generator.rng.u32(..12) {
            0 | 1 => poke(&mut cpu, here, &generator.instruction()),
            2 => poke(
                &mut cpu,
                FRAMES + generator.rng.u32(..2) * TEXT_BYTES,
                &generator.text(),
            ),
            3 => poke(&mut cpu, PAGE_TABLES, &[generator.page_entry(2)]),
            _ => {}
        }
        if cpu.is_waiting() || turns.len() > 100 {
            break;
        }
    }
    let memory = cpu
        .memory(FRAMES, FRAME_COUNT as usize * 0x1000)
        .expect("RAM")
        .to_vec();
    Outcome {
        turns,
        device,
        tlbs: *cpu.tlbs(),
        memory,
    }
}

#[rstest]
#[case(Tier::Interp, 300)]
#[case(Tier::Jit, 24)]
#[case(Tier::Auto, 100)]
fn every_tier_agrees_with_the_stepper(#[case] tier: Tier, #[case] programs: u64) {
    let scale = std::env::var("OLDIRON_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    for seed in 0..programs * scale {
        let (expected, actual) = (run(seed, None, None), run(seed, Some(tier), None));
        for (turn, (expected, actual)) in expected.turns.iter().zip(&actual.turns).enumerate() {
            assert_eq!(expected, actual, "seed {seed}, turn {turn}");
        }
        assert!(expected == actual, "seed {seed}");
    }
}

/// The programs share a ROM, and so meet one another's translations as well as their own.
#[test]
fn cached_translations_change_nothing() {
    let cache = tempfile::tempdir().unwrap();
    for seed in (0..60).chain(0..60) {
        let actual = run(seed, Some(Tier::Auto), Some(cache.path()));
        assert!(actual == run(seed, None, None), "seed {seed}");
    }
}

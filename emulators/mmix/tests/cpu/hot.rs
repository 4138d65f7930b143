//! Hot loops that lean on the fast tiers' shortcuts end as they do in single steps.

use fastrand::Rng;
use oldiron_mmix::{Config, Counts, Cpu, Tier, Width};
use oldiron_mmix_isa::Operation::{self, *};
use oldiron_mmix_isa::{DATA_SEGMENT, Instruction, Special};
use rstest::rstest;

const START: u64 = 0x100;
const PAIRS: u16 = 20_000;

fn general(operation: Operation, x: u8, y: u8, z: u8) -> Instruction {
    Instruction::new(operation as u8, x, y, z)
}

fn immediate(operation: Operation, x: u8, y: u8, z: u8) -> Instruction {
    Instruction::new(operation as u8 + 1, x, y, z)
}

fn wyde(operation: Operation, x: u8, wyde: u16) -> Instruction {
    let [y, z] = wyde.to_be_bytes();
    general(operation, x, y, z)
}

/// Runs `body` so many times, with `$0` counting down and `$1` at the data segment.
fn repeated(times: u16, body: &[Instruction]) -> Vec<Instruction> {
    let [y, z] = (-1 - body.len() as i16).to_be_bytes();
    let head = [
        wyde(Setl, 0, times),
        wyde(Seth, 1, (DATA_SEGMENT >> 48) as u16),
    ];
    let tail = [
        immediate(Sub, 0, 0, 1),
        immediate(Pbp, 0, y, z),
        Instruction(0),
    ];
    [&head, body, &tail].concat()
}

/// The data afterwards, `$2`, and the counts. With no tier, every instruction is stepped.
fn outcome(tier: Option<Tier>, program: &[Instruction], data: &[u64]) -> (Vec<u64>, u64, Counts) {
    let mut cpu = Cpu::new(&Config {
        tier: tier.unwrap_or(Tier::Interp),
        ..Config::default()
    });
    cpu.write(
        START,
        &Vec::from_iter(program.iter().flat_map(|word| word.0.to_be_bytes())),
    );
    cpu.write(
        DATA_SEGMENT,
        &Vec::from_iter(data.iter().flat_map(|octa| octa.to_be_bytes())),
    );
    cpu.set_pc(START);
    let mut budget = 10_000_000;
    match tier {
        Some(_) => assert!(cpu.run(&mut budget).is_some()),
        None => while cpu.step(None).stop.is_none() {},
    }
    let addresses = (DATA_SEGMENT..).step_by(8).take(data.len());
    let data = addresses.map(|address| cpu.load(Width::Bits64, address));
    (data.collect(), cpu.register(2), cpu.counts())
}

/// Often short enough for a result to be exact, and often near an end of the range.
fn number(random: &mut Rng) -> u64 {
    let fraction = random.u64(..1 << 52) & u64::MAX << random.u32(..54);
    let centres = [
        0, 1, 512, 897, 1023, 1023, 1023, 1076, 1086, 1150, 1535, 2046, 2047,
    ];
    let exponent = (centres[random.usize(..centres.len())] + random.i64(-2..3)).clamp(0, 2047);
    let float = u64::from(random.bool()) << 63 | (exponent as u64) << 52 | fraction;
    match random.u32(..8) {
        0 => float & 1 << 63,
        1 => (random.i64(..) >> random.u32(..64) << random.u32(..12)) as u64,
        _ => float,
    }
}

#[rstest]
fn floating_point_gives_the_same_bits_and_events(
    #[values(
        Fadd, Fsub, Fmul, Fdiv, Fcmp, Feql, Fun, Fsqrt, Fint, Fix, Fixu, Flot, Flotu, Sflot,
        Sflotu, Ldsf, Stsf
    )]
    operation: Operation,
) {
    let mut random = Rng::with_seed(operation as u64);
    let data = Vec::from_iter((0..2 * PAIRS).map(|_| number(&mut random)));
    let forms = match operation {
        Ldsf | Stsf => vec![immediate(operation, 2, 1, 8)],
        Fadd | Fsub | Fmul | Fdiv | Fcmp | Feql | Fun => vec![general(operation, 2, 2, 3)],
        _ => Vec::from_iter([0, 1, 4].map(|mode| general(operation, 2, mode, 3))),
    };
    // With `Inexact` clear in rA, and with it set.
    for (form, status) in forms.iter().flat_map(|&form| [(form, 0), (form, 1)]) {
        let body = [
            immediate(Ldo, 2, 1, 0),
            immediate(Ldo, 3, 1, 8),
            immediate(Put, Special::A as u8, 0, status),
            form,
            general(Get, 4, 0, Special::A as u8),
            immediate(Ldo, 3, 1, 8),
            general(Xor, 3, 3, 4),
            immediate(Sto, 2, 1, 0),
            immediate(Sto, 3, 1, 8),
            immediate(Addu, 1, 1, 16),
        ];
        let program = repeated(PAIRS, &body);
        let expected = outcome(None, &program, &data).0;
        for tier in [Tier::Interp, Tier::Jit] {
            let found = outcome(Some(tier), &program, &data).0;
            let wrong = (0..data.len()).find(|&index| found[index] != expected[index]);
            let operands = wrong.map(|index| &data[index & !1..][..2]);
            assert!(
                operands.is_none(),
                "{form:x?} in {tier:?}, on {operands:x?}"
            );
        }
    }
}

#[rstest]
#[case::a_variable_below_the_code(&[
    immediate(Ldo, 2, 9, 8), general(Add, 2, 2, 0), immediate(Sto, 2, 9, 8),
])]
#[case::then_an_instruction_changes(&[
    immediate(Sto, 0, 9, 8),
    // The last byte of the `ADD` becomes 7 only once stores below the code are common.
    wyde(Geta, 3, 4),
    immediate(Sru, 4, 0, 10),
    immediate(Zsz, 4, 4, 6),
    immediate(Addu, 4, 4, 1),
    immediate(Stb, 4, 3, 7),
    immediate(Add, 2, 2, 1),
])]
fn stores_among_the_code_are_exact(
    #[case] body: &[Instruction],
    #[values(Tier::Interp, Tier::Jit, Tier::Auto)] tier: Tier,
) {
    let program = repeated(9000, body);
    let expected = outcome(None, &program, &[]);
    assert!(expected.1 > 9000);
    assert_eq!(outcome(Some(tier), &program, &[]), expected);
}

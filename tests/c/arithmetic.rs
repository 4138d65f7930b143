//! 64-bit and floating arithmetic on seeded operands, against the host's own.
use crate::{Desk, Machine};
use fastrand::Rng;
use rstest::rstest;
use std::fmt::Write;

const PAIRS: usize = 3000;

/// An expression of the doubles `x` and `y`, or of the same bits as the integers `a` and `b`.
type Operation = (&'static str, fn(u64, u64) -> Option<u64>);

fn real(a: u64, b: u64, operation: fn(f64, f64) -> f64) -> Option<u64> {
    let result = operation(f64::from_bits(a), f64::from_bits(b));
    Some(if result.is_nan() { 1 } else { result.to_bits() })
}

fn whole(a: u64, range: std::ops::Range<f64>) -> Option<u64> {
    let x = f64::from_bits(a);
    range.contains(&x).then_some(x as i128 as u64)
}

fn order<T: PartialOrd>(a: T, b: T) -> Option<u64> {
    let tests = [a < b, a <= b, a == b, a != b, a >= b, a > b];
    Some(
        tests
            .iter()
            .fold(0, |bits, &test| 2 * bits + u64::from(test)),
    )
}

const OPERATIONS: [Operation; 28] = [
    (
        "(a < b ? 1 : 0) + ((long long)a <= (long long)b ? 2 : 0) + (a == b ? 4 : 0)",
        |a, b| Some(u64::from(a < b) + 2 * u64::from(a as i64 <= b as i64) + 4 * u64::from(a == b)),
    ),
    ("bits(x + y)", |a, b| real(a, b, |x, y| x + y)),
    ("bits(x - y)", |a, b| real(a, b, |x, y| x - y)),
    ("bits(x * y)", |a, b| real(a, b, |x, y| x * y)),
    ("bits(x / y)", |a, b| real(a, b, |x, y| x / y)),
    ("ORDER(x, y)", |a, b| {
        order(f64::from_bits(a), f64::from_bits(b))
    }),
    ("!x", |a, _| Some((f64::from_bits(a) == 0.0).into())),
    ("bits(a)", |a, _| Some((a as f64).to_bits())),
    ("bits((long long)a)", |a, _| {
        Some((a as i64 as f64).to_bits())
    }),
    ("bits((int)a)", |a, _| Some(f64::from(a as i32).to_bits())),
    ("bits((unsigned)a)", |a, _| {
        Some(f64::from(a as u32).to_bits())
    }),
    ("(wide)x", |a, _| whole(a, 0.0..1.8e19)),
    ("(long long)x", |a, _| whole(a, -9.2e18..9.2e18)),
    ("(unsigned)x", |a, _| whole(a, 0.0..4294967296.0)),
    ("(int)x", |a, _| whole(a, -2147483648.0..2147483648.0)),
    ("a + b", |a, b| Some(a.wrapping_add(b))),
    ("a - b", |a, b| Some(a.wrapping_sub(b))),
    ("a * b", |a, b| Some(a.wrapping_mul(b))),
    ("a / b", u64::checked_div),
    ("a % b", u64::checked_rem),
    ("(long long)a / (long long)b", |a, b| {
        Some((a as i64).checked_div(b as i64)? as u64)
    }),
    ("(long long)a % (long long)b", |a, b| {
        Some((a as i64).checked_rem(b as i64)? as u64)
    }),
    ("(int)a / 7 ^ (unsigned)b % 1000", |a, b| {
        Some(((a as i32 / 7) as u32 ^ (b as u32 % 1000)).into())
    }),
    ("a << (b & 63)", |a, b| Some(a << (b & 63))),
    ("a >> (b & 63)", |a, b| Some(a >> (b & 63))),
    ("(long long)a >> (b & 63)", |a, b| {
        Some((a as i64 >> (b & 63)) as u64)
    }),
    ("ORDER(a, b)", order),
    ("ORDER((long long)a, (long long)b)", |a, b| {
        order(a as i64, b as i64)
    }),
];

const PRELUDE: &str = "#include <stdio.h>
typedef unsigned long long wide;
union both { wide bits; double value; };
#define ORDER(a, b) ((a < b) * 32 + (a <= b) * 16 + (a == b) * 8 + (a != b) * 4 + (a >= b) * 2 + (a > b))
wide bits(double x) { union both u; u.value = x; return x != x ? 1 : u.bits; }
";

/// Runs of ones and zeros find the carries and the ties, and an exponent close to another's, or to an
/// end of the range, finds cancellation, underflow and overflow.
fn operand(random: &mut Rng, other: u64) -> u64 {
    let mut run = || u64::MAX >> random.u32(..64);
    let patterns = [run() ^ run(), run() ^ run() ^ run(), 0];
    let noise = random.u64(..);
    let pattern = *patterns.get(random.usize(..5)).unwrap_or(&noise);
    let near = |random: &mut Rng, field: u64| field.wrapping_add_signed(random.i64(-60..60)) % 2048;
    let field = match random.u8(..12) {
        0..2 => return pattern >> random.u32(..64),
        2 => return other.wrapping_add_signed(random.i64(-2..3)) ^ (noise << 63),
        3 => [0, 1, 2046, 2047][random.usize(..4)],
        4..7 => near(random, other >> 52),
        7 => near(random, 3070 - (other >> 52 & 2047)),
        8..11 => near(random, 1040),
        _ => random.u64(..2048),
    };
    (noise << 63) | (field << 52) | (pattern % (1 << 52))
}

/// Set `ARITHMETIC_SEEDS` to try more than one.
#[rstest]
fn results_are_the_hosts(#[values(Machine::P32w, Machine::Mmix)] machine: Machine) {
    let seeds = std::env::var("ARITHMETIC_SEEDS").map_or(1, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut random = Rng::with_seed(seed);
        let mut source = format!(
            "{PRELUDE}struct {{ union both a, b; wide results[{}]; }} cases[] = {{\n",
            1 + OPERATIONS.len()
        );
        for _ in 0..PAIRS {
            let start = random.u64(..);
            let a = operand(&mut random, start);
            let b = operand(&mut random, a);
            let results = OPERATIONS.map(|(_, operation)| operation(a, b));
            let defined = (results.iter().rev())
                .fold(0, |mask, result| 2 * mask + u64::from(result.is_some()));
            write!(source, "{{ {a:#x}, {b:#x}, {defined}").unwrap();
            for result in results {
                write!(source, ", {:#x}", result.unwrap_or(0)).unwrap();
            }
            source += " },\n";
        }
        source += "};\nint main(void) { int i; for (i = 0; i < sizeof cases / sizeof *cases; i++) {
            wide a = cases[i].a.bits, b = cases[i].b.bits, *results = cases[i].results;
            double x = cases[i].a.value, y = cases[i].b.value;\n";
        for (index, (text, _)) in OPERATIONS.iter().enumerate() {
            writeln!(
                source,
                "if (*results >> {index} & 1 && (wide)({text}) != results[1 + {index}])
                    printf(\"%s of %llx and %llx\\n\", \"{text}\", a, b);"
            )
            .unwrap();
        }
        source += "} printf(\"%d\", i); return 0; }\n";
        let printed = Desk::with(&[("prog.c", &source)]).printed(machine, "prog.c");
        assert_eq!(printed, PAIRS.to_string(), "seed {seed}");
    }
}

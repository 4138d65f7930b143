//! A slice of the random programs. docs/optimiser.md says how to run more.

use crate::{Desk, Machine};
use oldiron_c_random::{Widths, pdp11::check, sample};
use rstest::rstest;

const SEEDS_IN_A_BATCH: u64 = 75;

#[rstest]
fn random_programs_agree_with_the_reference(#[values(0, 1, 2, 3)] batch: u64) {
    for seed in batch * SEEDS_IN_A_BATCH..(batch + 1) * SEEDS_IN_A_BATCH {
        check(seed, env!("CARGO_BIN_EXE_apsim").as_ref()).unwrap();
    }
}

#[rstest]
fn wide_programs_agree_with_the_reference(#[values(0, 1)] batch: u64) {
    for seed in batch * SEEDS_IN_A_BATCH..(batch + 1) * SEEDS_IN_A_BATCH {
        let sample = sample(seed, Widths::WIDE);
        let desk = Desk::with(&[("prog.c", &sample.source)]);
        let line = if seed % 4 == 0 {
            "-O0 prog.c"
        } else {
            "prog.c"
        };
        for machine in [Machine::P32w, Machine::Mmix] {
            assert_eq!(
                desk.printed(machine, line),
                sample.output,
                "{seed} on {machine:?}"
            );
        }
    }
}

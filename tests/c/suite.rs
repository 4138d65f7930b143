//! The programs of `*.suite`, whose expected output `scripts/c-suite.py` takes from other compilers.
use crate::{Desk, Machine, Machine::*};
use rstest::rstest;

const HEADER: &str = "oldiron C suite 1";
const PRELUDE: &str = include_str!("show.h");

/// What is wrong with one program's run, if anything.
fn fault(machine: Machine, program: &str, optimisation: &str) -> Option<String> {
    let (title, rest) = program.split_once('\n').unwrap();
    let (source, expected) = rest.split_once("\n----\n").unwrap();
    let flags = title.split_once(' ').map_or("", |(_, flags)| flags);
    let desk = Desk::with(&[("prog.c", &format!("{PRELUDE}{source}\n"))]);
    let outcome = desk.execute(machine, &format!("{optimisation} {flags} prog.c"));
    let got: Vec<_> = outcome.stdout.split_whitespace().collect();
    let is_right = outcome.status == Some(0) && expected.split_whitespace().eq(got.clone());
    (!is_right).then(|| {
        format!(
            "{title}: {}\nexpected {expected}\ngot      {}",
            outcome.stderr,
            got.join(" ")
        )
    })
}

fn check(suite: &str, machine: Machine, optimisation: &str) {
    let mut programs = suite.split("\n==== ");
    assert_eq!(programs.next(), Some(HEADER));
    let faults: Vec<_> = programs
        .filter_map(|program| fault(machine, program, optimisation))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[rstest]
#[case::extensions(include_str!("portable/extensions.suite"))]
#[case::control(include_str!("portable/control.suite"))]
#[case::floats(include_str!("portable/floats.suite"))]
#[case::functions(include_str!("portable/functions.suite"))]
#[case::integers(include_str!("portable/integers.suite"))]
#[case::macros(include_str!("portable/macros.suite"))]
#[case::pointers(include_str!("portable/pointers.suite"))]
#[case::programs(include_str!("portable/programs.suite"))]
#[case::records(include_str!("portable/records.suite"))]
fn portable_programs_run_right(
    #[case] suite: &str,
    #[values(Pdp11, P32w, Mmix)] machine: Machine,
    #[values("-O0", "-O")] optimisation: &str,
) {
    check(suite, machine, optimisation);
}

#[rstest]
#[case::habits(include_str!("pdp11/habits.suite"), Pdp11)]
#[case::wide_on_p32w(include_str!("wide/wide.suite"), P32w)]
#[case::wide_on_mmix(include_str!("wide/wide.suite"), Mmix)]
fn particular_programs_run_right(
    #[case] suite: &str,
    #[case] machine: Machine,
    #[values("-O0", "-O")] optimisation: &str,
) {
    check(suite, machine, optimisation);
}

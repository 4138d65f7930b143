//! The library on P32W and MMIX must print what the host's does.
use crate::{Desk, Machine::*};
use rstest::rstest;
use std::process::Command;

#[rstest]
#[cfg_attr(not(target_env = "gnu"), ignore = "the oracle is the GNU C library")]
fn computations_match_the_hosts(
    #[values(
        "calendar", "decimal", "format", "heap", "longs", "math", "scan", "strings"
    )]
    program: &str,
) {
    let programs = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/libc/programs");
    let read = |name: &str| std::fs::read_to_string(format!("{programs}/{name}")).unwrap();
    let desk = Desk::with(&[
        ("prog.c", &read(&format!("{program}.c"))),
        ("show.h", &read("show.h")),
    ]);
    let mut host = Command::new("/bin/sh");
    host.args(["-c", "cc -w -fno-builtin prog.c -lm && ./a.out"]);
    let expected = host.current_dir(desk.path("")).output().unwrap();
    assert!(expected.status.success(), "{expected:?}");
    for machine in [P32w, Mmix] {
        let printed = desk.printed(machine, "prog.c");
        assert_eq!(
            printed,
            String::from_utf8_lossy(&expected.stdout),
            "{machine:?}"
        );
    }
}

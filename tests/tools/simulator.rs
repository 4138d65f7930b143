//! `mmix` from the command line.

use super::Shop;
use rstest::rstest;

const SOURCES: [(&str, &str); 4] = [
    // Prints its last argument, and exits with their number.
    (
        "last.mms",
        " LOC #100\nMain SUB $2,$0,1; SL $2,$2,3; LDOU $255,$1,$2; TRAP 0,Fputs,StdOut\n SET $255,$0; TRAP 0,Halt,0\n",
    ),
    (
        "yes.mms",
        " LOC #100\nMain LDOU $255,$1,0; TRAP 0,Fputs,StdOut; JMP Main\n",
    ),
    // Takes more than 2^32 oops.
    (
        "slow.mms",
        " LOC #100\nMain SETML $2,#480\n1H DIVU $3,$2,7; SUB $2,$2,1; PBP $2,1B; SET $255,0; TRAP 0,Halt,0\n",
    ),
    (
        "call.mms",
        " LOC #100\nTwice ADD $0,$0,$0; POP 1,0\nMain SET $3,21; PUSHJ $2,Twice; SET $255,0; TRAP 0,Halt,0\n",
    ),
];

#[rstest]
#[case::arguments("mmix last.mms -s --limit || echo $?", "--limit3\n")]
#[case::object("mmixal last.mms; mmix --engine interp -q last || echo $?", "last1\n")]
#[case::counts(
    "mmix -s call.mms",
    "  6 instructions, 0 mems, 12 oops; 0 good guesses, 0 bad\n  (halted at location #0000000000000114)\n"
)]
#[case::wide_counts(
    "mmix -s slow.mms | head -1",
    "  226492419 instructions, 0 mems, 4680843273 oops; 75497471 good guesses, 1 bad\n"
)]
#[case::counts_in_a_file(
    "MMIX_STATS_JSON=counts mmix call.mms; grep -E 'oops|function' counts",
    "  \"function\": \"Main\",\n  \"oops\": 12,\n"
)]
#[case::limit(
    "mmix --limit 4 yes.mms 2>&1 || echo $?",
    "yes.mmsmmix: stopped by --limit after 4 instructions, at #104\n125\n"
)]
#[case::full_output_is_not_blamed_on_the_input(
    "(echo 'Main SWYM'; yes ' SWYM' | head -999) > long.mms; mmixal long.mms; mmotype long.mmo 2>&1 > /dev/full | cut -d: -f1,2",
    "mmotype: standard output\n"
)]
#[case::closed_pipe("mmix yes.mms | head -c 3", "yes")]
#[case::missing(
    "mmix last 2>&1 || echo $?",
    "mmix: there is no file last or last.mmo; to assemble and run the source, name last.mms\n253\n"
)]
#[case::truncated(
    "mmixal last.mms; head -c 40 last.mmo > cut; mmix cut 2>&1 || echo $?",
    "mmix: cannot load cut: it ends too soon, at byte 40\n252\n"
)]
#[case::bad_source(
    "echo 'Main OOPS' > bad.mms; mmix bad.mms 2> errors || echo $?; grep -c bad.mms:1 errors",
    "252\n1\n"
)]
#[case::bad_ring(
    "mmix -c300 call.mms 2> errors || echo $?; head -1 errors",
    "255\nerror: -c takes a power of two, up to 16384\n"
)]
#[case::debugger(
    "printf 'break Twice\\ncontinue\\nfinish\\n' | mmix --debug call.mms 2>&1 | grep top",
    "top = 000000000000002a  42.\n"
)]
#[case::profile(
    "mmix --profile table call.mms; grep -c Twice table; test -s table.svg",
    "1\n"
)]
fn mmix(#[case] script: &str, #[case] expected: &str) {
    let shop = Shop(tempfile::tempdir().unwrap());
    for (name, text) in SOURCES {
        std::fs::write(shop.0.path().join(name), text).unwrap();
    }
    assert_eq!(shop.output(script), expected);
}

//! The P32W and MMIX tools.

use crate::Shop;
use rstest::rstest;
use std::fs;

const FILES: [(&str, &str); 7] = [
    ("rom.s", ".include \"value.inc\"\nli r1, VALUE\nhalt\n"),
    ("value.inc", "VALUE = 7\n"),
    ("start.s", ".global _start\n_start: call f\n"),
    ("f.s", ".global f, g\nf:\ng: ret\n"),
    ("p.mms", " LOC #100\nMain TRAP 0,Halt,0\n"),
    ("a.mms", " GLOBAL Main\nMain JMP f\n"),
    ("b.mms", " GLOBAL f\nf TRAP 0,Halt,0\n"),
];

#[rstest]
#[case::flat("p32asm rom.s; printf '\\7\\0\\20 \\0\\0\\0\\1' | cmp - rom.bin", "")]
#[case::library(
    "p32asm -c start.s; p32asm -c f.s; p32ar l.a f.o; p32ar -t l.a
     p32ld l.a start.o --format bin --text 0x100 -M map; grep ' f$' map",
    "f.o: f g\n00000104  f\n"
)]
#[case::keys(
    "p32asm -c start.s; p32asm -c f.s; p32ar rc l.a start.o; p32ar q l.a f.o; p32ar t l.a
     mv f.o kept; p32ar x l.a f.o; cmp f.o kept; p32ar d l.a f.o; p32ar t l.a",
    "f.o\nstart.o\nstart.o\n"
)]
#[case::forgotten_archive(
    "p32asm -c f.s; cp f.o kept; p32ar f.o kept 2>&1 || cmp f.o kept",
    "p32ar: f.o: not an archive for this machine\n"
)]
#[case::include_is_kept(
    "p32asm rom.s -o value.inc 2>&1 || cat value.inc",
    "p32asm: value.inc is both an input and the output\nVALUE = 7\n"
)]
#[case::failure_writes_nothing(
    "p32asm -c start.s; p32ld start.o -M map 2>&1 || ls | grep -c 'map\\|a.out' || :",
    "p32ld: undefined: f (in start.o)\n0\n"
)]
#[case::redirected_listing(
    "(echo first; p32asm -c f.s -l /dev/stdout) >out; sed -n '1p;$p' out",
    "first\n00000000  64000000           g: ret\n"
)]
#[case::mmixal(
    "SOURCE_DATE_EPOCH=0 mmixal -b80 p.mms; TZ=EST5 mmotype p.mmo | sed 2q",
    "File was created Wed Dec 31 19:00:00 1969\n0000000000000100: 00000000 (\"p.mms\", line 2)\n"
)]
#[case::errors_are_counted(
    "printf 'Main FOO\\n BAR\\n' >e; mmixal -l e.lst e 2>err || echo $?; ls e.*",
    "2\ne.lst\n"
)]
#[case::statuses(
    "exec 2>err; for c in mmixal 'mmixal absent' 'mmotype p.mms'; do $c || echo $?; done",
    "255\n254\n251\n"
)]
#[case::separately(
    "mmixal -c a.mms; mmixal -c b.mms; mmix-ar rcs libb.a b.o; mmix-ld a.o -L. -lb; mmotype -s a.mmo | grep ' f '",
    "    f = #0108 (2)\n"
)]
fn runs(#[case] script: &str, #[case] expected: &str) {
    let shop = Shop::new();
    for (name, text) in FILES {
        fs::write(shop.0.path().join(name), text).unwrap();
    }
    assert_eq!(shop.output(script), expected);
}

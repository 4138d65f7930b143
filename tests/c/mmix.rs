//! `mmix-cc`: GCC's calling convention as assembly language meets it, and the library's thin layer.
use crate::{Desk, Machine::Mmix};
use rstest::rstest;

/// Each row is C that declares `f` and prints what it gives, the body of `f`, and the output.
#[rstest]
#[case::sizes(
    r#"main() { printf("%d %d %d %d", (int)sizeof(int), (int)sizeof(long), (int)sizeof(void *), (int)sizeof(float)); }"#,
    "POP 0,0",
    "4 8 8 4"
)]
#[case::arguments_are_extended(
    r#"long f(int, unsigned); main() { printf("%lx", f(-16, -1)); }"#,
    "XOR $0,$0,$1; POP 1,0",
    "ffffffff0000000f"
)]
#[case::results_are_not(
    r#"int f(void); main() { printf("%ld", (long)f()); }"#,
    "SETH $0,1; ORL $0,5; POP 1,0",
    "5"
)]
#[case::sixteen_in_registers(
    r#"main() { printf("%d", f(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 1700)); }"#,
    "LDO $0,$254,8; ADDU $0,$0,$15; POP 1,0",
    "1715"
)]
#[case::a_float_is_its_bits(
    r#"float f(float); main() { printf("%g", f(1.5f)); }"#,
    "INCML $0,#80; POP 1,0",
    "3"
)]
#[case::structures_by_value_and_by_address(
    r#"struct { char c[3]; } s = { 1, 2, 3 }; struct { int v[3]; } t = { 0, 0, 0x40 }; main() { printf("%x", f(s, t) & 0xffffff); }"#,
    "LDT $1,$1,8; ADDU $0,$0,$1; POP 1,0",
    "10243"
)]
#[case::structure_results(
    r#"struct s { short a, b; } f(int); main() { printf("%d", f(7).b); }"#,
    "STW $0,$251,2; POP 0,0",
    "7"
)]
#[case::setjmp_under_other_registers(
    r#"#include <setjmp.h>
    jmp_buf place; void leave(void) { longjmp(place, 30); } main() { printf("%d", f(place)); }"#,
    "GET $1,rJ; SET $2,4; SET $6,$0; PUSHJ $5,setjmp; BNZ $5,1F; PUSHJ $5,leave\n\
     1H ADDU $0,$5,$2; PUT rJ,$1; POP 1,0",
    "34"
)]
fn calls_follow_the_convention(#[case] caller: &str, #[case] body: &str, #[case] expected: &str) {
    let callee = format!(" GLOBAL f\nf {body}\n");
    let desk = Desk::with(&[("main.c", caller), ("f.mms", &callee)]);
    assert_eq!(desk.printed(Mmix, "main.c f.mms"), expected);
}

#[rstest]
#[case("main() { return twice(21); }", 42)]
#[case("main() { exit(-1); }", 255)]
#[case("main() { abort(); }", 134)]
fn separate_files_give_an_exit_status(#[case] source: &str, #[case] status: i32) {
    let desk = Desk::with(&[
        ("main.c", source),
        ("twice.c", "twice(n) { return 2 * n; }"),
    ]);
    desk.output("mmix-cc -c main.c twice.c");
    desk.output("mmix-ar libtwice.a twice.o");
    desk.output("mmix-cc main.o -L. -ltwice -lm");
    assert_eq!(desk.run("mmix a.mmo").status, Some(status));
}

#[test]
fn files_are_read_written_and_kept() {
    let source = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            char line[20];
            FILE *f = fopen(argv[1], "a");
            while (fgets(line, sizeof line, stdin))
                fputs(line, f);
            fclose(f);
            f = fopen(argv[1], "r+");
            getc(f);
            fseek(f, 0, SEEK_CUR);
            putc('L', f);
            fseek(f, -4, SEEK_END);
            printf("%d %ld ", argc, ftell(f));
            printf("%s %d", fgets(line, 4, f), fopen("absent", "r") == NULL);
            return 0;
        }"#;
    let desk = Desk::with(&[
        ("prog.c", source),
        ("log", "old\n"),
        ("input", "one\ntwo\n"),
    ]);
    desk.output("mmix-cc prog.c");
    assert_eq!(desk.output("mmix -finput a.mmo log"), "2 8 two 1");
    assert_eq!(desk.read("log"), b"oLd\none\ntwo\n");
}

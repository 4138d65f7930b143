//! `p32cc`: its command line, and its calling convention as assembly language meets it.
use crate::{Desk, Machine::P32w};
use rstest::rstest;

/// Each row is C that declares `f` and prints what it gives, the body of `f`, and the output.
#[rstest]
#[case::registers_then_stack(
    r#"int f(int, int, int, int, int, int); main() { printf("%d", f(1, 2, 3, 40, 5, 600)); }"#,
    "add r1, r1, r4\n lw r2, 8(sp)\n add r1, r1, r2",
    "641"
)]
#[case::variadic_is_all_on_the_stack(
    r#"int f(int, ...); main() { printf("%d", f(1, 20)); }"#,
    "lw r1, 4(sp)\n lw r2, 8(sp)\n add r1, r1, r2",
    "21"
)]
#[case::structures_take_whole_words(
    r#"struct s { char c[5]; } s = { "abcde" }; int f(int, struct s, int); main() { printf("%d", f(0, s, 1000)); }"#,
    "lbu r1, 12(sp)\n lw r2, 16(sp)\n add r1, r1, r2",
    "1101"
)]
#[case::a_float_is_a_double(
    r#"int f(float); main() { printf("%x %d", f(1.5f), sizeof(struct { char c; float f; })); }"#,
    "lw r1, 8(sp)",
    "3ff80000 12"
)]
#[case::buffer_in_r1(
    r#"long long f(int, int); main() { printf("%llx", f(1, 2)); }"#,
    "sw r2, 0(r1)\n sw r3, 4(r1)",
    "200000001"
)]
#[case::buffer_on_the_stack(
    r#"long long f(long long); main() { printf("%llx", f(0x100000002)); }"#,
    "lw r1, 4(sp)\n lw r2, 8(sp)\n sw r2, 4(r1)\n lw r2, 12(sp)\n sw r2, 0(r1)",
    "200000001"
)]
#[case::the_caller_extends(
    r#"char f(void); main() { printf("%d", f()); }"#,
    "li r1, 0x12FE",
    "-2"
)]
#[case::r14_links_the_frames(
    r#"int f(void); int g(void) { return f(); } int h(void) { return g(); } main() { printf("%d", (unsigned)(h() - (int)h) < 32); }"#,
    "lw r1, 4(r14)",
    "1"
)]
#[case::the_originals_helpers(
    r#"int f(void); main() { printf("%d", f()); }"#,
    "li r1, -1\n push r1\n push r1\n push r0\n push r0\n call __llcmp\n addi sp, sp, 16",
    "1"
)]
fn calls_follow_the_convention(#[case] caller: &str, #[case] body: &str, #[case] expected: &str) {
    let callee = format!(" .global f\nf: {body}\n ret\n");
    let desk = Desk::with(&[("main.c", caller), ("f.s", &callee)]);
    assert_eq!(desk.printed(P32w, "main.c f.s"), expected);
}

#[test]
fn objects_link_by_hand_and_show_in_the_map() {
    let desk = Desk::with(&[
        (
            "main.c",
            "int sp, table[4]; char *text = \"x\"; main() { return twice(__P32__ + N); }",
        ),
        ("twice.c", "twice(n) { return 2 * n; }"),
    ]);
    desk.output("p32cc -c -D N=20 main.c twice.c");
    desk.output("p32ar libtwice.a twice.o");
    assert_eq!(desk.execute(P32w, "main.o -L. -ltwice").status, Some(42));
    desk.output("p32cc -M map main.o libtwice.a");
    assert!(desk.read("a.out").starts_with(b"w23P"));
    let map = String::from_utf8(desk.read("map")).unwrap();
    assert!(map.contains("_C_sp") && !map.contains("__dadd"), "{map}");
}

#[rstest]
#[case("p32cc a.c b.c", "defined")]
#[case("p32cc -M b.c a.c", "-M would overwrite b.c")]
#[case("p32cc -p a.c", "--profile")]
#[case("p32cc --sa a.c big.c", "1 MiB of ROM")]
fn mistakes_are_refused(#[case] line: &str, #[case] message: &str) {
    let desk = Desk::with(&[
        ("a.c", "int shared; main() {}"),
        ("b.c", "int shared;"),
        ("big.c", "char big[1 << 20] = { 1 };"),
    ]);
    let outcome = desk.run(line);
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
}

#[test]
fn the_bare_machine_has_a_console_and_a_heap() {
    let source = "#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>
        int main(int argc, char **argv) {
            char line[20];
            printf(\"%d %d %d \", argc, malloc(4 << 20) != 0, malloc(4 << 20) != 0);
            printf(\"%d \", fopen(\"x\", \"r\") == 0 && errno == ENOSYS);
            fputs(fgets(line, sizeof line, stdin), stdout);
            return *(volatile int *)2;
        }";
    let desk = Desk::with(&[("prog.c", source), ("input", "typed\n")]);
    desk.output("p32cc --sa prog.c");
    let outcome = desk.run("p32emu a.out <input");
    assert_eq!(outcome.stdout, "0 1 0 1 typed\n");
    assert!(outcome.stderr.contains("MISALIGNED"), "{}", outcome.stderr);
}

//! What the optimiser makes of small functions.

use oldiron_c_pdp11::{Pdp11, Runtime};
use oldiron_cc::{Compiler, Toolchain, pdp11::Pdp11Toolchain};
use oldiron_universe::Universe;
use rstest::rstest;

/// The text segment on one line, with every label's number left out.
fn code(source: &str, runtime: Runtime, overlays: bool) -> String {
    let mut compiler = Compiler::new(Box::new(Pdp11 { runtime, overlays }));
    compiler.code.optimise = true;
    let assembly = compiler
        .compile("f.c".as_ref(), source.as_bytes(), &mut String::new())
        .unwrap();
    let lines = assembly
        .lines()
        .skip(1)
        .take_while(|line| !line.starts_with('.'));
    let plain = |line: &str| match line.trim().replace('\t', " ") {
        line if line.contains('L') => line.replace(|c: char| c.is_ascii_digit(), ""),
        line => line,
    };
    lines.map(plain).collect::<Vec<_>>().join("; ")
}

#[rstest]
#[case::folding("f() { int a = 6, b = 7; return a * b; }", "_f:; mov $52,r0; rts pc")]
#[case::dead_code("f(a) { int b = a * 3; if (0) g(); }", "_f:; rts pc")]
#[case::memory_to_memory("int a, b; f() { a += b; }", "_f:; add _b,_a; rts pc")]
#[case::deferred("int *p; f() { ++*p; }", "_f:; inc *_p; rts pc")]
#[case::bit_test("int a; f() { if (a & 0400) a = 0; }", "bit $400,_a; beq")]
#[case::string_copy("f(a, b) char *a, *b; { while (*a++ = *b++); }", ")+; bne L; rts pc")]
#[case::count_down(
    "int a; f() { int i; for (i = 0; i < 9; i++) a += a; }",
    "add _a,_a; sob"
)]
#[case::codes_reused("int a; f() { if (--a == 0) a = 5; }", "dec _a; bne")]
#[case::rotation(
    "f(p) char *p; { while (*p) p++; return p; }",
    "tstb (r0); bne L; rts pc"
)]
#[case::long_sum(
    "long a, b; f() { a += b; }",
    "_f:; add _b,_a; add _b+2,_a+2; adc _a; rts pc"
)]
#[case::wide_product(
    "long f(a, b) { return (long)a * b; }",
    "_f:; mov 2(sp),r0; mul 4(sp),r0; rts pc"
)]
#[case::floats(
    "double a; double f() { return a * 2; }",
    "_f:; movf _a,fr0; mulf $40400,fr0; rts pc"
)]
#[case::table(
    "f(a) { switch (a) { case 0: g(); case 1: g(); case 2: g(); case 3: g(); case 4: g(); } }",
    "jmp *L(r)"
)]
#[case::volatile("volatile int a; f() { a; a = 1; a = 1; }", "mov $1,_a; mov $1,_a")]
#[case::tail_call("f() { return g(); }", "_f:; jmp _g")]
fn uses_the_machine(#[case] source: &str, #[case] expected: &str) {
    let code = code(source, Runtime::V7, false);
    assert!(code.contains(expected), "{code}");
}

#[rstest]
#[case::common_subexpression("f(a, b) { return a * b + (a * b >> 1); }", "mul")]
#[case::cross_jumping(
    "int a; f(b) { if (b) { a = 1; g(7); } else { a = 2; g(7); } }",
    "jsr pc,_g"
)]
fn does_it_once(#[case] source: &str, #[case] instruction: &str) {
    let code = code(source, Runtime::V7, false);
    assert_eq!(code.matches(instruction).count(), 1, "{code}");
}

#[rstest]
#[case::exported("f() { return 1; }", "_f:; jsr r5,csv")]
#[case::pointed_at("static f() { return 1; } int (*p)() = f;", "_f:; jsr r5,csv")]
#[case::passed("static f() { return 1; } g() { h(f, f()); }", "_f:; jsr r5,csv")]
#[case::private(
    "static f() { return 1; } g() { return f(); }",
    "_f:; mov $1,r0; rts pc"
)]
fn what_another_overlay_can_call_starts_with_csv(#[case] source: &str, #[case] start: &str) {
    let code = code(source, Runtime::Bsd211, true);
    assert!(code.starts_with(start), "{code}");
}

#[test]
fn over_32_kb_of_zeros_in_initialised_data_assemble() {
    let tools = Pdp11Toolchain::new(Universe::named("v7").unwrap(), None);
    let object = tools.object("t.c".as_ref(), b"char a[40000] = {1};");
    let data_size = &object.unwrap()[4..6];
    assert_eq!(data_size, 40000_u16.to_le_bytes());
}

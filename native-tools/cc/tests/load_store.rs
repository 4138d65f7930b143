//! What the back ends for P32W and MMIX make of small functions.

use oldiron_c_ir::Target;
use oldiron_c_mmix::Mmix;
use oldiron_c_p32w::P32w;
use oldiron_cc::Compiler;
use rstest::rstest;

/// The instructions' names, and `:` for each label.
fn mnemonics(target: Box<dyn Target>, source: &str) -> String {
    let mut compiler = Compiler::new(target);
    compiler.code.optimise = true;
    let assembly = compiler.compile("f.c".as_ref(), source.as_bytes(), &mut String::new());
    let assembly = assembly.unwrap();
    let body = assembly.lines().skip(4).take_while(|line| !line.is_empty());
    let names = body.map(|line| {
        line.strip_prefix('\t')
            .map_or(":", |rest| rest.split(' ').next().unwrap())
    });
    names.collect::<Vec<_>>().join(" ")
}

const SUM: &str =
    "int f(int *a, long n) { int s = 0; long i; for (i = 0; i < n; i++) s += a[i]; return s; }";
const COPY: &str = "void f(char *a, char *b) { while (*a++ = *b++); }";

#[rstest]
#[case::no_frame_in_a_leaf("f(a, b) { return a + b; }", "add ret")]
#[case::indexed_and_rotated(SUM, "jmp : lwx add addi : blt ret")]
#[case::stepping(COPY, ": lbp sbp bne ret")]
#[case::hoisted(
    "f(n) { do n = n * 1000 + 1; while (n > 7); return n; }",
    "li li : mul addi blt ret"
)]
#[case::high_word(
    "f(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }",
    "mulhu ret"
)]
#[case::one_load("f(int *p) { return *p * *p; }", "lw mul ret")]
fn p32w(#[case] source: &str, #[case] expected: &str) {
    let code = mnemonics(Box::new(P32w), source);
    assert!(code.ends_with(expected) && !code.contains("sw"), "{code}");
}

#[rstest]
#[case::sums_need_no_extension("f(a, b) { return a * 5 + b; }", "4ADDU ADDU POP")]
#[case::indexed_and_rotated(SUM, "JMP : SLU LDT ADDU ADDU : CMP PBN POP")]
#[case::stepping(COPY, ": LDB ADDU STBU ADDU PBNZ POP")]
#[case::register_stack(
    "long g(long); long f(long a) { return g(1) + a; }",
    "GET SETL PUSHJ ADDU PUT POP"
)]
#[case::reciprocal("unsigned f(unsigned char *p) { return *p / 10u; }", "MULU GET POP")]
fn mmix(#[case] source: &str, #[case] expected: &str) {
    let code = mnemonics(Box::new(Mmix), source);
    assert!(code.ends_with(expected) && !code.contains("STO"), "{code}");
}

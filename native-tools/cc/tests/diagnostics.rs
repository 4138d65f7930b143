use oldiron_cc::{in_parallel, pdp11::Pdp11Toolchain};
use oldiron_universe::Universe;
use rstest::rstest;

/// Whether the text compiles, and the messages.
fn compile(text: &str) -> (bool, String) {
    let tools = Pdp11Toolchain::new(Universe::named("bsd29").unwrap(), None);
    let work = |text: &&str| {
        let mut messages = String::new();
        let outcome = (tools.compiler).compile("t.c".as_ref(), text.as_bytes(), &mut messages);
        (outcome.is_ok(), messages)
    };
    in_parallel(&[text], work).unwrap().remove(0)
}

#[test]
fn several_errors_are_shown_with_carets() {
    let (_, messages) =
        compile("int f(void)\n{\n\tint a = b;\n\ta = 1\n\treturn a +;\n}\nint g = f();\n");
    let expected = "\
t.c:3:10: error: 'b' is not declared\n\tint a = b;\n\t        ^
t.c:4:6: error: expected ';' after '1'\n\ta = 1\n\t    ^
t.c:5:12: error: expected an expression before ';'\n\treturn a +;\n\t          ^
t.c:7:10: error: this initialiser is not a constant\nint g = f();\n         ^\n";
    assert_eq!(messages, expected);
}

#[rstest]
#[case("f() { 1 = 2; }", "needs an lvalue")]
#[case("f(a) { +a = 2; }", "needs an lvalue")]
#[case("f(a, b) { (1 ? a : b) = 2; }", "needs an lvalue")]
#[case("const int c = 1; f() { c++; }", "cannot assign to 'const int'")]
#[case("int a[2], b[2]; f() { a = b; }", "cannot assign to 'int [2]'")]
#[case("f(n) { return *n; }", "expected a pointer, not 'int'")]
#[case("f(n) { n(); }", "cannot call 'int'")]
#[case("int g(int); f() { g(); }", "takes 1 arguments, not 0")]
#[case("void g(); f() { return g(); }", "cannot convert 'void' to 'int'")]
#[case("struct s { int a; } s; f() { s.b; }", "'struct s' has no member 'b'")]
#[case("struct s { int a; } s; f() { if (s) ; }", "not 'struct s'")]
#[case("struct s { int a:3; } s; f() { &s.a; }", "bit-field has no address")]
#[case("struct s { int a:17; };", "17 bits")]
#[case("struct s { struct s inner; };", "'struct s' has no known size")]
#[case("struct s { int a; }; struct s { int b; };", "defined twice")]
#[case("struct s { int a; } int b;", "is a ';' missing?")]
#[case(
    "double d; f() { return d % 2; }",
    "'%' is not meant for 'double' and 'int'"
)]
#[case(
    "double d; char *p; f() { p = d; }",
    "cannot convert 'double' to 'char *'"
)]
#[case("f() { break; }", "not inside a loop")]
#[case("f() { case 1: ; }", "not inside a switch")]
#[case("f(n) { switch (n) { case 1: case 1: ; } }", "already has this case")]
#[case("f() { goto out; }", "no label 'out'")]
#[case("f() { a: a: ; }", "defined twice")]
#[case("f(n) { int v[n]; }", "integer constant")]
#[case("int n; int v[n];", "integer constant")]
#[case("f(n) { static int v[n]; }", "no known size")]
#[case(
    "struct __attribute__((packed)) s { int a; };",
    "'packed' is not supported"
)]
#[case("int a __attribute__((unused);", "double brackets")]
#[case("f(n) { asm(\"\" : \"=r\"(n)); }", "cannot have operands")]
#[case("_Static_assert(sizeof(int) == 4, \"\");", "assertion fails")]
#[case("f(n) { switch (n) { case 3 ... 1: ; } }", "range is empty")]
#[case(
    "f(long n) { switch (n) { case 0 ... 9000000: ; } }",
    "more than 4194304 values"
)]
#[case(
    "f(n) { extern int (*p)[n]; } g() { return sizeof *p; }",
    "no known size"
)]
#[case("f(n) { int v[] = { [0 ... 1] = n++ }; }", "only constants")]
#[case("f() { int a; long a; }", "already declared")]
#[case("f(a) int b; {}", "not a parameter")]
#[case("f() {} f() {}", "defined twice")]
#[case("int a; long a;", "'a' is 'long' here, but was declared as 'int'")]
#[case("f() { g(); } double g() {}", "was called as 'int ()'")]
#[case("int f(long); int f(int);", "was declared")]
#[case("int f(long); f(n) {}", "the prototype has 'long' here")]
#[case("f() { x = 1; x = 2; }", "'x' is not declared")]
#[case("int f(size_t n);", "'size_t' is not the name of a type")]
#[case("f() { FILE *in; }", "'FILE' is not declared")]
#[case("size_t n;", "'size_t' is not the name of a type")]
#[case("int a[2] = { 1, 2, 3 };", "no room")]
#[case("int a[2] = { [2] = 1 };", "no such part")]
#[case("struct { int n; char s[]; } v = { 1, \"x\" };", "no room")]
#[case("int a[-1];", "cannot have -1 elements")]
#[case("long a[20000];", "larger than the limit")]
#[case("char a[] = { [2000000000] = 1 };", "limit")]
#[case("long long a;", "no 'long long'")]
#[case("long a = 5000000000;", "'long long'")]
#[case("int a = 12x;", "malformed integer")]
#[case("int a = 09;", "8 or a 9")]
#[case("double a = 1e+;", "floating constant")]
#[case("int a = 'abc';", "too long")]
#[case("char *s = \"open;", "quote is not closed")]
#[case("char *s = \u{201c}x\u{201d};", "non-ASCII")]
#[case("int n 5;", "expected ';'")]
#[case("f() {", "at the end of the file")]
fn refuses(#[case] text: &str, #[case] complaint: &str) {
    let (compiles, messages) = compile(text);
    assert!(!compiles && messages.contains(complaint), "{messages}");
    assert_eq!(messages.matches(": error: ").count(), 1, "{messages}");
}

#[rstest]
#[case("char *p = 5;", "'int' becomes 'char *' without a cast")]
#[case(
    "struct { int a; }; f(n) { return n->a; }",
    "using that of another structure"
)]
#[case("f(n) { return n / 0; }", "division by zero")]
#[case("char s[2] = \"long\";", "only the first 2")]
fn warns(#[case] text: &str, #[case] complaint: &str) {
    let (compiles, messages) = compile(text);
    assert!(compiles && messages.contains(complaint), "{messages}");
}

/// Each is accepted at the first depth, and refused in one message at a million.
#[rstest]
#[case(300, ["f(n) { return ", "(", "n", ")", "; }"])]
#[case(300, ["f(n) { return ", "- ", "n", "", "; }"])]
#[case(300, ["f(n) { return ", "f(", "n", ")", "; }"])]
#[case(300, ["f(n) { return ", "n ? 1 : ", "n", "", "; }"])]
#[case(300, ["f(n) { ", "{", "", "}", "}"])]
#[case(300, ["f(n) { ", "while (n--) ", ";", "", "}"])]
#[case(300, ["int ", "(", "n", ")", ";"])]
#[case(300, ["int ", "*", "n", "", ";"])]
#[case(300, ["int n = ", "{", "1", "}", ";"])]
#[case(300, ["", "struct {", "int n;", "} m;", ""])]
#[case(5000, ["f(n) { return n", "+n", "", "", "; }"])]
#[case(5000, ["struct s { struct s *s; } *s; f() { s", "->s", "", "", "; }"])]
fn nesting_has_limits(#[case] depth: usize, #[case] parts: [&str; 5]) {
    let [head, open, middle, close, tail] = parts;
    let text = |depth| {
        [
            head,
            &open.repeat(depth),
            middle,
            &close.repeat(depth),
            tail,
        ]
        .concat()
    };
    assert_eq!(compile(&text(depth)), (true, String::new()));
    let (_, messages) = compile(&text(1_000_000));
    assert!(
        messages.contains(" deep") && messages.lines().count() == 3,
        "{messages}"
    );
}

#[test]
fn damaged_programs_are_never_a_crash() {
    let suites = [
        include_str!("../../../tests/c/portable/records.suite"),
        include_str!("../../../tests/c/portable/control.suite"),
        include_str!("../../../tests/c/portable/functions.suite"),
        include_str!("../../../tests/c/portable/floats.suite"),
    ];
    let programs = suites
        .iter()
        .flat_map(|suite| suite.split("\n==== ").skip(1));
    let mut random = fastrand::Rng::with_seed(7);
    for program in programs {
        let source = program
            .split_once('\n')
            .unwrap()
            .1
            .split("\n----")
            .next()
            .unwrap();
        let words: Vec<_> = source
            .split_inclusive(|letter: char| !letter.is_alphanumeric())
            .collect();
        for _ in 0..30 {
            let mut damaged = words.clone();
            let at = random.usize(..words.len());
            damaged[at] = if random.bool() {
                ""
            } else {
                words[random.usize(..words.len())]
            };
            let (compiles, messages) = compile(&damaged.concat());
            assert_eq!(compiles, !messages.contains(": error: "), "{messages}");
        }
    }
}

#[test]
fn a_far_designator_does_not_fill_memory() {
    let compiler = oldiron_cc::Compiler::new(Box::new(oldiron_c_mmix::Mmix));
    let (text, mut messages) = (b"char a[] = {[0x3ffffff0] = 1};", String::new());
    assert!(
        compiler
            .compile("t.c".as_ref(), text, &mut messages)
            .is_err()
    );
    assert!(
        messages.contains("64 MiB of initialised data"),
        "{messages}"
    );
}

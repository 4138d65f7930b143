use crate::Desk;
use rstest::rstest;

const MAIN: &str = "#include <stdio.h>\nlong twice();\nmain() { printf(\"%ld\\n\", twice(40000L, 2)); return 0; }\n";
const TWICE: &str = "long twice(n, by) long n; { return n * by; }\n";

fn desk() -> Desk {
    Desk::with(&[
        ("main.c", MAIN),
        ("lib/twice.c", TWICE),
        ("lib/main.c", TWICE),
        ("bad.c", "int a = ;\n"),
        ("words.c", "#include <w.h>\nunix pdp11 A W /* note */\n"),
        ("inc/w.h", "#define W header\n"),
        (
            "five.s",
            ".globl _twice\n_twice: clr r0; mov $5,r1; rts pc\n",
        ),
    ])
}

#[rstest]
#[case(
    "pdp11-cc -E -Iinc -DA=2 -Uunix words.c",
    "# 2 \"words.c\"\nunix 1 2 header\n"
)]
#[case("pdp11-cc -E -P -C -I inc -D A words.c", "1 1 1 header /* note */\n")]
#[case("pdp11-cc -M -Iinc words.c", "words.o: words.c\nwords.o: inc/w.h\n")]
#[case("pdp11-cpp -P -Iinc words.c", "1 1 A header\n")]
#[case("pdp11-cpp", "")]
fn preprocesses(#[case] line: &str, #[case] expected: &str) {
    assert_eq!(desk().output(line), expected);
}

#[rstest]
#[case("pdp11-cc -P -Iinc words.c", "words.i", b"1 1 A header")]
#[case("pdp11-cpp -Iinc words.c out", "out", b"# 2")]
#[case("pdp11-cc -c lib/twice.c five.s", "twice.o", &[7, 1])]
#[case("pdp11-cc -c five.s -o other.o", "other.o", &[7, 1])]
#[case("pdp11-cc main.c five.s", "a.out", &[7, 1])]
#[case("pdp11-cc -n main.c five.s -o prog", "prog", &[8, 1])]
#[case("pdp11-cc -i -n main.c five.s", "a.out", &[9, 1])]
fn writes(#[case] line: &str, #[case] file: &str, #[case] start: &[u8]) {
    let desk = desk();
    desk.output(line);
    assert_eq!(&desk.read(file)[..start.len()], start);
}

#[rstest]
#[case(&["pdp11-cc main.c lib/twice.c"], "80000\n")]
#[case(&["pdp11-cc -s -V main.c five.s"], "5\n")]
#[case(&["pdp11-cc -S -O lib/twice.c main.c", "pdp11-cc main.s twice.s"], "80000\n")]
#[case(&["pdp11-cc -c lib/twice.c", "pdp11-ar rc lib/libt.a twice.o", "pdp11-cc main.c -Llib -lt -lm"], "80000\n")]
fn builds(#[case] lines: &[&str], #[case] expected: &str) {
    let desk = desk();
    for line in lines {
        desk.output(line);
    }
    assert_eq!(desk.output("apsim -u bsd29 ./a.out"), expected);
}

#[rstest]
#[case("pdp11-cc -u v8 main.c", 8, "v6 v7 bsd1")]
#[case("pdp11-cc", 1, "no input files")]
#[case("pdp11-cc -c inc/w.h", 1, "ends in .c")]
#[case("pdp11-cc --sysroot inc -u v2 main.c", 1, "use --vintage")]
#[case("pdp11-cc -q main.c", 1, "unknown option -q")]
#[case("pdp11-cc none.c", 1, "none.c: No such file")]
#[case("pdp11-cc main.c", 1, "_twice")]
#[case("pdp11-cc main.c -lnone", 1, "libnone.a")]
#[case("pdp11-cc main.c bad.c", 1, "bad.c:1:9: error")]
#[case("pdp11-cc -o main.c five.s", 1, "main.c")]
#[case("pdp11-cc -E -o main.c main.c", 1, "both an input and the output")]
#[case("pdp11-cc -c main.c lib/main.c", 1, "several sources")]
#[case("pdp11-cc --sysroot inc main.c", 1, "name it with -u")]
fn refuses(#[case] line: &str, #[case] status: i32, #[case] complaint: &str) {
    let desk = desk();
    let outcome = desk.run(line);
    assert!(outcome.stderr.contains(complaint), "{}", outcome.stderr);
    assert_eq!(outcome.status, Some(status));
    assert_eq!(desk.read("main.c"), MAIN.as_bytes());
    assert!(!desk.path("a.out").exists());
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let desk = desk();
    assert_eq!(desk.run("pdp11-cc -c bad.c main.c").status, Some(1));
    assert!(desk.path("main.o").exists() && !desk.path("bad.o").exists());
}

#[rstest]
#[cfg_attr(not(vintage), ignore = "needs the genuine roots")]
fn objects_link_both_ways_with_genuine_ones(
    #[values("@v7", "@bsd211")] root: &str,
    #[values(["--vintage", ""], ["", "--vintage"])] compilers: [&str; 2],
) {
    let (desk, [first, second]) = (desk(), compilers);
    desk.output(&format!(
        "pdp11-cc --sysroot {root} {first} -c -O lib/twice.c"
    ));
    desk.output(&format!(
        "pdp11-cc --sysroot {root} {second} -O main.c twice.o"
    ));
    assert_eq!(
        desk.output(&format!("apsim --root {root} --scratch ./a.out")),
        "80000\n"
    );
}

#[rstest]
#[cfg_attr(not(vintage), ignore = "needs the genuine roots")]
fn the_early_libraries_wait_and_pipe_work(
    #[values("@v4", "@v6")] root: &str,
    #[values("-O0", "-O")] level: &str,
) {
    let text = "main() { int s, n, p[2]; s = 0; n = !getuid(); pipe(p); \
        fork() || exit(1); wait(); fork() || exit(n + 2); wait(&s); exit(s >> 8); }";
    let desk = Desk::with(&[("w.c", text)]);
    desk.output(&format!("pdp11-cc --sysroot {root} {level} w.c"));
    assert_eq!(
        desk.run(&format!("apsim --root {root} --scratch ./a.out"))
            .status,
        Some(3)
    );
}

#[test]
#[cfg_attr(not(vintage), ignore = "needs the genuine roots")]
fn vintage_gives_the_genuine_bytes_wherever_the_files_are() {
    let desk = desk();
    desk.output("apsim --root @v7 --scratch cc -O -n -s main.c lib/twice.c");
    let (main, output) = (desk.path("main.c"), desk.path("inc/prog"));
    let (main, output) = (main.display(), output.display());
    desk.output(&format!(
        "pdp11-cc --vintage --sysroot @v7 -O -n -s {main} lib/twice.c -o {output}"
    ));
    assert_eq!(desk.read("inc/prog"), desk.read("a.out"));
}

#[test]
fn nothing_lies_at_the_null_pointer_with_separate_spaces() {
    let desk = Desk::with(&[(
        "t.c",
        "int first = 1, *p = &first; main() { return p == 0; }",
    )]);
    assert_eq!(
        desk.execute(crate::Machine::Pdp11, "-i t.c").status,
        Some(0)
    );
}

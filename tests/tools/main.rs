//! The assemblers, linkers and their kin from the command line.

mod every_command;
mod genuine;
mod other_machines;
mod simulator;

use rstest::rstest;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;

/// A directory in which `sh` finds our commands.
struct Shop(TempDir);

impl Shop {
    fn new() -> Self {
        let shop = Self(tempfile::tempdir().unwrap());
        let files = [
            (
                "main.s",
                ".globl start, greet\nstart: jsr pc,greet; mov $7,r0; sys 1\n",
            ),
            (
                "greet.s",
                ".globl greet\ngreet: mov $1,r0; sys 4; text; 3; rts pc\n.data\ntext: <hi\\n>\n",
            ),
            ("note", "odd"),
        ];
        for (name, text) in files {
            fs::write(shop.0.path().join(name), text).unwrap();
        }
        shop.output("pdp11-as -o main.o main.s; pdp11-as -o greet.o greet.s");
        shop
    }

    fn run(&self, script: &str) -> Output {
        let commands = Path::new(env!("CARGO_BIN_EXE_apsim")).with_file_name("");
        let path = format!("{}:{}", commands.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell
            .args(["-ec", script])
            .current_dir(&self.0)
            .env("PATH", path);
        shell
            .env("XDG_CACHE_HOME", self.0.path())
            .env("PDP11_UNIVERSE", "v7")
            .env_remove("APSIM_ROOT");
        shell.output().unwrap()
    }

    fn output(&self, script: &str) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.run(script);
        assert!(
            status.success(),
            "{script}: {}",
            String::from_utf8_lossy(&stderr)
        );
        String::from_utf8(stdout).unwrap()
    }
}

#[rstest]
#[case::runs("pdp11-ld main.o greet.o; apsim --root . /a.out || echo $?", "hi\n7\n")]
#[case::library(
    "pdp11-ar rc libg.a greet.o; pdp11-ranlib libg.a; pdp11-ld -t main.o -L. -lg",
    "main.o\n./libg.a(greet.o)\n"
)]
#[case::sysroot(
    "mkdir lib; pdp11-ar rcs lib/libg.a greet.o; pdp11-ld -t --sysroot . -u greet -lg",
    "./lib/libg.a(greet.o)\n"
)]
#[case::standard_input(
    "cat main.s | pdp11-as; cmp a.out main.o; pdp11-as -- <greet.s; cmp a.out greet.o",
    ""
)]
#[case::dash("echo x >x.s; pdp11-as - x.s; pdp11-nm", "       U x\n")]
#[case::axes(
    "echo 'fadd r1; sys write' | pdp11-as --sys=v6 --std v7,extended; pdp11-das -aJ a.out | grep -c 'fadd.r1'",
    "1\n"
)]
#[case::nm("pdp11-nm -n greet.o", "000000 T greet\n000014 d text\n")]
#[case::nm_v6("pdp11-nm --universe v6 main.o", "      U greet\n000000T start\n")]
#[case::nm_library("pdp11-ar rc l.a note main.o; pdp11-nm -ou l.a", "l.a:main.o:greet\n")]
#[case::long_names_are_recognised("pdp11-as --universe=bsd211 main.s; pdp11-nm -u", "greet\n")]
#[case::size("pdp11-size greet.o", "12+4+0 = 16b = 020b\n")]
#[case::size_v6("pdp11-size --universe v6 greet.o", "12+4+0=16 (20)\n")]
#[case::size_211(
    "PDP11_UNIVERSE=2.11 pdp11-size greet.o",
    "text\tdata\tbss\tdec\thex\n12\t4\t0\t16\t10\n"
)]
#[case::strip(
    "pdp11-ld main.o greet.o; pdp11-strip; pdp11-ld -s -o b main.o greet.o; cmp a.out b; test -x a.out",
    ""
)]
#[case::objcopy(
    "pdp11-objcopy -j data greet.o d; head -c 3 d; pdp11-objcopy greet.o c; cmp c greet.o",
    "hi\n"
)]
#[case::das(
    "pdp11-das -a greet.o | pdp11-as; cmp a.out greet.o; pdp11-ar rc l.a main.o; pdp11-das l.a; ls *.dis",
    "l.a.main.o.dis\n"
)]
#[case::ar_order(
    "pdp11-ar qc l main.o greet.o; pdp11-ar rb main.o l note; pdp11-ar ma greet.o l note; pdp11-ar d l main.o; pdp11-ar t l",
    "greet.o\nnote\n"
)]
#[case::ar_replace(
    "pdp11-ar rc l note main.o; echo new >note; pdp11-ar -r -v l note; rm note; pdp11-ar x l note; cat note",
    "r - note\nnew\n"
)]
#[case::ar_listing(
    "pdp11-ar rcD l note; pdp11-ar tv l; pdp11-ar p l",
    "rw-r--r--      0/0             3 Jan 01 00:00 1970 note\nodd"
)]
#[case::ar_mode_of_one_byte(
    "PDP11_UNIVERSE=v6 pdp11-ar rcD l note; pdp11-ar tv l | cut -c-9",
    "rw-r--r--\n"
)]
#[case::ar_later_modes_in_an_early_universe(
    "pdp11-ar rcD l note; PDP11_UNIVERSE=v2 pdp11-ar tv l | cut -c-9",
    "rw-r--r--\n"
)]
#[case::das_names_the_universe_of_a_format(
    "pdp11-as --universe v1 greet.s; pdp11-das -a a.out 2>&1 >x.s | grep -o 'universe v1'",
    "universe v1\n"
)]
#[case::ar_early_modes(
    "export PDP11_UNIVERSE=v2; pdp11-ar rcD l note; od -An -b -j15 -N1 l | tr -d ' '",
    "016\n"
)]
#[case::xstr(
    r#"echo "f(\"hello\", '\"', \"lo\"); /* \"no\" */" >a.c; pdp11-xstr -c a.c; pdp11-xstr; cat x.c xs.c"#,
    "extern char\txstr[];\nf((&xstr[0]), '\"', (&xstr[3])); /* \"no\" */\nchar\txstr[] = {\n0x68,0x65,0x6c,0x6c,0x6f,0x00,\n};\n"
)]
#[case::devices_are_written_in_place("pdp11-as -o /dev/null main.s; test -c /dev/null", "")]
fn works(#[case] script: &str, #[case] expected: &str) {
    assert_eq!(Shop::new().output(script), expected);
}

#[rstest]
fn overlays_run(
    #[values("bsd28", "bsd29", "bsd210", "bsd211", "sys3", "ultrix1", "ultrix31")] universe: &str,
    #[values("-n", "-i")] kind: &str,
) {
    let script = format!(
        "export PDP11_UNIVERSE={universe}
        pdp11-as -V -o base.o <<'END'
        .globl one, two, ovhndlr1, ovhndlr2
        mov $5,r2; jsr pc,one; jsr pc,two; jsr pc,one
        mov r2,r0; mov r0,-(sp); clr -(sp); sys 1
        ovhndlr1: mov $1,r0; br 1f
        ovhndlr2: mov $2,r0
        1: 104000; mov (sp)+,r5; jmp (r1)\nEND
        echo '.globl one; one: 0; 0; inc r2; rts pc' | pdp11-as -V -o one.o
        echo '.globl two; two: 0; 0; asl r2; rts pc' | pdp11-as -V -o two.o
        pdp11-ld {kind} base.o -Z one.o -Z two.o -L
        apsim --root . /a.out || echo $?"
    );
    assert_eq!(Shop::new().output(&script), "13\n");
}

#[rstest]
#[case(
    "echo 'mov r0' >x.s; pdp11-as -o kept x.s",
    "x.s:1: expected a comma\n  mov r0\n"
)]
#[case(
    "pdp11-as -o no/kept main.s",
    "pdp11-as: cannot write no/kept: its directory does not exist"
)]
#[case(
    "printf '\\032' >x.s; pdp11-as -o kept x.s",
    "x.s:1: the character '\\x1a' has no meaning here (it is the ^Z"
)]
#[case(
    "pdp11-ld --universe 2.9 -n -o kept main.o -Z greet.o",
    "pdp11-ld: undefined symbols:\n  ovhndlr1 (wanted by the overlays"
)]
#[case("pdp11-as -o kept absent.s", "pdp11-as: absent.s: No such file")]
#[case(
    "pdp11-as -o kept kept",
    "pdp11-as: kept is both an input and the output"
)]
#[case(
    "pdp11-as --isa z80 main.s",
    "pdp11-as: --isa takes one of v1, v4, bsd211, extended"
)]
#[case(
    "pdp11-as --universe v8 main.s",
    "pdp11-as: unknown universe 'v8'; choose one of v1 v2"
)]
#[case(
    "pdp11-ld -o kept main.o",
    "pdp11-ld: undefined symbols:\n  greet (wanted by main.o)"
)]
#[case("pdp11-ld -o kept main.s", "pdp11-ld: main.s: not a PDP-11 a.out file")]
#[case("pdp11-ld -o kept main.o -lc", "pdp11-ld: cannot find libc.a")]
#[case(
    "head -c 40 greet.o >cut.o; pdp11-ld -o kept cut.o",
    "pdp11-ld: cut.o: truncated"
)]
#[case("pdp11-ar r kept main.o", "pdp11-ar: kept: not an archive")]
#[case(
    "pdp11-ar rc l note; pdp11-ar d l main.o",
    "pdp11-ar: l: no member main.o"
)]
#[case(
    "printf '!<arch>\\n%-16s%-12s%-6s%-6s%-8s%-10s`\\n' ../kept 0 0 0 644 0 >l; mkdir d; cd d; pdp11-ar x ../l",
    "pdp11-ar: ../l: the member '../kept' would leave this directory"
)]
#[case("pdp11-strip kept", "pdp11-strip: kept: not a PDP-11 a.out file")]
#[case("pdp11-nm -k", "pdp11-nm: invalid option '-k'; see pdp11-nm --help")]
fn fails_clearly_and_changes_nothing(#[case] script: &str, #[case] complaint: &str) {
    let shop = Shop::new();
    let kept = shop.0.path().join("kept");
    fs::write(&kept, "precious").unwrap();
    let output = shop.run(script);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.starts_with(complaint), "{said}");
    assert_eq!(
        (output.status.code(), fs::read(kept).unwrap()),
        (Some(1), b"precious".into())
    );
}

#[rstest]
#[case("pdp11-as greet.s", true)]
#[case("pdp11-as main.s", false)]
#[case("pdp11-ld main.o greet.o", true)]
#[case("pdp11-ld -q main.o", false)]
fn only_complete_output_is_executable(#[case] script: &str, #[case] executable: bool) {
    let shop = Shop::new();
    shop.output(script);
    let mode = fs::metadata(shop.0.path().join("a.out"))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o100 != 0, executable);
}

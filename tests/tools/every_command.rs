//! What all the commands have in common, and the emulators' completions and manual pages.
use crate::Shop;
use rstest::rstest;
use std::{fs, path::Path, process::Output};

/// Each command, with arguments that make it print, if it ever does.
const COMMANDS: [(&str, Option<&str>); 27] = [
    ("apsim", Some("--bundled /bin/echo hello")),
    ("apsim-root", Some("list")),
    ("mmix", Some("a.mms")),
    ("mmix-ar", Some("t mmix.a")),
    ("mmix-cc", Some("-E a.c")),
    ("mmix-ld", None),
    ("mmixal", None),
    ("mmotype", Some("a.mmo")),
    ("p32ar", Some("t p32.a")),
    ("p32asm", None),
    ("p32cc", Some("-E a.c")),
    ("p32emu", Some("-d p32.img")),
    ("p32fs", Some("ls p32.img /")),
    ("p32ld", None),
    ("pdp11-ar", Some("t pdp11.a")),
    ("pdp11-as", None),
    ("pdp11-cc", Some("-E a.c")),
    ("pdp11-cpp", Some("a.c")),
    ("pdp11-das", Some("-a main.o")),
    ("pdp11-fs", Some("info p32.img")),
    ("pdp11-ld", Some("-t main.o greet.o")),
    ("pdp11-nm", Some("main.o")),
    ("pdp11-objcopy", None),
    ("pdp11-ranlib", None),
    ("pdp11-size", Some("main.o")),
    ("pdp11-strip", None),
    ("pdp11-xstr", None),
];

const INPUTS: &str = r"
echo 'int a;' >a.c
printf ' LOC #100\nMain LDO $255,$1,0; TRAP 0,Fputs,StdOut; SET $255,0; TRAP 0,Halt,0\n' >a.mms
mmixal a.mms; p32fs new p32.img 8; pdp11-ar rc pdp11.a main.o
p32cc -c a.c; p32ar rc p32.a a.o; mmix-cc -c a.c; mmix-ar rc mmix.a a.o
mkfifo pipe";

fn complaint(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

#[test]
fn the_table_has_every_command() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/bin");
    assert_eq!(fs::read_dir(sources).unwrap().count(), COMMANDS.len());
}

#[test]
fn every_command_explains_itself_and_minds_its_output() {
    let shop = Shop::new();
    shop.output(INPUTS);
    for (name, job) in COMMANDS {
        let version = shop.output(&format!("{name} --version"));
        assert_eq!(version, format!("{name} {}\n", env!("CARGO_PKG_VERSION")));
        let help = shop.output(&format!("{name} --help")).to_lowercase();
        assert!(help.contains(&format!("usage: {name} ")), "{help}");
        assert!(help.lines().count() >= 3, "{help}");

        for arguments in ["--help", "--version"].into_iter().chain(job) {
            let line = format!("XDG_DATA_HOME=$PWD PDP11_UNIVERSE= {name} {arguments}");
            // The shell is the pipe's only reader, until it has opened the other end.
            let closed = shop.run(&format!("exec 3<>pipe >pipe 3<&-; {line}"));
            assert_eq!(complaint(&closed), "", "{line}");
            assert!(
                matches!(closed.status.code(), Some(0 | 1 | 141)),
                "{line}: {closed:?}"
            );
            if Path::new("/dev/full").exists() {
                let full = shop.run(&format!("{line} >/dev/full"));
                assert!(
                    complaint(&full).contains("No space left"),
                    "{line}: {full:?}"
                );
                assert!(
                    !matches!(full.status.code(), Some(0 | 101)),
                    "{line}: {full:?}"
                );
            }
        }
    }
}

#[rstest]
#[case("apsim --ro", "--root")]
#[case("apsim -u ultrix3", "ultrix3 ultrix31")]
#[case("apsim --engine ''", "interp jit auto")]
#[case("p32emu -d2", "-d2 -d2s")]
#[case("p32emu --d", "--deterministic --debug")]
#[case("p32emu -d1 gr", "greet.o greet.s")]
#[case("mmix -P", "-P")]
#[case("mmix --s", "--stats --stats-json")]
#[case("mmix --completions f", "fish")]
fn bash_completes(#[case] line: &str, #[case] expected: &str) {
    let shop = Shop::new();
    let script = format!(
        r#"COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        eval "$($COMP_WORDS --completions bash)"; complete -p $COMP_WORDS >/dev/null || exit
        _$COMP_WORDS $COMP_WORDS "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
        echo ${{COMPREPLY[@]}}"#
    );
    fs::write(shop.0.path().join("script"), script).unwrap();
    let offered = shop.output("bash script");
    let [mut offered, mut expected] =
        [&*offered, expected].map(|words| Vec::from_iter(words.split_whitespace()));
    offered.sort();
    expected.sort();
    assert_eq!(offered, expected);
}

#[rstest]
#[case("apsim --completions zsh", "'--root=[The host directory")]
#[case("p32emu --completions zsh", "'-d2s[The first IDE channel")]
#[case("mmix --completions zsh", "'-t[Trace the first N runs")]
#[case("apsim --completions fish", "complete -c apsim -s u -l universe")]
#[case("p32emu --completions fish", "complete -c p32emu -o T2 -d")]
#[case("mmix --completions fish", "complete -c mmix -s P -d")]
#[case("apsim --man", ".SH ENVIRONMENT\n.TP\n\\fBPDP11_UNIVERSE")]
#[case("p32emu --man", ".TP\n\\fB\\-T2, \\-a2")]
#[case("mmix --man", ".TP\n\\fB\\-tN\\fR\nTrace the first N runs")]
fn a_document_has_the_options(#[case] line: &str, #[case] expected: &str) {
    let document = Shop::new().output(line);
    assert!(document.contains(expected), "{document}");
}

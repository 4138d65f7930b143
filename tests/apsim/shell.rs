//! Our shell against the host's `dash`, on both machines, and at its limits.
use crate::{
    guest::Guest,
    machines::{Machine, on_host},
};
use rstest::rstest;
use std::{fs, path::Path};

const SUITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shell");
/// A script starts after each of these, with its title.
const HEADING: &str = "#### ";
/// What a P32W directory keeps.
const LONGEST_NAME: usize = 28;

/// The driver and the scripts, by their paths below one directory.
fn files() -> Vec<(String, String)> {
    let read = |name: &str| fs::read_to_string(Path::new(SUITE).join(name)).unwrap();
    let text = ["builtins.sh", "control.sh", "redirections.sh", "words.sh"].map(read);
    let scripts = text.iter().flat_map(|text| text.split(HEADING).skip(1));
    let mut files = vec![("driver".to_string(), read("driver"))];
    for (number, script) in scripts.enumerate() {
        let (title, body) = script.split_once('\n').unwrap();
        let name = format!("{number:03}-{}", title.replace([' ', '\''], "-"));
        files.push((format!("scripts/{name:.LONGEST_NAME$}"), body.into()));
    }
    assert!(files.len() > 150);
    files
}

fn with_files() -> Guest {
    let add = |guest: Guest, (path, text): &(String, String)| guest.with(path, text);
    files().iter().fold(Guest::unconfigured(), add)
}

/// The command that runs them all.
fn driver(shell: &str) -> String {
    format!("SH={shell}; export SH; top=$PWD; mkdir run; cd run; $SH ../driver \"$top/scripts\"")
}

#[track_caller]
fn assert_same_as_dash(ours: &str) {
    let output = on_host(&with_files(), &driver("$(command -v dash)"));
    let theirs = String::from_utf8_lossy(&output);
    let [ours, theirs] = [ours, &theirs].map(|text| Vec::from_iter(text.split(HEADING)));
    assert_eq!(theirs.len(), files().len());
    let differences = ours.iter().zip(&theirs).filter(|(a, b)| a != b);
    let report: String = differences
        .map(|(ours, theirs)| format!("sh: {ours}dash: {theirs}\n"))
        .collect();
    assert!(report.is_empty() && ours.len() == theirs.len(), "{report}");
}

#[rstest]
fn it_agrees_with_dash(#[values(Machine::Pdp11, Machine::P32w)] machine: Machine) {
    if oldiron_terminal::host_lacks(&["dash"]) {
        return;
    }
    let report = machine.run(&with_files(), &driver("/bin/sh"));
    assert_same_as_dash(&String::from_utf8_lossy(&report));
}

const TIDY: &str =
    "#!/bin/sh\nv='a\nb'\nif [ -n \"$v\" ]\nthen echo \"$v\" \\\n c # note\nfi\ncat <<E\nd\nE\n";

#[rstest]
fn a_script_runs_however_it_was_saved(
    #[values("", "\u{feff}")] mark: &str,
    #[values("\n", "\r\n")] ending: &str,
    #[values(true, false)] has_last_ending: bool,
) {
    let text = if has_last_ending {
        TIDY
    } else {
        TIDY.trim_end()
    };
    let guest = Guest::unconfigured().with("s", mark.to_string() + &text.replace('\n', ending));
    let every_way = "./s; sh s; . ./s; sh <s; cat s | sh";
    let output = "a\nb c\nd\n";
    assert_eq!(
        guest.run(&["sh", "-c", every_way]).output(),
        output.repeat(5)
    );
    assert_eq!(guest.run(&["./s"]).output(), output);
}

#[rstest]
#[case::utf16(b"\xff\xfee\0c\0h\0o\0\n\0".into(), "UTF-16")]
#[case::returns_alone(b"echo a\recho b\r".into(), "CR alone")]
#[case::no_break_space("if true;\u{a0}then :; fi".into(), "line 1 has a no-break space")]
#[case::blank_after_delimiter("{ cat <<E\nE \n}".into(), "s: 2: blanks keep E from ending")]
#[case::groups("{ ".repeat(20_000).into(), "nested too deeply")]
#[case::subshells("(\n".repeat(20_000).into(), "nested too deeply")]
#[case::substitutions("$(\n".repeat(20_000).into(), "nested too deeply")]
#[case::braces("${a-\n".repeat(20_000).into(), "nested too deeply")]
#[case::arithmetic(format!(": $(({}1{}))", "(".repeat(3000), ")".repeat(3000)).into(), "nested too deeply")]
#[case::signs(format!(": $(({}1))", "~".repeat(9000)).into(), "nested too deeply")]
#[case::test(format!("test {} a", "\\( ".repeat(200)).into(), "nested too deeply")]
#[case::recursion(b"f() { f; :; }; f".into(), "nested too deeply")]
#[case::evals(b"e='eval $e; :'; eval $e".into(), "nested too deeply")]
#[case::dots(b". ./s".into(), "Too many open files")]
#[case::doubling(b"s=a; while :; do s=$s$s; done".into(), "out of memory")]
#[case::long_line("x".repeat(100_000).into(), "out of memory")]
fn what_cannot_be_run_is_refused(#[case] script: Vec<u8>, #[case] cause: &str) {
    let run = Guest::unconfigured().with("s", script).run(&["sh", "s"]);
    assert_eq!(run.status, 2, "{run:?}");
    assert!(run.stderr.contains(cause), "{run:?}");
}

#[test]
fn a_script_that_nests_too_deeply_still_cleans_up() {
    let script = "trap 'echo cleaned' EXIT; f() { f; :; }; f";
    let run = Guest::unconfigured().run(&["sh", "-c", script]);
    assert_eq!((run.status, &*run.stdout), (2, "cleaned\n"));
}

/// A few bytes lost in each round would use up the PDP-11's 64 KB.
#[test]
fn memory_stays_flat() {
    let script = r#"
        exec 2>/dev/null
        i=0
        while [ $i -lt 6000 ]; do
            i=$((i + 1))
            eval "f() { local a=$i b; set -- \"\$@\" x; for b; do return; done; }; v$i=x; alias a=$i"
            t=1 f "${i#?}" *; unset v$i; command eval 'if ('; trap ": $i" HUP; cd .
            case $i in *0) x=$(echo $i) y=`:`; : | : & esac
            { read -r x; } <<E
        $i
E
        done
        echo $x"#;
    assert_eq!(
        Guest::unconfigured().run(&["sh", "-c", script]).output(),
        "6000\n"
    );
}

#[test]
fn a_script_may_be_longer_than_memory() {
    let document = "a line of a here-document, such as an archive has\n".repeat(600);
    let script = "n=$((n + 1)) # and a remark\n".repeat(10_000)
        + &format!("cat <<'E' | wc -l\n{document}E\necho $n");
    let output = Guest::unconfigured().with("s", script).run(&["s"]).output();
    assert_eq!(Vec::from_iter(output.split_whitespace()), ["600", "10000"]);
}

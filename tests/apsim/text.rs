//! The guest's text commands against the host's, on both machines. The cases are in `tests/text`.
use crate::{
    guest::Guest,
    machines::{Machine, on_host},
};
use rstest::rstest;
use std::{fmt::Write, fs, path::Path};

const SUITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/text");
const HEADING: &str = "\n#### ";

fn suite_file(name: &str) -> String {
    fs::read_to_string(Path::new(SUITE).join(name)).unwrap()
}

fn rows(table: &str) -> impl Iterator<Item = &str> {
    table.lines().filter(|line| !line.starts_with('#'))
}

/// Output as text that keeps every byte apart.
fn visible(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// One script runs all the lines, and notes for each its output, its status and whether it complained.
fn assert_same_as_host(machine: Machine, lines: &[&str]) {
    let mut script = suite_file("prelude.sh");
    for (number, line) in lines.iter().enumerate() {
        writeln!(
            script,
            "echo '{HEADING}{number}'\n({line}\n) </dev/null 2>errors; note $?"
        )
        .unwrap();
    }
    let [ours, theirs] = [(); 2].map(|()| {
        let files = Guest::unconfigured().with("script", &script);
        on_host(&files, &suite_file("inputs.sh"));
        files
    });
    let ours = visible(&machine.run(&ours, "sh script"));
    let theirs = visible(&on_host(&theirs, "sh script"));
    let [ours, theirs] = [&ours, &theirs].map(|text| Vec::from_iter(text.split(HEADING).skip(1)));
    assert_eq!([ours.len(), theirs.len()], [lines.len(); 2]);
    let mut report = String::new();
    for ((line, ours), theirs) in lines.iter().zip(ours).zip(theirs) {
        if ours != theirs {
            writeln!(report, "$ {line}\nours: {ours:.600}host: {theirs:.600}").unwrap();
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[rstest]
#[case::filters(&["grep", "sed", "sort", "filters", "diff"], &["cmp", "diff", "awk"])]
#[case::ed(&["ed"], &["ed", "diff", "awk"])]
#[case::bc(&["bc"], &["bc", "awk"])]
#[case::make(&["make"], &["make", "awk"])]
#[cfg_attr(not(target_env = "gnu"), ignore = "compares with the GNU commands")]
fn they_agree_with_the_host(
    #[case] tables: &[&str],
    #[case] needed: &[&str],
    #[values(Machine::Pdp11, Machine::P32w)] machine: Machine,
) {
    if oldiron_terminal::host_lacks(needed) {
        return;
    }
    let tables = Vec::from_iter(
        tables
            .iter()
            .map(|name| suite_file(&format!("{name}.cases"))),
    );
    let lines = Vec::from_iter(tables.iter().flat_map(|table| rows(table)));
    assert!(lines.len() > 20);
    assert_same_as_host(machine, &lines);
}

fn random_pattern(random: &mut fastrand::Rng, depth: usize) -> String {
    const ATOMS: [&str; 8] = ["a", "a", "b", "c", " ", ".", "[ab]", "[^a]"];
    const REPEATS: [&str; 12] = [
        "", "", "", "", "", "*", "*", "+", "?", "{2}", "{0,2}", "{2,}",
    ];
    let mut pattern = String::new();
    for index in 0..random.usize(1..6) {
        if index > 0 && random.u8(..5) == 0 {
            pattern.push('|');
        }
        if depth < 2 && random.u8(..5) == 0 {
            let group = random_pattern(random, depth + 1);
            pattern += &format!("({group})");
            // GNU sed may never finish if a group that can be empty is repeated.
            if group.contains(['*', '?', '0']) {
                continue;
            }
        } else {
            pattern += random.choice(ATOMS).unwrap();
        }
        pattern += random.choice(REPEATS).unwrap();
    }
    pattern
}

#[rstest]
#[ignore = "a sweep: set TEXT_SEED to vary it"]
fn random_patterns_agree_with_the_host(#[values(Machine::Pdp11, Machine::P32w)] machine: Machine) {
    let seed = std::env::var("TEXT_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let lines = Vec::from_iter((0..1000).map(|_| {
        let [start, end] = ["^", "$"].map(|anchor| if random.u8(..8) == 0 { anchor } else { "" });
        let extended = format!("{start}{}{end}", random_pattern(&mut random, 0));
        let basic = "(){}|+?".chars().fold(extended.clone(), |text, operator| {
            text.replace(operator, &format!("\\{operator}"))
        });
        let option = random.choice(["-ob", "-n", "-xn", "-wn"]).unwrap();
        format!("grep -E {option} '{extended}' letters; sed 's/{basic}/<&>/g' letters")
    }));
    assert_same_as_host(machine, &Vec::from_iter(lines.iter().map(String::as_str)));
}

/// Replaces `<E>`, `<R>` and `<^X>`.
fn with_controls(text: &str) -> String {
    let text = text.replace("<E>", "<^[>").replace("<R>", "<^M>");
    (1..32_u8).fold(text, |text, code| {
        text.replace(
            &format!("<^{}>", char::from(code + 64)),
            &char::from(code).to_string(),
        )
    })
}

#[rstest]
fn vi_obeys_its_keys(#[values(Machine::Pdp11, Machine::P32w)] machine: Machine) {
    let table = suite_file("vi.keys");
    let cases = Vec::from_iter(rows(&table).map(|row| row.split_once('\t').unwrap()));
    let start = cases[0].1.replace('@', "").replace('/', "\n");
    let mut files = Guest::unconfigured().with("start", start);
    for (number, (keys, _)) in cases.iter().enumerate() {
        let keys = with_controls(&format!("{keys}i@<E>ZZ"));
        files = files.with(&format!("keys{number:03}"), keys);
    }
    let script =
        "for keys in keys*; do cp start t; vi t <$keys >/dev/null; tr '\\n' / <t; echo; done";
    let output = String::from_utf8(machine.run(&files, script)).unwrap();
    assert_eq!(output.lines().count(), cases.len());
    for ((keys, expected), result) in cases.iter().zip(output.lines()) {
        assert_eq!(result, with_controls(expected), "after {keys}");
    }
}

/// Each would run out of the PDP-11's memory or time if it were done the plain way.
#[rstest]
#[case::nested_repeats("head -1000 big | tr -c a a | grep -Ec '(a*)*(a|aa)+b'", "0\n")]
#[case::many_states("head -9000 big | tr -cd 01 | grep -Ec '1.{14}x'", "0\n")]
#[case::sort("sort -rn big | sort -n | cmp - big && echo same", "same\n")]
#[case::tail("cat big | tail -n 19999 | head -1", "2\n")]
#[case::diff(
    "sed 15000s/0/x/ big | diff big -",
    "15000c15000\n< 15000\n---\n> 15x00\n"
)]
#[case::ed(
    "head -6000 big >t; printf '%s\\n' g/^/m0 1p '$p' Q | ed -s t",
    "6000\n1\n"
)]
fn large_jobs_fit(#[case] command: &str, #[case] expected: &str) {
    let big: String = (1..=20_000).map(|number| format!("{number}\n")).collect();
    let files = Guest::unconfigured().with("big", big);
    let result = files.run(&["sh", "-c", command]);
    assert_eq!((&*result.stdout, &*result.stderr), (expected, ""));
}

#[rstest]
#[case::groups("grep -E $(repeat '(' 500) big", "nested too deeply")]
#[case::intervals("grep -E '((a{99}){99}){99}' big", "too big")]
#[case::expr("expr $(repeat '( ' 200) 1", "nested too deeply")]
#[case::overflow("expr 2000000000 + 2000000000", "out of range")]
#[case::bc_brackets("repeat '(' 900 | bc", "nested too deeply")]
#[case::bc_calls("echo 'define f(x) { return f(x) }; f(1)' | bc", "nested too deeply")]
#[case::bc_power("echo 9^9^9 | bc", "too large")]
#[case::make_includes("echo include m >m; make -f m", "nested too deeply")]
#[case::make_spaces(
    "printf 'a:\\n  echo\\n' | make -f -",
    "-:2: a command must start with a tab"
)]
#[case::long_line("tr -d '\\n' <big | sed p", "out of memory")]
#[case::own_input("uniq big big", "both input and output")]
#[case::own_output("grep 1 big >>big", "also the output")]
fn what_cannot_be_done_is_refused(#[case] command: &str, #[case] cause: &str) {
    let files = Guest::unconfigured().with("big", "1234567\n".repeat(20_000));
    let script =
        format!("repeat() {{ head -$2 big | sed \"s/.*/$1/\" | tr -d '\\n'; }}; {command}");
    let result = files.run(&["sh", "-c", &script]);
    assert!(
        result.status != 0 && result.stderr.contains(cause),
        "{result:?}"
    );
}

/// The buffer has no name after a failed read, so `w` cannot cut the file short.
#[test]
fn an_editor_out_of_memory_leaves_the_file_alone() {
    let text = "line\n".repeat(30_000);
    let files = Guest::unconfigured().with("big", &text);
    let result = files.run(&["sh", "-c", "printf '%s\\n' h w h Q | ed big"]);
    assert_eq!(
        result.stdout,
        "?\nToo many lines for memory\n?\nNo current filename\n"
    );
    assert_eq!(fs::read_to_string(files.path("big")).unwrap(), text);
}

#[rstest]
#[case::make("make -f s", "all:\n\t@echo one \\\n\ttwo\n")]
#[case::sed("echo one | sed -f s", "# note\ns/$/ two/\n")]
#[case::bc("bc s", "print \"one\", \\\n\" two\\n\"\n")]
fn scripts_run_however_they_were_saved(
    #[case] command: &str,
    #[case] text: &str,
    #[values("", "\u{feff}")] mark: &str,
    #[values("\n", "\r\n")] ending: &str,
) {
    let saved = mark.to_string() + &text.trim_end().replace('\n', ending);
    let files = Guest::unconfigured().with("s", saved);
    assert_eq!(files.run(&["sh", "-c", command]).output(), "one two\n");
}

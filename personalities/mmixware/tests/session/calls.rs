use super::{Finished, Job};
use oldiron_mmixware::Reach;
use rstest::rstest;
use std::fs;
use tempfile::TempDir;

/// Makes calls written as `Fread 3 Buffer,4`, and returns their results.
fn make(calls: &str, job: Job) -> (Vec<i64>, Finished) {
    let (mut data, mut code) = (String::new(), String::new());
    for (index, call) in calls.split("; ").enumerate() {
        let words: Vec<&str> = call.split(' ').collect();
        let argument = words.get(2).unwrap_or(&"0");
        let (text, argument) = match argument
            .strip_prefix('"')
            .and_then(|rest| rest.rsplit_once('"'))
        {
            Some((text, rest)) => (text, format!("Text{index}{rest}")),
            None => ("-", argument.to_string()),
        };
        data += &format!(
            "Text{index} BYTE \"{text}\",0\nPair{index} OCTA {argument}\n GREG Pair{index}\n"
        );
        let load = if argument.contains(',') { "LDA" } else { "LDO" };
        code += &format!(
            " {load} $255,Pair{index}; TRAP 0,{},{}; SET ${index},$255\n",
            words[0], words[1]
        );
    }
    let source = format!(
        "Buffer IS Pool_Segment+#ffe\n LOC Data_Segment\n{data} LOC #100\nMain SWYM\n{code} TRAP 0,Halt,0"
    );
    let finished = job.run(&source);
    let results = (0..calls.split("; ").count())
        .map(|index| finished.session.cpu().register(index as u8) as i64);
    (results.collect(), finished)
}

/// A working directory, with a file beside it.
fn place() -> (TempDir, Reach) {
    let top = tempfile::tempdir().unwrap();
    let directory = top.path().canonicalize().unwrap().join("work");
    fs::create_dir(&directory).unwrap();
    fs::write(directory.join("lines"), "one\ntwo").unwrap();
    fs::write(directory.join("wydes"), "\0a\n\0\0\n\0b\0").unwrap();
    fs::write(top.path().join("beside"), "private").unwrap();
    std::os::unix::fs::symlink("../beside", directory.join("link")).unwrap();
    (
        top,
        Reach {
            directory,
            ..Reach::default()
        },
    )
}

#[rstest]
#[case::lines(
    r#"Fopen 3 "lines",TextRead; Fgets 3 Buffer,80; Fputs 1 Buffer; Fgets 3 Buffer,3; Fgets 3 Buffer,80; Fgets 3 Buffer,80"#,
    &[0, 4, 4, 2, 1, -1], "one\n"
)]
#[case::short_read(
    r#"Fopen 3 "lines",BinaryRead; Fread 3 Buffer,2; Ftell 3; Fread 3 Buffer,9; Fwrite 1 Buffer,5"#,
    &[0, 0, 2, -4, 0], "e\ntwo"
)]
#[case::wydes(
    r#"Fopen 3 "wydes",TextRead; Fgetws 3 Buffer+1,9; Fputws 2 Buffer; Fgetws 3 Buffer,9; Fgetws 3 Buffer,9"#,
    &[0, 3, 3, 1, 0], "\0a\n\0\0\n"
)]
#[case::turning_needs_a_seek(
    r#"Fopen 9 "new",BinaryReadWrite; Fputs 9 "abcdef"; Fread 9 Buffer,2; Fseek 9 -3; Fread 9 Buffer,2; Fputs 9 "x"; Fputs 1 Buffer"#,
    &[0, 6, -3, 0, 0, -1, 2], "ef"
)]
#[case::writes_are_seen_at_once(
    r#"Fopen 3 "new",TextWrite; Fopen 4 "new",TextRead; Fputs 3 "ab"; Fread 4 Buffer,2; Fputs 1 Buffer"#,
    &[0, 0, 2, 0, 2], "ab"
)]
#[case::streams_keep_their_order(r#"Fputs 1 "a"; Fputs 2 "b"; Fputs 1 "c""#, &[1, 1, 1], "abc")]
#[case::wrong_handles(
    r#"Fclose 3; Fwrite 0 Buffer,5; Fread 1 Buffer,5; Fseek 1 0; Ftell 1; Fclose 1; Fputs 1 "a""#,
    &[-1, -5, -6, -1, -1, 0, -1], ""
)]
#[case::failed_open_closes(r#"Fopen 1 "missing",TextRead; Fputs 1 "a"; Fopen 3 "lines",5"#, &[-1, -1, -1], "")]
// Knuth's simulator gives up at the end of its own standard input.
#[case::end_of_input("Fgets 0 Buffer,80; Fread 0 Buffer,9; Fgets 0 Buffer,80", &[3, -5, -1], "")]
fn results(#[case] calls: &str, #[case] expected: &[i64], #[case] output: &str) {
    let (_top, reach) = place();
    let (results, finished) = make(
        calls,
        Job {
            reach,
            input: b"in\nmore",
            ..Job::default()
        },
    );
    assert_eq!((&results[..], &*finished.text()), (expected, output));
}

#[rstest]
fn files_are_confined(
    #[values("../beside", "TOP/beside", "link", "../new")] name: &str,
    #[values("TextWrite", "BinaryReadWrite")] mode: &str,
) {
    let (top, reach) = place();
    let name = name.replace("TOP", reach.directory.parent().unwrap().to_str().unwrap());
    let calls = format!("Fopen 3 \"{name}\",TextRead; Fopen 3 \"{name}\",{mode}");
    let (results, finished) = make(
        &calls,
        Job {
            reach,
            ..Job::default()
        },
    );
    assert_eq!(results, [-1, -1]);
    assert!(finished.text().contains("outside the working directory"));
    assert_eq!(fs::read(top.path().join("beside")).unwrap(), b"private");
    assert_eq!(fs::read_dir(top.path()).unwrap().count(), 2);
}

#[test]
fn the_user_can_allow_more() {
    let (top, mut reach) = place();
    reach.named = vec![b"../beside".into()];
    reach.mounts = vec![format!("{}:/top:ro", top.path().display()).parse().unwrap()];
    let names = [
        "../beside",
        "/top/beside",
        "../work/lines",
        &format!("{}/lines", reach.directory.display()),
    ];
    let calls = names
        .map(|name| format!("Fopen 3 \"{name}\",TextRead; "))
        .concat();
    let calls = calls + r#"Fopen 3 "/top/beside",TextWrite; Fopen 3 "/new",TextWrite"#;
    assert_eq!(
        make(
            &calls,
            Job {
                reach,
                ..Job::default()
            }
        )
        .0,
        [0, 0, 0, 0, -1, -1]
    );
}

//! The root that is built into `apsim`.
use crate::{
    assembled::*,
    guest::{Guest, finish, run},
};
use rstest::rstest;
use std::fs;

const KEPT: &str = "../data/oldiron/bundled";

#[rstest]
#[case::by_path(&["/bin/echo", "hi"])]
#[case::by_name(&["echo", "hi"])]
#[case::script(&["greet"])]
#[case::script_by_guest_path(&["/host/greet"])]
#[case::script_in_a_mount(&["--mount=.:/m", "/m/greet"])]
#[case::scratch(&["--scratch", "sh", "-c", "echo hi >/f; cat /f"])]
fn a_fresh_machine_runs_it(#[case] arguments: &[&str]) {
    let guest = Guest::unconfigured().with("greet", "echo hi\n");
    assert_eq!(guest.run(arguments).output(), "hi\n");
}

#[rstest]
#[case::a_program_that_it_lacks(&["/bin/csh"], "apsim-root install bsd29")]
#[case::a_named_universe(&["-u", "bsd211", "/bin/sh"], "apsim-root install bsd211")]
fn a_genuine_root_is_still_offered(#[case] arguments: &[&str], #[case] advice: &str) {
    let run = Guest::unconfigured().run(arguments);
    assert!(run.status == 2 && run.stderr.contains(advice), "{run:?}");
}

#[test]
fn an_installed_root_comes_first() {
    let echo = program(&[LOAD_R0, 9, EXIT], &[]);
    let guest = Guest::unconfigured().with("../data/oldiron/roots/v7/bin/echo", echo);
    assert_eq!(guest.run(&["echo", "hi"]).status, 9);
    assert_eq!(guest.run(&["--bundled", "echo", "hi"]).output(), "hi\n");
}

#[test]
fn first_runs_may_start_together() {
    let guest = Guest::unconfigured();
    let start = |name| {
        let script = format!("echo {name} >/{name}; cat /{name}");
        (name, guest.command(&["sh", "-c", &script]).spawn().unwrap())
    };
    for (name, child) in ["a", "b", "c", "d"].map(start) {
        assert_eq!(finish(child).output(), format!("{name}\n"));
    }
    let all = guest.run(&["cat", "/a", "/b", "/c", "/d"]);
    assert_eq!(all.output(), "a\nb\nc\nd\n");
}

/// Nobody, not even the host's root, can make a directory under a file.
#[test]
fn it_runs_with_nowhere_to_keep_it() {
    let guest = Guest::unconfigured().with("../data", "");
    let script = "echo hi >/tmp/f; cat /tmp/f";
    assert_eq!(guest.run(&["sh", "-c", script]).output(), "hi\n");
    let entries = fs::read_dir(guest.directory.path()).unwrap().flatten();
    let mut names = entries.map(|entry| entry.file_name().into_string().unwrap());
    assert_eq!(names.find(|name| name.starts_with("oldiron-")), None);
}

#[test]
fn a_new_build_renews_only_what_the_user_left_alone() {
    let guest = Guest::unconfigured();
    let changes = "echo 'echo mine' >/usr/bin/own; chmod +x /usr/bin/own; echo changed >/etc/motd
        chown guest /usr/bin/own; passwd -d root";
    guest.run(&["sh", "-c", changes]).output();

    // An older build, whose `cat` was what `echo` is now.
    let kept = guest.path(KEPT);
    let manifest = kept.join("root.manifest.json");
    let mut record: serde_json::Value =
        serde_json::from_slice(&fs::read(&manifest).unwrap()).unwrap();
    record["files"]["/bin/cat"] = record["files"]["/bin/echo"].clone();
    fs::write(manifest, record.to_string()).unwrap();
    fs::copy(kept.join("root/bin/echo"), kept.join("root/bin/cat")).unwrap();
    assert_eq!(guest.run(&["cat", "/etc/motd"]).output(), "/etc/motd\n");
    fs::write(kept.join("root.edition"), "older").unwrap();

    let look = "cat /etc/motd; own; find /usr/bin -user guest; grep -c '^root::' /etc/passwd
        test -u /bin/su && echo set-uid";
    let seen = guest.run(&["sh", "-c", look]).output();
    assert_eq!(seen, "changed\nmine\n/usr/bin/own\n1\nset-uid\n");
    assert_eq!(guest.run(&["own"]).output(), "mine\n");
}

/// The first two are the examples that define the hash.
#[rstest]
#[case("1a2b$44337a05b15e80e5", "root", 0)]
#[case("3c4d$5e9b91a6ac61e0fc", "p32", 0)]
#[case::wrong("3c4d$5e9b91a6ac61e0fc", "p33", 1)]
#[case::locked("*", "*", 1)]
#[case::cut("3c4d$5e9b91a6ac61e0f", "p32", 1)]
fn passwords_are_checked(#[case] hash: &str, #[case] typed: &str, #[case] status: i32) {
    let guest = Guest::unconfigured();
    let account = format!("echo 'ann:{hash}:300:10::/:' >>/etc/passwd");
    guest.run(&["sh", "-c", &account]).output();
    let attempt = format!("echo '{typed}' | su ann -c 'test $(id -u) = 300'");
    let mut command = guest.command(&["sh", "-c", &attempt]);
    assert_eq!(run(command.env("APSIM_UID", "200")).status, status);
}

#[test]
fn the_shell_can_be_lived_in() {
    let guest = Guest::unconfigured();
    let mut pty = guest.on_pty(&["/bin/sh"]);
    pty.expect("# ");
    pty.send("echo wörld\x1b[D\x1b[D\x1b[D\x7fé\x01\x06\x06\x06\x06 $((6 * 7))\r");
    pty.expect("\n42 wérld\r\n");
    pty.send("sh -c 'echo st\"\"arted; exec sleep 60'; echo nev\"\"er\r");
    pty.expect("started");
    pty.send("\x03");
    assert!(!pty.expect("# ").contains("never"));
    pty.send("echo $?\rexit 5\r");
    pty.expect("\n130\r\n");
    assert_eq!(pty.wait().code(), Some(5));
    assert!(pty.is_restored());
}

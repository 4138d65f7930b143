//! Commands on a host that is short of something.
use crate::desk::Desk;
use nix::sys::signal::{Signal, kill};
use oldiron_terminal::Pty;
use rstest::rstest;
use std::{fs, process::Command, process::Output};

fn under_limit(desk: &Desk, limit: &str, line: &str) -> Output {
    let ours = desk.command(line);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit {limit}; exec \"$@\""), "sh"]);
    shell.arg(ours.get_program()).args(ours.get_args());
    shell.current_dir(desk.path("")).output().unwrap()
}

#[rstest]
#[cfg(target_os = "linux")]
#[case("-v 90000", "p32emu rom", 255)]
#[case("-v 900000", "mmix stop.mms", 2)]
#[case("-v 60000", "p32cc empty.c", 1)]
fn a_limit_on_address_space_is_named(#[case] limit: &str, #[case] line: &str, #[case] status: i32) {
    let desk = Desk::with_rom("halt");
    desk.write("stop.mms", " LOC #100\nMain TRAP 0,Halt,0\n");
    desk.write("empty.c", "int main() { return 0; }");
    let output = under_limit(&desk, limit, line);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("ulimit -v"), "{message}");
    assert_eq!(output.status.code(), Some(status));
}

/// The limit on a file's size sends its signal just when the output is half written.
#[rstest]
#[cfg(target_os = "linux")]
#[case("p32cc -o out/program hello.c")]
#[case("p32fs new out/disk")]
#[case("p32fs get disk /bin/sh out")]
fn a_signal_leaves_no_half_written_file(#[case] line: &str) {
    let desk = Desk::new();
    desk.write(
        "hello.c",
        "#include <stdio.h>\nint main() { return printf(\"%d\", 1); }",
    );
    desk.must("p32fs new disk");
    fs::create_dir(desk.path("out")).unwrap();
    assert_eq!(under_limit(&desk, "-f 1", line).status.code(), None);
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 0);
}

#[test]
fn a_damaged_copy_of_a_medium_is_unpacked_again() {
    let desk = Desk::new();
    desk.must("apsim --bundled tar cf root.tar /bin/echo /bin/sh");
    let line = "apsim -u bsd211 --scratch --root root.tar /bin/echo whole";
    for victim in ["", "echo", "metadata.jsonl"] {
        for file in walkdir::WalkDir::new(desk.path("home/oldiron/unpacked-1"))
            .into_iter()
            .flatten()
        {
            if !victim.is_empty() && file.path().to_string_lossy().ends_with(victim) {
                fs::write(file.path(), "cut").unwrap();
            }
        }
        assert_eq!(desk.must(line), "whole\n");
    }
}

#[test]
fn an_empty_personal_disk_is_made_again() {
    let desk = Desk::new();
    fs::create_dir_all(desk.path("home/oldiron/disks")).unwrap();
    desk.write("home/oldiron/disks/p32w.img", "");
    assert!(
        desk.run("p32emu", "expr 6 + 36\n")
            .text()
            .contains("\n42\n")
    );
}

#[rstest]
#[case("mmix-cc", "mmix --debug program")]
#[case("pdp11-cc", "apsim --debug program")]
fn a_signal_at_the_debugger_leaves_the_host_as_it_was(#[case] cc: &str, #[case] line: &str) {
    let desk = Desk::new();
    desk.write("empty.c", "int main() { return 0; }");
    desk.must(&format!("{cc} empty.c -o program"));
    fs::create_dir(desk.path("tmp")).unwrap();
    let mut command = desk.command(line);
    command.env("TMPDIR", desk.path("tmp")).env("TERM", "vt100");
    let mut terminal = Pty::spawn(command);
    terminal.expect("(debug) ");
    kill(terminal.pid(), Signal::SIGTERM).unwrap();
    assert_eq!(terminal.wait().code(), Some(143));
    assert!(terminal.is_restored());
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
}

//! What the emulator does for the stock system: keeping it, scripting it, and looking into it.
use crate::{
    desk::Desk,
    terminals::{Client, address},
};
use nix::sys::signal::{Signal, kill};
use oldiron_terminal::{Pty, Size};
use rstest::rstest;
use std::time::{Duration, Instant};

const PERSONAL: &str = "home/oldiron/disks/p32w.img";

fn log_in(console: &mut Pty) {
    console.expect("login: ");
    console.send("guest\r");
    console.expect("$ ");
}

#[rstest]
#[case::a_command("echo a b | wc -w\n", "2\n$ ")]
#[case::a_login("root\nroot\nid -u\n", "Password: \n")]
#[case::as_windows_saves_it("\u{feff}guest\r\necho one\r\necho two", "one\n$ echo two\ntwo\n$ ")]
#[case::a_reader_is_told_of_the_end("sort\nb\na\n", "b\na\na\nb\n$ ")]
#[case::a_line_waits_for_its_turn(
    "sleep 30; echo slept\necho next\n",
    "slept\n$ echo next\nnext\n$ "
)]
#[case::beside_a_busy_job("while :; do :; done &\necho next\n", "next\n$ ")]
#[case::nothing("", "login: ")]
fn a_script_is_typed_and_then_the_system_shuts_down(#[case] script: &str, #[case] part: &str) {
    let desk = Desk::new();
    let outcome = desk.run("p32emu", script);
    assert!(
        outcome.status == 0 && outcome.text().contains(part),
        "{}{}",
        outcome.text(),
        outcome.stderr
    );
    desk.must(&format!("p32fs fsck {PERSONAL}"));
}

#[rstest]
#[case(None, 0)]
#[case(Some(Signal::SIGTERM), 143)]
#[case(Some(Signal::SIGHUP), 129)]
fn what_a_command_wrote_is_there_next_time(#[case] signal: Option<Signal>, #[case] status: i32) {
    let desk = Desk::new();
    let mut console = desk.on_terminal("p32emu");
    log_in(&mut console);
    // A system that is never idle has no other reason to write it yet.
    console.send("while :; do :; done & echo kept >note\r");
    console.expect("\n$ ");
    match signal {
        Some(signal) => kill(console.pid(), signal).unwrap(),
        None => console.send("\x1d"),
    }
    assert_eq!(console.wait().code(), Some(status));
    desk.must(&format!("p32fs fsck {PERSONAL}"));
    assert!(
        desk.run("p32emu", "cat note\n")
            .text()
            .ends_with("kept\n$ ")
    );
}

#[test]
fn each_caller_gets_a_login_of_their_own() {
    let desk = Desk::new();
    let mut console = desk.on_terminal("p32emu -2 tcp:0");
    let address = address(&mut console);
    for _ in 0..3 {
        let mut client = Client::connect(&address);
        let greeting = client.expect("login: ").escape_ascii().to_string();
        assert!(!greeting.contains("secret"), "{greeting}");
        client.send("guest\r");
        client.expect("$ ");
        client.send("while :; do echo secret; sleep 1; done\r");
        client.expect("\nsecret");
    }
}

#[test]
fn the_system_knows_the_size_of_each_window() {
    let desk = Desk::new();
    let mut console = desk.on_terminal("p32emu -2 tcp:0");
    let address = address(&mut console);
    log_in(&mut console);
    console.send("stty size; until [ \"$(stty size)\" = '50 300' ]; do :; done; echo $((6 * 7))\r");
    console.expect("24 80\r");
    console.resize(Size {
        rows: 50,
        columns: 300,
    });
    console.expect("42\r");

    let telnet_size: &[u8] = b"\xff\xfb\x1f\xff\xfa\x1f\0\x64\0\x1e\xff\xf0";
    for (greeting, size) in [
        (telnet_size, "30 100"),
        (telnet_size, "30 100"),
        (b"", "0 0"),
    ] {
        let mut client = Client::connect(&address);
        client.send(greeting);
        client.expect("login: ");
        client.send("guest\r");
        client.expect("$ ");
        client.send("stty size\r");
        client.expect(format!("\n{size}\r"));
    }
}

#[test]
fn a_person_sleeps_in_real_time_beside_a_busy_job() {
    let desk = Desk::new();
    let mut console = desk.on_terminal("p32emu");
    log_in(&mut console);
    let started = Instant::now();
    console.send("while :; do :; done & sleep 1\r");
    console.expect("\n$ ");
    assert!(started.elapsed() >= Duration::from_millis(950));
}

#[test]
fn a_repeatable_run_repeats() {
    let run = |engine| {
        let desk = Desk::new();
        let mut new = desk.command("p32fs new disk");
        assert!(new.env("P32FS_TIME", "1").status().unwrap().success());
        let line = format!("p32emu -d disk --deterministic --engine {engine}");
        let outcome = desk.run(&line, "root\nroot\nsleep 3; date; ps\nhalt\n");
        (outcome.text(), outcome.stderr)
    };
    let first = run("interp");
    assert!(first.1.starts_with("HALT"), "{first:?}");
    assert_eq!(first, run("auto"));
}

/// A disk with a program, `/tmp/crash`, that catches a signal and then faults in `poke`.
fn with_crash() -> Desk {
    let desk = Desk::new();
    let source = "#include <signal.h>\n#include <unistd.h>
        int total; void count(int number) { total += number; }
        void poke(int *place) { *place = total; }
        int main(void) { int *volatile nowhere = 0; void (*volatile call)(int *) = poke;
            signal(SIGALRM, count); alarm(1); pause(); access(\"/absent\", 0); call(nowhere); return 0; }";
    desk.write("crash.c", source);
    desk.must("p32cc -o crash crash.c");
    desk.must("p32fs new disk");
    desk.must("p32fs put disk crash /tmp/crash --mode 755");
    desk
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        let found = rest.split_once(part);
        found
            .unwrap_or_else(|| panic!("{part:?} is missing from\n{text}"))
            .1
    });
}

#[test]
fn a_programs_calls_signals_faults_and_switches_are_traced() {
    let trace = with_crash()
        .run("p32emu -d disk --strace=crash", "guest\n/tmp/crash a\n")
        .stderr;
    let parts = [
        "execve(\"/tmp/crash\", [\"/tmp/crash\", \"a\"], ",
        "] alarm(1) = 0\n",
        "] pause() = -1 EINTR\n",
        "] --- signal 14 ---\n",
        "] sigreturn() = ?\n",
        "] access(\"/absent\", 0) = -1 ENOENT\n",
        "] --- TLBMISS_W at 0x",
        ", address 0 ---\n",
        " (sh) ---\n",
    ];
    assert_in_order(&trace, &parts);
    assert!(!trace.contains("read("), "{trace}");
}

#[test]
fn the_debugger_finds_the_names_of_the_kernel_and_of_programs() {
    let desk = with_crash();
    let mut console = desk.on_terminal("p32emu -d disk --deterministic --debug");
    let mut obey = |command: &str, reply: &str| {
        console.expect("(debug) ");
        console.send(format!("{command}\r"));
        if command == "continue " {
            log_in(&mut console);
            console.send("/tmp/crash\r");
        }
        console.expect(reply)
    };
    obey("break start_clock", "Breakpoint 1");
    obey("continue", "<start_clock>:");
    obey("continue ", "is about to die: TLBMISS_W");
    assert_in_order(&obey("backtrace", " in main("), &["#0", " in poke(", "#1"]);
    obey("print *total", "14.");
    obey("quit", "\n");
    assert_eq!(console.wait().code(), Some(0));
    desk.must("p32fs fsck disk");
}

#[test]
fn the_profile_has_the_kernel_and_each_program() {
    let desk = with_crash();
    desk.run("p32emu -d disk --profile table", "guest\n/tmp/crash\n");
    let table = desk.read("table");
    for row in [
        ["supervisor", "start_clock"],
        ["crash", "count"],
        ["sh", "main"],
    ] {
        let is_row = |line: &str| {
            row.iter()
                .all(|word| line.split_whitespace().any(|found| found == *word))
        };
        assert!(table.lines().any(is_row), "{row:?} is not in\n{table}");
    }
}

#[test]
fn a_recording_replays_and_leaves_the_personal_system_alone() {
    let desk = Desk::new();
    let mut console = desk.on_terminal("p32emu --record new.transcript");
    log_in(&mut console);
    console.send("expr 6 + 7\r");
    console.expect("\n$ ");
    console.send("\x1d");
    assert_eq!(console.wait().code(), Some(0), "{}", console.printed());
    assert!(
        desk.read("new.transcript")
            .contains("$ >>> expr 6 + 7\n13\n")
    );
    desk.must("p32emu --transcript new.transcript");
    assert!(!desk.path(PERSONAL).exists());
}

#[test]
fn a_transcript_that_damages_the_stock_disk_fails() {
    let desk = Desk::new();
    let spoil_inodes = "dd if=/bin/sh of=/dev/disk bs=1024 seek=20 count=4";
    let lines =
        format!("oldiron transcript 1\n@run p32emu\n>>> root\n>>> root\n>>> {spoil_inodes}\n");
    desk.write("bad.transcript", lines);
    let outcome = desk.run("p32emu --transcript bad.transcript --bless", "");
    assert!(
        outcome.status == 1 && outcome.text().contains("its disk is damaged"),
        "{}",
        outcome.text()
    );
}

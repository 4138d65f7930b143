//! The console, with a small machine running on a real pty.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::sys::termios::LocalFlags;
use oldiron_terminal::{Event, Pty, Size, Terminal, catch_signals};
use rstest::rstest;

/// Reports each event, and obeys a few keys.
#[test]
#[ignore = "not a test: the program that the others run on a pty"]
fn machine() {
    let Ok(role) = std::env::var("MACHINE_ROLE") else {
        return;
    };
    let console = Terminal::console().unwrap().unwrap();
    let say = |text: &str| assert_eq!(console.write(text.as_bytes()), text.len());
    if role == "print" {
        return say("just\r\noutput\r\n");
    }
    if role == "catch" {
        catch_signals(|signal| println!("caught {signal:?}")).unwrap();
    }
    let wakeups = console.wakeups();
    console.start_input();
    for () in wakeups {
        while let Some(event) = console.next_event(1) {
            match &event {
                Event::Quit | Event::HungUp => return,
                Event::Input(key) => match key[0] {
                    b'P' => panic!("as asked"),
                    b'A' => std::process::abort(),
                    b'X' => std::process::exit(3),
                    b'L' => say("bare\nfull\r\n\r."),
                    b'F' => flood(&console),
                    b'S' => {
                        say("stuck");
                        std::thread::sleep(Duration::MAX);
                    }
                    key => say(&format!("[{key}]")),
                },
                _ => say(&format!("{event:?}\r\n")),
            }
        }
    }
}

fn flood_text() -> String {
    (0..100_000)
        .map(|number| format!("{number}\r\n"))
        .collect::<String>()
        + "end"
}

fn flood(console: &Terminal) {
    let text = flood_text();
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        rest = &rest[console.write(rest)..];
        assert!(console.drain(Duration::ZERO));
    }
}

/// Runs a shell script in which `"$@"` is the machine.
fn in_shell(role: &str, script: &str) -> Pty {
    let mut command = Command::new("sh");
    command
        .args(["-c", &format!("ulimit -c 0; {script}"), "sh"])
        .arg(std::env::current_exe().unwrap());
    command
        .args(["--ignored", "--nocapture", "machine"])
        .env("MACHINE_ROLE", role);
    Pty::spawn(command)
}

fn started(role: &str, script: &str) -> Pty {
    let mut pty = in_shell(role, script);
    pty.expect("Resized(Size { rows: 24, columns: 80 })\r\n");
    assert!(
        !pty.termios()
            .local_flags
            .intersects(LocalFlags::ICANON | LocalFlags::ECHO | LocalFlags::ISIG)
    );
    pty
}

fn interactive() -> Pty {
    started("read", r#"exec "$@""#)
}

#[rstest]
#[case::escape("\x1dq", Some(0))]
#[case::panic("P", Some(101))]
#[case::exit("X", Some(3))]
#[case::abort("A", None)]
fn restored_on_exit(#[case] keys: &str, #[case] code: Option<i32>) {
    let mut pty = interactive();
    pty.send(keys);
    assert_eq!(pty.wait().code(), code);
    assert!(pty.is_restored());
}

#[rstest]
fn restored_on_signals(
    #[values(Signal::SIGTERM, Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT)] signal: Signal,
) {
    let mut pty = interactive();
    kill(pty.pid(), signal).unwrap();
    assert_eq!(pty.wait().signal(), Some(signal as i32));
    assert!(pty.is_restored());
}

#[test]
fn signals_can_be_caught_or_stay_ignored() {
    let mut pty = started("catch", r#"trap '' HUP; exec "$@""#);
    kill(pty.pid(), Signal::SIGHUP).unwrap();
    kill(pty.pid(), Signal::SIGTERM).unwrap();
    assert_eq!(pty.expect("\n"), "caught Terminate\r\n");
}

#[test]
fn the_escape_ends_a_stuck_machine() {
    let mut pty = interactive();
    pty.send("S");
    pty.expect("stuck");
    pty.send("\x1dq");
    assert_eq!(pty.wait().code(), Some(130));
    assert!(pty.is_restored());
}

/// Repeated, since the thread that takes SIGCONT varies, and may be the one still in a handler.
#[rstest]
fn restored_while_suspended(#[values(1, 2, 3, 4, 5, 6)] _attempt: u8) {
    let mut pty = started("read", r#"set -m; "$@"; echo stopped; read line; fg"#);
    pty.send("\x1dz");
    pty.expect("stopped");
    assert!(pty.is_restored());
    pty.send("\r");
    pty.until("raw mode", |pty| (!pty.is_restored()).then_some(()));
    pty.send("\x03");
    pty.expect("[3]");
}

#[test]
fn bytes_pass_unchanged() {
    let mut pty = interactive();
    pty.send(b"\x03\r\n\x13\xff\x1d\x1d\x1daL");
    assert_eq!(
        pty.expect("."),
        "[3][13][10][19][255][29][29][97]bare\nfull\r\n\r."
    );
    pty.send("F");
    assert!(pty.expect("end") == flood_text());
    pty.resize(Size {
        rows: 50,
        columns: 132,
    });
    pty.expect("rows: 50, columns: 132");
}

#[rstest]
fn any_stream_may_be_the_terminal(
    #[values("</dev/null 2>/dev/null", ">/dev/null 2>&1", "</dev/null >/dev/null")] others: &str,
) {
    let mut pty = started("read", &format!(r#"exec "$@" {others}"#));
    pty.send("a");
    pty.expect("[97]");
}

#[rstest]
#[case::foreground(r#""$@""#)]
#[case::background(r#"set -m; "$@" & wait"#)]
fn mere_output_leaves_the_terminal_alone(#[case] run: &str) {
    let mut pty = in_shell(
        "print",
        &format!("read go; {run}; read line; echo \"got $line\""),
    );
    pty.send("\rtyped ahead\r");
    pty.expect("just\r\noutput\r\n");
    pty.expect("got typed ahead");
}

#[test]
#[should_panic(expected = "while waiting for \"absent\"; it printed:\npresent")]
fn the_driver_shows_what_was_printed() {
    in_shell("", "echo present").expect("absent");
}

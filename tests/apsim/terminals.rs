//! More terminals, over real sockets and ptys. The rest of logging in is in `tests/logins`.
use crate::guest::Guest;
use oldiron_terminal::{Pty, Size};
use rstest::rstest;
use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    process::Command,
    time::Duration,
};

/// A system with a login on its console, and where its second terminal is.
fn boot(guest: &Guest, endpoint: &str) -> (Pty, String) {
    let mut console = guest.on_pty(&["-2", endpoint]);
    console.expect("terminal 2 is at ");
    let place = console.expect("\n").trim().to_owned();
    console.expect("login: ");
    (console, place)
}

fn step(terminal: &mut Pty, keys: &str, text: &str) -> String {
    terminal.send(keys);
    terminal.expect(text)
}

/// Types `keys` on a socket, and returns what is printed up to `text`.
#[track_caller]
fn converse(mut line: impl Read + Write, keys: &str, text: &str) -> String {
    line.write_all(keys.as_bytes()).unwrap();
    let (mut printed, mut byte) = (String::new(), [0]);
    while !printed.ends_with(text) {
        let read = line.read_exact(&mut byte);
        assert!(read.is_ok(), "{read:?} before {text:?} in {printed:?}");
        printed.push(byte[0].into());
    }
    printed
}

fn call(address: &str) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream
        .set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    stream
}

#[test]
#[cfg_attr(not(vintage), ignore = "needs the genuine roots")]
fn two_users_share_one_system() {
    let guest = Guest::genuine("v7");
    let (mut console, address) = boot(&guest, "tcp:0");
    step(&mut console, "bin\r", "$ ");
    step(
        &mut console,
        "echo secret >/tmp/mine; chmod 600 /tmp/mine\r",
        "$ ",
    );

    let remote = call(&address);
    converse(&remote, "", "login: ");
    converse(&remote, "sys\r\n", "$ ");
    let printed = converse(&remote, "who; cat /tmp/mine; ls /host\r\0", "$ ");
    for text in [
        "bin      console",
        "sys      tty00",
        "cat: can't open /tmp/mine",
        "/host not found",
    ] {
        assert!(printed.contains(text), "no {text:?} in {printed:?}");
    }
    converse(&remote, "echo hello, bin | write bin\r\n", "$ ");
    console.expect("Message from sys tty00");
    console.expect("hello, bin");

    // A client that has stopped reading holds up nobody else.
    let flood = "trap 'echo hung up >/dev/console; exit' 1; echo on >/dev/console; cat /dev/zero\r";
    converse(&remote, flood, "zero");
    console.expect("on");
    assert!(step(&mut console, "cat /tmp/mine\r", "$ ").contains("secret"));
    drop(remote);
    console.expect("hung up");
    converse(&call(&address), "", "login: ");

    console.send("\x1dq");
    assert!(console.wait().success() && console.is_restored());
}

#[test]
#[cfg_attr(not(vintage), ignore = "needs the genuine roots")]
fn telnet_gets_one_echo_and_its_window_size() {
    if oldiron_terminal::host_lacks(&["telnet"]) {
        return;
    }
    let guest = Guest::genuine("bsd211");
    let (_console, address) = boot(&guest, "tcp:0");
    let mut command = Command::new("telnet");
    command.args(address.split(':'));
    let mut telnet = Pty::spawn(command);
    telnet.expect("login: ");
    telnet.until("character mode", |pty| (!pty.is_restored()).then_some(()));
    step(&mut telnet, "root\r", "# ");
    assert_eq!(
        step(&mut telnet, "stty size\r", "# "),
        "stty size\r\n24 80\r\n# "
    );
    telnet.resize(Size {
        rows: 50,
        columns: 132,
    });
    assert!((0..1000).any(|_| step(&mut telnet, "stty size\r", "# ").contains("50 132")));
}

#[test]
#[cfg_attr(not(vintage), ignore = "needs the genuine roots")]
fn a_pty_offers_a_login() {
    let guest = Guest::genuine("v7");
    let (_console, path) = boot(&guest, "pty");
    let relay = "exec 3<>\"$1\"; cat <&3 & exec cat >&3";
    let mut command = Command::new("/bin/sh");
    command.args(["-c", relay, "sh", &path]);
    let mut client = Pty::spawn(command);
    client.expect("login: ");
    step(&mut client, "bin\r", "$ ");
    step(&mut client, "tty\r", "/dev/tty00");
}

#[test]
fn a_busy_port_and_a_missing_login_are_clear_errors() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let busy = format!("tcp:{}", taken.local_addr().unwrap().port());
    for (endpoint, message) in [
        (&*busy, "the port is in use"),
        ("tcp:0", "the root has no /bin/login"),
    ] {
        let run = Guest::empty("v7").run(&["-2", endpoint]);
        assert!(run.status == 2 && run.stderr.contains(message), "{run:?}");
    }
}

/// No thread so much as wakes, which is far under 1% of a core.
#[cfg(target_os = "linux")]
#[rstest]
#[cfg_attr(not(vintage), ignore = "needs the genuine roots")]
fn an_idle_system_does_not_run(#[values("v7", "bsd211")] universe: &str) {
    let guest = Guest::genuine(universe);
    let (console, address) = boot(&guest, "tcp:0");
    let remote = call(&address);
    converse(&remote, "", "login: ");
    let run_times = || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", console.pid())).unwrap();
        let read =
            |thread: std::fs::DirEntry| std::fs::read_to_string(thread.path().join("status")).ok();
        let statuses: String = threads.flatten().filter_map(read).collect();
        let switches = statuses
            .lines()
            .filter(|line| line.contains("ctxt_switches"));
        switches.collect::<String>()
    };
    let is_still = |_| {
        let before = run_times();
        std::thread::sleep(Duration::from_millis(500));
        run_times() == before
    };
    assert!((0..20).any(is_still));
}

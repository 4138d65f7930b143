//! TCP, pty and scripted terminals.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::OpenOptionsExt;
use std::time::Duration;

use crossbeam_channel::Receiver;
use oldiron_terminal::{Endpoint, Event, Pty, Size, Terminal};
use rstest::rstest;

const PATIENCE: Duration = Duration::from_secs(30);
const GREETING: &[u8] = b"\xff\xfb\x01\xff\xfb\x03\xff\xfd\x1f\r\x1b[K";
const AGREEMENT: &[u8] = b"\xff\xfd\x01\xff\xfd\x03\xff\xfb\x1f";

struct Machine {
    terminal: Terminal,
    wakeups: Receiver<()>,
}

impl Machine {
    fn on(endpoint: &str) -> Self {
        let terminal = Terminal::open(&endpoint.parse().unwrap()).unwrap();
        Self {
            wakeups: terminal.wakeups(),
            terminal,
        }
    }

    fn event(&self, room: usize) -> Event {
        loop {
            match self.terminal.next_event(room) {
                Some(event) => return event,
                None => self.wakeups.recv_timeout(PATIENCE).unwrap(),
            }
        }
    }

    fn expect_input(&self, expected: &[u8]) {
        let mut typed = Vec::new();
        while typed.len() < expected.len() {
            if let Event::Input(bytes) = self.event(4096) {
                typed.extend(bytes);
            }
        }
        assert_eq!(typed, expected);
    }

    fn dial(&self) -> TcpStream {
        let client = TcpStream::connect(self.terminal.name()).unwrap();
        client.set_read_timeout(Some(PATIENCE)).unwrap();
        client
    }

    fn client(&self) -> TcpStream {
        let mut client = self.dial();
        expect(&mut client, GREETING);
        assert_eq!(self.event(1), Event::Connected);
        client
    }
}

fn expect(client: &mut impl Read, expected: &[u8]) {
    let mut received = vec![0; expected.len()];
    client.read_exact(&mut received).unwrap();
    assert_eq!(
        received.escape_ascii().to_string(),
        expected.escape_ascii().to_string()
    );
}

#[rstest]
#[case("tcp:2323", Some("127.0.0.1:2323"))]
#[case("tcp:localhost:23", Some("127.0.0.1:23"))]
#[case("tcp:0.0.0.0:23", Some("0.0.0.0:23"))]
#[case("tcp:[::1]:23", Some("[::1]:23"))]
#[case("tcp:65536", None)]
#[case("tcp::23", None)]
#[case("2323", None)]
fn endpoints(#[case] text: &str, #[case] address: Option<&str>) {
    assert_eq!(
        text.parse().ok(),
        address.map(|address| Endpoint::Tcp(address.parse().unwrap()))
    );
}

#[rstest]
#[case::cr_lf(true, b"a\r\nb\r\0c\n", b"a\rb\rc\n")]
#[case::doubled_iac(true, b"\xff\xffx", b"\xffx")]
#[case::commands(true, b"\xff\xf1\xff\xf4\xff\xfa\x18\0vt100\xff\xf0x", b"\x03x")]
#[case::nc(false, b"a\nb\n", b"a\rb\r")]
#[case::nc_crlf(false, b"a\r\nb\r\n", b"a\rb\r")]
#[case::nc_raw(false, b"a\r\x03\n", b"a\r\x03\n")]
fn typing(#[case] is_telnet: bool, #[case] sent: &[u8], #[case] typed: &[u8]) {
    let machine = Machine::on("tcp:0");
    let mut client = machine.client();
    client
        .write_all(&[if is_telnet { AGREEMENT } else { b"" }, sent].concat())
        .unwrap();
    machine.expect_input(typed);
}

#[test]
fn telnet_reports_its_size_and_gets_escaped_output() {
    let machine = Machine::on("tcp:0");
    let mut client = machine.client();
    client
        .write_all(
            &[
                AGREEMENT,
                b"\xff\xfd\x05\xff\xfa\x1f\0\xff\xff\0\x32\xff\xf0",
            ]
            .concat(),
        )
        .unwrap();
    assert_eq!(
        machine.event(1),
        Event::Resized(Size {
            rows: 50,
            columns: 255
        })
    );
    machine.terminal.write(b"\xff\ra\r\n");
    expect(&mut client, b"\xff\xfc\x05\xff\xff\r\0a\r\n");
}

#[rstest]
#[case::echoed(b"Log\r\n$ ", b"$ ")]
#[case::not_echoed(b"\r\n$ ", b"\r\n$ ")]
#[case::alike_at_first(b"Login incorrect", b"Login incorrect")]
#[case::alike_to_the_end(b"Lo", b"Lo")]
fn nc_is_spared_a_second_echo(#[case] output: &[u8], #[case] shown: &[u8]) {
    let machine = Machine::on("tcp:0");
    let mut client = machine.client();
    client.write_all(b"Log\n").unwrap();
    machine.expect_input(b"Log\r");
    output
        .chunks(1)
        .for_each(|byte| assert_eq!(machine.terminal.write(byte), 1));
    expect(&mut client, shown);
}

#[rstest]
#[case("telnet", true)]
#[case("nc", false)]
fn real_clients_show_one_echo(#[case] client: &str, #[case] is_telnet: bool) {
    if oldiron_terminal::host_lacks(&[client]) {
        return;
    }
    let machine = Machine::on("tcp:0");
    machine.terminal.write(b"login: ");
    let mut command = std::process::Command::new(client);
    command.args(machine.terminal.name().split(':'));
    let mut user = Pty::spawn(command);
    user.expect("login: ");
    assert_eq!(machine.event(1), Event::Connected);
    if is_telnet {
        assert_eq!(machine.event(1), Event::Resized(Size::STANDARD));
        user.resize(Size {
            rows: 40,
            columns: 255,
        });
        assert_eq!(
            machine.event(1),
            Event::Resized(Size {
                rows: 40,
                columns: 255
            })
        );
        user.send("\x03\x1a\x7f\x04\x13\x11");
        machine.expect_input(b"\x03\x1a\x7f\x04\x13\x11");
    }
    user.send("rené\r");
    machine.expect_input("rené\r".as_bytes());
    machine.terminal.write("rené\r\n$ ".as_bytes());
    assert_eq!(user.expect("$ "), "rené\r\n$ ");
    drop(user);
    assert_eq!(machine.event(1), Event::HungUp);
}

#[test]
fn clients_take_turns() {
    let machine = Machine::on("tcp:0");
    machine.terminal.write(b"login: ");
    let mut first = machine.client();
    expect(&mut first, b"login: ");
    let refusal = std::io::read_to_string(machine.dial()).unwrap();
    assert!(refusal.contains("busy"), "{refusal}");

    first.write_all(b"never read").unwrap();
    drop(first);
    let mut second = machine.dial();
    expect(&mut second, GREETING);
    machine.terminal.write(b"meant for the first");
    assert_eq!(
        [machine.event(0), machine.event(99)],
        [Event::HungUp, Event::Connected]
    );
    machine.terminal.write(b"goodbye");
    machine.terminal.disconnect();
    assert_eq!(std::io::read_to_string(second).unwrap(), "goodbye");
    assert_eq!(machine.event(99), Event::HungUp);
}

#[test]
fn a_client_that_stops_reading_only_shortens_writes() {
    let machine = Machine::on("tcp:0");
    let client = machine.client();
    let mut written = 0;
    while machine.terminal.drain(Duration::from_millis(200)) {
        written += machine.terminal.write(&[b'x'; 100_000]);
    }
    written += machine.terminal.write(&[b'x'; 100_000]);
    while machine.terminal.next_event(1).is_some() {}
    assert_eq!(machine.terminal.write(b"x"), 0);
    expect(&mut &client, &vec![b'x'; written]);
    assert_eq!(machine.event(1), Event::Writable);
}

#[test]
fn a_flood_of_input_waits_and_is_not_lost() {
    let machine = Machine::on("tcp:0");
    let mut client = machine.client();
    let text = "0123456789".repeat(500_000);
    std::thread::scope(|scope| {
        scope.spawn(|| client.write_all(text.as_bytes()).unwrap());
        machine.expect_input(text.as_bytes());
    });
}

#[test]
fn an_unattended_line_takes_everything_and_keeps_the_end() {
    let machine = Machine::on("tcp:0");
    assert_eq!(machine.terminal.write(&vec![b'x'; 1 << 20]), 1 << 20);
    machine.terminal.write(b"login: ");
    assert!(!machine.terminal.drain(PATIENCE));
    let client = machine.client();
    machine.terminal.disconnect();
    let shown = std::io::read_to_string(client).unwrap();
    assert!(shown.len() <= 1 << 16 && shown.ends_with("xlogin: "));
}

#[test]
fn a_busy_port_is_named() {
    let first = Machine::on("tcp:0");
    let address = first.terminal.name();
    let error = Terminal::open(&format!("tcp:{address}").parse().unwrap())
        .err()
        .unwrap()
        .to_string();
    assert!(
        error.contains(address) && error.contains("in use"),
        "{error}"
    );
}

#[test]
fn a_pty_serves_one_client_after_another() {
    let machine = Machine::on("pty");
    for _ in 0..2 {
        machine.terminal.write(b"login: \n");
        let mut options = std::fs::File::options();
        let mut client = options
            .read(true)
            .write(true)
            .custom_flags(libc::O_NOCTTY)
            .open(machine.terminal.name())
            .unwrap();
        expect(&mut client, b"login: \n");
        client.write_all(b"root\r\x03").unwrap();
        assert_eq!(machine.event(1), Event::Connected);
        machine.expect_input(b"root\r\x03");
        machine.terminal.write(b"bye");
        assert!(!machine.terminal.drain(Duration::from_millis(50)));
        expect(&mut client, b"bye");
        assert!(machine.terminal.drain(PATIENCE));
        drop(client);
        assert_eq!(machine.event(1), Event::HungUp);
    }
}

#[test]
fn a_script_works_without_threads() {
    let (terminal, script) = Terminal::scripted();
    let wakeups = terminal.wakeups();
    wakeups.recv().unwrap();
    script.send(b"abc");
    assert!(wakeups.try_recv().is_ok());
    assert_eq!(terminal.next_event(2), Some(Event::Input(b"ab".into())));
    let taken = terminal.write(&[0; 100_000]);
    assert_eq!(script.take_output().len(), taken);
    script.hang_up();
    script.send(b"d");
    let events: Vec<_> = [0, 0, 9, 9]
        .into_iter()
        .filter_map(|room| terminal.next_event(room))
        .collect();
    assert_eq!(
        events,
        [
            Event::Writable,
            Event::HungUp,
            Event::Connected,
            Event::Input(b"d".into())
        ]
    );
}

//! Bare programs on live terminals.
use crate::desk::{Desk, PATIENCE};
use nix::sys::signal::{Signal, kill};
use oldiron_terminal::Pty;
use rstest::rstest;
use std::{
    io::{Read, Write},
    net::TcpStream,
    time::{Duration, Instant},
};

pub struct Client(TcpStream);

/// The address that the emulator says its next terminal is at.
pub fn address(console: &mut Pty) -> String {
    console.expect(" is at ");
    console.expect("\n").trim().into()
}

impl Client {
    pub fn connect(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(stream)
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.write_all(bytes.as_ref()).unwrap();
    }

    /// Gives what came up to the end of `wanted`.
    #[track_caller]
    pub fn expect(&mut self, wanted: impl AsRef<[u8]>) -> Vec<u8> {
        let (mut heard, mut byte) = (Vec::new(), [0]);
        while !heard.ends_with(wanted.as_ref()) {
            let result = self.0.read_exact(&mut byte);
            assert!(result.is_ok(), "{result:?} after {}", heard.escape_ascii());
            heard.extend(byte);
        }
        heard
    }
}

/// Greets UART 0 with `0` and `other` with `1`, then passes what each hears to the other, asleep in
/// between. A full stop on `other` halts it with status 7.
fn relay(other: u32) -> String {
    format!(
        "li r2, 0xFFFFFF00 | li r3, {other} | li r1, '0' | sb r1, 0(r2) | li r1, '1' | sb r1, 0(r3)
        li r1, 1 | sb r1, 1(r2) | sb r1, 1(r3) | li r1, 12 | mtcr IMASK, r1
        idle: wait | lbu r1, 5(r2) | andi r1, r1, 1 | beqz r1, other | lbu r1, 0(r2) | sb r1, 0(r3)
        other: lbu r1, 5(r3) | andi r1, r1, 1 | beqz r1, idle | lbu r1, 0(r3) | sb r1, 0(r2)
        xori r1, r1, '.' | bnez r1, idle | li r1, 7 | halt"
    )
}

#[rstest]
#[case("-2", 0xFFFF_FF08, "interp")]
#[case("-2", 0xFFFF_FF08, "jit")]
#[case("-3", 0xFFFF_FF30, "auto")]
#[case("-4", 0xFFFF_FF38, "auto")]
fn a_disk_boots_to_a_program_on_two_uarts(
    #[case] option: &str,
    #[case] uart: u32,
    #[case] engine: &str,
) {
    let desk = Desk::new();
    desk.make_boot_disk(&relay(uart));
    let mut console = desk.on_terminal(&format!("p32emu --engine {engine} -d disk {option} tcp:0"));
    let address = address(&mut console);
    console.expect("0");
    let mut client = Client::connect(&address);
    client.expect("1");
    console.send("to the client");
    client.expect("to the client");
    client.send("to the console.");
    console.expect("to the console.\r\nHALT");
    assert_eq!(console.wait().code(), Some(7));
    assert!(console.is_restored());
}

#[test]
fn the_originals_tcp_line_is_raw_and_keeps_nothing_for_a_late_client() {
    let desk = Desk::with_rom(&relay(0xFFFF_FF08));
    let mut console = desk.on_terminal("p32emu -T 0 rom");
    let address = address(&mut console);
    console.expect("0");
    let mut client = Client::connect(&address);
    client.send(b"\xff\xfb\x01here");
    console.expect("\x01here");
    console.send(b"\xff\r!");
    assert_eq!(client.expect("!"), b"\xff\r!");
}

/// Prints `R`, and at each modem-status interrupt the MSR's two digits. A ring halts it.
const MODEM_WATCHER: &str = "li r1, 8 | sb r1, 0xFFFFFF01(r0) | sb r1, 0xFFFFFF09(r0) | li r1, 12
    mtcr IMASK, r1 | li r1, 'R' | sb r1, 0xFFFFFF00(r0)
    idle: wait | lbu r1, 0xFFFFFF06(r0) | andi r1, r1, 4 | bnez r1, off
    lbu r1, 0xFFFFFF0A(r0) | bnez r1, idle | lbu r1, 0xFFFFFF0E(r0)
    srli r2, r1, 4 | lbu r2, digits(r2) | sb r2, 0xFFFFFF00(r0)
    andi r2, r1, 15 | lbu r2, digits(r2) | sb r2, 0xFFFFFF00(r0) | jmp idle
    off: li r1, 1 | sb r1, 0xFFFFEF02(r0) | li r1, 0xE0 | sb r1, 0xFFFFEF06(r0) | li r1, 0x30
    sb r1, 0xFFFFEF07(r0) | li r1, 0x2121 | li r2, 256
    pour: sh r1, 0xFFFFEF00(r0) | addi r2, r2, -1 | bnez r2, pour | halt
    digits: .ascii \"0123456789ABCDEF\"";

#[rstest]
#[case(None, 0)]
#[case(Some(Signal::SIGTERM), 143)]
#[case(Some(Signal::SIGHUP), 129)]
fn a_guest_that_asks_hears_of_callers_and_of_quitting(
    #[case] signal: Option<Signal>,
    #[case] status: i32,
) {
    let desk = Desk::with_rom(MODEM_WATCHER);
    desk.write("disk", [0; 512]);
    let mut console = desk.on_terminal("p32emu -d disk -2 tcp:0 rom");
    let address = address(&mut console);
    console.expect("R");
    for _ in 0..2 {
        let client = Client::connect(&address);
        assert_eq!(console.expect("B8"), "B8");
        drop(client);
        assert_eq!(console.expect("38"), "38");
    }
    match signal {
        Some(signal) => kill(console.pid(), signal).unwrap(),
        None => console.send("\x1d"),
    }
    assert_eq!(console.wait().code(), Some(status));
    assert_eq!(desk.read("disk"), "!".repeat(512));
    assert!(console.is_restored());
}

/// Echoes by interrupt, and prints `!` at every 25th tick of a 50 Hz timer.
const HALF_SECONDS: &str = "la r1, handler | mtcr VBR, r1 | li r1, 20000 | sw r1, 0xFFFFFF10(r0)
    sw r1, 0xFFFFFF14(r0) | li r2, 3 | sw r2, 0xFFFFFF18(r0) | li r1, 1 | sb r1, 0xFFFFFF01(r0)
    li r1, 5 | mtcr IMASK, r1 | mtcr STATUS, r2 | jmp main
    handler: mfcr r1, CAUSE | andi r1, r1, 2 | bnez r1, key | sw r2, 0xFFFFFF18(r0) | addi r3, r3, 1
    slti r1, r3, 25 | bnez r1, done | li r3, 0 | li r1, '!' | sb r1, 0xFFFFFF00(r0) | done: rte
    key: lbu r1, 0xFFFFFF00(r0) | sb r1, 0xFFFFFF00(r0) | rte | main:";

#[rstest]
fn a_person_sees_real_time_and_is_heard(#[values("wait | jmp main", "jmp main")] main: &str) {
    let desk = Desk::with_rom(&format!("{HALF_SECONDS} | {main}"));
    let started = Instant::now();
    let mut console = desk.on_terminal("p32emu rom");
    console.expect("!");
    assert!(started.elapsed() >= Duration::from_millis(500));
    console.send("key");
    console.expect("y");
    console.send("\x1d");
    assert_eq!(console.wait().code(), Some(0));
}

#[rstest]
#[case::by_wait(&relay(0xFFFF_FF08))]
#[case::by_polling(crate::command_line::ECHO)]
fn a_guest_that_waits_for_a_key_runs_hardly_at_all(#[case] rom: &str) {
    let desk = Desk::with_rom(rom);
    let mut console = desk.on_terminal("p32emu --stats-json stats rom");
    console.until("raw mode", |pty| (!pty.is_restored()).then_some(()));
    std::thread::sleep(Duration::from_millis(300));
    console.send("\x1d");
    console.wait();
    let statistics: serde_json::Value = serde_json::from_str(&desk.read("stats")).unwrap();
    assert!(
        statistics["instructions"].as_u64().unwrap() < 50_000,
        "{statistics}"
    );
}

#[test]
fn real_speed_is_three_million_cycles_a_second() {
    let desk = Desk::with_rom("jmp .");
    let started = Instant::now();
    assert_eq!(
        desk.run("p32emu --speed real -l 300000 rom", "").status,
        255
    );
    assert!(started.elapsed() >= Duration::from_millis(290));
}

//! The built-in ROM: its commands, and booting.
use crate::desk::{Desk, assemble};
use oldiron_p32w::{Config, Cpu};
use oldiron_p32w_board::{Machine, Pause, Start, monitor};
use rstest::rstest;

/// What the monitor prints for some input, between its first prompt and its last.
fn replies(desk: &Desk, options: &str, input: &str) -> String {
    let outcome = desk.run(&format!("p32emu {options}"), format!("{input}q\n"));
    assert_eq!(outcome.status, 0, "{outcome:?}");
    let text = outcome
        .text()
        .replacen("\nP32W monitor -- ? for help\n> ", "", 1);
    text.strip_suffix("> q\n").unwrap().into()
}

/// A disk of 700 sectors, whose header has these words, and whose last sector starts with 5EC7.
fn disk(header: [u32; 4], program: &str) -> Desk {
    let mut image: Vec<u8> = header.into_iter().flat_map(u32::to_le_bytes).collect();
    image.resize(512, 0);
    image.extend(assemble(program));
    image.resize(700 * 512, 0);
    image[699 * 512..][..2].copy_from_slice(&[0xC7, 0x5E]);
    let desk = Desk::new();
    desk.write("disk", image);
    desk
}

const MAGIC: u32 = 0x4232_3350;

#[rstest]
#[case("m 100000 dEadBeef\n", "00100000 = DEADBEEF\n")]
#[case("d 100000\n", "00100000: 00000000 00000000 00000000 00000000\n")]
#[case(
    "d 100000 11\n",
    "00100000: 00000000 00000000 00000000 00000000\n00100010: 00000000\n"
)]
#[case("  d\t100000 4\r\n", "00100000: 00000000\n")]
#[case("l 2BB 1 100000\n", "loaded 00000001 sectors at 00100000\n")]
#[case("l 2BB 2 100000\n", "disk error 00000051\n")]
#[case(
    "b\n",
    "loaded 00000001 sectors at 00100000\nentry 00100004\nreturned 0000002A\n"
)]
#[case("m 100000\n", "syntax? (? for help)\n")]
#[case("g\n", "syntax? (? for help)\n")]
#[case("z\n", "?\n")]
#[case("\n", "")]
fn a_command_has_its_reply(#[case] line: &str, #[case] reply: &str) {
    let desk = disk([MAGIC, 1, 0x10_0000, 0x10_0004], "halt | li r1, 42 | ret");
    let echo = line.replace('\r', "");
    assert_eq!(replies(&desk, "--monitor -d disk", line), echo + reply);
}

#[rstest]
#[case("m 100000 64000000\ng 100000\n", "returned 00100000\n")]
#[case(
    "m 100000 74000000\ng 100000\n",
    "exception, CAUSE 00000006 EPC 00100000 BADADDR 00000000\n"
)]
#[case(
    "\x08m 100000 123\x7f\x084\n",
    "123\x08 \x08\x08 \x084\n00100000 = 00000014\n"
)]
#[case(&format!("m 100000 {}12\n", "0".repeat(116)), "01\n00100000 = 00000001\n")]
#[case("?\n", "Numbers are hexadecimal.\n")]
fn a_conversation_ends_with(#[case] input: &str, #[case] ending: &str) {
    let desk = Desk::new();
    desk.write("blank", []);
    let text = replies(&desk, "--monitor -d blank", input);
    assert!(text.ends_with(ending), "{text}");
}

#[rstest]
#[case([0, 1, 0x10_0000, 0x10_0000], "not a boot disk\n")]
#[case([MAGIC, 0, 0x10_0000, 0x10_0000], "not a boot disk\n")]
#[case([MAGIC, 700, 0x10_0000, 0x10_0000], "disk error 00000051\n")]
#[case([MAGIC, 1, 0x1000, 0x1000], "disk error 00000058\n")]
fn a_disk_that_does_not_boot_leaves_the_prompt(#[case] header: [u32; 4], #[case] message: &str) {
    let outcome = disk(header, "halt").run("p32emu -d disk", "q\n");
    let text = outcome.text();
    assert!(
        text.starts_with(message) && text.ends_with("> q\n"),
        "{text}"
    );
}

/// The program halts with the value in question.
#[rstest]
#[case("mov r1, sp", 0x001F_FBFC)]
#[case("mfcr r1, STATUS", 1)]
#[case("mfcr r1, IMASK", 0)]
#[case("mfcr r1, IPEND", 0)]
#[case("mfcr r1, VBR | sltu r1, r0, r1", 1)]
#[case("lw r1, 0xFFFFFF18(r0)", 0)]
#[case("lbu r1, 0xFFFFFF01(r0)", 0)]
#[case("lbu r1, 0xFFFFFF02(r0)", 0xC1)]
#[case("lbu r1, 0xFFFFFF03(r0)", 3)]
#[case("li r1, 0x1FF800 | lw r1, 0(r1)", MAGIC)]
#[case("li r1, 0x300000 + 698 * 512 | lw r1, 0(r1)", 0x5EC7)]
fn a_booted_program_is_handed(#[case] look: &str, #[case] value: u32) {
    let desk = disk(
        [MAGIC, 699, 0x30_0000, 0x30_0000],
        &format!("{look} | halt"),
    );
    let outcome = desk.run("p32emu -l 500 -d disk", "");
    assert!(
        outcome.stderr.contains(&format!("r1={value:08X}")),
        "{outcome:?}"
    );
    assert_eq!(outcome.text(), "");
}

#[test]
fn with_no_disk_it_says_so_only_when_asked() {
    let rom = &monitor(Start::Boot);
    let cpu = Cpu::new(Config {
        rom,
        ..Config::default()
    });
    let mut machine = Machine::new(cpu, std::time::Duration::ZERO, 0);
    machine.uarts()[0].receive(b"b\rl 0 1 100000\r");
    while machine.run(100_000) == Pause::Serial {}
    let text = String::from_utf8_lossy(machine.uarts()[0].output()).replace('\r', "");
    let expected = "\nP32W monitor -- ? for help\n> b\nno disk\n> l 0 1 100000\nno disk\n> ";
    assert_eq!(text, expected);
}

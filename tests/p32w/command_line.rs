//! Options, exit statuses, and input from files and pipes.
use crate::desk::{Desk, status_of};
use rstest::rstest;
use std::{
    fs::File,
    io::{Read, Write},
    process::Stdio,
};

/// Copies UART 0's input to its output by polling, and halts at a full stop.
pub const ECHO: &str = "next: lbu r1, 0xFFFFFF05(r0) | andi r1, r1, 1 | beqz r1, next
    lbu r1, 0xFFFFFF00(r0) | sb r1, 0xFFFFFF00(r0) | xori r1, r1, '.' | bnez r1, next | halt";
const TICKING: &str = "li r1, 20000 | sw r1, 0xFFFFFF10(r0) | sw r1, 0xFFFFFF14(r0) | li r1, 3
    mtcr IMASK, r1 | tick: sw r1, 0xFFFFFF18(r0) | wait";

#[rstest]
#[case(
    "",
    "li r1, 0x1FE | halt",
    254,
    "HALT at 00000004, r1=000001FE (2 instructions)\n"
)]
#[case("", &format!("{TICKING} | halt"), 3, "HALT at 0000001C, r1=00000003 (8 instructions, 19999 idle ticks)\n")]
#[case("", "nop | break", 255, "EXCEPTION: BREAK at 00000004")]
#[case("", &format!("{TICKING} | mtcr STATUS, r1 | nop | nop"), 255, "EXCEPTION: INTERRUPT at 00000024")]
#[case("-l 1000", "jmp .", 255, "STOP: instruction limit (1000) reached\n")]
#[case(
    "--limit 1",
    "nop | halt",
    255,
    "STOP: instruction limit (1) reached\n"
)]
#[case("-l 2", "nop | halt", 0, "HALT")]
#[case("-l 0", "nop | halt", 0, "HALT")]
#[case(
    "",
    "li r1, 51000000 | spin: addi r1, r1, -1 | bnez r1, spin | halt",
    0,
    "HALT"
)]
#[case("", "wait", 255, "STOP: WAIT with nothing to end it")]
#[case(
    "",
    "li r1, 5 | sb r1, 0xFFFFFF01(r0) | mtcr IMASK, r1 | wait",
    255,
    "STOP: waiting for input"
)]
#[case("", ECHO, 255, "STOP: waiting for input")]
fn a_run_ends(#[case] options: &str, #[case] rom: &str, #[case] status: i32, #[case] said: &str) {
    let outcome = Desk::with_rom(rom).run(&format!("p32emu {options} rom"), "");
    assert!(
        outcome.status == status && outcome.stderr.starts_with(said),
        "{outcome:?}"
    );
}

#[test]
fn a_booted_system_that_only_keeps_time_is_not_waited_for() {
    let desk = Desk::new();
    desk.make_boot_disk(&format!(
        "{} | jmp tick",
        TICKING.replace("20000", "2000000")
    ));
    let outcome = desk.run("p32emu -d disk", "");
    assert!(
        outcome.status == 255 && outcome.stderr.starts_with("STOP: long idle"),
        "{outcome:?}"
    );
}

#[rstest]
#[case("-d absent", "absent does not exist; `p32fs new absent`")]
#[case("-d2s absent rom", "absent does not exist")]
#[case("-d . rom", "cannot read and write .")]
#[case("-d large -d1 large", "large is in use")]
#[case("absent", "cannot read absent")]
#[case("large", "larger than the 1 MiB of ROM")]
#[case("card", "card is a disk, not a ROM")]
#[case("-A absent rom", "cannot read absent")]
#[case("-a2 absent/out rom", "cannot write absent/out")]
#[case("-s absent/log rom", "cannot write absent/log")]
#[case("--debug --symbols rom rom", "neither an a.out nor a map")]
#[case("-U stick rom", "-U is not supported: USB")]
#[case("-Nport 1 rom", "-Nport is not supported: the network")]
#[case("-Km 1,2,3 rom", "-Km is not supported: the video")]
#[case("-dbg 1 rom", "use --debug")]
#[case("-M 5 rom", "1 to 4 cards")]
#[case("-M 0,16 rom", "1 to 4 cards")]
#[case("-M 16,3 rom", "1 to 4 cards")]
#[case("-p 256 rom", "0 to 255")]
#[case("-T 0 -2 tcp:0 rom", "cannot be used with")]
#[case("--monitor rom", "cannot be used with")]
fn a_mistake_is_named(#[case] options: &str, #[case] said: &str) {
    let desk = Desk::with_rom("halt");
    desk.write("large", vec![0; (1 << 20) + 1]);
    desk.write("card", "P32B");
    let outcome = desk.run(&format!("p32emu {options}"), "");
    assert!(
        outcome.status == 255 && outcome.stderr.contains(said),
        "{outcome:?}"
    );
}

#[test]
fn an_image_in_use_is_refused_to_a_second_writer() {
    let desk = Desk::new();
    desk.must("p32fs mkfs disk 2");
    let mut first = desk.on_terminal("p32emu --monitor -d disk");
    first.expect("> ");
    for (second, said) in [
        ("p32emu -d disk", "in use"),
        ("p32fs mkdir disk /a", "using it"),
    ] {
        let outcome = desk.run(second, "");
        assert!(
            outcome.status != 0 && outcome.stderr.contains(said),
            "{outcome:?}"
        );
    }
}

#[rstest]
fn every_byte_passes_through_a_pipe(#[values("", "--deterministic")] options: &str) {
    let desk = Desk::with_rom(ECHO);
    let bytes = (0..=u8::MAX)
        .filter(|&byte| byte != b'.')
        .cycle()
        .take(200_000);
    let input: Vec<u8> = bytes.chain(*b".").collect();
    let mut child = desk.spawn(&format!("p32emu {options} rom"), Stdio::piped());
    child.stdin.take().unwrap().write_all(&input).unwrap();
    let outcome = desk.finish(child);
    assert!(
        outcome.status == 0 && outcome.stdout == input,
        "{}",
        outcome.stderr
    );
}

#[test]
fn a_repeatable_run_does_not_depend_on_when_its_pipe_is_written() {
    let desk = Desk::with_rom(ECHO);
    let run = |pause| {
        let mut child = desk.spawn("p32emu --deterministic rom", Stdio::piped());
        let mut pipe = child.stdin.take().unwrap();
        for piece in ["one\nt", "wo", "\n."] {
            std::thread::sleep(std::time::Duration::from_millis(pause));
            pipe.write_all(piece.as_bytes()).unwrap();
        }
        drop(pipe);
        desk.finish(child).stderr
    };
    let counts = run(0);
    assert!(counts.starts_with("HALT"), "{counts}");
    assert_eq!(counts, run(60));
}

#[rstest]
fn a_program_may_converse_through_pipes(#[values("", "--deterministic", "-w")] options: &str) {
    let desk = Desk::new();
    desk.write("blank", []);
    let mut command = desk.command(&format!("p32emu --monitor -d blank {options}"));
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let talk = std::thread::spawn(move || {
        for line in ["z\n", "q\n"] {
            let (mut heard, mut byte) = (Vec::new(), [0]);
            while !heard.ends_with(b"\n> ") {
                output.read_exact(&mut byte).unwrap();
                heard.extend(byte);
            }
            input.write_all(line.as_bytes()).unwrap();
        }
        output.read_to_end(&mut Vec::new()).unwrap();
    });
    assert_eq!(status_of(child), 0);
    talk.join().unwrap();
}

/// The guest echoes, so it sees a prompt only when one has been typed to it.
#[rstest]
#[case("-w", "")]
#[case("-w -P *%", "")]
#[case("-w -P %", "\n%a\n")]
fn a_line_waits_for_its_prompt(#[case] options: &str, #[case] after_greeting: &str) {
    let greet = |text: &str| -> String {
        let send = |byte| format!("li r1, {byte} | sb r1, 0xFFFFFF00(r0) | ");
        text.bytes().map(send).collect()
    };
    let greeting = if after_greeting.is_empty() {
        "%"
    } else {
        "\n%"
    };
    let desk = Desk::with_rom(&(greet(greeting) + ECHO));
    let outcome = desk.run(&format!("p32emu {options} rom"), "a\nb.\n");
    let expected = if after_greeting.is_empty() {
        greeting
    } else {
        after_greeting
    };
    assert_eq!((outcome.status, &*outcome.text()), (255, expected));
}

#[test]
fn output_that_cannot_be_written_ends_the_run() {
    let desk = Desk::with_rom("sb r0, 0xFFFFFF00(r0) | jmp 0");
    let mut command = desk.command("p32emu rom");
    let command = command
        .stdin(Stdio::null())
        .stderr(File::create(desk.path("stderr")).unwrap());
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!((status_of(child), &*desk.read("stderr")), (141, ""));
    if let Ok(full) = File::options().write(true).open("/dev/full") {
        assert_eq!(status_of(command.stdout(full).spawn().unwrap()), 255);
        assert!(desk.read("stderr").contains("cannot write standard output"));
    }
}

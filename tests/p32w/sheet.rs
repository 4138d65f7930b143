//! Runs the self-checking programs in `bare/`, in each tier.
//!
//! A program is assembly language that follows `prelude.s`, with ` | ` between statements that share
//! a line, and these statements more. Its `; options:` are given to the emulator.
//!
//! | Statement | Meaning |
//! |---|---|
//! | `expect R, V` | The register holds the value |
//! | `reads LOAD A, V`; `writes STORE A, V` | That load from A gives V; V is stored at A |
//! | `computes OP A, B, V` | OP of A and B gives V, whether or not they are constants |
//! | `branches OP A, B, N` | The branch is taken if N is 1 |
//! | `traps CAUSE, BADADDR[, EPC]: ...` | The rest of the line ends so; EPC is its last statement unless given |
//! | `user ...` | The rest of the line is run in user mode |
use crate::desk::Desk;
use rstest::rstest;
use std::{fs, path::Path};

const SECTORS: u16 = 2100;

/// Turns the added statements of one line into plain ones.
struct Expander {
    line: usize,
}

impl Expander {
    fn expect(&self, register: &str, value: &str) -> String {
        let fail = format!("mov r7, {register} | li32 r8, {} | jmp fail", self.line);
        format!("li r14, {value} | beq {register}, r14, .+20 | {fail}")
    }

    fn statement(&self, text: &str) -> String {
        let (verb, rest) = text.split_once(' ').unwrap_or((text, ""));
        if let Some(label) = verb.strip_suffix(':') {
            return format!("{label}: | {}", self.statement(rest.trim()));
        }
        let (operation, operands) = rest.split_once(' ').unwrap_or_default();
        let operands: Vec<_> = operands.split(", ").collect();
        let twice = |a, b, check: String| {
            let hide = "lw r4, nothing(r0) | add r1, r1, r4 | add r2, r2, r4";
            format!("li r1, {a} | li r2, {b} | {check} | {hide} | {check}")
        };
        match (verb, &operands[..]) {
            ("expect", [value]) => self.expect(operation.trim_end_matches(','), value),
            ("reads", [at, value]) => {
                format!(
                    "li r7, {at} | {operation} r7, 0(r7) | {}",
                    self.expect("r7", value)
                )
            }
            ("writes", [at, value]) => {
                format!("li r7, {at} | li r8, {value} | {operation} r8, 0(r7)")
            }
            ("computes", [a, b, value]) => {
                let is_immediate = operation.trim_end_matches('u').ends_with('i');
                let second = if is_immediate { b } else { "r2" };
                twice(
                    a,
                    b,
                    format!(
                        "{operation} r3, r1, {second} | {}",
                        self.expect("r3", value)
                    ),
                )
            }
            ("branches", [a, b, value]) => {
                let taken = format!("li r3, 1 | {operation} r1, r2, .+8 | li r3, 0");
                twice(a, b, format!("{taken} | {}", self.expect("r3", value)))
            }
            _ => text.into(),
        }
    }

    fn line(&self, text: &str) -> String {
        if let Some(body) = text.strip_prefix("user ") {
            return self.line(&format!(
                "traps SYSTEM_CALL, 0: mtcr STATUS, r0 | {body} | syscall"
            ));
        }
        let Some((wanted, body)) = text
            .strip_prefix("traps ")
            .and_then(|rest| rest.split_once(": "))
        else {
            let statements = text.split(" | ").map(|statement| self.statement(statement));
            return statements.collect::<Vec<_>>().join(" | ");
        };
        let (at, after) = (
            format!(".Lat{}", self.line),
            format!(".Lafter{}", self.line),
        );
        let (lead, last) = body.rsplit_once(" | ").unwrap_or(("", body));
        let values = wanted.split(", ").chain([&*at]);
        let checks = ["r13", "r11", "r12"].into_iter().zip(values);
        let checks: Vec<_> = checks
            .map(|(register, value)| self.expect(register, value))
            .collect();
        let (fell_through, checks) = (self.expect("r0", "1"), checks.join(" | "));
        format!("la r9, {after} | {lead} | {at}: | {last} | {fell_through} | {after}: | {checks}")
    }
}

/// Runs a program, and gives the number of the line that failed, with what it found.
fn run(source: &str, engine: &str) -> Result<Desk, String> {
    let lines = (1..).zip(source.lines()).map(|(line, text)| {
        Expander { line }.line(text.split(';').next().unwrap_or_default().trim())
    });
    let body = lines.collect::<Vec<_>>().join("\n");
    let start = if source.contains("\nstart:") {
        ""
    } else {
        "start: jmp begin | checks:"
    };
    let prelude = include_str!("bare/prelude.s");
    let desk = Desk::with_rom(&format!("{prelude}\n{start}\n{body}\nli r1, 0 | halt"));
    let options = source
        .lines()
        .find_map(|line| line.strip_prefix("; options:"));
    let options = options.unwrap_or_default();
    for name in options.split(' ').filter(|word| word.starts_with("disk")) {
        let sector = |number: u16| (0..256).map(move |half: u16| number.wrapping_add(half << 8));
        let halves = (0..SECTORS).flat_map(sector).chain([0; 100]);
        desk.write(name, halves.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }
    desk.write("input", "hi");
    let outcome = desk.run(
        &format!("p32emu --engine {engine} -l 9000000 {options} rom"),
        "hi",
    );
    let r1 =
        (outcome.stderr.split_once("r1=")).map(|(_, rest)| u32::from_str_radix(&rest[..8], 16));
    let found = outcome.stdout.last_chunk().copied().map(u32::from_le_bytes);
    match (r1, found) {
        (Some(Ok(0)), _) if outcome.status == 0 => Ok(desk),
        (Some(Ok(line @ ..10_000)), Some(found)) => Err(format!("line {line} found {found:#x}")),
        (Some(Ok(r1)), Some(pc)) => Err(format!("cause {:#x} at {pc:#x}", r1.wrapping_neg())),
        _ => Err(outcome.stderr),
    }
}

#[rstest]
fn the_machine_is_as_its_documents_say(
    #[values(
        "reset",
        "arithmetic",
        "memory",
        "control",
        "exceptions",
        "tlb",
        "interrupts",
        "timer",
        "uarts",
        "cards",
        "rtc",
        "ata",
        "dma"
    )]
    name: &str,
    #[values("interp", "jit")] engine: &str,
) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/p32w/bare/{name}.s"));
    let source = fs::read_to_string(path).unwrap();
    let desk = run(&source, engine).unwrap_or_else(|failure| panic!("{name}.s: {failure}"));
    if name == "uarts" {
        let sent = ["stdout", "output1", "output2", "output3"].map(|name| desk.read(name));
        assert_eq!(sent, ["ok"; 4]);
    }
}

#[rstest]
#[case("nop\nli r1, 5 | expect r1, 6", "line 2 found 0x5")]
#[case("computes add 1, 1, 3", "line 1 found 0x2")]
#[case("branches beq 1, 1, 0", "line 1 found 0x1")]
#[case("reads lw RAM, 1", "line 1 found 0x0")]
#[case("traps ILLEGAL, 0: nop", "line 1 found 0x0")]
#[case("traps ILLEGAL, 0: break", "line 1 found 0x6")]
#[case("break", "cause 0x6")]
fn a_false_check_fails(#[case] source: &str, #[case] report: &str) {
    let failure = run(source, "interp").err().unwrap();
    assert!(failure.starts_with(report), "{failure}");
}

//! Traces, logs, the debugger and the profiler, on bare programs.
use crate::desk::Desk;

/// Maps its own page for user mode, where it misses the TLB and then makes a system call.
const VISITOR: &str = "la r1, handler | mtcr VBR, r1 | li r1, 0x100 | mtcr TLBHI, r1 | li r1, 5
    mtcr TLBLO, r1 | tlbw | sb r1, 0xFFFFFF21(r0) | mtcr STATUS, r0
    lw r2, 0(r0) | li r1, 20 | syscall | break
    handler: mfcr r3, CAUSE | addi r3, r3, -6 | blt r3, r0, serve | beqz r3, stop | tlbw | rte
    serve: mfcr r3, EPC | addi r3, r3, 4 | mtcr EPC, r3 | li r1, -2 | rte
    stop: halt";

fn said(options: &str) -> (Desk, String) {
    let desk = Desk::with_rom(VISITOR);
    let outcome = desk.run(&format!("p32emu {options} rom"), "");
    assert_eq!(outcome.status, 254, "{outcome:?}");
    (desk, outcome.stderr)
}

#[test]
fn the_trace_has_instructions_traps_entries_and_the_port() {
    let (_, trace) = said("-t");
    let part = "\
0000001C S 76000000  tlbw
-- TLBW hi=00000100 lo=00000005
00000020 S 4810FF21  sb r1, -223(r0)
-- output port 05
00000024 S 73000000  mtcr STATUS, r0
00000028 U 42200000  lw r2, 0(r0)
-- TLBMISS_R CAUSE=00000009 EPC=00000028 BADADDR=00000000
00000038 S 72320000  mfcr r3, CAUSE
";
    assert!(trace.contains(part), "{trace}");
}

#[test]
fn the_state_log_has_a_line_before_each_instruction() {
    let (desk, said) = said("-s log");
    let log = desk.read("log");
    assert!(
        said.contains(&format!("({} instructions)", log.lines().count())),
        "{said}"
    );
    let zeros = " 00000000".repeat(14);
    let at_handler = format!(
        "00000038 S 00000005{zeros} o=00000000 st=1 epc=00000028 cause=00000009 bad=00000000"
    );
    assert_eq!(log.lines().nth(10), Some(&*at_handler));
}

#[test]
fn counts_are_reported_at_the_end() {
    let (desk, said) = said("-m -k counts");
    assert!(
        said.starts_with("TLB: 0 fetch misses, 1 load misses, 0 store misses"),
        "{said}"
    );
    let counts = desk.read("counts");
    assert!(
        counts.starts_with("user 5\n00000000 1\n") && counts.contains("\n00000038 3\n"),
        "{counts}"
    );
}

#[test]
fn calls_are_traced_by_asid_under_any_kernel() {
    let (_, trace) = said("--strace");
    let expected = "[0] getpid() = -1 ENOENT\n[0] --- BREAK at 0x34, address 0 ---\nHALT";
    assert!(trace.starts_with(expected), "{trace}");
}

const CALLER: &str = ".global main, twice, total | main: li r1, 21 | call twice | la r2, total
    sw r1, 0(r2) | halt | twice: add r1, r1, r1 | ret | .data | total: .word 0";

#[test]
fn the_debugger_takes_names_from_a_map() {
    let desk = Desk::new();
    desk.make_boot_disk(CALLER);
    let commands = "break twice\ncontinue\nbt 2\nset r1 4\nwatch total\ncontinue\ncontinue\n";
    let outcome = desk.run("p32emu -d disk --debug --symbols program.map", commands);
    for part in [
        "00000000:  jmp rom.reset\n",
        "#0  00100018 <twice> in twice()\n#1  00100004 <main+4> in main()\n",
        "<total> changed from 00000000 to 00000008 at 00100010 <main+10>\n",
        "The run has ended: exit status 8\n",
    ] {
        assert!(
            outcome.stderr.contains(part),
            "{part} is not in {}",
            outcome.stderr
        );
    }
}

#[test]
fn the_profile_has_each_functions_cycles() {
    let desk = Desk::new();
    desk.make_boot_disk(CALLER);
    assert_eq!(
        desk.run("p32emu -d disk --profile table --symbols program.map", "")
            .status,
        42
    );
    let table = desk.read("table");
    let row = table.lines().find(|row| row.contains("twice")).unwrap();
    assert!(
        row.split_whitespace().any(|figure| figure == "9"),
        "{table}"
    );
    assert!(desk.read("table.svg").contains("twice"));
}

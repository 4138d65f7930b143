//! Microcycle counts, in each tier.
use crate::desk::assemble;
use oldiron_p32w::{Config, Cpu, Tier};
use oldiron_p32w_board::{Machine, Pause};
use std::time::Duration;

/// It leaves r1 and sp in RAM, r2 at `next`, the timer requesting, and a handler that halts. User
/// mode may run the first page.
const START: &str = "li r1, 0x100000 | li sp, 0x180000 | la r2, next | mtcr VBR, r2 | mtcr EPC, r2
    sw r2, 0(sp) | li r3, 0x100 | mtcr TLBHI, r3 | li r3, 5 | mtcr TLBLO, r3 | tlbw | mtcr STATUS, r3
    li r3, 1 | sw r3, 0xFFFFFF10(r0) | sw r3, 0xFFFFFF18(r0) | mtcr IMASK, r3 | li r4, 3";

/// The cycles, then the statements that each take so many.
const TABLE: &[(u64, &str)] = &[
    (
        3,
        "add r3, r1, r2; sub r3, r1, r2; and r3, r1, r2; or r3, r1, r2; xor r3, r1, r2",
    ),
    (
        3,
        "sll r3, r1, r2; srl r3, r1, r2; sra r3, r1, r2; slt r3, r1, r2; sltu r3, r1, r2",
    ),
    (
        3,
        "nor r3, r1, r2; addi r3, r1, 1; andi r3, r1, 1; ori r3, r1, 1; xori r3, r1, 1",
    ),
    (
        3,
        "slli r3, r1, 1; srli r3, r1, 1; srai r3, r1, 1; slti r3, r1, 1; sltiu r3, r1, 1",
    ),
    (
        3,
        "li32 r3, 1; mul r3, r1, r2; mulh r3, r1, r2; mulhu r3, r1, r2; div r3, r1, r2",
    ),
    (3, "divu r3, r1, r0; rem r3, r1, r2; remu r3, r1, r2"),
    (2, "lui r3, 1; tlbw; wait"),
    (
        3,
        "lb r3, 0(r1); lh r3, 0(r1); lw r3, 0(r1); lbu r3, 0(r1); lhu r3, 0(r0)",
    ),
    (3, "sb r3, 0(r1); sh r3, 0(r1); sw r3, 0(r1)"),
    (
        3,
        "lbx r3, r1, r0; lhx r3, r1, r0; lwx r3, r1, r0; lbux r3, r1, r0; lhux r3, r1, r0",
    ),
    (4, "sbx r3, r1, r0; shx r3, r1, r0; swx r3, r1, r0"),
    (
        4,
        "lbp r3, 0(r1), 1; lhp r3, 0(r1), 1; lwp r3, 0(r1), 1; lbup r3, 0(r1), 1",
    ),
    (
        4,
        "lhup r3, 0(r1), 1; sbp r3, 0(r1), 1; shp r3, 0(r1), 1; swp r3, 0(r1), 1",
    ),
    (5, "swap r3, 0(r1)"),
    (
        3,
        "beq r0, r1, next; bne r0, r0, next; blt r1, r0, next; bge r0, r1, next",
    ),
    (3, "bltu r1, r0, next; bgeu r0, r1, next"),
    (
        4,
        "beq r0, r0, next; bne r0, r1, next; blt r0, r1, next; bge r1, r0, next",
    ),
    (4, "bltu r0, r1, next; bgeu r1, r0, next"),
    (3, "jmp next; rte"),
    (4, "jr r2"),
    (7, "call next"),
    (10, "callr r2"),
    (6, "ret"),
    (
        4,
        "mfcr r3, STATUS; mfcr r3, IPEND; mfcr r3, IMASK; mfcr r3, ASID; mfcr r3, TLBHI",
    ),
    (4, "mfcr r3, TLBLO"),
    (
        5,
        "mfcr r3, EPC; mfcr r3, CAUSE; mfcr r3, BADADDR; mfcr r3, VBR; mfcr r3, USP",
    ),
    (
        5,
        "mtcr STATUS, r3; mtcr EPC, r3; mtcr IPEND, r3; mtcr ASID, r3",
    ),
    // Exceptions.
    (2 + 6, "syscall; break; .word 0"),
    (5 + 2 + 6, "mtcr STATUS, r0 | halt"),
    (3 + 6, "mfcr r3, 11; mtcr 15, r3"),
    (3 + 6, "lw r3, 1(r1); sw r3, 0(r0); lwx r3, r1, r3"),
    (4 + 6, "swx r3, r0, r0"),
    (
        5 + 3 + 6,
        "mtcr STATUS, r0 | lw r3, 0(r1); mtcr STATUS, r4 | nop | nop",
    ),
    // Wait states.
    (
        3 + 1,
        "lbu r3, 0xFFFFFF05(r0); sb r3, 0xFFFFFF21(r0); lbu r3, 0xFFFFFF41(r0)",
    ),
    (3 + 2, "lbu r3, 0xFFFFEF07(r0); sh r3, 0xFFFFEF30(r0)"),
    (3, "lw r3, 0xFFFFFF10(r0); sw r3, 0xFFFFEF44(r0)"),
];

fn cycles(source: &str, tier: Tier) -> u64 {
    let rom = &assemble(source);
    let cpu = Cpu::new(Config {
        tier,
        rom,
        ..Config::default()
    });
    let mut machine = Machine::new(cpu, Duration::ZERO, 0);
    assert_eq!(machine.run(1_000_000), Pause::Halted, "{source}");
    machine.cpu.counts().cycles
}

#[rstest::rstest]
fn each_instruction_takes_its_cycles(#[values(Tier::Interp, Tier::Jit)] tier: Tier) {
    assert_eq!(cycles("halt", tier), 2 + 2, "reset and halt");
    let total = |statement| cycles(&format!("{START} | {statement} | next: halt"), tier);
    let overhead = total("");
    for (expected, statements) in TABLE {
        for statement in statements.split("; ") {
            assert_eq!(total(statement) - overhead, *expected, "{statement}");
        }
    }
}

use crate::{lines, object, words};
use anyhow::Context;
use oldiron_p32w_tools::{AssemblyOptions, assemble, assemble_flat, assemble_object};
use rstest::rstest;
use std::path::Path;

fn flat(source: &str) -> Vec<u8> {
    assemble_flat("t.s", &lines(source)).unwrap_or_else(|error| panic!("{error}"))
}

const VECTORS: [(&str, &[u32]); 42] = [
    ("add r1, r2, r3", &[0x1012_3000]),
    ("halt", &[0x0100_0000]),
    ("sll r1, r2, r3", &[0x1512_3000]),
    ("syscall", &[0x7000_0000]),
    ("nor r1, r2, r3", &[0x1A12_3000]),
    ("rte", &[0x7100_0000]),
    ("mulhu r1, r2, r3", &[0x3212_3000]),
    ("break", &[0x7400_0000]),
    ("addi r1, r0, 42", &[0x2010_002A]),
    ("wait", &[0x7500_0000]),
    ("srai r1, r2, 31", &[0x2712_001F]),
    ("tlbw", &[0x7600_0000]),
    ("lui r7, 0xABCD", &[0x2F70_ABCD]),
    ("mfcr r3, EPC", &[0x7231_0000]),
    ("lb r1, -256(r0)", &[0x4010_FF00]),
    ("mfcr r1, ASID", &[0x7218_0000]),
    ("sb r11, 0xFFFFFF00(r0)", &[0x48B0_FF00]),
    ("mtcr VBR, r5", &[0x7354_0000]),
    ("sw r9, -4(sp)", &[0x4A9F_FFFC]),
    ("mtcr TLBHI, r4", &[0x7349_0000]),
    ("beq r0, r0, .", &[0x5000_FFFF]),
    ("lwx r1, r2, r3", &[0x8212_3000]),
    ("jmp .+4", &[0x6000_0000]),
    ("swx r4, r5, r6, 8", &[0x8A45_6003]),
    ("call .", &[0x61FF_FFFF]),
    ("lwp r1, -4(r2), 4", &[0x9212_FC04]),
    ("jr r5", &[0x6205_0000]),
    ("sbp r3, (sp), -1", &[0x983F_00FF]),
    ("ret", &[0x6400_0000]),
    ("li32 r9, 0xDEADBEEF", &[0x2E09_0000, 0xDEAD_BEEF]),
    ("li r1, -1", &[0x2010_FFFF]),
    ("li r1, 0x12345678", &[0x2E01_0000, 0x1234_5678]),
    ("li r1, 0xFFFF", &[0x2310_FFFF]),
    ("not r3, r4", &[0x1A34_0000]),
    ("li r1, 0x12340000", &[0x2F10_1234]),
    ("nop", &[0x1000_0000]),
    ("remu r13, r14, r8", &[0x37DE_8000]),
    ("callr r2", &[0x6302_0000]),
    ("bgeu r6, r7, .+16", &[0x5767_0003]),
    ("swap r2, 8(r6)", &[0x4C26_0008]),
    ("lhux r2, r6, r4, 2", &[0x8526_4001]),
    ("sltiu r12, r12, 3", &[0x29CC_0003]),
];

#[test]
fn encodes_the_published_vectors() {
    for (source, expected) in VECTORS {
        assert_eq!(words(&flat(source)), expected, "{source}");
    }
}

#[rstest]
#[case("mov r1, r2", "add r1, r2, r0")]
#[case("neg r1, r2", "sub r1, r0, r2")]
#[case("push r3", "addi sp, sp, -4 | sw r3, 0(sp)")]
#[case("pop r3", "lw r3, 0(sp) | addi sp, sp, 4")]
#[case("beqz r1, 8 | bnez r2, 0", "beq r1, r0, 8 | bne r2, r0, 0")]
#[case("bgt r1, r2, 0 | ble r1, r2, 0", "blt r2, r1, 0 | bge r2, r1, 0")]
#[case("bgtu r1, r2, 0 | bleu r1, r2, 0", "bltu r2, r1, 0 | bgeu r2, r1, 0")]
#[case("la r1, 1", "li32 r1, 1")]
#[case("li r1, x | x:", "li32 r1, 8")]
#[case("x: li r1, x", "addi r1, r0, 0")]
#[case("li r1, 0xFFFF8000", "addi r1, r0, -32768")]
#[case("li r1, 32768", "ori r1, r0, 0x8000")]
#[case("li r1, -65536", "lui r1, 0xFFFF")]
#[case("ADD ZERO, R15, Sp ; comment", "add r0, sp, r15")]
#[case("mtcr vbr, r1 | mfcr r1, N | N = 2+7", "mtcr 4, r1 | mfcr r1, TLBHI")]
#[case("lw r1, (2+2)(r2) | lw r1, ( r2 )", "lw r1, 4(r2) | lw r1, 0(r2)")]
#[case(
    "lwp r1, A(r2), A | lwx r1, r2, r3, A | .equ A, 4",
    "lwp r1, 4(r2), 4 | lwx r1, r2, r3, 4"
)]
#[case(
    "lui r1, HI(x) | ori r1, r1, lo(x) | x = 0x1234FFFF",
    "lui r1, 0x1234 | ori r1, r1, 0xFFFF"
)]
#[case(
    ".word 1+2*3, 1<<2+1, 1|6^3&2, -7/2, -7%2, ~0",
    ".word 7, 8, 5, -3, -1, -1"
)]
#[case(
    ".word 0b1_01, 0xF_F, ';', '\\'', 00, (1<<100)>>99",
    ".word 5, 255, 59, 39, 0, 2"
)]
#[case("nop | .word ., ., 8/(b-a) | a: nop | b:", "nop | .word 4, 4, 2 | nop")]
#[case(
    ".byte \"a;\\n\", -1 | .half 0x102 | .asciz \"é\"",
    ".byte 97, 59, 10, 255, 2, 1, 0xE9, 0"
)]
#[case(
    ".byte 1 | .align 4 | .space 1 | .org 6 | .ascii \"a\"",
    ".byte 1, 0, 0, 0, 0, 0, 97"
)]
#[case("\u{FEFF}nop\r\n\tret\rret", "nop | ret | ret")]
fn means_the_same(#[case] source: &str, #[case] plain: &str) {
    assert_eq!(flat(source), flat(plain));
}

#[rstest]
#[case(
    "nop | frob r1",
    "t.s:2: error: unknown instruction 'frob'\n  frob r1\n  ^"
)]
#[case("addi r1, r1, 32768", "out of range (-32768 to 32767)")]
#[case("andi r1, r1, -1", "out of range (0 to 65535)")]
#[case("slli r1, r1, 32", "out of range")]
#[case("lwp r1, 128(r1), 0", "out of range")]
#[case("li r1, 1<<32", "out of range")]
#[case("lwx r1, r1, r1, 3", "scale")]
#[case(
    "beq r0, r0, x | .space 131072 | x:",
    "t.s:1: error: the target is out of range"
)]
#[case("jmp 2", "not word-aligned")]
#[case("add fp, r1, r1", "expected a register, found 'fp'")]
#[case("addi r1, r1, r2", "expected a value, found 'r2'")]
#[case("add r1,\u{A0}r1, r1", "no-break space")]
#[case(".word 010", "octal")]
#[case(".word 1/0", "division by zero")]
#[case(".word 1<<1000000000", "128 bits")]
#[case(".word x", "undefined symbol 'x'")]
#[case("a = b | b = 1", "'b' must be defined above")]
#[case("a: | a:", "defined twice")]
#[case("wait: nop", "reserved")]
#[case("Epc = 1", "reserved")]
#[case(".byte 1 | nop", "word-aligned")]
#[case(".ascii \"\\q\"", "escapes")]
#[case("nop | .org 0", "cannot move back")]
#[case(".align 3", "power of 2")]
#[case(".space 4000000000", "past 64 MB")]
#[case(".data", "use -c")]
#[case(&format!(".word {}", "(".repeat(100_000)), "nested")]
fn refuses_in_a_flat_image(#[case] source: &str, #[case] message: &str) {
    let error = assemble_flat("t.s", &lines(source))
        .unwrap_err()
        .to_string();
    assert!(error.contains(message), "{error}");
}

#[rstest]
#[case(".org 4", "cannot use .org")]
#[case(".bss | .word 0", "only .space")]
#[case(".global x", "t.s: error: .global x is not defined")]
#[case("jmp .Lx", "undefined symbol '.Lx'")]
#[case("jmp 0", "fixed address")]
#[case("beqz r1, x", "undefined symbol 'x'")]
#[case("beqz r1, x | .data | x:", "cannot leave its section")]
#[case("x: addi r1, r1, lo(x)", "fits only")]
#[case("x: .half x", "fits only")]
#[case("x: lui r1, hi(x)+1", "whole operand")]
#[case("x: .data | y: .word y-x", "allows only")]
fn refuses_in_an_object(#[case] source: &str, #[case] message: &str) {
    let error = assemble_object("t.s", &lines(source))
        .unwrap_err()
        .to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn an_object_may_use_the_names_of_instructions() {
    assert_eq!(
        words(&object("div: call div | status: | SP: ret"))[12],
        0x61FF_FFFF
    );
}

fn with_includes(source: &str) -> Result<String, String> {
    let files = [
        ("d/i/a.s", "A = 5\n.include \"b.s\""),
        ("d/i/b.s", "la r1, A"),
        ("d/loop", ".include \"loop\"\n.include \"loop\""),
    ];
    let mut include = |path: &Path| {
        let file = files.iter().find(|file| Path::new(file.0) == path);
        Ok(file.with_context(|| path.display().to_string())?.1.into())
    };
    let options = AssemblyOptions {
        relocatable: false,
        listing: true,
    };
    let assembly = assemble("d/t.s", &lines(source), options, &mut include);
    assembly
        .map(|assembly| assembly.listing)
        .map_err(|error| error.to_string())
}

#[test]
fn lists_included_files() {
    let expected = r#"                             .include "i/a.s"
                             A = 5
                             .include "b.s"
00000000  2E010000 00000005  la r1, A
                             .org 16
00000010  01 09              .byte 1, B
                             B = 9
"#;
    assert_eq!(
        with_includes(".include \"i/a.s\" | .org 16 | .byte 1, B | B = 9").unwrap(),
        expected
    );
}

#[rstest]
#[case("loop", "d/loop:1: error: .include is nested more than 8 deep")]
#[case("absent", "d/t.s:1: error: cannot include d/absent")]
fn refuses_to_include(#[case] file: &str, #[case] message: &str) {
    assert!(
        with_includes(&format!(".include \"{file}\""))
            .unwrap_err()
            .starts_with(message)
    );
}

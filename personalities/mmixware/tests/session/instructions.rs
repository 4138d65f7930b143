use super::{Job, generate, object};
use oldiron_mmix::Refusal::{self, Illegal, Privileged};
use oldiron_mmix_isa::Special;
use oldiron_mmixware::Ending;
use rstest::rstest;

const MIN: u64 = 1 << 63;
const ONE: u64 = 0x3ff0 << 48;
const INFINITY: u64 = 0x7ff0 << 48;
const NAN: u64 = 0x7ff8 << 48;

const fn minus(value: u64) -> u64 {
    value.wrapping_neg()
}

/// `$1` is set from `y` and `z`. Events are as in rA.
#[rstest]
#[case("ADD $1,y,z", MIN - 1, 1, MIN, 0x40)]
#[case("MUL $1,y,z", MIN, minus(1), MIN, 0x40)]
#[case("DIV $1,y,z", minus(7), 2, minus(4), 0)]
#[case("DIV $1,y,z; GET $1,rR", 7, minus(2), minus(1), 0)]
#[case("DIV $1,y,z", MIN, minus(1), MIN, 0x40)]
#[case("DIV $1,y,z; GET $1,rR", 7, 0, 7, 0x80)]
#[case("PUT rD,1; DIVU $1,y,z", 0, 2, MIN, 0)]
#[case("SL $1,y,z", 1, 64, 0, 0x40)]
#[case("SR $1,y,z", MIN, 1000, u64::MAX, 0)]
#[case("BDIF $1,y,z", 0x80_01_ff, 0x01_80_7f, 0x7f_00_80, 0)]
#[case(
    "MOR $1,y,z",
    0x0123_4567_89ab_cdef,
    0x0102_0408_1020_4080,
    0xefcd_ab89_6745_2301,
    0
)]
#[case("FADD $1,y,z", ONE, 1, ONE, 0x01)]
#[case("SETML $1,2; PUT rA,$1; FADD $1,y,z", ONE, 1, ONE + 1, 0x2_0001)]
#[case("SETML $1,3; PUT rA,$1; FSUB $1,y,z", ONE, ONE, MIN, 0x3_0000)]
#[case("FSUB $1,y,z", INFINITY, INFINITY, MIN | NAN, 0x10)]
#[case("FMUL $1,y,z", 2, 0x3fe0 << 48, 1, 0)]
#[case("FMUL $1,y,z", 3, 0x3fe0 << 48, 2, 0x05)]
#[case("FMUL $1,y,z", INFINITY + 1, ONE, NAN + 1, 0x10)]
#[case("FDIV $1,y,z", ONE, MIN, MIN | INFINITY, 0x02)]
#[case("FREM $1,y,z", 0x4008 << 48, 0x4000 << 48, MIN | ONE, 0)]
#[case("FIX $1,z", 0, 0x43e0 << 48, MIN, 0x20)]
#[case("FINT $1,ROUND_UP,z", 0, MIN | 1, MIN, 0)]
#[case("SFLOT $1,z", 0, (1 << 24) + 1, 0x4170 << 48, 0x01)]
fn results_and_events(
    #[case] code: &str,
    #[case] y: u64,
    #[case] z: u64,
    #[case] x: u64,
    #[case] status: u64,
) {
    let source = format!("y GREG #{y:x}\nz GREG #{z:x}\n LOC #100\nMain {code}\n TRAP 0,Halt,0");
    let finished = Job::default().run(&source);
    let cpu = finished.session.cpu();
    assert_eq!((cpu.register(1), cpu.special(Special::A)), (x, status));
}

#[rstest]
#[case("PUT rO,0", Illegal)]
#[case("PUT rG,31", Illegal)]
#[case("SAVE $3,0", Illegal)]
#[case("FIX $1,5,$1", Illegal)]
#[case("PUT rI,0", Privileged)]
#[case("NEG $1,8; LDO $1,$1,0", Privileged)]
#[case("SETH $1,#2000; GO $1,$1,0", Privileged)]
#[case("TRAP 0,Halt,1", Privileged)]
#[case("TRAP 0,11,0", Privileged)]
fn refusals_end_the_run(#[case] code: &str, #[case] refusal: Refusal) {
    let finished = Job::default().run(&format!(" LOC #100\nMain {code}"));
    assert_eq!(finished.ending, Ending::Refused(refusal));
    let complaint = format!("{refusal:?} instruction!").to_lowercase();
    assert!(finished.text().contains(&complaint));
}

#[test]
fn an_instruction_at_a_negative_address_costs_oops_but_is_not_counted() {
    let finished = Job::default().run(" LOC #100\nMain NEG $1,8; GO $1,$1,0");
    let counts = finished.session.cpu().counts();
    assert_eq!((counts.instructions, counts.oops), (2, 9));
}

/// Deep enough to slide the registers several times each way.
#[rstest]
fn deep_recursion(#[values("", "-c4096", "-P")] options: &str) {
    let source = " LOC #100
Sum BZ $0,1F; GET $1,rJ; SUB $3,$0,1; PUSHJ $2,Sum; PUT rJ,$1; ADD $0,$0,$2
1H POP 1,0
Main SETML $1,1; PUSHJ $0,Sum; TRAP 0,Halt,0";
    let finished = Job {
        options,
        ..Job::default()
    }
    .run(source);
    assert_eq!(finished.session.cpu().register(0), 0x1_0000 * 0x1_0001 / 2);
}

#[test]
fn memory_has_a_limit() {
    let source = " LOC #100\nMain INCMH $2,1; STCO 1,$2,0; JMP Main";
    assert_eq!(Job::default().run(source).ending, Ending::OutOfMemory);
}

/// The digests are of what Knuth's simulator prints for the files of the `random-mmo` example,
/// each run under the name `test`.
#[rstest]
#[case("-s", 0..40, 0xcb08_87d7_3e77_4b08)]
#[case("-P", 40..60, 0xaaed_84a4_023e_30ce)]
fn random_programs_print_the_same(
    #[case] options: &str,
    #[case] seeds: std::ops::Range<u64>,
    #[case] digest: u64,
) {
    let run = |seed| {
        Job {
            options,
            ..Job::default()
        }
        .run_object(object::object(&generate::program(seed)))
    };
    let fnv = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let output = seeds.flat_map(|seed| run(seed).output);
    assert_eq!(output.fold(0xcbf2_9ce4_8422_2325, fnv), digest);
}

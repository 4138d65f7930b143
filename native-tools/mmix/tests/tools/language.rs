use crate::{SAMPLE, lines, load};
use oldiron_mmix_isa::{Instruction, disassemble};
use oldiron_mmix_tools::mmo::{Detail, Item, Reader, describe};
use oldiron_mmix_tools::{AssemblyOptions, assemble, assemble_program};
use rstest::rstest;

/// The expected files are what Knuth's `mmixal -x -l` and `mmotype -v` print for the sample, so
/// the second holds every tetra of his `.mmo` file.
#[rstest]
fn agrees_with_mmixware(
    #[values("\n", "\r\n", "\r")] newline: &str,
    #[values("", "\u{FEFF}")] mark: &str,
) {
    let source = String::from_utf8_lossy(SAMPLE)
        .trim_end()
        .replace('\n', newline);
    let options = AssemblyOptions {
        expand: true,
        listing: true,
        ..AssemblyOptions::default()
    };
    let assembly = assemble("sample.mms", format!("{mark}{source}").as_bytes(), options);
    assert_eq!(assembly.warnings.to_string(), "");
    assert_eq!(
        String::from_utf8_lossy(&assembly.listing),
        include_str!("sample.lst")
    );
    let detail = Detail {
        contents: true,
        tetras: true,
        date: |_| "Thu Jan  1 00:00:00 1970".into(),
    };
    let mut description = Vec::new();
    describe(&assembly.bytes, detail, &mut description).unwrap();
    assert_eq!(
        String::from_utf8_lossy(&description),
        include_str!("sample.txt")
    );
}

fn tetras(source: &str) -> Vec<u32> {
    let program = assemble_program("t.mms", &lines(&format!("Main IS 0 | {source}")));
    load(&program.unwrap_or_else(|error| panic!("{error}")).bytes)
        .0
        .into_values()
        .collect()
}

#[rstest]
#[case(" ADD $1,$2,$3; ADD $1,$2,3", &[0x2001_0203, 0x2101_0203])]
#[case(" SET $1,$2; SET $1,2", &[0xC101_0200, 0xE301_0002])]
#[case(" NEG $1,5; NEG $1,2,$3; FIX $1,ROUND_UP,$2", &[0x3501_0005, 0x3401_0203, 0x0501_0202])]
#[case(" LDO $1,$2; STCO 7,$2; LDA $1,$2,$3", &[0x8D01_0200, 0xB507_0200, 0x2201_0203])]
#[case(" GREG 500; GREG 600; GREG 500; LDB $1,601", &[0x8101_FD01])]
#[case(" PUT rJ,$1; PUT rA,0; GET $1,rZZ", &[0xF604_0001, 0xF715_0000, 0xFE01_001F])]
#[case(" POP 1,2; SAVE $255,0; UNSAVE $255; TRAP 1,2; SWYM", &[0xF801_0002, 0xFAFF_0000, 0xFB00_00FF, 0x0001_0002, 0xFD00_0000])]
#[case("2H JMP 2F | 2H JMP 2B", &[0xF000_0001, 0xF1FF_FFFF])]
#[case(" LOC 8; BZ $0,x | x IS 0", &[0x4300_FFFE])]
#[case("x PUSHJ 3,x", &[0xF203_0000])]
#[case(" TETRA 1+2<<3,7/2,7%2,1//2>>60,~0&255,5^1|8", &[17, 3, 1, 8, 255, 12])]
#[case(" TETRA 1<<64,#1000000000000000f,$9-$2,&Main,'''", &[0, 15, 7, 1, 39])]
#[case(" BYTE 1+\"abc\"+1,';'", &[0x6262_643B])]
#[case("9H IS 9B+1 | 9H IS 9B+1 |  TETRA 9B", &[2])]
#[case("a IS 1;a IS 1; PREFIX p:;a IS 2; TETRA a,:a; PREFIX :; TETRA p:a", &[2, 1, 2])]
#[case("Halt IS 5 |  TETRA Halt", &[5])]
#[case("TEXT IS 5 | DATA TETRA TEXT", &[5])]
#[case(&format!(" TETRA {}1", "0+".repeat(100)), &[1])]
fn assembles(#[case] source: &str, #[case] expected: &[u32]) {
    assert_eq!(tetras(source), expected);
}

#[test]
fn disassembly_assembles_to_the_same_tetras() {
    let mut random = fastrand::Rng::with_seed(1);
    let expected: Vec<u32> = (0..20_000)
        .map(|index| index << 24 | random.u32(..1 << 24))
        .collect();
    let line = |(address, &tetra)| format!(" {}\n", disassemble(Instruction(tetra), address));
    let source: String = (1u64 << 32..).step_by(4).zip(&expected).map(line).collect();
    let found = tetras(&format!(" LOC 1<<32 | {source}"));
    assert_eq!(
        expected
            .iter()
            .zip(&found)
            .find(|(expected, found)| expected != found),
        None
    );
    assert_eq!(found.len(), expected.len());
}

#[test]
fn lines_past_the_formats_last_are_counted_or_unnumbered() {
    let program = assemble_program("t.mms", b"# 65535 \"f\"\nMain SWYM\n SWYM\n\n SWYM")
        .unwrap()
        .bytes;
    let mut reader = Reader::new(&program).unwrap();
    let numbers = (0..4).filter_map(|_| match reader.item().unwrap() {
        Item::Tetra { line, .. } => Some(line.map(|line| line.number)),
        _ => None,
    });
    assert_eq!(
        numbers.collect::<Vec<_>>(),
        [Some(65535), Some(65536), None]
    );
}

use crate::{inputs, load, object};
use oldiron_mmix_isa::{DATA_SEGMENT, Instruction};
use oldiron_mmix_tools::mmo::{Detail, describe};
use oldiron_mmix_tools::{LinkOptions, archive, link, symbol_name};
use rstest::rstest;

fn linked(sources: &[&str]) -> Result<Vec<u8>, String> {
    let files: Vec<_> = sources
        .iter()
        .map(|source| ("t.o", object(source)))
        .collect();
    let linked = link(&inputs(&files), &LinkOptions::default());
    linked
        .map(|linked| linked.bytes)
        .map_err(|error| format!("{error:#}"))
}

pub const MAIN: &str = " GLOBAL Main | Main PUSHJ $1,f; LDO $2,v+8; STB $2,big+70000; LDA $3,f; BZ $2,L:1 \
    | L:1 JMP f-4 |  DATA ; BYTE 1 | own OCTA Main+4,v,_end | big COMMON 8";
pub const OTHER: &str = " GLOBAL f,v |  SWYM | f GETA $0,f |  BSS | own LOC @+1; ALIGN 8 | v LOC @+16 | big COMMON 80000";

#[test]
fn fills_in_every_kind_of_reference() {
    let (memory, globals) = load(&linked(&[MAIN, OTHER]).unwrap());
    let text: Vec<_> = memory
        .range(..DATA_SEGMENT)
        .map(|(_, &tetra)| tetra)
        .collect();
    #[rustfmt::skip]
    assert_eq!(text, [
        0xF201_000B, 0xE302_0000, 0x8C02_E502, 0xE3FF_0000, 0xA002_E6FF, 0xE303_0000, 0x2203_E403,
        0x4202_0001, 0xF000_0002, 0, 0xFD00_0000, 0xF400_0000,
    ]);
    let data: Vec<_> = memory
        .range(DATA_SEGMENT..)
        .map(|(address, &tetra)| (address - DATA_SEGMENT, tetra))
        .collect();
    let high = 0x2000_0000;
    assert_eq!(
        data,
        [
            (0, 1 << 24),
            (12, 0x104),
            (16, high),
            (20, 40),
            (24, high),
            (28, 56 + 80000)
        ]
    );
    assert_eq!(
        globals[..3],
        [0x12C, DATA_SEGMENT + 48, DATA_SEGMENT + 56 + 70000]
    );
    assert_eq!((globals.len(), globals[27]), (28, 0x100));
}

#[test]
fn keeps_symbols_and_source_lines() {
    let program = linked(&[
        " GLOBAL Main | # 7 \"a.c\" | Main SWYM | s SWYM",
        "s SWYM | L:2 SWYM",
    ])
    .unwrap();
    let (detail, mut text) = (
        Detail {
            contents: true,
            tetras: false,
            date: |_| String::new(),
        },
        Vec::new(),
    );
    describe(&program, detail, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    let code = "100: fd000000 (\"a.c\", line 7)\n0000000000000104: fd000000 (line 7)\n0000000000000108: fd000000\n";
    assert!(text.contains(code) && !text.contains("L:2"), "{text}");
    assert!(
        text.contains("Main = #0100 (1)") && text.ends_with("s = #0104 (5)\n    s:2 = #0108 (6)\n"),
        "{text}"
    );
}

#[test]
fn a_distant_call_goes_through_a_veneer() {
    let sources = [
        " GLOBAL Main | Main PUSHJ $0,f",
        " LOC @+300000",
        " GLOBAL f | f PUSHJ $0,Main",
    ];
    let (memory, _) = load(&linked(&sources).unwrap());
    let follow = |address: u64| Instruction(memory[&address]).target(address);
    let f = 0x108 + 300_000;
    assert_eq!([follow(follow(0x100)), follow(follow(f))], [f, 0x100]);
}

#[test]
fn takes_main_and_what_it_needs_from_an_archive() {
    let members = [
        ("a.o", object(" GLOBAL g |  DATA | g OCTA 7 | c COMMON 8")),
        ("b.o", object(" GLOBAL unused | unused JMP absent")),
        ("c.o", object(" GLOBAL Main | Main LDA $0,g; LDA $0,c")),
    ];
    let files = [
        ("lib.a", archive(&inputs(&members)).unwrap()),
        ("x.o", object(" GLOBAL c |  DATA | c OCTA 5")),
    ];
    let (memory, _) = load(
        &link(&inputs(&files), &LinkOptions::default())
            .unwrap()
            .bytes,
    );
    assert_eq!(
        memory.into_values().collect::<Vec<_>>(),
        [0xE300_0008, 0x2200_E600, 0xE300_0000, 0x2200_E600, 5, 7]
    );
}

#[test]
fn a_compilers_names_stay_apart_from_the_predefined() {
    let [inf, main] = ["Inf", "Main"].map(symbol_name);
    let user = format!(" GLOBAL Main | Main JMP {inf}; JMP {main}");
    let (memory, _) = load(
        &linked(&[
            &user,
            &format!(" GLOBAL {inf},{main} | {inf} SWYM | {main} SWYM"),
        ])
        .unwrap(),
    );
    assert_eq!([memory[&0x100], memory[&0x104]], [0xF000_0002; 2]);
}

#[rstest]
#[case(&[" JMP f; OCTA g"], "undefined: f (in t.o), g (in t.o)")]
#[case(&["Main SWYM"], "no object defines a global Main")]
#[case(&[OTHER, OTHER], "f defined twice (t.o and t.o)")]
#[case(&[" GETA $0,v", OTHER], "t.o: v is unaligned or too far")]
#[case(&[" LOCAL $229; LDA $0,0; LDA $0,65536"], "too few for the 2 base addresses")]
#[case(&["c COMMON -1"], "t.o: the data grows past")]
fn refuses_to_link(#[case] sources: &[&str], #[case] message: &str) {
    let error = linked(sources).unwrap_err();
    assert!(error.contains(message), "{error}");
}

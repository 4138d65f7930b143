//! The expected bytes here are worked out from the formats' descriptions.

use crate::{object, words};
use oldiron_p32w_tools::{Executable, Format, Input, LinkOptions, Object, archive, link};
use rstest::rstest;

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub const SAMPLE: &str = ".global main, N, _start | N = 7 | M = 8 | _start: | main: call puts \
    | .data | msg: .word .Lb+1 | .byte 9 | .text | lui r1, hi(msg) | ori r1, r1, lo(msg) \
    | la r2, puts-4 | jmp main | .bss | .space 2 | .Lb: .space 3";

#[test]
fn lays_out_an_object() {
    #[rustfmt::skip]
    let mut expected = bytes_of(&[
        0x4F32_3350, 2, 24, 5, 5, 4, 4, 4, 4, 5, 40, 0,
        0x6100_0000, 0x2F10_0000, 0x2311_0000, 0x2E02_0000, 0, 0x60FF_FFFA,
        0, 9,
        4, 7, 0x100,   6, 0, 0x101,   13, 0, 0x101,   18, 0, 2,
        0x301, 0, 22, 0,   0x002, 0, 27, 3,   0x101, 4, 32, 0,   0x201, 8, 32, 0,
        0x001, 16, 22, -4i32 as u32,
    ]);
    expected.extend(b"t.s\0N\0_start\0main\0msg\0puts\0.bss\0.data\0\0\0");
    assert_eq!(object(SAMPLE), expected);
    assert_eq!(Object::parse(&expected).unwrap().encode(), expected);
}

pub fn inputs<'a>(files: &'a [(&str, Vec<u8>)]) -> Vec<Input<'a>> {
    files
        .iter()
        .map(|(name, bytes)| Input { name, bytes })
        .collect()
}

#[test]
fn lays_out_an_archive() {
    let (z, a) = (
        object(".global f, g | f: | g:"),
        object(".global g | g: | local:"),
    );
    let mut expected = bytes_of(&[0x4132_3350, 2, 2, 3, 12, 8, 1, 10, 0, 10, 1]);
    expected.extend(b"a.o\0z.o\0f\0g\0");
    expected.extend(
        [
            bytes_of(&[0, a.len() as u32]),
            a.clone(),
            bytes_of(&[4, z.len() as u32]),
            z.clone(),
        ]
        .concat(),
    );
    assert_eq!(
        archive(&inputs(&[("a/z.o", z), ("b/a.o", a)])).unwrap(),
        expected
    );
}

fn sample_files() -> [(&'static str, Vec<u8>); 2] {
    [
        ("a.o", object(SAMPLE)),
        (
            "b.o",
            object(".global puts | puts: ret | .byte 1 | .data | .byte 2"),
        ),
    ]
}

#[test]
fn lays_out_an_executable() {
    let bytes = link(&inputs(&sample_files()), &LinkOptions::default())
        .unwrap()
        .bytes;
    assert_eq!(
        words(&bytes)[..8],
        [0x5033_3277, 29, 9, 8, 0x1000, 0, 144, 0]
    );
    let text = [
        0x6100_0005,
        0x2F10_0000,
        0x2311_2000,
        0x2E02_0000,
        0x1014,
        0x60FF_FFFA,
        0x6400_0000,
    ];
    assert_eq!(words(&bytes)[8..15], text);
    assert_eq!(
        bytes[60..78],
        *b"\x01\x0F\x20\0\0\x09\0\0\0\x02\x07\0\0\0A\x01N\0"
    );
    let program = Executable::parse(&bytes).unwrap();
    let symbols = program
        .symbols
        .iter()
        .map(|each| format!("{:x}{}{}", each.address, char::from(each.letter), each.name));
    assert_eq!(
        symbols.collect::<Vec<_>>().join(" "),
        "7AN 1000T_start 1000A_text 1000Tmain 1018Tputs 101dA_etext 2000A_data 2000A_data_load \
         2000dmsg 2009A_edata 200cA_bss 2014A_end"
    );
}

#[test]
fn stores_a_roms_data_after_its_text() {
    let options = LinkOptions {
        format: Format::Bin,
        data: Some(0x10_0000),
        ..LinkOptions::default()
    };
    let files = sample_files();
    let linked = link(&inputs(&files), &options).unwrap();
    assert_eq!(words(&linked.bytes)[1..3], [0x2F10_0010, 0x2311_0000]);
    assert_eq!(
        linked.bytes[28..],
        [1, 0, 0, 0, 0x0F, 0, 0x10, 0, 9, 0, 0, 0, 2]
    );
    let start = "text  00000000-0000001D  29 bytes\ndata  00100000-00100009  9 bytes\n\
                 bss   0010000C-00100014  8 bytes\ndata stored at 00000020\n";
    assert!(linked.map().starts_with(start), "{}", linked.map());
}

#[rstest]
#[case(&["call f | call g"], "undefined: f (in t.o), g (in t.o)")]
#[case(&["ret"], "entry symbol _start is not defined")]
#[case(&[".global f | f:", ".global f | f:"], "f defined twice (t.o and t.o)")]
#[case(&[".global _end | _end:"], "_end defined twice (the linker and t.o)")]
#[case(&["jmp f", ".global f | f = 0x4000000"], "t.o: the jump to f is out of range or unaligned")]
#[case(&[".bss | .space 1<<31", ".bss | .space 1<<31"], "t.o: .bss runs past the end of memory")]
fn refuses_to_link(#[case] sources: &[&str], #[case] message: &str) {
    let files: Vec<_> = sources
        .iter()
        .map(|source| ("t.o", object(source)))
        .collect();
    let error = link(&inputs(&files), &LinkOptions::default())
        .err()
        .unwrap();
    assert_eq!(format!("{error:#}"), message);
}

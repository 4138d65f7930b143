use crate::linking::{MAIN, OTHER};
use crate::{SAMPLE, inputs, lines, load, object};
use fastrand::Rng;
use oldiron_mmix_tools::mmo::{Detail, describe};
use oldiron_mmix_tools::{AssemblyOptions, LinkOptions, archive, assemble, link};

const DETAIL: Detail = Detail {
    contents: true,
    tetras: true,
    date: |_| String::new(),
};
const OPTIONS: AssemblyOptions = AssemblyOptions {
    relocatable: false,
    expand: true,
    listing: true,
    width: Some(30),
    created: 0,
};

/// Overwrites a few stretches with noise, or with other parts of the file.
fn spliced(original: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(1..4) {
        let (to, from) = (random.usize(..bytes.len()), random.usize(..original.len()));
        let piece = original[from..].iter().copied().take(random.usize(1..12));
        match random.u8(..4) {
            0 => bytes[to] = random.u8(..),
            1 => bytes[to] ^= 1 << random.u8(..8),
            2 => bytes[to..]
                .iter_mut()
                .zip(piece)
                .for_each(|(old, new)| *old = new),
            _ => drop(bytes.splice(to..=to, piece)),
        }
    }
    bytes
}

#[test]
fn damaged_sources_give_a_message_or_a_sound_file() {
    let mut random = Rng::with_seed(1);
    for _ in 0..5000 {
        let program = assemble("t.mms", &spliced(SAMPLE, &mut random), OPTIONS);
        assert!(
            program.warnings.errors() > 0
                || describe(&program.bytes, DETAIL, &mut Vec::new()).is_ok()
        );
        let options = AssemblyOptions {
            relocatable: true,
            ..OPTIONS
        };
        let object = assemble("t.mms", &spliced(&lines(MAIN), &mut random), options);
        assert!(object.warnings.errors() > 0 || archive(&inputs(&[("t.o", object.bytes)])).is_ok());
    }
}

#[test]
fn damaged_objects_are_named_or_link_to_a_sound_file() {
    let mut random = Rng::with_seed(2);
    let library = archive(&inputs(&[(
        "b.o",
        object(&format!("# 3 \"b.c\" | {OTHER}")),
    )]))
    .unwrap();
    let files = [("a.o", object(MAIN)), ("lib.a", library)];
    for _ in 0..10_000 {
        let (mut damaged, which) = (files.clone(), random.usize(..2));
        damaged[which].1 = spliced(&files[which].1, &mut random);
        match link(&inputs(&damaged), &LinkOptions::default()).map_err(|error| format!("{error:#}"))
        {
            Ok(linked) => assert!(load(&linked.bytes).1.len() >= 25),
            Err(error) => assert!(
                ["a.o", "lib.a", "Main"]
                    .iter()
                    .any(|name| error.contains(name)),
                "{error}"
            ),
        }
    }
}

#[test]
fn damaged_programs_are_described_or_refused() {
    let (program, mut random) = (assemble("t.mms", SAMPLE, OPTIONS).bytes, Rng::with_seed(3));
    let is_refused = |bytes: &[u8]| describe(bytes, DETAIL, &mut Vec::new()).is_err();
    assert!((0..program.len()).all(|length| is_refused(&program[..length])));
    let refused = (0..5000)
        .filter(|_| is_refused(&spliced(&program, &mut random)))
        .count();
    assert!((1..5000).contains(&refused));
}

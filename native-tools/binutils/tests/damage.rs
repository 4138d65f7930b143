//! Damaged objects and libraries are read or refused, by every tool, and never cause a panic.

mod subjects;

use oldiron_aout::{Archive, Error, Module};
use oldiron_ld::{Input, Options, link};
use oldiron_universe::Universe;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use rstest::rstest;
use subjects::{UNIVERSES, complaints, library, object, overlaid};

proptest! {
    #![proptest_config(ProptestConfig { cases: 6000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn mutation_never_panics(
        (name, format) in select(UNIVERSES),
        kind in 0..3,
        changes in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), 0..16u8, Just(255)]), 1..4),
        cut in prop::option::weighted(0.2, any::<Index>()),
    ) {
        let universe = Universe::named(name).unwrap();
        let mut file = match kind {
            0 => object(universe),
            1 => library(universe, format),
            _ => overlaid(universe),
        };
        for (place, byte) in changes {
            *place.get_mut(&mut file) = byte;
        }
        file.truncate(cut.map_or(usize::MAX, |cut| cut.index(file.len())));
        // Nothing is both a library and an object, so something always complains.
        let complaints = complaints(&file, universe);
        prop_assert!(!complaints.is_empty() && complaints.iter().all(|text| text.len() > 10));
    }
}

#[rstest]
fn a_file_cut_short_anywhere_is_not_linked(#[values("v1", "v7", "bsd211")] name: &str) {
    let universe = Universe::named(name).unwrap();
    let (file, options) = (
        object(universe),
        Options {
            relocatable: true,
            ..Options::of(universe)
        },
    );
    let whole = link(&[Input::file("x", &file)], &options).unwrap();
    for length in 0..file.len() {
        let linked = link(&[Input::file("x", &file[..length])], &options);
        assert!(
            linked.is_err() || linked.unwrap() == whole,
            "{length} of {}",
            file.len()
        );
    }
}

#[rstest]
fn libraries_round_trip_and_notice_truncation(#[values(1, 2, 3)] era: usize) {
    let (universe, format) = (Universe::named(UNIVERSES[era].0).unwrap(), UNIVERSES[era].1);
    let file = library(universe, format);
    let archive = Archive::parse(&file).unwrap();
    assert_eq!(archive.encode().unwrap(), file);
    let member = &archive.members[archive.members.len() - 2];
    assert_eq!(
        *member.name,
        *format.stored_name(b"a_member_with_a_long_name.o")
    );
    assert!(Module::read(&member.bytes, universe.dialect).is_ok());
    let symbols = archive.index().map(|index| {
        index
            .iter()
            .map(|entry| entry.symbol)
            .collect::<Vec<_>>()
            .concat()
    });
    assert_eq!(
        symbols.as_deref(),
        [None, Some(&b"f"[..]), Some(b"fc")][era - 1]
    );
    assert!(matches!(
        Archive::parse(&file[..file.len() - 2]),
        Err(Error::Truncated { part: "member", .. })
    ));
}

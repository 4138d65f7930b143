//! Random damage. Whatever it is, nothing panics, escapes or gets worse.

use std::sync::LazyLock;

use oldiron_media::Tree;
use oldiron_media::filesystem::Editor;
use oldiron_media::host::Existing;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::build::*;
use crate::host::{extract, names};

/// The four filesystems come first.
static MEDIA: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let kinds = KINDS.into_iter().chain(["tp"]);
    let media = kinds.map(|kind| medium(kind, &sample()));
    media.chain([labelled_disk()]).collect()
});

type Harm = Vec<(Index, usize, u8)>;

fn harm() -> impl Strategy<Value = Harm> {
    let value = prop_oneof![0..16_u8, Just(0xff), Just(b'/'), any::<u8>()];
    prop::collection::vec((any::<Index>(), 0..3_usize, value), 1..6)
}

/// Aims at what matters: bytes at or near those that are neither zero nor the long file's.
fn mutate(data: &mut [u8], harm: &Harm) {
    let is_sparse = |block: &[u8]| block.iter().filter(|&&byte| byte == 0).count() > 16;
    let blocks = data
        .chunks(512)
        .enumerate()
        .filter(|&(i, block)| i == 0 || is_sparse(block));
    let places = blocks.flat_map(|(index, block)| index * 512..index * 512 + block.len());
    let places: Vec<_> = places.filter(|&at| data[at] != 0).collect();
    for (place, distance, value) in harm {
        data[(place.get(&places) + distance).min(data.len() - 1)] = *value;
    }
}

fn small_files(tree: &Tree) -> Vec<Vec<u8>> {
    let files = tree
        .walk(Tree::ROOT, b"")
        .filter(|&(_, id)| !tree[id].is_directory());
    files.map(|(_, id)| tree[id].head(1 << 16)).collect()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_medium_is_read_safely(
        index in any::<Index>(),
        wrapper in select(&["plain", "plain", "plain", "tape", "gzip", "zstd"][..]),
        harm in harm(),
        cut in prop::option::weighted(0.2, any::<Index>()),
    ) {
        let mut data = wrap(wrapper, &MEDIA[index.index(MEDIA.len())]);
        mutate(&mut data, &harm);
        data.truncate(cut.map_or(data.len(), |cut| cut.index(data.len())));
        if let Ok(medium) = try_open(&data) {
            let home = tempfile::tempdir().unwrap();
            extract(&medium.tree(), &home.path().join("a/root"), Existing::Keep);
            prop_assert_eq!(names(home.path()), ["a"]);
            prop_assert_eq!(names(&home.path().join("a")), ["root", "root.metadata.jsonl"]);
        }
    }

    #[test]
    fn writing_and_mending_lose_no_file(index in 0..4_usize, harm in harm()) {
        let mut data = MEDIA[index].clone();
        mutate(&mut data, &harm);
        let Ok(medium) = try_open(&data) else { return Ok(()) };
        let Some(format) = medium.parts[0].filesystem else { return Ok(()) };
        let mut added = Tree::default();
        let id = added.add(file(pattern(9000)));
        attempt(&mut data, |disk| {
            let mut editor = Editor::open(format, disk, 0)?;
            editor.put(b"added", &added, id)?;
            editor.finish()
        });
        if attempt(&mut data, |disk| Editor::repair(format, disk, 0)) {
            let verdict = try_open(&data).unwrap().parts[0].volume().unwrap().check();
            prop_assert_eq!(verdict.report.problems, [""; 0]);
        }
        let after = small_files(&open(&data).0);
        prop_assert!(small_files(&medium.tree()).iter().all(|file| after.contains(file)));
    }
}

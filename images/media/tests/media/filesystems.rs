//! Writing.

use std::collections::BTreeMap;
use std::fs;

use oldiron_media::filesystem::Editor;
use oldiron_media::{Image, Kind, Node, Report, Selection, Tree, shown};
use proptest::prelude::*;
use rstest::rstest;
use tempfile::TempDir;

use crate::build::*;

/// An image in a directory of its own.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new(data: &[u8]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        fs::write(scratch.0.path().join("disk"), data).unwrap();
        scratch
    }

    pub fn data(&self) -> Vec<u8> {
        assert_eq!(
            fs::read_dir(self.0.path()).unwrap().count(),
            1,
            "a draft is left"
        );
        fs::read(self.0.path().join("disk")).unwrap()
    }

    pub fn image(&self) -> anyhow::Result<Image> {
        Image::open(&self.0.path().join("disk"), &Selection::default())
    }

    /// Changes the last part. A failure must leave every byte as it was.
    pub fn edit(
        &self,
        change: impl FnOnce(&mut Editor) -> anyhow::Result<()>,
    ) -> Result<(), String> {
        let before = self.data();
        let edit = |image: Image| image.edit(image.medium.parts.last().unwrap(), change);
        let result = self.image().and_then(edit);
        assert!(result.is_ok() || self.data() == before);
        result.map_err(|error| format!("{error:#}"))
    }

    pub fn put(&self, path: &str, node: Node) -> Result<(), String> {
        let mut tree = Tree::default();
        let id = tree.add(node);
        self.edit(|editor| editor.put(path.as_bytes(), &tree, id))
    }

    pub fn repair(&self) -> anyhow::Result<()> {
        let image = self.image()?;
        image.repair(&[&image.medium.parts[0]])
    }

    pub fn problems(&self) -> String {
        let medium = try_open(&self.data()).unwrap();
        let volumes = medium.parts.iter().filter_map(|part| part.volume());
        let problems = volumes.flat_map(|volume| volume.check().report.problems);
        problems.collect::<Vec<_>>().join("\n")
    }
}

#[rstest]
#[case::v6_small("v6", 4096)]
#[case::v6_large("v6", 4097)]
#[case::v6_huge("v6", 7 * 256 * 512 + 1)]
#[case::v7_triple("v7", (10 + 128 + 128 * 128) * 512 + 1)]
#[case::bsd29_double("bsd29", (4 + 256) * 1024 + 1)]
#[case::bsd211_double("bsd211", (4 + 256 + 256) * 1024 + 1)]
fn files_cross_each_level_of_indirection(#[case] kind: &str, #[case] size: usize) {
    let scratch = Scratch::new(&disk(kind, 9 << 20, &Tree::default()));
    scratch.put("big", file(pattern(size))).unwrap();
    assert!(read(&open(&scratch.data()).0, "big") == pattern(size));
    assert_eq!(scratch.problems(), "");
    scratch.edit(|editor| editor.remove(b"big", false)).unwrap();
    assert_eq!(scratch.problems(), "");
}

fn owned_by(uid: u16) -> Node {
    let mut node = file("");
    node.status.uid = uid;
    node
}

#[rstest]
#[case("v7", "big", file(pattern(70_000)), "big: no space left")]
#[case("v7", "fifteen_letters", file(""), "at most 14 characters")]
#[case("bsd211", &"n".repeat(64), file(""), "at most 63 characters")]
#[case("v7", "link", Node::inline(dated(Kind::Symlink, 0o777), "x".into()), "cannot hold a symbolic link")]
#[case("v6", "mine", owned_by(256), "go up to 255")]
#[case("v6", "usr", file(""), "a directory is in the way")]
#[case("v6", "usr/last/x", file(""), "not a directory")]
#[case("v6", "absent/x", file(""), "no such file")]
#[case("tar", "x", file(""), "a tar archive is only read")]
fn a_failed_write_changes_nothing(
    #[case] kind: &str,
    #[case] path: &str,
    #[case] node: Node,
    #[case] cause: &str,
) {
    let error = Scratch::new(&medium(kind, &sample()))
        .put(path, node)
        .unwrap_err();
    assert!(error.contains(cause), "{error}");
}

#[rstest]
fn an_image_stays_compressed(#[values("gzip", "zstd")] wrapper: &str) {
    let scratch = Scratch::new(&wrap(wrapper, &medium("v7", &sample())));
    scratch.put("new", file("text")).unwrap();
    let medium = try_open(&scratch.data()).unwrap();
    assert_eq!(Vec::from_iter(medium.wrappers()), [wrapper]);
    assert_eq!(read(&medium.tree(), "new"), b"text");
}

#[test]
fn writing_one_partition_leaves_the_rest() {
    let before = labelled_disk();
    let scratch = Scratch::new(&before);
    scratch.put("bin/su", file("both names")).unwrap();
    assert!(scratch.data()[..136 * 512] == before[..136 * 512]);
    assert_eq!(
        read(&open(&scratch.data()).0, "usr/usr/ken/su"),
        b"both names"
    );
}

#[test]
fn a_second_writer_is_refused() {
    let scratch = Scratch::new(&medium("v7", &sample()));
    let _first = scratch.image().unwrap();
    assert_eq!(
        scratch.put("x", file("")).unwrap_err(),
        "another program is using it"
    );
}

#[rstest]
fn a_large_directory_keeps_every_name(#[values("v6", "v7", "bsd29", "bsd211")] kind: &str) {
    let (mut tree, longest) = (Tree::default(), if kind == "bsd211" { 63 } else { 14 });
    for index in 0..1000 {
        let name = format!("{index:0width$}", width = 1 + index % longest);
        tree.insert(name.as_bytes(), file(name.clone()), &mut Report::default());
    }
    let scratch = Scratch::new(&disk(kind, 4 << 20, &tree));
    assert_eq!(snapshot(&open(&scratch.data()).0), snapshot(&tree));
    assert_eq!(scratch.problems(), "");
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The model maps paths to contents, or to `None` for directories.
    #[test]
    fn edits_agree_with_a_model(
        kind in prop::sample::select(&KINDS[..4]),
        steps in prop::collection::vec((0..5_u8, "(/[abc]){1,2}", 0..40_000_usize), 1..40),
    ) {
        let scratch = Scratch::new(&disk(kind, 100 << 10, &Tree::default()));
        let mut model: BTreeMap<String, Option<Vec<u8>>> = BTreeMap::new();
        for (verb, path, size) in steps {
            let has_parent = path.len() == 2 || model.get(&path[..2]) == Some(&None);
            let (old, name) = (model.get(&path).cloned(), path.as_bytes());
            let status = dated(Kind::Directory, 0o755);
            let (result, is_allowed) = match verb {
                0 => (scratch.edit(|e| e.make_directory(name, status, false)), has_parent && old.is_none()),
                1 => (scratch.edit(|e| e.remove(name, true)), old.is_some()),
                _ => (scratch.put(&path, file(pattern(size))), has_parent && old != Some(None)),
            };
            if result.as_ref().is_err_and(|error| error.contains("no space")) {
                let used: usize = model.values().flatten().map(Vec::len).sum();
                prop_assert!(used + size > 60_000);
                continue;
            }
            prop_assert_eq!(result.is_ok(), is_allowed, "{} {}: {:?}", verb, path, result);
            match verb {
                _ if !is_allowed => {}
                0 => drop(model.insert(path, None)),
                1 => model.retain(|other, _| !other.starts_with(&path)),
                _ => drop(model.insert(path, Some(pattern(size)))),
            }
        }
        let (tree, _) = open(&scratch.data());
        let files = tree.walk(Tree::ROOT, b"").skip(1).filter(|(path, _)| path != b"/lost+found");
        let entry = |(path, id): (Vec<u8>, _)| {
            let node: &Node = &tree[id];
            (shown(&path), (!node.is_directory()).then(|| contents(node)))
        };
        prop_assert!(files.map(entry).collect::<BTreeMap<_, _>>() == model);
        prop_assert_eq!(scratch.problems(), "");
    }
}

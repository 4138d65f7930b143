//! Sound media of every kind.

use rstest::rstest;

use crate::build::*;

#[rstest]
fn every_format_gives_back_what_went_in(
    #[values("plain", "gzip", "zstd", "tape", "gzip tape")] wrapper: &str,
) {
    for kind in KINDS {
        let (tree, problems) = open(&wrap(wrapper, &medium(kind, &sample())));
        assert_eq!(problems, "", "{kind}");
        assert_eq!(snapshot(&tree), snapshot(&sample()), "{kind}");
    }
}

#[rstest]
fn tp_keeps_plain_files(#[values(25, 63)] first_block: usize) {
    let (tree, problems) = open(&tp(&sample(), first_block));
    assert_eq!(problems, "");
    assert_eq!(read(&tree, "usr/ken/fourteen_chars"), pattern(12_345));
    let su = tree[tree.get(b"bin/su").unwrap()].status;
    assert_eq!(
        (su.mode, su.uid, su.gid, su.modified),
        (0o4755, 3, 7, Some(DATE))
    );
}

#[test]
fn streams_may_be_joined_and_padded() {
    let archive = tar(&sample());
    let (front, back) = archive.split_at(3000);
    for compress in [gzip, zstd] {
        let (tree, problems) = open(&[compress(front), compress(back), vec![0; 99]].concat());
        assert_eq!((snapshot(&tree), &*problems), (snapshot(&sample()), ""));
    }
}

#[test]
fn gnu_long_names_are_read() {
    let (mut builder, name) = (tar::Builder::new(Vec::new()), "long/".repeat(40) + "name");
    let mut header = tar::Header::new_gnu();
    header.set_size(2);
    builder.append_data(&mut header, &name, &b"hi"[..]).unwrap();
    assert_eq!(read(&open(&builder.into_inner().unwrap()).0, &name), b"hi");
}

#[test]
fn each_file_of_a_tape_has_its_own_name() {
    let files = [&b"boot"[..], &dump("v7", &sample()), &tar(&sample())];
    let (tree, problems) = open(&tape(&files, 10_240));
    assert_eq!((read(&tree, "file0"), &*problems), (b"boot".into(), ""));
    assert_eq!(read(&tree, "file1/usr/last"), read(&tree, "file2/usr/last"));
}

#[rstest]
fn filesystems_are_found_at_any_sector(#[values("v6", "v7", "bsd29", "bsd211")] kind: &str) {
    let disk = medium(kind, &sample());
    let (tree, problems) = open(&[&pattern(7 * 512), &disk[..], &[0; 1536], &disk].concat());
    assert_eq!(problems, "");
    assert_eq!(read(&tree, "usr/last"), read(&tree, "block138/usr/last"));
}

#[test]
fn partitions_appear_where_fstab_mounts_them() {
    let medium = try_open(&labelled_disk()).unwrap();
    assert_eq!(read(&medium.tree(), "usr/bin/su"), b"set-uid");
    for (path, name, inner) in [("/usr/x", "g", "/x"), ("/usrx", "a", "/usrx")] {
        let (part, found) = medium.locate(path.as_bytes()).unwrap();
        assert_eq!((&*part.name, found), (name, inner.as_bytes()));
    }
}

#[rstest]
#[case(Vec::new(), "the file is empty")]
#[case(vec![0; 100_000], "no filesystem")]
#[case(pattern(100_000), "no filesystem")]
#[case(b"BZh91AY&SY".into(), "packed with bzip2")]
#[case(gzip(&gzip(&gzip(&gzip(b"x")))), "compressed too many times")]
fn what_is_no_medium_is_refused(#[case] data: Vec<u8>, #[case] cause: &str) {
    let error = try_open(&data).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

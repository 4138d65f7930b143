//! Directory records, names and inode numbers.

use std::collections::HashSet;

use crate::support::*;

#[rstest]
#[case(
    Rules::V1,
    41,
    b"\x29\0.\0\0\0\0\0\0\0\x29\0..\0\0\0\0\0\0\x2a\0ab\0\0\0\0\0\0",
    30
)]
#[case(
    Rules::V7,
    1,
    b"\x01\0.\0\0\0\0\0\0\0\0\0\0\0\0\0\x01\0..\0\0\0\0\0\0\0\0\0\0\0\0\x02\0ab\0",
    48
)]
#[case(
    Rules::BSD211,
    2,
    b"\x02\0\x08\0\x01\0.\0\x02\0\x0c\0\x02\0..\0\0\0\0\x03\0\xec\x01\x02\0ab\0",
    512
)]
fn records_are_the_eras(
    #[case] rules: Rules,
    #[case] root: u16,
    #[case] start: &[u8],
    #[case] size: usize,
) {
    let host = Host::with("root/ab");
    let mut guest = host
        .guest_with(|config| config.root_inode = root)
        .era(rules);
    let file = guest.open("/", OpenFlags::READ).unwrap();
    let mut expected = start.to_vec();
    expected.resize(size, 0);
    assert_eq!(guest.contents(&file).unwrap(), expected);
}

#[rstest]
fn every_entry_opens_its_own_file(#[values(Rules::V1, Rules::V7, Rules::BSD211)] rules: Rules) {
    let host = Host::with("root/sub/");
    for n in 0..600 {
        host.add(&format!("root/{}{n}.c", "x".repeat(n % 90)));
    }
    let mut guest = host.guest().era(rules);
    let stat = guest.stat("/").unwrap();
    assert_eq!(stat.nlink, 3);
    assert_eq!(stat.size as usize, {
        let file = guest.open("/", OpenFlags::READ).unwrap();
        guest.contents(&file).unwrap().len()
    });
    let entries = guest.entries("/");
    assert_eq!(entries, host.guest().era(rules).entries("/"));
    let mut seen = HashSet::new();
    for (ino, name) in &entries[2..] {
        assert!(name == "sub" || name.ends_with(".c"), "{name}");
        assert_eq!(guest.stat(name).unwrap().ino, *ino);
        seen.insert(*ino);
    }
    assert_eq!(seen.len(), 601);
}

#[test]
fn long_names_are_cut_unless_the_host_has_them() {
    let host = Host::with("root/a-very-long-name.c root/a-very-long-name.h");
    let mut guest = host.guest().era(Rules::V7);
    let short = guest.list("/");
    // In a new run, with no listing read first.
    let mut guest = host.guest().era(Rules::V7);
    assert_eq!(guest.read(&short[1]).unwrap(), "root/a-very-long-name.h");
    guest.run("write a-very-long-name.o object");
    assert_eq!(guest.read("a-very-long-na").unwrap(), "object");
    assert_eq!(
        guest.read("a-very-long-name.c").unwrap(),
        "root/a-very-long-name.c"
    );
    guest.run(&format!("unlink {}", short[1]));
    assert!(!host.path("root/a-very-long-name.h").exists());

    host.add(&format!("root/{}", short[0]));
    let names = guest.list("/");
    let texts: HashSet<_> = names.iter().map(|name| guest.read(name).unwrap()).collect();
    assert_eq!((names.len(), texts.len()), (3, 3));
}

#[rstest]
fn entries_stay_put_while_others_go(#[values(Rules::V7, Rules::BSD211)] rules: Rules) {
    let host = Host::with("");
    (0..200).for_each(|n| host.add(&format!("root/f{n:03}")));
    let mut guest = host.guest().era(rules);
    let file = guest.open("/", OpenFlags::READ).unwrap();
    let before = guest.contents(&file).unwrap();
    (0..100).for_each(|n| guest.run(&format!("unlink f{n:03}")));
    let files: Vec<_> = (0..17)
        .map(|_| guest.open("/", OpenFlags::READ).unwrap())
        .collect();
    let mut tail = [0; 512];
    for file in &files {
        let offset = before.len() - 512;
        assert_eq!(
            guest.fs.read_at(&guest.me, file, offset as u64, &mut tail),
            Ok(512)
        );
        assert_eq!(tail, before[offset..]);
    }
    guest.run("write new");
    assert_eq!(guest.list("/")[..2], ["new", "f100"]);
    assert_eq!(guest.stat("/").unwrap().size as usize, before.len());
}

#[test]
fn changes_by_the_host_show() {
    let host = Host::with("root/a");
    let mut guest = host.guest().era(Rules::V7);
    assert_eq!(guest.list("/"), ["a"]);
    host.rename("root/a", "root/c");
    host.add("root/b/");
    assert_eq!(guest.list("/"), ["b", "c"]);
    assert_eq!(guest.stat("/").unwrap().size, 64);
}

#[rstest]
fn mkdir_mv_and_rmdir_work_by_link_and_unlink(
    #[values(None, Some(Overlay::Scratch))] overlay: Option<Overlay>,
) {
    let host = Host::with("root/p/ root/old/f");
    let mut guest = host
        .guest_with(|config| config.overlay = overlay)
        .era(Rules::V7);
    guest.run("mknod d 40777 0; chown d 5 6; link d d/.; link . d/..; write d/f text; chdir d");
    guest.run("link /d /p/e; stat /p/e/f; unlink /d; unlink /p/e/..; link /p /p/e/..");
    assert_eq!(guest.pwd(), "/p/e");
    assert_eq!(guest.owner("."), (0o755, 5, 6));
    guest.run("chdir /; link old new; unlink old; link new undone; unlink undone");
    assert_eq!(guest.read("new/f").unwrap(), "root/old/f");
    guest.run("unlink p/e/f; unlink p/e/..; unlink p/e/.; unlink p/e");
    assert_eq!(guest.list("/p"), [""; 0]);
    assert_eq!(guest.list("/"), ["p", "new"]);
}

#[test]
fn inode_numbers_follow_the_file() {
    let host = Host::with("root/a root/b");
    let mut guest = host.guest_with(|config| config.overlay = Some(Overlay::Scratch));
    let ino = guest.stat("/a").unwrap().ino;
    guest.run("write /a; rename /a /c; link /c /d");
    let inodes = ["/c", "/d", "/b"].map(|path| guest.stat(path).unwrap().ino);
    assert_eq!(inodes, [ino, ino, ino + 1]);
}

/// The numbers are made scarce by starting high, which spares making 65,536 files.
#[test]
fn files_are_told_apart_when_numbers_run_out() {
    let host = Host::with("root/d/ root/held");
    let mut guest = host.guest_with(|config| config.root_inode = u16::MAX - 50);
    let _held = guest.open("/held", OpenFlags::READ).unwrap();
    let spared = ["/d", "/held"].map(|path| guest.stat(path).unwrap().ino);
    let mut previous = 0;
    for n in 0..300 {
        host.add(&format!("root/f{n}"));
        let ino = guest.stat(&format!("/f{n}")).unwrap().ino;
        assert!(ino != previous && !spared.contains(&ino));
        previous = ino;
    }
    assert_eq!(
        ["/d", "/held"].map(|path| guest.stat(path).unwrap().ino),
        spared
    );
}

#[test]
fn a_second_reading_shows_what_the_host_has_exchanged() {
    let host = Host::with("root/a root/b root/c/");
    let mut guest = host.guest();
    let inodes = |entries: Vec<(u16, String)>| -> Vec<u16> {
        entries[2..].iter().map(|entry| entry.0).collect()
    };
    let mut expected = inodes(guest.entries("/"));
    assert_eq!(inodes(guest.entries("/")), expected);
    for (from, to) in [("a", "x"), ("b", "a"), ("c", "b"), ("x", "c")] {
        std::fs::rename(host.path("root").join(from), host.path("root").join(to)).unwrap();
    }
    expected.rotate_left(1);
    assert_eq!(inodes(guest.entries("/")), expected);
}

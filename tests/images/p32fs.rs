//! `p32fs` as a user types it.
use crate::desk::Desk;
use rstest::rstest;
use std::fs::File;

const MANIFEST: &str = "\
# A small system.
d /bin 755 0 0
f /bin/su 4755 0 4 parts/program   # relative to the manifest
l /bin/twin /bin/su
c /tty 620 200 4 1 3
b /disk 600 0 0 0 0
t /usr/src 640 7 8 parts
";

const LISTINGS: &str = "\
drwxr-xr-x  4    0    0      192 .
drwxr-xr-x  4    0    0      192 ..
drwxr-xr-x  2    0    0      128 bin
crw--w----  1  200    4      1,3 tty
brw-------  1    0    0      0,0 disk
drwxr-x---  3    7    8       96 usr
-rwsr-xr-x  2    0    4        8 /bin/twin
drwxr-x---  3    7    8      160 .
drwxr-x---  3    7    8       96 ..
drwxr-x---  2    7    8       96 Sub
-rwxr-x---  2    7    8        8 program
-rwxr-x---  2    7    8        8 again
-rw-r-----  1    7    8        5 /usr/src/Sub/links.txt
";

fn built(manifest: &str) -> Desk {
    let desk = Desk::new();
    desk.write("in/list", manifest);
    desk.write("in/parts/program", "program\n");
    desk.write("in/parts/.hidden", "");
    desk.write("in/parts/links.txt", "again program\n");
    desk.write("in/parts/Sub/links.txt", "kept\n");
    let script = "chmod +x in/parts/program; p32fs build card 4 in/list --kernel in/parts/program";
    assert_eq!(
        desk.output(script),
        "card: 10 inodes, 8 data blocks, clean\n"
    );
    desk
}

#[rstest]
#[case::plain(MANIFEST.into())]
#[case::from_windows(format!("\u{feff}{}", MANIFEST.trim_end().replace('\n', "\r\n").replace(' ', "\t")))]
fn a_manifest_is_obeyed(#[case] manifest: String) {
    let script =
        "for path in / /bin/twin /usr/src /usr/src/Sub/links.txt; do p32fs ls card $path; done";
    assert_eq!(built(&manifest).output(script), LISTINGS);
}

#[rstest]
#[case(
    "x /a 755 0 0",
    "list:1: a line starts with d, f, c, b, l or t, not `x`"
)]
#[case("\nd /a 755", "list:2: write d PATH MODE UID GID")]
#[case("d /a 9 0 0", "`9`: write up to four octal digits")]
#[case("c /a 600 0 0 256 0", "`256` cannot be a major number")]
#[case("f /a 644 0 0 absent", "absent: No such file")]
#[case("d /a/b 755 0 0", "/a/b: no such file or directory")]
#[case("d /a 755 0 0\nd /a 755 0 0", "list:2: /a: it already exists")]
fn a_bad_manifest_makes_no_image(#[case] manifest: &str, #[case] cause: &str) {
    let desk = Desk::new();
    desk.write("list", manifest);
    desk.fails("p32fs build card 2 list", 1, cause);
    assert_eq!(desk.output("ls -A"), "list\n");
}

#[rstest]
fn each_verb_changes_a_card_or_a_drive(#[values("", "--plain")] kind: &str) {
    let script = format!(
        "export P32FS_TIME=86400; echo text >a; p32fs mkfs disk 2 {kind}
        p32fs mkdir disk /d --mode 1777 --uid 3; p32fs mkdir -p disk /d/e/f; p32fs rm disk /d/e/f
        p32fs put disk a /d; echo piped | p32fs put disk /dev/stdin d/b --mode 600 --gid 5
        p32fs mknod disk /d/null c 2 0; p32fs ln disk /d/a /d/c; p32fs chmod disk 2711 /d/c
        p32fs chown disk 200 20 /d/a; p32fs put -f disk a /d/b
        p32fs ls disk d; p32fs cat disk /d/b; p32fs get disk /d out; cat out/c; pdp11-fs ls -l disk /d/a
        p32fs rm -r disk /d; p32fs fsck disk"
    );
    let expected = "\
drwxrwxrwt  3    3    0      224 .
drwxr-xr-x  3    0    0       96 ..
drwxr-xr-x  2    0    0       96 e
-rwx--s--x  2  200   20        5 a
-rw-r--r--  1    0    0        5 b
crw-rw-rw-  1    0    0      2,0 null
-rwx--s--x  2  200   20        5 c
text
text
-rwx--s--x 2 200 20 5 1970-01-02 00:00 /d/a
disk: 1 inode, 1 data block, clean
";
    assert_eq!(Desk::new().output(&script), expected);
}

#[rstest]
#[case("put card in/list /bin/su", "/bin/su: it already exists")]
#[case(
    "put card in/list /a-name-of-twenty-nine-letters",
    "at most 28 characters"
)]
#[case("put card in /in", "in: is a directory")]
#[case("put card card /card", "no space left")]
#[case("rm card /bin", "not empty")]
#[case("ln card /bin /again", "a directory has one name only")]
#[case("mknod card /tty/x c 1 1", "not a directory")]
#[case("chmod card 644 /absent", "/absent: no such file")]
#[case("chown card 65536 0 /tty", "65536")]
#[case("cat card /bin", "is a directory")]
#[case("mkfs card 4", "it exists; --force replaces it")]
#[case("mkfs -f card 1", "too small")]
#[case("mkfs -f card 4 --kernel card", "only 1048064 fit")]
#[case("ls in/list", "no filesystem")]
fn a_failure_leaves_the_image_as_it_was(#[case] words: &str, #[case] cause: &str) {
    let desk = built(MANIFEST);
    desk.fails(&format!("cp card before; p32fs {words}"), 1, cause);
    assert_eq!(desk.output("cmp card before; ls -A"), "before\ncard\nin\n");
}

#[test]
fn an_image_in_use_is_only_read() {
    let desk = built(MANIFEST);
    let user = File::open(desk.path("card")).unwrap();
    user.try_lock().unwrap();
    for words in ["mkdir card /d", "fsck -y card", "mkfs -f card 2"] {
        desk.fails(&format!("p32fs {words}"), 1, "another program is using it");
    }
    assert_eq!(desk.output("p32fs cat card /bin/su"), "program\n");
}

#[test]
fn fsck_reports_and_then_mends() {
    let desk = built(MANIFEST);
    // The link count of inode 3, /bin/su.
    desk.output("printf '\\1' | dd of=card bs=1 seek=1049794 conv=notrunc");
    desk.fails("p32fs fsck card", 1, "damage was found");
    desk.fails("p32fs rm card /bin/twin", 1, "`fsck -y` may mend it");
    let told = desk.output("p32fs fsck -y card");
    assert!(told.contains("counts 1 link but has 2 names"), "{told}");
    assert!(told.ends_with("after repair:\ncard: 10 inodes, 8 data blocks, clean\n"));
}

#[test]
fn a_large_image_stays_sparse() {
    let script = "p32fs mkfs card 4096; p32fs mkdir card /d; du -k card | cut -f1";
    assert!(Desk::new().output(script).trim().parse::<u32>().unwrap() < 20_000);
}

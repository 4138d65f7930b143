//! The file commands against the host's, and the guest's fsck against the host's.
use crate::damage::{damaged, files, problems, repaired};
use crate::rig::{Card, Rig, program};
use oldiron_guest::p32w;
use oldiron_media::Tree;
use rstest::rstest;
use std::{fs, path::Path, process::Command};

/// Runs a script in the guest, as root in `/tmp`, and gives the files as it leaves them.
fn in_guest(script: &str, inputs: &[(String, Vec<u8>)]) -> Tree {
    let start = b"cd /tmp; PATH=/bin sh /script >/output </dev/null; /bin/halt";
    let mut added = vec![
        program("/etc/rc", start),
        program("/script", script.as_bytes()),
    ];
    added.extend(inputs.iter().map(|(path, bytes)| program(path, bytes)));
    let (card, stock) = (Card::blank(), p32w::FILES.iter());
    let stock = stock.filter(|entry| entry.path != "/etc/rc");
    p32w::write_card(card.file(), 96, 0, stock.chain(&added)).unwrap();
    assert_eq!(Rig::new(&card).run_to_halt(), 0);
    card.assert_clean()
}

fn read(tree: &Tree, path: &str) -> Vec<u8> {
    tree[tree.get(path.as_bytes()).expect(path)].head(usize::MAX)
}

fn on_host(script: &str, directory: &Path) -> String {
    let mut shell = Command::new("/bin/sh");
    let output = shell.args(["-c", script]).current_dir(directory).output();
    output.unwrap().stdout.escape_ascii().to_string()
}

fn host_has_gnu_commands() -> bool {
    let versions = on_host(
        "for c in ls find tar; do $c --version; done",
        Path::new("/"),
    );
    let wanted = ["GNU coreutils", "GNU findutils", "GNU tar"];
    let has_them = wanted.iter().all(|name| versions.contains(name));
    if !has_them {
        oldiron_terminal::report_skipped("the host's commands are not GNU's");
    }
    has_them
}

/// Both are escaped text. A difference is shown with the command that led to it.
#[track_caller]
fn assert_same_output(guest: &str, host: &str) {
    let (guest, host) = (guest.split("\\n--- "), host.split("\\n--- "));
    assert_eq!(guest.clone().count(), host.clone().count());
    guest
        .zip(host)
        .for_each(|(guest, host)| assert_eq!(guest, host));
}

const PRELUDE: &str = include_str!("scripts/prelude.sh");

#[rstest]
#[case::listing(include_str!("scripts/listing.sh"))]
#[case::copying(include_str!("scripts/copying.sh"))]
#[case::streams(include_str!("scripts/streams.sh"))]
#[case::archives(include_str!("scripts/archives.sh"))]
fn commands_print_what_the_hosts_do(#[case] body: &str) {
    if host_has_gnu_commands() {
        let script = [PRELUDE, body].concat();
        let host = on_host(&script, tempfile::tempdir().unwrap().path());
        let guest = read(&in_guest(&script, &[]), "output");
        assert!(host.len() > 2000, "{host}");
        assert_same_output(&guest.escape_ascii().to_string(), &host);
    }
}

#[rstest]
#[case("v7", 1)]
#[case("ustar", 6)]
#[case("gnu", 9)]
#[case("pax", 9)]
fn archives_go_to_the_guest_and_back(#[case] format: &str, #[case] depth: usize) {
    if !host_has_gnu_commands() {
        return;
    }
    let (home, deep) = (
        tempfile::tempdir().unwrap(),
        "/a-name-that-is-rather-long".repeat(depth),
    );
    let look = "show d; find d -type f | sort | xargs cat | wc; date -r d/big; date -r d";
    let make = format!(
        "{PRELUDE} mkdir -p d{deep}; seq 5000 >d/big; echo x >d{deep}/x; ln d/big d/twin; : >d/none
        chmod 750 d; old d/big d; tar --format={format} -cf in.tar d; {look}"
    );
    let before = on_host(&make, home.path());
    let inputs = [(
        "/in.tar".into(),
        fs::read(home.path().join("in.tar")).unwrap(),
    )];
    let tree = in_guest(
        &format!("{PRELUDE} tar xf /in.tar && tar cf /out.tar d && {look}"),
        &inputs,
    );
    assert_eq!(read(&tree, "output").escape_ascii().to_string(), before);
    fs::write(home.path().join("out.tar"), read(&tree, "out.tar")).unwrap();
    let unpack = format!("{PRELUDE} rm -r d; tar xf out.tar --no-same-owner && {look}");
    assert_eq!(on_host(&unpack, home.path()), before);
}

#[test]
fn both_checkers_find_the_same_disks_damaged_and_mend_them_alike() {
    let first = std::env::var("FSCK_FIRST_SEED").map_or(0, |text| text.parse().unwrap());
    let disks: Vec<_> = (first..first + 250)
        .map(|seed| (format!("/tmp/{seed}"), damaged(seed)))
        .collect();
    let script = "for disk in /tmp/*; do
        fsck $disk >/dev/null 2>&1; found=$?; fsck -y $disk >/dev/null 2>&1; echo $disk $found $?
    done";
    let tree = in_guest(script, &disks);
    let statuses = String::from_utf8(read(&tree, "output")).unwrap();
    for (path, before) in &disks {
        let found = if problems(before).is_empty() { 0 } else { 1 };
        assert!(
            statuses.contains(&format!("{path} {found} 0\n")),
            "{path}: {:?}",
            problems(before)
        );
        let by_guest = read(&tree, path);
        assert_eq!(problems(&by_guest), [""; 0], "{path}");
        let (by_guest, by_host) = (files(&by_guest), files(&repaired(before).unwrap()));
        let mut paths = by_guest.keys().chain(by_host.keys());
        let different = paths.find(|path| by_guest.get(*path) != by_host.get(*path));
        assert_eq!(different, None, "{path}: {:?}", problems(before));
    }
}

//! The kernel, on a machine in this process. The programs in `guest/` are compiled for each run.
mod commands;
#[path = "../../../media/tests/media/p32w_damage.rs"]
mod damage;
mod power;
mod rig;

use oldiron_media::filesystem::p32w::NewDisk;
use oldiron_p32w_board::{Disk, Socket};
use rig::{Card, Rig, compile, program};
use rstest::rstest;

const FULL_CARD: [u8; 4] = [16, 0, 0, 0];

#[rstest]
#[case::files("files", FULL_CARD)]
#[case::names("names", FULL_CARD)]
#[case::processes("processes", FULL_CARD)]
#[case::signals("signals", FULL_CARD)]
#[case::terminals("terminals", FULL_CARD)]
#[case::devices("devices", FULL_CARD)]
#[case::limits("limits", FULL_CARD)]
#[case::limits_in_the_least_memory("limits", [2, 0, 0, 0])]
#[case::limits_in_memory_with_gaps("limits", [4, 0, 2, 2])]
#[case::random_calls_with_wild_pointers("wild", FULL_CARD)]
fn the_guests_checks_pass(#[case] name: &str, #[case] memory: [u8; 4]) {
    let init = compile(&[name, "check"]);
    let (card, drive) = (Card::new(&[program("/etc/init", &init)]), Card::blank());
    let plain = NewDisk {
        mebibytes: 1,
        inodes: None,
        kernel: None,
        now: 0,
    };
    plain.write(drive.file(), |_| Ok(())).unwrap();
    let mut rig = Rig::with_memory(&card, memory);
    let socket = Socket {
        port: 3,
        is_slave: true,
    };
    rig.machine
        .attach(socket, Disk::open(drive.path()).unwrap());
    let status = rig.run_to_halt();
    println!("{}", rig.console());
    assert!(status == 0 && rig.console().contains(" tests, 0 failed"));
    drop(rig);
    card.assert_clean();
    drive.assert_clean();
}

#[test]
fn booting_is_quick_and_idling_is_cheap() {
    let card = Card::new(&[]);
    let mut rig = Rig::new(&card);
    rig.run_until("login: ");
    let booted = rig.machine.ticks();
    println!("{booted} instructions to the first login");
    assert!(booted < 3_000_000);

    rig.run_for_seconds(1);
    let (settled, image) = (rig.machine.ticks(), card.bytes());
    rig.run_for_seconds(100);
    let each_second = (rig.machine.ticks() - settled) / 100;
    println!("{each_second} instructions in an idle second");
    assert!(each_second < 10_000);
    assert!(card.bytes() == image, "an idle system wrote to the disk");
}

//! What survives when the machine stops: see `guest/writer.c` for the files that it is left with.
use crate::rig::{Card, Rig, compile, program};
use oldiron_media::{Kind, Tree};
use oldiron_p32w::Control;
use rstest::rstest;
use std::collections::BTreeSet;

const STOPS: usize = 200;
const DISK_LINE_ALONE: u32 = 2;

fn words_in(number: u32) -> u32 {
    match number % 61 {
        0 => 70000,
        _ => 1 + number * 397 % 3000,
    }
}

fn promised(console: &str) -> BTreeSet<u32> {
    let mut numbers = BTreeSet::new();
    for line in console
        .split_inclusive('\n')
        .filter_map(|line| line.strip_suffix("\r\n"))
    {
        match line.parse::<i32>() {
            Ok(number @ 1..) => numbers.insert(number.unsigned_abs()),
            Ok(number) => numbers.remove(&number.unsigned_abs()),
            Err(_) => false,
        };
    }
    numbers
}

/// Returns the file's number if it is whole. It may hold nothing but its own words, and zeros.
fn examine_file(path: &str, bytes: &[u8]) -> Option<u32> {
    let words: Vec<_> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|word| u32::from_le_bytes(*word))
        .collect();
    let named = path
        .rsplit_once("/f")
        .and_then(|(_, digits)| digits.parse().ok());
    let number = named.or(words.iter().find(|word| **word != 0).map(|word| word >> 20))?;
    for (index, word) in (0..).zip(&words) {
        assert!(
            [0, number << 20 | index].contains(word),
            "{path} has {word:#x} as word {index}"
        );
    }
    (words.len() == words_in(number) as usize && !words.contains(&0)).then_some(number)
}

fn check_files(tree: &Tree, mut promised: BTreeSet<u32>) {
    let mut has_latest = false;
    for top in ["/work", "/lost+found"] {
        for (path, id) in tree.walk(tree.get(top.as_bytes()).unwrap(), top.as_bytes()) {
            let path = String::from_utf8(path).unwrap();
            let is_file = tree[id].status.kind == Kind::Regular;
            let whole = is_file.then(|| examine_file(&path, &tree[id].head(1 << 20)));
            if let (Some(number), "/work") = (whole.flatten(), top) {
                promised.remove(&number);
                has_latest |= path == "/work/latest";
            }
        }
    }
    assert!(promised.is_empty(), "synced, and not whole: {promised:?}");
    assert!(has_latest, "/work/latest is not whole");
}

fn start_writing() -> (Card, Rig) {
    let writer = compile(&["writer"]);
    let card = Card::new(&[
        program("/etc/writer", &writer),
        program("/etc/rc.local", b"test -d /work || /etc/writer &\n"),
    ]);
    // The smallest machine's cache often fills in the middle of a call.
    let mut rig = Rig::with_memory(&card, [2, 0, 0, 0]);
    rig.run_until("started");
    (card, rig)
}

/// Runs on for a while. Most stops then wait for one of the next few transfers, since it is only
/// between two of those that the order of writing can show.
fn run_to_a_stop(rig: &mut Rig, random: &mut fastrand::Rng) {
    let end = rig.machine.ticks() + random.u64(1..400_000);
    while rig.machine.ticks() < end {
        rig.step(end - rig.machine.ticks());
    }
    for _ in 0..random.u32(0..30) {
        for is_transferring in [false, true] {
            while (rig.machine.cpu.registers()[Control::Mask] == DISK_LINE_ALONE) != is_transferring
            {
                rig.step(8);
            }
        }
    }
}

fn fail_during_repair(card: &Card, random: &mut fastrand::Rng) {
    let mut rig = Rig::new(card);
    rig.run_until("RAM\r\n");
    rig.run_until("\n");
    let end = rig.machine.ticks() + random.u64(1..400_000);
    rig.run_while(|rig| rig.machine.ticks() < end && !rig.console().contains("restarting"));
}

#[test]
fn a_card_boots_wherever_the_power_failed_and_synced_files_are_whole() {
    let (card, mut rig) = start_writing();
    let seed = std::env::var("POWER_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (mut random, mut damaged, mut promises) = (fastrand::Rng::with_seed(seed), 0, 0);
    for stop in 0..STOPS {
        run_to_a_stop(&mut rig, &mut random);
        let (left, promised) = (card.snapshot(), promised(rig.console()));
        if !left.examine().1.is_empty() {
            damaged += 1;
            if stop % 4 == 0 {
                fail_during_repair(&left, &mut random);
            }
        }
        promises += promised.len();
        let mut again = Rig::new(&left);
        again.run_until("login: ");
        again.press_power_button();
        println!("stop {stop}:\n{}", again.console());
        drop(again);
        check_files(&left.assert_clean(), promised);
    }
    println!("{damaged} of {STOPS} cards needed repair; {promises} synced files were checked");
    assert!(!rig.console().contains("writer:") && damaged > STOPS / 4 && promises > 5 * STOPS);
}

#[rstest]
fn the_power_button_leaves_a_busy_disk_clean(#[values(1, 2, 3)] seed: u64) {
    let (card, mut rig) = start_writing();
    rig.run_for_seconds(seed);
    run_to_a_stop(&mut rig, &mut fastrand::Rng::with_seed(seed));
    rig.press_power_button();
    let promised = promised(rig.console());
    drop(rig);
    check_files(&card.assert_clean(), promised);
}

#[rstest]
#[case::at_once_when_idle("", 0)]
#[case::in_a_few_seconds_when_busy("while :; do :; done & ", 6)]
fn what_a_command_wrote_reaches_the_disk(#[case] background: &str, #[case] seconds: u64) {
    let card = Card::new(&[]);
    let mut rig = Rig::new(&card);
    rig.run_until("login: ");
    rig.type_in("guest\r");
    rig.run_until("$ ");
    rig.type_in(&format!("{background}echo kept >/tmp/note\r"));
    rig.run_until("\n$ ");
    let end = rig.machine.time() + seconds * 1_000_000 + 100_000;
    rig.run_while(|rig| rig.machine.time() < end);
    let tree = card.snapshot().assert_clean();
    assert_eq!(tree[tree.get(b"/tmp/note").unwrap()].head(10), b"kept\n");
}

//! A boot card, and a machine to put it in.
use oldiron_cc::{
    Input, Toolchain, in_parallel,
    p32w::{P32wToolchain, System},
};
use oldiron_guest::{Content, Entry, p32w};
use oldiron_media::{Medium, Selection, Tree};
use oldiron_p32w::{Banks, Config, Cpu, Tier};
use oldiron_p32w_board::{Disk, Machine, Pause, Socket, Start, monitor};
use std::{fs, io::Write, path::Path, time::Duration};
use tempfile::NamedTempFile;

const MEBIBYTES: u32 = 8;
const DATE: u32 = 1_791_936_000;
const INPUT_PORT: u8 = 0x5A;
/// Microseconds of the machine's time, in which any test must be over.
const PATIENCE: u64 = 5_000_000_000;
const SLICE: u64 = 20_000;

/// Makes one program of files in `guest/`.
pub fn compile(names: &[&str]) -> Vec<u8> {
    let tools = P32wToolchain::new(System::Unix);
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kernel/guest");
    let objects = in_parallel(names, |name| {
        let path = directory.join(name).with_extension("c");
        tools.object(&path, &fs::read(&path).unwrap()).unwrap()
    });
    let objects = objects.unwrap();
    let inputs = names
        .iter()
        .zip(&objects)
        .map(|(name, bytes)| Input { name, bytes });
    tools
        .link_objects(&inputs.collect::<Vec<_>>())
        .unwrap()
        .bytes
}

pub fn program<'a>(path: &'a str, bytes: &'a [u8]) -> Entry<'a> {
    Entry {
        path,
        mode: 0o755,
        uid: 0,
        gid: 0,
        content: Content::File(bytes),
    }
}

pub struct Card(NamedTempFile);

impl Card {
    pub fn blank() -> Self {
        Self(NamedTempFile::new().unwrap())
    }

    /// The stock system, with some files added or replaced.
    pub fn new(changes: &[Entry]) -> Self {
        let card = Self::blank();
        let is_kept = |entry: &&Entry| changes.iter().all(|change| change.path != entry.path);
        let files = p32w::FILES.iter().filter(is_kept).chain(changes);
        p32w::write_card(card.file(), MEBIBYTES, DATE, files).unwrap();
        card
    }

    /// What a loss of power would leave at this moment.
    pub fn snapshot(&self) -> Self {
        let copy = Self::blank();
        copy.file().write_all(&self.bytes()).unwrap();
        copy
    }

    pub fn file(&self) -> &fs::File {
        self.0.as_file()
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn bytes(&self) -> Vec<u8> {
        fs::read(self.path()).unwrap()
    }

    /// Its files, and what the host's fsck finds wrong.
    pub fn examine(&self) -> (Tree, Vec<String>) {
        let mut medium = Medium::open(self.path(), &Selection::default()).unwrap();
        let part = medium.parts.remove(0);
        let problems = part.volume().unwrap().check().report.problems;
        (part.tree, problems)
    }

    #[track_caller]
    pub fn assert_clean(&self) -> Tree {
        let (tree, problems) = self.examine();
        assert!(problems.is_empty(), "{problems:#?}");
        tree
    }
}

pub struct Rig {
    pub machine: Machine,
    console: String,
}

impl Rig {
    pub fn new(card: &Card) -> Self {
        Self::with_memory(card, [16, 0, 0, 0])
    }

    pub fn with_memory(card: &Card, windows: [u8; 4]) -> Self {
        let cpu = Cpu::new(Config {
            tier: Tier::Interp,
            rom: &monitor(Start::Boot),
            banks: Banks::of_windows(windows),
        });
        let mut machine = Machine::new(cpu, Duration::from_secs(DATE.into()), INPUT_PORT);
        let socket = Socket {
            port: 0,
            is_slave: false,
        };
        machine.attach(socket, Disk::open(card.path()).unwrap());
        let console = String::new();
        Self { machine, console }
    }

    pub fn console(&self) -> &str {
        &self.console
    }

    /// Runs up to `budget` instructions, and says whether the machine has halted.
    pub fn step(&mut self, budget: u64) -> bool {
        let pause = self.machine.run(budget);
        let uart = &mut self.machine.uarts()[0];
        self.console += &String::from_utf8_lossy(uart.output());
        uart.take_output(uart.output().len());
        let is_lost = matches!(pause, Pause::Unhandled(_)) || self.machine.time() > PATIENCE;
        assert!(!is_lost, "{pause:?} after:\n{}", self.console);
        if pause == Pause::Waiting {
            self.machine.skip(SLICE);
        }
        pause == Pause::Halted
    }

    #[track_caller]
    pub fn run_while(&mut self, goes_on: impl Fn(&Self) -> bool) {
        while goes_on(self) {
            assert!(!self.step(SLICE), "halted after:\n{}", self.console);
        }
    }

    /// Until the console shows `text` anew.
    #[track_caller]
    pub fn run_until(&mut self, text: &str) {
        let start = self.console.len();
        self.run_while(|rig| !rig.console[start..].contains(text));
    }

    pub fn run_for_seconds(&mut self, seconds: u64) {
        let end = self.machine.time() + seconds * 1_000_000;
        self.run_while(|rig| rig.machine.time() < end);
    }

    /// Returns the status.
    pub fn run_to_halt(&mut self) -> u32 {
        while !self.step(SLICE) {}
        self.machine.cpu.registers().general[1]
    }

    pub fn type_in(&mut self, text: &str) {
        self.machine.uarts()[0].receive(text.as_bytes());
    }

    pub fn press_power_button(&mut self) {
        self.machine.uarts()[0].ring();
        assert_eq!(self.run_to_halt(), 0, "{}", self.console);
    }
}

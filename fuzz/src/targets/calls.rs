//! System calls with wild arguments, in every universe. The network is the emulator's own loopback.

use crate::choices::{Choices, cyclic};
use crate::{sandbox, seeds::*};
use oldiron_aout::FIRST_EDITION_ORIGIN;
use oldiron_pdp11::{Texts, Tier};
use oldiron_terminal::{Script, Size, Terminal};
use oldiron_universe::{Tools, UNIVERSES, Universe};
use oldiron_unix::{Command, Config, Ending, Error, Insistence, Pause, System};
use std::{path::Path, sync::Arc};

const SYS: u16 = 0o104400;
const LOAD: u16 = 0o012700;
const PUSH: u16 = 0o012746;
const STORE: u16 = 0o012737;
const NOP: u16 = 0o000240;

const TEXT_BYTES: u16 = 4096;
const LONGEST_CALL: usize = 40;
/// The data is names, then structures, then room for an indirect call, in slots of this size.
const SLOT: u16 = 32;
const STRUCTURES: u16 = 4;
const MORE_NAMES: [&[u8]; 12] = [
    b"/",
    b"",
    b"/a.out",
    b"/dev/tty",
    b"/dev/null",
    b"/dev/fd/1",
    b"/dev/ptyp0",
    b"/dev/ttyp0",
    b"/dev",
    b"\x02\0\x10\x00\x7f\0\0\x01",
    b"\x02\0\0\0\0\0\0\0",
    b"\x01\0socket",
];
const NAMES: u16 = (sandbox::NAMES.len() + MORE_NAMES.len()) as u16;
const EDGES: [u16; 12] = [
    0o777, 0o644, 0o40755, 0o20666, 0o10666, 0o1777, 0x202, 0x7fff, 0x8000, 0xe000, 0xfffe, 0xffff,
];

pub fn config(universe: &'static Universe, root: &Path) -> Config {
    Config {
        texts: Arc::new(Texts::new(Tier::Interp)),
        insistence: Insistence::WholeRoot,
        uses_host_network: false,
        instruction_limit: Some(10_000),
        diagnostics: Box::new(|_| Ok(())),
        ..Config::new(universe, oldiron_hostfs::Config::new(root))
    }
}

pub fn boot(config: Config, program: &[u8], uid: u16) -> Result<System, Error> {
    sandbox::install(&config.filesystem.root.join("a.out"), program);
    let command = Command {
        program: "/a.out".into(),
        uid,
        ..Command::default()
    };
    System::new(config, &command)
}

struct Writer<'a> {
    choices: Choices<'a>,
    tools: Tools,
    data: u16,
    text: Vec<u16>,
}

impl Writer<'_> {
    fn slot(&self, number: u16) -> u16 {
        self.data + SLOT * number
    }

    fn wild_word(&mut self) -> u16 {
        let (kind, word) = (self.choices.byte(), self.choices.word());
        match kind % 16 {
            0..2 => word % 4,
            2..4 => word % 12,
            4..7 => self.slot(word % NAMES),
            7..10 => self.slot(NAMES + word % STRUCTURES),
            10..12 => word % 40,
            12 => *cyclic(&EDGES, word),
            13 => u16::from(*cyclic(b"tTfsi", word >> 8)) << 8 | word & 0x7f,
            _ => word,
        }
    }

    fn store(&mut self, address: u16, words: &[u16]) {
        for (&word, address) in words.iter().zip((address..).step_by(2)) {
            self.text.extend([STORE, word, address]);
        }
    }

    /// Both of `fork`'s returns go on to what follows.
    fn call(&mut self, number: u16, registers: [u16; 2], words: &[u16]) {
        self.text
            .extend([LOAD, registers[0], LOAD | 1, registers[1]]);
        let block = self.slot(NAMES + STRUCTURES);
        if self.tools >= Tools::Bsd210 {
            let pushes = words.iter().rev().chain(&[0]);
            self.text.extend(pushes.flat_map(|&word| [PUSH, word]));
            self.text.push(SYS | number);
        } else if self.tools <= Tools::Third {
            // There is no indirect call, so words that the call does not take would be run.
            self.text.push(SYS | number & 0o77);
            self.text.extend(&words[..usize::from(number >> 6)]);
            self.text.extend([NOP; 3]);
        } else {
            // Call 58 leads to Berkeley's second table.
            let (gate, number) = if number < 192 {
                (0, number)
            } else {
                (58, number - 192)
            };
            self.store(block, &[&[SYS | number], words].concat());
            self.text.extend([SYS | gate, block]);
        }
        self.text.push(NOP);
    }

    /// So that an unknown call does not end the program.
    fn ignore_sigsys(&mut self) {
        let action = self.slot(NAMES);
        self.store(action, &[1]);
        match self.tools {
            Tools::Bsd211 => self.call(31, [0; 2], &[0, 12, action, 0]),
            Tools::Bsd210 => self.call(108, [0; 2], &[0, 12, action, 0]),
            tools if tools > Tools::Third => self.call(48, [0; 2], &[12, 1]),
            _ => {}
        }
    }

    /// So that small numbers are descriptors of every kind.
    fn open_things(&mut self) {
        let (file, address) = (self.slot(0), self.slot(NAMES - 3));
        if self.tools <= Tools::Third {
            return self.call(5 | 2 << 6, [0; 2], &[file, 2]);
        }
        self.call(5, [0; 2], &[file, 2]);
        self.call(42, [0; 2], &[]);
        if self.tools >= Tools::Bsd210 {
            // A listener on 6, a datagram socket on 7, a client on 8, and a pair.
            let calls: [(u16, &[u16]); 7] = [
                (97, &[2, 1, 0]),
                (104, &[6, address, 16]),
                (106, &[6, 5]),
                (97, &[2, 2, 0]),
                (97, &[2, 1, 0]),
                (98, &[8, address, 16]),
                (135, &[1, 1, 0, self.slot(NAMES + 1)]),
            ];
            for (number, words) in calls {
                self.call(number, [0; 2], words);
            }
        }
    }

    fn step(&mut self) {
        let number = self.choices.byte();
        let [first, second, words @ ..]: [u16; 9] = std::array::from_fn(|_| self.wild_word());
        match number {
            240.. => self.store(self.slot(NAMES + u16::from(number) % STRUCTURES), &words),
            _ => self.call(number.into(), [first, second], &words),
        }
    }
}

fn program(universe: &Universe, wants_pure: bool, choices: Choices) -> Vec<u8> {
    let (magic, data) = match universe.tools {
        Tools::First | Tools::Second => (0o407, FIRST_EDITION_ORIGIN + TEXT_BYTES),
        _ if wants_pure => (0o410, 0o20000),
        _ => (0o407, TEXT_BYTES),
    };
    let mut writer = Writer {
        choices,
        tools: universe.tools,
        data,
        text: Vec::new(),
    };
    writer.ignore_sigsys();
    writer.open_things();
    let room = usize::from(TEXT_BYTES / 2);
    while writer.choices.are_left() && writer.text.len() + LONGEST_CALL < room {
        writer.step();
    }
    writer.text.resize(room, SYS | 1);
    let header = [magic, TEXT_BYTES, NAMES * SLOT, 2000, 0, 0, 0, 1];
    let words = header.iter().chain(&writer.text);
    let mut file: Vec<u8> = words.flat_map(|word| word.to_le_bytes()).collect();
    for name in sandbox::NAMES.map(str::as_bytes).iter().chain(&MORE_NAMES) {
        file.extend(name.iter().chain(&[0; SLOT as usize]).take(SLOT.into()));
    }
    file
}

fn disturb(script: &Script, key: u8) {
    match key {
        0xff => script.hang_up(),
        0xfe => script.resize(Size {
            rows: 1,
            columns: 1,
        }),
        key => script.send(&[b'a', key, b'\r']),
    }
    script.take_output();
}

/// A program that died before its first wild call would test nothing, and nobody would notice.
fn check_prologue(universe: &'static Universe, wants_pure: bool) {
    sandbox::with_root(|root| {
        let program = program(universe, wants_pure, Choices(&[]));
        let ending = boot(config(universe, root), &program, 0).unwrap().run();
        assert!(
            matches!(ending, Ending::Exited(_)),
            "{}: {ending:?}",
            universe.name
        );
    });
}

pub fn seeds() -> Seeds {
    for universe in UNIVERSES {
        check_prologue(universe, false);
        check_prologue(universe, true);
    }
    noise(1500, 300)
}

pub fn run(input: &[u8]) {
    let mut choices = Choices(input);
    // The last has by far the most calls, so it gets the spare numbers.
    let universe = &UNIVERSES[usize::from(choices.byte() % 32).min(UNIVERSES.len() - 1)];
    let [wants_pure, is_user, trace_calls] = choices.flags();
    let keys: [u8; 8] = choices.bytes();
    sandbox::with_root(|root| {
        let (terminal, script) = Terminal::scripted();
        let config = Config {
            console: Some(terminal.into()),
            trace_calls,
            ..config(universe, root)
        };
        let program = program(universe, wants_pure, choices);
        let system = boot(config, &program, is_user.into()).unwrap();
        for key in keys {
            match system.run_for(10_000) {
                Pause::Ended(_) => break,
                Pause::Idle => disturb(&script, key),
                Pause::Busy | Pause::Sleeping => drop(script.take_output()),
            }
        }
    });
}

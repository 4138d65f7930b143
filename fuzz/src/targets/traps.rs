//! MMIX's `TRAP` calls with wild arguments.

use crate::choices::{Choices, cyclic};
use crate::{sandbox, seeds::*};
use oldiron_mmix::{Config, Tier, Width};
use oldiron_mmixware::{Attention, Console, Options, Program, Reach, Session, Setup, Stream};
use std::{io, os::unix::ffi::OsStringExt, path::Path, sync::LazyLock};

const CODE: u64 = 0x100;
const DATA: u64 = 1 << 61;
const SLOT: u64 = 256;
const PAIR: u64 = DATA + 64 * SLOT;
/// The ends of the segments, of their flat windows and of what one call may move.
const EDGES: [u64; 8] = [
    0,
    1 << 31,
    1 << 32,
    DATA,
    DATA + (192 << 20),
    3 * DATA,
    1 << 63,
    4096,
];

static PROGRAM: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let source = b" LOC #100\nMain TRAP 0,Halt,0";
    (oldiron_mmix_tools::assemble_program("t.mms", source).unwrap()).bytes
});

/// Has a few lines to read, and fills up.
struct Stub {
    lines: Vec<&'static [u8]>,
    room: usize,
}

impl Console for Stub {
    fn read_line(&mut self, line: &mut Vec<u8>, most: usize) -> io::Result<()> {
        line.extend(self.lines.pop().unwrap_or_default().iter().take(most));
        Ok(())
    }

    fn has_input(&self) -> bool {
        true
    }

    fn write(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        let room = self.room.checked_sub(bytes.len());
        self.room = room.ok_or(io::ErrorKind::StorageFull)?;
        Ok(())
    }

    fn poll(&mut self, _: u64) -> Option<Attention> {
        None
    }
}

/// `letters` are the simulator's options.
pub fn session(program: Program, root: &Path, letters: &str) -> Session {
    let mut options = Options::default();
    for option in letters.split_whitespace() {
        options.apply(option.as_bytes());
    }
    let setup = Setup {
        cpu: Config {
            tier: Tier::Interp,
            ..Config::default()
        },
        program,
        arguments: vec![b"program".into()],
        options,
        reach: Reach {
            directory: root.into(),
            ..Reach::default()
        },
        limit: Some(500),
    };
    let console = Stub {
        lines: vec![b"end", b"\0a\0\n", b"first\n"],
        room: 1 << 20,
    };
    Session::new(setup, Box::new(console)).unwrap()
}

fn wild_octa(choices: &mut Choices) -> u64 {
    let (kind, raw) = (choices.byte(), choices.bytes::<8>());
    match kind % 8 {
        0..2 => u64::from(raw[0] % 6),
        2..5 => DATA + SLOT * u64::from(raw[0] % 16),
        5 => i16::from_le_bytes([raw[0], raw[1]]) as u64,
        6 => cyclic(&EDGES, raw[0]).wrapping_add(raw[1] as i8 as u64),
        _ => u64::from_le_bytes(raw),
    }
}

pub fn seeds() -> Seeds {
    noise(200, 400)
}

pub fn run(input: &[u8]) {
    let mut choices = Choices(input);
    let letters = choices.one_of(&["", "t99 e r s P"]);
    sandbox::with_root(|root| {
        let mut session = session(Program::new(PROGRAM.clone()).unwrap(), root, letters);
        session.step();
        let absolute = [root.join("new"), sandbox::canary().join("file")];
        let absolute = absolute.map(|path| path.into_os_string().into_vec());
        let names = sandbox::NAMES.map(Vec::from).into_iter().chain(absolute);
        for (slot, name) in (0..).zip(names) {
            session.cpu_mut().write(DATA + SLOT * slot, &name);
        }
        while choices.are_left() && session.ending().is_none() {
            let call = 1 + u64::from(choices.byte() % 10);
            let handle = *choices.one_of(&[3, 3, 3, 4, 0, 1, 2, 255]);
            let [first, second] = [(); 2].map(|()| wild_octa(&mut choices));
            let takes_pair = matches!(call, 1 | 3..=6) && choices.byte() < 240;
            let cpu = session.cpu_mut();
            cpu.store(Width::Bits64, PAIR, first);
            cpu.store(Width::Bits64, PAIR + 8, second);
            cpu.store(Width::Bits32, CODE, call << 8 | handle);
            cpu.set_global(255, if takes_pair { PAIR } else { first });
            cpu.set_pc(CODE);
            session.step();
        }
        session.finish();
    });
}

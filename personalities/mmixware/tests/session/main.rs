//! Whole runs of small programs. Unless a test says otherwise, Knuth's simulator gives the same.

mod calls;
mod commands;
#[path = "../../../../emulators/mmix/tests/cpu/generate/mod.rs"]
mod generate;
mod instructions;
#[path = "../../../../emulators/mmix/tests/cpu/object.rs"]
mod object;

use oldiron_mmix::Config;
use oldiron_mmixware::{
    Attention, Console, Ending, Options, Program, Reach, Session, Setup, Stream,
};
use std::cell::RefCell;
use std::io::{self, BufRead, Cursor, Read};
use std::rc::Rc;

struct Scripted {
    input: Cursor<Vec<u8>>,
    output: Rc<RefCell<Vec<u8>>>,
}

impl Console for Scripted {
    fn read_line(&mut self, line: &mut Vec<u8>, most: usize) -> io::Result<()> {
        (&mut self.input)
            .take(most as u64)
            .read_until(b'\n', line)
            .map(drop)
    }

    fn has_input(&self) -> bool {
        true
    }

    fn write(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.output.borrow_mut().extend(bytes);
        Ok(())
    }

    fn poll(&mut self, _: u64) -> Option<Attention> {
        None
    }
}

#[derive(Default)]
struct Job<'a> {
    options: &'a str,
    input: &'a [u8],
    reach: Reach,
}

struct Finished {
    session: Session,
    ending: Ending,
    /// Both streams.
    output: Vec<u8>,
}

impl Finished {
    fn text(&self) -> String {
        String::from_utf8_lossy(&self.output).into()
    }
}

impl Job<'_> {
    fn run(self, source: &str) -> Finished {
        let assembly = oldiron_mmix_tools::assemble_program("test.mms", source.as_bytes());
        self.run_object(assembly.unwrap_or_else(|errors| panic!("{errors}")).bytes)
    }

    fn run_object(self, bytes: Vec<u8>) -> Finished {
        let mut options = Options::default();
        for option in self.options.split_whitespace() {
            assert!(options.apply(&option.as_bytes()[1..]));
        }
        let setup = Setup {
            cpu: Config {
                ring: options.ring,
                ..Config::default()
            },
            program: Program::new(bytes).unwrap(),
            arguments: vec![b"test".into()],
            options,
            reach: self.reach,
            limit: Some(50_000_000),
        };
        let output = Rc::<RefCell<Vec<u8>>>::default();
        let console = Scripted {
            input: Cursor::new(self.input.into()),
            output: output.clone(),
        };
        let mut session = Session::new(setup, Box::new(console)).unwrap();
        session.run();
        let ending = session.finish();
        Finished {
            session,
            ending,
            output: output.take(),
        }
    }
}

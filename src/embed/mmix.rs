use super::{Ending, Guest, Output};
use crate::mmix::furnish;
use anyhow::{Context, anyhow};
use oldiron_mmix::{Config, Refusal};
use oldiron_mmix_tools::assemble_program;
use oldiron_mmixware::{self as mmixware, Attention, Console, Program, Session, Setup, Stream};
use std::{
    cell::RefCell,
    io::{self, BufRead, Cursor, Read},
    rc::Rc,
};
use tempfile::TempDir;

/// The program's first argument, and its source's name in messages.
const NAME: &str = "program";

/// MMIX as Knuth's simulator has it. See [`Guest::mmix`] and [`Guest::mmixal`].
#[derive(Clone, Debug)]
pub struct Mmix {
    object: Vec<u8>,
    arguments: Vec<Vec<u8>>,
}

impl Guest<Mmix> {
    /// The contents of a `.mmo` file. Its status is the low byte of `$255`.
    pub fn mmix(object: impl Into<Vec<u8>>) -> Self {
        Self::on(Mmix {
            object: object.into(),
            arguments: vec![NAME.into()],
        })
    }

    /// A program in MMIXAL. Fails with the assembler's messages.
    pub fn mmixal(source: impl AsRef<[u8]>) -> anyhow::Result<Self> {
        let assembly = assemble_program(&format!("{NAME}.mms"), source.as_ref());
        Ok(Self::mmix(
            assembly.map_err(|messages| anyhow!("{messages}"))?.bytes,
        ))
    }

    /// Adds arguments.
    pub fn args(mut self, words: impl IntoIterator<Item: Into<Vec<u8>>>) -> Self {
        (self.machine.arguments).extend(words.into_iter().map(Into::into));
        self
    }

    /// Runs it to its end. Fails if the object file cannot be loaded.
    pub fn run(&self) -> anyhow::Result<Output> {
        let directory = TempDir::with_prefix("oldiron-")?;
        let setup = Setup {
            cpu: Config {
                tier: self.engine,
                ..Config::default()
            },
            program: Program::new(self.machine.object.clone())
                .context("cannot load the program")?,
            arguments: self.machine.arguments.clone(),
            options: Default::default(),
            reach: furnish(directory.path(), self.files.clone())?,
            limit: self.limit,
        };
        let printed = Rc::<RefCell<Printed>>::default();
        let console = Captured {
            input: Cursor::new(self.stdin.clone()),
            printed: printed.clone(),
        };
        crate::address_space::ensure_room(oldiron_mmix::Cpu::HOST_BYTES)?;
        let mut session = Session::new(setup, Box::new(console))?;
        session.run();
        let fault = |cause: &str| Ending::Fault(cause.into());
        let ending = match session.finish() {
            mmixware::Ending::Halted => Ending::Exited(session.cpu().register(255) as u8),
            mmixware::Ending::Limit => Ending::LimitReached,
            mmixware::Ending::Refused(Refusal::Illegal) => fault("illegal instruction"),
            mmixware::Ending::Refused(Refusal::Privileged) => fault("privileged instruction"),
            mmixware::Ending::OutOfMemory => fault("out of memory"),
            mmixware::Ending::Quit | mmixware::Ending::WriteFailed => Ending::Stuck,
        };
        if let Some((name, error)) = session.write_failure() {
            anyhow::bail!("cannot write {name}: {error}");
        }
        let (counts, Printed { stdout, stderr }) = (session.cpu().counts(), printed.take());
        Ok(Output {
            ending,
            stdout,
            stderr,
            instructions: counts.instructions,
            cycles: counts.oops,
        })
    }
}

#[derive(Default)]
struct Printed {
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

struct Captured {
    input: Cursor<Vec<u8>>,
    printed: Rc<RefCell<Printed>>,
}

impl Console for Captured {
    fn read_line(&mut self, line: &mut Vec<u8>, most: usize) -> io::Result<()> {
        let mut input = (&mut self.input).take(most as u64);
        input.read_until(b'\n', line).map(drop)
    }

    fn has_input(&self) -> bool {
        true
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let mut printed = self.printed.borrow_mut();
        match stream {
            Stream::Output => printed.stdout.extend(bytes),
            Stream::Error => printed.stderr.extend(bytes),
        }
        Ok(())
    }

    fn poll(&mut self, _: u64) -> Option<Attention> {
        None
    }
}

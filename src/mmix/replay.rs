//! mmix as a machine that transcripts drive.
//!
//! A session reads its console as any command does, by waiting. So it runs on a thread of its own,
//! which takes turns with the transcript's.
use super::{
    Options,
    launch::{conclusion, start},
};
use crate::{
    replay::{failure, replay_all},
    scratch::Scratch,
};
use anyhow::{anyhow, ensure};
use oldiron_hostfs::{self as hostfs, FileSystem, NewFile};
use oldiron_mmix::Tier;
use oldiron_mmixware::{Attention, Console, Reach, Stream};
use oldiron_terminal::{Event, Terminal};
use oldiron_transcript::{InputFile, Machine, Setup, StartError, Stop};
use oldiron_tty::{Dialect, Events, Tty};
use std::{
    cell::RefCell,
    io,
    path::Path,
    rc::Rc,
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
};
use tempfile::TempDir;

pub fn run(options: &Options) -> anyhow::Result<u8> {
    let shared = Arc::new(Shared {
        engine: options.emulator.engine,
        scratch: Scratch::new(Scratch::remove_on_signal)?,
    });
    let status = replay_all::<Replay>(&options.emulator, &shared);
    shared.scratch.remove();
    Ok(status?)
}

struct Shared {
    engine: Tier,
    scratch: Arc<Scratch>,
}

struct Replay {
    turns: Sender<u64>,
    stops: Receiver<Stop>,
    shared: Arc<Shared>,
    _directory: TempDir,
}

fn parse(command: &[String]) -> anyhow::Result<Options> {
    let options = Options::read(command.iter().map(Into::into));
    let mut options = options.map_err(crate::replay::first_paragraph)?;
    options.emulator.enter_transcript()?;
    ensure!(
        options.knuth.dump.is_none(),
        "-D cannot be used in a transcript"
    );
    Ok(options)
}

fn make_directory(parent: &Path, files: Vec<InputFile>) -> anyhow::Result<TempDir> {
    let directory = TempDir::new_in(parent)?;
    let mut config = hostfs::Config::new(directory.path());
    let new_file = |file: InputFile| NewFile {
        path: file.path,
        mode: file.mode,
        contents: file.contents,
    };
    config.files = files.into_iter().map(new_file).collect();
    FileSystem::new(config)?;
    Ok(directory)
}

impl Machine for Replay {
    const COMMAND: &str = "mmix";

    type Shared = Shared;

    fn start(shared: Arc<Shared>, setup: Setup) -> Result<Self, StartError> {
        let scratch = shared.scratch.clone();
        let _entered = scratch.enter();
        let mut options = parse(&setup.command).map_err(failure)?;
        options.emulator.engine = shared.engine;
        let Ok([terminal]) = <[Terminal; 1]>::try_from(setup.terminals) else {
            return Err(failure(anyhow!("MMIX has only one terminal")));
        };
        let directory = make_directory(scratch.path(), setup.files).map_err(failure)?;
        let mut reach = Reach {
            directory: directory.path().canonicalize().map_err(failure)?,
            mounts: options.mount.clone(),
            named: Vec::new(),
        };
        for mount in &mut reach.mounts {
            (mount.host, mount.read_only) = (setup.directory.join(&mount.host), true);
        }
        let ((turns, given_turns), (made_stops, stops)) = (channel(), channel());
        let play = move || {
            let line = Line::new(terminal, given_turns, made_stops);
            play(
                &options,
                reach,
                &setup.directory,
                Scripted(Rc::new(line.into())),
            );
        };
        let thread = std::thread::Builder::new().stack_size(8 << 20);
        thread.spawn(play).map_err(failure)?;
        Ok(Self {
            turns,
            stops,
            shared,
            _directory: directory,
        })
    }

    fn run(&mut self, instructions: u64) -> Stop {
        let _entered = self.shared.scratch.enter();
        _ = self.turns.send(instructions);
        self.stops
            .recv()
            .expect("a session answers until it is dropped")
    }
}

fn play(options: &Options, reach: Reach, elsewhere: &Path, console: Scripted) {
    let line = console.0.clone();
    line.borrow_mut().await_turn();
    let outcome =
        start(options, reach, Some(elsewhere), Box::new(console)).and_then(|mut session| {
            session.run();
            let ending = session.finish();
            conclusion(&session, ending)
        });
    let mut line = line.borrow_mut();
    let status = outcome.unwrap_or_else(|failure| {
        line.print(format!("{}\n", failure.message).as_bytes());
        failure.status
    });
    while line.pass(Stop::Exited(status)) {}
}

/// A terminal, with the editing and echo that the host's would give.
struct Line {
    terminal: Terminal,
    tty: Tty,
    turns: Receiver<u64>,
    stops: Sender<Stop>,
    /// The instructions run so far, and how many there may be before the turn is passed.
    instructions: u64,
    allowance: u64,
    is_over: bool,
}

impl Line {
    fn new(terminal: Terminal, turns: Receiver<u64>, stops: Sender<Stop>) -> Self {
        let tty = Tty::new(Dialect::Bsd211);
        Self {
            terminal,
            tty,
            turns,
            stops,
            instructions: 0,
            allowance: 0,
            is_over: false,
        }
    }

    fn await_turn(&mut self) {
        match self.turns.recv() {
            Ok(more) => self.allowance = self.allowance.min(self.instructions).saturating_add(more),
            Err(_) => self.is_over = true,
        }
        while let Some(event) = self.terminal.next_event(self.tty.input_room()) {
            if let Event::Input(keys) = event {
                self.tty.input(&keys);
                let echoed = self.terminal.write(self.tty.output());
                self.tty.consume_output(echoed);
            }
        }
    }

    /// Returns whether the transcript has more to do.
    fn pass(&mut self, stop: Stop) -> bool {
        _ = self.stops.send(stop);
        self.await_turn();
        !self.is_over
    }

    fn print(&mut self, bytes: &[u8]) {
        let text = bytes
            .split(|&byte| byte == b'\n')
            .collect::<Vec<_>>()
            .join(&b"\r\n"[..]);
        let mut sent = self.terminal.write(&text);
        while sent < text.len() && self.pass(Stop::Idle(0)) {
            sent += self.terminal.write(&text[sent..]);
        }
    }
}

struct Scripted(Rc<RefCell<Line>>);

impl Console for Scripted {
    fn read_line(&mut self, text: &mut Vec<u8>, most: usize) -> io::Result<()> {
        let (mut line, mut buffer) = (self.0.borrow_mut(), vec![0; most]);
        loop {
            match line.tty.read(&mut buffer) {
                Some(count) => text.extend(&buffer[..count]),
                None if line.pass(Stop::Idle(0)) => continue,
                None => {}
            }
            return Ok(());
        }
    }

    fn has_input(&self) -> bool {
        false
    }

    fn write(&mut self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().print(bytes);
        Ok(())
    }

    fn poll(&mut self, instructions: u64) -> Option<Attention> {
        let mut line = self.0.borrow_mut();
        line.instructions = instructions;
        while line.allowance <= instructions && line.pass(Stop::Busy) {}
        if line.is_over {
            return Some(Attention::Quit);
        }
        let is_interrupted = line.tty.take_events().contains(Events::INTERRUPT);
        is_interrupted.then_some(Attention::Interrupt)
    }
}

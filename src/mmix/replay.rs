//! mmix as a machine that transcripts drive.
//!
//! A session reads its console as any command does, by waiting. So it runs on a thread of its own,
//! which takes turns with the transcript's.
use super::{
    Options,
    launch::{conclusion, furnish, start},
    scripted::{Line, Scripted},
};
use crate::{
    emulator::Emulator,
    replay::{Shared, confine_mounts, failure, new_files, parse_run, refuse},
};
use anyhow::anyhow;
use oldiron_mmixware::Reach;
use oldiron_terminal::Terminal;
use oldiron_transcript::{Machine, Setup, StartError, Stop};
use std::{
    path::Path,
    rc::Rc,
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
};
use tempfile::TempDir;

pub struct Replay {
    turns: Sender<u64>,
    stops: Receiver<Stop>,
    shared: Arc<Shared>,
    _directory: TempDir,
}

impl Machine for Replay {
    const COMMAND: &str = Options::NAME;

    type Shared = Shared;

    fn start(shared: Arc<Shared>, setup: Setup) -> Result<Self, StartError> {
        let scratch = shared.scratch.clone();
        let _entered = scratch.enter();
        let mut options: Options = parse_run(&setup.command).map_err(failure)?;
        refuse(&[("-D", options.knuth.dump.is_some())]).map_err(failure)?;
        options.emulator.engine = shared.engine;
        let Ok([terminal]) = <[Terminal; 1]>::try_from(setup.terminals) else {
            return Err(failure(anyhow!("MMIX has only one terminal")));
        };
        let directory = TempDir::new_in(scratch.path()).map_err(failure)?;
        let mut reach = furnish(directory.path(), new_files(setup.files)).map_err(failure)?;
        reach.mounts = options.mount.clone();
        confine_mounts(&mut reach.mounts, &setup.directory);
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

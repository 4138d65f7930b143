//! `--debug` and `--profile`, for any emulator.
use crate::{files::create, options::EmulatorOptions, paths::debugger_history, scratch::Scratch};
use anyhow::Context;
use nix::sys::termios::{SetArg, tcgetattr, tcsetattr};
use oldiron_debugger::{Console, Debugger, Pause, Profiler, Target};
use oldiron_terminal::HostSignal;
use std::{
    fs::File,
    io::{self, BufWriter, IsTerminal, Write},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

/// How long a system that is being debugged has to end by itself.
const PATIENCE: Duration = Duration::from_millis(1500);

/// From here on a signal leads to an orderly end. Under the debugger, scratch files belong in the
/// directory that is returned. `also_remove` is one more temporary directory.
pub fn catch_signals(
    options: &EmulatorOptions,
    pass_on: impl Fn(HostSignal) + Send + 'static,
    also_remove: Option<PathBuf>,
) -> anyhow::Result<Option<Arc<Scratch>>> {
    if options.debug {
        return Scratch::new(|scratch| {
            catch_signals_while_debugging(pass_on, scratch, also_remove)
        })
        .map(Some);
    }
    oldiron_terminal::catch_signals(pass_on)?;
    Ok(None)
}

/// Gives a function that puts back the terminal's present modes, which the debugger's prompt changes.
pub fn modes_restorer() -> impl Fn() + Send {
    let modes = tcgetattr(io::stdin()).ok();
    move || {
        if let Some(modes) = &modes {
            tcsetattr(io::stdin(), SetArg::TCSANOW, modes).ok();
        }
    }
}

/// A system that is paused at the debugger's prompt cannot act on a signal. So this passes each one
/// on, and if the system should then have ended and has not, cleans up and exits.
fn catch_signals_while_debugging(
    pass_on: impl Fn(HostSignal) + Send + 'static,
    scratch: &Arc<Scratch>,
    also_remove: Option<PathBuf>,
) -> anyhow::Result<()> {
    let (scratch, restore_modes) = (Arc::downgrade(scratch), modes_restorer());
    Ok(oldiron_terminal::catch_signals(move |signal| {
        pass_on(signal);
        if matches!(signal, HostSignal::Terminate | HostSignal::HangUp) {
            std::thread::sleep(PATIENCE);
            restore_modes();
            also_remove.as_ref().map(std::fs::remove_dir_all);
            scratch.upgrade().inspect(|scratch| scratch.remove());
            std::process::exit(128 + signal as i32);
        }
    })?)
}

pub enum Observation {
    Debug,
    Profile { table: Box<dyn Write>, graph: File },
}

impl Observation {
    /// Call it before the run, so that a file that cannot be written is found out at once.
    pub fn wanted(options: &EmulatorOptions) -> anyhow::Result<Option<Self>> {
        Ok(match &options.profile {
            None => options.debug.then_some(Self::Debug),
            Some(path)
                if path
                    .extension()
                    .is_some_and(|end| end.eq_ignore_ascii_case("svg")) =>
            {
                let (table, graph) = (Box::new(io::stderr()), create(path)?);
                Some(Self::Profile { table, graph })
            }
            Some(path) => {
                let table = Box::new(create(path)?);
                let graph = create(&path.with_added_extension("svg"))?;
                Some(Self::Profile { table, graph })
            }
        })
    }

    /// Runs the target to its end, or until the user quits the debugger.
    pub fn run(self, target: &mut dyn Target, title: &str) -> anyhow::Result<()> {
        let Self::Profile { table, graph } = self else {
            let history = io::stdin().is_terminal().then(debugger_history).flatten();
            Debugger::new(target).run(&mut Console::standard(history)?)?;
            return Ok(());
        };
        let mut profiler = Profiler::new(target.machine());
        while !matches!(target.resume(&mut profiler), Pause::Ended(_)) {}
        let (mut table, mut graph) = (BufWriter::new(table), BufWriter::new(graph));
        let mut write = || {
            profiler.write_flame_graph(title, &mut graph)?;
            graph.flush()?;
            profiler.write_table(&mut table)?;
            table.flush()
        };
        write().context("cannot write the profile")
    }
}

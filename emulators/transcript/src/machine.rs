//! What an emulator provides, and the thread that keeps a stuck one from stalling the rest.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use oldiron_terminal::Terminal;

/// An emulator that transcripts can drive.
///
/// Typing, resizing, hanging up and collecting output all go through the terminals in [`Setup`],
/// which the machine serves as it does live ones. So it need only start and run. Several machines
/// run at once in one process, each made, run and dropped on one thread.
///
/// A machine must be deterministic: the same input between the same calls of [`Machine::run`]
/// gives the same output. Its clock therefore follows the guest's instructions, not the host.
pub trait Machine: Sized + 'static {
    /// The first word of `@run`.
    const COMMAND: &'static str;

    /// The environment variables that affect a run, for [`crate::Recorder`] to note.
    const VARIABLES: &'static [&'static str] = &[];

    /// What the machines of one suite have in common, such as translated code.
    type Shared: Send + Sync;

    /// Makes a machine that has not run yet. Whatever the guest writes, and [`Setup::files`], must
    /// go to a scratch copy or overlay, removed on drop. The host's working directory is not the
    /// guest's to see.
    fn start(shared: Arc<Self::Shared>, setup: Setup) -> Result<Self, StartError>;

    /// Takes the terminals' events, runs about `instructions` guest instructions at most, and
    /// writes the output that has come of it to the terminals. It never waits for the host.
    ///
    /// Events arrive only between calls, so no waker is needed. A machine with no line discipline
    /// should echo what is typed and end lines with CR LF, as a host terminal would for it.
    fn run(&mut self, instructions: u64) -> Stop;

    /// Checks what the conversation has left behind, such as a disk. An error fails the transcript.
    fn finish(self) -> Result<(), String> {
        Ok(())
    }
}

/// What a transcript asks for before its first line of conversation.
pub struct Setup {
    /// The words of `@run`, with the command's name first, as clap's `try_parse_from` takes them.
    pub command: Vec<String>,
    /// From `@env`. These stand in for the host's variables, which a replay should not heed.
    pub environment: Vec<(String, String)>,
    pub files: Vec<InputFile>,
    /// The console, then terminal 2 and so on, up to the highest that the transcript names. They
    /// are connected already, and replace any that the command line asks for.
    pub terminals: Vec<Terminal>,
    /// The directory of the transcript, for relative host paths in the command line.
    pub directory: std::path::PathBuf,
}

/// A file to put in the guest's filesystem, with any directories that lead to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputFile {
    /// A guest path with no `..` in it. If it is relative, it is where the guest starts.
    pub path: String,
    pub mode: u16,
    pub contents: Vec<u8>,
}

/// Why there is no machine, in a sentence for the report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StartError {
    /// This host lacks something that is not part of the project, such as a genuine root.
    Skip(String),
    Fail(String),
}

/// Why [`Machine::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The instructions were used up.
    Busy,
    /// Nothing can run, but a timer is pending; so many instructions were run. The next call moves
    /// the clock on to that timer, unless a terminal event has given the guest work by then.
    Sleeping(u64),
    /// Nothing can run until a terminal has an event; so many instructions were run.
    Idle(u64),
    /// With the status that the emulator would exit with.
    Exited(u8),
}

/// A machine on its own thread.
pub(crate) struct Running {
    requests: Sender<u64>,
    stops: Receiver<Result<Stop, StartError>>,
    thread: JoinHandle<()>,
}

impl Running {
    pub fn start<M: Machine>(shared: Arc<M::Shared>, setup: Setup) -> std::io::Result<Self> {
        let (requests, slices) = bounded(1);
        let (replies, stops) = bounded(1);
        // As much stack as the main thread, where a machine usually runs.
        let thread = std::thread::Builder::new()
            .stack_size(8 << 20)
            .spawn(move || {
                let mut machine = M::start(shared, setup);
                for slice in slices {
                    _ = replies.send(
                        machine
                            .as_mut()
                            .map(|machine| machine.run(slice))
                            .map_err(|error| error.clone()),
                    );
                }
                if let Ok(Err(cause)) = machine.map(M::finish) {
                    _ = replies.send(Err(StartError::Fail(cause)));
                }
            })?;
        Ok(Self {
            requests,
            stops,
            thread,
        })
    }

    pub fn run(
        &self,
        instructions: u64,
        patience: Duration,
    ) -> Result<Result<Stop, StartError>, RecvTimeoutError> {
        _ = self.requests.send(instructions);
        self.stops.recv_timeout(patience)
    }

    /// Waits for the machine to remove its scratch files. A stuck one is left behind.
    /// Gives what [`Machine::finish`] found wrong.
    pub fn finish(self, patience: Duration) -> Option<String> {
        drop(self.requests);
        let last = std::iter::from_fn(|| self.stops.recv_timeout(patience).ok()).last();
        if self
            .stops
            .try_recv()
            .is_err_and(|error| error.is_disconnected())
        {
            _ = self.thread.join();
        }
        match last {
            Some(Err(StartError::Fail(cause))) => Some(cause),
            _ => None,
        }
    }
}

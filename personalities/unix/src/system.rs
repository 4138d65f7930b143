//! The kernel as its users see it.
use crate::{
    clock::{Clock, VIRTUAL_START},
    era::{
        Era,
        recognition::{Insistence, Recogniser},
    },
    file::{Line, LineId, Object, Stream, StreamId, device_nodes},
    kernel::{Event, Kernel, Settings},
    launch::Command,
    login::{Custom, MAX_TERMINALS},
    observe::Observed,
    process::Pid,
    process_table::Processes,
    program::Programs,
    scheduler::{Unwatched, Worker, Workers},
    signal::Signal,
    socket::Network,
    trace::{Diagnostics, Tracing},
};
use crossbeam_channel::{Receiver, Sender};
use oldiron_hostfs::{self as hostfs, FileSystem};
use oldiron_pdp11::{Counts, Texts, Tier};
use oldiron_terminal::{HostSignal, Terminal};
use oldiron_universe::Universe;
use parking_lot::Mutex;
use std::{io::Write, sync::Arc};

pub struct Config {
    pub universe: &'static Universe,
    pub insistence: Insistence,
    /// The kernel fills in the devices, the clock and what depends on the era.
    pub filesystem: hostfs::Config,
    pub console: Option<Arc<Terminal>>,
    /// More terminals, each of which offers the root's `login`.
    pub terminals: Vec<Arc<Terminal>>,
    /// Called when the first process stops while the console is in use. It goes on when this returns.
    pub suspend: fn(),
    /// The host files behind descriptors 0, 1 and 2. `None` is the console, or with none /dev/null.
    pub stdio: [Option<std::fs::File>; 3],
    /// Decoded and translated code, which several systems may share.
    pub texts: Arc<Texts>,
    /// One worker, and a clock that the cycle count drives.
    pub deterministic: bool,
    /// Run no faster than an 11/70.
    pub is_paced: bool,
    /// Read programs' symbols, for [`System::observed`].
    pub keeps_symbols: bool,
    /// Stops the date at so many seconds after 1970.
    pub frozen_date: Option<i64>,
    /// Internet sockets are the host's, not the emulator's own loopback.
    pub uses_host_network: bool,
    /// Say so when a shell or a compiler reads CR LF or a byte order mark, which old ones take for text.
    pub warns_of_line_ends: bool,
    pub first_pid: u16,
    /// The most instructions that all processes together may run.
    pub instruction_limit: Option<u64>,
    pub trace_calls: bool,
    pub trace_instructions: bool,
    /// Where traces and warnings go: the host's stderr, unless changed.
    pub diagnostics: Diagnostics,
    pub inbox: Inbox,
}

/// Where news for a system waits, even before the system is made.
pub struct Inbox(Sender<Event>, Receiver<Event>);

impl Default for Inbox {
    fn default() -> Self {
        let (sender, receiver) = crossbeam_channel::unbounded();
        Self(sender, receiver)
    }
}

impl Inbox {
    /// A function that any thread may call to pass a host signal on.
    pub fn signal_receiver(&self) -> impl Fn(HostSignal) + Send + use<> {
        let sender = self.0.clone();
        move |signal| _ = sender.send(Event::Signal(signal))
    }
}

impl Config {
    /// A deterministic system that is connected to nothing.
    pub fn new(universe: &'static Universe, filesystem: hostfs::Config) -> Self {
        Self {
            universe,
            insistence: Insistence::FirstProgram,
            filesystem,
            console: None,
            terminals: Vec::new(),
            suspend: || {},
            stdio: [None, None, None],
            texts: Arc::new(Texts::new(Tier::default())),
            deterministic: true,
            is_paced: false,
            keeps_symbols: false,
            frozen_date: None,
            uses_host_network: false,
            warns_of_line_ends: true,
            first_pid: 2,
            instruction_limit: None,
            trace_calls: false,
            trace_instructions: false,
            diagnostics: Box::new(|line| std::io::stderr().write_all(line.as_bytes())),
            inbox: Inbox::default(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("programs of {} ({}) cannot be run; use -u with one of: {}", .0.title, .0.name, Era::names())]
    NoPersonality(&'static Universe),
    #[error(transparent)]
    Filesystem(#[from] hostfs::SetupError),
    #[error("{0}: no such program in the root or on the host; check the name, and --root")]
    NotFound(String),
    #[error("the root has no {0} to offer on more terminals")]
    NoLogin(&'static str),
    #[error("there can be only {MAX_TERMINALS} terminals besides the console")]
    TooManyTerminals,
    #[error("{program}: {cause}")]
    Program { program: String, cause: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The first process exited.
    Exited(u8),
    /// A signal ended the first process, or the host sent one to the emulator.
    Killed(Signal),
    LimitReached,
}

/// Why [`System::run_for`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The instructions were used up.
    Busy,
    /// Nothing can run before a timer expires.
    Sleeping,
    /// Nothing can run until a terminal has news.
    Idle,
    Ended(Ending),
}

pub struct System {
    kernel: Mutex<Kernel>,
}

impl Drop for System {
    fn drop(&mut self) {
        let kernel = self.kernel.get_mut();
        kernel.end_logins();
        for [wanted, actual] in kernel.filesystem.settle_stand_ins() {
            kernel.report(format_args!(
                "apsim: another run is using {wanted}, so this run's is left as {actual}"
            ));
        }
    }
}

impl System {
    /// A system with `command` loaded as its first process. If that names no program, the console
    /// too offers logins, and the system runs until the host ends it.
    pub fn new(config: Config, command: &Command) -> Result<Self, Error> {
        let era = Era::of(config.universe).ok_or(Error::NoPersonality(config.universe))?;
        let Inbox(event_sender, events) = config.inbox;
        let console = config.console.is_some().then_some(LineId(0));
        if config.terminals.len() > MAX_TERMINALS {
            return Err(Error::TooManyTerminals);
        }
        let is_multi_user = !config.terminals.is_empty();
        let numbered = (0..).zip(config.console).chain((1..).zip(config.terminals));
        let connect = |(index, (number, terminal))| {
            Line::new(LineId(index), number, terminal, era, event_sender.clone())
        };
        let lines: Vec<Line> = numbered.enumerate().map(connect).collect();

        let mut filesystem = config.filesystem;
        filesystem.devices = device_nodes(&lines, era);
        filesystem.mount_working_directory &= !is_multi_user;
        filesystem.root_inode = era.root_inode;
        filesystem.mount_owner = (command.uid, command.gid);
        let set_uid = |path: &&str| (path.to_string(), 0o4000, 0);
        filesystem.default_set_id = era.set_uid_programs.iter().map(set_uid).collect();
        let (writers, group) = Custom::of(era).terminal_writers;
        let set_gid = |path: &&str| (path.to_string(), 0o2000, group);
        filesystem
            .default_set_id
            .extend(writers.iter().map(set_gid));
        if config.deterministic {
            let start = VIRTUAL_START;
            filesystem.clock = hostfs::Clock::Virtual { start };
        } else if let Some(date) = config.frozen_date {
            let offset = date - Clock::new(false, None).start_date;
            filesystem.clock = hostfs::Clock::Shifted { offset };
        }

        let mut streams = Vec::new();
        let stdio = config.stdio.map(|file| match file {
            Some(file) => {
                streams.push(Stream::new(file));
                Object::Stream(StreamId(streams.len() - 1))
            }
            None => console.map_or(Object::Null, Object::Terminal),
        });

        let recogniser = Recogniser {
            root: era,
            insistence: config.insistence,
        };
        let mut kernel = Kernel {
            processes: Processes::new(config.first_pid),
            runnable: Default::default(),
            sleepers: Vec::new(),
            workers: Workers::new(config.deterministic, config.is_paced),
            ipc: Default::default(),
            network: Network::new(config.uses_host_network.then(|| event_sender.clone())),
            events,
            event_sender,
            clock: Clock::new(config.deterministic, config.frozen_date),
            next_deadline: None,
            filesystem: FileSystem::new(filesystem)?,
            programs: Programs::new(config.texts, recogniser, config.keeps_symbols),
            files: Default::default(),
            pipes: Default::default(),
            streams,
            lines,
            console,
            suspend: config.suspend,
            settings: Settings {
                host_name: b"pdp11".to_vec(),
                host_id: 0,
                security_level: 0,
                time_zone: [0, 0],
            },
            tracing: Tracing {
                calls: config.trace_calls,
                instructions: config.trace_instructions,
                diagnostics: config.diagnostics,
                reported: Default::default(),
            },
            counts: Counts::default(),
            instructions_left: config.instruction_limit.unwrap_or(u64::MAX),
            first: Pid::NONE,
            multi_user_era: None,
            has_lost_output: false,
            warns_of_line_ends: config.warns_of_line_ends,
            closing: None,
            ending: None,
        };
        if !command.program.is_empty() || !is_multi_user {
            kernel.first = kernel.launch(command, era, console, stdio)?;
        }
        if is_multi_user {
            kernel.start_logins(era)?;
        }
        let kernel = Mutex::new(kernel);
        Ok(Self { kernel })
    }

    pub fn run(&self) -> Ending {
        let kernel = &self.kernel;
        let ending = std::thread::scope(|scope| {
            let scope = Some(scope);
            Worker { kernel, scope }.work(&mut Unwatched)
        });
        kernel.lock().drain_terminals();
        ending.expect("a worker with a scope stays to the end")
    }

    /// The system as a debugger or a profiler runs it, instead of [`System::run`]. If
    /// `is_interruptible`, ^C pauses it and is not passed to the guest.
    pub fn observed(&self, is_interruptible: bool) -> Observed<'_> {
        Observed::new(&self.kernel, is_interruptible)
    }

    /// Runs on this thread alone until the end, or (`None`) until nothing can run and either a
    /// process waits for typing or none waits for anything that will come.
    pub fn run_until_idle(&self) -> Option<Ending> {
        let (kernel, scope) = (&self.kernel, None);
        let ending = Worker { kernel, scope }.work(&mut Unwatched)?;
        kernel.lock().drain_terminals();
        Some(ending)
    }

    /// Runs about so many instructions on this thread alone, and never waits for the host. After
    /// [`Pause::Sleeping`] it first moves the virtual clock on, unless there is work to do by now.
    pub fn run_for(&self, instructions: u64) -> Pause {
        let mut kernel = self.kernel.lock();
        kernel.poll();
        let must_wake = kernel.workers.was_sleeping && kernel.runnable.is_empty();
        kernel.workers.slice = Some(instructions);
        drop(kernel);
        if must_wake {
            self.skip_to_next_timer();
        }
        let ending = self.run_until_idle();
        let mut kernel = self.kernel.lock();
        kernel.workers.slice = None;
        let pause = match ending {
            Some(ending) => Pause::Ended(ending),
            None if !kernel.runnable.is_empty() => Pause::Busy,
            None if kernel.has_effective_timer() && !kernel.awaits_host() => Pause::Sleeping,
            None => Pause::Idle,
        };
        kernel.workers.was_sleeping = pause == Pause::Sleeping;
        pause
    }

    /// Whether a write failed for want of space on the host.
    pub fn has_lost_output(&self) -> bool {
        self.kernel.lock().has_lost_output
    }

    /// Why changes to owners and modes hold only for this run, if they do.
    pub fn unsaved_metadata(&self) -> Option<String> {
        let kernel = self.kernel.lock();
        Some(kernel.filesystem.unsaved_metadata()?.to_string())
    }

    /// Moves the virtual clock of an idle system to its next timer, if it has one.
    pub fn skip_to_next_timer(&self) -> bool {
        let mut kernel = self.kernel.lock();
        let timer = kernel
            .earliest_timer()
            .filter(|_| kernel.has_effective_timer());
        let now = kernel.clock.now();
        kernel
            .clock
            .advance(timer.unwrap_or_default().saturating_sub(now));
        timer.is_some()
    }

    /// What all processes together have run.
    pub fn counts(&self) -> Counts {
        self.kernel.lock().counts
    }
}

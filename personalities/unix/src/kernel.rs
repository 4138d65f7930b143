//! All the state of a running system.
use crate::{
    clock::Clock,
    era::Era,
    file::{Line, LineId, OpenFile, Pipe, Stream, StreamId},
    ipc::Ipc,
    lifecycle::Closing,
    process::Pid,
    process_table::Processes,
    program::Programs,
    scheduler::Workers,
    socket::Network,
    system::Ending,
    trace::Tracing,
    wait::{Channel, Wait},
};
use crossbeam_channel::{Receiver, Sender};
use oldiron_hostfs::{Caller, FileSystem};
use oldiron_pdp11::Counts;
use oldiron_terminal::HostSignal;
use slab::Slab;
use std::{collections::VecDeque, time::Duration};

/// News from another host thread. It only says where to look, so order does not matter.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    Terminal(LineId),
    Stream(StreamId),
    /// One of the host's sockets has changed.
    Network,
    Signal(HostSignal),
    /// An idle worker is needed, or the system has ended.
    Work,
}

/// What the guest may set about the machine as a whole.
pub struct Settings {
    pub host_name: Vec<u8>,
    pub host_id: u32,
    pub security_level: u16,
    /// Minutes west of Greenwich, and the kind of daylight saving.
    pub time_zone: [u16; 2],
}

pub struct Kernel {
    pub processes: Processes,
    pub runnable: VecDeque<Pid>,
    pub sleepers: Vec<(Pid, Wait)>,
    pub workers: Workers,
    pub events: Receiver<Event>,
    pub event_sender: Sender<Event>,

    pub clock: Clock,
    /// No timer expires before this.
    pub next_deadline: Option<Duration>,

    pub filesystem: FileSystem,
    pub programs: Programs,
    pub files: Slab<OpenFile>,
    pub pipes: Slab<Pipe>,
    pub network: Network,
    pub ipc: Ipc,
    pub streams: Vec<Stream>,
    /// The terminals.
    pub lines: Vec<Line>,
    pub console: Option<LineId>,
    pub suspend: fn(),

    pub settings: Settings,
    pub tracing: Tracing,
    pub counts: Counts,
    pub instructions_left: u64,
    /// The process whose end is the system's.
    pub first: Pid,
    /// The system's era, while it keeps records of who is logged in.
    pub multi_user_era: Option<&'static Era>,
    pub has_lost_output: bool,
    pub warns_of_line_ends: bool,
    pub closing: Option<Closing>,
    pub ending: Option<Ending>,
}

impl Kernel {
    /// The filesystem, and `pid` as its caller.
    pub fn filesystem_for(&mut self, pid: Pid) -> (&mut FileSystem, Caller<'_>) {
        let process = &self.processes[pid];
        let now = self.clock.file_date();
        let caller = process.own.standpoint.caller(process.era(), now);
        (&mut self.filesystem, caller)
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Terminal(line) => self.receive_from_terminal(line),
            Event::Stream(stream) => self.wake(Channel::Stream(stream)),
            Event::Signal(signal) => self.receive_host_signal(signal),
            Event::Network => self.stir_sockets(),
            Event::Work => {}
        }
    }

    /// Catches up with the world outside and with the clock.
    pub fn poll(&mut self) {
        while let Ok(event) = self.events.try_recv() {
            self.handle(event);
        }
        self.expire_timers();
    }
}

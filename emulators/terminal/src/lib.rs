//! The far end of an emulated serial line: the host console, a TCP port, a pty or a script.
//!
//! A [`Terminal`] carries bytes and knows nothing of the guest. No method but
//! [`Terminal::drain`] waits for the other end, so a machine may call them under its own lock.
//! It is told when to look again by the callback given to [`Terminal::set_waker`]:
//!
//! ```no_run
//! use oldiron_terminal::{Event, Terminal};
//!
//! let terminal = Terminal::open(&"tcp:2323".parse()?)?;
//! let wakeups = terminal.wakeups();
//! terminal.write(b"login: ");
//! for () in wakeups {
//!     while let Some(event) = terminal.next_event(256) {
//!         if let Event::Input(bytes) = event {
//!             terminal.write(&bytes);
//!         }
//!     }
//! }
//! # Ok::<(), oldiron_terminal::Error>(())
//! ```

mod console;
mod driver;
mod endpoint;
mod host;
mod line;
mod pace;
mod pty;
mod pump;
mod script;
mod signals;
mod tcp;
mod telnet;

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use console::Console;
pub use driver::{Pty, host_lacks, report_skipped};
pub use endpoint::Endpoint;
pub use host::heed_signals;
use line::Line;
pub use pace::Pace;
pub use script::Script;
pub use signals::{HostSignal, catch_signals};

/// A terminal's size in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub rows: u16,
    pub columns: u16,
}

impl Size {
    /// A VT100's.
    pub const STANDARD: Self = Self {
        rows: 24,
        columns: 80,
    };
}

/// Something that happened at the far end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// Bytes were typed. Return is CR.
    Input(Vec<u8>),
    Resized(Size),
    /// A client arrived. Output written before that has been kept for it.
    Connected,
    /// The client left. Output is dropped from then until this event is taken, and after that
    /// kept for the next client.
    HungUp,
    /// A [`Terminal::write`] was cut short, and there is room again.
    Writable,
    /// The user typed the console's escape, `^]` `q`: shut down and exit.
    Quit,
}

/// Why a terminal could not be opened. The message is complete and says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("`{0}` is not a terminal: use tcp:PORT, tcp:ADDR:PORT with a numeric address, or pty")]
    Endpoint(String),
    #[error("cannot listen on {0}: the port is in use; choose another, or tcp:0 for any free one")]
    PortInUse(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("cannot open a terminal: {0}")]
    Host(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Host(error)
    }
}

/// One line. It is `Send` and `Sync`; dropping it closes the line and restores the console.
pub struct Terminal {
    name: String,
    line: Arc<Line>,
    kind: Kind,
    tap: OnceLock<Tap>,
}

type Tap = Box<dyn Fn(Traffic) + Send + Sync>;

/// What [`Terminal::set_tap`] sees pass.
#[derive(Clone, Copy, Debug)]
pub enum Traffic<'a> {
    Event(&'a Event),
    Output(&'a [u8]),
}

enum Kind {
    Console(Arc<Console>),
    Tcp,
    Pty,
    Scripted,
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.line.close();
        if let Kind::Console(console) = &self.kind {
            console.release();
        }
    }
}

impl Terminal {
    fn new(name: String, line: Arc<Line>, kind: Kind) -> Self {
        Self {
            name,
            line,
            kind,
            tap: OnceLock::new(),
        }
    }

    /// The host terminal on stdin, stdout or stderr, or `None` if none of them is one. Streams
    /// that are not terminals are the caller's to pass through.
    ///
    /// Until [`Terminal::start_input`] it starts no thread, changes no mode and reads nothing:
    /// output is written at once, and the host's ^C and ^Z act on the emulator as on any command.
    pub fn console() -> Result<Option<Self>, Error> {
        Ok(Console::find()?.map(|console| {
            Self::new(
                "console".into(),
                console.line.clone(),
                Kind::Console(Arc::new(console)),
            )
        }))
    }

    /// Listens on a TCP port or makes a pty.
    pub fn open(endpoint: &Endpoint) -> Result<Self, Error> {
        let line = Arc::new(Line::default());
        let (name, kind) = match endpoint {
            Endpoint::Tcp(address) | Endpoint::RawTcp(address) => {
                let is_raw = matches!(endpoint, Endpoint::RawTcp(_));
                let address = tcp::listen(*address, is_raw, line.clone())?;
                (address.to_string(), Kind::Tcp)
            }
            Endpoint::Pty => (pty::offer(line.clone())?, Kind::Pty),
        };
        Ok(Self::new(name, line, kind))
    }

    /// A 24 by 80 terminal worked by the program itself, with no thread.
    pub fn scripted() -> (Self, Script) {
        let line = Arc::new(Line::default());
        let script = Script::new(line.clone());
        (Self::new("script".into(), line, Kind::Scripted), script)
    }

    /// Where a user finds this terminal: `127.0.0.1:2323`, `/dev/pts/4`, `console` or `script`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size last reported by the far end.
    pub fn size(&self) -> Option<Size> {
        match &self.kind {
            Kind::Console(console) => console.size(),
            _ => self.line.state().size,
        }
    }

    /// Sets what is called when [`Terminal::next_event`] has something new. It runs on the
    /// terminal's own thread or inside a method of [`Script`], never inside a method of
    /// `Terminal`, and with no lock held: it may take the machine's lock and use the terminal.
    /// Events may be waiting already, so look once after setting it.
    pub fn set_waker(&self, waker: impl Fn() + Send + Sync + 'static) {
        self.line.state().waker = Some(Arc::new(waker));
    }

    /// Sets a waker that signals the returned channel, for a machine that prefers `select!`.
    pub fn wakeups(&self) -> crossbeam_channel::Receiver<()> {
        let (sender, receiver) = crossbeam_channel::bounded(1);
        let wake = move || _ = sender.try_send(());
        wake();
        self.set_waker(wake);
        receiver
    }

    /// Puts the console in raw mode and starts reading it. Call it whenever the guest reads,
    /// selects for reading or changes modes: it is cheap after the first time, and does nothing
    /// on other terminals. The host's modes are restored on drop, exit, panic and fatal signals.
    pub fn start_input(&self) {
        if let Kind::Console(console) = &self.kind {
            console.start();
        }
    }

    /// Makes the console's `^]` quit by itself, with no key after it.
    pub fn quit_on_escape(&self) {
        self.line.state().quits_on_escape = true;
    }

    /// Lends the console, in the host's modes, to another reader such as the debugger, or takes it
    /// back. Does nothing on other terminals.
    pub fn set_lent(&self, is_lent: bool) {
        if let Kind::Console(console) = &self.kind {
            console.set_lent(is_lent);
        }
    }

    /// The next event, with at most `room` bytes of input. Input that does not fit waits (and in
    /// the end the sender does), while other events overtake it. No wake-up repeats for input
    /// left waiting: call again when there is more room.
    pub fn next_event(&self, room: usize) -> Option<Event> {
        self.line
            .next_event(room)
            .inspect(|event| self.report(Traffic::Event(event)))
    }

    /// Sends what fits of `bytes` and returns how much that was. After a short count,
    /// [`Event::Writable`] follows.
    pub fn write(&self, bytes: &[u8]) -> usize {
        let count = match &self.kind {
            Kind::Console(console) => console.write(bytes),
            _ => self.line.write(bytes),
        };
        self.report(Traffic::Output(&bytes[..count]));
        count
    }

    /// Has `tap` shown every event as the machine takes it, and all output. The first tap stays.
    pub fn set_tap(&self, tap: impl Fn(Traffic) + Send + Sync + 'static) {
        self.tap.get_or_init(|| Box::new(tap));
    }

    fn report(&self, traffic: Traffic) {
        if let Some(tap) = self.tap.get() {
            tap(traffic);
        }
    }

    /// Disconnects a TCP client once it has been sent its output; [`Event::HungUp`] follows.
    /// Does nothing on other terminals.
    pub fn disconnect(&self) {
        if matches!(self.kind, Kind::Tcp) {
            self.line.disconnect();
        }
    }

    /// Waits until written output has left, for use before exit, and returns whether it has.
    /// It gives up at once if nobody is connected, and when a client has taken nothing for
    /// `patience`. The console is waited for as long as it takes. Do not hold a lock that the
    /// waker takes.
    pub fn drain(&self, patience: Duration) -> bool {
        match self.kind {
            Kind::Console(_) => self.line.drain(Duration::MAX),
            Kind::Tcp => self.line.drain(patience),
            Kind::Pty => {
                self.line.drain(patience) && pty::await_reader(&self.name, &self.line, patience)
            }
            Kind::Scripted => true,
        }
    }
}

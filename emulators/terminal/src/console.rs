//! The host's own terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Once};
use std::time::Duration;

use nix::poll::PollFlags;
use nix::sys::signal::{Signal, killpg};
use nix::sys::termios::tcgetattr;
use nix::unistd::{getpgrp, tcgetpgrp, ttyname};

use crate::line::{Line, Link, State};
use crate::pump::{self, Client};
use crate::{Event, Size, host, signals};

/// ^]
const ESCAPE: u8 = 0x1d;
const HELP: &[u8] = b"\r\n[^] q: quit.  ^] z: suspend.  ^] ^]: send ^].]\r\n";
/// How long a machine may take over [`Event::Quit`] before the process ends without its help.
const QUIT_GRACE: Duration = Duration::from_secs(5);
/// As after SIGINT.
const QUIT_STATUS: i32 = 130;

pub struct Console {
    pub line: Arc<Line>,
    keyboard: File,
    screen: File,
    /// Whether those two are the same terminal, so that the keyboard's modes are the screen's.
    is_one_device: bool,
    /// Whether the screen, as we found it, turns LF into CR LF.
    found_adding_cr: bool,
    started: Once,
}

/// The first terminal among `streams`, opened afresh where that is allowed: making the shell's own
/// descriptor non-blocking would break the shell.
fn first_terminal(streams: [BorrowedFd; 3]) -> io::Result<Option<File>> {
    let reopen = |stream: BorrowedFd| {
        let by_name = ttyname(stream)
            .map_err(io::Error::from)
            .and_then(|path| host::open_device(&path));
        // After `su` the device is someone else's, but /dev/tty still leads to it.
        let as_controlling = |error| match tcgetpgrp(stream) {
            Ok(_) if cfg!(target_os = "linux") => host::open_device("/dev/tty".as_ref()),
            _ => Err(error),
        };
        by_name
            .or_else(as_controlling)
            .or_else(|_| stream.try_clone_to_owned().map(File::from))
    };
    streams
        .into_iter()
        .find(IsTerminal::is_terminal)
        .map(reopen)
        .transpose()
}

impl Console {
    pub fn find() -> io::Result<Option<Self>> {
        let streams = (io::stdin(), io::stdout(), io::stderr());
        let (stdin, stdout, stderr) = (streams.0.as_fd(), streams.1.as_fd(), streams.2.as_fd());
        let Some(keyboard) = first_terminal([stdin, stderr, stdout])? else {
            return Ok(None);
        };
        let Some(screen) = first_terminal([stdout, stderr, stdin])? else {
            return Ok(None);
        };
        let line = Arc::new(Line::default());
        line.state().link = Link::Connected;
        Ok(Some(Self {
            line,
            is_one_device: keyboard.metadata()?.rdev() == screen.metadata()?.rdev(),
            found_adding_cr: tcgetattr(&screen)?.output_flags.contains(signals::ADD_CR),
            keyboard,
            screen,
            started: Once::new(),
        }))
    }

    pub fn size(&self) -> Option<Size> {
        host::size_of(&self.screen)
    }

    pub fn start(self: &Arc<Self>) {
        self.started.call_once(|| {
            if let Err(error) = self.clone().start_reader() {
                signals::release();
                eprintln!("cannot read the terminal: {error}");
                self.line.state().hang_up();
            }
        });
    }

    fn start_reader(self: Arc<Self>) -> io::Result<()> {
        let bell = self.line.install_bell()?;
        let signals = signals::guard(self.keyboard.try_clone()?.into())?;
        signals::enter_raw(&self.keyboard);
        let serve = move || {
            let mut reader = Reader {
                console: &self,
                signals,
                escaped: false,
            };
            reader.report_size();
            pump::serve(&self.line, &bell, &mut reader);
            self.line.update(|state| {
                state.hang_up();
                state.link = Link::Closed;
            });
        };
        std::thread::Builder::new()
            .name("console".into())
            .spawn(serve)
            .map(drop)
    }

    pub fn set_lent(&self, is_lent: bool) {
        if !self.started.is_completed() {
            return;
        } else if is_lent {
            self.line.drain(Duration::MAX);
            signals::leave_raw();
        } else {
            signals::enter_raw(&self.keyboard);
        }
        self.line.set_lent(is_lent);
    }

    pub fn release(&self) {
        if self.started.is_completed() {
            signals::release();
        }
    }

    /// Writes at once where it can, which keeps the guest's output in order with our diagnostics.
    pub fn write(&self, bytes: &[u8]) -> usize {
        if !self.started.is_completed() {
            self.show_all(bytes);
            return bytes.len();
        }
        let mut state = self.line.state();
        let shown = if state.output.is_empty() {
            self.show(bytes).unwrap_or(0)
        } else {
            0
        };
        shown + state.write(&bytes[shown..])
    }

    /// With no thread to leave the rest to, waits as any command would.
    fn show_all(&self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            match self.show(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(error) if host::is_transient(&error) => {
                    host::wait([(self.screen.as_fd(), PollFlags::POLLOUT)], None);
                }
                Err(_) => return,
            }
        }
    }

    /// Writes some of `bytes` so that they arrive unchanged, though the host adds CR to each LF.
    fn show(&self, bytes: &[u8]) -> io::Result<usize> {
        // A terminal takes about this much at a time.
        let mut end = bytes.len().min(4096);
        end += usize::from(bytes.get(end) == Some(&b'\n'));
        let bytes = &bytes[..end];
        let is_ours = self.is_one_device && self.started.is_completed();
        let mut screen = &self.screen;
        if bytes.is_empty() || !(is_ours || self.found_adding_cr) {
            return screen.write(bytes);
        }
        let is_added = |&index: &usize| bytes[index..].starts_with(b"\r\n");
        let is_bare_lf = |index| bytes[index] == b'\n' && !bytes[..index].ends_with(b"\r");
        if is_ours && (0..end).any(is_bare_lf) {
            return signals::without_added_cr(|| screen.write(bytes));
        }
        let mut kept = (0..end).filter(|index| !is_added(index));
        let count = screen.write(&kept.clone().map(|index| bytes[index]).collect::<Vec<_>>())?;
        Ok(count
            .checked_sub(1)
            .and_then(|last| kept.nth(last))
            .map_or(0, |index| index + 1))
    }
}

struct Reader<'a> {
    console: &'a Console,
    signals: UnixStream,
    escaped: bool,
}

impl Reader<'_> {
    fn report_size(&self) {
        if let Some(size) = self.console.size() {
            self.console.line.update(|state| state.resize(size));
        }
    }

    fn key(&mut self, byte: u8, state: &mut State) {
        match (std::mem::take(&mut self.escaped), byte) {
            (false, ESCAPE) if state.quits_on_escape => self.quit(state),
            (false, ESCAPE) => self.escaped = true,
            (false, _) | (true, ESCAPE) => state.post_input(&[byte]),
            (true, b'q' | b'Q') => self.quit(state),
            (true, b'z' | b'Z') => _ = killpg(getpgrp(), Signal::SIGTSTP),
            (true, b'?') => _ = state.write(HELP),
            (true, _) => state.post_input(&[ESCAPE, byte]),
        }
    }

    /// In raw mode this is the user's only way out, so it must work even if the machine is stuck.
    fn quit(&self, state: &mut State) {
        state.post(Event::Quit);
        let line = self.console.line.clone();
        _ = std::thread::Builder::new().spawn(move || {
            std::thread::sleep(QUIT_GRACE);
            if line.state().link != Link::Closed {
                std::process::exit(QUIT_STATUS);
            }
        });
    }
}

impl Client for Reader<'_> {
    fn source(&self) -> BorrowedFd<'_> {
        self.console.keyboard.as_fd()
    }

    fn sink(&self) -> BorrowedFd<'_> {
        self.console.screen.as_fd()
    }

    fn side_channel(&self) -> Option<BorrowedFd<'_>> {
        Some(self.signals.as_fd())
    }

    fn attend(&mut self, line: &Line) {
        let was_continued = pump::silence(&self.signals).contains(&(Signal::SIGCONT as u8));
        if was_continued && !line.state().is_lent {
            signals::enter_raw(&self.console.keyboard);
        }
        self.report_size();
    }

    fn receive(&mut self, line: &Line) -> io::Result<usize> {
        if line.state().is_lent {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        let mut buffer = [0; 4096];
        let count = (&self.console.keyboard).read(&mut buffer)?;
        line.update(|state| {
            buffer[..count]
                .iter()
                .for_each(|&byte| self.key(byte, state))
        });
        Ok(count)
    }

    fn send(&mut self, state: &mut State) -> io::Result<()> {
        if !state.output.is_empty() {
            let count = self.console.show(&state.output)?;
            state.output.drain(..count);
        }
        Ok(())
    }
}

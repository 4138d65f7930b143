//! Driving a command through a real pty, for tests.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use nix::poll::PollFlags;
use nix::sys::signal::{Signal, killpg};
use nix::sys::termios::{Termios, tcgetattr};
use nix::unistd::Pid;

use crate::{Size, host};

/// How often to look for what `poll` cannot report: an exit, or a change of modes.
const TICK: Duration = Duration::from_millis(5);
/// How much of the output a failure shows.
const SHOWN: usize = 4000;

/// A test driver: a command running on a real pty, which is its controlling terminal. Every
/// method panics on failure, showing what was printed. Dropping it kills the command.
pub struct Pty {
    master: File,
    /// Held open so that the modes and the last output outlive the command.
    _slave: File,
    child: Child,
    original: Termios,
    printed: Vec<u8>,
    /// How much of `printed` has been returned by `expect`.
    matched: usize,
    deadline: Duration,
}

impl Pty {
    /// Starts `command` in a new session, with stdin, stdout and stderr on a 24 by 80 pty.
    #[track_caller]
    pub fn spawn(mut command: Command) -> Self {
        let (master, slave) = host::new_pty().expect("cannot make a pty");
        let original = tcgetattr(&master).expect("cannot read the pty's modes");
        let stream = || slave.try_clone().expect("cannot duplicate the pty");
        command.stdin(stream()).stdout(stream()).stderr(stream());
        host::start_session(&mut command);
        host::heed_signals(&mut command);
        let child = command
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let deadline = Duration::from_secs(30);
        Self {
            master,
            _slave: slave,
            child,
            original,
            printed: Vec::new(),
            matched: 0,
            deadline,
        }
    }

    /// Sets how long each later wait may take; 30 seconds at first.
    pub fn set_deadline(&mut self, deadline: Duration) {
        self.deadline = deadline;
    }

    /// Types bytes.
    #[track_caller]
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        let mut rest = bytes.as_ref();
        self.until("room to type", |pty| {
            rest = &rest[pty.master.write(rest).unwrap_or(0)..];
            rest.is_empty().then_some(())
        });
    }

    /// Waits for `text`, and returns what was printed since the last match, up to and including it.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        let mut searched = self.matched;
        let end = self.until(&format!("{text:?}"), |pty| {
            let starts = searched..(pty.printed.len() + 1).saturating_sub(text.len());
            searched = starts.end.max(searched);
            starts
                .into_iter()
                .find(|&start| pty.printed[start..].starts_with(text.as_bytes()))
        }) + text.len();
        let start = std::mem::replace(&mut self.matched, end);
        String::from_utf8_lossy(&self.printed[start..end]).into_owned()
    }

    /// Waits for `what`, which has come about when `check` gives something.
    #[track_caller]
    pub fn until<T>(&mut self, what: &str, mut check: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let status = self.status();
            // Whatever an ended command printed is there by now.
            let more = self.collect();
            if let Some(found) = check(self) {
                return found;
            }
            let cause = match status {
                _ if start.elapsed() > self.deadline => format!("{:?} passed", self.deadline),
                _ if more => continue,
                Some(status) => format!("the command ended ({status})"),
                None => {
                    host::wait([(self.master.as_fd(), PollFlags::POLLIN)], Some(TICK));
                    continue;
                }
            };
            let tail =
                String::from_utf8_lossy(&self.printed[self.printed.len().saturating_sub(SHOWN)..]);
            let lines: Vec<_> = tail
                .lines()
                .map(|line| line.escape_debug().to_string())
                .collect();
            panic!(
                "{cause} while waiting for {what}; it printed:\n{}",
                lines.join("\n")
            );
        }
    }

    /// Reads what is there, and returns whether there was anything.
    fn collect(&mut self) -> bool {
        let before = self.printed.len();
        _ = (&self.master).take(1 << 20).read_to_end(&mut self.printed);
        self.printed.len() > before
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().expect("cannot wait for the command")
    }

    /// Changes the size, which sends SIGWINCH.
    pub fn resize(&mut self, size: Size) {
        host::set_size(&self.master, size).expect("cannot resize the pty");
    }

    /// The pty's present modes.
    pub fn termios(&self) -> Termios {
        tcgetattr(&self.master).expect("cannot read the pty's modes")
    }

    /// Whether the modes are those that the command was started with.
    pub fn is_restored(&self) -> bool {
        self.termios() == self.original
    }

    /// The command's process id.
    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id() as i32)
    }

    /// Waits for the command to end.
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        let status = self.until("the command to end", Self::status);
        self.collect();
        status
    }

    /// Everything printed so far.
    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&self.printed).into_owned()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            _ = killpg(self.pid(), Signal::SIGKILL);
            _ = self.child.wait();
        }
    }
}

/// Whether the running test must be skipped for want of one of these programs. If so, says so.
pub fn host_lacks(programs: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_absent = |name: &&&str| !std::env::split_paths(&path).any(|at| at.join(name).is_file());
    let absent = programs.iter().find(is_absent);
    absent
        .inspect(|name| report_skipped(&format!("the host has no {name}")))
        .is_some()
}

/// Names the running test on stderr, and not by `eprintln!`, which the test harness would hide.
pub fn report_skipped(reason: &str) {
    let thread = std::thread::current();
    let line = format!("skipped {}: {reason}\n", thread.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

//! How the machine's thread sleeps, and what wakes it: a terminal, a stream or a signal.
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use oldiron_terminal::HostSignal;
use parking_lot::Mutex;
use std::{
    io::{self, Read, Write},
    os::{
        fd::{AsFd, BorrowedFd},
        unix::net::UnixStream,
    },
    time::Duration,
};

pub struct Bell {
    ringer: UnixStream,
    listener: UnixStream,
    signal: Mutex<Option<HostSignal>>,
}

impl Bell {
    pub fn new() -> io::Result<Self> {
        let (ringer, listener) = UnixStream::pair()?;
        ringer.set_nonblocking(true)?;
        listener.set_nonblocking(true)?;
        Ok(Self {
            ringer,
            listener,
            signal: Mutex::default(),
        })
    }

    pub fn ring(&self) {
        // If it is full, it is ringing already.
        _ = (&self.ringer).write(&[0]);
    }

    pub fn raise(&self, signal: HostSignal) {
        *self.signal.lock() = Some(signal);
        self.ring();
    }

    /// The signal that has not been dealt with.
    pub fn signal(&self) -> Option<HostSignal> {
        *self.signal.lock()
    }

    pub fn forget_signal(&self) {
        *self.signal.lock() = None;
    }

    /// Sleeps until it rings, a descriptor is ready, or `limit` has passed. Gives whether a
    /// descriptor is ready.
    pub fn wait(&self, watched: &[(BorrowedFd, PollFlags)], limit: Option<Duration>) -> bool {
        let own = [(self.listener.as_fd(), PollFlags::POLLIN)];
        let all = own.iter().chain(watched);
        let mut fds: Vec<_> = all.map(|&(fd, flags)| PollFd::new(fd, flags)).collect();
        let whole_milliseconds = |limit: Duration| limit.as_micros().div_ceil(1000).try_into();
        let limit = limit.map(|limit| whole_milliseconds(limit).unwrap_or(PollTimeout::MAX));
        _ = poll(&mut fds, limit);
        let is_ready = |fd: &PollFd| fd.any().unwrap_or(true);
        if is_ready(&fds[0]) {
            _ = (&self.listener).read(&mut [0; 256]);
        }
        fds[1..].iter().any(is_ready)
    }

    pub fn is_ready(fd: BorrowedFd, flags: PollFlags) -> bool {
        poll(&mut [PollFd::new(fd, flags)], PollTimeout::ZERO) == Ok(1)
    }

    /// Waits for a descriptor. Gives `false` if a signal has come and it is not ready.
    pub fn await_ready(&self, fd: BorrowedFd, flags: PollFlags) -> bool {
        let mut has_waited = false;
        while !Self::is_ready(fd, flags) && self.signal().is_none() {
            self.wait(&[(fd, flags)], None);
            has_waited = true;
        }
        if has_waited {
            // A terminal may have rung meanwhile.
            self.ring();
        }
        self.signal().is_none() || Self::is_ready(fd, flags)
    }
}

//! A terminal offered on a pty, for `screen` or `picocom` to open.
//!
//! A master cannot wait for its slave to be opened, only notice that it has been closed. So we
//! hold the slave open ourselves until something is typed, and count that as the connection.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use nix::poll::PollFlags;
use nix::sys::termios::{FlushArg, SetArg, cfmakeraw, tcflush, tcgetattr, tcsetattr};

use crate::host;
use crate::line::{Line, Link, State};
use crate::pump::{self, Client};

struct Session<'a> {
    master: &'a File,
    slave: Option<File>,
}

/// Makes the pty and returns the slave's path.
pub fn offer(line: Arc<Line>) -> io::Result<String> {
    let (master, first_slave) = host::new_pty()?;
    let path = nix::unistd::ttyname(&first_slave)?;
    let name = path.display().to_string();
    let mut slave = hold(&path)?;
    let bell = line.install_bell()?;
    std::thread::Builder::new()
        .name("pty".into())
        .spawn(move || {
            loop {
                pump::serve(
                    &line,
                    &bell,
                    &mut Session {
                        master: &master,
                        slave: Some(slave),
                    },
                );
                let next = hold(&path);
                line.update(State::lose_client);
                match next {
                    Ok(next) if line.state().link != Link::Closed => slave = next,
                    _ => return,
                }
            }
        })?;
    Ok(name)
}

/// Waits for the client to read what the pty holds, which closing the master would throw away.
pub fn await_reader(path: &str, line: &Line, patience: Duration) -> bool {
    let Ok(slave) = host::open_device(path.as_ref()) else {
        return false;
    };
    let start = Instant::now();
    while host::wait([(slave.as_fd(), PollFlags::POLLIN)], Some(Duration::ZERO))
        == [PollFlags::POLLIN]
    {
        if line.state().link != Link::Connected || start.elapsed() > patience {
            return false;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    true
}

/// Opens the slave, with nothing left over and no echo to send our output back to us.
fn hold(path: &Path) -> io::Result<File> {
    let slave = host::open_device(path)?;
    let mut modes = tcgetattr(&slave)?;
    cfmakeraw(&mut modes);
    tcsetattr(&slave, SetArg::TCSANOW, &modes)?;
    tcflush(&slave, FlushArg::TCIFLUSH)?;
    Ok(slave)
}

impl Client for Session<'_> {
    fn source(&self) -> BorrowedFd<'_> {
        self.master.as_fd()
    }

    fn receive(&mut self, line: &Line) -> io::Result<usize> {
        let mut buffer = [0; 4096];
        let count = self.master.read(&mut buffer)?;
        self.slave = None;
        line.update(|state| {
            state.connect();
            if let Some(size) = host::size_of(self.master) {
                state.resize(size);
            }
            state.post_input(&buffer[..count]);
        });
        Ok(count)
    }

    fn send(&mut self, state: &mut State) -> io::Result<()> {
        if !state.output.is_empty() {
            let count = self.master.write(&state.output)?;
            state.output.drain(..count);
        }
        Ok(())
    }
}

//! A terminal offered on a TCP port, to one client at a time.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::time::{Duration, Instant};

use nix::poll::PollFlags;
use nix::sys::socket::{setsockopt, sockopt};

use crate::line::{Line, Link, State};
use crate::pump::{self, Client};
use crate::telnet::Telnet;
use crate::{Error, host};

/// How long output that has begun like an echo may take to finish it.
const ECHO_PATIENCE: Duration = Duration::from_millis(200);
/// The pause after the host refuses us a descriptor, since the listener stays ready.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Starts listening, and returns where.
pub fn listen(address: SocketAddr, is_raw: bool, line: Arc<Line>) -> Result<SocketAddr, Error> {
    let listener = TcpListener::bind(address).map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => Error::PortInUse(address),
        _ => Error::Listen(address, error),
    })?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    let bell = line.install_bell()?;
    std::thread::Builder::new()
        .name("tcp".into())
        .spawn(move || {
            while line.state().link != Link::Closed {
                let mut calls = PollFlags::empty();
                calls.set(PollFlags::POLLIN, line.state().has_room());
                let [_, called] = host::wait(
                    [(bell.as_fd(), PollFlags::POLLIN), (listener.as_fd(), calls)],
                    None,
                );
                if called.is_empty() {
                    pump::silence(&bell);
                } else if let Some(stream) = accept(&listener) {
                    line.update(State::connect);
                    let mut session = Session {
                        listener: &listener,
                        stream,
                        telnet: if is_raw { Telnet::raw() } else { Telnet::new() },
                        held_since: None,
                    };
                    pump::serve(&line, &bell, &mut session);
                    line.update(State::lose_client);
                    part(&session.stream);
                }
            }
        })?;
    Ok(address)
}

fn accept(listener: &TcpListener) -> Option<TcpStream> {
    let prepare = |(stream, _): (TcpStream, _)| {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        // A client whose machine vanished must not keep the line busy for ever.
        setsockopt(&stream, sockopt::KeepAlive, &true)?;
        // Telnet's Synch sends half of a command as urgent data.
        setsockopt(&stream, sockopt::OobInline, &true)?;
        Ok(stream)
    };
    let stream = listener.accept().and_then(prepare);
    if stream
        .as_ref()
        .is_err_and(|error| !host::is_transient(error))
    {
        std::thread::sleep(ACCEPT_PAUSE);
    }
    stream.ok()
}

/// Closing with unread input would reset the connection, and lose our last words.
fn part(stream: &TcpStream) {
    _ = stream.shutdown(std::net::Shutdown::Write);
    _ = io::copy(&mut stream.take(1 << 16), &mut io::sink());
}

struct Session<'a> {
    listener: &'a TcpListener,
    stream: TcpStream,
    telnet: Telnet,
    held_since: Option<Instant>,
}

impl Client for Session<'_> {
    fn source(&self) -> BorrowedFd<'_> {
        self.stream.as_fd()
    }

    fn side_channel(&self) -> Option<BorrowedFd<'_>> {
        Some(self.listener.as_fd())
    }

    fn attend(&mut self, _: &Line) {
        if let Some(mut caller) = accept(self.listener) {
            _ = caller.write_all(b"This line is busy: another client is connected.\r\n");
            part(&caller);
        }
    }

    fn receive(&mut self, line: &Line) -> io::Result<usize> {
        let mut buffer = [0; 16384];
        let count = self.stream.read(&mut buffer)?;
        let typed = self.telnet.decode(&buffer[..count]);
        line.update(|state| {
            if let Some(size) = self.telnet.size {
                state.resize(size);
            }
            state.post_input(&typed);
        });
        Ok(count)
    }

    fn send(&mut self, state: &mut State) -> io::Result<()> {
        let telnet = &mut self.telnet;
        if telnet.wire.is_empty() {
            telnet.encode(&std::mem::take(&mut state.output));
        }
        let late = |since: Instant| since.elapsed() >= ECHO_PATIENCE;
        if self.held_since.is_some_and(late) || state.link == Link::Leaving {
            telnet.expect_no_echo();
        }
        self.held_since = telnet
            .is_holding()
            .then(|| self.held_since.unwrap_or_else(Instant::now));
        let mut sent = Ok(());
        if !telnet.wire.is_empty() {
            sent = self
                .stream
                .write(&telnet.wire)
                .map(|count| drop(telnet.wire.drain(..count)));
        }
        state.in_flight = telnet.wire.len();
        sent
    }

    fn timer(&self) -> Option<Duration> {
        self.held_since.map(|_| ECHO_PATIENCE)
    }
}

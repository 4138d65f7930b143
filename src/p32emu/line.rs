//! What is at the far end of a UART.
use super::{bell::Bell, ending::Ending, stream::Stream};
use anyhow::Context;
use nix::poll::PollFlags;
use oldiron_p32w_board::Uart;
use oldiron_terminal::{Event, HostSignal, Terminal};
use std::{
    fs::File,
    io::{ErrorKind, Write},
    os::fd::AsFd,
    sync::Arc,
};

/// How much typing a UART holds for the guest. The rest waits in the terminal.
const INPUT_ROOM: usize = 64 << 10;
/// What a pipe that has room is sure to take at once.
const PIPE_WRITE: usize = 4096;
const CONTROL_C: u8 = 0x03;

#[derive(Default)]
pub enum Source {
    #[default]
    Nothing,
    Terminal(Arc<Terminal>),
    Stream(Stream),
}

#[derive(Default)]
pub enum Sink {
    #[default]
    Nothing,
    Terminal(Arc<Terminal>),
    File(File, String),
}

#[derive(Default)]
pub struct Line {
    pub source: Source,
    pub sink: Sink,
    /// It is the host's own terminal, whose loss ends the run.
    pub is_host_console: bool,
    /// ^C is for the debugger.
    pub is_debugged: bool,
    /// With no client, output is lost, unless the guest knows about carriers.
    pub drops_unheard_output: bool,
    /// How many bytes have been sent, and the last of them.
    pub sent: u64,
    pub last_sent: u8,
    /// How many of its terminal's events have been taken.
    pub events: u64,
}

impl Line {
    pub fn to_terminal(terminal: Arc<Terminal>) -> Self {
        Self {
            source: Source::Terminal(terminal.clone()),
            sink: Sink::Terminal(terminal),
            ..Self::default()
        }
    }

    pub fn terminal(&self) -> Option<&Arc<Terminal>> {
        match &self.source {
            Source::Terminal(terminal) => Some(terminal),
            _ => None,
        }
    }

    pub fn stream(&self) -> Option<&Stream> {
        match &self.source {
            Source::Stream(stream) => Some(stream),
            _ => None,
        }
    }

    /// Moves bytes both ways, without waiting for input that is not due.
    pub fn serve(&mut self, uart: &mut Uart, bell: &Bell) -> anyhow::Result<Option<Ending>> {
        let ending = self.take_events(uart, bell);
        if !self.send(uart, bell)? {
            return Ok(Some(Ending::OutputClosed));
        }
        match &mut self.source {
            Source::Stream(stream) => _ = stream.feed(uart, false, bell)?,
            Source::Terminal(terminal) if uart.take_dtr_drop() => terminal.disconnect(),
            _ => {}
        }
        uart.take_dtr_drop();
        Ok(ending)
    }

    fn take_events(&mut self, uart: &mut Uart, bell: &Bell) -> Option<Ending> {
        let Source::Terminal(terminal) = &self.source else {
            return None;
        };
        while !uart.is_hanging_up() {
            let event = terminal.next_event(INPUT_ROOM.saturating_sub(uart.unread()))?;
            self.events += 1;
            match event {
                Event::Input(mut bytes) => {
                    if self.is_debugged && bytes.contains(&CONTROL_C) {
                        bytes.retain(|&byte| byte != CONTROL_C);
                        bell.raise(HostSignal::Interrupt);
                    }
                    uart.receive(&bytes);
                }
                Event::Connected => uart.set_carrier(true),
                Event::HungUp if self.is_host_console => {
                    return Some(Ending::Signalled(HostSignal::HangUp));
                }
                Event::HungUp => {
                    uart.take_output(uart.output().len());
                    uart.set_carrier(false);
                }
                Event::Quit => return Some(Ending::Quit),
                Event::Resized(size) => uart.set_window(size.rows, size.columns),
                Event::Writable => {}
            }
        }
        None
    }

    /// Sends what will go of the guest's output. Gives `false` if its reader has gone for good.
    pub fn send(&mut self, uart: &mut Uart, bell: &Bell) -> anyhow::Result<bool> {
        let output = uart.output();
        let is_unheard = self.drops_unheard_output && !uart.has_carrier() && !uart.heeds_modem();
        let count = match &mut self.sink {
            _ if output.is_empty() => return Ok(true),
            Sink::Terminal(terminal) if !is_unheard => terminal.write(output),
            Sink::File(file, name) => {
                match write_unless_signalled(file, output, bell) {
                    Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(false),
                    result => result.with_context(|| format!("cannot write {name}"))?,
                }
                output.len()
            }
            _ => output.len(),
        };
        if let Source::Stream(stream) = &mut self.source {
            stream.hear(&output[..count]);
        }
        self.sent += count as u64;
        self.last_sent = *output[..count].last().unwrap_or(&self.last_sent);
        uart.take_output(count);
        Ok(true)
    }
}

/// A reader that has stopped must not keep the emulator from ending.
fn write_unless_signalled(file: &mut File, mut bytes: &[u8], bell: &Bell) -> std::io::Result<()> {
    while !bytes.is_empty() && bell.await_ready(file.as_fd(), PollFlags::POLLOUT) {
        match file.write(&bytes[..bytes.len().min(PIPE_WRITE)]) {
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            result => bytes = &bytes[result?..],
        }
    }
    Ok(())
}

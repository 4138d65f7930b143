//! Input for a UART from a file or a pipe, and when each part of it is offered.
use super::{bell::Bell, prompts::Prompts};
use anyhow::Context;
use nix::poll::PollFlags;
use oldiron_p32w_board::Uart;
use std::{
    collections::VecDeque,
    fs::File,
    io::{ErrorKind, Read},
    os::fd::{AsFd, BorrowedFd},
};

const CHUNK: usize = 64 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

enum Pacing {
    /// As fast as the guest reads.
    None,
    /// `-w`.
    AtPrompts,
    /// A line each time that the guest is seen to wait for one.
    OnDemand,
}

pub struct Stream {
    file: File,
    name: String,
    /// A pipe's bytes come when they will. A repeatable run takes them only on demand, and waits.
    must_be_awaited: bool,
    prompts: Option<Prompts>,
    buffer: VecDeque<u8>,
    has_reached_end: bool,
    is_inside_line: bool,
    /// Whether the guest has shown itself to be a terminal driver, by heeding the modem.
    is_typed: bool,
    /// If the first line is not one of these names, it is a command, for `guest` to run.
    pub users: Option<Vec<String>>,
}

impl Stream {
    pub fn new(file: File, name: String, prompts: Option<Prompts>, is_repeatable: bool) -> Self {
        let is_file = file.metadata().is_ok_and(|metadata| metadata.is_file());
        Self {
            file,
            name,
            must_be_awaited: is_repeatable && !is_file,
            prompts,
            buffer: VecDeque::new(),
            has_reached_end: false,
            is_inside_line: false,
            is_typed: false,
            users: None,
        }
    }

    fn pacing(&self) -> Pacing {
        match self.prompts {
            Some(_) => Pacing::AtPrompts,
            None if self.is_typed || self.must_be_awaited => Pacing::OnDemand,
            None => Pacing::None,
        }
    }

    pub fn hear(&mut self, output: &[u8]) {
        if let Some(prompts) = &mut self.prompts {
            prompts.hear(output);
        }
    }

    /// Whether all of it has been offered.
    pub fn is_spent(&self) -> bool {
        self.has_reached_end && self.buffer.is_empty()
    }

    fn is_released(&self) -> bool {
        self.is_inside_line || self.prompts.as_ref().is_none_or(Prompts::has_been_seen)
    }

    /// The descriptor, if only its writer is keeping the next bytes from the guest.
    pub fn awaited(&self) -> Option<BorrowedFd<'_>> {
        let is_starved = !self.has_reached_end && self.buffer.is_empty() && self.is_released();
        is_starved.then(|| self.file.as_fd())
    }

    /// Puts bytes before the rest.
    fn prepend(&mut self, bytes: impl Into<VecDeque<u8>>) {
        let mut bytes = bytes.into();
        bytes.append(&mut self.buffer);
        self.buffer = bytes;
    }

    fn fill(&mut self, bell: &Bell) -> anyhow::Result<()> {
        let fd = self.file.as_fd();
        let is_ready = || match self.must_be_awaited {
            true => bell.await_ready(fd, PollFlags::POLLIN),
            false => Bell::is_ready(fd, PollFlags::POLLIN),
        };
        if self.has_reached_end || !self.buffer.is_empty() || !is_ready() {
            return Ok(());
        }
        let mut bytes = vec![0; CHUNK];
        match self.file.read(&mut bytes) {
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            result => {
                let count = result.with_context(|| format!("cannot read {}", self.name))?;
                self.buffer.extend(&bytes[..count]);
                self.has_reached_end = count == 0;
            }
        }
        Ok(())
    }

    /// Offers what is due, and gives whether that was anything.
    pub fn feed(
        &mut self,
        uart: &mut Uart,
        is_demanded: bool,
        bell: &Bell,
    ) -> anyhow::Result<bool> {
        if self.prompts.is_some() {
            uart.report_each_byte();
        }
        if uart.heeds_modem() && !self.is_typed {
            self.is_typed = true;
            if self.prompts.is_none() {
                self.prepend(uart.take_unread());
            }
        }
        if uart.unread() > 0 {
            return Ok(false);
        }
        match self.pacing() {
            Pacing::None => {
                self.fill(bell)?;
                uart.receive(self.buffer.make_contiguous());
                self.buffer.clear();
            }
            Pacing::AtPrompts if self.is_released() => self.feed_line(uart, bell)?,
            Pacing::OnDemand if is_demanded => self.feed_line(uart, bell)?,
            _ => {}
        }
        Ok(uart.unread() > 0)
    }

    fn feed_line(&mut self, uart: &mut Uart, bell: &Bell) -> anyhow::Result<()> {
        let mut line = Vec::new();
        while !line.ends_with(b"\n") && line.len() < CHUNK {
            self.fill(bell)?;
            match self.buffer.pop_front() {
                Some(byte) => line.push(byte),
                None => break,
            }
        }
        if line.is_empty() && !self.is_inside_line {
            return Ok(());
        }
        // A terminal driver gets the line as it would be typed, however the file was saved.
        if self.is_typed {
            line = without_mark(&line).into();
            if line.ends_with(b"\r\n") {
                line.remove(line.len() - 2);
            } else if self.is_spent() && !line.ends_with(b"\n") {
                line.push(b'\n');
            }
        }
        let is_first_line = |user: &String| user.as_bytes() == line.trim_ascii();
        if (self.users.take()).is_some_and(|users| !users.iter().any(is_first_line)) {
            self.prepend(std::mem::replace(&mut line, b"guest\n".into()));
        }
        self.is_inside_line = !line.ends_with(b"\n");
        if let Some(prompts) = &mut self.prompts {
            prompts.answer();
        }
        uart.receive(&line);
        Ok(())
    }
}

fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line)
}

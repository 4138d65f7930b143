//! The program's 256 handles, and the console that it shares with the monitor.
//!
//! Output waits in one buffer, which is sent when anything else is written or has to be read. So
//! it is quick, and yet all streams and files see things happen in their true order.

use crate::files::{Denial, File, Files};
use oldiron_hostfs::OpenFlags;
use std::fmt;
use std::io::{self, SeekFrom};

const BUFFER_BYTES: usize = 64 << 10;
/// Small, since a seek throws it away.
const READ_AHEAD_BYTES: usize = 4 << 10;
/// How much of a long line of standard input comes after each prompt.
const PROMPTED_BYTES: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attention {
    /// The user has typed ^C.
    Interrupt,
    Quit,
}

/// The simulator's own standard streams.
pub trait Console {
    /// Appends input up to a newline or `most` bytes. It may be less, but is nothing only at the end.
    fn read_line(&mut self, line: &mut Vec<u8>, most: usize) -> io::Result<()>;
    /// Whether `read_line` would surely not wait.
    fn has_input(&self) -> bool;
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()>;
    /// Called now and then during a long run, with the number of instructions so far.
    fn poll(&mut self, instructions: u64) -> Option<Attention>;
}

#[derive(Clone, Copy, Default)]
pub struct Rights {
    pub read: bool,
    pub write: bool,
    pub seek: bool,
}

#[derive(Default)]
enum Channel {
    #[default]
    Input,
    Console(Stream),
    File {
        file: Box<dyn File>,
        name: String,
    },
}

#[derive(Default)]
struct Handle {
    channel: Channel,
    opened_with: Rights,
    /// Reading or writing gives up the other until the next seek.
    rights: Rights,
    buffer: Vec<u8>,
    taken: usize,
}

impl Handle {
    fn new(channel: Channel, rights: Rights) -> Self {
        Self {
            channel,
            opened_with: rights,
            rights,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sink {
    Console(Stream),
    File(u8),
}

pub struct Streams {
    console: Box<dyn Console>,
    pub files: Files,
    handles: Vec<Handle>,
    unsent: Vec<u8>,
    sink: Sink,
    /// Whether a line of the program's standard input is asked for with a prompt.
    pub prompts: bool,
    /// The first write that failed, and the name of its file.
    pub failure: Option<(String, io::Error)>,
}

impl Streams {
    pub fn new(console: Box<dyn Console>, files: Files) -> Self {
        let reading = Rights {
            read: true,
            ..Rights::default()
        };
        let writing = Rights {
            write: true,
            ..Rights::default()
        };
        let mut handles = vec![
            Handle::new(Channel::Input, reading),
            Handle::new(Channel::Console(Stream::Output), writing),
            Handle::new(Channel::Console(Stream::Error), writing),
        ];
        handles.resize_with(256, Handle::default);
        Self {
            console,
            files,
            handles,
            unsent: Vec::new(),
            sink: Sink::Console(Stream::Output),
            prompts: false,
            failure: None,
        }
    }

    fn handle(&mut self, number: u8) -> &mut Handle {
        &mut self.handles[usize::from(number)]
    }

    pub fn rights(&self, number: u8) -> Rights {
        self.handles[usize::from(number)].rights
    }

    /// Returns whether it was open.
    pub fn close(&mut self, number: u8) -> bool {
        self.flush();
        let Rights { read, write, .. } = std::mem::take(self.handle(number)).opened_with;
        read || write
    }

    /// The handle must be closed.
    pub fn open(&mut self, number: u8, name: &[u8], rights: Rights) -> Option<()> {
        let Rights { read, write, .. } = rights;
        let flags = OpenFlags {
            read,
            write,
            create: write,
            truncate: write,
            exclusive: false,
        };
        let file = self.files.open(name, flags).inspect_err(|denial| {
            if let Denial::Explained(cause) = denial {
                self.warn(format_args!("mmix: {cause}"));
            }
        });
        let (file, name) = (file.ok()?, String::from_utf8_lossy(name).into());
        *self.handle(number) = Handle::new(Channel::File { file, name }, rights);
        Some(())
    }

    /// Takes the program's standard input from a file that the user names.
    pub fn redirect_input(&mut self, name: &[u8]) -> io::Result<()> {
        let file = Box::new(std::fs::File::open(self.files.host_path(name))?);
        let name = String::from_utf8_lossy(name).into();
        self.close(0);
        let rights = Rights {
            read: true,
            ..Rights::default()
        };
        *self.handle(0) = Handle::new(Channel::File { file, name }, rights);
        Ok(())
    }

    /// Returns whether the handle may be read.
    pub fn begin_reading(&mut self, number: u8) -> bool {
        let rights = &mut self.handle(number).rights;
        rights.write &= !rights.read;
        rights.read
    }

    pub fn begin_writing(&mut self, number: u8) -> bool {
        let rights = &mut self.handle(number).rights;
        rights.read &= !rights.write;
        rights.write
    }

    /// Gives `take` the next bytes, which are none only at the end, and removes as many as it says.
    pub fn read(&mut self, number: u8, take: impl FnOnce(&[u8]) -> usize) -> Option<usize> {
        let handle = self.handle(number);
        if handle.taken == handle.buffer.len() {
            self.refill(number).ok()?;
        }
        let handle = self.handle(number);
        let count = take(&handle.buffer[handle.taken..]);
        handle.taken += count;
        Some(count)
    }

    fn refill(&mut self, number: u8) -> io::Result<()> {
        let mut buffer = std::mem::take(&mut self.handle(number).buffer);
        self.handle(number).taken = 0;
        if let Channel::Input = self.handle(number).channel {
            // A line at a time, since the next may be a command.
            if self.prompts {
                self.print(b"StdIn> ");
            }
            buffer.clear();
            self.read_console(&mut buffer, PROMPTED_BYTES)?;
        } else {
            self.flush();
            buffer.resize(READ_AHEAD_BYTES, 0);
            let count = self
                .file(number)
                .ok_or(io::ErrorKind::Unsupported)?
                .read(&mut buffer)?;
            buffer.truncate(count);
        }
        self.handle(number).buffer = buffer;
        Ok(())
    }

    /// Reads a line into an empty buffer, or `most` bytes of it.
    pub fn read_console(&mut self, line: &mut Vec<u8>, most: usize) -> io::Result<()> {
        while line.len() < most && !line.ends_with(b"\n") {
            if !self.console.has_input() {
                self.flush();
            }
            let length = line.len();
            self.console.read_line(line, most - length)?;
            if line.len() == length {
                break;
            }
        }
        Ok(())
    }

    fn file(&mut self, number: u8) -> Option<&mut Box<dyn File>> {
        match &mut self.handle(number).channel {
            Channel::File { file, .. } => Some(file),
            _ => None,
        }
    }

    pub fn seek(&mut self, number: u8, place: Option<SeekFrom>) -> Option<()> {
        self.flush();
        let handle = self.handle(number);
        handle.rights = Some(handle.opened_with).filter(|rights| rights.seek)?;
        self.file(number)?.seek(place?).ok()?;
        let handle = self.handle(number);
        handle.taken = handle.buffer.len();
        Some(())
    }

    pub fn position(&mut self, number: u8) -> Option<u64> {
        self.flush();
        let handle = self.handle(number);
        let ahead = handle
            .rights
            .seek
            .then_some(handle.buffer.len() - handle.taken)?;
        self.file(number)?
            .stream_position()
            .ok()?
            .checked_sub(ahead as u64)
    }

    pub fn write(&mut self, number: u8, bytes: &[u8]) {
        let sink = match self.handle(number).channel {
            Channel::Console(stream) => Sink::Console(stream),
            _ => Sink::File(number),
        };
        self.buffer_for(sink).extend(bytes);
    }

    fn buffer_for(&mut self, sink: Sink) -> &mut Vec<u8> {
        if sink != self.sink || self.unsent.len() >= BUFFER_BYTES {
            self.flush();
            self.sink = sink;
        }
        &mut self.unsent
    }

    /// Writes on the simulator's standard output, as `write!` does.
    pub fn print(&mut self, bytes: &[u8]) {
        self.buffer_for(Sink::Console(Stream::Output)).extend(bytes);
    }

    pub fn write_fmt(&mut self, text: fmt::Arguments) {
        _ = io::Write::write_fmt(self.buffer_for(Sink::Console(Stream::Output)), text);
    }

    /// Writes a line on the simulator's standard error.
    pub fn warn(&mut self, text: fmt::Arguments) {
        let line = format!("{text}\n");
        self.buffer_for(Sink::Console(Stream::Error))
            .extend(line.bytes());
    }

    pub fn flush(&mut self) {
        if self.unsent.is_empty() {
            return;
        }
        let (name, outcome) = match self.sink {
            Sink::Console(stream) => ("the output", self.console.write(stream, &self.unsent)),
            Sink::File(number) => match &mut self.handles[usize::from(number)].channel {
                Channel::File { file, name } => (&**name, file.write_all(&self.unsent)),
                _ => unreachable!("a handle is flushed before it is closed"),
            },
        };
        if let Err(error) = outcome {
            self.failure.get_or_insert((name.into(), error));
        }
        self.unsent.clear();
    }

    pub fn poll(&mut self, instructions: u64) -> Option<Attention> {
        self.flush();
        self.console.poll(instructions)
    }
}

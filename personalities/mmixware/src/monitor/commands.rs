//! The interactive commands.

use super::examine::{Examiner, Syntax};
use super::listing::without_ending;
use super::numbers::Scanner;
use super::{EXECUTE, OPTION_HELP, READ, TRACE, WRITE};
use crate::session::Session;
use oldiron_mmix_isa::{DATA_SEGMENT, POOL_SEGMENT, STACK_SEGMENT, TEXT_SEGMENT};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};

const LONGEST_COMMAND: usize = 1023;
/// How much of a command that is not understood is quoted.
const QUOTED_BYTES: usize = 9;
const MARKS: [(u8, u8); 4] = [(b't', TRACE), (b'r', READ), (b'w', WRITE), (b'x', EXECUTE)];
const SEGMENTS: [(u8, u64); 4] = [
    (b'T', TEXT_SEGMENT),
    (b'D', DATA_SEGMENT),
    (b'P', POOL_SEGMENT),
    (b'S', STACK_SEGMENT),
];

const HELP: &str = "\
N is a decimal number, and X a hexadecimal address in the current segment.
  n or Return  Run and trace one instruction
  c            Run until a breakpoint or the end
  q            Quit
  s            Print the counts
  $N lN gN     Show a register by its number, or its place among the locals or the globals
  rA ... rZZ   Show a special register
  MX           Show an octa of memory
  +N           Show the next N
               After any of these, or alone: ! for decimal, . for floating point,
               # for hexadecimal, \" for a string, or =VALUE to set it
  @X           Go on from X
  b[rwx]X      Pause when X is read, written or run; with no letter, never
  tX uX        Always trace X, or stop doing so
  B            List those places
  T D P S      Make the text, data, pool or stack segment current
  iFILE        Take commands from FILE
  -OPTION      As on the command line; -? lists them
";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Step,
    Continue,
    Quit,
}

#[derive(Default)]
pub struct Commands {
    included: Option<BufReader<File>>,
    segment: u64,
    examiner: Examiner,
}

impl Session {
    /// Obeys commands until one is for the CPU.
    pub(crate) fn interact(&mut self) -> Order {
        while self.streams.failure.is_none()
            && let Some(command) = self.next_command()
        {
            match command.split_first() {
                None | Some((b'n', _)) => return Order::Step,
                Some((b'c', _)) => return Order::Continue,
                Some((b'q', _)) => break,
                Some((b'h', _)) => write!(self.streams, "{HELP}"),
                Some((b'-', option)) => self.change_option(option),
                Some((b's', _)) => {
                    let summary = self.summary();
                    writeln!(self.streams, "{summary:#}");
                }
                Some(_) => self.obey(&command),
            }
        }
        Order::Quit
    }

    /// Without its line ending.
    fn next_command(&mut self) -> Option<Vec<u8>> {
        loop {
            let mut line = Vec::new();
            if let Some(file) = &mut self.monitor.commands.included {
                let length = file
                    .take(LONGEST_COMMAND as u64)
                    .read_until(b'\n', &mut line);
                let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
                match without_ending(line) {
                    _ if !matches!(length, Ok(1..)) => self.monitor.commands.included = None,
                    [] | [b'%' | b'i', ..] => {}
                    text @ [b' ', ..] => self.streams.print(&[text, b"\n"].concat()),
                    command => return Some(command.into()),
                }
                continue;
            }
            self.streams.print(b"mmix> ");
            self.streams.read_console(&mut line, LONGEST_COMMAND).ok()?;
            match without_ending(&line) {
                _ if line.is_empty() => return None,
                [b'i', name @ ..] => self.include(name),
                command => return Some(command.into()),
            }
        }
    }

    fn include(&mut self, name: &[u8]) {
        let open = |name| File::open(self.streams.files.host_path(name)).ok();
        let file = open(name).or_else(|| open(name.trim_ascii()));
        if file.is_none() {
            self.streams
                .print(&[b"Can't open file `", name, b"'!\n"].concat());
        }
        self.monitor.commands.included = file.map(BufReader::new);
    }

    fn change_option(&mut self, option: &[u8]) {
        if !self.monitor.options.apply(option) {
            write!(self.streams, "{OPTION_HELP}");
        }
        if let Some(name) = self.monitor.options.input.take()
            && let Err(error) = self.streams.redirect_input(&name)
        {
            let name = String::from_utf8_lossy(&name);
            self.streams
                .warn(format_args!("mmix: cannot read {name}: {error}"));
        }
    }

    fn obey(&mut self, command: &[u8]) {
        let mut text = Scanner(&command[1..]);
        let syntax = self
            .obey_place_command(command[0], &mut text)
            .unwrap_or_else(|| {
                text = Scanner(command);
                let Commands {
                    examiner, segment, ..
                } = &mut self.monitor.commands;
                examiner.read_command(&mut text, *segment)
            });
        let complaint: &[&[u8]] = match syntax {
            Syntax::Read if text.0.is_empty() => &[],
            Syntax::Read => &[b"Syntax error; I'm ignoring `", text.0, b"'!\n"],
            Syntax::Incomplete => &[b"Syntax error: Incomplete command!\n"],
            Syntax::Unknown => &[
                b"Eh? Sorry, I don't understand `",
                &command[..command.len().min(QUOTED_BYTES)],
                if command.len() < QUOTED_BYTES {
                    b""
                } else {
                    b"..."
                },
                b"'. (Type h for help)\n",
            ],
        };
        self.streams.print(&complaint.concat());
        let examiner = &mut self.monitor.commands.examiner;
        while self.streams.failure.is_none() && examiner.show_next(&mut self.cpu, &mut self.streams)
        {
        }
    }

    /// The commands about places in memory, or `None` for any other.
    fn obey_place_command(&mut self, letter: u8, text: &mut Scanner) -> Option<Syntax> {
        let segment = self.monitor.commands.segment;
        let address = |text: &mut Scanner| text.number(16).wrapping_add(segment);
        match letter {
            b'@' => {
                self.cpu.set_pc(address(text));
                self.ending = None;
            }
            b't' => self.mark(address(text), DATA_SEGMENT, TRACE, TRACE),
            b'u' => self.mark(address(text), DATA_SEGMENT, TRACE, 0),
            b'b' => {
                let letters = text.take_while(|byte| !byte.is_ascii_hexdigit());
                if text.peek().is_none() {
                    return Some(Syntax::Incomplete);
                }
                let named = MARKS.iter().filter(|(letter, _)| letters.contains(letter));
                self.mark(
                    address(text),
                    1 << 63,
                    !TRACE,
                    named.map(|(_, mark)| mark).sum(),
                );
            }
            b'B' => {
                for (address, marks) in &self.monitor.marks {
                    let letters =
                        MARKS.map(|(letter, mark)| if marks & mark == 0 { b'-' } else { letter });
                    writeln!(self.streams, "  {address:016x} {}", letters.escape_ascii());
                }
            }
            _ => {
                self.monitor.commands.segment = SEGMENTS.iter().find(|(name, _)| *name == letter)?.1
            }
        }
        Some(Syntax::Read)
    }

    /// Replaces the `changed` marks of an address, if it is below `limit`.
    fn mark(&mut self, address: u64, limit: u64, changed: u8, marks: u8) {
        if address >= limit {
            return;
        }
        let (all, address) = (&mut self.monitor.marks, address & !3);
        let marks = all.remove(&address).unwrap_or(0) & !changed | marks & changed;
        if marks != 0 {
            all.insert(address, marks);
        }
    }
}

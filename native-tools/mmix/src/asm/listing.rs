//! The listing: 19 columns of addresses and bytes, then the source line.

use oldiron_toolkit::diagnostic::Severity;
use std::fmt::Arguments;
use std::io::Write;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Shown {
    #[default]
    Nothing,
    Byte(u8),
    /// Part of a future reference.
    Unknown,
}

#[derive(Default)]
pub(super) struct Listing<'a> {
    pub is_wanted: bool,
    pub text: Vec<u8>,
    /// The current source line, until a row has shown it.
    line: Option<&'a [u8]>,
    /// The bytes of the current tetra that no row has shown.
    bytes: [Shown; 4],
    /// The last address shown, whose high digits are not repeated.
    address: u64,
}

impl<'a> Listing<'a> {
    pub fn new(is_wanted: bool) -> Self {
        Self {
            is_wanted,
            ..Self::default()
        }
    }

    pub fn start_line(&mut self, line: &'a [u8]) {
        self.line = Some(line);
    }

    /// `address` is `None` for special data.
    pub fn end_line(&mut self, address: Option<u64>) {
        self.show_bytes(address);
        if self.line.is_some() {
            self.row(format_args!(""));
        }
    }

    pub fn row(&mut self, margin: Arguments) {
        if !self.is_wanted {
            return;
        }
        let start = self.text.len();
        self.text
            .write_fmt(margin)
            .expect("a vector takes anything");
        if let Some(line) = self.line.take() {
            self.text.resize(self.text.len().max(start + 19), b' ');
            self.text.extend(line);
        }
        self.text.push(b'\n');
    }

    /// Keeps bytes for the next row, from `start` in their tetra. The last `unknown` show as `xx`.
    pub fn note_bytes(&mut self, start: usize, bytes: &[u8], unknown: usize) {
        if self.is_wanted {
            let known = bytes[..bytes.len() - unknown]
                .iter()
                .map(|&byte| Shown::Byte(byte));
            let all = known.chain(std::iter::repeat_n(Shown::Unknown, unknown));
            self.bytes[start..]
                .iter_mut()
                .zip(all)
                .for_each(|(place, byte)| *place = byte);
        }
    }

    pub fn show_bytes(&mut self, address: Option<u64>) {
        if !self.is_wanted {
            return;
        }
        let bytes = std::mem::take(&mut self.bytes);
        let Some(first) = bytes.iter().position(|&byte| byte != Shown::Nothing) else {
            return;
        };
        let digits = std::fmt::from_fn(|out| {
            bytes.iter().try_for_each(|byte| match byte {
                Shown::Nothing => out.write_str("  "),
                Shown::Byte(byte) => write!(out, "{byte:02x}"),
                Shown::Unknown => out.write_str("xx"),
            })
        });
        let Some(address) = address.map(|address| address & !3 | first as u64) else {
            return self.row(format_args!("{:9}{digits}", ""));
        };
        if std::mem::replace(&mut self.address, address) >> 12 != address >> 12 {
            self.row(format_args!("{address:016x}:"));
        }
        self.row(format_args!(" ...{:03x}: {digits}", address & 0xFFF));
    }

    pub fn complaint(&mut self, severity: Severity, message: &str) {
        if self.line.is_some() {
            self.row(format_args!("{:*<18}", ""));
        }
        match severity {
            Severity::Warning => self.row(format_args!("{:*<12} warning: {message}", "")),
            Severity::Error => self.row(format_args!("{:*<10} error: {message}", "")),
        }
    }
}

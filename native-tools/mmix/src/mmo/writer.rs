//! Writing a `.mmo` file, with no more loader instructions than it needs.

use super::*;

/// The most that a count of tetras in one byte allows.
const LONGEST_FILE_NAME: usize = 4 * 255;

pub(crate) struct Writer {
    bytes: Vec<u8>,
    /// Where the loader will put the next tetra.
    pub location: u64,
    /// Whether `location` is wrong, until the loader is next given a whole address.
    pub is_astray: bool,
    file: Option<u8>,
    line: u32,
    is_named: [bool; 256],
}

impl Writer {
    pub fn new(created: u32) -> Self {
        let mut writer = Self {
            bytes: Vec::new(),
            location: 0,
            is_astray: false,
            file: None,
            line: 0,
            is_named: [false; 256],
        };
        writer.instruction(PREAMBLE, [VERSION, 1]);
        writer.bytes.extend(created.to_be_bytes());
        writer
    }

    fn instruction(&mut self, code: u8, [y, z]: [u8; 2]) {
        self.bytes.extend([ESCAPE, code, y, z]);
    }

    fn instruction_with_address(&mut self, code: u8, address: u64) {
        match address.to_be_bytes() {
            [high, 0, 0, 0, low @ ..] => {
                self.instruction(code, [high, 1]);
                self.bytes.extend(low);
            }
            whole => {
                self.instruction(code, [0, 2]);
                self.bytes.extend(whole);
            }
        }
    }

    fn pad(&mut self) {
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
    }

    pub fn tetra(&mut self, bytes: [u8; 4]) {
        if bytes[0] == ESCAPE {
            self.instruction(QUOTE, [0, 1]);
        }
        self.bytes.extend(bytes);
        self.location = self.location.wrapping_add(4) & !3;
        self.line += self.line.min(1);
    }

    pub fn seek(&mut self, address: u64) {
        match u16::try_from(address.wrapping_sub(self.location)) {
            Ok(0) => {}
            Ok(distance) => self.instruction(SKIP, distance.to_be_bytes()),
            Err(_) => {
                self.instruction_with_address(LOCATION, address);
                self.is_astray = false;
            }
        }
        self.location = address;
    }

    pub fn source_file(&mut self, number: u8, name: &[u8]) {
        if self.file == Some(number) {
            return;
        }
        let is_named = std::mem::replace(&mut self.is_named[usize::from(number)], true);
        let name = if is_named {
            &[]
        } else {
            &name[..name.len().min(LONGEST_FILE_NAME)]
        };
        self.instruction(FILE, [number, name.len().div_ceil(4) as u8]);
        self.bytes.extend(name);
        self.pad();
        (self.file, self.line) = (Some(number), 0);
    }

    /// Line 0 means unknown, and stands for those past 65535 that counting does not reach.
    pub fn source_line(&mut self, number: u32) {
        let stated = u16::try_from(number).unwrap_or(0);
        if self.line != number && self.line != u32::from(stated) {
            self.instruction(LINE, stated.to_be_bytes());
            self.line = stated.into();
        }
    }

    pub fn special(&mut self, kind: u16) {
        self.instruction(SPECIAL, kind.to_be_bytes());
    }

    /// Has the loader put its location into the octabyte at `address`.
    pub fn fix_octa(&mut self, address: u64) {
        self.instruction_with_address(FIX_OCTA, address);
    }

    /// Has the loader add `bits` to the instruction that they make lead to its location.
    pub fn fix_relative(&mut self, bits: u32, width: u8) {
        if let Ok(short) = u16::try_from(bits) {
            return self.instruction(FIX_RELATIVE, short.to_be_bytes());
        }
        self.instruction(FIX_EXTENDED, [0, width]);
        self.bytes.extend(bits.to_be_bytes());
    }

    /// `globals` runs from register G to 255, which holds the starting address.
    pub fn finish(mut self, globals: &[u64], symbols: &Trie) -> Vec<u8> {
        self.instruction(POSTAMBLE, [0, (256 - globals.len()) as u8]);
        self.bytes
            .extend(globals.iter().flat_map(|value| value.to_be_bytes()));
        self.instruction(SYMBOLS, [0, 0]);
        let start = self.bytes.len();
        symbols.encode(&mut self.bytes);
        self.pad();
        self.instruction(END, (((self.bytes.len() - start) / 4) as u16).to_be_bytes());
        self.bytes
    }
}

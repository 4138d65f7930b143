//! One ATA drive: its commands and their data phases. It is never busy.

use crate::disk::{Disk, DiskError, SECTOR};

const STATUS_IDLE: u8 = 0x50;
const STATUS_DATA: u8 = 0x08;
const STATUS_FAILED: u8 = 0x01;
const ERROR_ABORTED: u8 = 0x04;
const ERROR_OUT_OF_RANGE: u8 = 0x10;
const FEATURE_8_BIT: u8 = 0x01;
const FEATURE_16_BIT: u8 = 0x81;

/// What the task file asks of a command.
pub struct Request {
    pub command: u8,
    pub features: u8,
    pub sectors: u32,
    /// `None` unless the drive is addressed by LBA.
    pub first_sector: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    Reading,
    Writing,
}

pub struct Drive {
    disk: Disk,
    is_compact_flash: bool,
    pub is_8_bit: bool,
    pub is_requesting: bool,
    pub error: u8,
    /// A failure on the host, which the guest has seen as an aborted command.
    pub fault: Option<DiskError>,
    phase: Phase,
    /// The command's sectors, as far as they lie on the disk.
    buffer: Vec<u8>,
    position: usize,
    first_sector: u32,
    runs_off_the_end: bool,
}

impl Drive {
    pub fn new(disk: Disk, is_compact_flash: bool) -> Self {
        Self {
            disk,
            is_compact_flash,
            is_8_bit: false,
            is_requesting: false,
            error: 0,
            fault: None,
            phase: Phase::Idle,
            buffer: Vec::new(),
            position: 0,
            first_sector: 0,
            runs_off_the_end: false,
        }
    }

    pub fn status(&self) -> u8 {
        STATUS_IDLE
            | (u8::from(self.phase != Phase::Idle) * STATUS_DATA)
            | (u8::from(self.error != 0) * STATUS_FAILED)
    }

    pub fn obey(&mut self, request: &Request) {
        (self.phase, self.position, self.runs_off_the_end) = (Phase::Idle, 0, false);
        (self.error, self.is_requesting) = (0, true);
        match (request.command, request.first_sector) {
            (0x20 | 0x21, Some(first)) => self.start(Phase::Reading, first, request.sectors),
            (0x30 | 0x31, Some(first)) => self.start(Phase::Writing, first, request.sectors),
            (0xEC, _) => (self.phase, self.buffer) = (Phase::Reading, self.identity()),
            (0xEF, _) => match request.features {
                FEATURE_8_BIT => self.is_8_bit = true,
                FEATURE_16_BIT => self.is_8_bit = false,
                _ => {}
            },
            // Standby, idle, check power, flush and set geometry.
            (0xE0 | 0xE1 | 0xE5 | 0xE7 | 0x91, _) => {}
            _ => self.fail(ERROR_ABORTED),
        }
    }

    fn start(&mut self, phase: Phase, first_sector: u32, sectors: u32) {
        let present = sectors.min(self.disk.sectors().saturating_sub(first_sector));
        self.buffer.resize(present as usize * SECTOR, 0);
        (self.phase, self.first_sector) = (phase, first_sector);
        self.runs_off_the_end = present < sectors;
        self.is_requesting = phase == Phase::Reading;
        if phase == Phase::Reading {
            let result = self.disk.read(first_sector, &mut self.buffer);
            self.check(result);
        }
        self.finish_if_over();
    }

    fn fail(&mut self, error: u8) {
        (self.phase, self.error, self.is_requesting) = (Phase::Idle, error, true);
    }

    fn check(&mut self, result: Result<(), DiskError>) {
        if let Err(fault) = result {
            self.fault = Some(fault);
            self.fail(ERROR_ABORTED);
        }
    }

    fn finish_if_over(&mut self) {
        if self.position == self.buffer.len() {
            self.phase = Phase::Idle;
            if self.runs_off_the_end {
                self.fail(ERROR_OUT_OF_RANGE);
            }
        }
    }

    /// Moves on by up to `wanted` bytes, and gives the part of the buffer passed over.
    fn advance(&mut self, wanted: usize) -> std::ops::Range<usize> {
        let start = self.position;
        self.position = self.buffer.len().min(start + wanted);
        start..self.position
    }

    /// Fills `bytes` from the data register. Outside a read they are zeros.
    pub fn read_data(&mut self, bytes: &mut [u8]) {
        let mut count = 0;
        if self.phase == Phase::Reading {
            let part = self.advance(bytes.len());
            count = part.len();
            let last_reached = part.end.min(self.buffer.len() - 1) / SECTOR;
            self.is_requesting |= last_reached > part.start / SECTOR;
            bytes[..count].copy_from_slice(&self.buffer[part]);
            self.finish_if_over();
        }
        bytes[count..].fill(0);
    }

    /// Each sector goes to the image as soon as it is whole.
    pub fn write_data(&mut self, bytes: &[u8]) {
        if self.phase != Phase::Writing {
            return;
        }
        let part = self.advance(bytes.len());
        let (first, end) = (part.start / SECTOR, part.end / SECTOR);
        self.buffer[part.clone()].copy_from_slice(&bytes[..part.len()]);
        if end > first {
            self.is_requesting = true;
            let whole = &self.buffer[first * SECTOR..end * SECTOR];
            let result = self.disk.write(self.first_sector + first as u32, whole);
            self.check(result);
            self.finish_if_over();
        }
    }

    fn identity(&self) -> Vec<u8> {
        let sectors = self.disk.sectors();
        let (kind, model) = match self.is_compact_flash {
            true => (0x848A, "P32W CompactFlash"),
            false => (0x0040, "P32W IDE disk"),
        };
        let mut words = [0_u16; SECTOR / 2];
        for (index, value) in [
            (0, kind),
            (1, (sectors / 1008).clamp(1, 0xFFFF) as u16),
            (3, 16),
            (6, 63),
            (47, 1),
            (49, 0x0200),
            (60, sectors as u16),
            (61, (sectors >> 16) as u16),
        ] {
            words[index] = value;
        }
        for (field, text) in [(10..20, "OLDIRON"), (23..27, "1.0"), (27..47, model)] {
            let mut letters = text.bytes();
            let mut letter = || letters.next().unwrap_or(b' ');
            words[field].fill_with(|| u16::from_be_bytes([letter(), letter()]));
        }
        words.into_iter().flat_map(u16::to_le_bytes).collect()
    }
}

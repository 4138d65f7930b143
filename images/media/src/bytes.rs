//! Random access to a medium's bytes, whether they lie in a file or had to be unwrapped first.
//!
//! Reading never fails. What is missing or unreadable comes back as zeros, and unreadable stretches
//! are remembered as flaws, so that parsers carry on and the files they touch can be named.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nix::errno::Errno;
use nix::unistd::{Whence, lseek};

pub const SECTOR: u64 = 512;
/// The unit in which bytes are kept and copied.
pub const CHUNK: usize = 64 << 10;
/// Unwrapped data beyond this goes to a temporary file.
const IN_MEMORY: u64 = 32 << 20;

pub fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

/// A PDP-11 `long`: the high word comes first.
pub fn long(bytes: &[u8], at: usize) -> u32 {
    u32::from(word(bytes, at)) << 16 | u32::from(word(bytes, at + 2))
}

pub fn set_word(bytes: &mut [u8], at: usize, value: u16) {
    bytes[at..at + 2].copy_from_slice(&value.to_le_bytes());
}

pub fn set_long(bytes: &mut [u8], at: usize, value: u32) {
    set_word(bytes, at, (value >> 16) as u16);
    set_word(bytes, at + 2, value as u16);
}

/// Four bytes, the lowest first.
pub fn little(bytes: &[u8], at: usize) -> u32 {
    long(bytes, at).rotate_left(16)
}

pub fn set_little(bytes: &mut [u8], at: usize, value: u32) {
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
}

pub fn words(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.chunks_exact(2).map(|pair| word(pair, 0))
}

pub fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

pub fn is_zero(bytes: &[u8]) -> bool {
    bytes
        .chunks(512)
        .all(|part| *part == [0; 512][..part.len()])
}

#[derive(Debug)]
enum Chunk {
    Zeros,
    Memory(Vec<u8>),
    Spilled(u64),
}

/// Collects a stream for random access, in bounded memory.
#[derive(Debug, Default)]
pub struct Spool {
    chunks: Vec<Chunk>,
    pending: Vec<u8>,
    spill: Option<File>,
    stored: u64,
    /// Stretches that are known to be wrong, in order.
    pub flaws: Vec<Range<u64>>,
    /// The stream went on, but was too large to follow.
    pub abandoned: bool,
}

impl Spool {
    pub fn length(&self) -> u64 {
        (self.chunks.len() * CHUNK + self.pending.len()) as u64
    }

    /// The length without the runs of zeros, which cost nothing to keep.
    pub fn stored(&self) -> u64 {
        self.stored
    }

    fn seal_chunk(&mut self) -> io::Result<()> {
        let chunk = if is_zero(&self.pending) {
            Chunk::Zeros
        } else if self.stored < IN_MEMORY {
            Chunk::Memory(self.pending.clone())
        } else {
            let spill = self.spill.take().map_or_else(tempfile::tempfile, Ok)?;
            let at = self.stored - IN_MEMORY;
            self.spill.insert(spill).write_all_at(&self.pending, at)?;
            Chunk::Spilled(at)
        };
        if !matches!(chunk, Chunk::Zeros) {
            self.stored += CHUNK as u64;
        }
        self.chunks.push(chunk);
        self.pending.clear();
        Ok(())
    }

    fn read_at(&self, buffer: &mut [u8], at: u64) -> io::Result<usize> {
        let within = at as usize % CHUNK;
        let count = buffer.len().min(CHUNK - within);
        let buffer = &mut buffer[..count];
        match (self.chunks.get(at as usize / CHUNK), &self.spill) {
            (Some(Chunk::Memory(data)), _) => buffer.copy_from_slice(&data[within..][..count]),
            (Some(Chunk::Spilled(start)), Some(spill)) => {
                spill.read_exact_at(buffer, start + within as u64)?;
            }
            (Some(_), _) => buffer.fill(0),
            (None, _) => buffer.copy_from_slice(&self.pending[within..][..count]),
        }
        Ok(count)
    }
}

impl Write for Spool {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        if self.pending.len() == CHUNK {
            self.seal_chunk()?;
        }
        let count = data.len().min(CHUNK - self.pending.len());
        self.pending.extend_from_slice(&data[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Debug)]
enum Backing {
    File(File),
    Spool(Spool),
}

#[derive(Debug)]
struct Store {
    backing: Backing,
    /// Sorted by start.
    flaws: Mutex<Vec<Range<u64>>>,
}

/// A stretch of a medium. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Bytes {
    store: Arc<Store>,
    start: u64,
    length: u64,
}

impl From<Spool> for Bytes {
    fn from(mut spool: Spool) -> Self {
        let (length, flaws) = (spool.length(), std::mem::take(&mut spool.flaws));
        Self::new(Backing::Spool(spool), length, flaws)
    }
}

impl Bytes {
    fn new(backing: Backing, length: u64, flaws: Vec<Range<u64>>) -> Self {
        let flaws = Mutex::new(flaws);
        Self {
            store: Arc::new(Store { backing, flaws }),
            start: 0,
            length,
        }
    }

    /// All of a regular file or a block device.
    pub fn of_file(mut file: File) -> io::Result<Self> {
        let length = file.seek(io::SeekFrom::End(0))?;
        Ok(Self::new(Backing::File(file), length, Vec::new()))
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Where this stretch begins in the whole.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// As much of a stretch as there is.
    pub fn slice(&self, at: u64, length: u64) -> Self {
        let at = at.min(self.length);
        Self {
            store: self.store.clone(),
            start: self.start + at,
            length: length.min(self.length - at),
        }
    }

    pub fn after(&self, at: u64) -> Self {
        self.slice(at, u64::MAX)
    }

    /// Whether the end is only where unpacking was given up.
    pub fn is_abandoned(&self) -> bool {
        matches!(&self.store.backing, Backing::Spool(spool) if spool.abandoned)
    }

    fn flaws(&self) -> MutexGuard<'_, Vec<Range<u64>>> {
        let flaws = self.store.flaws.lock();
        flaws.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_flawed(&self, at: u64, length: u64) -> bool {
        let (start, flaws) = (self.start + at, self.flaws());
        let next = flaws.get(flaws.partition_point(|flaw| flaw.end <= start));
        next.is_some_and(|flaw| flaw.start < start + length)
    }

    pub fn fill(&self, at: u64, buffer: &mut [u8]) {
        let present = self.length.saturating_sub(at).min(buffer.len() as u64);
        let (mut rest, missing) = buffer.split_at_mut(present as usize);
        missing.fill(0);
        let mut at = self.start.saturating_add(at);
        while !rest.is_empty() {
            let result = match &self.store.backing {
                Backing::File(file) => file.read_at(rest, at),
                Backing::Spool(spool) => spool.read_at(rest, at),
            };
            let count = match result {
                Ok(count) if count > 0 => count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => 0,
                _ => {
                    let count = rest.len().min(SECTOR as usize);
                    rest[..count].fill(0);
                    let mut flaws = self.flaws();
                    let place = flaws.partition_point(|flaw| flaw.start < at);
                    flaws.insert(place, at..at + count as u64);
                    count
                }
            };
            (rest, at) = (&mut rest[count..], at + count as u64);
        }
    }

    pub fn read(&self, at: u64, length: usize) -> Vec<u8> {
        let mut buffer = vec![0; length];
        self.fill(at, &mut buffer);
        buffer
    }

    pub fn array<const N: usize>(&self, at: u64) -> [u8; N] {
        let mut buffer = [0; N];
        self.fill(at, &mut buffer);
        buffer
    }

    /// The first place from `at` on that is not in a hole of the host's file, or else the end.
    pub fn skip_hole(&self, at: u64) -> u64 {
        let Backing::File(file) = &self.store.backing else {
            return at;
        };
        match lseek(file, (self.start + at) as _, Whence::SeekData) {
            Ok(data) => (data as u64 - self.start).min(self.length),
            Err(Errno::ENXIO) => self.length,
            Err(_) => at,
        }
    }

    /// The first of `from`, `from + step` and so on where `width` bytes pass the test. Runs of
    /// zeros are not offered to it. `step` is a power of two.
    pub fn find(
        &self,
        from: u64,
        step: usize,
        width: usize,
        mut test: impl FnMut(u64, &[u8]) -> bool,
    ) -> Option<u64> {
        // Windows grow, so that a search costs no more than the distance it covers.
        let (mut at, mut span, mut window) = (from, step, Vec::new());
        while at < self.length {
            window.resize(span + width, 0);
            self.fill(at, &mut window);
            if !is_zero(&window) {
                let mut places = (0..span).step_by(step);
                let found = places.find(|&i| test(at + i as u64, &window[i..i + width]));
                if let Some(i) = found {
                    return Some(at + i as u64).filter(|&at| at < self.length);
                }
            }
            (at, span) = (at + span as u64, (span * 2).min(CHUNK));
        }
        None
    }

    pub fn reader(&self) -> impl io::BufRead + use<> {
        io::BufReader::with_capacity(CHUNK, Reader(self.clone()))
    }
}

struct Reader(Bytes);

impl io::Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.length.min(buffer.len() as u64);
        self.0.fill(0, &mut buffer[..count as usize]);
        self.0 = self.0.after(count);
        Ok(count as usize)
    }
}

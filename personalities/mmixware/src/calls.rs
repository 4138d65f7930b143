//! The eleven `TRAP` calls.

use crate::streams::{Rights, Streams};
use oldiron_mmix::{Cpu, Request, Width};
use oldiron_mmix_isa::{Call, Special};
use std::io::SeekFrom;

const FAILED: u64 = u64::MAX;
const STANDARD_ERROR: u8 = 2;
const LONGEST_NAME: usize = 4095;
/// The most that one call reads or writes.
const LONGEST_TRANSFER: u64 = u32::MAX as u64;

/// By the mode of `Fopen`: text and binary reading and writing, then both.
const MODES: [Rights; 5] = {
    const fn rights(read: bool, write: bool, seek: bool) -> Rights {
        Rights { read, write, seek }
    }
    [
        rights(true, false, false),
        rights(false, true, false),
        rights(true, false, true),
        rights(false, true, true),
        rights(true, true, true),
    ]
};

/// What a default trip handler reports, by its place at the start of memory.
const TRIPS: [&str; 9] = [
    "TRIP",
    "integer divide check",
    "integer overflow",
    "float-to-fix overflow",
    "invalid floating point operation",
    "floating point overflow",
    "floating point underflow",
    "floating point division by zero",
    "floating point inexact",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done(Served),
    Halted,
    Privileged,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Served {
    pub result: u64,
    /// The two octas that `$255` points to, for the calls that take them.
    pub pair: Option<[u64; 2]>,
    /// The other bytes that the call read or stored.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub is_store: bool,
    pub address: u64,
    pub length: u64,
}

struct Service<'a> {
    cpu: &'a mut Cpu,
    streams: &'a mut Streams,
    handle: u8,
    span: Span,
}

pub fn serve(cpu: &mut Cpu, streams: &mut Streams, request: Request) -> Outcome {
    use Call::*;
    let Request {
        call,
        handle,
        argument,
        origin,
    } = request;
    let octa = |offset: u64| {
        let tetra = |more: u64| cpu.load(Width::Bits32, argument.wrapping_add(offset + more));
        tetra(0) << 32 | tetra(4)
    };
    let pair = matches!(call, Fopen | Fread | Fgets | Fgetws | Fwrite).then(|| [octa(0), octa(8)]);
    let [address, size] = pair.unwrap_or([argument, 0]);
    let span = Span {
        is_store: matches!(call, Fread | Fgets | Fgetws),
        address,
        length: 0,
    };
    let mut service = Service {
        cpu,
        streams,
        handle,
        span,
    };
    let result = match call {
        Halt => match (handle, TRIPS.get((origin.address / 16) as usize)) {
            (0, _) => {
                cpu.reply(argument);
                return Outcome::Halted;
            }
            (1, Some(trip)) => {
                service.warn(trip);
                Some(argument)
            }
            _ => return Outcome::Privileged,
        },
        Fopen => service.open(size),
        Fclose => service.streams.close(handle).then_some(0),
        Fread => Some(service.read(size).unwrap_or(FAILED).wrapping_sub(size)),
        Fgets => service.read_line(size),
        Fgetws => service.read_wyde_line(size),
        Fwrite => Some(service.write(size).wrapping_sub(size)),
        Fputs => service.write_string(1),
        Fputws => service.write_string(2),
        Fseek => service
            .streams
            .seek(handle, seek_target(argument))
            .map(|()| 0),
        Ftell => service.streams.position(handle),
    };
    let (result, span) = (result.unwrap_or(FAILED), service.span);
    cpu.reply(result);
    Outcome::Done(Served { result, pair, span })
}

fn seek_target(offset: u64) -> Option<SeekFrom> {
    Some(match i32::try_from(offset as i64).ok()? {
        offset @ ..0 => SeekFrom::End(i64::from(offset) + 1),
        offset => SeekFrom::Start(offset as u64),
    })
}

impl Span {
    fn end(self) -> u64 {
        self.address.wrapping_add(self.length)
    }
}

impl Service<'_> {
    fn warn(&mut self, trip: &str) {
        if self.streams.rights(STANDARD_ERROR).write {
            let location = self.cpu.special(Special::W).wrapping_sub(4);
            let warning = format!("Warning: {trip} at location {location:016x}\n");
            self.streams.write(STANDARD_ERROR, warning.as_bytes());
        }
    }

    fn open(&mut self, mode: u64) -> Option<u64> {
        self.streams.close(self.handle);
        let rights = *MODES.get(mode as usize)?;
        let byte = |index| {
            self.cpu
                .load(Width::Bits8, self.span.address.wrapping_add(index)) as u8
        };
        let bytes = (0..=LONGEST_NAME as u64).map(byte);
        let name: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
        self.span.length = name.len() as u64 + 1;
        (name.len() <= LONGEST_NAME).then_some(())?;
        self.streams.open(self.handle, &name, rights).map(|()| 0)
    }

    fn store(&mut self, bytes: &[u8]) {
        self.cpu.write(self.span.end(), bytes);
        self.span.length += bytes.len() as u64;
    }

    /// Stores input until there are `size` bytes, it ends, or a line does if `by_line`.
    fn copy_input(&mut self, size: u64, by_line: bool) -> Option<u64> {
        let mut is_over = false;
        while self.span.length < size && !is_over && !self.cpu.is_out_of_memory() {
            let count = self.streams.read(self.handle, |bytes| {
                let bytes = &bytes[..bytes.len().min((size - self.span.length) as usize)];
                let newline = by_line.then(|| memchr::memchr(b'\n', bytes)).flatten();
                is_over = bytes.is_empty() || newline.is_some();
                let count = newline.map_or(bytes.len(), |index| index + 1);
                self.cpu.write(self.span.end(), &bytes[..count]);
                count
            });
            self.span.length += count? as u64;
        }
        Some(self.span.length)
    }

    fn read(&mut self, size: u64) -> Option<u64> {
        (self.streams.begin_reading(self.handle) && size <= LONGEST_TRANSFER).then_some(())?;
        self.copy_input(size, false)
    }

    fn read_line(&mut self, size: u64) -> Option<u64> {
        (size != 0 && self.streams.begin_reading(self.handle)).then_some(())?;
        let count = self.copy_input(size - 1, true)?;
        (count != 0 || size == 1).then_some(())?;
        self.store(&[0]);
        Some(count)
    }

    /// Unlike `Fgets`, it gives an empty line at the end of a file.
    fn read_wyde_line(&mut self, size: u64) -> Option<u64> {
        (size != 0 && self.streams.begin_reading(self.handle)).then_some(())?;
        self.span.address &= !1;
        let (mut count, mut wyde) = (0, Vec::new());
        while count < size - 1 && wyde != b"\0\n" && !self.cpu.is_out_of_memory() {
            wyde.clear();
            let mut append = |bytes: &[u8]| {
                let count = bytes.len().min(2 - wyde.len());
                wyde.extend(&bytes[..count]);
                count
            };
            if self.streams.read(self.handle, &mut append)? == 1 {
                self.streams.read(self.handle, &mut append)?;
            }
            if wyde.len() < 2 {
                break;
            }
            self.store(&wyde);
            count += 1;
        }
        self.store(&[0, 0]);
        Some(count)
    }

    /// Writes memory a page at a time, until `wanted` picks less than the rest of one.
    fn copy_output(&mut self, wanted: impl Fn(&[u8], Span) -> Option<usize>) -> u64 {
        loop {
            let bytes = self.cpu.rest_of_page(self.span.end());
            let last = wanted(bytes, self.span);
            let bytes = &bytes[..last.unwrap_or(bytes.len())];
            self.streams.write(self.handle, bytes);
            self.span.length += bytes.len() as u64;
            if last.is_some() {
                return self.span.length;
            }
        }
    }

    fn write(&mut self, size: u64) -> u64 {
        if !self.streams.begin_writing(self.handle) || size > LONGEST_TRANSFER {
            return 0;
        }
        self.copy_output(|bytes, span| {
            Some((size - span.length) as usize).filter(|&left| left <= bytes.len())
        })
    }

    /// Writes characters of so many bytes, up to an aligned one that is zero.
    fn write_string(&mut self, width: usize) -> Option<u64> {
        self.streams.begin_writing(self.handle).then_some(())?;
        let length = self.copy_output(|bytes, _| {
            let is_end = |&index: &usize| {
                (bytes.len() - index).is_multiple_of(width) && bytes[index + width - 1] == 0
            };
            memchr::memchr_iter(0, bytes).find(is_end)
        });
        self.span.length += width as u64;
        Some(length / width as u64)
    }
}

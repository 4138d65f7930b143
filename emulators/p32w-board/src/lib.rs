//! A whole P32W: the CPU, the I/O card, the disk card and a monitor ROM.
//!
//! A [`Machine`] never waits, and touches nothing of the host but its disk images. Its owner moves
//! bytes to and from the UARTs, and decides how time passes while the guest is idle:
//!
//! ```
//! use oldiron_p32w::{Config, Cpu};
//! use oldiron_p32w_board::{Machine, Pause, Start, monitor};
//!
//! let cpu = Cpu::new(Config { rom: &monitor(Start::Prompt), ..Config::default() });
//! let mut machine = Machine::new(cpu, std::time::Duration::ZERO, 0);
//! machine.uarts()[0].receive(b"m 100000 2a\rq\r");
//! while machine.run(1000) != Pause::Halted {}
//! assert!(machine.uarts()[0].output().ends_with(b"00100000 = 0000002A\r\n> q\r\n"));
//! ```

mod ata;
mod cards;
mod clock;
mod disk;
mod dma;
mod drive;
mod machine;
mod rtc;
mod timer;
mod uart;

pub use disk::{Disk, DiskError};
pub use machine::{Machine, Pause, Socket};
pub use uart::Uart;

/// Microcycles in a microsecond of the real machine.
pub const MEGAHERTZ: u64 = 3;

const MONITOR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/monitor.bin"));
/// Where the monitor keeps the word that makes it boot.
const AUTOBOOT: usize = 4;

/// What the monitor does at reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Prompt,
    /// If there is a bootable disk.
    Boot,
}

/// Our monitor ROM.
pub fn monitor(start: Start) -> Vec<u8> {
    let mut rom = MONITOR.to_vec();
    rom[AUTOBOOT] = (start == Start::Boot).into();
    rom
}

/// The name and address of each of the monitor's labels.
pub const MONITOR_LABELS: &[(&str, u32)] = &include!(concat!(env!("OUT_DIR"), "/labels.rs"));

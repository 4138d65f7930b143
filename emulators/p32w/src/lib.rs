//! The P32W's CPU, with its TLBs, ROM and RAM. Devices are behind a [`Bus`].
//!
//! The engine's tiers run ordinary instructions, and reach memory through *shortcuts*: tables with
//! an entry for each page that is plain memory to the present mode. Everything else (a device, a
//! fault, a change of mode or TLB, a store beside code) ends the engine's run and goes to the
//! stepper. So nothing that translated code relies on can change while it is running.

mod bus;
mod cpu;
mod exception;
mod isa;
mod machine;
mod meaning;
mod memory;
mod predecoded;
mod programs;
mod state;
mod stepper;
mod tlb;
mod translator;

pub use bus::{Bus, Reply};
pub use cpu::{Config, Cpu, Stop};
pub use exception::{Cause, Exception};
pub use memory::{Banks, RAM_START};
pub use oldiron_engine::{Counts, Tier, Width};
pub use state::{Control, Mode, Registers, status};
pub use tlb::{Access, Entry};

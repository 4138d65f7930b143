//! MMIX as a user program sees it under Knuth's simple simulator.
//!
//! What each common instruction does is written once, in `meaning`, against the `Machine` trait.
//! The `stepper` runs one instruction from scratch. It alone takes trips, refuses an instruction
//! and runs the rare ones, and it reports what a trace needs. The engine's tiers are in `fast`.

mod cpu;
mod fast;
mod float;
mod machine;
mod meaning;
mod memory;
mod reach;
mod stack;
mod state;
mod step;
mod stepper;

pub use cpu::{Config, Cpu};
pub use memory::{FLAT_ABOVE, FLAT_BELOW, PAGE, SCATTERED_BYTES};
pub use oldiron_engine::{Tier, Width};
pub use stack::{LARGEST_RING, SMALLEST_RING};
pub use state::Counts;
pub use step::{Access, Operands, Origin, Refusal, Request, Ropcode, StackItem, Step, Stop};

//! The execution tiers that every CPU shares. The engine knows no instruction set: a CPU
//! describes itself by implementing [`Isa`].
//!
//! A [`Code`] holds everything learnt about one program text, and every process that runs the text
//! shares it. A [`Core`] is one process's state. [`Core::run`] interprets pre-decoded blocks, counts
//! how often each is entered, and switches to native code where the translator has supplied some.

mod block;
mod cache;
mod claims;
mod code;
mod compiler;
mod dispatch;
mod isa;
mod links;
mod meter;
mod native;
mod paged;
mod store;
mod translate;
mod value;

pub use block::{BlockBuilder, BlockExit, Transfer};
pub use claims::Claims;
pub use code::Code;
pub use compiler::{Engine, Tier};
pub use dispatch::Core;
pub use isa::{Abort, Attempt, Halt, Isa, Jump, Slot, SlotClass, Width};
pub use meter::Counts;
pub use translate::{Emitter, Flow, Probe, Rarely, Symbol};
pub use value::{Bits, Float, Operand, Val};

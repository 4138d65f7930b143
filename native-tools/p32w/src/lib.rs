//! The P32W assembler, linker and archiver, in the original toolchain's syntax and byte formats.
//!
//! ```
//! use oldiron_p32w_tools::{Executable, Input, LinkOptions, archive, assemble_object, link};
//!
//! let start = assemble_object("start.s", b".global _start\n_start: call f")?;
//! let f = assemble_object("f.s", b".global f\nf: ret")?;
//! let library = archive(&[Input { name: "f.o", bytes: &f }])?;
//! let inputs = [
//!     Input { name: "start.o", bytes: &start },
//!     Input { name: "lib.a", bytes: &library },
//! ];
//! let program = link(&inputs, &LinkOptions::default())?.bytes;
//! assert_eq!(Executable::parse(&program)?.text, [0, 0, 0, 0x61, 0, 0, 0, 0x64]);
//! # anyhow::Ok(())
//! ```

mod aout;
mod asm;
pub mod command;
mod link;
mod object;

pub use aout::{Executable, ExecutableSymbol, PAGE, TEXT_ADDRESS};
pub use asm::{Assembly, AssemblyOptions, Include, assemble, assemble_flat, assemble_object};
pub use link::{Format, LinkOptions, Linked, link};
pub use object::{Kind, Object, Relocation, Section, Symbol, archive};
pub use oldiron_toolkit::Input;
pub use oldiron_toolkit::diagnostic::Diagnostics;

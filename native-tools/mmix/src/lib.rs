//! The MMIX assembler, linker and archiver, and their file formats.
//!
//! ```
//! use oldiron_mmix_tools::{Input, LinkOptions, archive, assemble_object, link, mmo};
//!
//! let start = assemble_object("start.mms", b" GLOBAL Main\nMain PUSHJ $0,f; TRAP 0,Halt,0")?;
//! let f = assemble_object("f.mms", b" GLOBAL f\nf POP 0,0")?;
//! let library = archive(&[Input { name: "f.o", bytes: &f }])?;
//! let inputs = [
//!     Input { name: "start.o", bytes: &start },
//!     Input { name: "lib.a", bytes: &library },
//! ];
//! let program = link(&inputs, &LinkOptions::default())?.bytes;
//! let first = mmo::Item::Tetra { address: 0x100, value: 0xF200_0002, line: None };
//! assert_eq!(mmo::Reader::new(&program)?.item()?, first);
//! # anyhow::Ok(())
//! ```

mod asm;
pub mod command;
mod link;
pub mod mmo;
mod object;
mod relative;

pub use asm::{
    Assembly, AssemblyOptions, assemble, assemble_object, assemble_program, symbol_name,
};
pub use link::{LinkOptions, Linked, link};
pub use object::archive;
pub use oldiron_toolkit::Input;
pub use oldiron_toolkit::diagnostic::Diagnostics;

//! The MMIX assembler, linker and archiver, and their file formats.

pub mod mmo;

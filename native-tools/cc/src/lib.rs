//! The C compiler's driver. A [`Compiler`] turns text in memory into assembly language; a
//! [`Toolchain`] adds one machine's assembler and linker; [`driver`] does what a command line asks.
//!
//! ```
//! use oldiron_cc::{Toolchain, pdp11::Pdp11Toolchain};
//! use oldiron_universe::Universe;
//!
//! let mut tools = Pdp11Toolchain::new(Universe::named("v7").unwrap(), None);
//! let preprocessor = &mut tools.compiler.preprocessor;
//! preprocessor.files.memory.insert("<include>/answer.h".into(), b"#define ANSWER 42".into());
//! preprocessor.include_directories.push("<include>".into());
//!
//! let source = b"#include <answer.h>\nint answer = ANSWER;";
//! let mut messages = String::new();
//! let assembly = tools.compiler.compile("answer.c".as_ref(), source, &mut messages).unwrap();
//! let object = tools.assemble("answer.s", assembly.as_bytes()).unwrap();
//! assert_eq!(object[16..18], [42, 0]);
//! ```
mod bundled;
mod compiler;
pub mod driver;
pub mod mmix;
pub mod p32w;
mod parallel;
pub mod pdp11;
mod predefined;
pub mod request;

pub use compiler::{Compiler, Reported};
pub use oldiron_c_front::Dialect;
pub use oldiron_cpp::{Definition, Style};
pub use parallel::in_parallel;

pub use oldiron_toolkit::Input;

use request::Operand;
use std::path::Path;

/// An operand of the linker.
pub enum LinkItem<'a> {
    /// What a source became, and the name to give it.
    Object(String, Vec<u8>),
    Other(&'a Operand),
}

pub trait Toolchain: Sync {
    fn compiler(&self) -> &Compiler;

    fn assemble(&self, name: &str, text: &[u8]) -> anyhow::Result<Vec<u8>>;

    /// Makes an object of C, or of assembly language if `path` ends in `.s`, for a build script: a
    /// warning is an error. Call it from [`in_parallel`].
    fn object(&self, path: &Path, text: &[u8]) -> anyhow::Result<Vec<u8>> {
        let name = path.with_extension("s");
        if name == path {
            return self.assemble(&name.to_string_lossy(), text);
        }
        let mut messages = String::new();
        let assembly = self.compiler().compile(path, text, &mut messages);
        anyhow::ensure!(messages.is_empty(), "{messages}");
        self.assemble(&name.to_string_lossy(), assembly?.as_bytes())
    }

    /// Adds the start-up code and the C library. Warnings go to `messages`.
    fn link(&self, items: &[LinkItem], messages: &mut String) -> anyhow::Result<Vec<u8>>;

    /// What a program is called if `-o` does not say.
    fn program_name(&self) -> &'static str {
        "a.out"
    }
}

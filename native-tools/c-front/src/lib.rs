//! The C front end: from preprocessed tokens to the intermediate form, in one pass.
//!
//! An expression becomes a typed tree, with its constants folded, and is lowered as soon as its
//! statement is known. Statements go straight to the builder. All that the front end knows of the
//! machine is its [`Layout`].
mod declare;
mod express;
mod globals;
mod gnu;
mod leftover;
mod lower;
mod parser;
mod scope;
mod statement;
mod tree;
mod types;

use oldiron_c_ir::{Layout, Module};
use oldiron_cpp::{Style, Unit};

/// Enough for the deepest nesting that is accepted.
pub const STACK_SIZE: usize = 64 << 20;

/// Which C a text is written in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    pub style: Style,
    /// `x =+ 1` and `int x 1;`.
    pub old_operators: bool,
    /// A name that is not declared stands for one with the same first eight characters.
    pub short_identifiers: bool,
    /// A constant without a suffix is an `int`, however large.
    pub short_constants: bool,
    /// The library's commonest functions are called rightly without a prototype.
    pub knows_library: bool,
    /// How many characters of a name the object format keeps, if not all.
    pub symbol_length: Option<usize>,
}

/// Gives `None` if there were errors, which are added to the unit's diagnostics.
pub fn translate(unit: &mut Unit, layout: &Layout, dialect: Dialect) -> Option<Module> {
    gnu::normalise(unit);
    let module = parser::Parser::new(unit, layout, dialect).translation_unit();
    (!unit.diagnostics.has_errors()).then_some(module)
}

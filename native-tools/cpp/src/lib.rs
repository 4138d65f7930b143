//! The C preprocessor. It turns a file into [`Token`]s, which the front end parses as they are and
//! [`Unit::text`] prints.
mod condition;
mod define;
mod diagnostic;
mod directive;
mod expand;
mod files;
mod lexer;
pub mod literal;
pub mod name;
mod preprocessor;
mod print;
mod source;
mod token;

pub use diagnostic::{Diagnostics, Fatal};
pub use files::{Files, read_limited};
pub use name::{Name, Names};
pub use preprocessor::preprocess;
pub use source::{Position, Sources};
pub use token::{Kind, Token};

use std::path::PathBuf;

/// Decides the few cases in which the old compilers and the standard read one text differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// As the standard says.
    Standard,
    /// As the standard says, except for text that makes sense only the old way.
    #[default]
    Mixed,
    /// As the old compilers did.
    Traditional,
}

/// A `-D` or a `-U`.
#[derive(Clone, Debug)]
pub enum Definition {
    /// `NAME`, `NAME=BODY` or `NAME(PARAMETERS)=BODY`.
    Define(String),
    Undefine(String),
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub style: Style,
    /// A word that is no macro stands for one with the same first eight characters.
    pub short_names: bool,
    /// Directives that come before `definitions`, unless the style is traditional.
    pub predefined: String,
    pub definitions: Vec<Definition>,
    pub include_directories: Vec<PathBuf>,
    pub files: Files,
    /// Only for a unit that will be printed.
    pub keep_comments: bool,
    /// Seconds since 1970, for `__DATE__` and `__TIME__`.
    pub time: u64,
}

/// A preprocessed translation unit.
pub struct Unit {
    /// The last one is [`Kind::End`].
    pub tokens: Vec<Token>,
    pub names: Names,
    pub sources: Sources,
    pub diagnostics: Diagnostics,
}

impl Unit {
    /// The errors and, if wanted, the warnings, each with its line and a caret.
    pub fn messages(&self, with_warnings: bool) -> String {
        self.diagnostics.render(&self.sources, with_warnings)
    }
}

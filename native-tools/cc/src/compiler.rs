//! From C to assembly language, for any machine.
use oldiron_c_front::{Dialect, translate};
use oldiron_c_ir::Target;
use oldiron_cpp::{Style, Unit, preprocess};
use std::{fmt, path::Path};

/// A failure that the messages have explained.
#[derive(Debug)]
pub struct Reported;

impl std::error::Error for Reported {}

impl fmt::Display for Reported {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("there were errors")
    }
}

pub struct Compiler {
    pub target: Box<dyn Target>,
    pub preprocessor: oldiron_cpp::Options,
    pub dialect: Dialect,
    pub code: oldiron_c_ir::Options,
    pub shows_warnings: bool,
}

impl Compiler {
    pub fn new(target: Box<dyn Target>) -> Self {
        Compiler {
            preprocessor: oldiron_cpp::Options {
                predefined: crate::predefined::macros(target.layout()),
                ..Default::default()
            },
            target,
            dialect: Dialect::default(),
            code: oldiron_c_ir::Options::default(),
            shows_warnings: true,
        }
    }

    /// Makes headers that are built into the command the last place to look for one.
    pub fn add_headers(&mut self, headers: &[(&str, &'static [u8])]) {
        let directory = Path::new("<include>");
        let files = headers
            .iter()
            .map(|&(name, text)| (directory.join(name), text.into()));
        self.preprocessor.files.memory.extend(files);
        self.preprocessor.include_directories.push(directory.into());
    }

    pub fn set_style(&mut self, style: Style) {
        (self.preprocessor.style, self.dialect.style) = (style, style);
    }

    pub fn preprocess(
        &self,
        path: &Path,
        text: &[u8],
        messages: &mut String,
    ) -> Result<Unit, Reported> {
        let unit = preprocess(path, text, &self.preprocessor);
        *messages += &unit.messages(self.shows_warnings);
        (!unit.diagnostics.has_errors())
            .then_some(unit)
            .ok_or(Reported)
    }

    /// Deeply nested text needs the stack that [`in_parallel`](crate::in_parallel) gives.
    pub fn compile(
        &self,
        path: &Path,
        text: &[u8],
        messages: &mut String,
    ) -> Result<String, Reported> {
        let mut unit = preprocess(path, text, &self.preprocessor);
        let module = translate(&mut unit, self.target.layout(), self.dialect);
        *messages += &unit.messages(self.shows_warnings);
        drop(unit);
        (self.target.compile(module.ok_or(Reported)?, &self.code)).map_err(|error| {
            *messages += &format!("{}: error: {error}\n", path.display());
            Reported
        })
    }
}

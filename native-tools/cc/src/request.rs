//! The part of the command line that is the same for every machine.
use crate::{Compiler, Definition, Style};
use anyhow::{Result, bail};
use lexopt::{Arg, Parser, prelude::*};
use std::{
    ffi::OsString,
    path::PathBuf,
    time::{SystemTime, UNIX_EPOCH},
};

/// Where to stop, earliest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Dependencies,
    Preprocess,
    Compile,
    Assemble,
    #[default]
    Link,
}

#[derive(Clone, Debug)]
pub enum Operand {
    /// `-` is the standard input, as C.
    File(PathBuf),
    Library(String),
    /// A flag of the linker whose place among the files matters.
    Mark(char),
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub stage: Stage,
    pub operands: Vec<Operand>,
    pub output: Option<PathBuf>,
    /// `-E`, without which `-P` writes `.i` files.
    pub prints: bool,
    pub omits_markers: bool,
    pub keeps_comments: bool,
    pub definitions: Vec<Definition>,
    pub include_directories: Vec<PathBuf>,
    pub library_directories: Vec<PathBuf>,
    pub style: Option<Style>,
    pub optimises: Option<bool>,
    pub profiles: bool,
    pub strips: bool,
    pub hides_warnings: bool,
    pub is_verbose: bool,
    pub wants_help: bool,
    pub wants_version: bool,
}

impl Request {
    /// `special` is offered each option first, spelled `-x` or `--name`, and says if it took it.
    pub fn parse(
        arguments: impl IntoIterator<Item = OsString>,
        mut special: impl FnMut(&str, &mut Parser, &mut Request) -> Result<bool>,
    ) -> Result<Request> {
        // Other compilers spell these long options with one dash.
        let respelled = arguments
            .into_iter()
            .map(|argument| match argument.to_str() {
                Some(word @ ("-ansi" | "-traditional" | "-pedantic")) => format!("-{word}").into(),
                Some(word) if word.starts_with("-std=") => format!("-{word}").into(),
                _ => argument,
            });
        let (mut parser, mut request) = (Parser::from_args(respelled), Request::default());
        while let Some(argument) = parser.next()? {
            let option = match argument {
                Arg::Short(letter) => format!("-{letter}"),
                Arg::Long(name) => format!("--{name}"),
                Arg::Value(path) => {
                    request.operands.push(Operand::File(path.into()));
                    continue;
                }
            };
            if !special(&option, &mut parser, &mut request)? {
                request.take(&option, &mut parser)?;
            }
        }
        Ok(request)
    }

    fn take(&mut self, option: &str, parser: &mut Parser) -> Result<()> {
        let stage = match option {
            "-M" => Stage::Dependencies,
            "-E" | "-P" => Stage::Preprocess,
            "-S" => Stage::Compile,
            "-c" => Stage::Assemble,
            _ => Stage::Link,
        };
        self.stage = self.stage.min(stage);
        match option {
            "-S" | "-c" | "-g" | "--pedantic" => {}
            "-E" | "-M" => self.prints = true,
            "-P" => self.omits_markers = true,
            "-C" => self.keeps_comments = true,
            "-D" => self
                .definitions
                .push(Definition::Define(parser.value()?.string()?)),
            "-U" => self
                .definitions
                .push(Definition::Undefine(parser.value()?.string()?)),
            "-I" => self.include_directories.push(parser.value()?.into()),
            "-L" => self.library_directories.push(parser.value()?.into()),
            "-l" => self
                .operands
                .push(Operand::Library(parser.value()?.string()?)),
            "-o" => self.output = Some(parser.value()?.into()),
            "-O" => self.optimises = Some(parser.optional_value().is_none_or(|level| level != "0")),
            "-W" => drop(parser.optional_value()),
            "-p" => self.profiles = true,
            "-s" => self.strips = true,
            "-w" => self.hides_warnings = true,
            "-v" => self.is_verbose = true,
            "--ansi" => self.style = Some(Style::Standard),
            "--std" => self.style = parser.value().map(|_| Some(Style::Standard))?,
            "--traditional" => self.style = Some(Style::Traditional),
            "--help" => self.wants_help = true,
            "--version" => self.wants_version = true,
            _ => bail!("unknown option {option}; see --help"),
        }
        Ok(())
    }

    /// Puts the options into effect, ahead of the machine's own directories and after its macros.
    pub fn configure(&self, compiler: &mut Compiler) {
        if let Some(style) = self.style {
            compiler.set_style(style);
        }
        if self.style == Some(Style::Standard) {
            let dialect = &mut compiler.dialect;
            (dialect.old_operators, dialect.short_identifiers) = (false, false);
            (dialect.short_constants, compiler.preprocessor.short_names) = (false, false);
        }
        let preprocessor = &mut compiler.preprocessor;
        preprocessor.definitions.extend(self.definitions.clone());
        (preprocessor.include_directories).splice(..0, self.include_directories.clone());
        preprocessor.keep_comments = self.keeps_comments && self.stage == Stage::Preprocess;
        let fixed = std::env::var("SOURCE_DATE_EPOCH").ok();
        let now = || {
            SystemTime::now()
                .duration_since(UNIX_EPOCH)
                .unwrap_or_default()
        };
        preprocessor.time = (fixed.and_then(|text| text.parse().ok())).unwrap_or(now().as_secs());
        compiler.code.optimise = self.optimises.unwrap_or(compiler.code.optimise);
        compiler.code.profile = self.profiles;
        compiler.shows_warnings = !self.hides_warnings;
    }

    /// What to print instead of compiling, if help or the version was asked for.
    pub fn answer(&self, command: &str, usage: &[&str]) -> Option<String> {
        if self.wants_help {
            return Some(usage.concat());
        }
        (self.wants_version || self.is_verbose && self.operands.is_empty())
            .then(|| format!("{command} {}\n", env!("CARGO_PKG_VERSION")))
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::File(path) => Some(path),
            _ => None,
        })
    }
}

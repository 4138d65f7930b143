//! The MMIXAL assembler. It reads its source once, for a `.mmo` file and for an object alike.

mod blanks;
mod expression;
mod fields;
mod instruction;
mod listing;
mod operations;
mod output;
mod program;
mod report;
mod sections;
mod statement;
mod symbols;

pub(crate) use symbols::MOST_NAME_BYTES;
pub use symbols::symbol_name;

use crate::object::Section;
use fields::{is_blank, skip};
use listing::Listing;
use oldiron_toolkit::diagnostic::{Diagnostic, Diagnostics};
use oldiron_toolkit::text;
use operations::Opcode;
use output::Output;
use program::Program;
use report::{Place, Result, fault};
use sections::Sections;
use symbols::{Symbols, Value};

const LARGEST_SOURCE_MB: usize = 64;
const LONGEST_LINE_MB: usize = 1;

#[derive(Clone, Copy, Debug, Default)]
pub struct AssemblyOptions {
    /// Make an object for the linker, not a `.mmo` file.
    pub relocatable: bool,
    /// Add instructions where no base register is close to an address.
    pub expand: bool,
    pub listing: bool,
    /// Warn of instructions that run past this column.
    pub width: Option<usize>,
    /// The time stamp of a `.mmo` file, in seconds since 1970.
    pub created: u32,
}

#[derive(Debug, Default)]
pub struct Assembly {
    /// Empty if there were errors.
    pub bytes: Vec<u8>,
    /// Empty unless asked for.
    pub listing: Vec<u8>,
    /// From [`assemble`], the errors are among them.
    pub warnings: Diagnostics,
}

impl Assembly {
    fn checked(self) -> std::result::Result<Self, Diagnostics> {
        if self.warnings.errors() == 0 {
            Ok(self)
        } else {
            Err(self.warnings)
        }
    }
}

/// Assembles `source`, which comes from the file `name`. There is a listing even after errors.
pub fn assemble(name: &str, source: &[u8], options: AssemblyOptions) -> Assembly {
    let refuse = |problem: &str| Assembly {
        warnings: Diagnostic::of_file(name, problem).into(),
        ..Assembly::default()
    };
    match text::plain(source) {
        Err(problem) => refuse(problem),
        Ok(text) if text.len() > LARGEST_SOURCE_MB << 20 => {
            refuse(&format!("the source is larger than {LARGEST_SOURCE_MB} MB"))
        }
        Ok([crate::mmo::ESCAPE, crate::mmo::PREAMBLE, ..]) => {
            refuse("this is already assembled; name the .mms file")
        }
        Ok(text) => Assembler::new(name, text, options).run(),
    }
}

/// The `.mmo` file for `source`, and the warnings.
pub fn assemble_program(name: &str, source: &[u8]) -> std::result::Result<Assembly, Diagnostics> {
    assemble(name, source, AssemblyOptions::default()).checked()
}

/// The object for a compiler's output, in which a warning is as bad as an error.
pub fn assemble_object(name: &str, source: &[u8]) -> std::result::Result<Vec<u8>, Diagnostics> {
    let assembly = assemble(
        name,
        source,
        AssemblyOptions {
            relocatable: true,
            ..AssemblyOptions::default()
        },
    );
    if assembly.warnings.0.is_empty() {
        Ok(assembly.bytes)
    } else {
        Err(assembly.warnings)
    }
}

struct Assembler<'a> {
    text: &'a [u8],
    options: AssemblyOptions,
    /// The source's own name, then those of its line directives.
    files: Vec<&'a [u8]>,
    line: Place,
    opcode: Opcode,
    /// Where the current opcode starts, and where its operands end.
    statement_start: usize,
    statement_end: usize,
    location: Value,
    symbols: Symbols<'a>,
    /// What `$254`, `$253` and so on hold at the start.
    globals: Vec<u64>,
    highest_local: u8,
    references: usize,
    output: Output,
    listing: Listing<'a>,
    diagnostics: Diagnostics,
    /// By severity, with those that were not reported.
    counts: [usize; 2],
}

impl<'a> Assembler<'a> {
    fn new(name: &'a str, text: &'a [u8], options: AssemblyOptions) -> Self {
        let output = if options.relocatable {
            Output::Object(Sections::default())
        } else {
            Output::Program(Box::new(Program::new(options.created)))
        };
        Self {
            text,
            options,
            // The format cannot hold an empty name.
            files: vec![if name.is_empty() {
                b"-"
            } else {
                name.as_bytes()
            }],
            line: Place::default(),
            opcode: Opcode::Is,
            statement_start: 0,
            statement_end: 0,
            location: Value::pure(0),
            symbols: Symbols::new(),
            globals: Vec::new(),
            highest_local: 0,
            references: 0,
            output,
            listing: Listing::new(options.listing),
            diagnostics: Diagnostics::default(),
            counts: [0; 2],
        }
    }

    fn run(mut self) -> Assembly {
        let mut operands = Vec::new();
        self.switch_to(Section::Text);
        for line in text::lines(self.text) {
            if self.has_given_up() {
                break;
            }
            self.line.line = self.line.line.wrapping_add(1);
            self.listing.start_line(&self.text[line.clone()]);
            if line.len() > LONGEST_LINE_MB << 20 {
                self.check(fault(
                    line.start,
                    format!("the line is longer than {LONGEST_LINE_MB} MB"),
                ));
            } else if self.text[line.start] == b'#' {
                let outcome = self.line_directive(&self.text[..line.end], line.start);
                self.check(outcome);
            } else {
                self.statements(line, &mut operands);
            }
            self.listing
                .end_line((!self.is_special()).then_some(self.location.number));
        }
        let mut bytes =
            match std::mem::replace(&mut self.output, Output::Object(Sections::default())) {
                Output::Program(program) => self.finish_program(*program),
                Output::Object(sections) => self.finish_object(sections),
            };
        if self.options.listing {
            self.list_symbols();
        }
        if self.diagnostics.errors() > 0 {
            bytes.clear();
        }
        Assembly {
            bytes,
            listing: self.listing.text,
            warnings: self.diagnostics,
        }
    }

    /// Obeys `# 12 "name"`. Any other line that starts with `#` is a comment.
    fn line_directive(&mut self, text: &'a [u8], start: usize) -> Result<()> {
        let digits = skip(text, start + 1, is_blank);
        let digits = digits..skip(text, digits, |byte| byte.is_ascii_digit());
        let mut parts = text[skip(text, digits.end, is_blank)..].split(|&byte| byte == b'"');
        let (Some([]), Some(name @ [_, ..]), Some(_)) = (parts.next(), parts.next(), parts.next())
        else {
            return Ok(());
        };
        let file = self
            .files
            .iter()
            .position(|&known| known == name)
            .unwrap_or(self.files.len());
        let Ok(number) = u8::try_from(file) else {
            return fault(start, "line directives can name 255 files at most");
        };
        self.files
            .extend((file == self.files.len()).then_some(name));
        let line = text[digits].iter().fold(0u32, |line, digit| {
            line.saturating_mul(10)
                .saturating_add((digit - b'0').into())
        });
        self.line = Place {
            offset: 0,
            line,
            file: number,
        };
        if let Output::Object(sections) = &mut self.output {
            sections.mark_line(self.line);
        }
        self.line.line = line.wrapping_sub(1);
        Ok(())
    }
}

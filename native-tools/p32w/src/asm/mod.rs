//! The assembler.
//!
//! No size depends on a later definition, so the source is read once. An operand that is not yet
//! a number is noted as `Deferred`, and its expression alone is read again at the end.

mod cursor;
mod expression;
mod field;
mod instruction;
mod output;
mod statement;
mod symbols;

use crate::Section;
use cursor::{Fault, Result, fault};
use field::{Deferred, Reference};
use oldiron_toolkit::diagnostic::{Diagnostic, Diagnostics, Excerpt, MOST_REPORTED};
use oldiron_toolkit::text;
use output::Listed;
use std::path::Path;
use std::rc::Rc;
use symbols::{Base, Symbols, Value};

/// Of text and of data. The machine holds 63 MiB.
const LARGEST_SECTION_MB: i128 = 64;
/// All that a user program can address.
const LARGEST_BSS_MB: i128 = 2048;
/// Counting a file each time that it is included.
const LARGEST_SOURCE_MB: usize = 64;
const MOST_INCLUDES: usize = 10_000;
const DEEPEST_INCLUDE: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct AssemblyOptions {
    /// Make an object, not a flat image based at 0.
    pub relocatable: bool,
    pub listing: bool,
}

/// Reads an included file. Its path is already joined to the includer's directory.
pub type Include<'a> = &'a mut dyn FnMut(&Path) -> anyhow::Result<Vec<u8>>;

#[derive(Debug)]
pub struct Assembly {
    /// The object or the flat image.
    pub bytes: Vec<u8>,
    /// Empty unless asked for.
    pub listing: String,
    /// For a flat image: every name but the private ones, with its value.
    pub symbols: Vec<(String, u32)>,
}

/// Assembles `text`, which comes from the file `name`.
pub fn assemble(
    name: &str,
    text: &[u8],
    options: AssemblyOptions,
    include: Include,
) -> std::result::Result<Assembly, Diagnostics> {
    let mut assembler = Assembler {
        options,
        include,
        sources: Vec::new(),
        source_bytes: 0,
        symbols: Symbols::default(),
        images: Default::default(),
        bss: 0,
        section: Section::Text,
        line: Line::default(),
        line_start: 0,
        statement_column: 0,
        lists_words: false,
        resolving: false,
        deferred: Vec::new(),
        references: Vec::new(),
        listed: Vec::new(),
        errors: Vec::new(),
    };
    assembler
        .read(name, text, 0)
        .map_err(|problem| Diagnostic::of_file(name, problem))?;
    if assembler.errors.is_empty() {
        assembler.resolve_all();
    }
    if !assembler.errors.is_empty() {
        return Err(Diagnostics(assembler.errors));
    }
    let listing = assembler.listing();
    if options.relocatable {
        return Ok(Assembly {
            bytes: assembler.object(name)?,
            listing,
            symbols: Vec::new(),
        });
    }
    let symbols = (assembler.symbols.listed())
        .map(|(name, entry)| (name.into(), entry.value.offset as u32))
        .collect();
    let [bytes, _] = assembler.images;
    Ok(Assembly {
        bytes,
        listing,
        symbols,
    })
}

fn assemble_alone(
    name: &str,
    text: &[u8],
    relocatable: bool,
) -> std::result::Result<Vec<u8>, Diagnostics> {
    let options = AssemblyOptions {
        relocatable,
        listing: false,
    };
    let mut refuse = |path: &Path| anyhow::bail!("{}: no files are at hand", path.display());
    Ok(assemble(name, text, options, &mut refuse)?.bytes)
}

/// The object for a source that includes nothing.
pub fn assemble_object(name: &str, text: &[u8]) -> std::result::Result<Vec<u8>, Diagnostics> {
    assemble_alone(name, text, true)
}

/// The flat image for a source that includes nothing.
pub fn assemble_flat(name: &str, text: &[u8]) -> std::result::Result<Vec<u8>, Diagnostics> {
    assemble_alone(name, text, false)
}

struct Source {
    name: String,
    text: Rc<str>,
}

#[derive(Clone, Copy, Default)]
struct Line {
    source: u16,
    number: u32,
    start: u32,
    end: u32,
}

impl Line {
    fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

struct Assembler<'a> {
    options: AssemblyOptions,
    include: Include<'a>,
    sources: Vec<Source>,
    source_bytes: usize,
    symbols: Symbols,
    /// Text and data.
    images: [Vec<u8>; 2],
    bss: u32,
    section: Section,
    line: Line,
    /// The position in the section at which the line began.
    line_start: u32,
    statement_column: usize,
    /// Whether the line is an instruction.
    lists_words: bool,
    /// Whether the whole source has been read.
    resolving: bool,
    deferred: Vec<Deferred>,
    references: Vec<Reference>,
    listed: Vec<Listed>,
    errors: Vec<Diagnostic>,
}

impl Assembler<'_> {
    /// Fails if the file as a whole cannot be used. Faults in its lines go to `errors`.
    fn read(&mut self, name: &str, bytes: &[u8], depth: usize) -> std::result::Result<(), String> {
        self.source_bytes += bytes.len();
        if self.source_bytes > LARGEST_SOURCE_MB << 20 {
            return Err(format!(
                "the source comes to more than {LARGEST_SOURCE_MB} MB"
            ));
        }
        let text: Rc<str> = String::from_utf8_lossy(text::plain(bytes)?).into();
        let source = self.sources.len() as u16;
        self.sources.push(Source {
            name: name.into(),
            text: text.clone(),
        });
        for (number, range) in (1..).zip(text::lines(text.as_bytes())) {
            if self.errors.len() >= MOST_REPORTED {
                break;
            }
            let line = Line {
                source,
                number,
                start: range.start as u32,
                end: range.end as u32,
            };
            (self.line, self.line_start, self.lists_words) = (line, self.position(), false);
            let outcome = self.statement(&text[range]);
            if self.options.listing {
                let (section, addresses) = (self.section, self.line_start..self.position());
                self.listed.push(Listed {
                    line,
                    section,
                    addresses,
                    as_words: self.lists_words,
                });
            }
            let outcome = outcome
                .and_then(|file| file.map_or(Ok(()), |file| self.splice(name, &file, depth)));
            self.check(line, outcome);
        }
        Ok(())
    }

    fn splice(&mut self, includer: &str, file: &str, depth: usize) -> Result<()> {
        let column = self.statement_column;
        if depth == DEEPEST_INCLUDE {
            return fault(
                column,
                format!(".include is nested more than {DEEPEST_INCLUDE} deep"),
            );
        }
        if self.sources.len() > MOST_INCLUDES {
            return fault(
                column,
                format!("more than {MOST_INCLUDES} files are included"),
            );
        }
        let path = Path::new(includer)
            .parent()
            .unwrap_or(Path::new(""))
            .join(file);
        let bytes = (self.include)(&path)
            .or_else(|error| fault(column, format!("cannot include {error:#}")))?;
        self.read(&path.to_string_lossy(), &bytes, depth + 1)
            .or_else(|problem| {
                fault(
                    column,
                    format!("cannot include {}: {problem}", path.display()),
                )
            })
    }

    fn resolve_all(&mut self) {
        self.resolving = true;
        for deferred in std::mem::take(&mut self.deferred) {
            if self.errors.len() >= MOST_REPORTED {
                break;
            }
            let text = self.sources[usize::from(deferred.line.source)].text.clone();
            let outcome = self.resolve(&deferred, deferred.line.of(&text));
            self.check(deferred.line, outcome);
        }
    }

    fn check(&mut self, line: Line, outcome: Result<()>) {
        let Err(Fault(fault)) = outcome else { return };
        let (column, message) = *fault;
        let source = &self.sources[usize::from(line.source)];
        let excerpt = Excerpt::at(line.of(&source.text).as_bytes(), column);
        let mut error = Diagnostic::of_file(&source.name, message);
        error.line = Some((line.number as usize, excerpt));
        self.errors.push(error);
    }

    fn position(&self) -> u32 {
        self.images
            .get(self.section as usize)
            .map_or(self.bss, |image| image.len() as u32)
    }

    fn address(&self, section: Section, offset: u32) -> Value {
        let base = if self.options.relocatable {
            Base::Section(section)
        } else {
            Base::Absolute
        };
        Value::new(base, offset)
    }

    fn make_room(&self, size: i128) -> Result<()> {
        let limit = if self.section == Section::Bss {
            LARGEST_BSS_MB
        } else {
            LARGEST_SECTION_MB
        };
        if size > (limit << 20) - i128::from(self.position()) {
            let name = if self.options.relocatable {
                self.section.name()
            } else {
                "the image"
            };
            return fault(
                self.statement_column,
                format!("{name} would grow past {limit} MB"),
            );
        }
        Ok(())
    }

    fn emit(&mut self, bytes: &[u8]) -> Result<()> {
        self.make_room(bytes.len() as i128)?;
        let Some(image) = self.images.get_mut(self.section as usize) else {
            return fault(self.statement_column, ".bss allows only .space and .align");
        };
        image.extend_from_slice(bytes);
        Ok(())
    }

    fn skip(&mut self, size: i128) -> Result<()> {
        self.make_room(size)?;
        match self.images.get_mut(self.section as usize) {
            Some(image) => image.resize(image.len() + size as usize, 0),
            None => self.bss += size as u32,
        }
        Ok(())
    }
}

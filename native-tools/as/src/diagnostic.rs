use crate::Source;
use oldiron_toolkit::diagnostic::Excerpt;
pub(crate) use oldiron_toolkit::diagnostic::MOST_REPORTED;
use std::fmt;

/// An offset into the sources, laid end to end with one byte between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(pub u32);

impl Place {
    pub const NOWHERE: Self = Self(u32::MAX);
}

pub(crate) type Fault = (Place, Problem);

/// Names what an editor may not show.
fn hint_for(byte: u8) -> &'static str {
    match byte {
        0o14 => " (it is a form feed)",
        0o32 => " (it is the ^Z that ends a DOS file)",
        0x80.. => " (it is not ASCII; look for a no-break space or a curly quote)",
        _ => "",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("the character '{}' has no meaning here{}", .0.escape_ascii(), hint_for(*.0))]
    Garbage(u8),
    #[error("the text is UTF-16; save it as ASCII or UTF-8")]
    Utf16,
    #[error("the lines end in carriage returns alone; save the file with newlines")]
    CarriageReturns,
    #[error("a string or character constant must be ASCII; use .byte for other values")]
    NotAscii,
    #[error("the line ends inside a string or character constant")]
    Unterminated,
    #[error("expected 'overlaid', 'unpadded' or 'symbol TYPE VALUE NAME'")]
    BadHint,
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("'{0}' is not an instruction in this dialect (see --universe and --isa)")]
    UnknownInstruction(String),
    #[error("brackets are nested too deeply")]
    TooDeep,
    #[error("temporary labels go from 0 to 9")]
    BadTemporary,
    #[error("there is no label '{0}:' in that direction")]
    NoTemporary(u8),
    #[error("'{0}' is already defined")]
    Redefined(String),
    #[error("'{0}' is undefined")]
    Undefined(String),
    #[error("'{0}' moved between passes: something above it depends on a later definition")]
    Phase(String),
    #[error("the size of the code depends on a later definition")]
    Unsettled,
    #[error("the value of {0} must be known at this point")]
    NotYetKnown(&'static str),
    #[error("this .if has no .endif")]
    OpenConditional,
    #[error("'.' can only move forward, within its segment")]
    BadOrigin,
    #[error("the linker could not relocate this expression")]
    Relocation,
    #[error("the target is out of reach, odd, or in another segment")]
    Branch,
    #[error("the operand must be a constant below {0:#o}")]
    Range(u16),
    #[error("a word cannot start at an odd address; use .even")]
    OddAddress,
    #[error("the bss segment cannot hold code or data")]
    InBss,
    #[error("the segment grows past 64 KB")]
    SegmentFull,
    #[error("'{0}' is external, but only the first 4096 symbols of a file can be")]
    TooManySymbols(String),
    #[error("the source is larger than {0} MB")]
    SourceTooLarge(usize),
    #[error(transparent)]
    Format(oldiron_aout::Error),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub file: String,
    /// From 1; 0 when the problem is the whole file's.
    pub line: usize,
    pub text: Excerpt,
    pub problem: Problem,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            file,
            line,
            text,
            problem,
        } = self;
        if *line == 0 {
            return write!(out, "{file}: {problem}");
        }
        write!(out, "{file}:{line}: {problem}\n{text}")
    }
}

/// Everything wrong that the first failing pass found, in source order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl std::error::Error for Diagnostics {}

impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let each: Vec<String> = self.0.iter().map(ToString::to_string).collect();
        out.write_str(&each.join("\n"))
    }
}

impl Diagnostics {
    pub(crate) fn locate(mut faults: Vec<Fault>, sources: &[Source]) -> Self {
        faults.sort_by_key(|(place, _)| *place);
        faults.truncate(MOST_REPORTED);
        let mut located: Vec<_> = faults
            .into_iter()
            .map(|fault| locate(fault, sources))
            .collect();
        located.dedup_by(|next, first| (next.line, &next.file) == (first.line, &first.file));
        Self(located)
    }
}

fn locate((place, problem): Fault, sources: &[Source]) -> Diagnostic {
    let mut diagnostic = Diagnostic {
        file: String::new(),
        line: 0,
        text: Default::default(),
        problem,
    };
    let mut offset = place.0 as usize;
    for source in sources {
        diagnostic.file = source.name.into();
        let Some((before, after)) = source.text.split_at_checked(offset) else {
            offset -= source.text.len() + 1;
            continue;
        };
        let newline = |byte: &u8| *byte == b'\n';
        diagnostic.line = before.split(newline).count();
        let before = before.rsplit(newline).next().unwrap_or_default();
        let before = before.strip_suffix(b"\r").unwrap_or(before);
        let after = after.split(newline).next().unwrap_or_default();
        diagnostic.text = Excerpt::new(before, after);
        break;
    }
    diagnostic
}

//! Messages about source text, which quote the line and point into it.

use std::fmt;

/// Past this many, more errors tell the user nothing.
pub const MOST_REPORTED: usize = 50;
/// How much of a line is quoted on each side of the fault.
const CONTEXT: usize = 80;

/// A line, cut where a problem starts. It is shown with a caret under the cut.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt([String; 2]);

impl Excerpt {
    pub fn new(before: &[u8], after: &[u8]) -> Self {
        let before = &before[before.len().saturating_sub(CONTEXT)..];
        let after = after[..after.len().min(CONTEXT)].trim_ascii_end();
        Self([before, after].map(|part| {
            let unprintable = |character: char| character.is_control() && character != '\t';
            String::from_utf8_lossy(part).replace(unprintable, "?")
        }))
    }

    pub fn at(line: &[u8], column: usize) -> Self {
        let (before, after) = line.split_at(column.min(line.len()));
        Self::new(before, after)
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [before, after] = &self.0;
        let indent = before.replace(|character| character != '\t', " ");
        write!(out, "  {before}{after}\n  {indent}^")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub file: String,
    /// The line's number and text, unless the problem is the whole file's.
    pub line: Option<(usize, Excerpt)>,
    pub severity: Severity,
    pub message: String,
}

impl Diagnostic {
    pub fn of_file(file: &str, message: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            line: None,
            severity: Severity::Error,
            message: message.into(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, message, .. } = self;
        let severity = match self.severity {
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        match &self.line {
            Some((line, excerpt)) => write!(out, "{file}:{line}: {severity}: {message}\n{excerpt}"),
            None => write!(out, "{file}: {severity}: {message}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub fn errors(&self) -> usize {
        self.0
            .iter()
            .filter(|each| each.severity == Severity::Error)
            .count()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(only: Diagnostic) -> Self {
        Self(vec![only])
    }
}

impl std::error::Error for Diagnostics {}

impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let each: Vec<String> = self.0.iter().map(ToString::to_string).collect();
        out.write_str(&each.join("\n"))
    }
}

//! Errors and warnings.

use super::Assembler;
use oldiron_toolkit::diagnostic::{Diagnostic, Excerpt, MOST_REPORTED, Severity};
use oldiron_toolkit::text::describe_start;

/// What ends a statement early: an offset into the source, and a message. It is boxed to keep
/// every `Result` small.
pub(super) struct Fault(pub Box<(usize, String)>);

pub(super) type Result<T> = std::result::Result<T, Fault>;

pub(super) fn fault<T>(offset: usize, message: impl Into<String>) -> Result<T> {
    Err(Fault(Box::new((offset, message.into()))))
}

/// Part of the source, for a message.
pub(super) fn quote(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(60)]);
    format!("'{}'", shown.replace(char::is_control, "?"))
}

/// A point in the source, with the file and line that line directives make it.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub offset: u32,
    pub line: u32,
    pub file: u8,
}

impl Assembler<'_> {
    pub(super) fn place(&self, offset: usize) -> Place {
        Place {
            offset: offset as u32,
            ..self.line
        }
    }

    pub(super) fn warn(&mut self, offset: usize, message: impl Into<String>) {
        self.report(Severity::Warning, self.place(offset), message.into());
    }

    pub(super) fn check(&mut self, outcome: Result<()>) {
        if let Err(Fault(fault)) = outcome {
            self.report(Severity::Error, self.place(fault.0), fault.1);
        }
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.counts[Severity::Error as usize] >= MOST_REPORTED
    }

    pub(super) fn report(&mut self, severity: Severity, place: Place, mut message: String) {
        self.counts[severity as usize] += 1;
        if self.counts[severity as usize] > MOST_REPORTED {
            return;
        }
        let ends_line = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let (before, after) = self.text.split_at(place.offset as usize);
        let before = before.rsplit(ends_line).next().unwrap_or_default();
        let after = after.split(ends_line).next().unwrap_or_default();
        // To MMIXAL these are letters, so text pasted from a page fails in baffling ways.
        let line = &self.text[place.offset as usize - before.len()..][..before.len() + after.len()];
        let is_pasted =
            |rest: &&[u8]| matches!(rest, [0xC2, 0xA0, ..] | [0xE2, 0x80, 0x98..=0x9F, ..]);
        if let Some(pasted) = (0..line.len()).map(|start| &line[start..]).find(is_pasted) {
            message += &format!("; this line has {}", describe_start(pasted));
        }
        self.listing.complaint(severity, &message);
        let file = String::from_utf8_lossy(self.files[usize::from(place.file)]).into();
        let line = Some((place.line as usize, Excerpt::new(before, after)));
        self.diagnostics.0.push(Diagnostic {
            file,
            line,
            severity,
            message,
        });
    }

    pub(super) fn report_on_file(&mut self, message: impl Into<String>) {
        self.counts[Severity::Error as usize] += 1;
        self.diagnostics.0.push(Diagnostic::of_file(
            &String::from_utf8_lossy(self.files[0]),
            message,
        ));
    }
}

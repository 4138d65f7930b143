//! Says where two outputs first differ, in the terms of their format.

use oldiron_aout::{Archive, Dialect, Module, Object, Symbol, Word};
use std::fmt::Debug;

/// `None` if they are the same. An archive's dates and owners do not count.
pub fn first(genuine: &[u8], ours: &[u8], dialect: Dialect) -> Option<String> {
    if genuine == ours {
        return None;
    }
    let module = |file| Module::of(&Object::recognise(file, dialect)?);
    let decoded = if let (Ok(genuine), Ok(ours)) = (Archive::parse(genuine), Archive::parse(ours)) {
        return in_archives(&genuine, &ours, dialect);
    } else if let (Ok(genuine), Ok(ours)) = (module(genuine), module(ours)) {
        in_modules(&genuine, &ours)
    } else if let (Ok(genuine), Ok(ours)) = (str::from_utf8(genuine), str::from_utf8(ours)) {
        in_lists(genuine.lines(), ours.lines(), |line| {
            format!("line {}", line + 1)
        })
    } else {
        None
    };
    decoded.or_else(|| in_lists(genuine, ours, |byte| format!("byte {byte}")))
}

fn in_field<T: PartialEq + Debug>(name: &str, genuine: T, ours: T) -> Option<String> {
    (genuine != ours).then(|| format!("{name} is {ours:?}, not {genuine:?}"))
}

fn in_lists<T: PartialEq + Debug>(
    genuine: impl IntoIterator<Item = T>,
    ours: impl IntoIterator<Item = T>,
    name: impl Fn(usize) -> String,
) -> Option<String> {
    let (mut genuine, mut ours) = (genuine.into_iter(), ours.into_iter());
    let mut position = 0;
    loop {
        match (genuine.next(), ours.next()) {
            (None, None) => return None,
            (Some(genuine), Some(ours)) if genuine == ours => position += 1,
            (Some(genuine), Some(ours)) => return in_field(&name(position), genuine, ours),
            (Some(_), None) => return Some(format!("{} is missing", name(position))),
            (None, Some(_)) => return Some(format!("{} is extra", name(position))),
        }
    }
}

fn in_modules(genuine: &Module, ours: &Module) -> Option<String> {
    let in_words = |segment: &str, genuine: &[Word], ours: &[Word]| {
        let word = |word: &Word| format!("{:06o} {:?}", word.value, word.relocation);
        in_lists(genuine.iter().map(word), ours.iter().map(word), |at| {
            format!("{segment}+{:o}", 2 * at)
        })
    };
    let symbol = |Symbol {
                      name,
                      kind,
                      external,
                      overlay,
                      value,
                  }: &Symbol| {
        let scope = if *external { "external" } else { "local" };
        format!(
            "{} type {:o} {scope} overlay {overlay} value {value:o}",
            name.escape_ascii(),
            kind.0
        )
    };
    let sizes = |module: &Module| {
        [
            2 * module.text.len(),
            2 * module.data.len(),
            module.bss.into(),
        ]
    };
    let mut overlays = genuine.overlays.iter().zip(&ours.overlays).zip(1..);
    in_field("the magic number", genuine.magic, ours.magic)
        .or_else(|| in_field("[text, data, bss]", sizes(genuine), sizes(ours)))
        .or_else(|| in_field("the entry point", genuine.entry, ours.entry))
        .or_else(|| in_field("relocatable", genuine.relocatable, ours.relocatable))
        .or_else(|| in_words("text", &genuine.text, &ours.text))
        .or_else(|| {
            overlays.find_map(|((genuine, ours), number)| {
                in_words(&format!("overlay {number}"), genuine, ours)
            })
        })
        .or_else(|| in_words("data", &genuine.data, &ours.data))
        .or_else(|| {
            let [genuine, ours] = [genuine, ours].map(|module| module.symbols.iter().map(symbol));
            in_lists(genuine, ours, |position| format!("symbol {position}"))
        })
}

fn in_archives(genuine: &Archive, ours: &Archive, dialect: Dialect) -> Option<String> {
    let headers = |archive: &Archive| -> Vec<String> {
        let members = archive.members.iter();
        members
            .map(|member| {
                format!(
                    "{} mode {:o} padding {:?}",
                    member.name.escape_ascii(),
                    member.mode,
                    member.padding
                )
            })
            .collect()
    };
    let mut members = genuine.members.iter().zip(&ours.members);
    in_field("the format", genuine.format, ours.format)
        .or_else(|| {
            in_lists(headers(genuine), headers(ours), |position| {
                format!("member {position}")
            })
        })
        .or_else(|| {
            members.find_map(|(genuine, ours)| {
                Some(format!(
                    "{}: {}",
                    genuine.name.escape_ascii(),
                    first(&genuine.bytes, &ours.bytes, dialect)?
                ))
            })
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use oldiron_aout::{ArchiveFormat, Member};
    use rstest::rstest;

    fn object(word: u16, bss: u16) -> Vec<u8> {
        let text = vec![Word::plain(0), Word::plain(word)];
        Module {
            text,
            bss,
            ..Module::default()
        }
        .encode(Dialect::Classic)
        .unwrap()
    }

    fn library(date: u32, bytes: Vec<u8>) -> Vec<u8> {
        let members = vec![Member {
            date,
            ..Member::new("a.o", bytes)
        }];
        Archive {
            format: ArchiveFormat::Seventh,
            members,
        }
        .encode()
        .unwrap()
    }

    #[rstest]
    #[case(object(1, 0), object(2, 0), Some("text+2 is \"000002"))]
    #[case(
        object(1, 0),
        object(1, 2),
        Some("[text, data, bss] is [4, 0, 2], not [4, 0, 0]")
    )]
    #[case(object(1, 0), [object(1, 0), vec![0]].concat(), Some("byte 24 is extra"))]
    #[case(b"a\nb\n".into(), b"a\nc\n".into(), Some("line 2 is \"c\", not \"b\""))]
    #[case(library(1, object(1, 0)), library(2, object(1, 0)), None)]
    #[case(
        library(1, object(1, 0)),
        library(1, object(2, 0)),
        Some("a.o: text+2")
    )]
    fn names_the_field(
        #[case] genuine: Vec<u8>,
        #[case] ours: Vec<u8>,
        #[case] start: Option<&str>,
    ) {
        let found = first(&genuine, &ours, Dialect::Classic);
        assert_eq!(
            found
                .as_deref()
                .map(|text| &text[..start.map_or(0, str::len)]),
            start
        );
    }
}

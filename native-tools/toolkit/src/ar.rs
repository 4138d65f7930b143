//! The archiver's command line, for `p32ar` and `mmix-ar`.

use crate::Input;
use crate::archive::{Archive, member_name};
use crate::command::{Console, misuse};
use crate::files::{self, Permissions};
use anyhow::{Context, Result, ensure};
use lexopt::Parser;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

pub const USAGE: &str = "[KEY] ARCHIVE [file ...]
With no key, makes ARCHIVE anew from the object files. Otherwise:
  r, q   add the files, replacing members of the same name
  d      delete the members
  x      extract the members, or all, into the working directory
  t      list the members
  -t     list the members, each with the names it defines (also tv)
The letters c, s and u may join a key, and change nothing: there is always an index.";

/// One machine's archives.
pub struct Archiver {
    pub parse: fn(&[u8]) -> Result<Archive<'_>>,
    pub build: fn(&[Input]) -> Result<Vec<u8>>,
}

/// The operation that `word` asks for, if it is a key and not an archive's name.
fn operation(word: &str) -> Option<char> {
    let letters = word.strip_prefix('-').unwrap_or(word);
    let mut operations = letters.chars().filter(|letter| !"csuv".contains(*letter));
    match (operations.next()?, operations.next()) {
        ('t', None) if word == "-t" || letters.contains('v') => Some('T'),
        (letter @ ('r' | 'q' | 'd' | 'x' | 't'), None) => Some(letter),
        _ => None,
    }
}

impl Archiver {
    pub fn run(&self, parser: &mut Parser, console: &mut Console) -> Result<()> {
        let mut words: Vec<PathBuf> = parser.raw_args()?.map(PathBuf::from).collect();
        let key = words.first().and_then(|word| operation(word.to_str()?));
        words.drain(..usize::from(key.is_some()));
        if let Some(option) = words
            .iter()
            .find(|word| word.to_string_lossy().starts_with('-'))
        {
            return Err(misuse(format!("invalid option '{}'", option.display())));
        }
        let (path, operands) = words.split_first().ok_or_else(|| misuse("no archive"))?;
        let adds = matches!(key, None | Some('r' | 'q'));
        let old = if adds && !path.exists() {
            Vec::new()
        } else {
            files::read(path)?
        };
        let archive = if adds && old.is_empty() {
            Archive {
                members: Vec::new(),
                index: Vec::new(),
            }
        } else {
            // Even with no key, so that a forgotten archive name cannot cost the first object.
            (self.parse)(&old).with_context(|| path.display().to_string())?
        };
        let names: Vec<_> = operands.iter().map(|path| path.to_string_lossy()).collect();
        let named: FxHashSet<_> = names.iter().map(|name| member_name(name)).collect();
        let present: FxHashSet<_> = archive.members.iter().map(|member| member.name).collect();
        if let Some(absent) = names
            .iter()
            .find(|name| !adds && !present.contains(member_name(name)))
        {
            anyhow::bail!("{}: no member {absent}", path.display());
        }
        let others = archive
            .members
            .iter()
            .filter(|member| !named.contains(member.name));
        let selected = |member: &Input| named.is_empty() || named.contains(member.name);
        match key {
            None if operands.is_empty() => Err(misuse("no object files")),
            None => self.write(path, operands, Vec::new()),
            Some('r' | 'q') => self.write(path, operands, others.copied().collect()),
            Some('d') => self.write(path, &[], others.copied().collect()),
            Some('x') => {
                let mut members = archive.members.iter().filter(|member| selected(member));
                members.try_for_each(|member| extract(path, member))
            }
            Some(key) => list(&archive, selected, key == 'T', console),
        }
    }

    fn write(&self, path: &Path, added: &[PathBuf], kept: Vec<Input>) -> Result<()> {
        let bytes = files::with_inputs(added, |added| (self.build)(&[&kept, added].concat()))?;
        files::write_whole(path, &bytes, Permissions::Keep)
    }
}

fn extract(archive: &Path, member: &Input) -> Result<()> {
    let path = Path::new(member.name);
    ensure!(
        path.file_name() == Some(path.as_os_str()),
        "{}: the member's name {:?} is not that of a plain file",
        archive.display(),
        member.name
    );
    files::refuse_to_overwrite(path, [archive])?;
    files::write_whole(path, member.bytes, Permissions::DATA)
}

fn list(
    archive: &Archive,
    selected: impl Fn(&Input) -> bool,
    with_names: bool,
    console: &mut Console,
) -> Result<()> {
    let mut defined = vec![Vec::new(); archive.members.len()];
    for &(name, member) in &archive.index {
        defined[member].push(name);
    }
    for (member, names) in archive.members.iter().zip(defined) {
        match (selected(member), with_names) {
            (true, true) => writeln!(console.out, "{}: {}", member.name, names.join(" "))?,
            (true, false) => writeln!(console.out, "{}", member.name)?,
            (false, _) => {}
        }
    }
    Ok(())
}

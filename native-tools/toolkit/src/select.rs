//! Which objects a link takes: every plain one, then the archive members that are needed.
//!
//! The result is that of sweeping all the archives again and again, taking each member that
//! defines a name still lacking. Only the members that could be taken are visited, though, so a
//! chain of references that runs backwards through an archive costs no more than any other.

use crate::Input;
use crate::archive::{Archive, Module};
use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// An object in a link. A member is named `archive(member)`.
pub struct Chosen<M> {
    pub name: String,
    pub module: M,
}

#[derive(Default)]
struct Search<'a> {
    /// The members that define each name that nothing has asked for yet, numbered in sweep order.
    providers: FxHashMap<&'a str, Vec<usize>>,
    defined: FxHashSet<&'a str>,
    /// Members, each with a name that it was wanted for.
    wanted: BTreeSet<(usize, &'a str)>,
}

impl<'a> Search<'a> {
    fn want(&mut self, name: &'a str) {
        let providers = self.providers.remove(name).unwrap_or_default();
        self.wanted
            .extend(providers.into_iter().map(|member| (member, name)));
    }

    fn take<M: Module<'a>>(&mut self, name: String, bytes: &'a [u8]) -> Result<Chosen<M>> {
        let module = M::parse(bytes).with_context(|| name.clone())?;
        self.defined.extend(module.definitions());
        module.references().for_each(|name| self.want(name));
        Ok(Chosen { name, module })
    }

    /// The next member that is needed, in a sweep that has reached `from`.
    fn next(&mut self, from: usize) -> Option<usize> {
        loop {
            let ahead = self.wanted.range((from, "")..).next();
            let (member, name) = *ahead.or(self.wanted.first())?;
            self.wanted.remove(&(member, name));
            if !self.defined.contains(name) {
                return Some(member);
            }
        }
    }
}

/// `roots` are names that are needed even if no object refers to them.
pub fn select<'a, M: Module<'a>>(
    inputs: &[Input<'a>],
    roots: &[&'a str],
) -> Result<Vec<Chosen<M>>> {
    let (archives, objects): (Vec<&Input>, Vec<&Input>) = inputs
        .iter()
        .partition(|input| input.bytes.starts_with(M::ARCHIVE_MAGIC));
    let (mut search, mut members) = (Search::default(), Vec::new());
    for input in archives {
        let archive = Archive::parse::<M>(input.bytes).with_context(|| input.name.to_owned())?;
        for (name, member) in archive.index {
            search
                .providers
                .entry(name)
                .or_default()
                .push(members.len() + member);
        }
        members.extend(
            archive
                .members
                .into_iter()
                .map(|member| Some((input.name, member))),
        );
    }
    let plain = objects
        .iter()
        .map(|input| search.take(input.name.to_owned(), input.bytes));
    let mut chosen = plain.collect::<Result<Vec<_>>>()?;
    roots.iter().for_each(|name| search.want(name));
    let mut position = 0;
    while let Some(number) = search.next(position) {
        if let Some((archive, member)) = members[number].take() {
            chosen.push(search.take(format!("{archive}({})", member.name), member.bytes)?);
        }
        position = number;
    }
    Ok(chosen)
}

/// The names that a link lacks, each with the first object that needs it.
#[derive(Default)]
pub struct Undefined<'a>(std::collections::BTreeMap<&'a str, &'a str>);

impl<'a> Undefined<'a> {
    pub fn add(&mut self, name: &'a str, user: &'a str) {
        self.0.entry(name).or_insert(user);
    }

    pub fn check(&self) -> Result<()> {
        let shown = self.0.iter().take(crate::diagnostic::MOST_REPORTED);
        let mut each: Vec<_> = shown
            .map(|(name, user)| format!("{name} (in {user})"))
            .collect();
        if each.len() < self.0.len() {
            each.push(format!("and {} more", self.0.len() - each.len()));
        }
        anyhow::ensure!(each.is_empty(), "undefined: {}", each.join(", "));
        Ok(())
    }
}

//! Libraries of objects. The layout is P32W's; MMIX's differs in its magic number only.

use crate::Input;
use crate::records::{Reader, Strings, put_padded, put_words, string_at};
use anyhow::{Context, Result, ensure};

const VERSION: u32 = 2;

/// One machine's object file, as far as archives and member selection care.
pub trait Module<'a>: Sized {
    const ARCHIVE_MAGIC: &'static [u8; 4];

    fn parse(bytes: &'a [u8]) -> Result<Self>;
    /// The global names that it defines.
    fn definitions(&self) -> impl Iterator<Item = &'a str>;
    /// The names that it needs from elsewhere.
    fn references(&self) -> impl Iterator<Item = &'a str>;
}

pub struct Archive<'a> {
    /// In order of name.
    pub members: Vec<Input<'a>>,
    /// Each global name, with the number of a member that defines it.
    pub index: Vec<(&'a str, usize)>,
}

impl<'a> Archive<'a> {
    pub fn parse<M: Module<'a>>(bytes: &'a [u8]) -> Result<Self> {
        let body = bytes.strip_prefix(M::ARCHIVE_MAGIC);
        let mut reader = Reader(body.context("not an archive for this machine")?);
        let [version, member_count, index_count, strings_size] = reader.words()?;
        ensure!(
            version == VERSION,
            "the archive is of version {version}, not {VERSION}"
        );
        let index = reader.records(index_count)?;
        let strings = reader.padded(strings_size)?;
        let index = index.map(|[name, member]| {
            ensure!(
                member < member_count,
                "the index names a member that is not there"
            );
            Ok((string_at(strings, name)?, member as usize))
        });
        let members = (0..member_count).map(|_| {
            let [name, size] = reader.words()?;
            Ok(Input {
                name: string_at(strings, name)?,
                bytes: reader.padded(size)?,
            })
        });
        Ok(Self {
            members: members.collect::<Result<_>>()?,
            index: index.collect::<Result<_>>()?,
        })
    }
}

/// A member is named by the last part of its file's path.
pub fn member_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The bytes of an archive of `objects`.
pub fn build<'a, M: Module<'a>>(objects: &[Input<'a>]) -> Result<Vec<u8>> {
    let mut objects = objects.to_vec();
    objects.sort_by_key(|object| member_name(object.name));
    for pair in objects.windows(2) {
        let (first, second) = (pair[0].name, pair[1].name);
        ensure!(
            member_name(first) != member_name(second) || pair[0].bytes == pair[1].bytes,
            "{first} and {second} would be members of the same name"
        );
    }
    objects.dedup_by_key(|object| member_name(object.name));

    let (mut strings, mut index, mut members) = (Strings::default(), Vec::new(), Vec::new());
    for (number, object) in (0..).zip(&objects) {
        let module = M::parse(object.bytes).with_context(|| object.name.to_owned())?;
        index.extend(module.definitions().map(|name| (name, number)));
        let name = strings.offset(member_name(object.name));
        put_words(&mut members, &[name, object.bytes.len() as u32]);
        put_padded(&mut members, object.bytes);
    }
    index.sort_unstable();
    let entries: Vec<_> = index
        .iter()
        .flat_map(|&(name, member)| [strings.offset(name), member])
        .collect();
    let strings = strings.finish();

    let mut out = M::ARCHIVE_MAGIC.to_vec();
    put_words(
        &mut out,
        &[
            VERSION,
            objects.len() as u32,
            index.len() as u32,
            strings.len() as u32,
        ],
    );
    put_words(&mut out, &entries);
    Ok([out, strings, members].concat())
}

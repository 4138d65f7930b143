//! Files to damage, and the tools to give them to. The fuzzer uses them too.

use oldiron_aout::{Archive, ArchiveFormat, INDEX_NAME, Magic, Member};
use oldiron_as::Source;
use oldiron_binutils::{das::Disassembler, nm, size, strip};
use oldiron_ld::{Input, Options, link};
use oldiron_universe::Universe;

pub const UNIVERSES: &[(&str, ArchiveFormat)] = &[
    ("v1", ArchiveFormat::Early),
    ("v6", ArchiveFormat::Early),
    ("bsd29", ArchiveFormat::Seventh),
    ("bsd211", ArchiveFormat::Portable),
];

pub fn object(universe: &Universe) -> Vec<u8> {
    let text = b".globl f, g; .comm c,4; f: mov c,d; jsr pc,*$f; br f; .data; d: b; .bss; b: .=.+2";
    oldiron_as::assemble(
        &[Source { name: "", text }],
        &oldiron_as::Options::of(universe),
    )
    .unwrap()
}

pub fn library(universe: &Universe, format: ArchiveFormat) -> Vec<u8> {
    let members = vec![
        Member::new("a_member_with_a_long_name.o", object(universe)),
        Member::new("odd", &b"abc"[..]),
    ];
    let mut archive = Archive { format, members };
    if format != ArchiveFormat::Early {
        archive
            .build_index(&Member::new(INDEX_NAME, &[][..]))
            .unwrap();
    }
    archive.encode().unwrap()
}

pub fn overlaid(universe: &'static Universe) -> Vec<u8> {
    let options = Options {
        magic: Magic::Pure,
        allow_undefined: true,
        ..Options::of(universe)
    };
    link(
        &[Input::Overlay, Input::file("a.o", &object(universe))],
        &options,
    )
    .map_or(object(universe), |linked| linked.bytes)
}

/// What each tool that refuses the file says.
pub fn complaints(file: &[u8], universe: &'static Universe) -> Vec<String> {
    let linker = |relocatable| Options {
        relocatable,
        allow_undefined: true,
        ..Options::of(universe)
    };
    let link = |relocatable| {
        link(
            &[Input::Require("f"), Input::file("x", file)],
            &linker(relocatable),
        )
    };
    let disassemble = || {
        let das = Disassembler::new(
            file,
            universe.dialect,
            oldiron_as::Options::of(universe),
            false,
        )?;
        anyhow::Ok(das.listing() + &das.source()?)
    };
    let list = || {
        anyhow::Ok(nm::list(
            nm::symbols(file, universe)?,
            "",
            &Default::default(),
            universe.tools,
            &mut Vec::new(),
        )?)
    };
    let index = || Archive::parse(file)?.build_index(&Member::default());
    let errors: [Option<anyhow::Error>; 8] = [
        link(false).err().map(Into::into),
        link(true).err().map(Into::into),
        disassemble().err(),
        list().err(),
        index().err().map(Into::into),
        size::describe(file, "x", false, universe)
            .err()
            .map(Into::into),
        strip::strip(file, universe).err(),
        strip::extract(file, strip::Part::Image, universe.dialect).err(),
    ];
    errors.iter().flatten().map(ToString::to_string).collect()
}

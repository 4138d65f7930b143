//! The linked program as a `.mmo` file, and as a map.

use super::image::Image;
use super::layout::{Layout, TEXT_ADDRESS};
use super::{ENTRY, LinkOptions};
use crate::asm::MOST_NAME_BYTES;
use crate::mmo::{Equivalent, Trie, Writer};
use crate::object::{Object, Section};
use anyhow::{Result, ensure};
use oldiron_mmix_isa::DATA_SEGMENT;
use oldiron_toolkit::select::Chosen;
use rustc_hash::FxHashMap;

pub(super) fn program(
    objects: &[Chosen<Object>],
    layout: &Layout,
    image: &Image,
    entry: u64,
    options: &LinkOptions,
) -> Result<Vec<u8>> {
    let (mut writer, mut trie) = (Writer::new(options.created), Trie::new());
    trie.insert(ENTRY.as_bytes(), Equivalent::Number(entry), 1);
    if !options.strip {
        add_symbols(&mut trie, objects, layout)?;
    }
    write_text(
        &mut writer,
        if options.strip { &[] } else { objects },
        layout,
        &image.text,
    );
    for (address, &tetra) in (DATA_SEGMENT..).step_by(4).zip(image.data.as_chunks().0) {
        if tetra != [0; 4] {
            writer.seek(address);
            writer.tetra(tetra);
        }
    }
    let mut globals = image.bases.clone();
    globals.resize(255 - image.first_global(), 0);
    globals.push(entry);
    Ok(writer.finish(&globals, &trie))
}

fn write_text(writer: &mut Writer, objects: &[Chosen<Object>], layout: &Layout, text: &[u8]) {
    // From each address on: the file and the line, if they are known.
    let changes = objects
        .iter()
        .zip(&layout.placements)
        .flat_map(|(object, placement)| {
            let (module, base) = (&object.module, placement.bases[Section::Text as usize]);
            let known = module.lines.iter().map(move |line| {
                (
                    base + u64::from(line.offset),
                    Some((module.files[usize::from(line.file)], line.number)),
                )
            });
            std::iter::once((base, None)).chain(known)
        });
    let (mut changes, mut files, mut line) = (changes.peekable(), FxHashMap::default(), 0);
    writer.seek(TEXT_ADDRESS);
    for &tetra in text.as_chunks().0 {
        while let Some((_, source)) = changes.next_if(|change| change.0 <= writer.location) {
            line = 0;
            let count = files.len();
            // Files past the format's 256 go unnamed.
            if let Some((name, number)) = source
                && let Ok(file) = u8::try_from(*files.entry(name).or_insert(count))
            {
                writer.source_file(file, name);
                line = number;
            }
        }
        writer.source_line(line);
        writer.tetra(tetra);
    }
    writer.source_line(0);
}

fn globals_by_address<'a>(layout: &Layout<'a>) -> Vec<(u64, &'a str)> {
    let mut globals: Vec<_> = layout
        .globals
        .iter()
        .map(|(&name, global)| (global.address, name))
        .collect();
    globals.sort_unstable();
    globals
}

/// A local symbol whose name is taken gets a suffix: `buffer:2`.
fn add_symbols(trie: &mut Trie, objects: &[Chosen<Object>], layout: &Layout) -> Result<()> {
    let locals = objects
        .iter()
        .zip(&layout.placements)
        .flat_map(|(object, placement)| {
            let locals = object.module.symbols.iter().filter(|symbol| !symbol.global);
            locals.filter_map(|symbol| Some((placement.address(symbol)?, symbol.name)))
        });
    let globals = globals_by_address(layout)
        .into_iter()
        .filter(|&(_, name)| name != ENTRY);
    let (mut uses, mut name_bytes) = (FxHashMap::from_iter([(ENTRY, 1)]), 0);
    uses.reserve(
        objects
            .iter()
            .map(|object| object.module.symbols.len())
            .sum(),
    );
    for (serial, (address, name)) in (2..).zip(globals.chain(locals)) {
        name_bytes += name.len() + 1;
        ensure!(
            name_bytes <= MOST_NAME_BYTES,
            "the symbols' names come to more than {} MB; use -s",
            MOST_NAME_BYTES >> 20
        );
        let name = match *uses
            .entry(name)
            .and_modify(|count| *count += 1)
            .or_insert(1)
        {
            1 => name,
            count => &format!("{name}:{count}"),
        };
        trie.insert(name.as_bytes(), Equivalent::Number(address), serial);
    }
    Ok(())
}

pub(super) fn map(objects: &[Chosen<Object>], layout: &Layout, image: &Image) -> String {
    let sections = objects
        .iter()
        .zip(&layout.placements)
        .map(|(object, placement)| {
            let [text, data, bss] = placement.bases;
            format!(
                "text #{text:08x} data #{data:016x} bss #{bss:016x}  {}\n",
                object.name
            )
        });
    let bases = (image.first_global()..)
        .zip(&image.bases)
        .map(|(register, base)| format!("${register} = #{base:016x}\n"));
    let symbols = globals_by_address(layout)
        .into_iter()
        .map(|(address, name)| format!("#{address:016x}  {name}\n"));
    [
        sections.collect::<String>(),
        bases.collect(),
        symbols.collect(),
    ]
    .join("\n")
}

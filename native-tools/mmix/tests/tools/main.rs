mod language;
mod linking;
mod messages;
mod seeded;

use oldiron_mmix_tools::mmo::{Item, Reader};
use oldiron_mmix_tools::{AssemblyOptions, Input, assemble, assemble_object};
use std::collections::BTreeMap;

const SAMPLE: &[u8] = include_bytes!("sample.mms");

/// In the tests' sources, `|` between blanks ends a line.
fn lines(source: &str) -> Vec<u8> {
    source.replace(" | ", "\n").into_bytes()
}

/// What a loader makes of a `.mmo` file: the tetras by address, and the globals.
fn load(program: &[u8]) -> (BTreeMap<u64, u32>, Vec<u64>) {
    let (mut reader, mut memory) = (Reader::new(program).unwrap(), BTreeMap::new());
    let mut put = |address: u64, value: u32| *memory.entry(address & !3).or_default() ^= value;
    loop {
        match reader.item().unwrap() {
            Item::Tetra { address, value, .. } | Item::FixTetra { address, value } => {
                put(address, value)
            }
            Item::FixOcta { address, value } => {
                put(address, (value >> 32) as u32);
                put(address + 4, value as u32);
            }
            Item::Globals(globals) => return (memory, globals),
            _ => {}
        }
    }
}

fn messages(source: &str, relocatable: bool) -> String {
    let options = AssemblyOptions {
        relocatable,
        ..AssemblyOptions::default()
    };
    assemble("t.mms", &lines(source), options)
        .warnings
        .to_string()
}

fn object(source: &str) -> Vec<u8> {
    assemble_object("t.mms", &lines(source)).unwrap_or_else(|error| panic!("{error}"))
}

fn inputs<'a>(files: &'a [(&str, Vec<u8>)]) -> Vec<Input<'a>> {
    files
        .iter()
        .map(|(name, bytes)| Input { name, bytes })
        .collect()
}

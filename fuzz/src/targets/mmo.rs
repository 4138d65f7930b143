//! MMIX programs, objects and archives, through mmotype, the linker, the archiver and the loader.

use crate::{choices::Choices, sandbox, seeds::*};
use oldiron_mmix_tools::mmo::{Detail, Item, Reader, describe};
use oldiron_mmix_tools::{Input, LinkOptions, archive, assemble_object, assemble_program, link};
use oldiron_mmixware::Program;
use std::{io, sync::LazyLock};

pub const DETAIL: Detail = Detail {
    contents: true,
    tetras: true,
    date: |_| String::new(),
};

static START: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let source = b" GLOBAL Main\nMain PUSHJ $1,f; LDO $2,v+8";
    assemble_object("start.mms", source).unwrap()
});

pub fn sources() -> impl Iterator<Item = String> {
    let tests = "native-tools/mmix/tests";
    let whole = |text: &String| format!("{text}\nMain SWYM\n");
    let literals = literals(tests);
    let completed: Vec<_> = literals.iter().map(whole).collect();
    texts(tests, "mms").chain(literals).chain(completed)
}

pub fn seeds() -> Seeds {
    let mut files = Vec::new();
    for source in sources() {
        files.extend(assemble_program("file", source.as_bytes()).map(|program| program.bytes));
        if let Ok(object) = assemble_object("t.mms", source.as_bytes()) {
            let (name, bytes) = ("t.o", &object[..]);
            files.extend(archive(&[Input { name, bytes }]));
            files.push(object);
        }
    }
    let both = |file| [seed(&[0], file), seed(&[7], file)];
    files.iter().flat_map(both).collect()
}

/// Whatever links must give a sound program.
pub fn link_and_check(bytes: &[u8]) {
    let inputs = [("start.o", &START[..]), ("x", bytes)].map(|(name, bytes)| Input { name, bytes });
    let options = LinkOptions {
        map: true,
        ..LinkOptions::default()
    };
    for inputs in [&inputs[..], &inputs[1..]] {
        if let Ok(linked) = link(inputs, &options) {
            describe(&linked.bytes, DETAIL, &mut io::sink()).unwrap();
        }
    }
    _ = archive(&inputs);
}

/// Source lines are read from wherever the program says, and the fuzzer is to stay in its root.
fn names_only_local_files(program: &[u8]) -> bool {
    let mut reader = Reader::new(program).unwrap();
    loop {
        match reader.item().unwrap() {
            Item::File { name, .. } if name.contains(&b'/') => return false,
            Item::Globals(_) => return true,
            _ => {}
        }
    }
}

pub fn run(input: &[u8]) {
    let mut choices = Choices(input);
    let [first, second, traces] = choices.flags();
    let file = choices.0;
    _ = describe(file, DETAIL, &mut io::sink());
    link_and_check(file);
    let Ok(program) = Program::new(file.into()) else {
        return;
    };
    _ = (program.symbols(), program.code_range());
    if first && second {
        sandbox::with_root(|root| {
            let letters = match traces {
                true if names_only_local_files(file) => "v",
                true => "t99 e r s P",
                false => "",
            };
            let mut session = super::traps::session(program, root, letters);
            session.dump(&mut io::sink()).unwrap();
            session.run();
            session.finish();
        });
    }
}

//! P32W objects, archives and programs, through the linker, the archiver and the a.out reader.

use crate::{choices::Choices, seeds::*};
use oldiron_p32w_tools::{
    Executable, Format, Input, LinkOptions, Object, archive, assemble_object, link,
};
use oldiron_toolkit::archive::Archive;
use std::sync::LazyLock;

static START: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let source = b".global _start\n_start: call main";
    assemble_object("start.s", source).unwrap()
});

pub fn sources() -> impl Iterator<Item = String> {
    let rom = texts("emulators/p32w-board/rom", "s");
    let programs = rom.chain(texts("images/libc/p32w", "s"));
    programs.chain(literals("native-tools/p32w/tests"))
}

pub fn seeds() -> Seeds {
    let mut files = Vec::new();
    for source in sources() {
        let source = format!(".global main\nmain:\n{source}");
        if let Ok(object) = assemble_object("t.s", source.as_bytes()) {
            files.extend(archive(&inputs(&object)));
            files.extend(link(&inputs(&object), &LinkOptions::default()).map(|done| done.bytes));
            files.push(object);
        }
    }
    files.iter().map(|file| seed(&[0; 3], file)).collect()
}

fn inputs(bytes: &[u8]) -> [Input<'_>; 2] {
    [("start.o", &START[..]), ("x", bytes)].map(|(name, bytes)| Input { name, bytes })
}

/// Whatever links as an a.out must be readable.
pub fn link_and_check(file: &[u8], options: &LinkOptions) {
    let inputs = inputs(file);
    for inputs in [&inputs[..], &inputs[1..]] {
        if let Ok(linked) = link(inputs, options) {
            linked.map();
            if matches!(options.format, Format::Aout) {
                Executable::parse(&linked.bytes).unwrap();
            }
        }
    }
}

pub fn run(input: &[u8]) {
    const PLACES: [Option<u32>; 5] = [None, Some(0), Some(2), Some(1 << 20), Some(!0xfff)];
    let mut choices = Choices(input);
    let [is_flat, strip] = choices.flags();
    let options = LinkOptions {
        format: if is_flat { Format::Bin } else { Format::Aout },
        text: *choices.one_of(&PLACES),
        data: *choices.one_of(&PLACES),
        entry: None,
        strip,
    };
    let file = choices.0;
    link_and_check(file, &options);
    if let Ok(program) = Executable::parse(file) {
        _ = (program.data_address(), program.encode());
    }
    if let Ok(library) = archive(&inputs(file)) {
        Archive::parse::<Object>(&library).unwrap();
    }
    if let Ok(library) = Archive::parse::<Object>(file) {
        _ = archive(&library.members);
    }
}

//! The three assemblers. What they accept must be readable, and is linked.

use super::{mmo, p32w};
use crate::{choices::Choices, seeds::*};
use oldiron_as::{Isa, Source};
use oldiron_universe::UNIVERSES;
use std::path::Path;

const ASSEMBLERS: [fn(Choices); 3] = [pdp11, p32asm, mmixal];

pub fn seeds() -> Seeds {
    let files = texts("tests/probes", "s").chain(texts("images/libc/pdp11", "s"));
    let pdp11 = files.chain(literals("native-tools/as/tests"));
    let mut random = fastrand::Rng::with_seed(1);
    let mut tagged = |tag, text| seed(&[tag, random.u8(..), random.u8(..)], text);
    let sources = (pdp11.map(|text| (0, text)))
        .chain(p32w::sources().map(|text| (1, text)))
        .chain(mmo::sources().map(|text| (2, text)));
    sources.map(|(tag, text)| tagged(tag, text)).collect()
}

pub fn run(input: &[u8]) {
    let mut choices = Choices(input);
    choices.one_of(&ASSEMBLERS)(choices);
}

fn pdp11(mut choices: Choices) {
    let universe = choices.one_of(UNIVERSES);
    let [undefined_are_external, overlaid, is_extended] = choices.flags();
    let usual = oldiron_as::Options::of(universe);
    let options = oldiron_as::Options {
        undefined_are_external,
        overlaid,
        isa: if is_extended {
            Isa::Extended
        } else {
            usual.isa
        },
        ..usual
    };
    let (name, text) = ("t.s", choices.0);
    match oldiron_as::assemble(&[Source { name, text }], &options) {
        Ok(object) => {
            let inputs = [oldiron_ld::Input::file("t.o", &object)];
            _ = oldiron_ld::link(&inputs, &oldiron_ld::Options::of(universe));
        }
        Err(messages) => drop(messages.to_string()),
    }
}

fn p32asm(mut choices: Choices) {
    let ([relocatable], [listing]) = (choices.flags(), choices.flags());
    let options = oldiron_p32w_tools::AssemblyOptions {
        relocatable,
        listing,
    };
    let text = choices.0;
    let mut include = |path: &Path| match path.ends_with("t.s") {
        true => Ok(text.to_vec()),
        false => Ok(b"nop\n".to_vec()),
    };
    match oldiron_p32w_tools::assemble("t.s", text, options, &mut include) {
        Ok(object) if relocatable => {
            oldiron_p32w_tools::Object::parse(&object.bytes).unwrap();
            p32w::link_and_check(&object.bytes, &Default::default());
        }
        Ok(_) => {}
        Err(messages) => drop(messages.to_string()),
    }
}

fn mmixal(mut choices: Choices) {
    let [relocatable, expand, listing] = choices.flags();
    let options = oldiron_mmix_tools::AssemblyOptions {
        relocatable,
        expand,
        listing,
        width: *choices.one_of(&[None, Some(72)]),
        created: 0,
    };
    let assembly = oldiron_mmix_tools::assemble("t.mms", choices.0, options);
    drop(assembly.warnings.to_string());
    match assembly.warnings.errors() {
        0 if relocatable => mmo::link_and_check(&assembly.bytes),
        0 => oldiron_mmix_tools::mmo::describe(&assembly.bytes, mmo::DETAIL, &mut std::io::sink())
            .unwrap(),
        _ => {}
    }
}

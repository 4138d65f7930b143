//! PDP-11 objects, programs and archives, through every tool and apsim's loader.

#[path = "../../../native-tools/binutils/tests/subjects/mod.rs"]
mod subjects;

use super::calls::{boot, config};
use crate::{choices::Choices, sandbox, seeds::*};
use oldiron_aout::Magic;
use oldiron_ld::{Input, Options, link};
use oldiron_universe::{UNIVERSES, Universe};
use oldiron_unix::{Config, Insistence};

pub fn seeds() -> Seeds {
    let mut seeds = Seeds::new();
    for (number, universe) in (0..).zip(UNIVERSES) {
        let object = subjects::object(universe);
        let mut files = vec![subjects::overlaid(universe), b"#!/a.out -x\n".into()];
        for magic in [Magic::Writable, Magic::Pure, Magic::Separate] {
            let options = Options {
                magic,
                allow_undefined: true,
                ..Options::of(universe)
            };
            let linked = link(&[Input::file("a.o", &object)], &options);
            files.extend(linked.map(|linked| linked.bytes));
        }
        seeds.extend(files.iter().map(|file| seed(&[number, 3], file)));
        let formats = subjects::UNIVERSES.iter();
        let formats = formats.filter(|(name, _)| *name == universe.name);
        files.extend(formats.map(|&(_, format)| subjects::library(universe, format)));
        files.push(object);
        seeds.extend(files.iter().map(|file| seed(&[number, 0], file)));
    }
    seeds
}

pub fn run(input: &[u8]) {
    let mut choices = Choices(input);
    let universe = choices.one_of(UNIVERSES);
    match choices.flags() {
        [true, true] => load(choices.0, universe),
        _ => drop(subjects::complaints(choices.0, universe)),
    }
}

fn load(file: &[u8], universe: &'static Universe) {
    sandbox::with_root(|root| {
        let config = Config {
            insistence: Insistence::None,
            keeps_symbols: true,
            instruction_limit: Some(500),
            ..config(universe, root)
        };
        if let Ok(system) = boot(config, file, 0) {
            system.run_for(500);
        }
    });
}

//! The debugger's commands and expressions, on a PDP-11 program that recurses, forks and crashes.

use super::calls::{boot, config};
use crate::{sandbox, seeds::*};
use oldiron_debugger::{Console, Debugger};
use oldiron_universe::Universe;
use oldiron_unix::Config;
use std::{io, sync::LazyLock};

const SOURCE: &[u8] = b"
start:  jsr pc,_main; sys 1
_main:  mov $3,-(sp); jsr pc,_fact; tst (sp)+; sys 2; br _child; sys 7; rts pc
_fact:  inc _count; mov 2(sp),r0; beq 1f; dec r0; mov r0,-(sp); jsr pc,_fact; tst (sp)+
1:      rts pc
_child: mov 1,r0
        .data
_count: 0; <text\\0>";

static PROGRAM: LazyLock<(&Universe, Vec<u8>)> = LazyLock::new(|| {
    let universe = Universe::named("v7").unwrap();
    let (name, text) = ("t.s", SOURCE);
    let options = oldiron_as::Options::of(universe);
    let object = oldiron_as::assemble(&[oldiron_as::Source { name, text }], &options).unwrap();
    let inputs = [oldiron_ld::Input::file("t.o", &object)];
    let linked = oldiron_ld::link(&inputs, &oldiron_ld::Options::of(universe));
    (universe, linked.unwrap().bytes)
});

pub fn seeds() -> Seeds {
    let commands = |session: String| {
        let commands = session
            .lines()
            .filter_map(|line| line.strip_prefix("(debug) "));
        commands.collect::<Vec<_>>().join("\n").into_bytes()
    };
    texts("emulators/debugger/tests", "txt")
        .map(commands)
        .collect()
}

pub fn run(input: &[u8]) {
    let (universe, program) = &*PROGRAM;
    sandbox::with_root(|root| {
        let config = Config {
            keeps_symbols: true,
            instruction_limit: Some(2000),
            ..config(universe, root)
        };
        let system = boot(config, program, 0).unwrap();
        let mut target = system.observed(false);
        _ = Debugger::new(&mut target).run(&mut Console::plain(input, &mut io::sink()));
    });
}

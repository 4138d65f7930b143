//! C, through the preprocessor, the front end, the optimiser and a back end, whose output must
//! assemble.

// The driver's crate is left out because building it compiles the C library three times.
#[path = "../../../native-tools/cc/src/predefined.rs"]
mod predefined;

use crate::{choices::Choices, seeds::*};
use oldiron_c_front::{Dialect, STACK_SIZE, translate};
use oldiron_c_ir::Target;
use oldiron_c_pdp11::{Pdp11, Runtime};
use oldiron_cpp::{Options, Style, preprocess};
use oldiron_universe::Tools;
use std::{sync::LazyLock, thread};

struct Machine {
    target: fn() -> Box<dyn Target>,
    layers: &'static [&'static str],
    assemble: fn(&[u8]) -> Result<(), String>,
}

const MACHINES: [Machine; 3] = [
    Machine {
        target: || {
            let (runtime, overlays) = (Runtime::Own, false);
            Box::new(Pdp11 { runtime, overlays })
        },
        layers: &["iso", "unix", "pdp11"],
        assemble: |text| {
            let options = oldiron_as::Options {
                undefined_are_external: true,
                ..oldiron_as::Options::of_tools(Tools::Bsd211)
            };
            let source = oldiron_as::Source { name: "t.s", text };
            outcome(oldiron_as::assemble(&[source], &options))
        },
    },
    Machine {
        target: || Box::new(oldiron_c_p32w::P32w),
        layers: &["iso", "unix", "wide", "p32w"],
        assemble: |text| outcome(oldiron_p32w_tools::assemble_object("t.s", text)),
    },
    Machine {
        target: || Box::new(oldiron_c_mmix::Mmix),
        layers: &["iso", "wide", "mmix"],
        assemble: |text| outcome(oldiron_mmix_tools::assemble_object("t.mms", text)),
    },
];

/// What the suite's programs take for granted, without the cost of `<stdio.h>`.
const PRELUDE: &str = "\
#define I(value) show((long)(value))
#define F(value) show((double)(value))
#define S show
#define X16 I
#define X32 I
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
";

/// For each machine. Includes are confined to an empty root, but for the library's headers.
static PREPROCESSORS: LazyLock<[Options; 3]> = LazyLock::new(|| {
    let root = tempfile::tempdir().unwrap().keep();
    MACHINES.each_ref().map(|machine| {
        let mut options = Options {
            predefined: predefined::macros((machine.target)().layout()) + PRELUDE,
            include_directories: vec![root.clone()],
            ..Options::default()
        };
        options.files.root = Some(root.clone());
        for layer in machine.layers {
            let directory = format!("images/libc/{layer}/include");
            for (path, text) in files(&directory, "h") {
                let name = path.strip_prefix(project().join(&directory)).unwrap();
                (options.files.memory).insert(root.join(name), text.into_bytes().into());
            }
        }
        options
    })
});

fn outcome(result: Result<Vec<u8>, impl ToString>) -> Result<(), String> {
    result.map(drop).map_err(|error| error.to_string())
}

pub fn seeds() -> Seeds {
    let programs = |suite: String| {
        let source = |case: &str| Some(case.split_once('\n')?.1.split_once("\n----")?.0.to_owned());
        Vec::from_iter(suite.split("\n==== ").filter_map(source))
    };
    let sources = (texts("tests/c", "suite").flat_map(programs))
        .chain(literals("native-tools/cc/tests"))
        .chain(literals("native-tools/cpp/tests"))
        .chain(texts("images/libc/iso", "c").filter(|text| text.len() < 1000));
    let for_each_machine = |text: String| [0, 1, 2].map(|machine| seed(&[machine, 0, 0], &text));
    sources.flat_map(for_each_machine).collect()
}

pub fn run(input: &[u8]) {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_SIZE);
        thread.spawn_scoped(scope, || compile(input)).unwrap();
    });
}

fn compile(input: &[u8]) {
    let mut choices = Choices(input);
    let number = usize::from(choices.byte()) % MACHINES.len();
    let (machine, mut options) = (&MACHINES[number], PREPROCESSORS[number].clone());
    let style = *choices.one_of(&[Style::Mixed, Style::Standard, Style::Traditional]);
    let [is_plain, is_old, is_short, is_printed] = choices.flags();
    let is_pdp11 = number == 0;
    let dialect = Dialect {
        style,
        old_operators: is_pdp11 && is_old,
        short_identifiers: is_pdp11 && is_short,
        short_constants: is_pdp11 && is_old && is_short,
        knows_library: !is_pdp11,
        symbol_length: None,
    };
    (options.style, options.short_names) = (style, dialect.short_identifiers);
    options.keep_comments = is_printed && is_plain;

    let (target, source) = ((machine.target)(), choices.0);
    let mut unit = preprocess(
        &options.include_directories[0].join("t.c"),
        source,
        &options,
    );
    if options.keep_comments {
        return drop((unit.text(true), unit.messages(true)));
    }
    let module = translate(&mut unit, target.layout(), dialect);
    unit.messages(true);
    let code = oldiron_c_ir::Options {
        optimise: !is_plain,
        profile: false,
    };
    let Some(Ok(assembly)) = module.map(|module| target.compile(module, &code)) else {
        return;
    };
    // What `asm` holds is the programmer's business.
    let has_asm = source.windows(3).any(|word| word == b"asm");
    if let (Err(messages), false) = ((machine.assemble)(assembly.as_bytes()), has_asm) {
        // The assembler is the one to say that a program is too large for the machine.
        let is_too_large = messages.contains("grows past") || messages.contains("grow past");
        assert!(is_too_large, "the output does not assemble:\n{messages}");
    }
}

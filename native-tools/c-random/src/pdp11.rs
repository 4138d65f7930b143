//! Builds random programs for the PDP-11 and runs them in `apsim`, with no C library and no root.

use crate::{Widths, sample};
use anyhow::{Context, Result, anyhow, ensure};
use oldiron_c_pdp11::{LONG_ARITHMETIC, Pdp11, Runtime};
use oldiron_cc::{Toolchain, pdp11::Pdp11Toolchain};
use oldiron_ld::Input;
use oldiron_universe::Universe;
use std::path::Path;
use std::process::{Command, Stdio};

pub const WIDTHS: Widths = Widths { int: 16, long: 32 };
const RUNTIMES: [Runtime; 5] = [
    Runtime::Own,
    Runtime::V6,
    Runtime::V7,
    Runtime::Bsd,
    Runtime::Bsd211,
];
const MOST_INSTRUCTIONS: &str = "50000000";
const RUNTIME: &str = include_str!("runtime.s");

/// Checks one seed's program with and without `-O`. The seed also chooses the library's conventions.
pub fn check(seed: u64, apsim: &Path) -> Result<()> {
    let sample = sample(seed, WIDTHS);
    let runtime = RUNTIMES[seed as usize % RUNTIMES.len()];
    // Code for our own library must suit either kind of `csv`.
    let has_overlay_word = match runtime {
        Runtime::Own => seed.is_multiple_of(2),
        _ => matches!(runtime, Runtime::Bsd | Runtime::Bsd211),
    };
    for optimise in [false, true] {
        let output = build(&sample.source, runtime, has_overlay_word, optimise)
            .and_then(|image| run(&image, apsim));
        let context = || {
            format!(
                "seed {seed}, {runtime:?}, {} -O",
                if optimise { "with" } else { "without" }
            )
        };
        let output = output.with_context(context)?;
        ensure!(
            output == sample.output,
            "{}: {output:?} instead of {:?}",
            context(),
            sample.output
        );
    }
    Ok(())
}

fn build(
    source: &str,
    runtime: Runtime,
    has_overlay_word: bool,
    optimise: bool,
) -> Result<Vec<u8>> {
    let mut tools = Pdp11Toolchain::new(Universe::named("v7")?, None);
    tools.compiler.target = Box::new(Pdp11 {
        runtime,
        overlays: runtime == Runtime::Bsd211,
    });
    tools.compiler.code.optimise = optimise;
    tools.compiler.shows_warnings = false;
    let mut messages = String::new();
    let assembly = tools
        .compiler
        .compile("random.c".as_ref(), source.as_bytes(), &mut messages);
    let program = tools.assemble(
        "random.s",
        assembly.map_err(|_| anyhow!(messages))?.as_bytes(),
    )?;
    let (overlay, arithmetic) = (u8::from(has_overlay_word), LONG_ARITHMETIC.concat());
    let library = format!("overlay = {overlay}\n{RUNTIME}{arithmetic}");
    let library = tools.assemble("runtime.s", library.as_bytes())?;
    let inputs = [
        Input::file("runtime.o", &library),
        Input::file("random.o", &program),
    ];
    let linked = oldiron_ld::link(&inputs, &tools.linker)?;
    ensure!(linked.complete, "{:?}", linked.warnings);
    Ok(linked.bytes)
}

fn run(image: &[u8], apsim: &Path) -> Result<String> {
    use std::os::unix::fs::PermissionsExt;
    let root = tempfile::tempdir()?;
    let program = root.path().join("random");
    std::fs::write(&program, image)?;
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755))?;
    let mut command = Command::new(apsim);
    command.args([
        "-u",
        "v7",
        "--engine",
        "interp",
        "--limit",
        MOST_INSTRUCTIONS,
        "--root",
    ]);
    let done = command
        .arg(root.path())
        .arg("/random")
        .stdin(Stdio::null())
        .output()?;
    ensure!(
        done.status.success(),
        "{}: {}",
        done.status,
        String::from_utf8_lossy(&done.stderr)
    );
    Ok(String::from_utf8_lossy(&done.stdout).into())
}

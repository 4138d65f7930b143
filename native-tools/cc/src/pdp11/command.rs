//! The commands `pdp11-cc` and `pdp11-cpp`.
use super::Pdp11Toolchain;
use crate::{
    driver,
    request::{Operand, Request, Stage},
};
use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;
use oldiron_aout::Magic;
use oldiron_ld::Discard;
use oldiron_universe::{DEFAULT_NAME, Tools, Universe, UnknownUniverse};
use std::{path::PathBuf, process::ExitCode};

const UNKNOWN_UNIVERSE_STATUS: u8 = 8;

const CC_USAGE: &str = "\
usage: pdp11-cc [options] file ...
Compiles .c files, assembles .s files, and links them with any others into a.out.
  -c, -S           stop at objects (.o); at assembly language (.s)
  -E, -P           only preprocess: to the standard output; to .i files, without line markers
  -o FILE          the output
  -O               optimise
  -lNAME, -LDIR    search libNAME.a; look for libraries in DIR
  -n, -i           read-only text (0410); separate instruction and data spaces (0411)
  -s, -x           drop all symbols; drop the local ones
  -p               count calls and write mon.out, for prof
  -V               make objects for overlays, which -Z starts and -Y ends
  -f               use the root's floating-point simulator
  -v               name each step
  --vintage        run the root's own cc in the emulator
";

const CPP_USAGE: &str = "\
usage: pdp11-cpp [options] [input [output]]
Runs the C preprocessor.
  -P               leave out the line markers
";

const COMMON_USAGE: &str = "  -DNAME[=TEXT]    define a macro
  -UNAME           undefine one
  -IDIR            look for headers in DIR
  -C               keep comments in preprocessed text
  -M               list the headers, for make
  -w               show no warnings
  -ansi            where old C and the standard differ, follow the standard
  -traditional     or the old compilers (the default with --sysroot)
  -u, --universe NAME  the release to compile for (default: the root's, $PDP11_UNIVERSE, or bsd29)
  --sysroot ROOT   use a genuine root's headers and libraries
";

/// A command line, understood.
#[derive(Default)]
pub struct Invocation {
    pub request: Request,
    pub universe: Option<&'static Universe>,
    pub root: Option<PathBuf>,
    /// The genuine flags, such as `-n`, that were given.
    pub flags: Vec<String>,
    is_vintage: bool,
}

impl Invocation {
    fn from_command_line() -> Result<Invocation> {
        let mut this = Invocation::default();
        let request = Request::parse(std::env::args_os().skip(1), |option, parser, request| {
            match option {
                "-u" | "--universe" => {
                    this.universe = Some(Universe::named(&parser.value()?.string()?)?)
                }
                "--sysroot" => this.root = Some(parser.value()?.into()),
                "--vintage" => this.is_vintage = true,
                "-n" | "-i" | "-z" | "-R" | "-x" | "-V" | "-f" => this.flags.push(option.into()),
                "-Z" => request.operands.push(Operand::Mark('Z')),
                "-Y" => request.operands.push(Operand::Mark('Y')),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        if let Some(root) = &this.root {
            ensure!(
                root.is_dir(),
                "the root {} is not a directory",
                root.display()
            );
            this.universe = this.universe.or_else(|| Universe::of_root(root));
        }
        let inherited = std::env::var("PDP11_UNIVERSE").ok();
        if let (None, Some(name)) = (this.universe, inherited.filter(|name| !name.is_empty())) {
            this.universe = Some(Universe::named(&name)?);
        }
        Ok(Invocation { request, ..this })
    }

    fn toolchain(&self) -> Result<Pdp11Toolchain> {
        let universe = match &self.root {
            None => self
                .universe
                .map_or_else(|| Universe::named(DEFAULT_NAME), Ok)?,
            Some(root) => self.universe.with_context(|| {
                format!(
                    "cannot tell which release of UNIX {} holds; name it with -u",
                    root.display()
                )
            })?,
        };
        ensure!(
            self.root.is_none()
                || universe.tools >= Tools::Fourth
                || self.request.stage <= Stage::Preprocess,
            "the {}'s own library has another calling convention; use --vintage, or -u {universe} without --sysroot",
            universe.title
        );
        let mut tools = Pdp11Toolchain::new(universe, self.root.clone());
        self.request.configure(&mut tools.compiler);
        tools.library_directories = self.request.library_directories.clone();
        for flag in &self.flags {
            match flag.as_str() {
                "-n" if tools.linker.magic != Magic::Separate => tools.linker.magic = Magic::Pure,
                "-i" | "-z" => tools.linker.magic = Magic::Separate,
                "-x" => tools.linker.discard = Discard::Locals,
                "-V" => tools.allow_overlays(),
                "-f" => tools.simulates_floats = true,
                _ => {}
            }
        }
        // From 2.10BSD on, any object may end up in an overlay: makefiles do not ask for it.
        let is_always_overlaid = self.root.is_some() && universe.tools >= Tools::Bsd210;
        let has_overlays =
            (self.request.operands.iter()).any(|operand| matches!(operand, Operand::Mark(_)));
        if has_overlays || is_always_overlaid && self.request.stage != Stage::Link {
            tools.allow_overlays();
        }
        if self.request.strips {
            tools.linker.discard = Discard::All;
        }
        Ok(tools)
    }
}

fn main(command: &str, usage: &str, run: impl FnOnce(Invocation) -> Result<u8>) -> ExitCode {
    let outcome = Invocation::from_command_line().and_then(|invocation| {
        match invocation.request.answer(command, &[usage, COMMON_USAGE]) {
            Some(text) => driver::print(text.as_bytes()).map(|()| 0),
            None => run(invocation),
        }
    });
    ExitCode::from(outcome.unwrap_or_else(|error| {
        driver::complain(command, &error);
        if error.is::<UnknownUniverse>() {
            UNKNOWN_UNIVERSE_STATUS
        } else {
            1
        }
    }))
}

/// `vintage` runs the genuine compiler, and gives its exit status.
pub fn cc(vintage: fn(&Invocation) -> Result<u8>) -> ExitCode {
    main("pdp11-cc", CC_USAGE, |invocation| {
        if invocation.is_vintage {
            driver::check_output(&invocation.request)?;
            return vintage(&invocation);
        }
        driver::run("pdp11-cc", &invocation.request, &invocation.toolchain()?).map(|()| 0)
    })
}

pub fn cpp() -> ExitCode {
    main("pdp11-cpp", CPP_USAGE, |mut invocation| {
        let request = &mut invocation.request;
        (request.stage, request.prints) = (request.stage.min(Stage::Preprocess), true);
        match request.operands.clone().as_slice() {
            [] => request.operands.push(Operand::File("-".into())),
            [_] => {}
            [_, Operand::File(output)] => {
                request.output = Some(output.clone());
                request.operands.truncate(1);
            }
            _ => bail!("give at most an input and an output; see --help"),
        }
        driver::run("pdp11-cpp", &invocation.request, &invocation.toolchain()?).map(|()| 0)
    })
}

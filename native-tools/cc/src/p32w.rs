//! P32W's toolchain, and the command `p32cc`.
//!
//! ```
//! use oldiron_cc::{Input, Toolchain, p32w::{P32wToolchain, System}};
//!
//! let tools = P32wToolchain::new(System::Unix);
//! let object = tools.object("true.c".as_ref(), b"int main(void) { return 0; }")?;
//! let program = tools.link_objects(&[Input { name: "true.o", bytes: &object }])?;
//! assert!(program.bytes.starts_with(b"w23P"));
//! # anyhow::Ok(())
//! ```
use crate::{Compiler, Input, LinkItem, Toolchain, bundled, driver, request::Request};
use anyhow::{Result, ensure};
use oldiron_c_p32w::{FLOATING_PRINTF, P32w};
use oldiron_libc::P32W;
use oldiron_p32w_tools::{AssemblyOptions, Format, LinkOptions, Linked, assemble, link};
use oldiron_toolkit::files::{self, Permissions};
use std::{path::PathBuf, process::ExitCode};

const RAM: u32 = 0x0010_0000;

const USAGE: &str = "\
usage: p32cc [options] file ...
Compiles .c files, assembles .s files, and links them with any others into a.out.
  --sa             make a ROM image for the bare machine, not a Unix program
  -M FILE          write the linker's map
";

/// What a program is linked to run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Unix,
    /// It is the ROM.
    Bare,
    /// It is loaded at the start of RAM, and its first object starts it. The library is still
    /// searched, for what needs no system call.
    Kernel,
}

pub struct P32wToolchain {
    pub compiler: Compiler,
    pub linker: LinkOptions,
    system: System,
    library_directories: Vec<PathBuf>,
    map: Option<PathBuf>,
}

impl P32wToolchain {
    pub fn new(system: System) -> Self {
        let (format, text, data) = match system {
            System::Unix => (Format::Aout, None, None),
            System::Bare => (Format::Bin, Some(0), Some(RAM)),
            System::Kernel => (Format::Bin, Some(RAM), None),
        };
        P32wToolchain {
            compiler: bundled::compiler(Box::new(P32w), &P32W, &["__P32__"]),
            linker: LinkOptions {
                format,
                text,
                data,
                ..LinkOptions::default()
            },
            system,
            library_directories: Vec::new(),
            map: None,
        }
    }

    /// Links objects and archives with the start-up code and the C library.
    pub fn link_objects<'a>(&self, inputs: &[Input<'a>]) -> Result<Linked<'a>> {
        let start = match self.system {
            System::Unix => Some("crt0.o"),
            System::Bare => Some("bare.o"),
            System::Kernel => None,
        };
        let prints_floats = inputs.iter().any(|input| {
            input.name != "libc.a"
                && memchr::memmem::find(input.bytes, FLOATING_PRINTF.as_bytes()).is_some()
        });
        let own = |name| bundled::own(&P32W, name);
        let mut all = Vec::from_iter(start.map(own).transpose()?);
        all.extend(inputs);
        if !prints_floats {
            all.push(own("nofloat.o")?);
        }
        all.push(own("libc.a")?);
        let linked = link(&all, &self.linker)?;
        ensure!(
            self.system != System::Bare || linked.bytes.len() <= RAM as usize,
            "the program's {} bytes do not fit in the 1 MiB of ROM",
            linked.bytes.len()
        );
        Ok(linked)
    }
}

impl Toolchain for P32wToolchain {
    fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    fn assemble(&self, name: &str, text: &[u8]) -> Result<Vec<u8>> {
        let options = AssemblyOptions {
            relocatable: true,
            listing: false,
        };
        Ok(assemble(name, text, options, &mut |path| files::read(path))?.bytes)
    }

    fn link(&self, items: &[LinkItem], _: &mut String) -> Result<Vec<u8>> {
        bundled::with_inputs(items, &self.library_directories, &P32W, |inputs| {
            let linked = self.link_objects(inputs)?;
            if let Some(path) = &self.map {
                files::write_whole(path, linked.map().as_bytes(), Permissions::DATA)?;
            }
            Ok(linked.bytes)
        })
    }
}

pub fn cc() -> ExitCode {
    let (mut system, mut map) = (System::Unix, None);
    let request = Request::parse(std::env::args_os().skip(1), |option, parser, _| {
        match option {
            "--sa" => system = System::Bare,
            "-M" => map = Some(PathBuf::from(parser.value()?)),
            _ => return Ok(false),
        }
        Ok(true)
    });
    bundled::main("p32cc", USAGE, request, |request| {
        let mut tools = P32wToolchain::new(system);
        if let Some(map) = &map {
            driver::guard_sources(request, map, "-M")?;
        }
        request.configure(&mut tools.compiler);
        tools.library_directories = request.library_directories.clone();
        (tools.linker.strip, tools.map) = (request.strips, map);
        driver::run("p32cc", request, &tools)
    })
}

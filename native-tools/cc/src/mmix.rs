//! MMIX's toolchain, and the command `mmix-cc`.
use crate::{Compiler, LinkItem, Toolchain, bundled, driver, request::Request};
use anyhow::Result;
use oldiron_c_mmix::Mmix;
use oldiron_libc::MMIX;
use oldiron_mmix_tools::{LinkOptions, assemble_object, link};
use std::{path::PathBuf, process::ExitCode};

const USAGE: &str = "\
usage: mmix-cc [options] file ...
Compiles .c files, assembles .s and .mms files, and links them with any others into a.mmo.
  -M               list the headers, for make
";

const MACROS: &[&str] = &["__mmix__", "__MMIX__", "__MMIX_ABI_MMIXWARE__", "__LP64__"];

struct MmixToolchain {
    compiler: Compiler,
    linker: LinkOptions,
    library_directories: Vec<PathBuf>,
}

impl Toolchain for MmixToolchain {
    fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    fn assemble(&self, name: &str, text: &[u8]) -> Result<Vec<u8>> {
        Ok(assemble_object(name, text)?)
    }

    fn link(&self, items: &[LinkItem], _: &mut String) -> Result<Vec<u8>> {
        bundled::with_inputs(items, &self.library_directories, &MMIX, |inputs| {
            let all = [inputs, &[bundled::own(&MMIX, "libc.a")?]].concat();
            Ok(link(&all, &self.linker)?.bytes)
        })
    }

    fn program_name(&self) -> &'static str {
        "a.mmo"
    }
}

pub fn cc() -> ExitCode {
    let request = Request::parse(std::env::args_os().skip(1), |_, _, _| Ok(false));
    bundled::main("mmix-cc", USAGE, request, |request| {
        let mut tools = MmixToolchain {
            compiler: bundled::compiler(Box::new(Mmix), &MMIX, MACROS),
            linker: LinkOptions::default(),
            library_directories: request.library_directories.clone(),
        };
        tools.linker.strip = request.strips;
        request.configure(&mut tools.compiler);
        driver::run("mmix-cc", request, &tools)
    })
}

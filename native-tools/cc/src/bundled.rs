//! What the toolchains that have only our own library share.
use crate::{
    Compiler, Definition, Input, LinkItem, driver,
    request::{Operand, Request},
};
use anyhow::{Context, Result, bail, ensure};
use oldiron_c_ir::Target;
use oldiron_libc::Bundle;
use oldiron_toolkit::files;
use std::{borrow::Cow, path::PathBuf, process::ExitCode};

const COMMON_USAGE: &str = "  -c, -S           stop at objects (.o); at assembly language (.s)
  -E, -P           only preprocess: to the standard output; to .i files, without line markers
  -o FILE          the output
  -O0              keep every variable in memory
  -DNAME[=TEXT]    define a macro
  -UNAME           undefine one
  -IDIR            look for headers in DIR
  -lNAME, -LDIR    search libNAME.a; look for libraries in DIR
  -s               drop the symbols
  -v, -w           name each step; show no warnings
  -ansi            where old C and the standard differ, follow the standard
  -traditional     or the old compilers
";

/// It optimises, and knows the bundle's headers and the `macros`.
pub fn compiler(target: Box<dyn Target>, bundle: &Bundle, macros: &[&str]) -> Compiler {
    let mut compiler = Compiler::new(target);
    compiler.add_headers(bundle.headers);
    (compiler.code.optimise, compiler.dialect.knows_library) = (true, true);
    let define = |&name: &&str| Definition::Define(name.into());
    compiler.preprocessor.definitions = macros.iter().map(define).collect();
    compiler
}

pub fn own(bundle: &Bundle, name: &'static str) -> Result<Input<'static>> {
    let bytes = (bundle.file(name)).with_context(|| format!("the library has no {name}"))?;
    Ok(Input { name, bytes })
}

/// Reads the operands of a link, and lends them to `link`.
pub fn with_inputs<T>(
    items: &[LinkItem],
    directories: &[PathBuf],
    bundle: &Bundle,
    link: impl FnOnce(&[Input]) -> Result<T>,
) -> Result<T> {
    let read = |path: &PathBuf| Ok((path.display().to_string(), Cow::from(files::read(path)?)));
    let loaded = items.iter().map(|item| match item {
        LinkItem::Object(name, bytes) => Ok((name.clone(), bytes.into())),
        LinkItem::Other(Operand::File(path)) => read(path),
        LinkItem::Other(Operand::Library(name)) => {
            let file = format!("lib{name}.a");
            let mut paths = directories.iter().map(|directory| directory.join(&file));
            match (paths.find(|path| path.exists()), bundle.file(&file)) {
                (Some(path), _) => read(&path),
                (None, Some(bytes)) => Ok((file, bytes.into())),
                (None, None) => bail!("cannot find {file}; name its directory with -L"),
            }
        }
        LinkItem::Other(Operand::Mark(letter)) => bail!("this linker has no -{letter}"),
    });
    let loaded = loaded.collect::<Result<Vec<_>>>()?;
    let inputs = loaded.iter().map(|(name, bytes)| Input { name, bytes });
    link(&inputs.collect::<Vec<_>>())
}

/// Answers `--help` and `--version`, or else calls `run`.
pub fn main(
    command: &str,
    usage: &str,
    request: Result<Request>,
    run: impl FnOnce(&Request) -> Result<()>,
) -> ExitCode {
    let outcome = request.and_then(|request| {
        ensure!(
            !request.profiles,
            "-p is for the PDP-11; the emulator's --profile needs no help from the compiler"
        );
        match request.answer(command, &[usage, COMMON_USAGE]) {
            Some(text) => driver::print(text.as_bytes()),
            None => run(&request),
        }
    });
    let complain = |error: &_| driver::complain(command, error);
    (outcome.inspect_err(complain)).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

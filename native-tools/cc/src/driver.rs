//! Takes each file through the passes that a request asks for.
use crate::{
    LinkItem, Reported, Toolchain, in_parallel,
    request::{Operand, Request, Stage},
};
use anyhow::{Context, Result, ensure};
use oldiron_binutils::files::{Permissions, refuse_to_overwrite, write_whole};
use oldiron_cpp::read_limited;
use std::{
    collections::HashSet,
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    C,
    Assembly,
    /// A `.S` file, which is preprocessed first.
    MacroAssembly,
}

struct Driver<'a> {
    command: &'a str,
    request: &'a Request,
    tools: &'a dyn Toolchain,
}

/// Does what `request` asks. `command` is the name under which to complain.
pub fn run(command: &str, request: &Request, tools: &dyn Toolchain) -> Result<()> {
    let driver = Driver {
        command,
        request,
        tools,
    };
    let sources: Vec<_> = (request.files())
        .filter_map(|path| Some((path.as_path(), driver.language(path)?)))
        .collect();
    driver.check(&sources)?;
    let outcomes = in_parallel(&sources, |&(path, language)| {
        let mut messages = String::new();
        (driver.process(path, language, &mut messages), messages)
    })?;
    let mut products = Vec::new();
    for (product, messages) in outcomes {
        say(&messages);
        match product {
            Ok(bytes) => products.push(bytes),
            Err(error) => complain(command, &error),
        }
    }
    ensure!(products.len() == sources.len(), Reported);
    match (request.stage, &request.output) {
        (Stage::Link, _) => driver.link(products),
        (_, Some(path)) if request.prints && !is_standard_stream(path) => {
            write_whole(path, &products.concat(), Permissions::DATA)
        }
        _ => print(&products.concat()),
    }
}

pub(crate) fn check_output(request: &Request) -> Result<()> {
    ensure!(!request.operands.is_empty(), "no input files");
    (request.output.iter()).try_for_each(|output| guard_sources(request, output, "-o"))
}

/// Guards against a slip such as `-o prog.c prog`.
pub(crate) fn guard_sources(request: &Request, output: &Path, option: &str) -> Result<()> {
    let is_source = output
        .extension()
        .is_some_and(|extension| extension == "c" || extension == "h");
    ensure!(
        !is_source || request.stage <= Stage::Preprocess,
        "{option} would overwrite {}, which is named like a source",
        output.display()
    );
    refuse_to_overwrite(output, request.files())
}

/// With nowhere left to complain to, the exit status has to do.
fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn complain(command: &str, error: &anyhow::Error) {
    if !error.is::<Reported>() {
        say(&format!("{command}: {error:#}\n"));
    }
}

pub fn print(bytes: &[u8]) -> Result<()> {
    match io::stdout()
        .write_all(bytes)
        .and_then(|()| io::stdout().flush())
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(Reported.into()),
        outcome => outcome.context("standard output"),
    }
}

fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The name of a source's product, in the working directory.
fn product_name(source: &Path, extension: &str) -> PathBuf {
    Path::new(source.file_name().unwrap_or_default()).with_extension(extension)
}

impl Driver<'_> {
    /// `None` for a file that goes to the linker.
    fn language(&self, path: &Path) -> Option<Language> {
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if self.request.stage <= Stage::Preprocess || is_standard_stream(path) => {
                Some(Language::C)
            }
            Some("c" | "C" | "i") => Some(Language::C),
            Some("s" | "mms") if self.request.stage > Stage::Compile => Some(Language::Assembly),
            Some("S") if self.request.stage > Stage::Compile => Some(Language::MacroAssembly),
            _ => None,
        }
    }

    /// The file of its own that a source's product goes to, if any.
    fn destination(&self, source: &Path) -> Option<PathBuf> {
        let extension = match self.request.stage {
            Stage::Preprocess if !self.request.prints => "i",
            Stage::Compile => "s",
            Stage::Assemble => "o",
            _ => return None,
        };
        let path = (self.request.output.clone()).unwrap_or_else(|| product_name(source, extension));
        Some(path).filter(|path| !is_standard_stream(path))
    }

    /// Refuses, before any work, what would lose a file.
    fn check(&self, sources: &[(&Path, Language)]) -> Result<()> {
        let request = self.request;
        check_output(request)?;
        let mut seen = HashSet::new();
        for (source, _) in sources {
            if let Some(path) = self.destination(source) {
                refuse_to_overwrite(&path, [source])?;
                ensure!(
                    seen.insert(path.clone()),
                    "several sources would be written to {}",
                    path.display()
                );
            }
        }
        ensure!(
            request.stage == Stage::Link || !sources.is_empty(),
            "no sources; the name of a C file ends in .c"
        );
        for path in request.files().filter(|_| request.stage != Stage::Link) {
            if self.language(path).is_none() {
                say(&format!(
                    "{}: warning: {} is not a source for this step\n",
                    self.command,
                    path.display()
                ));
            }
        }
        Ok(())
    }

    fn trace(&self, messages: &mut String, step: &str, path: &Path) {
        if self.request.is_verbose {
            *messages += &format!("{}: {step} {}\n", self.command, path.display());
        }
    }

    /// Writes the product to its file, or else returns it.
    fn process(&self, path: &Path, language: Language, messages: &mut String) -> Result<Vec<u8>> {
        let (name, text) = match is_standard_stream(path) {
            true => (Path::new("<stdin>"), read_limited(io::stdin())),
            false => (path, File::open(path).and_then(read_limited)),
        };
        let text = text.with_context(|| name.display().to_string())?;
        let product = self.translate(name, language, text, messages)?;
        let Some(destination) = self.destination(path) else {
            return Ok(product);
        };
        self.trace(messages, "write", &destination);
        write_whole(&destination, &product, Permissions::DATA)?;
        Ok(Vec::new())
    }

    fn translate(
        &self,
        path: &Path,
        language: Language,
        text: Vec<u8>,
        messages: &mut String,
    ) -> Result<Vec<u8>> {
        let (compiler, stage) = (self.tools.compiler(), self.request.stage);
        if language != Language::Assembly {
            self.trace(messages, "preprocess", path);
        }
        let assembly = match language {
            _ if stage == Stage::Dependencies => {
                let (unit, object) = (
                    compiler.preprocess(path, &text, messages)?,
                    product_name(path, "o"),
                );
                let rule = |file: &Path| format!("{}: {}\n", object.display(), file.display());
                return Ok(unit
                    .dependencies()
                    .map(rule)
                    .collect::<String>()
                    .into_bytes());
            }
            _ if stage == Stage::Preprocess => {
                return Ok(compiler
                    .preprocess(path, &text, messages)?
                    .text(!self.request.omits_markers));
            }
            Language::C => {
                self.trace(messages, "compile", path);
                compiler.compile(path, &text, messages)?.into_bytes()
            }
            Language::MacroAssembly => compiler.preprocess(path, &text, messages)?.text(false),
            Language::Assembly => text,
        };
        if stage == Stage::Compile {
            return Ok(assembly);
        }
        let name = if language == Language::C {
            &path.with_extension("s")
        } else {
            path
        };
        self.trace(messages, "assemble", name);
        self.tools.assemble(&name.to_string_lossy(), &assembly)
    }

    fn link(&self, objects: Vec<Vec<u8>>) -> Result<()> {
        let mut objects = objects.into_iter();
        let items = self.request.operands.iter().map(|operand| match operand {
            Operand::File(path) if self.language(path).is_some() => {
                let name = product_name(path, "o").display().to_string();
                LinkItem::Object(name, objects.next().unwrap_or_default())
            }
            other => LinkItem::Other(other),
        });
        let items: Vec<_> = items.collect();
        let usual = Path::new(self.tools.program_name());
        let output = self.request.output.as_deref().unwrap_or(usual);
        refuse_to_overwrite(output, self.request.files())?;
        let mut messages = String::new();
        self.trace(&mut messages, "link", output);
        let program = self.tools.link(&items, &mut messages);
        say(&messages);
        write_whole(output, &program?, Permissions::PROGRAM)
    }
}

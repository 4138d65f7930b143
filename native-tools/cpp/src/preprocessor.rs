//! The preprocessor's state, and the stack of files that it reads.
use crate::{
    Definition, Diagnostics, Fatal, Kind, Name, Names, Options, Position, Sources, Style, Token,
    Unit,
    define::Macro,
    directive::Conditional,
    lexer::Lexer,
    name::{self, SIGNIFICANT},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    io::ErrorKind,
    mem,
    path::{Path, PathBuf},
    rc::Rc,
};

const DEEPEST_INCLUDE: usize = 200;
const MOST_INCLUDES: usize = 50_000;
const MOST_TEXT: usize = 128 << 20;
/// Macros may make this many tokens, and more in proportion to the text that uses them.
const EXPANSION_ALLOWANCE: usize = 4_000_000;
const EXPANSION_PER_BYTE: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct MacroSlot {
    pub definition: Option<Rc<Macro>>,
    pub is_expanding: bool,
}

pub(crate) struct Preprocessor<'a> {
    pub options: &'a Options,
    pub names: Names,
    pub sources: Sources,
    pub diagnostics: Diagnostics,
    pub lexer: Lexer,
    pub conditionals: Vec<Conditional>,
    /// The files that include the present one, each with its open conditionals.
    includers: Vec<(Lexer, Vec<Conditional>)>,
    loaded: FxHashMap<PathBuf, Position>,
    /// Where the files that said `#pragma once` start.
    pub read_once: FxHashSet<u32>,
    includes: usize,
    text_read: usize,
    /// Indexed by name.
    pub macros: Vec<MacroSlot>,
    /// Macros by their significant characters, where names are short.
    pub namesakes: FxHashMap<[u8; SIGNIFICANT], Name>,
    /// Tokens to read before the lexer's, last first.
    pub pending: Vec<Token>,
    /// The spacing of a macro's name, owed to the first token that follows its replacement.
    pub owed_spacing: Option<Token>,
    pub allowance: usize,
    pub depth: usize,
}

/// Preprocesses `text`, which is the content of `path`.
pub fn preprocess(path: &Path, text: &[u8], options: &Options) -> Unit {
    let mut preprocessor = Preprocessor {
        options,
        names: Names::default(),
        sources: Sources::default(),
        diagnostics: Diagnostics::default(),
        lexer: Lexer::new(Rc::new([b'\n']), 0),
        conditionals: Vec::new(),
        includers: Vec::new(),
        loaded: FxHashMap::default(),
        read_once: FxHashSet::default(),
        includes: 0,
        text_read: 0,
        macros: Vec::new(),
        namesakes: FxHashMap::default(),
        pending: Vec::new(),
        owed_spacing: None,
        allowance: EXPANSION_ALLOWANCE,
        depth: 0,
    };
    let mut tokens = Vec::with_capacity(text.len() / 2);
    if preprocessor.run(path, text, &mut tokens).is_err() {
        tokens.clear();
    }
    let end = tokens.last().map(|last| last.position);
    tokens.push(Token::end(end.unwrap_or_default()));
    Unit {
        tokens,
        names: preprocessor.names,
        sources: preprocessor.sources,
        diagnostics: preprocessor.diagnostics,
    }
}

impl Preprocessor<'_> {
    fn run(&mut self, path: &Path, text: &[u8], tokens: &mut Vec<Token>) -> Result<(), Fatal> {
        let main = self.load(path, text)?;
        self.enter(main);
        self.includers.clear();
        self.define_special(name::THIS_FILE, Macro::File);
        self.define_special(name::THIS_LINE, Macro::Line);
        let prelude = self.load(
            Path::new("<command line>"),
            prelude(self.options).as_bytes(),
        )?;
        self.enter(prelude);
        self.expand_to_end(tokens)
    }

    fn load(&mut self, path: &Path, text: &[u8]) -> Result<Position, Fatal> {
        let trigraphs = self.options.style != Style::Traditional;
        let start = Position(self.sources.add(path, text, trigraphs).start);
        if memchr::memchr(0, &text[..text.len().min(16)]).is_some() {
            let message = "this file is binary or UTF-16; save it as ASCII or UTF-8";
            return Err(self.diagnostics.error(start, message));
        }
        self.allowance += EXPANSION_PER_BYTE * text.len();
        self.loaded.insert(path.to_owned(), start);
        Ok(start)
    }

    fn enter(&mut self, start: Position) {
        let text = self.sources.holding(start).text.clone();
        self.text_read += text.len();
        let mut lexer = Lexer::new(text, start.0);
        lexer.keep_comments = self.options.keep_comments;
        let includer = mem::replace(&mut self.lexer, lexer);
        (self.includers).push((includer, mem::take(&mut self.conditionals)));
    }

    /// The next token of the files, with directives obeyed.
    #[inline]
    pub fn next_from_files(&mut self) -> Result<Token, Fatal> {
        loop {
            let token = self.lexer.next(&mut self.names);
            if token.name == name::HASH && token.starts_line {
                self.directive()?;
            } else if token.kind != Kind::End || !self.leave_file() {
                return Ok(token);
            }
        }
    }

    fn leave_file(&mut self) -> bool {
        if let Some(position) = self.lexer.open_comment.take() {
            self.diagnostics.error(position, "this comment never ends");
        }
        for open in self.conditionals.drain(..) {
            (self.diagnostics).error(open.position, "this conditional has no #endif");
        }
        let Some(includer) = self.includers.pop() else {
            return false;
        };
        (self.lexer, self.conditionals) = includer;
        true
    }

    /// Starts to read the header called `name`.
    pub fn include(&mut self, name: &Path, is_quoted: bool, at: Position) -> Result<(), Fatal> {
        self.includes += 1;
        if self.includers.len() >= DEEPEST_INCLUDE {
            let message = format!(
                "#include is nested more than {DEEPEST_INCLUDE} deep; does {} include itself?",
                name.display()
            );
            return Err(self.diagnostics.error(at, message));
        }
        if self.includes > MOST_INCLUDES || self.text_read > MOST_TEXT {
            let message =
                format!("#include has passed its limit of {MOST_INCLUDES} files or 128 MiB");
            return Err(self.diagnostics.error(at, message));
        }
        let start = self.find(name, is_quoted, at)?;
        if !self.read_once.contains(&start.0) {
            self.enter(start);
        }
        Ok(())
    }

    fn find(&mut self, name: &Path, is_quoted: bool, at: Position) -> Result<Position, Fatal> {
        let options = self.options;
        let in_root = (options.files.root.as_ref())
            .and_then(|root| Some(root.join(name.strip_prefix("/").ok()?)));
        let beside = is_quoted.then(|| self.sources.holding(at).path.with_file_name("").join(name));
        let searched = (options.include_directories.iter()).map(|directory| directory.join(name));
        for path in in_root.into_iter().chain(beside).chain(searched) {
            if let Some(&start) = self.loaded.get(&path) {
                return Ok(start);
            }
            match options.files.read(&path) {
                Ok(text) => return self.load(&path, &text),
                Err(error)
                    if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) => {}
                Err(error) => {
                    let message = format!("cannot read {}: {error}", path.display());
                    return Err(self.diagnostics.error(at, message));
                }
            }
        }
        let message = format!("cannot find the include file {}", name.display());
        Err(self.diagnostics.error(at, message))
    }
}

/// The directives that stand for the predefined macros and the command line.
fn prelude(options: &Options) -> String {
    let mut text = date_and_time(options.time);
    if options.style != Style::Traditional {
        text += "#define __STDC__ 1\n";
    }
    if options.style != Style::Traditional {
        text += &options.predefined;
    }
    for definition in &options.definitions {
        let (Definition::Define(given) | Definition::Undefine(given)) = definition;
        let given = given.replace(['\n', '\r'], " ");
        let (head, body) = given.split_once('=').unwrap_or((&given, "1"));
        text.extend(["#undef ", head, "\n"]);
        if matches!(definition, Definition::Define(_)) {
            text.extend(["#define ", head, " ", body, "\n\n"]);
        }
    }
    text
}

fn date_and_time(seconds: u64) -> String {
    const MONTHS: &str = "JanFebMarAprMayJunJulAugSepOctNovDec";
    // The library's form is 2026-01-02T03:04:05Z, and stops at the year 9999.
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds.min(1 << 37));
    let text = humantime::format_rfc3339_seconds(time).to_string();
    let number = |at: usize| text[at..at + 2].parse().unwrap_or(1usize);
    let (year, month, day) = (&text[..4], &MONTHS[3 * (number(5) - 1)..][..3], number(8));
    let clock = &text[11..19];
    format!("#define __DATE__ \"{month} {day:2} {year}\"\n#define __TIME__ \"{clock}\"\n")
}

//! The parser's state, its cursor over the tokens, and recovery from errors.
use crate::{
    Dialect,
    globals::Globals,
    scope::{Meaning, Scopes},
    statement::Body,
    tree::Tree,
    types::{Member, Type, Types},
};
use oldiron_c_ir::{Layout, Module, SymbolId};
use oldiron_cpp::{Diagnostics, Fatal, Kind, Name, Names, Position, Style, Token, Unit, name::*};
use rustc_hash::FxHashMap;

pub const DEEPEST: usize = 1000;
const MOST_REPEATED: u64 = 1 << 22;
const MOST_NAMESAKES: usize = 16;

pub type Parsed<T> = Result<T, Fatal>;

pub struct Parser<'a> {
    tokens: &'a [Token],
    pub at: usize,
    pub depth: usize,
    /// How many values the file's ranges have stood for.
    repeated: u64,
    /// How many bytes the file's initialisers have filled.
    pub initialised: usize,
    /// How many lists of parameters are being read.
    pub open_prototypes: usize,
    /// A limit has been passed, and the rest of the file is not looked at.
    has_given_up: bool,
    pub names: &'a Names,
    diagnostics: &'a mut Diagnostics,
    pub layout: &'a Layout,
    pub dialect: Dialect,
    pub types: Types<'a>,
    pub tree: Tree,
    pub ordinary: Scopes<Meaning>,
    /// Indices of records.
    pub tags: Scopes<usize>,
    pub enumerations: Scopes<Type>,
    /// In old C a member can be applied to anything. `None` if it has several meanings.
    pub any_member: FxHashMap<Name, Option<Member>>,
    /// The long names, by their significant characters.
    namesakes: FxHashMap<[u8; SIGNIFICANT], Vec<Name>>,
    pub globals: Globals,
    pub body: Body<'a>,
}

impl<'a> Parser<'a> {
    pub fn new(unit: &'a mut Unit, layout: &'a Layout, dialect: Dialect) -> Self {
        let names = &unit.names;
        let mut namesakes = FxHashMap::<_, Vec<_>>::default();
        for name in names.all().filter(|_| dialect.short_identifiers) {
            if let Some(start @ [b'A'..=b'z', ..]) = names.significant(name) {
                namesakes.entry(start).or_default().push(name);
            }
        }
        Parser {
            tokens: &unit.tokens,
            at: 0,
            depth: 0,
            repeated: 0,
            initialised: 0,
            open_prototypes: 0,
            has_given_up: false,
            names,
            diagnostics: &mut unit.diagnostics,
            layout,
            dialect,
            types: Types::new(layout),
            tree: Tree::default(),
            ordinary: Scopes::new(names.all().len()),
            tags: Scopes::new(names.all().len()),
            enumerations: Scopes::new(names.all().len()),
            any_member: FxHashMap::default(),
            namesakes,
            globals: Globals::default(),
            body: Body::new(layout, SymbolId(0), None),
        }
    }

    pub fn translation_unit(mut self) -> Module {
        while !self.is_at_end() {
            self.recovering(Self::external_declaration);
            self.tree.clear();
        }
        self.finish_module()
    }

    pub fn peek(&self) -> Token {
        self.tokens[self.at]
    }

    pub fn peek_at(&self, distance: usize) -> Token {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    /// The spelling of the token before the one at `distance`.
    pub fn name_before(&self, distance: usize) -> Name {
        self.tokens[(self.at + distance)
            .saturating_sub(1)
            .min(self.tokens.len() - 1)]
        .name
    }

    pub fn take(&mut self) -> Token {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    pub fn is(&self, name: Name) -> bool {
        self.peek().name == name
    }

    pub fn eat(&mut self, name: Name) -> bool {
        let found = self.is(name);
        // Not `at += usize::from(found)`: rustc 1.95 drops a comparison with a constant that is
        // both branched on and used as a number.
        if found {
            self.at += 1;
        }
        found
    }

    pub fn is_at_end(&self) -> bool {
        self.is(EMPTY) || self.has_given_up || self.diagnostics.is_full()
    }

    pub fn expect(&mut self, name: Name) -> Parsed<()> {
        match self.eat(name) {
            true => Ok(()),
            false => Err(self.expected(&format!("'{}'", self.names.text(name)))),
        }
    }

    /// A missing `;` is reported after the token that it should follow, and is then assumed if a
    /// statement or a declaration seems to come next.
    pub fn expect_semicolon(&mut self) -> Parsed<()> {
        if self.eat(SEMICOLON) {
            return Ok(());
        }
        if self.peek().kind != Kind::Word && !self.is(CLOSE_BRACE) {
            return self.expect(SEMICOLON);
        }
        let last = self.tokens[self.at - 1];
        self.error(
            last.position,
            format!("expected ';' after {}", self.quoted(last.name)),
        );
        Ok(())
    }

    pub fn expected(&mut self, what: &str) -> Fatal {
        let token = self.peek();
        let message = match (token.kind, self.names.bytes(token.name)) {
            (Kind::End, _) => format!("expected {what} at the end of the file"),
            (Kind::Stray, b"\"" | b"'") => "this quote is not closed on its line".to_owned(),
            (Kind::Stray, &[byte @ 0x80..=0xff]) => {
                format!("stray byte \\{byte:o}: only strings and comments may hold non-ASCII text")
            }
            (Kind::Stray, text) => format!("stray '{}' in the program", text.escape_ascii()),
            _ => format!("expected {what} before {}", self.quoted(token.name)),
        };
        self.error(token.position, message)
    }

    pub fn is_identifier(token: Token) -> bool {
        token.kind == Kind::Word && (!token.name.is_keyword() || token.name.is_late_keyword())
    }

    pub fn identifier(&mut self) -> Parsed<Token> {
        match Self::is_identifier(self.peek()) {
            true => Ok(self.take()),
            false => Err(self.expected("a name")),
        }
    }

    /// Looks `name` up, and failing that the names that the old compilers took for the same.
    pub fn by_name<T>(&self, name: Name, find: impl Fn(Name) -> Option<T>) -> Option<T> {
        find(name).or_else(|| {
            let alike = self.namesakes.get(&self.names.significant(name)?)?;
            alike
                .iter()
                .take(MOST_NAMESAKES)
                .find_map(|&name| find(name))
        })
    }

    pub fn quoted(&self, name: Name) -> String {
        format!("'{:.60}'", self.names.text(name))
    }

    pub fn described(&self, ty: Type) -> String {
        format!("'{}'", self.types.describe(ty, self.names))
    }

    pub fn error(&mut self, position: Position, message: impl Into<String>) -> Fatal {
        if self.has_given_up {
            return Fatal;
        }
        self.diagnostics.error(position, message)
    }

    pub fn give_up(&mut self, position: Position, message: String) -> Fatal {
        self.error(position, message);
        self.has_given_up = true;
        Fatal
    }

    pub fn warn(&mut self, position: Position, message: impl Into<String>) {
        self.diagnostics.warning(position, message);
    }

    pub fn is_traditional(&self) -> bool {
        self.dialect.style == Style::Traditional
    }

    /// Notes something that old C allows and the standard does not.
    pub fn old_habit(&mut self, position: Position, message: impl FnOnce(&Self) -> String) {
        match self.dialect.style {
            Style::Traditional => {}
            Style::Mixed => self.warn(position, message(self)),
            Style::Standard => _ = self.error(position, message(self)),
        }
    }

    /// Every recursion of the parser passes through here.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEEPEST {
            let message = format!("nesting is more than {DEEPEST} deep");
            return Err(self.give_up(self.peek().position, message));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// A range is short to write and long to hold, so a file's are limited together.
    pub fn count_repeats(&mut self, count: u64, position: Position) -> Parsed<()> {
        self.repeated = self.repeated.saturating_add(count);
        if self.repeated > MOST_REPEATED {
            let message = format!("the ranges in this file have more than {MOST_REPEATED} values");
            return Err(self.give_up(position, message));
        }
        Ok(())
    }

    pub fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.ordinary.enter();
        self.tags.enter();
        self.enumerations.enter();
        let result = parse(self);
        self.ordinary.leave();
        self.tags.leave();
        self.enumerations.leave();
        result
    }

    /// Parses a statement or a declaration. After an error, moves on to the next.
    pub fn recovering(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<()>) {
        let start = self.at;
        if parse(self).is_ok() || self.is_at_end() {
            return;
        }
        let failed_at = std::mem::replace(&mut self.at, start);
        let (mut braces, mut is_in_for) = (0usize, false);
        while !self.is_at_end() {
            if self.is(CLOSE_BRACE) && braces == 0 && self.at > start {
                return;
            }
            let name = self.take().name;
            match name {
                FOR if braces == 0 => is_in_for = true,
                CLOSE_PAREN => is_in_for = false,
                OPEN_BRACE => braces += 1,
                CLOSE_BRACE => braces = braces.saturating_sub(1),
                _ => {}
            }
            let ends = matches!(name, SEMICOLON | CLOSE_BRACE) && braces == 0 && !is_in_for;
            let goes_on = self.is(ELSE) || name == CLOSE_BRACE && self.is(COMMA);
            if ends && !goes_on && self.at >= failed_at {
                return;
            }
        }
    }
}

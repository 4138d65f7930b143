//! Interned spellings. Punctuators and keywords have fixed numbers, so they serve as patterns.
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::{borrow::Cow, hash::BuildHasher, ops::Range};

/// How many characters of a name the old compilers looked at.
pub const SIGNIFICANT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);

impl Name {
    /// Names are numbered densely, so a table of them is a vector.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_keyword(self) -> bool {
        (AUTO..=RESTRICT).contains(&self)
    }

    /// Keywords that came after the old compilers, whose programs use them as names.
    pub fn is_late_keyword(self) -> bool {
        (VOID..=RESTRICT).contains(&self)
    }
}

macro_rules! fixed_names {
    ($($constant:ident $spelling:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($constant),* }
        $(pub const $constant: Name = Name(Number::$constant as u32);)*
        const FIXED: &[&str] = &[$($spelling),*];
    };
}

fixed_names! {
    EMPTY ""
    OPEN_PAREN "(" CLOSE_PAREN ")" OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_BRACE "{" CLOSE_BRACE "}"
    COMMA "," SEMICOLON ";" COLON ":" QUESTION "?" DOT "." ELLIPSIS "..." ARROW "->"
    HASH "#" PASTE "##" TILDE "~" NOT "!" INCREMENT "++" DECREMENT "--" AND_AND "&&" OR_OR "||"
    EQUAL "==" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">="
    PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%" AMPERSAND "&" BAR "|" CARET "^"
    SHIFT_LEFT "<<" SHIFT_RIGHT ">>" ASSIGN "="
    PLUS_ASSIGN "+=" MINUS_ASSIGN "-=" STAR_ASSIGN "*=" SLASH_ASSIGN "/=" PERCENT_ASSIGN "%="
    AMPERSAND_ASSIGN "&=" BAR_ASSIGN "|=" CARET_ASSIGN "^="
    SHIFT_LEFT_ASSIGN "<<=" SHIFT_RIGHT_ASSIGN ">>="

    AUTO "auto" BREAK "break" CASE "case" CHAR "char" CONTINUE "continue" DEFAULT "default" DO "do"
    DOUBLE "double" ELSE "else" EXTERN "extern" FLOAT "float" FOR "for" GOTO "goto" IF "if"
    INT "int" LONG "long" REGISTER "register" RETURN "return" SHORT "short" SIZEOF "sizeof"
    STATIC "static" STRUCT "struct" SWITCH "switch" TYPEDEF "typedef" UNION "union"
    UNSIGNED "unsigned" WHILE "while" BOOL "_Bool"
    VOID "void" ENUM "enum" CONST "const" VOLATILE "volatile" SIGNED "signed" INLINE "inline"
    RESTRICT "restrict"

    DEFINE "define" UNDEF "undef" INCLUDE "include" IFDEF "ifdef" IFNDEF "ifndef" ELIF "elif"
    ENDIF "endif" LINE "line" ERROR "error" WARNING "warning" PRAGMA "pragma" IDENT "ident"
    ONCE "once" DEFINED "defined" VA_ARGS "__VA_ARGS__" THIS_FILE "__FILE__" THIS_LINE "__LINE__"
    THIS_FUNCTION "__func__" ASM "asm" MAIN "main" ZERO "0" ONE "1"
    BUILTIN_VA_START "__builtin_va_start" BUILTIN_VA_ARG "__builtin_va_arg"
    BUILTIN_CONSTANT_P "__builtin_constant_p" ALIGNOF "_Alignof" STATIC_ASSERT "_Static_assert"
    TYPEOF "typeof" GNU_TYPEOF "__typeof" GNU_TYPEOF_ "__typeof__"

    GNU_CONST "__const" GNU_CONST_ "__const__" GNU_VOLATILE "__volatile" GNU_VOLATILE_ "__volatile__"
    GNU_SIGNED "__signed" GNU_SIGNED_ "__signed__" GNU_INLINE "__inline" GNU_INLINE_ "__inline__"
    GNU_RESTRICT "__restrict" GNU_RESTRICT_ "__restrict__" GNU_ASM "__asm" GNU_ASM_ "__asm__"
    GNU_ALIGNOF "__alignof" GNU_ALIGNOF_ "__alignof__" GNU_FUNCTION "__FUNCTION__"
    GNU_PRETTY_FUNCTION "__PRETTY_FUNCTION__" ATTRIBUTE "__attribute" ATTRIBUTE_ "__attribute__"
    EXTENSION "__extension__" NORETURN "_Noreturn"
}

/// How tightly a binary operator binds; 0 for any other name.
pub fn precedence(operator: Name) -> u8 {
    match operator {
        STAR | SLASH | PERCENT => 10,
        PLUS | MINUS => 9,
        SHIFT_LEFT | SHIFT_RIGHT => 8,
        LESS | LESS_EQUAL | GREATER | GREATER_EQUAL => 7,
        EQUAL | NOT_EQUAL => 6,
        AMPERSAND => 5,
        CARET => 4,
        BAR => 3,
        AND_AND => 2,
        OR_OR => 1,
        _ => 0,
    }
}

pub struct Names {
    text: Vec<u8>,
    spans: Vec<Range<u32>>,
    table: HashTable<Name>,
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Names {
            text: Vec::with_capacity(8192),
            spans: Vec::with_capacity(896),
            table: HashTable::with_capacity(896),
        };
        for spelling in FIXED {
            names.intern(spelling.as_bytes());
        }
        names
    }
}

impl Names {
    pub fn intern(&mut self, spelling: &[u8]) -> Name {
        let Names { text, spans, table } = self;
        let hash = FxBuildHasher.hash_one(spelling);
        if let Some(&name) = table.find(hash, |&name| slice(text, spans, name) == spelling) {
            return name;
        }
        let name = Name(spans.len() as u32);
        let start = text.len() as u32;
        text.extend_from_slice(spelling);
        spans.push(start..text.len() as u32);
        table.insert_unique(hash, name, |&name| {
            FxBuildHasher.hash_one(slice(text, spans, name))
        });
        name
    }

    pub fn bytes(&self, name: Name) -> &[u8] {
        slice(&self.text, &self.spans, name)
    }

    pub fn significant(&self, name: Name) -> Option<[u8; SIGNIFICANT]> {
        self.bytes(name).first_chunk().copied()
    }

    pub fn text(&self, name: Name) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(name))
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Name> + use<> {
        (0..self.spans.len() as u32).map(Name)
    }
}

fn slice<'a>(text: &'a [u8], spans: &[Range<u32>], name: Name) -> &'a [u8] {
    let span = &spans[name.index()];
    &text[span.start as usize..span.end as usize]
}

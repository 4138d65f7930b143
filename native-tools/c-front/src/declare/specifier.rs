//! Storage classes, qualifiers and the names of types.
use crate::{
    parser::{Parsed, Parser},
    scope::Meaning,
    types::{Qualifiers, Type},
};
use oldiron_cpp::{Kind, Name, Style, name::*};

#[derive(Clone, Copy)]
pub struct Specifiers {
    /// `int` if none was given.
    pub ty: Type,
    pub class: Option<Name>,
    pub is_inline: bool,
    pub says_signed: bool,
}

/// The words that make up a type, counted.
#[derive(Default)]
struct Words {
    base: Option<Type>,
    bases: usize,
    shorts: usize,
    longs: usize,
    is_signed: bool,
    is_unsigned: bool,
}

impl Words {
    fn is_modified(&self) -> bool {
        self.shorts + self.longs > 0 || self.is_signed || self.is_unsigned
    }

    fn ty(&self) -> Option<Type> {
        let ty = match (self.base.unwrap_or(Type::INT), self.shorts, self.longs) {
            _ if self.bases > 1 || self.is_signed && self.is_unsigned => return None,
            (Type::CHAR, 0, 0) if self.is_signed => Type::SIGNED_CHAR,
            (ty, 0, 0) => ty,
            (Type::INT, 1, 0) => Type::SHORT,
            (Type::INT, 0, 1) => Type::LONG,
            (Type::INT, 0, 2) => Type::LONG_LONG,
            (Type::FLOAT | Type::DOUBLE, 0, 1) => Type::DOUBLE,
            _ => return None,
        };
        match self.is_signed || self.is_unsigned {
            true if !ty.is_integer() => None,
            true if self.is_unsigned => Some(ty.unsigned()),
            _ => Some(ty),
        }
    }
}

impl Parser<'_> {
    /// Whether the token at `distance` is a keyword. One that the old compilers lacked is a name if
    /// it has been declared as one, or stands where only a name can.
    pub fn is_keyword_at(&self, distance: usize) -> bool {
        let name = self.peek_at(distance).name;
        if !name.is_late_keyword() || self.dialect.style == Style::Standard {
            return name.is_keyword();
        }
        let (next, after) = (self.peek_at(distance + 1), self.peek_at(distance + 2));
        let is_name = match next.name {
            SEMICOLON | ASSIGN => true,
            OPEN_PAREN => after.name != STAR && name != VOID,
            OPEN_BRACKET => self.is_traditional(),
            COMMA | CLOSE_PAREN => match (self.name_before(distance), name) {
                (_, VOID) => false,
                (OPEN_PAREN, SIGNED) | (STAR, _) if next.name == CLOSE_PAREN => false,
                (OPEN_PAREN | COMMA, CONST | VOLATILE | RESTRICT) | (_, INLINE) => true,
                (before, _) if next.name == CLOSE_PAREN && before.is_keyword() => false,
                _ => {
                    self.is_traditional() && (next.name == CLOSE_PAREN || !after.name.is_keyword())
                }
            },
            _ => false,
        };
        !is_name && self.ordinary.get(name).is_none()
    }

    fn typedef_at(&self, distance: usize) -> Option<Type> {
        match self.ordinary.get(self.peek_at(distance).name)? {
            Meaning::Typedef(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn starts_declaration_at(&self, distance: usize) -> bool {
        match self.peek_at(distance).name {
            AUTO | EXTERN | REGISTER | STATIC | TYPEDEF | CHAR | SHORT | INT | LONG | UNSIGNED
            | FLOAT | DOUBLE | BOOL | STRUCT | UNION => true,
            GNU_TYPEOF | GNU_TYPEOF_ => true,
            TYPEOF if self.dialect.style == Style::Mixed && self.ordinary.get(TYPEOF).is_none() => {
                self.peek_at(distance + 1).name == OPEN_PAREN && self.globals.get(TYPEOF).is_none()
            }
            name if name.is_late_keyword() && self.is_keyword_at(distance) => true,
            _ => self.typedef_at(distance).is_some(),
        }
    }

    pub fn starts_declaration(&self) -> bool {
        self.starts_declaration_at(0)
    }

    pub fn qualifiers(&mut self) -> Qualifiers {
        let mut qualifiers = Qualifiers::default();
        while matches!(self.peek().name, CONST | VOLATILE | RESTRICT) && self.is_keyword_at(0) {
            qualifiers = match self.take().name {
                CONST => qualifiers.and(Qualifiers::CONST),
                VOLATILE => qualifiers.and(Qualifiers::VOLATILE),
                _ => qualifiers,
            };
        }
        qualifiers
    }

    pub fn specifiers(&mut self) -> Parsed<Specifiers> {
        let position = self.peek().position;
        let (mut words, mut qualifiers) = (Words::default(), Qualifiers::default());
        let (mut class, mut is_inline) = (None, false);
        loop {
            qualifiers = qualifiers.and(self.qualifiers());
            if !self.starts_declaration() {
                break;
            }
            let token = self.peek();
            let named = self.typedef_at(0);
            // After a type, a typedef's name is being declared anew; but old C has `unsigned TYPE x`.
            let next = self.peek_at(1);
            let is_modifiable = (next.kind == Kind::Word
                || matches!(next.name, STAR | CLOSE_PAREN))
                && self.is_traditional();
            if named.is_some() && (words.base.is_some() || words.is_modified() && !is_modifiable) {
                break;
            }
            self.take();
            let base = match token.name {
                _ if named.is_some() => named,
                VOID => Some(Type::VOID),
                BOOL => Some(Type::BOOL),
                CHAR => Some(Type::CHAR),
                INT => Some(Type::INT),
                FLOAT => Some(Type::FLOAT),
                DOUBLE => Some(Type::DOUBLE),
                STRUCT | UNION => Some(self.nested(|this| this.record(token))?),
                TYPEOF | GNU_TYPEOF | GNU_TYPEOF_ => {
                    Some(self.nested(|this| this.unevaluated_type(Self::primary))?)
                }
                ENUM => Some(self.nested(Self::enumeration)?),
                _ => None,
            };
            match token.name {
                _ if base.is_some() => (words.base, words.bases) = (base, words.bases + 1),
                SHORT => words.shorts += 1,
                LONG => words.longs += 1,
                SIGNED => words.is_signed = true,
                UNSIGNED => words.is_unsigned = true,
                INLINE => is_inline = true,
                _ if class.is_some() => {
                    self.error(token.position, "more than one storage class");
                }
                name => class = Some(name),
            }
        }
        let mut ty = words.ty().unwrap_or_else(|| {
            let hint = if words.bases > 1 {
                "; is a ';' missing?"
            } else {
                ""
            };
            self.error(position, format!("these words do not make a type{hint}"));
            Type::INT
        });
        if ty.unsigned() == Type::UNSIGNED_LONG_LONG && self.layout.long_long.is_none() {
            self.error(position, "this machine has no 'long long'");
            ty = Type::LONG;
        }
        Ok(Specifiers {
            ty: self.types.qualified(ty, qualifiers),
            class,
            is_inline,
            says_signed: words.is_signed,
        })
    }
}

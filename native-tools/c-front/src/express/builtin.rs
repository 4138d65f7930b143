//! Variable arguments, and the functions that need no declaration.
use crate::{
    parser::{Parsed, Parser},
    scope::Meaning,
    tree::{Expr, Node},
    types::{Form, Prototype, Type},
};
use oldiron_c_ir::{ByteOrder, Linkage, Value};
use oldiron_cpp::{Kind, Name, Position, Token, name::*};
use std::rc::Rc;

/// The result and the parameters, a letter each, and the functions that have them.
const LIBRARY: [(&str, &str); 33] = [
    ("v", "abort"),
    ("vi", "exit _exit"),
    ("vp", "free"),
    ("pz", "malloc alloca"),
    ("pzz", "calloc"),
    ("ppz", "realloc"),
    ("pppz", "memcpy memmove"),
    ("ppiz", "memset memchr"),
    ("ippz", "memcmp strncmp"),
    ("ipp", "strcmp"),
    ("zp", "strlen"),
    ("zpp", "strspn strcspn"),
    ("sp", "strdup getenv"),
    ("spp", "strcpy strcat strstr strpbrk"),
    ("sppz", "strncpy strncat"),
    ("spi", "strchr strrchr"),
    ("ip", "puts"),
    ("ii", "abs putchar"),
    ("ll", "labs"),
    ("LL", "llabs"),
    ("dd", "fabs sqrt floor ceil sin cos tan atan exp log"),
    ("ddd", "pow fmod atan2"),
    ("ip.", "printf scanf"),
    ("ipp.", "fprintf sprintf fscanf sscanf execl execle execlp"),
    ("ipzp.", "snprintf"),
    ("ipi.", "open"),
    ("iii.", "fcntl ioctl"),
    ("iu", "__clz"),
    ("iU", "__clzl"),
    ("iL", "__clzll __ctzll __ffsll __parityll __popcountll"),
    ("hh", "__bswap16"),
    ("uu", "__bswap32"),
    ("WW", "__bswap64"),
];

/// The signature and the symbol of a function, whose two underscores may be left out.
fn library(name: &str) -> Option<(&'static str, &'static str)> {
    LIBRARY.iter().find_map(|&(signature, names)| {
        let is_it = |known: &&str| known.strip_prefix("__").unwrap_or(known) == name;
        Some((signature, names.split(' ').find(is_it)?))
    })
}

impl Parser<'_> {
    /// Whether a function without a prototype is one of the library's variadic ones.
    pub fn is_known_variadic(&self, address: Value) -> bool {
        matches!(address, Value::Symbol(symbol, 0) if self.dialect.knows_library
            && library(&self.globals.module.symbol(symbol).name).is_some_and(|row| row.0.ends_with('.')))
    }

    fn library_type(&mut self, signature: &str) -> Type {
        let letters = signature.trim_end_matches('.').bytes();
        let types = letters.map(|letter| match letter {
            b'v' => Type::VOID,
            b'h' => Type::UNSIGNED_SHORT,
            b'i' => Type::INT,
            b'u' => Type::UNSIGNED,
            b'l' => Type::LONG,
            b'U' => Type::UNSIGNED_LONG,
            b'L' => Type::LONG_LONG,
            b'W' => Type::UNSIGNED_LONG_LONG,
            b'z' => self.difference_type().unsigned(),
            b'd' => Type::DOUBLE,
            b's' => self.types.pointer_to(Type::CHAR),
            _ => self.types.pointer_to(Type::VOID),
        });
        let mut parameters: Vec<_> = types.collect();
        let result = parameters.remove(0);
        let prototype = Prototype {
            parameters,
            is_variadic: signature.ends_with('.'),
        };
        self.types
            .intern(Form::Function(result, Some(Rc::new(prototype))))
    }

    /// What a name that begins `__builtin_` stands for, if it is a function of the library's.
    pub fn builtin_function(&mut self, name: Name) -> Option<Meaning> {
        let (signature, symbol) = library(self.names.text(name).strip_prefix("__builtin_")?)?;
        let needs_wide = signature.contains(['L', 'W']) || symbol.starts_with("__");
        if needs_wide && self.layout.long_long.is_none() {
            return None;
        }
        let ty = self.library_type(signature);
        Some(Meaning::Object(ty, self.library_symbol(symbol)))
    }

    pub fn library_symbol(&mut self, name: &'static str) -> Value {
        let globals = &mut self.globals;
        let declare = || globals.module.declare(name, Linkage::External);
        globals
            .builtins
            .entry(name)
            .or_insert_with(declare)
            .address()
    }

    /// The type of a library function that is called undeclared, where `int` would lose its result.
    pub fn presumed_type(&mut self, name: Name) -> Option<Type> {
        let (signature, symbol) = library(&self.names.text(name))?;
        let matters = signature.contains(['z', 'd', 's', 'l', 'L']) && !symbol.starts_with("__");
        (self.dialect.knows_library && matters).then(|| self.library_type(signature))
    }

    pub fn builtin(&mut self) -> Parsed<Expr> {
        let Token { name, position, .. } = self.take();
        self.expect(OPEN_PAREN)?;
        let is_string = self.peek().kind == Kind::String && self.peek_at(1).name == CLOSE_PAREN;
        let first = self.assignment()?;
        if name == BUILTIN_VA_ARG {
            self.expect(COMMA)?;
            let ty = self.type_name()?;
            self.expect(CLOSE_PAREN)?;
            return self.next_argument(first, ty, position);
        }
        if name == BUILTIN_VA_START && self.eat(COMMA) {
            self.assignment()?;
        }
        self.expect(CLOSE_PAREN)?;
        if name == BUILTIN_CONSTANT_P {
            let value = self.tree.constant(first);
            let is_number = matches!(value, Some(Value::Int(_) | Value::Float(_)));
            return Ok(self.integer((is_number || is_string).into(), Type::INT, position));
        }
        let start = (self.tree).add(Node::VarArgs, self.types.pointer_to(Type::VOID), position);
        self.assign(first, start, position)
    }

    /// Steps a `va_list` past an argument, and gives the argument.
    fn next_argument(&mut self, list: Expr, ty: Type, position: Position) -> Parsed<Expr> {
        let layout = self.layout;
        let is_indirect = self.extent_of(ty, position)?.size > layout.largest_argument;
        let pointer = self.types.pointer_to(ty);
        let passed = if is_indirect { pointer } else { ty };
        let size = self.extent_of(passed, position)?.size;
        let room = match layout.byte_order {
            ByteOrder::Big => layout.argument_unit,
            _ => size.next_multiple_of(layout.argument_unit),
        };
        let back = if layout.byte_order == ByteOrder::Big {
            size
        } else {
            room
        };
        let [room, back] = [room, back].map(|n| self.integer(n.into(), Type::INT, position));
        let mut operator = self.peek();
        (operator.name, operator.position) = (PLUS, position);
        let end = self.modify(operator, list, room, false)?;
        operator.name = MINUS;
        let start = self.binary(operator, end, back)?;
        let place = self.types.pointer_to(passed);
        let place = self.cast(start, place, position)?;
        let argument = self.dereference(place, position)?;
        match is_indirect {
            true => self.dereference(argument, position),
            false => Ok(argument),
        }
    }
}

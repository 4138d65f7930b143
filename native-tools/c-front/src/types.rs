//! C's types. They are interned, so equal types have equal numbers.
use oldiron_c_ir::{self as ir, BitField, Extent, Layout, Shape, SlotId};
use oldiron_cpp::{Name, Names};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// An index into [`Types`], above three bits of qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers(u32);

impl Qualifiers {
    pub const CONST: Qualifiers = Qualifiers(1);
    pub const VOLATILE: Qualifiers = Qualifiers(2);
    /// An enumeration with no negative value, whose bit-fields are unsigned.
    pub const NATURAL: Qualifiers = Qualifiers(4);

    pub fn and(self, other: Qualifiers) -> Qualifiers {
        Qualifiers(self.0 | other.0)
    }
}

macro_rules! basic_types {
    ($($constant:ident $spelling:literal)*) => {
        #[allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($constant),* }
        #[allow(dead_code)]
        impl Type { $(pub const $constant: Type = Type((Number::$constant as u32) << 3);)* }
        const BASIC: &[&str] = &[$($spelling),*];
    };
}

// In order of rank, each unsigned type after its signed one.
basic_types! {
    VOID "void" BOOL "_Bool" CHAR "char" SIGNED_CHAR "signed char" UNSIGNED_CHAR "unsigned char"
    SHORT "short" UNSIGNED_SHORT "unsigned short" INT "int" UNSIGNED "unsigned"
    LONG "long" UNSIGNED_LONG "unsigned long"
    LONG_LONG "long long" UNSIGNED_LONG_LONG "unsigned long long"
    FLOAT "float" DOUBLE "double"
}

impl Type {
    pub fn plain(self) -> Type {
        Type(self.0 & !7)
    }

    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers(self.0 & 7)
    }

    pub fn has(self, qualifier: Qualifiers) -> bool {
        self.0 & qualifier.0 != 0
    }

    pub fn is_void(self) -> bool {
        self.plain() == Type::VOID
    }

    pub fn is_integer(self) -> bool {
        (Type::BOOL..Type::FLOAT).contains(&self)
    }

    pub fn is_floating(self) -> bool {
        matches!(self.plain(), Type::FLOAT | Type::DOUBLE)
    }

    pub fn is_arithmetic(self) -> bool {
        self.is_integer() || self.is_floating()
    }

    /// The unsigned partner of an integer type.
    pub fn unsigned(self) -> Type {
        match self.plain() {
            Type::CHAR => Type::UNSIGNED_CHAR,
            Type::SIGNED_CHAR | Type::SHORT | Type::INT | Type::LONG | Type::LONG_LONG => {
                Type(self.0 + 8)
            }
            _ => self,
        }
    }

    fn index(self) -> usize {
        self.0 as usize >> 3
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Basic,
    Pointer(Type),
    Array(Type, Option<u32>),
    /// An array whose size in bytes is in a slot of the function with this number, unless it is only
    /// part of a prototype.
    Varying(Type, Option<(usize, SlotId)>),
    Function(Type, Option<Rc<Prototype>>),
    /// A structure or union, by its index in [`Types::records`].
    Record(usize),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Prototype {
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub ty: Type,
    pub offset: u32,
    pub bits: Option<BitField>,
}

#[derive(Default)]
pub struct Record {
    pub tag: Option<Name>,
    pub is_union: bool,
    pub members: Vec<Member>,
    /// With its index in `members`, unless it lies inside a member that has no name.
    pub by_name: FxHashMap<Name, (Option<u32>, Member)>,
    /// Known once the body has been read.
    pub extent: Option<Extent>,
}

struct Entry {
    form: Form,
    scalar: Option<ir::Type>,
    /// How many derivations lead here from a basic type or a record.
    depth: usize,
}

pub struct Types<'a> {
    layout: &'a Layout,
    entries: Vec<Entry>,
    interned: FxHashMap<Form, Type>,
    pub records: Vec<Record>,
}

impl<'a> Types<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        use ir::Type::*;
        let integers = [I8, I16, layout.int, layout.long, I64];
        let scalars = [U8, I8.with_sign(layout.char_is_signed)]
            .into_iter()
            .chain(
                integers
                    .into_iter()
                    .flat_map(|ty| [ty, ty.with_sign(false)]),
            )
            .chain([layout.float, F64]);
        let basic = |scalar| Entry {
            form: Form::Basic,
            scalar,
            depth: 0,
        };
        Types {
            layout,
            entries: [None]
                .into_iter()
                .chain(scalars.map(Some))
                .map(basic)
                .collect(),
            interned: FxHashMap::default(),
            records: Vec::new(),
        }
    }

    pub fn intern(&mut self, form: Form) -> Type {
        if let Some(&ty) = self.interned.get(&form) {
            return ty;
        }
        let ty = Type((self.entries.len() as u32) << 3);
        self.interned.insert(form.clone(), ty);
        self.entries.push(Entry {
            scalar: matches!(form, Form::Pointer(_)).then_some(self.layout.pointer),
            depth: match form {
                Form::Pointer(from)
                | Form::Array(from, _)
                | Form::Varying(from, _)
                | Form::Function(from, _) => self.depth(from) + 1,
                _ => 0,
            },
            form,
        });
        ty
    }

    pub fn pointer_to(&mut self, ty: Type) -> Type {
        self.intern(Form::Pointer(ty))
    }

    pub fn new_record(&mut self, tag: Option<Name>, is_union: bool) -> usize {
        self.records.push(Record {
            tag,
            is_union,
            ..Record::default()
        });
        self.records.len() - 1
    }

    /// An array's qualifiers go to its elements.
    pub fn qualified(&mut self, ty: Type, qualifiers: Qualifiers) -> Type {
        match *self.form(ty) {
            Form::Array(element, length) if qualifiers.0 != 0 => {
                let element = self.qualified(element, qualifiers);
                self.intern(Form::Array(element, length))
            }
            Form::Varying(element, size) => {
                let element = self.qualified(element, qualifiers);
                self.intern(Form::Varying(element, size))
            }
            _ => Type(ty.0 | qualifiers.0),
        }
    }

    pub fn form(&self, ty: Type) -> &Form {
        &self.entries[ty.index()].form
    }

    pub fn depth(&self, ty: Type) -> usize {
        self.entries[ty.index()].depth
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match *self.form(ty) {
            Form::Pointer(to) => Some(to),
            _ => None,
        }
    }

    pub fn record(&self, ty: Type) -> Option<&Record> {
        match *self.form(ty) {
            Form::Record(index) => Some(&self.records[index]),
            _ => None,
        }
    }

    pub fn is_pointer(&self, ty: Type) -> bool {
        matches!(self.form(ty), Form::Pointer(_))
    }

    pub fn is_function(&self, ty: Type) -> bool {
        matches!(self.form(ty), Form::Function(..))
    }

    pub fn is_array(&self, ty: Type) -> bool {
        matches!(self.form(ty), Form::Array(..) | Form::Varying(..))
    }

    pub fn is_varying(&self, ty: Type) -> bool {
        matches!(self.form(ty), Form::Varying(..))
    }

    /// Whether it is, or leads to, an array whose length is not a constant.
    pub fn has_varying(&self, ty: Type) -> bool {
        match *self.form(ty) {
            Form::Pointer(from) | Form::Array(from, _) => self.has_varying(from),
            _ => self.is_varying(ty),
        }
    }

    pub fn is_scalar(&self, ty: Type) -> bool {
        self.entries[ty.index()].scalar.is_some()
    }

    /// The type of a value in the intermediate form, where an aggregate is its address.
    pub fn machine(&self, ty: Type) -> ir::Type {
        (self.entries[ty.index()].scalar).unwrap_or(self.layout.pointer)
    }

    /// `None` for an incomplete type or a function. A size too large to count saturates.
    pub fn extent(&self, ty: Type) -> Option<Extent> {
        let entry = &self.entries[ty.index()];
        match entry.form {
            Form::Array(element, length) => {
                let Extent { size, align } = self.extent(element)?;
                let size = size.saturating_mul(length?);
                Some(Extent { size, align })
            }
            Form::Record(index) => self.records[index].extent,
            _ => entry.scalar.map(|scalar| Extent {
                size: scalar.size(),
                align: self.layout.align_of(scalar),
            }),
        }
    }

    pub fn shape(&self, ty: Type) -> Option<Shape> {
        let scalar = self.entries[ty.index()].scalar.map(Shape::Scalar);
        scalar.or_else(|| self.extent(ty).map(Shape::Aggregate))
    }

    /// The type that has what each of two compatible types knows. Qualifiers are not compared, and
    /// parameters need only be passed alike.
    pub fn composite(&mut self, old: Type, new: Type) -> Option<Type> {
        if old.plain() == new.plain() {
            return Some(new);
        }
        let form = match (self.form(old).clone(), self.form(new).clone()) {
            (Form::Pointer(old), Form::Pointer(new)) => Form::Pointer(self.composite(old, new)?),
            (Form::Array(old, known), Form::Array(new, length))
                if known.or(length) == length.or(known) =>
            {
                Form::Array(self.composite(old, new)?, length.or(known))
            }
            (Form::Array(old, _) | Form::Varying(old, _), Form::Varying(new, size)) => {
                Form::Varying(self.composite(old, new)?, size)
            }
            (Form::Varying(old, _), Form::Array(new, length)) => {
                Form::Array(self.composite(old, new)?, length)
            }
            (Form::Function(old, known), Form::Function(new, prototype)) => {
                if let (Some(known), Some(prototype)) = (&known, &prototype) {
                    let shape = |&ty: &Type| self.shape(ty);
                    let shapes = known.parameters.iter().map(shape);
                    if !shapes.eq(prototype.parameters.iter().map(shape))
                        || known.is_variadic != prototype.is_variadic
                    {
                        return None;
                    }
                }
                Form::Function(self.composite(old, new)?, prototype.or(known))
            }
            _ => return None,
        };
        let ty = self.intern(form);
        Some(self.qualified(ty, new.qualifiers()))
    }

    /// The type as a cast would spell it, without parameters.
    pub fn describe(&self, mut ty: Type, names: &Names) -> String {
        let mut declarator = String::new();
        let base = loop {
            let form = self.form(ty);
            if declarator.starts_with('*') && (self.is_array(ty) || self.is_function(ty)) {
                declarator = format!("({declarator})");
            }
            (ty, declarator) = match *form {
                Form::Pointer(to) => (to, format!("*{declarator}")),
                Form::Array(element, None) => (element, declarator + "[]"),
                Form::Array(element, Some(length)) => (element, format!("{declarator}[{length}]")),
                Form::Varying(element, _) => (element, declarator + "[*]"),
                Form::Function(result, _) => (result, declarator + "()"),
                Form::Basic => break BASIC[ty.index()].to_owned(),
                Form::Record(index) => {
                    let record = &self.records[index];
                    let keyword = if record.is_union { "union" } else { "struct" };
                    let tag = record.tag.map_or("{...}".into(), |tag| names.text(tag));
                    break format!("{keyword} {tag}");
                }
            };
        };
        let qualifier = if ty.has(Qualifiers::CONST) {
            "const "
        } else {
            ""
        };
        format!("{qualifier}{base} {declarator}")
            .trim_end()
            .to_owned()
    }
}

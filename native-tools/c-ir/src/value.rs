//! Types, operands and operators.

/// Declares an index into one of a function's or a module's tables.
macro_rules! index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index!(
    /// A virtual register. It may be assigned more than once.
    Reg
);
index!(
    /// A parameter or local variable in the function's frame.
    SlotId
);
index!(BlockId);
index!(SymbolId);

impl SlotId {
    pub fn address(self) -> Value {
        Value::Slot(self, 0)
    }
}

impl SymbolId {
    pub fn address(self) -> Value {
        Value::Symbol(self, 0)
    }
}

/// A scalar type. Pointers are the unsigned integer [`Layout::pointer`](crate::Layout::pointer).
///
/// Signedness belongs to the operation, not to the register: an `I16` may be used as a `U16`. A value
/// narrower than `int` is held extended to an `int`, and an `F32` is held as the `F64` that equals it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Type {
    /// The integer type of `size` bytes: 1, 2, 4 or 8.
    pub fn integer(size: u32, signed: bool) -> Type {
        let (signed_type, unsigned_type) = match size {
            1 => (Type::I8, Type::U8),
            2 => (Type::I16, Type::U16),
            4 => (Type::I32, Type::U32),
            _ => (Type::I64, Type::U64),
        };
        if signed { signed_type } else { unsigned_type }
    }

    #[inline]
    pub fn size(self) -> u32 {
        match self {
            Type::I8 | Type::U8 => 1,
            Type::I16 | Type::U16 => 2,
            Type::I32 | Type::U32 | Type::F32 => 4,
            Type::I64 | Type::U64 | Type::F64 => 8,
        }
    }

    #[inline]
    pub fn bits(self) -> u32 {
        self.size() * 8
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64)
    }

    #[inline]
    pub fn is_unsigned(self) -> bool {
        matches!(self, Type::U8 | Type::U16 | Type::U32 | Type::U64)
    }

    /// The integer type of the same size with the given signedness.
    pub fn with_sign(self, signed: bool) -> Type {
        Type::integer(self.size(), signed)
    }

    /// Reduces `value` to this integer type's range. A `U64` keeps its bit pattern.
    #[inline]
    pub fn wrap(self, value: i64) -> i64 {
        let spare = 64 - self.bits();
        if self.is_unsigned() {
            ((value << spare) as u64 >> spare) as i64
        } else {
            value << spare >> spare
        }
    }
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Reg(Reg),
    /// Only the bits that fit the operation's type count; the builder sign-extends them.
    Int(i64),
    /// The bits of a `double` in the target's [`FloatFormat`](crate::FloatFormat), also for an `F32`.
    Float(u64),
    /// The address of a symbol, plus bytes.
    Symbol(SymbolId, i32),
    /// The address of a slot, plus bytes.
    Slot(SlotId, i32),
}

impl Value {
    #[inline]
    pub fn reg(self) -> Option<Reg> {
        match self {
            Value::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    /// An integer or a constant address moved by `bytes`.
    pub fn offset(self, bytes: i64) -> Option<Value> {
        match self {
            Value::Int(n) => Some(Value::Int(n.wrapping_add(bytes))),
            Value::Symbol(id, n) => Some(Value::Symbol(id, n.checked_add(bytes.try_into().ok()?)?)),
            Value::Slot(id, n) => Some(Value::Slot(id, n.checked_add(bytes.try_into().ok()?)?)),
            Value::Reg(_) | Value::Float(_) => None,
        }
    }
}

/// A place in memory: `base + displacement`, where the displacement is never a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Option<Reg>,
    pub displacement: Value,
}

impl Address {
    /// Whether `size` bytes here and `other_size` bytes at `other` can have a byte in common. A base
    /// register that both name is taken to hold the same value for both.
    pub fn may_overlap(self, size: u32, other: Address, other_size: u32) -> bool {
        use Value::*;
        let (here, there) = match (self.displacement, other.displacement) {
            (Symbol(a, x), Symbol(b, y)) if a == b => (x.into(), y.into()),
            (Slot(a, x), Slot(b, y)) if a == b => (x.into(), y.into()),
            (Int(x), Int(y)) => (x, y),
            // Old programs reach one argument through the address of another.
            (Slot(..), Slot(..)) => return true,
            (Symbol(..) | Slot(..), Symbol(..) | Slot(..)) => return false,
            _ => return true,
        };
        let distance = there.wrapping_sub(here);
        self.base != other.base || (-i64::from(other_size) < distance && distance < size.into())
    }
}

impl From<Value> for Address {
    fn from(pointer: Value) -> Address {
        let base = pointer.reg();
        let displacement = base.map_or(pointer, |_| Value::Int(0));
        Address { base, displacement }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    /// Bitwise complement.
    Not,
}

/// Integers wrap. Division, remainder and right shift follow the type's signedness, and division
/// truncates. A shift's count is an `int` whatever the type. Floats have `+ - * /`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// The high half of an unsigned product. Only a back end makes it.
    MulHigh,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

impl BinaryOp {
    pub fn commutes(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | MulHigh | And | Or | Xor)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::Shr)
    }
}

/// A comparison, which follows its type's signedness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cond {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Cond {
    /// The opposite, for operands that are ordered (no NaN).
    pub fn negated(self) -> Cond {
        use Cond::*;
        [Ne, Eq, Ge, Gt, Le, Lt][self as usize]
    }

    /// The same comparison with its operands exchanged.
    pub fn swapped(self) -> Cond {
        use Cond::*;
        [Eq, Ne, Gt, Ge, Lt, Le][self as usize]
    }

    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Cond::Eq => order.is_eq(),
            Cond::Ne => order.is_ne(),
            Cond::Lt => order.is_lt(),
            Cond::Le => order.is_le(),
            Cond::Gt => order.is_gt(),
            Cond::Ge => order.is_ge(),
        }
    }
}

/// `a cond b`, both of type `ty`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub cond: Cond,
    pub ty: Type,
    pub a: Value,
    pub b: Value,
}

impl Test {
    /// C's truth: `value != 0`.
    pub fn nonzero(ty: Type, value: Value) -> Test {
        Test {
            cond: Cond::Ne,
            ty,
            a: value,
            b: if ty.is_float() {
                Value::Float(0)
            } else {
                Value::Int(0)
            },
        }
    }
}

/// The size and alignment of a piece of memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u32,
    pub align: u32,
}

/// What a variable, argument or result is. The [`Value`] that goes with an aggregate is its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar(Type),
    /// A structure, union or array.
    Aggregate(Extent),
}

impl Shape {
    pub fn size(self) -> u32 {
        match self {
            Shape::Scalar(ty) => ty.size(),
            Shape::Aggregate(extent) => extent.size,
        }
    }
}

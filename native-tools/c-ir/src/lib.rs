//! The C compiler's intermediate form, which stands between the front end and every back end.
//!
//! A [`Module`] is one source file: symbols, data and functions. A [`Function`] is a graph of blocks of
//! three-address instructions over any number of registers. The front end makes one with a [`Builder`],
//! and hands the module to [`Target::compile`], which optimises it and returns assembler text.
//!
//! The front end need not be clever. It gives every variable a [`Slot`] and loads and stores it, spells
//! out every conversion, tests loops at the top and may leave unreachable code behind.
//!
//! ```
//! use oldiron_c_ir::*;
//! # fn example(target: &dyn Target) -> Result<String, CompileError> {
//! // int next(int n) { return n + 1; }
//! let int = target.layout().int;
//! let mut module = Module::default();
//! let next = module.declare("next", Linkage::External);
//! let mut b = Builder::new(target.layout(), next);
//! let n = b.parameter(Shape::Scalar(int));
//! let value = b.load(int, n.address(), false);
//! let sum = b.binary(BinaryOp::Add, int, value, Value::Int(1));
//! b.ret(Some((Shape::Scalar(int), sum)));
//! module.functions.push(b.finish());
//! target.compile(module, &Options { optimise: true, profile: false })
//! # }
//! ```

mod builder;
mod dump;
mod float;
pub mod fold;
mod function;
pub mod graph;
pub mod live;
mod module;
pub mod optimise;
mod target;
mod value;
mod visit;

pub use builder::{BitField, Builder, Rewrite};
pub use float::FloatFormat;
pub use function::*;
pub use module::*;
pub use target::*;
pub use value::*;
pub use visit::Counts;

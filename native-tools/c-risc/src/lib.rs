//! What the back ends for three-address load/store machines share.
//!
//! A [`Machine`] spells out its calling convention in the intermediate form, picks instructions and
//! prints them. [`compile`] does the rest: `expand`, `select`, `forward`, `hoist`, `coalesce`,
//! `allocate` and `spill`, `moves`, `frame` and `listing`. docs/optimiser.md describes them.

mod allocate;
mod coalesce;
pub mod code;
mod expand;
mod forward;
mod frame;
mod hoist;
mod listing;
mod moves;
mod ranges;
mod select;
mod signature;
mod spill;
mod syntax;
mod unit;

pub use allocate::Registers;
pub use frame::Frame;
pub use listing::Line;
pub use select::{Addressing, Select, Selector};
pub use signature::{Home, Signature};
pub use syntax::Syntax;
pub use unit::{Piece, Unit};

use code::Code;
use oldiron_c_ir::optimise::{self, Callee, Habits};
use oldiron_c_ir::{CompileError, Data, Exit, Function, Layout, Module, Options, SymbolId};

/// Offsets within a frame are 32-bit numbers.
const LARGEST_FRAME: u64 = 1 << 30;

pub trait Machine {
    const LAYOUT: &'static Layout;
    const REGISTERS: &'static Registers;
    const SYNTAX: &'static Syntax;
    /// In a function of no more lines than this, a conditional branch reaches everywhere.
    const BRANCH_REACH: usize;
    type Select: Select;

    /// Leaves only calls whose arguments go in registers, and says where the parameters arrive.
    fn lower(function: &mut Function, unit: &mut Unit) -> Signature;

    /// Replaces the operations that the machine lacks, once the optimiser has seen them whole.
    fn legalise(_: &mut Function, _: &mut Signature, _: &mut Unit) {}

    /// Combines instructions, before their registers are chosen.
    fn improve(_: &mut Code) {}

    fn print_function(unit: &mut Unit, function: &Finished);

    fn print_data(unit: &mut Unit, data: &[Data]);
}

/// A function that is ready to print.
pub struct Finished<'a> {
    pub symbol: SymbolId,
    pub lines: Vec<Line<'a>>,
    pub frame: Frame,
    pub is_leaf: bool,
    /// The preserved registers that it changes.
    pub saved: Vec<u8>,
    /// With a register stack, the register that receives each call's result.
    pub hole: u8,
}

pub fn compile<M: Machine>(mut module: Module, options: &Options) -> Result<String, CompileError> {
    let mut callees = optimise::classify(&module);
    for callee in callees
        .iter_mut()
        .filter(|each| **each == Callee::UsesFrame)
    {
        *callee = Callee::Ordinary;
    }
    let mut unit = Unit::new(&module, M::SYNTAX);
    let lower = |function: &mut _| M::lower(function, &mut unit);
    let signatures: Vec<_> = module.functions.iter_mut().map(lower).collect();
    if options.optimise {
        optimise::optimise(&mut module, M::LAYOUT, &callees);
    }
    let is_used = unit::used_symbols(&module);
    for (mut function, mut signature) in module.functions.into_iter().zip(signatures) {
        if is_used[function.symbol.index()] {
            let habits = Habits::of(&function, &callees);
            optimise::split_switches(&mut function, M::LAYOUT);
            M::legalise(&mut function, &mut signature, &mut unit);
            function.rewrite(M::LAYOUT, &mut expand::Expansion(M::LAYOUT));
            if options.optimise {
                optimise::refine(&mut function, M::LAYOUT);
            }
            generate::<M>(function, &signature, habits, &mut unit)?;
        }
    }
    module.data.retain(|data| is_used[data.symbol.index()]);
    M::print_data(&mut unit, &module.data);
    Ok(unit.text)
}

fn generate<M: Machine>(
    mut function: Function,
    signature: &Signature,
    habits: Habits,
    unit: &mut Unit,
) -> Result<(), CompileError> {
    let slots = function
        .slots
        .iter()
        .map(|slot| u64::from(slot.shape.size()));
    let slots = slots.sum::<u64>() + signature.outgoing_size;
    if slots > LARGEST_FRAME {
        return Err(CompileError {
            symbol: unit.symbol(function.symbol).name.to_string(),
            reason: "the variables of this function take more than 1 GiB".into(),
        });
    }
    let frequencies = optimise::arrange(&mut function, false);
    let graph = function.graph();
    let depths = graph.loop_depths();
    let mut code = select::select::<M>(&function, signature, &frequencies, unit);
    code.remove_dead();
    forward::forward(&mut code);
    if !code.grows_stack {
        hoist::hoist(&mut code, &graph, &depths);
    }
    coalesce::coalesce(&mut code, &graph);
    M::improve(&mut code);
    let word = M::LAYOUT.pointer.size();
    let words = u64::from(code.registers) + function.slots.len() as u64;
    let largest_frame = slots + words * u64::from(word);
    let allocation = allocate::allocate::<M>(&mut code, &graph, habits, largest_frame);
    moves::settle::<M>(&mut code, &allocation);
    let mut order = optimise::rotated_order(&function, &depths);
    order[1..].sort_by_key(|block| function.blocks[block.index()].exit == Exit::Unreachable);
    let finished = Finished {
        symbol: function.symbol,
        lines: listing::lines(&code, &order, M::BRANCH_REACH),
        frame: Frame::new(&code, &function, signature, word),
        is_leaf: code.is_leaf(),
        saved: allocation.saved,
        hole: allocation.hole,
    };
    M::print_function(unit, &finished);
    unit.first_label += 3 * code.blocks.len() as u32;
    Ok(())
}

//! The C compiler's PDP-11 back end: from the intermediate form to text for the UNIX assembler.
//!
//! Each function goes through `select`, `peephole`, `allocate` and `spill`, `track`, `frame`, `peephole`
//! again, `jumps`, `placement`, `relax` and `print`. docs/optimiser.md describes them, and the conventions that the code keeps.

mod allocate;
mod call_graph;
mod code;
mod convention;
mod data;
mod entries;
mod frame;
mod helpers;
mod increments;
mod jumps;
mod lives;
mod peephole;
mod placement;
mod print;
mod relax;
mod select;
mod spill;
mod track;
mod unit;

use convention::Convention;
pub use helpers::LONG_ARITHMETIC;
use oldiron_c_ir::optimise;
use oldiron_c_ir::{ByteOrder, CompileError, FloatFormat, Layout, Module, Options, Target, Type};

/// The C library that the code will be linked with, which settles the frame and the helpers at hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Runtime {
    /// Our own library, in any universe.
    #[default]
    Own,
    /// A genuine library of V6 or earlier.
    V6,
    /// A genuine library whose `csv` saves three registers: V7, System III.
    V7,
    /// A genuine library whose `csv` also saves the overlay number: 2.8 to 2.10BSD, Ultrix.
    Bsd,
    /// 2.11BSD's, which is like those but for its profiling and its `longjmp`.
    Bsd211,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Pdp11 {
    pub runtime: Runtime,
    /// `-V`: the code may be placed in an overlay.
    pub overlays: bool,
}

pub static LAYOUT: Layout = Layout {
    int: Type::I16,
    long: Type::I32,
    long_long: None,
    pointer: Type::U16,
    float: Type::F32,
    char_is_signed: true,
    max_align: 2,
    struct_align: 2,
    byte_order: ByteOrder::Pdp,
    bit_fields_from_low_end: true,
    bit_fields_are_signed: false,
    float_format: FloatFormat::Dec,
    arguments_right_to_left: true,
    argument_unit: 2,
    largest_argument: u32::MAX,
    can_grow_stack: false,
    max_object: 0xffff,
    has_memory_operands: true,
};

impl Target for Pdp11 {
    fn layout(&self) -> &Layout {
        &LAYOUT
    }

    fn compile(&self, mut module: Module, options: &Options) -> Result<String, CompileError> {
        let mut callees = optimise::classify(&module);
        if options.optimise {
            optimise::optimise(&mut module, &LAYOUT, &callees);
        }
        let arrange = |function: &mut _| {
            optimise::split_switches(function, &LAYOUT);
            optimise::arrange(function, options.optimise)
        };
        let mut frequencies: Vec<_> = module.functions.iter_mut().map(arrange).collect();
        let mut standings = call_graph::survey(&module, &frequencies, &callees);
        if self.overlays && options.optimise && !options.profile {
            entries::split_hot_functions(&mut module, &standings, &mut frequencies, &mut callees);
            standings = call_graph::survey(&module, &frequencies, &callees);
        }
        let mut sizes = vec![None; module.symbols.len()];
        for data in &module.data {
            sizes[data.symbol.index()] = Some(data.extent.size);
        }
        let mut unit = unit::Unit::new(self.runtime, &module, *options, &callees);
        for ((function, mut weights), standing) in
            module.functions.iter().zip(frequencies).zip(standings)
        {
            if options.optimise && !standing.is_used {
                continue;
            }
            weights
                .iter_mut()
                .for_each(|weight| *weight *= standing.heat);
            let habits = optimise::Habits::of(function, &callees);
            let mut code = select::select(&mut unit, function, &weights);
            let convention = Convention::new(self, options, habits, standing, &code);
            finish(&mut code, &convention, &sizes, options.optimise).map_err(|reason| {
                CompileError {
                    symbol: module.symbol(function.symbol).name.to_string(),
                    reason: reason.to_string(),
                }
            })?;
            print::function(&mut unit, function.symbol, &code);
        }
        Ok(unit.finish())
    }
}

/// Takes selected code through the passes that leave it ready to print.
fn finish(
    code: &mut code::Code,
    convention: &Convention,
    sizes: &[Option<u32>],
    optimise: bool,
) -> Result<(), frame::TooLarge> {
    jumps::thread(code);
    let graph = code.graph();
    let liveness = code.liveness(&graph);
    if optimise {
        peephole::improve(code, &liveness);
    }
    let allocation = allocate::allocate(code, &liveness, convention);
    spill::rewrite(code, &allocation);
    if optimise {
        track::reuse_registers(code, &graph, sizes);
    }
    frame::lay_out(code, &graph, convention)?;
    if optimise {
        let liveness = code.liveness(&graph);
        peephole::improve(code, &liveness);
        jumps::shorten(code, &graph);
        placement::improve(code);
    }
    Ok(())
}

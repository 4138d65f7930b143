//! The optimiser that all targets share. Every pass takes time close to linear in the function's size.

mod algebra;
mod calls;
mod dead;
mod flow;
mod loops;
mod numbering;
mod promote;
mod switches;
mod webs;

use crate::{Exit, Function, Inst, Layout, Module};
pub use calls::{Callee, Habits, classify};
pub use loops::rotated_order;
pub use switches::split_switches;

/// Optimises every function. `callees` is what [`classify`] gave.
pub fn optimise(module: &mut Module, layout: &Layout, callees: &[Callee]) {
    for function in &mut module.functions {
        optimise_function(function, layout, callees);
    }
}

fn optimise_function(function: &mut Function, layout: &Layout, callees: &[Callee]) {
    calls::cut_after_exits(function, callees);
    flow::tidy(function);
    let temporaries = function.regs.len();
    let habits = Habits::of(function, callees);
    if !habits.exposes_frame {
        let pinned = habits
            .returns_twice
            .then(|| calls::read_after_second_return(function, callees));
        promote::promote(function, layout, &pinned.unwrap_or_default());
    }
    let origins = webs::rename(function);
    let variables = origins
        .iter()
        .map(|reg| reg.index() >= temporaries)
        .collect();
    simplify(function, layout, variables);
    loops::count_down(function, layout);
}

fn simplify(function: &mut Function, layout: &Layout, variables: Vec<bool>) {
    numbering::simplify(function, layout, variables);
    flow::tidy(function);
    dead::remove(function);
    flow::tidy(function);
}

/// Simplifies once more, after a back end has broken instructions into smaller ones.
pub fn refine(function: &mut Function, layout: &Layout) {
    flow::tidy(function);
    webs::rename(function);
    let writes = function.counts().writes;
    let variables = writes.iter().map(|&count| count != 1).collect();
    simplify(function, layout, variables);
}

/// Settles the order of the blocks, with each loop's test at its bottom if `rotate`, and gives a guess
/// at how often each block runs for one call of the function.
pub fn arrange(function: &mut Function, rotate: bool) -> Vec<f32> {
    flow::tidy(function);
    let graph = function.graph();
    let depths = graph.loop_depths();
    let odds = (0..)
        .zip(&function.blocks)
        .map(|(id, block)| match block.exit {
            Exit::Unreachable => 0.02,
            // An arm with a call is the rarer: it fills a buffer, say, or reports an error.
            _ if graph.predecessors.of(id).len() == 1
                && block.insts.iter().any(|inst| matches!(inst, Inst::Call(_))) =>
            {
                0.3
            }
            _ => 1.0,
        });
    let frequencies = graph.frequencies(&depths, &odds.collect::<Vec<_>>());
    if !rotate {
        return frequencies;
    }
    let order = loops::rotated_order(function, &depths);
    function.reorder(&order);
    order
        .iter()
        .map(|block| frequencies[block.index()])
        .collect()
}

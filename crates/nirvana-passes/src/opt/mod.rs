//! Passes that make a module smaller or faster.

mod clean_cfg;
mod dead_code;
mod dead_declarations;
mod dead_members;
pub mod facts;
mod flatten;
pub mod graph;
mod inline;
mod invariance;
mod locals;
mod loops;
mod merge_types;
mod motion;
mod simplify;
mod speculate;
mod split_params;
mod strength;
mod switches;
mod uses;
mod vectorize;

pub use clean_cfg::{Tidied, clean_cfg, tidy};
pub use dead_code::remove_dead_code;
pub use dead_declarations::{remove_dead_declarations, remove_dead_functions};
pub use dead_members::remove_dead_members;
pub use flatten::flatten;
pub use inline::{CallGraph, inline, merge_returns};
pub use invariance::propagate_invariance;
pub use locals::{Promotion, build_ssa, constant_tables, localize_privates, split_aggregates};
pub use loops::{propagate_loop_constants, remove_dead_loops, unroll};
pub use merge_types::merge_types;
pub use motion::{hoist, sink};
pub use simplify::simplify;
pub use speculate::{speculate, speculate_with};
pub use split_params::split_params;
pub use strength::reduce_strength;
pub use switches::narrow_switches;
pub use uses::Uses;
pub use vectorize::vectorize;

use crate::Pass;
use nirvana_ir::analysis::Keeps;

macro_rules! passes {
    ($($constant:ident $name:literal, $keeps:ident, $summary:literal, |$m:ident, $cx:pat_param| $run:expr;)*) => {
        $(pub const $constant: Pass = Pass { name: $name, summary: $summary, keeps: $keeps, run: |$m, $cx| Ok($run) };)*
        pub const PASSES: &[Pass] = &[$($constant),*];
    };
}

const NOTHING: Keeps = Keeps::empty();
const EVERYTHING: Keeps = Keeps::all();
const CONTROL_FLOW: Keeps = Keeps::CONTROL_FLOW;

passes! {
    INLINE "inline", NOTHING, "Replace calls with the functions that they call", |m, cx| inline(m, cx);
    SPLIT_AGGREGATES "split-aggregates", CONTROL_FLOW, "Split local structs and arrays into their parts", |m, _| split_aggregates(m);
    SSA "ssa", CONTROL_FLOW, "Turn local and private variables into values", |m, _| build_ssa(m, false).changed;
    LOCALIZE_PRIVATES "localize-privates", CONTROL_FLOW, "Make private variables local to the one entry point that uses them", |m, _| localize_privates(m);
    CONSTANT_TABLES "constant-tables", CONTROL_FLOW, "Index constant and uniform arrays without copying them", |m, _| constant_tables(m);
    SIMPLIFY "simplify", NOTHING, "Fold, apply rules, number values, forward stores and decide branches", |m, cx| simplify(m, cx, &mut Uses::count(m));
    DEAD_CODE "dead-code", CONTROL_FLOW, "Remove unused instructions, parameters and lanes", |m, _| remove_dead_code(m).changed;
    CLEAN_CFG "clean-cfg", NOTHING, "Join blocks, and drop constructs that no longer branch", |m, _| clean_cfg(m);
    INVARIANCE "invariance", EVERYTHING, "Flag what feeds an Invariant output", |m, _| propagate_invariance(m);
    SPECULATE "speculate", EVERYTHING, "Flag the loads that are harmless to run needlessly", |m, cx| speculate(m, &cx.options.target.assume);
    UNROLL "unroll", NOTHING, "Unroll loops with known trip counts", |m, cx| unroll(m, cx, &mut growth_budget(m));
    LOOP_CONSTANTS "loop-constants", CONTROL_FLOW, "Replace loop parameters that keep their first, constant value", |m, _| propagate_loop_constants(m);
    DEAD_LOOPS "dead-loops", NOTHING, "Remove loops that have no effect", |m, _| remove_dead_loops(m);
    HOIST "hoist", CONTROL_FLOW, "Move invariant work out of loops", |m, _| hoist(m);
    SINK "sink", CONTROL_FLOW, "Move values into the branch that uses them", |m, _| sink(m, &Uses::count(m));
    SPLIT_PARAMS "split-params", CONTROL_FLOW, "Pass the parts of structs and arrays between blocks separately", |m, _| split_params(m);
    NARROW_SWITCHES "narrow-switches", NOTHING, "Turn switches with two outcomes into ifs", |m, _| narrow_switches(m);
    VECTORIZE "vectorize", CONTROL_FLOW, "Form vector and matrix operations where they are shorter", |m, cx| vectorize(m, cx, &mut Uses::count(m));
    DEAD_MEMBERS "dead-members", EVERYTHING, "Remove unused members of private structs and of buffers", |m, _| remove_dead_members(m);
    MERGE_TYPES "merge-types", EVERYTHING, "Merge structs whose members and decorations match", |m, _| merge_types(m);
    MERGE_RETURN "merge-return", NOTHING, "Leave each function one return", |m, _| merge_returns(m);
    STRENGTH_REDUCTION "strength-reduction", CONTROL_FLOW, "Multiply by a power of two with a shift", |m, _| reduce_strength(m);
    FLATTEN "flatten", NOTHING, "Turn small ifs into selects", |m, cx| flatten(m, cx);
    DEAD_FUNCTIONS "dead-functions", NOTHING, "Remove functions that are never called", |m, _| remove_dead_functions(m);
    DEAD_DECLARATIONS "dead-declarations", NOTHING, "Remove unused functions, variables and specialization constants", |m, cx| remove_dead_declarations(m, &cx.options, None);
}

/// How many instructions inlining, and likewise unrolling, may add to a module.
pub(crate) fn growth_budget(m: &nirvana_ir::Module) -> usize {
    (1 << 20) + m.value_bound()
}

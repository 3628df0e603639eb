//! Passes that change what a module needs or means, and run only when asked for.
//! `docs/edits.md` is the manual.

// The grammar's constants keep the specification's spelling, also in patterns.
#![allow(non_upper_case_globals)]

mod capabilities;
mod fold_globals;
mod half;
mod hlsl;
mod interface;
mod notes;
mod robust_access;
mod spec_value;
mod specialize;
mod split_samplers;
mod storage_class;
mod strip;

pub use hlsl::legalize_hlsl;
pub use spec_value::SpecValue;
pub use specialize::{set_spec_defaults, specialize};

use crate::Pass;
use nirvana_ir::analysis::Keeps;
use nirvana_ir::{Handle, Module, Value};

macro_rules! passes {
    ($($name:literal, $summary:literal, |$module:ident $(, $cx:ident)?| $run:expr;)*) => {
        pub const PASSES: &[Pass] = &[$(
            Pass { name: $name, summary: $summary, keeps: Keeps::empty(), run: |$module, _cx| { $(let $cx = _cx;)? $run } }
        ),*];
    };
}

passes! {
    "strip-debug", "Remove names, lines, source text and debug information", |m| Ok(strip::debug(m));
    "strip-nonsemantic", "Remove non-semantic instructions, reflection and source text", |m| Ok(strip::non_semantic(m));
    "freeze-spec-const", "Turn specialization constants into their defaults", |m| specialize::freeze_all(m);
    "fold-spec-const-op-composite", "Fold the global operations whose operands are constant", |m| fold_globals::fold_globals(m);
    "trim-capabilities", "Remove unneeded capabilities and their extensions", |m| Ok(capabilities::trim(m));
    "graphics-robust-access", "Clamp every index to its array, matrix or vector", |m| robust_access::clamp_indices(m);
    "relax-float-ops", "Mark 32-bit float operations RelaxedPrecision", |m| Ok(half::relax(m));
    "convert-relaxed-to-half", "Do RelaxedPrecision arithmetic at 16 bits", |m| Ok(half::convert(m));
    "split-combined-image-sampler", "Split combined samplers into images and samplers", |m| split_samplers::split(m);
    "remove-unused-interface-variables", "Drop what an entry point lists but does not use", |m| Ok(interface::trim(m));
    "fix-storage-class", "Give pointers the storage class and type of their variable", |m| storage_class::fix(m);
    "legalize-hlsl", "Make the output of an HLSL front end legal", |m, cx| legalize_hlsl(m, cx);
}

/// Every value that was ever made, in use or not.
fn all_values(module: &Module) -> impl Iterator<Item = Value> + use<> {
    (0..module.value_bound()).map(Value::from_index)
}

/// Removes those of `candidates` that nothing uses. Each comes after the ones that it uses.
fn remove_unused(module: &mut Module, candidates: &[Value]) {
    module.resolve_aliases();
    let mut uses = nirvana_ir::Table::new(module.value_bound(), 0u32);
    for &block in module.cfg().blocks() {
        let operands = module.insts(block).flat_map(|inst| module.args(inst));
        let passed = module.edges(block).iter().flat_map(|edge| &module[edge.args]);
        operands.chain(passed).for_each(|&value| uses[value] += 1);
    }
    for &value in candidates.iter().rev() {
        if uses[value] == 0 && module[value].block().is_some() {
            module.args(value).iter().for_each(|&arg| uses[arg] -= 1);
            module.remove(value);
        }
    }
}

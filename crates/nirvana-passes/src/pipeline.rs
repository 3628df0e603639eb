//! The order of the passes behind `-O` and `-Os`.

use crate::opt::{self, Uses};
use crate::{Context, Error, Goal};
use nirvana_ir::Module;

/// Nested loops unroll one level a round; little else needs more than three.
const MAX_ROUNDS: usize = 8;

/// Optimises a module for the context's goal.
pub fn optimize(m: &mut Module, cx: &mut Context) -> Result<(), Error> {
    let mut growth = opt::growth_budget(m);
    cx.run(&opt::INLINE, m)?;
    let mut has_indexed_locals = promote_locals(m, cx).indexed;
    cx.run(&opt::INVARIANCE, m)?;

    let mut uses = Uses::default();
    for round in 0..MAX_ROUNDS {
        let simplified = cx.run_as(
            &opt::SIMPLIFY,
            m,
            |m, cx| opt::simplify(m, cx, &mut uses),
            |&changed| changed,
        );
        // Rules that need use counts get them only from the second round on.
        let mut again = round == 0;
        if has_indexed_locals && (simplified || round == 0) {
            again |= cx.run(&opt::CONSTANT_TABLES, m)?;
            let promoted = promote_locals(m, cx);
            (again, has_indexed_locals) = (again | promoted.changed, promoted.indexed);
        }
        let swept = cx.run_as(
            &opt::DEAD_CODE,
            m,
            |m, _| opt::remove_dead_code(m),
            |outcome| outcome.changed,
        );
        uses = swept.uses;
        again |= swept.trimmed;
        if round == 0
            && cx.run_as(
                &opt::VECTORIZE,
                m,
                |m, cx| opt::vectorize(m, cx, &mut uses),
                |&changed| changed,
            )
        {
            uses = cx
                .run_as(
                    &opt::DEAD_CODE,
                    m,
                    |m, _| opt::remove_dead_code(m),
                    |outcome| outcome.changed,
                )
                .uses;
        }
        if has_branches(m) {
            again |= reshape(m, cx, round + 1 < MAX_ROUNDS, &mut growth)?;
        }
        if !again {
            break;
        }
    }
    if has_branches(m) {
        cx.run(&opt::HOIST, m)?;
        cx.run(&opt::SINK, m)?;
    }
    cx.run(&opt::DEAD_DECLARATIONS, m)?;
    if cx.options.goal == Goal::Size {
        cx.run(&opt::DEAD_MEMBERS, m)?;
        cx.run(&opt::MERGE_TYPES, m)?;
    }
    Ok(())
}

fn promote_locals(m: &mut Module, cx: &mut Context) -> opt::Promotion {
    cx.run_as(&opt::SSA, m, |m, _| opt::build_ssa(m, true), |outcome| outcome.changed)
}

fn has_branches(m: &Module) -> bool {
    m.functions().iter().any(|&func| !m.edges(m[func].entry).is_empty())
}

/// The passes over control flow. Returns whether they changed it.
fn reshape(
    m: &mut Module,
    cx: &mut Context,
    may_unroll: bool,
    growth: &mut usize,
) -> Result<bool, Error> {
    cx.run(&opt::SPECULATE, m)?;
    let mut changed = cx.run(&opt::SPLIT_PARAMS, m)?;
    changed |= cx.run(&opt::NARROW_SWITCHES, m)?;
    changed |= cx.run(&opt::FLATTEN, m)?;
    changed |= cx.run(&opt::CLEAN_CFG, m)?;
    if m.cfg().has_cycles() {
        changed |= cx.run(&opt::DEAD_LOOPS, m)?;
        changed |= may_unroll
            && cx.run_as(&opt::UNROLL, m, |m, cx| opt::unroll(m, cx, growth), |&changed| changed);
    }
    Ok(changed)
}

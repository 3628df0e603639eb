//! The order of the lowerings that a target asks for.

use super::emit::{Term, Walk};
use super::remove::remove_features;
use super::{bit_size, constant_division, conversions, discard, int64, multiply_add};
use super::{operations, phis, scalars};
use crate::target::{Features, Int64Classes, MultiplyAdd, Target};
use crate::{Context, Error, Goal, Output, opt, optimize};
use nirvana_ir::spv::capability;
use nirvana_ir::{Module, Op, Type};

/// Rewrites whatever the context's target lacks. It leaves dead and repeated instructions, so
/// optimise after it; optimising before it spares it work.
///
/// Vectors are split only for a back end, as that makes SPIR-V bigger and no faster.
pub fn for_target(module: &mut Module, cx: &mut Context) -> Result<bool, Error> {
    let unchanging = &Target { assume: cx.options.target.assume, ..Target::default() };
    if cx.options.target == *unchanging {
        return Ok(false);
    }
    let mut target = cx.options.target.clone();
    target.scalar &= cx.options.output == Output::Ir;
    let mut changed = !target.conditional_discard && discard::to_branches(module);
    changed |= !target.remove.is_empty()
        && remove_features(module, target.remove, cx.options.exact_float)?;
    target.remove = Features::empty();
    if target.min_integer_bits == 16 && !module.header.can_compute(Type::U16) {
        match cx.options.output {
            Output::Ir if module.header.can_compute(Type::U8) => {
                module.header.require(capability::Int16)
            }
            _ => target.min_integer_bits = 32,
        }
    }
    changed |= target != *unchanging && arithmetic(module, &target);
    changed |= target.scalar && phis::split_vectors(module);
    changed |= target.split_phis64 && phis::split_64_bits(module);
    let fuses = target.multiply_add == MultiplyAdd::Fuse && !cx.options.exact_float;
    changed |= fuses && multiply_add::fuse(module);
    Ok(changed)
}

/// [`for_target`] on an optimised module, and then as much optimisation as its changes call for.
pub fn for_target_and_tidy(module: &mut Module, cx: &mut Context) -> Result<(), Error> {
    let functions = module.functions().len();
    if !for_target(module, cx)? {
        return Ok(());
    }
    let Target { remove, assume, .. } = cx.options.target;
    let only_removes = cx.options.target == Target { remove, assume, ..Target::default() };
    if !only_removes || cx.options.goal == Goal::Size || module.functions().len() != functions {
        return optimize(module, cx);
    }
    // Removing types leaves control flow and variables as they were.
    let passes = [opt::SIMPLIFY, opt::DEAD_CODE, opt::DEAD_DECLARATIONS];
    passes.iter().try_for_each(|pass| cx.run(pass, module).map(drop))
}

/// One walk for all lowerings of single instructions, since each may build what another rewrites.
pub fn arithmetic(module: &mut Module, target: &Target) -> bool {
    let outlined =
        target.lower_int64.contains(Int64Classes::SUBGROUP) && int64::outline_scans(module);
    Walk::lacking(target.lower_operations).run(module, |inst| lower(inst, target)) || outlined
}

/// Widths come first: the expansions that they fall back on must not lead back to them.
pub fn lower<'e>(inst: Term<'e>, target: &Target) -> Option<Term<'e>> {
    let op = inst.op();
    let width = |ty: Type| match ty {
        _ if ty.bits() < 32 && target.remove.removes_arithmetic(ty) => 32,
        _ if ty.is_int() => target.min_integer_bits,
        _ => 0,
    };
    let widens = target.min_integer_bits > 8 || !target.remove.is_empty();
    let is_rotate = matches!(op, Op::Rotl | Op::Rotr);
    let expands =
        target.lower_operations.contains(op) || (is_rotate && !target.has_rotate(inst.bits()));
    int64::lower(inst, target.lower_int64)
        .or_else(|| widens.then(|| bit_size::lower(inst, width))?)
        .or_else(|| target.lower_constant_division.then(|| constant_division::lower(inst))?)
        .or_else(|| {
            (target.multiply_add == MultiplyAdd::Split).then(|| multiply_add::split(inst))?
        })
        .or_else(|| expands.then(|| operations::expand(inst))?)
        .or_else(|| target.lower_conversions.then(|| conversions::lower(inst))?)
        .or_else(|| target.scalar.then(|| scalars::lower(inst))?)
}

//! Splits arithmetic on vectors into one instruction for each lane.
//!
//! Vectors remain where memory, images and calls need them, built by `construct` and read by
//! `extract`.

use super::emit::{Term, Terms};
use super::operations;
use nirvana_ir::{Op, Props};

/// One instruction for each lane of a vector result. A scalar operand serves them all.
pub fn by_lane(inst: Term) -> Term {
    let (args, ty) = (inst.all_args(), inst.ty());
    // The last operand of a partitioned subgroup operation is a ballot, and stays whole.
    let split = if inst.op().is(Props::CONVERGENT) { 2 } else { args.len() };
    let lane = |lane| {
        let parts = args[..split].iter().map(|arg| arg.part(lane));
        let args: Terms = parts.chain(args[split..].iter().copied()).collect();
        if inst.op() == Op::Scale { args[0] * args[1] } else { inst.again(ty.lane(), &args) }
    };
    inst.construct(ty, (0..ty.lanes()).map(lane))
}

/// Whether an instruction is a subgroup operation whose result is made from that operand of
/// other invocations.
pub fn moves_lanes(inst: Term) -> bool {
    let op = inst.op();
    op.is(Props::CONVERGENT)
        && !op.is(Props::EFFECTS)
        && op.info().operands().len() > 1
        && inst.arg(1).ty() == inst.ty()
}

/// A vector built lane by lane, for one that is shuffled, patched or made of shorter vectors.
pub fn flatten(inst: Term) -> Option<Term> {
    let lanes: Terms = match inst.op() {
        _ if !inst.ty().is_vector() => return None,
        Op::Shuffle | Op::Insert => inst.parts(),
        Op::Construct if inst.all_args().len() < inst.ty().lanes() as usize => {
            inst.all_args().into_iter().flat_map(Term::parts).collect()
        }
        _ => return None,
    };
    Some(inst.construct(inst.ty(), lanes))
}

pub fn lower(inst: Term) -> Option<Term> {
    let (op, ty) = (inst.op(), inst.ty());
    let takes_vector = || inst.all_args().iter().any(|arg| arg.ty().is_vector());
    match op {
        _ if ty.is_vector() && (op.is(Props::PER_COMPONENT) || moves_lanes(inst)) => {
            Some(by_lane(inst))
        }
        Op::Bitcast => (ty.is_vector() && inst.arg(0).bits() == ty.bits()).then(|| by_lane(inst)),
        Op::VoteEqual if takes_vector() => {
            let votes = inst.arg(1).parts().into_iter().map(|x| inst.again(ty, &[inst.arg(0), x]));
            votes.reduce(|all, vote| all & vote)
        }
        Op::ExtractDynamic | Op::InsertDynamic => operations::expand(inst),
        // Packing is one operation on a whole word.
        _ if op.is(Props::FOLDS) && op.name().contains("pack") => None,
        _ if op.is(Props::FOLDS) && (takes_vector() || !inst.arg(0).ty().is_numeric()) => {
            operations::expand(inst)
        }
        _ => flatten(inst),
    }
}

//! Core instructions: the older group operations, integer dot products, and a few others.

use nirvana_ir::spv::{group_operation, memory_semantics, op, scope};
use nirvana_ir::{Op, Type};
use nirvana_passes::lower::{Term, Terms};

pub fn expand(opcode: u32, inst: Term) -> Option<Term> {
    let (ty, args, subgroup) = (inst.ty(), inst.all_args(), inst.word(scope::Subgroup));
    let same_operands = |op| inst.emit(op, ty, &args, 0);
    let in_subgroup = |op| inst.emit(op, ty, &[&[subgroup], &args[..]].concat(), 0);
    let combined = |op| {
        let operation = args[1].imm();
        (operation <= group_operation::ExclusiveScan.into())
            .then(|| inst.emit(op, ty, &[args[0], args[2]], operation))
    };
    Some(match opcode {
        op::GroupAll => same_operands(Op::VoteAll),
        op::GroupAny => same_operands(Op::VoteAny),
        op::GroupBroadcast if args[2].ty().is_scalar() => same_operands(Op::Broadcast),
        op::GroupIAdd => combined(Op::GroupIAdd)?,
        op::GroupFAdd => combined(Op::GroupFAdd)?,
        op::GroupUMin => combined(Op::GroupUMin)?,
        op::GroupUMax => combined(Op::GroupUMax)?,
        op::GroupSMin => combined(Op::GroupSMin)?,
        op::GroupSMax => combined(Op::GroupSMax)?,
        op::GroupFMin => combined(Op::GroupNMin)?,
        op::GroupFMax => combined(Op::GroupNMax)?,
        op::SubgroupBallotKHR => in_subgroup(Op::Ballot),
        op::SubgroupAllKHR => in_subgroup(Op::VoteAll),
        op::SubgroupAnyKHR => in_subgroup(Op::VoteAny),
        op::SubgroupAllEqualKHR => in_subgroup(Op::VoteEqual),
        op::SubgroupFirstInvocationKHR => in_subgroup(Op::BroadcastFirst),
        op::SubgroupReadInvocationKHR => in_subgroup(Op::Broadcast),
        op::SubgroupShuffleINTEL => in_subgroup(Op::LaneShuffle),
        op::SubgroupShuffleXorINTEL => in_subgroup(Op::LaneXor),
        // The copies were made at once, each invocation doing its share.
        op::GroupWaitEvents => {
            use memory_semantics::{AcquireRelease, CrossWorkgroupMemory, WorkgroupMemory};
            let semantics = inst.word(AcquireRelease | WorkgroupMemory | CrossWorkgroupMemory);
            inst.emit(Op::ControlBarrier, ty, &[args[0], args[0], semantics], 0)
        }
        op::AtomicCompareExchangeWeak => same_operands(Op::AtomicCompareExchange),
        op::AtomicFlagTestAndSet => {
            let args = [&args[..], &[inst.word(1)]].concat();
            inst.emit(Op::AtomicExchange, Type::U32, &args, 0).ine(0)
        }
        op::AtomicFlagClear => {
            inst.emit(Op::AtomicStore, ty, &[&args[..], &[inst.word(0)]].concat(), 0)
        }
        op::ExpectKHR => args[0],
        op::LessOrGreater => Term::apply(Op::FNe, &args),
        op::IsNormal => {
            let exponent = args[0].unsigned() & args[0].float(f64::INFINITY).unsigned();
            exponent.ine(0) & Term::apply(Op::IsFinite, &args)
        }
        op::VectorShuffle => {
            let lanes: Terms = args[..2].iter().flat_map(|vector| vector.parts()).collect();
            let pick = |pick: &Term| *lanes.get(pick.imm() as usize).unwrap_or(&lanes[0]);
            inst.construct(ty, args[2..].iter().map(pick))
        }
        op::SDot => dot(inst, [true, true]),
        op::UDot => dot(inst, [false, false]),
        op::SUDot => dot(inst, [true, false]),
        op::SDotAccSat => Term::apply(Op::SAddSat, &[dot(inst, [true, true]), args[2]]),
        op::UDotAccSat => Term::apply(Op::UAddSat, &[dot(inst, [false, false]), args[2]]),
        op::SUDotAccSat => Term::apply(Op::SAddSat, &[dot(inst, [true, false]), args[2]]),
        _ => return None,
    })
}

/// Of two vectors, or of two words that each hold four bytes.
fn dot(inst: Term, signed: [bool; 2]) -> Term {
    let [x, y] = [0, 1].map(|index| {
        let given = inst.arg(index);
        let lanes = if given.ty().is_scalar() { given.cast(Type::U8.with_lanes(4)) } else { given };
        lanes.resize(inst.ty(), signed[index])
    });
    Term::sum((x * y).parts())
}

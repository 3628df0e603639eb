//! Subgroup operations on 64-bit integers, from the same operations on words.

use super::{Pair, is_int64};
use crate::lower::emit::{Term, Walk, all_instructions};
use crate::lower::scalars;
use nirvana_ir::spv::group_operation::{ClusteredReduce, ExclusiveScan, InclusiveScan};
use nirvana_ir::spv::group_operation::{PartitionedReduceEXT, Reduce};
use nirvana_ir::{Edge, Func, Merge, Module, Op, Type, Value, Values};
use rustc_hash::FxHashMap;

/// The same instruction on one word.
fn on_word<'e>(inst: Term<'e>, op: Op, word: Term<'e>) -> Term<'e> {
    let mut args = inst.all_args();
    args[1] = word;
    inst.emit(op, if op == Op::VoteEqual { Type::BOOL } else { Type::U32 }, &args, inst.imm())
}

pub fn lower(inst: Term) -> Option<Term> {
    let op = inst.op();
    if inst.arg(1).ty().is_vector() {
        return scalars::lower(inst);
    }
    let is_reduction =
        [Reduce, ClusteredReduce, PartitionedReduceEXT].contains(&(inst.imm() as u32));
    let halves = || Pair::of(inst.arg(1));
    let result = match op.info().combines {
        None | Some(Op::IAnd | Op::IOr | Op::IXor) => halves().map(|half| on_word(inst, op, half)),
        Some(Op::IAdd) => {
            // Pieces of 24 bits leave room for the carries of 256 invocations.
            let x = halves();
            let pieces =
                [x.low & 0xff_ffff, (x.low >> 24) | ((x.high & 0xffff) << 8), x.high >> 16];
            let [low, middle, high] = pieces.map(|piece| on_word(inst, op, piece));
            Pair { low, high: high << 16 } + Pair { low: middle << 24, high: middle >> 8 }
        }
        Some(Op::IMul) => return None,
        Some(_) if !is_reduction => return None,
        Some(choice) => {
            // Only those that hold the best high half compete with their low ones.
            let (x, is_min) = (halves(), matches!(choice, Op::UMin | Op::SMin));
            let high = on_word(inst, op, x.high);
            let candidate = x.high.ieq(high).select(x.low, if is_min { u32::MAX } else { 0 });
            Pair {
                low: on_word(inst, if is_min { Op::GroupUMin } else { Op::GroupUMax }, candidate),
                high,
            }
        }
    };
    Some(if op == Op::VoteEqual { result.low & result.high } else { result.join(inst.ty()) })
}

/// Turns the operations that do not split into words, which are products and scans of minima and
/// maxima, into calls of a function that loops over the active invocations.
pub fn outline_scans(module: &mut Module) -> bool {
    let (walk, mut functions) = (Walk::default(), FxHashMap::<_, Func>::default());
    for inst in all_instructions(module) {
        let (op, kind) = (module.op(inst), module[inst].imm as u32);
        let needs_loop = match op {
            Op::GroupIMul => kind <= ClusteredReduce,
            Op::GroupUMin | Op::GroupUMax | Op::GroupSMin | Op::GroupSMax => {
                [InclusiveScan, ExclusiveScan].contains(&kind)
            }
            _ => false,
        };
        if !needs_loop || !is_int64(module.ty(inst)) {
            continue;
        }
        let key = (op, kind, module.arg(inst, 0), module.args(inst).get(2).copied());
        let callee = *functions.entry(key).or_insert_with(|| looping_function(module, inst));
        walk.replace(module, inst, |inst| {
            let call = |lane: Term<'_>| {
                let lane = lane.unsigned().value;
                inst.build(|b| b.call(callee, &[lane]))
            };
            Some(inst.construct(inst.ty(), inst.arg(1).parts().into_iter().map(call)))
        });
    }
    module.resolve_aliases();
    !functions.is_empty()
}

/// Each round, all invocations learn the value of the one with the next rank, and those whose
/// range holds that rank take it in.
fn looping_function(module: &mut Module, inst: Value) -> Func {
    let (kind, scope) = (module[inst].imm as u32, module.arg(inst, 0));
    let combine = module.op(inst).info().combines.expect("a reduction combines");
    let cluster = module.args(inst).get(2).copied();
    module.header.require(nirvana_ir::spv::capability::GroupNonUniformArithmetic);
    let func = module.add_function(Type::U64, &[Type::U64]);
    let [header, body, exit] = [(); 3].map(|()| module.add_block());
    let [round, total] = [Type::U32, Type::U64].map(|ty| module.add_param(header, ty));
    let (entry, [zero, one]) = (module[func].entry, [0, 1].map(|n| module.const_u32(n)));
    let (own, nothing) = (module.params(entry)[0], module.zero(Type::U64));
    let identity = match combine {
        Op::IMul => 1,
        Op::UMin => u64::MAX,
        Op::SMin => u64::MAX >> 1,
        Op::SMax => 1 << 63,
        _ => 0,
    };
    let identity = module.constant(Type::U64, identity);

    let mut b = module.append_to(entry);
    let mut group = |op, kind: u32, x| {
        let size = cluster.filter(|_| kind == ClusteredReduce);
        let args: Values = [scope, x].into_iter().chain(size).collect();
        b.emit(op, Type::U32, &args, kind.into())
    };
    let (rank, active) =
        (group(Op::GroupIAdd, ExclusiveScan, one), group(Op::GroupIAdd, Reduce, one));
    let first = if kind == ClusteredReduce { group(Op::GroupUMin, kind, rank) } else { zero };
    let count = group(Op::GroupIAdd, kind, one);
    b.branch(header, &[zero, identity]);

    b.move_to(header);
    let goes_on = b.ult(round, active);
    b.branch_if(goes_on, Edge::to(body), Edge::to(exit), None);
    b.set_merge(header, Merge::Loop { merge: exit, continuing: body });

    b.move_to(body);
    let is_turn = b.ieq(rank, round);
    let offered = b.select(is_turn, own, nothing);
    let shared = b.emit(Op::GroupIOr, Type::U64, &[scope, offered], Reduce.into());
    let place = b.isub(round, first);
    let is_inside = b.ult(place, count);
    let taken = b.select(is_inside, shared, identity);
    let next = [b.iadd(round, one), b.apply(combine, &[total, taken])];
    b.branch(header, &next);

    b.move_to(exit);
    b.ret(Some(total));
    func
}

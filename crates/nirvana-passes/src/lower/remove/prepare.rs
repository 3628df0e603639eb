//! Rewrites the instructions that would mean something else once their types have changed.

use super::words::Words;
use crate::lower::emit::Term;
use crate::lower::int64::{is_int64, low_words};
use crate::lower::{operations, scalars};
use crate::target::Features;
use nirvana_ir::{Case, Class, Op, Props, Type};

pub fn lower(inst: Term, remove: Features) -> Option<Term> {
    let (op, ty) = (inst.op(), inst.ty());
    let is_removed = |ty| remove.removes_arithmetic(ty);
    let is_pair = |ty| is_removed(ty) && is_int64(ty);
    if !inst.touches(is_removed) {
        return None;
    }
    let args = inst.all_args();
    match op {
        Op::Bitcast => return bitcast(args[0], ty, Words { remove }),
        Op::PtrToInt if !is_pair(ty) => {
            return Some(inst.emit(op, Type::U32, &args, 0).resize(ty, false));
        }
        Op::PtrToInt | Op::IntToPtr if is_pair(ty) || is_pair(args[0].ty()) => {
            return Some(args[0].cast(Type::U32.with_lanes(2)).cast(ty));
        }
        Op::Switch => return Some(switch(inst)),
        Op::Shuffle | Op::Construct if is_pair(ty) => return scalars::flatten(inst),
        Op::ExtractDynamic | Op::InsertDynamic if is_pair(args[0].ty()) => {
            return operations::expand(inst);
        }
        _ => {}
    }
    let is_index = |at: usize| {
        let is_scalar_int = op.info().operands().get(at) == Some(&Class::ScalarInt);
        is_removed(args[at].ty()) && (op.is(Props::ADDRESS) || is_scalar_int)
    };
    let at = (0..args.len()).find(|&at| is_index(at))?;
    let is_signed = args[at].ty().is_signed() || (op == Op::PtrChain && at == 1);
    let index = match args[at] {
        wide if is_int64(wide.ty()) => low_words(wide),
        narrow => narrow.resize(Type::U32, is_signed),
    };
    Some(inst.set_arg(at, index))
}

/// Leaves only changes of signedness, and those between a 64-bit scalar and two words.
fn bitcast(x: Term, to: Type, words: Words) -> Option<Term> {
    let (from, pair) = (x.ty(), Type::U32.with_lanes(2));
    let is_signedness = from.is_int() && to.is_int() && from.bits() == to.bits();
    let is_split = [(from, to), (to, from)].iter().any(|&(x, y)| x == pair && y.bits() == 64);
    (!is_signedness && !is_split).then(|| words.reinterpret(x, to))
}

/// Switches on a word: the narrow selector itself, or the number of the 64-bit case that matches.
fn switch(inst: Term) -> Term {
    let selector = inst.arg(0);
    if selector.bits() < 32 {
        return inst.set_arg(0, selector.resize(Type::U32, false));
    }
    let block = inst.module()[inst.value].block();
    let mut cases: Vec<Case> = inst.module().cases(block).to_vec();
    let mut number = inst.word(0);
    for (at, case) in (1..).zip(&mut cases) {
        number = selector.ieq(selector.int(case.value)).select(inst.word(at), number);
        case.value = at.into();
    }
    inst.builder().set_cases(block, &cases);
    inst.set_arg(0, number)
}

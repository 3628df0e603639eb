//! Splits a struct or array that blocks pass on as a parameter into one parameter for each part,
//! if every edge brings one that was just put together.

use super::facts::{can_merge, can_take_apart};
use nirvana_ir::{Flags, Module, Op, Type, Value, Values};

const MAX_PARTS: u32 = 32;

fn part_types(m: &Module, ty: Type) -> impl Iterator<Item = Type> {
    (0..m.part_count(ty).unwrap_or(0)).filter_map(move |index| m.types.part(ty, index))
}

pub fn split_params(m: &mut Module) -> bool {
    let (cfg, mut changed) = (m.cfg(), false);
    for &block in cfg.blocks().iter().filter(|&&block| !cfg.preds(block).is_empty()) {
        let splits = |at: usize, param: Value| {
            let ty = m.ty(param);
            let is_assembled = |op: Op| {
                matches!(
                    op,
                    Op::Construct
                        | Op::Insert
                        | Op::Param
                        | Op::ConstComposite
                        | Op::Null
                        | Op::Undef
                )
            };
            !ty.is_numeric()
                && !matches!(m.types.kind(ty), nirvana_ir::TypeKind::Matrix { .. })
                && m.part_count(ty).is_some_and(|count| (1..=MAX_PARTS).contains(&count))
                && can_take_apart(m, ty)
                && part_types(m, ty).all(|part| can_merge(m, part))
                && cfg
                    .preds(block)
                    .iter()
                    .all(|pred| is_assembled(m.op(m.resolve(pred.args(m)[at]))))
        };
        if !m.params(block).iter().enumerate().any(|(at, &param)| splits(at, param)) {
            continue;
        }
        let old: Vec<(Value, bool)> = m
            .params(block)
            .iter()
            .enumerate()
            .map(|(at, &param)| (param, splits(at, param)))
            .collect();
        for pred in cfg.preds(block) {
            let (passed, mut args) = (Values::from_slice(pred.args(m)), Values::new());
            let mut b = m.before(m[pred.block].last());
            for (&arg, &(_, is_split)) in passed.iter().zip(&old) {
                match b.part_count(b.ty(arg)).filter(|_| is_split) {
                    Some(count) => args.extend((0..count).map(|index| b.extract(arg, index))),
                    None => args.push(arg),
                }
            }
            let args = m.list(&args);
            m.set_edge_args(pred.block, pred.edge as usize, args);
        }
        let mut params = Values::new();
        for (param, is_split) in old {
            if !is_split {
                params.push(param);
                continue;
            }
            let (ty, start) = (m.ty(param), params.len());
            for part in part_types(m, ty).collect::<Vec<_>>() {
                params.push(m.make(Op::Param, part, &[], 0));
                m[params[params.len() - 1]].flags =
                    m[param].flags & (Flags::INVARIANT | Flags::NON_UNIFORM);
            }
            let whole = m.before(m[block].first()).construct(ty, &params[start..]);
            m.replace(param, whole);
        }
        m.set_params(block, &params);
        changed = true;
    }
    changed
}

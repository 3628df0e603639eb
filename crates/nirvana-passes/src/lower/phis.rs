//! Splits block parameters: a vector into its lanes, and a 64-bit number into two words.

use super::emit::{Term, Terms, Walk};
use super::int64::Pair;
use nirvana_ir::{Block, Module, Op, Type, Values};

pub fn split_vectors(module: &mut Module) -> bool {
    split(module, Type::is_vector)
}

/// A 64-bit vector goes to lanes first, and then each lane to words.
pub fn split_64_bits(module: &mut Module) -> bool {
    split(module, |ty| ty.is_vector() && ty.bits() == 64) | split(module, |ty| ty.bits() == 64)
}

fn pieces(whole: Term) -> Terms {
    if whole.ty().is_vector() {
        return whole.parts();
    }
    let Pair { low, high } = Pair::of(whole);
    Terms::from_slice(&[low, high])
}

fn split(module: &mut Module, wanted: impl Fn(Type) -> bool) -> bool {
    let (cfg, walk, mut changed) = (module.cfg(), Walk::default(), false);
    for &block in cfg.blocks() {
        let is_entry = cfg.idom(block).is_none();
        if is_entry || !module.params(block).iter().any(|&param| wanted(module.ty(param))) {
            continue;
        }
        changed = true;
        for (from, index) in cfg.incoming(block) {
            let (old, mut new) = (module.edges(from)[index].args, Values::new());
            module.resolve_list(old);
            for arg in Values::from_slice(&module[old]) {
                walk.before(module, module[from].last(), |at| match at.with(arg) {
                    whole if wanted(whole.ty()) => {
                        new.extend(pieces(whole).iter().map(|x| x.value))
                    }
                    _ => new.push(arg),
                });
            }
            let new = module.list(&new);
            module.set_edge_args(from, index, new);
        }
        split_params(module, &walk, block, &wanted);
    }
    module.resolve_aliases();
    changed
}

fn split_params(module: &mut Module, walk: &Walk, block: Block, wanted: impl Fn(Type) -> bool) {
    let mut params = Values::new();
    for old in Values::from_slice(module.params(block)) {
        let ty = module.ty(old);
        if !wanted(ty) {
            params.push(old);
            continue;
        }
        let vector = if ty.is_vector() { ty } else { Type::U32.with_lanes(2) };
        let start = params.len();
        params.extend((0..vector.lanes()).map(|_| module.make(Op::Param, vector.lane(), &[], 0)));
        let whole = walk.before(module, module[block].first(), |at| {
            at.construct(vector, params[start..].iter().map(|&new| at.with(new))).cast(ty).value
        });
        module.replace(old, whole);
    }
    module.set_params(block, &params);
}

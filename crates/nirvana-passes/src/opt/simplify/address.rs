//! Gives each address one form: a single chain from its root, with unsigned constant indices.

use nirvana_ir::{Flags, Module, Op, Type, Value, Values};

/// Joining longer chains would make a nest of them quadratic.
const MAX_INDICES: usize = 16;

/// The constants for small indices, which almost all are.
#[derive(Default)]
pub struct Indices([Value; 32]);

impl Indices {
    #[inline]
    fn get(&mut self, m: &mut Module, index: u32) -> Value {
        match self.0.get_mut(index as usize) {
            Some(known) if known.is_some() => *known,
            Some(slot) => {
                *slot = m.const_u32(index);
                *slot
            }
            None => m.const_u32(index),
        }
    }
}

#[inline]
pub fn simplify(m: &mut Module, inst: Value, indices: &mut Indices) -> Option<Value> {
    let (base, list) = (m.arg(inst, 0), m[inst].args());
    if list.len() == 1 {
        return Some(base).filter(|_| m.ty(base) == m.ty(inst));
    }
    for at in 1..list.len() {
        let index = m[m.arg(inst, at)];
        if index.op == Op::Const && index.ty == Type::I32 && index.imm <= i32::MAX as u64 {
            m.args_mut(inst)[at] = indices.get(m, index.imm as u32);
        }
    }
    let inherited = m.access_through(base);
    m[inst].flags |= inherited;
    let is_plain = |value: Value| !m[value].flags.contains(Flags::DECORATED);
    let (op, skipped) = match (m.op(inst), m.op(base)) {
        (Op::PtrChain, _) if m.as_const(m.arg(inst, 1)) == Some(0) => {
            let args: Values = [base].iter().chain(&m.args(inst)[2..]).copied().collect();
            m.morph(inst, Op::Chain, &args, 0);
            return Some(inst);
        }
        (Op::Chain, op @ (Op::Chain | Op::PtrChain)) if is_plain(base) => (op, 1),
        _ => return None,
    };
    let args: Values = m.args(base).iter().chain(&m.args(inst)[skipped..]).copied().collect();
    if args.len() > MAX_INDICES {
        return None;
    }
    let (ours, theirs) = (m[inst].flags, m[base].flags);
    m[inst].flags = (ours - (!theirs & Flags::IN_BOUNDS)) | (theirs & Flags::NON_UNIFORM);
    m.morph(inst, op, &args, 0);
    Some(inst)
}

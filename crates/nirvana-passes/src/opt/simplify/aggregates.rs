//! Simplifies copies, and the building and taking apart of structs, arrays and matrices.

use crate::opt::Uses;
use crate::opt::facts::can_take_apart;
use nirvana_ir::{Module, Op, Props, Value, Values};

/// How far back a run of inserts is searched.
const MAX_INSERTS: usize = 64;

pub fn simplify(m: &mut Module, inst: Value, uses: &Uses) -> Option<Value> {
    let (ty, first) = (m.ty(inst), m.args(inst).first().copied());
    match m.op(inst) {
        Op::Construct => construct(m, inst),
        Op::Extract => extract(m, inst),
        Op::Insert => insert(m, inst, uses),
        Op::ExtractDynamic | Op::InsertDynamic => fix_index(m, inst),
        _ if first.is_some_and(|x| m.ty(x) == ty) => first,
        _ if m.op(first?) == Op::CopyLogical => {
            m.args_mut(inst)[0] = m.arg(first?, 0);
            Some(inst)
        }
        _ => None,
    }
}

fn fix_index(m: &mut Module, inst: Value) -> Option<Value> {
    let args = Values::from_slice(m.args(inst));
    let (&index, rest) = args.split_last()?;
    let index = m.as_const(index).filter(|&index| index < m.ty(rest[0]).lanes().into())?;
    m.morph(inst, if rest.len() == 1 { Op::Extract } else { Op::Insert }, rest, index);
    Some(inst)
}

fn extract(m: &mut Module, inst: Value) -> Option<Value> {
    let (ty, index, mut whole) = (m.ty(inst), m[inst].imm, m.arg(inst, 0));
    for _ in 0..MAX_INSERTS {
        match m.op(whole) {
            Op::Construct | Op::ConstComposite => {
                return m.args(whole).get(index as usize).copied();
            }
            Op::Null if m.header.can_compute(ty) => return Some(m.zero(ty)),
            Op::Undef if m.header.can_compute(ty) => return Some(m.undef(ty)),
            Op::Insert if m[whole].imm == index => return Some(m.arg(whole, 1)),
            Op::Insert => whole = m.arg(whole, 0),
            Op::CopyLogical if can_take_apart(m, m.ty(whole)) => {
                let (source, mut b) = (m.arg(whole, 0), m.before(inst));
                let part = b.extract(source, index as u32);
                return Some(b.emit(Op::CopyLogical, ty, &[part], 0));
            }
            _ => {
                return (std::mem::replace(&mut m.args_mut(inst)[0], whole) != whole)
                    .then_some(inst);
            }
        }
    }
    None
}

fn construct(m: &mut Module, inst: Value) -> Option<Value> {
    let (ty, parts) = (m.ty(inst), m.args(inst));
    if parts.iter().all(|&part| m.op(part).is(Props::CONSTANT)) {
        let parts = Values::from_slice(parts);
        // A constant cannot hold a pointer or a handle.
        let is_data = parts.iter().all(|&part| m.types.is_data(m.ty(part)));
        return (is_data && can_take_apart(m, ty)).then(|| m.const_composite(ty, &parts));
    }
    let &first = parts.first().filter(|&&first| m.op(first) == Op::Extract)?;
    let whole = m.arg(first, 0);
    let is_own_part = |(index, &part): (usize, &Value)| {
        m.op(part) == Op::Extract && m[part].imm == index as u64 && m.arg(part, 0) == whole
    };
    (m.ty(whole) == ty && parts.iter().enumerate().all(is_own_part)).then_some(whole)
}

fn insert(m: &mut Module, inst: Value, uses: &Uses) -> Option<Value> {
    let ([whole, part], index) = (m.first_args(inst), m[inst].imm);
    if m.op(part) == Op::Extract && m.arg(part, 0) == whole && m[part].imm == index {
        return Some(whole);
    }
    if m.op(whole) == Op::Insert && m[whole].imm == index {
        m.args_mut(inst)[0] = m.arg(whole, 0);
        return Some(inst);
    }
    let ty = m.ty(inst);
    let count =
        m.part_count(ty).filter(|&count| count as usize <= MAX_INSERTS && can_take_apart(m, ty))?;
    let mut parts = Values::from_elem(Value::NONE, count as usize);
    let mut base = inst;
    for _ in 0..count {
        if m.op(base) != Op::Insert {
            break;
        }
        let slot = &mut parts[m[base].imm as usize];
        *slot = slot.some().unwrap_or(m.arg(base, 1));
        base = m.arg(base, 0);
    }
    // A long list of parts is worth repeating only if the earlier one then goes.
    let is_list = matches!(m.op(base), Op::Construct | Op::ConstComposite);
    if is_list && (count <= 4 || uses.is_single(whole)) {
        parts
            .iter_mut()
            .zip(m.args(base))
            .for_each(|(slot, &old)| *slot = slot.some().unwrap_or(old));
    }
    parts.iter().all(|part| part.is_some()).then(|| {
        m.morph(inst, Op::Construct, &parts, 0);
        inst
    })
}

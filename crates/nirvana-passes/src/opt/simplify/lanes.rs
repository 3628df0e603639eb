//! Follows each lane of a vector through shuffles, inserts, extracts and constructs to where it was
//! computed, and builds the vector from there if one instruction can.

use nirvana_ir::{Inst, Module, Op, Swizzle, Type, Value, Values};

const MAX_STEPS: usize = 24;

/// Where a lane comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lane {
    /// A vector that is computed, not assembled, and the lane's index in it.
    pub vector: Value,
    pub index: u32,
    /// The lane as a scalar, if there is such a value already.
    pub scalar: Value,
}

impl Lane {
    #[inline]
    pub fn is_undefined(&self) -> bool {
        self.vector.is_none() && self.scalar.is_none()
    }

    #[inline]
    fn is_constant(&self, m: &Module) -> bool {
        self.vector.is_none() && (self.scalar.is_none() || m.op(self.scalar) == Op::Const)
    }

    #[inline]
    fn is(&self, vector: Value, index: usize) -> bool {
        (self.vector == vector && self.index == index as u32) || self.is_undefined()
    }
}

/// The operand of a shuffle, insert or construct that a lane is taken from, and its lane there.
#[inline(always)]
fn source(m: &Module, inst: &Inst, mut index: u32) -> (Value, u32) {
    match (inst.op, &m[inst.args()]) {
        (Op::Shuffle, &[x, y]) => {
            let (pick, split) = (Swizzle(inst.imm).get(index), m.ty(x).lanes());
            match pick {
                Swizzle::UNDEFINED => (Value::NONE, 0),
                _ if pick < split => (x, pick),
                _ => (y, pick - split),
            }
        }
        (Op::Insert, &[_, part]) if inst.imm == index.into() => (part, 0),
        (Op::Insert, &[whole, _]) => (whole, index),
        (_, parts) if parts.len() == inst.ty.lanes() as usize => (parts[index as usize], 0),
        (_, parts) => {
            for &part in parts {
                let Some(rest) = index.checked_sub(m.ty(part).lanes()) else {
                    return (part, index);
                };
                index = rest;
            }
            (Value::NONE, 0)
        }
    }
}

#[inline(always)]
pub fn trace_lane(m: &Module, mut value: Value, mut index: u32) -> Lane {
    let (mut scalar, mut steps) = (Value::NONE, MAX_STEPS);
    while value.is_some() {
        let inst = &m[value];
        match inst.op {
            Op::Shuffle | Op::Insert | Op::Construct | Op::ConstComposite if steps > 0 => {
                (value, index) = source(m, inst, index);
            }
            Op::Extract if steps > 0 && m.ty(m[inst.args()][0]).is_vector() => {
                scalar = scalar.some().unwrap_or(value);
                (value, index) = (m[inst.args()][0], inst.imm as u32);
            }
            Op::Undef => break,
            _ if inst.ty.is_vector() => return Lane { vector: value, index, scalar },
            _ => return Lane { scalar: value, ..Lane::default() },
        }
        steps -= 1;
    }
    Lane::default()
}

#[inline]
fn is_assembled(op: Op) -> bool {
    matches!(op, Op::Shuffle | Op::Insert | Op::Construct | Op::ConstComposite | Op::Undef)
}

#[inline]
pub fn simplify(m: &mut Module, inst: Value) -> Option<Value> {
    let (ty, first) = (m.ty(inst), m.arg(inst, 0));
    if !m.header.can_compute(ty) {
        return None;
    }
    if m.op(inst) == Op::Extract {
        if !is_assembled(m.op(first)) {
            return None;
        }
        let lane = trace_lane(m, first, m[inst].imm as u32);
        return match lane {
            _ if lane.is_undefined() => Some(m.undef(ty)),
            Lane { scalar: Value::NONE, vector, index } => {
                become_(m, inst, Op::Extract, &[vector], index.into())
            }
            Lane { scalar, .. } => Some(scalar),
        };
    }
    if is_settled(m, inst) {
        return None;
    }
    rebuild(m, inst)
}

#[inline(never)]
fn rebuild(m: &mut Module, inst: Value) -> Option<Value> {
    let (data, mut few, mut many) = (m[inst], [Lane::default(); 4], Vec::new());
    let count = data.ty.lanes() as usize;
    let lanes = few.get_mut(..count).unwrap_or_else(|| {
        many.resize(count, Lane::default());
        &mut many
    });
    for (lane, index) in lanes.iter_mut().zip(0..) {
        let (operand, index) = source(m, &data, index);
        *lane = trace_lane(m, operand, index);
    }
    assemble(lanes, m, inst)
}

/// A quick test for the most common instructions that tracing would leave as they are.
#[inline]
fn is_settled(m: &Module, inst: Value) -> bool {
    let is_computed = |&arg: &Value| !is_assembled(m.op(arg)) && m.op(arg) != Op::Extract;
    match (m.op(inst), m.args(inst)) {
        (Op::Shuffle, &[x, y]) => {
            let (ty, picks, source) = (m.ty(inst), m[inst].imm, m.ty(x));
            // Each byte is a pick. None may name the second operand or be undefined, and the first
            // being out of place rules out that nothing moves.
            let is_plain =
                || picks.to_le_bytes().iter().all(|&pick| u32::from(pick) < source.lanes());
            x == y
                && is_computed(&x)
                && (source != ty || (Swizzle(picks).get(0) != 0 && is_plain()))
        }
        (Op::Construct, parts) => {
            parts.iter().all(is_computed) && parts.iter().any(|&part| m.op(part) != Op::Const)
        }
        (_, operands) => operands.iter().all(is_computed),
    }
}

/// Makes the instruction this one, and returns it unless it was that already.
#[inline]
fn become_(m: &mut Module, inst: Value, op: Op, args: &[Value], imm: u64) -> Option<Value> {
    if m.op(inst) == op && m[inst].imm == imm && m.args(inst).iter().eq(args) {
        return None;
    }
    m.morph(inst, op, args, imm);
    Some(inst)
}

fn assemble(lanes: &[Lane], m: &mut Module, inst: Value) -> Option<Value> {
    let (mut sources, mut has_third, mut has_constants, mut scalars) =
        ([Value::NONE; 2], false, false, 0);
    for lane in lanes {
        if lane.vector.is_some() {
            match sources.iter_mut().find(|source| source.is_none() || **source == lane.vector) {
                Some(source) => *source = lane.vector,
                None => has_third = true,
            }
        } else if lane.is_constant(m) {
            has_constants |= lane.scalar.is_some();
        } else {
            scalars += 1;
        }
    }
    let (ty, [x, y]) = (m.ty(inst), sources);
    if x.is_none() && scalars == 0 {
        return Some(if has_constants { constant(m, ty, lanes) } else { m.undef(ty) });
    }
    let is_in_place = |(index, lane): (usize, &Lane)| lane.is(x, index);
    let is_like_x = x.is_some() && y.is_none() && m.ty(x) == ty;
    let misplaced =
        is_like_x.then(|| lanes.iter().enumerate().filter(|&lane| !is_in_place(lane)).count());
    if misplaced == Some(0) {
        return Some(x);
    }
    let fits = scalars == 0
        && !has_third
        && !(has_constants && y.is_some())
        && lanes.len() <= Swizzle::MAX_LANES;
    let parts = if fits && y.is_none() && !has_constants { None } else { parts(m, lanes, fits) };
    if let Some(parts) = parts {
        return become_(m, inst, Op::Construct, &parts, 0);
    }
    if misplaced == Some(1) {
        let (index, lane) = lanes.iter().enumerate().find(|&lane| !is_in_place(lane))?;
        if lane.vector.is_none() {
            return become_(m, inst, Op::Insert, &[x, lane.scalar], index as u64);
        }
    }
    if fits {
        let y = if has_constants { constant(m, ty, lanes) } else { y.some().unwrap_or(x) };
        let split = m.ty(x).lanes();
        let picks = lanes.iter().zip(0..).map(|(lane, at)| match lane.vector {
            vector if vector == x => lane.index,
            Value::NONE if has_constants => split + at,
            // Some drivers mishandle an undefined lane, and any real one will do.
            Value::NONE => at.min(split - 1),
            _ => split + lane.index,
        });
        return become_(m, inst, Op::Shuffle, &[x, y], Swizzle::new(picks).0);
    }
    None
}

/// A constant with the constant lanes, and one of those again in place of each other lane.
fn constant(m: &mut Module, ty: Type, lanes: &[Lane]) -> Value {
    let known = |lane: &Lane| lane.scalar.some().filter(|_| lane.is_constant(m));
    let filler = lanes.iter().find_map(known).expect("a lane is constant");
    let parts: Values = lanes.iter().map(|lane| known(lane).unwrap_or(filler)).collect();
    m.const_composite(ty, &parts)
}

/// The operands of a construct: whole vectors, and scalars that exist. If a shuffle would also do,
/// an extract is not worth keeping alive.
fn parts(m: &Module, lanes: &[Lane], can_shuffle: bool) -> Option<Values> {
    let (mut parts, mut rest) = (Values::new(), lanes);
    let filler = || lanes.iter().find(|lane| lane.vector.is_none() && lane.scalar.is_some());
    while let Some(lane) = rest.first() {
        let width = lane.vector.some().map_or(0, |vector| m.ty(vector).lanes() as usize);
        let run = rest.get(..width).filter(|run| !run.is_empty());
        if run.is_some_and(|run| {
            run.iter().enumerate().all(|(index, next)| next.is(lane.vector, index))
        }) {
            parts.push(lane.vector);
            rest = &rest[width..];
            continue;
        }
        if lane.vector.is_some() && can_shuffle {
            return None;
        }
        parts.push(if lane.is_undefined() { filler()?.scalar } else { lane.scalar.some()? });
        rest = &rest[1..];
    }
    Some(parts)
}

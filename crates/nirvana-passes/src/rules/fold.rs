//! Computes operations on constants, as the opcode table defines them.
//!
//! Nothing is folded whose behaviour is undefined, whose result is poison, or on whose NaNs and
//! infinities devices may disagree.

use super::constants::{is_subnormal, lane};
use super::float_mode::FloatMode;
use nirvana_ir::{Module, Number, Op, Props, Scalar, Shape, Type, TypeKind, Value, Values};
use smallvec::SmallVec;

type Lanes = SmallVec<[Scalar; 16]>;

/// The constant that an operation gives for these operands, if they are constants and it is safe.
pub fn fold(module: &mut Module, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    if !op.is(Props::FOLDS) || !args.iter().all(|&arg| module.op(arg).is(Props::CONSTANT)) {
        return None;
    }
    let is_integral = |ty: Type| ty.is_int() || ty.is_bool();
    let integral = is_integral(ty) && args.iter().all(|&arg| is_integral(module.ty(arg)));
    let floats = if integral { FloatMode::default() } else { FloatMode::of(module, false) };
    compute(module, op, ty, args, &floats)
}

#[inline(never)]
pub fn fold_instruction(module: &mut Module, inst: Value, floats: &FloatMode) -> Option<Value> {
    let args = Values::from_slice(module.args(inst));
    compute(module, module.op(inst), module.ty(inst), &args, floats)
}

/// The side of a select whose other side is `undef`, and so may be taken to equal it.
#[inline]
pub fn only_defined_side(module: &Module, select: Value) -> Option<Value> {
    let [_, yes, no] = module.first_args(select);
    let is_undef = |side| module.op(side) == Op::Undef;
    if is_undef(no) { Some(yes) } else { is_undef(yes).then_some(no) }
}

fn compute(
    module: &mut Module,
    op: Op,
    ty: Type,
    args: &[Value],
    floats: &FloatMode,
) -> Option<Value> {
    if !op.is(Props::FOLDS) {
        return None;
    }
    let (mut operands, mut result) = (SmallVec::<[Lanes; 3]>::new(), Lanes::new());
    for &arg in args {
        operands.push(read(module, arg)?);
    }
    let last = column(module, *module.types.members(ty).last().unwrap_or(&ty))?;
    if op.is(Props::PER_COMPONENT) {
        for at in 0..column(module, ty).filter(|&column| column == ty)?.lanes() as usize {
            let pick = |lanes: &Lanes| *lanes.get(at).unwrap_or(&lanes[0]);
            let inputs: SmallVec<[Scalar; 4]> = operands.iter().map(pick).collect();
            result.push(evaluate(op, &inputs, last.bits()).filter(|_| is_meaningful(op, &inputs))?);
        }
    } else {
        let inputs: SmallVec<[&[Scalar]; 3]> = operands.iter().map(|lanes| &lanes[..]).collect();
        let (shape, mut out) = (Shape { bits: last.bits(), rows: last.lanes() as usize }, vec![]);
        op.eval_lanes()?(&inputs, shape, &mut out);
        result = out.into();
    }
    let types = args.iter().map(|&arg| module.ty(arg)).chain([ty]);
    for (ty, lanes) in types.zip(operands.iter().chain([&result])) {
        let first = column(module, *module.types.members(ty).first().unwrap_or(&ty))?;
        let mut own = lanes.iter().take(lanes_like_first(module, ty));
        if first.is_float() && !own.all(|&float| is_portable(op, float, floats)) {
            return None;
        }
    }
    write(module, ty, &mut result.as_slice())
}

/// How many of a value's lanes have the type of its first.
fn lanes_like_first(module: &Module, ty: Type) -> usize {
    module.types.members(ty).first().map_or(usize::MAX, |first| first.lanes() as usize)
}

/// One lane of a per-component operation, unless it is undefined or poison.
#[inline]
pub fn evaluate(op: Op, inputs: &[Scalar], width: u32) -> Option<Scalar> {
    let outcome = op.eval(inputs, width)?;
    let fails = |condition: Option<Scalar>| condition.is_some_and(Scalar::is_true);
    (!fails(outcome.undefined) && !fails(outcome.poison)).then_some(outcome.value)
}

/// False where the C library gives a number but Vulkan promises none.
fn is_meaningful(op: Op, inputs: &[Scalar]) -> bool {
    let float = |at: usize| inputs[at].to_f64();
    match op {
        Op::Pow | Op::NativePowr => float(0) > 0.0 || float(0) == 0.0 && float(1) > 0.0,
        Op::Atan2 => float(0) != 0.0 || float(1) != 0.0,
        Op::SmoothStep => float(0) < float(1),
        _ => true,
    }
}

/// Whether every device may treat this operand or result of an operation as the table does.
fn is_portable(op: Op, float: Scalar, floats: &FloatMode) -> bool {
    use Op::*;
    if matches!(op, Select | Bitcast | Transpose | PackDouble2x32 | UnpackDouble2x32) {
        return true;
    }
    // These have one result, which IEEE 754 defines for all operands.
    let is_basic = op.info().inverse.is_some()
        || op.is(Props::CLASSIFIES)
        || matches!(op, FAdd | FSub | FMul | Scale | FDiv | FNeg | FAbs | CopySign | NMin | NMax)
        || matches!(op, F2F | U2F | S2F | F2U | F2S | Floor | Ceil | Trunc | RoundEven);
    let is_exact = is_basic || matches!(op, FMin | FMax | FClamp | NClamp | FSign | Step);
    let flushes = floats.flushes(float.width());
    !floats.rounds_otherwise(float.width())
        && (is_basic || float.is_finite().is_true())
        && (is_exact || !(floats.keeps_every_bit || flushes))
        && !(flushes && is_subnormal(float))
}

/// A numeric type itself, or a matrix's column.
fn column(module: &Module, ty: Type) -> Option<Type> {
    match *module.types.kind(ty) {
        TypeKind::Numeric => Some(ty),
        TypeKind::Matrix { column, .. } => Some(column),
        _ => None,
    }
}

/// The lanes of a constant scalar, vector or matrix.
fn read(module: &Module, value: Value) -> Option<Lanes> {
    let (op, ty) = (module.op(value), module.ty(value));
    let column = column(module, ty).filter(|_| op.is(Props::CONSTANT))?;
    let lanes_of = |vector| (0..column.lanes()).map(move |at| lane(module, vector, at));
    Some(match op {
        _ if ty == column => lanes_of(value).collect(),
        Op::ConstComposite => module.args(value).iter().copied().flat_map(lanes_of).collect(),
        _ => {
            let count = module.part_count(ty)? * column.lanes();
            Lanes::from_elem(Scalar::new(0, column.bits()), count as usize)
        }
    })
}

/// The constant of a type that the first of these lanes make up.
fn write(module: &mut Module, ty: Type, lanes: &mut &[Scalar]) -> Option<Value> {
    if ty.is_numeric() {
        let own = lanes.split_off(..ty.lanes() as usize)?;
        return module.header.can_compute(ty).then(|| module.const_lanes(ty, own));
    }
    let mut parts = Values::new();
    for index in 0..module.part_count(ty)? {
        parts.push(write(module, module.types.part(ty, index)?, lanes)?);
    }
    Some(module.const_composite(ty, &parts))
}

//! Runs narrow arithmetic at a greater width: extends the operands, and narrows the result.

use super::emit::{Term, Terms, Walk};
use super::{conversions, operations, scalars};
use nirvana_ir::spv::group_operation;
use nirvana_ir::{Class, Flags, Module, Op, Props, Type, TypeKind, Value};

/// Asks `width` at how many bits each arithmetic instruction should run. Its operands and result
/// that are narrower than the answer are converted, and conversions themselves stay.
pub fn widen(module: &mut Module, width: impl Fn(&Module, Value) -> u32) -> bool {
    Walk::default().run(module, |inst| {
        let bits = is_arithmetic(inst).then(|| width(&inst.module(), inst.value))?;
        lower(inst, |ty| if ty.bits() < bits { bits.min(64).next_power_of_two() } else { 0 })
    })
}

fn is_arithmetic(inst: Term) -> bool {
    let op = inst.op();
    match op {
        Op::U2U | Op::S2S | Op::F2F => inst.flags().contains(Flags::DECORATED),
        Op::Bitcast => false,
        Op::Select => inst.ty().is_numeric(),
        Op::VoteEqual => true,
        _ => op.is(Props::FOLDS | Props::PER_COMPONENT) || scalars::moves_lanes(inst),
    }
}

/// Whether an operation reads its integer operands as signed.
fn is_signed(op: Op) -> bool {
    use Op::*;
    let op = op.info().combines.unwrap_or(op);
    matches!(op, SDiv | SRem | SMod | SShr | SLt | SGe | SMin | SMax | SClamp | IAbs | ISign)
        || matches!(op, SHAdd | SRHAdd | SAbsDiff | FindSMsb | S2F | Ldexp)
}

/// Whether narrowing the wide result would not give the narrow one.
fn depends_on_width(op: Op) -> bool {
    use Op::*;
    matches!(op, UAddSat | SAddSat | SSubSat | Rotl | Rotr | Clz | Ctz)
        || matches!(op, UMulHigh | SMulHigh | UMulWide | SMulWide | FMod)
}

/// The type of the numbers in a vector or matrix.
fn number_type(x: Term) -> Type {
    match *x.module().types.kind(x.ty()) {
        TypeKind::Matrix { column, .. } => column,
        _ => x.ty(),
    }
}

/// Widens one instruction. `width` gives the new width of a type, or 0 if it can stay.
pub fn lower(inst: Term, width: impl Fn(Type) -> u32) -> Option<Term> {
    if !is_arithmetic(inst) {
        return None;
    }
    let widened = |ty: Type| {
        let bits = if ty.bits() > 1 { width(ty) } else { 0 };
        if bits > ty.bits() { ty.with_bits(bits) } else { ty }
    };
    if !inst.touches(|ty| !ty.is_numeric() || widened(ty) != ty) {
        return None;
    }
    let (op, ty, args) = (inst.op(), inst.ty(), inst.all_args());
    let is_narrow = |x: &Term| widened(number_type(*x)) != number_type(*x);
    let members: Vec<Type> = inst.module().types.members(ty).to_vec();
    if !args.iter().chain([&inst]).any(is_narrow) && members.iter().all(|&m| widened(m) == m) {
        return None;
    }
    if let Some(plain) = conversions::lower(inst) {
        return Some(plain);
    }
    let has_matrix = args.iter().chain([&inst]).any(|&x| number_type(x) != x.ty());
    if has_matrix || depends_on_width(op) || (!members.is_empty() && args[0].ty().is_int()) {
        return operations::expand(inst);
    }
    if matches!(op, Op::U2U | Op::S2S | Op::F2F) {
        return None;
    }

    let extend = |(at, &arg): (usize, &Term<'_>)| {
        let class = op.info().operands().get(at);
        let is_count = matches!(class, Some(Class::ScalarInt)) || (op == Op::SShr && at == 1);
        inst.with(convert(arg, widened(arg.ty()), is_signed(op) && !is_count).value)
    };
    let args: Terms = args.iter().enumerate().map(extend).collect();
    if matches!(op, Op::UDiv | Op::UMod) && args[1].known().is_none() {
        // Shipped shaders divide by zero, and use whatever comes of it as a narrow number. In the
        // top bits, the optimiser cannot conclude that narrowing the result is needless.
        let spare = args[0].bits() - ty.bits();
        let wide = Term::apply(op, &[args[0] << spare, args[1] << spare]);
        return Some(convert(if op == Op::UMod { wide >> spare } else { wide }, ty, false));
    }
    let wide_type = match members[..] {
        [first, second] => inst.pair_type([widened(first), widened(second)]),
        _ => widened(ty),
    };
    let wide = inst.again(wide_type, &args);
    inst.builder()[wide.value].flags -= Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP;
    if !members.is_empty() {
        let narrow = |(part, ty)| convert(part, ty, true);
        return Some(inst.construct(ty, wide.parts().into_iter().zip(members).map(narrow)));
    }
    Some(convert(corrected(inst, wide), ty, ty.is_signed()))
}

fn convert(x: Term, to: Type, signed: bool) -> Term {
    match to {
        _ if to == x.ty() => x,
        _ if to.is_float() => x.convert(Op::F2F, to),
        _ => x.resize(to, signed),
    }
}

/// Moves a wide result's bits to where narrowing finds them.
fn corrected<'e>(inst: Term<'e>, wide: Term<'e>) -> Term<'e> {
    let is_exclusive =
        [group_operation::ExclusiveScan, group_operation::PartitionedExclusiveScanEXT]
            .contains(&(inst.imm() as u32));
    let greatest = || wide.int(u64::MAX >> (65 - inst.bits()));
    match inst.op() {
        Op::BitReverse => wide >> (wide.bits() - inst.bits()),
        // The first invocation gets the identity, which must be the narrow type's.
        Op::GroupSMin if is_exclusive => wide.smin(greatest()),
        Op::GroupSMax if is_exclusive => wide.smax(!greatest()),
        _ => wide,
    }
}

//! The proofs take known bits and ranges on trust, so random expressions check them here.

use super::every_rule::random_lane;
use super::*;
use crate::rules::facts::Facts;
use fastrand::Rng;
use nirvana_rules::Fact;

/// Adds a random operation on earlier values and constants, all of one type.
fn extend(program: &mut Program, rng: &mut Rng, ty: Type, values: &[Value]) -> Value {
    let class = |class: &Class| match class {
        Class::Float => ty.is_float(),
        Class::Int | Class::Uint | Class::Same | Class::AnyInt | Class::ScalarInt => ty.is_int(),
        _ => false,
    };
    let fits = |op: &Op| {
        let is_plain = op.info().operands().iter().all(class) && class(&op.info().result);
        is_plain
            && op.is(Props::FOLDS)
            && op.is(Props::PER_COMPONENT)
            && op.info().spirv.or(op.info().glsl).is_some()
    };
    let ops: Vec<_> =
        Op::ALL.into_iter().filter(fits).filter(|&op| op != Op::QuantizeF16).collect();
    let op = ops[rng.usize(..ops.len())];
    let mut operand = |_| match values.get(values.len().wrapping_sub(rng.usize(..4))) {
        Some(&value) => value,
        None => program.module.constant(ty, random_lane(rng, ty, false).bits()),
    };
    let args: Vec<_> = op.info().operands().iter().map(&mut operand).collect();
    let mut b = program.builder();
    if op == Op::S2S {
        let there = b.resize(args[0], ty.with_bits(8 << rng.u32(..4)), rng.bool());
        return b.resize(there, ty, rng.bool());
    }
    b.apply_as(op, ty, &args)
}

fn is_true_of(module: &Module, value: Value, x: Scalar) -> bool {
    let facts = Facts::default();
    let fact = |fact| facts.query(module, fact, value);
    let (least, greatest) = (fact(Fact::Least), fact(Fact::Greatest));
    let lies = if module.ty(value).is_float() {
        let has_fraction = !x.is_nan() & !x.round(Rounding::Zero).equals(x);
        x.flt(least)
            | greatest.flt(x)
            | (fact(Fact::NeverNan) & x.is_nan())
            | (fact(Fact::Whole) & has_fraction)
    } else {
        let wrong_bits = (x & !fact(Fact::PossibleBits)) | (!x & fact(Fact::CertainBits));
        x.ult(least) | greatest.ult(x) | !wrong_bits.is_zero()
    };
    !lies.is_true()
}

#[test]
fn what_is_known_of_a_value_is_true() {
    let (mut rng, mut informative) = (Rng::with_seed(2), 0);
    for round in 0..6000 {
        let ty = [Type::U8, Type::U32, Type::U64, Type::F16, Type::F32][round % 5];
        let mut program = Program::new(false);
        let mut values = vec![program.input(ty), program.input(ty)];
        for _ in 0..8 {
            values.push(extend(&mut program, &mut rng, ty, &values));
        }
        for _ in 0..4 {
            let inputs = [(); 2].map(|()| vec![Some(random_lane(&mut rng, ty, false))]);
            let Some(results) = program.run(&inputs) else { continue };
            for (value, x) in values.iter().filter_map(|&v| Some((v, (*results[v].first()?)?))) {
                let module = &program.module;
                assert!(
                    is_true_of(module, value, x),
                    "{value:?} = {x:?} in\n{}",
                    text::print(module)
                );
                informative += u32::from(!is_true_of(module, value, !x));
            }
        }
    }
    assert!(informative > 20_000, "only {informative} answers ruled anything out");
}

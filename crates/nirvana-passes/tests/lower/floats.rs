use crate::harness::*;
use nirvana_ir::{Class, Module, Op, Props, Type};
use nirvana_passes::Target;
use nirvana_passes::lower::lowerable_operations;

fn everything() -> Target {
    Target { lower_operations: lowerable_operations().collect(), ..Target::default() }
}

fn is_float_op(op: &Op) -> bool {
    let info = op.info();
    op.is(Props::FOLDS)
        && info.operands()[0] == Class::Float
        && ![Op::F2F, Op::F2U, Op::F2S].contains(op)
}

fn on(header: &str, op: Op, ty: Type) -> Module {
    let (mut operands, result) = signature(op, ty);
    if op == Op::Refract {
        operands[2] = name(ty.lane());
    }
    function(header, op.name(), &operands, &result, "")
}

fn assert_expanded(module: &Module) {
    let left = instructions(module).into_iter().map(|inst| module.op(inst));
    assert_eq!(
        left.filter(|&op| lowerable_operations().any(|other| other == op)).collect::<Vec<_>>(),
        []
    );
}

#[test]
fn expansions_are_close() {
    for op in lowerable_operations().filter(is_float_op) {
        // Only OpenCL gives a power of a negative base a meaning, and the error must be finite.
        let header = if op == Op::Pow { KERNEL } else { VULKAN };
        let before = on(header, op, Type::F32.with_lanes(3));
        let after = lowered(&before, &everything());
        assert_expanded(&after);
        compare(&before, &after, Check::Within(3e-5));
        compare(
            &before,
            &encodable(&lowered(&before, &Target::named("tgl").unwrap())),
            Check::Within(3e-5),
        );
        let kernel = on(KERNEL, op, Type::F32.with_lanes(3));
        compare(&kernel, &encodable(&kernel), Check::Within(3e-5));
    }
}

#[test]
fn those_that_only_move_bits_are_exact() {
    use Op::*;
    for op in [FSign, RoundAway, CopySign, SignBitSet, IsFinite, Ordered, Modf, Frexp, Ldexp, Step]
    {
        for ty in [Type::F16, Type::F32, Type::F64] {
            let before = on(VULKAN, op, ty);
            // A conversion may lose the sign of a NaN.
            let loses_nan_signs = ty != Type::F32 && [CopySign, SignBitSet].contains(&op);
            let check = if loses_nan_signs { Check::Within(0.0) } else { Check::Thorough };
            compare(&before, &lowered(&before, &everything()), check);
        }
    }
}

#[test]
fn packing_is_exact() {
    for (format, vector) in [
        ("snorm4x8", "f32x4"),
        ("unorm4x8", "f32x4"),
        ("snorm2x16", "f32x2"),
        ("unorm2x16", "f32x2"),
        ("half2x16", "f32x2"),
    ] {
        let pack = function(VULKAN, &format!("pack_{format}"), &[vector.into()], "u32", "");
        let unpack = function(VULKAN, &format!("unpack_{format}"), &["u32".into()], vector, "");
        for before in [pack, unpack] {
            let after = lowered(&before, &everything());
            assert_expanded(&after);
            compare(&before, &after, Check::Within(0.0));
            compare(&before, &after, Check::Thorough);
        }
    }
}

#[test]
fn matrices_become_vectors_and_halves_become_singles() {
    for (lane, target, error) in [
        ("f32", everything(), 1e-3),
        ("f64", Target::named("skl").unwrap(), 1e-9),
        ("f16", Target::named("vulkan-minimal").unwrap(), 0.2),
    ] {
        let matrix = |rows, columns| format!("matrix<{lane}x{rows}, {columns}>");
        let vector = |lanes| format!("{lane}x{lanes}");
        let mut cases = vec![
            ("matrix_scale", vec![matrix(2, 3), lane.into()], matrix(2, 3)),
            ("matrix_times_vector", vec![matrix(2, 3), vector(3)], vector(2)),
            ("vector_times_matrix", vec![vector(2), matrix(2, 3)], vector(3)),
            ("matrix_times_matrix", vec![matrix(2, 3), matrix(3, 4)], matrix(2, 4)),
            ("outer_product", vec![vector(2), vector(3)], matrix(2, 3)),
            ("transpose", vec![matrix(2, 3)], matrix(3, 2)),
        ];
        for size in (2..=4).filter(|_| lane != "f16") {
            cases.push(("determinant", vec![matrix(size, size)], lane.into()));
            cases.push(("inverse", vec![matrix(size, size)], matrix(size, size)));
        }
        for (op, operands, result) in cases {
            let before = function(VULKAN, op, &operands, &result, "");
            let after = lowered(&before, &target);
            assert!(instructions(&after).iter().all(|&inst| after.op(inst).name() != op));
            compare(&before, &after, Check::Within(error));
        }
    }
}

#[test]
fn half_arithmetic_rounds_as_it_did() {
    let target = Target::named("vulkan-minimal").unwrap();
    for op in Op::ALL.into_iter().filter(is_float_op).filter(|&op| op != Op::QuantizeF16) {
        let before = on(VULKAN, op, Type::F16.with_lanes(3));
        let is_basic =
            [Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::Sqrt, Op::FLt, Op::Floor].contains(&op);
        let after = lowered(&before, &target);
        assert!(instructions(&after).iter().all(|&inst| after.ty(inst).bits() != 16));
        // The table rounds each step of these, and a jump or cancellation magnifies the difference.
        if ![Op::FMod, Op::Refract].contains(&op) {
            compare(&before, &after, if is_basic { Check::Brief } else { Check::Within(0.05) });
        }
    }
}

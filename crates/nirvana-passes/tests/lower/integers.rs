use crate::harness::*;
use nirvana_ir::{Class, Module, Op, Props, Type};
use nirvana_passes::Target;
use nirvana_passes::lower::{lowerable_operations, widen};
use nirvana_passes::target::Int64Classes;

fn integer_ops() -> impl Iterator<Item = Op> {
    Op::ALL.into_iter().filter(|op| {
        let is_integer =
            matches!(op.info().operands(), [Class::Int | Class::Uint | Class::Same, ..]);
        op.is(Props::FOLDS) && is_integer && ![Op::U2U, Op::S2S, Op::U2F, Op::S2F].contains(op)
    })
}

/// The operation on a type, unless it has no meaning there.
fn on(header: &str, op: Op, ty: Type) -> Option<Module> {
    let is_absent = match op {
        Op::UMulWide | Op::SMulWide => ty.bits() == 64,
        Op::ExtractU16 | Op::ExtractI16 => ty.bits() == 8,
        _ => false,
    };
    let signature = (!is_absent).then(|| signature(op, ty))?;
    Some(function(header, op.name(), &signature.0, &signature.1, ""))
}

fn ops_on(module: &Module, is_wanted: impl Fn(Type) -> bool) -> Vec<Op> {
    let touches =
        |&inst: &_| module.args(inst).iter().chain([&inst]).any(|&x| is_wanted(module.ty(x)));
    instructions(module).into_iter().filter(touches).map(|inst| module.op(inst)).collect()
}

fn classes_left(module: &Module) -> Int64Classes {
    ops_on(module, |ty| ty.is_int() && ty.bits() == 64).into_iter().map(Int64Classes::of).collect()
}

fn on_64_bits(op: Op) -> Option<Module> {
    on(VULKAN, op, Type::U64).or_else(|| on(VULKAN, op, Type::U32))
}

#[test]
fn all_classes_together_leave_no_64_bit_arithmetic() {
    for before in integer_ops().filter_map(on_64_bits) {
        let after = lowered(&before, &target("lower.int64 = ['all']"));
        assert_eq!(classes_left(&after), Int64Classes::empty());
        compare(&before, &after, Check::Thorough);
    }
}

#[test]
fn each_class_works_alone_and_spares_the_others() {
    for op in integer_ops() {
        let (before, class) = (on_64_bits(op).unwrap(), Int64Classes::of(op));
        assert!(!class.is_empty(), "{op} has no class");
        let after = lowered(&before, &Target { lower_int64: class, ..Target::default() });
        assert!(!classes_left(&after).intersects(class), "{op}");
        compare(&before, &after, Check::Brief);
        let others = lowered(&before, &Target { lower_int64: !class, ..Target::default() });
        assert_eq!(classes_left(&others), class, "{op}");
    }
}

#[test]
fn each_expansion_holds_at_each_width() {
    for op in integer_ops().filter(|&op| lowerable_operations().any(|other| other == op)) {
        for before in
            [8, 16, 32, 64].into_iter().filter_map(|bits| on(VULKAN, op, Type::uint(bits)))
        {
            let after = lowered(&before, &target(&format!("lower.operations = ['{op}']")));
            assert!(!ops_on(&after, |_| true).contains(&op));
            compare(&before, &after, Check::Thorough);
        }
    }
}

#[test]
fn widening_leaves_only_conversions() {
    for (bits, wide) in [(8, 16), (8, 32), (16, 32), (32, 64)] {
        for before in integer_ops().filter_map(|op| on(VULKAN, op, Type::sint(bits))) {
            let mut after = before.clone();
            assert!(widen(&mut after, |_, _| wide));
            let after = checked(after);
            let narrow = ops_on(&after, |ty| ty.bits() == bits);
            assert!(
                narrow
                    .iter()
                    .all(|op| !op.is(Props::PER_COMPONENT) || [Op::U2U, Op::S2S].contains(op))
            );
            compare(&before, &after, if wide == 32 { Check::Thorough } else { Check::Brief });
        }
    }
}

#[test]
fn removed_types_keep_their_results() {
    for ty in [Type::U8, Type::I8, Type::U16, Type::I16, Type::U64, Type::I64] {
        for (lanes, check) in [(1, Check::Thorough), (3, Check::Brief)] {
            let check = if ty.bits() == 64 { Check::Brief } else { check };
            for op in integer_ops().filter(|op| lanes == 1 || !op.is(Props::POISONS)) {
                let Some(before) = on(VULKAN, op, ty.with_lanes(lanes)) else { continue };
                let after = lowered(&before, &Target::named("vulkan-minimal").unwrap());
                assert_eq!(ops_on(&after, |ty| [8, 16, 64].contains(&ty.bits())), []);
                compare(&before, &after, check);
            }
        }
    }
}

#[test]
fn every_target_and_flavour_keeps_the_results() {
    let mut everything = Target::named("tgl").unwrap();
    everything.lower_operations = lowerable_operations().collect();
    let targets =
        Target::built_in().map(|(name, _)| Target::named(name).unwrap()).chain([everything]);
    for target in targets.filter(|target| target.remove.is_empty()) {
        for (header, ty) in [8, 16, 32, 64]
            .into_iter()
            .flat_map(|bits| [(VULKAN, Type::sint(bits)), (KERNEL, Type::uint(bits))])
        {
            for op in integer_ops() {
                let lanes = if op.is(Props::POISONS) { 1 } else { 2 };
                let Some(before) = on(header, op, ty.with_lanes(lanes)) else { continue };
                let after = encodable(&lowered(&before, &target));
                for info in ops_on(&after, |_| true)
                    .into_iter()
                    .filter(|op| op.is(Props::FOLDS))
                    .map(Op::info)
                {
                    assert!(
                        info.spirv
                            .or(if header == KERNEL { info.opencl } else { info.glsl })
                            .is_some(),
                        "{op}"
                    );
                }
                compare(&before, &after, Check::Brief);
            }
        }
    }
}

#[test]
fn division_by_a_constant_needs_no_division() {
    let (target, mut rng) = (target("lower.constant-division = true"), fastrand::Rng::with_seed(1));
    let divisions = [Op::UDiv, Op::UMod, Op::SDiv, Op::SRem, Op::SMod];
    for ty in [8, 16, 32, 64].map(Type::uint) {
        let randoms: Vec<u64> =
            (0..case_count().min(5000) / 10).map(|_| random(&mut rng, ty)).collect();
        let divisors =
            if ty == Type::U8 { (0..256).collect() } else { [edges(ty), randoms].concat() };
        for (divisor, op) in
            divisors.into_iter().filter(|&d| d != 0).flat_map(|d| divisions.map(|op| (d, op)))
        {
            let operands = [name(ty), format!("{}({divisor})", name(ty))];
            let before = function(VULKAN, op.name(), &operands, &name(ty), "");
            let after = lowered(&before, &target);
            assert!(!ops_on(&after, |_| true).iter().any(|op| op.is(Props::PARTIAL)));
            compare(
                &before,
                &after,
                if [7, 9].contains(&divisor) { Check::Thorough } else { Check::Brief },
            );
        }
    }
}

#[test]
fn constant_operands_take_the_short_ways_rightly() {
    let target = target("lower.int64 = ['all']");
    for op in integer_ops().filter(|op| op.info().operands().len() == 2) {
        if on(VULKAN, op, Type::U64).is_none() {
            continue;
        }
        let (mut operands, result) = signature(op, Type::U64);
        let constants = match op {
            Op::Shl | Op::UShr | Op::SShr => (0..64).collect(),
            _ if op.is(Props::POISONS) => vec![0, 1, 3],
            _ => vec![u64::from(op.is(Props::PARTIAL)), 1, 7, 1 << 32, u64::MAX],
        };
        for constant in constants {
            operands[1] = format!("u64({constant})");
            let before = function(VULKAN, op.name(), &operands, &result, "");
            compare(&before, &lowered(&before, &target), Check::Brief);
        }
    }
}

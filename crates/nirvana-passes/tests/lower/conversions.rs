use crate::harness::*;
use nirvana_ir::{Flags, Op, Type};
use nirvana_passes::Target;

const INTEGERS: [Type; 8] =
    [Type::U8, Type::I8, Type::U16, Type::I16, Type::U32, Type::I32, Type::U64, Type::I64];
const FLOATS: [Type; 3] = [Type::F16, Type::F32, Type::F64];

/// Every conversion that SPIR-V has.
fn conversions() -> Vec<(Op, Type, Type)> {
    let types = || INTEGERS.into_iter().chain(FLOATS);
    let ops = |from: Type, to: Type| match (from.is_float(), to.is_float()) {
        (true, false) => vec![Op::F2S, Op::F2U],
        (false, true) => vec![Op::S2F, Op::U2F],
        _ if from.bits() == to.bits() => vec![],
        (true, true) => vec![Op::F2F],
        (false, false) => vec![Op::S2S, Op::U2U],
    };
    let all = types().flat_map(|from| {
        types().flat_map(move |to| ops(from, to).into_iter().map(move |op| (op, from, to)))
    });
    all.filter(|(op, _, to)| !(to.is_signed() && [Op::U2U, Op::F2U].contains(op))).collect()
}

#[test]
fn those_of_64_bit_integers_round_once() {
    for (op, from, to) in
        conversions().into_iter().filter(|&(_, from, to)| [from, to].contains(&Type::U64))
    {
        let before = function(VULKAN, op.name(), &[name(from)], &name(to), "");
        let after = lowered(&before, &target("lower.int64 = ['convert', 'move']"));
        assert!(instructions(&after).len() > 2);
        compare(&before, &after, Check::Thorough);
    }
}

#[test]
fn each_survives_the_removal_of_any_types() {
    for features in
        ["int64", "int16", "int8", "float16", "all", "int8,int16-arithmetic,float16-arithmetic"]
    {
        let mut target = Target::default();
        target.lower_features(features).unwrap();
        for (op, from, to) in conversions() {
            // By way of 32 bits this rounds twice, to one of the two neighbours that Vulkan allows.
            let check = if (from, to) == (Type::F64, Type::F16) {
                Check::Within(1e-3)
            } else {
                Check::Brief
            };
            let lanes = if from.is_float() && to.is_int() { 1 } else { 3 };
            let [from, to] = [from, to].map(|ty| name(ty.with_lanes(lanes)));
            let before = function(VULKAN, op.name(), &[from], &to, "");
            compare(&before, &lowered(&before, &target), check);
        }
        let shapes = || {
            INTEGERS
                .into_iter()
                .chain(FLOATS)
                .flat_map(|ty| [1, 2, 4].map(|lanes| ty.with_lanes(lanes)))
        };
        for (from, to) in shapes().flat_map(|from| shapes().map(move |to| (from, to))) {
            // The payload of a NaN does not survive as a 32-bit float.
            if from != to && from.bits() * from.lanes() == to.bits() * to.lanes() {
                let check =
                    if from.lane() == Type::F16 { Check::Within(0.0) } else { Check::Brief };
                let before = function(VULKAN, "bitcast", &[name(from)], &name(to), "");
                compare(&before, &lowered(&before, &target), check);
            }
        }
    }
}

#[test]
fn saturation_and_rounding_modes_become_plain_arithmetic() {
    for (op, from, to) in
        conversions().into_iter().filter(|(_, from, to)| !from.is_signed() && !to.is_signed())
    {
        let modes = ["RTE", "RTZ", "RTP", "RTN"].map(|mode| format!("FPRoundingMode {mode}"));
        let notes: Vec<String> = match (from.is_float(), to.is_float()) {
            (false, false) => vec!["SaturatedConversion".into()],
            (true, false) => modes
                .iter()
                .flat_map(|mode| [mode.clone(), format!("{mode}, SaturatedConversion")])
                .collect(),
            _ => modes.into(),
        };
        for notes in notes {
            let before =
                function(KERNEL, op.name(), &[name(from)], &name(to), &format!("[{notes}]"));
            let after = lowered(&before, &Target::named("tgl").unwrap());
            assert!(
                instructions(&after)
                    .iter()
                    .all(|&inst| !after[inst].flags.contains(Flags::DECORATED))
            );
            compare(&before, &after, Check::Brief);
        }
    }
}

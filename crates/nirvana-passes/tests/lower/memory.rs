use crate::harness::*;
use nirvana_interp::{Binding, Buffer, Launch, Options, Resources, run};
use nirvana_ir::text::print;
use nirvana_ir::{Modes, Module, Op, Type};
use nirvana_passes::Target;
use nirvana_passes::lower::{Offsets, Size, explicit_layout};

/// Runs two compute shaders on the same random buffers, whose halves are never NaN.
pub fn assert_same_effects(before: &Module, after: &Module) {
    for seed in 0..8 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mask = if seed % 2 == 0 { 0xfbff_fbff } else { 0x8001_8003 };
        let mut buffer = || Buffer::from_words(&[(); 1024].map(|()| rng.u32(..) & mask));
        let mut old = Resources { push_constants: buffer(), ..Resources::default() };
        for (binding, element) in [(0, 0), (0, 1), (1, 0), (2, 0)] {
            old.buffers.insert(Binding { set: 0, binding, element }, buffer());
        }
        let interpreter = nirvana_interp::Interpreter::new(before, &Options::default()).unwrap();
        let address = interpreter.address(&old, Binding::new(0, 2)).unwrap();
        old.push_constants.write(0, 8, address.into());
        let mut new = old.clone();
        let interpreter = nirvana_interp::Interpreter::new(after, &Options::default()).unwrap();
        let address = interpreter.address(&new, Binding::new(0, 2)).unwrap();
        new.push_constants.write(0, 8, address.into());

        run(before, &Options::default(), &Launch::default(), &mut old).unwrap();
        let outcome = run(after, &Options::default(), &Launch::default(), &mut new);
        outcome.unwrap_or_else(|error| panic!("{error}\n{}", print(after)));
        for (old, new) in old.buffers.values().zip(new.buffers.values()) {
            assert_eq!(old.first_poison(), None);
            assert_eq!(old.first_difference(new), None, "{}\n{}", print(before), print(after));
        }
    }
}

const SHADER: &str = include_str!("memory.nir");

#[test]
fn buffers_keep_their_bytes_whatever_is_removed() {
    let before = module(SHADER);
    let narrow = "int8-arithmetic,int16-arithmetic,float16-arithmetic";
    for features in ["int64", "int16", "int8", "float16", "all", narrow, "int8,int16-arithmetic"] {
        let mut target = Target::default();
        target.lower_features(features).unwrap();
        let after = lowered(&before, &target);
        for inst in instructions(&after) {
            let (op, ty) = (after.op(inst), after.ty(inst));
            assert!(!target.remove.removes_storage(ty), "{features}: {op}");
            let only_stores = [Op::Load, Op::U2U, Op::S2S, Op::F2F].contains(&op);
            assert!(only_stores || !target.remove.removes_arithmetic(ty), "{features}: {op}");
        }
        assert_same_effects(&before, &after);
    }
}

#[test]
fn explicit_layout_leaves_only_offsets_and_keeps_the_bytes() {
    let before = module(SHADER);
    let mut after = before.clone();
    let offsets = explicit_layout(&mut after, !Modes::INPUT, &Size::opencl).unwrap();
    let after = checked(after);
    assert_eq!((offsets.shared_size, offsets.scratch_size), (16, 16));
    for inst in instructions(&after).into_iter().filter(|&inst| after.op(inst) == Op::Store) {
        assert_eq!(after.op(after.arg(inst, 0)), Op::PtrChain);
        assert!(after.ty(after.arg(inst, 1)).is_numeric());
    }
    assert_same_effects(&before, &after);
}

const STAGE: &str = "nirvana 1
    entry Geometry @main %corners, %position, %wide, %colour
    %count: u32 = spec_const 3 [SpecId 0]
    %twice = imul %count, 2
    %corners = variable Input array<matrix<f32x3, 2>, 3> [Location 0]
    %position = variable Output f32x4 [BuiltIn Position]
    %wide = variable Output f64x3 [Location 0]
    %colour = variable Output array<f32x4, 2> [Location 2]
    %byte = variable Private u8
    %list = variable Private array<f32x3, %twice>
    fn @main() {
        %all = load %corners
        %p = chain %corners, 2, 1, 2
        %x = load %p
        %q = chain %colour, 1, 3
        store %q, %x
        return
    }";

#[test]
fn sizes_come_in_the_callers_unit() {
    let stage = module(STAGE);
    let slots = Offsets::assign(&stage, Modes::INPUT | Modes::OUTPUT, &Size::slots).unwrap();
    assert_eq!((slots.num_inputs, slots.num_outputs, slots.scratch_size), (2, 4, 0));
    let scratch = |size_of: fn(Type) -> Size| {
        Offsets::assign(&stage, Modes::LOCAL, &size_of).unwrap().scratch_size
    };
    assert_eq!((scratch(Size::natural), scratch(Size::opencl)), (4 + 6 * 12, 16 + 6 * 16));
}

#[test]
fn locations_count_whole_vectors_of_one_vertex() {
    let mut stage = module(STAGE);
    explicit_layout(&mut stage, Modes::INPUT | Modes::OUTPUT, &Size::slots).unwrap();
    let stage = checked(stage);
    let addresses = instructions(&stage).into_iter().filter(|&inst| stage.op(inst) == Op::PtrChain);
    let offsets: Vec<u64> =
        addresses.filter_map(|inst| stage.as_const(stage.arg(inst, 1))).collect();
    assert_eq!(offsets, [0, 1, 0, 1, 0, 1, 1, 1]);
}

#[test]
fn a_length_that_specialization_can_change_is_refused() {
    let error = explicit_layout(&mut module(STAGE), Modes::LOCAL, &Size::natural).unwrap_err();
    assert!(error.message.contains("specialization constant"));
}

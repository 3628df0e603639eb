use crate::harness::*;
use crate::memory::assert_same_effects;
use nirvana_ir::{Op, Props, Type};
use nirvana_passes::Target;

/// Each invocation but every fifth runs the instruction on its own element.
fn shader(ty: Type, instruction: &str) -> nirvana_ir::Module {
    let (stride, ty) = (ty.bits() / 8 * ty.lanes(), name(ty));
    module(&format!(
        "{VULKAN}entry GLCompute @main %id
        type $Data = struct [Block] {{ array<{ty}, stride {stride}> [Offset 0] }}
        %data = variable StorageBuffer $Data [DescriptorSet 0, Binding 0]
        %id = variable Input u32 [BuiltIn LocalInvocationIndex]
        fn @main() [mode LocalSize 16 1 1] {{
        entry:
            %i = load %id
            %fifth = umod %i, 5
            %active = ine %fifth, 1
            branch_if %active, work, done merge done
        work:
            %p = chain %data, 0, %i
            %x = load %p
            {instruction}
            store %p, %y
            branch done
        done:
            return
        }}"
    ))
}

#[test]
fn subgroup_operations_survive_the_removal_of_their_types() {
    let mut instructions =
        vec!["%y = broadcast_first 3, %x".to_owned(), "%y = lane_shuffle 3, %x, 2".to_owned()];
    instructions.push(
        "%z = iand %x, 0x40\n%same: bool = vote_equal 3, %z\n%y = select %same, %x, %z".into(),
    );
    let on_integers = |op: &Op| {
        op.info().combines.is_some_and(|with| with.info().result == nirvana_ir::Class::Int)
    };
    for op in Op::ALL.into_iter().filter(|op| op.is(Props::CONVERGENT)).filter(on_integers) {
        let kinds = ["Reduce", "InclusiveScan", "ExclusiveScan"];
        instructions.extend(kinds.map(|kind| format!("%y = {op} 3, %x [group {kind}]")));
        instructions.push(format!("%y = {op} 3, %x, 4 [group ClusteredReduce]"));
    }
    for ty in [Type::U64, Type::I64.with_lanes(2), Type::I16, Type::U8] {
        for instruction in
            instructions.iter().filter(|text| ty.is_scalar() || !text.contains("vote"))
        {
            let before = shader(ty, instruction);
            assert_same_effects(
                &before,
                &lowered(&before, &Target::named("vulkan-minimal").unwrap()),
            );
        }
    }
}

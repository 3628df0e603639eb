//! What the IR makes of SPIR-V's forms, and what comes back.

mod common;

use common::*;
use nirvana_ir::spv::{decoration, memory_access, op, storage_class};
use nirvana_ir::text::print;
use nirvana_spirv::{bytes_from_words, words_from_bytes, write};

#[test]
fn byte_order_and_sparse_ids_do_not_matter() {
    let with = |id| Source::new(vec![], code! { Not UINT, id, ONE; Not UINT, 21, id; Return; });
    let expected = write(&with(20).module()).unwrap();
    assert!(expected[3] < 12, "ids come out dense");
    let mut sparse = with(u32::MAX - 1).words();
    sparse[3] = u32::MAX;
    let swapped: Vec<u32> = sparse.iter().map(|word| word.swap_bytes()).collect();
    assert_eq!(write(&verified(&swapped)).unwrap(), expected);
    assert_eq!(words_from_bytes(&bytes_from_words(&swapped)).unwrap(), sparse);
}

#[test]
fn paths_of_several_indices_split_and_fuse_again() {
    let types =
        code! { TypeVector 20, UINT, 2; TypeStruct 21, UINT, 20; TypeStruct 22, 21; Undef 22, 23; };
    let body = code! { CompositeInsert 22, 30, ONE, 23, 0, 1, 1; CompositeExtract UINT, 31, 30, 0, 1, 0; Return; };
    let source = Source::new(types, body);
    assert_eq!(print(&source.module()).matches("= insert").count(), 3);
    let written = source.rewritten();
    assert_eq!(written.only(op::CompositeInsert)[4..], [0, 1, 1]);
    assert_eq!(written.only(op::CompositeExtract)[3..], [0, 1, 0]);
}

#[test]
fn a_shuffle_of_sixteen_lanes_keeps_its_picks() {
    let types = code! { TypeVector 20, UINT, 16; Undef 20, 21; };
    let shuffle = [op::VectorShuffle, 20, 22, 21, 21].into_iter().chain(17..32).chain([u32::MAX]);
    let written = Source::new(types, vec![shuffle.collect(), vec![op::Return]]).rewritten();
    let picks: Vec<u32> =
        written.all(op::VectorShuffle).iter().flat_map(|it| &it[4..]).copied().collect();
    assert_eq!(picks, (17..32).chain([u32::MAX]).collect::<Vec<_>>());
}

#[test]
fn a_mirrored_comparison_swaps_its_operands() {
    let body = code! { Not UINT, 20, ONE; UGreaterThan BOOL, 21, 20, ONE; Return; };
    let written = Source::new(vec![], body).rewritten();
    assert_eq!(written.only(op::ULessThan)[3], written.only(op::Not)[1]);
}

#[test]
fn narrow_signed_numbers_are_written_sign_extended() {
    let types = code! { TypeInt 20, 16, 1; Constant 20, 21, -2i32 as u32; };
    let body = code! { SelectionMerge 30, 0; Switch 21, 30, -3i32 as u32, 30; Label 30; Return; };
    let written = Source::new(types, body).rewritten();
    assert_eq!(written.only(op::Constant)[2] as i32, -2);
    assert_eq!(written.only(op::Switch)[2] as i32, -3);
}

#[test]
fn cases_share_an_edge_and_a_dead_predecessor_is_dropped() {
    let body = code! {
        SelectionMerge 22, 0; Switch ONE, 22, 5, 20, 3, 22, 4, 20;
        Label 20; Branch 22;
        Label 21; Not UINT, 30, ONE; Branch 22;
        Label 22; Phi UINT, 31, ONE, ENTRY, 30, 21, ONE, 20; Return;
    };
    let written = Source::new(vec![], body).rewritten();
    let &[_, default, 5, first, 3, second, 4, third] = written.only(op::Switch) else { panic!() };
    assert_eq!((first, second), (third, default));
    assert_eq!(written.only(op::Phi).len(), 2 + 2 * 2);
}

#[test]
fn a_branch_with_equal_targets_is_a_plain_one() {
    let body = code! {
        SelectionMerge 20, 0; BranchConditional TRUE, 20, 20; Label 20; Phi UINT, 21, ONE, ENTRY; Return;
    };
    assert!(Source::new(vec![], body).rewritten().all(op::BranchConditional).is_empty());
}

#[test]
fn groups_are_flattened_and_flags_come_back_as_decorations() {
    let preamble = code! {
        Decorate 40, decoration::RelaxedPrecision; DecorationGroup 40; GroupDecorate 40, 20, 21;
    };
    let body = code! { Not UINT, 20, ONE; Not UINT, 21, 20; Not UINT, 22, 21; Return; };
    let written = Source { preamble, declarations: vec![], body }.rewritten();
    let nots = written.all(op::Not);
    let expected = [0, 1].map(|at| [nots[at][1], decoration::RelaxedPrecision]);
    assert_eq!(written.all(op::Decorate), expected);
}

#[test]
fn volatile_is_written_only_where_the_variable_does_not_say_it() {
    let class = storage_class::Private;
    let declarations =
        code! { TypePointer 20, class, UINT; Variable 20, 21, class; Variable 20, 22, class; };
    let body = code! { Load UINT, 30, 21; Load UINT, 31, 22, memory_access::Volatile; Return; };
    let source =
        Source { preamble: code! { Decorate 21, decoration::Volatile; }, declarations, body };
    let written = source.rewritten();
    let masks: Vec<_> = written.all(op::Load).iter().map(|load| load.get(3)).collect();
    assert_eq!(masks, [None, Some(&memory_access::Volatile)]);
}

#[test]
fn a_struct_can_point_to_itself() {
    let (class, private) = (storage_class::PhysicalStorageBuffer, storage_class::Private);
    for held in [20, 21] {
        let declarations = code! {
            TypeForwardPointer 20, class; TypeStruct 21, 20, UINT; TypePointer 20, class, 21;
            TypePointer 22, private, held; Variable 22, 23, private;
        };
        let written = Source::new(declarations, code! { Return; }).rewritten();
        assert_eq!(written.only(op::TypeForwardPointer)[0], written.only(op::TypeStruct)[1]);
    }
}

#[test]
fn deeply_nested_types_need_no_stack() {
    const DEPTH: u32 = 100_000;
    let nested = (0..DEPTH).map(|at| vec![op::TypeStruct, 21 + at, 20 + at]);
    let declarations = code! { TypeStruct 20, UINT; }.into_iter().chain(nested);
    let body =
        code! { Undef 20 + DEPTH, 500_000; CopyObject 20 + DEPTH, 500_001, 500_000; Return; };
    let written = Source::new(declarations.collect(), body).rewritten();
    assert_eq!(written.all(op::TypeStruct).len(), DEPTH as usize + 1);
}

#[test]
fn arithmetic_on_a_type_that_the_ir_lacks_is_carried() {
    let bfloat = code! { TypeFloat 20, 16, 0; Constant 20, 21, 0x3f80; };
    let source = Source::new(bfloat, code! { FNegate 20, 22, 21; Return; });
    assert!(print(&source.module()).contains("generic FNegate"));
    let written = source.rewritten();
    assert_eq!(written.only(op::TypeFloat)[1..], [16, 0]);
    assert_eq!(written.only(op::FNegate)[2], written.only(op::Constant)[1]);
}

#[test]
fn a_specialization_operation_stays_open() {
    let declarations =
        code! { SpecConstant UINT, 20, 7; SpecConstantOp UINT, 21, op::IMul, 20, ONE; };
    let written = Source::new(declarations, code! { Return; }).rewritten();
    let operands = [op::IMul, written.only(op::SpecConstant)[1], written.only(op::Constant)[1]];
    assert_eq!(written.only(op::SpecConstantOp)[2..], operands);
}

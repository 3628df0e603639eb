//! What the writer adds for IR that SPIR-V cannot say as it stands.

mod common;

use common::*;
use nirvana_ir::spv::{debug_info, decoration, op};

#[test]
fn a_loop_that_never_repeats_gets_a_continue_block() {
    let written = Written::from_text(
        "fn @f(%x: u32) -> u32 {
        entry:
            branch loop(%x)
        loop(%i: u32):
            branch done merge done continue none
        done:
            return %i
        }",
    );
    let continuing = written.only(op::LoopMerge)[1];
    assert_eq!(written.after_label(continuing), [op::Branch, written.all(op::Label)[1][0]]);
    assert_eq!(written.only(op::Phi)[4..], [written.only(op::Undef)[1], continuing]);
}

#[test]
fn a_merge_that_is_never_reached_ends_there() {
    let written = Written::from_text(
        "fn @f(%c: bool) {
        entry:
            branch_if %c, yes, no merge none
        yes:
            return
        no:
            return
        }",
    );
    assert_eq!(written.after_label(written.only(op::SelectionMerge)[0]), [op::Unreachable]);
}

#[test]
fn in_a_continue_construct_a_dead_merge_leads_on() {
    let written = Written::from_text(
        "fn @f(%c: bool) {
        entry:
            branch outer
        outer:
            branch_if %c, latch, done merge done continue latch
        latch:
            branch spin
        spin:
            branch spin merge none continue spin
        done:
            return
        }",
    );
    let inner_merge = written.all(op::LoopMerge)[1][0];
    assert_eq!(written.after_label(inner_merge), [op::Branch, written.all(op::Label)[1][0]]);
}

#[test]
fn a_region_that_runs_once_is_a_switch() {
    let written = Written::from_text(
        "fn @f() {\nentry:\nbranch body merge_switch done\nbody:\nbranch done\ndone:\nreturn\n}",
    );
    assert_eq!(written.only(op::Switch).len(), 2);
}

#[test]
fn an_if_with_one_way_keeps_its_arm_dominant() {
    let with_arm = |end: &str| {
        Written::from_text(&format!(
            "fn @f(%c: bool) {{
            entry:
                branch loop
            loop:
                branch latch merge done continue latch
            latch:
                branch arm merge after
            arm:
                %again = not %c
                {end}
            after:
                branch_if %again, loop, done
            done:
                return
            }}"
        ))
    };
    assert!(with_arm("branch after").all(op::SelectionMerge).is_empty());
    let left_early = with_arm("branch_if %c, after, rest\nrest:\nbranch after");
    assert_eq!(left_early.only(op::Switch).len(), 2);
}

#[test]
fn a_later_variable_is_hoisted_and_initialized_in_place() {
    let written = Written::from_text(
        "fn @f() {\nentry:\n%a = variable u32, 1\nbranch next\nnext:\n%b = variable u32, 2\nreturn\n}",
    );
    let opcodes: Vec<u32> =
        written.0.iter().map(|it| it[0]).skip_while(|&it| it != op::Label).collect();
    assert_eq!(opcodes[1..6], [op::Variable, op::Variable, op::Branch, op::Label, op::Store]);
}

#[test]
fn each_block_gets_its_own_sampled_image() {
    let written = Written::from_text(
        "fn @f(%image: image<f32, 2D, sampled 1>, %sampler: sampler) {
        entry:
            %both: sampled_image<image<f32, 2D, sampled 1>> = sampled_image %image, %sampler [non_uniform]
            %a: f32x4 = sample %both, f32x2(0.0)
            %b: f32x4 = sample %both, f32x2(1.0)
            branch next
        next:
            %c: f32x4 = sample %both, f32x2(2.0)
            return
        }",
    );
    let ids: Vec<u32> = written.all(op::SampledImage).iter().map(|it| it[1]).collect();
    let used: Vec<u32> = written.all(op::ImageSampleImplicitLod).iter().map(|it| it[2]).collect();
    assert_eq!(used, [ids[0], ids[0], ids[1]]);
    assert!(
        ids.iter()
            .all(|&id| written.all(op::Decorate).contains(&&[id, decoration::NonUniform][..]))
    );
}

#[test]
fn a_step_with_another_use_is_not_fused() {
    let written = Written::from_text(
        "fn @f(%m: matrix<f32x2, 2>) -> f32x2 {
            %column = extract %m, 1
            %x = extract %column, 0
            %scaled = scale %column, %x
            return %scaled
        }",
    );
    let lengths: Vec<usize> = written.all(op::CompositeExtract).iter().map(|it| it.len()).collect();
    assert_eq!(lengths, [4, 4]);
}

#[test]
fn an_operation_without_an_encoding_is_named() {
    let module = parsed("fn @f(%x: u32) -> u32 {\n%y = rotr %x, 1\nreturn %y\n}");
    assert!(nirvana_spirv::write(&module).unwrap_err().message.contains("`rotr`"));
}

#[test]
fn debug_information_outlives_what_it_names() {
    let mut module = parsed(
        "import \"NonSemantic.Shader.DebugInfo.100\"
        %global = variable Private u32
        %open: u32 = spec_const 1 [SpecId 0]
        debug %about = generic ExtInst 0 DebugGlobalVariable %global, %open
        fn @f(%x: u32) -> u32 {
            debug_value %about, %y, %about
            %y = inot %x
            debug_value %about, %y, %about
            return %y
        }",
    );
    module.globals.clear();
    let written = Written::of(&module);
    let numbers: Vec<u32> = written.all(op::ExtInst).iter().map(|it| it[3]).collect();
    use debug_info::*;
    assert_eq!(numbers, [DebugInfoNone, DebugGlobalVariable, DebugValue]);
    assert!(written.all(op::Variable).is_empty() && written.all(op::SpecConstant).is_empty());
}

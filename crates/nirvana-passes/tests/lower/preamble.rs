use crate::harness::*;
use nirvana_interp::{Binding, Buffer, Launch, Options, Resources, run};
use nirvana_ir::{Module, Op};
use nirvana_passes::lower::{Preamble, PreambleSlot, preamble};
use nirvana_passes::{Context, opt};

/// `%a` is a uniform, `%n` another, and `%varying` an input. The body leaves `%result`.
fn vertex_shader(output_notes: &str, body: &str) -> Module {
    module(&format!(
        "nirvana 1
        capabilities Shader
        entry Vertex @main %in, %out
        type $Uniforms = struct [Block] {{
            u32 [Offset 0]
            u32 [Offset 4]
            matrix<f32x4, 4> [Offset 16, ColMajor, MatrixStride 16]
            array<u32, 4, stride 16> [Offset 80]
        }}
        type $Data = struct [Block] {{ u32 [Offset 0] }}
        %uniforms = variable Uniform $Uniforms [DescriptorSet 0, Binding 0]
        %data = variable StorageBuffer $Data [DescriptorSet 1, Binding 0, Restrict, NonWritable]
        %in = variable Input u32 [Location 0]
        %out = variable Output u32 [Location 0{output_notes}]
        fn @main() {{
        entry:
            %varying = load %in
            %a_p = chain %uniforms, 0
            %a = load %a_p
            %n_p = chain %uniforms, 1
            %n = load %n_p
            {body}
            store %out, %result
            return
        }}"
    ))
}

/// The main shader's operations after the split, once both halves are seen to agree with the
/// original for a zero `%n` and for another.
fn split(before: &Module, budget: u32) -> (Vec<Op>, Preamble) {
    let (mut main, slot) =
        (before.clone(), PreambleSlot { budget, ..PreambleSlot::free_in(before) });
    let made = preamble(&mut main, &mut Context::default(), slot).unwrap();
    opt::remove_dead_code(&mut main);
    let (main, first) = (checked(main), checked(made.module.clone()));
    for n in [0, 3] {
        let mut words = [1.5f32.to_bits(); 36];
        (words[0], words[1]) = (1000, n);
        (0..4).for_each(|at| words[4 + 5 * at] = 4f32.to_bits());
        let mut resources = Resources::default();
        resources.buffers.insert(Binding::new(0, 0), Buffer::from_words(&words));
        resources.buffers.insert(Binding::new(1, 0), Buffer::from_words(&[9]));
        resources.buffers.insert(Binding::new(2, 0), vec![0; made.size as usize].into());
        let launch =
            Launch { inputs: &|invocation, _, _| Some(invocation as u64), ..Launch::default() };
        let outputs = [before, &first, &main]
            .map(|module| run(module, &Options::default(), &launch, &mut resources).unwrap());
        assert_eq!(outputs[0], outputs[2]);
    }
    (instructions(&main).into_iter().map(|inst| main.op(inst)).collect(), made)
}

fn moves(op: Op, body: &str) -> bool {
    !split(&vertex_shader("", body), 256).0.contains(&op)
}

const MATRICES: &str = "%m_p = chain %uniforms, 2
    %m = load %m_p
    %inverse: matrix<f32x4, 4> = inverse %m
    %square: matrix<f32x4, 4> = matrix_times_matrix %inverse, %inverse
    %x: f32 = u2f %varying
    %v: f32x4 = construct %x, %x, %x, %x
    %moved: f32x4 = matrix_times_vector %square, %v
    %lane = extract %moved, 1
    %result: u32 = bitcast %lane";

#[test]
fn products_and_inverses_of_uniform_matrices_leave() {
    let (left, made) = split(&vertex_shader("", MATRICES), 256);
    assert_eq!(made.size, 64);
    assert!(!left.contains(&Op::Inverse) && !left.contains(&Op::MatrixTimesMatrix));
}

#[test]
fn they_stay_over_the_budget_or_behind_an_invariant_output() {
    for (notes, budget) in [("", 63), (", Invariant", 256)] {
        let (left, made) = split(&vertex_shader(notes, MATRICES), budget);
        assert!(made.size == 0 && left.contains(&Op::Inverse));
    }
}

/// Runs `work` only where `%n`, and also `%other`, is not zero.
fn guarded(other: &str, work: &str) -> String {
    format!(
        "%outer = ine {other}, 0
            branch_if %outer, test, done(0) merge done
        test:
            %inner = ine %n, 0
            branch_if %inner, work, joined(1) merge joined
        work:
            {work}
            %mixed = ixor %q, %varying
            branch joined(%mixed)
        joined(%either: u32):
            branch done(%either)
        done(%result: u32):"
    )
}

#[test]
fn what_may_be_undefined_takes_its_whole_guard_or_stays() {
    let load = "%i = isub %n, 1\n%p = chain %uniforms, 3, %i\n%x = load %p\n%q = imul %x, %a";
    for (op, work) in [(Op::UDiv, "%q = udiv %a, %n"), (Op::IMul, load)] {
        assert!(moves(op, &guarded("%a", work)));
        assert!(!moves(op, &guarded("%varying", work)));
    }
    assert!(moves(Op::UDiv, &guarded("%varying", "%q = udiv %a, 7")));
}

#[test]
fn an_early_return_is_a_guard_too() {
    let after_return = |tested: &str| {
        format!(
            "%stop = ieq {tested}, 0
                branch_if %stop, leave, rest merge rest
            leave:
                store %out, 0
                return
            rest:
                %q = udiv %a, %n
                %result = ixor %q, %varying"
        )
    };
    assert!(moves(Op::UDiv, &after_return("%n")));
    assert!(!moves(Op::UDiv, &format!("%both = umin %n, %varying\n{}", after_return("%both"))));
}

#[test]
fn a_choice_between_uniform_values_moves_with_its_condition() {
    let body = "%some = ine %n, 0
            branch_if %some, divide, done(%a) merge done
        divide:
            %q = udiv %a, %n
            branch done(%q)
        done(%chosen: u32):
            %result = ixor %chosen, %varying";
    let (left, made) = split(&vertex_shader("", body), 256);
    assert!(!left.contains(&Op::UDiv) && made.size <= 8);
}

#[test]
fn memory_that_another_stage_can_write_is_read_in_place() {
    assert!(!moves(Op::UDiv, "%p = chain %data, 0\n%x = load %p\n%result = udiv %x, 7"));
}

#[test]
fn the_block_takes_no_binding_that_is_in_use() {
    let mut shader = vertex_shader("", "%result = udiv %a, 7");
    let slot = PreambleSlot::free_in(&shader);
    assert_eq!((slot.set, slot.binding), (2, 0));
    let error = preamble(&mut shader, &mut Context::default(), PreambleSlot { set: 1, ..slot });
    assert!(error.unwrap_err().message.contains("set 1, binding 0"));

    let crowded = module(
        "nirvana 1
        %open = variable UniformConstant array<sampler> [DescriptorSet 0, Binding 1]
        %next = variable UniformConstant sampler [DescriptorSet 1, Binding 4]
        %last = variable UniformConstant sampler [DescriptorSet 3, Binding 0]",
    );
    let slot = PreambleSlot::free_in(&crowded);
    assert_eq!((slot.set, slot.binding), (1, 5));
}

#[test]
fn a_condition_is_stored_only_if_the_main_shader_still_branches_on_it() {
    let size = |chosen: &str| {
        let body = format!(
            "%square = imul %n, %n
            %cube = imul %square, %n
            %fourth = imul %cube, %n
            %big = ult 9, %fourth
            branch_if %big, divide, done(0) merge done
        divide:
            %q = udiv {chosen}, 7
            branch done(%q)
        done(%either: u32):
            %result = ixor %either, %varying"
        );
        let main = vertex_shader("", &body);
        let (mut copy, slot) = (main.clone(), PreambleSlot::free_in(&main));
        let made = preamble(&mut copy, &mut Context::default(), slot).unwrap();
        nirvana_passes::optimize(&mut copy, &mut Context::default()).unwrap();
        split(&main, 256);
        (made.size, instructions(&copy).iter().any(|&inst| copy.op(inst) == Op::ULt))
    };
    assert_eq!([size("%a"), size("%varying")], [(4, false); 2]);
}

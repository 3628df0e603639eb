//! Subgroups, workgroups and quads.

use super::*;

#[test]
fn invocations_meet_again_after_a_loop_but_not_in_its_break() {
    let body = "%trips = load %own
        branch head(0)
    head(%n: u32):
        branch body merge done continue latch
    body:
        %leaves = ieq %n, %trips
        branch_if %leaves, leave, stay merge stay
    leave:
        %together = group_iadd 3, 1
        branch done
    stay:
        branch latch
    latch:
        %next = iadd %n, 1
        branch head(%next)
    done:
        %all = group_iadd 3, 10
        %both = iadd %all, %together
        store %own, %both
        return";
    assert_eq!(words(&compute(4, "", body), &[2, 0, 2, 2]), [43, 41, 43, 43]);
}

#[test]
fn scans_votes_and_shuffles() {
    let each = |code: &str| {
        let module = compute(4, "", &format!("%x = load %own\n{code}\nstore %own, %r\nreturn"));
        dispatch(&module, &Options::default(), with_data(&[5, 3, 8, 2])).unwrap()
    };
    let all = |words: [u64; 4]| words.map(Some).to_vec();
    assert_eq!(each("%r = group_iadd 3, %x [group InclusiveScan]"), all([5, 8, 16, 18]));
    assert_eq!(each("%r = group_umin 3, %x [group ExclusiveScan]"), all([0xffff_ffff, 5, 3, 3]));
    assert_eq!(each("%r = group_imul 3, %x, 2 [group ClusteredReduce]"), all([15, 15, 16, 16]));
    assert_eq!(each("%r = lane_xor 3, %x, 1"), all([3, 5, 2, 8]));
    assert_eq!(each("%r = quad_swap 3, %x, 1"), all([8, 2, 5, 3]));
    assert_eq!(each("%r = lane_down 3, %x, 1"), [Some(3), Some(8), Some(2), None]);
    let ballot = "%big = ult 4, %x\n%mask: u32x4 = ballot 3, %big\n";
    assert_eq!(each(&format!("{ballot}%r = extract %mask, 0")), all([5; 4]));
    assert_eq!(
        each(&format!("{ballot}%r: u32 = ballot_count 3, %mask [group ExclusiveScan]")),
        all([0, 1, 1, 2])
    );
}

#[test]
fn shared_memory_passes_between_subgroups_only_over_a_barrier() {
    let reverse = |barrier: &str| {
        let body = format!(
            "%mine = chain %tile, %i\nstore %mine, %i\n{barrier}
            %j = isub 19, %i\n%theirs = chain %tile, %j\n%x = load %theirs\nstore %own, %x\nreturn"
        );
        let module = compute(20, "%tile = variable Workgroup array<u32, 20>", &body);
        dispatch(&module, &Options::default(), with_data(&[0; 20])).unwrap()
    };
    assert_eq!(reverse("control_barrier 2, 2, 264"), (0..20).rev().map(Some).collect::<Vec<_>>());
    assert_eq!(reverse("")[0], None);
}

#[test]
fn waiting_at_two_barriers_is_undefined() {
    let body = "%low = ult %i, 8\nbranch_if %low, a, b merge done
        a:\ncontrol_barrier 2, 2, 264\nbranch done\nb:\ncontrol_barrier 2, 2, 264\nbranch done\ndone:\nreturn";
    let result = dispatch(&compute(16, "", body), &Options::default(), with_data(&[0; 16]));
    assert_fails(result, "part of a workgroup waits at");
}

#[test]
fn derivatives_are_differences_in_the_quad() {
    let of = |op| {
        let module = fragment("", &format!("%d = {op} %x\nstore %out, %d\nreturn"));
        let outputs = quad(&module, [1.0, 2.0, 11.0, 4.0], &mut Resources::default());
        outputs.into_iter().map(Option::unwrap).collect::<Vec<_>>()
    };
    assert_eq!(of("ddx_fine"), [1.0, 1.0, -7.0, -7.0]);
    assert_eq!(of("ddy_fine"), [10.0, 2.0, 10.0, 2.0]);
    assert_eq!(of("ddx_coarse"), [1.0; 4]);
    assert_eq!(of("fwidth_fine"), [11.0, 3.0, 17.0, 9.0]);
    assert_eq!(of("ddx_unsigned"), [1.0, -1.0, -7.0, 7.0]);
}

#[test]
fn a_kill_spoils_derivatives_and_a_demote_does_not() {
    let after = |exit: &str| {
        let body = format!(
            "%last = flt 3.5, %x\nbranch_if %last, leave, rest merge rest\nleave:\n{exit}
            rest:\n%d = ddx_fine %x\nstore %out, %d\n%p = chain %data, 0\n%old = atomic_iadd %p, 1, 0, 1\nreturn"
        );
        let declarations = "type $Data = struct [Block] { u32 [Offset 0] }
            %data = variable StorageBuffer $Data [DescriptorSet 0, Binding 0]";
        let mut resources = with_data(&[0]);
        let outputs = quad(&fragment(declarations, &body), [0.0, 1.0, 2.0, 4.0], &mut resources);
        assert_eq!(resources.buffers[&DATA].bytes(), [3, 0, 0, 0]);
        outputs
    };
    assert_eq!(after("demote\nbranch rest"), [Some(1.0), Some(1.0), Some(2.0), None]);
    assert_eq!(after("kill"), [None; 4]);
}

#[test]
fn two_triangles_cover_each_pixel_once_in_perspective() {
    use nirvana_interp::Slot;
    let vertex = |[x, y, w, value]: [f32; 4]| {
        let position = (0..)
            .zip([x * w, y * w, 0.0, w])
            .map(|(index, part)| (Slot::BuiltIn { built_in: 0, index }, part));
        let values =
            [(Slot::Location { location: 0, component: 0 }, value)].into_iter().chain(position);
        Outputs {
            values: values.map(|(slot, x)| (slot, u64::from(x.to_bits()).into())).collect(),
            discarded: false,
        }
    };
    let [a, b, c, d] = [[-1., -1., 1., 0.], [1., -1., 3., 4.], [-1., 1., 1., 0.], [1., 1., 3., 4.]];
    let (module, mut seen) = (fragment("", "store %out, %x\nreturn"), Vec::new());
    let mut interpreter = Interpreter::new(&module, &Options::default()).unwrap();
    let write = |pixel, outputs: Outputs| seen.push((pixel, outputs.values[0].1.get().unwrap()));
    interpreter
        .render(0, &[a, b, c, d, c, b].map(vertex), [3, 3], &mut Resources::default(), write)
        .unwrap();
    seen.sort();
    assert!(seen.iter().map(|found| found.0).eq((0..9).map(|at| [at / 3, at % 3])));
    // Half way across the screen is a quarter of the way to the far side.
    assert_eq!(seen[4].1, 1f32.to_bits().into());
}

#[test]
fn a_kernels_built_in_differs_between_invocations_in_any_class() {
    for class in ["Input", "UniformConstant"] {
        let kernel = module(&format!(
            "memory_model Physical64 OpenCL
            entry Kernel @main
            %id = variable {class} u64x3 [BuiltIn GlobalInvocationId]
            fn @main(%data: ptr<CrossWorkgroup, u32>) [mode LocalSize 3 1 1] {{
                %ids = load %id
                %x = extract %ids, 0
                %own = ptr_chain %data, %x
                %word: u32 = u2u %x
                store %own, %word
                return
            }}"
        ));
        let mut resources = with_data(&[9; 3]);
        nirvana_interp::run(&kernel, &Options::default(), &Launch::default(), &mut resources)
            .unwrap();
        assert_eq!(resources.buffers[&DATA].bytes(), Buffer::from_words(&[0, 1, 2]).bytes());
    }
}

//! Kernels of eight lanes, compiled for each generation and then simulated.

use nirvana_eu::Generation;
use nirvana_intel::{Options, compile, launch};
use nirvana_interp::{Binding, Buffer, Launch, Resources};
use nirvana_ir::{text, verify};

const START: &str = r#"nirvana 1
spirv 1.4
memory_model Physical64 OpenCL
capabilities Addresses, Kernel, Int64
entry Kernel @main "main" %ids, %shared

%ids = variable Input u64x3 [readonly, reorderable, BuiltIn GlobalInvocationId]
%shared = variable Workgroup array<u32, 8>

fn @main(%out: ptr<CrossWorkgroup, u32>) [mode LocalSize 8 1 1] {
entry:
    %id = load %ids [readonly, reorderable]
    %wide_lane = extract %id, 0
    %lane: u32 = u2u %wide_lane
    %slot = ptr_chain %out, %wide_lane
"#;

/// `body` leaves each lane's result in `%slot`. Its volatile stores keep blocks from being merged.
fn check(body: &str, expected: impl Fn(u32) -> u32) {
    let module = text::parse(&format!("{START}{body}\n}}\n")).unwrap();
    verify(&module).unwrap();
    let expected = Buffer::from_words(&(0..8).map(expected).collect::<Vec<_>>());
    for generation in [Generation::Gen9, Generation::Gen11, Generation::Gen12] {
        let kernel = compile(&module, &Options::new(generation)).unwrap().remove(0);
        let (mut resources, out) = (Resources::default(), Binding::new(0, 0));
        resources.buffers.insert(out, Buffer::from_words(&[0; 8]));
        let options = nirvana_eu::sim::Options { step_limit: 100_000, ..Default::default() };
        launch::simulate(&kernel, &Launch::default(), &mut resources, &|_, _| None, options)
            .unwrap();
        assert_eq!(resources.buffers[&out].bytes(), expected.bytes(), "Gen{generation}:\n{body}");
    }
}

/// Branches to `leave` once `%i` is the lane's number. The order of edges decides that of blocks.
fn both_edge_orders(stay: &str, leave: &str) -> [String; 2] {
    [
        format!("%more = ult %i, %lane\n branch_if %more, {stay}, {leave}"),
        format!("%last = ieq %i, %lane\n branch_if %last, {leave}, {stay}"),
    ]
}

/// Lane `n` goes `n + 1` times round the outer loop, and each time hashes the numbers below `n`.
fn check_nested_loops(leave: &str, more_blocks: &str) {
    for branch in both_edge_orders("body", leave) {
        let body = format!(
            "branch outer(0, 1)
            outer(%round: u32, %start: u32):
                %next_round = iadd %round, 1
                %is_done = ult %lane, %round
                branch_if %is_done, done, inner(0, %start)
            done:
                store %slot, %start
                return
            inner(%i: u32, %hash: u32):
                {branch}
            body:
                %next_i = iadd %i, 1
                %scaled = imul %hash, 31
                %mixed = iadd %scaled, %i
                store %slot, %mixed [volatile]
                branch inner(%next_i, %mixed)
            {more_blocks}"
        );
        check(&body, |lane| {
            let numbers = (0..=lane).flat_map(|_| 0..lane);
            numbers.fold(1, |hash, i| hash.wrapping_mul(31).wrapping_add(i))
        });
    }
}

#[test]
fn lanes_that_leave_an_inner_loop_wait_for_the_rest() {
    check_nested_loops(
        "latch",
        "latch:
            store %slot, %round [volatile]
            branch outer(%next_round, %hash)",
    );
}

#[test]
fn lanes_that_continue_the_outer_loop_wait_for_the_rest() {
    check_nested_loops("outer(%next_round, %hash)", "");
}

#[test]
fn lanes_meet_at_a_barrier_after_a_cycle_with_two_ways_in() {
    for branch in both_edge_orders("body(%i)", "done") {
        for ways_in in ["%is_low, test(0), body(0)", "%is_high, body(0), test(0)"] {
            let body = format!(
                "%is_low = ult %lane, 4
                    %is_high = ult 3, %lane
                    branch_if {ways_in}
                test(%i: u32):
                    {branch}
                body(%j: u32):
                    %next = iadd %j, 1
                    store %slot, %j [volatile]
                    branch test(%next)
                done:
                    %own = chain %shared, %lane
                    store %own, %i
                    control_barrier 2, 2, 0x110
                    %opposite = ixor %lane, 7
                    %other = chain %shared, %opposite
                    %seen = load %other
                    store %slot, %seen
                    return"
            );
            check(&body, |lane| lane ^ 7);
        }
    }
}

#[test]
fn rounded_averages_of_64_bits() {
    for (op, expected) in [("urhadd", 0x8000_0000), ("srhadd", 0)] {
        let body = format!(
            "%average = {op} %wide_lane, 0xffffffffffffffff
            %high = ushr %average, 32
            %result: u32 = u2u %high
            store %slot, %result
            return"
        );
        check(&body, |_| expected);
    }
}

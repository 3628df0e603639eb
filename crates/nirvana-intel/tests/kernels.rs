//! Kernels of eight lanes, compiled for each generation and then simulated.

mod support;

use support::{CHIPS, compiled, run};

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
    check_module(&format!("{START}{body}\n}}\n"), expected);
}

fn check_module(source: &str, expected: impl Fn(u32) -> u32) {
    for generation in CHIPS {
        let results = run(&compiled(source, generation, None).unwrap(), &[&[0; 8]]);
        assert_eq!(
            results[0],
            (0..8).map(&expected).collect::<Vec<_>>(),
            "Gen{generation}:\n{source}"
        );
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

#[test]
fn generic_pointers_lead_to_each_kind_of_memory_at_both_address_sizes() {
    let body = "%own = variable u32
        %in_shared = chain %shared, %lane
        store %own, 100
        store %in_shared, 200
        store %slot, 300
        %first: ptr<Generic, u32> = to_generic %own
        %second: ptr<Generic, u32> = to_generic %in_shared
        %third: ptr<Generic, u32> = to_generic %slot
        %is_first = ult %lane, 3
        %is_second = ult %lane, 6
        %later = select %is_second, %second, %third
        %chosen = select %is_first, %first, %later
        %kept = variable ptr<Generic, u32>
        store %kept, %chosen [volatile]
        %again = load %kept [volatile]
        %seen = load %again
        %sum = iadd %seen, %lane
        store %slot, %sum
        return";
    let narrow = START.replace("Physical64", "Physical32").replace("u64x3", "u32x3");
    for start in [START, &narrow.replace(": u32 = u2u", " = copy")] {
        let start = start.replace("Kernel, Int64", "Kernel, Int64, GenericPointer");
        check_module(&format!("{start}{body}\n}}\n"), |lane| 100 * (lane / 3 + 1) + lane);
    }
}

#[test]
fn a_global_variable_starts_with_its_value_and_can_change() {
    let start = START.replace(
        "%shared = variable Workgroup array<u32, 8>",
        "%shared = variable CrossWorkgroup u32, 40",
    );
    let body = "%old = atomic_iadd %shared, 1, 0, %lane
        control_barrier 2, 2, 0x210
        %new = atomic_load %shared, 1, 0
        store %slot, %new
        return";
    check_module(&format!("{start}{body}\n}}\n"), |_| 40 + 28);
}

#[test]
fn a_built_in_may_be_declared_as_a_constant() {
    let start = START.replace("variable Input", "variable UniformConstant");
    check_module(&format!("{start}store %slot, %lane\nreturn\n}}\n"), |lane| lane);
}

#[test]
fn an_entry_point_pays_only_for_its_own_shared_memory() {
    let other = "%large = variable Workgroup array<u32, 16384>
        fn @other() [mode LocalSize 1 1 1] {
        entry:
            %first = chain %large, 5
            store %first, 1 [volatile]
            return
        }
        fn @main";
    let start = START
        .replace("fn @main", other)
        .replace("\n\n%ids", "\nentry Kernel @other \"other\" %large\n%ids");
    let source =
        format!("{start}%own = chain %shared, %lane\nstore %own, 1 [volatile]\nreturn\n}}\n");
    assert_eq!(compiled(&source, CHIPS[0], None).unwrap().shared_bytes, 32);
}

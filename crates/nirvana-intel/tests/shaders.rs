//! Compute shaders of 40 invocations, compiled for each generation and width and then simulated.

mod support;

use nirvana_intel::Kernel;
use support::{CHIPS, compiled, run};

const COUNT: usize = 40;

/// `%x` is the invocation's word of the first buffer, and `%slot` its place.
fn shader(modes: &str, globals: &str, body: &str) -> String {
    format!(
        "nirvana 1
        spirv 1.3
        capabilities Shader, Float64, GroupNonUniformArithmetic, GroupNonUniformClustered, GroupNonUniformBallot
        entry GLCompute @main %index
        type $Data = struct [Block] {{
            array<u32, stride 4> [Offset 0]
        }}
        %data = variable StorageBuffer array<$Data, 3> [DescriptorSet 0, Binding 0]
        %index = variable Input u32 [BuiltIn LocalInvocationIndex]
        {globals}
        fn @main() [mode LocalSize {COUNT} 1 1{modes}] {{
        entry:
            %i = load %index
            %slot = chain %data, 0, 0, %i
            %x = load %slot
            {body}
            return
        }}"
    )
}

fn on_every_chip(source: &str) -> impl Iterator<Item = Kernel> {
    let at_each_width =
        move |chip| [8, 16, 32].map(|simd| compiled(source, chip, Some(simd)).unwrap());
    CHIPS.into_iter().flat_map(at_each_width)
}

fn each(word: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..COUNT as u32).map(word).collect()
}

#[test]
fn each_invocation_may_choose_its_buffer() {
    let body = "%which = umod %x, 3
        %place = chain %data, %which, 0, %i [non_uniform]
        %old = load %place [non_uniform]
        %new = iadd %old, 1000
        store %place, %new [non_uniform]";
    let given = [each(|i| i * i / 7), each(|i| 100 + i), each(|i| 200 + i)];
    for kernel in on_every_chip(&shader("", "", body)) {
        for (buffer, results) in run(&kernel, &[&given[0], &given[1], &given[2]]).iter().enumerate()
        {
            let added = |i: u32| if given[0][i as usize] % 3 == buffer as u32 { 1000 } else { 0 };
            assert_eq!(*results, each(|i| given[buffer][i as usize] + added(i)));
        }
    }
}

#[test]
fn lanes_keep_what_they_computed_on_their_way_out_of_a_loop() {
    let body = "branch head
        head:
            branch test merge done continue latch
        test:
            %first = broadcast_first 3, %x
            %is_turn = ieq %x, %first
            branch_if %is_turn, leave, stay merge stay
        leave:
            %sum = group_iadd 3, %i [group Reduce]
            branch done
        stay:
            branch latch
        latch:
            branch head
        done:
            store %slot, %sum";
    for kernel in on_every_chip(&shader("", "", body)) {
        let key = |i: u32| (i / u32::from(kernel.simd), i % 3);
        let expected = each(|i| (0..COUNT as u32).filter(|&j| key(j) == key(i)).sum());
        assert_eq!(run(&kernel, &[&each(|i| i % 3)])[0], expected);
    }
}

#[test]
fn a_thread_keeps_its_scalars_while_its_partner_goes_on() {
    let body = "branch head(0, 1)
        head(%round: u32, %hash: u32):
            %rounds = load %subgroup
            %goes_on = uge %rounds, %round
            branch_if %goes_on, step, done merge done continue step
        step:
            %place = chain %data, 1, 0, %round
            %factor = load %place
            %mixed = imul %hash, %factor
            %next = iadd %round, 1
            branch head(%next, %mixed)
        done:
            store %slot, %hash";
    let source = shader("", "%subgroup = variable Input u32 [BuiltIn SubgroupId]", body);
    for kernel in on_every_chip(&source.replace("@main %index", "@main %index, %subgroup")) {
        let expected = each(|i| [2, 6, 30, 210, 2310][i as usize / usize::from(kernel.simd)]);
        assert_eq!(run(&kernel, &[&[0; COUNT], &[2, 3, 5, 7, 11]])[0], expected);
    }
}

#[test]
fn shared_memory_is_cleared_only_where_the_shader_asks() {
    let body = "%place = chain %shared, %x\n%old = atomic_or %place, 2, 0, 0\nstore %slot, %old";
    let declare = |initial| format!("%shared = variable Workgroup array<u32, 101>{initial}");
    for kernel in on_every_chip(&shader("", &declare(", null"), body)) {
        assert_eq!(run(&kernel, &[&each(|i| 100 - 2 * i)])[0], [0; COUNT]);
    }
    assert!(on_every_chip(&shader("", &declare(""), body)).all(|kernel| !kernel.has_barrier));
}

#[test]
fn a_table_is_shared_unless_it_is_written() {
    let table = "%table = variable Private array<u32, 5>, (3, 1, 4, 1, 5)";
    let read = "%place = chain %table, %x\n%found = load %place\nstore %slot, %found";
    let write = format!("%k = iand %i, 3\n%changed = chain %table, %k\nstore %changed, 9\n{read}");
    let original = |i: u32| [3, 1, 4, 1, 5][i as usize % 5];
    for kernel in on_every_chip(&shader("", table, read)) {
        assert_eq!((kernel.scratch_bytes, kernel.constant_data.len()), (0, 20));
        assert_eq!(run(&kernel, &[&each(|i| i % 5)])[0], each(original));
    }
    for kernel in on_every_chip(&shader("", table, &write)) {
        let expected = each(|i| if i % 5 == i & 3 { 9 } else { original(i) });
        assert_eq!(run(&kernel, &[&each(|i| i % 5)])[0], expected);
    }
}

#[test]
fn float_controls_are_obeyed() {
    let body = "%f: f32 = bitcast %x\n%g = fmul %f, 3.0\n%y: u32 = bitcast %g\nstore %slot, %y";
    let (subnormal, above_one) = (5, 0x3f80_0001);
    for (modes, expected) in [
        ("", [0, 0x4040_0002]),
        (", mode DenormPreserve 32", [15, 0x4040_0002]),
        (", mode DenormPreserve 16", [0, 0x4040_0002]),
        (", mode RoundingModeRTZ 32", [0, 0x4040_0001]),
    ] {
        for kernel in on_every_chip(&shader(modes, "", body)) {
            assert_eq!(run(&kernel, &[&[subnormal, above_one]])[0], expected, "{modes}");
        }
    }
    let mixed = shader(", mode RoundingModeRTZ 32, mode RoundingModeRTE 64", "", body);
    assert!(compiled(&mixed, CHIPS[0], None).unwrap_err().contains("rounding modes that differ"));
}

#[test]
fn spills_reach_beyond_128_kib_of_scratch() {
    let load = |n| {
        format!(
            "%p{n} = chain %data, 1, 0, {n}\n%a{n} = load %p{n} [volatile]\n%v{n} = imul %a{n}, %i\nstore %slot, %v{n} [volatile]\n"
        )
    };
    let add = |n| format!("%s{} = iadd %s{n}, %v{n}\nstore %slot, %s{} [volatile]\n", n + 1, n + 1);
    let (loads, sums): (String, String) = (0..150).map(|n| (load(n), add(n))).unzip();
    let body = format!(
        "%own = chain %large, %x\nstore %own, 7 [volatile]\n{loads}%s0 = load %own [volatile]\n{sums}"
    );
    let factors: Vec<_> = (0..150).collect();
    for kernel in on_every_chip(&shader("", "%large = variable Private array<u32, 4090>", &body)) {
        assert!(kernel.stats.spills > 0 && kernel.scratch_bytes > 128 << 10);
        let expected = each(|i| 7 + i * factors.iter().sum::<u32>());
        assert_eq!(run(&kernel, &[&each(|i| 100 * i), &factors])[0], expected);
    }
}

/// Gives `%a` and `%b` to `operation`, on Gen9.
fn on_doubles(operation: &str, simd: u8) -> impl Fn(&[[f64; 2]]) -> Vec<f64> + use<> {
    let place = |k| {
        format!("%k{k} = iadd %first, {k}\n%p{k} = chain %data, 1, 0, %k{k}\n%w{k} = load %p{k}\n")
    };
    let body = format!(
        "%first = imul %i, 4
        {}%ua: u32x2 = construct %w0, %w1\n%a: f64 = bitcast %ua
        %ub: u32x2 = construct %w2, %w3\n%b: f64 = bitcast %ub
        %r = {operation}
        %ur: u32x2 = bitcast %r
        %low = extract %ur, 0\nstore %p0, %low\n%high = extract %ur, 1\nstore %p1, %high",
        (0..4).map(place).collect::<String>()
    );
    let source = shader(", mode DenormPreserve 64", "", &body);
    assert!(compiled(&source, CHIPS[2], None).unwrap_err().contains("64-bit floats"));
    let kernel = compiled(&source, CHIPS[0], Some(simd)).unwrap();
    move |pairs| {
        let halves = |x: &f64| [x.to_bits() as u32, (x.to_bits() >> 32) as u32];
        let words: Vec<_> = pairs.as_flattened().iter().flat_map(halves).collect();
        let double =
            |words: &[u32]| f64::from_bits(u64::from(words[1]) << 32 | u64::from(words[0]));
        run(&kernel, &[&[], &words])[1].chunks(4).map(double).collect()
    }
}

#[test]
fn doubles_are_divided_rooted_and_rounded_exactly() {
    let edges = [0.0, 0.5, 1.0, 2.5, 1.0f64.next_down(), 5e-324, f64::MAX, f64::INFINITY, f64::NAN];
    let mut random = fastrand::Rng::with_seed(1);
    let mut number = || {
        let size = match random.u8(..4) {
            0 => edges[random.usize(..edges.len())],
            1 => f64::from_bits(random.u64(..)),
            _ => f64::from_bits(random.u64(0x3fc << 52..0x440 << 52)),
        };
        if random.bool() { size } else { -size }
    };
    type Meaning = fn(f64, f64) -> f64;
    let operations: [(_, Meaning); 6] = [
        ("fdiv %a, %b", |a, b| a / b),
        ("sqrt %a", |a, _| a.sqrt()),
        ("floor %a", |a, _| a.floor()),
        ("ceil %a", |a, _| a.ceil()),
        ("trunc %a", |a, _| a.trunc()),
        ("round_even %a", |a, _| a.round_ties_even()),
    ];
    for (operation, meaning) in operations {
        let simulated = on_doubles(operation, 16);
        for _ in 0..20 {
            let pairs = [(); COUNT].map(|()| [number(), number()]);
            for (ours, [a, b]) in simulated(&pairs).into_iter().zip(pairs) {
                let right = meaning(a, b);
                let allowed = if right.is_subnormal() { 1 } else { 0 };
                let close = ours.to_bits().abs_diff(right.to_bits()) <= allowed;
                assert!(
                    close || ours.is_nan() && right.is_nan(),
                    "{operation}: {a:e}, {b:e}: {ours:e}"
                );
            }
        }
    }
}

#[test]
fn doubles_are_summed_across_a_subgroup() {
    let pairs: Vec<_> = (0..COUNT).map(|i| [i as f64 + 2f64.powi(-40), 0.0]).collect();
    let sum = |lanes: std::ops::Range<usize>| pairs[lanes].iter().map(|pair| pair[0]).sum::<f64>();
    for simd in [8, 16, 32] {
        let scan = on_doubles("group_fadd 3, %a [group ExclusiveScan]", simd)(&pairs);
        let clusters = on_doubles("group_fadd 3, %a, 4 [group ClusteredReduce]", simd)(&pairs);
        for i in 0..COUNT {
            assert_eq!(
                [scan[i], clusters[i]],
                [sum(i - i % usize::from(simd)..i), sum(i & !3..(i | 3) + 1)]
            );
        }
    }
}

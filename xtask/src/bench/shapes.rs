//! Shapes aimed at nirvana's own algorithms, as IR text. `make-stress` has those that trouble any compiler.

/// A shape's name, its largest size, and what writes its declarations and the body of `main`.
pub type Shape = (&'static str, usize, fn(usize) -> [String; 2]);

pub const OWN_SHAPES: &[Shape] = &[
    ("wide-phis", 16_000, wide_phis),
    ("many-phis", 30_000, many_phis),
    ("dominators", 30_000, dominators),
    ("dead-ifs", 30_000, dead_ifs),
    ("stores", 50_000, stores),
    ("inserts", 30_000, inserts),
    ("lanes", 20_000, lanes),
    ("members", 16_000, members),
    ("descriptors", 30_000, descriptors),
    ("entry-points", 10_000, entry_points),
];

/// The body starts in a block that has `%x`, and ends in one that has `%result`.
pub fn text([declarations, body]: [String; 2]) -> String {
    format!(
        "nirvana 1\nspirv 1.3\ncapabilities Shader\nentry GLCompute @main \"main\"\n\
         type $Words = struct [Block] {{\n array<u32, stride 4> [Offset 0]\n}}\n\
         %words = variable StorageBuffer $Words [Binding 0, DescriptorSet 0]\n{declarations}\
         fn @main() [mode LocalSize 1 1 1] {{\nentry:\n%first = chain %words, 0, 0\n%x = load %first\n\
         {body}store %first, %result\nreturn\n}}\n"
    )
}

fn each(size: usize, line: impl Fn(usize) -> String) -> String {
    (0..size).map(line).collect()
}

/// Mixes `%{name}0` and its followers into `%result`.
fn mixed(name: &str, size: usize) -> String {
    let step = |i| format!("%m{i} = imul %sum{i}, 33\n%sum{} = ixor %m{i}, %{name}{i}\n", i + 1);
    format!("%sum0 = iadd %x, 1\n{}%result = iadd %sum{size}, 1\n", each(size, step))
}

/// One parameter with an argument from every case of a switch.
fn wide_phis(size: usize) -> [String; 2] {
    let cases = each(size, |i| format!(", {i}: case{i}"));
    let arms =
        each(size, |i| format!("case{i}:\n%v{i} = imul %x, {}\nbranch done(%v{i})\n", i + 3));
    [String::new(), format!("switch %x, done(%x){cases} merge done\n{arms}done(%result: u32):\n")]
}

/// One block with many parameters.
fn many_phis(size: usize) -> [String; 2] {
    let list = |item: &dyn Fn(usize) -> String| (0..size).map(item).collect::<Vec<_>>().join(", ");
    let body = format!(
        "%c = ult %x, 7\nbranch_if %c, then, done({}) merge done\nthen:\n{}branch done({})\ndone({}):\n{}",
        list(&|i| i.to_string()),
        each(size, |i| format!("%v{i} = imul %x, {}\n", i + 3)),
        list(&|i| format!("%v{i}")),
        list(&|i| format!("%p{i}: u32")),
        mixed("p", size)
    );
    [String::new(), body]
}

/// A loop with one break after another, so a dominator tree as deep as it is large.
fn dominators(size: usize) -> [String; 2] {
    let test = |i| {
        let next = i + 1;
        format!(
            "b{i}:\n%t{i} = imul %v{i}, 33\n%v{next} = ixor %t{i}, %x\n%c{i} = ult %v{next}, {next}\n\
                 branch_if %c{i}, done(%v{next}), b{next}\n"
        )
    };
    let body = format!(
        "branch loop(%x)\nloop(%v0: u32):\nbranch b0 merge done continue b{size}\n{}\
         b{size}:\nbranch loop(%v{size})\ndone(%result: u32):\n",
        each(size, test)
    );
    [String::new(), body]
}

/// Each `if` decides the next, and nothing needs the last.
fn dead_ifs(size: usize) -> [String; 2] {
    let step = |i| {
        format!(
            "%c{i} = ult %v{i}, 99\nbranch_if %c{i}, then{i}, join{i}(%v{i}) merge join{i}\nthen{i}:\n\
                 %q{i} = udiv {i}, %v{i}\nbranch join{i}(%q{i})\njoin{i}(%v{}: u32):\n",
            i + 1
        )
    };
    [String::new(), format!("%v0 = iadd %x, 1\n{}%result = iadd %x, 2\n", each(size, step))]
}

/// Stores to one buffer at constant and computed indices, and then loads of them all.
fn stores(size: usize) -> [String; 2] {
    let store = |i: usize| {
        let index = if i.is_multiple_of(2) { i.to_string() } else { format!("%i{i}") };
        format!("%i{i} = iadd %x, {i}\n%p{i} = chain %words, 0, {index}\nstore %p{i}, %i{i}\n")
    };
    let loads = each(size, |i| format!("%v{i} = load %p{i}\n"));
    [String::new(), each(size, store) + &loads + &mixed("v", size)]
}

/// An array value that is filled one element at a time, and then read from its first.
fn inserts(size: usize) -> [String; 2] {
    let insert =
        |i| format!("%e{i} = imul %x, {}\n%a{} = insert %a{i}, %e{i}, {i}\n", i + 3, i + 1);
    let extracts = each(size, |i| format!("%v{i} = extract %a{size}, {i}\n"));
    let start = format!("%array = variable array<u32, {size}>\n%a0 = load %array\n");
    [String::new(), start + &each(size, insert) + &extracts + &mixed("v", size)]
}

/// Vector arithmetic written out lane by lane.
fn lanes(size: usize) -> [String; 2] {
    let step = |i| {
        let lane = |l| {
            format!(
                "%e{i}.{l} = extract %v{i}, {l}\n%m{i}.{l} = imul %e{i}.{l}, %x\n%s{i}.{l} = ixor %m{i}.{l}, {}\n",
                i + l
            )
        };
        format!("{}%v{} = construct %s{i}.1, %s{i}.0\n", each(2, lane), i + 1)
    };
    let start = "%y = imul %x, %x\n%pair = construct %x, %y\n%v0 = imul %pair, %pair\n";
    [String::new(), format!("{start}{}%result = extract %v{size}, 0\n", each(size, step))]
}

/// A uniform block with many members, each read under a branch.
fn members(size: usize) -> [String; 2] {
    let members = each(size, |i| format!("u32 [name \"m{i}\", Offset {}]\n", 4 * i));
    let declarations = format!(
        "type $Wide = struct [Block] {{\n{members}}}\n%wide = variable Uniform $Wide [Binding 1, DescriptorSet 0]\n"
    );
    let loads = each(size, |i| format!("%p{i} = chain %wide, {i}\n%v{i} = load %p{i}\n"));
    let sum = mixed("v", size).replace("%result", "%sum");
    let body = format!(
        "%c = ult %x, 7\nbranch_if %c, then, done(%x) merge done\nthen:\n{loads}{sum}branch done(%sum)\ndone(%result: u32):\n"
    );
    [declarations, body]
}

/// Many buffers, each read and written.
fn descriptors(size: usize) -> [String; 2] {
    let buffer =
        |i| format!("%b{i} = variable StorageBuffer $Words [Binding {i}, DescriptorSet 1]\n");
    let access = |i| format!("%p{i} = chain %b{i}, 0, %x\n%v{i} = load %p{i}\nstore %p{i}, %x\n");
    [each(size, buffer), each(size, access) + &mixed("v", size)]
}

/// Entry points that share a function, each with a private struct of its own.
fn entry_points(size: usize) -> [String; 2] {
    let shared = "type $Pair = struct {\nu32\nu32\n}\n\
                  fn @shared(%n: u32) {\n%p = chain %words, 0, %n\n%k = iadd 1, 2\nstore %p, %k\nreturn\n}\n";
    let entry = |i| {
        format!(
            "entry GLCompute @e{i} \"e{i}\"\n%own{i} = variable Private $Pair\nfn @e{i}() [mode LocalSize 1 1 1] {{\n\
                 %p = chain %own{i}, 1\nstore %p, {i}\n%n = load %p\ncall @shared(%n)\nreturn\n}}\n"
        )
    };
    [shared.to_owned() + &each(size, entry), "%result = iadd %x, 1\n".to_owned()]
}

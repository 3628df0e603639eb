//! The verifier: each rule refuses a broken module and accepts its nearest sound one.

use nirvana_ir::text::parse;
use nirvana_ir::{MAX_NESTING, Module, Rules, verify, verify_with};

fn module(body: &str) -> Module {
    let source = format!(
        "nirvana 1
        type $A = struct {{ u32, f32x2 }}
        type $B = struct {{ u32, f32x2 }}
        %input = variable Input u32
        %private = variable Private $A
        %texture = variable UniformConstant sampled_image<image<f32, 2D, sampled 1>>
        fn @takes(%p: ptr<Function, $A>) -> u32
        fn @f(%c: bool, %u: u32, %s: i32, %v: f32x2, %m: matrix<f32x2, 3>, %b: $B) {{\n{}\n}}",
        body.replace(" / ", "\n")
    );
    parse(&source).unwrap_or_else(|error| panic!("{error} in {body}"))
}

/// Each row is a body with `{}` in it, a sound filling, a broken one, and part of the message.
fn check(rows: &[[&str; 4]], ending: &str) {
    for [body, sound, broken, cause] in rows {
        let outcome = |filling| verify(&module(&(body.replace("{}", filling) + ending)));
        outcome(sound).unwrap_or_else(|error| panic!("{body} with {sound}: {error}"));
        let message = outcome(broken).expect_err(broken).to_string();
        assert!(message.contains(cause), "{body} with {broken}: {message}");
    }
}

#[test]
fn types_must_agree() {
    let rows = [
        [
            "%x = iadd %u, {}",
            "%s",
            "u16(1)",
            "`%x = iadd %u, u16(1)`: it needs integers of one width",
        ],
        ["%x = udiv %u, {}", "%u", "%s", "unsigned integers"],
        ["%x = fadd %v, {}", "%v", "f32(1)", "(f32x2, f32) -> f32x2"],
        ["%x = iadd %u{}", ", 1", "", "wrong number of operands"],
        ["%x: {} = u2u %u", "u64", "u32", "change the width"],
        ["%x: {} = bitcast %v", "u64", "u32", "number of bits"],
        ["%x = extract %v, {}", "1", "2", "out of range"],
        ["%x = insert %b, {}, 0", "%u", "%s", "another type"],
        ["%x = shuffle %v, %v, (0, {})", "3", "4", "not there"],
        ["%x: {} = construct %v, 1.0", "f32x3", "f32x4", "fill the vector"],
        ["%x = copy $A({})", "1, 2.0", "%input, 2.0", "differs in type"],
        ["%x = select {}, %v, %v", "boolx2(true)", "boolx3(true)", "for each lane"],
        ["%x = matrix_times_vector %m, {}", "f32x3(1)", "%v", "shapes"],
        ["%x: {} = load %input", "u32", "i32", "another type"],
        ["%p = variable u32 / store {}, 1", "%p", "%input", "read-only"],
        ["%p: ptr<Private, u32> = chain %private, {}", "0", "%u", "must be a constant"],
        ["%p: ptr<Private, u32> = chain %private, {}", "0", "2", "no such member"],
        ["%p = variable {} u32", "Function", "Private", "stand in functions"],
        ["%p = variable $A / %x = call @takes({})", "%p", "%private", "differs in type"],
        ["%p = variable u32 / %x = {} %p, 1, 0, 1", "atomic_iadd", "atomic_fadd", "that type"],
        ["%t = load %texture / %x: f32x4 = sample %t, {}", "%v", "0.5", "each axis"],
        ["%t = load %texture / %x: f32x4 = sample %t, %v{} [image Bias]", ", 1.0", "", "mask"],
        ["%x = group_iadd 3, {}", "%u", "%v", "that type"],
        ["%y: u32 = ineg {} / %x = ineg %u", "%u", "%x", "without passing its operand"],
        ["{}", "%x = ineg %u", "call @f(%c, %u, %s, %v, %m, %b)", "recursive"],
    ];
    check(&rows, " / return");
}

#[test]
fn control_flow_must_be_structured() {
    let rows = [
        ["return{}", "", " %u", "what the function returns"],
        ["branch a({}) / a(%x: u32): / return", "%u", "%s", "passes i32"],
        ["branch a{} / a(%x: u32): / return", "(1)", "", "each parameter"],
        ["branch_if %c, {}, z merge z / a: / branch z / z: / return", "a", "z", "same block"],
        ["e: / branch a / a: / {}", "return", "branch e", "entry block"],
        ["branch_if %c, a, z{} / a: / branch z / z: / return", " merge z", "", "needs a merge"],
        [
            "branch_if %c, a, z merge z / a: / %x = ineg %u / branch z / z: / %y = ineg {} / return",
            "%u",
            "%x",
            "without passing",
        ],
        [
            "branch_if %c, h, z{} / h: / branch_if %c, h, y merge y continue h / y: / branch z / z: / return",
            " merge z",
            "",
            "needs a merge",
        ],
        ["branch a / a: / branch b{} / b: / branch a", " merge none continue b", "", "branch back"],
        [
            "branch_if %c, a, z merge z / a: / branch_if %c, b, y merge y / b: / branch {} / y: / branch z / z: / return",
            "y",
            "z",
            "leaves or enters",
        ],
        [
            "branch a {} z / a: / branch_if %c, b, y merge y / b: / branch z / y: / branch z / z: / return",
            "merge_switch",
            "merge",
            "leaves or enters",
        ],
        [
            "branch_if %c, a, z merge z / a: / branch_if %c, b, y merge {} / b: / branch y / y: / branch z / z: / return",
            "y",
            "z",
            "already another's",
        ],
        ["branch a merge z / a: / branch z / z: / {}", "return", "branch a", "leaves or enters"],
        [
            "branch h / h: / branch_if %c, b, z merge z continue k / b: / branch {} / k: / branch h / z: / return",
            "k",
            "h",
            "continue construct",
        ],
        [
            "branch h / h: / branch k merge z continue k / k: / branch_if %c, a, l merge l / a: / {} / l: / branch_if %c, h, z / z: / return",
            "branch l",
            "kill",
            "in a continue construct",
        ],
        [
            "branch h / h: / branch k merge z continue k / k: / branch_if %c, a, l merge l / a: / branch {} / l: / branch h / z: / return",
            "l",
            "z",
            "may leave the loop",
        ],
        [
            "switch %u, z, 1: a, 2: b{} / a: / branch_if %c, b, n / n: / branch z / b: / branch z / z: / return",
            " merge z",
            "",
            "a switch needs",
        ],
    ];
    check(&rows, "");
}

#[test]
fn cases_are_distinct_and_fall_only_into_the_next() {
    let rows = [
        ["switch %u, z, 2: a, {}: a merge z / a: / branch z", "1", "2", "the same value"],
        [
            "switch %u, z, {} merge z / a: / branch b / b: / branch z",
            "1: a, 2: a, 3: b",
            "3: b, 1: a",
            "only into the next",
        ],
        [
            "switch %u, d, 1: a, {} merge z / a: / branch d / d: / branch b / b: / branch z",
            "2: b, 3: z",
            "3: z, 2: b",
            "only into the next",
        ],
        [
            "switch %u, d, 1: a, 2: b merge z / d: / branch {} / a: / branch b / b: / branch z",
            "a",
            "b",
            "two cases fall into one",
        ],
        [
            "switch %u, d, 1: a, 2: b merge z / d: / branch_if %c, a, {} / a: / branch z / b: / branch z",
            "z",
            "b",
            "into two others",
        ],
    ];
    check(&rows, " / z: / return");
}

#[test]
fn a_kernel_needs_no_structure() {
    let body = "branch_if %c, a, b / a: / branch b / b: / branch_if %c, a, z / z: / return";
    let mut module = module(body);
    assert!(verify(&module).is_err());
    module.header.memory_model = nirvana_ir::spv::memory_model::OpenCL;
    verify(&module).unwrap();
}

#[test]
fn relaxed_rules_allow_only_the_same_shape() {
    let relaxed = |body| verify_with(&module(body), Rules { relaxed: true });
    for body in ["store %private, %b / return", "%x = call @takes(%private) / return"] {
        assert!(verify(&module(body)).is_err());
        relaxed(body).unwrap();
    }
    assert!(relaxed("store %private, %u / return").is_err());
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth: u32| {
        let ifs =
            (0..depth).map(|at| format!("branch_if %c, a{at}, z{at} merge z{at} / a{at}: / "));
        let ends = (0..depth).rev().map(|at| format!("branch z{at} / z{at}: / "));
        verify(&module(&(ifs.chain(ends).collect::<String>() + "return")))
    };
    nested(MAX_NESTING).unwrap();
    assert!(nested(MAX_NESTING + 1).unwrap_err().message.contains("nests more than"));
}

#[test]
fn the_stored_sample_is_sound() {
    verify(&parse(include_str!("stored/version1.nir")).unwrap()).unwrap();
}

//! Every rule against its own examples, and the corners that examples do not show.

use nirvana_eu::Generation::{self, Gen8, Gen9, Gen11, Gen12};
use nirvana_eu::text;
use nirvana_eu::validate::{self, Scope};

/// `None` if this generation cannot write the text.
fn codes(generation: Generation, source: &str, scope: Scope) -> Option<Vec<&'static str>> {
    let mut program = text::parse(generation, source).ok()?.program;
    program.label_targets();
    Some(
        validate::check(generation, &program, scope)
            .iter()
            .map(|finding| finding.rule.code)
            .collect(),
    )
}

#[test]
fn examples_show_their_rules() {
    for rule in validate::rules() {
        let scope = if rule.whole_program { Scope::Program } else { Scope::Each };
        let mut shown = false;
        for generation in rule.generations.iter() {
            let judge = |example| codes(generation, example, scope);
            let (Some(mut legal), Some(illegal)) = (judge(rule.legal), judge(rule.illegal)) else {
                continue;
            };
            assert!(!legal.contains(&rule.code), "{} on Gen{generation}", rule.code);
            // The examples of whole programs are excerpts, without an end.
            legal.retain(|&code| code != "P4");
            assert!(
                illegal.contains(&rule.code) || illegal.contains(&"E1"),
                "{} on Gen{generation}",
                rule.code
            );
            shown |= legal.is_empty() && illegal.contains(&rule.code);
        }
        assert!(shown, "{}", rule.code);
        assert!(
            std::ptr::eq(validate::rule(rule.code).unwrap(), rule),
            "{} is used twice",
            rule.code
        );
    }
}

#[test]
fn mixed_float_corners() {
    let packed_half = "mov (8|M0) r4.0<1>:hf r6.0<8;8,1>:f";
    let wide_move = "mov (16|M0) r4.0<1>:f r6.0<16;16,1>:hf";
    let cases: [(_, _, &[&str]); 9] = [
        (Gen8, packed_half, &["T2"]),
        (Gen9, packed_half, &[]),
        (Gen8, wide_move, &["M2"]),
        (Gen9, wide_move, &[]),
        (Gen9, "send (16|M0) r4:f r6:hf 0xC 0x04205E00", &[]),
        (Gen12, "mad (16|M0) r4.0<1>:f 1.0:hf r6.0<8;1>:f r8.0<1>:f", &[]),
        (Gen12, "mad (16|M0) r4.0<1>:f r2.0<0;0>:hf r6.0<8;1>:f r8.0<1>:f", &["U1"]),
        (Gen11, "mad (8|M0) r4.0<1>:hf r2.0<8;1>:f acc0.0<8;1>:f r8.0<1>:f", &["M7"]),
        (Gen11, "send (8|M0) r4 r6 0xC 0x02106E00 {Align16}", &["R15"]),
    ];
    for (generation, source, expected) in cases {
        assert_eq!(
            codes(generation, source, Scope::Each).unwrap(),
            expected,
            "Gen{generation} {source}"
        );
    }
}

#[test]
fn a_warning_is_still_legal() {
    let first = |source| text::parse(Gen9, source).unwrap().program.instructions[0];
    assert!(validate::is_legal(Gen9, &first(validate::rule("U8").unwrap().illegal)));
    assert!(!validate::is_legal(Gen9, &first(validate::rule("U4").unwrap().illegal)));
}

#[test]
fn control_flow() {
    let end = "end: (W) send (8|M0) null r127 0x27 0x02000010 {EOT}";
    let cases: [(&str, &[&str]); 9] = [
        ("(f0.0) if (8) b c; else (8) c c; b: nop; c: endif (8) end; END; illegal", &[]),
        ("(f0.0) if (8) a c; a: else (8) c c; nop; c: endif (8) end; END", &["P2"]),
        ("else (8) end end; END", &["P2"]),
        ("endif (8) end; END", &["P2"]),
        ("a: (f0.0) if (8) b b; while (8) a; b: endif (8) end; END", &["P3"]),
        ("(W&f0.0) jmpi 24; nop; END", &["P1"]),
        ("(W&f0.0) jmpi past; END; past: nop", &["P4"]),
        ("a: (W) jmpi a; END", &["P4"]),
        ("call (8) r10.0 f; END; f: ret (8) r10.0", &[]),
    ];
    for (source, expected) in cases {
        assert_eq!(
            codes(Gen9, &source.replace("END", end), Scope::Program).unwrap(),
            expected,
            "{source}"
        );
    }
}

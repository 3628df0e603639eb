//! The text form: what it reads, what it writes, and what it refuses.

use nirvana_ir::text::{describe, parse, parse_constant, print};
use nirvana_ir::{Flags, Module, Note, Type};

/// Never edit this file: it stands for all the text that users have stored.
const VERSION_1: &str = include_str!("stored/version1.nir");

fn printed(source: &str) -> String {
    let text = print(&parse(source).unwrap_or_else(|error| panic!("{error} in\n{source}")));
    let again = print(&parse(&text).unwrap_or_else(|error| panic!("{error} in\n{text}")));
    assert_eq!(text, again);
    text
}

fn refusal(source: &str) -> String {
    parse(source).expect_err("the text is refused").to_string()
}

fn function(body: &str) -> String {
    format!("nirvana 1\nfn @f(%x: i16, %v: f32x2) {{\n{body}\nreturn\n}}")
}

#[test]
fn stored_text_keeps_its_meaning() {
    assert_eq!(printed(VERSION_1), include_str!("stored/version1.printed.nir"));
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    for end in [" \r\n\r\n", "\r"] {
        let untidy = format!("\u{feff}\n; note\n{VERSION_1}").replace('\n', end);
        assert_eq!(printed(&untidy), printed(VERSION_1));
    }
    assert_eq!(printed(&VERSION_1.replace(" = ", "\u{a0}=\u{3000}")), printed(VERSION_1));
    assert!(refusal("nirvana 1\r\n\rwhat").starts_with("line 3, column 1"));
}

#[test]
fn constants_take_their_type_from_their_place() {
    let module =
        parse(&function("%a = isub 5, %x\n%b = fmul %v, 2\n%c = iadd %x, u16(1)")).unwrap();
    let insts: Vec<_> = module.insts(module[module.functions()[0]].entry).collect();
    assert_eq!(module.ty(module.arg(insts[0], 0)), Type::I16);
    let lines = insts[..3].iter().map(|&inst| describe(&module, inst)).collect::<Vec<_>>();
    assert_eq!(lines, ["%a = isub 5, %x", "%b = fmul %v, 2.0", "%c = iadd %x, u16(1)"]);
}

#[test]
fn every_half_and_random_wider_floats_survive() {
    let mut state = 1u64;
    let mut cases: Vec<_> = (0..=0xffff).map(|bits| (Type::F16, bits)).collect();
    for ty in [Type::F32, Type::F64, Type::I64, Type::U64, Type::I8].repeat(2000) {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        cases.push((ty, state.rotate_left(29)));
    }
    for (ty, bits) in cases {
        let mut module = Module::default();
        let value = module.constant(ty, bits);
        let text = nirvana_ir::text::describe_constant(&module, value);
        assert_eq!(parse_constant(&mut module, &text, ty), Ok(value), "{text}");
    }
}

#[test]
fn any_source_name_stays_text() {
    for name in ["a\n%b = x", "\"];", "x.1", "1", "", "f(vf3;", "\u{202e}é", "a.", "none", "\\"] {
        let mut module = parse(&function("")).unwrap();
        let params = module.params(module[module.functions()[0]].entry).to_vec();
        for &param in &params {
            let notes = module.add_name(Default::default(), Note::WHOLE, name);
            module.set_notes(param, notes);
        }
        let again = parse(&printed(&print(&module))).unwrap();
        for &param in again.params(again[again.functions()[0]].entry) {
            assert_eq!(again.name(again.notes_of(param), Note::WHOLE).as_deref(), Some(name));
        }
    }
}

#[test]
fn every_flag_survives() {
    let mut module = parse(&function("%a = fneg %v")).unwrap();
    let first = |module: &Module| module[module[module.functions()[0]].entry].first();
    let (value, flags) = (first(&module), Flags::all() - Flags::MARKED);
    module[value].flags = flags;
    let again = parse(&print(&module)).unwrap();
    assert_eq!(again[first(&again)].flags, flags);
}

#[test]
fn deep_types_and_constants_print_in_linear_space() {
    let mut module = Module::default();
    let (mut ty, mut value) = (Type::U32, module.const_u32(1));
    for _ in 0..5_000 {
        ty = module.array_type(ty, 2);
        value = module.const_composite(ty, &[value, value]);
    }
    module.add_global(nirvana_ir::spv::storage_class::Private, ty, Some(value));
    assert!(printed(&print(&module)).len() < 5_000 * 200);
}

#[test]
fn a_cycle_of_types_can_be_entered_anywhere() {
    let types =
        "nirvana 1\ntype $A = struct { array<ptr<Generic, $B>, 2> }\ntype $B = struct { $A }";
    for ty in ["$A", "$B", "ptr<Generic, $B>", "array<ptr<Generic, $B>, 2>"] {
        let text = printed(&format!("{types}\nfn @f(%x: {ty})"));
        assert!(text.contains("array<ptr<Generic, $B>, 2>") && !text.contains("void"), "{text}");
    }
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let cases = [
        ("", "line 1, column 1: expected the version line `nirvana 1`, found the end of the text"),
        ("nirvana 2", "line 1, column 9: format 2 is not known; this release reads up to 1"),
        (&function("%a = iadd %y, 1"), "line 3, column 11: `%y` is not defined above"),
        (&function("%x = ineg %x"), "line 3, column 1: `%x` is defined twice"),
        (
            &function("%a = iadd %x, 70000"),
            "line 3, column 15: expected a value of type i16, found `70000`",
        ),
        (&function("%a = add %x, 1"), "line 3, column 6: expected an operation, found `add`"),
        (&function("branch away"), "line 3, column 8: `away` is not defined"),
        (&function("%a = ineg %x [quick]"), "line 3, column 15: `quick` is not an attribute here"),
        (
            &function("debug_value %x"),
            "line 3, column 1: a mark needs a variable, a value and an expression",
        ),
        (
            &function("%a = ineg %x [at 1 scope %x]"),
            "line 3, column 26: this needs a debug declaration, which is a `generic ExtInst`",
        ),
        (
            &function("%a = ineg %x [at 1 in 2]"),
            "line 3, column 23: this needs a `string` or a debug declaration",
        ),
    ];
    for (source, message) in cases {
        assert_eq!(refusal(source), message);
    }
    let deep = format!("nirvana 1\ntype $t = {}", "array<".repeat(100_000));
    assert!(refusal(&deep).contains("nests more than 128 deep"));
}

#[test]
fn damaged_text_is_refused_or_read_without_a_panic() {
    let mut refused = 0;
    for (at, _) in VERSION_1.char_indices().step_by(7) {
        let (before, after) = VERSION_1.split_at(at);
        for damaged in [before.to_owned(), format!("{before}{}", &after[1..])] {
            match parse(&damaged) {
                Ok(module) => drop(print(&module)),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > VERSION_1.len() / 7);
}

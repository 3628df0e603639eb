//! Bad input gets an error that names the instruction and the cause.

mod common;

use common::*;
use nirvana_ir::spv::{capability, decoration, op};
use nirvana_spirv::{bytes_from_words, locate, read, words_from_bytes};

#[track_caller]
fn refuses(source: Source, opcode: u32, cause: &str) {
    let words = source.words();
    let error = read(&words).unwrap_err();
    assert!(error.cause.contains(cause) && !error.is_unsupported(), "{error}");
    let place = error.place.unwrap();
    assert_eq!((place.opcode, words[place.offset] & 0xffff), (opcode, opcode), "{error}");
}

fn body(body: Vec<Instruction>) -> Source {
    Source::new(vec![], body)
}

#[test]
fn what_is_not_a_module() {
    assert!(read(&[]).unwrap_err().cause.contains("empty"));
    assert!(words_from_bytes(b"#version 450").unwrap_err().cause.contains("not SPIR-V"));
    let bytes = bytes_from_words(&body(code! { Return; }).words());
    assert!(words_from_bytes(&bytes[..bytes.len() - 1]).unwrap_err().cause.contains("truncated"));
}

#[test]
fn every_truncation() {
    let words = body(code! { IAdd UINT, 20, ONE, ONE; Return; }).words();
    assert!(read(&words).is_ok());
    for len in 0..words.len() {
        assert!(!read(&words[..len]).unwrap_err().is_unsupported());
    }
}

#[test]
fn bad_ids() {
    refuses(body(code! { Not UINT, 20, 99; Return; }), op::Not, "%99 is not defined");
    refuses(body(code! { Not UINT, 1 << 20, ONE; Return; }), op::Not, "out of range");
    refuses(body(code! { Not UINT, 0, ONE; Return; }), op::Not, "out of range");
    refuses(body(code! { Not UINT, ONE, ONE; Return; }), op::Not, "defined twice");
    refuses(body(code! { Not ONE, 20, ONE; Return; }), op::Not, "a value, not a type");
    refuses(body(code! { FunctionCall VOID, 20, 99; Return; }), op::FunctionCall, "not defined");
    let preamble = code! { Decorate 99, decoration::Flat; };
    refuses(Source { preamble, ..body(code! { Return; }) }, op::Decorate, "%99 is not defined");
}

#[test]
fn bad_counts_and_layout() {
    refuses(body(code! { IAdd UINT, 20, ONE; Return; }), op::IAdd, "number of operands");
    refuses(body(code! { Not UINT, 20, ONE, ONE; Return; }), op::Not, "number of operands");
    refuses(body(code! { TypeBool 20; Return; }), op::TypeBool, "out of place");
    refuses(body(code! { Return; Return; }), op::Return, "in no block");
    refuses(body(code! { Label 20; Return; }), op::Label, "does not end");
    let preamble = code! { Name MAIN, 0x6161_6161; };
    refuses(Source { preamble, ..body(code! { Return; }) }, op::Name, "string does not end");
}

#[test]
fn broken_control_flow() {
    refuses(body(code! { Branch 20; }), op::Branch, "not a block of this function");
    refuses(body(code! { Branch ENTRY; }), op::Branch, "entry block");
    refuses(body(code! { SelectionMerge 20, 0; Return; }), op::SelectionMerge, "no fitting branch");
    refuses(body(code! { Branch 20; Label 20; Phi UINT, 21; Return; }), op::Phi, "lacks a value");
    let stranger = code! { Branch 20; Label 20; Phi UINT, 21, ONE, 20; Return; };
    refuses(body(stranger), op::Phi, "does not branch to its block");
}

#[test]
fn what_is_newer_than_the_grammar_is_told_apart() {
    let opcode = read(&body(vec![vec![0xfff0], vec![op::Return]]).words()).unwrap_err();
    assert!(opcode.is_unsupported() && opcode.cause.contains("65520"), "{opcode}");
    let with =
        |number| Source { preamble: code! { Capability number; }, ..body(code! { Return; }) };
    let enumerant = read(&with(99_999).words()).unwrap_err();
    assert!(enumerant.is_unsupported() && enumerant.cause.contains("Capability 99999"));
    assert!(read(&with(capability::Int64).words()).is_ok());
}

#[test]
fn the_verifiers_value_leads_to_its_instruction() {
    let words = body(code! { Not UINT, 20, ONE; IAdd UINT, 21, 20, TRUE; Return; }).words();
    let error = nirvana_ir::verify(&read(&words).unwrap()).unwrap_err();
    let place = locate(&words, error.value).unwrap();
    assert_eq!((place.opcode_name().as_str(), place.index), ("OpIAdd", 12));
}

//! What the assembler accepts, and what it says of the rest.

use nirvana_eu::Generation::{Gen9, Gen12};
use nirvana_eu::{Place, text};

fn immediate(literal: &str) -> u64 {
    let source = format!("mov (1|M0) r1.0<1>:ud {literal}");
    let Place::Immediate(bits) =
        text::parse(Gen9, &source).unwrap().program.instructions[0].src[0].place
    else {
        panic!("{literal} is no immediate");
    };
    bits
}

#[test]
fn immediates() {
    let cases = [
        ("-1:ud", 0xffff_ffff),
        ("0xFFFF:w", 0xffff),
        ("(1 << 4) + 2 * 3 | 0x100:d", 0x116),
        ("2:f", 0x4000_0000),
        ("0x2:f", 2),
        ("-0.0:f", 0x8000_0000),
        ("1e+18:f", 0x5d5e_0b6b),
        ("snan(0x12):f", 0x7f80_0012),
        ("-inf:hf", 0xfc00),
        ("2.998047e-01:hf", 0x34cc),
        ("65519.0:hf", 0x7bff),
        ("6e-8:hf", 1),
        ("1.00048828125:hf", 0x3c00),
        ("1.00146484375:hf", 0x3c02),
    ];
    for (literal, bits) in cases {
        assert_eq!(immediate(literal), bits, "{literal}");
    }
}

#[test]
fn every_half_keeps_its_bits() {
    let mut instruction =
        text::parse(Gen9, "mov (1) r1:hf 0.0:hf").unwrap().program.instructions[0];
    for bits in 0..=0xffff {
        instruction.src[0].place = Place::Immediate(bits);
        let printed = text::print_instruction(Gen9, &instruction);
        assert_eq!(text::parse(Gen9, &printed).unwrap().program.instructions, [instruction]);
    }
}

#[test]
fn untidy_text_gives_the_same_code() {
    let tidy = "top:\nadd (8|M0) r1.0<1>:f r2.0<1;1,0>:f r3.1<0;1,0>:f\n(f0.0) while (8|M0) top\n";
    let expected = text::assemble(Gen9, tidy).unwrap();
    let terse = "/* a\nb */ top: add (8) r1:f\tr2:f r3.1:f ; ( f0.0 ) while (8 | M0) top // done";
    let marked = format!("\u{feff}\n\n{tidy}");
    for untidy in [&tidy.replace('\n', "\r\n"), &tidy.replace('\n', "\r"), &marked, terse] {
        assert_eq!(text::assemble(Gen9, untidy).unwrap(), expected, "{untidy:?}");
    }
}

#[test]
fn errors_point_at_the_fault() {
    let cases = [
        ("frob (8) r1:f r2:f", 1, "Gen12 has no operation `frob`"),
        ("lrp (8) r1:f r2:f r3:f r4:f", 1, "Gen12 has no operation `lrp`"),
        ("mov (7) r1:f r2:f", 6, "expected 1, 2, 4, 8, 16 or 32"),
        ("mov (8) r1.8:f r2:f", 9, "the subregisters of this type run from 0 to 7"),
        ("mov (8) r1:f r2<8;8>:f", 16, "expected a region such as `<8;8,1>`"),
        ("mov (8) r1:f r2<3;1,0>:f", 14, "Gen12 has no encoding for this region"),
        ("add (8) r1:f r2:f", 18, "expected source 1 of `add`"),
        ("mov (8) r1:w 65536:w", 14, "this is not a value of type :w"),
        ("mov (8) r1:hf 65520.0:hf", 15, "this is not a value of type :hf"),
        ("mov (8) r1:d 1/0:d", 15, "this has no integer result"),
        (
            "(f0.1) cmp (8) (lt)f0.0 null:f r1:f r2:f",
            20,
            "the predicate and the condition must share one flag",
        ),
        (
            "mov (8) r1:f r2:f {@1,$2.src}",
            1,
            "Gen12 has no encoding for this distance and token in one instruction",
        ),
        (
            "mov (8) r1:d 100000:d {Compacted}",
            1,
            "Gen12 has no encoding for this instruction in 8 bytes",
        ),
        ("(W) jmpi away", 10, "label `away` is not defined"),
        ("a: nop; a: nop", 9, "label `a` is defined twice"),
        ("nop /* é", 5, "expected this comment to be closed by `*/`"),
    ];
    for (line, column, message) in cases {
        let error = text::assemble(Gen12, &format!("nop\r\n{line}\n")).unwrap_err();
        assert_eq!((error.line, error.column, &error.message[..]), (2, column, message));
    }
}

#[test]
fn deep_nesting_is_refused() {
    let error =
        text::assemble(Gen9, &format!("mov (1) r1:d {}1:d", "(".repeat(100_000))).unwrap_err();
    assert_eq!(error.message, "this expression is nested more than 32 deep");
    assert!(error.to_string().len() < 1000);
}

#[test]
fn hex_text() {
    let bytes = [0x7e, 0, 0x12, 0x34];
    for form in
        ["7e 00 12 34", "7E001234 # run together", "0x7e, 0x0, 0x12, 0x34,", "0x3412007e\r\n"]
    {
        assert_eq!(text::hex::parse(form).unwrap(), bytes, "{form}");
    }
    assert_eq!(text::hex::print(&bytes), "7e 00 12 34\n");
    assert_eq!(text::hex::parse("7e 0 12").unwrap_err().column, 4);
}

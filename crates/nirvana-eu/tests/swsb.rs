//! Gen12's dependencies: what is missed, what is not, and what the annotator sets.

use nirvana_eu::Generation::Gen12;
use nirvana_eu::{Program, swsb, text};

fn program(source: &str) -> Program {
    text::parse(Gen12, source).unwrap().program
}

fn missing(source: &str) -> String {
    let hazards = swsb::missing(&program(source));
    hazards
        .iter()
        .map(|(index, hazard)| format!("{index}:{}", hazard.wait))
        .collect::<Vec<_>>()
        .join(" ")
}

const LOAD: &str = "send.dc1 (8) r4 r6 null 0 0x02106E00";

#[test]
fn in_order_dependencies() {
    assert_eq!(missing("mov (8) r4:d 1:d; not (8) r6:d r4:d"), "1:@1");
    assert_eq!(missing("mov (8) r4:d 1:d; sync.nop null; not (8) r6:d r4:d {@1}"), "");
    assert_eq!(missing("mov (1) r4.0:d 1:d; not (1) r6:d r4.1:d"), "");
    assert_eq!(missing("not (8) r4:d r6:d; mov (8) r4:d 1:d; mov (8) r6:d 1:d"), "");
    assert_eq!(missing(&format!("not (8) r8:d r4:d; {LOAD} {{$0}}")), "1:@1");
    let after =
        |others| missing(&format!("mov (8) r4:d 1:d; {} not (8) r6:d r4:d", "nop;".repeat(others)));
    assert_eq!([after(9), after(10)], ["10:@7", ""]);
}

#[test]
fn token_dependencies() {
    let then = |rest| missing(&format!("{LOAD} {{$2}}; {rest}"));
    assert_eq!(then("not (8) r8:d r4:d {$3.dst}"), "1:$2.dst");
    assert_eq!(then("mov (8) r6:d 1:d"), "1:$2.src");
    assert_eq!(then("mov (8) r6:d 1:d {$2.src}; mov (8) r4:d 1:d"), "2:$2.dst");
    assert_eq!(then("sync.allwr ($1,$2); not (8) r6:d r4:d"), "");
    assert_eq!(then("sync.allwr ($1); not (8) r8:d r4:d"), "2:$2.dst");
    assert_eq!(then("math.inv (8) r8:f r4:f {$2}"), "");
    // One unit reads its sources in order; two do not.
    assert_eq!(then("send.dc1 (8) r6 r8 null 0 0x02106E00 {$3}"), "");
    assert_eq!(then("math.inv (8) r6:f r8:f {$3}"), "1:$2.src");
}

#[test]
fn dependencies_follow_the_control_flow() {
    let skipped = format!(
        "{LOAD} {{$2}}; (f0.0) if (8) a a; sync.nop null {{$2.dst}}; a: endif (8) b; b: not (8) r8:d r4:d"
    );
    assert_eq!(missing(&skipped), "4:$2.dst");
    assert_eq!(missing("a: add (8) r4:d r4:d 1:d; (f0.0) while (8) a"), "0:@2");
}

#[test]
fn a_descriptor_in_a_register_has_the_lengths_of_its_constant() {
    let load = "(W) or (1) a0.0:ud r1.0:ud 0x04205E00:ud; send.dc1 (16) r4 r6 null 0 a0.0 {$0}";
    assert_eq!(missing(&format!("{load}; not (8) r8:d r5:d")), "2:$0.dst");
    assert_eq!(missing(&format!("{load}; not (8) r8:d r9:d")), "");
}

fn annotated(source: &str) -> Vec<String> {
    let mut program = program(source);
    swsb::annotate(&mut program);
    assert_eq!(swsb::missing(&program), []);
    let brief = |instruction| {
        let text = text::print_instruction(Gen12, instruction);
        format!("{}{}", instruction.opcode, text.find(" {").map_or("", |at| &text[at..]))
    };
    program.instructions.iter().map(brief).collect()
}

#[test]
fn annotations_go_on_the_instruction_where_they_fit() {
    let source = format!(
        "mov (8) r6:d 0:d; {LOAD}; math.inv (8) r8:f r4:f; mov (8) r9:f 1.0:f; add (8) r4:f r8:f r9:f {{$9.dst}}"
    );
    assert_eq!(
        annotated(&source),
        ["mov", "send {@1,$0}", "sync.nop {$0.dst}", "math.inv {$1}", "mov", "add {@1,$1.dst}"]
    );
}

#[test]
fn under_a_branch_a_masked_wait_does_not_protect_an_unmasked_reader() {
    let body = "not (8) r8:d r4:d; not (8) r9:d r4:d; (W) not (8) r10:d r4:d";
    assert_eq!(annotated(&format!("{LOAD}; {body}"))[1..], ["not {$0.dst}", "not", "not"]);
    let branching = annotated(&format!("{LOAD}; (f0.0) if (8) a a; {body}; a: endif (8) b; b:"));
    assert_eq!(branching[2..5], ["not {$0.dst}", "not", "not {$0.dst}"]);
}

#[test]
fn a_masked_wait_does_not_settle_an_unmasked_send_for_good() {
    let last_waits = |mask| {
        let mut program = program(&format!(
            "(f0.0) if (8) a a; {mask} {LOAD}; not (8) r8:d r4:d; a: endif (8) b; b: mov (8) r4:d 1:d"
        ));
        swsb::annotate(&mut program);
        program.instructions.last().unwrap().swsb.token.is_some()
    };
    assert_eq!([last_waits("(W)"), last_waits("")], [true, false]);
}

//! Text against bytes. Unless a test says otherwise, the bytes are what iga64 makes of the text.

use nirvana_eu::Generation::{self, Gen8, Gen9, Gen11, Gen12};
use nirvana_eu::binary::Undecodable;
use nirvana_eu::{
    Destination, Instruction, Opcode, Options, Place, Program, Source, Target, Type, text,
};

fn listing(generation: Generation, code: &[u8]) -> String {
    let mut out = String::new();
    text::print(
        generation,
        &Program::decode(generation, code).unwrap(),
        text::Listing::default(),
        &mut out,
    );
    out.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each line is the four dwords of an instruction, highest first, and then its text.
fn assert_encodings(generation: Generation, table: &str) {
    for line in table.trim().lines() {
        let (hex, source) = line.trim().split_at(35);
        let bytes = u128::from_str_radix(&hex.replace(' ', ""), 16).unwrap().to_le_bytes();
        assert_eq!(text::assemble(generation, source).unwrap(), bytes, "{source}");
        assert_eq!(listing(generation, &bytes).split(" // ").next(), Some(source.trim()));
    }
}

#[test]
fn gen9() {
    assert_encodings(Gen9, "
        fffefffe 00000000 21401e68 00600001 mov (8|M0) r10.0<1>:w -2:w
        40040000 00000000 214056c8 00600001 mov (8|M0) r10.0<1>:df 2.5:df
        fe12fe12 00000000 21405f48 00600001 mov (8|M0) r10.0<1>:hf -qnan(0x12):hf
        00000000 81e985fa a7fbaaa8 00600001 mov (8|M0) r[a0.3,-5]<1>:b r[a0.2,-6]<4,1>:b
        00000000 00001e04 34000000 00000001 mov (1|M0) ip<1>:ud dbg0.1<0;1,0>:ud
        00200060 3a200040 20203ae9 09610010 (f0.1) cmp (8|M0) (un)f0.1 r1.0<1>:f r2.0<1;1,0>:f r3.0<1;1,0>:f
        0a17243d 390143c9 0a9e0000 0060015b mad (8|M0) r10.4<1>:f r20.1<0;0>:f r30.4<2;1>:f r40.2<0>:f
        0a17243d 792143c9 0a840000 0040015b mad (1|M0) r10.5<1>:f r20.1<0;0>:f r30.5<0;0>:f r40.2<0>:f
        0a27703d 110141dc 0a98d800 0020015b mad (1|M0) r10.3<1>:df r20.1<0;0>:df r30.2<0;0>:df r40.3<0>:df
        011f2406 792029c8 0a9f2010 0060015b mad (8|M0) r10.8<1>:hf r2.8<2;1>:hf r3.2<0;0>:hf r4.3<0>:f
        006003c8 3a600282 01413ae8 0e600138 math.invm (8|M0) (eo)f0.0 r10.mme1:f r20.mme2:f r30.nomme:f
        82106e01 576c028d 21400208 0c600031 send (8|M0) r10 r20 0xABCD002C 0x02106E01 {EOT}
        02106e01 abcd0282 0141e0f8 0c600033 sends (8|M0) r10:f r20 r30 0xABCD008C 0x02106E01
        00000020 0e001400 34000004 00000020 (W) jmpi 48
        00000020 00000030 20000e00 1060002e goto.b (8|M0) 32 48
        000000a4 0a450000 21480028 0000002c call (1|M0) r10.2 r5.1
        00000000 00450148 20000a00 0060002d ret (8|M0) r10.2
        00000000 00001204 32040004 00000030 (W) wait n0.1<0;1,0>:ud");
}

#[test]
fn gen11() {
    assert_encodings(Gen11, "
        40200000 00000000 21404f28 00600001 mov (8|M0) r10.0<1>:f 2.5:f
        00000000 008d0280 21404b28 0060c001 mov (8|M0) r10.0<1>:f r20.0<8;8,1>:f {NoPreempt}
        0a098006 0b002030 0a020008 0060005b mad (8|M0) r10.0<2>:hf r2.0<4;1>:hf r3.0<8;2>:hf r40.2<4>:hf
        0100943c 0767ffeb 0a00c800 0060005b mad (8|M0) r10.0<1>:w -3:w r30.0<8;1>:w r4.0<1>:b
        0a1c843d 06214231 0a104108 0060005d madm (8|M0) r10.mme1:f r20.mme2:f -r30.nomme:f r40.mme7:f
        00000012 27e08000 21400a28 00600003 movi (8|M0) r10.0<1>:d r[a0.0]<1,0>:d 0x12:uv");
}

#[test]
fn gen12() {
    assert_encodings(Gen12, "
        55667788 11223344 0a054770 00030061 mov (8|M0) r10.0<1>:q 1234605616436508552:q
        00472fe9 05460105 30190558 00030040 add (8|M0) r[a0.3,6]<1>:w r1.0<8;8,1>:w r[a0.2,-6]<8;8,1>:w
        28462101 0a0a2001 20000aa8 0003005b mad (8|M0) acc0.0<1>:f acc0.0<8;1>:f acc1.0<8;1>:f r40.2<2>:f
        00071e05 0d090305 0a048958 0003005b mad (8|M0) r10.0<1>:w r3.0<8;1>:uw r30.0<8;1>:w 0x7:uw
        00101e44 ea101414 0a0d0aa0 00030038 math.invm (8|M0) (eo)f0.0 r10.mme1:f r20.mme2:f r30.nomme:f
        a01a1e16 cc02140f 0a0ccd00 00030031 send.dc1 (8|M0) r10 r20 r30 0xABCD0080 0x02106E01
        00001e04 c0001404 0a070300 00030031 send.dc1 (8|M0) r10 r20 r30 a0.3 a0.0
        0000000a 30000000 00014200 00000001 sync.allwr ($1,$3)
        00000030 00000000 00004000 80000020 (W) jmpi 48
        00000020 00000030 0000c002 00030022 if.b (8|M0) 32 48");
}

/// Mesa's encoding of a derivative, which iga64 cannot write.
#[test]
fn align16_keeps_its_swizzles() {
    let source = "add (8|M0) r7.0<1>.xyzw:f -r6.0<4>.xyxy:f r6.0<4>.zwzw:f {Align16}";
    assert_encodings(Gen8, &format!("006e00ce 3a6440c4 20ef3ae8 00600140 {source}"));
}

#[test]
fn unused_bits_survive_the_text_and_never_change_a_meaning() {
    let plain = text::assemble(Gen9, "mov (8|M0) r1.0<1>:f 1.0:f").unwrap();
    let marked = text::assemble(Gen9, "mov (8|M0) r1.0<1>:f 1.0:f //! Unused 53 91-93").unwrap();
    assert_eq!(marked[11] ^ plain[11], 0b0011_1000);
    assert_eq!(listing(Gen9, &marked), "mov (8|M0) r1.0<1>:f 1.0:f //! Unused 91-93");
}

#[test]
fn compaction_takes_only_what_fits_and_moves_the_targets() {
    for &generation in Generation::ALL {
        let add = |value| {
            let sources =
                [Source::packed(Place::general(6), Type::D, 8), Source::immediate(value, Type::D)];
            Instruction::new(Opcode::Add, 8, Destination::new(Place::general(4), Type::D), &sources)
        };
        let mut program = Program::default();
        let end = program.new_label();
        program.push(Instruction::branch(Opcode::Jmpi, 1, &[end]));
        program.instructions.extend([add(100), add(100_000)]);
        program.place(end);
        program.compact(generation);
        let code = program.encode(generation).unwrap();
        assert_eq!(code.len(), 16 + 8 + 16);
        assert_eq!(Instruction::decode(generation, &code).unwrap().targets[0], Target::Offset(40));
        let small = Instruction::decode(generation, &code[16..]).unwrap();
        assert_eq!(small, add(100).with(Options::COMPACTED));
    }
}

#[test]
fn gen12_has_no_compacted_math() {
    let source = "math.inv (8|M0) r4.0<1>:f r6.0<8;8,1>:f {Compacted}";
    assert_eq!(text::assemble(Gen9, source).unwrap().len(), 8);
    assert!(text::assemble(Gen12, source).is_err());
}

#[test]
fn a_label_that_is_never_placed_is_an_error() {
    let mut program = Program::default();
    let nowhere = program.new_label();
    program.push(Instruction::branch(Opcode::Jmpi, 1, &[nowhere]));
    assert_eq!(program.encode(Gen9).unwrap_err().cause.what, "a label that is not placed");
}

#[test]
fn truncation_is_an_error_but_half_a_padding_instruction_is_not() {
    let code = text::assemble(Gen9, "nop\nnop").unwrap();
    let error = Program::decode(Gen9, &code[..24]).unwrap_err();
    assert_eq!((error.offset, error.cause), (16, Undecodable::Truncated));
    assert_eq!(
        Program::decode(Gen9, &[&code[..], &[0; 8]].concat()).unwrap().instructions.len(),
        2
    );
}

#[test]
fn footprints_are_exact_to_the_byte() {
    let parsed = text::parse(
        Gen9,
        "mov (8|M0) r4.1<2>:w r6.4<4;4,1>:d\nsends (16|M0) r9 r2 r20 0x8C 0x04405C00",
    )
    .unwrap();
    let [mov, send] = parsed.program.instructions[..] else { panic!() };
    assert_eq!(mov.written().unwrap().bytes_of(4), 0xcccc_cccc);
    assert_eq!(
        [6, 7, 8].map(|register| mov.read(0).unwrap().bytes_of(register)),
        [0xffff_0000, 0xffff, 0]
    );
    let registers = [send.written(), send.read(0), send.read(1)]
        .map(|footprint| footprint.unwrap().registers());
    assert_eq!(registers, [9..13, 2..4, 20..22]);
}

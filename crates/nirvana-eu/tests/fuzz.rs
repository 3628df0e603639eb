//! Seeded mutation of text and machine code. Nothing may panic, and whatever is accepted must come
//! back the same. `NIRVANA_FUZZ_INPUTS` sets how many inputs each parser gets.

use fastrand::Rng;
use nirvana_eu::binary::zebin::Zebin;
use nirvana_eu::validate::{self, Scope};
use nirvana_eu::{Generation, Instruction, Program, swsb, text};

const MORE_TEXT: [&str; 8] = [
    "(W&~f1.1.any16h) sel (16|M16) (sat)r[a0.2,-16]<2>:hf -(abs)r3.1<16;8,2>:hf -qnan(0x3):hf {Atomic}",
    "a: mov (8) r1:d (1 << 4) + 0x10 * -3:d /* c */ ; (f0.0) goto.b (8) b a // d\r\nb: join (8) 16",
    "madm (4|M0) r10.mme1:df r20.nomme:df -r30.mme3:df r40.mme7:df //! Unused 7 126-127",
    "math.invm (8|M0) (eo)f0.0 r10.mme1:f r20.mme2:f r30.nomme:f",
    "send.smpl (16|M0) r120 r4 r9 a0.1 0x048400FC {Serialize,@2,$1}; sync.allrd ($0,$9)",
    "sends (8|M0) r7:ud r127 r3 0x4C a0.0; (W) wait n0.0<0;1,0>:ud",
    "call (8|M0) r10.2 f; calla (1) r10.0 r5.1; brc (8) r5.2; f: ret (8|M0) r10.2",
    "mad (8|M0) r4.0<1>:f 1.5e-3:hf r6.0<8;1>:f r8.0<1>:f; nop //! Compacted",
];

fn texts() -> Vec<&'static str> {
    validate::rules().flat_map(|rule| [rule.legal, rule.illegal]).chain(MORE_TEXT).collect()
}

fn mutate(rng: &mut Rng, bytes: &mut Vec<u8>, other: &[u8], keep_length: bool) {
    for _ in 0..rng.usize(1..4) {
        let (at, from) = (rng.usize(..bytes.len().max(1)), rng.usize(..other.len()));
        let piece = &other[from..other.len().min(from + rng.usize(1..8))];
        match (rng.u8(..if keep_length { 3 } else { 6 }), bytes.get_mut(at)) {
            (0, Some(byte)) => *byte ^= 1 << rng.u8(..8),
            (1, Some(byte)) => *byte = if keep_length { rng.u8(..) } else { b'0' + rng.u8(..10) },
            (2, Some(byte)) => *byte = other[at % other.len()],
            (3, Some(_)) => drop(bytes.drain(at..bytes.len().min(at + piece.len()))),
            (4, _) if rng.bool() => bytes.truncate(at),
            _ => drop(bytes.splice(at..at, piece.iter().copied())),
        }
    }
}

/// Feeds `accept` mutations of the seeds, of which a fair share must be accepted.
fn fuzz(
    what: &str,
    seeds: &[(Generation, Vec<u8>)],
    binary: bool,
    accept: impl Fn(Generation, &[u8]) -> bool,
) {
    let count = std::env::var("NIRVANA_FUZZ_INPUTS").map_or(30_000, |count| count.parse().unwrap());
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0usize);
    for _ in 0..count {
        let (generation, mut bytes) = seeds[rng.usize(..seeds.len())].clone();
        let (other, keep_length) = (rng.usize(..seeds.len()), binary && rng.u8(..16) != 0);
        mutate(&mut rng, &mut bytes, &seeds[other].1, keep_length);
        accepted += usize::from(accept(generation, &bytes));
    }
    println!("{what}: {count} inputs, {accepted} accepted");
    assert!(accepted > count / 50);
}

fn for_each_generation(
    seed: impl Fn(Generation, &str) -> Option<Vec<u8>>,
) -> Vec<(Generation, Vec<u8>)> {
    let pairs = texts()
        .into_iter()
        .flat_map(|text| Generation::ALL.iter().map(move |&generation| (generation, text)));
    pairs.filter_map(|(generation, text)| Some((generation, seed(generation, text)?))).collect()
}

fn compacted(generation: Generation, source: &str) -> Option<Vec<u8>> {
    let mut assembly = text::parse(generation, source).ok()?;
    assembly.compact();
    assembly.encode().ok()
}

fn survives_its_text(generation: Generation, code: &[u8], mut program: Program) {
    let mut listing = String::new();
    text::disassemble(generation, code, text::Listing::default(), &mut listing).unwrap();
    let again = text::assemble(generation, &listing)
        .unwrap_or_else(|error| panic!("Gen{generation} {code:02x?}: {error}"));
    // An immediate overlays part of a compaction table's row, so several rows can do.
    let is_short_immediate = |i: &Instruction| {
        i.size() == 8
            && (i.unused_bits != 0
                || i.opcode.is_send()
                || i.src.iter().any(|source| source.place.is_immediate()))
    };
    let same_bytes =
        code.strip_prefix(&again[..]).is_some_and(|rest| rest.iter().all(|&byte| byte == 0));
    assert!(
        same_bytes || program.instructions.iter().any(is_short_immediate),
        "Gen{generation} {code:02x?}"
    );
    assert_eq!(Program::decode(generation, &again).unwrap().instructions, program.instructions);
    if generation == Generation::Gen12 {
        swsb::annotate(&mut program);
        assert_eq!(swsb::missing(&program), [], "{listing}");
    }
}

#[test]
fn machine_code() {
    let mut seeds =
        for_each_generation(|generation, source| text::assemble(generation, source).ok());
    seeds.extend(
        for_each_generation(compacted).into_iter().filter(|(_, code)| code.len() % 16 != 0),
    );
    fuzz("machine code", &seeds, true, |generation, code| {
        match Program::decode(generation, code) {
            Ok(program) => {
                validate::check(generation, &program, Scope::Program);
                survives_its_text(generation, code, program);
                true
            }
            Err(_) => {
                assert!(
                    !validate::check_code(generation, code, Scope::Each)
                        .is_ok_and(|found| found.is_empty())
                );
                false
            }
        }
    });
}

#[test]
fn assembly_text() {
    let seeds = for_each_generation(|generation, source| {
        text::parse(generation, source).ok().map(|_| source.into())
    });
    fuzz("assembly text", &seeds, false, |generation, bytes| {
        let source = String::from_utf8_lossy(bytes);
        let Ok(assembly) = text::parse(generation, &source) else { return false };
        assert_eq!(assembly.lines().len(), assembly.program.instructions.len());
        for finding in validate::check(generation, &assembly.program, Scope::Program) {
            finding
                .instruction
                .map(|instruction| text::print_instruction(generation, &instruction));
        }
        assert_eq!(assembly.encode().ok(), text::assemble(generation, &source).ok(), "{source}");
        let Ok(code) = assembly.encode() else { return false };
        let program =
            Program::decode(generation, &code).unwrap_or_else(|error| panic!("{source}: {error}"));
        survives_its_text(generation, &code, program);
        true
    });
}

#[test]
fn hex_text() {
    let seeds = for_each_generation(|generation, source| {
        Some(text::hex::print(&compacted(generation, source)?).into())
    });
    fuzz("hex text", &seeds, false, |_, bytes| {
        text::hex::parse(&String::from_utf8_lossy(bytes)).is_ok()
    });
}

#[test]
fn zebin_files() {
    let seed = zebin::with_kernel(29, "k", &text::assemble(Generation::Gen12, "nop").unwrap());
    assert_eq!(Zebin::read(&seed).unwrap().generation, Some(Generation::Gen12));
    fuzz("zebin files", &[(Generation::Gen12, seed)], true, |_, bytes| Zebin::read(bytes).is_ok());
}

#[test]
fn a_small_zebin_cannot_stand_for_much_code() {
    let mut file = zebin::with_kernel(29, "k", &[0; 4096]);
    let kernel_header = file[file.len() - 4 * 64..][..64].to_vec();
    file.extend(kernel_header.repeat(20));
    file[60] += 20;
    assert!(Zebin::read(&file).is_err_and(|error| error.to_string().contains("overlap")));
}

#[path = "support/zebin.rs"]
mod zebin;

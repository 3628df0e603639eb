//! Random instructions near the border of legality: short walks from the rules' examples, which
//! change one thing a step and go on only from what is legal.

use fastrand::Rng;
use nirvana_eu::send::{Descriptor, SharedFunction};
use nirvana_eu::{Condition, File, Flag, Format, Generation, Instruction, Opcode, Options, Place};
use nirvana_eu::{Region, Source, Swizzle, Type, text, validate};

const STEPS: usize = 40;

/// Distinct instructions that `wanted` accepts, as they decode.
pub fn generate(
    generation: Generation,
    count: usize,
    seed: u64,
    wanted: impl Fn(&Instruction) -> bool,
) -> Vec<Instruction> {
    let starts = starts(generation);
    let mut rng = Rng::with_seed(seed);
    let (mut seen, mut made) = (std::collections::HashSet::new(), Vec::new());
    while made.len() < count {
        let mut current = pick(&mut rng, &starts);
        for _ in 0..STEPS {
            let mut next = current;
            change(&mut rng, &mut next);
            let Ok(bits) = next.encode(generation) else { continue };
            let Ok(next) = Instruction::decode(generation, &bits.to_le_bytes()) else { continue };
            if wanted(&next) && seen.insert(bits) {
                made.push(next);
            }
            if validate::is_legal(generation, &next) {
                current = Instruction { unused_bits: 0, ..next };
            }
        }
    }
    made.truncate(count);
    made
}

fn starts(generation: Generation) -> Vec<Instruction> {
    let examples = validate::rules()
        .filter(|rule| !rule.whole_program)
        .flat_map(|rule| [rule.legal, rule.illegal]);
    let first = |example| {
        let parsed =
            text::parse(generation, example).or_else(|_| text::parse(Generation::Gen9, example));
        let mut instruction = *parsed.ok()?.program.instructions.first()?;
        if instruction.opcode.is_send() && generation == Generation::Gen12 {
            instruction.opcode = Opcode::Send;
        }
        instruction.opcode.has_destination().then_some(instruction)
    };
    examples.filter_map(first).collect()
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn change(rng: &mut Rng, instruction: &mut Instruction) {
    let index = rng.usize(..instruction.sources().len());
    let Instruction { opcode, exec_size, dst, src, .. } = instruction;
    let source = &mut src[index];
    match rng.u8(..20) {
        0 | 1 => *exec_size = 1 << rng.u8(..6),
        2 | 3 => {
            let similar = |other: &&Opcode| {
                other.format() == opcode.format()
                    || other.format() == Format::Binary && opcode.format() == Format::Unary
            };
            *opcode = *pick(rng, &Opcode::ALL.iter().filter(similar).collect::<Vec<_>>());
        }
        4 => dst.place = place(rng, dst.ty),
        5 | 6 => source.place = place(rng, source.ty),
        7 => instruction.first_channel = 4 * rng.u8(..8),
        8 | 9 => {
            let options = [
                Options::SATURATE,
                Options::ACC_WRITE,
                Options::ALIGN16,
                Options::NO_DD_CHECK,
                Options::NO_DD_CLEAR,
                Options::NO_MASK,
                Options::END_OF_THREAD,
            ];
            instruction.options.toggle(pick(rng, &options));
        }
        _ if opcode.is_send() => change_message(rng, instruction),
        10 => dst.ty = pick(rng, Type::ALL),
        11 => source.ty = pick(rng, Type::ALL),
        12 => {
            dst.ty = pick(rng, Type::ALL);
            src.iter_mut().for_each(|source| source.ty = dst.ty);
        }
        13 => dst.stride = pick(rng, &[0, 1, 1, 2, 2, 4]),
        14 => source.region = Region::strided(pick(rng, &[0, 1, 2, 4]), source.ty, *exec_size),
        15 => match rng.u8(..4) {
            0 => {
                source.region.vertical =
                    pick(rng, &[0, 1, 2, 4, 8, 16, 32, Region::ADDRESS_PER_ROW])
            }
            1 => source.region.width = 1 << rng.u8(..5),
            2 => source.region.horizontal = pick(rng, &[0, 1, 2, 4]),
            _ => source.swizzle = Swizzle(rng.u8(..)),
        },
        16 => *source = Source::immediate(rng.u64(..), pick(rng, Type::ALL)),
        17 => (source.negate, source.abs) = (rng.bool(), rng.bool()),
        18 => instruction.condition = rng.bool().then(|| pick(rng, Condition::ALL)),
        _ if instruction.predicate.take().is_some() => {}
        _ => *instruction = instruction.predicated(Flag(rng.u8(..4)), rng.bool()),
    }
}

fn place(rng: &mut Rng, ty: Type) -> Place {
    let size = ty.size() as u8;
    let offset = if rng.bool() { 0 } else { size * rng.u8(..32 / size) };
    match rng.u8(..16) {
        0 => Place::NULL,
        1 | 2 => Place::register(File::Accumulator, rng.u8(..2), offset),
        3 => Place::register(pick(rng, &[File::Flag, File::Address, File::State]), 0, 0),
        4 | 5 => Place::Indirect { address: 0, offset: 0 },
        6..9 => Place::register(File::General, rng.u8(108..128), offset),
        _ => Place::register(File::General, rng.u8(1..12), offset),
    }
}

fn change_message(rng: &mut Rng, instruction: &mut Instruction) {
    let message = &mut instruction.message;
    let flipped = |descriptor: Descriptor, bit: u32| {
        Descriptor::Immediate(descriptor.immediate().unwrap_or(0) ^ 1 << bit)
    };
    match rng.u8(..10) {
        0 | 1 => message.function = pick(rng, SharedFunction::ALL),
        2 => message.descriptor = Descriptor::Register(0),
        3 => message.extended = flipped(message.extended, rng.u32(6..10)),
        4 | 5 => message.descriptor = flipped(message.descriptor, rng.u32(..4)),
        _ => message.descriptor = flipped(message.descriptor, rng.u32(19..29)),
    }
}

//! Mutations. Most keep the frame of an instruction or a line, so that they get past the parser.

use fastrand::Rng;
use nirvana_ir::spv::{self, op};

const HEADER_WORDS: usize = 5;
const EDGE_WORDS: [u32; 12] = [0, 1, 2, 3, 8, 16, 64, 255, 0xffff, 1 << 31, !0 >> 1, !0];
const EDGE_TOKENS: &str = "0 1 -1 255 65536 4294967295 18446744073709551616 1e999 0x nan none \
    undef null gone ( ) [ ] { } < > , : = % @ $ # \" \\ ; _ \u{e9} u8 f16x16 u32x17 bool void";

fn pick<'a, T>(items: &'a [T], rng: &mut Rng) -> &'a T {
    &items[rng.usize(..items.len())]
}

fn rounds(rng: &mut Rng) -> usize {
    *pick(&[1, 1, 1, 1, 2, 2, 3, 8], rng)
}

/// Removes, repeats or moves an item, or takes one from `donor`.
fn rearrange<T: Clone>(items: &mut Vec<T>, donor: &[T], rng: &mut Rng) {
    let at = rng.usize(..items.len());
    let near = (at + rng.usize(..8)).min(items.len() - 1);
    match rng.u8(..6) {
        0 | 1 if items.len() > 1 => drop(items.remove(at)),
        2 => items.insert(near, items[at].clone()),
        3 => items.insert(at, pick(donor, rng).clone()),
        4 => items.swap(at, near),
        _ => items[at..=near].rotate_left(1),
    }
}

/// Damage that knows nothing of the format.
fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..bytes.len().max(1));
    match (rng.u8(..4), bytes.get_mut(at)) {
        (0, _) | (_, None) => bytes.truncate(at),
        (1, Some(byte)) => *byte = rng.u8(..),
        (_, Some(byte)) => *byte ^= 1 << rng.u8(..8),
    }
}

fn instructions(words: &[u32]) -> Vec<Vec<u32>> {
    let (mut all, mut rest) = (Vec::new(), &words[HEADER_WORDS..]);
    while let Some((instruction, after)) = rest.first().map(|it| rest.split_at((it >> 16) as usize))
    {
        all.push(instruction.to_vec());
        rest = after;
    }
    all
}

pub fn binary(seed: &[u8], donor: &[u8], rng: &mut Rng) -> Vec<u8> {
    let [mut words, donor] =
        [seed, donor].map(|bytes| nirvana_spirv::words_from_bytes(bytes).expect("a seed is valid"));
    let (mut all, bound) = (instructions(&words), words[3]);
    let opcode = |instruction: &[u32]| instruction[0] & 0xffff;
    for _ in 0..rounds(rng) {
        // Declarations outnumber code in small modules, so half of the edits are kept for code.
        let code = all.iter().position(|it| opcode(it) == op::Function).filter(|_| rng.bool());
        let at = rng.usize(code.unwrap_or(0)..all.len());
        let word = rng.usize(1..all[at].len().max(2));
        let alike: Vec<u32> = (all.iter().filter(|other| opcode(other) == opcode(&all[at])))
            .filter_map(|other| other.get(word).copied())
            .collect();
        let labels: Vec<u32> = (all.iter().filter(|other| opcode(other) == op::Label))
            .filter_map(|label| label.get(1).copied())
            .collect();
        let target = &mut all[at];
        let is_flow = (op::Phi..=op::Switch).contains(&opcode(target)) && !labels.is_empty();
        match (rng.u8(..16), target.get(word).copied()) {
            (0..=1, Some(_)) if is_flow => target[word] = *pick(&labels, rng),
            (0..=4, Some(_)) => target[word] = *pick(&alike, rng),
            (5..=6, Some(old)) => target[word] = old.wrapping_add_signed(rng.i32(-4..=4)),
            (7, Some(_)) => target[word] = rng.u32(..=bound),
            (8, Some(_)) => target[word] = *pick(&EDGE_WORDS, rng),
            (9, Some(_)) if rng.bool() => drop(target.remove(word)),
            (9, _) => target.push(rng.u32(..=bound)),
            (10, _) => target[0] = opcode(target).saturating_add_signed(rng.i32(-6..=6)),
            (11, _) => target[0] = pick(spv::instructions().all(), rng).number(),
            _ => rearrange(&mut all, &instructions(&donor), rng),
        }
    }
    words.truncate(HEADER_WORDS);
    for instruction in all {
        words.push((instruction.len() as u32) << 16 | opcode(&instruction));
        words.extend(&instruction[1..]);
    }
    let mut bytes = nirvana_spirv::bytes_from_words(&words);
    if rng.u8(..10) == 0 {
        damage(&mut bytes, rng);
    }
    bytes
}

/// Words with their sigils, and single marks. Each keeps the blanks after it.
fn tokens(line: &str) -> Vec<&str> {
    let is_inner = |c: char| c.is_alphanumeric() || "_.".contains(c);
    let (mut all, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        let mut after = &rest[first.len_utf8()..];
        if is_inner(first) || "%@$#-".contains(first) {
            after = after.trim_start_matches(is_inner);
        }
        let (token, next) = rest.split_at(rest.len() - after.trim_start_matches(' ').len());
        all.push(token);
        rest = next;
    }
    all
}

pub fn text(seed: &[u8], donor: &[u8], rng: &mut Rng) -> Vec<u8> {
    let [seed, donor] = [seed, donor].map(String::from_utf8_lossy);
    let [mut lines, donor]: [Vec<String>; 2] =
        [&seed, &donor].map(|text| text.split_inclusive('\n').map(String::from).collect());
    let edges: Vec<&str> = EDGE_TOKENS.split(' ').collect();
    for _ in 0..rounds(rng) {
        let at = rng.usize(..lines.len());
        let mut line = tokens(&lines[at]);
        let other: &String = pick(if rng.u8(..4) == 0 { &donor } else { &lines }, rng);
        let other = tokens(other);
        if line.is_empty() || other.is_empty() || rng.u8(..5) == 0 {
            rearrange(&mut lines, &donor, rng);
            continue;
        }
        let token = rng.usize(..line.len());
        let alike = other.iter().rfind(|it| it.bytes().next() == line[token].bytes().next());
        let operation = format!("{} ", pick(&nirvana_ir::Op::ALL, rng));
        let after_equals = line.iter().position(|it| it.starts_with('=')).map(|equals| equals + 1);
        match (rng.u8(..8), alike, after_equals.filter(|&at| at < line.len())) {
            (0..=2, Some(alike), _) => line[token] = alike,
            (0..=3, _, Some(at)) => line[at] = &operation,
            (4, ..) => line[token] = *pick(&edges, rng),
            (5, ..) => line[token] = *pick(&other, rng),
            _ => rearrange(&mut line, &other, rng),
        }
        lines[at] = line.concat();
    }
    let mut bytes = lines.concat().into_bytes();
    if rng.u8(..10) == 0 {
        damage(&mut bytes, rng);
    }
    bytes
}

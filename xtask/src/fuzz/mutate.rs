//! Mutations. Most keep the frame of an instruction or a line, so that they get past the parser.

use fastrand::Rng;
use nirvana_ir::spv::{self, op};
use std::borrow::Cow;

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

/// A valid input in the pieces that mutations work on, so that a mutant copies only what it changes.
pub enum Seed<'s> {
    Binary { header: &'s [u32], instructions: Vec<Cow<'s, [u32]>> },
    Text { lines: Vec<Cow<'s, str>> },
}

impl<'s> Seed<'s> {
    pub fn binary(words: &'s [u32]) -> Self {
        let (header, mut rest) = words.split_at(HEADER_WORDS);
        let next = || rest.split_off(..(*rest.first()? >> 16) as usize).map(Cow::Borrowed);
        Self::Binary { header, instructions: std::iter::from_fn(next).collect() }
    }

    pub fn text(text: &'s str) -> Self {
        Self::Text { lines: text.split_inclusive('\n').map(Cow::Borrowed).collect() }
    }
}

pub fn mutant(seeds: &[Seed], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = match (pick(seeds, rng), pick(seeds, rng)) {
        (Seed::Binary { header, instructions }, Seed::Binary { instructions: donor, .. }) => {
            binary(header, instructions.clone(), donor, rng)
        }
        (Seed::Text { lines }, Seed::Text { lines: donor }) => text(lines.clone(), donor, rng),
        _ => unreachable!("the seeds of a run have one format"),
    };
    if rng.u8(..10) == 0 {
        damage(&mut bytes, rng);
    }
    bytes
}

fn opcode(instruction: &[u32]) -> u32 {
    instruction[0] & 0xffff
}

/// The word at one position of any instruction with an opcode.
fn word_of_any(all: &[Cow<[u32]>], wanted: u32, word: usize, rng: &mut Rng) -> Option<u32> {
    let words = || all.iter().filter(|it| opcode(it) == wanted).filter_map(|it| it.get(word));
    words().nth(rng.usize(..words().count().max(1))).copied()
}

fn binary<'s>(
    header: &[u32],
    mut all: Vec<Cow<'s, [u32]>>,
    donor: &[Cow<'s, [u32]>],
    rng: &mut Rng,
) -> Vec<u8> {
    let bound = header[3];
    for _ in 0..rounds(rng) {
        // Declarations outnumber code in small modules, so half of the edits are kept for code.
        let code = all.iter().position(|it| opcode(it) == op::Function).filter(|_| rng.bool());
        let at = rng.usize(code.unwrap_or(0)..all.len());
        let (own, word) = (opcode(&all[at]), rng.usize(1..all[at].len().max(2)));
        let is_flow = (op::Phi..=op::Switch).contains(&own);
        let (word, new) = match (rng.u8(..16), all[at].get(word).copied()) {
            (0..=1, Some(_)) if is_flow => (word, word_of_any(&all, op::Label, 1, rng)),
            (0..=4, Some(_)) => (word, word_of_any(&all, own, word, rng)),
            (5..=6, Some(old)) => (word, Some(old.wrapping_add_signed(rng.i32(-4..=4)))),
            (7, Some(_)) => (word, Some(rng.u32(..=bound))),
            (8, Some(_)) => (word, Some(*pick(&EDGE_WORDS, rng))),
            (9, Some(_)) if rng.bool() => {
                all[at].to_mut().remove(word);
                continue;
            }
            (9, _) => {
                all[at].to_mut().push(rng.u32(..=bound));
                continue;
            }
            (10, _) => (0, Some(own.saturating_add_signed(rng.i32(-6..=6)))),
            (11, _) => (0, Some(pick(spv::instructions().all(), rng).number())),
            _ => {
                rearrange(&mut all, donor, rng);
                continue;
            }
        };
        all[at].to_mut()[word] = new.unwrap_or_default();
    }
    let mut words = Vec::with_capacity(4 * all.len());
    words.extend(header);
    for instruction in all {
        words.push((instruction.len() as u32) << 16 | opcode(&instruction));
        words.extend(&instruction[1..]);
    }
    nirvana_spirv::bytes_from_words(&words)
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

fn text<'s>(mut lines: Vec<Cow<'s, str>>, donor: &[Cow<'s, str>], rng: &mut Rng) -> Vec<u8> {
    for _ in 0..rounds(rng) {
        let at = rng.usize(..lines.len());
        let mut line = tokens(&lines[at]);
        let other = tokens(pick::<Cow<str>>(if rng.u8(..4) == 0 { donor } else { &lines }, rng));
        if line.is_empty() || other.is_empty() || rng.u8(..5) == 0 {
            rearrange(&mut lines, donor, rng);
            continue;
        }
        let token = rng.usize(..line.len());
        let alike = other.iter().rfind(|it| it.bytes().next() == line[token].bytes().next());
        let operation = format!("{} ", pick(&nirvana_ir::Op::ALL, rng));
        let after_equals = line.iter().position(|it| it.starts_with('=')).map(|equals| equals + 1);
        match (rng.u8(..8), alike, after_equals.filter(|&at| at < line.len())) {
            (0..=2, Some(alike), _) => line[token] = alike,
            (0..=3, _, Some(at)) => line[at] = &operation,
            (4, ..) => line[token] = *pick(&EDGE_TOKENS.split(' ').collect::<Vec<_>>(), rng),
            (5, ..) => line[token] = *pick(&other, rng),
            _ => rearrange(&mut line, &other, rng),
        }
        lines[at] = line.concat().into();
    }
    lines.concat().into_bytes()
}

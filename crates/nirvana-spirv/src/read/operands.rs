//! Splits words into operands as the grammar says.

use super::{Result, leading, wrong_count};
use nirvana_ir::spv::{self, Category, Entry, Kind, Operand, Quantity, op};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub(super) enum Part<'w> {
    Id(u32),
    Literal(u32),
    Text(&'w [u32]),
}

pub(super) type Parts<'w> = SmallVec<[Part<'w>; 16]>;

pub(super) fn instruction(opcode: u32) -> Result<&'static Entry> {
    spv::instructions().get(opcode).ok_or_else(|| unsupported!("unknown opcode {opcode}"))
}

pub(super) fn enumerant(kind: Kind, number: u32) -> Result<&'static Entry> {
    kind.enumerants().get(number).ok_or_else(|| unsupported!("unknown {kind:?} {number}"))
}

/// A string's words, and those after it.
#[inline]
pub(super) fn split_text(words: &[u32]) -> Result<(&[u32], &[u32])> {
    let has_zero_byte = |word: &u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0;
    let last = words.iter().position(has_zero_byte);
    Ok(words.split_at(last.ok_or_else(|| invalid!("its string does not end"))? + 1))
}

/// Words that are one string and no more.
#[inline]
pub(super) fn only_text(words: &[u32]) -> Result<&[u32]> {
    if split_text(words)?.1.is_empty() { Ok(words) } else { Err(wrong_count()) }
}

/// The operands in `words`, which leave out any result and its type.
pub(super) fn split<'w>(operands: &[Operand], words: &'w [u32]) -> Result<Parts<'w>> {
    let mut splitter = Splitter { words, parts: Parts::new() };
    splitter.all(operands)?;
    if splitter.words.is_empty() { Ok(splitter.parts) } else { Err(wrong_count()) }
}

/// Checks that `words` are one enumerant or mask with its parameters.
pub(super) fn check(kind: Kind, words: &[u32]) -> Result {
    split(&[Operand(kind, Quantity::One)], words).map(drop)
}

struct Splitter<'w> {
    words: &'w [u32],
    parts: Parts<'w>,
}

impl<'w> Splitter<'w> {
    fn all(&mut self, operands: &[Operand]) -> Result {
        for &Operand(kind, quantity) in operands {
            match quantity {
                Quantity::Optional if self.words.is_empty() => {}
                Quantity::One | Quantity::Optional => self.one(kind)?,
                Quantity::Any => {
                    while !self.words.is_empty() {
                        self.one(kind)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn word(&mut self, part: fn(u32) -> Part<'w>) -> Result<u32> {
        let ([word], rest) = leading(self.words)?;
        self.words = rest;
        self.parts.push(part(word));
        Ok(word)
    }

    fn pair(&mut self, first: fn(u32) -> Part<'w>, second: fn(u32) -> Part<'w>) -> Result {
        self.word(first)?;
        self.word(second).map(drop)
    }

    fn one(&mut self, kind: Kind) -> Result {
        match (kind, kind.category()) {
            (Kind::IdResultType | Kind::IdResult, _) => {}
            (Kind::LiteralString, _) => {
                let (text, rest) = split_text(self.words)?;
                self.words = rest;
                self.parts.push(Part::Text(text));
            }
            (Kind::LiteralContextDependentNumber, _) => {
                self.word(Part::Literal)?;
                self.all(&[Operand(Kind::LiteralInteger, Quantity::Any)])?;
            }
            (Kind::LiteralSpecConstantOpInteger, _) => match self.word(Part::Literal)? {
                op::SpecConstantOp => return Err(invalid!("it contains itself")),
                opcode => self.all(instruction(opcode)?.operands())?,
            },
            (Kind::PairLiteralIntegerIdRef, _) => self.pair(Part::Literal, Part::Id)?,
            (Kind::PairIdRefLiteralInteger, _) => self.pair(Part::Id, Part::Literal)?,
            (_, Category::Composite) => self.pair(Part::Id, Part::Id)?,
            (_, Category::Id) => drop(self.word(Part::Id)?),
            (_, Category::Literal) => drop(self.word(Part::Literal)?),
            (_, Category::ValueEnum) => {
                let number = self.word(Part::Literal)?;
                self.all(enumerant(kind, number)?.operands())?;
            }
            (_, Category::BitEnum) => {
                let mut mask = self.word(Part::Literal)?;
                while mask != 0 {
                    self.all(enumerant(kind, 1 << mask.trailing_zeros())?.operands())?;
                    mask &= mask - 1;
                }
            }
        }
        Ok(())
    }
}

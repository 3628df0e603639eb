//! Machine code: encoding, decoding, compaction, and the files that code comes in.

mod compact;
mod compact_tables;
mod decode;
mod encode;
mod field;
mod layout;
mod shape;
mod ternary;
mod values;
pub mod zebin;

pub(crate) use ternary::strides as ternary_strides;

use crate::isa::{Format, Generation, Instruction, Label, Opcode, Options, Program, Slot, Target};
use std::ops::Range;

/// Something for which a generation's formats have no bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}there is no encoding for {what}", prefix(*slot))]
pub struct Unencodable {
    pub slot: Slot,
    pub what: &'static str,
}

/// Why some bytes are not an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undecodable {
    #[error("the code ends in the middle of an instruction")]
    Truncated,
    #[error("there is no operation {0:#04x}")]
    Opcode(u8),
    #[error("operation {0:#04x} has no such compacted form")]
    Compacted(u8),
    #[error("{}the {field} field has a reserved value", prefix(*slot))]
    Reserved { slot: Slot, field: &'static str },
}

fn prefix(slot: Slot) -> String {
    if slot == Slot::Whole { String::new() } else { format!("{slot}: ") }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("instruction {index}: {cause}")]
pub struct EncodeError {
    pub index: usize,
    pub cause: Unencodable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("offset {offset:#x}: not Gen{generation} code: {cause}")]
pub struct DecodeError {
    pub generation: Generation,
    pub offset: usize,
    pub cause: Undecodable,
}

impl Instruction {
    /// The bits of the instruction, of which the low [`size`](Self::size) bytes count. A label
    /// is taken as offset 0; [`Program::encode`] resolves them.
    pub fn encode(&self, generation: Generation) -> Result<u128, Unencodable> {
        let bits = encode::encode(generation, self)?;
        if !self.has(Options::COMPACTED) {
            return Ok(bits.value);
        }
        let short = compact::compact(generation, bits);
        short.map(u128::from).ok_or(Slot::Whole.cannot("this instruction in 8 bytes"))
    }

    /// Where a bare offset leads, if this branch is at `offset`.
    pub(crate) fn address_of(&self, target: Target, offset: u32) -> Option<i64> {
        let Target::Offset(distance) = target else { return None };
        Some(origin(self, offset) + i64::from(distance))
    }

    /// The same at `offset`, with distances in place of its labels.
    pub(crate) fn resolved(
        mut self,
        offset: u32,
        address: impl Fn(Label) -> Option<u32>,
    ) -> Result<Self, Unencodable> {
        let origin = origin(&self, offset);
        for target in &mut self.targets {
            if let Target::Label(label) = *target {
                let landing =
                    address(label).ok_or(Slot::Whole.cannot("a label that is not placed"));
                *target = Target::Offset((i64::from(landing?) - origin) as i32);
            }
        }
        Ok(self)
    }

    /// The instruction that `bytes` starts with. Its targets are offsets.
    pub fn decode(generation: Generation, bytes: &[u8]) -> Result<Self, Undecodable> {
        let short = u64::from_le_bytes(*bytes.first_chunk().ok_or(Undecodable::Truncated)?);
        if layout::COMPACTED.get(short.into()) == 0 {
            let long = u128::from_le_bytes(*bytes.first_chunk().ok_or(Undecodable::Truncated)?);
            return decode::decode(generation, long, Options::empty());
        }
        let code = layout::OPCODE.get(short.into()) as u8;
        Opcode::from_code(generation, code).ok_or(Undecodable::Opcode(code))?;
        let long = compact::expand(generation, short).ok_or(Undecodable::Compacted(code))?;
        decode::decode(generation, long, Options::COMPACTED)
    }
}

/// Where each instruction of some code lies; the last may reach beyond it. Eight zero bytes at the
/// end are the rest of a compiler's padding, and are passed over.
pub(crate) fn spans(code: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (next, code.get(next..)?);
        if rest.is_empty() || start > 0 && rest == [0; 8] {
            return None;
        }
        next += if rest.get(3).is_some_and(|byte| byte & 0x20 != 0) { 8 } else { 16 };
        Some(start..next)
    })
}

/// Each instruction of some code, or why it is none, with its offset.
pub fn instructions(
    generation: Generation,
    code: &[u8],
) -> impl Iterator<Item = (usize, Result<Instruction, Undecodable>)> {
    spans(code).map(move |span| (span.start, Instruction::decode(generation, &code[span.start..])))
}

/// The branch that `bytes` starts with, if it is one.
pub(crate) fn branch_at(generation: Generation, bytes: &[u8]) -> Option<Instruction> {
    Opcode::from_code(generation, *bytes.first()?)
        .filter(|opcode| opcode.format() == Format::Branch)?;
    Instruction::decode(generation, bytes).ok()
}

/// What a branch's offsets count from.
fn origin(instruction: &Instruction, offset: u32) -> i64 {
    if instruction.opcode == Opcode::Calla { 0 } else { offset.into() }
}

impl Program {
    /// Decodes raw code. Every target that is an instruction of it, or its end, becomes a label.
    pub fn decode(generation: Generation, code: &[u8]) -> Result<Self, DecodeError> {
        let mut program = Self::default();
        program.instructions.reserve(code.len() / 12);
        for (offset, decoded) in instructions(generation, code) {
            program.push(decoded.map_err(|cause| DecodeError { generation, offset, cause })?);
        }
        program.label_targets();
        Ok(program)
    }

    /// Turns every offset that lands on an instruction, or on the end, into a label.
    pub fn label_targets(&mut self) {
        let offsets = self.offsets();
        let mut labels = vec![None; offsets.len()];
        for index in 0..self.instructions.len() {
            for which in 0..self.instructions[index].branch_targets().len() {
                let branch = &self.instructions[index];
                let Some(address) = branch.address_of(branch.targets[which], offsets[index]) else {
                    continue;
                };
                let Ok(landing) = offsets.binary_search_by_key(&address, |&o| o.into()) else {
                    continue;
                };
                let label = *labels[landing].get_or_insert_with(|| self.new_label());
                self.place_at(label, landing);
                self.instructions[index].targets[which] = Target::Label(label);
            }
        }
    }

    /// The raw code, with exactly those instructions compacted that are marked so.
    pub fn encode(&self, generation: Generation) -> Result<Vec<u8>, EncodeError> {
        let offsets = self.offsets();
        let mut code = Vec::with_capacity(offsets[self.instructions.len()] as usize);
        for (index, instruction) in self.instructions.iter().enumerate() {
            let bits = match instruction.opcode.format() {
                Format::Branch => self.resolved(index, &offsets).and_then(|i| i.encode(generation)),
                _ => instruction.encode(generation),
            };
            let bits = bits.map_err(|cause| EncodeError { index, cause })?;
            code.extend_from_slice(&bits.to_le_bytes()[..instruction.size() as usize]);
        }
        Ok(code)
    }

    /// An instruction with offsets in place of its labels, given the program's
    /// [`offsets`](Self::offsets).
    pub fn resolved(&self, index: usize, offsets: &[u32]) -> Result<Instruction, Unencodable> {
        let address = |label| Some(offsets[self.index_of(Target::Label(label))?]);
        self.instructions[index].resolved(offsets[index], address)
    }

    /// Marks every instruction that has an 8-byte form as compacted. Branches are left alone, so
    /// that no size depends on a distance.
    pub fn compact(&mut self, generation: Generation) {
        self.label_targets();
        for instruction in &mut self.instructions {
            let worthwhile = !matches!(
                instruction.opcode.format(),
                Format::Branch | Format::Bare | Format::Send
            );
            let short = instruction.with(Options::COMPACTED);
            if worthwhile && short.encode(generation).is_ok() {
                *instruction = short;
            }
        }
    }
}

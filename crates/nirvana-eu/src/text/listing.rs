//! Whole programs as text, with labels.

use super::print::print_line;
use crate::binary::{self, DecodeError};
use crate::isa::{Generation, Instruction, Program, Target};
use std::fmt::Write;

/// How to list a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Listing {
    /// The offset of the first instruction, which labels are named after.
    pub base: u32,
    /// Whether each line starts with its offset, in a comment.
    pub offsets: bool,
}

impl Listing {
    /// What comes before the instruction at `offset`, or ends the listing if there is none.
    fn margin(self, offset: u32, labelled: bool, has_instruction: bool, out: &mut String) {
        let offset = offset.wrapping_add(self.base);
        if labelled {
            _ = writeln!(out, "L{offset}:");
        }
        if self.offsets && has_instruction {
            _ = write!(out, "/* {offset:04x} */ ");
        }
    }
}

/// Appends a program's text.
pub fn print(generation: Generation, program: &Program, listing: Listing, out: &mut String) {
    let offsets = program.offsets();
    let mut labelled = vec![false; offsets.len()];
    let targets = program.instructions.iter().flat_map(Instruction::branch_targets);
    targets.filter_map(|&target| program.index_of(target)).for_each(|index| labelled[index] = true);
    let label =
        |target| program.index_of(target).map(|index| offsets[index].wrapping_add(listing.base));
    for (index, &offset) in offsets.iter().enumerate() {
        let instruction = program.instructions.get(index);
        listing.margin(offset, labelled[index], instruction.is_some(), out);
        instruction.inspect(|instruction| print_line(generation, instruction, &label, out));
    }
}

/// Appends the text of machine code, which assembles to the same instructions, and returns the
/// bytes listed. It holds one instruction at a time, and so is much quicker than decoding a large
/// program and printing that.
pub fn disassemble(
    generation: Generation,
    code: &[u8],
    listing: Listing,
    out: &mut String,
) -> Result<u32, DecodeError> {
    // Both are indexed by offset, in units of 8 bytes.
    let mut is_start = vec![false; code.len() / 8 + 3];
    let mut is_target = is_start.clone();
    let unit = |branch: &Instruction, offset: usize, target| {
        let address = usize::try_from(branch.address_of(target, offset as u32)?).ok()?;
        (address % 8 == 0 && address <= code.len()).then_some(address / 8)
    };
    let mut end = 0;
    for span in binary::spans(code) {
        if let Some(branch) = binary::branch_at(generation, &code[span.start..]) {
            let units = branch
                .branch_targets()
                .iter()
                .filter_map(|&target| unit(&branch, span.start, target));
            units.for_each(|unit| is_target[unit] = true);
        }
        (is_start[span.start / 8], end) = (true, span.end);
    }
    is_start[end / 8] = true;

    out.reserve(8 * code.len());
    for (offset, decoded) in binary::instructions(generation, code) {
        let instruction = decoded.map_err(|cause| DecodeError { generation, offset, cause })?;
        let label = |target: Target| {
            let unit = unit(&instruction, offset, target).filter(|&unit| is_start[unit])?;
            Some((8 * unit as u32).wrapping_add(listing.base))
        };
        listing.margin(offset as u32, is_target[offset / 8], true, out);
        print_line(generation, &instruction, &label, out);
    }
    listing.margin(end as u32, is_target[end / 8], false, out);
    Ok(end as u32)
}

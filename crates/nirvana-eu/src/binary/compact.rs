//! The 8-byte form, in which groups of fields are indices into the hardware's tables.

use super::compact_tables::{self, Form};
use super::field::{Bits, bits};
use super::layout;
use crate::isa::Generation::{self, Gen12};
use crate::isa::{Format, Opcode, Type};

/// `None` if the operation has no such form on this generation.
fn form(generation: Generation, bits: u128) -> Option<&'static Form> {
    let opcode = Opcode::from_code(generation, layout::OPCODE.get(bits) as u8)?;
    let never = opcode == Opcode::Illegal
        || opcode.is_split_send(generation)
        || opcode.is_math() && generation == Gen12;
    (!never).then(|| compact_tables::form(generation, opcode.format() == Format::Ternary))?
}

/// The type field of the immediate in a one- or two-source instruction, if it has one.
fn immediate_type(generation: Generation, bits: u128) -> Option<u64> {
    let sources = &layout::of(generation).align1.src[..2];
    let source = sources.iter().find(|s| s.is_immediate.get(bits) != 0 || s.file.get(bits) == 3)?;
    Some(source.ty.get(bits))
}

/// The 32 bits that a compacted immediate stands for.
fn widen(generation: Generation, type_code: u64, short: u32) -> u32 {
    if generation != Gen12 {
        return ((short as i32) << 19 >> 19) as u32;
    }
    let signed = ((short as i32) << 20 >> 20) as u32;
    let twice = |word: u32| (word & 0xffff) * 0x1_0001;
    match layout::of(generation).types.immediate.get(type_code as usize) {
        Some(Some(Type::F)) => short << 20,
        Some(Some(Type::HF)) => twice(short << 4),
        Some(Some(Type::D)) => signed,
        Some(Some(Type::W)) => twice(signed),
        Some(Some(Type::UW)) => twice(short),
        _ => short,
    }
}

/// `None` if there is no such compacted form, or its reserved bits are set.
pub fn expand(generation: Generation, compact: u64) -> Option<u128> {
    let compact = u128::from(compact);
    let form = form(generation, compact)?;
    let fields = form
        .copies
        .iter()
        .map(|(short, _)| short)
        .chain(form.tables.iter().map(|table| &table.index));
    if fields.fold(compact & !layout::COMPACTED.mask, |rest, field| rest & !field.mask) != 0 {
        return None;
    }
    let copied = form.copies.iter().map(|(short, long)| long.place(short.get(compact)));
    let indexed = form.tables.iter().map(|t| t.rows[t.index.get(compact) as usize]);
    let bits = copied.chain(indexed).fold(0, |bits, part| bits | part);
    Some(match immediate_type(generation, bits).filter(|_| form.immediate.exists()) {
        Some(ty) => {
            let value = widen(generation, ty, form.immediate.get(compact) as u32);
            bits & !layout::IMMEDIATE_32.mask | layout::IMMEDIATE_32.place(value.into())
        }
        None => bits,
    })
}

/// A compacted instruction that differs from this one only in bits that mean nothing, and not
/// even in those if that can be had.
pub fn compact(generation: Generation, long: Bits) -> Option<u64> {
    let form = form(generation, long.value)?;
    let immediate = immediate_type(generation, long.value).filter(|_| form.immediate.exists());
    let overlaid = if immediate.is_some() { layout::IMMEDIATE_32.mask } else { 0 };
    // Whether there is an immediate must not change, nor the second copy of a 16-bit one.
    let second_file = if generation == Gen12 { bits![47] } else { bits![90:89] };
    let needed = long.used | overlaid | if form.immediate.exists() { second_file.mask } else { 0 };

    let mut short = layout::COMPACTED.mask;
    for (to, from) in form.copies {
        short |= to.place(from.get(long.value));
    }
    for table in form.tables {
        let row_matching = |mask: u128| {
            let mask = table.fields.mask & mask & !overlaid;
            table.rows.iter().position(|row| (row ^ long.value) & mask == 0)
        };
        short |=
            table.index.place(row_matching(u128::MAX).or_else(|| row_matching(needed))? as u64);
    }
    if let Some(ty) = immediate {
        let value = layout::IMMEDIATE_32.get(long.value) as u32;
        let cut = |shift: u32| form.immediate.get(form.immediate.place((value >> shift).into()));
        let fitting =
            [0, 20].map(cut).into_iter().find(|&v| widen(generation, ty, v as u32) == value);
        short = short & !form.immediate.mask | form.immediate.place(fitting?);
    }
    let short = short as u64;
    ((expand(generation, short)? ^ long.value) & needed == 0).then_some(short)
}

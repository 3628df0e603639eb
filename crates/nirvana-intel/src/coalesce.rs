//! Computes a value straight into the register that it would be copied to: a block's parameter,
//! or its place in a payload.

use crate::machine::{Function, Item, Op, Virtual};
use nirvana_eu::{File, Format, Opcode, Options, Place, REGISTER_BYTES};
use std::ops::Range;

/// How far back the first mention of a copied value may be, which keeps this linear.
const REACH: usize = 256;

#[derive(Clone, Copy)]
struct Mentions {
    first: usize,
    last: usize,
    last_read: usize,
}

fn byte(place: Place) -> Option<u32> {
    place
        .in_file(File::General)
        .map(|register| u32::from(register.number) * REGISTER_BYTES + u32::from(register.offset))
}

pub fn coalesce(f: &mut Function) {
    let mut mentions = vec![Mentions { first: usize::MAX, last: 0, last_read: 0 }; f.storage.len()];
    for (index, item) in f.items.iter().enumerate() {
        let Item::Op(op) = item else { continue };
        for (register, is_read) in
            op.src.iter().map(|&source| (source, true)).chain([(op.dst, false)])
        {
            let Some(own) = register.map(|register| &mut mentions[register.0 as usize]) else {
                continue;
            };
            *own = Mentions {
                first: own.first.min(index),
                last: index,
                last_read: if is_read { index } else { own.last_read },
            };
        }
    }
    let (mut keep, mut block_start) = (vec![true; f.items.len()], 0);
    for index in 0..f.items.len() {
        let Item::Op(op) = f.items[index] else {
            block_start = index;
            continue;
        };
        let Some((from, to, offset)) = whole_copy(f, &op) else { continue };
        let (source, target) = (mentions[from.0 as usize], mentions[to.0 as usize]);
        // Channels that do not take a branch back need the old value only if it is read later.
        let may_write_all = op.inst.predicate.is_none() || target.last_read < index;
        if from == to && offset == 0 {
            keep[index] = false;
        } else if may_write_all
            && source.last == index
            && source.first >= block_start.max(index.saturating_sub(REACH))
        {
            let (bytes, span) = (offset..offset + f.storage(from).bytes, source.first..index);
            if is_undisturbed(&f.items[span.clone()], &keep[span.clone()], from, to, bytes) {
                rename(&mut f.items[span], from, to, offset);
                f.storage[to.0 as usize].align = f.storage(to).align.max(f.storage(from).align);
                mentions[to.0 as usize].first = target.first.min(source.first);
                keep[index] = false;
            }
        }
    }
    let mut keep = keep.into_iter();
    f.items.retain(|_| keep.next() == Some(true));
}

/// The source, destination and offset of a move of a whole register that keeps its layout.
fn whole_copy(f: &Function, op: &Op) -> Option<(Virtual, Virtual, u32)> {
    let (inst, from, to) = (&op.inst, op.src[0]?, op.dst?);
    let (source, storage, offset) = (&inst.src[0], f.storage(from), byte(inst.dst.place)?);
    let plain = inst.opcode == Opcode::Mov
        && source.ty == inst.dst.ty
        && !source.has_modifier()
        && !inst.has(Options::SATURATE);
    let packed = inst.exec_size == 1
        || source.region.vertical == 1 && inst.dst.stride == 1 && !inst.has(Options::NO_MASK);
    let whole =
        byte(source.place)? == 0 && storage.bytes == u32::from(inst.exec_size) * source.ty.size();
    let movable = storage.fixed.is_none()
        && !storage.pinned
        && !f.storage(to).pinned
        && offset % storage.align == 0;
    (plain && packed && whole && movable).then_some((from, to, offset))
}

/// Whether the bytes of `to` are free for `from` throughout, for the same channels.
fn is_undisturbed(
    items: &[Item],
    keep: &[bool],
    from: Virtual,
    to: Virtual,
    bytes: Range<u32>,
) -> bool {
    let ops = items.iter().zip(keep).filter_map(|(item, &kept)| {
        if let (Item::Op(op), true) = (item, kept) { Some(op) } else { None }
    });
    ops.enumerate().all(|(position, op)| {
        let inst = &op.inst;
        let touches = |place, size: u32| {
            byte(place).is_none_or(|start| start < bytes.end && start + size > bytes.start)
        };
        let extent = |stride: u8, size| {
            if inst.opcode.is_send() {
                u32::MAX / 2
            } else {
                (u32::from(inst.exec_size - 1) * u32::from(stride) + 1) * size
            }
        };
        // The first definition may read the old value, if lane by lane it reads what it replaces.
        let replaces = |index: usize| {
            let source = &inst.src[index];
            let same_lanes = inst.exec_size == 1
                || u32::from(source.region.vertical) * source.ty.size()
                    == inst.dst.element_offset(1);
            position == 0
                && op.dst == Some(from)
                && !inst.opcode.is_send()
                && same_lanes
                && byte(source.place) == Some(bytes.start)
        };
        let reads = (0..3).any(|index| {
            let source = &inst.src[index];
            op.src[index] == Some(to)
                && touches(source.place, extent(source.region.vertical, source.ty.size()))
                && !replaces(index)
        });
        let writes = op.dst == Some(to)
            && touches(inst.dst.place, extent(inst.dst.stride, inst.dst.ty.size()));
        let spills_over = op.dst == Some(from) && inst.exec_size > 1 && inst.has(Options::NO_MASK);
        !(reads || writes || spills_over || inst.opcode.format() == Format::Branch)
    })
}

fn rename(items: &mut [Item], from: Virtual, to: Virtual, offset: u32) {
    for item in items {
        let Item::Op(op) = item else { continue };
        let places =
            op.inst.src.iter_mut().map(|source| &mut source.place).chain([&mut op.inst.dst.place]);
        for (register, place) in op.src.iter_mut().chain([&mut op.dst]).zip(places) {
            if *register == Some(from) {
                (*register, *place) = (Some(to), place.advanced(offset));
            }
        }
    }
}

//! Flags the loads that it is harmless to run needlessly, though their value may be garbage.
//!
//! The flag holds wherever the load is moved, so no proof here rests on a branch around it.

use crate::target::Assumptions;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::spv::decoration;
use nirvana_ir::{
    Block, Flags, Func, MemoryAccess, Modes, Module, NoteKind, Op, Props, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;
use std::ops::Range;

const ALWAYS_MAPPED: Modes =
    Modes::LOCAL.union(Modes::SHARED).union(Modes::INPUT).union(Modes::PUSH_CONSTANT);
const BUFFERS: Modes = Modes::UNIFORM.union(Modes::STORAGE_BUFFER);

/// Flags each load for which `is_harmless` holds, for callers who know more than a module says.
/// It is not asked about volatile loads.
pub fn speculate_with(m: &mut Module, mut is_harmless: impl FnMut(&Module, Value) -> bool) -> bool {
    m.rewrite(|b, inst| {
        (is_candidate(b, inst) && is_harmless(b, inst)).then(|| {
            flag(b, inst);
            inst
        })
    })
}

/// What is harmless to load is harmless to address.
fn flag(m: &mut Module, load: Value) {
    let pointer = m.arg(load, 0);
    m[load].flags |= Flags::SPECULATABLE;
    if m.op(pointer).is(Props::ADDRESS) {
        m[pointer].flags |= Flags::SPECULATABLE;
    }
}

fn is_candidate(m: &Module, inst: Value) -> bool {
    m.op(inst) == Op::Load
        && !m[inst].flags.intersects(Flags::VOLATILE | Flags::SPECULATABLE)
        && MemoryAccess::from_imm(m[inst].imm).mask == 0
}

/// Loads in an entry block are left alone, since nothing could hoist them.
pub fn speculate(m: &mut Module, assume: &Assumptions) -> bool {
    let (cfg, mut changed) = (m.cfg(), false);
    let mut layouts = Layouts::default();
    for at in 0..m.functions().len() {
        let func = m.functions()[at];
        let mut reach = None;
        for &block in cfg.blocks_of(func).iter().skip(1) {
            let mut next = m[block].first();
            while let Some(inst) = next.some() {
                next = m[inst].next();
                if !is_candidate(m, inst) {
                    continue;
                }
                let pointer = m.arg(inst, 0);
                let is_reached = || {
                    let reach =
                        reach.get_or_insert_with(|| always_reached(m, &cfg, func, &mut layouts));
                    let known = reach.get(&m.root(pointer)).copied();
                    known.is_some_and(|known| {
                        layouts.extent(m, pointer).is_some_and(|extent| extent.end <= known)
                    })
                };
                if is_harmless(m, pointer, assume, is_reached) {
                    flag(m, inst);
                    changed = true;
                }
            }
        }
    }
    changed
}

fn is_harmless(
    m: &Module,
    pointer: Value,
    assume: &Assumptions,
    is_reached: impl FnOnce() -> bool,
) -> bool {
    let (variable, indices) = match m.op(pointer) {
        Op::Chain => (m.arg(pointer, 0), &m.args(pointer)[1..]),
        _ => (pointer, &[][..]),
    };
    let mode = m.mode(variable);
    let Some(ty) = m.types.pointee(m.ty(variable)).filter(|_| !mode.is_empty()) else {
        return assume.safe_loads.contains(m.modes_behind(pointer));
    };
    // An index that must be uniform may be so only under the branch around it.
    let must_be_uniform = match mode {
        Modes::PUSH_CONSTANT => indices,
        _ if is_descriptor_array(m, mode, ty) && !m[pointer].flags.contains(Flags::NON_UNIFORM) => {
            &indices[..indices.len().min(1)]
        }
        _ => &[],
    };
    if must_be_uniform.iter().any(|&index| m.op(index) != Op::Const) {
        return false;
    }
    let is_bound = assume.bound_descriptors || assume.robust_buffer_access;
    if mode == Modes::UNIFORM_CONSTANT && !m.header.is_kernel() {
        return is_bound && is_in_bounds(m, ty, indices);
    }
    if BUFFERS.contains(mode) {
        let levels = usize::from(m.types.without_arrays(ty) != ty);
        let names_a_descriptor = indices.len() >= levels && is_in_bounds(m, ty, &indices[..levels]);
        let is_checked =
            assume.robust_buffer_access || (is_bound && assume.safe_loads.contains(mode));
        return (is_checked && names_a_descriptor)
            || (assume.bound_descriptors && is_in_bounds(m, ty, indices))
            || (levels == 0 && is_reached());
    }
    // An arrayed input can have fewer vertices than its type, so only some stages can rely on it.
    let may_be_shorter = mode == Modes::INPUT && m.types.without_arrays(ty) != ty;
    assume.safe_loads.contains(mode)
        || (ALWAYS_MAPPED.contains(mode) && !may_be_shorter && is_in_bounds(m, ty, indices))
}

fn is_descriptor_array(m: &Module, mode: Modes, ty: Type) -> bool {
    (BUFFERS | Modes::UNIFORM_CONSTANT).contains(mode)
        && m.types.without_arrays(ty) != ty
        && !m.header.is_kernel()
}

fn is_in_bounds(m: &Module, mut ty: Type, indices: &[Value]) -> bool {
    indices.iter().all(|&index| {
        let greatest = greatest_value(m, index, 3);
        let fits = m.part_count(ty).is_some_and(|count| greatest < count.into());
        ty = m.types.part(ty, greatest as u32).unwrap_or(Type::VOID);
        fits
    })
}

/// The most that an index can be, whatever garbage its operands hold, if that is not poison.
fn greatest_value(m: &Module, index: Value, depth: u32) -> u64 {
    let operand = |at: usize| {
        if depth == 0 { u64::MAX } else { greatest_value(m, m.arg(index, at), depth - 1) }
    };
    let is_sound = |at: usize| !m.op(m.arg(index, at)).is(Props::POISONS);
    match m.op(index) {
        Op::Const => m[index].imm,
        Op::IAnd | Op::UMin if is_sound(0) && is_sound(1) => operand(0).min(operand(1)),
        Op::UMod if is_sound(0) => m.as_const(m.arg(index, 1)).unwrap_or(0).wrapping_sub(1),
        Op::Select if m.ty(index).is_scalar() => operand(1).max(operand(2)),
        Op::Bitcast if m.ty(m.arg(index, 0)).is_int() && m.ty(m.arg(index, 0)).is_scalar() => {
            operand(0)
        }
        _ => u64::MAX,
    }
}

/// For each buffer, how many of its bytes every run of a function is certain to have bound.
fn always_reached(
    m: &Module,
    cfg: &Cfg,
    func: Func,
    layouts: &mut Layouts,
) -> FxHashMap<Value, u64> {
    let blocks = cfg.blocks_of(func);
    let may_end = |&block: &Block| {
        m.edges(block).is_empty() || m.insts(block).any(|inst| may_not_return(m, inst))
    };
    let mut last = Block::NONE;
    for block in blocks.iter().copied().filter(may_end) {
        last = last.some().unwrap_or(block);
        while !cfg.dominates(last, block) {
            last = cfg.idom(last);
        }
    }
    let (mut reach, mut last_members) = (FxHashMap::default(), FxHashMap::default());
    for block in std::iter::successors(last.some(), |&block| cfg.idom(block).some()) {
        for inst in m.insts(block).take_while(|&inst| !may_not_return(m, inst)) {
            // A load that may have been hoisted here proves nothing.
            if matches!(m.op(inst), Op::Load | Op::Store)
                && !m[inst].flags.contains(Flags::SPECULATABLE)
            {
                let (pointer, root) = (m.arg(inst, 0), m.root(m.arg(inst, 0)));
                // Members nearly always lie in order, so an earlier one is not worth measuring.
                let member = m.args(pointer).get(1).and_then(|&index| m.as_const(index));
                let mut is_far = || {
                    let last: &mut Option<u64> = last_members.entry(root).or_default();
                    *last = member.max(*last);
                    *last == member
                };
                if BUFFERS.intersects(m.mode(root))
                    && is_far()
                    && let Some(extent) = layouts.extent(m, pointer)
                {
                    let known: &mut u64 = reach.entry(root).or_default();
                    *known = (*known).max(if extent.is_exact { extent.end } else { extent.start });
                }
            }
        }
    }
    reach
}

fn may_not_return(m: &Module, inst: Value) -> bool {
    m.op(inst).is(Props::KILLS | Props::DEMOTES | Props::OPAQUE)
}

/// The bytes of a buffer within which an access lies.
struct Extent {
    start: u64,
    end: u64,
    /// Whether the access certainly touches the last of them.
    is_exact: bool,
}

#[derive(Clone, Copy, Default)]
struct Member {
    offset: Option<u32>,
    matrix_stride: u32,
    row_major: bool,
}

#[derive(Default)]
struct Layouts {
    structs: FxHashMap<Type, Range<usize>>,
    members: Vec<Member>,
}

impl Layouts {
    fn member(&mut self, m: &Module, ty: Type, index: u64) -> Member {
        let range = self.structs.entry(ty).or_insert_with(|| {
            let start = self.members.len();
            self.members.resize(start + m.types.members(ty).len(), Member::default());
            for note in m.notes(m.types.notes(ty)) {
                let Some(member) = self.members[start..].get_mut(note.member as usize) else {
                    continue;
                };
                match (note.kind, &m[note.words]) {
                    (NoteKind::Decoration(decoration::Offset), &[offset]) => {
                        member.offset = Some(offset)
                    }
                    (NoteKind::Decoration(decoration::MatrixStride), &[stride]) => {
                        member.matrix_stride = stride
                    }
                    (NoteKind::Decoration(decoration::RowMajor), _) => member.row_major = true,
                    _ => {}
                }
            }
            start..self.members.len()
        });
        self.members[range.clone()].get(index as usize).copied().unwrap_or_default()
    }

    /// For a number or matrix at constant indices in a buffer variable.
    fn extent(&mut self, m: &Module, pointer: Value) -> Option<Extent> {
        let (&variable, indices) =
            m.args(pointer).split_first().filter(|_| m.op(pointer) == Op::Chain)?;
        let mut ty = m
            .types
            .pointee(m.ty(variable))
            .filter(|&ty| m.op(variable) == Op::Variable && m.types.without_arrays(ty) == ty)?;
        let (mut start, mut member, mut indices) = (0u64, Member::default(), indices.iter());
        loop {
            if let TypeKind::Matrix { column, columns } = *m.types.kind(ty) {
                let (vectors, lanes) = if member.row_major {
                    (column.lanes(), columns)
                } else {
                    (columns, column.lanes())
                };
                let size = u64::from(vectors - 1) * u64::from(member.matrix_stride)
                    + u64::from(lanes * column.bits() / 8);
                let rest = indices.as_slice();
                return is_in_bounds(m, ty, rest).then_some(Extent {
                    start,
                    end: start + size,
                    is_exact: rest.is_empty(),
                });
            }
            let Some(&index) = indices.next() else {
                let end = start + u64::from(ty.lanes() * ty.bits() / 8);
                return ty.is_numeric().then_some(Extent { start, end, is_exact: true });
            };
            let index = m.as_const(index).filter(|&index| index <= i32::MAX as u64)?;
            let offset = match *m.types.kind(ty) {
                TypeKind::Struct { .. } => {
                    member = self.member(m, ty, index);
                    member.offset?.into()
                }
                TypeKind::Array { stride, .. } | TypeKind::RuntimeArray { stride, .. } => {
                    index * u64::from(stride)
                }
                _ => index * u64::from(ty.bits() / 8),
            };
            if m.part_count(ty).is_some_and(|count| index >= count.into()) {
                return None;
            }
            (start, ty) = (
                start.checked_add(offset).filter(|&start| start <= u32::MAX.into())?,
                m.types.part(ty, index as u32)?,
            );
        }
    }
}

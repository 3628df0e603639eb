//! A pointer as a base and an offset, and an object as the pieces that lie behind it.

use super::{Layout, MatrixLayout, refusal};
use crate::Error;
use crate::lower::emit::{Term, Terms};
use nirvana_ir::{Flags, Inst, MemoryAccess, Module, Op, Type, TypeKind, Value};

/// The most scalars that one load or store is split into.
const MAX_SCALARS: u32 = 65_535;

/// Where a pointer points: at `dynamic + constant` past `base`.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub base: Value,
    /// How many levels of arrays choose among bases, as those of descriptors or of vertices do.
    pub outer_arrays: u32,
    pub ty: Type,
    pub(super) matrix: MatrixLayout,
    pub(super) offset_type: Type,
    /// Absent if the offset is constant.
    pub dynamic: Value,
    pub constant: u64,
    /// A power of two that divides `dynamic`.
    pub dynamic_align: u32,
}

/// A piece of an object, and its offset from the object's start.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub ty: Type,
    pub offset: u32,
    matrix: MatrixLayout,
}

impl Place {
    pub fn new(base: Value, ty: Type, offset_type: Type) -> Self {
        let (matrix, dynamic) = (MatrixLayout::default(), Value::NONE);
        let (outer_arrays, constant, dynamic_align) = (0, 0, 1 << 31);
        Self { base, outer_arrays, ty, matrix, offset_type, dynamic, constant, dynamic_align }
    }

    /// The whole offset, and `more`.
    pub fn offset<'e>(&self, at: Term<'e>, more: u32) -> Term<'e> {
        let constant = at.constant(self.offset_type, self.constant.wrapping_add(more.into()));
        self.dynamic.some().map_or(constant, |dynamic| at.with(dynamic) + constant)
    }

    fn advance(&mut self, index: Term, signed: bool, stride: u32) {
        let index = index.resize(self.offset_type, signed);
        if let Some(known) = index.known() {
            self.constant = self.constant.wrapping_add(known.bits().wrapping_mul(stride.into()));
            return;
        }
        let step = if stride.is_power_of_two() { index << stride.ilog2() } else { index * stride };
        self.dynamic = self.dynamic.some().map_or(step, |before| index.with(before) + step).value;
        self.dynamic_align = self.dynamic_align.min(1 << stride.trailing_zeros().min(31));
    }
}

impl Layout<'_> {
    /// Follows a `chain` or `ptr_chain` from the place of its base. If the unit is too coarse for
    /// the lanes of a vector, it stops there, and also gives the index that is left.
    pub fn follow<'e>(
        &mut self,
        mut place: Place,
        chain: Term<'e>,
    ) -> Result<(Place, Option<Term<'e>>), Error> {
        let args = chain.all_args();
        let mut indices = args[1..].iter().copied();
        if chain.op() == Op::PtrChain {
            let element = indices.next().expect("a `ptr_chain` has an element");
            let declared = match *chain.module().types.kind(args[0].ty()) {
                TypeKind::Pointer { stride, .. } => stride,
                _ => 0,
            };
            if place.outer_arrays > 0 && element.known().is_none_or(|known| known.bits() != 0) {
                return Err(refusal("a pointer is moved across descriptors"));
            }
            let size = self.size(&chain.module(), place.ty)?;
            place.advance(element, true, self.stride_or(declared, size)?);
        }
        for index in indices {
            let number = index.known().map_or(0, |known| known.bits() as u32);
            let part = chain.module().types.part(place.ty, number);
            let part = part.ok_or_else(|| refusal("an opaque type is indexed"))?;
            if place.outer_arrays > 0 {
                place.base = chain.with(place.base).chain(&[index]).value;
                let non_uniform = chain.flags() & Flags::NON_UNIFORM;
                chain.builder()[place.base].flags |= non_uniform;
                place.outer_arrays -= 1;
            } else if place.ty.is_vector() && !self.counts_lanes() {
                return Ok((place, Some(index)));
            } else if !chain.module().types.members(place.ty).is_empty() {
                let member = self.lay_out_struct(&chain.module(), place.ty, 0)?.1[number as usize];
                place.constant = place.constant.wrapping_add(member.offset.into());
                place.matrix = member.matrix;
            } else {
                let stride = self.stride(&chain.module(), place.ty, place.matrix)?;
                place.advance(index, index.bits() >= 32 || index.ty().is_signed(), stride);
            }
            place.ty = part;
        }
        Ok((place, None))
    }

    /// The pieces of the object at a place, in the order of its parts. A vector whose lanes lie
    /// side by side is one piece if `keep_vectors` says so.
    pub fn leaves(
        &mut self,
        module: &Module,
        place: &Place,
        keep_vectors: bool,
    ) -> Result<Vec<Leaf>, Error> {
        self.fixed_size(module, place.ty)?;
        if self.measure(module, place.ty, place.matrix, 0)?.scalars > MAX_SCALARS {
            return Err(refusal("one load or store moves more than 65535 scalars"));
        }
        let whole = Leaf { ty: place.ty, offset: 0, matrix: place.matrix };
        let (mut leaves, mut pending) = (Vec::new(), vec![whole]);
        while let Some(next @ Leaf { ty, offset, matrix }) = pending.pop() {
            let is_whole = keep_vectors && ty.is_vector() && !matrix.row_major;
            let Some(count) = module.part_count(ty).filter(|_| !is_whole) else {
                leaves.push(next);
                continue;
            };
            if self.measure(module, ty, matrix, 0)?.scalars == 0 {
                return Err(refusal("an empty struct is loaded or stored"));
            }
            if let TypeKind::Struct { .. } = module.types.kind(ty) {
                let members = self.lay_out_struct(module, ty, 0)?.1;
                let members = module.types.members(ty).iter().zip(members.iter());
                pending.extend(members.rev().map(|(&ty, member)| Leaf {
                    ty,
                    offset: offset + member.offset,
                    matrix: member.matrix,
                }));
                continue;
            }
            let stride = self.stride(module, ty, matrix)?;
            let ty = module.types.part(ty, 0).expect("it has parts");
            pending.extend((0..count).rev().map(|at| Leaf {
                ty,
                offset: offset + at * stride,
                matrix,
            }));
        }
        Ok(leaves)
    }
}

impl Leaf {
    /// An object of a type from the values of its leaves. The depth was checked in finding them.
    pub fn assemble<'e>(ty: Type, values: &mut &[Term<'e>]) -> Term<'e> {
        let first = values[0];
        if first.ty() == ty {
            *values = &values[1..];
            return first;
        }
        let count = first.module().part_count(ty).expect("it is not a leaf");
        let part = |at| {
            let part = first.module().types.part(ty, at).expect("it has that part");
            Self::assemble(part, values)
        };
        first.construct(ty, (0..count).map(part))
    }

    /// The value of each of an object's leaves.
    pub fn values<'e>(leaves: &[Self], object: Term<'e>) -> Terms<'e> {
        let (mut values, mut pending) = (Terms::new(), vec![object]);
        while let Some(next) = pending.pop() {
            if next.ty() == leaves[values.len()].ty {
                values.push(next);
            } else {
                pending.extend(next.parts().into_iter().rev());
            }
        }
        values
    }
}

/// Turns a `copy_memory` into a store, and returns the load that now stands before it.
pub fn copy_as_load_and_store(module: &mut Module, copy: Value) -> Value {
    let ([to, from], Inst { imm, flags, .. }) = (module.first_args(copy), module[copy]);
    let alignment = MemoryAccess { mask: 0, ..MemoryAccess::from_imm(imm) }.to_imm();
    let load = module.before(copy).load(from);
    module[load].imm = alignment;
    module[load].flags |= flags & Flags::VOLATILE;
    module.morph(copy, Op::Store, &[to, load], alignment);
    load
}

//! The parts of IR values, and the operations that only rearrange them.

use super::operand::{Operand, Parts, unsigned};
use super::{Selected, Selector, unsupported};
use nirvana_eu::{Opcode, Type};
use nirvana_ir::{self as ir, Handle, Op, Swizzle, TypeKind, Value};

/// Of one value, and of the nesting of its type.
const MAX_PARTS: u32 = 1 << 16;
const MAX_DEPTH: u32 = 64;

/// The type of each part of a scalar, a vector or a pointer.
pub fn part_type(ty: ir::Type) -> Type {
    if matches!(ty.bits(), 8 | 16) { unsigned(ty.bits() / 8) } else { Type::UD }
}

impl Selector<'_> {
    pub(super) fn part_count(&mut self, at: Value, ty: ir::Type) -> Selected<u32> {
        self.count_within(ty, MAX_DEPTH).map_or_else(|| unsupported(at, self.describe_type(ty)), Ok)
    }

    fn describe_type(&self, ty: ir::Type) -> &'static str {
        match self.m.types.kind(self.m.types.without_arrays(ty)) {
            TypeKind::Image(_) | TypeKind::Sampler | TypeKind::SampledImage { .. } => {
                "images and samplers"
            }
            TypeKind::Opaque { .. } => "opaque types, such as ray queries and events",
            _ => "a value this large, or one that holds a handle",
        }
    }

    fn count_within(&mut self, ty: ir::Type, depth: u32) -> Option<u32> {
        if ty.is_numeric() {
            return Some(ty.lanes() * ty.bits().div_ceil(32));
        } else if let Some(&count) = self.part_counts.get(&ty) {
            return Some(count);
        }
        let (m, depth) = (self.m, depth.checked_sub(1)?);
        let count = match m.types.kind(ty) {
            TypeKind::Pointer { .. } => 2,
            TypeKind::Struct { .. } => {
                m.types.members(ty).iter().try_fold(0u32, |sum, &member| {
                    sum.checked_add(self.count_within(member, depth)?)
                })?
            }
            _ => m.part_count(ty)?.checked_mul(self.count_within(m.types.part(ty, 0)?, depth)?)?,
        };
        (count <= MAX_PARTS).then(|| *self.part_counts.entry(ty).or_insert(count))
    }

    pub(super) fn define(&mut self, value: Value, mut parts: Parts) {
        // Lanes that leave a loop at different times each need the scalar that they last saw.
        if self.prepared.divergence.is_divergent(value) && self.repeats {
            for part in
                parts.iter_mut().filter(|part| part.is_uniform() && part.register().is_some())
            {
                let copy = self.fresh(false, Type::UD);
                self.emit(Opcode::Mov, copy, &[*part]);
                *part = copy.typed(part.ty);
            }
        }
        let start = self.parts.len() as u32;
        self.parts.extend(parts);
        self.spans[value.index()] = (start, self.parts.len() as u32);
    }

    pub(super) fn parts(&mut self, value: Value) -> Selected<Parts> {
        self.some_parts(value, 0, u32::MAX)
    }

    fn some_parts(&mut self, value: Value, skip: u32, count: u32) -> Selected<Parts> {
        let (start, end) = self.spans[value.index()];
        if end > start {
            return Ok(self.parts[(start + skip) as usize..end as usize]
                .iter()
                .take(count as usize)
                .copied()
                .collect());
        }
        let (m, ty) = (self.m, self.m.ty(value));
        let total = self.part_count(value, ty)?;
        let parts = match m.op(value) {
            Op::Const if ty.is_bool() => {
                Parts::from_slice(&[Operand::dword(if m[value].imm != 0 { !0 } else { 0 })])
            }
            Op::Const => (0..total)
                .map(|half| {
                    Operand::constant(m[value].imm, Type::UQ).piece(4 * half, part_type(ty))
                })
                .collect(),
            Op::Null | Op::Undef => {
                (0..total).map(|_| Operand::constant(0, part_type(ty))).collect()
            }
            Op::ConstComposite | Op::Construct => self.concatenate(m.args(value))?,
            Op::Variable => self.variable(value)?,
            _ if total == 0 => Parts::new(),
            op => return unsupported(value, format_args!("`{op}` outside a function")),
        };
        Ok(parts.into_iter().skip(skip as usize).take(count as usize).collect())
    }

    fn concatenate(&mut self, values: &[Value]) -> Selected<Parts> {
        values.iter().try_fold(Parts::new(), |mut all, &value| {
            all.extend(self.parts(value)?);
            Ok(all)
        })
    }

    /// A scalar as one operand of the unsigned type of its size.
    pub(super) fn scalar(&mut self, value: Value) -> Selected<Operand> {
        match self.parts(value)?[..] {
            [only] => Ok(only.typed(part_type(self.m.ty(value)))),
            [low, high] if self.m.ty(value).is_scalar() => Ok(self.join(low, high)),
            _ => unsupported(value, "arithmetic on this vector"),
        }
    }

    /// The low dword of an integer, zero-extended if it is narrower.
    pub(super) fn low(&mut self, value: Value) -> Selected<Operand> {
        Ok(self.some_parts(value, 0, 1)?[0].typed(part_type(self.m.ty(value))))
    }

    /// Two dwords as one qword.
    pub(super) fn join(&mut self, low: Operand, high: Operand) -> Operand {
        if let (Some(low), Some(high)) = (low.as_constant(), high.as_constant()) {
            return Operand::constant(high << 32 | low, Type::UQ);
        }
        let aligned = low.register().is_some_and(|register| self.f.storage(register).align >= 8)
            && low.offset % 8 == 0;
        if aligned && matches!(low.stride, 0 | 8) && high == low.advanced(4) {
            return low.typed(Type::UQ);
        }
        if high.as_constant() == Some(0) && self.has_64_bits() {
            return self.compute(Opcode::Mov, Type::UQ, &[low]);
        }
        let joined = self.fresh(low.is_uniform() && high.is_uniform(), Type::UQ);
        for (half, part) in joined.halves().into_iter().zip([low, high]) {
            self.emit(Opcode::Mov, half, &[part]);
        }
        joined
    }

    /// The parts of a result, as a scalar of the IR has them.
    pub(super) fn split(result: Operand, ty: ir::Type) -> Parts {
        if ty.bits() == 64 {
            Parts::from_slice(&result.halves())
        } else {
            Parts::from_slice(&[result.piece(0, part_type(ty))])
        }
    }

    /// Where a member's parts start, and how many it has.
    fn member(&mut self, at: Value, whole: ir::Type, index: u32) -> Selected<(u32, u32)> {
        let m = self.m;
        let Some(ty) = m.types.part(whole, index) else {
            return unsupported(at, "an index beyond the value");
        };
        let count = self.part_count(at, ty)?;
        let start = match m.types.kind(whole) {
            TypeKind::Struct { .. } => m.types.members(whole)[..index as usize]
                .iter()
                .map(|&ty| self.part_count(at, ty))
                .sum::<Selected<u32>>()?,
            _ => index * count,
        };
        Ok((start, count))
    }

    pub(super) fn composite(&mut self, inst: Value) -> Selected<Parts> {
        let (m, args) = (self.m, self.m.args(inst));
        self.part_count(inst, m.ty(inst))?;
        match m.op(inst) {
            Op::Extract => {
                let (start, count) = self.member(inst, m.ty(args[0]), m[inst].imm as u32)?;
                self.some_parts(args[0], start, count)
            }
            Op::Insert => {
                let (start, count) = self.member(inst, m.ty(inst), m[inst].imm as u32)?;
                let mut parts = self.parts(args[0])?;
                parts[start as usize..][..count as usize].copy_from_slice(&self.parts(args[1])?);
                Ok(parts)
            }
            Op::Shuffle => {
                let (both, each) =
                    (self.concatenate(args)?, m.ty(inst).bits().div_ceil(32) as usize);
                let lane = |lane| {
                    both.chunks(each)
                        .nth(Swizzle(m[inst].imm).get(lane) as usize)
                        .unwrap_or(&both[..each])
                };
                Ok((0..m.ty(inst).lanes()).flat_map(lane).copied().collect())
            }
            _ => self.concatenate(args),
        }
    }

    /// The same bits in parts of another size, cut or padded with zeros to the result's length.
    pub(super) fn reinterpret(&mut self, inst: Value) -> Selected<Parts> {
        let (source, ty) = (self.m.arg(inst, 0), self.m.ty(inst));
        let (from, to) = (part_type(self.m.ty(source)), part_type(ty));
        let mut parts = self.parts(source)?;
        parts.iter_mut().for_each(|part| part.ty = from);
        let mut parts = self.regroup(&parts, to);
        parts.resize(self.part_count(inst, ty)? as usize, Operand::constant(0, to));
        Ok(parts)
    }

    /// Parts of one type as parts of another.
    pub(super) fn regroup(&mut self, parts: &[Operand], to: Type) -> Parts {
        let from = parts[0].ty.size();
        if from >= to.size() {
            return parts
                .iter()
                .flat_map(|part| {
                    (0..from / to.size()).map(move |piece| part.piece(piece * to.size(), to))
                })
                .collect();
        }
        let pack = |pieces: &[Operand]| {
            let mut whole = pieces[0];
            for (index, &piece) in (1..).zip(&pieces[1..]) {
                let moved =
                    self.compute(Opcode::Shl, Type::UD, &[piece, Operand::dword(8 * from * index)]);
                whole = self.compute(Opcode::Or, Type::UD, &[whole, moved]);
            }
            if pieces.len() == 1 { self.compute(Opcode::Mov, Type::UD, &[whole]) } else { whole }
                .typed(to)
        };
        parts.chunks((to.size() / from) as usize).map(pack).collect()
    }
}

//! Built-in variables, from the thread's payload.

use super::operand::{Operand, Parts};
use super::{Selected, Selector, unsupported};
use crate::kernel::ArgumentKind;
use nirvana_eu::{File, Opcode, Place, Type};
use nirvana_ir::Value;
use nirvana_ir::spv::{built_in, decoration};

impl Selector<'_> {
    /// A load from an input. Every size and id is taken to fit 32 bits.
    pub(super) fn built_in(&mut self, load: Value) -> Selected<Parts> {
        let (m, ty) = (self.m, self.m.ty(load));
        let (_, [offset, _]) = self.pointer(m.arg(load, 0))?;
        let (Some(which), Some(offset)) =
            (m.decoration_word(m.root(m.arg(load, 0)), decoration::BuiltIn), offset.as_constant())
        else {
            return unsupported(load, "this input, or a computed lane of one");
        };
        let first = offset as u32 / (ty.bits() / 8).max(1);
        let mut parts = Parts::new();
        for axis in first..first + ty.lanes() {
            let value = self.built_in_lane(load, which, axis)?;
            parts.push(if value.ty.size() < 4 {
                self.compute(Opcode::Mov, Type::UD, &[value])
            } else {
                value.typed(Type::UD)
            });
            parts.extend((ty.bits() == 64).then_some(Operand::dword(0)));
        }
        Ok(parts)
    }

    fn times(&mut self, x: Operand, y: Operand) -> Operand {
        match (x.as_constant(), y.as_constant()) {
            (Some(x), Some(y)) => Operand::dword(x.wrapping_mul(y) as u32),
            (Some(0), _) | (_, Some(1)) => x,
            _ => self.multiply(x, y),
        }
    }

    pub(super) fn built_in_lane(&mut self, at: Value, which: u32, axis: u32) -> Selected<Operand> {
        let (size, simd, axis) = (self.kernel.workgroup_size, self.simd(), axis.min(2));
        let triple =
            |this: &mut Self, kind| Ok(this.argument(at, kind, 12)?.advanced(4 * axis as i32));
        let of = |this: &mut Self, which| this.built_in_lane(at, which, axis);
        Ok(match which {
            built_in::WorkgroupId => Operand::header([1, 6, 7][axis as usize]),
            built_in::NumWorkgroups => triple(self, ArgumentKind::GroupCount)?,
            built_in::GlobalOffset if self.m.header.is_kernel() => {
                triple(self, ArgumentKind::GlobalOffset)?
            }
            built_in::GlobalOffset | built_in::DeviceIndex => Operand::dword(0),
            built_in::WorkDim => self.argument(at, ArgumentKind::Dimensions, 4)?,
            built_in::WorkgroupSize | built_in::EnqueuedWorkgroupSize => match size {
                Some(size) => Operand::dword(size[axis as usize]),
                // No workgroup has more than a word can count, and a word multiplies quicker.
                None => triple(self, ArgumentKind::LocalSize)?.typed(Type::UW),
            },
            built_in::LocalInvocationId if size.is_some_and(|size| size[axis as usize] == 1) => {
                Operand::dword(0)
            }
            built_in::LocalInvocationId => self.local_id(axis),
            built_in::GlobalInvocationId => {
                let [group, size, offset, local] = [
                    built_in::WorkgroupId,
                    built_in::WorkgroupSize,
                    built_in::GlobalOffset,
                    built_in::LocalInvocationId,
                ]
                .map(|which| of(self, which));
                let start = self.times(group?, size?);
                let start = self.add(start, offset?);
                self.add(start, local?)
            }
            built_in::GlobalSize => {
                let (count, size) =
                    (of(self, built_in::NumWorkgroups)?, of(self, built_in::WorkgroupSize)?);
                self.times(count, size)
            }
            built_in::LocalInvocationIndex => {
                self.linear(at, built_in::LocalInvocationId, built_in::WorkgroupSize)?
            }
            built_in::GlobalLinearId => {
                let with_offset =
                    self.linear(at, built_in::GlobalInvocationId, built_in::GlobalSize)?;
                let offset = self.linear(at, built_in::GlobalOffset, built_in::GlobalSize)?;
                self.compute(
                    Opcode::Add,
                    Type::D,
                    &[with_offset.typed(Type::D), offset.typed(Type::D).negated()],
                )
            }
            built_in::SubgroupLocalInvocationId => self.lane_indices(),
            built_in::SubgroupMaxSize => Operand::dword(simd),
            built_in::SubgroupSize if !self.m.header.is_kernel() => Operand::dword(simd),
            built_in::SubgroupSize => {
                let dispatched = Operand::scalar(Place::register(File::State, 0, 8), Type::UD);
                let lanes = self.compute(Opcode::And, Type::UD, &[dispatched, self.all_lanes()]);
                self.compute(Opcode::Cbit, Type::UD, &[lanes])
            }
            built_in::SubgroupId => {
                let index = of(self, built_in::LocalInvocationIndex)?;
                self.compute(Opcode::Shr, Type::UD, &[index, Operand::dword(simd.ilog2())])
            }
            built_in::NumSubgroups | built_in::NumEnqueuedSubgroups => {
                let [x, y, z] =
                    [0, 1, 2].map(|axis| self.built_in_lane(at, built_in::WorkgroupSize, axis));
                let plane = self.times(x?, y?);
                let all = self.times(plane, z?);
                let rounded = self.add(all, Operand::dword(simd - 1));
                self.compute(Opcode::Shr, Type::UD, &[rounded, Operand::dword(simd.ilog2())])
            }
            built_in::SubgroupEqMask..=built_in::SubgroupLtMask if axis > 0 => Operand::dword(0),
            built_in::SubgroupEqMask..=built_in::SubgroupLtMask => self.lane_mask(which),
            _ => return unsupported(at, format_args!("built-in variable {which}")),
        })
    }

    fn local_id(&mut self, axis: u32) -> Operand {
        let bytes = self.local_id_bytes();
        let address = 32 + axis * bytes;
        let known = self.local_ids[axis as usize];
        let ids = known.unwrap_or_else(|| self.fixed(address, bytes, Type::UW).with_stride(2));
        *self.local_ids[axis as usize].insert(ids)
    }

    /// `(id.z * size.y + id.y) * size.x + id.x`.
    fn linear(&mut self, at: Value, id: u32, size: u32) -> Selected<Operand> {
        (0..3).rev().try_fold(Operand::dword(0), |above, axis| {
            let (size, id) =
                (self.built_in_lane(at, size, axis)?, self.built_in_lane(at, id, axis)?);
            let start = self.times(above, size);
            Ok(self.add(start, id))
        })
    }

    /// The lanes that compare with each lane as a `Subgroup..Mask` says.
    pub(super) fn lane_mask(&mut self, which: u32) -> Operand {
        let (lanes, all) = (self.lane_indices(), self.all_lanes());
        let pattern = match which {
            built_in::SubgroupEqMask => 1,
            built_in::SubgroupGeMask | built_in::SubgroupLtMask => !0,
            _ => !1,
        };
        let shifted = self.compute(Opcode::Shl, Type::UD, &[Operand::dword(pattern), lanes]);
        let below = matches!(which, built_in::SubgroupLtMask | built_in::SubgroupLeMask);
        self.compute(Opcode::And, Type::UD, &[Operand { negate: below, ..shifted }, all])
    }
}

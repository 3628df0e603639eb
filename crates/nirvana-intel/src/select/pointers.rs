//! Variables and addresses.
//!
//! A pointer's first part is an offset, or the low half of an address. The second is the high
//! half; for a buffer, its binding table index; for a struct passed by value, one more than the
//! parameter's index; and otherwise 0.

use super::operand::{Operand, Parts};
use super::{Selected, Selector, unsupported};
use crate::kernel::{self, ArgumentKind};
use nirvana_eu::{Condition, Opcode, Type};
use nirvana_ir::spv::storage_class as class;
use nirvana_ir::{self as ir, Block, Modes, Op, TypeKind, Value};

/// The high half of a generic pointer into shared memory, which no real address has.
pub const SHARED_TAG: u32 = 0x4000_0000;
const MAX_SURFACES: usize = 240;
const MAX_SHARED_BYTES: u32 = 64 << 10;
/// What is left of scratch must be within reach of the messages that spill.
const MAX_PRIVATE_BYTES: u32 = 1 << 20;

impl Selector<'_> {
    pub(super) fn reserve_private_memory(&mut self, blocks: &[Block]) -> Selected {
        let (m, each) = (self.m, self.prepared.offsets.scratch_size.next_multiple_of(8));
        let operands = blocks.iter().flat_map(|&block| {
            m.insts(block)
                .flat_map(|inst| m.args(inst))
                .chain(m.edges(block).iter().flat_map(|edge| &m[edge.args]))
        });
        let Some(&variable) = { operands }
            .find(|&&value| m.op(value) == Op::Variable && Modes::LOCAL.contains(m.mode(value)))
        else {
            return Ok(());
        };
        if each.saturating_mul(self.simd()) > MAX_PRIVATE_BYTES {
            return unsupported(variable, "more than 1 MiB of private variables in a thread");
        }
        self.f.scratch_bytes = each * self.simd();
        let thread =
            self.compute(Opcode::And, Type::UD, &[Operand::header(5), Operand::dword(!0x3ff)]);
        let lanes = self.lane_indices();
        let lanes = self.compute(Opcode::Mov, Type::UD, &[lanes]);
        let own = self.multiply(lanes, Operand::dword(each));
        self.private_base = Some(self.compute(Opcode::Add, Type::UD, &[own, thread]));
        Ok(())
    }

    /// The index of the first of these surfaces in the binding table.
    pub(super) fn bind(
        &mut self,
        at: Value,
        surfaces: impl ExactSizeIterator<Item = kernel::Surface> + Clone,
    ) -> Selected<Operand> {
        let table = &mut self.kernel.surfaces;
        let index = table
            .iter()
            .position(|known| surfaces.clone().next() == Some(*known))
            .unwrap_or(table.len());
        if index + surfaces.len() > MAX_SURFACES {
            return unsupported(at, format_args!("more than {MAX_SURFACES} buffers"));
        } else if index == table.len() {
            table.extend(surfaces);
        }
        Ok(Operand::dword(index as u32))
    }

    /// How many descriptors a buffer's type stands for.
    fn descriptors(&self, at: Value, mut ty: ir::Type) -> Selected<u32> {
        let mut count = 1u32;
        while ty != self.m.types.without_arrays(ty) {
            let (Some(length), Some(element)) = (self.m.part_count(ty), self.m.types.part(ty, 0))
            else {
                return unsupported(at, "an array of buffers without a length");
            };
            (count, ty) = (count.saturating_mul(length), element);
        }
        Ok(count)
    }

    pub(super) fn add(&mut self, x: Operand, y: Operand) -> Operand {
        match (x.as_constant(), y.as_constant()) {
            (Some(x), Some(y)) => Operand::dword(x.wrapping_add(y) as u32),
            (Some(0), _) if y.ty.size() == 4 => y.typed(Type::UD),
            (_, Some(0)) if x.ty.size() == 4 => x.typed(Type::UD),
            _ => self.compute(Opcode::Add, Type::UD, &[x, y]),
        }
    }

    /// The two halves of an address, some bytes further on.
    fn add_far(&mut self, [low, high]: [Operand; 2], bytes: Operand) -> [Operand; 2] {
        if bytes.as_constant() == Some(0) {
            return [low, high];
        } else if self.has_64_bits() {
            let address = self.join(low, high);
            return self.compute(Opcode::Add, Type::UQ, &[address, bytes]).halves();
        }
        // The carry is found without the flag, which may hold a predicate.
        let sum = self.add(low, bytes);
        let either = self.compute(Opcode::Or, Type::UD, &[low, bytes]);
        let sum = if sum.as_constant().is_some() {
            self.compute(Opcode::Mov, Type::UD, &[sum])
        } else {
            sum
        };
        let lost = self.compute(Opcode::And, Type::UD, &[either, sum.negated()]);
        let carry = self.compute(Opcode::Shr, Type::UD, &[lost, Operand::dword(31)]);
        [sum, self.add(high, carry)]
    }

    pub(super) fn variable(&mut self, value: Value) -> Selected<Parts> {
        let (variable, offsets) = (self.m.variable(value), &self.prepared.offsets);
        let (offset, zero) = (offsets.of(value).map(Operand::dword), Operand::dword(0));
        let pointer = match (variable.mode, offset, self.private_base) {
            (Modes::UNIFORM | Modes::STORAGE_BUFFER, ..) => {
                let (set, binding) = (variable.set.unwrap_or(0), variable.binding.unwrap_or(0));
                let elements = 0..self.descriptors(value, variable.ty)?;
                [
                    zero,
                    self.bind(
                        value,
                        elements.map(|element| kernel::Surface::Binding { set, binding, element }),
                    )?,
                ]
            }
            (Modes::PUSH_CONSTANT | Modes::INPUT, ..) => [zero, zero],
            (Modes::SHARED, Some(offset), _) if offsets.shared_size <= MAX_SHARED_BYTES => {
                self.kernel.shared_bytes = offsets.shared_size;
                [offset, zero]
            }
            (Modes::SHARED, ..) => return unsupported(value, "more than 64 KiB of shared memory"),
            (Modes::FUNCTION | Modes::PRIVATE, Some(offset), Some(base)) => {
                [self.add(base, offset), zero]
            }
            (Modes::UNIFORM_CONSTANT, Some(offset), _) if variable.initializer.is_some() => {
                if self.kernel.constant_data.is_empty() {
                    self.kernel.constant_data.clone_from(&self.prepared.constant_data);
                }
                let data = self.argument(value, ArgumentKind::ConstantData, 8)?;
                self.add_far(data.halves(), offset)
            }
            (Modes::UNIFORM_CONSTANT, ..) => return unsupported(value, "images and samplers"),
            (Modes::GLOBAL, ..) => {
                return unsupported(value, "a module's own variables in global memory");
            }
            _ => return unsupported(value, "variables of this storage class"),
        };
        Ok(pointer[..].into())
    }

    pub(super) fn pointer(&mut self, value: Value) -> Selected<(u32, [Operand; 2])> {
        let parts = self.parts(value)?;
        Ok((
            self.m.types.storage_class(self.m.ty(value)).unwrap_or(class::Generic),
            [parts[0], parts[1]],
        ))
    }

    pub(super) fn advance(
        &mut self,
        storage: u32,
        [low, high]: [Operand; 2],
        bytes: Operand,
    ) -> [Operand; 2] {
        if is_far(storage) {
            self.add_far([low, high], bytes)
        } else {
            [self.add(low, bytes), high]
        }
    }

    pub(super) fn address(&mut self, inst: Value) -> Selected<Parts> {
        let (m, args) = (self.m, self.m.args(inst));
        let (storage, [low, high]) = self.pointer(args[0])?;
        let pointee = m.types.pointee(m.ty(args[0])).unwrap_or(ir::Type::VOID);
        let pointer = match (m.op(inst), &args[1..]) {
            (Op::ToGeneric, _) if storage == class::Workgroup => [low, Operand::dword(SHARED_TAG)],
            (Op::FromGeneric, _) if !m.types.storage_class(m.ty(inst)).is_some_and(is_far) => {
                [low, Operand::dword(0)]
            }
            (Op::ToGeneric | Op::FromGeneric, _) | (Op::Chain, []) => [low, high],
            (Op::ArrayLength, _) => {
                return self.array_length(inst, pointee, high).map(|length| [length][..].into());
            }
            (Op::PtrChain, &[offset]) => {
                let offset = self.low(offset)?;
                self.advance(storage, [low, high], offset)
            }
            (Op::Chain, &[lane]) if pointee.is_vector() => {
                let (lane, size) = (self.low(lane)?, self.size_in_memory(pointee.lane()));
                let bytes = lane.as_constant().map_or_else(
                    || self.multiply(lane, Operand::dword(size)),
                    |lane| Operand::dword((lane as u32).wrapping_mul(size)),
                );
                self.advance(storage, [low, high], bytes)
            }
            (Op::Chain, &[index]) if matches!(storage, class::Uniform | class::StorageBuffer) => {
                let (index, each) = (
                    self.low(index)?,
                    self.descriptors(inst, m.types.part(pointee, 0).unwrap_or(pointee))?,
                );
                let skipped = match index.as_constant() {
                    Some(index) => Operand::dword((index as u32).wrapping_mul(each)),
                    None => self.multiply(index, Operand::dword(each)),
                };
                [low, self.add(high, skipped)]
            }
            _ if storage == class::UniformConstant => {
                return unsupported(inst, "images and samplers");
            }
            _ => return unsupported(inst, "this kind of address"),
        };
        Ok(pointer[..].into())
    }

    fn array_length(
        &mut self,
        inst: Value,
        block: ir::Type,
        surface: Operand,
    ) -> Selected<Operand> {
        let (m, member) = (self.m, self.m[inst].imm as u32);
        let start = m
            .member_decoration(m.types.notes(block), member, ir::spv::decoration::Offset)
            .and_then(|words| words.first());
        let array = m.types.part(block, member).map(|array| m.types.kind(array));
        let (
            Some(surface),
            Some(&start),
            Some(&TypeKind::RuntimeArray { stride: stride @ 1.., .. }),
        ) = (surface.as_constant(), start, array)
        else {
            return unsupported(inst, "the length of a buffer that is chosen at run time");
        };
        let size = self.argument(inst, ArgumentKind::BufferSize { surface: surface as u8 }, 4)?;
        let bytes = if start == 0 {
            size
        } else {
            let size =
                self.choose(Condition::GreaterOrEqual, Type::UD, [size, Operand::dword(start)]);
            self.add(size, Operand::dword(start.wrapping_neg()))
        };
        let (opcode, by) = if stride.is_power_of_two() {
            (Opcode::Shr, stride.ilog2())
        } else {
            (Opcode::MathQuotient, stride)
        };
        Ok(self.compute(opcode, Type::UD, &[bytes, Operand::dword(by)]))
    }
}

/// Whether pointers of a storage class are 64-bit addresses.
pub fn is_far(storage: u32) -> bool {
    matches!(
        storage,
        class::CrossWorkgroup
            | class::PhysicalStorageBuffer
            | class::Generic
            | class::UniformConstant
    )
}

//! Variables and addresses.
//!
//! A pointer's first part is an offset, or the low half of an address. The second is the high
//! half; for a buffer, its binding table index; for a struct passed by value, one more than the
//! parameter's index; and otherwise 0.

use super::operand::{Operand, Parts};
use super::{Selected, Selector, unsupported};
use crate::kernel::{self, ArgumentKind};
use crate::prepare::merge::base_and_offset;
use nirvana_eu::{Condition, Opcode, Type};
use nirvana_ir::spv::storage_class as class;
use nirvana_ir::{self as ir, Modes, Op, TypeKind, Value};

/// The high half of a generic pointer into shared memory, which no real address has.
const SHARED_TAG: u32 = 0x4000_0000;
/// With 32-bit addresses, generic pointers into shared memory are those from here up.
const SHARED_WINDOW: u32 = 0xffff_0000;
/// Tells a kernel's pointer to the start of shared memory from null. Messages ignore it.
const NOT_NULL: u32 = 1 << 28;
const MAX_SURFACES: usize = 240;

impl Selector<'_> {
    fn is_narrow(&self) -> bool {
        self.kernel.address_bytes == 4
    }

    /// Whether pointers of a storage class are addresses, whose bounds nothing checks.
    pub(super) fn is_stateless(&self, storage: u32) -> bool {
        matches!(storage, class::CrossWorkgroup | class::PhysicalStorageBuffer | class::Generic)
            || storage == class::UniformConstant && self.m.header.is_kernel()
    }

    /// Whether they are addresses of 64 bits.
    pub(super) fn is_far(&self, storage: u32) -> bool {
        self.is_stateless(storage) && !self.is_narrow()
    }

    pub(super) fn address_argument(
        &mut self,
        at: Value,
        kind: ArgumentKind,
    ) -> Selected<[Operand; 2]> {
        let address = self.argument(at, kind, self.kernel.address_bytes)?;
        Ok(if self.is_narrow() { [address, Operand::dword(0)] } else { address.halves() })
    }

    pub(super) fn shared_pointer(&mut self, offset: Operand) -> [Operand; 2] {
        let mark = if self.m.header.is_kernel() { NOT_NULL } else { 0 };
        [self.add(offset, Operand::dword(mark)), Operand::dword(0)]
    }

    /// The comparison that holds where a generic pointer leads into shared memory.
    pub(super) fn shared_test(&self, [low, high]: [Operand; 2]) -> (Condition, [Operand; 2]) {
        if self.is_narrow() {
            return (Condition::GreaterOrEqual, [low, Operand::dword(SHARED_WINDOW)]);
        }
        (Condition::Equal, [high, Operand::dword(SHARED_TAG)])
    }

    /// The pointer into shared memory, from the low half of a generic one that leads there.
    pub(super) fn shared_offset(&mut self, low: Operand) -> Operand {
        let shift = if self.is_narrow() { NOT_NULL.wrapping_sub(SHARED_WINDOW) } else { 0 };
        self.add(low, Operand::dword(shift))
    }

    /// Converts between a generic pointer and one into shared memory. Null stays null.
    fn convert_shared(&mut self, inst: Value, low: Operand) -> [Operand; 2] {
        let zero = Operand::dword(0);
        let converted = match (self.m.op(inst), self.is_narrow()) {
            (Op::FromGeneric, _) => [self.shared_offset(low), zero],
            (_, true) => [self.add(low, Operand::dword(SHARED_WINDOW - NOT_NULL)), zero],
            (_, false) => [low, Operand::dword(SHARED_TAG)],
        };
        let (base, offset) = base_and_offset(self.m, self.m.arg(inst, 0));
        if offset.is_some() || self.m.op(base) == Op::Variable {
            return converted;
        }
        let is_set = self.compare(Condition::NotEqual, [low, zero]);
        converted.map(|half| {
            if half == low || half == zero {
                half
            } else {
                self.compute(Opcode::And, Type::UD, &[is_set, half])
            }
        })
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
        let (variable, zero) = (self.m.variable(value), Operand::dword(0));
        let offset = match variable.mode {
            Modes::UNIFORM_CONSTANT => self.prepared.constants.offset(self.m, value),
            Modes::GLOBAL => self.prepared.globals.offset(self.m, value),
            _ => self.frame.places.get(&value).copied(),
        };
        let pointer = match (variable.mode, offset.map(Operand::dword), self.private_base) {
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
            (Modes::SHARED, Some(offset), _) => self.shared_pointer(offset),
            (Modes::FUNCTION | Modes::PRIVATE, Some(offset), Some(base)) => {
                [self.add(base, offset), zero]
            }
            // It holds a handle, and any use of that is refused.
            (Modes::FUNCTION | Modes::PRIVATE, None, _) => [zero, zero],
            (Modes::UNIFORM_CONSTANT, Some(offset), _) if variable.initializer.is_some() => {
                if self.kernel.constant_data.is_empty() {
                    self.kernel.constant_data.clone_from(&self.prepared.constants.bytes);
                }
                if self.m.header.is_kernel() {
                    let start = self.address_argument(value, ArgumentKind::ConstantData)?;
                    self.advance(class::UniformConstant, start, offset)
                } else {
                    [offset, zero]
                }
            }
            (Modes::GLOBAL, Some(offset), _) => {
                if self.kernel.global_data.is_empty() {
                    self.kernel.global_data.clone_from(&self.prepared.globals.bytes);
                }
                let start = self.address_argument(value, ArgumentKind::GlobalData)?;
                self.advance(class::CrossWorkgroup, start, offset)
            }
            (Modes::UNIFORM_CONSTANT | Modes::GLOBAL, ..) => {
                self.part_count(value, self.m.types.without_arrays(variable.ty))?;
                return unsupported(value, "a variable of another module; link them first");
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
        if self.is_far(storage) {
            self.add_far([low, high], bytes)
        } else {
            [self.add(low, bytes), high]
        }
    }

    pub(super) fn address(&mut self, inst: Value) -> Selected<Parts> {
        let (m, args) = (self.m, self.m.args(inst));
        let (storage, [low, high]) = self.pointer(args[0])?;
        let pointee = m.types.pointee(m.ty(args[0])).unwrap_or(ir::Type::VOID);
        let to = m.types.storage_class(m.ty(inst)).unwrap_or(storage);
        let pointer = match (m.op(inst), &args[1..]) {
            (Op::ToGeneric | Op::FromGeneric, _) if [storage, to].contains(&class::Workgroup) => {
                self.convert_shared(inst, low)
            }
            (Op::FromGeneric, _) if !self.is_far(to) => [low, Operand::dword(0)],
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

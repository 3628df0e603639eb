//! What a thread does first: it sets its float controls, and finds its memory and parameters.

use super::message::Address;
use super::operand::{Operand, Parts};
use super::{Selected, Selector, unsupported};
use crate::kernel::ArgumentKind;
use nirvana_eu::send::{self, Operation};
use nirvana_eu::{Condition, File, Generation, Opcode, Options, Place, Type};
use nirvana_ir::spv::{built_in, execution_mode, memory_semantics, storage_class};
use nirvana_ir::{Block, Func, Value};

const MAX_SHARED_BYTES: u32 = 64 << 10;
/// Half of a thread's scratch space, which leaves the rest for spills.
const MAX_PRIVATE_BYTES: u32 = 1 << 20;

/// The bits of `cr0` that keep the subnormals of each width, which the hardware would flush.
const KEEP_SUBNORMALS: [(u32, u32); 3] = [(16, 1 << 10), (32, 1 << 7), (64, 1 << 6)];
const ROUND_TOWARD_ZERO: u32 = 3 << 4;

impl Selector<'_> {
    pub(super) fn start(&mut self, function: Func, blocks: &[Block]) -> Selected {
        let m = self.m;
        self.set_float_controls(function)?;
        self.reserve_private_memory()?;
        if self.frame.shared_bytes > MAX_SHARED_BYTES {
            return unsupported(Value::NONE, "more than 64 KiB of shared memory");
        } else if self.frame.clears_shared {
            self.clear_shared_memory()?;
        }
        for (index, &param) in (0..).zip(m.params(blocks[0])) {
            let parts = self.parameter(index, param)?;
            self.define(param, parts);
        }
        for &param in blocks[1..].iter().flat_map(|&block| m.params(block)) {
            let (ty, uniform) = (m.ty(param), !self.prepared.divergence.is_divergent(param));
            let parts = if self.is_native_wide(param) {
                self.fresh(uniform, Type::UQ).halves()[..].into()
            } else {
                (0..self.part_count(param, ty)?).map(|_| self.fresh(uniform, Type::UD)).collect()
            };
            self.define(param, parts);
        }
        Ok(())
    }

    pub(super) fn is_native_wide(&self, value: Value) -> bool {
        self.has_64_bits() && self.m.ty(value).is_scalar() && self.m.ty(value).bits() == 64
    }

    fn parameter(&mut self, index: u32, param: Value) -> Selected<Parts> {
        let ty = self.m.ty(param);
        Ok(match self.m.types.storage_class(ty) {
            // These are read only at constant offsets, each of which becomes an argument.
            Some(storage_class::Function) => {
                [Operand::dword(0), Operand::dword(index + 1)][..].into()
            }
            Some(storage_class::Workgroup) => {
                let offset = self.argument(param, ArgumentKind::SharedPointer { index }, 4)?;
                self.shared_pointer(offset)[..].into()
            }
            Some(_) => {
                self.address_argument(param, ArgumentKind::GlobalPointer { index })?[..].into()
            }
            None if ty.is_numeric() && !ty.is_bool() => {
                let whole = self.argument(
                    param,
                    ArgumentKind::Value { index, from: 0 },
                    ty.bits() / 8 * ty.lanes(),
                )?;
                let part = super::values::part_type(ty);
                (0..self.part_count(param, ty)?)
                    .map(|at| whole.piece(at * part.size(), part))
                    .collect()
            }
            None => {
                self.part_count(param, ty)?;
                return unsupported(param, "a parameter of this type");
            }
        })
    }

    fn set_float_controls(&mut self, function: Func) -> Selected {
        let widths = |wanted| {
            let modes = self.m[function].modes.iter().filter(move |mode| mode.mode == wanted);
            modes.flat_map(|mode| mode.literals.first().copied())
        };
        let has = |mode, width| widths(mode).any(|own| own == width);
        let mut bits = 0;
        for (width, bit) in KEEP_SUBNORMALS {
            let by_default =
                self.m.header.is_kernel() && !has(execution_mode::DenormFlushToZero, width);
            bits |= if by_default || has(execution_mode::DenormPreserve, width) { bit } else { 0 };
        }
        if widths(execution_mode::RoundingModeRTZ).next().is_some() {
            if widths(execution_mode::RoundingModeRTE).next().is_some() {
                return unsupported(Value::NONE, "rounding modes that differ between widths");
            }
            bits |= ROUND_TOWARD_ZERO;
        }
        if bits != 0 {
            let control = Operand::scalar(Place::register(File::Control, 0, 0), Type::UD);
            let switches = self.f.generation < Generation::Gen12;
            let set = self.emit(Opcode::Or, control, &[control, Operand::dword(bits)]);
            set.options.set(Options::SWITCH, switches);
        }
        Ok(())
    }

    fn reserve_private_memory(&mut self) -> Selected {
        if self.frame.private_bytes > MAX_PRIVATE_BYTES / self.simd() {
            return unsupported(Value::NONE, "more than 1 MiB of private variables in a thread");
        } else if !self.frame.has_private {
            return Ok(());
        }
        let each = self.frame.private_bytes.next_multiple_of(8);
        self.f.scratch_bytes = each * self.simd();
        let thread =
            self.compute(Opcode::And, Type::UD, &[Operand::header(5), Operand::dword(!0x3ff)]);
        let lanes = self.lane_indices();
        let lanes = self.compute(Opcode::Mov, Type::UD, &[lanes]);
        let own = self.multiply(lanes, Operand::dword(each));
        self.private_base = Some(self.compute(Opcode::Add, Type::UD, &[own, thread]));
        Ok(())
    }

    /// The invocations take the dwords in turn. In the last round, those left over take the last.
    fn clear_shared_memory(&mut self) -> Selected {
        let size = self.frame.shared_bytes.next_multiple_of(4);
        let invocations = self.kernel.workgroup_size.map_or(1, |size| size.iter().product::<u32>());
        let index = self.built_in_lane(Value::NONE, built_in::LocalInvocationIndex, 0)?;
        let first = self.compute(Opcode::Shl, Type::UD, &[index, Operand::dword(2)]);
        for start in (0..size).step_by(4 * invocations.max(1) as usize) {
            let at = self.add(first, Operand::dword(start));
            let at = self.choose(Condition::Less, Type::UD, [at, Operand::dword(size - 4)]);
            let address = Address::plain(at, send::Surface::SHARED);
            let write = |addressing, lanes| Operation::Untyped {
                write: true,
                addressing,
                lanes,
                components: 1,
            };
            self.send(address, &[Operand::dword(0)], (0, Type::UD), false, write);
        }
        if invocations > self.simd() {
            self.fence(memory_semantics::WorkgroupMemory);
            self.wait_for_workgroup();
        }
        Ok(())
    }
}

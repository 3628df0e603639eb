//! Instructions outside the opcode table: the common ones run, and the rest are refused.

use super::Active;
use super::convert::{integer, saturate};
use crate::error::fail;
use crate::lane::first_poison;
use crate::{Interpreter, Lane, Result};
use nirvana_ir::spv::{glsl, op, scope};
use nirvana_ir::{Generic, Number, Op, Scalar, Value};
use smallvec::SmallVec;

/// The table's operation for an older group instruction, whose operands are a scope, perhaps a
/// group operation, and then those of the table's.
fn scoped(opcode: u32) -> Option<Op> {
    Some(match opcode {
        op::GroupAll => Op::VoteAll,
        op::GroupAny => Op::VoteAny,
        op::GroupBroadcast => Op::Broadcast,
        op::GroupIAdd => Op::GroupIAdd,
        op::GroupFAdd => Op::GroupFAdd,
        op::GroupFMin => Op::GroupNMin,
        op::GroupUMin => Op::GroupUMin,
        op::GroupSMin => Op::GroupSMin,
        op::GroupFMax => Op::GroupNMax,
        op::GroupUMax => Op::GroupUMax,
        op::GroupSMax => Op::GroupSMax,
        _ => return None,
    })
}

/// The same for one that has no scope.
fn unscoped(opcode: u32) -> Option<Op> {
    Some(match opcode {
        op::SubgroupBallotKHR => Op::Ballot,
        op::SubgroupFirstInvocationKHR => Op::BroadcastFirst,
        op::SubgroupReadInvocationKHR | op::SubgroupShuffleINTEL => Op::LaneShuffle,
        op::SubgroupShuffleXorINTEL => Op::LaneXor,
        op::SubgroupAllKHR => Op::VoteAll,
        op::SubgroupAnyKHR => Op::VoteAny,
        op::SubgroupAllEqualKHR => Op::VoteEqual,
        _ => return None,
    })
}

impl Interpreter<'_> {
    /// Returns whether the subgroup must then wait for the rest of its workgroup.
    pub(super) fn generic(&mut self, inst: Value, active: Active) -> Result<bool> {
        let (module, args) = (self.module, self.module.args(inst));
        let generic = Generic::from_imm(module[inst].imm);
        let opcode = u32::from(generic.opcode);
        if let Some(op) = unscoped(opcode) {
            self.group_operation(op, 0, inst, args, active)?;
        } else if let Some(op) = scoped(opcode) {
            if self.scalar(args[0], active.first_seat).bits != scope::Subgroup.into() {
                fail!(Unsupported, "the interpreter runs this instruction only on a subgroup");
            }
            let first = 1 + usize::from(op.info().combines.is_some());
            self.group_operation(op, module[args[1]].imm, inst, &args[first..], active)?;
        } else {
            let set =
                generic.is_extended().then(|| &*module.header.imports[usize::from(generic.set)]);
            for seat in active.seats() {
                self.scratch.clear();
                let known = match set {
                    None => self.core(opcode, inst, seat)?,
                    Some("GLSL.std.450") => self.glsl(generic.number, inst, seat)?,
                    Some("OpenCL.std") => self.opencl(generic.number, inst, seat)?,
                    Some(other) => other.starts_with("NonSemantic."),
                };
                if !known {
                    fail!(Unsupported, "the interpreter does not run this instruction");
                }
                self.set(inst, seat);
            }
        }
        Ok(opcode == op::GroupWaitEvents)
    }

    /// Appends a scratch lane for each of the first operand's, from that lane of all operands.
    pub(super) fn map_lanes(
        &mut self,
        args: &[Value],
        seat: usize,
        meaning: impl Fn(&[Scalar]) -> Scalar,
    ) {
        for lane in 0..self.homes[args[0]].len as usize {
            let pick = |&arg| *self.read(arg, seat).get(lane).unwrap_or(&self.scalar(arg, seat));
            let lanes: SmallVec<[Lane; 4]> = args.iter().map(pick).collect();
            let number = |(lane, &arg): (&Lane, _)| lane.number(self.width(self.module.ty(arg)));
            let numbers: SmallVec<[Scalar; 4]> = lanes.iter().zip(args).map(number).collect();
            self.scratch.push(Lane::from(meaning(&numbers)).tainted(first_poison(&lanes)));
        }
    }

    /// Stores the second half of the scratch lanes through the last operand.
    pub(super) fn store_second_result(&mut self, inst: Value, seat: usize) -> Result<()> {
        let (args, half) = (self.module.args(inst), self.scratch.len() / 2);
        let pointer = args[args.len() - 1];
        self.scratch.rotate_left(half);
        self.store(self.scalar(pointer, seat), self.pointee(pointer), seat)?;
        self.scratch.rotate_left(half);
        Ok(())
    }

    /// Runs an operation of the table whose second result goes through a pointer.
    pub(super) fn through_pointer(&mut self, op: Op, inst: Value, seat: usize) -> Result<()> {
        let [x, pointer] = self.module.first_args(inst);
        self.across_lanes(op, &[x], self.pointee(pointer), seat);
        self.store_second_result(inst, seat)
    }

    fn glsl(&mut self, number: u32, inst: Value, seat: usize) -> Result<bool> {
        match number {
            glsl::Modf => self.through_pointer(Op::Modf, inst, seat)?,
            glsl::Frexp => self.through_pointer(Op::Frexp, inst, seat)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn core(&mut self, opcode: u32, inst: Value, seat: usize) -> Result<bool> {
        let (module, args) = (self.module, self.module.args(inst));
        let width = self.width(module.ty(inst));
        match opcode {
            op::Nop | op::GroupWaitEvents => {}
            op::BeginInvocationInterlockEXT | op::EndInvocationInterlockEXT => {}
            op::AssumeTrueKHR if self.scalar(args[0], seat).get() == Some(0) => {
                fail!(Undefined, "the assumption is false");
            }
            op::AssumeTrueKHR => {}
            op::ExpectKHR => self.append(args[0], seat),
            op::SatConvertSToU | op::SatConvertUToS => {
                let from_signed = opcode == op::SatConvertSToU;
                self.map_lanes(args, seat, |x| {
                    saturate(integer(x[0], from_signed), !from_signed, width)
                });
            }
            op::IsNormal => self.map_lanes(args, seat, |x| {
                let exponent = x[0] & x[0].float(f64::INFINITY);
                x[0].is_finite() & !exponent.is_zero()
            }),
            op::LessOrGreater => self.map_lanes(args, seat, |x| x[0].flt(x[1]) | x[1].flt(x[0])),
            op::VectorShuffle => {
                let sources = self.span(args[0], seat).chain(self.span(args[1], seat));
                for &pick in &args[2..] {
                    let source = sources.clone().nth(module[pick].imm as usize);
                    self.scratch.push(source.map_or(Lane::poisoned(inst), |at| self.lanes[at]));
                }
            }
            op::SDot | op::UDot | op::SUDot | op::SDotAccSat | op::UDotAccSat | op::SUDotAccSat => {
                self.integer_dot(opcode, inst, seat);
            }
            op::AtomicCompareExchangeWeak => {
                self.atomic(Op::AtomicCompareExchange, inst, self.scalar(args[0], seat), seat)?;
                self.fetch(inst, seat);
            }
            op::GroupAsyncCopy => self.async_copy(inst, seat)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn integer_dot(&mut self, opcode: u32, inst: Value, seat: usize) {
        let (args, width) = (self.module.args(inst), self.width(self.module.ty(inst)));
        let signed = !matches!(opcode, op::UDot | op::UDotAccSat);
        let factors = |arg: Value, signed: bool| -> SmallVec<[i128; 4]> {
            let (ty, whole) = (self.module.ty(arg), self.scalar(arg, seat).bits);
            if ty.is_scalar() {
                return (0..4)
                    .map(|at| integer(Scalar::new(whole >> (8 * at), 8), signed))
                    .collect();
            }
            self.read(arg, seat).iter().map(|x| integer(x.number(ty.bits()), signed)).collect()
        };
        let right = factors(args[1], matches!(opcode, op::SDot | op::SDotAccSat));
        let products =
            factors(args[0], signed).into_iter().zip(right).map(|(x, y)| x.wrapping_mul(y));
        let sum = products.fold(0, i128::wrapping_add);
        let result = if matches!(opcode, op::SDot | op::UDot | op::SUDot) {
            Scalar::new(sum as u64, width)
        } else {
            let addend = integer(self.scalar(args[2], seat).number(width), signed);
            saturate(sum.saturating_add(addend), signed, width)
        };
        let poison = args.iter().find_map(|&arg| first_poison(self.read(arg, seat)));
        self.scratch.push(Lane::from(result).tainted(poison));
    }

    /// The first invocation of the workgroup copies at once, and waiting is a barrier.
    fn async_copy(&mut self, inst: Value, seat: usize) -> Result<()> {
        let [_, to, from, count, stride] = self.module.first_args(inst);
        let size = self.layouts.of(self.pointee(to)).size;
        let count = self.defined(self.scalar(count, seat), "count")?;
        let stride = self.defined(self.scalar(stride, seat), "stride")?;
        for index in (0..count).take_while(|_| seat == 0 && size != 0) {
            let [to, from] = [to, from].map(|pointer| {
                let is_local = self.module.modes_behind(pointer) == nirvana_ir::Modes::SHARED;
                let step = i128::from(size) * i128::from(if is_local { 1 } else { stride.max(1) });
                self.moved(self.scalar(pointer, seat), step.saturating_mul(index.into()))
            });
            self.copy_bytes(to, from, size, seat)?;
        }
        self.scratch.push(Lane::default());
        Ok(())
    }
}

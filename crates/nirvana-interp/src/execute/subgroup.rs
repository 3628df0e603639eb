//! Operations between invocations: derivatives, votes, shuffles and reductions.

use super::Active;
use super::arithmetic::apply;
use crate::error::fail;
use crate::lane::first_poison;
use crate::{Interpreter, Lane, Result};
use nirvana_ir::spv::group_operation::{ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
use nirvana_ir::{Number, Op, Scalar, Value};

/// What an exclusive scan gives its first invocation.
fn identity(op: Op, width: u32) -> Scalar {
    let zero = Scalar::new(0, width);
    match op {
        Op::IMul => zero.int(1),
        Op::FMul => zero.float(1.0),
        Op::UMin | Op::IAnd | Op::And => zero.ones(),
        Op::SMin => !zero.sign_mask(),
        Op::SMax => zero.sign_mask(),
        Op::NMin => zero.float(f64::INFINITY),
        Op::NMax => zero.float(f64::NEG_INFINITY),
        _ => zero,
    }
}

/// The invocations whose values a group operation combines for one of them.
#[allow(non_upper_case_globals)]
fn combined(operation: u64, member: usize, cluster: u64) -> Result<u64> {
    let below = (1 << member) - 1;
    Ok(match operation as u32 {
        Reduce => u64::MAX,
        InclusiveScan => below | 1 << member,
        ExclusiveScan => below,
        ClusteredReduce if cluster.is_power_of_two() => {
            let cluster = cluster.min(64) as usize;
            u64::MAX >> (64 - cluster) << (member / cluster * cluster)
        }
        number => fail!(Unsupported, "the interpreter does not run group operation {number}"),
    })
}

impl Interpreter<'_> {
    /// The seats whose difference is a derivative, if the whole quad is there. `axis` is 1 for x
    /// and 2 for y.
    pub(super) fn quad_pair(
        active: Active,
        seat: usize,
        axis: usize,
        coarse: bool,
    ) -> Option<[usize; 2]> {
        let member = seat - active.first_seat;
        let from = active.first_seat + (member & !if coarse { 3 } else { axis });
        (active.mask >> (member & !3) & 15 == 15).then_some([from + axis, from])
    }

    pub(super) fn derivative(&mut self, inst: Value, active: Active) {
        use Op::*;
        let (op, x) = (self.module.op(inst), self.module.arg(inst, 0));
        let width = self.width(self.module.ty(inst));
        let coarse = self.options.device.coarse_derivatives
            && matches!(op, DdxCoarse | DdyCoarse | FwidthCoarse);
        for seat in active.seats() {
            for (lane, to) in self.span(inst, seat).enumerate() {
                let along = |axis| match Self::quad_pair(active, seat, axis, coarse) {
                    Some(pair) => apply(FSub, &pair.map(|at| self.read(x, at)[lane]), width),
                    None => Lane::poisoned(inst),
                };
                // As on Mali, the sign depends on the side of the quad.
                let unsigned = |axis| match (seat - active.first_seat) & axis {
                    0 => along(axis),
                    _ => apply(FNeg, &[along(axis)], width),
                };
                self.lanes[to] = match op {
                    Ddx | DdxFine | DdxCoarse => along(1),
                    Ddy | DdyFine | DdyCoarse => along(2),
                    DdxUnsigned => unsigned(1),
                    DdyUnsigned => unsigned(2),
                    _ => apply(FAdd, &[1, 2].map(|axis| apply(FAbs, &[along(axis)], width)), width),
                };
            }
        }
    }

    pub(super) fn across_subgroup(&mut self, inst: Value, active: Active) -> Result<()> {
        let (op, imm) = (self.module.op(inst), self.module[inst].imm);
        let args = self.module.args(inst).get(1..).unwrap_or(&[]);
        self.group_operation(op, imm, inst, args, active)
    }

    /// Runs a subgroup operation, given its operands after the scope.
    pub(super) fn group_operation(
        &mut self,
        op: Op,
        imm: u64,
        inst: Value,
        args: &[Value],
        active: Active,
    ) -> Result<()> {
        for member in active.members() {
            let seat = active.first_seat + member;
            self.scratch.clear();
            if let Some(combine) = op.info().combines {
                let cluster = args.get(1).map_or(0, |&size| self.scalar(size, seat).bits);
                let mask = active.mask & combined(imm, member, cluster)?;
                self.reduce(combine, args[0], Active { mask, ..active });
            } else if let Some(source) = self.source(op, args, member, active) {
                let present = source.get().filter(|&at| at < 64 && active.mask >> at & 1 == 1);
                self.append(args[0], present.map_or(seat, |at| active.first_seat + at as usize));
                if present.is_none() {
                    self.scratch.fill(Lane::poisoned(source.poison().unwrap_or(inst)));
                }
            } else {
                self.vote(op, imm, inst, args, member, active)?;
            }
            self.set(inst, seat);
        }
        Ok(())
    }

    fn reduce(&mut self, op: Op, x: Value, among: Active) {
        let width = self.width(self.module.ty(x));
        for lane in 0..self.homes[x].len as usize {
            let values = among.seats().map(|seat| self.read(x, seat)[lane]);
            let total = values.reduce(|x, y| apply(op, &[x, y], width));
            self.scratch.push(total.unwrap_or_else(|| identity(op, width).into()));
        }
    }

    /// For an operation that takes another invocation's value, which one's.
    fn source(&self, op: Op, args: &[Value], member: usize, active: Active) -> Option<Lane> {
        let operand = |at: usize| Some(self.scalar(*args.get(at)?, active.first_seat + member));
        let (given, own) = (operand(1).unwrap_or_default(), member as u64);
        let source = match op {
            Op::BroadcastFirst => active.mask.trailing_zeros().into(),
            Op::Broadcast | Op::LaneShuffle => given.bits,
            Op::LaneXor => own ^ given.bits,
            Op::LaneUp => own.checked_sub(given.bits).unwrap_or(u64::MAX),
            Op::LaneDown => own.saturating_add(given.bits),
            Op::LaneRotate => {
                let size = operand(2).map_or(self.options.subgroup_size.into(), |size| size.bits);
                let within = size.wrapping_sub(1);
                (own & !within) | (own.wrapping_add(given.bits) & within)
            }
            Op::QuadBroadcast | Op::QuadSwap if given.bits > 3 => u64::MAX,
            Op::QuadBroadcast => (own & !3) + given.bits,
            Op::QuadSwap => own ^ (given.bits + 1),
            _ => return None,
        };
        Some(Lane::from(source).tainted(given.poison()))
    }

    fn vote(
        &mut self,
        op: Op,
        imm: u64,
        inst: Value,
        args: &[Value],
        member: usize,
        active: Active,
    ) -> Result<()> {
        let seat = active.first_seat + member;
        let anyone = || active.seats().find_map(|seat| first_poison(self.read(args[0], seat)));
        let bit = |at: usize| (self.scalar(args[0], active.first_seat + at).bits & 1) << at;
        let ballot = || active.members().map(bit).sum::<u64>();
        let mask = || {
            let words = self.read(args[0], seat).iter().take(2);
            let mask = words.rfold(0, |all, word| all << 32 | word.bits);
            mask & u64::MAX >> (64 - self.options.subgroup_size)
        };
        let own = || args.iter().find_map(|&arg| first_poison(self.read(arg, seat)));
        let empty = || own().or((mask() == 0).then_some(inst));
        let (bits, poison): (u64, _) = match op {
            Op::IsHelper => (active.is_helper(seat).into(), None),
            Op::Elect => ((member as u32 == active.mask.trailing_zeros()).into(), None),
            Op::VoteAll => ((ballot() == active.mask).into(), anyone()),
            Op::VoteAny => ((ballot() != 0).into(), anyone()),
            Op::VoteEqual => {
                let ty = self.module.ty(args[0]);
                let equal = if ty.is_float() { Op::FEq } else { Op::IEq };
                let agrees = |other| {
                    let mut pairs = self.read(args[0], seat).iter().zip(self.read(args[0], other));
                    pairs.all(|(&x, &y)| apply(equal, &[x, y], self.width(ty)).bits == 1)
                };
                (active.seats().all(agrees).into(), anyone())
            }
            Op::Ballot => {
                let (words, poison) = ([ballot() & 0xffff_ffff, ballot() >> 32, 0, 0], anyone());
                self.scratch.extend(words.map(|word| Lane::from(word).tainted(poison)));
                return Ok(());
            }
            Op::InverseBallot => (mask() >> member & 1, own()),
            Op::BallotBit => {
                let index = self.scalar(args[1], seat).bits;
                let beyond = index >= self.options.subgroup_size.into();
                (mask() >> (index & 63) & 1, own().or(beyond.then_some(inst)))
            }
            Op::BallotCount => ((mask() & combined(imm, member, 0)?).count_ones().into(), own()),
            Op::BallotLsb => (mask().trailing_zeros().into(), empty()),
            Op::BallotMsb => (mask().checked_ilog2().unwrap_or(0).into(), empty()),
            _ => fail!(Unsupported, "the interpreter does not run this instruction"),
        };
        self.scratch.push(Lane::from(bits).tainted(poison));
        Ok(())
    }
}

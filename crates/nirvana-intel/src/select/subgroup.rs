//! Operations across the lanes of a thread, which is a subgroup.

use super::arithmetic::Kind;
use super::operand::{Base, Operand, Parts};
use super::{Selected, Selector, unsupported};
use crate::machine::Item;
use nirvana_eu::{Condition, File, Opcode, Options, Place, Region, Type};
use nirvana_ir::spv::{built_in, group_operation, scope};
use nirvana_ir::{Op, Value};

impl Selector<'_> {
    /// Each lane's index, as words, in all lanes.
    pub(super) fn lane_indices(&mut self) -> Operand {
        let (lanes, window) =
            (self.registers(self.simd().div_ceil(16)).typed(Type::UW).with_stride(2), self.window);
        self.window = (0, 8);
        self.emit_unmasked(Opcode::Mov, lanes, &[Operand::constant(0x7654_3210, Type::UV)]);
        for done in [8, 16].into_iter().filter(|&done| done < self.f.simd).collect::<Vec<_>>() {
            self.window = (0, done);
            self.emit_unmasked(
                Opcode::Add,
                lanes.advanced(2 * i32::from(done)),
                &[lanes, Operand::constant(done.into(), Type::UW)],
            );
        }
        self.window = window;
        lanes
    }

    /// A bit for each enabled lane in which a dword compares so with zero.
    fn ballot(&mut self, condition: Condition, mask: Operand) -> Operand {
        self.emit(Opcode::Mov, Self::flag_register(0), &[Operand::dword(0)]);
        self.set_flag(condition, [mask, Operand::dword(0)]);
        if let Some(Item::Op(test)) = self.f.items.last_mut() {
            test.inst.options -= Options::NO_MASK;
        }
        self.compute(Opcode::Mov, Type::UD, &[Self::flag_register(0)])
    }

    fn first_enabled_lane(&mut self) -> Operand {
        // Any unsigned number will do.
        let enabled = self.ballot(Condition::GreaterOrEqual, Operand::header(0));
        self.compute(Opcode::Fbl, Type::UD, &[enabled])
    }

    /// A value as one scalar, which is that of the first enabled lane.
    pub(super) fn first_enabled(&mut self, value: Operand) -> Operand {
        if value.is_uniform() {
            return value;
        }
        let lane = self.first_enabled_lane();
        self.shuffle(value, lane, false)
    }

    /// Each lane's copy of the value in another lane.
    fn shuffle(&mut self, value: Operand, lane: Operand, unmasked: bool) -> Operand {
        let last = self.simd() - 1;
        match lane.as_constant() {
            _ if value.is_uniform() => return value,
            Some(lane) => {
                return self
                    .compute(Opcode::Mov, Type::UD, &[value.lane(lane as u32 & last)])
                    .typed(value.ty);
            }
            None => {}
        }
        let table = self.fresh(false, Type::UD);
        self.emit_unmasked(Opcode::Mov, table, &[value]);
        table
            .register()
            .into_iter()
            .for_each(|register| self.f.storage[register.0 as usize].pinned = true);
        // Lanes that are off must have addresses too.
        let [within, bytes, result] = [(); 3].map(|()| self.fresh(lane.is_uniform(), Type::UD));
        self.emit_unmasked(Opcode::And, within, &[lane, Operand::dword(last)]);
        self.emit_unmasked(Opcode::Shl, bytes, &[within, Operand::dword(2)]);
        let step = |this: &mut Self| {
            let stride = if lane.is_uniform() { 0 } else { 2 };
            let addresses = Operand::new(
                Base::Physical(Place::register(File::Address, 0, 0)),
                stride,
                Type::UW,
            );
            let addresses = addresses.advanced(-i32::from(this.window.0) * i32::from(stride));
            this.emit_unmasked(
                Opcode::Add,
                addresses,
                &[bytes.typed(Type::UW), table.typed(Type::UW)],
            )
            .src[1] = Operand::constant(0, Type::UW).source(0);
            let read = this.emit(Opcode::Mov, result, &[table]);
            read.options |= if unmasked { Options::NO_MASK } else { Options::empty() };
            read.src[0].place = Place::Indirect { address: 0, offset: 0 };
            read.src[0].region = if lane.is_uniform() {
                Region::SCALAR
            } else {
                Region::new(Region::ADDRESS_PER_ROW, 1, 0)
            };
        };
        if lane.is_uniform() {
            step(self)
        } else {
            self.in_groups(16, step)
        }
        result.typed(value.ty)
    }

    pub(super) fn subgroup(&mut self, inst: Value) -> Selected<Parts> {
        let (m, op, args) = (self.m, self.m.op(inst), self.m.args(inst));
        if args.first().and_then(|&scope| m.as_const(scope)) != Some(scope::Subgroup.into()) {
            return unsupported(inst, format_args!("`{op}` beyond a subgroup"));
        }
        let zero = Operand::dword(0);
        let value = args.get(1).map_or(Ok([zero][..].into()), |&value| self.parts(value))?;
        let (all, first) = (self.all_lanes(), value[0]);
        let result = match op {
            Op::Elect => {
                let sources = [self.lane_indices(), self.first_enabled_lane()];
                self.compare(Condition::Equal, sources)
            }
            Op::VoteAny | Op::VoteAll => {
                let condition =
                    if op == Op::VoteAny { Condition::NotEqual } else { Condition::Equal };
                let lanes = self.ballot(condition, first);
                self.compare(condition, [lanes, zero])
            }
            Op::VoteEqual => self.vote_equal(args[1], &value)?,
            Op::Ballot => {
                return Ok([self.ballot(Condition::NotEqual, first), zero, zero, zero][..].into());
            }
            Op::InverseBallot | Op::BallotBit => {
                let index =
                    if op == Op::BallotBit { self.low(args[2])? } else { self.lane_indices() };
                let shifted = self.compute(Opcode::Shr, Type::UD, &[first, index]);
                let bit = self.compute(Opcode::And, Type::D, &[shifted, Operand::dword(1)]);
                self.compute(Opcode::Mov, Type::D, &[bit.negated()])
            }
            Op::BallotCount | Op::BallotLsb | Op::BallotMsb => {
                let counted = match m[inst].imm as u32 {
                    group_operation::InclusiveScan => self.lane_mask(built_in::SubgroupLeMask),
                    group_operation::ExclusiveScan => self.lane_mask(built_in::SubgroupLtMask),
                    _ => all,
                };
                let bits = self.compute(Opcode::And, Type::UD, &[first, counted]);
                let opcode = [Opcode::Cbit, Opcode::Fbl, Opcode::Lzd]
                    [usize::from(op != Op::BallotCount) + usize::from(op == Op::BallotMsb)];
                let found = self.compute(opcode, Type::UD, &[bits]);
                if op == Op::BallotMsb {
                    self.compute(Opcode::Xor, Type::UD, &[found, Operand::dword(31)])
                } else {
                    found
                }
            }
            _ if op.info().combines.is_some() => {
                return Ok(Self::split(self.scan(inst)?, m.ty(inst)));
            }
            _ => {
                let lane = self.source_lane(inst)?;
                return Ok(value.into_iter().map(|part| self.shuffle(part, lane, false)).collect());
            }
        };
        let mut parts = Parts::from_slice(&[result.typed(super::values::part_type(m.ty(inst)))]);
        parts.resize(self.part_count(inst, m.ty(inst))? as usize, zero);
        Ok(parts)
    }

    fn vote_equal(&mut self, value: Value, parts: &[Operand]) -> Selected<Operand> {
        let (ty, lane) = (self.m.ty(value), self.first_enabled_lane());
        let mut pairs: Vec<_> =
            parts.iter().map(|&part| [part, self.shuffle(part, lane, false)]).collect();
        if let (64, true, [low, high]) = (ty.bits(), ty.is_float(), &pairs[..]) {
            pairs = vec![[0, 1].map(|which| self.join(low[which], high[which]))];
        }
        let mut differs = Operand::dword(0);
        for pair in pairs {
            let as_compared = |x: Operand| {
                if ty.is_float() { x.typed(Kind::Float.of_bits(ty.bits())) } else { x }
            };
            let other = self.compare(Condition::NotEqual, pair.map(as_compared));
            differs = self.compute(Opcode::Or, Type::UD, &[other, differs]);
        }
        let lanes = self.ballot(Condition::NotEqual, differs);
        Ok(self.compare(Condition::Equal, [lanes, Operand::dword(0)]))
    }

    /// The lane that each lane of a shuffle reads.
    fn source_lane(&mut self, inst: Value) -> Selected<Operand> {
        let (op, args) = (self.m.op(inst), self.m.args(inst));
        let Some(&given) = args.get(2) else { return Ok(self.first_enabled_lane()) };
        let given = self.low(given)?;
        let own = match op {
            Op::Broadcast => return Ok(self.first_enabled(given)),
            Op::LaneShuffle => return Ok(given),
            _ => self.lane_indices(),
        };
        Ok(match op {
            Op::LaneXor => self.compute(Opcode::Xor, Type::UD, &[own, given]),
            Op::LaneUp => self
                .compute(Opcode::Add, Type::D, &[own, given.typed(Type::D).negated()])
                .typed(Type::UD),
            Op::LaneDown => self.add(own, given),
            Op::QuadSwap => {
                let mask = self.add(given, Operand::dword(1));
                self.compute(Opcode::Xor, Type::UD, &[own, mask])
            }
            Op::QuadBroadcast | Op::LaneRotate => {
                let cluster = args
                    .get(3)
                    .and_then(|&size| self.m.as_const(size))
                    .map_or(self.simd(), |size| size as u32);
                let (moved, within) = if op == Op::LaneRotate {
                    (self.add(own, given), cluster.wrapping_sub(1))
                } else {
                    (given, 3)
                };
                let inner = self.compute(Opcode::And, Type::UD, &[moved, Operand::dword(within)]);
                let outer = self.compute(Opcode::And, Type::UD, &[own, Operand::dword(!within)]);
                self.add(inner, outer)
            }
            _ => return unsupported(inst, format_args!("`{op}`")),
        })
    }

    /// Reductions and scans. Lanes that are off hold the identity, and all lanes take each step.
    fn scan(&mut self, inst: Value) -> Selected<Operand> {
        let (m, args, simd) = (self.m, self.m.args(inst), self.simd());
        let (operation, bits) = (m[inst].imm as u32, m.ty(inst).bits());
        let float =
            |value: f64| if bits == 64 { value.to_bits() } else { (value as f32).to_bits().into() };
        let (less, greater) = (Some(Condition::Less), Some(Condition::GreaterOrEqual));
        let (opcode, condition, kind, identity) = match m.op(inst).info().combines {
            Some(Op::IAdd) => (Opcode::Add, None, Kind::Unsigned, 0),
            Some(Op::IMul) => (Opcode::Mul, None, Kind::Unsigned, 1),
            Some(Op::FAdd) => (Opcode::Add, None, Kind::Float, 0),
            Some(Op::FMul) => (Opcode::Mul, None, Kind::Float, float(1.0)),
            Some(Op::UMin) => (Opcode::Sel, less, Kind::Unsigned, !0),
            Some(Op::UMax) => (Opcode::Sel, greater, Kind::Unsigned, 0),
            Some(Op::SMin) => (Opcode::Sel, less, Kind::Signed, 0x7fff_ffff),
            Some(Op::SMax) => (Opcode::Sel, greater, Kind::Signed, 0x8000_0000),
            Some(Op::NMin) => (Opcode::Sel, less, Kind::Float, float(f64::INFINITY)),
            Some(Op::NMax) => (Opcode::Sel, greater, Kind::Float, float(f64::NEG_INFINITY)),
            Some(Op::IAnd | Op::And) => (Opcode::And, None, Kind::Unsigned, !0),
            Some(Op::IOr | Op::Or) => (Opcode::Or, None, Kind::Unsigned, 0),
            _ => (Opcode::Xor, None, Kind::Unsigned, 0),
        };
        if operation > group_operation::ClusteredReduce {
            return unsupported(inst, format_args!("`{}` over a partition", m.op(inst)));
        }
        let (ty, value) = (kind.of_bits(bits.max(32)), self.plain(args[1], kind)?);
        let step = ty.size();
        let identity = Operand::constant(identity & ty.immediate_mask(), ty);
        // Room for the identity lies before the lanes, so that a step needs no test.
        let padded = |this: &mut Self| {
            let below = this.registers(simd * step / 16).typed(ty).with_stride(step as u8);
            this.emit_unmasked(Opcode::Mov, below, &[identity]);
            below.advanced((step * simd) as i32)
        };
        let mut lanes = padded(self);
        self.emit_unmasked(Opcode::Mov, lanes, &[identity]);
        self.emit(Opcode::Mov, lanes, &[value]);
        let cluster =
            args.get(2).and_then(|&size| m.as_const(size)).map(|size| simd.min(size as u32));
        for distance in (0..cluster.unwrap_or(simd).max(1).ilog2()).map(|round| 1 << round) {
            let start = self.f.items.len();
            let other = if cluster.is_some() {
                let (own, partner) = (self.lane_indices(), self.fresh(false, Type::UD));
                self.emit_unmasked(Opcode::Xor, partner, &[own, Operand::dword(distance)]);
                let parts = Self::split(lanes, nirvana_ir::Type::uint(8 * step));
                match parts.iter().map(|&part| self.shuffle(part, partner, true)).collect::<Parts>()
                    [..]
                {
                    [low, high] => self.join(low, high),
                    ref only => only[0],
                }
                .typed(ty)
            } else {
                lanes.advanced(-((step * distance) as i32))
            };
            let next = padded(self);
            if opcode == Opcode::Mul && kind != Kind::Float {
                let product = self.multiply(lanes, other);
                self.emit(Opcode::Mov, next, &[product]);
            } else {
                self.emit(opcode, next, &[lanes, other]).condition = condition;
            }
            for item in &mut self.f.items[start..] {
                if let Item::Op(op) = item {
                    op.inst.options |= Options::NO_MASK;
                }
            }
            lanes = next;
        }
        let result = match operation {
            group_operation::Reduce => lanes.lane(simd - 1),
            group_operation::ExclusiveScan => lanes.advanced(-(step as i32)),
            _ => lanes,
        };
        Ok(self.compute(
            Opcode::Mov,
            if bits == 16 && kind == Kind::Float { Type::HF } else { ty },
            &[result],
        ))
    }
}

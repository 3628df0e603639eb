//! Integer and boolean arithmetic.

use super::arithmetic::Kind::{self, Signed, Unsigned};
use super::operand::{Base, Operand};
use super::{Selected, Selector, unsupported};
use nirvana_eu::{Condition, File, Opcode, Options, Place, Type};
use nirvana_ir::{Op, Value};

impl Selector<'_> {
    pub(super) fn integer(&mut self, inst: Value) -> Selected<Operand> {
        let (m, op, args) = (self.m, self.m.op(inst), self.m.args(inst));
        let bits = m.ty(inst).bits().max(32);
        let (opcode, kind) = match op {
            Op::IAdd | Op::ISub => {
                let (x, y) = (self.modified(args[0], Signed)?, self.modified(args[1], Signed)?);
                return Ok(self.compute(
                    Opcode::Add,
                    Signed.of_bits(bits),
                    &[x, if op == Op::ISub { y.negated() } else { y }],
                ));
            }
            Op::INeg | Op::IAbs => {
                let x = self.plain(args[0], Signed)?;
                let x = if op == Op::INeg { x.negated() } else { Operand { abs: true, ..x } };
                return Ok(self.compute(Opcode::Mov, Signed.of_bits(bits), &[x]));
            }
            Op::IAnd | Op::And | Op::IOr | Op::Or | Op::IXor | Op::Xor | Op::Xnor => {
                return self.logic(inst);
            }
            Op::IMul | Op::UMulHigh | Op::SMulHigh | Op::UMulWide | Op::SMulWide => {
                return self.product(inst);
            }
            Op::UMin | Op::UMax | Op::SMin | Op::SMax => {
                let kind = if matches!(op, Op::UMin | Op::UMax) { Unsigned } else { Signed };
                let condition = if matches!(op, Op::UMin | Op::SMin) {
                    Condition::Less
                } else {
                    Condition::GreaterOrEqual
                };
                let sources = [self.plain(args[0], kind)?, self.plain(args[1], kind)?];
                return Ok(self.choose(condition, kind.of_bits(bits), sources));
            }
            Op::Shl | Op::UShr | Op::SShr => {
                let (opcode, kind) =
                    [(Opcode::Shl, Unsigned), (Opcode::Shr, Unsigned), (Opcode::Asr, Signed)]
                        [usize::from(op != Op::Shl) + usize::from(op == Op::SShr)];
                let sources = [self.plain(args[0], kind)?, self.low(args[1])?];
                return Ok(self.compute(opcode, kind.of_bits(bits), &sources));
            }
            Op::INot | Op::Not => (Opcode::Not, Unsigned),
            Op::UAddSat => (Opcode::Add, Unsigned),
            Op::SAddSat => (Opcode::Add, Signed),
            _ if m.ty(args[0]).bits() != 32 => {
                return unsupported(inst, format_args!("`{op}` of {} bits", m.ty(args[0]).bits()));
            }
            Op::ExtractU8
            | Op::ExtractU16
            | Op::ExtractI8
            | Op::ExtractI16
            | Op::BitFieldUExtract
            | Op::BitFieldSExtract => return self.field(inst),
            Op::UDiv => (Opcode::MathQuotient, Unsigned),
            Op::SDiv => (Opcode::MathQuotient, Signed),
            Op::UMod => (Opcode::MathRemainder, Unsigned),
            Op::SRem => (Opcode::MathRemainder, Signed),
            Op::URHAdd => (Opcode::Avg, Unsigned),
            Op::SRHAdd => (Opcode::Avg, Signed),
            Op::Rotl => (Opcode::Rol, Unsigned),
            Op::Rotr => (Opcode::Ror, Unsigned),
            Op::Clz => (Opcode::Lzd, Unsigned),
            Op::FindLsb => (Opcode::Fbl, Unsigned),
            Op::BitCount => (Opcode::Cbit, Unsigned),
            Op::BitReverse => (Opcode::Bfrev, Unsigned),
            _ => return unsupported(inst, format_args!("`{op}`")),
        };
        let sources =
            args.iter().map(|&arg| self.plain(arg, kind)).collect::<Selected<super::Parts>>()?;
        let result = self.fresh_for(&sources, kind.of_bits(bits));
        self.emit(opcode, result, &sources).options.set(Options::SATURATE, opcode == Opcode::Add);
        Ok(result)
    }

    /// With complements folded into source modifiers.
    fn logic(&mut self, inst: Value) -> Selected<Operand> {
        let (op, bits) = (self.m.op(inst), self.m.ty(inst).bits().max(32));
        let mut sources = [Operand::dword(0); 2];
        for (index, &arg) in self.m.args(inst).iter().enumerate() {
            let inner = self.operand_of(arg, Op::INot).or(self.operand_of(arg, Op::Not));
            let source = self.scalar(inner.unwrap_or(arg))?;
            sources[index] =
                match (inner.is_some() != (op == Op::Xnor && index == 0), source.as_constant()) {
                    (true, Some(bits)) => Operand::constant(!bits, source.ty),
                    (negate, _) => Operand { negate, ..source },
                };
        }
        let opcode = match op {
            Op::IAnd | Op::And => Opcode::And,
            Op::IOr | Op::Or => Opcode::Or,
            _ => Opcode::Xor,
        };
        Ok(self.compute(opcode, Unsigned.of_bits(bits), &sources))
    }

    /// The low dword of a product.
    pub(super) fn multiply(&mut self, x: Operand, y: Operand) -> Operand {
        let (x, y) =
            if x.as_constant().is_some() || x.ty.size() < y.ty.size() { (y, x) } else { (x, y) };
        let y = match y.as_constant().filter(|_| y.ty.size() == 4).map(|bits| bits as i32) {
            Some(0..=0xffff) => y.typed(Type::UW),
            Some(-0x8000..0) => y.typed(Type::W),
            _ => y,
        };
        if y.ty.size() < 4 || self.has_64_bits() {
            return self.compute(Opcode::Mul, Type::UD, &[x, y]);
        }
        // The chips without 64 bits multiply only by a word.
        let [low, high] =
            [0, 2].map(|byte| self.compute(Opcode::Mul, Type::UD, &[x, y.piece(byte, Type::UW)]));
        let upper = low.piece(2, Type::UW);
        self.emit(Opcode::Add, upper, &[upper, high.typed(Type::UW)]);
        low
    }

    fn product(&mut self, inst: Value) -> Selected<Operand> {
        let (op, [x, y]) = (self.m.op(inst), self.m.first_args(inst));
        let kind = if matches!(op, Op::SMulHigh | Op::SMulWide) { Signed } else { Unsigned };
        let (x, y) = (self.plain(x, kind)?, self.plain(y, kind)?);
        let (x, y) = if x.as_constant().is_some() { (y, x) } else { (x, y) };
        match (op, x.ty.size()) {
            (Op::IMul, ..=4) => Ok(self.multiply(x, y)),
            (Op::UMulWide | Op::SMulWide, ..4) => {
                Ok(self.compute(Opcode::Mul, kind.of_bits(32), &[x, y]))
            }
            (Op::UMulWide | Op::SMulWide, 4) if self.has_64_bits() => {
                Ok(self.compute(Opcode::Mul, kind.of_bits(64), &[x, y]))
            }
            (Op::UMulHigh | Op::SMulHigh, 4) => Ok(self.multiply_high(x, y, kind)),
            (_, size) => unsupported(inst, format_args!("`{op}` of {} bits", 8 * size)),
        }
    }

    fn multiply_high(&mut self, x: Operand, y: Operand, kind: Kind) -> Operand {
        // Legalisation must not put anything between the two, so these are in registers already.
        let [x, y] = [x, y].map(|factor| {
            if factor.stride > 4 { self.compute(Opcode::Mov, factor.ty, &[factor]) } else { factor }
        });
        let uniform = x.is_uniform() && y.is_uniform();
        let result = self.fresh(uniform, kind.of_bits(32));
        // `mach` finds the accumulator's element at its destination's offset in a register.
        if let Some(register) = result.register() {
            self.f.storage[register.0 as usize].align = 32;
        }
        // The accumulator holds the products of eight channels.
        let mut step = |this: &mut Self| {
            let accumulator = Operand::new(
                Base::Physical(Place::register(File::Accumulator, 0, 0)),
                result.stride,
                result.ty,
            );
            let accumulator =
                accumulator.advanced(-i32::from(this.window.0) * i32::from(result.stride));
            this.emit(Opcode::Mul, accumulator, &[x, y.piece(0, Type::UW)]);
            this.emit(Opcode::Mach, result, &[x, y]).options |= Options::ACC_WRITE;
        };
        if uniform {
            step(self)
        } else {
            self.in_groups(8, &mut step)
        }
        result
    }

    fn field(&mut self, inst: Value) -> Selected<Operand> {
        let (op, args) = (self.m.op(inst), self.m.args(inst));
        let kind = if matches!(op, Op::ExtractI8 | Op::ExtractI16 | Op::BitFieldSExtract) {
            Signed
        } else {
            Unsigned
        };
        let (x, position, ty) = (self.plain(args[0], kind)?, self.low(args[1])?, kind.of_bits(32));
        let (width, offset) = if let Some(&count) = args.get(2) {
            (self.low(count)?, position)
        } else {
            let bits = if matches!(op, Op::ExtractU8 | Op::ExtractI8) { 8 } else { 16 };
            if let Some(index) = position.as_constant() {
                return Ok(self.compute(
                    Opcode::Mov,
                    ty,
                    &[x.piece(index as u32 % (32 / bits) * (bits / 8), kind.of_bits(bits))],
                ));
            }
            (Operand::dword(bits), self.multiply(position, Operand::dword(bits)))
        };
        let [width, offset] = [width, offset].map(|n| {
            if n.ty.size() < 4 { self.compute(Opcode::Mov, ty, &[n]) } else { n.typed(ty) }
        });
        let extracted = self.compute(Opcode::Bfe, ty, &[width, offset, x]);
        if width.as_constant().is_some_and(|width| width < 32) {
            return Ok(extracted);
        }
        // The hardware takes the width modulo 32.
        let is_whole = self.compare(Condition::Equal, [width, Operand::constant(32, ty)]);
        let whole = self.compute(Opcode::And, ty, &[is_whole, x]);
        Ok(self.compute(Opcode::Or, ty, &[extracted, whole]))
    }
}

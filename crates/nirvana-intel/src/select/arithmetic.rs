//! Float arithmetic and conversions, and the operands that all arithmetic shares.

use super::operand::{Operand, Parts};
use super::{Selected, Selector, unsupported};
use nirvana_eu::{Condition, Opcode, Options, Type};
use nirvana_ir::{self as ir, Handle, Op, Value};

/// How an operation reads or writes its bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
}

impl Kind {
    pub fn of_bits(self, bits: u32) -> Type {
        let by_size = match self {
            Self::Unsigned => [Type::UB, Type::UW, Type::UD, Type::UQ],
            Self::Signed => [Type::B, Type::W, Type::D, Type::Q],
            Self::Float => [Type::HF, Type::HF, Type::F, Type::DF],
        };
        by_size[if bits < 8 { 2 } else { bits.ilog2() as usize - 3 }]
    }
}

impl Selector<'_> {
    /// The operand of `value` if that is an `op` of this block, whose registers still hold it.
    pub(super) fn operand_of(&self, value: Value, op: Op) -> Option<Value> {
        (self.m.op(value) == op && self.m[value].block() == self.block)
            .then(|| self.m.arg(value, 0))
    }

    pub(super) fn is_used_once(&self, value: Value) -> bool {
        self.prepared.uses[value.index()] == 1
    }

    pub(super) fn plain(&mut self, value: Value, kind: Kind) -> Selected<Operand> {
        Ok(self.scalar(value)?.typed(kind.of_bits(self.m.ty(value).bits())))
    }

    /// With any negation and absolute value folded into source modifiers.
    pub(super) fn modified(&mut self, value: Value, kind: Kind) -> Selected<Operand> {
        let (negation, absolute) =
            if kind == Kind::Float { (Op::FNeg, Op::FAbs) } else { (Op::INeg, Op::Alias) };
        let negated = self.operand_of(value, negation);
        let inner = negated.unwrap_or(value);
        let magnitude = self.operand_of(inner, absolute).filter(|&x| self.m.as_const(x).is_none());
        let operand =
            Operand { abs: magnitude.is_some(), ..self.plain(magnitude.unwrap_or(inner), kind)? };
        Ok(if negated.is_some() { operand.negated() } else { operand })
    }

    pub(super) fn arithmetic(&mut self, inst: Value) -> Selected<Parts> {
        let (m, op, ty) = (self.m, self.m.op(inst), self.m.ty(inst));
        let Some(&first) = m.args(inst).first() else {
            return unsupported(inst, format_args!("`{op}`"));
        };
        let result = match op {
            Op::PackHalf2x16 => {
                let (floats, packed) = (self.parts(first)?, Type::UD);
                let packed = self.fresh(floats.iter().all(|float| float.is_uniform()), packed);
                for (half, float) in (0..).zip(floats) {
                    self.emit(
                        Opcode::Mov,
                        packed.piece(2 * half, Type::HF),
                        &[float.typed(Type::F)],
                    );
                }
                packed
            }
            Op::UnpackHalf2x16 => {
                let packed = self.scalar(first)?;
                return Ok([0, 2].map(|byte| {
                    self.compute(Opcode::Mov, Type::F, &[packed.piece(byte, Type::HF)])
                        .typed(Type::UD)
                })[..]
                    .into());
            }
            Op::U2U | Op::S2S => return self.resize(inst),
            Op::F2F | Op::U2F | Op::S2F | Op::F2U | Op::F2S => self.conversion(inst)?,
            _ if ty.is_bool() && !m.ty(first).is_bool() => self.comparison(inst)?,
            _ if ty.is_float() => self.float(inst)?,
            _ => self.integer(inst)?,
        };
        Ok(Self::split(result, ty))
    }

    fn resize(&mut self, inst: Value) -> Selected<Parts> {
        let (source, ty) = (self.m.arg(inst, 0), self.m.ty(inst));
        let from = self.m.ty(source).bits();
        let kind = if self.m.op(inst) == Op::S2S { Kind::Signed } else { Kind::Unsigned };
        if ty.bits() == from {
            return self.parts(source);
        }
        let low = self.low(source)?.typed(kind.of_bits(from.min(32)));
        if ty.bits() < from {
            return Ok(Self::split(low, ty));
        } else if ty.bits() == 64 && kind == Kind::Signed && self.has_64_bits() {
            let wide = self.convert(low, Type::Q);
            return Ok(Self::split(wide, ty));
        }
        let low = if from < 32 { self.compute(Opcode::Mov, kind.of_bits(32), &[low]) } else { low };
        let high = match kind {
            _ if ty.bits() < 64 => return Ok(Self::split(low, ty)),
            Kind::Signed => self.compute(Opcode::Asr, Type::D, &[low, Operand::dword(31)]),
            _ => Operand::dword(0),
        };
        Ok([low, high].map(|half| half.typed(Type::UD))[..].into())
    }

    fn conversion(&mut self, inst: Value) -> Selected<Operand> {
        let (source, bits) = (self.m.arg(inst, 0), self.m.ty(inst).bits());
        let (from, to) = match self.m.op(inst) {
            Op::U2F => (self.plain(source, Kind::Unsigned)?, Kind::Float.of_bits(bits)),
            Op::S2F => (self.plain(source, Kind::Signed)?, Kind::Float.of_bits(bits)),
            Op::F2U => (self.modified(source, Kind::Float)?, Kind::Unsigned.of_bits(bits.max(32))),
            Op::F2S => (self.modified(source, Kind::Float)?, Kind::Signed.of_bits(bits.max(32))),
            _ => (self.modified(source, Kind::Float)?, Kind::Float.of_bits(bits)),
        };
        Ok(self.convert(from, to))
    }

    /// A converting move, by way of a dword where the hardware has no direct one.
    fn convert(&mut self, from: Operand, to: Type) -> Operand {
        match (from.ty, to) {
            (Type::UB | Type::B, _) if to.size() == 8 => {
                let dword = self.compute(Opcode::Mov, Type::D, &[from]);
                self.convert(dword, to)
            }
            (Type::HF, wide) | (wide, Type::HF) if wide.size() == 8 => {
                let single = self.convert(from, Type::F);
                self.convert(single, to)
            }
            _ => {
                // The result of narrowing steps as its source does.
                let result = self
                    .fresh(from.is_uniform(), if from.ty.size() == 8 { from.ty } else { to })
                    .typed(to);
                self.emit(Opcode::Mov, result, &[from]);
                result
            }
        }
    }

    fn float(&mut self, inst: Value) -> Selected<Operand> {
        let (m, op) = (self.m, self.m.op(inst));
        let ty = Kind::Float.of_bits(m.ty(inst).bits());
        if matches!(op, Op::FClamp | Op::NClamp) {
            return self.clamp(inst, ty);
        }
        let mut x: Parts = m
            .args(inst)
            .iter()
            .map(|&arg| self.modified(arg, Kind::Float))
            .collect::<Selected<_>>()?;
        let opcode = match op {
            // The sign bit alone changes, even of a subnormal or a NaN.
            Op::FNeg | Op::FAbs if ty != Type::DF => {
                let (bits, sign) = (self.scalar(m.arg(inst, 0))?, 1 << (8 * ty.size() - 1));
                let (opcode, mask) =
                    if op == Op::FNeg { (Opcode::Xor, sign) } else { (Opcode::And, !sign) };
                return Ok(self.compute(opcode, Type::UD, &[bits, Operand::dword(mask)]));
            }
            Op::FNeg => return Ok(self.compute(Opcode::Mov, ty, &[x[0].negated()])),
            Op::FAbs => {
                return Ok(self.compute(
                    Opcode::Mov,
                    ty,
                    &[Operand { abs: true, negate: false, ..x[0] }],
                ));
            }
            Op::FAdd | Op::FSub | Op::FMul => {
                x[1] = if op == Op::FSub { x[1].negated() } else { x[1] };
                self.mix_in_half(inst, &mut x)?;
                return Ok(self.compute(
                    if op == Op::FMul { Opcode::Mul } else { Opcode::Add },
                    ty,
                    &x,
                ));
            }
            Op::FMin | Op::NMin => return Ok(self.choose(Condition::Less, ty, [x[0], x[1]])),
            Op::FMax | Op::NMax => {
                return Ok(self.choose(Condition::GreaterOrEqual, ty, [x[0], x[1]]));
            }
            Op::Fma | Op::Mad => {
                x.rotate_right(1);
                Opcode::Mad
            }
            _ if ty == Type::DF => {
                return unsupported(inst, format_args!("`{op}` of 64-bit floats"));
            }
            Op::QuantizeF16 => return Ok(self.quantize(x[0])),
            Op::Floor => Opcode::Rndd,
            Op::Ceil => Opcode::Rndu,
            Op::Trunc => Opcode::Rndz,
            Op::RoundEven => Opcode::Rnde,
            Op::Fract => Opcode::Frc,
            Op::Sqrt => Opcode::MathSqrt,
            Op::Rsqrt => Opcode::MathRsqrt,
            Op::NativeRecip | Op::FDiv => Opcode::MathInv,
            Op::Exp2 => Opcode::MathExp,
            Op::Log2 => Opcode::MathLog,
            Op::Sin => Opcode::MathSin,
            Op::Cos => Opcode::MathCos,
            _ => return unsupported(inst, format_args!("`{op}`")),
        };
        // Halves lie a dword apart, which these instructions cannot read on every generation.
        let wide = if ty == Type::HF { Type::F } else { ty };
        x.iter_mut()
            .filter(|_| ty != wide)
            .for_each(|x| *x = self.compute(Opcode::Mov, wide, &[*x]));
        let mut result = self.compute(opcode, wide, &x[usize::from(op == Op::FDiv)..]);
        if op == Op::FDiv && x[0].as_constant() != Some(1f32.to_bits().into()) {
            result = self.compute(Opcode::Mul, wide, &[result, x[0]]);
        }
        Ok(if ty == wide { result } else { self.compute(Opcode::Mov, ty, &[result]) })
    }

    /// Reads one source as the half that it was widened from, where that needs no splitting.
    fn mix_in_half(&mut self, inst: Value, sources: &mut [Operand]) -> Selected {
        let narrow = self.simd() == 8 || sources.iter().all(|source| source.is_uniform());
        for (index, &arg) in
            self.m.args(inst).iter().enumerate().filter(|_| narrow && sources[0].ty == Type::F)
        {
            if let Some(half) = self
                .operand_of(arg, Op::F2F)
                .filter(|&half| self.m.ty(half) == ir::Type::F16 && self.is_used_once(arg))
            {
                let half = self.plain(half, Kind::Float)?;
                let negate = index == 1 && self.m.op(inst) == Op::FSub;
                let other = sources[1 - index];
                sources.copy_from_slice(&[if negate { half.negated() } else { half }, other]);
                break;
            }
        }
        Ok(())
    }

    /// The first source if it compares so with the second, and otherwise the second.
    pub(super) fn choose(
        &mut self,
        condition: Condition,
        ty: Type,
        sources: [Operand; 2],
    ) -> Operand {
        let result = self.fresh_for(&sources, ty);
        self.emit(Opcode::Sel, result, &sources).condition = Some(condition);
        result
    }

    fn clamp(&mut self, inst: Value, ty: Type) -> Selected<Operand> {
        let [x, low, high] = self.m.first_args(inst);
        let (value, low, high) = (
            self.modified(x, Kind::Float)?,
            self.modified(low, Kind::Float)?,
            self.modified(high, Kind::Float)?,
        );
        if ty != Type::F
            || low.as_constant() != Some(0)
            || high.as_constant() != Some(1f32.to_bits().into())
        {
            let raised = self.choose(Condition::GreaterOrEqual, ty, [value, low]);
            return Ok(self.choose(Condition::Less, ty, [raised, high]));
        }
        let is_arithmetic = matches!(
            self.m.op(x),
            Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Fma | Op::Mad | Op::Sqrt | Op::Exp2
        );
        let result = if is_arithmetic
            && self.is_used_once(x)
            && self.just_defined(value).is_some_and(|last| last.dst.ty == ty)
        {
            value
        } else {
            self.compute(Opcode::Mov, ty, &[value])
        };
        self.just_defined(result).into_iter().for_each(|last| last.options |= Options::SATURATE);
        Ok(result)
    }

    fn quantize(&mut self, x: Operand) -> Operand {
        let half = self.compute(Opcode::Mov, Type::HF, &[x]);
        let rounded = self.compute(Opcode::Mov, Type::F, &[half]);
        let least_normal = Operand::constant(2f32.powi(-14).to_bits().into(), Type::F);
        let is_tiny =
            self.compare(Condition::Less, [Operand { abs: true, ..rounded }, least_normal]);
        let dropped = self.compute(Opcode::Shr, Type::UD, &[is_tiny, Operand::dword(1)]);
        self.compute(Opcode::And, Type::UD, &[rounded.typed(Type::UD), dropped.negated()])
    }
}

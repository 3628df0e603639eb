//! What each operation computes in one channel.

use super::Cause;
use super::float::{self, Controls, Real, Rounding};
use super::value::{Value, low_bytes};
use crate::isa::{Condition, Generation, Instruction, Opcode, Options, Source, Type};
use std::cmp::Ordering;

/// A source after its modifiers, or a result before it takes the destination's type.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i128),
    Float(Real),
}

impl Number {
    pub fn of(bits: u64, ty: Type, controls: Controls) -> Self {
        if ty.is_float() {
            Self::Float(float::decode(controls.flush(bits, ty), ty).into())
        } else {
            Self::Integer(extend(bits, ty))
        }
    }

    pub fn modified(self, source: &Source, opcode: Opcode) -> Self {
        match self {
            _ if !source.has_modifier() => self,
            Self::Integer(x) if opcode.is_logic() => {
                Self::Integer(if source.negate { !x } else { x })
            }
            Self::Integer(x) => {
                let x = if source.abs { x.abs() } else { x };
                Self::Integer(if source.negate { -x } else { x })
            }
            Self::Float(Real { nearest: x, .. }) => {
                let x = if source.abs { x.abs() } else { x };
                Self::Float(Real::from(if source.negate { -x } else { x }))
            }
        }
    }

    /// A float is cut toward zero, and NaN becomes 0.
    pub fn integer(self) -> i128 {
        match self {
            Self::Integer(x) => x,
            Self::Float(x) => x.nearest as i128,
        }
    }

    fn real(self) -> Real {
        match self {
            Self::Integer(x) => Real::from_integer(x),
            Self::Float(x) => x,
        }
    }

    pub fn satisfies(self, condition: Condition, other: Self) -> Result<bool, Cause> {
        let order = match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Some(a.cmp(&b)),
            _ => self.real().nearest.partial_cmp(&other.real().nearest),
        };
        Ok(match condition {
            Condition::Equal => order.is_some_and(Ordering::is_eq),
            Condition::NotEqual => !order.is_some_and(Ordering::is_eq),
            Condition::Greater => order.is_some_and(Ordering::is_gt),
            Condition::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
            Condition::Less => order.is_some_and(Ordering::is_lt),
            Condition::LessOrEqual => order.is_some_and(Ordering::is_le),
            Condition::Unordered => order.is_none(),
            Condition::Overflow => return Cause::not_modelled("the overflow condition"),
        })
    }

    pub fn is_nan(self) -> bool {
        matches!(self, Self::Float(x) if x.nearest.is_nan())
    }

    /// Whether `sel` with a condition takes this and not the other: a number wins over a NaN, and
    /// -0 is below +0.
    pub fn wins(self, condition: Condition, other: Self) -> Result<bool, Cause> {
        match (self, other) {
            _ if other.is_nan() => Ok(true),
            (Self::Float(a), Self::Float(b)) if a.nearest == 0.0 && b.nearest == 0.0 => {
                let sign = |x: Real| Self::Float(x.nearest.signum().into());
                sign(a).satisfies(condition, sign(b))
            }
            _ => self.satisfies(condition, other),
        }
    }

    pub fn to_bits(self, ty: Type, saturate: bool, controls: Controls) -> u64 {
        if ty.is_float() {
            let real = match self.real() {
                real if !saturate || real.nearest > 0.0 && real.nearest < 1.0 => real,
                real => Real::from(if real.nearest >= 1.0 { 1.0 } else { 0.0 }),
            };
            return controls.flush(real.encode(ty, controls.rounding()), ty);
        }
        let mask = low_bytes(ty.size() as usize);
        let highest = i128::from(if ty.is_signed_integer() { mask >> 1 } else { mask });
        let lowest = if ty.is_signed_integer() { !highest } else { 0 };
        let clamps = saturate || matches!(self, Self::Float(_));
        (if clamps { self.integer().clamp(lowest, highest) } else { self.integer() }) as u64 & mask
    }
}

pub fn extend(bits: u64, ty: Type) -> i128 {
    let unused = 64 - 8 * ty.size();
    if ty.is_signed_integer() {
        ((bits << unused) as i64 >> unused).into()
    } else {
        (bits << unused >> unused).into()
    }
}

/// The result, and what goes to the accumulator with `AccWrEn`.
pub fn integer(
    instruction: &Instruction,
    generation: Generation,
    [a, b, c]: [i128; 3],
    accumulator: i128,
) -> Result<(i128, i128), Cause> {
    let first = instruction.src[0].ty;
    let count = shift_count(instruction, b);
    let result = match instruction.opcode {
        Opcode::Not => !a,
        Opcode::And => a & b,
        Opcode::Or => a | b,
        Opcode::Xor => a ^ b,
        Opcode::Shl => a << count,
        Opcode::Shr => (a & i128::from(low_bytes(first.size().max(4) as usize))) >> count,
        Opcode::Asr => a >> count,
        Opcode::Rol | Opcode::Ror => {
            let (bits, mask) = (8 * first.size(), i128::from(low_bytes(first.size() as usize)));
            let left = (if instruction.opcode == Opcode::Rol { b } else { -b }) as u32 % bits;
            ((a & mask) << left | (a & mask) >> (bits - left)) & mask
        }
        Opcode::Add => a + b,
        Opcode::Avg => (a + b + 1) >> 1,
        Opcode::Mul => a.wrapping_mul(b),
        Opcode::Mad => a.wrapping_add(b.wrapping_mul(c)),
        Opcode::Mac => accumulator.wrapping_add(a.wrapping_mul(b)),
        Opcode::Mach => {
            // The `mul` before it has left the product with the low word of source 1.
            let product = accumulator.wrapping_add(a.wrapping_mul(b & !0xffff));
            let low = generation >= Generation::Gen11 && !instruction.has(Options::ACC_WRITE);
            return Ok((if low { product } else { product >> 32 }, product));
        }
        Opcode::Addc => return Ok((a + b, (a + b) >> 32 & 1)),
        Opcode::Subb => return Ok((a - b, (a < b).into())),
        Opcode::Bfrev => (a as u32).reverse_bits().into(),
        Opcode::Cbit => (a as u32).count_ones().into(),
        Opcode::Lzd => (a as u32).leading_zeros().into(),
        Opcode::Fbl => if a as u32 == 0 { u32::MAX } else { (a as u32).trailing_zeros() }.into(),
        Opcode::Fbh => {
            let bits = if a < 0 { !a } else { a } as u32;
            if bits == 0 { u32::MAX } else { bits.leading_zeros() }.into()
        }
        Opcode::Bfe => {
            let (width, shifted) =
                (a as u32 & 31, extend(c as u64, instruction.dst.ty) >> (b & 31));
            let field = shifted & ((1 << width) - 1);
            let negative =
                instruction.dst.ty.is_signed_integer() && width > 0 && field >> (width - 1) != 0;
            field - (i128::from(negative) << width)
        }
        Opcode::Bfi1 => ((1 << (a & 31)) - 1) << (b & 31),
        Opcode::Bfi2 => b << (a as u32).trailing_zeros() & a | c & !a,
        Opcode::Dp4a => {
            let byte = |x: i128, source: usize, index: u32| {
                let ty =
                    if instruction.src[source].ty.is_signed_integer() { Type::B } else { Type::UB };
                extend((x >> (8 * index)) as u64, ty)
            };
            a + (0..4).map(|index| byte(b, 1, index) * byte(c, 2, index)).sum::<i128>()
        }
        Opcode::MathQuotient => a.checked_div(b).unwrap_or(match first.is_signed_integer() {
            true if a < 0 => i32::MIN.into(),
            true => i32::MAX.into(),
            false => u32::MAX.into(),
        }),
        Opcode::MathRemainder => a.checked_rem(b).unwrap_or(-1),
        opcode => return Cause::not_modelled(format_args!("`{opcode}` on integers")),
    };
    Ok((result, result))
}

fn shift_count(instruction: &Instruction, count: i128) -> u32 {
    count as u32
        & if instruction.src[0].ty.size().max(instruction.dst.ty.size()) == 8 { 63 } else { 31 }
}

pub fn float(
    opcode: Opcode,
    sources: [Number; 3],
    accumulator: f64,
    rounding: Rounding,
) -> Result<Real, Cause> {
    let [a, b, c] = sources.map(|source| source.real().nearest);
    let fused = |a, b, c| Real::fused(a, b, c, rounding);
    let result = match opcode {
        Opcode::Add => fused(a, 1.0, b),
        Opcode::Mul => fused(a, b, 0f64.copysign(a * b)),
        Opcode::Mad | Opcode::Madm => fused(b, c, a),
        Opcode::Mac => fused(a, b, accumulator),
        Opcode::Lrp => fused(a, b, (1.0 - a) * c),
        Opcode::Frc => fused(a, 1.0, -a.floor()),
        Opcode::Rndd => a.floor().into(),
        Opcode::Rndu => a.ceil().into(),
        Opcode::Rnde => a.round_ties_even().into(),
        Opcode::Rndz => a.trunc().into(),
        Opcode::MathInv => Real::quotient(1.0, a),
        Opcode::MathFdiv | Opcode::MathInvMacro => Real::quotient(a, b),
        Opcode::MathLog => a.log2().into(),
        Opcode::MathExp => a.exp2().into(),
        // The early-out result of `rsqtm` is the root itself, since it ends the whole sequence.
        Opcode::MathSqrt | Opcode::MathRsqrtMacro => a.sqrt().into(),
        Opcode::MathRsqrt => a.sqrt().recip().into(),
        Opcode::MathSin => a.sin().into(),
        Opcode::MathCos => a.cos().into(),
        Opcode::MathPow => a.abs().powf(b).into(),
        _ => return Cause::not_modelled(format_args!("`{opcode}` on floats")),
    };
    // The sign of a NaN that the host makes differs from host to host.
    let fresh_nan = result.nearest.is_nan() && !sources.iter().any(|source| source.is_nan());
    Ok(if fresh_nan { f64::NAN.into() } else { result })
}

/// Which bits of an integer result are undefined, given sources of which some are.
pub fn undefined_bits(instruction: &Instruction, values: [Value; 3], numbers: [i128; 3]) -> u64 {
    let upward = |bits: u64| bits | bits.wrapping_neg();
    let [a, b, c] = [0, 1, 2].map(|index| {
        let source = &instruction.src[index];
        let bits = extend(values[index].undefined, source.ty) as u64;
        match source.has_modifier() && !instruction.opcode.is_logic() {
            true if source.abs && bits != 0 => u64::MAX,
            true => upward(bits),
            false => bits,
        }
    });
    let (x, y) = (numbers[0] as u64, numbers[1] as u64);
    match instruction.opcode {
        Opcode::Not | Opcode::Xor => a | b,
        Opcode::And => (a | b) & (a | x) & (b | y),
        Opcode::Or => (a | b) & (a | !x) & (b | !y),
        Opcode::Shl if b == 0 => a << shift_count(instruction, numbers[1]),
        Opcode::Shr | Opcode::Asr if b == 0 => {
            (a as i64 >> shift_count(instruction, numbers[1])) as u64
        }
        Opcode::Add | Opcode::Mul | Opcode::Mad => upward(a | b | c),
        _ => u64::MAX,
    }
}

//! The bits of numbers in 32-bit words, without a `bitcast` of any narrow type.

use crate::lower::emit::{Term, Terms};
use crate::lower::int64::Pair;
use crate::target::Features;
use nirvana_ir::{Op, Type};

const HALVES: Type = Type::F16.with_lanes(2);
pub const SINGLES: Type = Type::F32.with_lanes(2);

/// Knows how to reach the bits of a 16-bit float, which depends on what the module has left.
#[derive(Clone, Copy)]
pub struct Words {
    pub remove: Features,
}

/// The bits of a scalar or of a device address.
pub fn width(ty: Type) -> u32 {
    if ty.is_numeric() { ty.bits() } else { 64 }
}

impl Words {
    fn has_halves(self, at: Term) -> bool {
        !self.remove.removes_arithmetic(Type::F16) && at.module().header.can_compute(Type::F16)
    }

    /// One word, zero-extended, or two for 64 bits.
    pub fn of_scalar(self, x: Term) -> Terms {
        let word = match x.ty() {
            ty if width(ty) == 64 => return Terms::from_slice(&Pair::of(x).halves()),
            Type::F16 if self.has_halves(x) => {
                x.construct(HALVES, [x, x.float(0.0)]).cast(Type::U32)
            }
            Type::F16 => {
                let x = x.convert(Op::F2F, Type::F32);
                x.emit(Op::PackHalf2x16, Type::U32, &[x.construct(SINGLES, [x, x.float(0.0)])], 0)
            }
            _ => x.resize(Type::U32, false),
        };
        Terms::from_slice(&[word])
    }

    /// The scalar in the lowest bits of one or two words.
    pub fn scalar<'e>(self, words: &[Term<'e>], ty: Type) -> Term<'e> {
        let low = words[0];
        match ty {
            _ if width(ty) == 64 => Pair { low, high: words[1] }.join(ty),
            Type::F16 if self.has_halves(low) => low.cast(HALVES).part(0),
            Type::F16 => {
                low.emit(Op::UnpackHalf2x16, SINGLES, &[low], 0).part(0).convert(Op::F2F, ty)
            }
            _ => low.resize(ty, ty.is_signed()),
        }
    }

    /// A `bitcast` between scalars and vectors, by way of words.
    pub fn reinterpret(self, x: Term, to: Type) -> Term {
        let mut words = Terms::new();
        for (lane, scalar) in (0..).zip(x.parts()) {
            let (own, shift) = (self.of_scalar(scalar), lane * width(x.ty()) % 32);
            match words.last_mut() {
                Some(last) if shift != 0 => *last = *last | (own[0] << shift),
                _ => words.extend(own),
            }
        }
        let lane = |lane: u32| {
            let (at, shift) = ((lane * width(to) / 32) as usize, lane * width(to) % 32);
            match shift {
                0 => self.scalar(&words[at..], to.lane()),
                _ => self.scalar(&[words[at] >> shift], to.lane()),
            }
        };
        if to.is_numeric() { x.construct(to, (0..to.lanes()).map(lane)) } else { lane(0) }
    }
}

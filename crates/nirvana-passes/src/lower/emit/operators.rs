//! Operators and methods on terms. An operator follows the type of its left side; `>>` is unsigned.

use super::Term;
use nirvana_ir::Op;

/// A term, or a number that takes the type of the term beside it.
pub trait Operand<'e> {
    fn beside(self, other: Term<'e>) -> Term<'e>;
}

impl<'e> Operand<'e> for Term<'e> {
    fn beside(self, _: Term<'e>) -> Term<'e> {
        self
    }
}

impl<'e> Operand<'e> for u32 {
    fn beside(self, other: Term<'e>) -> Term<'e> {
        other.int(self.into())
    }
}

impl<'e> Operand<'e> for f64 {
    fn beside(self, other: Term<'e>) -> Term<'e> {
        other.float(self)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $integer:ident $other:ident;)*) => {$(
        impl<'e, Right: Operand<'e>> std::ops::$operator<Right> for Term<'e> {
            type Output = Self;

            fn $method(self, right: Right) -> Self {
                let op = if self.ty().is_int() { Op::$integer } else { Op::$other };
                Self::apply(op, &[self, right.beside(self)])
            }
        }
    )*};
}

operators! {
    Add add IAdd FAdd;
    Sub sub ISub FSub;
    Mul mul IMul FMul;
    Div div UDiv FDiv;
    BitAnd bitand IAnd And;
    BitOr bitor IOr Or;
    BitXor bitxor IXor Xor;
    Shl shl Shl Shl;
    Shr shr UShr UShr;
}

impl std::ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::apply(if self.ty().is_int() { Op::INeg } else { Op::FNeg }, &[self])
    }
}

impl std::ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        Self::apply(if self.ty().is_int() { Op::INot } else { Op::Not }, &[self])
    }
}

macro_rules! methods {
    ($($method:ident $op:ident ($($arg:ident)*),)*) => {
        impl<'e> Term<'e> {$(
            pub fn $method(self $(, $arg: impl Operand<'e>)*) -> Self {
                Self::apply(Op::$op, &[self $(, $arg.beside(self))*])
            }
        )*}
    };
}

#[rustfmt::skip]
methods! {
    ieq IEq (y), ine INe (y), ult ULt (y), slt SLt (y),
    umin UMin (y), umax UMax (y), smin SMin (y), smax SMax (y),
    sshr SShr (count), umul_high UMulHigh (y), smul_high SMulHigh (y),
    find_umsb FindUMsb (), find_lsb FindLsb (), clz Clz (), bit_reverse BitReverse (),
    feq FEq (y), flt FLt (y), fge FGe (y), is_nan IsNan (), is_inf IsInf (),
    fabs FAbs (), fmin FMin (y), fmax FMax (y), nmin NMin (y), nmax NMax (y),
    floor Floor (), ceil Ceil (), trunc Trunc (), round_even RoundEven (), copysign CopySign (y),
    sqrt Sqrt (), rsqrt Rsqrt (), exp Exp (), exp2 Exp2 (), log Log (), log2 Log2 (),
    sin Sin (), cos Cos (), atan2 Atan2 (x),
}

impl<'e> Term<'e> {
    /// `yes` where this boolean is true, else `no`.
    pub fn select(self, yes: Self, no: impl Operand<'e>) -> Self {
        Self::apply(Op::Select, &[self, yes, no.beside(yes)])
    }

    /// This boolean as 1 or 0, in the type of the integer `like`.
    pub fn count(self, like: Self) -> Self {
        self.select(like.int(1), 0)
    }

    /// This number, negated where a boolean is true.
    pub fn negate_if(self, negative: Self) -> Self {
        negative.select(-self, self)
    }

    /// An integer with only its highest bit set, in this one's type.
    pub fn sign_mask(self) -> Self {
        self.int(1 << (self.bits() - 1))
    }

    /// All ones if this integer is negative, else zero.
    pub fn sign_fill(self) -> Self {
        self.sshr(self.bits() - 1)
    }

    /// The sum of the products of the lanes.
    pub fn dot(self, y: Self) -> Self {
        if self.ty().is_scalar() { self * y } else { Self::apply(Op::Dot, &[self, y]) }
    }

    /// A float vector times a scalar.
    pub fn scale(self, factor: Self) -> Self {
        if self.ty().is_scalar() { self * factor } else { Self::apply(Op::Scale, &[self, factor]) }
    }

    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        terms.into_iter().reduce(|x, y| x + y).expect("a sum has terms")
    }
}

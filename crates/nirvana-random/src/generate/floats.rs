//! Float expressions.
//!
//! Unless the program may round, each expression counts its digits and stays far within its type's
//! precision. What leaves an expression is first tamed: made a whole number from -7 to 7.

use super::{Features, Form, Generator, composites, provided, values};
use nirvana_ir::{Class, Op, Props, Scalar, Type, TypeKind, Value, Values};

/// A float, with how many binary digits it may have before and after the point.
#[derive(Clone, Copy)]
pub struct Float {
    value: Value,
    whole: u32,
    fraction: u32,
}

impl Float {
    fn tame(value: Value) -> Self {
        Self { value, whole: 3, fraction: 0 }
    }
}

const FORMS: &[Form<Float>] = &[
    (20, |g, ty| g.additive(ty, &[Op::FAdd, Op::FSub])),
    (6, |g, ty| g.additive(ty, &[Op::FMin, Op::FMax, Op::NMin, Op::NMax, Op::Step])),
    (10, |g, ty| {
        g.additive(
            ty,
            &[Op::FNeg, Op::FNeg, Op::FAbs, Op::Floor, Op::Ceil, Op::Trunc, Op::FSign, Op::Fract],
        )
    }),
    (20, Generator::product),
    (6, Generator::scaled),
    (3, Generator::dot),
    (3, Generator::matrix_product),
    (14, Generator::rounded),
    (8, Generator::derivative),
    (6, |g, ty| {
        let from = g.type_like(ty, |ty| ty.is_int() || ty.is_float()).filter(|&from| from != ty)?;
        let x = g.value(from);
        Some(Float::tame(if from.is_int() { g.float_from(x, ty) } else { g.build().f2f(x, ty) }))
    }),
    (25, |g, ty| {
        let composite = if ty.is_scalar() { &[] } else { composites::FORMS };
        Some(Float::tame(g.choose(&[composite, values::ANY_TYPE], ty)))
    }),
];

impl Generator {
    fn may_round(&self) -> bool {
        self.has(Features::ROUNDING)
    }

    pub fn float_bits(&mut self, width: u32) -> u64 {
        let specials = [-0.0, 0.5, 0.1, -2.5, 1e-7, 1e-40, 3e38, 65504.0, f64::INFINITY, f64::NAN];
        let value = match self.rng.u32(..3) {
            0 if self.may_round() => self.pick(&specials),
            0 => self.rng.i32(-7..=7).into(),
            _ => self.pick(&[0.0, 0.0, 1.0, 1.0, -1.0, 2.0]),
        };
        Scalar::from_f64(value, width).bits()
    }

    fn with_float(&mut self, op: Op, x: Value, constant: f64) -> Value {
        let constant = self.module.const_float(self.ty(x), constant);
        self.apply(op, &[x, constant])
    }

    pub fn float_from(&mut self, integer: Value, ty: Type) -> Value {
        let op = self.pick(&[Op::U2F, Op::S2F]);
        let integer = match op {
            _ if self.may_round() && self.ty(integer).bits() == ty.bits() && self.rng.bool() => {
                return self.build().bitcast(integer, ty);
            }
            _ if self.may_round() => integer,
            Op::U2F => self.with(Op::IAnd, integer, 7),
            _ => self.with(Op::SRem, integer, 8),
        };
        self.build().apply_as(op, ty, &[integer])
    }

    fn tamed(&mut self, x: Float) -> Value {
        if self.may_round() {
            return x.value;
        }
        let whole = if x.fraction == 0 { x.value } else { self.apply(Op::Floor, &[x.value]) };
        if x.whole + x.fraction.min(1) <= 3 {
            whole
        } else if self.one_in(3) {
            self.clamped(whole, 7.0)
        } else {
            self.with_float(Op::FMod, whole, 8.0)
        }
    }

    fn clamped(&mut self, x: Value, limit: f64) -> Value {
        let [low, high] =
            [-limit, limit].map(|bound| self.module.const_float(self.module.ty(x), bound));
        self.apply(
            if self.may_round() || self.is_kernel() { Op::NClamp } else { Op::FClamp },
            &[x, low, high],
        )
    }

    /// An operand short enough that a product of two, and a few sums of those, are exact.
    fn operand(&mut self, ty: Type) -> Float {
        if self.is_at_leaf() {
            let leaf = self.leaf(ty);
            self.values.push(leaf);
            return Float::tame(leaf);
        }
        let x = self.deeper(|g| g.choose(&[FORMS], ty));
        let limit = if ty.bits() == 16 { 4 } else { 9 };
        if x.whole + x.fraction <= limit { x } else { Float::tame(self.tamed(x)) }
    }

    pub fn float(&mut self, ty: Type) -> Value {
        let x = self.deeper(|g| g.choose(&[FORMS], ty));
        self.tamed(x)
    }

    /// An operation that adds at most one digit.
    fn additive(&mut self, ty: Type, ops: &[Op]) -> Option<Float> {
        let op = Some(self.pick(ops)).filter(|&op| self.can_encode(op))?;
        // These may give either operand for a NaN.
        provided(!(self.may_round() && matches!(op, Op::FMin | Op::FMax)))?;
        let operands: Vec<Float> = op.info().operands().iter().map(|_| self.operand(ty)).collect();
        let value = self.apply(op, &operands.iter().map(|x| x.value).collect::<Values>());
        let most = |digits: fn(&Float) -> u32| operands.iter().map(digits).max().unwrap_or(0);
        let grows = matches!(op, Op::FAdd | Op::FSub | Op::Floor | Op::Ceil);
        Some(Float {
            value,
            whole: most(|x| x.whole) + u32::from(grows),
            fraction: most(|x| x.fraction),
        })
    }

    fn product(&mut self, ty: Type) -> Option<Float> {
        let op = self.pick(&[Op::FMul, Op::FMul, Op::FMul, Op::Scale, Op::Fma, Op::Mix]);
        provided((op != Op::Scale || ty.is_vector()) && (op != Op::Mix || ty.bits() > 16))?;
        let (x, y) = (self.operand(ty), self.operand(if op == Op::Scale { ty.lane() } else { ty }));
        let mut args = vec![x.value, y.value];
        args.extend(matches!(op, Op::Fma | Op::Mix).then(|| self.value(ty)));
        let whole = x.whole + y.whole + u32::from(args.len() == 3);
        Some(Float { value: self.apply(op, &args), whole, fraction: x.fraction + y.fraction })
    }

    fn scaled(&mut self, ty: Type) -> Option<Float> {
        let (op, by) = self.pick(&[
            (Op::FMul, 0.5),
            (Op::FDiv, 2.0),
            (Op::FDiv, -2.0),
            (Op::FDiv, 1.0),
            (Op::FDiv, -1.0),
        ]);
        let x = self.operand(ty);
        Some(Float { value: self.with_float(op, x.value, by), fraction: x.fraction + 1, ..x })
    }

    fn dot(&mut self, ty: Type) -> Option<Float> {
        provided(ty.is_scalar() && self.has(Features::VECTORS))?;
        let vector = ty.with_lanes(self.rng.u32(2..=4));
        let (x, y) = (self.operand(vector), self.value(vector));
        Some(Float { value: self.apply(Op::Dot, &[x.value, y]), whole: x.whole + 5, ..x })
    }

    fn matrix_product(&mut self, ty: Type) -> Option<Float> {
        provided(ty.is_vector() && self.has(Features::AGGREGATES) && !self.is_kernel())?;
        let other = ty.with_lanes(self.rng.u32(2..=3));
        let (op, column, row) =
            self.pick(&[(Op::MatrixTimesVector, ty, other), (Op::VectorTimesMatrix, other, ty)]);
        let matrix = self.module.types.intern(TypeKind::Matrix { column, columns: row.lanes() });
        let (matrix, vector) = (self.value(matrix), self.value(other));
        let args = if op == Op::MatrixTimesVector { [matrix, vector] } else { [vector, matrix] };
        Some(Float { value: self.build().emit(op, ty, &args, 0), whole: 8, fraction: 0 })
    }

    /// Any total function of floats in the table, bar those that a device may answer in two ways
    /// or that show the sign of a NaN.
    fn rounded(&mut self, ty: Type) -> Option<Float> {
        use Op::*;
        provided(self.may_round())?;
        let op = if self.rng.bool() {
            self.pick(&[FDiv, FDiv, Sqrt, Rsqrt, Pow, Exp2, Log2])
        } else {
            self.pick(&Op::ALL[FAdd as usize..MatrixScale as usize])
        };
        let info = op.info();
        let takes_floats = info.operands().iter().all(|&class| class == Class::Float)
            && info.result == Class::Float;
        let is_vague = matches!(op, FMin | FMax | Mad | Round | CopySign | Cross)
            || op.name().starts_with("native");
        provided(takes_floats && !is_vague && !op.is(Props::POISONS) && self.can_encode(op))?;
        provided(ty.bits() < 64 || self.is_kernel() || info.spirv.is_some())?;
        self.additive(ty, &[op])
    }

    fn derivative(&mut self, ty: Type) -> Option<Float> {
        use Op::*;
        provided(self.has(Features::DERIVATIVES) && ty.bits() == 32)?;
        let op = self.pick(&[Ddx, Ddy, DdxFine, DdyFine, DdxCoarse, DdyCoarse, Fwidth, FwidthFine]);
        let x = self.operand(ty);
        provided(self.is_uniform)?;
        Some(Float { value: self.apply(op, &[x.value]), whole: x.whole + 2, ..x })
    }

    pub fn bare_derivative(&mut self) -> Option<Value> {
        self.deeper(|g| g.derivative(Type::F32)).map(|x| x.value)
    }

    pub fn float_comparison(&mut self, ty: Type) -> Option<Value> {
        use Op::*;
        let of = self.type_like(ty, Type::is_float)?;
        let op = self.pick(&[FEq, FNe, FLt, FLt, FGe, FGe, FEqU, FNeU, FLtU, FGeU, IsNan, IsInf]);
        let args: Values = op.info().operands().iter().map(|_| self.operand(of).value).collect();
        Some(self.apply(op, &args))
    }

    /// An integer of the float's width that tells as much of it as must be kept.
    pub fn integer_of(&mut self, x: Value) -> Value {
        let ty = self.ty(x);
        if !self.may_round() {
            return self.build().f2s(x, Type::U32.with_lanes(ty.lanes()));
        }
        let (is_nan, one) = (self.apply(Op::IsNan, &[x]), self.module.const_float(ty, 1.25));
        let number = self.apply(Op::Select, &[is_nan, one, x]);
        if ty.bits() == 32 {
            return self.build().bitcast(number, ty.unsigned());
        }
        // The program may lack integers of this width.
        let single = self.build().f2f(number, ty.with_bits(32));
        self.build().bitcast(single, ty.with_bits(32).unsigned())
    }

    pub fn integer_from_float(&mut self, ty: Type) -> Option<Value> {
        let from = self.type_like(ty, Type::is_float)?;
        let x = self.operand(from);
        if self.may_round() && self.rng.bool() {
            let bits = self.integer_of(x.value);
            return Some(self.build().resize(bits, ty, false));
        }
        let x =
            if self.may_round() || ty.bits() < 16 { self.clamped(x.value, 100.0) } else { x.value };
        let (op, x) =
            if self.one_in(3) { (Op::F2U, self.apply(Op::FAbs, &[x])) } else { (Op::F2S, x) };
        Some(self.build().apply_as(op, ty, &[x]))
    }
}

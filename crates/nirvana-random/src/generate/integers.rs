//! Integer expressions, each with the guard that keeps it defined.

use super::{Features, Form, Generator, provided};
use nirvana_ir::{Class, Notes, Op, Props, Type, Value, Values};

pub const FORMS: &[Form] = &[
    (40, Generator::common),
    (6, Generator::total_function),
    (10, Generator::shift),
    (2, Generator::rotate),
    (6, Generator::division),
    (2, Generator::guarded),
    (2, Generator::guarded_load),
    (3, Generator::bit_field),
    (2, Generator::clamp),
    (3, Generator::compare_and_choose),
    (1, Generator::extended),
    (6, Generator::resize),
    (4, Generator::reinterpret),
    (4, Generator::integer_from_float),
    (3, Generator::subgroup_integer),
    (20, Generator::texel),
];

pub const WIDE_FORMS: &[Form] = &[(60, Generator::wide_operation)];

/// Whether an operation takes and gives integers of one width, and is defined for all of them.
fn is_total(op: Op) -> bool {
    let is_integer = |class: &Class| matches!(class, Class::Int | Class::Same);
    op.info().operands().iter().all(is_integer)
        && (is_integer(&op.info().result) || op == Op::BitCount)
        && op.is(Props::FOLDS)
        && !op.is(Props::PARTIAL | Props::POISONS)
}

impl Generator {
    pub fn integer_bits(&mut self, width: u32) -> u64 {
        let power = 1u64 << self.rng.u32(..width);
        match self.rng.u32(..12) {
            0..4 => self.rng.u64(..3),
            4 | 5 => self.rng.u64(..=u64::from(width)),
            6 => u64::MAX - self.pick(&[0, 0, 0, 1, 7]),
            7 => power,
            8 => self.pick(&[power - 1, power.wrapping_neg()]),
            9 => (1 << (width - 1)) - self.rng.u64(..2),
            10 => self.pick(&[0xff, 0xffff, 0xff00, 0xffff_ffff]),
            _ => self.rng.u64(..),
        }
    }

    /// An operand with a type's width and lanes, but now and then the other signedness.
    pub fn alike(&mut self, ty: Type) -> Value {
        let ty = if self.one_in(8) { self.any_sign(ty) } else { ty };
        self.value(ty)
    }

    /// A second operand, which is a constant as often as in real code.
    pub fn second(&mut self, ty: Type) -> Value {
        if self.one_in(3) { self.constant(ty) } else { self.alike(ty) }
    }

    fn applied(&mut self, op: Op, ty: Type) -> Value {
        let operand = |at| if at == 0 { self.alike(ty) } else { self.second(ty) };
        let args: Values = (0..op.info().operands().len()).map(operand).collect();
        self.build().apply_as(op, ty, &args)
    }

    fn common(&mut self, ty: Type) -> Option<Value> {
        use Op::*;
        let op = self.pick(&[
            IAdd, IAdd, IAdd, ISub, ISub, IMul, IMul, IAnd, IAnd, IOr, IXor, INeg, INot, UMin,
            UMax, SMin, SMax,
        ]);
        Some(self.applied(op, ty))
    }

    /// Whether the program's kind of SPIR-V has an instruction for an operation.
    pub fn can_encode(&self, op: Op) -> bool {
        let info = op.info();
        info.spirv.or(if self.is_kernel() { info.opencl } else { info.glsl }).is_some()
    }

    /// Any operation of the table that is defined for all integers.
    fn total_function(&mut self, ty: Type) -> Option<Value> {
        let ops: Vec<Op> =
            Op::ALL.into_iter().filter(|&op| is_total(op) && self.can_encode(op)).collect();
        let op = self.pick(&ops);
        let needs_words =
            matches!(op, Op::BitCount | Op::BitReverse | Op::FindLsb | Op::FindUMsb | Op::FindSMsb);
        provided(if self.is_kernel() {
            op != Op::BitReverse
        } else {
            ty.bits() == 32 || !needs_words
        })?;
        Some(self.applied(op, ty))
    }

    /// One of the operations that were asked for. Those that need more care have their own forms.
    fn wide_operation(&mut self, ty: Type) -> Option<Value> {
        use Op::*;
        let op = self.rng.choice(&self.wide_operations).copied()?;
        let args: Values = match op {
            UMulWide | SMulWide => (0..2).map(|_| self.second(ty.with_bits(32))).collect(),
            ExtractU8 | ExtractI8 => [self.value(ty), self.below(ty, 8)].into_iter().collect(),
            ExtractU16 | ExtractI16 => [self.value(ty), self.below(ty, 4)].into_iter().collect(),
            BitFieldInsert | BitFieldUExtract | BitFieldSExtract => (0..op.info().operands().len())
                .rev()
                .map(|left| if left < 2 { self.below(Type::U32, 32) } else { self.value(ty) })
                .collect(),
            _ => return is_total(op).then(|| self.applied(op, ty)),
        };
        Some(self.build().apply_as(op, ty, &args))
    }

    /// A number below a power of two.
    fn below(&mut self, ty: Type, limit: u32) -> Value {
        if self.rng.bool() {
            let number = self.rng.u32(..limit);
            return self.module.constant(ty, number.into());
        }
        let any = self.value(ty);
        self.with(Op::IAnd, any, (limit - 1).into())
    }

    fn shift(&mut self, ty: Type) -> Option<Value> {
        let op = self.pick(&[Op::Shl, Op::UShr, Op::SShr]);
        let count_type = if self.one_in(4) { self.type_like(ty, Type::is_int)? } else { ty };
        let args = [self.alike(ty), self.below(count_type, ty.bits())];
        Some(self.build().apply_as(op, ty, &args))
    }

    /// A rotate in one of its spellings, or something that only looks like one.
    fn rotate(&mut self, ty: Type) -> Option<Value> {
        let (x, count, width) = (self.value(ty), self.below(ty, ty.bits()), u64::from(ty.bits()));
        let whole = self.module.constant(ty, width);
        let (count, rest) = if self.rng.bool() {
            let odd = self.with(Op::IOr, count, 1);
            (odd, self.apply(Op::ISub, &[whole, odd]))
        } else {
            let rest = if self.rng.bool() {
                self.apply(Op::INeg, &[count])
            } else {
                self.apply(Op::ISub, &[whole, count])
            };
            (count, self.with(Op::IAnd, rest, width - 1))
        };
        let [first, second] =
            self.pick(&[[Op::Shl, Op::UShr], [Op::UShr, Op::Shl], [Op::Shl, Op::SShr]]);
        let halves = [self.apply(first, &[x, count]), self.apply(second, &[x, rest])];
        let join = self.pick(&[Op::IOr, Op::IOr, Op::IXor, Op::IAdd]);
        Some(self.apply(join, &halves))
    }

    fn division(&mut self, ty: Type) -> Option<Value> {
        let op = self.pick(&[Op::UDiv, Op::UMod, Op::SDiv, Op::SRem, Op::SMod]);
        let (x, ones) = (self.value(ty), u64::MAX >> (64 - ty.bits()));
        let divisor = if self.one_in(3) {
            let any = self.value(ty);
            let even = self.with(Op::IAnd, any, !1);
            self.with(Op::IOr, even, 2)
        } else {
            let bits = self.integer_bits(ty.bits()) & ones;
            provided(bits != 0 && (bits != ones || op.info().result == Class::Uint))?;
            self.module.constant(ty, bits)
        };
        Some(self.apply(op, &[x, divisor]))
    }

    /// An operation that only its condition keeps from being undefined or poison.
    fn guarded(&mut self, ty: Type) -> Option<Value> {
        provided(ty.is_scalar())?;
        let (x, y, zero) = (self.value(ty), self.value(ty), self.module.zero(ty));
        let op = self.pick(&[Op::UDiv, Op::UMod, Op::SDiv, Op::Shl, Op::UShr]);
        let is_safe = match op {
            Op::UDiv | Op::UMod => self.apply(Op::INe, &[y, zero]),
            Op::SDiv => self.apply(Op::SLt, &[zero, y]),
            _ => self.with(Op::ULt, y, ty.bits().into()),
        };
        if op.is(Props::POISONS) && self.rng.bool() {
            let result = self.apply(op, &[x, y]);
            return Some(self.apply(Op::Select, &[is_safe, result, x]));
        }
        Some(self.either(is_safe, ty, |g| g.apply(op, &[x, y]), x))
    }

    /// A load that would be out of bounds without its condition.
    fn guarded_load(&mut self, ty: Type) -> Option<Value> {
        let table = self.interface.table.some().filter(|_| ty == Type::U32)?;
        let (index, otherwise) = (self.value(ty), self.value(ty));
        let length = if self.is_kernel() || self.rng.bool() {
            self.module.const_u32(64)
        } else {
            self.build().emit(Op::ArrayLength, ty, &[table], 0)
        };
        let is_inside = self.apply(Op::ULt, &[index, length]);
        let load = |g: &mut Self| {
            let pointer = g.element(table, index);
            g.build().load(pointer)
        };
        Some(self.either(is_inside, ty, load, otherwise))
    }

    fn bit_field(&mut self, ty: Type) -> Option<Value> {
        provided(ty.bits() == 32 && !self.is_kernel())?;
        let op = self.pick(&[Op::BitFieldInsert, Op::BitFieldUExtract, Op::BitFieldSExtract]);
        let mut args: Values = (2..op.info().operands().len()).map(|_| self.value(ty)).collect();
        if self.rng.bool() {
            args.extend([(); 2].map(|()| self.below(Type::U32, 16)));
        } else {
            let offset = self.pick(&[0, 0, 8, 16, 24, 31, 32]);
            let count = self.pick(&[0, 1, 8, 16, 32]).min(32 - offset);
            args.extend([offset, count].map(|number| self.module.const_u32(number)));
        }
        Some(self.apply(op, &args))
    }

    fn clamp(&mut self, ty: Type) -> Option<Value> {
        let [clamp, max] = self.pick(&[[Op::UClamp, Op::UMax], [Op::SClamp, Op::SMax]]);
        let [x, low, other] = [self.value(ty), self.second(ty), self.second(ty)];
        let high = self.apply(max, &[low, other]);
        Some(self.apply(clamp, &[x, low, high]))
    }

    /// `x < y ? x : y` and its kin.
    fn compare_and_choose(&mut self, ty: Type) -> Option<Value> {
        let (x, y) = (self.value(ty), self.value(ty));
        let test = self.integer_comparison();
        let condition = self.apply(test, &[x, y]);
        let (zero, one, negated) =
            (self.module.zero(ty), self.module.constant(ty, 1), self.apply(Op::INeg, &[x]));
        let [yes, no] = self.pick(&[[x, y], [y, x], [one, zero], [negated, x]]);
        Some(self.apply(Op::Select, &[condition, yes, no]))
    }

    fn extended(&mut self, ty: Type) -> Option<Value> {
        provided(ty.is_unsigned() && ty.bits() == 32)?;
        let op = self.pick(&[Op::IAddCarry, Op::ISubBorrow, Op::UMulExtended, Op::SMulExtended]);
        let (args, pair) =
            ([self.value(ty), self.value(ty)], self.module.add_struct(&[ty, ty], Notes::NONE));
        let (both, half) = (self.build().emit(op, pair, &args, 0), self.rng.u32(..2));
        Some(self.build().extract(both, half))
    }

    fn resize(&mut self, ty: Type) -> Option<Value> {
        let from = self.type_like(ty, Type::is_int).filter(|&from| from != ty)?;
        let (x, is_signed) = (self.value(from), self.rng.bool());
        Some(self.build().resize(x, ty, is_signed))
    }

    /// The same bits in lanes of another width.
    fn reinterpret(&mut self, ty: Type) -> Option<Value> {
        let lane = self.type_like(Type::U32, Type::is_int)?;
        let (total, most) =
            (ty.bits() * ty.lanes(), if self.has(Features::VECTORS) { 4 } else { 1 });
        provided(total.is_multiple_of(lane.bits()) && total / lane.bits() <= most)?;
        let x = self.value(lane.with_lanes(total / lane.bits()));
        Some(self.build().bitcast(x, ty))
    }
}

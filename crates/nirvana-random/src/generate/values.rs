//! Expressions of any type: the choice of a form, constants, loads and reuse.

use super::{Form, Generator, booleans, composites, integers, provided};
use nirvana_ir::{Op, Props, ScalarKind, Type, Value, Values};

const LEAVES: &[Form] = &[
    (4, |g, ty| Some(g.constant(ty))),
    (8, |g, ty| g.place(ty, false).map(|pointer| g.build().load(pointer))),
    (8, Generator::earlier),
    (2, Generator::again),
    (1, |g, ty| (ty == Type::U32).then(|| g.invocation())),
    (1, |g, ty| g.rng.choice(&g.interface.spec_constants).copied().filter(|_| ty == Type::U32)),
    (3, Generator::converted),
];

pub const ANY_TYPE: &[Form] = &[
    (6, Generator::selection),
    (2, Generator::conditional),
    (5, Generator::call_for),
    (5, Generator::part),
    (1, |g, ty| {
        let x = g.value(ty);
        Some(g.build().emit(Op::Copy, ty, &[x], 0))
    }),
];

impl Generator {
    /// A kernel's integers have no sign.
    pub fn any_sign(&mut self, ty: Type) -> Type {
        if !ty.is_int() || self.is_kernel() {
            return ty;
        }
        ty.with_kind(self.pick(&[ScalarKind::Unsigned, ScalarKind::Signed]))
    }

    pub fn any_type(&mut self) -> Type {
        self.palette[self.rng.usize(..self.palette.len())]
    }

    /// One of the program's scalar types, with the lanes of `like`.
    pub fn type_like(&mut self, like: Type, accepts: fn(Type) -> bool) -> Option<Type> {
        let types: Vec<Type> = self.palette.iter().copied().filter(|&ty| accepts(ty)).collect();
        Some(self.rng.choice(types)?.with_lanes(like.lanes()))
    }

    pub fn is_at_leaf(&mut self) -> bool {
        self.depth >= self.max_depth || self.one_in(5)
    }

    pub fn deeper<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let made = inner(self);
        self.depth -= 1;
        made
    }

    pub fn leaf(&mut self, ty: Type) -> Value {
        self.deeper(|g| g.choose(&[LEAVES], ty))
    }

    pub fn value(&mut self, ty: Type) -> Value {
        let value = if self.is_at_leaf() {
            self.leaf(ty)
        } else if ty.is_float() {
            self.float(ty)
        } else {
            let own = match ty {
                _ if ty.is_int() => integers::FORMS,
                _ if ty.is_bool() => booleans::FORMS,
                _ => &[],
            };
            let composite = if ty.is_scalar() { &[] } else { composites::FORMS };
            let is_wide = ty.is_int() && ty.bits() == 64 && !self.wide_operations.is_empty();
            let asked = if is_wide { integers::WIDE_FORMS } else { &[] };
            self.deeper(|g| g.choose(&[own, asked, composite, ANY_TYPE], ty))
        };
        self.values.push(value);
        value
    }

    pub fn constant(&mut self, ty: Type) -> Value {
        if ty.is_scalar() || (ty.is_vector() && self.rng.bool()) {
            let bits = match ty.scalar_kind() {
                ScalarKind::Bool => self.rng.u64(..2),
                ScalarKind::Float => self.float_bits(ty.bits()),
                _ => self.integer_bits(ty.bits()),
            };
            return self.module.constant(ty, bits);
        }
        if self.one_in(8) {
            return self.module.zero(ty);
        }
        let parts: Values =
            self.part_types(ty).into_iter().map(|part| self.constant(part)).collect();
        self.module.const_composite(ty, &parts)
    }

    pub fn part_types(&self, ty: Type) -> Vec<Type> {
        (0..self.module.part_count(ty).unwrap_or(0))
            .filter_map(|index| self.module.types.part(ty, index))
            .collect()
    }

    /// Most often one of the last few, so that `x - x` and its kin come about.
    fn earlier(&mut self, ty: Type) -> Option<Value> {
        let reach = self.pick(&[1, 2, 3, 30]);
        let recent = self.values.iter().rev().filter(|&&value| self.ty(value) == ty).take(reach);
        let recent: Values = recent.copied().collect();
        self.rng.choice(recent)
    }

    /// An earlier instruction once more, perhaps with its operands swapped.
    fn again(&mut self, ty: Type) -> Option<Value> {
        let model = self.earlier(ty)?;
        let (inst, mut args) = (self.module[model], Values::from_slice(self.module.args(model)));
        provided(inst.block().is_some() && (inst.op.is_pure() || inst.op == Op::Load))?;
        if inst.op.is(Props::COMMUTATIVE) && self.rng.bool() {
            args.swap(0, 1);
        }
        Some(self.build().emit(inst.op, ty, &args, inst.imm))
    }

    /// Brings the inputs, which are all words, to the other types.
    fn converted(&mut self, ty: Type) -> Option<Value> {
        provided(ty.is_numeric() && ty != Type::U32 && self.depth <= self.max_depth + 1)?;
        let lanes: Values = (0..ty.lanes())
            .map(|_| {
                let word = self.leaf(Type::U32);
                match ty.scalar_kind() {
                    ScalarKind::Bool => {
                        let bit = self.with(Op::IAnd, word, 1);
                        self.with(Op::INe, bit, 0)
                    }
                    ScalarKind::Float => self.float_from(word, ty.lane()),
                    _ => self.build().resize(word, ty.lane(), ty.is_signed()),
                }
            })
            .collect();
        Some(self.build().construct(ty, &lanes))
    }

    fn selection(&mut self, ty: Type) -> Option<Value> {
        provided(ty.is_numeric() || self.module.header.version >= 4)?;
        let test = if self.rng.bool() { ty.bools() } else { Type::BOOL };
        let args = [test, ty, ty].map(|ty| self.value(ty));
        Some(self.apply(Op::Select, &args))
    }
}

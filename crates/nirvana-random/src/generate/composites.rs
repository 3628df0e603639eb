//! Building vectors and aggregates, and taking them apart.

use super::{Features, Form, Generator, provided};
use nirvana_ir::{Op, Type, TypeKind, Value, Values};

pub const FORMS: &[Form] = &[
    (10, |g, ty| {
        let parts: Values = g.part_types(ty).into_iter().map(|part| g.value(part)).collect();
        Some(g.build().construct(ty, &parts))
    }),
    (4, |g, ty| {
        let lane = ty.is_vector().then(|| g.value(ty.lane()))?;
        Some(g.build().splat(lane, ty.lanes()))
    }),
    (3, |g, ty| {
        provided(ty.lanes() > 2)?;
        let mut parts = [ty.with_lanes(2), ty.with_lanes(ty.lanes() - 2)].map(|part| g.value(part));
        g.rng.shuffle(&mut parts);
        Some(g.build().construct(ty, &parts))
    }),
    (8, |g, ty| {
        let whole = g.value(ty);
        Some(g.with_new_part(whole))
    }),
    (10, Generator::shuffle),
    (3, Generator::rebuilt),
    (1, |g, ty| {
        provided(ty.is_vector())?;
        let args = [g.value(ty), g.value(ty.lane()), g.index(ty.lanes())];
        Some(g.build().emit(Op::InsertDynamic, ty, &args, 0))
    }),
    (2, |g, ty| {
        let TypeKind::Matrix { column, columns } = *g.module.types.kind(ty) else { return None };
        let flipped =
            TypeKind::Matrix { column: column.with_lanes(columns), columns: column.lanes() };
        let flipped = g.module.types.intern(flipped);
        let x = g.value(flipped);
        Some(g.build().emit(Op::Transpose, ty, &[x], 0))
    }),
];

impl Generator {
    fn any_part(&mut self, whole: Value) -> (Type, u32) {
        let parts = self.part_types(self.ty(whole));
        let index = self.rng.usize(..parts.len());
        (parts[index], index as u32)
    }

    fn with_new_part(&mut self, whole: Value) -> Value {
        let (ty, index) = self.any_part(whole);
        let part = if ty.is_scalar() || self.rng.bool() {
            self.value(ty)
        } else {
            let inner = self.build().extract(whole, index);
            self.with_new_part(inner)
        };
        self.build().insert(whole, part, index)
    }

    fn shuffle(&mut self, ty: Type) -> Option<Value> {
        provided(ty.is_vector())?;
        let [first, second] = [(); 2].map(|()| ty.with_lanes(self.rng.u32(2..=4)));
        let x = self.value(first);
        let y = if self.rng.bool() { x } else { self.value(second) };
        let lanes = first.lanes() + self.ty(y).lanes();
        let picks: Vec<u32> = (0..ty.lanes())
            .map(|at| if self.one_in(3) { at } else { self.rng.u32(..lanes) })
            .collect();
        Some(self.build().shuffle(x, y, &picks))
    }

    /// A composite copied part by part, but for a few. One way starts from `undef`.
    fn rebuilt(&mut self, ty: Type) -> Option<Value> {
        let (source, types) = (self.value(ty), self.part_types(ty));
        let part = |(part, index)| {
            if self.one_in(5) { self.value(part) } else { self.build().extract(source, index) }
        };
        let parts: Values = types.into_iter().zip(0..).map(part).collect();
        if self.rng.bool() {
            return Some(self.build().construct(ty, &parts));
        }
        let start = self.module.undef(ty);
        Some(
            parts
                .into_iter()
                .zip(0..)
                .fold(start, |whole, (part, index)| self.build().insert(whole, part, index)),
        )
    }

    pub fn part(&mut self, ty: Type) -> Option<Value> {
        let mut wholes: Vec<Type> = self
            .palette
            .iter()
            .copied()
            .filter(|&whole| whole != ty && self.holds(whole, ty))
            .collect();
        wholes.extend(
            (ty.is_scalar() && self.has(Features::VECTORS))
                .then(|| ty.with_lanes(self.rng.u32(2..=4))),
        );
        let whole = self.rng.choice(wholes)?;
        let mut value = self.value(whole);
        if whole.is_vector() && self.one_in(5) {
            let index = self.index(whole.lanes());
            return Some(self.build().emit(Op::ExtractDynamic, ty, &[value, index], 0));
        }
        while self.ty(value) != ty {
            let parts = self.parts_with(self.ty(value), ty);
            let index = self.pick(&parts);
            value = self.build().extract(value, index);
        }
        Some(value)
    }
}

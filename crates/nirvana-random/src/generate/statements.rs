//! Statements without control flow, and the choice among all statements.

use super::places::{Root, View};
use super::{Features, Form, Generator, provided};
use nirvana_ir::{Op, Type, Value, Values};

const SIMPLE: &[Form<()>] = &[
    (14, Generator::declaration),
    (24, Generator::assignment),
    (10, Generator::update),
    (8, Generator::buffer_traffic),
    (4, Generator::swizzled_store),
    (2, Generator::copy),
    (2, Generator::lookup_table),
    (3, Generator::atomic),
    (6, Generator::image_write),
    (5, Generator::reference),
    (3, Generator::byte_copy),
    (4, Generator::exchange),
    (3, Generator::relay),
    (6, Generator::call_any),
    (10, |g, ty| {
        let value = g.value(ty);
        g.observe(value);
        Some(())
    }),
];

const COMPOUND: &[Form<()>] = &[
    (14, Generator::if_else),
    (8, Generator::small_if),
    (8, Generator::conditional_exit),
    (3, Generator::late_declaration),
    (6, Generator::late_use),
    (5, Generator::switch),
    (2, Generator::once),
    (12, Generator::counted_loop),
    (2, Generator::value_loop),
    (4, Generator::gotos),
];

const MAX_NESTING: u32 = 4;

impl Generator {
    /// Up to `most` statements, fewer if control does not get past one.
    pub fn statements(&mut self, most: u32) {
        for _ in 0..self.rng.u32(1..=most) {
            if self.block.is_none() || self.budget == 0 {
                break;
            }
            self.budget -= 1;
            self.cost += self.trips;
            let (ty, compound) =
                (self.any_type(), if self.nesting < MAX_NESTING { COMPOUND } else { &[] });
            self.choose(&[SIMPLE, compound], ty);
        }
    }

    fn declaration(&mut self, ty: Type) -> Option<()> {
        let variable = if self.nesting == 0 && self.one_in(5) {
            let (variable, initial) = (self.local(ty), self.constant(ty));
            self.module.set_args(variable, &[initial]);
            variable
        } else if !ty.is_scalar() && self.one_in(3) {
            let variable = self.local(ty);
            for (part, index) in self.part_types(ty).into_iter().zip(0..) {
                let (value, index) = (self.value(part), self.module.const_u32(index));
                let pointer = self.build().chain(variable, &[index]);
                self.build().store(pointer, value);
            }
            variable
        } else {
            let value = self.value(ty);
            self.local_with(value)
        };
        self.roots.push(Root::whole(variable, ty));
        Some(())
    }

    pub fn assignment(&mut self, ty: Type) -> Option<()> {
        let ty = if self.one_in(3) { ty.lane() } else { ty };
        let (pointer, value) = (self.place(ty, true)?, self.value(ty));
        self.build().store(pointer, value);
        Some(())
    }

    /// `x += y` and its kin.
    fn update(&mut self, ty: Type) -> Option<()> {
        provided(ty.is_int())?;
        let (pointer, op) =
            (self.place(ty, true)?, self.pick(&[Op::IAdd, Op::IAdd, Op::IXor, Op::IMul]));
        let args = [self.build().load(pointer), self.second(ty)];
        let value = self.apply(op, &args);
        self.build().store(pointer, value);
        Some(())
    }

    /// A few loads and stores close together, which may or may not overlap.
    fn buffer_traffic(&mut self, _: Type) -> Option<()> {
        let mut pointers = Vec::new();
        for _ in 0..2 {
            let root = self.root(|_, root| root.is_writable_buffer())?;
            pointers.push(self.point_into(root, Type::U32));
        }
        for _ in 0..self.rng.u32(2..6) {
            let pointer = self.pick(&pointers);
            if self.rng.bool() {
                let value = self.leaf(Type::U32);
                self.build().store(pointer, value);
            } else {
                let value = self.build().load(pointer);
                self.values.push(value);
            }
        }
        Some(())
    }

    /// `v.zx = w`, as a load, a shuffle and a store.
    fn swizzled_store(&mut self, ty: Type) -> Option<()> {
        provided(ty.is_vector())?;
        let (pointer, new) = (self.place(ty, true)?, self.value(ty.with_lanes(2)));
        let mut picks: Vec<u32> = (0..ty.lanes()).collect();
        for lane in 0..2 {
            picks[self.rng.usize(..ty.lanes() as usize)] = ty.lanes() + lane;
        }
        let mut b = self.build();
        let old = b.load(pointer);
        let mixed = b.shuffle(old, new, &picks);
        b.store(pointer, mixed);
        Some(())
    }

    fn copy(&mut self, ty: Type) -> Option<()> {
        let (from, to) = (self.place(ty, false)?, self.local(ty));
        self.build().emit(Op::CopyMemory, Type::VOID, &[to, from], 0);
        self.roots.push(Root::whole(to, ty));
        Some(())
    }

    /// A constant or uniform array, copied to a local so that it can be indexed.
    fn lookup_table(&mut self, ty: Type) -> Option<()> {
        self.needs(Features::AGGREGATES)?;
        // From SPIR-V 1.5 on, a local's type has no layout.
        let uniforms =
            self.interface.uniforms.filter(|_| self.module.header.version < 5 && self.rng.bool());
        let table = if let Some(uniforms) = uniforms {
            let first = self.module.const_u32(0);
            let rows = self.build().chain(uniforms.pointer, &[first]);
            self.build().load(rows)
        } else {
            let array = self.module.array_type(ty, 4);
            self.constant(array)
        };
        let root = Root::read_only(self.local_with(table), self.ty(table));
        let is_writable = self.one_in(4);
        self.roots.push(Root { is_writable, ..root });
        let element = self.part_types(root.ty)[0];
        let pointer = self.point_into(root, element);
        let value = self.build().load(pointer);
        self.observe(value);
        Some(())
    }

    /// One word that depends on a value, or on some of its parts.
    fn digest(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        if !ty.is_scalar() {
            let count = self.part_types(ty).len() as u32;
            let kept = self.rng.u32(..count);
            let indices: Vec<u32> =
                (0..count).filter(|&index| index == kept || self.rng.bool()).collect();
            let parts: Values =
                indices.into_iter().map(|index| self.build().extract(value, index)).collect();
            let words: Values = parts.into_iter().map(|part| self.digest(part)).collect();
            return words[1..].iter().fold(words[0], |hash, &word| self.mix(hash, word));
        }
        if ty.is_bool() {
            let [yes, no] = [5, 2].map(|word| self.module.const_u32(word));
            return self.apply(Op::Select, &[value, yes, no]);
        }
        if ty.is_float() {
            return self.integer_of(value);
        }
        let low = self.build().resize(value, Type::U32, ty.is_signed());
        if ty.bits() < 64 {
            return low;
        }
        let high = self.with(Op::UShr, value, 32);
        let high = self.build().resize(high, Type::U32, false);
        self.mix(high, low)
    }

    fn mix(&mut self, hash: Value, word: Value) -> Value {
        let spread = self.with(Op::IMul, hash, 31);
        self.apply(Op::IAdd, &[spread, word])
    }

    /// Makes a value count towards the results. A kernel's functions cannot reach them.
    pub fn observe(&mut self, value: Value) {
        let Some(sink) = self.interface.sink else { return };
        let (word, depth) = (self.digest(value), std::mem::replace(&mut self.depth, u32::MAX));
        let pointer = self.point_into(sink, Type::U32);
        self.depth = depth;
        let old = self.build().load(pointer);
        let new = self.mix(old, word);
        self.build().store(pointer, new);
    }

    /// Observes most variables in scope, and leaves the rest to be dead.
    pub fn observe_variables(&mut self, from: usize) {
        for at in from..self.roots.len() {
            let root = self.roots[at];
            if self.block.is_some()
                && root.is_writable
                && root.view == View::Whole
                && !self.one_in(4)
            {
                let value = self.build().load(root.pointer);
                self.observe(value);
            }
        }
    }
}

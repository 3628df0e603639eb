//! Variables in scope, and pointers into them.

use super::{Features, Generator, provided};
use nirvana_ir::spv::storage_class;
use nirvana_ir::{Op, Type, Value};

/// Which part of a variable the running invocation may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Whole,
    /// All that the pointer points to, which is part of something else.
    Part,
    /// Its own element of an array in shared memory.
    Share,
    /// Its own element of a buffer's array.
    Slot,
    /// Any of its own run of this many words in a buffer, or behind a kernel's argument.
    Words(u32),
}

#[derive(Clone, Copy)]
pub struct Root {
    pub pointer: Value,
    /// The type of the part in view.
    pub ty: Type,
    pub view: View,
    pub is_writable: bool,
}

impl Root {
    pub fn viewed(pointer: Value, ty: Type, view: View) -> Self {
        Self { pointer, ty, view, is_writable: true }
    }

    pub fn whole(pointer: Value, ty: Type) -> Self {
        Self::viewed(pointer, ty, View::Whole)
    }

    pub fn is_writable_buffer(&self) -> bool {
        self.is_writable && matches!(self.view, View::Slot | View::Words(_))
    }

    pub fn read_only(pointer: Value, ty: Type) -> Self {
        Self { is_writable: false, ..Self::whole(pointer, ty) }
    }
}

impl Generator {
    /// The indices of the parts that are, or hold, a type.
    pub fn parts_with(&self, whole: Type, wanted: Type) -> Vec<u32> {
        let part = |index| {
            self.module.types.part(whole, index).is_some_and(|part| self.holds(part, wanted))
        };
        (0..self.module.part_count(whole).unwrap_or(0)).filter(|&index| part(index)).collect()
    }

    pub fn holds(&self, whole: Type, wanted: Type) -> bool {
        whole == wanted
            || whole.lane() == wanted
            || (!whole.is_numeric() && !self.parts_with(whole, wanted).is_empty())
    }

    /// The number of the running invocation.
    pub fn invocation(&mut self) -> Value {
        let Some(input) = self.interface.id.some() else { return self.module.const_u32(0) };
        let is_fragment = self.has(Features::FRAGMENT);
        let mut b = self.build();
        let id = b.load(input);
        let x = b.extract(id, 0);
        if !is_fragment {
            return b.resize(x, Type::U32, false);
        }
        let y = b.extract(id, 1);
        let (x, y) = (b.f2u(x, Type::U32), b.f2u(y, Type::U32));
        let row = self.with(Op::Shl, y, 2);
        self.apply(Op::IAdd, &[row, x])
    }

    /// A number below `count`, most often a constant.
    pub fn index(&mut self, count: u32) -> Value {
        let ty = self.any_sign(Type::U32);
        if self.depth > self.max_depth || !self.one_in(3) {
            let index = self.rng.u32(..count);
            return self.module.constant(ty, index.into());
        }
        let counter =
            self.roots.iter().rev().find(|root| !root.is_writable && root.ty == ty).copied();
        let any = match counter.filter(|_| self.rng.bool()) {
            Some(counter) => self.build().load(counter.pointer),
            None => self.value(ty),
        };
        match self.rng.bool() {
            true if count.is_power_of_two() => self.with(Op::IAnd, any, (count - 1).into()),
            true => self.with(Op::UMin, any, (count - 1).into()),
            false => self.with(Op::UMod, any, count.into()),
        }
    }

    /// A pointer to some part of a root that has the wanted type.
    pub fn point_into(&mut self, root: Root, wanted: Type) -> Value {
        let first = self.module.const_u32(0);
        let mut indices = match root.view {
            View::Whole | View::Part => Vec::new(),
            View::Share => vec![self.invocation()],
            View::Slot => vec![first, self.invocation()],
            View::Words(count) => {
                let id = self.invocation();
                let (start, word) = (self.with(Op::IMul, id, count.into()), self.index(count));
                let word = self.apply(Op::IAdd, &[start, word]);
                if self.is_kernel() {
                    return self.element(root.pointer, word);
                }
                vec![first, word]
            }
        };
        let (mut ty, mut base) = (root.ty, root.pointer);
        while ty != wanted {
            let parts = self.parts_with(ty, wanted);
            let part = self.pick(&parts);
            let is_struct = !self.module.types.members(ty).is_empty();
            indices.push(if is_struct {
                self.module.const_u32(part)
            } else {
                self.index(parts.len() as u32)
            });
            ty = self.module.types.part(ty, part).unwrap_or(wanted);
            if self.one_in(6) {
                base = self.build().chain(base, &std::mem::take(&mut indices));
            }
        }
        if indices.is_empty() { base } else { self.build().chain(base, &indices) }
    }

    /// A word of a buffer that is one runtime array, or that a kernel's argument points to.
    pub fn element(&mut self, buffer: Value, index: Value) -> Value {
        let (is_kernel, mut b) = (self.is_kernel(), self.build());
        if is_kernel {
            let wide = b.resize(index, Type::U64, false);
            let ty = b.ty(buffer);
            return b.emit(Op::PtrChain, ty, &[buffer, wide], 0);
        }
        let first = b.const_u32(0);
        b.chain(buffer, &[first, index])
    }

    /// One of the roots that `accepts` takes, more often a recent one.
    pub fn root(&mut self, accepts: impl Fn(&Self, &Root) -> bool) -> Option<Root> {
        let roots: Vec<Root> =
            self.roots.iter().filter(|root| accepts(self, root)).copied().collect();
        provided(!roots.is_empty())?;
        let from = if self.rng.bool() { roots.len().saturating_sub(3) } else { 0 };
        Some(self.pick(&roots[from..]))
    }

    pub fn place(&mut self, ty: Type, is_written: bool) -> Option<Value> {
        let root =
            self.root(|this, root| this.holds(root.ty, ty) && (root.is_writable || !is_written))?;
        Some(self.point_into(root, ty))
    }

    /// Whether a function can be given the root: a local variable, or in a kernel any part of one.
    pub fn can_pass(&self, root: &Root) -> bool {
        (root.view == View::Whole || self.is_kernel())
            && self.module.types.storage_class(self.ty(root.pointer))
                == Some(storage_class::Function)
    }

    /// A variable that holds nothing yet, and so is not in scope.
    pub fn local(&mut self, ty: Type) -> Value {
        let entry = self.module[self.func].entry;
        match self.module[entry].first().some() {
            Some(first) => self.module.before(first).local(ty),
            None => self.build().local(ty),
        }
    }

    pub fn local_with(&mut self, value: Value) -> Value {
        let variable = self.local(self.ty(value));
        self.build().store(variable, value);
        variable
    }
}

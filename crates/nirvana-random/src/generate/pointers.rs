//! Pointers that are kept, chosen, cast and stepped, so that one object has several names.

use super::places::{Root, View};
use super::{Features, Generator};
use nirvana_ir::spv::{capability, storage_class};
use nirvana_ir::{Op, Type, Value};

impl Generator {
    /// A reference to a part of a variable, as Slang and rust-gpu keep them.
    pub fn reference(&mut self, ty: Type) -> Option<()> {
        let root = self.root(|g, root| g.holds(root.ty, ty))?;
        let mut pointer = self.point_into(root, ty);
        let class = self.module.types.storage_class(self.ty(pointer))?;
        let may_choose = self.is_kernel() || class == storage_class::StorageBuffer;
        if may_choose && self.has(Features::POINTERS) && self.rng.bool() {
            pointer = self.choice_of_pointers(pointer, root, ty);
        }
        if self.has(Features::KERNEL | Features::POINTERS) {
            pointer = self.disguised(pointer, class);
        }
        let ty = self.module.types.pointee(self.ty(pointer))?;
        self.roots.push(Root { pointer, ty, view: View::Part, ..root });
        Some(())
    }

    /// In a shader both must point into the same buffer.
    fn choice_of_pointers(&mut self, first: Value, root: Root, ty: Type) -> Value {
        let class = |g: &Self, root: &Root| g.module.types.storage_class(g.ty(root.pointer));
        let is_peer = |g: &Self, other: &Root| {
            g.is_kernel()
                && class(g, other) == class(g, &root)
                && other.is_writable
                && g.holds(other.ty, ty)
        };
        let other = self.root(is_peer).unwrap_or(root);
        if !self.is_kernel() {
            self.module.header.require(capability::VariablePointersStorageBuffer);
        }
        let (second, condition) = (self.point_into(other, ty), self.value(Type::BOOL));
        if self.rng.bool() {
            return self.apply(Op::Select, &[condition, first, second]);
        }
        self.either(condition, self.ty(first), |_| first, second)
    }

    /// The same address by another road, or one byte of what is there.
    fn disguised(&mut self, pointer: Value, class: u32) -> Value {
        let ty = self.ty(pointer);
        let is_word = self.module.types.pointee(ty) == Some(Type::U32);
        match self.rng.u32(..6) {
            0 => {
                let holder = self.local_with(pointer);
                self.build().load(holder)
            }
            1 => {
                let address = self.build().emit(Op::PtrToInt, Type::U64, &[pointer], 0);
                self.build().emit(Op::IntToPtr, ty, &[address], 0)
            }
            2 | 3 if is_word && self.has(Features::INT8) => {
                let (bytes, byte) = (self.module.types.pointer(class, Type::U8), self.index(4));
                let first = self.build().emit(Op::Bitcast, bytes, &[pointer], 0);
                self.element(first, byte)
            }
            4 if is_word && class == storage_class::CrossWorkgroup => {
                let [there, back] = [1, u64::MAX].map(|step| self.module.constant(Type::U64, step));
                let next = self.element(pointer, there);
                self.element(next, back)
            }
            _ => pointer,
        }
    }

    /// `memcpy` between two words, as Clang writes a struct's assignment.
    pub fn byte_copy(&mut self, _: Type) -> Option<()> {
        self.needs(Features::KERNEL | Features::POINTERS)?;
        let (from, word) = (self.place(Type::U32, false)?, self.leaf(Type::U32));
        let (to, size) = (self.local(Type::U32), self.pick(&[2, 4, 4]));
        let mut b = self.build();
        let size = b.constant(Type::U64, size);
        b.emit(Op::LifetimeStart, Type::VOID, &[to], 0);
        b.store(to, word);
        b.emit(Op::CopyBytes, Type::VOID, &[to, from, size], 0);
        let copied = b.load(to);
        b.emit(Op::LifetimeStop, Type::VOID, &[to], 0);
        self.observe(copied);
        Some(())
    }
}

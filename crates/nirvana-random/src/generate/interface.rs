//! The header, the types and the global variables. [`Scene`](crate::Scene) fills the buffers.

use super::images::Images;
use super::places::{Root, View};
use super::{Features as F, Generator};
use nirvana_ir::spv::{
    addressing_model, built_in, capability, decoration, memory_model, storage_class as class,
};
use nirvana_ir::{Note, Notes, Op, Type, TypeKind, Value};

/// The words of a writable buffer that belong to one invocation.
pub const SLOT_WORDS: u32 = 16;

#[derive(Default)]
pub struct Interface {
    pub invocations: u32,
    /// The input that numbers the invocation, unless there is only one.
    pub id: Value,
    /// Four words for each invocation, in which results are gathered.
    pub sink: Option<Root>,
    /// Integers that are the same for all invocations.
    pub uniforms: Option<Root>,
    /// A read-only runtime array of words.
    pub table: Value,
    /// Words for all invocations to update atomically.
    pub counters: Value,
    /// One word of shared memory for each invocation, and one to spare.
    pub tile: Value,
    pub images: Option<Images>,
    pub spec_constants: Vec<Value>,
    pub may_demote: bool,
}

impl Generator {
    pub fn declare(&mut self) {
        self.header();
        self.fill_palette();
        let is_alone = !self.features.intersects(F::FRAGMENT | F::VERTEX) && self.one_in(3);
        self.interface.invocations = if is_alone {
            1
        } else if self.has(F::SHARED) {
            16
        } else {
            8
        };
        // A helper's stores are dropped, so what it loads back must not reach a derivative.
        self.interface.may_demote = self.has(F::DISCARDS) && self.module.header.version == 6;
        if self.interface.may_demote && self.has(F::DERIVATIVES) {
            self.features -= F::STORAGE | F::ATOMICS;
        }
        self.inputs_and_outputs();
        if !self.is_kernel() {
            self.read_only_buffers();
            self.writable_buffers();
        }
        if self.has(F::SHARED) {
            let tile = self.module.array_type(Type::U32, self.interface.invocations + 1);
            self.interface.tile = self.module.add_global(class::Workgroup, tile, None);
            let ty = self.any_type();
            let shares = self.module.array_type(ty, self.interface.invocations);
            let variable = self.module.add_global(class::Workgroup, shares, None);
            self.roots.push(Root::viewed(variable, ty, View::Share));
        }
        self.interface.images = self.has(F::IMAGES).then(|| self.declare_images());
        if self.has(F::SPEC_CONSTANTS) {
            self.spec_constants();
        }
    }

    fn header(&mut self) {
        let version =
            if self.is_kernel() { self.pick(&[0, 2, 4]) } else { self.pick(&[0, 3, 3, 5, 6]) };
        if version < 3 {
            self.features -= F::SUBGROUPS;
        }
        let (features, header) = (self.features, &mut self.module.header);
        header.version = version;
        if features.contains(F::KERNEL) {
            (header.addressing, header.memory_model) =
                (addressing_model::Physical64, memory_model::OpenCL);
        }
        let capabilities = [
            (F::COMPUTE | F::FRAGMENT | F::VERTEX, capability::Shader),
            (F::KERNEL, capability::Addresses),
            (F::KERNEL, capability::Kernel),
            (F::INT8, capability::Int8),
            (F::INT16, capability::Int16),
            (F::INT64 | F::KERNEL, capability::Int64),
            (F::FLOAT16, capability::Float16),
            (F::FLOAT64, capability::Float64),
            (F::DERIVATIVES, capability::DerivativeControl),
            (F::SUBGROUPS, capability::GroupNonUniformArithmetic),
            (F::SUBGROUPS, capability::GroupNonUniformBallot),
            (F::SUBGROUPS, capability::GroupNonUniformShuffle),
            (F::SUBGROUPS, capability::GroupNonUniformVote),
        ];
        header
            .capabilities
            .extend(capabilities.iter().filter(|row| features.intersects(row.0)).map(|row| row.1));
    }

    fn fill_palette(&mut self) {
        let optional = [
            (F::INT8, Type::U8),
            (F::INT16, Type::U16),
            (F::INT64, Type::U64),
            (F::FLOATS, Type::F32),
            (F::FLOAT16, Type::F16),
            (F::FLOAT64, Type::F64),
            (F::empty(), Type::U32),
            (F::empty(), Type::U32),
        ];
        for (_, lane) in optional.into_iter().filter(|row| self.has(row.0)).collect::<Vec<_>>() {
            let (lane, lanes) = (self.any_sign(lane), self.rng.u32(2..=4));
            self.palette.push(lane);
            self.palette.extend(self.has(F::VECTORS).then(|| lane.with_lanes(lanes)));
        }
        self.palette.extend([Type::U32, Type::BOOL]);
        for _ in 0..if self.has(F::AGGREGATES) { 3 } else { 0 } {
            let parts: Vec<Type> = (0..self.rng.u32(1..=3)).map(|_| self.any_type()).collect();
            let length = self.rng.u32(2..=4);
            let aggregate = match self.rng.u32(..5) {
                0 if self.has(F::FLOATS | F::VECTORS) && !self.is_kernel() => {
                    let column = Type::F32.with_lanes(self.rng.u32(2..=3));
                    self.module.types.intern(TypeKind::Matrix { column, columns: length })
                }
                0..3 => self.module.array_type(parts[0], length),
                _ => self.module.add_struct(&parts, Notes::NONE),
            };
            self.palette.push(aggregate);
        }
    }

    fn global(&mut self, class: u32, ty: Type, decorations: &[(u32, &[u32])]) -> Value {
        let module = &mut self.module;
        let add = |notes, &(kind, words): &(u32, &[u32])| {
            module.add_decoration(notes, Note::WHOLE, kind, words)
        };
        let notes = decorations.iter().fold(Notes::NONE, add);
        let pointer = module.types.pointer(class, ty);
        let variable = module.make_variable(pointer, None, notes);
        module.globals.push(variable);
        variable
    }

    fn inputs_and_outputs(&mut self) {
        let words = Type::U32.with_lanes(4);
        if self.features.intersects(F::FRAGMENT | F::VERTEX) {
            let floats = self.has(F::FLOATS).then_some(Type::F32.with_lanes(4));
            for (ty, location) in [words].into_iter().chain(floats).zip(0..) {
                let is_flat = self.has(F::FRAGMENT) && ty == words;
                let decorations =
                    [(decoration::Location, &[location][..]), (decoration::Flat, &[])];
                let input = self.global(class::Input, ty, &decorations[..1 + usize::from(is_flat)]);
                self.roots.push(Root::read_only(input, ty));
            }
            let decorations = [(decoration::Location, &[0][..]), (decoration::Invariant, &[])];
            let count = if self.has(F::VERTEX) { self.rng.usize(1..=2) } else { 1 };
            let output = self.global(class::Output, words, &decorations[..count]);
            self.interface.sink = Some(Root::whole(output, words));
        }
        let (ty, built_in) = match self.features {
            _ if self.interface.invocations == 1 => return,
            features if features.contains(F::KERNEL) => {
                (Type::U64.with_lanes(3), built_in::GlobalInvocationId)
            }
            features if features.contains(F::FRAGMENT) => {
                (Type::F32.with_lanes(4), built_in::FragCoord)
            }
            features if features.contains(F::VERTEX) => (Type::U32, built_in::VertexIndex),
            _ => (Type::U32, built_in::LocalInvocationIndex),
        };
        self.interface.id = self.global(class::Input, ty, &[(decoration::BuiltIn, &[built_in])]);
    }

    fn strided(&mut self, element: Type, length: Option<u32>, stride: u32) -> Type {
        let length = length.map(|length| self.module.const_u32(length));
        self.module.types.intern(match length {
            Some(length) => TypeKind::Array { element, length, stride },
            None => TypeKind::RuntimeArray { element, stride },
        })
    }

    /// A struct of members at offsets, perhaps a block.
    fn laid_out(&mut self, members: &[(Type, u32)], block: Option<u32>) -> Type {
        let module = &mut self.module;
        let mut notes = block
            .map_or(Notes::NONE, |kind| module.add_decoration(Notes::NONE, Note::WHOLE, kind, &[]));
        for (&(ty, offset), member) in members.iter().zip(0..) {
            notes = module.add_decoration(notes, member, decoration::Offset, &[offset]);
            if matches!(module.types.kind(ty), TypeKind::Matrix { .. }) {
                notes = module.add_decoration(notes, member, decoration::ColMajor, &[]);
                notes = module.add_decoration(notes, member, decoration::MatrixStride, &[16]);
            }
        }
        module.add_struct(&members.iter().map(|member| member.0).collect::<Vec<_>>(), notes)
    }

    pub fn bound(
        &mut self,
        class: u32,
        ty: Type,
        [set, binding]: [u32; 2],
        access: &[u32],
    ) -> Value {
        let place = [(decoration::DescriptorSet, &[set][..]), (decoration::Binding, &[binding])];
        let decorations: Vec<_> =
            place.into_iter().chain(access.iter().map(|&kind| (kind, &[][..]))).collect();
        self.global(class, ty, &decorations)
    }

    /// A storage buffer that holds a runtime array.
    fn storage(&mut self, binding: u32, element: Type, stride: u32, access: &[u32]) -> Value {
        let is_old = self.module.header.version < 3;
        let (class, kind) = if is_old {
            (class::Uniform, decoration::BufferBlock)
        } else {
            (class::StorageBuffer, decoration::Block)
        };
        let array = self.strided(element, None, stride);
        let block = self.laid_out(&[(array, 0)], Some(kind));
        self.bound(class, block, [0, binding], access)
    }

    fn read_only_buffers(&mut self) {
        let rows = self.strided(Type::U32.with_lanes(4), Some(3), 16);
        let members = [(rows, 0), (Type::U32, 48), (Type::I32, 52), (Type::I32.with_lanes(2), 56)];
        let block = self.laid_out(&members, Some(decoration::Block));
        let variable = if self.one_in(4) {
            self.global(class::PushConstant, block, &[])
        } else {
            self.bound(class::Uniform, block, [0, 2], &[])
        };
        self.interface.uniforms = Some(Root::read_only(variable, block));
        self.roots.extend(self.interface.uniforms);

        let count = self.rng.usize(1..=2);
        self.interface.table = self.storage(
            3,
            Type::U32,
            4,
            &[decoration::NonWritable, decoration::Restrict][..count],
        );
        if self.has(F::FLOATS) {
            let matrix = self
                .module
                .types
                .intern(TypeKind::Matrix { column: Type::F32.with_lanes(3), columns: 3 });
            let members = [
                (Type::F32.with_lanes(4), 0),
                (Type::F32.with_lanes(2), 16),
                (Type::F32, 24),
                (matrix, 32),
            ];
            let block = self.laid_out(&members, Some(decoration::Block));
            let variable = self.bound(class::Uniform, block, [1, 0], &[]);
            self.roots.push(Root::read_only(variable, block));
        }
    }

    fn writable_buffers(&mut self) {
        if self.has(F::COMPUTE) {
            let words = self.strided(Type::U32, Some(4), 4);
            let variable = self.storage(4, words, 16, &[]);
            self.interface.sink = Some(Root::viewed(variable, words, View::Slot));
        }
        if self.has(F::ATOMICS) {
            self.interface.counters = self.storage(5, Type::U32, 4, &[decoration::Coherent]);
        }
        if !self.has(F::STORAGE) {
            return;
        }
        let array = self.strided(Type::U32, Some(4), 4);
        let mut members = vec![
            (Type::U32, 0),
            (Type::I32, 4),
            (Type::U32.with_lanes(2), 8),
            (array, 16),
            (Type::I32.with_lanes(4), 32),
        ];
        members.extend(self.has(F::INT64).then_some((Type::U64, 48)));
        let narrow = [
            (F::INT16, capability::StorageBuffer16BitAccess, (Type::U16.with_lanes(2), 56)),
            (F::INT8, capability::StorageBuffer8BitAccess, (Type::I8.with_lanes(4), 60)),
        ];
        for (feature, capability, member) in narrow {
            if self.has(feature) && self.module.header.version >= 5 {
                self.module.header.require(capability);
                members.push(member);
            }
        }
        let slot = self.laid_out(&members, None);
        for binding in 0..2 {
            let access = self.pick(&[
                &[][..],
                &[],
                &[],
                &[],
                &[decoration::Coherent],
                &[decoration::Volatile],
            ]);
            let root = if binding == 0 || self.rng.bool() {
                Root::viewed(self.storage(binding, slot, 4 * SLOT_WORDS, access), slot, View::Slot)
            } else {
                Root::viewed(
                    self.storage(binding, Type::U32, 4, access),
                    Type::U32,
                    View::Words(SLOT_WORDS),
                )
            };
            self.roots.push(root);
        }
    }

    fn spec_constants(&mut self) {
        let module = &mut self.module;
        let (base, one) = (module.make(Op::SpecConst, Type::U32, &[], 2), module.const_u32(1));
        module.decorate(base, decoration::SpecId, &[0]);
        let derived = module.make(Op::IAdd, Type::U32, &[base, one], 0);
        module.globals.extend([base, derived]);
        self.interface.spec_constants = vec![base, derived];
    }
}

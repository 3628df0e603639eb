//! The block through which the preamble hands its values to the main shader.

use super::PreambleSlot;
use crate::lower::Size;
use nirvana_ir::spv::{decoration, storage_class};
use nirvana_ir::{Builder, Flags, Module, Note, Notes, Op, Type, TypeKind, Value};

pub struct Block {
    /// The values that it holds, one to a member.
    pub values: Vec<Value>,
    pub size: u32,
    slot: PreambleSlot,
}

/// The type in which a value is stored.
fn stored_type(ty: Type) -> Type {
    if ty.is_bool() { Type::U32.with_lanes(ty.lanes()) } else { ty }
}

/// The room of a value in a layout that suits uniform and storage buffers alike, if a device
/// needs no capability to store it. The size is a multiple of the alignment.
pub fn stored_size(module: &Module, ty: Type) -> Option<Size> {
    match *module.types.kind(stored_type(ty)) {
        TypeKind::Numeric if stored_type(ty).bits() >= 32 => Some(Size::opencl(stored_type(ty))),
        TypeKind::Matrix { column, columns } if column.bits() >= 32 => {
            let align = Size::opencl(column).size.max(16);
            Some(Size { size: align * columns, align })
        }
        _ => None,
    }
}

fn size_of(module: &Module, value: Value) -> Size {
    stored_size(module, module.ty(value)).expect("only what can be stored is chosen")
}

impl Block {
    /// The most aligned come first, which leaves no gaps.
    pub fn new(module: &Module, mut values: Vec<Value>, slot: PreambleSlot) -> Self {
        values.sort_by_key(|&value| std::cmp::Reverse(size_of(module, value).align));
        Self { size: values.iter().map(|&value| size_of(module, value).size).sum(), values, slot }
    }

    /// Declares the block for the module's one entry point, as a uniform or a storage buffer.
    pub fn declare(&self, module: &mut Module, mut class: u32) -> Value {
        let mut kind = decoration::Block;
        if class == storage_class::StorageBuffer && module.header.version < 3 {
            (class, kind) = (storage_class::Uniform, decoration::BufferBlock);
        }
        let mut notes = module.add_name(Notes::NONE, Note::WHOLE, "Preamble");
        notes = module.add_decoration(notes, Note::WHOLE, kind, &[]);
        let mut offset = 0;
        for (member, &value) in (0..).zip(&self.values) {
            let size = size_of(module, value);
            notes = module.add_decoration(notes, member, decoration::Offset, &[offset]);
            if !module.ty(value).is_numeric() {
                notes = module.add_decoration(notes, member, decoration::ColMajor, &[]);
                notes =
                    module.add_decoration(notes, member, decoration::MatrixStride, &[size.align]);
            }
            offset += size.size;
        }
        let members: Vec<Type> =
            self.values.iter().map(|&value| stored_type(module.ty(value))).collect();
        let block = module.add_struct(&members, notes);

        let mut notes = module.add_name(Notes::NONE, Note::WHOLE, "preamble");
        notes =
            module.add_decoration(notes, Note::WHOLE, decoration::DescriptorSet, &[self.slot.set]);
        notes =
            module.add_decoration(notes, Note::WHOLE, decoration::Binding, &[self.slot.binding]);
        let pointer = module.types.pointer(class, block);
        let variable = module.make_variable(pointer, None, notes);
        module.globals.push(variable);
        if module.header.version >= 4 {
            module.entry_points[0].interface.push(variable);
        }
        variable
    }

    /// Writes one member.
    pub fn store(b: &mut Builder, variable: Value, member: u32, mut value: Value) {
        if b.ty(value).is_bool() {
            let [yes, no] = [1, 0].map(|bits| {
                let ty = stored_type(b.ty(value));
                b.constant(ty, bits)
            });
            value = b.select(value, yes, no);
        }
        let pointer = member_pointer(b, variable, member);
        b.store(pointer, value);
    }

    /// Makes the main shader load each value where it used to compute it.
    pub fn replace_values(&self, module: &mut Module, variable: Value) {
        let mut with_params = Vec::new();
        for (member, &value) in (0..).zip(&self.values) {
            let (block, is_param) = (module[value].block(), module.op(value) == Op::Param);
            let mut b = module.before(if is_param { module[block].first() } else { value });
            let pointer = member_pointer(&mut b, variable, member);
            let mut loaded = b.load(pointer);
            b[loaded].flags |= Flags::SPECULATABLE;
            if b.ty(value).is_bool() {
                let zero = b.int_like(loaded, 0);
                loaded = b.ine(loaded, zero);
            }
            with_params.extend(is_param.then_some(block));
            module.replace(value, loaded);
        }
        with_params.sort_unstable();
        with_params.dedup();
        let cfg = module.cfg();
        for block in with_params {
            module.retain_params(block, cfg.incoming(block), |module, param| {
                module.op(param) == Op::Param
            });
        }
        module.resolve_aliases();
    }
}

fn member_pointer(b: &mut Builder, variable: Value, member: u32) -> Value {
    let index = b.const_u32(member);
    b.chain(variable, &[index])
}

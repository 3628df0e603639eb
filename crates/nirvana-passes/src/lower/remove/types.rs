//! Which types hold a removed one, and what they become.

use crate::lower::emit::all_values;
use crate::target::Features;
use nirvana_ir::spv::{decoration, storage_class};
use nirvana_ir::{Handle, Module, NoteKind, Table, Type, TypeKind};
use smallvec::{SmallVec, smallvec};

const LAYOUT: [u32; 4] =
    [decoration::Offset, decoration::MatrixStride, decoration::RowMajor, decoration::ColMajor];

/// The types that a type is made of or refers to.
fn mentioned(module: &Module, ty: Type) -> SmallVec<[Type; 4]> {
    match *module.types.kind(ty) {
        TypeKind::Matrix { column: part, .. }
        | TypeKind::Array { element: part, .. }
        | TypeKind::RuntimeArray { element: part, .. }
        | TypeKind::Pointer { pointee: part, .. }
        | TypeKind::SampledImage { image: part } => smallvec![part],
        TypeKind::Image(image) => smallvec![image.texel],
        TypeKind::Struct { members } => module[members].into(),
        TypeKind::Function { result, params } => {
            module[params].iter().copied().chain([result]).collect()
        }
        TypeKind::Opaque { operands, .. } => {
            let operands = module[operands].iter().map(|&operand| &module[operand]);
            let is_type = |inst: &&nirvana_ir::Inst| inst.op == nirvana_ir::Op::TypeRef;
            operands.filter(is_type).map(|inst| Type(inst.imm as u32)).collect()
        }
        _ => SmallVec::new(),
    }
}

/// The features that the module's types need. Dead values may add some.
pub fn features_in_use(module: &Module) -> Features {
    let declared = module.types.declared().flat_map(|ty| mentioned(module, ty));
    all_values(module).map(|value| module.ty(value)).chain(declared).map(Features::of).collect()
}

/// The scalars and vectors that `is_wanted` picks, and the types that lead to one. The way goes
/// through a pointer only if `follows` takes its storage class.
pub fn types_holding(
    module: &Module,
    is_wanted: impl Fn(Type) -> bool,
    follows: impl Fn(u32) -> bool,
) -> Table<Type, bool> {
    let mut users: Table<Type, SmallVec<[Type; 4]>> = Table::default();
    for ty in module.types.declared() {
        if module.types.storage_class(ty).is_none_or(&follows) {
            mentioned(module, ty).into_iter().for_each(|part| users[part].push(ty));
        }
    }
    let all = (0..module.types.bound()).map(Type::from_index);
    let mut pending: Vec<Type> = all.filter(|&ty| ty.is_numeric() && is_wanted(ty)).collect();
    let mut holds = Table::new(module.types.bound(), false);
    while let Some(ty) = pending.pop() {
        if !std::mem::replace(&mut holds[ty], true) {
            pending.extend_from_slice(&users[ty]);
        }
    }
    holds
}

/// Whether a type's replacement has another size or alignment, so that no buffer can hold it.
pub fn changes_layout(remove: Features, ty: Type) -> bool {
    remove.removes_storage(ty) && (ty.bits() < 32 || ty.is_vector())
}

/// Gives each array whose length is a constant of a removed type a 32-bit one.
pub fn narrow_array_lengths(module: &mut Module, remove: Features) {
    for ty in module.types.declared() {
        if let TypeKind::Array { element, length, stride } = *module.types.kind(ty)
            && remove.removes_arithmetic(module.ty(length))
            && let Some(count) = module.part_count(ty)
        {
            let length = module.const_u32(count);
            module.types.redefine(ty, TypeKind::Array { element, length, stride });
        }
    }
}

/// What each changed type becomes: a narrow number one of 32 bits, a 64-bit integer two words,
/// and a vector of those an array of such pairs.
pub struct TypeMap {
    new: Table<Type, Type>,
    /// Images and opaque types that hold a removed type, and whatever holds those.
    pub stuck: Table<Type, bool>,
}

impl TypeMap {
    pub fn new(
        module: &mut Module,
        is_removed: impl Fn(Type) -> bool + Copy,
        follows: impl Fn(u32) -> bool,
    ) -> Self {
        let changes = types_holding(module, is_removed, follows);
        let moves = types_holding(
            module,
            |ty| is_removed(ty) && (ty.bits() < 32 || ty.is_vector()),
            |_| false,
        );
        let changed: Vec<Type> =
            (0..module.types.bound()).map(Type::from_index).filter(|&ty| changes[ty]).collect();
        let mut map = Self { new: Table::default(), stuck: Table::default() };
        // Structs come first and are filled in last, as pointers can lead in circles through them.
        let (structs, others): (Vec<Type>, _) =
            changed.iter().partition(|&&ty| !module.types.members(ty).is_empty());
        for &ty in &structs {
            let notes = module.filter_notes(module.types.notes(ty), |note| {
                let is_layout = LAYOUT.map(NoteKind::Decoration).contains(&note.kind);
                (!(is_layout && moves[ty])).then_some(note)
            });
            let members = module.types.members(ty).to_vec();
            map.new[ty] = module.add_struct(&members, notes);
        }
        for ty in others {
            map.new[ty] = map.replacement(module, ty, &moves);
        }
        for ty in structs {
            let members: Vec<Type> =
                module.types.members(ty).iter().map(|&ty| map.get(ty)).collect();
            let members = module.types.list(&members);
            module.types.redefine(map.new[ty], TypeKind::Struct { members });
        }
        for ty in changed {
            map.stuck[ty] |= mentioned(module, ty).iter().any(|&part| map.stuck[part]);
        }
        map
    }

    fn replacement(&mut self, module: &mut Module, ty: Type, moves: &Table<Type, bool>) -> Type {
        let kept = |stride| if moves[ty] { 0 } else { stride };
        let kind = match *module.types.kind(ty) {
            TypeKind::Numeric if ty.bits() < 32 => return ty.with_bits(32),
            TypeKind::Numeric if ty.is_scalar() => return Type::U32.with_lanes(2),
            TypeKind::Numeric => return module.array_type(Type::U32.with_lanes(2), ty.lanes()),
            TypeKind::Matrix { column, columns } => {
                TypeKind::Matrix { column: self.get(column), columns }
            }
            TypeKind::Array { element, length, stride } => {
                TypeKind::Array { element: self.get(element), length, stride: kept(stride) }
            }
            TypeKind::RuntimeArray { element, stride } => {
                TypeKind::RuntimeArray { element: self.get(element), stride: kept(stride) }
            }
            // All that is left of such a pointer is its address.
            TypeKind::Pointer {
                class: class @ storage_class::PhysicalStorageBuffer,
                pointee,
                ..
            } if moves[pointee] => TypeKind::Pointer { class, pointee: Type::U32, stride: 0 },
            TypeKind::Pointer { class, pointee, stride } => {
                let stride = if moves[pointee] { 0 } else { stride };
                TypeKind::Pointer { class, pointee: self.get(pointee), stride }
            }
            _ => {
                self.stuck[ty] = true;
                return ty;
            }
        };
        module.types.intern(kind)
    }

    pub fn changes(&self, ty: Type) -> bool {
        self.new[ty].is_some()
    }

    pub fn get(&self, ty: Type) -> Type {
        self.new[ty].some().unwrap_or(ty)
    }
}

//! Which types hold a removed one, and what they become.

use crate::lower::emit::all_values;
use crate::target::Features;
use nirvana_ir::spv::{decoration, storage_class};
use nirvana_ir::{Module, NoteKind, Table, Type, TypeKind, Value};

/// The handles of scalar types are below this, and a vector's is that of its lane modulo this.
const SCALARS: u32 = 16;
const LAYOUT: [u32; 4] =
    [decoration::Offset, decoration::MatrixStride, decoration::RowMajor, decoration::ColMajor];

/// Visits the types that a type is made of or refers to.
#[inline]
fn each_mentioned(module: &Module, ty: Type, mut visit: impl FnMut(Type)) {
    match *module.types.kind(ty) {
        TypeKind::Matrix { column: part, .. }
        | TypeKind::Array { element: part, .. }
        | TypeKind::RuntimeArray { element: part, .. }
        | TypeKind::Pointer { pointee: part, .. }
        | TypeKind::SampledImage { image: part } => visit(part),
        TypeKind::Image(image) => visit(image.texel),
        TypeKind::Struct { members } => module[members].iter().copied().for_each(visit),
        TypeKind::Function { result, params } => {
            module[params].iter().copied().chain([result]).for_each(visit)
        }
        TypeKind::Opaque { operands, .. } => {
            let operands = module[operands].iter().map(|&operand| &module[operand]);
            let is_type = |inst: &&nirvana_ir::Inst| inst.op == nirvana_ir::Op::TypeRef;
            operands.filter(is_type).for_each(|inst| visit(Type(inst.imm as u32)))
        }
        _ => {}
    }
}

/// The features that the module's types need. Dead values may add some.
pub fn features_in_use(module: &Module) -> Features {
    let mut lanes = 0u16;
    let mut note = |ty: Type| lanes |= u16::from(ty.is_numeric()) << (ty.0 % SCALARS);
    all_values(module).for_each(|value| note(module.ty(value)));
    module.types.declared().for_each(|ty| each_mentioned(module, ty, &mut note));
    (0..SCALARS)
        .filter(|lane| lanes >> lane & 1 != 0)
        .map(|lane| Features::of(Type(lane)))
        .collect()
}

/// The scalars and vectors that `is_wanted` picks, and the types that lead to one. The way goes
/// through a pointer only if `follows` takes its storage class. `is_wanted` may tell a vector from
/// a scalar, but not one number of lanes from another.
pub fn types_holding(
    module: &Module,
    is_wanted: impl Fn(Type) -> bool,
    follows: impl Fn(u32) -> bool,
) -> Table<Type, bool> {
    let mut holds = Table::new(module.types.bound(), false);
    for scalar in (0..SCALARS).map(Type).filter(|ty| ty.is_scalar()) {
        holds[scalar] = is_wanted(scalar);
        if is_wanted(scalar.with_lanes(2)) {
            (2..=Type::MAX_LANES).for_each(|lanes| holds[scalar.with_lanes(lanes)] = true);
        }
    }
    let leads_on = |&ty: &Type| module.types.storage_class(ty).is_none_or(&follows);
    let mut pending = Vec::new();
    for ty in module.types.declared().filter(leads_on) {
        each_mentioned(module, ty, |part| {
            if holds[part] {
                holds[ty] = true;
            } else if part > ty {
                pending.push(part);
            }
        });
    }
    // Most parts come before their wholes. What the others add is followed along the references.
    pending.retain(|&part| holds[part]);
    if !pending.is_empty() {
        let mut users = Vec::new();
        for ty in module.types.declared().filter(leads_on) {
            each_mentioned(module, ty, |part| users.push((part, ty)));
        }
        users.sort_unstable();
        pending.sort_unstable();
        pending.dedup();
        while let Some(part) = pending.pop() {
            let first = users.partition_point(|edge| edge.0 < part);
            for &(_, user) in users[first..].iter().take_while(|edge| edge.0 == part) {
                pending.extend((!std::mem::replace(&mut holds[user], true)).then_some(user));
            }
        }
    }
    holds
}

/// Whether an instruction takes or gives one of these types.
#[inline]
pub fn touches(module: &Module, inst: Value, types: &Table<Type, bool>) -> bool {
    types[module.ty(inst)] || module.args(inst).iter().any(|&arg| types[module.ty(arg)])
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
    pub changes: Table<Type, bool>,
    /// Scalars and vectors are not in it, as few of the many are used.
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
        let changed: Vec<Type> = module.types.declared().filter(|&ty| changes[ty]).collect();
        let bound = module.types.bound();
        let (new, stuck) = (Table::new(bound, Type::NONE), Table::new(bound, false));
        let mut map = Self { changes, new, stuck };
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
            let members: Vec<Type> = module
                .types
                .members(ty)
                .to_vec()
                .into_iter()
                .map(|ty| map.get(module, ty))
                .collect();
            let members = module.types.list(&members);
            module.types.redefine(map.new[ty], TypeKind::Struct { members });
        }
        for ty in changed {
            each_mentioned(module, ty, |part| map.stuck[ty] |= map.stuck[part]);
        }
        map
    }

    fn replacement(&mut self, module: &mut Module, ty: Type, moves: &Table<Type, bool>) -> Type {
        let kept = |stride| if moves[ty] { 0 } else { stride };
        let kind = match *module.types.kind(ty) {
            TypeKind::Matrix { column, columns } => {
                TypeKind::Matrix { column: self.get(module, column), columns }
            }
            TypeKind::Array { element, length, stride } => {
                TypeKind::Array { element: self.get(module, element), length, stride: kept(stride) }
            }
            TypeKind::RuntimeArray { element, stride } => {
                TypeKind::RuntimeArray { element: self.get(module, element), stride: kept(stride) }
            }
            // All that is left of such a pointer is its address.
            TypeKind::Pointer {
                class: class @ storage_class::PhysicalStorageBuffer,
                pointee,
                ..
            } if moves[pointee] => TypeKind::Pointer { class, pointee: Type::U32, stride: 0 },
            TypeKind::Pointer { class, pointee, stride } => {
                let stride = if moves[pointee] { 0 } else { stride };
                TypeKind::Pointer { class, pointee: self.get(module, pointee), stride }
            }
            _ => {
                self.stuck[ty] = true;
                return ty;
            }
        };
        module.types.intern(kind)
    }

    pub fn get(&self, module: &mut Module, ty: Type) -> Type {
        match ty {
            _ if !self.changes[ty] => ty,
            _ if !ty.is_numeric() => self.new[ty].some().unwrap_or(ty),
            _ if ty.bits() < 32 => ty.with_bits(32),
            _ if ty.is_scalar() => Type::U32.with_lanes(2),
            _ => module.array_type(Type::U32.with_lanes(2), ty.lanes()),
        }
    }
}

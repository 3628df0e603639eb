//! Spells out types and constants, and declares those that are long or have an identity.

use super::{Printer, joined};
use crate::spv::{self, Kind};
use crate::text::literal::*;
use crate::{ImageType, Module, NoteKind, Notes, Op, Props, Type, TypeKind, Value};

/// Anything longer gets a name, which keeps the text linear and its nesting shallow.
const LONGEST_INLINE: usize = 80;

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Spelling {
    #[default]
    Unseen,
    /// Waiting for what it is made of.
    Open,
    /// For a constant, without its type.
    Inline(String),
    Named(String),
    /// A type that a pointer has named ahead of its declaration.
    Promised {
        name: String,
        open: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Item {
    Type(Type),
    Value(Value),
}

impl<'m> Printer<'m> {
    pub(super) fn noted_values(&self, notes: Notes) -> impl Iterator<Item = Value> + use<'m> {
        let module = self.module;
        let mut values = Vec::new();
        for note in module.notes(notes) {
            if let NoteKind::DecorationId(_) = note.kind {
                values.extend(module[note.words].iter().map(|&word| (note.member, Value(word))));
            }
        }
        values.sort_by_key(|&(member, _)| member);
        values.into_iter().map(|(_, value)| value)
    }

    fn uses(&self, value: Value) -> Vec<Item> {
        let (module, inst) = (self.module, &self.module[value]);
        let mut items = vec![Item::Type(inst.ty)];
        items.extend((inst.op == Op::TypeRef).then_some(Item::Type(Type(inst.imm as u32))));
        let location = module.debug.location(inst.loc).filter(|_| !self.brief);
        let located = location.into_iter().flat_map(|at| [at.file, at.scope, at.inlined_at]);
        let values = module.args(value).iter().copied().chain(located.filter_map(Value::some));
        items.extend(values.chain(self.noted_values(module.notes_of(value))).map(Item::Value));
        items
    }

    fn parts(&self, ty: Type) -> Vec<Item> {
        let module = self.module;
        let types = |list: &[Type]| list.iter().map(|&ty| Item::Type(ty)).collect::<Vec<_>>();
        let mut items = match *module.types.kind(ty) {
            TypeKind::Void | TypeKind::Numeric | TypeKind::Sampler => Vec::new(),
            TypeKind::Matrix { column: part, .. }
            | TypeKind::RuntimeArray { element: part, .. }
            | TypeKind::Pointer { pointee: part, .. }
            | TypeKind::Image(ImageType { texel: part, .. })
            | TypeKind::SampledImage { image: part } => types(&[part]),
            TypeKind::Array { element, length, .. } => {
                vec![Item::Type(element), Item::Value(length)]
            }
            TypeKind::Struct { members } => types(&module[members]),
            TypeKind::Function { result, params } => types(&[&[result], &module[params]].concat()),
            TypeKind::Opaque { operands, .. } => {
                module[operands].iter().map(|&operand| Item::Value(operand)).collect()
            }
        };
        items.extend(self.noted_values(module.types.notes(ty)).map(Item::Value));
        items
    }

    pub(super) fn declare_uses(&mut self, value: Value) {
        self.uses(value).into_iter().for_each(|item| self.declare(item));
    }

    /// Spells out an item after all that it is made of.
    pub(super) fn declare(&mut self, root: Item) {
        let mut stack = vec![(root, false)];
        let (mut promised, mut open_types) = (Vec::new(), 0);
        while let Some((item, is_ready)) = stack.pop().or_else(|| promised.pop()) {
            let parts = match item {
                Item::Type(ty) if is_ready => {
                    open_types -= 1;
                    if !self.is_spelled(ty) {
                        self.spell_type(ty);
                    }
                    continue;
                }
                Item::Value(value) if is_ready => {
                    self.spell_constant(value);
                    continue;
                }
                Item::Type(ty) if self.open_type(ty) => {
                    let mut parts = self.parts(ty);
                    // Only a pointer inside another type can close a cycle.
                    let pointee = self.module.types.pointee(ty).filter(|_| open_types > 0);
                    if pointee.is_some_and(|pointee| self.promise(pointee)) {
                        promised.push((parts.remove(0), false));
                    }
                    open_types += 1;
                    parts
                }
                Item::Type(ty) => {
                    // The cycle began at a pointer, which has to be spelled ahead of its pointee.
                    let pointee = self.module.types.pointee(ty).filter(|_| !self.is_spelled(ty));
                    if pointee.is_some_and(|pointee| self.promise(pointee)) {
                        self.spell_type(ty);
                    }
                    continue;
                }
                Item::Value(value) => {
                    let value = self.module.resolve(value);
                    self.used[value] = true;
                    if self.values[value] != Spelling::Unseen {
                        continue;
                    } else if !self.module.op(value).is(Props::CONSTANT) {
                        stack.push((Item::Type(self.module.ty(value)), false));
                        continue;
                    }
                    self.values[value] = Spelling::Open;
                    self.uses(value)
                }
            };
            stack.push((item, true));
            stack.extend(parts.into_iter().rev().map(|part| (part, false)));
        }
    }

    fn is_declared(&self, ty: Type) -> bool {
        !matches!(self.module.types.kind(ty), TypeKind::Void | TypeKind::Numeric)
    }

    fn is_spelled(&self, ty: Type) -> bool {
        matches!(self.types[ty], Spelling::Inline(_) | Spelling::Named(_))
    }

    fn open_type(&mut self, ty: Type) -> bool {
        self.is_declared(ty)
            && match &mut self.types[ty] {
                Spelling::Promised { open, .. } => !std::mem::replace(open, true),
                spelling @ Spelling::Unseen => {
                    *spelling = Spelling::Open;
                    true
                }
                _ => false,
            }
    }

    fn promise(&mut self, ty: Type) -> bool {
        let open = self.types[ty] == Spelling::Open;
        if self.is_declared(ty) && (open || self.types[ty] == Spelling::Unseen) {
            self.types[ty] = Spelling::Promised { name: self.type_name(ty), open };
        }
        matches!(self.types[ty], Spelling::Promised { .. })
    }

    fn type_name(&mut self, ty: Type) -> String {
        self.names.fresh('$', self.stem(self.module.types.notes(ty)))
    }

    pub(super) fn ty(&self, ty: Type) -> String {
        match &self.types[ty] {
            Spelling::Inline(text) | Spelling::Named(text) => text.clone(),
            Spelling::Promised { name, .. } => name.clone(),
            _ => print_numeric_type(ty),
        }
    }

    /// Whether spelling out the type's kind gives this very type.
    pub(super) fn is_plain(&self, ty: Type) -> bool {
        self.plain.get(self.module.types.kind(ty)) == Some(&ty)
    }

    fn spell_type(&mut self, ty: Type) {
        let (kind, notes) = (*self.module.types.kind(ty), self.module.types.notes(ty));
        let is_nominal = notes.is_some()
            || matches!(
                kind,
                TypeKind::Struct { .. } | TypeKind::Function { .. } | TypeKind::Opaque { .. }
            );
        let is_plain = !is_nominal && *self.plain.entry(kind).or_insert(ty) == ty;
        let text = self.kind(kind);
        let name = match std::mem::take(&mut self.types[ty]) {
            Spelling::Promised { name, .. } => name,
            _ if is_plain && (text.len() <= LONGEST_INLINE) => {
                self.types[ty] = Spelling::Inline(text);
                return;
            }
            _ => self.type_name(ty),
        };
        if let TypeKind::Struct { members } = kind {
            let (whole, by_member) = self.struct_attributes(notes, members.len(), &name);
            self.line(format!("type {name} = {text}{whole} {{"));
            for (&member, attributes) in self.module[members].iter().zip(by_member) {
                self.line(format!("    {}{attributes}", self.ty(member)));
            }
            self.line("}");
        } else {
            let distinct = if is_plain || is_nominal { "" } else { "distinct " };
            self.line(format!("type {name} = {distinct}{text}{}", self.type_attributes(notes)));
        }
        self.types[ty] = Spelling::Named(name);
    }

    fn kind(&self, kind: TypeKind) -> String {
        let strided =
            |stride| if stride == 0 { String::new() } else { format!(", stride {stride}") };
        match kind {
            TypeKind::Void | TypeKind::Numeric => String::new(),
            TypeKind::Matrix { column, columns } => {
                format!("matrix<{}, {columns}>", self.ty(column))
            }
            TypeKind::Array { element, length, stride } => {
                let length = self.operand(length, None);
                format!("array<{}, {length}{}>", self.ty(element), strided(stride))
            }
            TypeKind::RuntimeArray { element, stride } => {
                format!("array<{}{}>", self.ty(element), strided(stride))
            }
            TypeKind::Struct { .. } => "struct".into(),
            TypeKind::Pointer { class, pointee, stride } => {
                let class = print_enumerant(Kind::StorageClass, class);
                format!("ptr<{class}, {}{}>", self.ty(pointee), strided(stride))
            }
            TypeKind::Image(image) => self.image(image),
            TypeKind::Sampler => "sampler".into(),
            TypeKind::SampledImage { image } => format!("sampled_image<{}>", self.ty(image)),
            TypeKind::Function { result, params } => {
                let types = std::iter::once(&result).chain(&self.module[params]);
                format!("function<{}>", joined(types.map(|&ty| self.ty(ty)), ", "))
            }
            TypeKind::Opaque { opcode, operands } => {
                let operands = self.module[operands].iter().map(|&arg| self.operand(arg, None));
                let opcode = print_entry(spv::instructions(), opcode);
                format!("opaque<{}>", joined(std::iter::once(opcode).chain(operands), ", "))
            }
        }
    }

    fn image(&self, image: ImageType) -> String {
        let format = print_enumerant(Kind::ImageFormat, image.format.into());
        let access = |access: u8| print_enumerant(Kind::AccessQualifier, access.into());
        let parts = [
            Some(self.ty(image.texel)),
            Some(print_enumerant(Kind::Dim, image.dim.into())),
            (image.depth != 0).then(|| format!("depth {}", image.depth)),
            image.arrayed.then(|| "arrayed".into()),
            image.multisampled.then(|| "multisampled".into()),
            (image.sampled != 0).then(|| format!("sampled {}", image.sampled)),
            (image.format != 0).then(|| format!("format {format}")),
            image.access.map(|qualifier| format!("access {}", access(qualifier))),
        ];
        format!("image<{}>", joined(parts.into_iter().flatten(), ", "))
    }

    pub(super) fn string(&self, value: Value) -> String {
        let words = &self.module[self.module.string_words(value)];
        quote(&Module::string_bytes(words).collect::<Vec<_>>())
    }

    fn spell_constant(&mut self, value: Value) {
        let value = self.module.resolve(value);
        let (module, inst) = (self.module, &self.module[value]);
        let inline = match inst.op {
            Op::Literal => Some(format!("#{}", inst.imm)),
            Op::Text => Some(self.string(value)),
            Op::TypeRef => Some(format!("type {}", self.ty(Type(inst.imm as u32)))),
            Op::FuncRef => Some(self.func_name(inst.callee())),
            _ if module.notes_of(value).is_some() => None,
            Op::Const => Some(print_scalar(inst.imm, inst.ty)),
            Op::Undef | Op::Null => Some(inst.op.name().into()),
            Op::ConstComposite => {
                Some(self.composite(value)).filter(|text| text.len() <= LONGEST_INLINE)
            }
            _ => None,
        };
        if let Some(text) = inline {
            self.values[value] = Spelling::Inline(text);
        } else {
            self.name_value(value);
            self.line(format!("const {}", self.instruction(value)));
            self.ahead[value] = false;
        }
    }

    fn composite(&self, value: Value) -> String {
        let (module, parts) = (self.module, self.module.args(value));
        let ty = module.ty(value);
        if let Some(lane) = parts.first().and_then(|_| module.as_splat(value))
            && self.name(parts[0]).is_none()
        {
            return print_scalar(lane.bits(), ty.lane());
        }
        // A lone part has its type, or `T(undef)` could mean two things.
        let expected = |index| module.types.part(ty, index).filter(|_| parts.len() > 1);
        let parts = parts.iter().zip(0..).map(|(&part, index)| self.operand(part, expected(index)));
        format!("({})", joined(parts, ", "))
    }
}

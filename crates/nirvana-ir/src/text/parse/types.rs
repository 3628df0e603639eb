//! Types and their declarations.

use super::{Parsed, Parser};
use crate::spv::{self, Kind};
use crate::text::literal::parse_numeric_type;
use crate::{ImageType, Note, Notes, Type, TypeKind};

/// A type that pointers have named ahead of its declaration.
pub struct ForwardType {
    first_use: usize,
    /// A handle that no type has, to keep the pointers apart from others meanwhile.
    stand_in: Type,
    pointers: Vec<Type>,
}

impl Parser<'_> {
    pub(super) fn at_type(&self) -> bool {
        let text = self.peek();
        text.starts_with('$')
            || matches!(text, "void" | "sampler")
            || parse_numeric_type(text).is_some()
            || self.peek_at(self.at + 1) == "<"
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let text = self.peek();
        if text.starts_with('$') {
            let Some(&ty) = self.types.get(text) else {
                return self
                    .fail_at(self.at, format!("{} is not declared above", self.shown(self.at)));
            };
            self.at += 1;
            return Ok(ty);
        }
        if let Some(ty) = parse_numeric_type(text).or((text == "void").then_some(Type::VOID)) {
            self.at += 1;
            self.scalars |= 1 << ty.lane().0;
            return Ok(ty);
        }
        let (kind, awaits) = self.nested(Self::structural_kind)?;
        let ty = self.module.types.intern(kind);
        self.await_pointee(ty, awaits);
        Ok(ty)
    }

    fn await_pointee(&mut self, pointer: Type, name: Option<usize>) {
        if let Some(forward) =
            name.and_then(|name| self.forward_types.get_mut(self.tokens[name].text))
        {
            forward.pointers.push(pointer);
        }
    }

    fn stride(&mut self) -> Parsed<u32> {
        if !self.eat(",") {
            return Ok(0);
        }
        self.expect("stride")?;
        self.number()
    }

    /// With the token that names a pointee which is still to be declared.
    fn structural_kind(&mut self) -> Parsed<(TypeKind, Option<usize>)> {
        if self.eat("sampler") {
            return Ok((TypeKind::Sampler, None));
        }
        let kinds = ["matrix", "array", "ptr", "image", "sampled_image"];
        let word = self.take("a type", |text| kinds.contains(&text).then_some(text))?;
        self.expect("<")?;
        let mut awaits = None;
        let kind = match word {
            "matrix" => {
                let column = self.ty()?;
                self.expect(",")?;
                TypeKind::Matrix { column, columns: self.number()? }
            }
            "array" => {
                let element = self.ty()?;
                if self.peek_at(self.at + 1) != "stride" && self.eat(",") {
                    let length = self.operand(None)?;
                    TypeKind::Array { element, length, stride: self.stride()? }
                } else {
                    TypeKind::RuntimeArray { element, stride: self.stride()? }
                }
            }
            "ptr" => {
                let class = self.enumerant(Kind::StorageClass)?;
                self.expect(",")?;
                let (name, first_use) = (self.peek(), self.at);
                let pointee = if name.starts_with('$') && !self.types.contains_key(name) {
                    awaits = Some(first_use);
                    self.at += 1;
                    let stand_in = Type(!(first_use as u32));
                    let forward = ForwardType { first_use, stand_in, pointers: Vec::new() };
                    self.forward_types.entry(name).or_insert(forward).stand_in
                } else {
                    self.ty()?
                };
                TypeKind::Pointer { class, pointee, stride: self.stride()? }
            }
            "image" => TypeKind::Image(self.image()?),
            _ => TypeKind::SampledImage { image: self.ty()? },
        };
        self.expect(">")?;
        Ok((kind, awaits))
    }

    fn image(&mut self) -> Parsed<ImageType> {
        let texel = self.ty()?;
        self.expect(",")?;
        let mut image = ImageType {
            texel,
            dim: self.enumerant(Kind::Dim)?,
            format: 0,
            depth: 0,
            arrayed: false,
            multisampled: false,
            sampled: 0,
            access: None,
        };
        while self.eat(",") {
            match self.next() {
                "depth" => image.depth = self.number()?,
                "arrayed" => image.arrayed = true,
                "multisampled" => image.multisampled = true,
                "sampled" => image.sampled = self.number()?,
                "format" => image.format = self.enumerant(Kind::ImageFormat)?,
                "access" => image.access = Some(self.enumerant(Kind::AccessQualifier)?),
                _ => {
                    self.at -= 1;
                    return self
                        .expected("depth, arrayed, multisampled, sampled, format or access");
                }
            }
        }
        Ok(image)
    }

    pub(super) fn type_declaration(&mut self) -> Parsed<()> {
        let start = self.at;
        let name =
            self.take("a name such as `$Light`", |text| text.starts_with('$').then_some(text))?;
        self.expect("=")?;
        let ty = if self.eat("struct") { self.structure(name)? } else { self.other_type()? };
        if self.types.insert(name, ty).is_some() {
            return self.defined_twice(start);
        }
        for pointer in
            self.forward_types.remove(name).map_or(Vec::new(), |forward| forward.pointers)
        {
            if let TypeKind::Pointer { class, stride, .. } = *self.module.types.kind(pointer) {
                self.module
                    .types
                    .redefine(pointer, TypeKind::Pointer { class, pointee: ty, stride });
            }
        }
        Ok(())
    }

    fn structure(&mut self, name: &str) -> Parsed<Type> {
        let mut notes = self.notes(Notes::NONE, Note::WHOLE)?;
        notes = self.with_implied_name(notes, name);
        self.expect("{")?;
        self.eat("\n");
        let mut members = Vec::new();
        while !self.eat("}") {
            members.push(self.ty()?);
            notes = self.notes(notes, members.len() as u32 - 1)?;
            if !(self.eat(",") | self.eat("\n")) && self.peek() != "}" {
                return self.expected("`,` or `}`");
            }
        }
        Ok(self.module.add_struct(&members, notes))
    }

    /// Another name for a type, unless it is opaque, a function, `distinct` or has notes.
    fn other_type(&mut self) -> Parsed<Type> {
        let (mut is_distinct, mut awaits) = (true, None);
        let kind = if self.eat("function") {
            self.expect("<")?;
            let result = self.ty()?;
            self.eat(",");
            let params = self.until(">", |parser, _| parser.ty())?;
            TypeKind::Function { result, params: self.module.types.list(&params) }
        } else if self.eat("opaque") {
            self.expect("<")?;
            let opcode = self.entry(spv::instructions(), "a SPIR-V instruction")?;
            self.eat(",");
            let operands = self.until(">", |parser, _| parser.operand(None))?;
            TypeKind::Opaque { opcode, operands: self.module.list(&operands) }
        } else if self.peek().starts_with('$') || parse_numeric_type(self.peek()).is_some() {
            return self.ty();
        } else {
            is_distinct = self.eat("distinct");
            let kind;
            (kind, awaits) = self.structural_kind()?;
            kind
        };
        let notes = self.notes(Notes::NONE, Note::WHOLE)?;
        let types = &mut self.module.types;
        let ty = if is_distinct || notes.is_some() {
            types.add(kind, notes)
        } else {
            types.intern(kind)
        };
        self.await_pointee(ty, awaits);
        Ok(ty)
    }

    pub(super) fn check_types_defined(&self) -> Parsed<()> {
        let first = self.forward_types.values().map(|forward| forward.first_use).min();
        first.map_or(Ok(()), |token| self.not_defined(token))
    }
}

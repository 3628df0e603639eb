//! What stands outside function bodies: types, constants, globals and entry points.

use super::{Checked, EVERYWHERE, Known, Rule, Verifier, fault, function_fault, require};
use crate::text::{describe, describe_type};
use crate::{Func, Handle, Op, Props, Type, TypeKind, Value};
use smallvec::SmallVec;

impl Verifier<'_> {
    pub(super) fn types(&self) -> Checked {
        let module = self.module;
        module.types.declared().try_for_each(|ty| {
            let named = |cause| format!("type `{}`: {cause}", describe_type(module, ty));
            self.declared_type(ty).map_err(|cause| fault(module, Value::NONE, &named(cause)))
        })
    }

    fn declared_type(&self, ty: Type) -> Rule {
        let module = self.module;
        let part = |part: Type| require(part != Type::VOID, "a part cannot be void");
        match *module.types.kind(ty) {
            TypeKind::Matrix { column, columns } => require(
                column.is_vector() && column.is_float() && (2..=4).contains(&columns),
                "a matrix has 2 to 4 columns, each a vector of floats",
            ),
            TypeKind::Array { element, length, .. } => {
                let length = &module[module.resolve(length)];
                let is_integer = length.ty.is_scalar() && length.ty.is_int();
                require(
                    is_integer && length.block().is_none(),
                    "the length must be an integer constant",
                )?;
                let is_negative =
                    length.ty.is_signed() && length.imm >> (length.ty.bits() - 1) != 0;
                let is_empty = length.op == Op::Const && (length.imm == 0 || is_negative);
                require(!is_empty, "the length must be at least 1")?;
                part(element)
            }
            TypeKind::RuntimeArray { element, .. } => part(element),
            TypeKind::Struct { members } => module[members].iter().copied().try_for_each(part),
            TypeKind::Image(image) => require(
                image.texel == Type::VOID || (image.texel.is_scalar() && !image.texel.is_bool()),
                "a texel must be void or a number",
            ),
            TypeKind::SampledImage { image } => require(
                matches!(module.types.kind(image), TypeKind::Image(_) | TypeKind::Opaque { .. }),
                "it must hold an image",
            ),
            _ => Ok(()),
        }
    }

    fn declare(&mut self, value: Value) {
        self.known[value.index()] = Known { ty: self.module.ty(value), until: EVERYWHERE };
    }

    pub(super) fn globals(&mut self) -> Checked {
        let module = self.module;
        // Their own operands are weak, and may be gone.
        let debug = module.debug.sources.iter().chain(&module.debug.declarations);
        debug.for_each(|&value| self.declare(value));
        for &value in &module.globals {
            let inst = &module[value];
            let needs_function =
                !inst.op.is_pure() && !matches!(inst.op, Op::Variable | Op::Generic);
            if needs_function || inst.block().is_some() {
                return Err(fault(module, value, "it cannot be a global"));
            }
            self.instruction(value)?;
            self.declare(value);
        }
        module.pinned.iter().try_for_each(|&value| self.operand(value, value).map(drop))
    }

    /// An operand that is not known here is a constant that has had no use yet, or a fault.
    #[inline(never)]
    pub(super) fn first_use(&mut self, user: Value, arg: Value) -> Checked<Type> {
        let module = self.module;
        if arg.index() >= module.value_bound() {
            return Err(fault(
                module,
                Value::NONE,
                &format!("a `{}` lacks an operand", module.op(user)),
            ));
        }
        let mut pending: SmallVec<[(Value, bool); 8]> = SmallVec::new();
        let mut next = Some((arg, false));
        while let Some((value, is_ready)) = next {
            let parts = module.args(value);
            if self.known[value.index()].until == EVERYWHERE {
            } else if !module.op(value).is(Props::CONSTANT) {
                return Err(self.unavailable(user, value));
            } else if is_ready || parts.is_empty() {
                let types: SmallVec<[Type; 8]> =
                    parts.iter().map(|&part| module.ty(part)).collect();
                self.signature(value, &types)?;
                self.declare(value);
            } else {
                pending.push((value, true));
                pending.extend(parts.iter().map(|&part| (part, false)));
            }
            next = pending.pop();
        }
        Ok(module.ty(arg))
    }

    #[cold]
    fn unavailable(&self, user: Value, arg: Value) -> Box<super::VerifyError> {
        let (module, shown) = (self.module, describe(self.module, arg));
        let cause = match (module.op(arg), module[arg].block().is_some()) {
            (Op::Alias, _) => "an operand has been replaced, and is still an alias".into(),
            (_, true) => format!("it can be reached without passing its operand `{shown}`"),
            (_, false) => {
                format!("its operand `{shown}` is neither in a block nor an earlier global")
            }
        };
        fault(module, user, &cause)
    }

    pub(super) fn is_listed(&self, func: Func) -> bool {
        self.listed.get(func.index()) == Some(&true)
    }

    pub(super) fn entry_points(&self) -> Checked {
        let module = self.module;
        for entry in &module.entry_points {
            let is_global = |&value: &Value| {
                let is_variable = matches!(module.op(value), Op::Variable | Op::Generic);
                is_variable && self.known[value.index()].until == EVERYWHERE
            };
            let cause = if !self.is_listed(entry.function) || !module.is_defined(entry.function) {
                "its function has no body"
            } else if module[entry.function].result != Type::VOID {
                "its function must return nothing"
            } else if !entry.interface.iter().all(is_global) {
                "its interface must list only global variables"
            } else {
                continue;
            };
            return Err(fault(
                module,
                Value::NONE,
                &format!("entry point {:?}: {cause}", entry.name),
            ));
        }
        Ok(())
    }

    pub(super) fn function_head(&mut self, func: Func) -> Checked {
        let module = self.module;
        for &value in module[func].modes.iter().flat_map(|mode| &mode.values) {
            if self.operand(value, value).is_err() {
                return Err(function_fault(module, func, "an execution mode needs constants"));
            }
        }
        Ok(())
    }
}

//! Accepts the commonest instructions at a glance. It never refuses one: what it does not
//! recognise goes to the full rules, which debug builds also apply to what it accepts.

use super::Verifier;
use crate::spv::storage_class as class;
use crate::{Class, Handle, Inst, Op, Props, Swizzle, Type, TypeKind, Value};

/// A per-component operation that takes this many operands of one type, and has no rule of its own.
#[derive(Clone, Copy)]
enum Plain {
    No,
    /// It gives that type too.
    Floats(u8),
    Integers(u8),
    FloatComparison(u8),
    IntegerComparison(u8),
}

const fn plain(op: Op) -> Plain {
    let (info, mut at) = (op.info(), 0);
    let classes = info.operands();
    while at < classes.len() && classes[at] as u8 == classes[0] as u8 {
        at += 1;
    }
    if at == 0
        || at < classes.len()
        || !op.is(Props::PER_COMPONENT)
        || matches!(op, Op::QuantizeF16)
    {
        return Plain::No;
    }
    match (classes[0], info.result) {
        (Class::Float, Class::Float) => Plain::Floats(at as u8),
        (Class::Int, Class::Int) => Plain::Integers(at as u8),
        (Class::Float, Class::Bool) => Plain::FloatComparison(at as u8),
        (Class::Int, Class::Bool) => Plain::IntegerComparison(at as u8),
        _ => Plain::No,
    }
}

static PLAIN: [Plain; Op::ALL.len()] = {
    let (mut all, mut at) = ([Plain::No; Op::ALL.len()], 0);
    while at < all.len() {
        all[at] = plain(Op::ALL[at]);
        at += 1;
    }
    all
};

impl Verifier<'_> {
    /// `Type::NONE` unless the value is known to be usable here.
    #[inline(always)]
    fn usable(&self, value: Value) -> Type {
        match self.known.get(value.index()) {
            Some(known) if known.until > self.point => known.ty,
            _ => Type::NONE,
        }
    }

    #[inline(always)]
    pub(super) fn is_plainly_sound(&self, inst: &Inst) -> bool {
        let (args, result, types) = (&self.module[inst.args()], inst.ty, &self.module.types);
        let Some((&first, rest)) = args.split_first() else {
            return inst.op == Op::Branch && result == Type::VOID;
        };
        let first = self.usable(first);
        match (inst.op, rest) {
            (Op::Load, []) => {
                inst.imm == 0 && result != Type::VOID && types.pointee(first) == Some(result)
            }
            (Op::Store, &[value]) => {
                let TypeKind::Pointer { class, pointee, .. } = *types.kind(first) else {
                    return false;
                };
                let is_writable =
                    !matches!(class, class::UniformConstant | class::Input | class::PushConstant);
                is_writable
                    && inst.imm == 0
                    && result == Type::VOID
                    && pointee != Type::VOID
                    && pointee == self.usable(value)
            }
            (Op::Chain, indices) => self.is_plain_chain(first, indices, result),
            (Op::Extract, []) => {
                first.is_vector() && inst.imm < first.lanes().into() && result == first.lane()
            }
            (Op::Shuffle, &[second]) => {
                let exists = |lane| Swizzle(inst.imm).get(lane) < 2 * first.lanes();
                let is_vector =
                    first.is_vector() && result.is_vector() && result.lane() == first.lane();
                is_vector
                    && self.usable(second) == first
                    && result.lanes() <= 4
                    && (0..result.lanes()).all(exists)
            }
            (Op::BranchIf, []) => first == Type::BOOL && result == Type::VOID,
            (op, _) => {
                let (count, fits) = match PLAIN[op as usize] {
                    Plain::No => return false,
                    Plain::Floats(count) => (count, first.is_float() && result == first),
                    Plain::Integers(count) => (count, first.is_int() && result == first),
                    Plain::FloatComparison(count) => {
                        (count, first.is_float() && result == first.bools())
                    }
                    Plain::IntegerComparison(count) => {
                        (count, first.is_int() && result == first.bools())
                    }
                };
                fits && args.len() == count.into()
                    && rest.iter().all(|&arg| self.usable(arg) == first)
            }
        }
    }

    #[inline(always)]
    fn is_plain_chain(&self, base: Type, indices: &[Value], result: Type) -> bool {
        let (module, types) = (self.module, &self.module.types);
        let TypeKind::Pointer { class, pointee: mut ty, .. } = *types.kind(base) else {
            return false;
        };
        for &index in indices {
            let is_index = matches!(self.usable(index), Type::U32 | Type::I32);
            // Only a struct looks at the index, and has no such member as this.
            let member = || module.as_const(index).map_or(u32::MAX, |member| member as u32);
            let Some(part) = is_index.then(|| types.part(ty, member())).flatten() else {
                return false;
            };
            ty = part;
        }
        matches!(*types.kind(result), TypeKind::Pointer { class: kept, pointee, .. } if kept == class && pointee == ty)
    }
}

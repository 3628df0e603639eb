//! Interned constants. Equal constants are the same value.

use super::Module;
use crate::{Func, List, Number, Op, Scalar, Type, TypeKind, Value, Values};
use std::hash::BuildHasher;

#[inline]
fn hash(op: Op, ty: Type, args: &[Value], imm: u64) -> u64 {
    let folded = args
        .iter()
        .fold(imm, |all, arg| all.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(arg.0));
    rustc_hash::FxBuildHasher.hash_one((u64::from(ty.0) << 16 | op as u64, folded))
}

impl Module {
    /// The one value of a constant operation with these operands.
    pub fn intern(&mut self, op: Op, ty: Type, args: &[Value], imm: u64) -> Value {
        let key = hash(op, ty, args, imm);
        let same = |&known: &Value| {
            let inst = &self[known];
            inst.imm == imm && inst.op == op && inst.ty == ty && self.args(known).iter().eq(args)
        };
        if let Some(&known) = self.constants.find(key, same) {
            return known;
        }
        let value = self.make(op, ty, args, imm);
        let Self { constants, insts, operands, .. } = self;
        constants.insert_unique(key, value, |known| {
            let inst = &insts[known.0 as usize];
            hash(inst.op, inst.ty, &operands[inst.args().range()], inst.imm)
        });
        value
    }

    /// A scalar with the low bits of `bits`, or a vector with that in each lane.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let lane = self.intern(Op::Const, ty.lane(), &[], Scalar::new(bits, ty.bits()).bits());
        if ty.is_scalar() {
            return lane;
        }
        self.const_composite(ty, &[lane; Type::MAX_LANES as usize][..ty.lanes() as usize])
    }

    /// The nearest float, or a vector with that in each lane.
    pub fn const_float(&mut self, ty: Type, value: f64) -> Value {
        self.constant(ty, Scalar::from_f64(value, ty.bits()).bits())
    }

    pub fn const_u32(&mut self, value: u32) -> Value {
        self.constant(Type::U32, value.into())
    }

    pub fn const_bool(&mut self, value: bool) -> Value {
        self.constant(Type::BOOL, value.into())
    }

    /// A scalar or vector with these lanes.
    pub fn const_lanes(&mut self, ty: Type, lanes: &[Scalar]) -> Value {
        let parts: Values =
            lanes.iter().map(|lane| self.constant(ty.lane(), lane.bits())).collect();
        if ty.is_scalar() { parts[0] } else { self.const_composite(ty, &parts) }
    }

    /// A composite whose parts are all constants or `undef`.
    pub fn const_composite(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.intern(Op::ConstComposite, ty, parts, 0)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        if ty.is_numeric() { self.constant(ty, 0) } else { self.intern(Op::Null, ty, &[], 0) }
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern(Op::Undef, ty, &[], 0)
    }

    pub fn literal(&mut self, word: u32) -> Value {
        self.intern(Op::Literal, Type::VOID, &[], word.into())
    }

    pub fn type_ref(&mut self, ty: Type) -> Value {
        self.intern(Op::TypeRef, Type::VOID, &[], ty.0.into())
    }

    pub fn func_ref(&mut self, func: Func) -> Value {
        self.intern(Op::FuncRef, Type::VOID, &[], func.0.into())
    }

    /// A `string` or a `text` with these words, which are packed as in SPIR-V.
    pub fn add_string(&mut self, op: Op, words: List<u32>) -> Value {
        self.make(op, Type::VOID, &[], words.to_bits())
    }

    /// The words of a `string` or a `text`.
    pub fn string_words(&self, value: Value) -> List<u32> {
        List::from_bits(self[value].imm)
    }

    /// The bits of a scalar constant.
    #[inline]
    pub fn as_const(&self, value: Value) -> Option<u64> {
        let inst = &self[value];
        (inst.op == Op::Const).then_some(inst.imm)
    }

    /// A scalar constant, or the lane of a constant vector whose lanes are all equal.
    #[inline]
    pub fn as_splat(&self, value: Value) -> Option<Scalar> {
        let inst = &self[value];
        let bits = match inst.op {
            Op::Const => inst.imm,
            Op::ConstComposite if inst.ty.is_vector() => {
                let lanes = self.args(value);
                self.as_const(lanes[0]).filter(|_| lanes.iter().all(|&lane| lane == lanes[0]))?
            }
            _ => return None,
        };
        Some(Scalar::new(bits, inst.ty.bits()))
    }

    /// One lane of a constant vector. A scalar constant serves every lane.
    #[inline]
    pub fn const_lane(&self, value: Value, lane: u32) -> Option<Scalar> {
        let inst = &self[value];
        let bits = match inst.op {
            Op::Const => inst.imm,
            Op::ConstComposite if inst.ty.is_vector() => {
                self.as_const(self.arg(value, lane as usize))?
            }
            _ => return None,
        };
        Some(Scalar::new(bits, inst.ty.bits()))
    }

    /// How many parts a composite type has, unless only specialization or the host decides.
    #[inline]
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match *self.types.kind(ty) {
            TypeKind::Numeric if ty.is_vector() => Some(ty.lanes()),
            TypeKind::Matrix { columns, .. } => Some(columns),
            TypeKind::Array { length, .. } => self.as_const(self.resolve(length))?.try_into().ok(),
            TypeKind::Struct { members } => Some(members.len() as u32),
            _ => None,
        }
    }

    /// An array type without a stride.
    pub fn array_type(&mut self, element: Type, length: u32) -> Type {
        let length = self.const_u32(length);
        self.types.intern(TypeKind::Array { element, length, stride: 0 })
    }
}

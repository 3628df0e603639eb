//! Rules for composites, matrices and packed numbers.

use super::signature::{Signature, is_scalar_int};
use super::{Rule, require};
use crate::{Op, Swizzle, Type, TypeKind};
use rustc_hash::FxHashSet;

impl Signature<'_> {
    /// The type of the part that the immediate numbers.
    #[inline]
    pub fn part(&self, whole: Type) -> Rule<Type> {
        let index = u32::try_from(self.inst.imm).unwrap_or(u32::MAX);
        let is_inside = self.module.part_count(whole).is_none_or(|count| index < count);
        require(is_inside, "the index is out of range")?;
        match self.kind(whole) {
            TypeKind::Opaque { .. } => Ok(self.types.get(1).copied().unwrap_or(self.result)),
            TypeKind::RuntimeArray { .. } => Err("a runtime array is not a value"),
            _ => self.module.types.part(whole, index).ok_or("it needs a composite"),
        }
    }

    /// Whether a value of one type can stand for one of another.
    #[inline]
    pub fn fits(&self, given: Type, wanted: Type) -> bool {
        given == wanted || (self.verifier.rules.relaxed && self.has_shape_of(given, wanted))
    }

    /// Whether two types differ only in decorations and storage classes.
    pub fn has_shape_of(&self, given: Type, wanted: Type) -> bool {
        use TypeKind::{Array, Pointer, RuntimeArray, Struct};
        let module = self.module;
        let (mut pending, mut seen) = (vec![(given, wanted)], FxHashSet::default());
        while let Some((a, b)) = pending.pop() {
            match (*self.kind(a), *self.kind(b)) {
                _ if a == b || !seen.insert((a, b)) => {}
                (Array { element: x, .. }, Array { element: y, .. })
                    if module.part_count(a) == module.part_count(b) =>
                {
                    pending.push((x, y));
                }
                (RuntimeArray { element: x, .. }, RuntimeArray { element: y, .. })
                | (Pointer { pointee: x, .. }, Pointer { pointee: y, .. }) => pending.push((x, y)),
                (Struct { members: x }, Struct { members: y }) if x.len() == y.len() => {
                    pending.extend(module[x].iter().copied().zip(module[y].iter().copied()));
                }
                _ => return false,
            }
        }
        true
    }

    pub fn construct(&self) -> Rule {
        let (types, whole) = (self.types, self.result);
        if whole.is_vector() {
            let joins = self.inst.op == Op::Construct;
            let is_lanes = |ty: &Type| ty.lane() == whole.lane() && (joins || ty.is_scalar());
            require(types.iter().all(is_lanes), "a part differs in type from the lanes")?;
            let lanes: u32 = types.iter().map(|ty| ty.lanes()).sum();
            return require(lanes == whole.lanes(), "the parts must fill the vector exactly");
        }
        if self.is_opaque(whole) {
            return Ok(());
        }
        require(
            self.module.types.is_data(whole) && !whole.is_scalar(),
            "the result must be a composite",
        )?;
        let is_full =
            self.module.part_count(whole).is_none_or(|count| count as usize == types.len());
        require(is_full, "it needs one operand for each part")?;
        let fits = |(&ty, index)| {
            self.module.types.part(whole, index).is_some_and(|part| self.fits(ty, part))
        };
        require(types.iter().zip(0..).all(fits), "an operand differs in type from its part")
    }

    /// Operations that only move bits about.
    pub fn movement(&self, op: Op) -> Rule {
        let (types, result, first) = (self.types, self.result, self.types[0]);
        match op {
            Op::Copy => {
                require(first != Type::VOID && self.fits(first, result), "it must keep the type")
            }
            Op::CopyLogical => {
                require(self.has_shape_of(first, result), "the types differ in shape")
            }
            Op::Insert => {
                require(self.fits(types[1], self.part(first)?), "the part has another type")?;
                self.gives(first)
            }
            Op::Shuffle => {
                let is_vector = |ty: Type| ty.is_vector() && ty.lane() == result.lane();
                require(
                    [first, types[1], result].into_iter().all(is_vector),
                    "it needs vectors with one type of lane",
                )?;
                require(
                    result.lanes() as usize <= Swizzle::MAX_LANES,
                    "it picks at most eight lanes",
                )?;
                let exists =
                    |pick| pick < first.lanes() + types[1].lanes() || pick == Swizzle::UNDEFINED;
                let mut picks = (0..result.lanes()).map(|lane| Swizzle(self.inst.imm).get(lane));
                require(picks.all(exists), "it picks a lane that is not there")
            }
            Op::ExtractDynamic | Op::InsertDynamic if self.is_opaque(first) => Ok(()),
            Op::ExtractDynamic => {
                require(first.is_vector(), "it needs a vector").and(self.gives(first.lane()))
            }
            Op::InsertDynamic => {
                require(
                    first.is_vector() && types[1] == first.lane(),
                    "it needs a vector and one lane",
                )?;
                self.gives(first)
            }
            Op::Select => {
                require(
                    first == Type::BOOL || first == result.bools(),
                    "it needs one boolean, or one for each lane",
                )?;
                require(
                    types[1] == result && types[2] == result && result != Type::VOID,
                    "both choices must have the result's type",
                )
            }
            _ => self.bitcast(first),
        }
    }

    fn bitcast(&self, from: Type) -> Rule {
        let to = self.result;
        if from.is_numeric() && to.is_numeric() {
            require(!from.is_bool() && !to.is_bool(), "a boolean has no bits")?;
            return require(
                from.bits() * from.lanes() == to.bits() * to.lanes(),
                "it must keep the number of bits",
            );
        }
        let can_cast = |ty: Type| ty.is_int() || self.is_pointer(ty);
        let is_unknown = self.is_opaque(from) || self.is_opaque(to);
        require(is_unknown || (can_cast(from) && can_cast(to)), "it needs numbers or pointers")
    }

    /// Operations that give a struct of two.
    pub fn pair(&self, op: Op) -> Rule {
        let x = self.types[0];
        let fits = match *self.module.types.members(self.result) {
            [low, high] if op == Op::Frexp => {
                low == x && high.is_int() && high.lanes() == x.lanes()
            }
            [low, high] => low == x && high == x && self.types.iter().all(|&ty| ty == x),
            _ => false,
        };
        require(fits, "the result must be a struct of two members like the operands")
    }

    /// The lane type, rows and columns of a matrix of floats, or of a vector as one column.
    fn grid(&self, ty: Type, is_matrix: bool) -> Rule<(Type, u32, u32)> {
        match *self.kind(ty) {
            TypeKind::Matrix { column, columns } if is_matrix => {
                Ok((column.lane(), column.lanes(), columns))
            }
            _ if is_matrix => Err("it needs a matrix"),
            _ if ty.is_vector() && ty.is_float() => Ok((ty.lane(), ty.lanes(), 1)),
            _ => Err("it needs a vector of floats"),
        }
    }

    pub fn matrices(&self, op: Op) -> Rule {
        let (types, result) = (self.types, self.result);
        let (matrix, column) = (|ty| self.grid(ty, true), |ty| self.grid(ty, false));
        let flip = |(lane, rows, columns)| (lane, columns, rows);
        let product = |x: (Type, u32, u32), y: (Type, u32, u32), product| {
            x.0 == y.0 && x.2 == y.1 && product == (x.0, x.1, y.2)
        };
        let fits = match op {
            Op::MatrixScale => matrix(types[0])?.0 == types[1] && result == types[0],
            Op::MatrixTimesVector => product(matrix(types[0])?, column(types[1])?, column(result)?),
            Op::VectorTimesMatrix => {
                product(flip(column(types[0])?), matrix(types[1])?, flip(column(result)?))
            }
            Op::MatrixTimesMatrix => product(matrix(types[0])?, matrix(types[1])?, matrix(result)?),
            Op::OuterProduct => {
                product(column(types[0])?, flip(column(types[1])?), matrix(result)?)
            }
            Op::Transpose => flip(matrix(types[0])?) == matrix(result)?,
            _ => {
                let (lane, rows, columns) = matrix(types[0])?;
                rows == columns && result == if op == Op::Inverse { types[0] } else { lane }
            }
        };
        require(fits, "the shapes do not agree")
    }

    pub fn packing(&self, op: Op) -> Rule {
        use Op::*;
        let packs = (PackSnorm4x8..=PackDouble2x32).contains(&op);
        let (parts, packed) =
            if packs { (self.types[0], self.result) } else { (self.result, self.types[0]) };
        let is_word = is_scalar_int(packed) && packed.bits() == 32;
        let fits = match op {
            PackDouble2x32 | UnpackDouble2x32 => {
                packed == Type::F64 && parts.is_int() && parts.unsigned() == Type::U32.with_lanes(2)
            }
            PackSnorm4x8 | PackUnorm4x8 | UnpackSnorm4x8 | UnpackUnorm4x8 => {
                is_word && parts == Type::F32.with_lanes(4)
            }
            _ => is_word && parts == Type::F32.with_lanes(2),
        };
        require(fits, "the types are not those in its name")
    }
}

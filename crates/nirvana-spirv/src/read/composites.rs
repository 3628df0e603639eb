//! Extracts, inserts and shuffles, which the IR has in simpler forms than SPIR-V.

use super::{Reader, Result, leading, wrong_count};
use nirvana_ir::{Op, Swizzle, Type, Value, Values};

impl Reader<'_> {
    /// Whether the indices lead through types that the IR looks into.
    fn can_follow(&self, whole: Value, indices: &[u32]) -> Result<bool> {
        let mut ty = self.module.ty(whole);
        for &index in indices {
            match self.module.types.part(ty, index) {
                Some(part) => ty = part,
                None if self.is_opaque(ty) => return Ok(false),
                None => return Err(invalid!("its index {index} names no part")),
            }
        }
        if indices.is_empty() { Err(wrong_count()) } else { Ok(true) }
    }

    /// One step of a path that [`can_follow`](Self::can_follow) has passed.
    fn part(&mut self, whole: Value, index: u32) -> Value {
        let ty = self.module.types.part(self.module.ty(whole), index).unwrap_or(Type::VOID);
        self.emit(Op::Extract, ty, &[whole], index.into())
    }

    #[inline]
    pub(super) fn extract(&mut self, words: &[u32]) -> Result<bool> {
        let ([ty, id, whole], indices) = leading(words)?;
        let (ty, mut whole) = (self.ids.ty(ty)?, self.ids.value(whole)?);
        let (&last, path) = indices.split_last().ok_or_else(wrong_count)?;
        if !path.is_empty() || self.has_opaque_types {
            if !self.can_follow(whole, indices)? {
                return Ok(false);
            }
            whole = path.iter().fold(whole, |whole, &index| self.part(whole, index));
        }
        let value = self.emit(Op::Extract, ty, &[whole], last.into());
        self.define(id, value).map(|()| true)
    }

    pub(super) fn insert(&mut self, words: &[u32]) -> Result<bool> {
        let ([ty, id, part, whole], indices) = leading(words)?;
        let (ty, mut part, whole) =
            (self.ids.ty(ty)?, self.ids.value(part)?, self.ids.value(whole)?);
        if !self.can_follow(whole, indices)? {
            return Ok(false);
        }
        let (mut levels, mut level) = (Values::new(), whole);
        for &index in &indices[..indices.len() - 1] {
            level = self.part(level, index);
            levels.push(level);
        }
        for (&level, &index) in levels.iter().zip(&indices[1..]).rev() {
            part = self.emit(Op::Insert, self.module.ty(level), &[level, part], index.into());
        }
        let value = self.emit(Op::Insert, ty, &[whole, part], indices[0].into());
        self.define(id, value).map(|()| true)
    }

    #[inline]
    pub(super) fn shuffle(&mut self, words: &[u32]) -> Result<bool> {
        const HALF: usize = Swizzle::MAX_LANES;
        let ([ty_id, id, x, y], picks) = leading(words)?;
        let (ty, args) = (self.ids.ty(ty_id)?, [self.ids.value(x)?, self.ids.value(y)?]);
        let [x, y] = args.map(|arg| self.module.ty(arg));
        if self.has_opaque_types && [ty, x, y].iter().any(|&ty| self.is_opaque(ty)) {
            return Ok(false);
        }
        if !ty.is_vector() || ty.lanes() as usize != picks.len() {
            return Err(invalid!("%{ty_id} is not a vector of {} lanes", picks.len()));
        }
        // The pick of no lane wraps round to 0.
        let (mut greatest, mut packed) = (0, 0);
        for &pick in picks.iter().rev() {
            (greatest, packed) =
                (pick.wrapping_add(1).max(greatest), packed << 8 | u64::from(pick as u8));
        }
        if greatest > x.lanes() + y.lanes() {
            return Err(invalid!("its operands have no lane {}", greatest - 1));
        }
        let swizzle = |picks: &[u32]| Swizzle::new(picks.iter().copied()).0;
        let value = if picks.len() <= HALF {
            self.emit(Op::Shuffle, ty, &args, packed)
        } else if picks.len() == 2 * HALF && self.block.is_some() {
            let halves = [&picks[..HALF], &picks[HALF..]].map(|half| {
                self.emit(Op::Shuffle, ty.with_lanes(HALF as u32), &args, swizzle(half))
            });
            self.emit(Op::Construct, ty, &halves, 0)
        } else {
            return Ok(false);
        };
        self.define(id, value).map(|()| true)
    }
}

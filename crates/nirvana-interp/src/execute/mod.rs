//! Runs instructions.
//!
//! The invocations of a subgroup run in lockstep under a mask. Each sits in a seat, which says where
//! its values and variables are. An instruction gathers its result in the scratch lanes, and then
//! sets it.

mod access;
mod arithmetic;
mod composite;
mod control;
mod convert;
mod generic;
mod opencl;
mod subgroup;
mod texture;

pub use arithmetic::apply;
pub use control::Subgroup;

use crate::error::fail;
use crate::{Interpreter, Lane, Result, describe};
use nirvana_ir::{Op, Props, Type, TypeKind, Value};
use std::ops::Range;

/// The invocations of a subgroup that run an instruction together.
#[derive(Clone, Copy)]
pub struct Active {
    pub mask: u64,
    pub helpers: u64,
    pub first_seat: usize,
}

impl Active {
    /// Their numbers in the subgroup, in order.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = usize> + Clone {
        let masks =
            std::iter::successors(Some(self.mask), |mask| Some(mask & mask.wrapping_sub(1)));
        masks.take_while(|&mask| mask != 0).map(|mask| mask.trailing_zeros() as usize)
    }

    #[inline]
    pub fn seats(self) -> impl Iterator<Item = usize> + Clone {
        self.members().map(move |member| self.first_seat + member)
    }

    #[inline]
    pub fn is_helper(self, seat: usize) -> bool {
        self.helpers >> (seat - self.first_seat) & 1 == 1
    }
}

impl Interpreter<'_> {
    #[inline]
    pub(crate) fn span(&self, value: Value, seat: usize) -> Range<usize> {
        let home = self.homes[value];
        let base = if home.varies { self.constant_lanes + seat * self.invocation_lanes } else { 0 };
        base + home.start as usize..base + (home.start + home.len) as usize
    }

    #[inline]
    pub(crate) fn read(&self, value: Value, seat: usize) -> &[Lane] {
        &self.lanes[self.span(value, seat)]
    }

    #[inline]
    pub(crate) fn scalar(&self, value: Value, seat: usize) -> Lane {
        self.read(value, seat).first().copied().unwrap_or_default()
    }

    /// Puts a value's lanes in the scratch lanes.
    #[inline]
    pub(crate) fn fetch(&mut self, value: Value, seat: usize) {
        self.scratch.clear();
        self.append(value, seat);
    }

    #[inline]
    pub(crate) fn append(&mut self, value: Value, seat: usize) {
        let span = self.span(value, seat);
        self.scratch.extend_from_slice(&self.lanes[span]);
    }

    /// Makes the scratch lanes a value's.
    #[inline]
    pub(crate) fn set(&mut self, value: Value, seat: usize) {
        let span = self.span(value, seat);
        self.lanes[span].iter_mut().zip(&self.scratch).for_each(|(to, from)| *to = *from);
    }

    /// Gives every lane of a value the same contents.
    #[inline]
    pub(crate) fn fill(&mut self, value: Value, seat: usize, lane: Lane) {
        let span = self.span(value, seat);
        self.lanes[span].fill(lane);
    }

    /// The width in bits of a type's lanes; for a struct, those of its last member.
    #[inline]
    pub(crate) fn width(&self, ty: Type) -> u32 {
        match self.column(ty) {
            column if column.is_numeric() => column.bits(),
            other => 8 * self.layouts.of(other).size.clamp(1, 8) as u32,
        }
    }

    #[inline]
    pub(crate) fn column(&self, ty: Type) -> Type {
        match *self.module.types.kind(ty) {
            TypeKind::Matrix { column, .. } => column,
            _ => self.module.types.members(ty).last().copied().unwrap_or(ty),
        }
    }

    /// The bits of a lane whose being poison is undefined behaviour.
    #[inline]
    pub(crate) fn defined(&self, lane: Lane, role: &str) -> Result<u64> {
        match lane.poison() {
            None => Ok(lane.bits),
            Some(origin) => {
                fail!(Undefined, "the {role} is poison, from {}", describe(self.module, origin))
            }
        }
    }

    /// Runs an instruction that leaves control flow alone.
    #[inline]
    fn execute(&mut self, inst: Value, active: Active) -> Result<()> {
        let op = self.module.op(inst);
        if op.props().contains(Props::FOLDS | Props::PER_COMPONENT) && op != Op::Select {
            return self.per_component(inst, active);
        }
        match op {
            Op::MemoryBarrier | Op::LifetimeStart => Ok(()),
            Op::LifetimeStop => {
                active.seats().for_each(|seat| self.end_lifetime(inst, seat));
                Ok(())
            }
            Op::DebugDeclare | Op::DebugValue => Ok(()),
            Op::Variable => active.seats().try_for_each(|seat| self.initialise(inst, seat)),
            _ if op.is(Props::DERIVATIVE) && op.is(Props::PER_COMPONENT) => {
                self.derivative(inst, active);
                Ok(())
            }
            _ if op.is(Props::DESCRIPTOR) && op != Op::ArrayLength => {
                active.seats().try_for_each(|seat| self.image(inst, seat, active))
            }
            _ if op.is(Props::DERIVATIVE) => {
                active.seats().try_for_each(|seat| self.interpolate(inst, seat, active))
            }
            _ if op.is(Props::CONVERGENT) => self.across_subgroup(inst, active),
            _ if op.is(Props::READS | Props::WRITES) => {
                active.seats().try_for_each(|seat| self.access(inst, seat, active.is_helper(seat)))
            }
            _ => active.seats().try_for_each(|seat| self.compute(inst, seat)),
        }
    }
}

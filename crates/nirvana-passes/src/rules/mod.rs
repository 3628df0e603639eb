//! Constant folding and the algebraic rules, which the forward walk applies.
//!
//! The rules are the files in `algebra/`, in the language of `docs/rules.md`. For each instruction,
//! [`matcher`] finds the patterns that fit, [`instance`] tests their conditions, and [`replace`]
//! builds the result if it is no longer than what it makes dead.

mod bitcasts;
mod constants;
mod facts;
mod float_mode;
mod fold;
mod instance;
mod matcher;
mod observed;
mod replace;
#[cfg(test)]
mod tests;

mod tables {
    use nirvana_ir::Op::*;
    use nirvana_rules::table::{Entry, Form, Group, Span, Step, Test::*};
    use nirvana_rules::{Fact::*, Id, Kind::*, Needs, Node, Term::*};

    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}

pub(crate) use facts::low_zero_bits;
pub use fold::fold;

use crate::Context;
pub(crate) use float_mode::FloatMode;
use instance::Instance;
use nirvana_ir::{Builder, Flags, Module, Op, Props, Table, Value};
use nirvana_rules::Needs;
use nirvana_rules::table::Group;
use observed::Observed;

/// The rules, and what they know of one module during one walk.
pub struct Algebra {
    floats: FloatMode,
    /// Computed when a rule first asks.
    observed: Option<Observed>,
    /// How many more rules may fire. No rule set is known to cycle; this makes sure that none can.
    fuel: usize,
}

impl Algebra {
    pub fn new(module: &Module, cx: &Context) -> Self {
        let floats = FloatMode::of(module, cx.options.exact_float);
        Self { floats, observed: None, fuel: 8 * module.value_bound() + 64 }
    }

    /// The constant that an instruction gives, if its operands are constants.
    #[inline(always)]
    pub fn fold(&self, module: &mut Module, inst: Value, cx: &mut Context) -> Option<Value> {
        if !module.args(inst).iter().all(|&arg| module.op(arg).is(Props::CONSTANT)) {
            return None;
        }
        fold::fold_instruction(module, inst, &self.floats).inspect(|_| cx.count("fold"))
    }

    /// What an instruction can be replaced with, or the instruction itself if it was changed where
    /// it stands. New instructions go before it, and the walk visits them next. Its operands are
    /// resolved, and so are theirs. `uses` counts each value's uses, roughly, with 0 where that is
    /// not known.
    #[inline]
    pub fn apply(
        &mut self,
        b: &mut Builder,
        inst: Value,
        uses: &Table<Value, u32>,
        cx: &mut Context,
    ) -> Option<Value> {
        let keys = matcher::Keys::of(b, inst);
        if keys.are_constants()
            && let Some(constant) = self.fold(b, inst, cx)
        {
            return Some(constant);
        }
        if b.op(inst) == Op::Select
            && let Some(side) = fold::only_defined_side(b, inst)
        {
            let flags = b[inst].flags;
            keep_non_uniform(b, side, flags);
            cx.count("select_undef");
            return Some(side);
        }
        if keys.involve_bitcast(b.op(inst))
            && let Some(new) = bitcasts::simplify(b, inst, uses, cx)
        {
            return Some(new);
        }
        for group in matcher::groups(b.op(inst)) {
            let candidates = keys.candidates(group);
            if candidates != 0
                && let Some(new) = self.try_forms(b, inst, (group, candidates), uses, cx)
            {
                return Some(new);
            }
        }
        None
    }

    fn try_forms(
        &mut self,
        module: &mut Module,
        inst: Value,
        (group, candidates): (&Group, u64),
        uses: &Table<Value, u32>,
        cx: &mut Context,
    ) -> Option<Value> {
        let mut candidates = matcher::narrow(module, inst, group, uses, candidates);
        let first = usize::from(group.first_form);
        if candidates == 0 {
            return None;
        }
        let facts = facts::Facts::default();
        let mut bound = [inst; nirvana_rules::Rule::MAX_PATTERN];
        while candidates != 0 {
            let form = &tables::FORMS[first + candidates.trailing_zeros() as usize];
            candidates &= candidates - 1;
            if matcher::bind(module, form, &mut bound)
                && let Some(new) = self.fire(module, &Instance::new(form, &bound, &facts), uses, cx)
            {
                return Some(new);
            }
        }
        None
    }

    #[inline(never)]
    fn fire(
        &mut self,
        module: &mut Module,
        instance: &Instance,
        uses: &Table<Value, u32>,
        cx: &mut Context,
    ) -> Option<Value> {
        let (needs, root) = (instance.rule.needs, instance.value(0));
        let wanted =
            !needs.contains(Needs::UNSIGNED_DERIVATIVES) || cx.options.target.unsigned_derivatives;
        let expressible = !needs.contains(Needs::SELECTS_BY_SCALAR) || module.header.version >= 4;
        if !(wanted && expressible && self.fuel > 0 && instance.holds(module, &self.floats)) {
            return None;
        }
        if needs.contains(Needs::FINITE)
            && self.observed.get_or_insert_with(|| Observed::of(module)).contains(root)
        {
            return None;
        }
        let new = replace::replace(module, instance, uses, &cx.options)?;
        self.fuel -= 1;
        cx.count(instance.name());
        Some(new)
    }
}

/// Gives `new` the mark of a value that it stands for, without which a descriptor index that
/// differs between invocations would be taken to be uniform.
fn keep_non_uniform(module: &mut Module, new: Value, old: Flags) {
    if old.contains(Flags::NON_UNIFORM) && module[new].block().is_some() {
        module[new].flags |= Flags::NON_UNIFORM;
    }
}

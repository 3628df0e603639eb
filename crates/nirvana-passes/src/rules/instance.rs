//! A rule whose pattern is bound to values: its conditions, and its constant expressions.

use super::constants::{distinct_lanes, is_subnormal, lane};
use super::facts::Facts;
use super::float_mode::FloatMode;
use super::fold;
use super::matcher::Bound;
use super::tables::{CONDITIONS, ENTRIES, NAMES, NODES};
use nirvana_ir::{Flags, Module, Number, Op, Scalar, Value};
use nirvana_rules::table::{Entry, Form};
use nirvana_rules::{Id, Kind, Needs, Node, Term};

pub struct Instance<'b> {
    pub rule: &'static Entry,
    nodes: &'static [Node],
    bound: &'b Bound,
    facts: &'b Facts,
}

impl<'b> Instance<'b> {
    #[inline]
    pub fn new(form: &Form, bound: &'b Bound, facts: &'b Facts) -> Self {
        let rule = &ENTRIES[usize::from(form.rule)];
        Self { rule, nodes: &NODES[rule.nodes.range()], bound, facts }
    }

    pub fn name(&self) -> &'static str {
        &NAMES[self.rule.name.range()]
    }

    #[inline]
    pub fn node(&self, id: Id) -> &'static Node {
        &self.nodes[usize::from(id)]
    }

    #[inline]
    pub fn value(&self, id: Id) -> Value {
        self.bound[usize::from(id)]
    }

    #[inline]
    pub fn is_matched(&self, id: Id) -> bool {
        id < self.rule.pattern_len
    }

    /// The nodes of the pattern with their values, starting with the root.
    #[inline]
    pub fn pattern(&self) -> impl Iterator<Item = (&'static Node, Value)> + Clone {
        self.nodes[..self.rule.pattern_len.into()].iter().zip(self.bound.iter().copied())
    }

    #[inline]
    pub fn bits(&self, module: &Module, id: Id) -> u32 {
        self.node(id).bits(|like| module.ty(self.value(like)).bits())
    }

    /// Whether the types, the constants and the instructions' float modes let the rule fire.
    pub fn holds(&self, module: &Module, floats: &FloatMode) -> bool {
        if self.rule.queried.is_some_and(|id| self.facts.knows_nothing(module, self.value(id))) {
            return false;
        }
        let mut lanes = 1;
        for (node, value) in self.pattern() {
            let inst = &module[value];
            let is_as_wide = |like| module.ty(self.value(like)).bits() == inst.ty.bits();
            let is_decorated = inst.flags.contains(Flags::DECORATED) && node.term.is_operation();
            if !node.kind.admits(inst.ty) || !node.sized_as.is_none_or(is_as_wide) || is_decorated {
                return false;
            }
            if node.constant && inst.ty.is_vector() {
                let own = distinct_lanes(module, value);
                if own != 1 && node.term == Term::Uniform {
                    return false;
                }
                lanes = lanes.max(own);
            }
        }
        (0..lanes).all(|at| self.holds_in_lane(module, at))
            && (!self.rule.has_floats || self.suits(module, floats))
    }

    fn holds_in_lane(&self, module: &Module, at: u32) -> bool {
        let lane = |id| self.evaluate(module, id, at);
        let is_as_fixed = |id| match self.node(id).term {
            Term::Fixed(expected) => lane(id) == lane(expected),
            _ => true,
        };
        let conditions = &CONDITIONS[self.rule.conditions.range()];
        conditions.iter().all(|&id| lane(id).is_some_and(Scalar::is_true))
            && (0..self.rule.pattern_len).all(is_as_fixed)
    }

    fn suits(&self, module: &Module, floats: &FloatMode) -> bool {
        let needs = self.rule.needs & Needs::FLOAT_MODE;
        self.pattern().all(|(node, value)| {
            let Term::Apply(_, [first, ..]) = node.term else { return true };
            [value, self.value(first)].into_iter().map(|value| module.ty(value)).all(|ty| {
                // The proofs assume rounding to nearest, and no flushing that a result must have.
                !ty.is_float()
                    || !floats.flushes(ty.bits())
                        && !floats.rounds_otherwise(ty.bits())
                        && floats.allows(module[value].flags, ty.bits()).contains(needs)
            })
        })
    }

    /// How many lanes a node needs: 1 for a constant whose lanes are equal.
    pub fn lanes(&self, module: &Module, id: Id) -> u32 {
        let node = self.node(id);
        match node.term {
            Term::Known | Term::Uniform | Term::Fixed(_) => distinct_lanes(module, self.value(id)),
            _ if self.is_matched(id) => module.ty(self.value(id)).lanes(),
            Term::Apply(op, _) if op.info().result == nirvana_ir::Class::Lane => 1,
            Term::Apply(op, _) if !nirvana_rules::is_lanewise(op) => self.vector_lanes(module),
            term => term.operands().iter().map(|&id| self.lanes(module, id)).max().unwrap_or(1),
        }
    }

    /// The lanes that an operation such as `dot` works on: those of the first one in the pattern.
    pub fn vector_lanes(&self, module: &Module) -> u32 {
        let vector = self.pattern().find_map(|(node, _)| match node.term {
            Term::Apply(op, [first, ..]) if !nirvana_rules::is_lanewise(op) => Some(first),
            _ => None,
        });
        module.ty(self.value(vector.unwrap_or(0))).lanes()
    }

    /// One lane of a constant node, unless it is undefined, poison or, where rounding may change,
    /// out of the floats' normal range.
    pub fn evaluate(&self, module: &Module, id: Id, at: u32) -> Option<Scalar> {
        let (node, width) = (self.node(id), self.bits(module, id));
        let op = match node.term {
            Term::Known | Term::Uniform | Term::Fixed(_) => {
                let lanes = module.ty(self.value(id)).lanes();
                return Some(lane(module, self.value(id), if at < lanes { at } else { 0 }));
            }
            Term::Width(of) => return Some(Scalar::new(self.bits(module, of).into(), width)),
            Term::Query(fact, of) => return Some(self.facts.query(module, fact, self.value(of))),
            Term::Apply(op, _) => op,
            literal => return literal.literal(width),
        };
        let (operands, mut inputs) = (node.term.operands(), [Scalar::from_bool(false); 4]);
        for (input, &operand) in inputs.iter_mut().zip(operands) {
            *input = self.evaluate(module, operand, at)?;
        }
        if op == Op::Bitcast {
            return Some(inputs[0]);
        }
        let inputs = &inputs[..operands.len()];
        let result = fold::evaluate(op, inputs, width)?;
        let may_stray = node.kind == Kind::Float && self.rule.needs.contains(Needs::INEXACT);
        let is_relaxed = module[self.value(0)].flags.contains(Flags::RELAXED);
        (!may_stray || is_in_range(op, inputs, result, is_relaxed)).then_some(result)
    }
}

/// Whether a combined constant neither overflowed nor underflowed. A device may keep a relaxed
/// one in 16 bits.
fn is_in_range(op: Op, inputs: &[Scalar], result: Scalar, is_relaxed: bool) -> bool {
    let is_zero = |float: Scalar| float.fabs().bits() == 0;
    let kept = if is_relaxed { result.float_to_float(16) } else { result };
    if is_zero(result) {
        return !matches!(op, Op::FMul | Op::FDiv) || inputs.iter().copied().any(is_zero);
    }
    kept.is_finite().is_true() && !is_subnormal(kept) && !is_zero(kept)
}

//! What it means for a rule to hold, over any [`Number`].
//!
//! Whenever the conditions are true and the pattern has no undefined behaviour, the result has
//! none, and each lane of the pattern that is not poison is that lane of the result.

use nirvana_ir::{Class, Number, Op, Props, Shape};
use nirvana_rules::{Fact, Id, Kind, Needs, Rule, Term, is_lanewise};

/// A rule at one choice of types.
#[derive(Clone)]
pub struct Case<'r> {
    pub rule: &'r Rule,
    /// The width of each node.
    pub sizing: Vec<u32>,
    pub lanes: usize,
}

/// Something that the claim must hold for all values of.
#[derive(Clone, Copy)]
pub struct Unknown {
    pub node: Id,
    pub role: Role,
    pub kind: Kind,
    pub width: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    Poison,
    /// What an analysis reports, or the sign that a device picks.
    Choice,
}

#[derive(Clone, Copy)]
pub struct Lane<N> {
    pub value: N,
    pub poison: N,
}

pub struct Claim<N> {
    /// The rule fires, and the pattern is well defined.
    pub applies: N,
    /// The result has undefined behaviour.
    pub undefined: N,
    /// The lanes of the pattern and of the result.
    pub lanes: Vec<(Lane<N>, Lane<N>)>,
}

impl<N: Number> Claim<N> {
    /// Whether the rule is wrong, given which values may stand for which.
    pub fn fails(&self, same: impl Fn(N, N) -> N) -> N {
        let differs = |(old, new): &(Lane<N>, Lane<N>)| {
            !old.poison & (new.poison | !same(old.value, new.value))
        };
        self.applies & self.lanes.iter().map(differs).fold(self.undefined, |a, b| a | b)
    }
}

impl Case<'_> {
    pub fn claim<N: Number>(&self, unknown: &mut dyn FnMut(Unknown) -> N) -> Claim<N> {
        let (applies, undefined) = (N::new(1, 1), N::new(0, 1));
        let known = vec![None; self.rule.nodes.len() * QUAD];
        let mut state = Evaluation { case: self, unknown, known, applies, undefined };
        let old = state.node(0, 0);
        for &condition in &self.rule.conditions {
            state.node(condition, 0).iter().for_each(|lane| state.assume(lane.value));
        }
        let new = state.node(self.rule.result, 0);
        let lanes = (0..old.len().max(new.len())).map(|at| (pick(&old, at), pick(&new, at)));
        Claim { applies: state.applies, undefined: state.undefined, lanes: lanes.collect() }
    }

    /// Whether two results are the same. Any NaN will do for another.
    pub fn same<N: Number>(&self, old: N, new: N) -> N {
        if self.rule.node(0).kind != Kind::Float {
            return old.equals(new);
        }
        let ignores_sign = self.rule.needs.contains(Needs::IGNORES_SIGNED_ZERO);
        let equal = if ignores_sign { old.feq(new) } else { old.equals(new) };
        equal | (old.is_nan() & new.is_nan())
    }
}

/// An invocation, its neighbour in x, and its neighbour in y.
const QUAD: usize = 3;

/// A scalar serves every lane.
fn pick<T: Copy>(lanes: &[T], at: usize) -> T {
    *lanes.get(at).unwrap_or(&lanes[0])
}

struct Evaluation<'e, N> {
    case: &'e Case<'e>,
    unknown: &'e mut dyn FnMut(Unknown) -> N,
    /// Each node's lanes in each invocation.
    known: Vec<Option<Vec<Lane<N>>>>,
    applies: N,
    undefined: N,
}

impl<N: Number> Evaluation<'_, N> {
    fn assume(&mut self, condition: N) {
        self.applies = self.applies & condition;
    }

    fn width(&self, id: Id) -> u32 {
        self.case.sizing[usize::from(id)]
    }

    fn value(&mut self, node: Id, role: Role) -> N {
        let (kind, width) = (self.case.rule.node(node).kind, self.width(node));
        (self.unknown)(Unknown { node, role, kind, width })
    }

    fn flag(&mut self, node: Id, role: Role) -> N {
        (self.unknown)(Unknown { node, role, kind: Kind::Bool, width: 1 })
    }

    fn node(&mut self, id: Id, invocation: usize) -> Vec<Lane<N>> {
        let (rule, node) = (self.case.rule, self.case.rule.node(id));
        // A fact that is asked for twice has one answer.
        let first = rule.nodes.iter().position(|other| other == node).map(|at| at as Id);
        let id = first.filter(|_| matches!(node.term, Term::Query(..))).unwrap_or(id);
        let slot = usize::from(id) * QUAD + if node.constant { 0 } else { invocation };
        if let Some(lanes) = &self.known[slot] {
            return lanes.clone();
        }
        let lanes = self.compute(id, invocation);
        let is_finite = rule.needs.contains(Needs::FINITE) && usize::from(id) < rule.pattern_len;
        for lane in &lanes {
            if is_finite && node.kind == Kind::Float {
                self.assume(lane.value.is_finite());
            }
            if node.constant {
                self.assume(!lane.poison);
            }
        }
        self.known[slot].insert(lanes).clone()
    }

    fn compute(&mut self, id: Id, invocation: usize) -> Vec<Lane<N>> {
        let (term, width) = (self.case.rule.node(id).term, self.width(id));
        let sound = |value| Lane { value, poison: N::new(0, 1) };
        let lanes = 0..if self.case.rule.is_scalar(id) { 1 } else { self.case.lanes };
        match term {
            Term::Input => lanes
                .map(|_| Lane {
                    value: self.value(id, Role::Value),
                    poison: self.flag(id, Role::Poison),
                })
                .collect(),
            Term::Known | Term::Uniform => {
                lanes.map(|_| sound(self.value(id, Role::Value))).collect()
            }
            Term::Fixed(other) | Term::Splat(other) => self.node(other, invocation),
            Term::Width(of) => vec![sound(N::new(self.width(of).into(), width))],
            Term::Query(fact, of) => {
                let lanes = self.node(of, 0).into_iter();
                lanes.map(|lane| sound(self.fact(id, fact, lane.value))).collect()
            }
            Term::Apply(op, [operand, ..]) if op.is(Props::DERIVATIVE) => {
                self.derivative(id, op, operand)
            }
            Term::Apply(op, _) => {
                let operands = term.operands().iter().map(|&id| self.node(id, invocation));
                let operands: Vec<_> = operands.collect();
                if !is_lanewise(op) {
                    return self.across_lanes(op, width, &operands);
                }
                let inputs = |at| operands.iter().map(|lanes| pick(lanes, at)).collect::<Vec<_>>();
                let lanes = operands.iter().map(Vec::len).max().unwrap_or(1);
                (0..lanes).map(|at| self.lane(id, op, &inputs(at))).collect()
            }
            literal => {
                vec![sound(N::new(literal.literal(width).expect("a literal").bits(), width))]
            }
        }
    }

    /// Any true report on a value.
    fn fact(&mut self, id: Id, fact: Fact, x: N) -> N {
        let slack = self.value(id, Role::Choice);
        let is_float = self.case.rule.node(id).kind == Kind::Float;
        match fact {
            Fact::PossibleBits => x | slack,
            Fact::CertainBits => x & slack,
            Fact::Least | Fact::Greatest if is_float => {
                let is_beyond = if fact == Fact::Least { x.flt(slack) } else { slack.flt(x) };
                self.assume(!slack.is_nan() & !is_beyond);
                slack
            }
            Fact::Least => x.umin(slack),
            Fact::Greatest => x.umax(slack),
            Fact::NeverNan => slack & !x.is_nan(),
            Fact::Whole => slack & (x.is_nan() | x.round(nirvana_ir::Rounding::Zero).equals(x)),
        }
    }

    fn lane(&mut self, id: Id, op: Op, inputs: &[Lane<N>]) -> Lane<N> {
        let values: Vec<N> = inputs.iter().map(|input| input.value).collect();
        let Some(outcome) = op.eval(&values, self.width(id)) else { return inputs[0] };
        let (rule, none) = (self.case.rule, N::new(0, 1));
        let is_matched = usize::from(id) < rule.pattern_len;
        let mut poison = match inputs {
            [condition, yes, no] if op == Op::Select => {
                condition.poison | condition.value.select(yes.poison, no.poison)
            }
            _ => inputs.iter().fold(outcome.poison.unwrap_or(none), |all, x| all | x.poison),
        };
        // A matched instruction may promise not to wrap, and be poison if it does.
        if is_matched && matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::INeg | Op::Shl) {
            poison = poison | self.flag(id, Role::Poison);
        }
        if let Some(mut undefined) = outcome.undefined {
            undefined = inputs.get(1).map_or(undefined, |divisor| undefined | divisor.poison);
            if is_matched || rule.node(id).constant {
                self.assume(!undefined);
            } else {
                self.undefined = self.undefined | undefined;
            }
        }
        Lane { value: outcome.value, poison }
    }

    fn across_lanes(&self, op: Op, bits: u32, operands: &[Vec<Lane<N>>]) -> Vec<Lane<N>> {
        let all =
            |lanes: &Vec<Lane<N>>| (0..self.case.lanes).map(|at| pick(lanes, at).value).collect();
        let values: Vec<Vec<N>> = operands.iter().map(all).collect();
        let rows = if op.info().result == Class::Lane { 1 } else { self.case.lanes };
        let (meaning, mut out) = (op.eval_lanes().expect("the table gives its meaning"), vec![]);
        meaning(
            &values.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            Shape { bits, rows },
            &mut out,
        );
        let poison = operands.iter().flatten().fold(N::new(0, 1), |all, x| all | x.poison);
        out.into_iter().map(|value| Lane { value, poison }).collect()
    }

    fn derivative(&mut self, id: Id, op: Op, operand: Id) -> Vec<Lane<N>> {
        let quad: [_; QUAD] = std::array::from_fn(|invocation| self.node(operand, invocation));
        let is_new = usize::from(id) >= self.case.rule.pattern_len;
        let lane = |at: usize| {
            let [dx, dy] = [1, 2].map(|other| {
                let (here, there) = (quad[0][at], quad[other][at]);
                Lane { value: there.value.fsub(here.value), poison: here.poison | there.poison }
            });
            let slope = if op.name().starts_with("ddx") { dx } else { dy };
            match op {
                Op::Fwidth | Op::FwidthFine | Op::FwidthCoarse => Lane {
                    value: dx.value.fabs().fadd(dy.value.fabs()),
                    poison: dx.poison | dy.poison,
                },
                Op::DdxUnsigned | Op::DdyUnsigned if is_new => {
                    let flips = self.flag(id, Role::Choice);
                    Lane { value: flips.select(slope.value.fneg(), slope.value), ..slope }
                }
                _ => slope,
            }
        };
        (0..quad[0].len()).map(lane).collect()
    }
}

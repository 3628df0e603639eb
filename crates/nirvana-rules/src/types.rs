//! Infers the kind and width of each node from the opcode table.

use crate::{Fact, Id, Kind, Node, Term};
use nirvana_ir::{Class, Op};

/// Nodes with equal labels have the same kind, or the same width.
struct Inference<'r> {
    nodes: &'r mut [Node],
    kinds: Vec<usize>,
    widths: Vec<usize>,
}

/// The node at fault, and why.
type Failure = (usize, String);

fn join(labels: &mut [usize], a: usize, b: usize) {
    let (low, high) = (labels[a].min(labels[b]), labels[a].max(labels[b]));
    labels.iter_mut().filter(|label| **label == high).for_each(|label| *label = low);
}

pub fn infer(nodes: &mut [Node], pattern_len: usize, result: Id) -> Result<(), Failure> {
    let labels: Vec<_> = (0..nodes.len()).collect();
    let mut types = Inference { nodes, kinds: labels.clone(), widths: labels };
    for at in 0..types.nodes.len() {
        types.constrain(at)?;
    }
    types.unify(0, result.into())?;
    for at in pattern_len..types.nodes.len() {
        // A count that nothing else sizes is as wide as what it shifts.
        if let Term::Apply(Op::Shl | Op::UShr | Op::SShr, [_, count, ..]) = types.nodes[at].term
            && types.widths[usize::from(count)] >= pattern_len
        {
            join(&mut types.widths, at, count.into());
        }
    }
    for (at, (node, width)) in types.nodes.iter_mut().zip(types.widths).enumerate() {
        node.sized_as = (width < pattern_len && node.kind != Kind::Bool).then_some(width as Id);
        let is_known = match node.kind {
            Kind::Bool => true,
            Kind::Int => node.constant || node.sized_as.is_some(),
            Kind::Float => node.sized_as.is_some(),
            Kind::Open => types.kinds[at] == width && width < pattern_len || at < pattern_len,
        };
        if !is_known {
            return Err((at, "the pattern does not decide this value's type".into()));
        }
    }
    Ok(())
}

impl Inference<'_> {
    fn require(&mut self, at: usize, kind: Kind) -> Result<(), Failure> {
        let known = self.nodes[at].kind;
        if known != kind && known != Kind::Open && kind != Kind::Open {
            return Err((at, format!("expected {kind:?}, found {known:?}").to_lowercase()));
        }
        for (node, &label) in self.nodes.iter_mut().zip(&self.kinds) {
            if label == self.kinds[at] && kind != Kind::Open {
                node.kind = kind;
            }
        }
        Ok(())
    }

    fn unify(&mut self, a: usize, b: usize) -> Result<(), Failure> {
        self.require(b, self.nodes[a].kind)?;
        self.require(a, self.nodes[b].kind)?;
        join(&mut self.kinds, a, b);
        join(&mut self.widths, a, b);
        Ok(())
    }

    fn constrain(&mut self, at: usize) -> Result<(), Failure> {
        let term = self.nodes[at].term;
        match term {
            Term::Input | Term::Known | Term::Uniform => Ok(()),
            Term::Integer(_) | Term::Real(_) | Term::Width(_) => Ok(()),
            Term::Fixed(other)
            | Term::Splat(other)
            | Term::Query(Fact::Least | Fact::Greatest, other) => self.unify(at, other.into()),
            Term::Query(Fact::PossibleBits | Fact::CertainBits, of) => {
                self.require(of.into(), Kind::Int)?;
                self.unify(at, of.into())
            }
            Term::Query(Fact::NeverNan | Fact::Whole, of) => {
                self.require(of.into(), Kind::Float)?;
                self.require(at, Kind::Bool)
            }
            Term::Apply(Op::Select, [condition, yes, no, _]) => {
                self.require(condition.into(), Kind::Bool)?;
                self.unify(at, yes.into())?;
                self.unify(at, no.into())
            }
            Term::Apply(Op::Bitcast, [from, ..]) => {
                join(&mut self.widths, at, from.into());
                Ok(())
            }
            Term::Apply(op, [first, ..]) => {
                for (&operand, &class) in term.operands().iter().zip(op.info().operands()) {
                    self.classify(operand.into(), class, first.into())?;
                }
                self.classify(at, op.info().result, first.into())
            }
        }
    }

    fn classify(&mut self, at: usize, class: Class, first: usize) -> Result<(), Failure> {
        use Class::*;
        match class {
            Int | Uint | Same | AnyInt | AnyUint | ScalarInt => self.require(at, Kind::Int)?,
            Float | AnyFloat => self.require(at, Kind::Float)?,
            Bool => self.require(at, Kind::Bool)?,
            Lane => {}
            Void | Any => return Err((at, "a rule cannot give this operation a type".into())),
        }
        if matches!(class, Int | Uint | Same | Float | Lane) {
            self.unify(first, at)?;
        }
        Ok(())
    }
}

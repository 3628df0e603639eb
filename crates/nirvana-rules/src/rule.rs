//! A checked rule: a small graph of typed nodes.

use nirvana_ir::{Class, Number, Op, Props, Scalar, Type};

/// The index of a node within its rule.
pub type Id = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Int,
    Float,
    /// Whatever `select` or `bitcast` is given.
    Open,
}

impl Kind {
    #[inline]
    pub fn admits(self, ty: Type) -> bool {
        match self {
            Self::Bool => ty.is_bool(),
            Self::Int => ty.is_int(),
            Self::Float => ty.is_float(),
            Self::Open => true,
        }
    }

    pub fn widths(self) -> &'static [u32] {
        match self {
            Self::Bool => &[1],
            Self::Float => &[16, 32, 64],
            Self::Int | Self::Open => &[8, 16, 32, 64],
        }
    }
}

/// What an analysis can tell of a value, in every lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    /// The bits that may be ones.
    PossibleBits,
    /// The bits that are certain to be ones.
    CertainBits,
    /// A lower bound: unsigned for an integer, and for a float one that NaN need not obey.
    Least,
    Greatest,
    NeverNan,
    /// The float has no fraction.
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    /// In a pattern, any value.
    Input,
    /// In a pattern, any constant.
    Known,
    /// In a pattern, a constant whose lanes are equal.
    Uniform,
    /// In a pattern, a constant with the bits of another node.
    Fixed(Id),
    /// In a pattern, a vector with one scalar in every lane.
    Splat(Id),
    Apply(Op, [Id; 4]),
    Integer(i32),
    Real(f32),
    /// The number of bits in a lane of a node.
    Width(Id),
    Query(Fact, Id),
}

impl Term {
    #[inline]
    pub fn operands(&self) -> &[Id] {
        match self {
            Self::Apply(op, operands) => &operands[..op.info().operands().len()],
            Self::Splat(scalar) => std::slice::from_ref(scalar),
            _ => &[],
        }
    }

    /// Whether it stands for an instruction, if it is not constant.
    #[inline]
    pub fn is_operation(&self) -> bool {
        matches!(self, Self::Apply(..) | Self::Splat(_))
    }

    #[inline]
    pub fn literal(&self, width: u32) -> Option<Scalar> {
        match *self {
            Self::Integer(value) => Some(Scalar::new(i64::from(value) as u64, width)),
            Self::Real(value) => Some(Scalar::from_f64(value.into(), width)),
            _ => None,
        }
    }
}

/// Whether a rule sees an operation one lane at a time. Its bitcasts keep the width of a lane.
#[inline]
pub fn is_lanewise(op: Op) -> bool {
    op.is(Props::PER_COMPONENT) || op == Op::Bitcast
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub term: Term,
    pub kind: Kind,
    /// The first node of the pattern whose lanes are as wide. With none, an integer has 32 bits.
    pub sized_as: Option<Id>,
    /// Whether its value is known when the rule fires.
    pub constant: bool,
}

impl Node {
    /// The width of a lane, given that of each node of the pattern.
    #[inline]
    pub fn bits(&self, of: impl FnOnce(Id) -> u32) -> u32 {
        if self.kind == Kind::Bool { 1 } else { self.sized_as.map_or(32, of) }
    }
}

bitflags::bitflags! {
    /// The conditions of a rule that are not about values.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Needs: u16 {
        /// Rounding may change.
        const INEXACT = 1 << 0;
        /// Every matched float may be taken to be finite.
        const FINITE = 1 << 1;
        const IGNORES_SIGNED_ZERO = 1 << 2;
        /// Nothing else uses the matched instructions that the result leaves out.
        const SINGLE_USE = 1 << 3;
        /// More instructions go than come.
        const SHRINKS = 1 << 4;
        /// The output can select between vectors by one condition.
        const SELECTS_BY_SCALAR = 1 << 5;
        const UNSIGNED_DERIVATIVES = 1 << 6;
    }
}

impl Needs {
    pub const FLOAT_MODE: Self = Self::INEXACT.union(Self::FINITE).union(Self::IGNORES_SIGNED_ZERO);
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    /// The file and line.
    pub place: String,
    /// The pattern comes first, starting with its root.
    pub nodes: Vec<Node>,
    pub pattern_len: usize,
    pub variables: Vec<(String, Id)>,
    /// Constant booleans that must be true in every lane.
    pub conditions: Vec<Id>,
    pub result: Id,
    pub needs: Needs,
}

impl Rule {
    pub const MAX_PATTERN: usize = 16;

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[usize::from(id)]
    }

    pub fn pattern(&self) -> &[Node] {
        &self.nodes[..self.pattern_len]
    }

    pub fn operations(&self) -> impl Iterator<Item = Op> {
        self.nodes.iter().filter_map(|node| match node.term {
            Term::Apply(op, _) => Some(op),
            _ => None,
        })
    }

    pub fn has_floats(&self) -> bool {
        self.nodes.iter().any(|node| node.kind == Kind::Float)
    }

    /// Whether a node of the pattern has one value even where the others have several lanes.
    pub fn is_scalar(&self, id: Id) -> bool {
        let node = self.node(id);
        let mut varying = node.term.operands().iter().filter(|&&id| !self.node(id).constant);
        let from_scalars = match node.term {
            Term::Apply(op, _) if op.info().result == Class::Lane => true,
            Term::Apply(op, _) if is_lanewise(op) => {
                varying.clone().next().is_some() && varying.all(|&id| self.is_scalar(id))
            }
            term => term == Term::Uniform,
        };
        from_scalars || self.is_used_as_scalar(id)
    }

    fn is_used_as_scalar(&self, id: Id) -> bool {
        let mut users = self.pattern().iter().zip(0..);
        users.any(|(user, at)| {
            let position = user.term.operands().iter().position(|&operand| operand == id);
            position.is_some_and(|position| match user.term {
                Term::Apply(op, _) => {
                    matches!(op.info().operands()[position], Class::Lane | Class::ScalarInt)
                        || is_lanewise(op) && self.is_used_as_scalar(at)
                }
                _ => true,
            })
        })
    }

    /// Every way to size the pattern, as the width of each node, narrowest first.
    pub fn sizings(&self) -> Vec<Vec<u32>> {
        let mut all = vec![Vec::new()];
        for (node, id) in self.nodes.iter().zip(0..) {
            let extended = |sizing: &Vec<u32>, width| [sizing.as_slice(), &[width]].concat();
            let options = |sizing: &Vec<u32>| {
                if node.sized_as == Some(id) {
                    node.kind.widths().iter().map(|&width| extended(sizing, width)).collect()
                } else {
                    vec![extended(sizing, node.bits(|like| sizing[usize::from(like)]))]
                }
            };
            all = all.iter().flat_map(options).collect();
        }
        all.retain(|sizing| self.is_typed_by(sizing));
        all.sort_by_key(|sizing| sizing.iter().copied().max());
        all
    }

    fn is_typed_by(&self, sizing: &[u32]) -> bool {
        self.nodes.iter().zip(sizing).enumerate().all(|(at, (node, width))| match node.term {
            Term::Apply(Op::U2U | Op::S2S | Op::F2F, [from, ..]) if at < self.pattern_len => {
                sizing[usize::from(from)] != *width
            }
            _ => node.kind.widths().contains(width),
        })
    }
}

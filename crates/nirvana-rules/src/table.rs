//! The form in which the matcher reads the rules. The tables hold indices rather than pointers, so
//! a process pays nothing to load them.
//!
//! Each operand of an instruction has a *key*: its operation, or a hash of a constant's first lane.
//! A [`Group`] maps the key at each position to a mask of the [`Form`]s that accept it, so most
//! instructions are dismissed by a few look-ups. For the rest, use counts and the operands' operands
//! narrow the mask before any form is walked.

use crate::{Id, Needs};
use nirvana_ir::Op;

/// Keys below this are those of constants.
pub const CONSTANT_KEYS: u8 = 32;
/// The key of a value such as a load's, of which no analysis knows anything.
pub const OPAQUE_KEY: u8 = CONSTANT_KEYS;
/// The key of any other operation that no pattern has below its root.
pub const OTHER_KEY: u8 = OPAQUE_KEY + 1;
/// How many of the root's operands are looked up.
pub const KEYED_OPERANDS: usize = 3;

#[inline]
pub fn constant_key(bits: u64) -> u8 {
    (bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CONSTANT_KEYS.ilog2())) as u8
}

/// A run of a table's items: the first, and one past the last.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span(pub u16, pub u16);

impl Span {
    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.0.into()..self.1.into()
    }
}

/// Up to 64 forms with the same root.
#[derive(Debug)]
pub struct Group {
    /// The forms that do not need the last two operands to be one value.
    pub unequal: u64,
    /// For each operand, the row that gives each key's mask.
    pub rows: [u16; KEYED_OPERANDS],
    /// The same for the first two operands of the first two operands.
    pub inner_rows: [[u16; 2]; 2],
    /// The forms that need no value to stand twice among those operands and inner operands.
    pub distinct: u64,
    /// For the first two operands, the forms that can fire unless this is its only use.
    pub shared: [u64; 2],
    pub first_form: u16,
}

/// A rule's pattern with one order of its commutative operands.
#[derive(Debug)]
pub struct Form {
    pub steps: Span,
    pub rule: u16,
    pub first_node: u16,
}

/// Takes an operand of a node that is already matched, tests it, and binds it to another node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub user: Id,
    pub operand: u8,
    pub node: Id,
    pub test: Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Anything,
    /// It is what the node is bound to already.
    Bound,
    IsConstant,
    /// It is a constant whose first lane is the literal in this node.
    IsLiteral(Id),
    IsSplat,
    Is(Op),
}

/// A [`Rule`](crate::Rule), with spans of the shared tables for its lists.
#[derive(Debug)]
pub struct Entry {
    pub name: Span,
    pub nodes: Span,
    pub conditions: Span,
    pub pattern_len: u8,
    pub result: Id,
    pub needs: Needs,
    pub has_floats: bool,
    /// A node of which a condition asks facts. The rule is not tried if none is known.
    pub queried: Option<Id>,
}

/// The operation by which patterns know an instruction: `fmul` also stands for `scale`.
#[inline]
pub fn matches(pattern: Op, op: Op) -> bool {
    pattern == op || pattern == Op::FMul && op == Op::Scale
}

//! Operations: the one table of them, and the vocabulary that it is written in.

#[macro_use]
#[rustfmt::skip]
mod define;
mod number;
mod scalar;
mod table;
mod vector;

pub use number::{Number, Rounding};
pub use scalar::Scalar;
pub use table::Op;

bitflags::bitflags! {
    /// What passes may assume of an operation. With none of these it is a pure, total function.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Props: u32 {
        /// Each lane of the result depends on that lane of the operands. A scalar serves all lanes.
        const PER_COMPONENT = 1 << 0;
        /// The first two operands can change places.
        const COMMUTATIVE = 1 << 1;
        const ASSOCIATIVE = 1 << 2;
        /// The result is one of the operands.
        const SELECTION = 1 << 3;
        /// Needs the whole quad, so never moves into non-uniform control flow or below a kill.
        const DERIVATIVE = 1 << 4;
        /// Depends on which invocations run it together.
        const CONVERGENT = 1 << 5;
        /// Stays even if its result is unused.
        const EFFECTS = 1 << 6;
        /// Reads memory that can change.
        const READS = 1 << 7;
        /// Writes memory: unless it is opaque, through its first operand.
        const WRITES = 1 << 8;
        const ATOMIC = 1 << 9;
        /// Ends what is known of memory that other invocations can write.
        const FENCE = 1 << 10;
        /// May touch any memory, and lets its pointer operands escape.
        const OPAQUE = 1 << 11;
        const KILLS = 1 << 12;
        const DEMOTES = 1 << 13;
        const TERMINATOR = 1 << 14;
        /// Stands in no block, and is the same in every run.
        const CONSTANT = 1 << 15;
        /// Undefined behaviour for some operands.
        const PARTIAL = 1 << 16;
        /// Poison for some operands.
        const POISONS = 1 << 17;
        /// The table gives its value.
        const FOLDS = 1 << 18;
        /// A pointer into the same object as its first operand.
        const ADDRESS = 1 << 19;
        /// Goes through a descriptor, which a path that does not run it need not have bound.
        const DESCRIPTOR = 1 << 20;
        /// Can differ between invocations even if its operands do not.
        const DIVERGENT = 1 << 21;
        /// Tells NaN, infinity or a zero's sign from other floats.
        const CLASSIFIES = 1 << 22;
        /// Only says when an object is in use.
        const LIFETIME = 1 << 23;
    }
}

/// The types that an operand or result may have, given the first operand's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Integers of the first operand's width and lanes, signed or not.
    Int,
    /// As `Int`, but unsigned.
    Uint,
    /// The first operand's very type, an integer one.
    Same,
    /// The first operand's very type, a float one.
    Float,
    /// Booleans with the first operand's lanes.
    Bool,
    /// The type of one lane of the first operand.
    Lane,
    /// Integers of any width with the first operand's lanes.
    AnyInt,
    AnyUint,
    AnyFloat,
    /// One integer of any width.
    ScalarInt,
    Void,
    /// The operation has a rule of its own in the verifier.
    Any,
}

/// How an instruction's immediate stands among its SPIR-V operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Immediate {
    /// There is none, or the operation's entry describes it.
    Own,
    /// One word after the named operands.
    Word,
    /// A mask after the named operands, left out if it is 0.
    ImageOperands,
    /// See [`MemoryAccess`](crate::MemoryAccess). Its scopes follow the named operands.
    MemoryAccess,
    /// One word after the first operand.
    GroupOperation,
}

/// An operation's entry in the table.
#[derive(Debug)]
pub struct Info {
    classes: [Class; 6],
    named_operands: u8,
    /// Whether further operands may follow the named ones.
    pub variadic: bool,
    pub result: Class,
    pub props: Props,
    pub immediate: Immediate,
    /// The SPIR-V opcode whose operands are this operation's, in the same order.
    pub spirv: Option<u32>,
    /// The SPIR-V opcode that is this operation with its two operands swapped.
    pub mirror: Option<u32>,
    /// The number in `GLSL.std.450`.
    pub glsl: Option<u32>,
    /// The number in `OpenCL.std`.
    pub opencl: Option<u32>,
    /// The comparison that is true exactly when this one is false.
    pub inverse: Option<Op>,
    /// The operation with which an atomic or a reduction joins two values.
    pub combines: Option<Op>,
}

impl Info {
    const fn new(
        (operands, variadic): (&[Class], bool),
        result: Class,
        props: Props,
        immediate: Immediate,
        [spirv, mirror, glsl, opencl]: [Option<u32>; 4],
        [inverse, combines]: [Option<Op>; 2],
    ) -> Self {
        let mut classes = [Class::Any; 6];
        classes.split_at_mut(operands.len()).0.copy_from_slice(operands);
        let named_operands = operands.len() as u8;
        Self {
            classes,
            named_operands,
            variadic,
            result,
            props,
            immediate,
            spirv,
            mirror,
            glsl,
            opencl,
            inverse,
            combines,
        }
    }

    /// The classes of the named operands.
    #[inline]
    pub const fn operands(&self) -> &[Class] {
        self.classes.split_at(self.named_operands as usize).0
    }
}

/// One lane of a result, and the booleans that say whether it can be used.
#[derive(Clone, Copy, Debug)]
pub struct Outcome<N> {
    pub value: N,
    pub undefined: Option<N>,
    pub poison: Option<N>,
}

/// What the operands do not tell of a result: its lanes' width, and their number in one column.
/// For a struct, these are the last member's.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub bits: u32,
    pub rows: usize,
}

impl Op {
    /// Whether the operation has any of these properties.
    #[inline]
    pub const fn is(self, props: Props) -> bool {
        self.props().intersects(props)
    }

    /// Whether equal operands give an equal result wherever it runs, and it does nothing else.
    #[inline]
    pub const fn is_pure(self) -> bool {
        let impure = Props::EFFECTS.union(Props::READS).union(Props::CONVERGENT);
        !self.is(impure.union(Props::DERIVATIVE)) && !matches!(self, Op::Variable | Op::Param)
    }
}

impl std::fmt::Display for Op {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

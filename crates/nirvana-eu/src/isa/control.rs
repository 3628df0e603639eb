//! What governs an instruction: flags, predicates, options and Gen12's dependency annotations.

/// A 16-bit half of a flag register: 0 to 3 for `f0.0`, `f0.1`, `f1.0` and `f1.1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flag(pub u8);

super::named_enum! {
    /// How flag bits are combined into each channel's predicate.
    PredicateMode {
        /// Each channel has its own bit.
        Normal = "",
        AnyV = "anyv",
        AllV = "allv",
        Any2H = "any2h",
        All2H = "all2h",
        Any4H = "any4h",
        All4H = "all4h",
        Any8H = "any8h",
        All8H = "all8h",
        Any16H = "any16h",
        All16H = "all16h",
        Any32H = "any32h",
        All32H = "all32h",
        /// Align16 only, like the next three: one bit for each group of four channels.
        X = "x",
        Y = "y",
        Z = "z",
        W = "w",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub mode: PredicateMode,
    pub invert: bool,
}

super::named_enum! {
    /// The test whose result goes to the flag, or that steers `sel` and `csel`.
    Condition {
        Equal = "eq",
        NotEqual = "ne",
        Greater = "gt",
        GreaterOrEqual = "ge",
        Less = "lt",
        LessOrEqual = "le",
        Overflow = "ov",
        Unordered = "un",
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Options: u16 {
        /// `(W)`: runs in all channels, whatever the execution mask.
        const NO_MASK = 1 << 0;
        const SATURATE = 1 << 1;
        /// The result also goes to the accumulator.
        const ACC_WRITE = 1 << 2;
        /// The `.b` of `if`, `else` and `goto`.
        const BRANCH_CONTROL = 1 << 3;
        const END_OF_THREAD = 1 << 4;
        /// Takes 8 bytes in place of 16.
        const COMPACTED = 1 << 5;
        /// Operands have swizzles and write masks. A plain three-source instruction of Gen8 or
        /// Gen9 goes without this option, although Align16 is how it is encoded.
        const ALIGN16 = 1 << 6;
        /// A three-source instruction of Gen8 or Gen9 whose Align16 bit is clear: never legal.
        const ALIGN1 = 1 << 7;
        const NO_DD_CHECK = 1 << 8;
        const NO_DD_CLEAR = 1 << 9;
        const ATOMIC = 1 << 10;
        const SWITCH = 1 << 11;
        const NO_PREEMPT = 1 << 12;
        const BREAKPOINT = 1 << 13;
        /// On a Gen12 send: the two fused units send one after the other.
        const SERIALIZE = 1 << 14;
        const NO_SRC_DEP_SET = 1 << 15;
    }
}

/// Gen12's software scoreboard: what an instruction waits for, and the token that it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Swsb {
    /// `@n`: waits for the in-order instruction `n` back, from 1 to 7, or for none if 0.
    pub distance: u8,
    pub token: Option<Token>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    /// From 0 to 15.
    pub id: u8,
    pub usage: TokenUse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenUse {
    /// `$n`: takes the token, once its last holder has finished.
    Set,
    /// `$n.src`: waits until the holder has read its sources.
    Source,
    /// `$n.dst`: waits until the holder has finished.
    Destination,
}

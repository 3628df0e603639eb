//! The classes of operations on 64-bit integers.

use nirvana_ir::{Op, Props};

bitflags::bitflags! {
    /// Operations on 64-bit integers that a device has or lacks together.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Int64Classes: u32 {
        const MULTIPLY = 1 << 0;
        const MULTIPLY_HIGH = 1 << 1;
        /// The 64-bit product of two 32-bit integers.
        const MULTIPLY_WIDE = 1 << 2;
        const SIGN = 1 << 3;
        /// Quotients and remainders.
        const DIVIDE = 1 << 4;
        /// Selects, and conversions between integer widths.
        const MOVE = 1 << 5;
        const COMPARE = 1 << 6;
        /// Sums and differences, of every kind.
        const ADD = 1 << 7;
        const ABS = 1 << 8;
        const NEGATE = 1 << 9;
        const LOGIC = 1 << 10;
        const MIN_MAX = 1 << 11;
        /// Shifts, rotates and reversal.
        const SHIFT = 1 << 12;
        /// Bytes, words and bit fields.
        const EXTRACT = 1 << 13;
        const FIND_MSB = 1 << 14;
        const FIND_LSB = 1 << 15;
        const BIT_COUNT = 1 << 16;
        /// Conversions to and from floats.
        const CONVERT = 1 << 17;
        const SUBGROUP = 1 << 18;
    }
}

impl Int64Classes {
    /// The class of an operation, or none if it only carries 64-bit values or never sees one.
    pub fn of(op: Op) -> Self {
        use Op::*;
        match op {
            IMul => Self::MULTIPLY,
            UMulHigh | SMulHigh | UMulExtended | SMulExtended => Self::MULTIPLY_HIGH,
            UMulWide | SMulWide => Self::MULTIPLY_WIDE,
            ISign => Self::SIGN,
            UDiv | UMod | SDiv | SRem | SMod => Self::DIVIDE,
            Select | U2U | S2S => Self::MOVE,
            IEq | INe | ULt | UGe | SLt | SGe => Self::COMPARE,
            IAdd | ISub | IAddCarry | ISubBorrow | UAddSat | USubSat | SAddSat | SSubSat
            | UHAdd | SHAdd | URHAdd | SRHAdd => Self::ADD,
            IAbs | UAbsDiff | SAbsDiff => Self::ABS,
            INeg => Self::NEGATE,
            IAnd | IOr | IXor | INot | BitSelect => Self::LOGIC,
            UMin | UMax | SMin | SMax | UClamp | SClamp => Self::MIN_MAX,
            Shl | UShr | SShr | Rotl | Rotr | BitReverse => Self::SHIFT,
            ExtractU8 | ExtractI8 | ExtractU16 | ExtractI16 | BitFieldInsert | BitFieldUExtract
            | BitFieldSExtract => Self::EXTRACT,
            FindUMsb | FindSMsb | Clz => Self::FIND_MSB,
            FindLsb | Ctz => Self::FIND_LSB,
            BitCount => Self::BIT_COUNT,
            U2F | S2F | F2U | F2S | Ldexp => Self::CONVERT,
            _ if op.is(Props::CONVERGENT) && !op.is(Props::EFFECTS) => Self::SUBGROUP,
            _ => Self::empty(),
        }
    }
}

//! Known bits and unsigned bounds.

use super::{Knowledge, describe};
use nirvana_ir::{Module, Op, Scalar, Value};

#[derive(Clone, Copy, PartialEq)]
pub struct Bits {
    pub possible: u64,
    pub certain: u64,
    pub greatest: u64,
}

fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

impl Bits {
    fn new(possible: u64, certain: u64) -> Self {
        Self { possible, certain, greatest: possible }
    }

    fn up_to(greatest: u64) -> Self {
        Self::new(u64::MAX, 0).at_most(greatest)
    }

    fn at_most(self, bound: u64) -> Self {
        let greatest = self.greatest.min(bound);
        let possible = self.possible & low_bits(64 - greatest.leading_zeros());
        Self { possible, greatest: greatest.min(possible), ..self }
    }

    fn trailing_zeros(self) -> u32 {
        self.possible.trailing_zeros()
    }

    fn value(self) -> Option<u64> {
        (self.possible == self.certain).then_some(self.certain)
    }
}

impl Knowledge for Bits {
    fn nothing(width: u32) -> Self {
        Self::new(low_bits(width), 0)
    }

    fn exactly(value: Scalar) -> Self {
        Self::new(value.bits(), value.bits())
    }

    fn either(self, other: Self) -> Self {
        Self::new(self.possible | other.possible, self.certain & other.certain)
            .at_most(self.greatest.max(other.greatest))
    }

    fn of_result(module: &Module, inst: Value, depth: u32) -> Option<Self> {
        let width = module.ty(inst).bits();
        let all = low_bits(width);
        let operand = |at| describe::<Self>(module, module.arg(inst, at), depth);
        let both = || (operand(0), operand(1));
        let count = |at| operand(at).value().filter(|&count| count < width.into());
        // A result with some low zeros, which is at most `bound` unless that has wrapped.
        let aligned = |zeros, bound: Option<u64>| {
            Self::new(all & !low_bits(zeros), 0).at_most(bound.unwrap_or(all))
        };
        let from = || module.ty(module.arg(inst, 0));
        Some(match module.op(inst) {
            Op::IAnd => {
                let (x, y) = both();
                Self::new(x.possible & y.possible, x.certain & y.certain)
                    .at_most(x.greatest.min(y.greatest))
            }
            Op::IOr => {
                let (x, y) = both();
                Self::new(x.possible | y.possible, x.certain | y.certain)
            }
            Op::IXor => Self::new(operand(0).possible | operand(1).possible, 0),
            Op::IAdd => {
                let (x, y) = both();
                aligned(x.either(y).trailing_zeros(), x.greatest.checked_add(y.greatest))
            }
            Op::ISub => aligned(operand(0).either(operand(1)).trailing_zeros(), None),
            Op::IMul => {
                let (x, y) = both();
                aligned(x.trailing_zeros() + y.trailing_zeros(), x.greatest.checked_mul(y.greatest))
            }
            Op::Shl => {
                let (count, x) = (count(1)?, operand(0));
                let bound = x.greatest.checked_mul(1 << count).unwrap_or(all);
                Self::new((x.possible << count) & all, (x.certain << count) & all).at_most(bound)
            }
            op @ (Op::UShr | Op::SShr) => {
                let x = Some(operand(0)).filter(|x| op == Op::UShr || x.greatest <= all >> 1)?;
                let Some(count) = count(1) else { return Some(Self::up_to(x.greatest)) };
                Self::new(x.possible >> count, x.certain >> count).at_most(x.greatest >> count)
            }
            Op::UDiv => Self::up_to(operand(0).greatest / operand(1).certain.max(1)),
            Op::UMod => Self::up_to(operand(0).greatest.min(operand(1).greatest.max(1) - 1)),
            Op::UMin => {
                let (x, y) = both();
                x.either(y).at_most(x.greatest.min(y.greatest))
            }
            Op::UMax | Op::SMin => operand(0).either(operand(1)),
            Op::SMax => {
                let (x, y) = both();
                x.either(y).at_most(if x.greatest.min(y.greatest) <= all >> 1 {
                    all >> 1
                } else {
                    all
                })
            }
            Op::UClamp => Self::up_to(operand(2).greatest),
            Op::SClamp if operand(1).greatest <= all >> 1 => {
                Self::up_to(operand(2).greatest.min(all >> 1))
            }
            Op::BitFieldUExtract => Self::up_to(low_bits(count(2)? as u32)),
            Op::BitCount | Op::Clz | Op::Ctz => Self::up_to(from().bits().into()),
            Op::Bitcast if from().is_int() && from().bits() == width => operand(0),
            op @ (Op::U2U | Op::S2S) => {
                let (x, widens) = (operand(0), from().bits() < width);
                if op == Op::S2S && widens && x.greatest > low_bits(from().bits() - 1) {
                    return None;
                }
                Self::new(x.possible & all, x.certain & all).at_most(x.greatest)
            }
            _ => return None,
        })
    }
}

//! What a few levels of a value's operands tell of it, in every lane: known bits and ranges.

mod floats;
mod integers;

use super::constants::lane;
use nirvana_ir::{Flags, Module, Number, Op, Scalar, Value};
use nirvana_rules::Fact;
use std::cell::Cell;

/// How many instructions deep a query looks.
const DEPTH: u32 = 4;

/// Remembers the last value asked about, as several rules in a row tend to ask about one.
#[derive(Default)]
pub struct Facts {
    integer: Cell<Option<(Value, integers::Bits)>>,
    float: Cell<Option<(Value, floats::Range)>>,
}

impl Facts {
    pub fn knows_nothing(&self, module: &Module, value: Value) -> bool {
        match module.ty(value) {
            ty if ty.is_float() => {
                recall(&self.float, module, value) == Knowledge::nothing(ty.bits())
            }
            ty => {
                !ty.is_int()
                    || recall(&self.integer, module, value) == Knowledge::nothing(ty.bits())
            }
        }
    }

    pub fn query(&self, module: &Module, fact: Fact, value: Value) -> Scalar {
        let ty = module.ty(value);
        if ty.is_float() {
            let known = recall(&self.float, module, value);
            return match fact {
                Fact::Least => Scalar::from_f64(known.least, ty.bits()),
                Fact::Greatest => Scalar::from_f64(known.greatest, ty.bits()),
                Fact::Whole => Scalar::from_bool(known.whole),
                _ => Scalar::from_bool(known.never_nan),
            };
        }
        let known = recall(&self.integer, module, value);
        let bits = match fact {
            Fact::PossibleBits => known.possible,
            Fact::Greatest => known.greatest,
            _ => known.certain,
        };
        Scalar::new(bits, ty.bits())
    }
}

/// How many of an integer's lowest bits are certain to be 0.
pub fn low_zero_bits(module: &Module, value: Value) -> u32 {
    describe::<integers::Bits>(module, value, DEPTH).possible.trailing_zeros()
}

fn recall<K: Knowledge + Copy>(
    last: &Cell<Option<(Value, K)>>,
    module: &Module,
    value: Value,
) -> K {
    let remembered = last.get().filter(|(asked, _)| *asked == value);
    let known = remembered.map_or_else(|| describe(module, value, DEPTH), |(_, known)| known);
    last.set(Some((value, known)));
    known
}

trait Knowledge: Sized {
    fn nothing(width: u32) -> Self;
    fn exactly(value: Scalar) -> Self;
    /// What holds of a value that is either of two.
    fn either(self, other: Self) -> Self;
    /// What an arithmetic instruction gives, if anything is known. `depth` is that of its operands.
    fn of_result(module: &Module, inst: Value, depth: u32) -> Option<Self>;
}

fn describe<K: Knowledge>(module: &Module, value: Value, depth: u32) -> K {
    let (inst, args) = (&module[value], module.args(value));
    let any_of = |values: &[Value]| {
        let distinct = values.chunk_by(|x, y| x == y).map(|run| run[0]);
        distinct.map(|value| describe(module, value, depth - 1)).reduce(K::either)
    };
    let known = match inst.op {
        Op::Const | Op::ConstComposite => {
            (0..inst.ty.lanes()).map(|at| K::exactly(lane(module, value, at))).reduce(K::either)
        }
        _ if depth == 0 || inst.flags.contains(Flags::DECORATED) => None,
        Op::Select => any_of(&args[1..]),
        Op::Construct | Op::Shuffle | Op::Insert if args.len() <= 4 => any_of(args),
        Op::Extract if module.ty(args[0]).is_vector() => any_of(args),
        _ => K::of_result(module, value, depth - 1),
    };
    known.unwrap_or_else(|| K::nothing(inst.ty.bits()))
}

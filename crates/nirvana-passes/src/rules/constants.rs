//! Reads the lanes of constants. An `undef` lane may hold anything, so it reads as the first lane
//! that is defined.

use nirvana_ir::{Module, Number, Op, Scalar, Value};

/// The bits of the first defined lane, if the value is a scalar or vector constant.
#[inline]
pub fn first_lane(module: &Module, value: Value) -> Option<u64> {
    let inst = &module[value];
    match inst.op {
        Op::Const => Some(inst.imm),
        Op::ConstComposite if inst.ty.is_vector() => {
            module.args(value).iter().find_map(|&lane| module.as_const(lane))
        }
        _ => None,
    }
}

/// One lane of a constant, or 0 if none is defined. A scalar serves every lane.
#[inline]
pub fn lane(module: &Module, value: Value, index: u32) -> Scalar {
    module.const_lane(value, index).unwrap_or_else(|| {
        Scalar::new(first_lane(module, value).unwrap_or(0), module.ty(value).bits())
    })
}

/// The number of lanes of a constant, or 1 if they are all equal.
#[inline]
pub fn distinct_lanes(module: &Module, value: Value) -> u32 {
    let lanes = module.ty(value).lanes();
    if (1..lanes).all(|at| lane(module, value, at) == lane(module, value, 0)) { 1 } else { lanes }
}

/// Whether a float is too small to have its full precision, but not zero.
pub fn is_subnormal(float: Scalar) -> bool {
    (float & float.float(f64::INFINITY)).bits() == 0 && float.fabs().bits() != 0
}

//! Takes 64-bit integers and narrow types out of a Vulkan module, with their capabilities.
//!
//! 1. [`buffers`] turns each buffer that the new types cannot describe into an array of words.
//! 2. Arithmetic is lowered, and [`prepare`] leaves values that are only moved and converted.
//! 3. [`retype`] gives those values 32-bit types.

mod buffers;
mod capabilities;
mod halves;
mod limits;
mod prepare;
mod retype;
mod spec_operations;
mod storage;
mod types;
mod word_access;
mod words;

use super::emit::{Walk, is};
use super::{for_target, int64};
use crate::Error;
use crate::target::{Features, Int64Classes, Target};
use nirvana_ir::spv::capability;
use nirvana_ir::{Module, Op, Type, Value};
use retype::Reach;

/// On an error, the module is left half rewritten.
pub fn remove_features(
    module: &mut Module,
    asked: Features,
    exact_float: bool,
) -> Result<bool, Error> {
    let in_use = types::features_in_use(module);
    let mut remove = asked & in_use;
    if remove.is_empty() {
        return capabilities::remove(module, asked);
    }
    if module.header.is_kernel() {
        let message =
            "types cannot be removed from an OpenCL kernel, whose memory has no explicit layout";
        return Err(Error::at(Value::NONE, message));
    }
    // A type that the module only stores may share a buffer that is about to be taken apart.
    for (ty, arithmetic) in [
        (Type::U8, Features::INT8_ARITHMETIC),
        (Type::U16, Features::INT16_ARITHMETIC),
        (Type::F16, Features::FLOAT16_ARITHMETIC),
    ] {
        if !module.header.can_compute(ty) {
            remove |= arithmetic & in_use;
        }
    }
    if remove.removes_arithmetic(Type::F16)
        && !exact_float
        && !capabilities::controls_halves(module)
    {
        Walk::default().run_on(module, is(Op::F2F), halves::skip_round_trip);
    }
    types::narrow_array_lengths(module, remove);
    let removed = types::types_holding(module, |ty| remove.removes_arithmetic(ty), |_| false);
    spec_operations::move_into_functions(module, &removed);
    // Device addresses are computed in 64 bits, which the module may not have asked for.
    if buffers::to_words(module, remove)? && !module.header.has(capability::Int64) {
        remove |= Features::INT64;
    }
    let mut target = Target { remove, ..Target::default() };
    if remove.contains(Features::INT64) {
        target.lower_int64 = Int64Classes::all();
        int64::outline_scans(module);
    }
    let removed = types::types_holding(module, |ty| remove.removes_arithmetic(ty), |_| false);
    let is_affected = |module: &Module, inst| types::touches(module, inst, &removed);
    Walk::default().run_on(module, is_affected, |inst| {
        for_target::lower(inst, &target).or_else(|| prepare::lower(inst, remove))
    });
    retype::retype(module, remove, Reach::Everywhere)?;
    retype::retype(module, remove, Reach::OutsideMemory)?;
    capabilities::remove(module, asked)?;
    Ok(true)
}

fn refusal(value: Value, what: impl std::fmt::Display) -> Error {
    Error::at(value, format!("cannot lower {what}"))
}

//! Refuses the edits that `nirvana_passes::edit` does not have yet.

use nirvana_ir::{Module, Value};
use nirvana_passes::{Context, Error};

pub type SpecValue = String;

pub fn specialize(_: &mut Module, _: &[(u32, SpecValue)]) -> Result<bool, Error> {
    Err(Error::at(Value::NONE, "specialization is not supported"))
}

pub use specialize as set_spec_defaults;

pub fn legalize_hlsl(_: &mut Module, _: &mut Context) -> Result<bool, Error> {
    Err(Error::at(Value::NONE, "legalisation is not supported"))
}

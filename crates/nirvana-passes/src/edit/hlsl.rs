//! Makes the output of an HLSL front end legal.

use crate::{Context, Error};
use nirvana_ir::Module;

pub fn legalize_hlsl(module: &mut Module, cx: &mut Context) -> Result<bool, Error> {
    crate::optimize(module, cx)?;
    super::storage_class::fix(module)?;
    Ok(true)
}

//! The order of the passes behind `-O` and `-Os`.

use crate::{Context, Error};
use nirvana_ir::Module;

/// Optimises a module for the context's goal.
pub fn optimize(_: &mut Module, _: &mut Context) -> Result<(), Error> {
    Ok(())
}

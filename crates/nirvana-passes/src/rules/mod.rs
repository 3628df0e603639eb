//! Constant folding and the algebraic rules, which the forward walk applies.

use crate::Context;
use nirvana_ir::{Builder, Module, Table, Value};

/// The rules, and what they know of one module during one walk.
pub struct Algebra {}

impl Algebra {
    pub fn new(_: &Module, _: &Context) -> Self {
        Self {}
    }

    /// What an instruction can be replaced with; new instructions go before it, and the walk visits
    /// them next. Its operands are resolved, and so are theirs. `uses` counts each value's uses,
    /// roughly, with 0 where that is not known.
    pub fn apply(
        &mut self,
        _b: &mut Builder,
        _inst: Value,
        _uses: &Table<Value, u32>,
        _cx: &mut Context,
    ) -> Option<Value> {
        None
    }
}

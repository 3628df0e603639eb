//! Records, in the locations of an inlined copy, which call it stands for.

use nirvana_ir::spv::debug_info::DebugInlinedAt;
use nirvana_ir::{Generic, Loc, Location, Module, Op, Type, Value, Values};
use rustc_hash::FxHashMap;

pub struct InlinedAt {
    /// Where the call was, if that was in a scope.
    call: Option<Location>,
    /// The place of the call, which stands in for that of code with none.
    fallback: Loc,
    /// The chain of calls that the callee had, and the same chain with this call added.
    chains: FxHashMap<Value, Value>,
    latest: (Loc, Loc),
}

impl InlinedAt {
    pub fn new(m: &Module, call: Value) -> Self {
        let fallback = m[call].loc;
        let call = m.debug.location(fallback).copied().filter(|call| call.scope.is_some());
        Self { call, fallback, chains: FxHashMap::default(), latest: (Loc::NONE, fallback) }
    }

    #[inline]
    pub fn relocate(&mut self, m: &mut Module, inst: Value) {
        let loc = m[inst].loc;
        if loc != self.latest.0 {
            let moved = match (m.debug.location(loc).copied(), self.call) {
                (None, _) => self.fallback,
                (Some(old), Some(call)) if old.scope.is_some() => {
                    let inlined_at = self.extend(m, old.inlined_at, call);
                    m.debug.add_location(Location { inlined_at, ..old })
                }
                _ => loc,
            };
            self.latest = (loc, moved);
        }
        m[inst].loc = self.latest.1;
    }

    fn extend(&mut self, m: &mut Module, chain: Value, call: Location) -> Value {
        let set = Generic::from_imm(m[call.scope].imm);
        let mut links = vec![chain];
        while let Some(&link) =
            links.last().filter(|link| link.is_some() && !self.chains.contains_key(link))
        {
            // A link is declared after the one that it leads to, unless the chain is a circle.
            links
                .push(m.args(link).get(2).copied().filter(|&next| next < link).unwrap_or_default());
        }
        let mut outer = call.inlined_at;
        for &link in links.iter().rev() {
            outer = *self.chains.entry(link).or_insert_with(|| {
                let mut args: Values = match link.some() {
                    Some(link) => m.args(link).iter().copied().take(2).collect(),
                    // Only in a non-semantic set is every operand a value.
                    None if m.header.imports[usize::from(set.set)].starts_with("NonSemantic.") => {
                        [m.const_u32(call.line), call.scope].into_iter().collect()
                    }
                    None => [m.literal(call.line), call.scope].into_iter().collect(),
                };
                args.extend(outer.some());
                let opcode = nirvana_ir::spv::op::ExtInst as u16;
                let imm = Generic { opcode, number: DebugInlinedAt, ..set }.to_imm();
                let declaration = m.make(Op::Generic, Type::VOID, &args, imm);
                m.debug.declarations.push(declaration);
                declaration
            });
        }
        outer
    }
}

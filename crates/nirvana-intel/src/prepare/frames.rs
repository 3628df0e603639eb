//! Each entry point's own places in shared and private memory. The layout gives room to the
//! variables of all entry points together.

use nirvana_ir::spv::decoration;
use nirvana_ir::{Func, Modes, Module, Op, Value};
use nirvana_passes::lower::Offsets;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Frame {
    pub shared_bytes: u32,
    /// For each invocation.
    pub private_bytes: u32,
    pub has_private: bool,
    /// Whether shared memory must start as zeros.
    pub clears_shared: bool,
    pub places: FxHashMap<Value, u32>,
}

/// The most that a type asks for.
const MAX_ALIGNMENT: u32 = 128;

/// One for each entry point.
pub fn frames(m: &Module, offsets: &Offsets) -> Vec<Frame> {
    let used: Vec<_> = m.entry_points.iter().map(|entry| variables(m, entry.function)).collect();
    let mut frames: Vec<_> = used.iter().map(|_| Frame::default()).collect();
    for (modes, size) in
        [(Modes::SHARED, offsets.shared_size), (Modes::LOCAL, offsets.scratch_size)]
    {
        let start =
            |&variable: &Value| offsets.of(variable).filter(|_| modes.contains(m.mode(variable)));
        let all = used.iter().flatten().chain(&m.globals);
        let mut starts: Vec<_> = all.filter_map(start).chain([size]).collect();
        starts.sort_unstable();
        for (frame, used) in frames.iter_mut().zip(&used) {
            let mut own: Vec<_> = used.iter().filter_map(|v| Some((start(v)?, *v))).collect();
            own.sort_unstable();
            let mut end = 0u32;
            // Blocks in shared memory lie over one another.
            for overlaid in own.chunk_by(|a, b| a.0 == b.0) {
                let (old, variable) = overlaid[0];
                let next = starts.get(starts.partition_point(|&start| start <= old));
                let asked = m.decoration_word(variable, decoration::Alignment).unwrap_or(1);
                let alignment = asked.max(1 << (old | MAX_ALIGNMENT).trailing_zeros());
                let new = end.checked_next_multiple_of(alignment).unwrap_or(old);
                frame.places.extend(overlaid.iter().map(|&(_, variable)| (variable, new)));
                end = new.saturating_add(next.map_or(0, |next| next - old));
            }
            if modes == Modes::SHARED {
                frame.shared_bytes = end;
                frame.clears_shared = own.iter().any(|&(_, variable)| !m.args(variable).is_empty());
            } else {
                (frame.private_bytes, frame.has_private) = (end, !own.is_empty());
            }
        }
    }
    frames
}

/// The variables that a function names.
fn variables(m: &Module, function: Func) -> Vec<Value> {
    let (cfg, mut found) = (m.cfg(), Vec::new());
    for &block in cfg.blocks_of(function) {
        found.extend(super::operands(m, block).filter(|&value| m.op(value) == Op::Variable));
    }
    found.sort_unstable();
    found.dedup();
    found
}

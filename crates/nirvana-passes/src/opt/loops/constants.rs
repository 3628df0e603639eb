//! Conditional constant propagation around loops: a parameter that starts as a constant is one
//! throughout if, on that assumption, the back edge brings the same constant.

use super::trips::keeps_first_value;
use nirvana_ir::{Module, Op};

pub fn propagate_loop_constants(m: &mut Module) -> bool {
    let (cfg, mut changed) = (m.cfg(), false);
    for &header in m.loops().headers() {
        let &[entry, latch] = cfg.preds(header) else { continue };
        let is_constant = |&at: &usize| keeps_first_value(m, header, entry, latch, at);
        let constant: Vec<usize> = (0..m.params(header).len()).filter(is_constant).collect();
        for &at in &constant {
            m.replace(m.params(header)[at], entry.args(m)[at]);
        }
        if !constant.is_empty() {
            m.retain_params(header, cfg.incoming(header), |m, param| m.op(param) == Op::Param);
            changed = true;
        }
    }
    changed
}

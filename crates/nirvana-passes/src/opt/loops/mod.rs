//! Passes over loops. One that runs only once is `clean-cfg`'s to remove.

mod constants;
mod dead;
mod trips;
mod unroll;

pub use constants::propagate_loop_constants;
pub use dead::remove_dead_loops;
pub use unroll::unroll;

use nirvana_ir::analysis::Cfg;
use nirvana_ir::{Block, Module};

/// The blocks of a structured loop that can be left, header first.
fn construct<'a>(m: &Module, cfg: &'a Cfg, header: Block) -> Option<&'a [Block]> {
    let merge = m[header].merge();
    let is_left = merge.is_loop() && cfg.is_reachable(merge.block());
    is_left.then(|| cfg.blocks().get(cfg.position(header)..cfg.position(merge.block()))).flatten()
}

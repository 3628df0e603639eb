//! Moves work that is the same for a whole draw or dispatch into a shader that runs once, and
//! writes its results to a uniform block. `docs/preamble.md` is the manual.

mod block;
mod choose;
mod shader;
mod uniformity;

use crate::{Context, Error, opt};
use block::Block;
use nirvana_ir::spv::{decoration, storage_class};
use nirvana_ir::{Module, TypeKind, Value};
use uniformity::Uniformity;

/// Every device can bind this many descriptor sets.
const GUARANTEED_SETS: u32 = 4;

/// Where the block is bound, and how many bytes it may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PreambleSlot {
    pub set: u32,
    pub binding: u32,
    pub budget: u32,
}

/// The set and binding of each descriptor, and whether it is an array of any length.
fn descriptors(module: &Module) -> impl Iterator<Item = (u32, u32, bool)> {
    module.globals.iter().filter_map(|&global| {
        let binding = module.decoration_word(global, decoration::Binding)?;
        let variable = module.variable(global);
        let is_open = matches!(module.types.kind(variable.ty), TypeKind::RuntimeArray { .. });
        Some((variable.set.unwrap_or(0), binding, is_open))
    })
}

impl PreambleSlot {
    pub const DEFAULT_BUDGET: u32 = 256;

    /// The set after the module's last, or if a device may lack that, a binding after the last of
    /// a set. Ask before optimising: the host still binds the descriptors that it removes.
    pub fn free_in(module: &Module) -> Self {
        let slot = |set, binding| Self { set, binding, budget: Self::DEFAULT_BUDGET };
        let next_set =
            descriptors(module).map(|(set, ..)| set.saturating_add(1)).max().unwrap_or(0);
        if next_set < GUARANTEED_SETS {
            return slot(next_set, 0);
        }
        // An array of any length must be the last binding of its set.
        let after_last = |set| {
            let last = descriptors(module).filter(|known| known.0 == set).max();
            let binding =
                last.map_or(Some(0), |(_, last, is_open)| last.checked_add(1).filter(|_| !is_open));
            Some(slot(set, binding?))
        };
        (0..GUARANTEED_SETS).find_map(after_last).unwrap_or(slot(next_set, 0))
    }
}

#[derive(Clone, Debug)]
pub struct Preamble {
    /// A compute shader of one invocation. It reads what the main shader read, at the same
    /// bindings, and has the block as a storage buffer.
    pub module: Module,
    /// The block's bytes. With 0, the main shader is unchanged and this one does nothing.
    pub size: u32,
}

/// Splits an optimised module. Optimise both halves afterwards.
///
/// Nothing moves from a module with several entry points, which need not share their descriptors.
pub fn preamble(
    module: &mut Module,
    cx: &mut Context,
    slot: PreambleSlot,
) -> Result<Preamble, Error> {
    let PreambleSlot { set, binding, budget } = slot;
    if module.header.is_kernel() {
        return Err(Error::at(Value::NONE, "an OpenCL kernel cannot have a preamble"));
    }
    if descriptors(module).any(|known| (known.0, known.1) == (set, binding)) {
        let message = format!(
            "the preamble's block cannot take set {set}, binding {binding}, which is in use"
        );
        return Err(Error::at(Value::NONE, message));
    }
    cx.run(&opt::INVARIANCE, module)?;
    cx.run(&opt::SPECULATE, module)?;
    let uniformity = Uniformity::new(module);
    let block = Block::new(module, choose::choose(module, &uniformity, budget), slot);
    let shader = shader::build(module, &uniformity, &block);
    if block.size > 0 {
        let variable = block.declare(module, storage_class::Uniform);
        block.replace_values(module, variable);
    }
    Ok(Preamble { module: shader, size: block.size })
}

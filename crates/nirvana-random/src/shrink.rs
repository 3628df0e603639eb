//! Makes a module smaller for as long as it keeps a property.
//!
//! The edits are blind. The property includes being valid and defined, and refuses most of them.

use nirvana_ir::{Block, Func, Merge, Module, Op, Props, Value, verify};

#[derive(Clone, Copy)]
enum Edit {
    /// Always takes one edge.
    Decide(Block, usize),
    /// Goes straight to the merge block.
    Skip(Block),
    DropMerge(Block),
    Join(Block),
    Remove(Value),
    ToConstant(Value, u64),
    ToOperand(Value, usize),
    /// Replaces a parameter with what one edge passes.
    ToArgument(Value, usize),
    DropFunction(Func),
    DropGlobal(Value),
}

/// The edits that promise most come first, and uses go before their definitions.
fn edits(module: &Module) -> Vec<Edit> {
    let (cfg, mut edits) = (module.cfg(), Vec::new());
    for &block in cfg.blocks() {
        edits.push(Edit::Skip(block));
        edits.extend((0..module.edges(block).len()).map(|edge| Edit::Decide(block, edge)));
    }
    for &block in cfg.blocks().iter().rev() {
        for value in module.insts(block).collect::<Vec<_>>().into_iter().rev().skip(1) {
            edits.extend([
                Edit::Remove(value),
                Edit::ToConstant(value, 0),
                Edit::ToConstant(value, 1),
            ]);
            edits.extend((0..module.args(value).len()).map(|at| Edit::ToOperand(value, at)));
        }
        for &param in module.params(block) {
            edits.extend((0..cfg.preds(block).len()).map(|pred| Edit::ToArgument(param, pred)));
        }
        edits.extend([Edit::DropMerge(block), Edit::Join(block)]);
    }
    edits.extend(module.functions().iter().rev().map(|&func| Edit::DropFunction(func)));
    edits.extend(module.globals.iter().rev().map(|&global| Edit::DropGlobal(global)));
    edits
}

impl Edit {
    /// The edited module, unless earlier edits have left this one nothing to do.
    fn apply(self, before: &Module) -> Option<Module> {
        let cfg = before.cfg();
        let block = match self {
            Self::Decide(block, _)
            | Self::Skip(block)
            | Self::DropMerge(block)
            | Self::Join(block) => block,
            Self::Remove(value)
            | Self::ToConstant(value, _)
            | Self::ToOperand(value, _)
            | Self::ToArgument(value, _) => before[value].block(),
            Self::DropFunction(func) => before[func].entry,
            Self::DropGlobal(_) => *cfg.blocks().first()?,
        };
        let mut m = cfg.is_reachable(block).then(|| before.clone())?;
        let (edges, merge) = (before.edges(block), before[block].merge());
        match self {
            Self::Decide(_, edge) if edges.len() > 1 => {
                m.terminate(block, Op::Branch, &[], &[*edges.get(edge)?]);
            }
            Self::Skip(_) if cfg.is_reachable(merge.block()) => {
                let zeros: Vec<Value> = before
                    .params(merge.block())
                    .iter()
                    .map(|&param| m.zero(before.ty(param)))
                    .collect();
                m.append_to(block).branch(merge.block(), &zeros);
                m.set_merge(block, Merge::None);
            }
            Self::DropMerge(_) if merge != Merge::None => m.set_merge(block, Merge::None),
            Self::Join(_)
                if edges.len() == 1
                    && merge == Merge::None
                    && cfg.preds(edges[0].target).len() == 1 =>
            {
                m.join_successor(block)
            }
            Self::Remove(value) => m.remove(value),
            Self::ToConstant(value, bits) if m.types.is_data(m.ty(value)) => {
                let ty = m.ty(value);
                let constant = match bits {
                    _ if ty.is_float() => m.const_float(ty, bits as f64),
                    _ if ty.is_numeric() => m.constant(ty, bits),
                    _ => m.zero(ty),
                };
                m.replace(value, constant);
            }
            Self::ToOperand(value, at)
                if m.ty(m.arg(value, at)) == m.ty(value) && !m.op(value).is(Props::TERMINATOR) =>
            {
                m.replace(value, m.arg(value, at))
            }
            Self::ToArgument(param, pred) => {
                let arg = cfg.preds(block).get(pred)?.args(before)[before[param].imm as usize];
                (arg != param).then(|| m.replace(param, arg))?;
                m.retain_params(block, cfg.incoming(block), |_, other| other != param);
            }
            Self::DropFunction(func) => m.retain_functions(|&other| other != func),
            Self::DropGlobal(global) => {
                m.globals.retain(|&other| other != global);
                m.entry_points
                    .iter_mut()
                    .for_each(|entry| entry.interface.retain(|&other| other != global));
            }
            _ => return None,
        }
        m.resolve_aliases();
        Some(m)
    }
}

/// The smallest valid module found of which `holds` is still true.
pub fn shrink(mut module: Module, holds: impl Fn(&Module) -> bool) -> Module {
    loop {
        let mut changed = false;
        for edit in edits(&module) {
            if let Some(smaller) =
                edit.apply(&module).filter(|edited| verify(edited).is_ok() && holds(edited))
            {
                (module, changed) = (smaller, true);
            }
        }
        if !changed {
            return module;
        }
    }
}

//! Which values a preamble can compute, and under which conditions it may.

use crate::opt::facts::can_speculate;
use nirvana_ir::analysis::Cfg;
use nirvana_ir::spv::{execution_model, op};
use nirvana_ir::{Block, Flags, Func, Generic, Modes, Module, Op, Props, Table, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The index of a [`Step`] that is a condition under which control gets somewhere.
pub type Guard = usize;
pub const ALWAYS: Guard = 0;

/// Something that a preamble can compute from the steps before it.
pub enum Step {
    Always,
    /// A guard, and then a branch on a condition, taken if that has the given value.
    Branch(Guard, Value, bool),
    Either(Guard, Guard),
    /// An instruction, which may run only where its guard holds.
    Instruction(Value, Guard),
    /// A block parameter, and its argument on each way to the block.
    Param(Value, SmallVec<[(Guard, Value); 2]>),
}

pub struct Uniformity {
    pub steps: Vec<Step>,
    /// The step that computes a value.
    pub step_of: Table<Value, Option<usize>>,
    /// The memory that nothing can write during the draw or dispatch.
    constant_modes: Modes,
}

impl Uniformity {
    pub fn new(module: &Module) -> Self {
        let constant_modes = Modes::UNIFORM | Modes::PUSH_CONSTANT;
        let mut this =
            Self { steps: vec![Step::Always], step_of: Table::default(), constant_modes };
        if let [entry] = &module.entry_points[..] {
            // In a draw, another stage may write a storage buffer that this one only reads.
            if entry.model == execution_model::GLCompute {
                this.constant_modes |= Modes::STORAGE_BUFFER;
            }
            this.walk(module, entry.function);
        }
        this
    }

    fn push(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn is_uniform(&self, module: &Module, value: Value) -> bool {
        match module.op(value) {
            Op::Variable => self.constant_modes.contains(module.mode(value)),
            Op::Generic => false,
            _ => module[value].block().is_none() || self.step_of[value].is_some(),
        }
    }

    fn walk(&mut self, module: &Module, func: Func) {
        let cfg = module.cfg();
        let reach = farthest_exits(module, &cfg, func);
        // The guard of each edge and of each merge block, where that is uniform.
        let mut edges: FxHashMap<(Block, usize), Guard> = FxHashMap::default();
        let mut rejoined: Table<Block, Option<Guard>> = Table::default();
        rejoined[module[func].entry] = Some(ALWAYS);
        for &block in cfg.blocks_of(func) {
            let forward =
                cfg.incoming(block).filter(|&(from, _)| cfg.position(from) < cfg.position(block));
            let ways: Option<Vec<Guard>> = forward.map(|edge| edges.get(&edge).copied()).collect();
            if let Some(ways) =
                ways.as_ref().filter(|ways| !ways.is_empty() && !cfg.is_loop_header(block))
            {
                self.add_params(module, &cfg, block, ways);
            }
            let either =
                |this: &mut Self| ways?.into_iter().reduce(|x, y| this.push(Step::Either(x, y)));
            let mut guard = rejoined[block].or_else(|| either(self));
            for inst in module.insts(block) {
                self.add_instruction(module, inst, guard);
                guard = guard.filter(|_| !may_stop(module, inst));
            }
            let merge = module[block].merge().block();
            if cfg.is_reachable(merge) && reach[block] <= cfg.position(merge) {
                rejoined[merge] = guard;
            }
            let (Some(guard), end) = (guard, module[block].last()) else { continue };
            if module.edges(block).len() == 1 {
                edges.insert((block, 0), guard);
            } else if module.op(end) == Op::BranchIf && self.is_uniform(module, module.arg(end, 0))
            {
                for (index, taken) in [true, false].into_iter().enumerate() {
                    edges.insert(
                        (block, index),
                        self.push(Step::Branch(guard, module.arg(end, 0), taken)),
                    );
                }
            }
        }
    }

    fn add_params(&mut self, module: &Module, cfg: &Cfg, block: Block, ways: &[Guard]) {
        for (at, &param) in module.params(block).iter().enumerate() {
            let args = cfg.preds(block).iter().map(|pred| pred.args(module)[at]);
            if module.ty(param).is_numeric()
                && !module[param].flags.contains(Flags::INVARIANT)
                && args.clone().all(|arg| self.is_uniform(module, arg))
            {
                let step = Step::Param(param, ways.iter().copied().zip(args).collect());
                self.step_of[param] = Some(self.push(step));
            }
        }
    }

    fn add_instruction(&mut self, module: &Module, inst: Value, guard: Option<Guard>) {
        let (op, flags) = (module.op(inst), module[inst].flags);
        let is_movable = match op {
            Op::Chain => true,
            _ if !module.types.is_data(module.ty(inst)) => false,
            Op::Load => flags.contains(Flags::REORDERABLE),
            _ => op.is_pure() && !op.is(Props::DESCRIPTOR | Props::DIVERGENT),
        };
        if !is_movable {
            return;
        }
        let needs_guard = !can_speculate(module, inst);
        let Some(guard) = (if needs_guard { guard } else { Some(ALWAYS) }) else { return };
        if !flags.intersects(Flags::INVARIANT | Flags::VOLATILE)
            && module.args(inst).iter().all(|&arg| self.is_uniform(module, arg))
        {
            self.step_of[inst] = Some(self.push(Step::Instruction(inst, guard)));
        }
    }
}

/// Whether some invocations may not get past an instruction, or only as helpers.
fn may_stop(module: &Module, inst: Value) -> bool {
    match module.op(inst) {
        Op::Call => true,
        Op::Generic => {
            u32::from(Generic::from_imm(module[inst].imm).opcode) == op::ReportIntersectionKHR
        }
        op => op.is(Props::KILLS | Props::DEMOTES),
    }
}

/// For each header, the greatest position that control can jump to from inside its construct.
/// If that is the merge block's, whoever enters the construct gets there.
fn farthest_exits(module: &Module, cfg: &Cfg, func: Func) -> Table<Block, usize> {
    let (constructs, mut reach) = (module.constructs(), Table::new(module.block_bound(), 0));
    for &block in cfg.blocks_of(func).iter().rev() {
        let stops =
            module.insts(block).any(|inst| may_stop(module, inst) || module.op(inst) == Op::Return);
        let jumps = module.edges(block).iter().map(|edge| cfg.position(edge.target));
        reach[block] = jumps.fold(if stops { usize::MAX } else { reach[block] }, usize::max);
        if let Some(header) = constructs.around(block).header.some() {
            reach[header] = reach[header].max(reach[block]);
        }
    }
    reach
}

//! Which values and branches can differ between the invocations that run together.

use super::regions::{self, Nest};
use nirvana_ir::analysis::{Cfg, Loops};
use nirvana_ir::spv::built_in;
use nirvana_ir::{Block, Flags, Func, Modes, Module, Op, Props, Table, Value};
use std::ops::Range;

/// The invocations that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The active invocations of one subgroup.
    Subgroup,
    /// All invocations of one draw or dispatch.
    Draw,
}

/// It takes invocations to reconverge as early as the structured order of blocks allows.
pub struct Divergence {
    values: Table<Value, bool>,
    blocks: Table<Block, bool>,
}

impl Divergence {
    pub fn new(m: &Module, scope: Scope) -> Self {
        let (cfg, loops) = (m.cfg(), m.loops());
        let mut solver = Solver {
            m,
            cfg: &cfg,
            loops: &loops,
            known: Self {
                values: Table::new(m.value_bound(), false),
                blocks: Table::new(m.block_bound(), false),
            },
            users: Vec::new(),
            runs: Table::new(m.value_bound(), 0..0),
            pending: Vec::new(),
            ends: Table::new(m.block_bound(), 0),
            split_loops: Table::default(),
            closed: regions::closed_constructs(m, &cfg),
            nests: Table::default(),
            partial: Vec::new(),
            marks: Table::new(m.block_bound(), Mark::default()),
        };
        let mut is_entry: Table<Func, bool> = Table::default();
        m.entry_points.iter().for_each(|entry| is_entry[entry.function] = true);
        for &func in m.functions() {
            solver.seed(func, is_entry[func], scope);
        }
        solver.users.sort_unstable();
        let mut start = 0;
        for run in solver.users.chunk_by(|a, b| a.0 == b.0) {
            solver.runs[run[0].0] = start..start + run.len();
            start += run.len();
        }
        let reached = |block| {
            let values = m.params(block).iter().copied().chain(m.insts(block));
            let uses = values.flat_map(|value| &solver.users[solver.runs[value].clone()]);
            let users = uses.flat_map(|&(_, user, used_in)| [used_in, m[user].block()]);
            users.chain(m.edges(block).iter().map(|edge| edge.target))
        };
        solver.nests = regions::nests(&cfg, &loops, &solver.ends, reached);
        solver.solve();
        solver.known
    }

    /// Whether a value can differ between invocations. One that is computed in a loop which they
    /// leave at different times, and is used after it, counts as differing.
    #[inline]
    pub fn is_divergent(&self, value: Value) -> bool {
        self.values[value]
    }

    /// Whether some invocations may run a block while others do not, or have been killed.
    #[inline]
    pub fn is_partial(&self, block: Block) -> bool {
        self.blocks[block]
    }
}

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The divergent branch that was last followed to this block.
    branch: Block,
    /// The block at which the invocations that come here last parted from the others.
    group: Block,
}

struct Solver<'a> {
    m: &'a Module,
    cfg: &'a Cfg,
    loops: &'a Loops,
    known: Divergence,
    /// Each use, as the value, its user, and the block where it is used.
    users: Vec<(Value, Value, Block)>,
    /// Where each value's uses are among those.
    runs: Table<Value, Range<usize>>,
    pending: Vec<Value>,
    /// For each loop, the position of its last block.
    ends: Table<Block, usize>,
    split_loops: Table<Block, bool>,
    closed: Table<Block, Block>,
    nests: Table<Block, Nest>,
    /// The positions of blocks that were stepped over, and that only some invocations may run.
    partial: Vec<Range<usize>>,
    marks: Table<Block, Mark>,
}

impl Solver<'_> {
    fn taint(&mut self, value: Value) {
        if !std::mem::replace(&mut self.known.values[value], true) {
            self.pending.push(value);
        }
    }

    fn seed(&mut self, func: Func, is_entry: bool, scope: Scope) {
        let m = self.m;
        for &block in self.cfg.blocks_of(func).iter().rev() {
            let mut header = self.loops.innermost(block);
            while header.is_some() && self.ends[header] == 0 {
                self.ends[header] = self.cfg.position(block);
                header = self.loops.parent(header);
            }
            if !is_entry || self.cfg.is_irreducible() {
                self.known.blocks[block] = true;
                m.params(block).iter().for_each(|&param| self.taint(param));
            }
            for inst in m.insts(block) {
                self.users.extend(m.args(inst).iter().map(|&arg| (arg, inst, block)));
                if is_source(m, inst, scope) || (self.cfg.is_irreducible() && !m.op(inst).is_pure())
                {
                    self.taint(inst);
                }
            }
            for edge in m.edges(block) {
                self.users.extend(
                    m[edge.args]
                        .iter()
                        .zip(m.params(edge.target))
                        .map(|(&arg, &param)| (arg, param, block)),
                );
            }
        }
    }

    fn solve(&mut self) {
        while let Some(value) = self.pending.pop() {
            let (op, block) = (self.m.op(value), self.m[value].block());
            if op.is(Props::TERMINATOR) && self.m.edges(block).len() > 1 {
                self.follow_branch(block);
            }
            for at in self.runs[value].clone() {
                let user = self.users[at].1;
                // A vote or a broadcast gives all lanes one result, whatever it is given.
                let op = self.m.op(user);
                if !op.is(Props::CONVERGENT)
                    || op.is(Props::DIVERGENT)
                    || op == Op::BallotBit
                    || op == Op::BallotLsb
                    || op == Op::BallotMsb
                {
                    self.taint(user);
                }
            }
        }
        self.partial.sort_unstable_by_key(|stretch| stretch.start);
        let mut done = 0;
        for stretch in &self.partial {
            for at in stretch.start.max(done)..stretch.end {
                self.known.blocks[self.cfg.blocks()[at]] = true;
            }
            done = done.max(stretch.end);
        }
        let mut killed = false;
        for &block in self.cfg.blocks() {
            killed &= self.cfg.idom(block).is_some();
            killed |= self.m.insts(block).any(|inst| {
                self.m.op(inst).is(Props::KILLS | Props::OPAQUE)
                    && !self.m.op(inst).is(Props::TERMINATOR)
            });
            self.known.blocks[block] |= killed;
        }
    }

    /// Walks forward from a divergent branch until its invocations are together again.
    fn follow_branch(&mut self, branch: Block) {
        let (m, cfg) = (self.m, self.cfg);
        let (mut open, mut are_lost, mut until) = (0usize, false, 0);
        let mut next = cfg.position(branch);
        while let Some(&block) = cfg.blocks().get(next) {
            next += 1;
            if block != branch {
                if cfg.idom(block).is_none() {
                    break;
                }
                if self.marks[block].branch != branch {
                    continue;
                }
                open -= 1;
                if open == 0 && !are_lost && cfg.position(block) > until {
                    break;
                }
                self.known.blocks[block] = true;
                if let Some(merge) = self.closed[block].some() {
                    self.partial.push(next..cfg.position(merge));
                    (self.marks[merge], next) = (self.marks[block], cfg.position(merge));
                    open += 1;
                    continue;
                }
            }
            are_lost |= m.edges(block).is_empty() && m.op(m[block].last()) != Op::Unreachable;
            for edge in m.edges(block) {
                let (target, group) = (
                    edge.target,
                    if block == branch { edge.target } else { self.marks[block].group },
                );
                if cfg.position(target) <= cfg.position(block) {
                    // Some go round a loop that the branch is in, while others are elsewhere.
                    if cfg.position(target) <= cfg.position(branch) {
                        self.split_loop(target);
                        until = until.max(self.ends[target]);
                    }
                } else if self.marks[target].branch != branch {
                    self.marks[target] = Mark { branch, group };
                    open += 1;
                } else if self.marks[target].group != group {
                    self.marks[target].group = target;
                    m.params(target).iter().for_each(|&param| self.taint(param));
                }
            }
        }
    }

    /// Notes that invocations leave a loop at different times.
    fn split_loop(&mut self, header: Block) {
        if std::mem::replace(&mut self.split_loops[header], true) {
            return;
        }
        let (m, cfg, loops) = (self.m, self.cfg, self.loops);
        if cfg.back_edges(header).count() > 1 {
            m.params(header).iter().for_each(|&param| self.taint(param));
        }
        let stretch = cfg.position(header)..self.ends[header].max(cfg.position(header)) + 1;
        let (mut blocks, mut next) = (Vec::new(), stretch.start);
        while next < stretch.end {
            let block = cfg.blocks()[next];
            // Nothing in such an inner loop leads out of this one.
            if loops.innermost(block) == block && self.nests[block].kept > self.nests[header].depth
            {
                next = self.ends[block].max(next) + 1;
            } else {
                blocks.push(block);
                next += 1;
            }
        }
        self.partial.push(stretch);
        for &block in &blocks {
            for edge in m.edges(block).iter().filter(|edge| !loops.contains(header, edge.target)) {
                // Where ways out meet, invocations from different trips do.
                if cfg.preds(edge.target).len() > 1 {
                    m.params(edge.target).iter().for_each(|&param| self.taint(param));
                }
            }
            for value in m.params(block).iter().copied().chain(m.insts(block)) {
                let outlives = |at: usize| {
                    let (_, user, used_in) = self.users[at];
                    !loops.contains(header, used_in) || !loops.contains(header, m[user].block())
                };
                if self.runs[value].clone().any(outlives) {
                    self.taint(value);
                }
            }
        }
        // The rest of the way out is followed from each branch that leaves.
        for &block in blocks.iter().filter(|&&block| {
            m.edges(block).iter().any(|edge| !loops.contains(header, edge.target))
        }) {
            if m.edges(block).len() > 1 && loops.contains(header, block) {
                self.taint(m[block].last());
            }
        }
    }
}

fn is_source(m: &Module, inst: Value, scope: Scope) -> bool {
    let op = m.op(inst);
    if op.is(Props::DIVERGENT | Props::DERIVATIVE)
        || (op.is(Props::CONVERGENT) && scope == Scope::Draw)
    {
        return !op.is(Props::TERMINATOR);
    }
    if op != Op::Load {
        return op.is(Props::READS) && scope == Scope::Draw;
    }
    let (pointer, flags) = (m.arg(inst, 0), m[inst].flags);
    let modes = m.modes_behind(pointer);
    if modes == Modes::INPUT {
        return match m.decoration_word(m.root(pointer), nirvana_ir::spv::decoration::BuiltIn) {
            Some(
                built_in::NumWorkgroups
                | built_in::WorkgroupSize
                | built_in::WorkDim
                | built_in::GlobalSize
                | built_in::GlobalOffset
                | built_in::EnqueuedWorkgroupSize,
            ) => false,
            Some(
                built_in::WorkgroupId
                | built_in::SubgroupSize
                | built_in::SubgroupMaxSize
                | built_in::SubgroupId
                | built_in::NumSubgroups,
            ) => scope == Scope::Draw,
            _ => true,
        };
    }
    let is_own = modes.intersects(
        Modes::LOCAL | Modes::OUTPUT | Modes::PAYLOAD | Modes::SHADER_RECORD | Modes::OTHER,
    );
    let can_change = !flags.contains(Flags::REORDERABLE)
        && (scope == Scope::Draw || flags.intersects(Flags::VOLATILE | Flags::COHERENT));
    is_own || can_change
}

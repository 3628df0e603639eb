//! Finds the values whose being NaN or infinite a shader can tell: those that reach a
//! classification, a comparison of a value with itself, or a bitcast to an integer.

use nirvana_ir::{Block, List, Modes, Module, Op, Props, Table, Value};

pub struct Observed {
    reached: Table<Value, bool>,
    /// Values from here on were made later, and are taken to be observed. Without any observer in
    /// the module, none is.
    newer: u32,
}

impl Observed {
    pub fn of(module: &Module) -> Self {
        let mut flow = Flow::default();
        flow.scan(module);
        let (bound, is_empty) = (module.value_bound(), flow.pending.is_empty());
        let mut reached = Table::new(if is_empty { 0 } else { bound }, false);
        while let Some(value) = flow.pending.pop() {
            let value = module.resolve(value);
            if !std::mem::replace(&mut reached[value], true) {
                flow.follow(module, value);
            }
        }
        Self { reached, newer: if is_empty { u32::MAX } else { bound as u32 } }
    }

    pub fn contains(&self, value: Value) -> bool {
        value.0 >= self.newer || self.reached[value]
    }
}

#[derive(Default)]
struct Flow {
    pending: Vec<Value>,
    /// For each block, the last edge into it that was seen, counted from 1.
    last_edge: Table<Block, u32>,
    /// The arguments of each edge, and the edge into the same block that was seen before it.
    edges: Vec<(List<Value>, u32)>,
    /// Instructions that let their operands out to memory or to another function.
    escapes: Vec<(Modes, Value)>,
    /// The kinds of memory whose writers are observed already.
    opened: Modes,
}

impl Flow {
    /// Goes by the edges themselves, as the walk that asks may be changing the graph.
    fn scan(&mut self, module: &Module) {
        self.last_edge = Table::new(module.block_bound(), 0);
        self.edges.reserve(2 * module.block_bound());
        self.escapes.reserve(64);
        let mut blocks: Vec<_> = module.functions().iter().map(|&f| module[f].entry).collect();
        while let Some(block) = blocks.pop() {
            for inst in module.insts(block) {
                let op = module.op(inst);
                if !MATTERS[op as usize] {
                    continue;
                }
                if observes(module, inst) {
                    self.pending.extend(module.args(inst));
                } else if op.is(Props::WRITES) || op == Op::Return {
                    self.escapes.push((memory_of(module, inst), inst));
                }
            }
            for edge in module.edges(block) {
                let earlier = self.last_edge[edge.target];
                self.edges.push((edge.args, earlier));
                self.last_edge[edge.target] = self.edges.len() as u32;
                if earlier == 0 {
                    blocks.push(edge.target);
                }
            }
        }
    }

    fn follow(&mut self, module: &Module, value: Value) {
        module.args(value).iter().for_each(|&arg| self.pending.push(arg));
        if module.op(value) == Op::Param {
            let param = &module[value];
            let mut edge = self.last_edge[param.block()];
            if edge == 0 {
                self.open(Modes::all());
            }
            while let Some(&(args, earlier)) = self.edges.get((edge as usize).wrapping_sub(1)) {
                self.pending.extend(module[args].get(param.imm as usize));
                edge = earlier;
            }
        } else if module.op(value).is(Props::READS) {
            self.open(memory_of(module, value) - Modes::CONSTANT);
        }
    }

    /// Observes whatever may be written to these kinds of memory.
    fn open(&mut self, modes: Modes) {
        let modes = modes - self.opened;
        if !modes.is_empty() {
            self.opened |= modes;
            let writers = self.escapes.iter().filter(|escape| escape.0.intersects(modes));
            self.pending.extend(writers.map(|escape| escape.1));
        }
    }
}

fn memory_of(module: &Module, inst: Value) -> Modes {
    let modes = match module.op(inst) {
        Op::Load | Op::Store => module.types.storage_class(module.ty(module.arg(inst, 0))),
        Op::Fetch | Op::ImageRead | Op::ImageWrite => return Modes::DEVICE,
        _ => None,
    };
    let modes = modes.map_or(Modes::all(), Modes::of_class);
    if modes.intersects(Modes::DEVICE) { modes | Modes::DEVICE } else { modes }
}

/// The operations that may observe a value or let one escape.
static MATTERS: [bool; Op::ALL.len()] = {
    let (mut table, mut at) = ([false; Op::ALL.len()], 0);
    while at < table.len() {
        let op = Op::ALL[at];
        table[at] = op.is(Props::WRITES.union(Props::CLASSIFIES))
            || op.info().inverse.is_some()
            || shows_bits(op)
            || matches!(op, Op::Return);
        at += 1;
    }
    table
};

const fn shows_bits(op: Op) -> bool {
    matches!(op, Op::Bitcast | Op::UnpackDouble2x32 | Op::PackHalf2x16)
}

fn observes(module: &Module, inst: Value) -> bool {
    let op = module.op(inst);
    if !op.is(Props::FOLDS) {
        return false;
    }
    let operand = |at| module.resolve(module.arg(inst, at));
    match op {
        _ if shows_bits(op) => module.ty(operand(0)).is_float(),
        // Two values may yet turn out to be one. NaN is tested for by equality, so there only a
        // constant rules that out.
        _ if op.info().inverse.is_some() && !op.is(Props::CLASSIFIES) => {
            let [x, y] = [0, 1].map(operand);
            let varies = |value| !module.op(value).is(Props::CONSTANT);
            let are_alike = x == y || module.op(x) == module.op(y) && module.op(x) != Op::Param;
            module.ty(x).is_float()
                && varies(x)
                && varies(y)
                && (op.is(Props::COMMUTATIVE) || are_alike)
        }
        _ => op.is(Props::CLASSIFIES),
    }
}

//! Flags whatever feeds an `Invariant` output, so that only exact rules touch it, and two shaders
//! that compute the output alike still do.

use nirvana_ir::analysis::Cfg;
use nirvana_ir::spv::decoration::Invariant;
use nirvana_ir::{Block, Flags, Func, Modes, Module, Note, NoteKind, Op, Props, Table, Value};
use rustc_hash::FxHashMap;

/// Which members of an output are invariant; [`Note::WHOLE`] stands for all of it.
fn invariant_members(m: &Module, variable: Value) -> impl Iterator<Item = u32> {
    let notes = m.notes_with_block(variable);
    notes.filter(|note| note.kind == NoteKind::Decoration(Invariant)).map(|note| note.member)
}

pub fn propagate_invariance(m: &mut Module) -> bool {
    let is_invariant = |&global: &Value| {
        m.mode(global) == Modes::OUTPUT && invariant_members(m, global).next().is_some()
    };
    let outputs: Vec<Value> = m.globals.iter().copied().filter(is_invariant).collect();
    if outputs.is_empty() {
        return false;
    }
    m.resolve_aliases();
    let cfg = m.cfg();
    let mut flow = Flow {
        cfg: &cfg,
        pending: Vec::new(),
        writers: FxHashMap::default(),
        functions: Table::default(),
        decided: Table::default(),
    };
    let mut has_calls = false;
    for &func in m.functions() {
        for &block in cfg.blocks_of(func) {
            flow.functions[block] = func;
            for inst in m.insts(block).filter(|&inst| m.op(inst).is(Props::WRITES)) {
                has_calls |= m.op(inst) == Op::Call;
                let written =
                    if m.op(inst).is(Props::OPAQUE) { m.args(inst) } else { &m.args(inst)[..1] };
                written.iter().for_each(|&pointer| {
                    flow.writers.entry(m.root(pointer)).or_default().push(inst)
                });
            }
        }
    }
    // What passes through a call is not followed; everything is taken to.
    if has_calls {
        flow.pending.extend(cfg.blocks().iter().flat_map(|&block| m.insts(block)));
    }
    for output in outputs {
        let writers = flow.writers.get(&output).into_iter().flatten();
        flow.pending.extend(writers.filter(|&&writer| writes_invariant_part(m, writer, output)));
    }
    let mut seen = Table::new(m.value_bound(), false);
    while let Some(value) = flow.pending.pop() {
        if !std::mem::replace(&mut seen[value], true) {
            flow.visit(m, value);
        }
    }
    true
}

fn writes_invariant_part(m: &Module, writer: Value, output: Value) -> bool {
    let pointer = m.arg(writer, 0);
    let is_struct = m.types.pointee(m.ty(output)).is_some_and(|ty| !m.types.members(ty).is_empty());
    let member = match *m.args(pointer) {
        [base, index, ..] if is_struct && m.op(pointer) == Op::Chain && base == output => {
            m.as_const(index)
        }
        _ => None,
    };
    invariant_members(m, output).any(|invariant| {
        invariant == Note::WHOLE || member.is_none_or(|member| member == invariant.into())
    })
}

struct Flow<'a> {
    cfg: &'a Cfg,
    pending: Vec<Value>,
    /// The instructions that may write each variable.
    writers: FxHashMap<Value, Vec<Value>>,
    functions: Table<Block, Func>,
    /// How many of each function's blocks have had their branches flagged.
    decided: Table<Func, usize>,
}

impl Flow<'_> {
    fn visit(&mut self, m: &mut Module, value: Value) {
        let (op, block) = (m.op(value), m[value].block());
        self.pending.extend(m.args(value));
        if op == Op::Variable || block.is_none() {
            return;
        }
        if op == Op::Param || op.is(Props::FOLDS | Props::DERIVATIVE) {
            m[value].flags |= Flags::INVARIANT;
        }
        if op == Op::Param {
            self.pending.extend(
                self.cfg.preds(block).iter().map(|pred| pred.args(m)[m[value].imm as usize]),
            );
        }
        if op.is(Props::READS) {
            for &pointer in m.args(value) {
                self.pending.extend(self.writers.remove(&m.root(pointer)).unwrap_or_default());
            }
        }
        if op == Op::Param || op.is(Props::WRITES) {
            self.flag_branches_before(m, block);
        }
    }

    /// Every branch that can run before a block, which includes all that it depends on.
    fn flag_branches_before(&mut self, m: &Module, block: Block) {
        let func = self.functions[block];
        let blocks = self.cfg.blocks_of(func);
        let before = self.cfg.position(block) - self.cfg.position(blocks[0]);
        let end = if self.cfg.has_cycles() && before > 0 { blocks.len() } else { before };
        for &earlier in blocks.get(self.decided[func]..end).unwrap_or_default() {
            self.pending.extend(m.args(m[earlier].last()));
        }
        self.decided[func] = self.decided[func].max(end);
    }
}

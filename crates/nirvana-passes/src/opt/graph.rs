//! Edits to control flow that several passes share.

use super::facts::{can_merge, is_repeatable};
use nirvana_ir::analysis::{Cfg, Pred};
use nirvana_ir::{Block, Builder, Edge, Flags, Merge, Module, Op, Table, Type, Value, Values};
use rustc_hash::FxHashMap;

/// Replaces a value with one that already exists, which must then be `NonUniform` if it was.
#[inline]
pub fn forward(m: &mut Module, old: Value, new: Value) {
    if m[old].flags.contains(Flags::NON_UNIFORM)
        && m[new].block().is_some()
        && m.op(new) != Op::Variable
    {
        m[new].flags |= Flags::NON_UNIFORM;
    }
    m.replace(old, new);
}

/// Ends a block with a plain branch along one edge. A selection's merge stays, for `clean-cfg`.
pub fn branch_along(m: &mut Module, block: Block, edge: Edge) {
    m.terminate(block, Op::Branch, &[], &[edge]);
}

/// For each merge or continue block, the header that names it, unless that is the block itself.
pub fn owners(m: &Module, cfg: &Cfg) -> Table<Block, Block> {
    let mut owners = Table::new(m.block_bound(), Block::NONE);
    cfg.blocks().iter().for_each(|&header| own(&mut owners, header, m[header].merge()));
    owners
}

#[inline]
pub fn own(owners: &mut Table<Block, Block>, header: Block, merge: Merge) {
    for role in [merge.block(), merge.continuing()] {
        if role.is_some() && role != header {
            owners[role] = header;
        }
    }
}

/// An edge that gives each of its target's parameters no particular value.
pub fn undefined_edge(m: &mut Module, target: Block) -> Edge {
    let params = Values::from_slice(m.params(target));
    let args: Values = params.iter().map(|&param| m.undef(m.ty(param))).collect();
    Edge { target, args: m.list(&args) }
}

/// Leads some edges of a block through a new one, which passes their arguments on.
pub fn funnel(m: &mut Module, target: Block, preds: impl IntoIterator<Item = Pred>) -> Block {
    let block = m.add_block();
    let params = Values::from_slice(m.params(target));
    let params: Values = params.iter().map(|&param| m.add_param(block, m.ty(param))).collect();
    m.append_to(block).branch(target, &params);
    for pred in preds {
        let edge = m.edges(pred.block)[pred.edge as usize];
        m.set_edge(pred.block, pred.edge as usize, Edge { target: block, ..edge });
    }
    block
}

/// Copies blocks, one set after another. What a set uses but does not define stays as it is.
#[derive(Default)]
pub struct Copier {
    /// Each entry counts only if it was made for the current set.
    values: Table<Value, (u32, Value)>,
    blocks: Table<Block, (u32, Block)>,
    set: u32,
    edges: Vec<Edge>,
}

impl Copier {
    /// Begins a new set.
    pub fn start(&mut self) {
        self.set += 1;
    }

    /// Uses `new` wherever the set has `old`. A parameter so bound is not copied.
    pub fn bind(&mut self, old: Value, new: Value) {
        self.values[old] = (self.set, new);
    }

    #[inline]
    pub fn value(&self, old: Value) -> Value {
        let (set, new) = self.values[old];
        if set == self.set { new } else { old }
    }

    #[inline]
    pub fn block(&self, old: Block) -> Block {
        let (set, new) = self.blocks[old];
        if set == self.set { new } else { old }
    }

    /// Copies blocks that are listed with definitions before uses, and shows `copied` each new
    /// instruction and debug mark.
    pub fn copy(
        &mut self,
        m: &mut Module,
        blocks: &[Block],
        mut copied: impl FnMut(&mut Module, Value),
    ) {
        for &old in blocks {
            self.blocks[old] = (self.set, m.add_block());
        }
        for &old in blocks {
            let new = self.block(old);
            for at in 0..m.params(old).len() {
                let param = m.params(old)[at];
                if self.value(param) == param {
                    let copy = m.add_param(new, m.ty(param));
                    m[copy].flags = m[param].flags;
                    self.bind(param, copy);
                }
            }
            let mut next = m[old].first();
            while let Some(inst) = next.some() {
                next = m[inst].next();
                let copy = m.duplicate(inst, |arg| self.value(arg));
                m.place(copy, new, Value::NONE);
                self.bind(inst, copy);
                if m.op(inst) == Op::Variable {
                    m.set_notes(copy, m.notes_of(inst));
                }
                if m[inst].flags.contains(Flags::MARKED) {
                    for mark in m.marks(inst).collect::<Values>() {
                        let mark = m.duplicate(mark, |arg| self.value(arg));
                        m.add_mark(copy, mark);
                        copied(m, mark);
                    }
                }
                copied(m, copy);
            }
            self.copy_exits(m, old, new);
        }
    }

    fn copy_exits(&mut self, m: &mut Module, old: Block, new: Block) {
        self.edges.clear();
        for at in 0..m.edges(old).len() {
            let edge = m.edges(old)[at];
            let args: Values = m[edge.args].iter().map(|&arg| self.value(m.resolve(arg))).collect();
            self.edges.push(Edge { target: self.block(edge.target), args: m.list(&args) });
        }
        m.set_edges(new, &self.edges);
        if !m.cases(old).is_empty() {
            let cases = m.cases(old).to_vec();
            m.set_cases(new, &cases);
        }
        // A merge block outside the set is one that is never reached.
        let inside =
            |block| Some(self.block(block)).filter(|&copy| copy != block).unwrap_or_default();
        m.set_merge(new, m[old].merge().map(inside));
        m[new].control = m[old].control;
    }
}

/// After new edges have let control bypass some definitions on paths that never use them, brings
/// each such value to its uses through a variable, for `ssa` to turn into parameters.
pub fn repair_dominance(m: &mut Module, functions: &[nirvana_ir::Func]) {
    let cfg = m.cfg();
    for &func in functions {
        let mut slots = FxHashMap::default();
        let entry = m[func].entry;
        for &block in cfg.blocks_of(func) {
            // Backwards, so that what is inserted before an instruction is repaired in its turn.
            let mut inst = m[block].last();
            while inst.is_some() {
                let edges = if inst == m[block].last() { m.edges(block).len() } else { 0 };
                for index in 0..=edges {
                    let list =
                        if index == edges { m[inst].args() } else { m.edges(block)[index].args };
                    for at in 0..list.len() {
                        let home = m[m[list][at]].block();
                        if home.is_some() && !cfg.dominates(home, block) {
                            m[list][at] = fetch(m, m[list][at], inst, entry, &mut slots);
                        }
                    }
                }
                inst = m[inst].prev();
            }
        }
    }
}

fn fetch(
    m: &mut Module,
    value: Value,
    user: Value,
    entry: Block,
    slots: &mut FxHashMap<Value, Value>,
) -> Value {
    let (ty, start) = (m.ty(value), m[entry].first());
    if m.op(value) == Op::Variable {
        m.move_before(value, start);
        return value;
    }
    // A pointer or handle cannot pass through a parameter, so it is made again if that gives the same.
    if is_repeatable(m, value) && !can_merge(m, ty) {
        let copy = m.duplicate(value, |arg| arg);
        m.place(copy, m[user].block(), user);
        return copy;
    }
    // A type that is only for storage travels widened.
    let held = if m.header.can_compute(ty) { ty } else { ty.with_bits(32) };
    let convert = |b: &mut Builder, value: Value, to: Type| match to {
        _ if held == ty => value,
        _ if ty.is_float() => b.f2f(value, to),
        _ => b.emit(if ty.is_signed() { Op::S2S } else { Op::U2U }, to, &[value], 0),
    };
    let slot = *slots.entry(value).or_insert_with(|| {
        let slot = m.before(start).local(held);
        let after =
            if m.op(value) == Op::Param { m[m[value].block()].first() } else { m[value].next() };
        let mut b = m.before(after);
        let widened = convert(&mut b, value, held);
        b.store(slot, widened);
        slot
    });
    let mut b = m.before(user);
    let loaded = b.load(slot);
    convert(&mut b, loaded, ty)
}

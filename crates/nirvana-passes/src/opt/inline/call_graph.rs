//! Which functions call which.

use crate::opt::facts::is_exported;
use nirvana_ir::{Func, Module, Op, Table};
use std::ops::Range;

#[derive(Clone, Default)]
struct Node {
    callees: Range<usize>,
    calls: u32,
    size: u64,
    /// An instruction other than a call names it.
    referenced: bool,
}

pub struct CallGraph {
    nodes: Table<Func, Node>,
    callees: Vec<Func>,
    order: Vec<Func>,
}

impl CallGraph {
    pub fn new(m: &Module) -> Self {
        let cfg = m.cfg();
        let mut nodes = Table::new(m.function_bound(), Node::default());
        let (mut callees, mut generics) = (Vec::new(), m.globals.clone());
        for &func in m.functions() {
            let (start, mut size) = (callees.len(), 0);
            for inst in cfg.blocks_of(func).iter().flat_map(|&block| m.insts(block)) {
                size += 1;
                match m.op(inst) {
                    Op::Call => callees.push(m[inst].callee()),
                    Op::Generic | Op::GenericExit => generics.push(inst),
                    _ => {}
                }
            }
            (nodes[func].callees, nodes[func].size) = (start..callees.len(), size);
        }
        for &arg in generics.iter().flat_map(|&inst| m.args(inst)) {
            if m.op(arg) == Op::FuncRef {
                nodes[m[arg].callee()].referenced = true;
            }
        }
        callees.iter().for_each(|&callee| nodes[callee].calls += 1);

        let mut waiting = nodes.clone();
        let mut order: Vec<Func> =
            m.functions().iter().copied().filter(|&func| nodes[func].calls == 0).collect();
        let mut next = 0;
        while let Some(&func) = order.get(next) {
            next += 1;
            for &callee in &callees[nodes[func].callees.clone()] {
                waiting[callee].calls -= 1;
                if waiting[callee].calls == 0 {
                    order.push(callee);
                }
            }
        }
        assert!(order.len() == m.functions().len(), "a function calls itself");
        Self { nodes, callees, order }
    }

    /// Every function, each before those that it calls.
    pub fn callers_first(&self) -> impl DoubleEndedIterator<Item = Func> {
        self.order.iter().copied()
    }

    /// One entry for each call that a function makes.
    pub fn callees(&self, func: Func) -> &[Func] {
        &self.callees[self.nodes[func].callees.clone()]
    }

    /// How many calls lead to a function.
    pub fn calls(&self, func: Func) -> u32 {
        self.nodes[func].calls
    }

    /// The number of a function's instructions.
    pub fn size(&self, func: Func) -> u64 {
        self.nodes[func].size
    }

    /// The functions that must stay whether or not they are called.
    pub fn roots(&self, m: &Module) -> Table<Func, bool> {
        let mut roots = Table::new(m.function_bound(), false);
        for &func in m.functions() {
            roots[func] = self.nodes[func].referenced || is_exported(m, m[func].notes);
        }
        // IR text with no entry point is a library of whatever it does not call itself.
        if m.entry_points.is_empty() && !m.header.has(nirvana_ir::spv::capability::Linkage) {
            m.functions().iter().for_each(|&func| roots[func] |= self.calls(func) == 0);
        }
        m.entry_points.iter().for_each(|entry| roots[entry.function] = true);
        roots
    }
}

//! How often each value is used, as `dead-code` counts it and later rewrites roughly keep it.

use nirvana_ir::{Handle, Module, Op, Table, Value};

/// A count is 0 where it is not known.
#[derive(Default)]
pub struct Uses {
    counts: Table<Value, u32>,
    is_counted: bool,
}

impl std::ops::Deref for Uses {
    type Target = Table<Value, u32>;

    fn deref(&self) -> &Self::Target {
        &self.counts
    }
}

/// The operands of an instruction. A shuffle of one vector has it twice, and uses it once.
#[inline]
pub(super) fn used_by(m: &Module, inst: Value) -> &[Value] {
    match m.args(inst) {
        args @ [x, y] if x == y && m.op(inst) == Op::Shuffle => &args[..1],
        args => args,
    }
}

impl Uses {
    pub fn from_counts(counts: Table<Value, u32>) -> Self {
        Self { counts, is_counted: true }
    }

    pub fn count(m: &Module) -> Self {
        let mut counts = Table::new(m.value_bound(), 0);
        for &block in m.cfg().blocks() {
            let operands = m.insts(block).flat_map(|inst| used_by(m, inst));
            let passed = m.edges(block).iter().flat_map(|edge| &m[edge.args]);
            operands.chain(passed).for_each(|&value| counts[value] += 1);
        }
        Self::from_counts(counts)
    }

    #[inline]
    pub fn is_counted(&self) -> bool {
        self.is_counted
    }

    #[inline]
    pub fn is_single(&self, value: Value) -> bool {
        self.counts[value] == 1
    }

    /// Counts the uses by the instructions made since `bound`.
    pub fn add_made(&mut self, m: &Module, bound: usize) {
        let made = (bound..m.value_bound()).map(Value::from_index);
        made.flat_map(|value| used_by(m, value)).for_each(|&arg| self.counts[arg] += 1);
    }

    /// Takes back one use of each of some values, and removes what that leaves unused. The counts
    /// must be exact.
    pub fn release(&mut self, m: &mut Module, values: &mut Vec<Value>) {
        while let Some(value) = values.pop() {
            self.counts[value] -= 1;
            let is_inst = m[value].block().is_some() && m.op(value) != Op::Param;
            if self.counts[value] == 0 && is_inst && !m[value].has_effects() {
                m.remove(value);
                used_by(m, value).iter().for_each(|&arg| values.push(arg));
            }
        }
    }

    /// Gives an instruction one operand in place of those that it has, which go to `released`.
    pub fn morph(
        &mut self,
        m: &mut Module,
        inst: Value,
        (op, arg, imm): (Op, Value, u64),
        released: &mut Vec<Value>,
    ) {
        used_by(m, inst).iter().for_each(|&arg| released.push(arg));
        self.counts[arg] += 1;
        m.morph(inst, op, &[arg], imm);
    }

    /// Accounts for `new` taking the place of `old`, and for the values made since `bound`.
    #[inline]
    pub fn transfer(&mut self, m: &Module, old: Value, new: Value, bound: usize) {
        if !self.is_counted {
            return;
        }
        self.add_made(m, bound);
        let count = std::mem::take(&mut self.counts[old]);
        self.counts[new] += count;
        for &arg in m.args(old) {
            self.counts[arg] = self.counts[arg].saturating_sub(1);
            // What only `old` used is dead as well, and no longer holds on to its own operands.
            if self.counts[arg] == 0 {
                m.args(arg)
                    .iter()
                    .take(4)
                    .for_each(|&inner| self.counts[inner] = self.counts[inner].saturating_sub(1));
            }
        }
    }
}

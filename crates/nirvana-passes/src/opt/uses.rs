//! How often each value is used, as `dead-code` counts it and later rewrites roughly keep it.

use nirvana_ir::{Handle, Module, Table, Value};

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

impl Uses {
    pub fn from_counts(counts: Table<Value, u32>) -> Self {
        Self { counts, is_counted: true }
    }

    pub fn count(m: &Module) -> Self {
        let mut counts = Table::new(m.value_bound(), 0);
        for &block in m.cfg().blocks() {
            let operands = m.insts(block).flat_map(|inst| m.args(inst));
            let passed = m.edges(block).iter().flat_map(|edge| &m[edge.args]);
            operands.chain(passed).for_each(|&value| counts[value] += 1);
        }
        Self::from_counts(counts)
    }

    #[inline]
    pub fn is_single(&self, value: Value) -> bool {
        self.counts[value] == 1
    }

    /// Notes that nothing uses a value any more.
    pub fn forget(&mut self, value: Value) {
        self.counts[value] = 0;
    }

    /// Accounts for `new` taking the place of `old`, and for the values made since `bound`.
    #[inline]
    pub fn transfer(&mut self, m: &Module, old: Value, new: Value, bound: usize) {
        if !self.is_counted {
            return;
        }
        let made = (bound..m.value_bound()).map(Value::from_index);
        made.flat_map(|value| m.args(value)).for_each(|&arg| self.counts[arg] += 1);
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

//! What earlier walks left as it was, so that a later one tries rewrites only near what has changed.

use nirvana_ir::{Module, Table, Value};

/// How many users deep a change is worth another look. Few patterns reach further.
const REACH: u8 = 3;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The hash of the instruction's form when it was last settled.
    form: u32,
    /// How many more levels of users are near a change. Holds during one walk.
    reach: u8,
    /// Other use counts might have let it be rewritten.
    waits: bool,
}

/// It only saves time: forgetting it, or keeping it through any edits, leaves the output right.
#[derive(Default)]
pub struct History {
    entries: Table<Value, Entry>,
    walks: u32,
}

impl History {
    pub(super) fn begin_walk(&mut self, m: &Module) {
        self.walks += 1;
        self.entries.reserve(m.value_bound());
    }

    /// Whether a rewrite may find more than last time, given the hash of the form.
    #[inline]
    pub(super) fn is_stale(&mut self, m: &Module, inst: Value, form: impl FnOnce() -> u64) -> bool {
        if self.walks == 1 {
            return true;
        }
        let near = m.args(inst).iter().fold(0, |near, &arg| near.max(self.entries[arg].reach));
        let entry = &mut self.entries[inst];
        let is_changed = entry.form != form() as u32;
        entry.reach = if is_changed { REACH } else { near.saturating_sub(1) };
        is_changed | (near > 0) | entry.waits
    }

    #[inline]
    pub(super) fn settle(&mut self, inst: Value, form: u64, waits: bool) {
        let entry = &mut self.entries[inst];
        (entry.form, entry.waits) = (form as u32, waits);
    }
}

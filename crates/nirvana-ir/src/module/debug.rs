//! Debug information. It lives beside the code, and never changes what passes make of it.

use super::Module;
use crate::handle::handles;
use crate::{Flags, Handle, Table, Value};

handles! {
    /// A [`Location`] of a module.
    Loc "l";
}

/// Where in the source an instruction comes from. Each value may be absent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    /// A `string`, as `OpLine` has, or a `DebugSource`, as `DebugLine` has.
    pub file: Value,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// The operands of `DebugScope`.
    pub scope: Value,
    pub inlined_at: Value,
}

#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// `OpSource` and its kin, as generic instructions.
    pub sources: Vec<Value>,
    /// The declarations of a debug-info instruction set, as generic instructions. They keep no
    /// variable or function alive, so their operands may be aliases or gone.
    pub declarations: Vec<Value>,
    locations: Vec<Location>,
    /// The first and last of the marks before an instruction.
    marks: Table<Value, (Value, Value)>,
    has_marks: bool,
}

impl DebugInfo {
    pub fn add_location(&mut self, location: Location) -> Loc {
        if self.locations.last() != Some(&location) {
            self.locations.push(location);
        }
        Loc::from_index(self.locations.len() - 1)
    }

    #[inline]
    pub fn location(&self, loc: Loc) -> Option<&Location> {
        self.locations.get(loc.index())
    }

    #[inline]
    pub fn has_marks(&self) -> bool {
        self.has_marks
    }
}

impl Module {
    /// Puts a `debug_declare` or `debug_value`, which is in no block, just before an instruction.
    /// A mark keeps nothing alive: its operands may be aliases, gone, or not yet defined there.
    pub fn add_mark(&mut self, before: Value, mark: Value) {
        self[mark].next = Value::NONE;
        match self.debug.marks[before] {
            (Value::NONE, _) => self.debug.marks[before] = (mark, mark),
            (first, last) => {
                self[last].next = mark;
                self.debug.marks[before] = (first, mark);
            }
        }
        self[before].flags |= Flags::MARKED;
        self.debug.has_marks = true;
    }

    /// The marks just before an instruction, in order.
    #[inline]
    pub fn marks(&self, before: Value) -> impl Iterator<Item = Value> + '_ {
        std::iter::successors(self.debug.marks[before].0.some(), |&mark| self[mark].next.some())
    }

    /// Hands the marks of `from` to `to`, ahead of its own. Without a `to` they are dropped.
    #[cold]
    pub fn move_marks(&mut self, from: Value, to: Value) {
        let (first, last) = std::mem::take(&mut self.debug.marks[from]);
        self[from].flags -= Flags::MARKED;
        if to.is_some() && first.is_some() {
            let (own_first, own_last) = self.debug.marks[to];
            self[last].next = own_first;
            self.debug.marks[to] = (first, own_last.some().unwrap_or(last));
            self[to].flags |= Flags::MARKED;
        }
    }

    /// Drops all locations, marks and declarations.
    pub fn clear_debug_info(&mut self) {
        for inst in &mut self.insts {
            inst.loc = Loc::NONE;
            inst.flags -= Flags::MARKED;
        }
        self.functions.iter_mut().for_each(|function| function.debug = Value::NONE);
        self.debug = DebugInfo::default();
    }
}

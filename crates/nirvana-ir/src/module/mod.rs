//! The module, and the edits that keep it consistent.

mod blocks;
mod constants;
mod debug;
mod header;
mod notes;
mod values;
mod variables;

pub use blocks::{BlockData, Case, Edge, Merge};
pub use debug::{DebugInfo, Loc, Location};
pub use header::{EntryPoint, ExecutionMode, Header};
pub use notes::{Note, NoteKind, Notes};
pub use values::Inst;
pub use variables::{TransformFeedback, Variable};

use crate::analysis::Cache;
use crate::handle::emptied;
use crate::{Block, Func, Handle, List, Table, Type, Types, Value};
use std::ops::{Index, IndexMut};

/// A function. Its parameters are those of its entry block, to which no edge leads.
#[derive(Clone, Debug)]
pub struct Function {
    pub result: Type,
    /// For an imported function, a block with parameters and no instructions.
    pub entry: Block,
    /// SPIR-V's function control mask.
    pub control: u32,
    pub notes: Notes,
    /// The execution modes of the entry points that start here.
    pub modes: Vec<ExecutionMode>,
    /// The `DebugFunction` that describes it, if any.
    pub debug: Value,
}

/// A whole program. Handles index it: `module[value]`, `module[block]`, `module[list]`.
///
/// Nothing is ever freed. A function exists while it is listed, a block while it can be reached, an
/// instruction while it is in a block, and a constant or type while something uses it.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub header: Header,
    pub entry_points: Vec<EntryPoint>,
    /// Variables, specialization constants and operations on them, and generic declarations, each
    /// after those it uses.
    pub globals: Vec<Value>,
    /// Globals that decorations or types name, and that therefore must stay.
    pub pinned: Vec<Value>,
    pub types: Types,
    pub debug: DebugInfo,

    listed: Vec<Func>,
    functions: Vec<Function>,
    blocks: Vec<BlockData>,
    insts: Vec<Inst>,
    operands: Vec<Value>,
    edges: Vec<Edge>,
    cases: Vec<Case>,
    words: Vec<u32>,
    notes: Vec<Note>,
    value_notes: Table<Value, Notes>,
    constants: hashbrown::HashTable<Value>,
    has_aliases: bool,
    pub(crate) analyses: Cache,
}

impl Module {
    /// An empty module with room for what this many words of SPIR-V usually hold. It takes over the
    /// buffers of this one, which saves growing them again.
    pub fn recycled(self, words: usize) -> Self {
        let small = (words / 64 + 24).min(1024);
        let (mut constants, room) = (self.constants, small + words / 128);
        constants.clear();
        if !(room..16 * room).contains(&constants.capacity()) {
            constants = hashbrown::HashTable::with_capacity(room);
        }
        Self {
            globals: emptied(self.globals, small),
            listed: emptied(self.listed, 1),
            functions: emptied(self.functions, 1),
            types: self.types.recycled(small),
            blocks: emptied(self.blocks, words / 32 + 16),
            insts: emptied(self.insts, words / 3 + 64),
            operands: emptied(self.operands, words * 2 / 3),
            edges: emptied(self.edges, words / 24 + 16),
            words: emptied(self.words, words / 4),
            notes: emptied(self.notes, words / 16),
            value_notes: self.value_notes.emptied(),
            constants,
            ..Self::default()
        }
    }

    /// Adds a function whose entry block has these parameters and no instructions yet.
    pub fn add_function(&mut self, result: Type, params: &[Type]) -> Func {
        let (func, entry) = (Func::from_index(self.functions.len()), self.add_block());
        for &ty in params {
            self.add_param(entry, ty);
        }
        let (notes, debug) = (Notes::NONE, Value::NONE);
        self.functions.push(Function {
            result,
            entry,
            control: 0,
            notes,
            modes: Vec::new(),
            debug,
        });
        self.listed.push(func);
        func
    }

    #[inline]
    pub fn functions(&self) -> &[Func] {
        &self.listed
    }

    pub fn retain_functions(&mut self, keep: impl FnMut(&Func) -> bool) {
        let before = self.listed.len();
        self.listed.retain(keep);
        if self.listed.len() != before {
            self.analyses.clear();
        }
    }

    /// Whether the function has a body, rather than being imported.
    #[inline]
    pub fn is_defined(&self, func: Func) -> bool {
        self[self[func].entry].last().is_some()
    }

    /// Puts `map(ty)` wherever a value, function or type has `ty`. The two must be alike.
    pub fn substitute_types(&mut self, map: impl Fn(Type) -> Type) {
        for inst in &mut self.insts {
            inst.ty = map(inst.ty);
            if inst.op == crate::Op::TypeRef {
                inst.imm = map(Type(inst.imm as u32)).0.into();
            }
        }
        self.functions.iter_mut().for_each(|function| function.result = map(function.result));
        self.types.substitute(map);
    }

    /// The sizes that tables over values, blocks and functions need.
    #[inline]
    pub fn value_bound(&self) -> usize {
        self.insts.len()
    }

    #[inline]
    pub fn block_bound(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn function_bound(&self) -> usize {
        self.functions.len()
    }

    #[inline]
    pub fn list(&mut self, values: &[Value]) -> List<Value> {
        List::add(&mut self.operands, values)
    }

    #[inline]
    pub fn word_list(&mut self, words: &[u32]) -> List<u32> {
        List::add(&mut self.words, words)
    }
}

macro_rules! indexed_by_handle {
    ($($handle:ty => $field:ident: $item:ty;)*) => {$(
        impl Index<$handle> for Module {
            type Output = $item;

            #[inline]
            fn index(&self, handle: $handle) -> &$item {
                &self.$field[handle.index()]
            }
        }

        impl IndexMut<$handle> for Module {
            #[inline]
            fn index_mut(&mut self, handle: $handle) -> &mut $item {
                &mut self.$field[handle.index()]
            }
        }
    )*};
}

indexed_by_handle! {
    Value => insts: Inst;
    Block => blocks: BlockData;
    Func => functions: Function;
}

macro_rules! indexed_by_list {
    ($($item:ty => $($field:ident).+;)*) => {$(
        impl Index<List<$item>> for Module {
            type Output = [$item];

            #[inline]
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$($field).+[list.range()]
            }
        }

        impl IndexMut<List<$item>> for Module {
            #[inline]
            fn index_mut(&mut self, list: List<$item>) -> &mut [$item] {
                &mut self.$($field).+[list.range()]
            }
        }
    )*};
}

indexed_by_list! {
    Value => operands;
    u32 => words;
    Type => types.lists;
}

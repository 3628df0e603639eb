//! What values, blocks and functions are called.

use super::Printer;
use super::declare::Spelling;
use crate::text::literal::stem;
use crate::{Block, Func, Note, Notes, Op, Props, Type, Value};
use rustc_hash::FxHashMap;

/// How often each stem has been given out. A function's names go on from the module's.
#[derive(Default)]
pub struct Names {
    module: FxHashMap<String, u32>,
    function: Option<FxHashMap<String, u32>>,
}

impl Names {
    pub fn enter_function(&mut self) {
        self.function = Some(FxHashMap::default());
    }

    pub fn fresh(&mut self, sigil: char, stem: Option<String>) -> String {
        let key = format!("{sigil}{}", stem.as_deref().unwrap_or_default());
        let first = self.module.get(&key).copied().unwrap_or(0);
        let scope = self.function.as_mut().unwrap_or(&mut self.module);
        let next = scope.entry(key.clone()).or_insert(first);
        match (stem, std::mem::replace(next, *next + 1)) {
            (None, count) => format!("{key}{count}"),
            (Some(_), 0) => key,
            (Some(_), count) => format!("{key}.{count}"),
        }
    }
}

impl Printer<'_> {
    pub(super) fn stem(&self, notes: Notes) -> Option<String> {
        stem(&self.module.name(notes, Note::WHOLE)?)
    }

    /// Inline constants have none, nor have values that are out of scope or gone.
    pub(super) fn name(&self, value: Value) -> Option<String> {
        let inst = &self.module[value];
        match &self.values[value] {
            Spelling::Named(name) => Some(name.clone()),
            Spelling::Inline(_) => None,
            _ if !self.brief || inst.op.is(Props::CONSTANT) => None,
            _ if inst.ty == Type::VOID && inst.op != Op::Generic => None,
            _ => {
                let stem = self.stem(self.module.notes_of(value));
                Some(format!("%{}", stem.unwrap_or_else(|| value.0.to_string())))
            }
        }
    }

    pub(super) fn func_name(&self, func: Func) -> String {
        if self.brief {
            let stem = self.stem(self.module[func].notes);
            return format!("@{}", stem.unwrap_or_else(|| func.0.to_string()));
        }
        Some(self.functions[func].clone()).filter(|name| !name.is_empty()).unwrap_or("gone".into())
    }

    pub(super) fn label(&self, block: Block) -> String {
        match self.labels[block] {
            _ if self.brief && block.is_some() => format!("b{}", block.0),
            _ if block.is_none() || !self.module.cfg().is_reachable(block) => "none".into(),
            0 => "entry".into(),
            number => format!("b{number}"),
        }
    }
}

//! What each id stands for.

use super::Result;
use crate::ReadError;
use nirvana_ir::{Func, Type, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Undefined,
    Value,
    Type,
    Label,
    Function,
    Set,
    Group,
}

const KIND_BITS: u32 = 3;

/// An id's kind and handle in one word, and then the index of its annotation or 0.
type Slot = [u32; 2];

/// A dense table no longer than the module; the rare ids beyond it are hashed. So memory follows
/// the module's size, whatever bound it claims.
pub(super) struct Ids {
    dense: Vec<Slot>,
    sparse: FxHashMap<u32, Slot>,
    bound: u32,
}

impl Ids {
    pub fn new(bound: u32, words: usize) -> Self {
        let dense = vec![[0; 2]; (bound as usize).min(words * 2)];
        Self { dense, sparse: FxHashMap::default(), bound }
    }

    #[inline]
    fn definition(&self, id: u32) -> u32 {
        match self.dense.get(id as usize) {
            Some(slot) => slot[0],
            None => self.sparse_definition(id),
        }
    }

    #[cold]
    fn sparse_definition(&self, id: u32) -> u32 {
        self.sparse.get(&id).map_or(0, |slot| slot[0])
    }

    #[inline]
    fn slot(&mut self, id: u32) -> Result<&mut Slot> {
        if id != 0 && (id as usize) < self.dense.len() {
            Ok(&mut self.dense[id as usize])
        } else {
            self.sparse_slot(id)
        }
    }

    #[cold]
    fn sparse_slot(&mut self, id: u32) -> Result<&mut Slot> {
        if id == 0 || id >= self.bound {
            return Err(self.misuse(id, Kind::Value));
        }
        Ok(self.sparse.entry(id).or_default())
    }

    pub fn kind(&self, id: u32) -> Kind {
        use Kind::*;
        let kinds = [Undefined, Value, Type, Label, Function, Set, Group, Undefined];
        kinds[self.definition(id) as usize % kinds.len()]
    }

    /// The handle of an id, if it is of this kind.
    #[inline]
    pub fn find(&self, id: u32, kind: Kind) -> Option<u32> {
        let definition = self.definition(id);
        (definition % (1 << KIND_BITS) == kind as u32).then_some(definition >> KIND_BITS)
    }

    #[inline(always)]
    pub fn get(&self, id: u32, kind: Kind) -> Result<u32> {
        self.find(id, kind).ok_or_else(|| self.misuse(id, kind))
    }

    #[inline(always)]
    pub fn value(&self, id: u32) -> Result<Value> {
        self.get(id, Kind::Value).map(Value)
    }

    #[inline(always)]
    pub fn ty(&self, id: u32) -> Result<Type> {
        self.get(id, Kind::Type).map(Type)
    }

    pub fn func(&self, id: u32) -> Result<Func> {
        self.get(id, Kind::Function).map(Func)
    }

    /// Defines an id, and gives the index of its annotation.
    #[inline]
    pub fn define(&mut self, id: u32, kind: Kind, handle: u32) -> Result<u32> {
        let slot = self.slot(id)?;
        if slot[0] != 0 {
            return Err(defined_twice(id));
        }
        slot[0] = handle << KIND_BITS | kind as u32;
        Ok(slot[1])
    }

    #[inline]
    pub fn annotation(&mut self, id: u32) -> Result<&mut u32> {
        Ok(&mut self.slot(id)?[1])
    }

    #[cold]
    pub fn misuse(&self, id: u32, wanted: Kind) -> Box<ReadError> {
        let name = |kind| match kind {
            Kind::Undefined | Kind::Value => "a value",
            Kind::Type => "a type",
            Kind::Label => "a label",
            Kind::Function => "a function",
            Kind::Set => "an instruction set",
            Kind::Group => "a decoration group",
        };
        match self.kind(id) {
            _ if id == 0 || id >= self.bound => {
                invalid!("%{id} is out of range: ids run from 1 to below {}", self.bound)
            }
            Kind::Undefined => invalid!("%{id} is not defined"),
            found => invalid!("%{id} is {}, not {}", name(found), name(wanted)),
        }
    }
}

#[cold]
pub(super) fn defined_twice(id: u32) -> Box<ReadError> {
    invalid!("%{id} is defined twice")
}

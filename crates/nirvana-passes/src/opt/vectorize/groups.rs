//! Sorts scalar operations into groups, each of which could be the lanes of one vector operation.

use hashbrown::HashTable;
use nirvana_ir::{Block, Op, Type, Value};
use std::hash::BuildHasher;

pub const MAX_LANES: usize = 4;
pub const NONE: u32 = u32::MAX;

/// What one operand is to all members of a pack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operand {
    Absent,
    /// Each member has its own lane of this.
    Vector(Value),
    Pack(u32),
    /// Each member has a constant of this type.
    Constants(Type),
    /// All members have this.
    Shared(Value),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Form {
    pub block: Block,
    pub op: Op,
    pub ty: Type,
    pub flags: u32,
    pub operands: [Operand; 3],
}

impl Form {
    #[inline]
    fn hash(&self) -> u64 {
        let word = |operand| match operand {
            Operand::Absent => 0,
            Operand::Vector(Value(word)) | Operand::Shared(Value(word)) => word,
            Operand::Pack(word) | Operand::Constants(Type(word)) => !word,
        };
        let [x, y, z] = self.operands.map(|operand| u64::from(word(operand)));
        rustc_hash::FxBuildHasher
            .hash_one((x << 32 | y, (z ^ u64::from(self.block.0) << 8) << 16 | self.op as u64))
    }
}

/// The candidates of one level, grouped by the forms that they can be seen to have.
#[derive(Default)]
pub struct Groups {
    index: HashTable<u32>,
    groups: Vec<Group>,
    /// A candidate's position, its lane, and the next link of its group.
    links: Vec<(u32, u32, u32)>,
}

pub struct Group {
    pub form: Form,
    first: u32,
    last: u32,
    len: u32,
}

impl Groups {
    pub fn clear(&mut self, room: usize) {
        self.groups.clear();
        self.groups.reserve(room);
        self.links.clear();
        self.links.reserve(2 * room);
        // Emptying a table costs as much as it can hold.
        if self.index.capacity() > 8 * room + 64 || self.index.capacity() < room {
            self.index = HashTable::with_capacity(2 * room);
        }
        self.index.clear();
    }

    #[inline]
    pub fn add(&mut self, form: Form, at: u32, lane: u32) {
        let Self { index, groups, links } = self;
        let link = links.len() as u32;
        links.push((at, lane, NONE));
        let known = |&group: &u32| &groups[group as usize].form;
        let entry =
            index.entry(form.hash(), |group| *known(group) == form, |group| known(group).hash());
        let group = *entry.or_insert(groups.len() as u32).get();
        match groups.get_mut(group as usize) {
            Some(group) => {
                links[group.last as usize].2 = link;
                (group.last, group.len) = (link, group.len + 1);
            }
            None => groups.push(Group { form, first: link, last: link, len: 1 }),
        }
    }

    /// The fullest first, and of those, the ones written closest together.
    pub fn best_first(&self) -> impl Iterator<Item = &Group> {
        let at = |link: u32| u64::from(self.links[link as usize].0);
        let rank = |(index, group): (u64, &Group)| {
            let span = (at(group.last) - at(group.first)).min((1 << 29) - 1);
            u64::from((MAX_LANES as u32).saturating_sub(group.len)) << 61 | span << 32 | index
        };
        let mut ranks: Vec<u64> =
            (0..).zip(&self.groups).filter(|(_, group)| group.len > 1).map(rank).collect();
        ranks.sort_unstable();
        ranks.into_iter().map(|rank| &self.groups[rank as u32 as usize])
    }

    pub fn members(&self, group: &Group) -> impl Iterator<Item = (u32, u32)> {
        let link = |link: u32| self.links.get(link as usize);
        std::iter::successors(link(group.first), move |before| link(before.2))
            .map(|link| (link.0, link.1))
    }
}

//! The Khronos SPIR-V grammar: the numbers, names and operands of instructions and enumerants.
//!
//! `cargo xtask grammar` writes the tables. They hold offsets rather than pointers, so that the
//! loader has nothing to relocate when the program starts.

#[rustfmt::skip]
#[allow(non_upper_case_globals)]
mod generated {
    pub mod constants;
    pub mod tables;
}

pub use generated::constants::*;
use generated::tables::{CAPABILITIES, CORE, ENTRIES, KINDS, OPERANDS, SETS, TEXT};

#[derive(Clone, Copy, Debug)]
struct Span(u32, u16);

impl Span {
    fn range(self) -> std::ops::Range<usize> {
        self.0 as usize..self.0 as usize + usize::from(self.1)
    }
}

/// How an operand's words are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// One word of flags; each set bit, lowest first, may bring operands of its own.
    BitEnum,
    /// One enumerant, which may bring operands of its own.
    ValueEnum,
    Id,
    Literal,
    /// A pair of operands.
    Composite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    One,
    Optional,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand(pub Kind, pub Quantity);

/// An instruction or an enumerant.
#[derive(Debug)]
pub struct Entry(u32, Span, Span, Span, Span, u8);

impl Entry {
    pub fn number(&self) -> u32 {
        self.0
    }

    /// The name, without `Op`.
    pub fn name(&self) -> &'static str {
        &TEXT[self.1.range()]
    }

    /// An instruction's operands, its result among them, or an enumerant's parameters.
    pub fn operands(&self) -> &'static [Operand] {
        &OPERANDS[self.2.range()]
    }

    /// Any one of these enables the entry. For a capability, these are the ones it implies.
    pub fn capabilities(&self) -> &'static [u32] {
        &CAPABILITIES[self.3.range()]
    }

    /// Any one of these provides the entry before its [`version`](Self::version).
    pub fn extensions(&self) -> impl Iterator<Item = &'static str> + use<> {
        TEXT[self.4.range()].split_ascii_whitespace()
    }

    /// The minor version of SPIR-V 1 from which the entry needs no extension.
    pub fn version(&self) -> Option<u8> {
        (self.5 != u8::MAX).then_some(self.5)
    }
}

/// The instructions of a set, or the enumerants of a kind, in order of number.
#[derive(Clone, Copy, Debug)]
pub struct Entries(Span);

impl Entries {
    pub fn all(self) -> &'static [Entry] {
        &ENTRIES[self.0.range()]
    }

    pub fn get(self, number: u32) -> Option<&'static Entry> {
        // Numbers rise by one at least, and the low ones have few gaps, so most searches are short.
        let all = self.all();
        let last = (number as usize).min(all.len().checked_sub(1)?);
        let ahead = all[last].number().checked_sub(number)?;
        let window = &all[last.saturating_sub(ahead as usize)..=last];
        window.binary_search_by_key(&number, Entry::number).ok().map(|index| &window[index])
    }

    pub fn named(self, name: &str) -> Option<&'static Entry> {
        self.all().iter().find(|entry| entry.name() == name)
    }
}

/// The instructions of SPIR-V itself.
pub fn instructions() -> Entries {
    Entries(CORE)
}

/// The instructions of the extended set that is imported under this name.
pub fn extended_set(import: &str) -> Option<Entries> {
    SETS.iter().find(|(name, _)| &TEXT[name.range()] == import).map(|&(_, span)| Entries(span))
}

impl Kind {
    pub fn category(self) -> Category {
        KINDS[self as usize].0
    }

    pub fn enumerants(self) -> Entries {
        Entries(KINDS[self as usize].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instruction_lists_its_operands() {
        let load = instructions().get(op::Load).unwrap();
        assert_eq!(load.name(), "Load");
        assert_eq!(load.operands()[3], Operand(Kind::MemoryAccess, Quantity::Optional));
    }

    #[test]
    fn every_number_finds_its_entry_or_none() {
        for entries in [instructions(), Kind::Capability.enumerants(), Kind::IdRef.enumerants()] {
            for number in (0..7000).chain([u32::MAX]) {
                let expected = entries.all().iter().find(|entry| entry.number() == number);
                assert_eq!(entries.get(number).map(Entry::name), expected.map(Entry::name));
            }
        }
    }

    #[test]
    fn an_enumerant_lists_its_parameters() {
        let built_in = Kind::Decoration.enumerants().named("BuiltIn").unwrap();
        assert_eq!(built_in.operands(), [Operand(Kind::BuiltIn, Quantity::One)]);
    }

    #[test]
    fn extended_sets_are_found_by_import_name() {
        let set = extended_set("GLSL.std.450").unwrap();
        assert_eq!(set.get(glsl::FClamp).unwrap().operands().len(), 3);
        assert!(extended_set("GLSL.std.451").is_none());
    }
}

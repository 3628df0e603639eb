//! The memory that a host gives to a run.

use crate::{Image, Lane, Sampler};
use nirvana_ir::spv::decoration;
use nirvana_ir::{Module, Value};
use std::collections::BTreeMap;

/// Where a resource is bound. A kernel's argument `n` is binding `n` of set 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
    /// The index in an array of descriptors.
    pub element: u32,
}

impl Binding {
    pub const fn new(set: u32, binding: u32) -> Self {
        Self { set, binding, element: 0 }
    }

    /// Where a variable is bound.
    pub fn of(module: &Module, variable: Value) -> Self {
        let word = |kind| module.decoration_word(variable, kind).unwrap_or(0);
        Self::new(word(decoration::DescriptorSet), word(decoration::Binding))
    }

    pub(crate) fn elements(self) -> std::ops::RangeInclusive<Self> {
        self..=Self { element: u32::MAX, ..self }
    }
}

impl std::fmt::Display for Binding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.set, self.binding)?;
        if self.element == 0 { Ok(()) } else { write!(f, ":{}", self.element) }
    }
}

/// Bytes, each of which may be poison.
#[derive(Clone, Debug, Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    /// What made each byte poison. Empty until one is.
    origins: Vec<Value>,
}

impl From<Vec<u8>> for Buffer {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, origins: Vec::new() }
    }
}

impl Buffer {
    pub fn from_words(words: &[u32]) -> Self {
        words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>().into()
    }

    /// The contents, in which a poison byte holds anything.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The instruction or variable that made a byte poison, if it is.
    pub fn poison(&self, offset: usize) -> Option<Value> {
        self.origins.get(offset)?.some()
    }

    /// The offset and origin of the first poison byte.
    pub fn first_poison(&self) -> Option<(usize, Value)> {
        self.origins.iter().copied().enumerate().find(|(_, origin)| origin.is_some())
    }

    pub fn words(&self) -> impl Iterator<Item = Lane> + '_ {
        (0..self.bytes.len() / 4).map(|word| self.read(4 * word, 4))
    }

    /// The offset of the first byte that is defined here, and poison or different in `after`.
    pub fn first_difference(&self, after: &Self) -> Option<usize> {
        let differs = |at| after.poison(at).is_some() || after.bytes.get(at) != self.bytes.get(at);
        (0..self.bytes.len()).find(|&at| self.poison(at).is_none() && differs(at))
    }

    /// Cuts it, or fills it with zeros, to a size in bytes.
    pub fn resize(&mut self, size: usize) {
        self.bytes.resize(size, 0);
        if !self.origins.is_empty() {
            self.origins.resize(size, Value::NONE);
        }
    }

    /// The little-endian number of up to 8 bytes at an offset, which must be in range.
    #[inline]
    pub fn read(&self, offset: usize, size: usize) -> Lane {
        let bytes = &self.bytes[offset..offset + size];
        let mut lane = Lane::from(bytes.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte)));
        for (byte, origin) in self.origins.iter().skip(offset).take(size).enumerate() {
            if origin.is_some() {
                (lane.origin, lane.unknown) = (*origin, lane.unknown | 1 << byte);
            }
        }
        lane
    }

    #[inline]
    pub fn write(&mut self, offset: usize, size: usize, lane: Lane) {
        self.bytes[offset..offset + size].copy_from_slice(&lane.bits.to_le_bytes()[..size]);
        if lane.unknown != 0 {
            self.origins.resize(self.bytes.len(), Value::NONE);
        }
        for (byte, origin) in self.origins.iter_mut().skip(offset).take(size).enumerate() {
            *origin = if lane.unknown >> byte & 1 == 0 { Value::NONE } else { lane.origin };
        }
    }

    /// Makes a range poison, or with no origin, zero.
    pub(crate) fn clear(&mut self, range: std::ops::Range<usize>, origin: Value) {
        self.origins.resize(self.bytes.len(), Value::NONE);
        self.bytes[range.clone()].fill(0);
        self.origins[range].fill(origin);
    }
}

/// Everything that is bound for a run. What the module does not use is ignored, and using what is
/// not bound is undefined behaviour.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    /// Also a kernel's arguments: the bytes of one that is passed by value, and for a pointer to
    /// local memory, any buffer of the right size.
    pub buffers: BTreeMap<Binding, Buffer>,
    /// Bindings that reach the buffer of another.
    pub aliases: BTreeMap<Binding, Binding>,
    pub push_constants: Buffer,
    /// Also texel buffers and input attachments.
    pub images: BTreeMap<Binding, Image>,
    /// A combined image and sampler has its binding in both.
    pub samplers: BTreeMap<Binding, Sampler>,
}

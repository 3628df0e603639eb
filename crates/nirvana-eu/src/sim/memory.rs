//! Buffers at 64-bit addresses, and the binding table.

use super::Cause;
use std::collections::BTreeMap;

/// A buffer in a [`Memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation(usize);

#[derive(Clone, Debug, Default)]
pub struct Memory {
    buffers: Vec<(u64, Vec<u8>)>,
    by_address: BTreeMap<u64, Allocation>,
    surfaces: Vec<Option<Allocation>>,
}

impl Memory {
    /// Adds a buffer above all others. Its address needs more than 32 bits, and so does the step
    /// to its byte 256, so that code which drops a carry fails.
    pub fn allocate(&mut self, bytes: Vec<u8>) -> Allocation {
        self.allocate_at((((self.end() >> 32) + 3) << 32) - 256, bytes)
    }

    /// Adds a buffer a little above all others, for code with 32-bit addresses.
    pub fn allocate_near(&mut self, bytes: Vec<u8>) -> Allocation {
        self.allocate_at((self.end() + 1).next_multiple_of(4096) + 4096, bytes)
    }

    fn end(&self) -> u64 {
        let last = self.by_address.last_key_value();
        last.map_or(0, |(address, &last)| address + self.bytes(last).len() as u64)
    }

    /// Adds a buffer at an address of the caller's choice.
    pub fn allocate_at(&mut self, address: u64, bytes: Vec<u8>) -> Allocation {
        let allocation = Allocation(self.buffers.len());
        self.buffers.push((address, bytes));
        self.by_address.insert(address, allocation);
        allocation
    }

    /// Makes a buffer an entry of the binding table.
    pub fn bind(&mut self, surface: u8, allocation: Allocation) {
        let index = usize::from(surface);
        self.surfaces.resize(self.surfaces.len().max(index + 1), None);
        self.surfaces[index] = Some(allocation);
    }

    pub fn address(&self, allocation: Allocation) -> u64 {
        self.buffers[allocation.0].0
    }

    pub fn bytes(&self, allocation: Allocation) -> &[u8] {
        &self.buffers[allocation.0].1
    }

    pub fn bytes_mut(&mut self, allocation: Allocation) -> &mut [u8] {
        &mut self.buffers[allocation.0].1
    }

    fn slice(&mut self, allocation: Allocation, offset: u64, size: usize) -> Option<&mut [u8]> {
        self.bytes_mut(allocation).get_mut(usize::try_from(offset).ok()?..)?.get_mut(..size)
    }

    /// `None` if out of the surface's bounds, which the hardware checks.
    pub(super) fn in_surface(
        &mut self,
        surface: u8,
        offset: u64,
        size: usize,
    ) -> Result<Option<&mut [u8]>, Cause> {
        let bound = self.surfaces.get(usize::from(surface)).copied().flatten();
        Ok(self.slice(bound.ok_or(Cause::Unbound(surface))?, offset, size))
    }

    pub(super) fn at_address(&mut self, address: u64, size: usize) -> Result<&mut [u8], Cause> {
        let below =
            self.by_address.range(..=address).next_back().map(|(&start, &found)| (start, found));
        let bytes =
            below.and_then(|(start, allocation)| self.slice(allocation, address - start, size));
        bytes.ok_or(Cause::OutsideMemory { space: "every buffer", address, size })
    }
}

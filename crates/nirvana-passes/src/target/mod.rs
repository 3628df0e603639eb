//! What a device has and guarantees. Passes see these options, never a chip's name.

use nirvana_ir::Modes;

/// The default is any device that runs the input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    pub assume: Assumptions,
    /// The widths, of 8, 16, 32 and 64, at which there is no rotate, as their sum.
    pub lower_rotate: u32,
    /// Whether a derivative with an undefined sign is cheaper, as on Mali.
    pub unsigned_derivatives: bool,
    /// Whether a discard can take a condition.
    pub conditional_discard: bool,
}

/// What the device and the application guarantee of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Assumptions {
    /// Each descriptor is bound, and covers its declared type.
    pub bound_descriptors: bool,
    /// Each descriptor is bound, and the hardware checks accesses to buffers.
    pub robust_buffer_access: bool,
    /// Memory in which a load out of range is checked, or has its fault suppressed.
    pub safe_loads: Modes,
}

impl Target {
    pub fn has_rotate(&self, bits: u32) -> bool {
        self.lower_rotate & bits == 0
    }
}

//! Where Vulkan lets devices differ.

use crate::Lane;
use nirvana_ir::{Number, Op, Scalar, Type};

/// The choices of a device. The default is as exact as can be.
#[derive(Clone, Copy, Debug)]
pub struct Device {
    /// The float widths, added up, at which per-component arithmetic takes denormals for zero.
    pub flush_denormals: u32,
    /// Whether a coarse derivative is the same in a whole quad, rather than being the fine one.
    pub coarse_derivatives: bool,
    /// The level of detail, from the square of the texels that a pixel spans.
    pub level_of_detail: fn(f64) -> f64,
    /// The float that an operation gives, from the one that the opcode table does.
    pub error: Option<fn(Op, Scalar) -> Scalar>,
}

impl Default for Device {
    fn default() -> Self {
        Self {
            flush_denormals: 0,
            coarse_derivatives: true,
            level_of_detail: |squared| libm::log2(squared) / 2.0,
            error: None,
        }
    }
}

impl Device {
    /// Whether operands and results of a type are just what the table says.
    #[inline]
    pub(crate) fn is_exact(&self, ty: Type) -> bool {
        !ty.is_float() || (self.flush_denormals & ty.bits() == 0 && self.error.is_none())
    }

    #[inline]
    pub(crate) fn operand(&self, lane: Lane, ty: Type) -> Lane {
        if self.flush_denormals & ty.bits() == 0 || !ty.is_float() {
            return lane;
        }
        let x = lane.number(ty.bits());
        let is_tiny = (x & x.float(f64::INFINITY)).is_zero();
        Lane { bits: is_tiny.select(x & x.sign_mask(), x).bits(), ..lane }
    }

    #[inline]
    pub(crate) fn result(&self, op: Op, mut lane: Lane, ty: Type) -> Lane {
        if let Some(error) = self.error.filter(|_| ty.is_float()) {
            lane.bits = error(op, lane.number(ty.bits())).bits();
        }
        self.operand(lane, ty)
    }
}

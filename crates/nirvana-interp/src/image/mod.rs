//! Images and samplers.

mod filter;
mod format;

pub use filter::{Lookup, Texture, cube_face};
pub use format::{Encoding, Format};

use crate::Buffer;
use nirvana_ir::spv::{sampler_addressing_mode, sampler_filter_mode};
use nirvana_ir::{InlineSampler, Op};

/// What an image holds. The shader's type says whether it is a cube, an array and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageShape {
    pub format: Format,
    pub extent: [u32; 3],
    /// Six for each cube.
    pub layers: u32,
    pub levels: u32,
}

impl ImageShape {
    /// One layer and level.
    pub fn plain(format: Format, extent: [u32; 3]) -> Self {
        Self { format, extent, layers: 1, levels: 1 }
    }

    pub fn level_extent(&self, level: u32) -> [u32; 3] {
        self.extent.map(|side| side.unbounded_shr(level).max(1))
    }

    /// The bytes of the levels before this one.
    fn level_start(&self, level: u32) -> u64 {
        let layer = u64::from(self.layers) * self.format.bytes() as u64;
        let grow = |size: u64, side: u32| size.saturating_mul(side.into());
        let size = |level| self.level_extent(level).into_iter().fold(layer, grow);
        (0..level.min(32)).map(size).fold(0, u64::saturating_add)
    }

    pub fn bytes(&self) -> u64 {
        self.level_start(self.levels)
    }

    /// Where a texel is, if there is one.
    pub fn offset(&self, texel: [i64; 3], layer: i64, level: i64) -> Option<usize> {
        let below = |at: i64, limit: u32| u32::try_from(at).ok().filter(|&at| at < limit);
        let level = below(level, self.levels)?;
        let mut index = u64::from(below(layer, self.layers)?);
        for (at, side) in texel.into_iter().zip(self.level_extent(level)).rev() {
            index = index * u64::from(side) + u64::from(below(at, side)?);
        }
        Some(self.level_start(level) as usize + index as usize * self.format.bytes())
    }
}

#[derive(Clone, Debug)]
pub struct Image {
    pub shape: ImageShape,
    /// The levels one after another, each with all its layers, tightly packed.
    pub data: Buffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    Repeat,
    Mirror,
    Edge,
    /// Beyond the edge is transparent black.
    Border,
    /// Beyond the edge is poison.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    /// Between texels and between levels. Integer images are never filtered.
    pub linear: bool,
    pub addressing: Addressing,
    /// Whether coordinates run from 0 to 1, rather than counting texels.
    pub normalized: bool,
    /// The float comparison of a reference, on the left, with a depth.
    pub compare: Op,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { linear: true, addressing: Addressing::Repeat, normalized: true, compare: Op::FLt }
    }
}

impl From<InlineSampler> for Sampler {
    fn from(inline: InlineSampler) -> Self {
        let addressing = match inline.addressing {
            sampler_addressing_mode::ClampToEdge => Addressing::Edge,
            sampler_addressing_mode::Clamp => Addressing::Border,
            sampler_addressing_mode::Repeat => Addressing::Repeat,
            sampler_addressing_mode::RepeatMirrored => Addressing::Mirror,
            _ => Addressing::None,
        };
        let linear = inline.filter == sampler_filter_mode::Linear;
        Self { linear, addressing, normalized: inline.normalized, ..Self::default() }
    }
}

/// The images and samplers that a run can reach. The low half of a handle numbers an image and
/// the high half a sampler, both from 1.
#[derive(Default)]
pub struct Descriptors {
    /// Each with the address of its data.
    images: Vec<(ImageShape, u64)>,
    pub samplers: Vec<Sampler>,
}

impl Descriptors {
    pub fn add_image(&mut self, shape: ImageShape, address: u64) -> u64 {
        self.images.push((shape, address));
        self.images.len() as u64
    }

    pub fn add_sampler(&mut self, sampler: Sampler) -> u64 {
        self.samplers.push(sampler);
        (self.samplers.len() as u64) << 32
    }

    pub fn image(&self, handle: u64) -> Option<(ImageShape, u64)> {
        self.images.get((handle as u32).wrapping_sub(1) as usize).copied()
    }

    pub fn sampler(&self, handle: u64) -> Option<Sampler> {
        self.samplers.get(((handle >> 32) as usize).wrapping_sub(1)).copied()
    }

    /// Forgets all but the module's own samplers, which come first.
    pub fn unbind(&mut self, inline_samplers: usize) {
        self.images.clear();
        self.samplers.truncate(inline_samplers);
    }
}

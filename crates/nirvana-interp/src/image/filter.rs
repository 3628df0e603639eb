//! Sampling, as the Vulkan specification's chapter on image operations defines it.

use super::format::Texel;
use super::{Addressing, ImageShape, Sampler};
use crate::execute::apply;
use crate::{Buffer, Lane};
use nirvana_ir::Value;

/// For each face of a cube, the axis and sign of a direction's `s`, `t` and major coordinates.
const FACES: [[(usize, f64); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

/// The face that a direction points to, and the coordinates on it. Gradients of the direction
/// become those of the coordinates.
pub fn cube_face(direction: [f64; 3], gradients: &mut [[f64; 3]]) -> (i64, [f64; 3]) {
    let [x, y, z] = direction.map(f64::abs);
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    let face = 2 * axis + usize::from(direction[axis] < 0.0);
    let turn = |vector: [f64; 3]| FACES[face].map(|(axis, sign)| sign * vector[axis]);
    let [s, t, major] = turn(direction);
    for gradient in gradients {
        let ([ds, dt, dm], scale) = (turn(*gradient), 0.5 / (major * major));
        *gradient = [(ds * major - s * dm) * scale, (dt * major - t * dm) * scale, 0.0];
    }
    (face as i64, [0.5 * s / major + 0.5, 0.5 * t / major + 0.5, 0.0])
}

/// An image as one instruction sees it.
pub struct Texture<'a> {
    pub shape: ImageShape,
    pub data: &'a Buffer,
    pub sampler: Sampler,
    /// How many coordinates a layer or face has.
    pub axes: usize,
    pub is_cube: bool,
    /// What poison from here names.
    pub inst: Value,
}

/// A place to sample.
#[derive(Clone, Copy, Default)]
pub struct Lookup {
    pub coordinates: [f64; 3],
    /// For a cube, counted in faces.
    pub layer: i64,
    pub offset: [i64; 3],
    pub reference: Option<f64>,
}

fn blend(terms: impl Iterator<Item = (f64, Texel)>) -> Texel {
    let mut sum = Texel::default();
    for (weight, texel) in terms.filter(|(weight, _)| *weight != 0.0) {
        for (total, channel) in sum.iter_mut().zip(texel) {
            let value = f64::from_bits(total.bits) + weight * f64::from_bits(channel.bits);
            *total = Lane::from(value.to_bits()).tainted(total.poison().or(channel.poison()));
        }
    }
    sum
}

impl Texture<'_> {
    /// A texel, or poison if there is none.
    pub fn fetch(&self, texel: [i64; 3], layer: i64, level: i64) -> Texel {
        let offset = self.shape.offset(texel, layer, level);
        offset.map_or([Lane::poisoned(self.inst); 4], |at| self.shape.format.read(self.data, at))
    }

    /// The square of the texels that a pixel spans, given the gradients along x and y.
    pub fn footprint(&self, gradients: [[f64; 3]; 2]) -> f64 {
        let texels = |gradient: [f64; 3]| {
            let scaled = (0..self.axes).map(|at| gradient[at] * f64::from(self.shape.extent[at]));
            scaled.map(|step| step * step).sum::<f64>()
        };
        texels(gradients[0]).max(texels(gradients[1]))
    }

    fn is_linear(&self) -> bool {
        self.sampler.linear && !self.shape.format.is_integer()
    }

    /// The level that is read; a fraction blends two.
    pub fn level(&self, detail: f64) -> f64 {
        let level = detail.max(0.0).min(f64::from(self.shape.levels - 1));
        if self.is_linear() { level } else { (level + 0.5).ceil() - 1.0 }
    }

    pub fn sample(&self, lookup: &Lookup, detail: f64) -> Texel {
        let level = self.level(detail);
        let (whole, fraction) = (level as u32, level.fract());
        if !self.is_linear() {
            let nearest = self.position(lookup, whole, 0.0).map(|(texel, _)| texel);
            return self.compared(lookup, nearest, whole);
        }
        let levels = [(whole, 1.0 - fraction), (whole + 1, fraction)].into_iter();
        blend(levels.filter(|(_, share)| *share != 0.0).flat_map(|(level, share)| {
            let position = self.position(lookup, level, 0.5);
            (0..1 << self.axes).map(move |corner: i64| {
                let (mut weight, mut texel) = (share, [0; 3]);
                for (axis, &(first, fraction)) in position.iter().enumerate() {
                    texel[axis] = first + (corner >> axis & 1);
                    weight *= if corner >> axis & 1 == 1 { fraction } else { 1.0 - fraction };
                }
                (weight, self.compared(lookup, texel, level))
            })
        }))
    }

    /// One channel of the texel at a step from the first of the four that a linear filter reads.
    pub fn gather(&self, lookup: &Lookup, [right, down]: [i64; 2], channel: usize) -> Lane {
        let [(x, _), (y, _), _] = self.position(lookup, 0, 0.5);
        self.compared(lookup, [x + right, y + down, 0], 0)[channel]
    }

    /// Along each axis, a texel and the fraction of the way to the next.
    fn position(&self, lookup: &Lookup, level: u32, back: f64) -> [(i64, f64); 3] {
        let (extent, mut position) = (self.shape.level_extent(level), [(0, 0.0); 3]);
        for axis in 0..self.axes {
            let scale = if self.sampler.normalized { extent[axis] as f32 } else { 1.0 };
            // A device multiplies in single precision, which decides on a texel's edge.
            let at = f64::from(lookup.coordinates[axis] as f32 * scale) - back;
            position[axis] = (i64::from(at.floor() as i32) + lookup.offset[axis], at - at.floor());
        }
        position
    }

    fn compared(&self, lookup: &Lookup, texel: [i64; 3], level: u32) -> Texel {
        let texel = match self.is_cube {
            true => self.seamless(texel, lookup.layer, level),
            false => self.wrapped(texel, lookup.layer, level),
        };
        let Some(reference) = lookup.reference else { return texel };
        let passes = apply(self.sampler.compare, &[reference.to_bits().into(), texel[0]], 64);
        [Lane::from((passes.bits as f64).to_bits()).tainted(passes.poison()); 4]
    }

    fn wrapped(&self, mut texel: [i64; 3], layer: i64, level: u32) -> Texel {
        for (at, side) in texel.iter_mut().zip(self.shape.level_extent(level).map(i64::from)) {
            *at = match self.sampler.addressing {
                Addressing::Repeat => at.rem_euclid(side),
                Addressing::Mirror => at.rem_euclid(2 * side).min((!*at).rem_euclid(2 * side)),
                Addressing::Edge => (*at).clamp(0, side - 1),
                Addressing::Border if !(0..side).contains(at) => return self.shape.format.blank(),
                Addressing::Border | Addressing::None => *at,
            };
        }
        self.fetch(texel, layer, level.into())
    }

    /// Beyond a face's edge is the next face, and beyond its corner the mean of the three there.
    fn seamless(&self, [x, y, _]: [i64; 3], layer: i64, level: u32) -> Texel {
        let side = i64::from(self.shape.level_extent(level)[0]);
        let [near_x, near_y] = [x, y].map(|at| at.clamp(0, side - 1));
        if (x, y) == (near_x, near_y) || !self.sampler.linear {
            return self.fetch([near_x, near_y, 0], layer, level.into());
        }
        if x != near_x && y != near_y && !self.shape.format.is_integer() {
            let three = [[near_x, near_y, 0], [x, near_y, 0], [near_x, y, 0]].into_iter();
            return blend(three.map(|texel| (1.0 / 3.0, self.seamless(texel, layer, level))));
        }
        // Just over the edge, so that the other coordinate keeps its texel.
        let centre =
            |at: i64| ((2 * at + 1 - side) as f64 / side as f64).clamp(-1.000001, 1.000001);
        let mut direction = [0.0; 3];
        for ((axis, sign), value) in
            FACES[layer as usize % 6].iter().zip([centre(x), centre(y), 1.0])
        {
            direction[*axis] = sign * value;
        }
        let (face, place) = cube_face(direction, &mut []);
        let texel = place.map(|at| ((at * side as f64) as i64).clamp(0, side - 1));
        self.fetch(texel, layer / 6 * 6 + face, level.into())
    }
}

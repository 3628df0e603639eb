//! Turns triangles into quads of fragments, so that a fragment shader can be rendered.

use crate::{Interpreter, Lane, Launch, Outputs, Resources, Result, Slot};
use nirvana_ir::spv::{built_in, decoration};
use nirvana_ir::{Modes, Number, Scalar, Type};
use std::collections::BTreeMap;

/// A triangle on the screen.
struct Triangle<'a> {
    vertices: [&'a Outputs; 3],
    /// Each corner's x and y in pixels, its depth, and the reciprocal of its w.
    corners: [[f64; 4]; 3],
    /// Twice the area; negative if it faces the front, which is counter-clockwise.
    area: f64,
}

fn edge([ax, ay, ..]: [f64; 4], [bx, by, ..]: [f64; 4], [x, y]: [f64; 2]) -> f64 {
    (bx - ax) * (y - ay) - (by - ay) * (x - ax)
}

impl<'a> Triangle<'a> {
    /// None if it has no area, or is not all in front of the eye.
    fn new(vertices: [&'a Outputs; 3], [width, height]: [f64; 2]) -> Option<Self> {
        let mut corners = [[0.0; 4]; 3];
        for (corner, vertex) in corners.iter_mut().zip(vertices) {
            let part = |index| {
                let bits =
                    vertex.get(Slot::BuiltIn { built_in: built_in::Position, index })?.get()?;
                Some(Scalar::new(bits, 32).to_f64())
            };
            let (x, y, z, w) = (part(0)?, part(1)?, part(2)?, part(3).filter(|&w| w > 0.0)?);
            // A rasteriser works in fixed point, here with eight bits below the pixel.
            let pixels = |at: f64, side: f64| ((at / w + 1.0) * side * 128.0).round() / 256.0;
            *corner = [pixels(x, width), pixels(y, height), z / w, 1.0 / w];
        }
        let area = edge(corners[0], corners[1], [corners[2][0], corners[2][1]]);
        area.is_normal().then_some(Self { vertices, corners, area })
    }

    /// Each corner's share of a point.
    fn weights(&self, point: [f64; 2]) -> [f64; 3] {
        let opposite =
            |at: usize| edge(self.corners[(at + 1) % 3], self.corners[(at + 2) % 3], point);
        [0, 1, 2].map(|at| opposite(at) / self.area)
    }

    /// A point on an edge belongs to the triangle on its right, or else below it.
    fn covers(&self, [x, y]: [f64; 2]) -> bool {
        let [here, right, below] = [[x, y], [x + 1.0, y], [x, y + 1.0]].map(|p| self.weights(p));
        (0..3).all(|at| (here[at], right[at], below[at]) > (0.0, 0.0, 0.0))
    }

    fn input(&self, point: [f64; 2], slot: Slot, ty: Type, mode: Option<u32>) -> Option<u64> {
        let weights = self.weights(point);
        let mean =
            |value: &dyn Fn(usize) -> f64| (0..3).map(|at| weights[at] * value(at)).sum::<f64>();
        let given = |at: usize| self.vertices[at].get(slot).map(|lane| lane.bits);
        let real = |at| Lane::from(given(at).unwrap_or(0)).number(ty.bits()).to_f64();
        let value = match slot {
            Slot::BuiltIn { built_in: built_in::FrontFacing, .. } => {
                return Some((self.area < 0.0).into());
            }
            Slot::BuiltIn { built_in: built_in::FragCoord, index } => {
                let part = index as usize % 4;
                point.get(part).copied().unwrap_or_else(|| mean(&|at| self.corners[at][part]))
            }
            _ if !ty.is_float() || mode == Some(decoration::Flat) || given(0).is_none() => {
                return given(0);
            }
            _ if mode == Some(decoration::NoPerspective) => mean(&real),
            _ => mean(&|at| real(at) * self.corners[at][3]) / mean(&|at| self.corners[at][3]),
        };
        Some(Scalar::from_f64(value, ty.bits()).bits())
    }
}

impl Interpreter<'_> {
    /// Runs a fragment shader on a list of triangles, and gives `write` each fragment that
    /// survives, with its pixel's x and y. Nothing is culled or tested for depth, and a triangle
    /// that reaches behind the eye is left out.
    pub fn render(
        &mut self,
        entry: usize,
        vertices: &[Outputs],
        size: [u32; 2],
        resources: &mut Resources,
        mut write: impl FnMut([u32; 2], Outputs),
    ) -> Result<()> {
        let fields = self.fields(entry, Modes::INPUT);
        let modes: BTreeMap<Slot, _> = fields.iter().map(|f| (f.slot, f.interpolation)).collect();
        let centre = |pixel: [u32; 2]| pixel.map(|at| f64::from(at) + 0.5);
        for (number, three) in vertices.chunks_exact(3).enumerate() {
            let corners = [&three[0], &three[1], &three[2]];
            let Some(triangle) = Triangle::new(corners, size.map(f64::from)) else { continue };
            let shows = |pixel: [u32; 2]| {
                pixel[0] < size[0] && pixel[1] < size[1] && triangle.covers(centre(pixel))
            };
            for y in (0..size[1]).step_by(2) {
                let quad = |x| [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]];
                let quads = (0..size[0]).step_by(2).map(quad);
                let pixels: Vec<_> =
                    quads.filter(|quad| quad.iter().any(|&p| shows(p))).flatten().collect();
                if pixels.is_empty() {
                    continue;
                }
                let inputs = &|at: usize, slot, ty| match slot {
                    Slot::BuiltIn { built_in: built_in::PrimitiveId, .. } => Some(number as u64),
                    Slot::BuiltIn { built_in: built_in::HelperInvocation, .. } => {
                        Some((!shows(pixels[at])).into())
                    }
                    _ => triangle.input(
                        centre(pixels[at]),
                        slot,
                        ty,
                        *modes.get(&slot).unwrap_or(&None),
                    ),
                };
                let launch =
                    Launch { entry, invocations: pixels.len(), inputs, ..Launch::default() };
                let fragments = pixels.iter().zip(self.run(&launch, resources)?);
                fragments.filter(|(_, out)| !out.discarded).for_each(|(&at, out)| write(at, out));
            }
        }
        Ok(())
    }
}

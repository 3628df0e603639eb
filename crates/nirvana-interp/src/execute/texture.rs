//! Image instructions: their operands, and what they ask of an image.

use super::Active;
use crate::error::fail;
use crate::image::{Encoding, Lookup, Texture, cube_face};
use crate::lane::first_poison;
use crate::{ImageShape, Interpreter, Lane, Result};
use nirvana_ir::spv::{dim, image_channel_data_type, image_channel_order, image_operands};
use nirvana_ir::{ImageType, Number, Op, Props, Scalar, Type, TypeKind, Value};

/// What a sampling instruction does beyond taking a coordinate.
#[derive(Clone, Copy)]
struct Form {
    projects: bool,
    compares: bool,
    gathers: bool,
}

impl Form {
    fn of(op: Op) -> Self {
        use Op::*;
        let projects_depth = matches!(op, SampleProjDref | SampleProjDrefLod);
        let gathers_depth = matches!(op, GatherDref | SparseGatherDref);
        Self {
            projects: projects_depth || matches!(op, SampleProj | SampleProjLod),
            compares: projects_depth
                || gathers_depth
                || matches!(
                    op,
                    SampleDref | SampleDrefLod | SparseSampleDref | SparseSampleDrefLod
                ),
            gathers: gathers_depth || matches!(op, Gather | SparseGather),
        }
    }
}

/// One invocation's image instruction.
struct Request {
    inst: Value,
    seat: usize,
    ty: ImageType,
    handle: u64,
    shape: ImageShape,
    address: u64,
    /// The coordinates before the layer.
    axes: usize,
    is_cube: bool,
}

impl Interpreter<'_> {
    /// Runs an instruction that goes through an image's descriptor.
    pub(super) fn image(&mut self, inst: Value, seat: usize, active: Active) -> Result<()> {
        use Op::*;
        let (module, op, args) = (self.module, self.module.op(inst), self.module.args(inst));
        let Some(request) = self.request(inst, seat)? else {
            self.fill(inst, seat, Lane::poisoned(inst));
            return Ok(());
        };
        self.scratch.clear();
        // The code of a sparse result: every texel is resident.
        self.scratch.extend(module.types.members(module.ty(inst)).first().map(|_| Lane::default()));
        let mut poison = args.iter().find_map(|&arg| first_poison(self.read(arg, seat)));
        match op {
            ImageWrite if active.is_helper(seat) => {}
            ImageWrite => self.write_texel(&request)?,
            ImageSize | ImageSizeLod | ImageLevels | ImageSamples | ImageFormat | ImageOrder => {
                self.query(&request);
            }
            TexelPointer => {
                let (texel, layer, level) = self.texel(&request);
                self.scratch.push(Lane::from(match request.shape.offset(texel, layer, level) {
                    Some(offset) => request.address + offset as u64,
                    None => self.memory.stray(request.address),
                }));
            }
            _ => {
                poison = self.operand_poison(&request);
                let channels = match op {
                    Fetch | ImageRead | SparseFetch | SparseImageRead => {
                        let (texel, layer, level) = self.texel(&request);
                        self.texture(&request).fetch(texel, layer, level)
                    }
                    _ => self.sample(&request, active)?,
                };
                let ty = self.column(module.ty(inst));
                let is_integer = request.shape.format.is_integer() && op != QueryLod;
                let convert = |lane: Lane| match is_integer {
                    _ if is_integer != ty.is_int() => Lane::poisoned(inst),
                    true => Lane::from(lane.number(ty.bits())),
                    false => lane.number(64).float_to_float(ty.bits()).into(),
                };
                self.scratch.extend(channels.map(|lane| convert(lane).tainted(lane.poison())));
            }
        }
        self.scratch.iter_mut().for_each(|lane| *lane = lane.tainted(poison));
        self.set(inst, seat);
        Ok(())
    }

    /// Gives none where a lenient run goes on without an image.
    fn request(&mut self, inst: Value, seat: usize) -> Result<Option<Request>> {
        let (types, image) = (&self.module.types, self.module.arg(inst, 0));
        let (mut ty, mut handle) = (self.module.ty(image), self.scalar(image, seat));
        if let Some(pointee) = types.pointee(ty) {
            self.load(handle, pointee, inst, seat)?;
            (ty, handle) = (pointee, self.scratch[0]);
        }
        if let TypeKind::SampledImage { image } = *types.kind(ty) {
            ty = image;
        }
        if self.options.lenient
            && handle.poison().is_some()
            && self.module.op(inst) != Op::ImageWrite
        {
            return Ok(None);
        }
        let handle = self.defined(handle, "image")?;
        let (&TypeKind::Image(ty), Some((shape, address))) =
            (types.kind(ty), self.descriptors.image(handle))
        else {
            fail!(Undefined, "the image is not bound");
        };
        let axes = match ty.dim.into() {
            dim::Dim1D | dim::Buffer => 1,
            dim::Dim3D | dim::Cube => 3,
            _ => 2,
        };
        let is_cube = u32::from(ty.dim) == dim::Cube;
        Ok(Some(Request { inst, seat, ty, handle, shape, address, axes, is_cube }))
    }

    fn texture(&self, request: &Request) -> Texture<'_> {
        Texture {
            shape: request.shape,
            data: &self.memory.banks[self.memory.object(request.address).bank],
            sampler: self.descriptors.sampler(request.handle).unwrap_or_default(),
            axes: request.axes - usize::from(request.is_cube),
            is_cube: request.is_cube,
            inst: request.inst,
        }
    }

    /// The operands that belong to the lowest of some bits of the mask, and those after them.
    fn optional(&self, inst: Value, bits: u32) -> Option<&[Value]> {
        use image_operands::{Grad, MakeTexelVisible};
        let (mask, named) = (self.module[inst].imm as u32, self.module.op(inst).info().operands());
        let wanted = 1u32.checked_shl((mask & bits).trailing_zeros())?;
        let earlier = mask & (wanted - 1) & (2 * MakeTexelVisible - 1);
        let skipped = earlier.count_ones() + u32::from(earlier & Grad != 0);
        self.module.args(inst).get(named.len() + skipped as usize..).filter(|rest| !rest.is_empty())
    }

    /// Poison among the operands. A coordinate may have lanes to spare, which do not count.
    fn operand_poison(&self, request: &Request) -> Option<Value> {
        let (op, args) = (self.module.op(request.inst), self.module.args(request.inst));
        let has_layer = request.ty.arrayed && op != Op::QueryLod;
        let used = request.axes + usize::from(has_layer || Form::of(op).projects);
        let coordinate = self.read(args[1], request.seat).iter().take(used);
        let rest = args[2..].iter().flat_map(|&arg| self.read(arg, request.seat));
        coordinate.chain(rest).find_map(|lane| lane.poison())
    }

    /// Lanes of an operand, from `first` on, as numbers; 0 beyond its end.
    fn reals(&self, value: Value, seat: usize, first: usize) -> [f64; 4] {
        let ty = self.module.types.without_arrays(self.module.ty(value));
        std::array::from_fn(|at| match self.read(value, seat).get(first + at) {
            Some(lane) if ty.is_float() => lane.number(ty.bits()).to_f64(),
            Some(lane) if ty.is_int() => lane.number(ty.bits()).signed() as f64,
            _ => 0.0,
        })
    }

    fn optional_reals(&self, request: &Request, bits: u32) -> Option<[f64; 4]> {
        Some(self.reals(self.optional(request.inst, bits)?[0], request.seat, 0))
    }

    fn offset(&self, request: &Request) -> [i64; 3] {
        let bits = image_operands::ConstOffset | image_operands::Offset;
        let offset = self.optional_reals(request, bits).unwrap_or_default();
        std::array::from_fn(|axis| (offset[axis] as i32).into())
    }

    /// The texel, layer and level that an integer coordinate names.
    fn texel(&self, request: &Request) -> ([i64; 3], i64, i64) {
        let given = self.reals(self.module.arg(request.inst, 1), request.seat, 0).map(|x| x as i32);
        let (axes, mut texel) = (request.axes - usize::from(request.is_cube), self.offset(request));
        (0..axes).for_each(|axis| texel[axis] += i64::from(given[axis]));
        if u32::from(request.ty.dim) == dim::SubpassData {
            texel
                .iter_mut()
                .zip(self.pixels.get(request.seat).unwrap_or(&[0; 2]))
                .for_each(|(at, own)| *at += own);
        }
        let layer = if request.ty.arrayed || request.is_cube { given[axes] } else { 0 };
        let level = self.optional_reals(request, image_operands::Lod).unwrap_or_default()[0];
        (texel, layer.into(), level as i64)
    }

    /// A write beyond the image does nothing.
    fn write_texel(&mut self, request: &Request) -> Result<()> {
        let ([_, coordinate, texel], seat) = (self.module.first_args(request.inst), request.seat);
        for &lane in self.read(coordinate, seat).iter().take(request.axes) {
            self.defined(lane, "coordinate")?;
        }
        let (ty, format) = (self.module.ty(texel), request.shape.format);
        let channels = std::array::from_fn(|at| match self.read(texel, seat).get(at) {
            Some(lane) if ty.is_int() == format.is_integer() => {
                let number = lane.number(ty.bits());
                let wide = match format.encoding {
                    Encoding::Uint => number,
                    Encoding::Sint => number.sext(64),
                    _ => number.float_to_float(64),
                };
                Lane::from(wide).tainted(lane.poison())
            }
            _ => Lane::poisoned(request.inst),
        });
        let ((texel, layer, level), bank) =
            (self.texel(request), self.memory.object(request.address).bank);
        if let Some(offset) = request.shape.offset(texel, layer, level) {
            format.write(&mut self.memory.banks[bank], offset, channels);
        }
        Ok(())
    }

    fn query(&mut self, request: &Request) {
        let (shape, inst) = (request.shape, request.inst);
        let single = match self.module.op(inst) {
            Op::ImageLevels => Some(shape.levels),
            Op::ImageSamples => Some(1),
            Op::ImageOrder => Some(match shape.format.channels().count() {
                1 => image_channel_order::R,
                2 => image_channel_order::RG,
                3 => image_channel_order::RGB,
                _ => image_channel_order::RGBA,
            }),
            Op::ImageFormat => channel_data_type(shape),
            _ => {
                let level =
                    self.module.args(inst).get(1).map(|&lod| self.scalar(lod, request.seat));
                let level = level.map_or(0, |level| level.bits.min(u32::MAX.into()) as u32);
                let (axes, faces) = if request.is_cube { (2, 6) } else { (request.axes, 1) };
                let sides = shape.level_extent(level).into_iter().take(axes);
                let poison = (level >= shape.levels).then_some(inst);
                let lane = |side| Lane::from(u64::from(side)).tainted(poison);
                return self.scratch.extend(sides.chain([shape.layers / faces]).map(lane));
            }
        };
        self.scratch.push(single.map_or(Lane::poisoned(inst), |word| u64::from(word).into()));
    }

    /// An invocation's coordinates after any projection, and what they were divided by.
    fn coordinates(&self, request: &Request, seat: usize) -> ([f64; 3], f64) {
        let given = self.reals(self.module.arg(request.inst, 1), seat, 0);
        let divisor =
            if Form::of(self.module.op(request.inst)).projects { given[request.axes] } else { 1.0 };
        (std::array::from_fn(|axis| given[axis] / divisor), divisor)
    }

    /// The gradients that are given or that the quad has, or the origin of their poison.
    fn gradients(
        &self,
        request: &Request,
        active: Active,
    ) -> std::result::Result<[[f64; 3]; 2], Value> {
        let (inst, mut gradients) = (request.inst, [[0.0; 3]; 2]);
        for (along, gradient) in gradients.iter_mut().enumerate() {
            if let Some(given) = self.optional(inst, image_operands::Grad) {
                gradient.copy_from_slice(&self.reals(given[along], request.seat, 0)[..3]);
            } else if self.module.op(inst).is(Props::DERIVATIVE) {
                // On a cube, a quad's invocations may see different faces, so each has its own.
                let pair = Self::quad_pair(active, request.seat, 1 << along, !request.is_cube)
                    .ok_or(inst)?;
                let lanes = pair.map(|seat| self.read(self.module.arg(inst, 1), seat));
                let used = lanes.iter().flat_map(|lanes| lanes.iter().take(request.axes));
                used.filter_map(|lane| lane.poison()).try_for_each(Err)?;
                let [to, from] = pair.map(|seat| self.coordinates(request, seat).0);
                *gradient = std::array::from_fn(|axis| to[axis] - from[axis]);
            }
        }
        Ok(gradients)
    }

    fn sample(&self, request: &Request, active: Active) -> Result<[Lane; 4]> {
        use image_operands::{Bias, ConstOffsets, Lod, MinLod, Offsets};
        let (inst, seat, op) = (request.inst, request.seat, self.module.op(request.inst));
        if self.descriptors.sampler(request.handle).is_none() {
            fail!(Undefined, "the sampler is not bound");
        }
        let (texture, form, args) = (self.texture(request), Form::of(op), self.module.args(inst));
        let mut gradients = match self.gradients(request, active) {
            Ok(gradients) => gradients,
            Err(origin) => return Ok([Lane::poisoned(origin); 4]),
        };
        let (coordinates, divisor) = self.coordinates(request, seat);
        let mut lookup = Lookup { coordinates, offset: self.offset(request), ..Lookup::default() };
        let faces = if request.is_cube { 6 } else { 1 };
        if request.is_cube {
            (lookup.layer, lookup.coordinates) = cube_face(coordinates, &mut gradients);
        }
        if request.ty.arrayed {
            let layer = self.reals(args[1], seat, 0)[request.axes].round_ties_even() as i64;
            lookup.layer += faces * layer.min(i64::from(request.shape.layers) / faces - 1).max(0);
        }
        let third = args.get(2).map_or(0.0, |&arg| self.reals(arg, seat, 0)[0]);
        lookup.reference = form.compares.then_some(third / divisor);
        if form.gathers {
            let channel = if form.compares { 0 } else { third as usize % 4 };
            let offsets = self.optional(inst, ConstOffsets | Offsets);
            return Ok(std::array::from_fn(|at| {
                let own = offsets.map(|offsets| self.reals(offsets[0], seat, 2 * at));
                let step = own.map(|[right, down, ..]| [right, down].map(|by| (by as i32).into()));
                texture.gather(
                    &lookup,
                    step.unwrap_or([[0, 1], [1, 1], [1, 0], [0, 0]][at]),
                    channel,
                )
            }));
        }
        let optional = |bit| self.optional_reals(request, bit).map(|given| given[0]);
        let base = optional(Lod)
            .unwrap_or_else(|| (self.options.device.level_of_detail)(texture.footprint(gradients)));
        let detail =
            (base + optional(Bias).unwrap_or(0.0)).max(optional(MinLod).unwrap_or(f64::MIN));
        if op == Op::QueryLod {
            let levels = [texture.level(detail), base, 0.0, 0.0];
            return Ok(levels.map(|level| Scalar::from_f64(level, 64).into()));
        }
        Ok(texture.sample(&lookup, detail))
    }

    /// There is one sample, at the pixel's centre, and an input is linear across a quad.
    pub(super) fn interpolate(&mut self, inst: Value, seat: usize, active: Active) -> Result<()> {
        let (args, ty) = (self.module.args(inst), self.module.ty(inst));
        let pointer = self.scalar(args[0], seat);
        let mut change = [0.0; Type::MAX_LANES as usize];
        if self.module.op(inst) == Op::InterpolateAtOffset && self.pixels.len() > seat | 3 {
            let (offset, whole) = (self.reals(args[1], seat, 0), Active { mask: !0, ..active });
            for (along, &by) in offset[..2].iter().enumerate() {
                let pair = Self::quad_pair(whole, seat, 1 << along, false).into_iter().flatten();
                for (other, weight) in pair.zip([by, -by]) {
                    self.load(pointer, ty, inst, other)?;
                    for (sum, lane) in change.iter_mut().zip(&self.scratch) {
                        *sum += weight * lane.number(ty.bits()).to_f64();
                    }
                }
            }
        }
        self.load(pointer, ty, inst, seat)?;
        for (lane, change) in self.scratch.iter_mut().zip(change) {
            lane.bits =
                Scalar::from_f64(lane.number(ty.bits()).to_f64() + change, ty.bits()).bits();
        }
        self.set(inst, seat);
        Ok(())
    }
}

/// What OpenCL calls a format's channels, if it has such a format.
fn channel_data_type(shape: ImageShape) -> Option<u32> {
    use image_channel_data_type::*;
    let by_width = match shape.format.encoding {
        Encoding::Unorm => [Some(UnormInt8), Some(UnormInt16), None],
        Encoding::Snorm => [Some(SnormInt8), Some(SnormInt16), None],
        Encoding::Uint => [UnsignedInt8, UnsignedInt16, UnsignedInt32].map(Some),
        Encoding::Sint => [SignedInt8, SignedInt16, SignedInt32].map(Some),
        Encoding::Float => [None, Some(HalfFloat), Some(Float)],
    };
    let width = shape.format.channels().next()?;
    by_width[[8, 16, 32].iter().position(|&known| known == width)?]
}

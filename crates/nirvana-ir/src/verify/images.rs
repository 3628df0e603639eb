//! Rules for images and samplers.

use super::signature::{Signature, is_scalar_int};
use super::{Rule, require};
use crate::spv::{dim, image_operands as operands};
use crate::{ImageType, Immediate, Op, Type, TypeKind};

/// The image operands that bring a value; `Grad` brings a second.
const WITH_VALUE: u32 = (operands::MakeTexelVisible * 2 - 1) | operands::Offsets;

fn is_number(ty: Type) -> bool {
    ty.is_int() || ty.is_float()
}

impl Signature<'_> {
    fn bare_image(&self, ty: Type) -> Rule<ImageType> {
        if let TypeKind::Image(image) = *self.kind(ty) {
            Ok(image)
        } else {
            Err("it needs an image")
        }
    }

    fn image_in(&self, sampled: Type) -> Rule<Type> {
        match *self.kind(sampled) {
            TypeKind::SampledImage { image } => Ok(image),
            _ => Err("it needs a sampled image"),
        }
    }

    fn coordinate(&self, image: ImageType) -> Rule {
        let axes = match image.dim.into() {
            dim::Dim2D | dim::Rect | dim::SubpassData => 2,
            dim::Dim3D | dim::Cube => 3,
            _ => 1,
        };
        let coordinate = self.types[1];
        require(
            is_number(coordinate) && coordinate.lanes() >= axes,
            "the coordinate needs a number for each axis",
        )
    }

    fn image_operands(&self) -> Rule {
        let (info, mask) = (self.inst.op.info(), self.inst.imm as u32);
        let count = (mask & WITH_VALUE).count_ones() + u32::from(mask & operands::Grad != 0);
        let (named, rest) = self.types.split_at(info.operands().len());
        require(rest.len() == count as usize, "the image operands do not match their mask")?;
        let is_offsets = |ty: Type| matches!(self.kind(ty), TypeKind::Array { .. });
        let are_numbers = named[1..].iter().all(|&ty| is_number(ty))
            && rest.iter().all(|&ty| is_number(ty) || is_offsets(ty));
        require(are_numbers, "the operands after the image must be numbers")
    }

    pub fn image(&self, op: Op) -> Rule {
        use Op::*;
        let (first, result) = (self.types[0], self.result);
        let image = match op {
            _ if self.is_opaque(first) => return Ok(()),
            SampledImage => {
                require(*self.kind(self.types[1]) == TypeKind::Sampler, "it needs a sampler")?;
                // The depth may differ, and front ends have left more than that to drivers.
                return self.bare_image(first).and(self.image_in(result)).map(drop);
            }
            Image => return self.image_in(first).and(self.bare_image(result)).map(drop),
            TexelPointer => {
                require(
                    self.is_pointer(first) && self.is_pointer(result),
                    "it takes and gives a pointer",
                )?;
                let Some(pointee) = self.module.types.pointee(first) else { return Ok(()) };
                require(is_scalar_int(self.types[2]), "the sample must be one integer")?;
                return self.coordinate(self.bare_image(pointee)?);
            }
            ImageSize | ImageSizeLod | ImageLevels | ImageSamples | ImageFormat | ImageOrder => {
                return self.bare_image(first).and(require(result.is_int(), "it gives integers"));
            }
            Fetch | SparseFetch | ImageRead | SparseImageRead | ImageWrite => {
                self.bare_image(first)?
            }
            _ => self.bare_image(self.image_in(first)?)?,
        };
        self.coordinate(image)?;
        if op.info().immediate == Immediate::ImageOperands {
            self.image_operands()?;
        }
        let is_sparse = (SparseSample..=SparseImageRead).contains(&op);
        let gives_texel = match *self.module.types.members(result) {
            [code, texel] if is_sparse => is_scalar_int(code) && is_number(texel),
            _ => !is_sparse && (is_number(result) || op == ImageWrite),
        };
        require(gives_texel, "the result must be a texel, after a residency code if it is sparse")
    }
}

//! Textures and storage images, all of unsigned integers so that no result is rounded.

use super::{Features, Generator, provided};
use nirvana_ir::spv::{dim, image_format, image_operands, storage_class};
use nirvana_ir::{ImageType, Op, Type, TypeKind, Value};

const TEXEL: Type = Type::U32.with_lanes(4);

#[derive(Clone, Copy)]
pub struct Images {
    texture: Value,
    sampler: Value,
    /// The type of the two together.
    combined: Type,
    storage: [Value; 2],
}

impl Generator {
    pub fn declare_images(&mut self) -> Images {
        let image = |sampled, format: u32| {
            let (texel, dim, format) = (Type::U32, dim::Dim2D as u16, format as u16);
            TypeKind::Image(ImageType {
                texel,
                dim,
                format,
                depth: 0,
                arrayed: false,
                multisampled: false,
                sampled,
                access: None,
            })
        };
        let kinds =
            [image(1, image_format::Unknown), TypeKind::Sampler, image(2, image_format::R32ui)];
        let [texture, sampler, storage] = kinds.map(|kind| self.module.types.intern(kind));
        let combined = self.module.types.intern(TypeKind::SampledImage { image: texture });
        let mut bind =
            |ty, binding| self.bound(storage_class::UniformConstant, ty, [2, binding], &[]);
        Images {
            texture: bind(texture, 0),
            sampler: bind(sampler, 1),
            combined,
            storage: [2, 3].map(|binding| bind(storage, binding)),
        }
    }

    /// A texel in the invocation's own row of a storage image.
    fn own_texel(&mut self) -> Option<[Value; 2]> {
        let storage = self.interface.images.filter(|_| self.has(Features::STORAGE))?.storage;
        let (variable, column, row) = (self.pick(&storage), self.index(2), self.invocation());
        let mut b = self.build();
        let column = b.bitcast(column, Type::U32);
        Some([b.load(variable), b.construct(Type::U32.with_lanes(2), &[column, row])])
    }

    pub fn image_write(&mut self, _: Type) -> Option<()> {
        let ([image, coordinate], word) = (self.own_texel()?, self.value(Type::U32));
        let mut b = self.build();
        let texel = b.splat(word, 4);
        b.emit(Op::ImageWrite, Type::VOID, &[image, coordinate, texel], 0);
        Some(())
    }

    fn sample(&mut self, images: Images) -> Option<Value> {
        self.needs(Features::FLOATS)?;
        let words = self.value(Type::U32.with_lanes(2));
        let words = self.with(Op::IAnd, words, 3);
        // Away from the edges of texels at every level.
        let mut b = self.build();
        let floats = b.u2f(words, Type::F32.with_lanes(2));
        let [scale, offset] = [0.125, 0.0625].map(|x| b.float_like(floats, x));
        let scaled = b.fmul(floats, scale);
        let coordinate = b.fadd(scaled, offset);
        let parts = [images.texture, images.sampler].map(|variable| b.load(variable));
        let (both, lod) =
            (b.emit(Op::SampledImage, images.combined, &parts, 0), b.const_float(Type::F32, 1.0));
        Some(if self.is_uniform && self.has(Features::DERIVATIVES) {
            self.build().emit(Op::Sample, TEXEL, &[both, coordinate], 0)
        } else {
            self.build().emit(
                Op::SampleLod,
                TEXEL,
                &[both, coordinate, lod],
                image_operands::Lod.into(),
            )
        })
    }

    pub fn texel(&mut self, ty: Type) -> Option<Value> {
        let images = self.interface.images?;
        provided(ty == Type::U32)?;
        let texel = if self.rng.bool() {
            self.sample(images)?
        } else {
            let args = self.own_texel()?;
            self.build().emit(Op::ImageRead, TEXEL, &args, 0)
        };
        Some(self.build().extract(texel, 0))
    }
}

//! PNG files, and rendering a fragment shader over a whole picture.

use super::results::defined;
use anyhow::{Result, ensure};
use nirvana_interp::{Format, Image, ImageShape, Interpreter, Lane, Outputs, Resources, Slot};
use nirvana_ir::spv::built_in;
use nirvana_ir::{Modes, Module, Number, Scalar, Type};

const MAX_PIXELS: u64 = 1 << 26;

fn rgba8([width, height]: [u32; 2], bytes: Vec<u8>) -> Image {
    let format = Format::named("rgba8").expect("it is a format");
    Image { shape: ImageShape::plain(format, [width, height, 1]), data: bytes.into() }
}

pub fn decode(bytes: &[u8]) -> Result<Image> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    ensure!(u64::from(width) * u64::from(height) <= MAX_PIXELS, "it has over {MAX_PIXELS} pixels");
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    if reader.next_frame(&mut pixels)?.color_type == png::ColorType::GrayscaleAlpha {
        pixels = pixels.chunks(2).flat_map(|grey| [grey[0], grey[0], grey[0], grey[1]]).collect();
    }
    Ok(rgba8([width, height], pixels))
}

/// The first slice of an image, at eight bits a channel.
pub fn encode(module: &Module, image: &Image) -> Result<Vec<u8>> {
    let ([width, height, _], format) = (image.shape.extent, image.shape.format);
    let mut pixels = Vec::new();
    for at in 0..width as usize * height as usize {
        for channel in format.read(&image.data, at * format.bytes()) {
            let pixel = || format!("pixel ({}, {})", at % width as usize, at / width as usize);
            let bits = defined(module, channel, pixel)?;
            let scaled = (f64::from_bits(bits) * 255.0).round() as u8;
            pixels.push(if format.is_integer() {
                (bits as i64).clamp(0, 255) as u8
            } else {
                scaled
            });
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}

/// Draws one triangle that covers the picture. A float input that is not given runs from 0 to 1
/// rightwards in its first component and downwards in its second, and has 0 and 1 in the others.
pub fn render(
    interpreter: &mut Interpreter,
    entry: usize,
    size: [u32; 2],
    given: &dyn Fn(Slot, Type) -> Option<u64>,
    resources: &mut Resources,
) -> Result<Image> {
    let inputs = interpreter.slots(entry, Modes::INPUT);
    let vertices = [[0.0, 0.0], [0.0, 2.0], [2.0, 0.0]].map(|[u, v]: [f64; 2]| {
        let float = |value, ty: Type| Scalar::from_f64(value, ty.bits()).bits();
        let varying = inputs.iter().filter_map(|&(slot, ty)| {
            let Slot::Location { component, .. } = slot else { return None };
            let ramp = ty.is_float().then(|| float([u, v, 0.0, 1.0][component as usize % 4], ty));
            Some((slot, given(slot, ty).or(ramp)?.into()))
        });
        let position = (0..).zip([2.0 * u - 1.0, 2.0 * v - 1.0, 0.0, 1.0]).map(|(index, value)| {
            (Slot::BuiltIn { built_in: built_in::Position, index }, float(value, Type::F32).into())
        });
        Outputs { values: varying.chain(position).collect(), discarded: false }
    });
    let colour = |component| Slot::Location { location: 0, component };
    let outputs = interpreter.slots(entry, Modes::OUTPUT);
    let ty = outputs.iter().find(|output| output.0 == colour(0)).map(|output| output.1);
    let Some(ty) = ty else { anyhow::bail!("--png needs an output at location 0") };
    let mut picture = rgba8(size, vec![0; 4 * size[0] as usize * size[1] as usize]);
    interpreter.render(entry, &vertices, size, resources, |[x, y], outputs| {
        for component in 0..4 {
            let blank = Lane::from(if component == 3 { 255 } else { 0 });
            let byte = outputs.get(colour(component)).map_or(blank, |lane| {
                let Some(number) = lane.get().map(|bits| Scalar::new(bits, ty.bits())) else {
                    return Lane::poisoned(lane.poison().unwrap_or_default());
                };
                let value =
                    if ty.is_float() { number.to_f64() * 255.0 } else { number.signed() as f64 };
                u64::from(value.round() as u8).into()
            });
            picture.data.write(4 * (y * size[0] + x) as usize + component as usize, 1, byte);
        }
    })?;
    Ok(picture)
}

//! Makes the resources that the options describe.

use super::options::{Args, Data, ImageSource, Print};
use super::picture;
use crate::files;
use anyhow::{Context, Result, ensure};
use nirvana_interp::{Image, Interpreter, Resources};

fn read(data: &Data) -> Result<Vec<u8>> {
    match data {
        Data::Bytes(bytes) => Ok(bytes.clone()),
        Data::File(path) => files::read(path),
    }
}

fn image(source: &ImageSource) -> Result<Image> {
    match source {
        ImageSource::Png(path) => {
            picture::decode(&files::read(path)?).with_context(|| files::name(path).into_owned())
        }
        ImageSource::Raw(shape, data) => {
            let (mut bytes, size) = (read(data)?, shape.bytes() as usize);
            ensure!(
                bytes.len() <= size.next_multiple_of(4),
                "{} bytes are given for {size}",
                bytes.len()
            );
            bytes.resize(size, 0);
            Ok(Image { shape: *shape, data: bytes.into() })
        }
    }
}

pub fn gather(interpreter: &Interpreter, entry: usize, args: &Args) -> Result<Resources> {
    let mut resources = Resources::default();
    for (binding, data) in &args.buffers {
        resources.buffers.insert(*binding, read(data)?.into());
    }
    for (binding, source) in &args.images {
        resources
            .images
            .insert(*binding, image(source).with_context(|| format!("image {binding}"))?);
    }
    resources.samplers.extend(args.samplers.iter().copied());
    resources.push_constants = args.push.as_ref().map_or(Ok(Vec::new()), read)?.into();
    interpreter.complete(entry, &mut resources, None)?;
    // A buffer that is printed may have been optimised away, or may need to be larger.
    for print in &args.print {
        if let Print::Words(binding, count) = *print
            && !resources.images.contains_key(&binding)
        {
            let buffer = resources.buffers.entry(binding).or_default();
            buffer.resize(buffer.bytes().len().max(4 * count));
        }
    }
    Ok(resources)
}

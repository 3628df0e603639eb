//! Reads one run that `shader-diff --dump` wrote.

use anyhow::{Context, Result, bail};
use nirvana_interp::{Binding, Buffer, Format, Image, ImageShape, Resources, Sampler, Slot};
use nirvana_ir::Type;
use nirvana_ir::spv::Kind;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A line of `run.txt`.
pub struct Line {
    kind: String,
    fields: BTreeMap<String, String>,
    folder: PathBuf,
}

pub struct Dump(Vec<Line>);

/// A scalar of a vertex's record.
pub struct Field {
    pub slot: Slot,
    pub ty: Type,
    pub offset: usize,
}

impl Line {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.fields.get(key).map(String::as_str)
    }

    pub fn text(&self, key: &str) -> Result<&str> {
        self.get(key).with_context(|| format!("a `{}` line has no {key}", self.kind))
    }

    pub fn number(&self, key: &str) -> Result<u32> {
        Ok(self.text(key)?.parse()?)
    }

    pub fn data(&self, key: &str) -> Result<Buffer> {
        Ok(std::fs::read(self.folder.join(self.text(key)?))?.into())
    }

    pub fn binding(&self) -> Result<Binding> {
        let first = Binding::new(self.number("set")?, self.number("binding")?);
        Ok(Binding { element: self.number("element")?, ..first })
    }

    /// Vulkan's name of a format, such as `R16G16_SFLOAT`, as the interpreter's.
    pub fn format(&self) -> Result<Format> {
        let vulkan = self.text("format")?;
        let name = match vulkan.split_once('_').unwrap_or_default() {
            ("B10G11R11", _) => "r11fg11fb10f".into(),
            ("A2B10G10R10", "UINT_PACK32") => "rgb10a2ui".into(),
            ("A2B10G10R10", _) => "rgb10a2".into(),
            (channels, encoding) => {
                let mut widths = channels.split(char::is_alphabetic).skip(1);
                let suffixes = [("SFLOAT", "f"), ("SINT", "i"), ("UINT", "ui"), ("SNORM", "snorm")];
                let suffix =
                    suffixes.iter().find(|known| known.0 == encoding).map_or("", |known| known.1);
                format!(
                    "{}{}{suffix}",
                    &"rgba"[..widths.clone().count()],
                    widths.next().unwrap_or("")
                )
            }
        };
        Format::named(&name).with_context(|| format!("unknown format {vulkan}"))
    }

    fn image(&self) -> Result<Image> {
        let extent = [self.number("width")?, self.number("height")?, self.number("depth")?];
        let (layers, levels) = (self.number("layers")?, self.number("levels")?);
        let shape = ImageShape { format: self.format()?, extent, layers, levels };
        Ok(Image { shape, data: self.data("in")? })
    }
}

impl Dump {
    pub fn read(folder: &Path) -> Result<Self> {
        let line = |text: &str| {
            let pairs = text.split(' ').filter_map(|field| field.split_once('='));
            let fields = pairs.map(|(key, value)| (key.into(), value.into())).collect();
            Line {
                kind: text.split(' ').next().unwrap_or("").into(),
                fields,
                folder: folder.into(),
            }
        };
        Ok(Self(std::fs::read_to_string(folder.join("run.txt"))?.lines().map(line).collect()))
    }

    pub fn all(&self, kind: &'static str) -> impl Iterator<Item = &Line> + Clone {
        self.0.iter().filter(move |line| line.kind == kind)
    }

    pub fn one(&self, kind: &'static str) -> Result<&Line> {
        self.all(kind).next().with_context(|| format!("the dump has no `{kind}` line"))
    }

    pub fn spec(&self) -> Result<Vec<(u32, u64)>> {
        let bits = |line: &Line| anyhow::Ok(u64::from_str_radix(&line.text("bits")?[2..], 16)?);
        self.all("spec").map(|line| Ok((line.number("id")?, bits(line)?))).collect()
    }

    pub fn resources(&self) -> Result<Resources> {
        let mut resources = Resources::default();
        if let Ok(push) = self.one("push") {
            resources.push_constants = push.data("in")?;
        }
        for line in self.all("descriptor") {
            let first = line.binding()?;
            let same = |other: &&Line| {
                ["set", "binding"].iter().all(|key| other.get(key) == line.get(key))
            };
            let distinct = self.all("descriptor").filter(same).count();
            for element in (first.element..line.number("count")?.min(256)).step_by(distinct) {
                let binding = Binding { element, ..first };
                if let Some(filter) = line.get("filter") {
                    let sampler = Sampler { linear: filter == "linear", ..Sampler::default() };
                    resources.samplers.insert(binding, sampler);
                }
                if line.get("format").is_some() {
                    resources.images.insert(binding, line.image()?);
                } else if binding != first && line.get("in").is_some() {
                    resources.aliases.insert(binding, first);
                } else if line.get("in").is_some() {
                    resources.buffers.insert(binding, line.data("in")?);
                }
            }
        }
        Ok(resources)
    }

    /// The scalars of the `input` or `output` lines.
    pub fn fields(&self, kind: &'static str) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        for line in self.all(kind) {
            let (place, first) = line.text("name")?.split_once('.').context("a name has no dot")?;
            let (first, (letter, bits)): (u32, _) =
                (first.parse()?, line.text("type")?.split_at(1));
            let ty =
                if letter == "f" { Type::float(bits.parse()?) } else { Type::uint(bits.parse()?) };
            for lane in 0..line.number("lanes")? {
                let built_in = Kind::BuiltIn.enumerants().named(place).map(|entry| entry.number());
                let slot = match (place.strip_prefix("location"), built_in) {
                    (Some(location), _) => {
                        let word = first + lane * ty.bits().div_ceil(32);
                        Slot::Location {
                            location: location.parse::<u32>()? + word / 4,
                            component: word % 4,
                        }
                    }
                    (_, Some(built_in)) => Slot::BuiltIn { built_in, index: first + lane },
                    _ => bail!("unknown built-in {place}"),
                };
                let offset = (line.number("offset")? + lane * ty.bits() / 8) as usize;
                fields.push(Field { slot, ty, offset });
            }
        }
        Ok(fields)
    }
}

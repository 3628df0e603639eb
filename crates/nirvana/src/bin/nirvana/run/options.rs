//! The options of `nirvana run`.

use super::words::{self, Word};
use anyhow::{Context, Result, anyhow, bail, ensure};
use nirvana_interp::{Addressing, Binding, Format, ImageShape, Options, Sampler};
use nirvana_ir::Op;
use std::path::PathBuf;

const EXAMPLES: &str = "\
A kernel's argument N is binding 0:N. WORDS are 32-bit numbers such as 7,-1,0xff,1.5, or @FILE for
the bytes of a file. What is not given is filled with zeros.

Examples:
  nirvana run sum.spv --buffer 0:0=1,2,3 --print 0:1=1
  nirvana run blur.spv --image 0:0=@photo.png --png blurred.png --size 640x480";

/// The most bytes of an image, and the most words to print.
const MAX_SIZE: u64 = 1 << 28;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// SPIR-V or IR text, or - for standard input
    pub input: PathBuf,
    /// The entry point, if there are several
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// The first words of a buffer or of a kernel's argument
    #[arg(long = "buffer", value_name = "SET:BINDING=WORDS", value_parser = bound(data))]
    pub buffers: Vec<(Binding, Data)>,
    /// The first words of the push constants
    #[arg(long, value_name = "WORDS", value_parser = data, allow_hyphen_values = true)]
    pub push: Option<Data>,
    /// The value of a specialization constant
    #[arg(long, value_name = "ID=VALUE", value_parser = numbered(str::parse::<Word>))]
    pub spec: Vec<(u32, Word)>,
    /// An image: @FILE.png, or FORMAT:WIDTHxHEIGHT[xDEPTH][:LAYERS[:LEVELS]][=WORDS]
    #[arg(long = "image", value_name = "SET:BINDING=IMAGE", value_parser = bound(image))]
    pub images: Vec<(Binding, ImageSource)>,
    /// A sampler: any of linear, nearest; repeat, mirror, edge, border; unnormalized; less,
    /// greater-equal, equal, not-equal
    #[arg(long = "sampler", value_name = "SET:BINDING=MODES", value_parser = bound(sampler))]
    pub samplers: Vec<(Binding, Sampler)>,
    /// The components of a vertex or fragment shader's input
    #[arg(long = "input", id = "inputs", value_name = "LOCATION=VALUES", value_parser = numbered(words::list))]
    pub inputs: Vec<(u32, Vec<Word>)>,
    /// How many workgroups
    #[arg(long, value_name = "X[,Y[,Z]]", default_value = "1", value_parser = extent)]
    pub groups: [u32; 3],
    /// The size of a kernel's workgroups, if it does not say
    #[arg(long, value_name = "X[,Y[,Z]]", default_value = "1", value_parser = extent)]
    pub local_size: [u32; 3],
    /// How many vertices or fragments
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    pub invocations: u32,
    /// Print a buffer's or image's first words on one line, or with `outputs`, a stage's outputs
    #[arg(long, value_name = "SET:BINDING=COUNT", value_parser = print)]
    pub print: Vec<Print>,
    /// Write a buffer's or image's bytes to a file, or an image to a .png
    #[arg(long, value_name = "SET:BINDING=FILE", value_parser = bound(|path| Ok(PathBuf::from(path))))]
    pub save: Vec<(Binding, PathBuf)>,
    /// Render a fragment shader's location 0 to a PNG
    #[arg(long, value_name = "FILE", conflicts_with_all = ["groups", "invocations"])]
    pub png: Option<PathBuf>,
    /// The size of that PNG
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "256x256", value_parser = size)]
    pub size: [u32; 2],
    /// A guarantee of the device
    #[arg(long, value_name = "GUARANTEE", value_delimiter = ',')]
    pub assume: Vec<Assumption>,
    /// Go on after undefined arithmetic or a load out of bounds, with poison for its result
    #[arg(long)]
    pub lenient: bool,
    /// 4, 8, 16, 32 or 64
    #[arg(long, value_name = "N", default_value_t = Options::default().subgroup_size)]
    pub subgroup_size: u32,
    /// How many instructions a workgroup may run
    #[arg(long, value_name = "N", default_value_t = Options::default().step_limit)]
    pub steps: u64,
    #[command(flatten)]
    pub simulation: super::simulate::Args,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Assumption {
    /// Out of a buffer's range, a load gives any value and a store does nothing
    RobustBufferAccess,
    /// Each descriptor covers its declared type, as it always does here
    BoundDescriptors,
}

#[derive(Clone)]
pub enum Data {
    Bytes(Vec<u8>),
    File(PathBuf),
}

#[derive(Clone)]
pub enum ImageSource {
    Png(PathBuf),
    Raw(ImageShape, Data),
}

#[derive(Clone, Copy)]
pub enum Print {
    Words(Binding, usize),
    Outputs,
}

fn number(text: &str) -> Result<u32> {
    text.trim().parse().map_err(|_| anyhow!("{text:?} is not a whole number below 2^32"))
}

fn binding(text: &str) -> Result<Binding> {
    match text.split(':').map(number).collect::<Result<Vec<_>>>()?[..] {
        [set, binding] => Ok(Binding::new(set, binding)),
        [set, binding, element] => Ok(Binding { set, binding, element }),
        _ => bail!("{text:?} is neither SET:BINDING nor SET:BINDING:ELEMENT"),
    }
}

fn pair<K, V>(
    text: &str,
    key: fn(&str) -> Result<K>,
    value: fn(&str) -> Result<V>,
) -> Result<(K, V)> {
    let (left, right) = text.split_once('=').context("there is no `=`")?;
    Ok((key(left)?, value(right)?))
}

fn bound<V>(value: fn(&str) -> Result<V>) -> impl Fn(&str) -> Result<(Binding, V)> + Clone {
    move |text| pair(text, binding, value)
}

fn numbered<V>(value: fn(&str) -> Result<V>) -> impl Fn(&str) -> Result<(u32, V)> + Clone {
    move |text| pair(text, number, value)
}

fn data(text: &str) -> Result<Data> {
    match text.strip_prefix('@') {
        Some(path) => Ok(Data::File(path.into())),
        None => words::bytes(text).map(Data::Bytes),
    }
}

fn extent(text: &str) -> Result<[u32; 3]> {
    let sides = text.split([',', 'x']).map(number).collect::<Result<Vec<_>>>()?;
    ensure!(sides.len() <= 3 && !sides.contains(&0), "give one to three numbers above 0");
    Ok(std::array::from_fn(|axis| sides.get(axis).copied().unwrap_or(1)))
}

fn size(text: &str) -> Result<[u32; 2]> {
    let [width, height, depth] = extent(text)?;
    ensure!(width.max(height) <= 4096 && depth == 1, "give two numbers up to 4096");
    Ok([width, height])
}

fn print(text: &str) -> Result<Print> {
    if text == "outputs" {
        return Ok(Print::Outputs);
    }
    let (binding, count) = pair(text, binding, number)?;
    ensure!(u64::from(count) <= MAX_SIZE / 4, "at most {} words can be printed", MAX_SIZE / 4);
    Ok(Print::Words(binding, count as usize))
}

fn image(text: &str) -> Result<ImageSource> {
    if let Some(path) = text.strip_prefix('@') {
        return Ok(ImageSource::Png(path.into()));
    }
    let (shape, contents) = text.split_once('=').unwrap_or((text, ""));
    let mut parts = shape.split(':');
    let name = parts.next().unwrap_or_default();
    let format = Format::named(name)
        .with_context(|| format!("{name:?} is not a format such as rgba8, r32f or rg16ui"))?;
    let extent = extent(parts.next().context("the format must be followed by :WIDTHxHEIGHT")?)?;
    let [layers, levels] = [parts.next(), parts.next()].map(|count| count.map_or(Ok(1), number));
    let shape = ImageShape { format, extent, layers: layers?, levels: levels? };
    ensure!(parts.next().is_none(), "nothing may follow the levels");
    ensure!(shape.levels <= 32, "an image has at most 32 levels");
    ensure!((1..=MAX_SIZE).contains(&shape.bytes()), "an image has 1 to {MAX_SIZE} bytes");
    Ok(ImageSource::Raw(shape, data(contents)?))
}

fn sampler(text: &str) -> Result<Sampler> {
    let mut sampler = Sampler::default();
    for mode in text.split(',') {
        match mode {
            "linear" | "nearest" => sampler.linear = mode == "linear",
            "repeat" => sampler.addressing = Addressing::Repeat,
            "mirror" => sampler.addressing = Addressing::Mirror,
            "edge" => sampler.addressing = Addressing::Edge,
            "border" => sampler.addressing = Addressing::Border,
            "unnormalized" => sampler.normalized = false,
            "less" => sampler.compare = Op::FLt,
            "greater-equal" => sampler.compare = Op::FGe,
            "equal" => sampler.compare = Op::FEq,
            "not-equal" => sampler.compare = Op::FNeU,
            _ => bail!("{mode:?} is not a mode of a sampler"),
        }
    }
    Ok(sampler)
}

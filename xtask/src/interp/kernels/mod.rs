//! The kernels in this folder, run by pocl from source and by `nirvana run` from SPIR-V.
//!
//! Every argument is filled with random numbers of its type: floats from -4 to 4, integers of all
//! bits. An image's name ends with its format.

use super::pocl::{Argument, Pocl};
use super::{close, float_between, noise, show};
use crate::process::{files_under, nirvana, output, project_root};
use anyhow::{Context, Result, ensure};
use nirvana_interp::{
    Buffer, Encoding, Format, Image, ImageShape, Interpreter, Options, Resources,
};
use nirvana_ir::spv::{dim, storage_class};
use nirvana_ir::{Module, Note, Type, TypeKind};
use std::path::{Path, PathBuf};
use std::process::Command;

const LOCAL: [usize; 3] = [8, 2, 1];
const GROUPS: [usize; 3] = [2, 2, 1];
/// OpenCL allows the functions that the kernels use up to 16 units in the last place, and pocl
/// fuses multiplies with adds.
const TOLERANCE: f64 = 1e-5;

#[derive(clap::Args)]
pub struct Args {
    /// Only the kernels whose names hold this
    #[arg(default_value = "")]
    filter: String,
}

/// One argument: what it starts as, and the numbers to compare afterwards.
struct Given {
    bytes: Vec<u8>,
    /// For an image, its shape and what `--image` calls that.
    image: Option<(ImageShape, String)>,
    results: Vec<(usize, Type)>,
}

pub fn run(args: Args) -> Result<()> {
    let (pocl, nirvana, folder) = (Pocl::open()?, nirvana()?, tempfile::tempdir()?);
    let (mut kernels, mut failures) = (0, 0);
    for source in files_under(&project_root().join("xtask/src/interp/kernels"), "cl")? {
        let program = pocl.build(&std::fs::read_to_string(&source)?)?;
        let forms = compile(&nirvana, &source, folder.path())?;
        let module = nirvana::load(&std::fs::read(&forms[0][0])?)?;
        for (entry, point) in module.entry_points.iter().enumerate() {
            if !point.name.contains(&args.filter) {
                continue;
            }
            let (mut arguments, given) = arguments(&module, entry)?;
            let global = std::array::from_fn(|axis| LOCAL[axis] * GROUPS[axis]);
            program.run(&point.name, &mut arguments, global, LOCAL).context(point.name.clone())?;
            let check = |[before, after]: &[PathBuf; 2]| {
                let ours = interpret(&nirvana, before, &point.name, &given, folder.path())?;
                compare(&given, &ours, &arguments)?;
                let optimised = interpret(&nirvana, after, &point.name, &given, folder.path())?;
                ensure!(
                    ours == optimised,
                    "-O changes the bits of a result of {}",
                    before.display()
                );
                Ok(())
            };
            kernels += 1;
            if let Err(error) = forms.iter().try_for_each(check) {
                println!("{}: {error:#}", point.name);
                failures += 1;
            }
        }
    }
    println!("{} of {kernels} kernels agree with pocl, before and after -O", kernels - failures);
    ensure!(failures == 0 && kernels > 0, "not every kernel agrees");
    Ok(())
}

/// The front end's plain and unoptimised output, each before and after `-O`.
fn compile(nirvana: &Path, source: &Path, folder: &Path) -> Result<Vec<[PathBuf; 2]>> {
    let form = |(name, options): (&str, &str)| {
        let mut ocloc = Command::new("ocloc");
        ocloc.args(["compile", "-device", "skl", "-spv_only", "-output_no_suffix", "-file"]);
        output(ocloc.arg(source).args(["-options", options, "-output", name]).current_dir(folder))?;
        let [before, after] = ["spv", "opt.spv"].map(|end| folder.join(format!("{name}.{end}")));
        output(Command::new(nirvana).args(["opt", "-O"]).arg(&before).arg("-o").arg(&after))?;
        Ok([before, after])
    };
    [("plain", "-w"), ("unoptimised", "-w -cl-opt-disable")].into_iter().map(form).collect()
}

fn random(key: impl std::hash::Hash, ty: Type) -> u64 {
    if ty.is_float() { float_between(-4.0, 4.0, noise(key), ty) } else { noise(key) }
}

fn random_image(name: &str, depth: u32, key: u32) -> Result<Given> {
    let name = name.rsplit('_').next().unwrap_or_default();
    let format = Format::named(name).context("an image's name must end with its format")?;
    let shape = ImageShape::plain(format, [16, 4, depth]);
    let width = format.channels().next().unwrap_or(8);
    let ty =
        if format.encoding == Encoding::Float { Type::float(width) } else { Type::uint(width) };
    let (mut data, size) = (Buffer::from(vec![0; shape.bytes() as usize]), width as usize / 8);
    let results: Vec<_> = (0..shape.bytes() as usize).step_by(size).map(|at| (at, ty)).collect();
    results.iter().for_each(|&(at, _)| data.write(at, size, random((key, at), ty).into()));
    let image = Some((shape, format!("{name}:16x4x{depth}")));
    Ok(Given { bytes: data.bytes().to_vec(), image, results })
}

fn arguments(module: &Module, entry: usize) -> Result<(Vec<Argument>, Vec<Given>)> {
    let (interpreter, mut resources) =
        (Interpreter::new(module, &Options::default())?, Resources::default());
    let contents = &|binding: Option<nirvana_interp::Binding>, at, ty| random((binding, at), ty);
    interpreter.complete(entry, &mut resources, Some(contents))?;
    let argument = |(binding, param): (nirvana_interp::Binding, _)| {
        if let Some(ty) = interpreter.image_type(param) {
            let name = module.name(module.notes_of(param), Note::WHOLE).unwrap_or_default();
            let depth = if u32::from(ty.dim) == dim::Dim3D { 4 } else { 1 };
            let given = random_image(&name, depth, binding.binding)?;
            let shape = given.image.as_ref().context("it is an image")?.0;
            return Ok((Argument::Image(Image { shape, data: given.bytes.clone().into() }), given));
        }
        let bytes =
            resources.buffers.get(&binding).map_or(Vec::new(), |data| data.bytes().to_vec());
        let mut results = Vec::new();
        let argument = match *module.types.kind(module.ty(param)) {
            TypeKind::Sampler => Argument::Sampler,
            TypeKind::Pointer { class: storage_class::Workgroup, .. } => {
                Argument::Local(bytes.len())
            }
            TypeKind::Pointer { class, .. } if class != storage_class::Function => {
                results = interpreter.buffer_fields(param, bytes.len());
                Argument::Buffer(bytes.clone())
            }
            _ => Argument::Value(bytes[..interpreter.bound_size(param) as usize].to_vec()),
        };
        Ok((argument, Given { bytes, image: None, results }))
    };
    interpreter.bindings(entry).into_iter().map(argument).collect()
}

/// The numbers that `nirvana run` leaves in each argument.
fn interpret(
    nirvana: &Path,
    module: &Path,
    name: &str,
    given: &[Given],
    folder: &Path,
) -> Result<Vec<Vec<u64>>> {
    let mut command = Command::new(nirvana);
    let list = |sides: [usize; 3]| sides.map(|side| side.to_string()).join(",");
    command.arg("run").arg(module).current_dir(folder);
    command.args(["--entry", name, "--groups", &list(GROUPS), "--local-size", &list(LOCAL)]);
    for (n, given) in given.iter().enumerate() {
        std::fs::write(folder.join(format!("argument{n}")), &given.bytes)?;
        command.arg(match &given.image {
            Some((_, shape)) => format!("--image=0:{n}={shape}=@argument{n}"),
            None => format!("--buffer=0:{n}=@argument{n}"),
        });
        command.args((!given.results.is_empty()).then(|| format!("--save=0:{n}=argument{n}")));
    }
    output(&mut command)?;
    let read = |(n, given): (usize, &Given)| {
        Ok(numbers(std::fs::read(folder.join(format!("argument{n}")))?, given))
    };
    given.iter().enumerate().map(read).collect()
}

fn numbers(bytes: Vec<u8>, given: &Given) -> Vec<u64> {
    let data = Buffer::from(bytes);
    given
        .results
        .iter()
        .filter_map(|&(at, ty)| data.read(at, ty.bits() as usize / 8).get())
        .collect()
}

fn compare(given: &[Given], ours: &[Vec<u64>], theirs: &[Argument]) -> Result<()> {
    let mut changed = false;
    for (n, ((given, ours), theirs)) in given.iter().zip(ours).zip(theirs).enumerate() {
        let bytes = match theirs {
            Argument::Buffer(bytes) => bytes,
            Argument::Image(image) => image.data.bytes(),
            _ => continue,
        };
        changed |= bytes != given.bytes;
        for ((&(at, ty), &ours), theirs) in
            given.results.iter().zip(ours).zip(numbers(bytes.to_vec(), given))
        {
            let [our, their] = [ours, theirs].map(|bits| show(bits, ty));
            let agrees = close(ours, theirs, ty, TOLERANCE, 1.0);
            ensure!(agrees, "byte {at} of argument {n} is {our}, and {their} in pocl");
        }
    }
    ensure!(changed, "it writes nothing");
    Ok(())
}

//! The OpenCL kernels of `cases`: their inputs, what pocl computes, and what our code does.

use super::{CHIPS, Chip, Selection, Tally, bytes, cached, compare, trial};
use crate::eu::peers::ocloc;
use crate::interp::pocl::{Argument, Pocl};
use crate::process::output;
use anyhow::{Result, anyhow};
use nirvana_interp::{Binding, Launch, Resources};
use nirvana_ir::Module;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const SOURCE: &str = include_str!("cases/kernels.cl");
/// Forty work-items leave a workgroup's last thread part empty at widths 16 and 32.
pub const LOCAL_SIZE: [u32; 3] = [10, 4, 1];
pub const GROUPS: [u32; 3] = [2, 2, 1];
const OUTPUT_BYTES: usize = 160 * 8 * 4;

pub fn global_size() -> [u32; 3] {
    [0, 1, 2].map(|axis| LOCAL_SIZE[axis] * GROUPS[axis])
}

/// The output, random words of which a quarter are at the edges of a range, and a number.
pub fn arguments() -> [Vec<u8>; 3] {
    let edges = [0, 1, 31, 32, 0xffff, 0x1_0000, 0x7fff_ffff, 0x8000_0000, u32::MAX];
    let mut random = fastrand::Rng::with_seed(9);
    let input = bytes((0..4096).map(|_| {
        if random.u8(..4) == 0 { edges[random.usize(..edges.len())] } else { random.u32(..) }
    }));
    [vec![0; OUTPUT_BYTES], input, bytes([13])]
}

pub fn names() -> impl Iterator<Item = &'static str> {
    let definitions =
        SOURCE.lines().filter(|line| line.starts_with("K(") || line.starts_with("SIMD("));
    definitions.filter_map(|line| Some(line.split_once("K(")?.1.split_once(')')?.0))
}

/// A folder with each kernel's output.
pub fn expected() -> Result<PathBuf> {
    cached("pocl", (SOURCE, arguments(), LOCAL_SIZE, GROUPS), run_in_pocl)
}

fn run_in_pocl(folder: &Path) -> Result<()> {
    let pocl = Pocl::open()?;
    let program = pocl.build(SOURCE)?;
    let sizes = |sizes: [u32; 3]| sizes.map(|size| size as usize);
    for name in names() {
        let [output, input, number] = arguments();
        let mut arguments =
            [Argument::Buffer(output), Argument::Buffer(input), Argument::Value(number)];
        program.run(name, &mut arguments, sizes(global_size()), sizes(LOCAL_SIZE))?;
        if let Argument::Buffer(result) = &arguments[0] {
            fs::write(folder.join(name), result)?;
        }
    }
    Ok(())
}

/// A folder with ocloc's `kernels` and `kernels.spv`, and the `tables` that `readelf` lists.
pub fn compiled_by_ocloc(chip: &Chip) -> Result<PathBuf> {
    cached("ocloc", (SOURCE, chip.name), |folder| {
        fs::write(folder.join("kernels.cl"), SOURCE)?;
        let flags = "-q -file kernels.cl --format zebin -output kernels -output_no_suffix";
        output(ocloc("compile", chip.generation).args(flags.split(' ')).current_dir(folder))?;
        let tables = output(Command::new("readelf").arg("-SWr").arg(folder.join("kernels")))?;
        Ok(fs::write(folder.join("tables"), tables)?)
    })
}

pub fn run(selection: &Selection) -> Result<()> {
    let (expected, mut tally) = (expected()?, Tally::default());
    for chip in &CHIPS {
        let module = nirvana::load(&fs::read(compiled_by_ocloc(chip)?.join("kernels.spv"))?)?;
        let is_there = |name| module.entry_points.iter().any(|entry| entry.name == name);
        for name in names().filter(|&name| is_there(name) && selection.includes(chip, name)) {
            let theirs = fs::read(expected.join(name))?;
            let at_width =
                |simd| compare(name, &simulate(selection, chip, &module, name, simd)?, &theirs);
            tally.add(chip, name, [8, 16, 32].into_iter().try_for_each(at_width));
        }
    }
    tally.finish("pocl")
}

fn simulate(
    selection: &Selection,
    chip: &Chip,
    module: &Module,
    name: &str,
    simd: u8,
) -> Result<Vec<u8>> {
    let mut options = trial::options(chip, &[]);
    (options.entry, options.simd) = (Some(name.into()), Some(simd));
    let kernel = trial::compile(module, &options)?.map_err(|why| anyhow!(why))?.remove(0);
    let mut given = Resources::default();
    given
        .buffers
        .extend((0..).zip(arguments()).map(|(at, bytes)| (Binding::new(0, at), bytes.into())));
    let launch = Launch { groups: GROUPS, local_size: LOCAL_SIZE, ..Launch::default() };
    let results = selection.launch(&kernel, &launch, &given, false)?;
    Ok(results.buffers[&Binding::new(0, 0)].bytes().to_vec())
}

//! Links each vertex shader of a corpus with the fragment shader of the same name, and checks that
//! the interpreter renders the same pixels as with each optimised alone.

use super::{close, moderate, noise, show};
use crate::process::{files_under, nirvana, output, peers, shared};
use anyhow::{Context, Result, bail, ensure};
use nirvana_interp::{Binding, Interpreter, Launch, Options, Outputs, Resources, Slot};
use nirvana_ir::spv::built_in;
use nirvana_ir::{Modes, Module, Type};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

const SIDE: u32 = 16;
/// Two triangles that cover the picture, in perspective.
const POSITIONS: [[f32; 4]; 6] = {
    let [a, b] = [[-1.0, -1.0, 0.5, 1.0], [2.0, -2.0, 1.0, 2.0]];
    let [c, d] = [[-1.5, 1.5, 0.5, 1.5], [1.0, 1.0, 0.2, 1.0]];
    [a, c, b, d, b, c]
};

#[derive(clap::Args)]
pub struct Args {
    /// The modules [default: the real shaders of the shared corpus]
    corpus: Option<PathBuf>,
    /// Only every Nth pair
    #[arg(long, default_value_t = 1)]
    every: usize,
    /// Fail unless this many pairs render the same
    #[arg(long, default_value_t = 30)]
    at_least: usize,
}

/// The size of some pairs.
#[derive(Clone, Copy, Default, PartialEq)]
struct Size {
    instructions: usize,
    bytes: usize,
    varyings: usize,
}

struct Pair {
    modules: Vec<Module>,
    size: Size,
}

impl Pair {
    fn read(paths: &[PathBuf; 2]) -> Result<Self> {
        let (mut modules, mut size) = (Vec::new(), Size::default());
        for path in paths {
            let bytes = std::fs::read(path)?;
            let module = nirvana::load(&bytes)?;
            let cfg = module.cfg();
            size.instructions +=
                cfg.blocks().iter().map(|&block| module.insts(block).count()).sum::<usize>();
            size.bytes += bytes.len();
            modules.push(module);
        }
        let outputs = Interpreter::new(&modules[0], &Options::default())?.slots(0, Modes::OUTPUT);
        size.varyings =
            outputs.iter().filter(|(slot, _)| matches!(slot, Slot::Location { .. })).count();
        Ok(Self { modules, size })
    }

    /// The vertices' built-ins and the pixels. Made-up matrices would put most triangles out of
    /// sight, so the positions are compared and then replaced.
    fn render(&self, seed: u32) -> Result<Vec<(String, Type, Option<u64>)>> {
        let contents = &|binding: Option<Binding>, at, ty| moderate(noise((seed, binding, at)), ty);
        let prepare = |module| -> Result<_> {
            let interpreter =
                Interpreter::new(module, &Options { lenient: true, ..Options::default() })?;
            let mut resources = Resources::default();
            interpreter.complete(0, &mut resources, Some(contents))?;
            Ok((interpreter, resources))
        };
        let mut results = Vec::new();
        let mut record =
            |name: String, outputs: &Outputs, slots: &[(Slot, Type)], wanted: fn(&Slot) -> bool| {
                let values = outputs.values.iter().zip(slots).filter(|(value, _)| wanted(&value.0));
                results.extend(
                    values.map(|((slot, lane), (_, ty))| {
                        (format!("{slot} of {name}"), *ty, lane.get())
                    }),
                );
            };
        let (mut shader, mut resources) = prepare(&self.modules[0])?;
        let inputs = &|index, slot, ty| {
            matches!(slot, Slot::Location { .. }).then(|| moderate(noise((seed, index, slot)), ty))
        };
        let mut vertices =
            shader.run(&Launch { invocations: 6, inputs, ..Launch::default() }, &mut resources)?;
        let slots = shader.slots(0, Modes::OUTPUT);
        for (number, (vertex, position)) in vertices.iter_mut().zip(POSITIONS).enumerate() {
            record(format!("vertex {number}"), vertex, &slots, |slot| {
                matches!(slot, Slot::BuiltIn { .. })
            });
            for (slot, lane) in &mut vertex.values {
                if let Slot::BuiltIn { built_in: built_in::Position, index } = *slot {
                    *lane = u64::from(position[index as usize].to_bits()).into();
                }
            }
        }
        let (mut shader, mut resources) = prepare(&self.modules[1])?;
        let slots = shader.slots(0, Modes::OUTPUT);
        shader.render(0, &vertices, [SIDE; 2], &mut resources, |pixel, outputs| {
            record(format!("pixel {pixel:?}"), &outputs, &slots, |_| true);
        })?;
        Ok(results)
    }
}

/// Whether any pixel was compared, and whether every bit was the same.
fn compare(alone: &Pair, linked: &Pair) -> Result<(bool, bool)> {
    let (mut has_pixels, mut exact) = (false, true);
    for seed in 0..2 {
        let Ok(before) = alone.render(seed) else { continue };
        let after = linked.render(seed).context("only the linked pair fails")?;
        ensure!(
            before.iter().map(|r| &r.0).eq(after.iter().map(|r| &r.0)),
            "other pixels are written"
        );
        for ((name, ty, before), (_, _, after)) in before.into_iter().zip(after) {
            let Some(before) = before else { continue };
            let Some(after) = after else { bail!("{name} becomes poison") };
            // A constant that is passed across can be folded, and so rounded otherwise.
            ensure!(
                close(after, before, ty, 1e-4, 0.01),
                "{name} is {}, not {}",
                show(after, ty),
                show(before, ty)
            );
            (has_pixels, exact) = (has_pixels | name.contains("pixel"), exact & (before == after));
        }
    }
    Ok((has_pixels, exact))
}

fn pairs(corpus: &Path) -> Result<Vec<[PathBuf; 2]>> {
    let partner = |vertex: PathBuf| {
        let name = vertex.to_str()?;
        let mut endings = [(".vert.spv", ".frag.spv"), (".vs.spv", ".ps.spv")].into_iter();
        let fragment = endings.find_map(|(from, to)| {
            Some(PathBuf::from(format!("{}{to}", name.strip_suffix(from)?)))
        })?;
        // A pipeline with more stages does not join these two.
        let has =
            |stage| Path::new(&name.replace(".vert.", stage)).exists() && name.contains(".vert.");
        (fragment.exists() && !has(".geom.") && !has(".tese.")).then_some([vertex, fragment])
    };
    Ok(files_under(corpus, "spv")?.into_iter().filter_map(partner).collect())
}

pub fn run(args: Args) -> Result<()> {
    let (nirvana, folder) = (nirvana()?, tempfile::tempdir()?);
    let corpus = args.corpus.unwrap_or_else(|| shared("corpus/real"));
    let (mut counts, mut totals, mut gains) =
        (BTreeMap::<&str, usize>::new(), [Size::default(); 2], 0);
    for inputs in pairs(&corpus)?.into_iter().step_by(args.every) {
        let name = inputs[0].strip_prefix(&corpus)?.display();
        let inside = |path: &PathBuf| folder.path().join(path.file_name().unwrap_or_default());
        let outputs = inputs.each_ref().map(inside);
        for (input, alone) in inputs.iter().zip(&outputs) {
            output(Command::new(&nirvana).args(["opt", "-O"]).arg(input).arg("-o").arg(alone))?;
        }
        let alone = Pair::read(&outputs)?;
        let ended = Command::new(&nirvana)
            .arg("link")
            .args(&inputs)
            .arg("--out-dir")
            .arg(folder.path())
            .output()?;
        let message = String::from_utf8_lossy(&ended.stderr);
        if message.contains("stage reads") {
            print!("{name}: {message}");
            *counts.entry("do not match").or_default() += 1;
            continue;
        }
        ensure!(ended.status.success(), "{name}: {message}");
        for linked in &outputs {
            let mut validator = Command::new(peers().join("bin/spirv-val"));
            output(
                validator.args(["--target-env", "vulkan1.3", "--scalar-block-layout"]).arg(linked),
            )?;
        }
        let linked = Pair::read(&outputs)?;
        let verdict = match compare(&alone, &linked).with_context(|| name.to_string())? {
            (false, _) => "give no pixels",
            (true, true) => "render the same bits",
            (true, false) => "render the same but for rounding",
        };
        *counts.entry(verdict).or_default() += 1;
        gains += usize::from(linked.size.instructions < alone.size.instructions);
        for (total, size) in totals.iter_mut().zip([alone.size, linked.size]) {
            total.instructions += size.instructions;
            total.bytes += size.bytes;
            total.varyings += size.varyings;
        }
    }
    counts.iter().for_each(|(verdict, count)| println!("{count} pairs {verdict}"));
    for (label, size) in ["-O alone", "linked"].iter().zip(totals) {
        let Size { instructions, bytes, varyings } = size;
        println!(
            "{label}: {instructions} instructions, {bytes} bytes, {varyings} output components"
        );
    }
    println!("{gains} pairs have fewer instructions");
    let same = counts.get("render the same bits").copied().unwrap_or(0);
    ensure!(same >= args.at_least, "fewer than {} pairs render the same", args.at_least);
    Ok(())
}

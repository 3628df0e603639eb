//! Shaders compiled by Mesa's Intel driver at each width, on the runs that `shader-diff` records.

use super::{CHIPS, Chip, Selection, Tally, bytes, cached, compare};
use crate::interp::lavapipe::dump::Dump;
use crate::process::{files_under, output, peers, shared};
use anyhow::{Context, Result, ensure};
use nirvana_eu::sim::{Dispatch, Memory};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

const SOURCE: &str = include_str!("cases/shaders.comp");
const WORKGROUP_SIZE: [u32; 3] = [40, 1, 1];
const WIDTHS: [u8; 3] = [8, 16, 32];
/// Where the driver's structure has them.
const GROUP_COUNT_OFFSET: usize = 596;
const THREAD_INDEX_OFFSET: usize = 612;

/// Each shader's name and whole text.
fn shaders() -> impl Iterator<Item = (&'static str, String)> {
    let mut parts = SOURCE.split("\n//// ");
    let common = parts.next().unwrap_or_default();
    parts
        .filter_map(|part| part.split_once('\n'))
        .map(move |(name, body)| (name, format!("{common}\n{body}\n")))
}

pub fn run(selection: &Selection) -> Result<()> {
    let folder = cached("mesa", SOURCE, prepare)?;
    let mut tally = Tally::default();
    for chip in &CHIPS {
        for (name, _) in shaders().filter(|(name, _)| selection.includes(chip, name)) {
            tally.add(chip, name, check(selection, chip, &folder, name));
        }
    }
    tally.finish("lavapipe")
}

fn prepare(folder: &Path) -> Result<()> {
    let command = |program| {
        let mut command = Command::new(program);
        command.current_dir(folder);
        command
    };
    fs::create_dir(folder.join("modules"))?;
    for (name, text) in shaders() {
        fs::write(folder.join("shader.comp"), text)?;
        let flags = [
            "-V",
            "--target-env",
            "vulkan1.2",
            "shader.comp",
            "-o",
            &format!("modules/{name}.spv"),
        ];
        output(command(peers().join("bin/glslang")).args(flags)).context(name)?;
    }
    output(
        command(shared("tools/shader-diff"))
            .args("--seeds 2 --dump runs --dirs modules modules".split(' ')),
    )?;
    for (chip, width) in CHIPS.iter().flat_map(|chip| WIDTHS.map(|width| (chip.name, width))) {
        let flags = ["-d", chip, "--dump", &format!("{chip}-{width}"), "modules"];
        // A shader that does not fit this width is simply missing from it.
        command(shared("tools/intel-peer"))
            .args(flags)
            .env("INTEL_SIMD_DEBUG", format!("cs{width}"))
            .output()?;
    }
    Ok(())
}

fn check(selection: &Selection, chip: &Chip, folder: &Path, name: &str) -> Result<()> {
    let runs = files_under(&folder.join(format!("runs/{name}.spv/a")), "txt")?;
    let mut compiled = false;
    for width in WIDTHS {
        let file =
            |extension: &str| folder.join(format!("{}-{width}/{name}.{extension}", chip.name));
        let Ok(code) = fs::read(file(&format!("simd{width}.bin"))) else { continue };
        let shader = Shader {
            name,
            width,
            code,
            nir: fs::read_to_string(file("nir"))?,
            push: fs::read_to_string(file("push"))?,
        };
        for run in &runs {
            let dump = Dump::read(run.parent().context("a run has no folder")?)?;
            shader.replay(selection, chip, &dump).with_context(|| format!("SIMD{width}"))?;
        }
        compiled = true;
    }
    ensure!(compiled, "Mesa compiled it at no width");
    Ok(())
}

struct Shader<'a> {
    name: &'a str,
    width: u8,
    code: Vec<u8>,
    nir: String,
    push: String,
}

/// The number that follows `key`.
fn number_after(text: &str, key: &str) -> Option<u32> {
    text.split_once(key)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

impl Shader<'_> {
    /// The binding table index of each binding of set 0.
    fn surfaces(&self) -> BTreeMap<u32, u8> {
        let surface = |line: &str| {
            let second = line.split_once("@resource_intel")?.1.split(", ").nth(1)?;
            let index =
                u8::from_str_radix(second.split_once("(0x")?.1.strip_suffix(')')?, 16).ok()?;
            Some((number_after(line, "binding=")?, index))
        };
        self.nir.lines().filter_map(surface).collect()
    }

    fn replay(&self, selection: &Selection, chip: &Chip, dump: &Dump) -> Result<()> {
        let (mut memory, surfaces, mut outputs) = (Memory::default(), self.surfaces(), Vec::new());
        for line in dump.all("descriptor") {
            let buffer = memory.allocate(line.data("in")?.bytes().to_vec());
            if let Some(&surface) = surfaces.get(&line.number("binding")?) {
                memory.bind(surface, buffer);
            }
            if line.get("out").is_some() {
                outputs.push((buffer, line.data("out")?));
            }
        }
        let line = dump.one("dispatch")?;
        let groups = [line.number("x")?, line.number("y")?, line.number("z")?];
        let shared_bytes = number_after(&self.nir, "shared_size: ").unwrap_or(0);
        // The dump does not say how much the spills take.
        let mut dispatch = Dispatch {
            groups,
            shared_bytes,
            scratch_bytes: 32 << 10,
            ..Dispatch::new(self.width, WORKGROUP_SIZE)
        };
        // Every shader here reads the push constant at 0, so the window starts there.
        let mut window = dump.one("push")?.data("in")?.bytes().to_vec();
        window
            .resize(number_after(&self.push, "RANGE0 (").context("nothing is pushed")? as usize, 0);
        window[GROUP_COUNT_OFFSET..][..12].copy_from_slice(&bytes(groups));
        for thread in 0..dispatch.threads() {
            window[THREAD_INDEX_OFFSET..][..4].copy_from_slice(&thread.to_le_bytes());
            dispatch.payloads.push(window.clone());
        }
        selection.simulate(chip, &self.code, &dispatch, &mut memory)?;
        ensure!(!outputs.is_empty(), "lavapipe wrote nothing");
        outputs.iter().try_for_each(|(buffer, theirs)| {
            compare(self.name, memory.bytes(*buffer), theirs.bytes())
        })
    }
}

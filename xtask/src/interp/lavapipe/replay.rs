//! Runs a dump's inputs in the interpreter, and pairs each result with lavapipe's.

use super::device::Disturbance;
use super::dump::{Dump, Field};
use anyhow::{Context, Result, ensure};
use nirvana_interp::{
    Binding, Buffer, Encoding, Interpreter, Launch, Options, Outputs, Resources, Slot,
};
use nirvana_ir::spv::built_in;
use nirvana_ir::{Modes, Module, Number, Scalar, Type};

/// For a workgroup or subgroup. The few shaders that need more would take most of the time.
const STEP_LIMIT: u64 = 1_000_000;
/// What `shader-diff` leaves in an output that was never written, and in untouched depth.
const UNWRITTEN: u64 = 0xc640_e6b7;
const CLEAR_DEPTH: f32 = 0.987_654_3;

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Memory(Binding, usize),
    /// Of a vertex or a pixel.
    Output(usize, Slot),
    Survives(usize),
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Memory(binding, offset) => write!(f, "byte {offset} of {binding}"),
            Self::Output(index, slot) => write!(f, "{slot} of vertex or pixel {index}"),
            Self::Survives(pixel) => write!(f, "whether pixel {pixel} survives"),
        }
    }
}

/// One result. Every replay of a dump gives the same places in the same order.
pub struct Pair {
    pub place: Place,
    pub ty: Type,
    /// None if it is poison.
    pub ours: Option<u64>,
    pub theirs: u64,
    /// Lavapipe wrote something other than zero.
    pub telling: bool,
    /// How far apart the two may be as integers, for a normalised texel.
    pub slack: u64,
}

pub fn number(data: &Buffer, offset: usize, ty: Type) -> Option<u64> {
    data.read(offset, ty.bits() as usize / 8).get()
}

pub fn replay(module: &Module, dump: &Dump, disturbance: Disturbance) -> Result<Vec<Pair>> {
    let options = Options {
        spec: dump.spec()?,
        lenient: true,
        robust_buffer_access: true,
        step_limit: STEP_LIMIT,
        device: disturbance.device(),
        ..Options::default()
    };

    let mut interpreter = Interpreter::new(module, &options)?;
    let (name, stage) = (dump.one("entry")?.text("name")?, dump.one("entry")?.text("stage")?);
    let model =
        ["Vertex", "", "", "", "Fragment", "Compute"].iter().position(|&known| known == stage);
    let is_entry =
        |entry: &nirvana_ir::EntryPoint| entry.name == name && Some(entry.model as usize) == model;
    let entry = module.entry_points.iter().position(is_entry).context("no such entry point")?;
    let mut resources = dump.resources()?;
    for (binding, declared) in interpreter.bindings(entry) {
        if let Some(data) = resources.buffers.get_mut(&binding) {
            disturbance.apply(data, interpreter.buffer_fields(declared, data.bytes().len()));
        }
    }
    let mut pairs = Vec::new();
    if let Ok(dispatch) = dump.one("dispatch") {
        let groups = [dispatch.number("x")?, dispatch.number("y")?, dispatch.number("z")?];
        interpreter.run(&Launch { entry, groups, ..Launch::default() }, &mut resources)?;
    } else {
        let vertices = vertices(dump, disturbance)?;
        let draw = Draw { entry, dump, vertices: &vertices };
        let shade = if stage == "Vertex" { shade_vertices } else { shade_fragments };
        pairs = shade(&mut interpreter, draw, &mut resources)?;
    }
    pair_memory(&interpreter, entry, dump, &resources, &mut pairs)?;
    Ok(pairs)
}

fn vertices(dump: &Dump, disturbance: Disturbance) -> Result<Vec<Outputs>> {
    let (draw, fields) = (dump.one("draw")?, dump.fields("input")?);
    let (mut data, stride) = (draw.data("in")?, draw.number("stride")? as usize);
    let vertex = |index: usize| {
        let varying = fields.iter().filter(|field| matches!(field.slot, Slot::Location { .. }));
        disturbance
            .apply(&mut data, varying.map(|field| (index * stride + field.offset, field.ty)));
        let value =
            |f: &Field| (f.slot, data.read(index * stride + f.offset, f.ty.bits() as usize / 8));
        let mut values: Vec<_> = fields.iter().map(value).collect();
        values.sort_by_key(|value| value.0);
        Outputs { values, discarded: false }
    };
    Ok((0..draw.number("vertices")? as usize).map(vertex).collect())
}

/// A 32-bit attribute or colour as another width, or the reverse.
fn resized(bits: u64, from: u32, to: Type) -> u64 {
    let number = Scalar::new(bits, from);
    match to {
        _ if to.is_float() => number.float_to_float(to.bits()),
        _ if to.is_signed() => number.sext(to.bits()),
        _ => number.zext(to.bits()),
    }
    .bits()
}

fn output_pair(index: usize, slot: Slot, ty: Type, ours: Option<u64>, theirs: u64) -> Pair {
    let telling = theirs != 0 && theirs != UNWRITTEN;
    Pair { place: Place::Output(index, slot), ty, ours, theirs, telling, slack: 0 }
}

struct Draw<'d> {
    entry: usize,
    dump: &'d Dump,
    vertices: &'d [Outputs],
}

fn shade_vertices(
    interpreter: &mut Interpreter,
    Draw { entry, dump, vertices }: Draw,
    resources: &mut Resources,
) -> Result<Vec<Pair>> {
    let inputs = &|index: usize, slot, ty| match slot {
        Slot::BuiltIn { built_in: built_in::VertexIndex, .. } => {
            Some((index % vertices.len()) as u64)
        }
        Slot::BuiltIn { built_in: built_in::InstanceIndex, .. } => {
            Some((index / vertices.len()) as u64)
        }
        _ => Some(resized(vertices[index % vertices.len()].get(slot)?.get()?, 32, ty)),
    };
    let invocations = vertices.len() * dump.one("draw")?.number("instances")? as usize;
    let outputs =
        interpreter.run(&Launch { entry, invocations, inputs, ..Launch::default() }, resources)?;
    let (capture, fields) = (dump.one("capture")?, dump.fields("output")?);
    let (data, stride, mut pairs) =
        (capture.data("out")?, capture.number("stride")? as usize, Vec::new());
    for (index, outputs) in outputs.iter().enumerate() {
        for &Field { slot, ty, offset } in &fields {
            let ours = outputs.get(slot).with_context(|| format!("no output at {slot}"))?.get();
            let theirs = number(&data, index * stride + offset, ty).unwrap_or(0);
            pairs.push(output_pair(index, slot, ty, ours, theirs));
        }
    }
    Ok(pairs)
}

fn shade_fragments(
    interpreter: &mut Interpreter,
    Draw { entry, dump, vertices }: Draw,
    resources: &mut Resources,
) -> Result<Vec<Pair>> {
    ensure!(dump.one("draw")?.text("topology")? == "triangles", "points are not rasterised");
    let side = dump.one("target")?.number("width")?;
    let mut pixels: Vec<Option<Outputs>> = vec![None; (side * side) as usize];
    let write = |[x, y]: [u32; 2], outputs| pixels[(y * side + x) as usize] = Some(outputs);
    interpreter.render(entry, vertices, [side; 2], resources, write)?;
    let (slots, mut pairs) = (interpreter.slots(entry, Modes::OUTPUT), Vec::new());

    for target in dump.all("target") {
        let (name, data) = (target.text("name")?, target.data("out")?);
        for (pixel, outputs) in pixels.iter().enumerate() {
            for &(slot, ty) in &slots {
                let word = match slot {
                    Slot::Location { location, component }
                        if name == format!("location{location}") =>
                    {
                        4 * pixel + component as usize
                    }
                    Slot::BuiltIn { built_in: built_in::FragDepth, .. } if name == "depth" => pixel,
                    _ => continue,
                };
                let theirs = number(&data, 4 * word, Type::U32).unwrap_or(0);
                let clamped =
                    |bits: u64| f32::from_bits(bits as u32).clamp(0.0, 1.0).to_bits().into();
                let ours = outputs
                    .as_ref()
                    .and_then(|outputs| outputs.get(slot)?.get())
                    .map(|bits| if name == "depth" { clamped(bits) } else { bits });
                pairs.push(output_pair(pixel, slot, ty, ours, resized(theirs, 32, ty)));
            }
            // What the sample mask leaves out is not modelled.
            let masks = slots.iter().any(|(slot, _)| slot.group() == "SampleMask");
            if name == "depth" && !masks {
                let theirs = (number(&data, 4 * pixel, Type::F32)
                    != Some(CLEAR_DEPTH.to_bits().into()))
                .into();
                let (place, ours) = (Place::Survives(pixel), Some(outputs.is_some().into()));
                pairs.push(Pair { place, ty: Type::BOOL, ours, theirs, telling: false, slack: 0 });
            }
        }
    }
    Ok(pairs)
}

fn pair_memory(
    interpreter: &Interpreter,
    entry: usize,
    dump: &Dump,
    resources: &Resources,
    pairs: &mut Vec<Pair>,
) -> Result<()> {
    for line in dump.all("descriptor").filter(|line| line.get("out").is_some()) {
        let (binding, before, after) = (line.binding()?, line.data("in")?, line.data("out")?);
        let (size, mut slack) = (before.bytes().len(), 0);
        let (data, fields) = if let Some(image) = resources.images.get(&binding) {
            let format = image.shape.format;
            let width = format.channels().next().filter(|width| width % 8 == 0);
            let is_float = format.encoding == Encoding::Float;
            let ty = width.map_or(Type::U32, if is_float { Type::float } else { Type::uint });
            slack = u64::from(!is_float && !format.is_integer());
            (&image.data, (0..size).step_by(ty.bits() as usize / 8).map(|at| (at, ty)).collect())
        } else {
            let mut declared = interpreter.bindings(entry).into_iter();
            let declared = declared.find(|known| known.0 == Binding { element: 0, ..binding });
            let fields = interpreter.buffer_fields(declared.context("no such buffer")?.1, size);
            (&resources.buffers[&binding], fields)
        };
        for (at, ty) in fields {
            let (ours, theirs) = (number(data, at, ty), number(&after, at, ty).unwrap_or(0));
            let telling = theirs != 0 && Some(theirs) != number(&before, at, ty);
            pairs.push(Pair {
                place: Place::Memory(binding, at),
                ty,
                ours,
                theirs,
                telling,
                slack,
            });
        }
    }
    Ok(())
}

//! The order of the steps, and the choice of a width.

use crate::allocate::allocate;
use crate::kernel::{Kernel, Stats};
use crate::prepare::{self, Prepared};
use crate::{coalesce, dead_code, fusion, legalize, schedule, select};
use nirvana_eu::{Generation, Opcode, swsb};
use nirvana_ir::spv::execution_model;
use nirvana_ir::{Module, Value};
use nirvana_passes::Error;
use nirvana_passes::edit::SpecValue;

#[derive(Clone, Debug)]
pub struct Options {
    /// Gen9, Gen11 or Gen12.
    pub generation: Generation,
    /// 8, 16 or 32. Otherwise it is 16 if that needs no spills, and else 8, or the least width
    /// at which a workgroup fits.
    pub simd: Option<u8>,
    /// Compiles only the entry point of this name.
    pub entry: Option<String>,
    pub spec: Vec<(u32, SpecValue)>,
    pub exact_float: bool,
}

impl Options {
    pub fn new(generation: Generation) -> Self {
        Self { generation, simd: None, entry: None, spec: Vec::new(), exact_float: false }
    }
}

pub fn refuse<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::at(Value::NONE, message))
}

/// One kernel for each compute entry point.
pub fn compile(module: &Module, options: &Options) -> Result<Vec<Kernel>, Error> {
    let named = |name: &String| options.entry.as_ref().is_none_or(|entry| entry == name);
    let entries: Vec<_> = module.entry_points.iter().filter(|entry| named(&entry.name)).collect();
    let Some(first) = entries.first() else {
        let names: Vec<_> = module.entry_points.iter().map(|entry| &entry.name).collect();
        return refuse(format!("there is no such entry point; the module has {names:?}"));
    };
    let is_compute = |model| matches!(model, execution_model::GLCompute | execution_model::Kernel);
    if !entries.iter().any(|entry| is_compute(entry.model)) {
        let stages =
            ["vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment"];
        let stage = stages.get(first.model as usize).unwrap_or(&"mesh, task or ray tracing");
        return refuse(format!(
            "`{}` is a {stage} shader; only compute shaders and kernels compile",
            first.name
        ));
    }
    let mut module = module.clone();
    module.entry_points.retain(|entry| named(&entry.name) && is_compute(entry.model));
    let prepared = prepare::prepare(module, options)?;
    (0..prepared.module.entry_points.len())
        .map(|entry| compile_entry(&prepared, entry, options))
        .collect()
}

/// The widths to try, of which only the last may spill.
fn widths(workgroup_size: Option<[u32; 3]>, options: &Options) -> Result<Vec<u8>, Error> {
    // Without a size, allow for the 256 invocations that OpenCL devices commonly offer.
    let invocations =
        workgroup_size.map_or(256, |size| size.iter().fold(1u32, |all, &n| all.saturating_mul(n)));
    let most_threads = if options.generation == Generation::Gen12 { 64 } else { 56 };
    let fits = |simd: &u8| invocations.div_ceil((*simd).into()) <= most_threads;
    let widths: Vec<u8> = match options.simd {
        Some(simd @ (8 | 16 | 32)) => vec![simd],
        Some(simd) => return refuse(format!("a thread has 8, 16 or 32 lanes, not {simd}")),
        None if invocations <= 8 => vec![8],
        None if fits(&16) => vec![16, 8],
        None => vec![32],
    };
    match widths.into_iter().filter(fits).collect::<Vec<_>>() {
        none if none.is_empty() => {
            refuse(format!("a workgroup of {invocations} needs more than {most_threads} threads"))
        }
        widths => Ok(widths),
    }
}

fn compile_entry(prepared: &Prepared, entry: usize, options: &Options) -> Result<Kernel, Error> {
    let generation = options.generation;
    let required = prepared.required_simd(entry).or(options.simd);
    let widths =
        widths(prepared.workgroup_sizes[entry], &Options { simd: required, ..options.clone() })?;
    for &simd in &widths {
        let (mut function, mut kernel) = select::select(prepared, entry, generation, simd)?;
        dead_code::remove(&mut function);
        coalesce::coalesce(&mut function);
        fusion::guard(&mut function);
        legalize::legalize(&mut function)?;
        schedule::schedule(&mut function);
        let Some(allocation) = allocate(&mut function, Some(&simd) == widths.last()) else {
            continue;
        };

        let mut program = function.program;
        drop(function.items);
        if generation == Generation::Gen12 {
            swsb::annotate(&mut program);
        }
        program.compact(generation);
        kernel.code = program
            .encode(generation)
            .or_else(|error| refuse(format!("internal error: {error}")))?;
        kernel.scratch_bytes = function.scratch_bytes;
        let count = |counts: fn(Opcode) -> bool| {
            program.instructions.iter().filter(|i| counts(i.opcode)).count() as u32
        };
        kernel.stats = Stats {
            instructions: count(|opcode| {
                !matches!(
                    opcode,
                    Opcode::Nop | Opcode::SyncNop | Opcode::SyncAllRead | Opcode::SyncAllWrite
                )
            }),
            sends: count(Opcode::is_send) - allocation.spills - allocation.fills,
            registers: allocation.registers,
            spills: allocation.spills,
            fills: allocation.fills,
        };
        return Ok(kernel);
    }
    refuse("the program does not fit the registers and scratch space of a thread")
}

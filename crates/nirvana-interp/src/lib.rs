//! The reference interpreter of nirvana's IR.
//!
//! Arithmetic takes its meaning from the opcode table. This crate adds memory, control flow, and
//! whatever needs several invocations. Undefined behaviour is an [`Error`]; poison travels with
//! each [`Lane`] and byte, and names the instruction that made it. `docs/run.md` is the manual.
//!
//! The module must pass the verifier.

mod device;
mod error;
mod execute;
mod image;
mod interface;
mod lane;
mod launch;
mod layout;
mod memory;
mod order;
mod prepare;
mod raster;
mod resources;

pub use device::Device;
pub use error::{Error, ErrorKind, Result, describe};
pub use image::{Addressing, Encoding, Format, Image, ImageShape, Sampler};
pub use interface::{Outputs, Slot};
pub use lane::Lane;
pub use launch::{Contents, Inputs, Launch};
pub use resources::{Binding, Buffer, Resources};

use nirvana_ir::analysis::{Cfg, Loops};
use nirvana_ir::{Func, Module, Scalar, Table, Value};
use std::sync::Arc;

/// What holds for every run of an [`Interpreter`].
#[derive(Clone, Debug)]
pub struct Options {
    /// The bits of specialization constants, by id.
    pub spec: Vec<(u32, u64)>,
    /// Out of a bound buffer's range, a load gives any value and a store does nothing.
    pub robust_buffer_access: bool,
    /// Undefined arithmetic and loads out of bounds give poison, and do not end the run.
    pub lenient: bool,
    /// How many instructions the invocations of one workgroup or subgroup may run between them.
    pub step_limit: u64,
    /// A power of two from 4 to 64.
    pub subgroup_size: u32,
    pub device: Device,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            spec: Vec::new(),
            robust_buffer_access: false,
            lenient: false,
            step_limit: 50_000_000,
            subgroup_size: 8,
            device: Device::default(),
        }
    }
}

/// A module made ready to run, any number of times.
pub struct Interpreter<'m> {
    module: &'m Module,
    options: Options,
    cfg: Arc<Cfg>,
    /// Only for a kernel, whose blocks do not say where invocations meet again.
    loops: Option<Arc<Loops>>,
    earliest: nirvana_ir::Table<nirvana_ir::Block, u32>,
    layouts: layout::Layouts,
    homes: Table<Value, prepare::Home>,
    /// The lanes of the constants, and then those of each running invocation's values.
    lanes: Vec<Lane>,
    constant_lanes: usize,
    invocation_lanes: usize,
    memory: memory::Memory,
    /// Each parameter that is passed by value behind a pointer, and the address of its copy.
    copies: Vec<(Value, u64)>,
    descriptors: image::Descriptors,
    /// The pixel of the fragment in each seat.
    pixels: Vec<[i64; 2]>,
    has_barriers: bool,
    steps_left: u64,
    scratch: Vec<Lane>,
    numbers: [Vec<Scalar>; 2],
}

/// Calls a function once. The arguments and the result are flattened to their scalars, and a
/// scalar of the result is `None` if it is poison. [`Interpreter::call`] is quicker for many calls.
pub fn call(module: &Module, func: Func, args: &[u64]) -> Result<Vec<Option<u64>>> {
    let mut interpreter = Interpreter::new(module, &Options::default())?;
    Ok(interpreter.call(func, args)?.iter().map(|lane| lane.get()).collect())
}

/// Runs the first entry point once, changing the resources in place.
pub fn run(
    module: &Module,
    options: &Options,
    launch: &Launch,
    resources: &mut Resources,
) -> Result<Vec<Outputs>> {
    Interpreter::new(module, options)?.run(launch, resources)
}

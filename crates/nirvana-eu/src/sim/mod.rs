//! A functional simulator of compute threads. `docs/simulator.md` says what it models.
//!
//! ```
//! use nirvana_eu::sim::{Dispatch, Memory, Options, Simulator};
//! use nirvana_eu::{Generation, text};
//!
//! // Each lane stores its number in surface 0.
//! let source = "
//!     mov (8|M0) r2.0<1>:ud r1.0<8;8,1>:uw
//!     shl (8|M0) r3.0<1>:ud r1.0<8;8,1>:uw 2:uw
//!     sends (8|M0) null r3 r2 0x4C 0x02026E00
//!     (W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud
//!     (W) send (8|M0) null r127 0x27 0x02000010 {EOT}";
//! let code = text::assemble(Generation::Gen9, source).unwrap();
//!
//! let mut memory = Memory::default();
//! let buffer = memory.allocate(vec![0; 12]);
//! memory.bind(0, buffer);
//! let mut dispatch = Dispatch::new(8, [3, 1, 1]);
//! dispatch.payloads = vec![dispatch.local_ids(0)];
//!
//! let simulator = Simulator::new(Generation::Gen9, &code).unwrap();
//! simulator.run(&dispatch, &mut memory, Options::default()).unwrap();
//! assert_eq!(memory.bytes(buffer), [0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0]);
//! ```

mod arithmetic;
mod branch;
mod dispatch;
mod execute;
mod fault;
mod float;
mod memory;
mod message;
mod registers;
mod thread;
mod value;
mod workgroup;

pub use dispatch::Dispatch;
pub use fault::{Cause, Fault, Origin, Site};
pub use memory::{Allocation, Memory};

use crate::binary::DecodeError;
use crate::isa::{Generation, Program};
use crate::swsb::{Access, Doubt};

/// How a run is watched.
pub struct Options<'a> {
    /// How many instructions the threads of one workgroup may run between them.
    pub step_limit: u64,
    /// Lets what was read from an unwritten register be stored or steer a branch.
    pub allow_unwritten: bool,
    /// Takes it that Gen12's in-order pipeline empties during a jump, as Intel's compiler does.
    pub jumps_drain: bool,
    /// Runs threads in pairs, as Gen12 does: each passes, with no channel enabled, through the code
    /// that only the other needs.
    pub fused: bool,
    /// Is given a line for each instruction that runs, with what it wrote.
    pub trace: Option<&'a mut dyn FnMut(&str)>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            step_limit: 50_000_000,
            allow_unwritten: false,
            jumps_drain: false,
            fused: false,
            trace: None,
        }
    }
}

/// A program made ready to run, any number of times.
pub struct Simulator {
    generation: Generation,
    program: Program,
    offsets: Vec<u32>,
    /// On Gen12, what each instruction touches as far as that is known before it runs.
    accesses: Vec<Access>,
}

impl Simulator {
    /// Takes raw code, so that what runs is what the hardware would be given.
    pub fn new(generation: Generation, code: &[u8]) -> Result<Self, DecodeError> {
        let program = Program::decode(generation, code)?;
        let tracked = program.instructions.iter().filter(|_| generation == Generation::Gen12);
        let accesses = tracked.map(|instruction| Access::of(instruction, Doubt::Least)).collect();
        Ok(Self { generation, offsets: program.offsets(), program, accesses })
    }

    /// Runs the workgroups one after another, and returns how many instructions that took.
    pub fn run(
        &self,
        dispatch: &Dispatch,
        memory: &mut Memory,
        mut options: Options,
    ) -> Result<u64, Fault> {
        dispatch.check().map_err(|cause| Fault { cause, place: None })?;
        let [width, height, depth] = dispatch.groups;
        let mut steps = 0;
        for z in 0..depth {
            for y in 0..height {
                for x in 0..width {
                    steps += workgroup::run(self, dispatch, [x, y, z], memory, &mut options)?;
                }
            }
        }
        Ok(steps)
    }
}

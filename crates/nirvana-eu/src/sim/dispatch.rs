//! What a driver tells the hardware in order to start a compute program.

use super::Cause;
use crate::isa::{GENERAL_REGISTERS, REGISTER_BYTES};

const MAX_THREADS: u64 = 128;
const MAX_SHARED_BYTES: u32 = 64 << 10;
const MAX_SCRATCH_BYTES: u32 = 2 << 20;

#[derive(Clone, Debug)]
pub struct Dispatch {
    /// The lanes of a thread: 8, 16 or 32.
    pub simd: u8,
    pub workgroup_size: [u32; 3],
    pub groups: [u32; 3],
    pub shared_bytes: u32,
    /// For each thread.
    pub scratch_bytes: u32,
    /// For each thread of a workgroup, what its registers hold from r1 on.
    pub payloads: Vec<Vec<u8>>,
}

impl Dispatch {
    /// One workgroup, with no memory of its own and nothing but r0.
    pub fn new(simd: u8, workgroup_size: [u32; 3]) -> Self {
        Self {
            simd,
            workgroup_size,
            groups: [1; 3],
            shared_bytes: 0,
            scratch_bytes: 0,
            payloads: Vec::new(),
        }
    }

    fn invocations(&self) -> u64 {
        self.workgroup_size
            .iter()
            .fold(1, |product: u64, &size| product.saturating_mul(size.into()))
    }

    /// The threads of a workgroup. A count that no hardware has is cut to one too many.
    pub fn threads(&self) -> u32 {
        self.invocations().div_ceil(self.simd.max(1).into()).min(MAX_THREADS + 1) as u32
    }

    /// A thread's local ids as Intel's OpenCL runtime lays them out: 16 bits a lane, all x, then
    /// y, then z, each in whole registers.
    pub fn local_ids(&self, thread: u32) -> Vec<u8> {
        let simd = u32::from(self.simd);
        let mut bytes = Vec::new();
        let mut below = 1u32;
        for size in self.workgroup_size.map(|size| size.max(1)) {
            let ids = (0..simd).map(|lane| ((thread * simd + lane) / below % size) as u16);
            bytes.extend(ids.flat_map(u16::to_le_bytes));
            bytes.resize(bytes.len().next_multiple_of(REGISTER_BYTES as usize), 0);
            below = below.saturating_mul(size);
        }
        bytes
    }

    /// The lanes of a thread that have an invocation.
    pub(super) fn mask(&self, thread: u32) -> u32 {
        let simd = u64::from(self.simd);
        ((1u64 << simd.min(self.invocations() - u64::from(thread) * simd)) - 1) as u32
    }

    pub(super) fn check(&self) -> Result<(), Cause> {
        let room = ((GENERAL_REGISTERS - 1) * REGISTER_BYTES) as usize;
        let problem = if !matches!(self.simd, 8 | 16 | 32) {
            format!("a thread has 8, 16 or 32 lanes, not {}", self.simd)
        } else if !(1..=MAX_THREADS).contains(&self.threads().into()) {
            format!("a workgroup has from 1 to {MAX_THREADS} threads")
        } else if self.shared_bytes > MAX_SHARED_BYTES {
            format!("a workgroup has at most {MAX_SHARED_BYTES} bytes of shared memory")
        } else if self.scratch_bytes > MAX_SCRATCH_BYTES {
            format!("a thread has at most {MAX_SCRATCH_BYTES} bytes of scratch")
        } else if self.payloads.iter().any(|payload| payload.len() > room) {
            "a payload does not fit the registers".to_owned()
        } else {
            return Ok(());
        };
        Err(Cause::Dispatch(problem))
    }
}

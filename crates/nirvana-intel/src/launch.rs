//! Runs a compiled kernel in the simulator, as a driver would on a GPU.

use crate::kernel::{ArgumentKind, Kernel, Surface};
use nirvana_eu::Generation;
use nirvana_eu::binary::DecodeError;
use nirvana_eu::sim::{Allocation, Dispatch, Fault, Memory, Options, Simulator};
use nirvana_interp::{Binding, Launch, Resources};
use std::collections::BTreeMap;

/// Enough for any type that a pointer to shared memory can point to.
const SHARED_ALIGNMENT: u32 = 128;

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("nothing is given for binding {0}")]
    Missing(Binding),
    #[error(transparent)]
    Undecodable(#[from] DecodeError),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// The interpreter's resources, copied into the simulator's memory.
struct Bound<'a> {
    resources: &'a Resources,
    memory: Memory,
    buffers: BTreeMap<Binding, Allocation>,
    surfaces: Vec<Allocation>,
}

/// Changes the buffers in place, and returns how many instructions ran. `address` may choose where
/// a buffer lies, for programs that are given its address as data.
pub fn simulate(
    kernel: &Kernel,
    launch: &Launch,
    resources: &mut Resources,
    address: &dyn Fn(&Resources, Binding) -> Option<u64>,
    options: Options,
) -> Result<u64, LaunchError> {
    let mut bound = Bound {
        resources,
        memory: Memory::default(),
        buffers: BTreeMap::new(),
        surfaces: Vec::new(),
    };
    for (&binding, buffer) in &resources.buffers {
        let bytes = buffer.bytes().to_vec();
        let allocation = match address(resources, binding) {
            Some(address) => bound.memory.allocate_at(address, bytes),
            None => allocate(&mut bound.memory, kernel, bytes),
        };
        bound.buffers.insert(binding, allocation);
    }
    bound.bind(kernel);
    let mut dispatch = Dispatch {
        groups: launch.groups,
        shared_bytes: kernel.shared_bytes,
        scratch_bytes: kernel.scratch_bytes,
        ..Dispatch::new(kernel.simd, kernel.workgroup_size.unwrap_or(launch.local_size))
    };
    let arguments = bound.arguments(kernel, &mut dispatch)?;
    dispatch.payloads = (0..dispatch.threads())
        .map(|thread| [&dispatch.local_ids(thread)[..], &arguments].concat())
        .collect();
    let Bound { mut memory, buffers, .. } = bound;
    let options = Options { fused: kernel.generation == Generation::Gen12, ..options };
    let steps =
        Simulator::new(kernel.generation, &kernel.code)?.run(&dispatch, &mut memory, options)?;
    for (binding, allocation) in buffers {
        resources.buffers.insert(binding, memory.bytes(allocation).to_vec().into());
    }
    Ok(steps)
}

fn allocate(memory: &mut Memory, kernel: &Kernel, bytes: Vec<u8>) -> Allocation {
    if kernel.address_bytes == 4 { memory.allocate_near(bytes) } else { memory.allocate(bytes) }
}

impl Bound<'_> {
    fn buffer(&self, binding: Binding) -> Result<Allocation, LaunchError> {
        let target = self.resources.aliases.get(&binding).unwrap_or(&binding);
        self.buffers.get(target).copied().ok_or(LaunchError::Missing(binding))
    }

    /// A descriptor that is not given is empty, since an array of them need not be full.
    fn bind(&mut self, kernel: &Kernel) {
        for (index, &surface) in (0..=u8::MAX).zip(&kernel.surfaces) {
            let allocation = match surface {
                Surface::Binding { set, binding, element } => self
                    .buffer(Binding { set, binding, element })
                    .unwrap_or_else(|_| self.memory.allocate(Vec::new())),
                Surface::ConstantData => self.memory.allocate(kernel.constant_data.clone()),
                Surface::PushConstants => {
                    self.memory.allocate(self.resources.push_constants.bytes().to_vec())
                }
            };
            self.memory.bind(index, allocation);
            self.surfaces.push(allocation);
        }
    }

    /// The block of the payload that all threads share. Grows shared memory for pointers to it.
    fn arguments(
        &mut self,
        kernel: &Kernel,
        dispatch: &mut Dispatch,
    ) -> Result<Vec<u8>, LaunchError> {
        let [constants, globals] = [&kernel.constant_data, &kernel.global_data]
            .map(|data| allocate(&mut self.memory, kernel, data.clone()));
        let (memory, mut block) = (&self.memory, Vec::new());
        let parameter = |index| self.buffer(Binding::new(0, index));
        let tail = |bytes: &[u8], from: u32, size| {
            bytes.iter().skip(from as usize).take(size).copied().collect()
        };
        let dwords = |dwords: &[u32]| dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect();
        for argument in &kernel.arguments {
            let (offset, size) = (argument.offset as usize, argument.size as usize);
            let mut value: Vec<u8> = match argument.kind {
                ArgumentKind::PushConstants { from } => {
                    tail(self.resources.push_constants.bytes(), from, size)
                }
                ArgumentKind::GroupCount => dwords(&dispatch.groups),
                ArgumentKind::LocalSize => dwords(&dispatch.workgroup_size),
                ArgumentKind::GlobalOffset => Vec::new(),
                ArgumentKind::Dimensions => {
                    let is_long = |&axis: &usize| {
                        dispatch.groups[axis] > 1 || dispatch.workgroup_size[axis] > 1
                    };
                    dwords(&[(1..3).rfind(is_long).unwrap_or(0) as u32 + 1])
                }
                ArgumentKind::GlobalData => memory.address(globals).to_le_bytes().into(),
                ArgumentKind::Value { index, from } => {
                    tail(memory.bytes(parameter(index)?), from, size)
                }
                ArgumentKind::GlobalPointer { index } => {
                    memory.address(parameter(index)?).to_le_bytes().into()
                }
                ArgumentKind::SharedPointer { index } => {
                    let start = dispatch.shared_bytes.next_multiple_of(SHARED_ALIGNMENT);
                    dispatch.shared_bytes =
                        start + memory.bytes(parameter(index)?).len().min(1 << 20) as u32;
                    dwords(&[start])
                }
                ArgumentKind::BufferSize { surface } => {
                    dwords(&[memory.bytes(self.surfaces[usize::from(surface)]).len() as u32])
                }
                ArgumentKind::ConstantData => memory.address(constants).to_le_bytes().into(),
            };
            value.resize(size, 0);
            block.resize(block.len().max(offset + size), 0);
            block[offset..][..size].copy_from_slice(&value);
        }
        Ok(block)
    }
}

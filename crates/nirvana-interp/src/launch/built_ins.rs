//! The values of built-in inputs, and the size of a workgroup.

use crate::{Interpreter, Launch, Result, Slot};
use nirvana_ir::spv::{built_in as b, decoration, execution_mode};

/// Which invocation: its workgroup, that group's size, and its number there or in a draw.
#[derive(Clone, Copy)]
pub struct Position {
    pub group: [u32; 3],
    pub size: [u32; 3],
    pub index: usize,
}

impl Interpreter<'_> {
    /// The size of an entry point's workgroups, after specialization.
    pub fn workgroup_size(&mut self, launch: &Launch) -> Result<[u32; 3]> {
        let (module, mut size) = (self.module, launch.local_size);
        let entry = module.entry_points.get(launch.entry);
        for mode in entry.iter().flat_map(|entry| &module[entry.function].modes) {
            if [execution_mode::LocalSize, execution_mode::LocalSizeId].contains(&mode.mode) {
                size.iter_mut().zip(&mode.literals).for_each(|(side, &given)| *side = given);
                for (side, &value) in size.iter_mut().zip(&mode.values) {
                    *side = self.constant_bits(value)? as u32;
                }
            }
        }
        for &value in module.pinned.iter().chain(&module.globals) {
            let named =
                module.decoration_word(value, decoration::BuiltIn) == Some(b::WorkgroupSize);
            if named && module.ty(value).is_vector() {
                let lanes = self.read(value, 0);
                size.iter_mut().zip(lanes).for_each(|(side, lane)| *side = lane.bits as u32);
            }
        }
        Ok(size)
    }

    /// An input that the host does not give, for an invocation in a subgroup of `active`.
    pub(super) fn default_input(
        &self,
        slot: Slot,
        launch: &Launch,
        at: Position,
        active: usize,
    ) -> u64 {
        let Slot::BuiltIn { built_in, index: part } = slot else { return 0 };
        let (index, width) = (at.index as u64, u64::from(self.options.subgroup_size));
        let [size, group, groups] = [at.size, at.group, launch.groups].map(|v| v.map(u64::from));
        let local = [index % size[0], index / size[0] % size[1], index / (size[0] * size[1])];
        let global = |axis: usize| group[axis] * size[axis] + local[axis];
        let extent = |axis: usize| groups[axis] * size[axis];
        let (axis, lane) = (part as usize % 3, index % width);
        let below = (1u128 << lane) - 1;
        let mask = |lanes: u128| {
            (lanes & ((1 << width) - 1)).unbounded_shr(part.saturating_mul(32)) as u32 as u64
        };
        match built_in {
            b::LocalInvocationId => local[axis],
            b::LocalInvocationIndex | b::VertexIndex | b::VertexId => index,
            b::GlobalInvocationId => global(axis),
            b::GlobalLinearId => (global(2) * extent(1) + global(1)) * extent(0) + global(0),
            b::GlobalSize => extent(axis),
            b::WorkgroupId => group[axis],
            b::NumWorkgroups => groups[axis],
            b::WorkgroupSize | b::EnqueuedWorkgroupSize => size[axis],
            b::WorkDim => (1..3).rfind(|&axis| extent(axis) > 1).unwrap_or(0) as u64 + 1,
            b::SubgroupSize if self.module.header.is_kernel() => active as u64,
            b::SubgroupSize | b::SubgroupMaxSize => width,
            b::SubgroupId => index / width,
            b::NumSubgroups | b::NumEnqueuedSubgroups => {
                size.iter().product::<u64>().div_ceil(width)
            }
            b::SubgroupLocalInvocationId => lane,
            b::SubgroupEqMask => mask(1 << lane),
            b::SubgroupLtMask => mask(below),
            b::SubgroupLeMask => mask(below | 1 << lane),
            b::SubgroupGeMask => mask(!below),
            b::SubgroupGtMask => mask(!(below | 1 << lane)),
            b::FrontFacing | b::SampleMask => 1,
            b::SamplePosition => 0.5f32.to_bits().into(),
            b::FragCoord => {
                // The quads stand side by side in the top two rows.
                let (x, y) = (index / 4 * 2 + index % 2, index / 2 % 2);
                [x as f32 + 0.5, y as f32 + 0.5, 0.0, 1.0][part as usize % 4].to_bits().into()
            }
            _ => 0,
        }
    }
}

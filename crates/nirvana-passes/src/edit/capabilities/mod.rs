//! Removes the capabilities that nothing needs, and the extensions that only provided them.
//!
//! Only a capability whose every use [`needs`] can see is a candidate; any other stays.

mod needs;

use nirvana_ir::Module;
use nirvana_ir::spv::capability::*;
use nirvana_ir::spv::{Entry, Kind};
use std::collections::BTreeSet;

#[rustfmt::skip]
const CANDIDATES: &[u32] = &[
    Float16, Float64, Int8, Int16, Int64, Int64Atomics, Linkage, Geometry, Tessellation,
    StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant16,
    StorageInputOutput16, StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess,
    StoragePushConstant8, AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT,
    AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT,
    Groups, GroupNonUniform, GroupNonUniformVote, GroupNonUniformArithmetic, GroupNonUniformBallot,
    GroupNonUniformShuffle, GroupNonUniformShuffleRelative, GroupNonUniformClustered,
    GroupNonUniformQuad, GroupNonUniformPartitionedEXT, GroupNonUniformRotateKHR,
    SubgroupBallotKHR, SubgroupVoteKHR,
    DerivativeControl, InterpolationFunction, DemoteToHelperInvocation, ShaderClockKHR,
    ComputeDerivativeGroupLinearKHR, ComputeDerivativeGroupQuadsKHR,
    FragmentShaderPixelInterlockEXT, FragmentShaderSampleInterlockEXT,
    FragmentShaderShadingRateInterlockEXT, FragmentBarycentricKHR, FragmentShadingRateKHR,
    ClipDistance, CullDistance, DrawParameters, MultiView, DeviceGroup, SampleRateShading,
    StencilExportEXT, ShaderNonUniform, RayQueryKHR, RayTracingKHR,
    ImageQuery, MinLod, ImageGatherExtended, SparseResidency, InputAttachment,
    StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat, StorageImageExtendedFormats,
    StorageImageMultisample, ImageMSArray, Sampled1D, Image1D, SampledBuffer, ImageBuffer,
    SampledCubeArray, ImageCubeArray,
];

fn entry(capability: u32) -> Option<&'static Entry> {
    Kind::Capability.enumerants().get(capability)
}

/// These capabilities and all that they imply.
fn closure(capabilities: &[u32]) -> BTreeSet<u32> {
    let (mut all, mut pending) = (BTreeSet::new(), capabilities.to_vec());
    while let Some(capability) = pending.pop() {
        if all.insert(capability) {
            pending.extend(entry(capability).map_or(&[][..], Entry::capabilities));
        }
    }
    all
}

pub fn trim(module: &mut Module) -> bool {
    let needs::Needs { capabilities: needed, extensions: mut in_use, .. } =
        needs::Needs::of(module);
    let header = &mut module.header;
    let (old, available) = (header.capabilities.clone(), closure(&header.capabilities));
    let stays = |it: &u32| !CANDIDATES.contains(it) || needed.contains(it);
    header.capabilities.retain(stays);
    // What stays may have been declared only by implication.
    for capability in available.iter().rev().copied().filter(stays) {
        if !closure(&header.capabilities).contains(&capability) {
            header.capabilities.push(capability);
        }
    }
    let extensions = |capabilities: &BTreeSet<u32>| -> BTreeSet<&str> {
        capabilities.iter().filter_map(|&it| entry(it)).flat_map(Entry::extensions).collect()
    };
    in_use.extend(extensions(&closure(&header.capabilities)));
    let (provided, before) = (extensions(&available), header.extensions.len());
    let imports = &header.imports;
    header.extensions.retain(|name| {
        !provided.contains(&**name) || in_use.contains(&**name) || imports.contains(name)
    });
    header.capabilities != old || header.extensions.len() != before
}

#version 450
#extension GL_EXT_scalar_block_layout : require
// SPIR-V 1.6, with a scalar layout, something unused of each kind, and source-level debug info.
// Built with: glslang -V -gVS --target-env vulkan1.3 assorted.comp -o assorted.comp.spv

layout(local_size_x = 8) in;
layout(constant_id = 0) const uint STEP = 2u;
layout(constant_id = 1) const int UNUSED = -1;
const uint TWO_STEPS = STEP * 2u;

layout(set = 0, binding = 0, scalar) uniform Settings { float spare; vec3 packed; uint bias; } settings;
layout(set = 0, binding = 1) buffer Data { uint words[]; };
layout(set = 2, binding = 5) buffer Idle { uint idle[]; };

uint never_called(uint x) { return x + 77u; }

void main() {
    uint at = gl_GlobalInvocationID.x;
    words[at] = words[at] * 8u + TWO_STEPS + settings.bias;
}

#version 450
// The vertex stage of lit.frag. Built with: glslang -V lit.vert -o lit.vert.spv

layout(push_constant) uniform Transforms {
    mat4 model;
    mat4 view_projection;
} transforms;

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_tangent;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;
layout(location = 3) out vec4 tangent;

vec3 to_world(vec3 direction) {
    return normalize(transpose(inverse(mat3(transforms.model))) * direction);
}

void main() {
    vec4 world = transforms.model * vec4(in_position, 1.0);
    position = world.xyz;
    normal = to_world(in_normal);
    tangent = vec4(to_world(in_tangent.xyz), in_tangent.w);
    uv = in_uv;
    gl_Position = transforms.view_projection * world;
}

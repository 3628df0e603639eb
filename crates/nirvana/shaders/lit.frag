#version 450
// Point lights with optional fog. Built with: glslang -V lit.frag -o lit.frag.spv

layout(constant_id = 0) const bool FOG = true;
layout(constant_id = 1) const int LIGHT_COUNT = 4;
layout(constant_id = 2) const float EXPOSURE = 1.0;

struct Light {
    vec4 position_radius;
    vec4 colour;
};

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 albedo;
};

layout(set = 0, binding = 0) uniform Scene {
    vec3 eye;
    float fog_density;
    vec3 fog_colour;
    Light lights[8];
} scene;
layout(set = 1, binding = 0) uniform sampler2D albedo_map;
layout(set = 1, binding = 1) uniform sampler2D detail_map;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 tangent;
layout(location = 0) out vec4 colour;

float falloff(float distance, float radius) {
    if (distance >= radius) return 0.0;
    float t = 1.0 - distance / radius;
    return t * t;
}

vec3 shade(Surface surface, Light light) {
    vec3 to_light = light.position_radius.xyz - surface.position;
    vec3 halfway = normalize(normalize(to_light) + normalize(scene.eye - surface.position));
    float diffuse = max(dot(surface.normal, normalize(to_light)), 0.0);
    float specular = pow(max(dot(surface.normal, halfway), 0.0), 32.0);
    float strength = falloff(length(to_light), light.position_radius.w);
    return (surface.albedo * diffuse + specular) * light.colour.rgb * strength;
}

void main() {
    Surface surface = Surface(position, normalize(normal), texture(albedo_map, uv).rgb);
    vec3 total = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        total += shade(surface, scene.lights[i]);
    }
    if (FOG) {
        float clarity = exp(-scene.fog_density * distance(scene.eye, position));
        total = mix(scene.fog_colour, total, clarity);
    }
    colour = vec4(total * EXPOSURE, 1.0);
}

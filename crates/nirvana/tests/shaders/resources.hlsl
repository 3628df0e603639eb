// Resources in a struct and in parameters, which Vulkan does not allow.
// Built with: glslang -D -V -Od -S frag -e main resources.hlsl -o resources.hlsl.spv

struct Material { Texture2D map; SamplerState filter; };

Texture2D albedo;
SamplerState trilinear;

float4 look_up(Material material, float2 uv) { return material.map.Sample(material.filter, uv); }

float4 main(float2 uv : TEXCOORD0, float4 unused : COLOR0) : SV_Target {
    Material material;
    material.map = albedo;
    material.filter = trilinear;
    return look_up(material, uv);
}

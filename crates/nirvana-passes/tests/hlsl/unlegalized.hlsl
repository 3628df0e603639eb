// Pixel shaders that hold resources in locals, structs and parameters. `.ci/checks/legalize-hlsl`
// compiles each case by itself, after this common part.
Texture2D albedo : register(t0);
Texture2D detail : register(t1);
Texture2D layers[4] : register(t2);
TextureCube sky : register(t6);
Texture3D fog : register(t7);
Texture2DArray pages : register(t8);
Texture2D<uint> ids : register(t9);
Buffer<float4> palette : register(t10);
StructuredBuffer<float4> lights : register(t11);
ByteAddressBuffer raw : register(t12);
SamplerState smooth : register(s13);
SamplerState sharp : register(s14);
SamplerComparisonState shadow : register(s15);
RWTexture2D<float4> target : register(u16);
cbuffer Frame : register(b17) { float4 tint; int count; uint choice; };

struct Map { Texture2D image; SamplerState filter; };
struct Material { Map base; Map bump; float gain; };
float4 look(Map m, float2 uv) { return m.image.Sample(m.filter, uv); }
Map map(Texture2D t, SamplerState s) { Map m; m.image = t; m.filter = s; return m; }
#define MAIN float4 main(float2 uv : TEXCOORD0) : SV_Target

// case: local-texture
MAIN { Texture2D t = albedo; return t.Sample(smooth, uv); }
// case: local-sampler
MAIN { SamplerState s = sharp; return albedo.Sample(s, uv); }
// case: reassigned
MAIN { Texture2D t = albedo; float4 a = t.Sample(smooth, uv); t = detail; return a - t.Sample(smooth, uv); }
// case: swapped
MAIN { Texture2D a = albedo, b = detail, c = a; a = b; b = c; return a.Sample(smooth, uv) - 2 * b.Sample(sharp, uv); }
// case: local-struct
MAIN { Map m; m.image = albedo; m.filter = smooth; return m.image.Sample(m.filter, uv); }
// case: struct-initializer
MAIN { Map m = { detail, sharp }; return m.image.Sample(m.filter, uv); }
// case: struct-parameter
MAIN { Map m = { albedo, smooth }; return look(m, uv); }
// case: struct-result
MAIN { return look(map(detail, smooth), uv); }
// case: struct-copy
MAIN { Map a = map(albedo, sharp); Map b = a; b.image = detail; return look(a, uv) - look(b, uv); }
// case: nested-struct
MAIN { Material m; m.base = map(albedo, smooth); m.bump = map(detail, sharp); m.gain = tint.x; return look(m.base, uv) + m.gain * look(m.bump, uv); }
// case: nested-parameter
float4 shade(Material m, float2 uv) { return look(m.base, uv) * m.gain + look(m.bump, uv); }
MAIN { Material m = { { albedo, smooth }, { detail, sharp }, 0.5 }; return shade(m, uv); }
// case: texture-result
Texture2D get() { return detail; }
MAIN { Texture2D t = get(); return t.Sample(smooth, uv); }
// case: out-parameter
void get(out Texture2D t) { t = detail; }
MAIN { Texture2D t; get(t); return t.Sample(smooth, uv); }
// case: inout-struct
void sharpen(inout Map m) { m.filter = sharp; }
MAIN { Map m = map(albedo, smooth); sharpen(m); return look(m, uv); }
// case: static-texture
static Texture2D current;
MAIN { current = detail; return current.Sample(smooth, uv); }
// case: static-struct
static Map current;
void bind() { current.image = albedo; current.filter = sharp; }
MAIN { bind(); return look(current, uv); }
// case: static-initializer
static Map current = { detail, smooth };
MAIN { return look(current, uv); }
// case: method
struct Layer { Texture2D image; float scale; float4 at(float2 uv) { return image.Sample(smooth, uv * scale); } };
MAIN { Layer l; l.image = albedo; l.scale = 2; return l.at(uv); }
// case: constant-if
MAIN { Texture2D t; bool fine = true; if (fine) t = detail; else t = albedo; return t.Sample(smooth, uv); }
// case: constant-switch
Texture2D get(int n) { switch (n) { case 0: return albedo; case 1: return detail; default: return layers[2]; } }
MAIN { Texture2D a = get(1), b = get(5); return a.Sample(smooth, uv) - b.Sample(smooth, uv); }
// case: early-return
Map get(bool fine) { if (fine) return map(detail, sharp); return map(albedo, smooth); }
MAIN { return look(get(true), uv) - 2 * look(get(false), uv); }
// case: same-in-both-arms
MAIN { Map m; float k; if (count > 1) { m = map(albedo, smooth); k = 2; } else { m = map(albedo, smooth); k = 3; } return k * look(m, uv); }
// case: set-in-one-arm
MAIN { Map m; float4 c = tint; if (count > 1) { m = map(detail, sharp); c += look(m, uv); } return c; }
// case: used-in-loop
MAIN { Map m = map(albedo, smooth); float4 c = 0; for (int i = 0; i < (count & 7); i++) c += m.image.SampleLevel(m.filter, uv * i, 0); return c; }
// case: set-in-loop
MAIN { float4 c = tint; for (int i = 0; i < (count & 3); i++) { Map m = map(layers[i], smooth); c += m.image.SampleLevel(m.filter, uv, 0); } return c; }
// case: return-from-loop
float4 find(Map m, float2 uv) { for (int i = 0; i < 8; i++) { float4 c = m.image.SampleLevel(m.filter, uv + 0.1 * i, 0); if (c.x > 0.5) return c; } return tint; }
MAIN { return find(map(detail, sharp), uv); }
// case: local-array
MAIN { Texture2D t[2]; t[0] = albedo; t[1] = detail; return t[0].Sample(smooth, uv) - t[1].Sample(sharp, uv); }
// case: unrolled-array
MAIN { Texture2D t[3]; t[0] = albedo; t[1] = detail; t[2] = layers[1]; float4 c = 0; [unroll] for (int i = 0; i < 3; i++) c = 2 * c + t[i].Sample(smooth, uv); return c; }
// case: long-unrolled-array
MAIN { Texture2D t[2]; t[0] = albedo; t[1] = detail; float4 c = 0; [unroll] for (int i = 0; i < 96; i++) c += sin(t[i & 1].SampleLevel(smooth, uv + 0.01 * i, 0)) / (i + 1); return c; }
// case: nested-unroll
MAIN { Map m[2] = { { albedo, smooth }, { detail, sharp } }; float4 c = 0; [unroll] for (int i = 0; i < 2; i++) [unroll] for (int j = 0; j < 2; j++) c += look(m[i ^ j], uv * (i + 1)); return c; }
// case: array-of-structs
MAIN { Map m[2]; m[0] = map(albedo, sharp); m[1] = map(detail, smooth); return look(m[1], uv) - look(m[0], uv); }
// case: array-in-struct
struct Pair { Texture2D images[2]; };
MAIN { Pair p; p.images[0] = detail; p.images[1] = albedo; return look(map(p.images[1], smooth), uv) - look(map(p.images[0], smooth), uv); }
// case: copied-array
MAIN { Texture2D t[4] = layers; return t[choice & 3].Sample(smooth, uv); }
// case: array-parameter
float4 any(Texture2D t[4], uint n, float2 uv) { return t[n].Sample(smooth, uv); }
MAIN { return any(layers, choice & 3, uv); }
// case: array-element
MAIN { Texture2D t = layers[choice & 3]; return t.Sample(smooth, uv); }
// case: cube
MAIN { TextureCube t = sky; return t.Sample(smooth, float3(uv, 1)); }
// case: volume
struct Volume { Texture3D image; float depth; };
MAIN { Volume v = { fog, tint.z }; return v.image.SampleLevel(sharp, float3(uv, v.depth), 0); }
// case: pages
MAIN { Texture2DArray t = pages; return t.SampleGrad(smooth, float3(uv, 1), ddx(uv), ddy(uv)); }
// case: gather
MAIN { Map m = map(albedo, sharp); return m.image.GatherGreen(m.filter, uv); }
// case: comparison
MAIN { SamplerComparisonState s = shadow; Texture2D t = detail; return t.SampleCmpLevelZero(s, uv, 0.5); }
// case: load-and-size
MAIN { Texture2D<uint> t = ids; uint w, h; t.GetDimensions(w, h); return float4(w, h, t.Load(int3(1, 2, 0)) & 255, uv.x); }
// case: texel-buffer
MAIN { Buffer<float4> b = palette; return b[choice & 3] + uv.x; }
// case: storage-image
struct Target { RWTexture2D<float4> image; int2 origin; };
MAIN { Target t = { target, int2(1, 1) }; return t.image[t.origin] + uv.y; }
// case: buffer-parameter
float4 light(StructuredBuffer<float4> all, Map m, float2 uv) { return all[choice & 3] * look(m, uv); }
MAIN { return light(lights, map(albedo, smooth), uv); }
// case: raw-parameter
float word(ByteAddressBuffer b, uint at) { return b.Load(at) & 255; }
MAIN { return word(raw, 8) * look(map(detail, smooth), uv); }
// case: clipped
void mask(Map m, float2 uv) { clip(look(m, uv).a - 0.1); }
MAIN { mask(map(albedo, smooth), uv); return look(map(detail, sharp), uv); }
// case: clipped-in-loop-step
int advance(Map m, int i) { clip(m.image.SampleLevel(m.filter, 0.1 * i, 0).a + 100); return i + 1; }
MAIN { float4 c = uv.x; for (int i = 0; i < (count & 3); i = advance(map(albedo, smooth), i)) c += tint; return c; }
// case: chosen-at-run-time
MAIN { Texture2D t; if (count > 1) t = albedo; else t = detail; return t.Sample(smooth, uv); }
// case: element-chosen-at-run-time
MAIN { Texture2D t; if (count > 1) t = layers[0]; else t = layers[3]; return t.Sample(smooth, uv); }
// case: indexed-at-run-time
MAIN { Texture2D t[2]; t[0] = albedo; t[1] = detail; return t[choice & 1].Sample(smooth, uv); }

// Shaders that Mesa compiles for the simulator and lavapipe runs: the lines before the first
// `//// name` begin each of them. No result may depend on the size of a subgroup.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 40) in;
layout(binding = 0) readonly buffer In { uint words[]; };
layout(binding = 1) buffer Out { uint results[]; };
layout(push_constant) uniform Push { uint pushed; };
#define ID gl_GlobalInvocationID.x
#define LID gl_LocalInvocationIndex
#define O(k) results[ID * 8 + (k)]
uint U(uint k) { uint x = (words[ID] + ID * 64 + k + pushed) * 0x9e3779b1u; return x ^ x >> 15; }
#define S(k) int(U(k))
#define F(k) (float(S(k) >> 20) / 128)
#define UL(k) pack64(uvec2(U(k), U((k) + 20)))
#define OF(k, x) O(k) = floatBitsToUint(x)
#define OL(k, value) { uvec2 halves = unpack32(uint64_t(value)); O(2 * (k)) = halves.x; O(2 * (k) + 1) = halves.y; }
//// ids
void main() { O(0) = LID; O(1) = gl_WorkGroupID.x; O(2) = gl_NumWorkGroups.x; O(3) = pushed; }
//// logic
void main() { O(0) = U(0) & ~U(1); O(1) = ~U(0) | U(1); O(2) = U(0) << (U(1) & 31); O(3) = S(0) >> (U(1) & 31); O(4) = U(0) << 5 | U(0) >> 27; }
//// products
void main() { umulExtended(U(0), U(1), O(0), O(1)); int high, low; imulExtended(S(0), S(1), high, low); O(2) = high; O(3) = low; }
//// carries
void main() { O(0) = uaddCarry(U(0), U(1), O(1)); O(2) = usubBorrow(U(0), U(1), O(3)); O(4) = abs(S(0)); O(5) = sign(S(1)); }
//// division
void main() { uint d = U(1) >> (U(2) & 31) | 2; O(0) = U(0) / d; O(1) = U(0) % d; O(2) = S(0) / int(d & ~1u); O(3) = S(0) / 11; }
//// bit_fields
void main() {
    int offset = S(1) & 15, width = S(2) & 15;
    O(0) = bitfieldExtract(U(0), offset, width); O(1) = bitfieldExtract(S(0), offset, width); O(2) = bitfieldInsert(U(0), U(3), offset, width); O(3) = bitfieldReverse(U(0));
}
//// bit_searches
void main() { int x = S(0) >> (U(1) & 31); O(0) = findLSB(x); O(1) = findMSB(x); O(2) = findMSB(uint(x)); O(3) = bitCount(x); }
//// selections
void main() { O(0) = min(U(0), U(1)); O(1) = max(S(0), S(1)); O(2) = U(0) < U(1) && S(2) > 0 ? U(3) : 4; OF(3, F(0) > 0 ? F(1) : F(2)); O(4) = uint(F(0) <= F(1)); }
//// float_arithmetic
void main() { OF(0, F(0) * F(1) + F(2)); OF(1, clamp(F(0) / 8, 0, 1)); OF(2, min(-F(0), abs(F(1))) + 64); OF(3, mix(F(0), F(1), 0.25) + 64); OF(4, sign(F(0)) + 2); }
//// float_rounding
void main() { O(0) = int(floor(F(0))); O(1) = int(ceil(F(0))); O(2) = int(roundEven(F(0))); O(3) = int(F(0)); OF(4, fract(F(0))); OF(5, float(U(0))); }
//// approx_math
void main() { float x = abs(F(0)) + 2; OF(0, 1 / x); OF(1, sqrt(x)); OF(2, inversesqrt(x)); OF(3, exp2(F(1))); OF(4, log2(x)); OF(5, sin(x) + 2); OF(6, cos(x) + 2); OF(7, pow(x, F(1) / 8)); }
//// packing
void main() { O(0) = packHalf2x16(vec2(F(0), F(1))); OF(1, unpackHalf2x16(U(0) & 0xbbffffffu | 0x04000000u).y); O(2) = packUnorm4x8(vec4(U(0) & 255, U(1) & 255, 0, 300) / 255); }
//// half_arithmetic
void main() {
    float16_t a = float16_t(S(0) >> 27), b = float16_t(S(1) >> 27);
    O(0) = packFloat2x16(f16vec2(a + b + 100.0hf, a * b + 0.5hf)); OF(1, float(max(a, b)) * F(2) + 1024); O(2) = uint(a < b); O(3) = int(a * 0.25hf);
}
//// shorts
void main() { i16vec2 a = unpack16(S(0)), b = unpack16(S(1)); O(0) = pack32(a + b); O(1) = pack32(a * b); O(2) = pack32(a >> (b & 15s)); O(3) = pack32(min(a, b)); O(4) = pack32(u16vec2(a) >> (b & 15s)); }
//// bytes
void main() { i8vec4 a = unpack8(S(0)), b = unpack8(S(1)); O(0) = pack32(a - b); O(1) = pack32(a * b); O(2) = pack32(max(a, b).wzyx); O(3) = int(a.z); }
//// longs
void main() { OL(0, UL(0) + UL(1)); OL(1, UL(0) * UL(1)); OL(2, int64_t(UL(0)) >> (U(2) & 63)); OL(3, min(UL(0), UL(1) << (U(2) & 63))); }
//// narrow_memory
layout(binding = 2) buffer Bytes { uint8_t bytes[]; };
layout(binding = 3) buffer Shorts { int16_t shorts[]; };
void main() { O(0) = bytes[ID]; O(1) = shorts[ID]; bytes[ID] = uint8_t(U(0)); shorts[ID] = int16_t(U(1)); }
//// uniforms
layout(binding = 2) uniform Uniforms { uvec4 table[9]; };
void main() { O(0) = table[0].y + U(0); O(1) = table[8].w; O(2) = words[pushed & 15]; }
//// nested_ifs
void main() { if (S(0) < 0) { O(0) = 1; if (S(1) < 0) O(1) = 2; else { O(2) = 3; if (S(2) < 0) return; } } else if (S(3) < 0) O(3) = 4; O(4) = 5; }
//// loops
void main() {
    uint sum = 0;
    for (uint a = 0; a < (U(0) & 7); a++) {
        [[dont_unroll]] for (uint b = 0; b < 6; b++) { uint x = U(a + b); if ((x & 1) != 0) continue; if ((x & 14) == 0) break; sum += x; O(b) = sum; }
        if ((sum & 7) == 3) return;
    }
    O(7) = sum;
}
//// switches
void main() { uint x = U(1); switch (U(0) & 7) { case 0: x += U(2); case 1: x *= 5; O(1) = x; break; case 3: O(2) = x; return; default: x ^= 77; } O(0) = x; }
//// private_array
void main() { uint a[100]; for (uint k = 0; k < 100; k++) a[k] = U(k); a[U(1) % 100] = 5; for (uint k = 0; k < 8; k++) O(k) = a[U(k) % 100]; }
//// shared_scan
shared uint s[40];
void main() { s[LID] = U(0); for (uint d = 1; d < 40; d *= 2) { barrier(); uint x = LID >= d ? s[LID - d] : 0; barrier(); s[LID] += x; } O(0) = s[LID]; }
//// atomics
shared int s[40];
void main() {
    s[LID] = 0; barrier(); atomicAdd(s[U(0) % 20], 1); atomicMin(s[20 + U(1) % 20], S(2)); barrier();
    O(1) = s[LID]; O(2) = atomicExchange(O(3), U(0)); O(4) = atomicCompSwap(O(3), U(U(1) & 1), 7); atomicXor(results[0], U(0)); atomicMax(results[8], U(0));
}
//// subgroup_reductions
void main() { O(1) = subgroupClusteredAdd(U(0), 4); O(2) = subgroupClusteredMin(S(0), 8); if (S(1) < 0) { uint sum = subgroupAdd(U(2)); if (subgroupElect()) atomicAdd(results[0], sum); } }
//// subgroup_shuffles
void main() { O(0) = subgroupShuffleXor(U(0), 5); O(1) = subgroupShuffle(U(0), gl_SubgroupInvocationID & ~7u | U(1) & 7); O(2) = subgroupQuadSwapDiagonal(U(0)); O(3) = subgroupQuadBroadcast(U(0), 1); }
//// subgroup_votes
void main() {
    uint first = gl_SubgroupInvocationID & ~7u, sum = subgroupExclusiveAdd(U(1));
    O(0) = subgroupBallot(S(0) < 0).x >> first & 255; O(1) = sum - subgroupShuffle(sum, first);
    if (S(2) < 0) { O(2) = uint(subgroupAll(S(2) < 0)) + 2 * uint(subgroupAny(S(2) > 0)); for (;;) if (subgroupBroadcastFirst(U(3) & 3) == (U(3) & 3)) { O(3) = U(3); break; } }
}
//// spills
void main() {
    uint a[130];
    [[unroll]] for (uint k = 0; k < 130; k++) a[k] = words[ID + k] + k;
    for (uint round = 0; round < (U(0) & 3); round++) [[unroll]] for (uint k = 0; k < 130; k++) a[k] += a[(k + 7) % 130] >> 1;
    uint sum = 0;
    [[unroll]] for (uint k = 0; k < 130; k++) sum = sum * 3 + a[k];
    O(0) = sum;
}

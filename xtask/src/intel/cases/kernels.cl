// Kernels that ocloc compiles for the simulator and pocl runs. Each work-item has eight words of
// output. Results are compared bit for bit, except in kernels named approx_*.
#pragma OPENCL FP_CONTRACT OFF
#define K(name) kernel void name(global uint *out, global const uint *in, uint n)
#define SIMD(width) __attribute__((intel_reqd_sub_group_size(width)))
#ifndef cl_intel_subgroups
#undef SIMD
#define SIMD(width)
#endif
#define ID ((uint)(get_global_id(1) * get_global_size(0) + get_global_id(0)))
#define LID ((uint)(get_local_id(1) * get_local_size(0) + get_local_id(0)))
#define ITEMS 40
#define O(k) out[ID * 8 + (k)]
#define U(k) in[ID + 97 * (k)]
#define S(k) ((int)U(k))
#define F(k) ((float)(S(k) >> 8) * 0x1p-18f)
#define UL(k) upsample(U(k), U((k) + 9))
#define SL(k) ((long)UL(k))
#define OF(k, x) O(k) = as_uint((float)(x))
#define OL(k, x) vstore2(as_uint2(x), 0, &O(2 * (k)))

K(ids) {
    O(0) = get_local_id(0); O(1) = get_local_id(1); O(2) = get_group_id(0); O(3) = get_group_id(1);
    O(4) = get_num_groups(0); O(5) = get_local_size(1); O(6) = get_global_size(1); O(7) = n + get_work_dim();
}
K(add_and_subtract) { O(0) = U(0) + U(1); O(1) = U(0) - U(1); O(2) = -U(2); O(3) = abs(S(0)); O(4) = abs_diff(U(0), U(1)); }
K(logic) { O(0) = U(0) & ~U(1); O(1) = ~U(0) | U(2); O(2) = U(0) ^ U(1); O(3) = ~U(3); O(4) = bitselect(U(0), U(1), U(2)); }
K(shifts) { O(0) = U(0) << U(1); O(1) = U(0) >> U(1); O(2) = S(0) >> U(1); O(3) = rotate(U(0), U(1)); O(4) = rotate(U(2), 7u); }
K(products) { O(0) = U(0) * U(1); O(1) = mul_hi(U(0), U(1)); O(2) = mul_hi(S(0), S(1)); O(3) = mad24(S(0) >> 9, S(1) >> 9, S(2)); O(4) = U(0) * n; }
K(unsigned_division) { uint d = (U(1) >> (U(2) & 31)) | 1; O(0) = U(0) / d; O(1) = U(0) % d; O(2) = U(0) / 7; O(3) = U(0) % n; }
K(signed_division) { int d = (S(1) >> (U(2) & 31)) & ~1 | 2; O(0) = S(0) / d; O(1) = S(0) % d; O(2) = S(0) / -13; O(3) = S(0) % 16; }
K(saturation) { O(0) = add_sat(U(0), U(1)); O(1) = add_sat(S(0), S(1)); O(2) = sub_sat(U(0), U(1)); O(3) = sub_sat(S(0), S(1)); O(4) = mad_sat(S(0) >> 14, S(1) >> 14, S(2)); }
K(averages) { O(0) = hadd(U(0), U(1)); O(1) = rhadd(U(0), U(1)); O(2) = hadd(S(0), S(1)); O(3) = rhadd(S(0), S(1)); }
K(extremes) { O(0) = min(U(0), U(1)); O(1) = max(S(0), S(1)); O(2) = clamp(S(0), -1000, 1 << 30); O(3) = S(0) < S(1) ? U(2) : U(3); }
K(bit_counts) { uint x = U(0) >> U(1); O(0) = clz(x); O(1) = popcount(x); O(2) = clz((ushort)x); O(3) = clz((uchar)x); O(4) = popcount(UL(0)); O(5) = clz(UL(0) >> U(1)); }
K(comparisons) { O(0) = U(0) < U(1); O(1) = S(0) >= S(1); O(2) = (U(0) & 3) == (U(1) & 3); O(3) = U(0) > U(1) && S(2) < 0 || U(3) & 1; O(4) = any((int2)(S(0), S(1))); }
K(bytes) {
    char4 a = as_char4(U(0)), b = as_char4(U(1));
    O(0) = as_uint(a + b); O(1) = as_uint(a * b); O(2) = as_uint(add_sat(a, b)); O(3) = as_uint(a >> b);
    O(4) = as_uint(max(as_uchar4(a), as_uchar4(b))); O(5) = as_uint(a.wzxy); O(6) = as_uint(a < b);
}
K(shorts) {
    short2 a = as_short2(U(0)), b = as_short2(U(1));
    O(0) = as_uint(a - b); O(1) = as_uint(a * b); O(2) = as_uint(sub_sat(a, b)); O(3) = as_uint(as_ushort2(a) >> as_ushort2(b));
    O(4) = as_uint(mul_hi(a, b)); O(5) = as_uint(rotate(a, b)); O(6) = as_uint(abs(a));
}
K(narrowing) { O(0) = convert_char_sat(S(0) >> 23); O(1) = convert_ushort_sat(S(0) >> 14); O(2) = (short)U(0); O(3) = convert_uint_sat(S(1)); O(4) = convert_int_sat(SL(0) >> 31); }
K(byte_dot_product) { int4 p = convert_int4(as_char4(U(0))) * convert_int4(as_char4(U(1))); O(0) = S(2) + p.x + p.y + p.z + p.w; }
K(long_sums) { OL(0, UL(0) + UL(1)); OL(1, UL(0) - UL(1)); OL(2, -SL(2)); OL(3, abs(SL(0))); }
K(long_products) { OL(0, UL(0) * UL(1)); OL(1, mul_hi(UL(0), UL(1))); OL(2, (long)S(0) * S(1)); OL(3, (ulong)U(0) * U(1)); }
K(long_shifts) { OL(0, UL(0) << U(1)); OL(1, UL(0) >> U(1)); OL(2, SL(0) >> U(1)); OL(3, rotate(UL(0), UL(1))); }
K(long_comparisons) { OL(0, min(SL(0), SL(1))); OL(1, max(UL(0), UL(1))); O(4) = SL(0) < SL(2); O(5) = UL(0) >= UL(2); }
K(long_division) { ulong d = UL(1) >> U(2) | 1; OL(0, UL(0) / d); OL(1, UL(0) % d); }
K(float_arithmetic) { OF(0, F(0) + F(1)); OF(1, F(0) * F(1)); OF(2, fma(F(0), F(1), F(2))); OF(3, -fabs(F(0)) - F(1)); OF(4, copysign(F(0), F(1))); }
K(float_rounding) { OF(0, floor(F(0))); OF(1, ceil(F(0))); OF(2, trunc(F(0))); OF(3, rint((S(0) >> 26) * 0.5f)); OF(4, round(F(0))); OF(5, F(1) - floor(F(1))); }
K(float_extremes) { OF(0, fmin(F(0), F(1))); OF(1, fmax(F(0), F(1))); OF(2, clamp(F(0) * 0.1f, 0.0f, 1.0f)); OF(3, step(F(0), F(1))); OF(4, fmax(U(0) & 1 ? NAN : F(1), F(2))); }
K(float_classes) {
    float x = as_float(U(0) | (U(1) & 1 ? 0x7f800000 : 0)), y = as_float(U(2));
    O(0) = isnan(x); O(1) = isinf(x); O(2) = x < y; O(3) = x != y; O(4) = !(x >= y); O(5) = isunordered(x, y); O(6) = signbit(x);
}
K(denormals) { float x = as_float(U(0) & 0x80ffffff); OF(0, x + x); OF(1, x * 0.375f); OF(2, x * 0x1p30f); }
K(float_to_integer) { O(0) = (int)F(0); O(1) = convert_int_rte(F(0)); O(2) = convert_int_rtn(F(0)); O(3) = convert_uint_sat(F(0) * 3e8f); O(4) = convert_uchar_sat(F(0) * 20); OL(3, (long)(F(0) * 1e12f)); }
K(integer_to_float) { OF(0, U(0)); OF(1, S(0)); OF(2, convert_float_rtz(S(0))); OF(3, convert_float_rtp(U(0))); OF(4, convert_float_rtn(S(0))); OF(5, SL(0)); OF(6, (uchar)U(0)); }
K(halves) {
    global half *h = (global half *)&O(0);
    vstore_half(F(0), 0, h); vstore_half_rtz(F(1), 1, h); vstore_half_rtp(F(2), 2, h); vstore_half_rtn(F(3), 3, h); vstore_half(F(0) * 1e-6f, 4, h);
    ushort finite = U(4) & 0xfbff;
    OF(3, vload_half(0, (private half *)&finite));
}
K(exponents) { int e; OF(0, frexp(F(0), &e)); O(1) = e; OF(2, ldexp(F(0), S(1) >> 27)); }
K(approx_division) { OF(0, F(0) / (fabs(F(1)) + 1)); OF(1, sqrt(fabs(F(0)))); OF(2, rsqrt(fabs(F(0)) + 1)); OF(3, native_recip(fabs(F(2)) + 1)); }
K(approx_native) { OF(0, native_exp2(F(0))); OF(1, native_log2(fabs(F(0)) + 2)); OF(2, native_sin(F(0)) + 2); OF(3, native_cos(F(0)) + 2); OF(4, native_powr(fabs(F(0)) + 1, F(1) / 8)); }
K(approx_library) { OF(0, exp(F(0))); OF(1, log(fabs(F(0)) + 2)); OF(2, sin(F(0)) + 2); OF(3, atan(F(0))); OF(4, tanh(F(1))); }
K(approx_geometry) { float3 a = fabs((float3)(F(0), F(1), F(2))) + 1; OF(0, length(a)); OF(1, normalize(a).y); OF(2, dot(a, a.zxy)); OF(3, mix(a.x, a.y, 0.25f)); }
K(nested_ifs) {
    if (U(0) & 1) { O(0) = U(1); if (U(0) & 2) O(1) = U(2); else { O(2) = U(3); if (U(0) & 4) return; } }
    else if (U(0) & 8) O(3) = U(4);
    O(4) = 1;
}
K(uniform_branches) { uint x = U(0); for (uint k = 0; k < n; k++) { if (in[k] & 1) x = x * 3 + in[k]; else if (in[k] & 2) O(k & 3) = x; } O(4) = x; }
K(collatz) { uint x = (U(0) & 255) + 1, steps = 0; while (x != 1) { x = x & 1 ? 3 * x + 1 : x / 2; steps++; } O(0) = steps; }
K(break_and_continue) {
    uint sum = 0;
    for (uint a = 0; a < (U(0) & 7); a++) {
        for (uint b = 0; b < 6; b++) { uint x = U(a + b); if (x & 1) continue; if ((x & 14) == 0) break; sum += x; O(b) = sum; }
        if ((sum & 7) == 3) break;
    }
    O(7) = sum;
}
K(switches) { uint x = U(1); switch (U(0) & 7) { case 0: x += U(2); case 1: x *= 5; O(1) = x; break; case 3: O(2) = x; return; case 6: x = U(3); default: x ^= 77; } O(0) = x; }
K(irreducible) {
    uint x = U(0), left = U(1) & 7;
    if (x & 1) goto second;
first: x = x * 5 + 1; O(1) = x;
second: x ^= x >> 3; O(2) = x;
    if (left--) { if (x & 2) goto first; goto second; }
    O(0) = x;
}
__attribute__((noinline)) uint scramble(uint x, global const uint *in) { if (x & 1) return x * 9; for (uint k = 0; k < (x & 6); k++) x += in[x & 63] & ~7; return x; }
K(calls) { O(0) = scramble(U(0), in); if (U(1) & 1) O(1) = scramble(U(2), in); }
K(private_array) { uint a[12]; for (int k = 0; k < 12; k++) a[k] = U(k); a[U(12) % 12] = 5; O(0) = a[U(13) % 12]; O(1) = a[n % 12]; }
K(large_private_array) { uint a[300]; for (int k = 0; k < 300; k++) a[k] = U(0) + k; for (int k = 0; k < 8; k++) { a[U(k) % 300] ^= k; O(k) = a[U(k + 1) % 300]; } }
K(private_bytes) { uchar a[24]; for (int k = 0; k < 24; k++) a[k] = U(k); a[U(1) % 24] += 3; O(0) = a[U(2) % 24]; }
constant uint primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
K(constant_table) { O(0) = primes[U(0) & 7]; O(1) = primes[n & 7]; }
K(narrow_memory) { ((global uchar *)&O(0))[U(0) & 7] = ((global const uchar *)in)[U(1) & 1023]; ((global short *)&O(2))[U(0) & 3] = ((global const char *)in)[ID]; O(4) = ((global const short *)in)[U(2) & 511]; }
K(vector_memory) { vstore4(vload4(U(0) & 63, in).wzyx, 0, &O(0)); vstore3(vload3(ID, in) + vload8(n, in).s147, 0, &O(4)); }
K(chosen_pointers) { global const uint *p = U(0) & 1 ? in + 300 : (global const uint *)&O(6); O(6) = 8; O(0) = *p; global ulong *q = (global ulong *)&O(2); q[U(1) & 1] = ((global const ulong *)in)[ID]; }
K(shared_reversal) { local uint s[ITEMS]; s[LID] = U(0); barrier(CLK_LOCAL_MEM_FENCE); O(0) = s[ITEMS - 1 - LID]; O(1) = s[n]; }
K(shared_scan) {
    local uint s[ITEMS];
    s[LID] = U(0);
    for (uint d = 1; d < ITEMS; d *= 2) { barrier(CLK_LOCAL_MEM_FENCE); uint x = LID >= d ? s[LID - d] : 0; barrier(CLK_LOCAL_MEM_FENCE); s[LID] += x; }
    O(0) = s[LID];
}
K(shared_of_all_sizes) {
    local uchar b[ITEMS]; local ulong l[ITEMS]; local uint4 v[ITEMS];
    b[LID] = U(0); l[LID] = UL(1); v[LID] = vload4(ID, in);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint other = U(2) % ITEMS;
    O(0) = b[other]; OL(1, l[other]); vstore4(v[other], 0, &O(4));
}
K(global_atomics) {
    atomic_add(out, U(0)); atomic_sub(out + 1, U(0)); atomic_inc(out + 8 + (U(1) & 7)); atomic_dec(out + 2); atomic_xor(out + 3, U(0));
    atomic_max(out + 4, U(0)); atomic_min((global int *)out + 5, S(0)); atomic_or(out + 6, 1 << (U(0) & 15)); atomic_max((global int *)out + 7, S(0));
}
K(returning_atomics) { O(1) = atomic_xchg(&O(0), U(0)); O(2) = atomic_cmpxchg(&O(0), U(U(1) & 1), 7); O(3) = atomic_and(&O(0), U(2)); O(4) = atomic_min(&O(0), U(3)); O(5) = atomic_dec(&O(0)); }
K(shared_histogram) { local uint s[ITEMS]; s[LID] = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_inc(s + U(0) % ITEMS); atomic_add(s + U(1) % 5, U(2)); barrier(CLK_LOCAL_MEM_FENCE); O(0) = s[LID]; }
K(compare_and_swap_loop) { uint seen = 0, old; do { old = seen; seen = atomic_cmpxchg(out, old, old + U(0)); } while (seen != old); }
SIMD(8) K(eight_lanes) { uint x = U(0); for (uint k = 0; k < 9 && x & 3; k++) x = x * U(1) >> 1; O(0) = x; }
SIMD(32) K(thirty_two_lanes) { uint x = U(0); for (uint k = 0; k < (U(1) & 7); k++) if (x & 4) x = x * U(k) + 1; else O(1) = x >>= 1; O(0) = x; }
SIMD(16) K(spills) {
    uint16 a = vload16(ID, in), b = vload16(ID + 1, in), c = vload16(ID + 2, in), d = vload16(ID + 3, in), e = vload16(ID + 4, in);
    for (uint k = 0; k < (U(0) & 3); k++) { a += b.s123456789abcdef0; b ^= c; c += d >> 3; d -= e; e ^= a; }
    a += b + c + d + e;
    vstore8(a.lo ^ a.hi, ID, out);
}
K(integer_library) {
    O(0) = mad_hi(U(0), U(1), U(2)); O(1) = mad_hi(S(0), S(1), S(2)); O(2) = mad_sat(U(0) >> 15, U(1) >> 15, U(2)); O(3) = mad_sat(S(0), S(1), S(2));
    O(4) = mul24(U(0) >> 8, U(1) >> 8); O(5) = upsample((short)U(0), (ushort)U(1)); O(6) = select(U(0), U(1), U(2) & 2); O(7) = as_uint(select(as_char4(U(0)), as_char4(U(1)), as_char4(U(2))));
}
K(shuffles) { uint4 a = vload4(ID, in), b = vload4(ID + 7, in); vstore4(shuffle(a, b), 0, &O(0)); vstore2(shuffle2(a, b, b.zx), 0, &O(4)); O(6) = as_uint(shuffle(as_uchar16(a), as_uchar4(U(1)))); }
K(float_library) {
    float whole;
    OF(0, fract(F(0), &whole)); OF(1, whole); OF(2, modf(F(1), &whole) + whole * 2); OF(3, maxmag(F(0), F(1)) + minmag(F(2), F(3)));
    OF(4, nextafter(F(0), F(1))); O(5) = ilogb(F(0)); OF(6, logb(F(1))); O(7) = isnormal(as_float(U(0))) + 2 * islessgreater(F(0), F(1));
}
K(half_vectors) { vstore_half4((float4)(F(0), F(1), F(2), F(3)), 0, (global half *)&O(0)); vstore4(as_uint4(vload_half4(0, (global half *)&O(0))), 0, &O(4)); vstorea_half3_rtz((float3)(F(4), F(5), F(6)), 0, (global half *)&O(2)); }
K(approx_more_library) {
    float cosine, x = fabs(F(0)) + 1;
    OF(0, sincos(F(0), &cosine) + cosine + 3); OF(1, pown(F(0), 3) + 0.0f); OF(2, pown(-x, S(1) >> 29)); OF(3, rootn(-x, 3) * rootn(x, 4));
    OF(4, sinpi(F(1)) + cospi(F(2)) + 3); OF(5, atan2pi(x, F(1))); OF(6, powr(x, F(1) / 8)); OF(7, fmod(F(0), 4.0f) + 8);
}
K(constants_backward) { constant uint *p = primes + 7; for (uint k = 0; k < (U(0) & 3); k++) { p -= 1 + (U(k) & 1); O(k) = p[-1]; } O(4) = p - primes; }
K(private_table) { const ushort table[9] = {4, 8, 15, 16, 23, 42, 7, 9, 200}; uint copy[3] = {5, 6, 7}; copy[U(1) % 3] = 1; O(0) = table[U(0) % 9]; O(1) = copy[U(2) % 3]; }
K(null_in_shared) { local uint s[ITEMS]; s[LID] = U(0); barrier(CLK_LOCAL_MEM_FENCE); local uint *p = U(1) & 1 ? s + (U(2) & 1) : 0; O(0) = p ? *p : 5; }
typedef struct { uint words[90]; } Large;
K(large_copy) { Large copy = *(global const Large *)(in + ID); copy.words[U(0) % 90] = 3; O(0) = copy.words[U(1) % 90]; }
K(asynchronous_copies) {
    local uint s[100];
    event_t event = async_work_group_strided_copy(s, in + get_group_id(0), 100, 3, 0);
    wait_group_events(1, &event);
    O(0) = s[U(0) % 100];
}

#ifdef cl_khr_fp64
#define D(k) ((double)SL(k) * 0x1p-58)
K(double_arithmetic) { OL(0, D(0) + D(1)); OL(1, D(0) * D(1)); OL(2, fma(D(0), D(1), D(2))); OL(3, fmin(D(0), -D(1))); }
K(double_division) { OL(0, D(0) / (fabs(D(1)) + 1)); OL(1, sqrt(fabs(D(0)))); }
K(double_edges) {
    double x = as_double(UL(0) & 0xbfffffffffffffff | (U(2) & 1 ? 0 : 0x2000000000000000)), y = U(3) & 3 ? D(1) * 0x1p-300 : U(3) & 4 ? 0.0 : INFINITY;
    double q = D(0) / y, r = sqrt(U(4) & 7 ? fabs(x) : y);
    OL(0, isnan(q) ? 1.0 : q); OL(1, isnan(r) ? 1.0 : r); OL(2, ceil(D(0) / 32) + 0.0); OL(3, trunc(D(1)) + rint(D(2)) + round(D(3)));
}
K(double_conversions) { OF(0, D(0)); OF(1, convert_float_rtz(D(0))); O(2) = (int)D(0); O(3) = D(0) < D(1); OL(2, (double)F(0)); OL(3, floor(D(0))); }
#endif

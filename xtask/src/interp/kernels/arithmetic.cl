// Built-in functions and conversions. Each kernel runs on 16 x 4 work-items in groups of 8 x 2.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define ID (get_global_id(1) * get_global_size(0) + get_global_id(0))

kernel void saxpy(global const float *x, global float *y, float a) {
    y[ID] = a * x[ID] + y[ID];
}

kernel void integer_functions(global const int4 *in, global int4 *out) {
    int4 v = in[ID];
    uint a = v.x, b = v.y;
    out[4 * ID] = (int4)(add_sat(v.x, v.y), sub_sat(a, b), hadd(v.z, v.w), rhadd(a, b));
    out[4 * ID + 1] = (int4)(mul_hi(v.x, v.y), mad_hi(a, b, a), mad_sat(v.x >> 14, v.y >> 15, v.z), abs_diff(v.z, v.w));
    out[4 * ID + 2] = (int4)(clz(a >> (b & 31)), popcount(a), rotate(a, b), abs(v.w));
    out[4 * ID + 3] = (int4)(mul24(v.x >> 9, v.y >> 9), mad24(a >> 8, b >> 8, a), upsample((short)a, (ushort)b), clamp(v.z, -99999, 1 << 30));
}

kernel void narrow_integers(global const char8 *in, global short8 *out) {
    char8 a = in[ID], b = in[ID + 64];
    uchar8 turned = rotate(as_uchar8(a), as_uchar8(b));
    out[ID] = convert_short8(add_sat(a, b)) * convert_short8(turned) + convert_short8(a >> (b & (char8)7));
}

kernel void wide_integers(global const long *in, global long4 *out) {
    long a = in[ID], b = in[ID + 64] >> (ID & 31) | 1;
    out[ID] = (long4)(a / b + a % b, (ulong)a / (ulong)b, mul_hi(a, b), rotate(a, b) ^ (a << (b & 63)));
}

kernel void divide_by_constants(global const int *in, global int4 *out) {
    int x = in[ID];
    out[ID] = (int4)(x / 7 + x % 10, (uint)x / 641u, x / -16, (uint)x % 24u);
}

kernel void hash_rounds(global const uint *in, global uint *out) {
    uint a = in[ID], b = 0x9e3779b9u;
    for (int round = 0; round < 12; round++) {
        a += b ^ in[(ID + round) & 255];
        b = (b << 13 | b >> 19) ^ a;
        a = a >> (round + 1) | a << (31 - round);
    }
    out[ID] = a ^ b;
}

kernel void saturating_conversions(global const float4 *in, global const int4 *whole, global int4 *out) {
    float4 x = in[ID];
    int4 n = whole[ID] >> (int)(ID % 24);
    out[4 * ID] = convert_int4(convert_uchar4_sat_rte(x * 100.0f)) + convert_int4_sat(x * 1e9f) / 2;
    out[4 * ID + 1] = convert_int4_rtp(x) * 16 + convert_int4_rtn(x);
    out[4 * ID + 2] = convert_int4(convert_ushort4_sat(n)) ^ convert_int4_sat(as_uint4(n));
    out[4 * ID + 3] = as_int4(convert_float4_rtz(n)) - as_int4(convert_float4_rtp(n));
}

kernel void math_functions(global const float *in, global float4 *out) {
    float x = in[ID], y = in[ID + 64], p = fabs(x) + 0.5f;
    out[4 * ID] = (float4)(sin(x), atan2(x, y), exp(x), log(p));
    out[4 * ID + 1] = (float4)(pown(x, 3), powr(p, y), rootn(x, 3), hypot(x, y));
    out[4 * ID + 2] = (float4)(sinpi(x), fmod(x, p - 0.25f), maxmag(x, y), logb(p));
    out[4 * ID + 3] = (float4)(round(x), nextafter(x, y), smoothstep(-1.0f, 2.0f, x), mix(x, y, 0.25f));
}

kernel void results_through_pointers(global const float2 *in, global float2 *out, global int2 *exponents) {
    float2 x = in[ID], whole, below, cosine;
    out[4 * ID] = modf(x, &whole) + 10.0f * whole;
    out[4 * ID + 1] = fract(x, &below) - 10.0f * below;
    out[4 * ID + 2] = sincos(x, &cosine) + 2.0f * cosine;
    out[4 * ID + 3] = frexp(x, exponents + ID);
}

kernel void geometry(global const float4 *in, global float4 *out) {
    float3 a = in[ID].xyz, b = in[ID + 64].xyz;
    out[2 * ID] = (float4)(cross(a, b), dot(a, b));
    out[2 * ID + 1] = (float4)(normalize(a), distance(a, b) + length(b));
}

kernel void doubles(global const double2 *in, global double2 *out, global float *narrow) {
    double2 x = in[ID];
    out[ID] = fma(x, x.yx, sqrt(fabs(x))) / (5.0 + x);
    narrow[ID] = (float)(x.x / 3.0) + (long)(x.y * 1e12) % 1000;
}

kernel void special_values(global const float *in, global int4 *out) {
    const float special[8] = {0.0f, -0.0f, INFINITY, -INFINITY, NAN, 1e-30f, 1.0f, -2.5f};
    float x = special[ID & 7], y = special[ID >> 3] * fabs(in[ID]);
    out[2 * ID] = (int4)(isnan(x - x), isinf(x * y), x < y, !(x >= y));
    out[2 * ID + 1] = (int4)(isnormal(y), x != x ? 2 : signbit(x + 0.0f), islessgreater(x, y), fmin(x, y) == x);
}

kernel void selects_and_shuffles(global const int4 *in, global int4 *out) {
    int4 a = in[ID], b = in[ID + 64], c = in[ID + 128];
    out[4 * ID] = select(a, b, c) + (a > b ? c : -c);
    out[4 * ID + 1] = bitselect(a, b, c) + select(a.x, b.x, c.x & 1);
    out[4 * ID + 2] = shuffle(a, as_uint4(c)) ^ shuffle2(a, b, as_uint4(c));
    out[4 * ID + 3] = (int4)(any(a), all(b), a.wz);
}

kernel void sixteen_lanes(global const uchar16 *in, global uchar16 *out, global uint4 *words) {
    uchar16 v = in[ID];
    v.odd = v.even + v.hi;
    out[ID] = v.sfedcba9876543210 ^ (uchar16)(v.s3);
    words[ID] = as_uint4(v);
}

// Images of 16 x 4 (x 4) texels, and samplers. Each kernel runs on 16 x 4 work-items.

#define ID (get_global_id(1) * get_global_size(0) + get_global_id(0))
#define HERE (int2)(get_global_id(0), get_global_id(1))

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void blur_to_edge(read_only image2d_t in_rgba32f, write_only image2d_t out_rgba32f) {
    float4 sum = 0.0f;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += read_imagef(in_rgba32f, edge, HERE + (int2)(x, y));
    write_imagef(out_rgba32f, HERE, sum / 9.0f);
}

kernel void shift_over_border(read_only image2d_t in_rgba32ui, write_only image2d_t out_rgba32ui) {
    write_imageui(out_rgba32ui, HERE, read_imageui(in_rgba32ui, border, HERE + (int2)(3, -1)) + 1);
}

kernel void repeat_nearest(read_only image2d_t in_rgba32f, global const float2 *at, global float4 *out) {
    const sampler_t tiles = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
    out[ID] = read_imagef(in_rgba32f, tiles, at[ID]);
}

kernel void mirror_linear(read_only image2d_t in_rgba8, global const float2 *at, global float4 *out) {
    const sampler_t mirrors = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;
    out[ID] = read_imagef(in_rgba8, mirrors, at[ID]);
}

kernel void linear_in_texels(read_only image2d_t in_rgba32f, global const float2 *at, global float4 *out) {
    const sampler_t to_edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    const sampler_t to_border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    out[2 * ID] = read_imagef(in_rgba32f, to_edge, at[ID] + 2.0f);
    out[2 * ID + 1] = read_imagef(in_rgba32f, to_border, at[ID] + 2.0f);
}

kernel void sampler_argument(read_only image2d_t in_rgba32f, sampler_t given, global const float2 *at, global float4 *out) {
    out[ID] = read_imagef(in_rgba32f, given, at[ID]);
}

kernel void volume(read_only image3d_t in_rgba32f, global const float4 *at, global float4 *out) {
    const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    out[ID] = read_imagef(in_rgba32f, smooth, at[ID] / 4.0f + 0.25f) + get_image_depth(in_rgba32f);
}

kernel void without_sampler(read_only image2d_t in_rgba16i, write_only image2d_t out_rgba16i, write_only image2d_t out_rgba8) {
    int4 texel = read_imagei(in_rgba16i, get_image_dim(in_rgba16i) - 1 - HERE);
    write_imagei(out_rgba16i, HERE, texel * 2 + (get_image_channel_data_type(in_rgba16i) == CLK_SIGNED_INT16));
    write_imagef(out_rgba8, HERE, convert_float4(texel) / 20001.0f);
}

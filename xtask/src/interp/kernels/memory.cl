// Pointers, structs and copies. Each kernel runs on 16 x 4 work-items in groups of 8 x 2.

#define ID (get_global_id(1) * get_global_size(0) + get_global_id(0))

typedef struct {
    char tag;
    float3 position;
    short counts[3];
    long serial;
} Particle;

typedef struct __attribute__((packed)) {
    uchar kind;
    uint length;
    ushort check;
} Header;

typedef struct {
    float scale;
    int steps[3];
} Settings;

constant ushort primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

kernel void padded_structs(global const Particle *in, global Particle *out) {
    Particle p = in[ID % 32];
    p.counts[ID % 3] ^= p.tag;
    p.position = p.position.zxy * 2.0f;
    p.serial ^= sizeof p;
    out[ID] = p;
}

kernel void packed_structs(global const Header *in, global uint *out) {
    out[ID] = in[ID].length * in[ID].kind + in[ID + 1].check + sizeof(Header);
}

static int consume(Settings own, uint which) {
    own.steps[which] /= 2;
    return own.steps[0] ^ own.steps[1] ^ own.steps[2];
}

kernel void struct_by_value(Settings given, int2 bias, global int2 *out) {
    // In pocl 3.1 the work-items of a group share the argument itself.
    Settings settings = given;
    settings.steps[0] ^= ID;
    int first = consume(settings, ID % 3), second = consume(settings, 1);
    out[ID] = (int2)(first, second ^ (int)(settings.scale * 100.0f)) ^ bias;
}

kernel void constant_tables(constant uint *weights, global uint *out) {
    uint sum = 0;
    for (constant ushort *prime = primes; prime != primes + 8; prime++)
        sum += *prime * weights[ID + *prime];
    out[ID] = sum + primes[ID & 7];
}

kernel void type_punning(global const uint *in, global uint *out) {
    union {
        uint words[2];
        uchar bytes[8];
        ushort2 halves;
    } u = {{in[ID], in[ID + 1]}};
    u.bytes[ID & 7] = u.bytes[0] + 1;
    out[ID] = u.words[1] + u.halves.y;
    ((global uchar *)(out + ID))[ID & 3] ^= 0x55;
}

kernel void aliased_pointers(global uint *data) {
    global uint *own = data + 4 * ID, *a = own + (own[0] & 1), *b = own + (own[1] & 1);
    uint before = *a;
    *b = 7;
    own[2] = *a + before;
    uint x = 1, y = 2, *chosen = before & 2 ? &x : &y;
    *chosen += 40;
    own[3] = x * 100 + y + (b - a) + (uint)((ulong)(a + 3) - (ulong)own);
}

kernel void insertion_sort(global const short *in, global short *out) {
    short items[8];
    for (int count = 0; count < 8; count++) {
        short item = in[ID * 8 + count], *at = items + count;
        for (; at > items && at[-1] > item; at--)
            at[0] = at[-1];
        *at = item;
    }
    vstore8(vload8(0, items), ID, out);
}

kernel void unaligned_vectors(global const float *in, global float *out) {
    vstore3(vload3(ID, in + 1).zyx + vload4(ID, in + 3).xyw, ID, out + 2);
}

kernel void half_storage(global const float4 *in, global ushort *halves, global float4 *out) {
    global half *own = (global half *)halves + 8 * ID;
    vstore_half4_rtz(in[ID] / 3.0f, 0, own);
    vstore_half(in[ID].x / 7.0f, 4, own);
    out[ID] = vload_half4(0, own) * vload_half(4, own);
}

kernel void tiled_product(global const float *a, global const float *b, global float *c) {
    local float tile[2][8];
    uint x = get_global_id(0), y = get_global_id(1);
    float sum = 0.0f;
    for (uint start = 0; start < 16; start += 8) {
        tile[get_local_id(1)][get_local_id(0)] = a[y * 16 + start + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < 8; k++)
            sum += tile[get_local_id(1)][k] * b[(start + k) * 16 + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[ID] = sum;
}

kernel void group_copy(global const int *in, global int *out) {
    local int window[16];
    event_t copied = async_work_group_strided_copy(window, in + get_group_id(0), 16, 3, 0);
    wait_group_events(1, &copied);
    out[ID] = window[15 - get_local_id(0)] ^ window[get_local_id(1)];
}

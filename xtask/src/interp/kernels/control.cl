// Control flow, barriers and atomics. Each kernel runs on 16 x 4 work-items in groups of 8 x 2.

#define ID (get_global_id(1) * get_global_size(0) + get_global_id(0))
#define LOCAL_ID (get_local_id(1) * get_local_size(0) + get_local_id(0))
#define GROUP (get_group_id(1) * get_num_groups(0) + get_group_id(0))

kernel void work_items(global uint4 *out) {
    out[ID] = (uint4)(LOCAL_ID, GROUP, get_work_dim() + get_global_offset(0), get_global_size(1) * get_local_size(2));
}

kernel void collatz(global const uint *in, global uint *out) {
    ulong n = in[ID] % 1000 + 1;
    uint steps = 0;
    for (; n != 1; steps++)
        n = n & 1 ? 3 * n + 1 : n / 2;
    out[ID] = steps;
}

// The loop has two ways in.
kernel void irreducible(global const uint *in, global uint *out) {
    uint x = in[ID], trips = x % 5 + 1;
    if (x & 64)
        goto middle;
top:
    x = x * 3 + 1;
middle:
    x ^= x >> 7;
    if (--trips)
        goto top;
    out[ID] = x;
}

static int search(global const uint *haystack, uint needle) {
    for (int row = 0; row < 8; row++) {
        for (int column = 0; column < 8; column++) {
            uint found = haystack[row * 8 + column] & 63;
            if (found == needle)
                return row * 100 + column;
            if (found == 63 - needle)
                break;
        }
    }
    return -1;
}

kernel void early_exits(global const uint *in, global int *out) {
    out[ID] = search(in, ID) * 1000 + search(in + 64, in[ID] & 63);
}

kernel void byte_code(global const uchar *code, global int *out) {
    int stack[8] = {1, 2}, top = 1;
    for (int at = 0; at < 24; at++) {
        uchar op = code[ID * 24 + at];
        switch (op & 7) {
        case 0:
            if (top == 7)
                continue;
            stack[++top] = op;
            break;
        case 1:
            stack[top] ^= at;
        case 2:
        case 5:
            stack[top] = (uint)stack[top] * 5 + stack[0];
            break;
        case 3:
            top -= top > 0;
            break;
        default:
            stack[0] = (uint)stack[0] + op;
        }
    }
    out[ID] = stack[top];
}

kernel void tree_reduction(global const uint *in, global uint *out, local uint *partial) {
    partial[LOCAL_ID] = in[ID];
    for (uint step = 8; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (LOCAL_ID < step)
            partial[LOCAL_ID] += partial[LOCAL_ID + step];
    }
    if (LOCAL_ID == 0)
        out[GROUP] = partial[0];
}

kernel void prefix_sum(global const ushort *in, global uint *out) {
    local uint sums[2][16];
    uint me = LOCAL_ID, from = 0;
    // The work-items leave this loop at different times, and meet at the barrier.
    uint own = 0;
    for (uint n = in[ID] % 7; n > 0; n--)
        own += in[ID + n];
    sums[0][me] = own;
    for (uint step = 1; step < 16; step *= 2, from ^= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[from ^ 1][me] = sums[from][me] + (me >= step ? sums[from][me - step] : 0);
    }
    out[ID] = sums[from][me];
}

static void exchange(local int *keys, uint me, uint other, bool rising) {
    int mine = keys[me], theirs = keys[other];
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[me] = (me < other) == rising ? min(mine, theirs) : max(mine, theirs);
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void bitonic_sort(global int *data) {
    local int keys[16];
    uint me = LOCAL_ID;
    keys[me] = data[GROUP * 16 + me];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint run = 2; run <= 16; run *= 2)
        for (uint step = run / 2; step > 0; step /= 2)
            exchange(keys, me, me ^ step, (me & run) == 0);
    data[GROUP * 16 + me] = keys[me];
}

kernel void histogram(global const uchar4 *in, global uint *bins) {
    local uint own[16];
    own[LOCAL_ID] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&own[in[ID].x & 15]);
    atomic_add(&own[in[ID].y & 15], in[ID].z);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[LOCAL_ID], own[LOCAL_ID]);
}

kernel void global_atomics(global const int *in, global int *out) {
    int x = in[ID], seen, old = 0;
    atomic_min(out, x);
    atomic_max((global uint *)out + 1, x);
    atomic_xor(out + 2, x);
    atomic_dec(out + 3);
    do {
        seen = old;
        old = atomic_cmpxchg(out + 4, seen, (uint)seen * (x | 1));
    } while (old != seen);
}

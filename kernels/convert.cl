// Converts between any two element types: to nearest, and for integers wrapping or saturating.

#ifdef cl_khr_fp64
typedef double widest;
#else
typedef float widest;
#endif

#define AT(type, buffer, index) ((global type *)(buffer))[index]

INLINE widest load_real(global const uchar *in, int type, size_t index) {
    if (type == FLOAT64) return AT(widest, in, index);
    if (type == FLOAT32) return AT(float, in, index);
    if (type == FLOAT16) return vload_half(index, (global const half *)in);
    return from_bfloat16(AT(ushort, in, index));
}

// A uint64 comes as its bits.
INLINE long load_whole(global const uchar *in, int type, size_t index) {
    if (type == INT8) return AT(char, in, index);
    if (type == INT16) return AT(short, in, index);
    if (type == INT32) return AT(int, in, index);
    if (type == UINT8 || type == BOOL) return AT(uchar, in, index);
    if (type == UINT16) return AT(ushort, in, index);
    if (type == UINT32) return AT(uint, in, index);
    return AT(long, in, index);
}

// The next two round to odd: cut toward zero, and set the last bit if anything was lost. Rounding that
// again to a narrower type gives what one rounding would have given.
INLINE float odd_float(widest x) {
    float near = (float)x;
    if (near == x || x != x) return near;
    return as_float((as_uint(near) - (fabs((widest)near) > fabs(x))) | 1);
}

INLINE widest odd_real(ulong magnitude, int digits) {
    ulong lost = (1UL << max(64 - (int)clz(magnitude) - digits, 0)) - 1;
    return (widest)((magnitude & ~lost) | ((magnitude & lost) ? lost + 1 : 0));
}

INLINE void store_real(global uchar *out, int type, size_t index, widest x) {
    if (type == FLOAT64) AT(widest, out, index) = x;
    else if (type == FLOAT32) AT(float, out, index) = (float)x;
    else if (type == FLOAT16) vstore_half_rte(odd_float(x), index, (global half *)out);
    else AT(ushort, out, index) = to_bfloat16(odd_float(x));
}

INLINE int bits_of(int integer_type) { return integer_type == BOOL ? 8 : 8 << (integer_type & 3); }

INLINE void store_whole(global uchar *out, int type, size_t index, ulong bits) {
    if (bits_of(type) == 8) AT(uchar, out, index) = (uchar)bits;
    else if (bits_of(type) == 16) AT(ushort, out, index) = (ushort)bits;
    else if (bits_of(type) == 32) AT(uint, out, index) = (uint)bits;
    else AT(ulong, out, index) = bits;
}

// With `scaled`, x becomes (x - affine[0]) * affine[1] + affine[2] on the way.
KERNEL void convert(int items, global const uchar *in, int in_start, int from, global uchar *out, int out_start,
                    int to, int saturate, int scaled, global const widest *affine) {
    if (get_global_id(0) >= items) return;
    size_t at = in_start + get_global_id(0), index = out_start + get_global_id(0);
#ifdef FROM
    from = FROM, to = TO, scaled = SCALED;
#endif
    bool to_real = to < INT8, negative;
    ulong magnitude;
    if (from < INT8 || scaled) {
        widest x = from < INT8 ? load_real(in, from, at) : (widest)(int)load_whole(in, from, at);
        if (scaled) x = (x - affine[0]) * affine[1] + affine[2];
        if (to_real) {
            store_real(out, to, index, x);
            return;
        }
        widest whole = rint(fabs(x));
        negative = x < 0, saturate = 1;
        magnitude = whole < 0x1p64f ? (ulong)whole : ULONG_MAX;
    } else {
        long x = load_whole(in, from, at);
        negative = x < 0 && from != UINT64;
        magnitude = negative ? -(ulong)x : (ulong)x;
        if (to_real) {
            widest real = to == FLOAT64   ? (widest)magnitude
                          : to == FLOAT32 ? (widest)(float)magnitude
                                          : odd_real(magnitude, FLT_MANT_DIG);
            store_real(out, to, index, negative ? -real : real);
            return;
        }
    }
    if (saturate) {
        bool is_signed = to < UINT8;
        ulong highest = ULONG_MAX >> (64 - bits_of(to) + is_signed);
        magnitude = min(magnitude, !negative ? highest : is_signed ? highest + 1 : 0);
    }
    store_whole(out, to, index, negative ? -magnitude : magnitude);
}

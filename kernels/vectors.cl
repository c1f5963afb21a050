// What every kernel shares. One source serves two launch shapes:
//   LANES 16: few work items, each looping over explicit vectors (CPUs).
//   LANES 1:  one work item per column, neighbours touching neighbouring memory (GPUs, and scalar kernels).

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Element type codes, in the order of elements.py.
#define FLOAT64 0
#define FLOAT32 1
#define FLOAT16 2
#define BFLOAT16 3
#define INT8 4
#define INT16 5
#define INT32 6
#define INT64 7
#define UINT8 8
#define UINT16 9
#define UINT32 10
#define UINT64 11
#define BOOL 12

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")

#if LANES == 16
#define VECTOR(type) JOIN(type, 16)
#define LOAD(pointer) vload16(0, pointer)
#define STORE(value, pointer) vstore16(value, 0, pointer)
// The hint tells the compiler that the code is vectorised already.
#define KERNEL kernel __attribute__((vec_type_hint(float16), reqd_work_group_size(1, 1, 1)))
#else
#define VECTOR(type) type
#define LOAD(pointer) (*(pointer))
#define STORE(value, pointer) (*(pointer) = (value))
#define KERNEL kernel
#endif

#define CONVERT(type, value) JOIN(convert_, VECTOR(type))(value)
#define AS(type, value) JOIN(as_, VECTOR(type))(value)

// Stores the first `count` lanes, or all of them if `count` is LANES or more.
#define STORE_FIRST(type, value, pointer, count)                                \
    do {                                                                        \
        if ((count) >= LANES) {                                                 \
            STORE(value, pointer);                                              \
        } else {                                                                \
            type lanes_[LANES];                                                 \
            STORE(value, lanes_);                                               \
            for (int lane_ = 0; lane_ < (count); lane_++) (pointer)[lane_] = lanes_[lane_]; \
        }                                                                       \
    } while (0)

// One vector from sixteen subscripts of an array or, under Clang, of another vector.
#define SUBSCRIPTS(type, from, at)                                                                  \
    (VECTOR(type))(from[at.s0], from[at.s1], from[at.s2], from[at.s3], from[at.s4], from[at.s5],    \
                   from[at.s6], from[at.s7], from[at.s8], from[at.s9], from[at.sa], from[at.sb],    \
                   from[at.sc], from[at.sd], from[at.se], from[at.sf])

// Lane i is from[at[i]]. Both are variables, and `at` is unsigned and as wide as `type`.
#if LANES == 1
#define GATHER(type, from, at) from[at]
#else
#define GATHER SUBSCRIPTS
#ifdef __clang__
// LLVM makes one instruction of this, where Intel's shuffle() takes fifteen.
#define PERMUTE SUBSCRIPTS
#else
#define PERMUTE(type, from, at) shuffle(from, at)
#endif
#endif

// PREFETCH asks for a cache line ahead of its use; OpenCL's own prefetch() does nothing on Intel's runtime.
// STREAM stores a vector at an aligned address without first reading its line into the cache.
#if defined(REAL_CPU) && defined(__clang__)
#define PREFETCH(pointer) __builtin_prefetch((const void *)(size_t)(pointer))
#define STREAM(type, value, pointer) __builtin_nontemporal_store(value, (global VECTOR(type) *)(pointer))
#else
#define PREFETCH(pointer)
#define STREAM(type, value, pointer) STORE(value, pointer)
#endif

// x within [low, high]. Unlike clamp() it keeps a NaN.
#define BOUND(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))

// Rounds to nearest for |x| < 2^22, leaving the integer in the low bits: adding 1.5 * 2^23 pushes the
// fraction out. One instruction, where convert_int_rte() is a library call on some runtimes.
INLINE VECTOR(int) rounded(VECTOR(float) x) { return AS(int, x + 12582912.0f); }

// For any x: those bits grow with x while the sum is positive, and are negative otherwise.
INLINE VECTOR(int) rounded_within(VECTOR(float) x, VECTOR(float) low, VECTOR(float) high) {
    VECTOR(int) bits = rounded(x), lowest = rounded(low), highest = rounded(high);
    bits = bits < lowest ? lowest : bits;
    return bits > highest ? highest : bits;
}

INLINE VECTOR(float) from_bfloat16(VECTOR(ushort) bits) { return AS(float, CONVERT(uint, bits) << 16); }

INLINE VECTOR(ushort) to_bfloat16(VECTOR(float) x) {
    VECTOR(uint) bits = AS(uint, x);
    VECTOR(uint) nearest_even = bits + 0x7fff + (bits >> 16 & 1);
    return CONVERT(ushort, (x != x ? bits | 0x400000 : nearest_even) >> 16);
}

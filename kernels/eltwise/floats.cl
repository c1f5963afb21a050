// Arithmetic on floats, and on 8-bit and 16-bit codes that stand for real values.
// `constants` holds the output's bounds, gain and bias, then each input's zero and gain.

#if TYPE == FLOAT64
#define SCALAR double
#define LANE_INDEX ulong
#else
#define SCALAR float
#define LANE_INDEX uint
#endif

typedef SCALAR constant_type;
typedef VECTOR(SCALAR) value;
typedef struct { value total; } accumulator;

INLINE value load(global const ELEMENT *from) {
#if TYPE == FLOAT16
    return VECTOR(vload_half)(0, (global const half *)from);
#elif TYPE == BFLOAT16
    return from_bfloat16(LOAD(from));
#else
    return CONVERT(SCALAR, LOAD(from));
#endif
}

INLINE VECTOR(ELEMENT) stored(value x) {
#if TYPE == FLOAT16
    ushort bits[LANES];
    VECTOR(vstore_half)(x, 0, (half *)bits);
    return LOAD(bits);
#elif TYPE == BFLOAT16
    return to_bfloat16(x);
#elif TYPE > BFLOAT16
    return ROUNDED(ELEMENT, x);
#else
    return x;
#endif
}

INLINE value operand(value x, int input, global const SCALAR *restrict constants) {
#if TYPE <= BFLOAT16 && TYPE >= FLOAT16
    return x * constants[5 + 2 * input];
#else
    return (x - constants[4 + 2 * input]) * constants[5 + 2 * input];
#endif
}

INLINE value combine(int operation, bool ignore_nan, value a, value b) {
    switch (operation) {
    case SUM:
    case MEAN: return a + b;
    case SUB: return a - b;
    case PROD: return a * b;
    case DIV: return a / b;
    case MIN: return (b < a) | (ignore_nan ? a != a : b != b) ? b : a;
    case MAX: return (b > a) | (ignore_nan ? a != a : b != b) ? b : a;
    case POW: return pow(a, b);
    case FLOOR_DIV: return floor(a / b);
    case ROUND_DIV: return rint(a / b);
    case ABS_DIFF: return fabs(a - b);
    case SQUARED_DIFF: return (a - b) * (a - b);
    case PRELU: return a < 0 ? a * b : a;
    default: {
        value rest = fmod(a, b);
        return operation == FMOD ? rest : (rest != 0) & ((rest < 0) ^ (b < 0)) ? rest + b : rest;
    }
    }
}

INLINE void fold(accumulator *into, value x, int input, int count, int operation, bool flag,
                 global const SCALAR *restrict constants) {
    into->total = input == 0 ? x : combine(operation, flag, into->total, x);
}

INLINE value finish(accumulator *folded, int count, int operation, bool flag,
                    global const SCALAR *restrict constants) {
    value x = operation == MEAN ? folded->total / (SCALAR)count : folded->total;
    value low = constants[0], high = constants[1];
    x = x * constants[2] + constants[3];
    x = x < low ? low : x;
    return x > high ? high : x;
}

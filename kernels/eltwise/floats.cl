// Arithmetic on floats, and on 8-bit and 16-bit codes that stand for real values.
// `constants` holds the output's bounds, gain and bias, then each input's zero and gain.

#if TYPE == FLOAT64
#define SCALAR double
#define LANE_INDEX ulong
#define DIGITS DBL_MANT_DIG
#else
#define SCALAR float
#define LANE_INDEX uint
#define DIGITS FLT_MANT_DIG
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

#if TYPE <= BFLOAT16
INLINE VECTOR(ELEMENT) stored(value x) {
#if TYPE == FLOAT16
    ushort bits[LANES];
    VECTOR(vstore_half)(x, 0, (half *)bits);
    return LOAD(bits);
#elif TYPE == BFLOAT16
    return to_bfloat16(x);
#else
    return x;
#endif
}
#endif

INLINE value operand(value x, int input, int operation, global const SCALAR *constants) {
    return operation == WEIGHTED_SUM ? x : (x - constants[4 + 2 * input]) * constants[5 + 2 * input];
}

// fmod by long division of the significands. PoCL's own takes minutes on a huge quotient, and then errs.
static SCALAR exact_fmod(SCALAR a, SCALAR b) {
    if (fabs(a) < fabs(b)) return a;
    if (!(fabs(a) < INFINITY && fabs(b) > 0)) return NAN;
    int a_exponent, b_exponent;
    ulong divisor = (ulong)(frexp(fabs(b), &b_exponent) * (1UL << DIGITS));
    ulong rest = (ulong)(frexp(fabs(a), &a_exponent) * (1UL << DIGITS)) % divisor;
    for (int bits = a_exponent - b_exponent; bits > 0; bits -= 64 - DIGITS)
        rest = (rest << min(bits, 64 - DIGITS)) % divisor;
    return copysign(ldexp((SCALAR)rest / (1UL << DIGITS), b_exponent), a);
}

INLINE SCALAR combine_scalars(int operation, SCALAR a, SCALAR b) {
    if (operation == POW) return pow(a, b);
    SCALAR rest = exact_fmod(a, b);
    return operation == MOD && rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

INLINE value by_lane(int operation, value a, value b) {
    SCALAR left[LANES], right[LANES];
    STORE(a, left), STORE(b, right);
    for (int lane = 0; lane < LANES; lane++) left[lane] = combine_scalars(operation, left[lane], right[lane]);
    return LOAD(left);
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
#if TYPE != FLOAT64 // PoCL 3.1 gives pow(-3, 1) = -0 in a double16.
    case POW: return pow(a, b);
#endif
    case FLOOR_DIV: return floor(a / b);
    case ROUND_DIV: return rint(a / b);
    case ABS_DIFF: return fabs(a - b);
    case SQUARED_DIFF: return (a - b) * (a - b);
    case PRELU: return a < 0 ? a * b : a;
    default: return by_lane(operation, a, b);
    }
}

// For WEIGHTED_SUM the host has folded every zero into the bias, and the output's gain into the inputs'.
INLINE void fold(accumulator *into, value x, int input, int count, int operation, bool flag,
                 global const SCALAR *constants) {
    if (operation == WEIGHTED_SUM)
        into->total = x * constants[5 + 2 * input] + (input == 0 ? (value)constants[3] : into->total);
    else
        into->total = input == 0 ? x : combine(operation, flag, into->total, x);
}

INLINE VECTOR(ELEMENT) finish(accumulator *folded, int count, int operation, bool flag,
                              global const SCALAR *constants) {
    value x = operation == MEAN ? folded->total / (SCALAR)count : folded->total;
    if (operation != WEIGHTED_SUM) x = x * constants[2] + constants[3];
    value low = constants[0], high = constants[1];
#if TYPE > BFLOAT16
    return CONVERT(ELEMENT, rounded_within(x, low, high));
#else
    x = x < low ? low : x;
    return stored(x > high ? high : x);
#endif
}

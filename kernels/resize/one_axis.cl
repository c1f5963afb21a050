// Filters the middle axis of (outer, n, inner) with any taps. A work item takes `span` of the inner elements.
// `constants` holds the output's bounds, and the border value that a negative index reads.

KERNEL void one_axis(int items, global const REAL *restrict in, global REAL *restrict out,
                     global const int *restrict indices, global const REAL *restrict weights,
                     global const REAL *restrict constants, int n, int m, int inner, int taps, int span) {
    int item = get_global_id(0), spans = (inner + span - 1) / span;
    if (item >= items) return;
    int line = item / spans, begin = item % spans * span, end = min(begin + span, inner);
    int first_tap = line % m * taps;
    global const REAL *from = in + (size_t)(line / m) * n * inner;
    VECTOR(REAL) low = constants[0], high = constants[1], border = constants[2];
    for (int x = begin; x < end; x += LANES) {
        VECTOR(REAL) sum = 0;
        for (int tap = first_tap; tap < first_tap + taps; tap++)
            sum += weights[tap] * (indices[tap] < 0 ? border : LOAD(from + indices[tap] * inner + x));
        STORE_FIRST(REAL, BOUND(sum, low, high), out + (size_t)line * inner + x, end - x);
    }
}

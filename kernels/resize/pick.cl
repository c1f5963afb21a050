// Nearest on two axes. An output row with the same source as the one above it is copied from there.

KERNEL void pick(int items, global const IN *restrict in, global IN *restrict out,
                 global const int *restrict row_indices, global const int *restrict bases,
                 global const column_index *restrict indices, SIZES, int tiles, int tile_length, int strip_rows) {
    if (get_global_id(0) >= items) return;
    tile own;
    find_tile(&own, tiles, tile_length, strip_rows, out_length, out_rows);
    int plane = own.first_row / out_height, y = own.first_row % out_height, previous = -1;
    int last = max(own.begin, own.end - LANES);
    for (int row = own.first_row; row < own.end_row; row++) {
        int source = plane * in_height + row_indices[y];
        global const IN *from = in + (size_t)source * in_length;
        global IN *to = out + (size_t)row * out_length;
        // A row shorter than a vector may spill into the next rows of the strip, which are written later.
        int room = (own.end_row - row) * out_length;
        if (source == previous && out_length >= LANES) {
            for (int x = own.begin; x < last; x += LANES) STORE(LOAD(to - out_length + x), to + x);
            STORE(LOAD(to - out_length + last), to + last);
        } else {
#if READING == CHANNELS
            for (int x = own.begin, pixel = x / inner; x < own.end; x += inner, pixel++) {
                global const IN *channels = from + indices[pixel];
                for (int c = 0; c < inner - LANES; c += LANES) STORE(LOAD(channels + c), to + x + c);
                STORE(LOAD(channels + inner - LANES), to + x + inner - LANES);
            }
#else
            VECTOR(uint) picked;
            int block = own.begin / LANES;
            for (int x = own.begin; x < last; x += LANES, block++) {
                read_taps(&picked, from, bases, indices, block);
                STORE(CONVERT(IN, picked), to + x);
            }
            read_taps(&picked, from, bases, indices, block);
            STORE_FIRST(IN, CONVERT(IN, picked), to + last, room);
#endif
        }
        previous = source;
        if (++y == out_height) y = 0, plane++;
    }
}

// Small passes around the filters. Each sees a tensor as (outer, length, inner), an element to a work item.

// Multiplies the colours by the opacity in the last channel, or divides them by it again.
KERNEL void weigh_by_alpha(int items, global const float *in, global float *out, int length, int inner,
                           int undo) {
    int item = get_global_id(0);
    if (item >= items) return;
    int to_alpha = (length - 1 - item / inner % length) * inner;
    float value = clamp(in[item], 0.0f, 255.0f), alpha = clamp(in[item + to_alpha], 0.0f, 255.0f);
    out[item] = !to_alpha ? value : !undo ? value * alpha / 255 : alpha > 0 ? value * 255 / alpha : 0;
}

// Writes `filler`, an element of `size` bytes, wherever the middle index is outside [begin, end).
KERNEL void extrapolate(int items, global uchar *out, global const uchar *filler, int size, int length,
                        int inner, int begin, int end) {
    int item = get_global_id(0), index = item / inner % length;
    if (item >= items || (begin <= index && index < end)) return;
    for (int byte = 0; byte < size; byte++) out[(size_t)item * size + byte] = filler[byte];
}

// Lays one cell's boxes over the feature map. A box is one vector: xmin, ymin, xmax, ymax.

typedef JOIN(REAL, 4) box;

// `shared` holds the step, the lower and upper bounds and the variances.
KERNEL void prior_box(int items, global box *restrict out, global const box *restrict shared,
                      global const box *restrict offsets, global const box *restrict reaches,
                      int cells, int columns, int per_cell, int cells_per_item) {
    int item = get_global_id(0);
    if (item >= items) return;
#if LANES == 1
    int first_cell = item / per_cell, first_box = item % per_cell, end_box = first_box + 1;
#else
    int first_cell = item * cells_per_item, first_box = 0, end_box = per_cell;
#endif
    int end_cell = min(first_cell + cells_per_item, cells);
    box step = shared[0], low = shared[1], high = shared[2], variance = shared[3];
    global box *variances = out + cells * per_cell;
    int row = first_cell / columns, column = first_cell % columns;
    for (int cell = first_cell; cell < end_cell; cell++) {
        box place = (box)((REAL)column, (REAL)row, (REAL)column, (REAL)row);
        for (int index = first_box; index < end_box; index++) {
            box corners = (place + offsets[index]) * step + reaches[index];
            corners = corners < low ? low : corners;
            out[cell * per_cell + index] = corners > high ? high : corners;
            variances[cell * per_cell + index] = variance;
        }
        if (++column == columns) column = 0, row++;
    }
}

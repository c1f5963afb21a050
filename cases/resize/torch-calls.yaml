# Flags and code paths of torch's interpolate that other files reach only in the full tier.
cases:
  - name: antialias-with-corners
    op: resize
    note: the antialiasing code must still put the corner outputs on the corner inputs
    coordinates: align_corners
    antialias: true
    border: exclude
    shape: [1, 2, 4, 5]
    size: [7, 9]
    matrix:
      filter: {linear: {mode: linear}, cubic: {mode: cubic, cubic_a: -0.5}}

  - name: one-column
    op: resize
    note: with an output one wide, a separable kernel can mistake its vertical pass for the horizontal one
    mode: linear
    border: exclude
    shape: [1, 5, 6, 4]
    size: [3, 1]
    matrix: {antialias: [false, true], dtype: [float32, uint8]}

  - name: halves-in-both-passes
    op: resize
    note: halving gives exact halves in each pass, where rounding up is fair and must not be taken for truncation
    mode: linear
    dtype: uint8
    shape: [1, 3, 80, 96]
    size: [40, 48]

  - name: lanczos-by-scale
    op: resize
    note: the scale factor must set both the positions and the filter's width
    mode: lanczos
    antialias: true
    border: exclude
    shape: [1, 2, 9, 7]
    scale: [0.6, 1.7]

  - name: quantized-adaptive
    op: resize
    note: the zero point is taken off once for each element of a window, not once for the window
    mode: adaptive
    shape: [1, 3, 7, 10]
    size: [3, 4]
    quant: {scale: 0.05, zero_point: 17}
    matrix: {dtype: [uint8, int8], layout: [NCHW, NHWC]}

# Small inputs on which released frameworks have been reported to go wrong.
cases:
  - name: scale-keeps-length
    op: resize
    note: the length stays 3 but the samples move, so returning the input is wrong
    inputs: [{shape: [1, 1, 1, 3], values: [0, 10, 20]}]
    mode: linear
    scale: [1, 1.25]
    expect: [0, 7, 15]

  - name: tie-rounds-up
    op: resize
    note: output 7 lies exactly on 24.5, which float32 can miss; picking 24 counts as a tie
    inputs:
      - shape: [1, 1, 1, 30]
        values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29]
    mode: nearest
    rounding: round_prefer_ceil
    size: [1, 9]
    expect: [1, 5, 8, 11, 15, 18, 21, 25, 28]

  - name: fixed-point-drift
    op: resize
    note: a third held in 10 bits leaves the end of this short row 4 steps off
    dtype: int8
    inputs:
      - shape: [1, 1, 1, 16]
        values: [-128, 127, -128, 127, -128, 127, -128, 127, -128, 127, -128, 127, -128, 127, -128, 127]
        quant: {scale: 1, zero_point: 0}
    layout: NHWC
    mode: linear
    size: [1, 48]

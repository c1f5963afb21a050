# Lengths and channel counts around vector widths, where a kernel's body and its tail meet.
define:
  conventions: &conventions
    nearest-floor: {mode: nearest, coordinates: asymmetric, rounding: floor}
    linear: {mode: linear}
    cubic: {mode: cubic}

cases:
  - name: width
    op: resize
    note: the last outputs of a row are skipped, repeated or rounded differently
    shape: [1, 2, 3, 11]
    matrix:
      convention: *conventions
      size: [[4, 3], [4, 8], [4, 15], [4, 16], [4, 17], [4, 31], [4, 33], [4, 64], [4, 65], [4, 129]]
      dtype: [float32, uint8]

  - name: height
    op: resize
    note: strips of rows that restart wrongly, or reuse a stale row
    shape: [1, 2, 37, 5]
    matrix:
      convention: *conventions
      size: [[15, 6], [33, 6], [65, 6], [81, 6], [161, 6]]
      layout: [NCHW, NHWC]

  - name: channels
    op: resize
    note: channels packed in twos to thirty-twos, with a remainder
    size: [5, 6]
    matrix:
      convention: *conventions
      shape:
        [[1, 2, 3, 4], [1, 4, 3, 4], [2, 5, 3, 4], [1, 7, 3, 4], [2, 8, 3, 4], [1, 9, 3, 4], [1, 16, 3, 4],
         [2, 17, 3, 4], [1, 32, 3, 4], [1, 33, 3, 4], [1, 67, 3, 4]]
      storage: {planar: {}, packed: {layout: NHWC}, packed-uint8: {layout: NHWC, dtype: uint8}}

  - name: tail-grid
    op: resize
    note: channel counts against row lengths
    tier: full
    matrix:
      convention: {<<: *conventions, linear-antialias: {mode: linear, antialias: true, border: exclude}}
      shape:
        [[1, 1, 3, 40], [1, 3, 3, 40], [1, 4, 3, 16], [1, 6, 3, 16], [1, 12, 3, 9], [1, 15, 3, 9], [1, 24, 3, 9],
         [1, 31, 3, 4], [1, 48, 3, 4], [1, 64, 3, 4], [1, 65, 3, 4], [5, 2, 3, 70]]
      size: [[6, 7], [6, 8], [2, 9], [6, 18], [2, 20], [6, 32], [2, 47], [6, 63], [6, 80], [2, 130]]
      dtype: [float32, uint8]
      layout: [NCHW, NHWC]

# yaml-language-server: $schema=../docs/schemas/cases.json
cases:
  - name: thumbnail
    note: Corners must be hit exactly, in both layouts.
    op: resize
    inputs:
      - {shape: [1, 3, 12, 16], fill: random}
    size: [5, 7]
    mode: linear
    matrix:
      layout: [NCHW, NHWC]
      coordinates: [half_pixel, align_corners]
  - name: bias
    note: A per-channel operand must follow the channel axis.
    op: eltwise
    operation: sum
    inputs:
      - {shape: [1, 2, 1, 2], values: [1, 2, 3, 4]}
      - {shape: [2, 1, 1], values: [10, 20]}
    expect: [11, 12, 23, 24]

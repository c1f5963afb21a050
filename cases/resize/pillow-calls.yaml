# Image modes and arguments of Pillow that other files do not reach in the default tier.
cases:
  - name: overshoot-at-the-limits
    op: resize
    note: a step between the ends of a wide type overshoots them, and must saturate
    mode: cubic
    cubic_a: -0.5
    border: exclude
    axes: [3]
    size: [13]
    matrix:
      type:
        uint16: {dtype: uint16, inputs: [{shape: [1, 1, 1, 4], values: [0, 0, 65535, 65535]}]}
        int32: {dtype: int32, inputs: [{shape: [1, 1, 1, 4], values: [0, 0, 2147483647, 2147483647]}]}

# Lengths and channel counts on both sides of every vector width, and of sizes where kernels change strategy.
define:
  kernels: &kernels
    sum: {operation: sum}
    div: {operation: div}
    max-nan: {operation: max, fill: speckled}
    sum-uint8: {operation: sum, dtype: uint8, overflow: saturate}
    prod-float16: {operation: prod, dtype: float16}
    sum-quantized: {operation: sum, dtype: int8, quant: {scale: 0.05, zero_point: -3}, output_quant: {scale: 0.13, zero_point: 9}}
    less: {operation: less}
    sub: {operation: sub, tier: full}
    prod: {operation: prod, tier: full}
    min-nan: {operation: min, fill: speckled, tier: full}
    pow: {operation: pow, range: [0.1, 3], tier: full}
    mod: {operation: mod, tier: full}
    floor_div: {operation: floor_div, tier: full}
    prelu: {operation: prelu, tier: full}
    weighted: {operation: sum, coeff: [0.3, -1.7], tier: full}
    sum-relu: {operation: sum, activation: relu, tier: full}
    sub-float64: {operation: sub, dtype: float64, tier: full}
    sum-bfloat16: {operation: sum, dtype: bfloat16, tier: full}
    sub-int8: {operation: sub, dtype: int8, tier: full}
    abs_diff-uint8: {operation: abs_diff, dtype: uint8, tier: full}
    prod-int16: {operation: prod, dtype: int16, overflow: saturate, tier: full}
    div-int32: {operation: div, dtype: int32, fill: divisor, tier: full}
    max-uint32: {operation: max, dtype: uint32, tier: full}
    prod-int64: {operation: prod, dtype: int64, tier: full}
    xor-bool: {operation: logical_xor, dtype: bool, tier: full}
    prod-quantized: {operation: prod, dtype: uint8, quant: {scale: 0.02, zero_point: 120}, output_quant: {scale: 0.053, zero_point: 131}, tier: full}

cases:
  - name: length
    op: eltwise
    note: a tail that is dropped, or computed by other rules than the vector body
    matrix:
      kernel: *kernels
      shape: [[1], [3], [7], [8], [15], [17], [31], [33], [65], [129], [257], [1025]]
  - name: more-lengths
    op: eltwise
    note: every remainder of the common vector widths and unroll counts
    tier: full
    matrix:
      kernel: *kernels
      shape: [[2], [4], [5], [6], [9], [10], [11], [12], [13], [14], [16], [18], [19], [20], [23], [24], [25], [28], [32],
              [40], [47], [48], [49], [63], [64], [80], [95], [96], [97], [127], [128], [191], [193], [255], [256], [511],
              [512], [513], [1023], [1024], [2047], [2049], [4095], [4096], [4097], [16383], [16385], [32767], [32769]]
  - name: channel-count
    op: eltwise
    note: channels packed in blocks of 4, 8 or 16, with the last block mishandled
    matrix:
      layout: [NCHW, NHWC]
      shapes:
        c2: {inputs: [{shape: [2, 2, 3, 3]}, {shape: [2, 1, 1]}]}
        c4: {inputs: [{shape: [2, 4, 3, 3]}, {shape: [4, 1, 1]}]}
        c5: {inputs: [{shape: [2, 5, 3, 3]}, {shape: [5, 1, 1]}]}
        c9: {inputs: [{shape: [2, 9, 3, 3]}, {shape: [9, 1, 1]}]}
        c17: {inputs: [{shape: [2, 17, 3, 3]}, {shape: [17, 1, 1]}]}
        c33: {inputs: [{shape: [2, 33, 3, 3]}, {shape: [33, 1, 1]}]}
        c1: {inputs: [{shape: [2, 1, 3, 3]}, {shape: [1, 1, 1]}], tier: full}
        c3: {inputs: [{shape: [2, 3, 3, 3]}, {shape: [3, 1, 1]}], tier: full}
        c7: {inputs: [{shape: [2, 7, 3, 3]}, {shape: [7, 1, 1]}], tier: full}
        c8: {inputs: [{shape: [2, 8, 3, 3]}, {shape: [8, 1, 1]}], tier: full}
        c15: {inputs: [{shape: [2, 15, 3, 3]}, {shape: [15, 1, 1]}], tier: full}
        c16: {inputs: [{shape: [2, 16, 3, 3]}, {shape: [16, 1, 1]}], tier: full}
        c31: {inputs: [{shape: [2, 31, 3, 3]}, {shape: [31, 1, 1]}], tier: full}
        c32: {inputs: [{shape: [2, 32, 3, 3]}, {shape: [32, 1, 1]}], tier: full}
        c65: {inputs: [{shape: [2, 65, 3, 3]}, {shape: [65, 1, 1]}], tier: full}
      kernel: *kernels
  - name: row-length
    op: eltwise
    note: a tail in every row of a broadcast, where a vector runs over into the next row
    matrix:
      kernel: *kernels
      shapes:
        row-3: {inputs: [{shape: [5, 3]}, {shape: [3]}]}
        row-17: {inputs: [{shape: [3, 17]}, {shape: [17]}]}
        row-65: {inputs: [{shape: [65]}, {shape: [3, 65]}]}
        column-3: {inputs: [{shape: [5, 1]}, {shape: [5, 3]}]}
        column-17: {inputs: [{shape: [3, 17]}, {shape: [3, 1]}]}
        column-65: {inputs: [{shape: [3, 65]}, {shape: [3, 1]}]}
        scalar-33: {inputs: [{shape: [33]}, {shape: [1]}]}
        scalar-first-33: {inputs: [{shape: [1]}, {shape: [33]}]}
  - name: every-kernel-tail
    op: eltwise
    note: the tail and scalar paths of each operation in each type, which are written or generated apart
    tier: full
    fill: divisor
    matrix:
      operation: [sum, sub, prod, div, min, max, mean, mod, fmod, floor_div, round_div, abs_diff, squared_diff, prelu,
                  equal, not_equal, less, less_equal, greater, greater_equal]
      dtype: [float64, float32, float16, bfloat16, int8, int16, int32, int64, uint8, uint16, uint32, uint64]
      shapes:
        rank-0: {shape: []}
        one: {shape: [1]}
        short: {shape: [7]}
        odd: {shape: [37]}
        long: {shape: [131]}
        scalar-second: {inputs: [{shape: [67]}, {shape: []}]}
        scalar-first: {inputs: [{shape: []}, {shape: [67]}]}
        row: {inputs: [{shape: [3, 35]}, {shape: [35]}]}
        column: {inputs: [{shape: [3, 1]}, {shape: [3, 35]}]}
        outer: {inputs: [{shape: [9, 1]}, {shape: [19]}]}
        channels-last: {inputs: [{shape: [1, 19, 2, 3]}, {shape: [19, 1, 1]}], layout: NHWC}
        constant-row: {inputs: [{shape: [3, 35]}, {shape: [35], constant: true}]}
        constant-scalar: {inputs: [{shape: [67]}, {shape: [], constant: true}]}
        rank-6: {inputs: [{shape: [2, 1, 2, 1, 2, 5]}, {shape: [3, 1, 3, 1, 5]}]}
  - name: same-value-everywhere
    op: eltwise
    note: one hard pair repeated, so that body and tail must give the same answer
    fill: flat
    matrix:
      pairs:
        negative-cube: {operation: pow, inputs: [{range: [-3, -3]}, {range: [3, 3]}]}
        half-to-even: {operation: round_div, dtype: int16, inputs: [{range: [5, 5]}, {range: [2, 2]}]}
        wraps: {operation: sum, dtype: uint8, range: [200, 200]}
        negative-remainder: {operation: mod, inputs: [{range: [-7, -7]}, {range: [3, 3]}]}
      shape: [[1], [17], [65]]
  - name: large-operands
    op: eltwise
    note: a 16-bit index, a launch limit or a thread split that loses elements
    matrix:
      sizes:
        long-row: {operation: sub, shape: [65537]}
        many-rows: {operation: sub, inputs: [{shape: [66000, 2]}, {shape: [66000, 1]}]}
        residual: {operation: sum, activation: relu, shape: [1, 64, 56, 56]}
        channel-scale: {operation: prod, layout: NHWC, inputs: [{shape: [2, 96, 28, 28]}, {shape: [2, 96, 1, 1]}]}
        past-2-to-the-20: {operation: max, dtype: uint8, shape: [1, 1, 1031, 1033]}
        frame: {operation: abs_diff, dtype: uint8, layout: NHWC, shape: [1, 3, 1080, 1920], tier: full}
        normalize-frame: {operation: div, inputs: [{shape: [1, 3, 1080, 1920]}, {shape: [3, 1, 1], fill: divisor}], tier: full}
        attention-mask: {operation: sum, dtype: float16, inputs: [{shape: [2, 12, 197, 197]}, {shape: [2, 1, 1, 197]}], tier: full}
        past-2-to-the-24: {operation: bitwise_xor, dtype: uint8, inputs: [{shape: [4099, 4099]}, {shape: [4099]}], tier: full}

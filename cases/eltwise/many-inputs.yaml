define:
  counts: &counts
    three: {inputs: [{}, {}, {}]}
    four: {inputs: [{}, {}, {}, {}]}
    nine: {inputs: [{}, {}, {}, {}, {}, {}, {}, {}, {}]}
    five: {inputs: [{}, {}, {}, {}, {}], tier: full}
    seventeen: {inputs: [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}], tier: full}
  weights: &weights
    difference: {coeff: [1, -1]}
    reversed-difference: {coeff: [-1, 1]}
    first-is-one: {coeff: [1, 3]}
    second-is-one: {coeff: [-2, 1]}
    equal: {coeff: [2, 2]}
    third-differs: {coeff: [1, 1, -2], inputs: [{}, {}, {}]}
    five: {coeff: [3, -1, 2, 0, -4], inputs: [{}, {}, {}, {}, {}]}

cases:
  - name: fold
    op: eltwise
    note: an input dropped or used twice; a fold from the right; a mean of means
    shape: [1, 4, 3, 4]
    fill: divisor
    matrix:
      operation: [sum, prod, div, min, max, mean]
      counts: *counts
      types:
        float32: {}
        float16: {dtype: float16, tier: full}
        float64: {dtype: float64, tier: full}
        bfloat16: {dtype: bfloat16, tier: full}
        float32-nhwc: {layout: NHWC, tier: full}
  - name: saturates-once
    op: eltwise
    note: saturating after each addition gives 27
    operation: sum
    dtype: int8
    overflow: saturate
    saturation: once
    inputs: [{shape: [1], values: [100]}, {shape: [1], values: [100]}, {shape: [1], values: [-100]}]
    expect: [100]
  - name: wide-accumulator
    op: eltwise
    note: an accumulator that is too narrow for the whole sum
    operation: sum
    overflow: saturate
    saturation: once
    shape: [1, 3, 5, 7]
    matrix:
      counts: *counts
      types:
        int8: {dtype: int8}
        int16: {dtype: int16}
        int64: {dtype: int64, fill: wide}
  - name: integer-fold
    op: eltwise
    note: an accumulator that overflows in a mean, or keeps too much between steps
    shape: [1, 3, 5, 5]
    matrix:
      operations:
        sum: {operation: sum}
        sum-saturated: {operation: sum, overflow: saturate}
        prod-saturated: {operation: prod, overflow: saturate, fill: wide}
        mean: {operation: mean}
        min: {operation: min, tier: full}
        max: {operation: max, tier: full}
        prod: {operation: prod, tier: full}
      counts: *counts
      types:
        int8: {dtype: int8}
        int64: {dtype: int64}
        uint8: {dtype: uint8, tier: full}
        int16: {dtype: int16, tier: full}
        int32: {dtype: int32, tier: full}
        uint16: {dtype: uint16, tier: full}
        uint32: {dtype: uint32, tier: full}
        uint64: {dtype: uint64, tier: full}
  - name: integer-division-fold
    op: eltwise
    note: a / (b * c) with a product that overflows
    operation: div
    shape: [1, 3, 5, 5]
    inputs: [{}, {fill: divisor}, {fill: divisor}]
    matrix: {dtype: [int8, int32, uint8]}
  - name: weights
    op: eltwise
    note: a coefficient ignored, misplaced, or lost to a shortcut for 1
    operation: sum
    shape: [2, 4, 3, 4]
    matrix:
      weights: *weights
      types:
        float32: {}
        float16: {dtype: float16}
        int32: {dtype: int32}
        uint8-saturated: {dtype: uint8, overflow: saturate}
        float64: {dtype: float64, tier: full}
        bfloat16: {dtype: bfloat16, tier: full}
        uint8: {dtype: uint8, tier: full}
        int8-saturated: {dtype: int8, overflow: saturate, tier: full}
        int16-saturated: {dtype: int16, overflow: saturate, tier: full}
        int64: {dtype: int64, tier: full}
        int64-saturated: {dtype: int64, overflow: saturate, fill: wide, tier: full}
        uint64-saturated: {dtype: uint64, overflow: saturate, fill: wide, tier: full}
  - name: fractional-weights
    op: eltwise
    note: coefficients held in too few bits; a blend that truncates
    operation: sum
    shape: [1, 3, 8, 9]
    matrix:
      weights:
        blend: {coeff: [0.7, 0.3]}
        sharpen: {coeff: [1.6, -0.6]}
        nearly-one: {coeff: [1.0001, 0.9999]}
        far-apart: {coeff: [100.1, 0.001]}
        three: {coeff: [0.299, 0.587, 0.114], inputs: [{}, {}, {}]}
      types:
        float32: {}
        float64: {dtype: float64}
        uint8: {dtype: uint8, overflow: saturate}
        int16: {dtype: int16, overflow: saturate}
        float16: {dtype: float16, tier: full}
        bfloat16: {dtype: bfloat16, tier: full}
        int8: {dtype: int8, overflow: saturate, tier: full}
        uint16: {dtype: uint16, overflow: saturate, tier: full}
  - name: weights-broadcast
    op: eltwise
    note: inputs reordered by size while their coefficients stay put
    operation: sum
    coeff: [0.25, -3]
    matrix:
      shapes:
        small-first: {inputs: [{shape: [3, 1, 1]}, {shape: [2, 3, 4, 5]}]}
        small-second: {inputs: [{shape: [2, 3, 4, 5]}, {shape: [2, 3, 1, 1]}]}
        scalar: {inputs: [{shape: []}, {shape: [7]}]}
      layout: [NCHW, NHWC]

# Every operation in every type, on ordinary values. 2 x 3 x 5 x 7 has no two axes alike.
define:
  floats: &floats [float64, float32, float16, bfloat16]
  integers: &integers [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
  shapes: &shapes
    nchw: {shape: [2, 3, 5, 7]}
    nhwc: {shape: [2, 3, 5, 7], layout: NHWC, tier: full}
    flat: {shape: [1031], tier: full}
    rank-5: {shape: [2, 3, 2, 5, 4], tier: full}
    rank-6: {shape: [2, 3, 2, 3, 2, 5], tier: full}
    feature-map: {shape: [1, 32, 14, 14], tier: full}

cases:
  - name: float-arithmetic
    op: eltwise
    note: a wrong formula, swapped operands, or a result computed in a narrower type
    range: [-8, 8]
    matrix:
      operation: [sum, sub, prod, div, min, max, mean, mod, fmod, floor_div, round_div, abs_diff, squared_diff, prelu]
      dtype: *floats
      shapes: *shapes
  - name: float-power
    op: eltwise
    note: a fast exp and log in place of pow
    operation: pow
    inputs: [{range: [0.01, 9]}, {range: [-4, 4]}]
    matrix: {dtype: *floats, shapes: *shapes}
  - name: integer-arithmetic
    op: eltwise
    note: values over the whole type, so that a wrong sign, width or overflow rule shows
    matrix:
      operation: [sum, sub, prod, min, max, mean, abs_diff, squared_diff, prelu, bitwise_and, bitwise_or, bitwise_xor]
      dtype: *integers
      shapes: *shapes
  - name: integer-division
    op: eltwise
    note: the wrong rounding of a quotient, or the wrong sign of a remainder
    inputs: [{fill: wide}, {fill: divisor}]
    matrix:
      operation: [div, mod, fmod, floor_div, round_div]
      dtype: *integers
      shapes: *shapes
  - name: integer-power-and-shift
    op: eltwise
    note: a power through floats; a logical shift of a signed value
    inputs: [{fill: wide}, {range: [0, 7]}]
    matrix:
      operation: [pow, shift_left, shift_right]
      dtype: *integers
      shapes: *shapes
  - name: integer-comparison
    op: eltwise
    note: few distinct values, so that equal pairs and zeros are common; a logical op done bitwise
    range: [0, 3]
    matrix:
      operation: [equal, not_equal, less, less_equal, greater, greater_equal, logical_and, logical_or, logical_xor]
      dtype: [int32, uint8]
      shapes: *shapes
  - name: float-comparison
    op: eltwise
    note: a comparison of the raw bits, which orders negative values backwards
    matrix:
      operation: [less, less_equal, greater, greater_equal]
      dtype: *floats
      shapes: *shapes
  - name: bool
    op: eltwise
    note: the whole truth table; true stored as 255
    dtype: bool
    matrix:
      operation: [logical_and, logical_or, logical_xor, bitwise_and, bitwise_or, bitwise_xor, min, max,
                  equal, not_equal, less, less_equal, greater, greater_equal]
      shapes: *shapes
  - name: decimal-divisors
    op: eltwise
    note: quotients just short of a whole number, where two correct implementations may differ by one
    operation: floor_div
    inputs: [{shape: [6], values: [2, 3, 1.1, 7, -4, 0.5]}, {shape: [6], values: [0.2, 0.3, 0.3, 0.6, 0.7, -0.9]}]
  - name: signs-of-division
    op: eltwise
    note: the four sign pairs and the halves, with the answers written out
    inputs: [{shape: [6], values: [7, -7, 7, -7, 5, -5]}, {shape: [6], values: [2, 2, -2, -2, 2, 2]}]
    dtype: int32
    matrix:
      operations:
        div: {operation: div, expect: [3, -3, -3, 3, 2, -2]}
        floor_div: {operation: floor_div, expect: [3, -4, -4, 3, 2, -3]}
        round_div: {operation: round_div, expect: [4, -4, -4, 4, 2, -2]}
        mod: {operation: mod, expect: [1, 1, -1, -1, 1, 1]}
        fmod: {operation: fmod, expect: [1, -1, 1, -1, 1, -1]}
        mean: {operation: mean, expect: [4, -2, 2, -4, 3, -1]}

define:
  integers: &integers [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
  wide: &wide [int32, int64, uint32, uint64]

cases:
  - name: integer-landmarks
    op: eltwise
    note: the type's limits and the values just past 2^24, 2^31 and 2^53, each against each
    shape: [1, 1, 17, 17]
    fill: special
    matrix:
      operation: [sum, sub, prod, min, max, mean, abs_diff, equal, less, greater_equal, logical_and]
      dtype: *wide
  - name: more-integer-landmarks
    op: eltwise
    note: the same limits for the other operations and types
    shape: [2, 1, 17, 9]
    fill: special
    tier: full
    matrix:
      operation: [sum, sub, prod, min, max, mean, abs_diff, squared_diff, prelu, equal, not_equal, less, less_equal, greater,
                  greater_equal, logical_and, logical_or, logical_xor, bitwise_and, bitwise_or, bitwise_xor]
      dtype: *integers
  - name: saturate
    op: eltwise
    note: wrapping where it should saturate; an overflow test that itself overflows
    overflow: saturate
    shape: [1, 1, 17, 17]
    matrix:
      operation: [sum, sub, prod, abs_diff, squared_diff, prelu]
      dtype: [int16, int32, int64, uint16, uint32, uint64]
      values:
        special: {fill: special}
        wide: {fill: wide, tier: full}
        random: {fill: random, tier: full}
  - name: saturate-growth
    op: eltwise
    note: a power or shift that wraps on the way to the limit
    overflow: saturate
    inputs: [{shape: [17, 1], fill: special}, {shape: [8], fill: ramp}]
    matrix: {operation: [pow, shift_left], dtype: [int16, int32, int64, uint32, uint64]}
  - name: saturate-each-step
    op: eltwise
    note: three inputs saturated once at the end, not at each step
    operation: sum
    dtype: int8
    overflow: saturate
    inputs: [{shape: [2], values: [100, -100]}, {shape: [2], values: [100, -100]}, {shape: [2], values: [-100, 100]}]
    expect: [27, -28]
  - name: large-divisors
    op: eltwise
    note: a quotient through float32 or float64, with neither operand held exactly
    shape: [1, 1, 9, 11]
    matrix:
      operation: [div, mod, fmod, floor_div, round_div]
      operands:
        int32: {dtype: int32, inputs: [{}, {range: [16777217, 2147483647]}]}
        int64: {dtype: int64, inputs: [{}, {range: [-9223372036854775808, -9007199254740993]}]}
        uint64: {dtype: uint64, inputs: [{}, {range: [4294967297, 18446744073709551615]}]}
  - name: shift-counts
    op: eltwise
    note: every count up to the width; a count masked to 5 bits
    matrix:
      operation: [shift_left, shift_right]
      widths:
        int16: {dtype: int16, inputs: [&values {shape: [9, 1]}, &to15 {shape: [16], fill: ramp}]}
        uint16: {dtype: uint16, inputs: [*values, *to15]}
        int32: {dtype: int32, inputs: [*values, &to31 {shape: [32], fill: ramp}]}
        uint32: {dtype: uint32, inputs: [*values, *to31]}
        int64: {dtype: int64, inputs: [*values, &to63 {shape: [64], fill: ramp}]}
        uint64: {dtype: uint64, inputs: [*values, *to63]}
  - name: exact-power
    op: eltwise
    note: powers that fit the type but not a float's significand
    operation: pow
    matrix:
      types:
        int32: {dtype: int32, inputs: [&bases {shape: [7, 1], fill: ramp, range: [-3, 3]}, {shape: [20], fill: ramp}]}
        int64: {dtype: int64, inputs: [*bases, {shape: [40], fill: ramp}]}
  - name: divide-by-zero
    op: eltwise
    note: the middle value is undefined, but the process must live and the others be right
    operation: div
    dtype: int32
    inputs: [{shape: [3], values: [7, 1, -9]}, {shape: [3], values: [2, 0, 4]}]
  - name: undefined-neighbours
    op: eltwise
    note: an undefined element must not end the process or spoil its neighbours
    tier: full
    matrix:
      operations:
        mod-by-zero: {operation: mod, inputs: [&three {shape: [3], values: [7, 1, 9]}, {shape: [3], values: [2, 0, 4]}]}
        negative-exponent: {operation: pow, inputs: [*three, {shape: [3], values: [2, -1, 2]}]}
        long-shift: {operation: shift_left, inputs: [*three, {shape: [3], values: [2, 70, 1]}]}
      dtype: [int8, int64]

# The rarer operations and keys, once in each type and layout that a chip may be limited to.
define:
  layouts: &layouts [NCHW, NHWC]
  quantized: &quantized
    qint8: {dtype: int8, quant: {scale: 0.0171, zero_point: -11}, output_quant: {scale: 0.0337, zero_point: 7}}
    quint8: {dtype: uint8, quant: {scale: 0.0171, zero_point: 117}, output_quant: {scale: 0.0337, zero_point: 135}}
    qint16: {dtype: int16, quant: {scale: 0.000071}, output_quant: {scale: 0.000137}}
  floats: &floats
    float16: {dtype: float16}
    bfloat16: {dtype: bfloat16}
    float32: {}
  types: &types {<<: [*quantized, *floats], uint8: {dtype: uint8}}
  map: &map {shape: [2, 4, 3, 4]}
  narrow: &narrow {shape: [2, 1, 3, 4]}
  wide: &wide {shape: [2, 6, 3, 4]}
  # The other files have these kinds in float32 and NCHW.
  covered: &covered [{type: float32, layout: NCHW}]

cases:
  - name: typed-inputs
    op: eltwise
    note: an input that is dropped, repeated, misaligned or weighted wrongly, when there are many or their ranks or channels differ
    matrix:
      inputs:
        scalars: {operation: sum, shape: []}
        vector: {operation: sub, inputs: [*map, {shape: [4]}]}
        rank-6: {operation: sub, shape: [2, 2, 3, 2, 2, 3]}
        mean-of-nine: {operation: mean, shape: [1, 3, 19, 21], inputs: [{}, {}, {}, {}, {}, {}, {}, {}, {}]}
        three-clamped: {operation: sum, activation: relu, shape: [1, 3, 5, 7], inputs: [{}, {}, {}]}
        cut-and-skipped: {operation: prod, channels: input_0_truncate, inputs: [*map, *narrow, *wide]}
        weighted-widest: {operation: sum, coeff: [1, 1, -0.3], channels: max_input_channels, inputs: [*narrow, *wide, *map]}
      type: *types
      layout: *layouts
    exclude: *covered

  - name: typed-operation
    op: eltwise
    note: a rarer operation with a wrong formula, or a bias in an inexact one that only the mean of many outputs shows
    shape: [1, 3, 23, 29]
    matrix:
      operations:
        weighted: {operation: sum, coeff: [0.37, 0.61]}
        squared_diff: {operation: squared_diff}
        abs_diff: {operation: abs_diff}
        prelu: {operation: prelu, inputs: [{}, {shape: [1, 3, 23, 1], fill: special}]}
      type: *types
      layout: *layouts
    exclude: *covered

  - name: typed-quantized-operation
    op: eltwise
    note: a quotient or an order of codes, not of real values
    shape: [1, 3, 19, 21]
    inputs: [{range: [0, 127], quant: {scale: 0.03, zero_point: 40}}, {range: [30, 127], quant: {scale: 0.02}}]
    matrix:
      operations:
        div: {operation: div}
        less: {operation: less}
      dtype: [int8, uint8, int16]
      layout: *layouts

  - name: typed-float-operation
    op: eltwise
    note: a quotient or power that is truncated, scaled or approximate; NaN, infinities and zeros in the rarer operations
    matrix:
      operations:
        div: {operation: div, range: [1, 9], shape: [1, 3, 23, 29]}
        pow: {operation: pow, range: [0.3, 3], shape: [1, 3, 23, 29]}
        mean: {operation: mean, range: [1, 9], shape: [1, 3, 23, 29]}
        special-div: {operation: div, <<: &special {shape: [1, 1, 17, 17], fill: special}}
        special-pow: {operation: pow, <<: *special}
        special-fmod: {operation: fmod, <<: *special}
        special-floor_div: {operation: floor_div, <<: *special}
        special-round_div: {operation: round_div, <<: *special}
        special-equal: {operation: equal, <<: *special}
        special-less_equal: {operation: less_equal, <<: *special}
        special-squared_diff: {operation: squared_diff, <<: *special}
        special-relu: {operation: sum, activation: relu, <<: *special}
        nan-ignored: {operation: max, nan: ignore, <<: *special}
        zero-weight: {operation: sum, coeff: [0, 1], <<: *special}
      type: *floats
      layout: *layouts
    exclude:
      - {type: float32, layout: NCHW}
      - layout: NCHW  # `special-pairs`, `special-predicates` and `nan-ignored` have these.
        operations: [special-div, special-pow, special-fmod, special-floor_div, special-round_div, special-equal,
                     special-less_equal, special-squared_diff, nan-ignored]

  - name: typed-bytes
    op: eltwise
    note: the integer operations of a chip that takes channels last
    dtype: uint8
    layout: NHWC
    shape: [1, 3, 9, 11]
    matrix:
      operations:
        round_div: {operation: round_div, inputs: [{}, {fill: divisor}]}
        logical_and: {operation: logical_and, range: [0, 3]}

  - name: rounded-on-the-way
    op: eltwise
    note: a power or a quotient that is whole, or just under it, until it is rounded through float32
    matrix:
      operands:
        power: {operation: pow, dtype: int64, inputs: [{shape: [3], values: [13, 3, 19]}, {shape: [3], values: [7, 17, 6]}],
                expect: [62748517, 129140163, 47045881]}
        quotient: {operation: floor_div, inputs: [{shape: [3], values: [1, 4, 6]}, {shape: [3], values: [0.1, 0.4, 0.6]}],
                   expect: [9, 9, 9]}

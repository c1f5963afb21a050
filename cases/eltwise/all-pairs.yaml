# Every defined pair of 8-bit operands. Two ramps whose lengths share no factor also meet in every pair,
# which lets division leave out the pairs that it does not define.
define:
  divisions: &divisions [div, mod, fmod, floor_div, round_div]

cases:
  - name: all-pairs
    op: eltwise
    note: any 8-bit pair at all that is wrong
    shape: [256, 256]
    fill: all_pairs
    matrix:
      operation: [sum, sub, prod, min, max, mean, abs_diff, squared_diff, prelu, equal, not_equal, less, less_equal, greater,
                  greater_equal, logical_and, logical_or, logical_xor, bitwise_and, bitwise_or, bitwise_xor]
      dtype: [uint8, int8]
  - name: all-pairs-saturated
    op: eltwise
    note: any 8-bit pair that saturates wrongly
    shape: [256, 256]
    fill: all_pairs
    overflow: saturate
    matrix:
      operation: [sum, sub, prod, abs_diff, squared_diff, prelu]
      dtype: [uint8, int8]
  - name: all-pairs-division
    op: eltwise
    note: a reciprocal table or float quotient that is off for a few pairs
    fill: ramp
    matrix:
      operation: *divisions
      operands:
        uint8: {dtype: uint8, shape: [256, 255], inputs: [{range: [0, 255]}, {range: [1, 255]}]}
        int8-by-positive: {dtype: int8, shape: [256, 127], inputs: [{range: [-128, 127]}, {range: [1, 127]}]}
        int8-by-negative: {dtype: int8, shape: [256, 127], inputs: [{range: [-128, 127]}, {range: [-128, -2]}]}
        int8-by-minus-one: {dtype: int8, shape: [255], inputs: [{range: [-127, 127]}, {range: [-1, -1]}]}
  - name: all-pairs-growth
    op: eltwise
    note: any 8-bit power or shift that is wrong
    fill: ramp
    matrix:
      operands:
        pow-uint8: {operation: pow, dtype: uint8, shape: [256, 256], fill: all_pairs}
        pow-int8: {operation: pow, dtype: int8, inputs: [&column {shape: [256, 1]}, {shape: [128]}]}
        shift_left-uint8: {operation: shift_left, dtype: uint8, inputs: [*column, {shape: [8]}]}
        shift_left-int8: {operation: shift_left, dtype: int8, inputs: [*column, {shape: [8]}]}
      overflow: [wrap, saturate]
  - name: all-pairs-shift-right
    op: eltwise
    note: any 8-bit right shift that is wrong
    operation: shift_right
    fill: ramp
    inputs: [*column, {shape: [8]}]
    matrix: {dtype: [uint8, int8]}
  - name: all-pairs-quantized
    op: eltwise
    note: a fixed-point multiplier too short for a few pairs of codes
    shape: [1, 1, 256, 256]
    fill: all_pairs
    inputs: [{quant: {scale: 0.0213, zero_point: 61}}, {quant: {scale: 0.0371, zero_point: 19}}]
    matrix:
      operations:
        sum: {operation: sum, output_quant: &output {scale: 0.0607, zero_point: 45}}
        sub: {operation: sub, output_quant: *output}
        prod: {operation: prod, output_quant: {scale: 0.173, zero_point: 23}}
        min: {operation: min, output_quant: *output}
        max: {operation: max, output_quant: *output}
        mean: {operation: mean, output_quant: *output}
        abs_diff: {operation: abs_diff, output_quant: *output}
        squared_diff: {operation: squared_diff, output_quant: {scale: 0.29, zero_point: 3}}
        prelu: {operation: prelu, output_quant: *output}
        less: {operation: less}
      dtype: [uint8, int8]

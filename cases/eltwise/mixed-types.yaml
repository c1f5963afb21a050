cases:
  - name: mixed-inputs
    op: eltwise
    note: an input converted to the other input's type, or read with the wrong sign
    shape: [1, 3, 5, 7]
    matrix:
      operations:
        sum: {operation: sum}
        sub: {operation: sub}
        prod: {operation: prod}
        less: {operation: less}
        max: {operation: max, tier: full}
        mean: {operation: mean, tier: full}
        abs_diff: {operation: abs_diff, tier: full}
        squared_diff: {operation: squared_diff, tier: full}
      types:
        uint8-in-int16: {dtype: int16, inputs: [{dtype: uint8}, {dtype: uint8}]}
        uint8-and-int8: {dtype: int16, inputs: [{dtype: uint8}, {dtype: int8}]}
        uint32-and-int64: {dtype: int64, inputs: [{dtype: uint32}, {fill: wide}]}
        uint8-and-float32: {inputs: [{dtype: uint8}, {range: [-300, 300]}]}
        float16-and-float32: {inputs: [{dtype: float16}, {}]}
        bfloat16-and-float16: {inputs: [{dtype: bfloat16}, {dtype: float16}]}
        bool-and-float32: {inputs: [{dtype: bool}, {}]}
        int32-and-float64: {dtype: float64, inputs: [{dtype: int32}, {range: [-1.0e+9, 1.0e+9]}]}
        int64-and-float32: {inputs: [{dtype: int64, fill: wide}, {}], tier: full}
        float32-in-float16: {dtype: float16, inputs: [{dtype: float32}, {}], tier: full}
        bool-and-int32: {dtype: int32, inputs: [{dtype: bool}, {}], tier: full}
  - name: mixed-division
    op: eltwise
    note: integers divided as integers although the case computes in floats
    shape: [1, 3, 5, 7]
    matrix:
      operations:
        div: {operation: div, inputs: [{dtype: int32, range: [-99, 99]}, {dtype: int32, fill: divisor}]}
        pow-by-integer: {operation: pow, inputs: [{fill: divisor}, {dtype: int64, range: [-3, 5]}]}
      dtype: [float32, float64]
  - name: other-output
    op: eltwise
    note: a result that is truncated, wrapped or saturated against the rule of its conversion
    shape: [1, 3, 5, 7]
    matrix:
      operations:
        sum: {operation: sum}
        prod: {operation: prod}
        sub: {operation: sub, tier: full}
        max: {operation: max, tier: full}
        abs_diff: {operation: abs_diff, tier: full}
      types:
        float32-to-uint8: {range: [-20, 150], output_dtype: uint8, overflow: saturate}
        float32-to-int32: {range: [-90, 90], output_dtype: int32}
        float32-to-float16: {range: [-300, 300], output_dtype: float16}
        float16-to-float32: {dtype: float16, output_dtype: float32}
        int16-to-uint8-saturated: {dtype: int16, range: [-20, 150], output_dtype: uint8, overflow: saturate}
        int32-to-int8-wrapped: {dtype: int32, range: [-200, 200], output_dtype: int8}
        int32-to-float32: {dtype: int32, fill: wide, output_dtype: float32}
        uint8-to-int32: {dtype: uint8, output_dtype: int32}
        float32-to-bfloat16: {output_dtype: bfloat16, tier: full}
        float64-to-float32: {dtype: float64, output_dtype: float32, tier: full}
        float64-to-int64: {dtype: float64, range: [-8.0e+18, 8.0e+18], output_dtype: int64, overflow: saturate, tier: full}
        int64-to-uint32-saturated: {dtype: int64, fill: wide, output_dtype: uint32, overflow: saturate, tier: full}
  - name: wider-result
    op: eltwise
    note: computed in a type that suits the inputs, and only then widened
    matrix:
      call:
        int16-product:
          operation: prod
          dtype: int32
          inputs:
            - {dtype: int16, shape: [3], values: [32767, -4097, 7]}
            - {dtype: int16, shape: [3], values: [32767, 4097, 9]}
        float32-sum:
          operation: sum
          dtype: float64
          inputs:
            - {dtype: float32, shape: [3], values: [1, 16777216, 7]}
            - {dtype: float32, shape: [3], values: [9.313225746154785e-10, 1, 9]}
  - name: result-past-int32
    op: eltwise
    note: a result that is rounded to int32 before it is saturated
    inputs: [{shape: [4], values: [3.0e+9, -3.0e+9, 300, 7]}, {shape: [4], values: [2, 2, 2, 9]}]
    output_dtype: uint8
    overflow: saturate
    matrix: {operation: [sum, prod]}
  - name: comparison-as-number
    op: eltwise
    note: true written as 255 or -1
    operation: greater
    shape: [1, 3, 5, 7]
    matrix: {output_dtype: [uint8, int32, float32]}

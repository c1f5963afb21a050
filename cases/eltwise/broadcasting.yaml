define:
  pairs: &pairs
    scalars: {inputs: [{shape: []}, {shape: []}]}
    scalar-second: {inputs: [{shape: [2, 3, 4, 5]}, {shape: []}]}
    scalar-first: {inputs: [{shape: []}, {shape: [2, 3, 4, 5]}]}
    one-element: {inputs: [{shape: [5]}, {shape: [1, 1, 1]}]}
    row: {inputs: [{shape: [3, 5]}, {shape: [5]}]}
    column: {inputs: [{shape: [3, 5]}, {shape: [3, 1]}]}
    square-row: {inputs: [{shape: [4, 4]}, {shape: [4]}]}
    outer: {inputs: [{shape: [3, 1]}, {shape: [1, 5]}]}
    same-count: {inputs: [{shape: [4, 1]}, {shape: [1, 4]}]}
    rank-3-middle: {inputs: [{shape: [3, 4, 5]}, {shape: [3, 1, 5]}]}
    channel: {inputs: [{shape: [2, 3, 4, 5]}, {shape: [1, 3, 1, 1]}]}
    channel-first: {inputs: [{shape: [1, 3, 1, 1]}, {shape: [2, 3, 4, 5]}]}
    channel-rank-3: {inputs: [{shape: [2, 3, 4, 5]}, {shape: [3, 1, 1]}]}
    width-like-channels: {inputs: [{shape: [1, 4, 4, 4]}, {shape: [4]}]}
    squeeze-excite: {inputs: [{shape: [2, 8, 3, 5]}, {shape: [2, 8, 1, 1]}]}
    spatial-mask: {inputs: [{shape: [2, 3, 4, 5]}, {shape: [2, 1, 4, 5]}]}
    plane: {inputs: [{shape: [2, 3, 4, 5]}, {shape: [4, 5]}]}
    batch: {inputs: [{shape: [2, 3, 4, 5]}, {shape: [1, 3, 4, 5]}]}
    per-sample: {inputs: [{shape: [2, 1, 1, 1]}, {shape: [2, 3, 4, 5]}]}
    height: {inputs: [{shape: [2, 3, 4, 5]}, {shape: [4, 1]}]}
    alternating: {inputs: [{shape: [2, 1, 4, 1]}, {shape: [1, 3, 1, 5]}]}
    rank-5: {inputs: [{shape: [2, 3, 2, 4, 5]}, {shape: [2, 1, 2, 1, 5]}]}
    rank-5-channel: {inputs: [{shape: [2, 3, 2, 4, 5]}, {shape: [3, 1, 1, 1]}]}
    rank-6-alternating: {inputs: [{shape: [2, 1, 2, 1, 4, 1]}, {shape: [1, 3, 1, 3, 1, 5]}]}
    rank-6-and-1: {inputs: [{shape: [3]}, {shape: [2, 2, 3, 2, 2, 3]}]}

cases:
  - name: broadcast
    op: eltwise
    note: a stride of 0 on the wrong axis; operands swapped to put the larger first
    matrix:
      shapes: *pairs
      operations:
        sub: {operation: sub}
        sum: {operation: sum}
        prod: {operation: prod}
        div: {operation: div}
        max: {operation: max}
        less: {operation: less}
        min: {operation: min}
        mean: {operation: mean, tier: full}
        mod: {operation: mod}
        fmod: {operation: fmod, tier: full}
        floor_div: {operation: floor_div, tier: full}
        round_div: {operation: round_div, tier: full}
        abs_diff: {operation: abs_diff, tier: full}
        squared_diff: {operation: squared_diff, tier: full}
        prelu: {operation: prelu, tier: full}
        greater_equal: {operation: greater_equal, tier: full}
      types:
        float32: {}
        float64: {dtype: float64, tier: full}
        float16: {dtype: float16, tier: full}
        bfloat16: {dtype: bfloat16, tier: full}
  - name: broadcast-channels-last
    op: eltwise
    note: a per-channel operand applied along axis 1 of a channels-last tensor
    layout: NHWC
    matrix:
      shapes: *pairs
      operations:
        sub: {operation: sub}
        prelu: {operation: prelu}
        sum: {operation: sum, tier: full}
        prod: {operation: prod, tier: full}
        div: {operation: div, tier: full}
        min: {operation: min, tier: full}
        greater: {operation: greater, tier: full}
      types:
        float32: {}
        float16: {dtype: float16, tier: full}
  - name: broadcast-integers
    op: eltwise
    note: strides counted in the bytes of another type
    matrix:
      shapes: *pairs
      operations:
        sub: {operation: sub}
        sum-saturated: {operation: sum, overflow: saturate, tier: full}
        prod: {operation: prod, tier: full}
        min: {operation: min, tier: full}
        abs_diff: {operation: abs_diff, tier: full}
        bitwise_xor: {operation: bitwise_xor, tier: full}
        greater: {operation: greater, tier: full}
        div: {operation: div, fill: divisor, tier: full}
        mod: {operation: mod, fill: divisor, tier: full}
        shift_left: {operation: shift_left, range: [0, 7], tier: full}
      types:
        uint8: {dtype: uint8}
        int64: {dtype: int64}
        int8: {dtype: int8, tier: full}
        int16: {dtype: int16, tier: full}
        int32: {dtype: int32, tier: full}
        uint16: {dtype: uint16, tier: full}
        uint32: {dtype: uint32, tier: full}
        uint64: {dtype: uint64, tier: full}
  - name: broadcast-quantized
    op: eltwise
    note: the quantized path has a broadcasting loop of its own
    quant: {scale: 0.031, zero_point: 17}
    output_quant: {scale: 0.087, zero_point: 40}
    matrix:
      shapes: *pairs
      operations:
        sub: {operation: sub}
        sum: {operation: sum, tier: full}
        prod: {operation: prod, tier: full}
        max: {operation: max, tier: full}
      types:
        int8: {dtype: int8}
        uint8: {dtype: uint8, tier: full}
        int8-nhwc: {dtype: int8, layout: NHWC, tier: full}
  - name: broadcast-masks
    op: eltwise
    note: bool tensors packed or strided as wider ones
    dtype: bool
    tier: full
    matrix:
      shapes: *pairs
      operation: [logical_and, logical_or, logical_xor, equal]
  - name: broadcast-three
    op: eltwise
    note: the output shape taken from the first two inputs
    matrix:
      operation: [sum, prod, div, min, max, mean]
      shapes:
        last-largest: {inputs: [{shape: [5]}, {shape: []}, {shape: [2, 3, 4, 5]}]}
        one-axis-each: {inputs: [{shape: [3, 1, 1]}, {shape: [4, 1]}, {shape: [5]}]}
        bias-and-mask: {inputs: [{shape: [2, 3, 4, 5]}, {shape: [3, 1, 1]}, {shape: [2, 1, 4, 5]}], layout: NHWC}

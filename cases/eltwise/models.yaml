# What eltwise nodes look like inside models: constant operands, fused activations, and instances that are reused.
define:
  map: &map {shape: [2, 5, 3, 4]}

cases:
  - name: constant
    op: eltwise
    note: a constant operand rewritten as a bias or scale, with its side or axis lost
    fill: divisor
    matrix:
      operations:
        sum: {operation: sum}
        sub: {operation: sub}
        prod: {operation: prod}
        div: {operation: div}
        max: {operation: max}
        prelu: {operation: prelu}
        min: {operation: min, tier: full}
        mod: {operation: mod, tier: full}
        squared_diff: {operation: squared_diff, tier: full}
        greater: {operation: greater, tier: full}
      operands:
        scalar: {inputs: [*map, {shape: [], constant: true}]}
        scalar-first: {inputs: [{shape: [], constant: true}, *map]}
        channel: {inputs: [*map, {shape: [5, 1, 1], constant: true}]}
        channel-nhwc: {inputs: [*map, {shape: [5, 1, 1], constant: true}], layout: NHWC}
        channel-first: {inputs: [{shape: [1, 5, 1, 1], constant: true}, *map]}
        row: {inputs: [*map, {shape: [4], constant: true}]}
        larger: {inputs: [{shape: [5, 1, 1]}, {<<: *map, constant: true}]}
        whole: {inputs: [*map, {<<: *map, constant: true}], tier: full}
        both: {inputs: [{<<: *map, constant: true}, {shape: [4], constant: true}], tier: full}
      types:
        float32: {}
        float16: {dtype: float16, tier: full}
        float64: {dtype: float64, tier: full}
        int32: {dtype: int32, tier: full}
        int8: {dtype: int8, tier: full}
  - name: constant-keeps-its-bits
    op: eltwise
    note: a scalar constant stored as a float32 or float64 attribute
    matrix:
      operation: [sum, prod, max]
      operands:
        int32: {dtype: int32, inputs: [&small {shape: [9], range: [0, 99]}, {shape: [], values: [16777217], constant: true}]}
        int64: {dtype: int64, inputs: [*small, {shape: [], values: [9007199254740993], constant: true}]}
        float64: {dtype: float64, inputs: [{shape: [9]}, {shape: [], values: [0.1], constant: true}]}
  - name: constant-identity
    op: eltwise
    note: a node removed as a no-op although it broadcasts, or its constant comes first
    matrix:
      identities:
        plus-zeros: {operation: sum, inputs: [&row {shape: [4]}, {shape: [3, 1], values: [0, 0, 0], constant: true}]}
        times-ones: {operation: prod, inputs: [*row, {shape: [1, 1, 1], values: [1], constant: true}]}
        zero-minus: {operation: sub, inputs: [{shape: [], values: [0], constant: true}, *row]}
        one-over: {operation: div, inputs: [{shape: [], values: [1], constant: true}, *row]}
        nearly-one: {operation: prod, inputs: [*row, {shape: [], values: [1.000001], constant: true}]}
  - name: activation
    op: eltwise
    note: a fused activation that is dropped, applied to the inputs, or missing one bound
    shape: [1, 3, 5, 7]
    range: [-9, 9]
    matrix:
      operations:
        sum: {operation: sum}
        prod: {operation: prod}
        sum-of-three: {operation: sum, inputs: [{}, {}, {}]}
        sub: {operation: sub, tier: full}
        max: {operation: max, tier: full}
        mean: {operation: mean, tier: full}
        squared_diff: {operation: squared_diff, tier: full}
        div: {operation: div, inputs: [{}, {range: [1, 3]}], tier: full}
      activations:
        relu: {activation: relu}
        relu6: {activation: relu6}
        clamp: {activation: clamp, clamp: [-1, 1]}
        clamp-negative: {activation: clamp, clamp: [-7, -2]}
      types:
        float32: {}
        float16: {dtype: float16}
        int32: {dtype: int32}
        float64: {dtype: float64, tier: full}
        bfloat16: {dtype: bfloat16, tier: full}
        int8: {dtype: int8, tier: full}
        int64: {dtype: int64, tier: full}
  - name: activation-limits
    op: eltwise
    note: relu as a clamp to the largest finite value; an activation before the wrap
    activation: relu
    operation: sum
    shape: [1, 1, 17, 17]
    fill: special
    matrix: {dtype: [float32, int8, int64]}
  - name: reused
    op: eltwise
    note: strides, buffers or results kept from an earlier call on the same instance
    inputs: [{shape: [2, 3, 4, 5]}, {shape: [1, 3, 1, 1]}]
    matrix:
      kernels:
        sum: {operation: sum}
        div: {operation: div}
        max-int32: {operation: max, dtype: int32}
        prod-quantized: {operation: prod, dtype: uint8, quant: {scale: 0.02, zero_point: 128}}
      earlier:
        other-values: {before: [{}]}
        smaller: {before: [{inputs: [{shape: [1, 3, 2, 2]}, {shape: [1, 3, 1, 1]}]}]}
        larger: {before: [{inputs: [{shape: [3, 6, 5, 7]}, {shape: [1, 6, 1, 1]}]}]}
        no-broadcast: {before: [{shape: [2, 3, 4, 5]}]}
        other-axis: {before: [{inputs: [{shape: [2, 3, 4, 5]}, {shape: [1, 1, 4, 1]}]}]}
        there-and-back: {before: [{}, {shape: [1, 1, 2, 9]}]}
    exclude: [{kernels: prod-quantized, earlier: [smaller, larger, other-axis]}]

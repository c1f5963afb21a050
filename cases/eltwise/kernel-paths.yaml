# The ways in which a vectorised kernel can walk its inputs: small, and past the size at which ours is specialised.
define:
  quantized: &quantized
    dtype: uint8
    inputs: [{quant: {scale: 0.0235, zero_point: 121}}, {quant: {scale: 0.0117, zero_point: 98}}]
    output_quant: {scale: 0.0331, zero_point: 133}

cases:
  - name: path-types
    op: eltwise
    note: a row that ends inside a vector
    operation: sub
    shape: [37]
    matrix:
      dtype: [float64, float32, float16, bfloat16, int8, int16, int32, int64, uint8, uint16, uint32, uint64]
  - name: path-codes
    op: eltwise
    note: integers that are computed as real values
    operation: sum
    shape: [37]
    coeff: [0.75, 0.5]
    overflow: saturate
    matrix:
      dtype: [int8, int16, uint8, uint16]
  - name: path-walks
    op: eltwise
    note: short rows that are joined, with an operand that cycles or repeats along them
    matrix:
      arithmetic:
        float32: {operation: sub}
        uint8: {operation: max, dtype: uint8}
        comparison: {operation: less}
      operands:
        single: {inputs: [{shape: [1, 2, 3, 7]}, {shape: [1, 2, 1, 1]}]}
        cycled: {inputs: [{shape: [1, 3, 3, 7]}, {shape: [1, 3, 1, 1]}], layout: NHWC}
        repeated: {inputs: [{shape: [1, 3, 3, 7]}, {shape: [1, 1, 3, 7]}], layout: NHWC}
        outer-axes: {inputs: [{shape: [2, 1, 3, 1, 17]}, {shape: [2, 1, 2, 17]}]}
        short: {inputs: [{shape: [5]}, {shape: [5]}]}
  - name: path-seams
    op: eltwise
    note: the seam between two work items' parts of a row
    operation: sum
    shape: [16411]
  - name: path-large
    op: eltwise
    note: the nodes of real networks, at a size that gets a kernel of its own and several threads
    tags: large
    shape: [1, 3, 149, 151]
    matrix:
      node:
        residual: {operation: sum}
        residual-relu: {operation: sum, activation: relu}
        quantized: {<<: *quantized, operation: sum}
        saturating: {operation: sum, dtype: uint8, overflow: saturate}
        difference: {operation: abs_diff, dtype: uint8, overflow: saturate}
        gate: {operation: prod}
        plane-scale: {operation: prod, inputs: [{}, {shape: [1, 3, 1, 1]}]}
        plane-mean: {operation: sub, inputs: [{}, {shape: [1, 3, 1, 1]}]}
        pixel-mean: {operation: sub, inputs: [{}, {shape: [1, 3, 1, 1]}], layout: NHWC}
        pixel-mask: {operation: prod, inputs: [{}, {shape: [1, 1, 149, 151]}], layout: NHWC}
        plane-mask: {operation: prod, inputs: [{}, {shape: [1, 1, 149, 151]}]}
        weighted: {operation: sum, coeff: [0.4, 0.35, 0.25], inputs: [{}, {}, {}]}
        three: {operation: sum, inputs: [{}, {}, {}]}
        four: {operation: sum, inputs: [{}, {}, {}, {}]}
        maxout: {operation: max, inputs: [{}, {}, {}, {}]}
        widened: {operation: sum, inputs: [{}, {dtype: float16}]}
  - name: path-past-the-cache
    op: eltwise
    note: stores that bypass the cache need aligned addresses
    tags: large
    operation: sum
    shape: [2000003]

define:
  # Each input and the output differ in scale and zero point, except where the label says otherwise.
  quantizations: &quantizations
    uint8: &uint8
      dtype: uint8
      inputs: [{quant: {scale: 0.0235, zero_point: 121}}, {quant: {scale: 0.0117, zero_point: 98}}]
      output_quant: {scale: 0.0331, zero_point: 133}
    int8: &int8
      dtype: int8
      inputs: [{quant: {scale: 0.0183, zero_point: -11}}, {quant: {scale: 0.0291, zero_point: 23}}]
      output_quant: {scale: 0.0457, zero_point: -5}
    int16: &int16
      dtype: int16
      inputs: [{quant: {scale: 0.000071}}, {quant: {scale: 0.000113}}]
      output_quant: {scale: 0.000193}
    all-alike:
      dtype: uint8
      quant: {scale: 0.02, zero_point: 128}
    saturating:
      dtype: int8
      inputs: [{quant: {scale: 0.05, zero_point: 3}}, {quant: {scale: 0.04, zero_point: -7}}]
      output_quant: {scale: 0.011, zero_point: 20}
    zero-point-outside:
      dtype: uint8
      inputs: [{quant: {scale: 0.01, zero_point: -10}}, {quant: {scale: 0.013, zero_point: 260}}]
      output_quant: {scale: 0.047, zero_point: 140}
    scales-far-apart:
      dtype: int8
      inputs: [{quant: {scale: 0.5, zero_point: 1}}, {quant: {scale: 0.0021, zero_point: -128}}]
      output_quant: {scale: 0.43, zero_point: -2}
    powers-of-two:
      tier: full
      dtype: int8
      inputs: [{quant: {scale: 0.03125}}, {quant: {scale: 0.015625}}]
      output_quant: {scale: 0.0625}
    after-relu:
      tier: full
      dtype: int8
      inputs: [{quant: {scale: 0.0235, zero_point: -128}}, {quant: {scale: 0.0157, zero_point: -128}}]
      output_quant: {scale: 0.0411, zero_point: -128}
    int16-zero-points:
      tier: full
      dtype: int16
      inputs: [{quant: {scale: 0.00007, zero_point: 1200}}, {quant: {scale: 0.00005, zero_point: -900}}]
      output_quant: {scale: 0.00017, zero_point: 333}

cases:
  - name: quantized-arithmetic
    op: eltwise
    note: a zero point or scale taken from the wrong tensor; truncation; wrapping
    matrix:
      operation: [sum, sub, prod, min, max, mean, abs_diff, squared_diff, prelu]
      quantization: *quantizations
      shapes:
        nchw: {shape: [1, 3, 9, 11]}
        nhwc: {shape: [2, 17, 5, 3], layout: NHWC, tier: full}
        flat: {shape: [4099], tier: full}
        limits: {shape: [1, 1, 13, 13], fill: special, tier: full}
  - name: quantized-division
    op: eltwise
    note: a quotient or power of codes, not of real values
    shape: [1, 3, 9, 11]
    output_quant: {scale: 0.037, zero_point: 12}
    matrix:
      operations:
        div: {operation: div, inputs: [{quant: {scale: 0.03, zero_point: 40}}, {range: [30, 127], quant: {scale: 0.02, zero_point: 9}}]}
        pow: {operation: pow, inputs: [{range: [12, 127], quant: {scale: 0.02, zero_point: 5}}, {range: [0, 127], quant: {scale: 0.025, zero_point: 60}}]}
      dtype: [uint8, int8, int16]
  - name: quantized-comparison
    op: eltwise
    note: codes compared instead of real values
    shape: [1, 1, 16, 17]
    range: [0, 12]
    matrix:
      operation: [equal, not_equal, less, less_equal, greater, greater_equal]
      quantization:
        doubled-scale: {dtype: uint8, inputs: [{quant: {scale: 0.25, zero_point: 6}}, {quant: {scale: 0.5, zero_point: 4}}]}
        same-scale: {dtype: int8, inputs: [{quant: {scale: 0.1, zero_point: -2}}, {quant: {scale: 0.1, zero_point: 1}}]}
  - name: quantized-activation
    op: eltwise
    note: activation bounds applied to codes, without the zero point or the scale
    shape: [1, 3, 9, 11]
    matrix:
      operation: [sum, prod]
      quantization:
        uint8: {<<: *uint8, output_quant: {scale: 0.0331, zero_point: 33}}
        int8: *int8
        int16: *int16
      activations:
        relu: {activation: relu}
        clamp: {activation: clamp, clamp: [-1, 1]}
  - name: quantized-relu6
    op: eltwise
    note: relu6 taken for plain saturation, as it is when the output spans 0 to 6
    operation: sum
    activation: relu6
    shape: [1, 3, 9, 11]
    quant: {scale: 0.06, zero_point: 50}
    output_quant: {scale: 0.09, zero_point: 20}
    matrix: {dtype: [uint8, int8]}
  - name: quantized-fold
    op: eltwise
    note: partial results requantized, and so rounded or saturated, between inputs
    shape: [1, 3, 9, 11]
    inputs: [{quant: {scale: 0.02, zero_point: 70}}, {quant: {scale: 0.013, zero_point: 55}}, {quant: {scale: 0.017, zero_point: 90}}]
    output_quant: {scale: 0.041, zero_point: 60}
    matrix:
      operations:
        sum: {operation: sum}
        weighted: {operation: sum, coeff: [0.5, -1.3, 2]}
        prod: {operation: prod}
        max: {operation: max}
        mean: {operation: mean}
      dtype: [uint8, int8]
  - name: quantized-other-output
    op: eltwise
    note: the output saturated to the inputs' type
    shape: [1, 3, 9, 11]
    dtype: uint8
    inputs: [{quant: {scale: 0.02, zero_point: 120}}, {dtype: int8, quant: {scale: 0.03, zero_point: -4}}]
    matrix:
      operation: [sum, prod]
      outputs:
        uint8: {}
        int8: {output_dtype: int8, output_quant: {scale: 0.05, zero_point: -3}}
        int16: {output_dtype: int16, output_quant: {scale: 0.0004}}
        float32: {output_dtype: float32}
  - name: quantized-constant
    op: eltwise
    note: a constant operand folded into the bias with the wrong quantization
    output_quant: {scale: 0.052, zero_point: 37}
    matrix:
      operation: [sum, sub, prod]
      dtype: [uint8, int8]
      operands:
        bias: {inputs: [&map {shape: [1, 5, 4, 4], quant: {scale: 0.021, zero_point: 64}}, {shape: [5, 1, 1], constant: true, quant: &own {scale: 0.009, zero_point: 11}}]}
        scalar-first: {inputs: [{shape: [], values: [100], constant: true, quant: *own}, *map]}
  - name: steps-past-int32
    op: eltwise
    note: a count of output steps that is rounded to int32 before it is saturated
    dtype: uint8
    inputs:
      - {shape: [4], values: [0, 1, 200, 255], quant: {scale: 1}}
      - {shape: [4], values: [0, 1, 200, 255], quant: {scale: 1}}
    output_quant: {scale: 1.0e-7}
    matrix: {operation: [sum, prod]}

# Quantized tensors, and the fixed-point kernels that resize them.
define:
  conventions: &conventions
    nearest-floor: {mode: nearest, coordinates: asymmetric, rounding: floor}
    nearest-centre: {mode: nearest, coordinates: tf_half_pixel_for_nn, rounding: floor}
    nearest-corners: {mode: nearest, coordinates: align_corners, rounding: round_prefer_ceil}
    linear: {mode: linear}
    linear-asymmetric: {mode: linear, coordinates: asymmetric}
    linear-corners: {mode: linear, coordinates: align_corners}
    cubic: {mode: cubic}
  quantizations: &quantizations
    uint8: {dtype: uint8, quant: {scale: 0.02, zero_point: 128}}
    int8: {dtype: int8, quant: {scale: 0.1, zero_point: -3}}
    int16: {dtype: int16, quant: {scale: 0.001}}
    zero-outside: {dtype: uint8, quant: {scale: 0.5, zero_point: -10}}
    uint8-coarser: {dtype: uint8, quant: {scale: 0.1, zero_point: 100}, output_quant: {scale: 0.23, zero_point: 60}}
    int8-finer: {dtype: int8, quant: {scale: 0.3, zero_point: 5}, output_quant: {scale: 0.2, zero_point: -20}}
    uint8-shifted: {dtype: uint8, quant: {scale: 0.5, zero_point: 10}, output_quant: {scale: 0.5, zero_point: 40}}
    int16-coarser: {dtype: int16, quant: {scale: 0.001}, output_quant: {scale: 0.0017}}

cases:
  - name: quantized
    op: resize
    note: an ignored output scale or zero point, nearest included, and requantization that wraps
    matrix:
      convention: *conventions
      quantization: *quantizations
      geometry:
        up: {shape: [1, 3, 4, 5], size: [7, 9], layout: NHWC}
        down: {shape: [2, 2, 9, 11], size: [5, 7]}

  - name: quantized-same-size
    op: resize
    note: a copy for an unchanged size skips the requantization
    dtype: uint8
    quant: {scale: 0.1, zero_point: 100}
    output_quant: {scale: 0.23, zero_point: 60}
    shape: [1, 2, 4, 5]
    size: [4, 5]
    layout: NHWC
    matrix: {convention: *conventions}

  - name: quantized-mean-error
    op: resize
    note: truncating real values, or codes, moves the mean
    mode: linear
    shape: [1, 3, 19, 21]
    size: [26, 29]
    layout: NHWC
    matrix: {quantization: *quantizations}

  - name: quantized-conversion
    op: resize
    note: the input's type or quantization is used for the output
    dtype: uint8
    quant: {scale: 0.05, zero_point: 120}
    shape: [1, 2, 4, 5]
    size: [7, 9]
    matrix:
      mode: [nearest, linear]
      output:
        real: {output_dtype: float32}
        int8: {output_dtype: int8, output_quant: {scale: 0.05, zero_point: -8}}
        int16: {output_dtype: int16, output_quant: {scale: 0.0004}}

  - name: fixed-step
    op: resize
    note: LiteRT's integer kernel has a 10-bit step, whose drift is part of its definition
    mode: linear
    step_bits: 10
    layout: NHWC
    quant: {scale: 0.5}
    fill: extremes
    matrix:
      coordinates: [half_pixel, asymmetric, align_corners]
      dtype: [int8, int16]
      geometry:
        up: {shape: [1, 2, 5, 16], size: [7, 48]}
        300-to-299: {shape: [1, 1, 2, 300], size: [2, 299]}
        down: {shape: [1, 3, 20, 31], size: [7, 12]}

  - name: fixed-step-nearest
    op: resize
    note: a 16.16 step picks exactly one index, with no tie
    mode: nearest
    rounding: floor
    step_bits: 16
    fill: ramp
    shape: [1, 1, 10, 14]
    size: [15, 6]
    matrix: {coordinates: [asymmetric, tf_half_pixel_for_nn]}

  - name: quantized-grid
    op: resize
    note: each quantization on more shapes
    tier: full
    matrix:
      convention: *conventions
      quantization: *quantizations
      shape: [[1, 1, 2, 3], [1, 16, 5, 5], [2, 3, 8, 17], [1, 33, 4, 6]]
      size: [[1, 1], [4, 6], [10, 10], [7, 34]]
      layout: [NCHW, NHWC]

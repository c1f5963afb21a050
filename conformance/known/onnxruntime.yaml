format: 1
divergences:
  - id: same-shape-is-copied
    cause: >-
      Resize returns its input whenever the output has the same shape, although a fractional scale, a roi
      or tf_half_pixel_for_nn moves the samples.
    options: &cpu {provider: [null, cpu, CPUExecutionProvider]}
    cases: [scale-keeps-length, "crop/linear/inner/size:6x9"]
    where:
      - {resized: same, scale: {not: null}}
      - {resized: same, coordinates: [tf_crop_and_resize, tf_half_pixel_for_nn]}
    symptom: {actual: operand}

  - id: same-length-axis-is-copied
    cause: >-
      The separable filter, which serves antialias and channels-last cubic, skips an axis that keeps its length,
      although a fractional scale moves the samples.
    options: *cpu
    cases: ["scale-grid/linear-antialias/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw"]
    where: {mode: [linear, cubic], scale: {not: null}}
    symptom:
      - {behaves_as: {scale: [0.6, 1]}}
      - {behaves_as: {scale: [1.05, 1]}}
      - {behaves_as: {scale: [1, 1.1]}}

  - id: integer-linear-truncates
    cause: Linear Resize of integers drops the fraction instead of rounding, so even a flat 255 can become 254.
    options: *cpu
    cases: [mean-error/linear/uint8/nchw, mean-error/linear/int8/nhwc]
    where: {mode: linear, antialias: false, dtype: [uint8, int8, int32], quantized: false}
    symptom: {precision: {output_rounding: toward_zero}}

  - id: integer-cubic-raises
    cause: Cubic Resize is registered for integers, but its channels-first code asks for a float output.
    options: *cpu
    cases: [eight-bit/cubic/up/nchw]
    where: {mode: cubic, antialias: false, dtype: [uint8, int8, int32]}
    symptom: {verdict: error, message: "MutableData() [with T = float]*Tensor type mismatch"}

  - id: eight-bit-cubic-saturates-between-passes
    cause: >-
      The separable filter stores its first pass in 8 bits as
      Pillow does. ONNX has no such step.
    options: *cpu
    cases: [eight-bit/cubic-antialias/up/nchw, eight-bit/cubic/up/nhwc]
    where: {mode: cubic, dtype: uint8, quantized: false}
    symptom: {behaves_as: {intermediate: clamped}}

  - id: int8-filtered-as-uint8
    cause: The separable filter clamps int8 to [0, 255] after each pass, so negative values become 0 and overshoots wrap.
    options: *cpu
    recorded:
      full-scale/cubic/int8: [337, 279.8]
      mean-error/cubic-antialias/int8/nchw: [1787, 255.8]
      mean-error/cubic-antialias/int8/nhwc: [1815, 268]
      mean-error/cubic/int8/nhwc: [1867, 273.7]
      mean-error/linear-antialias/int8/nchw: [1586, 123.1]
      mean-error/linear-antialias/int8/nhwc: [1579, 123.1]
      type-grid/cubic-antialias/int8/double/nchw: [990, 263.3]
      type-grid/cubic-antialias/int8/double/nhwc: [945, 263.3]
      type-grid/cubic-antialias/int8/down/nchw: [373, 82.5]
      type-grid/cubic-antialias/int8/down/nhwc: [387, 88.72]
      type-grid/cubic-antialias/int8/up/nchw: [367, 144.3]
      type-grid/cubic-antialias/int8/up/nhwc: [318, 255.9]
      type-grid/cubic-asymmetric/int8/double/nhwc: [761, 266.8]
      type-grid/cubic-asymmetric/int8/up/nhwc: [323, 270]
      type-grid/cubic-corners/int8/double/nhwc: [858, 139.8]
      type-grid/cubic-corners/int8/up/nhwc: [304, 139.1]
      type-grid/cubic-keys/int8/double/nhwc: [879, 262.4]
      type-grid/cubic-keys/int8/up/nhwc: [315, 258.4]
      type-grid/cubic/int8/double/nhwc: [945, 267.5]
      type-grid/cubic/int8/up/nhwc: [313, 151.9]
      type-grid/linear-antialias/int8/double/nchw: [816, 123]
      type-grid/linear-antialias/int8/double/nhwc: [821, 119]
      type-grid/linear-antialias/int8/down/nchw: [367, 86.91]
      type-grid/linear-antialias/int8/down/nhwc: [358, 83.01]
      type-grid/linear-antialias/int8/up/nchw: [282, 125]
      type-grid/linear-antialias/int8/up/nhwc: [238, 109.5]
      type/linear-antialias/int8/down: [183, 75.76]
      type/linear-antialias/int8/up: [132, 119]

  - id: int32-does-not-saturate
    cause: An int32 result is computed in float32 and cast. Past the type's range, linear wraps and cubic raises.
    options: *cpu
    cases: [full-scale/linear/int32, full-scale/cubic/int32]
    where: {mode: [linear, cubic], dtype: int32}
    symptom:
      - {expected: limit, actual: limit}
      - {verdict: error, message: narrowing_error}

  - id: smallest-quotient-crashes
    cause: Integer Div hands the least integer and -1 to the CPU's divide instruction, which traps.
    options: *cpu
    cases: [quotient-does-not-fit]
    symptom: {verdict: crash, message: SIGFPE}

  - id: zero-divisor-raises
    cause: One integer divisor of 0 fails the whole call, so the defined elements are lost too.
    options: *cpu
    cases: [divide-by-zero, undefined-neighbours/mod-by-zero/int8]
    where: {operation: [div, mod, fmod], dtype: "*int*"}
    symptom: {verdict: error, message: "Integer * by zero"}

  - id: integer-pow-through-double
    cause: Integer Pow is computed in float64 and cast back, so it loses bits past 2^53 and does not wrap.
    options: *cpu
    cases: [exact-power/int64, integer-power-and-shift/pow/int32/nchw]
    where: {operation: pow, dtype: [int32, int64]}
    symptom:
      - {expected: huge, max_relative_error: 1.0e-15}
      - {actual: limit}
      - {actual: [limit, huge], message: "got -9223372036854775808"}

  - id: same-length-axis-ignores-its-coordinates
    cause: An axis that keeps its length is copied, although a roi or tf_half_pixel_for_nn moves its samples.
    options: *cpu
    cases:
      - one-axis-keeps-length/linear/shifted
      - one-axis-keeps-length/cubic/shifted
      - one-axis-keeps-length/linear/cropped
      - one-axis-keeps-length/cubic/cropped
    symptom:
      - {behaves_as: {axes: [3], size: [7]}}
      - {behaves_as: {roi: [0, 0.1, 1, 0.9]}}

  - id: nan-crosses-channels
    cause: >-
      Channels-last cubic and rank-3 linear filter the channels too, at a scale of 1, so a NaN or an infinity
      spoils the neighbouring channel through a weight of 0.
    options: *cpu
    cases: [nan-stays-in-its-channel/packed-cubic, nan-stays-in-its-channel/signal-linear]
    symptom: {actual: nan, expected: finite, max_out: 3}

  - id: packed-crop-filled-as-planar
    cause: The separable filter writes extrapolation_value into a channels-last output as if it were channels-first.
    options: *cpu
    recorded:
      packed-crop-is-filled: [16, 10.84]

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
    symptom: {model: unchanged_axes_copied}

  - id: same-length-axis-is-copied
    cause: >-
      The separable filter, which serves antialias and channels-last cubic, skips an axis that keeps its length,
      although a fractional scale moves the samples.
    options: *cpu
    cases: ["scale-grid/linear-antialias/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw"]
    where: {mode: [linear, cubic], scale: {not: null}, resized: {not: same}}
    symptom: {model: unchanged_axes_copied}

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
    symptom:
      verdict: error
      exact_message: >-
        <word>: [ONNXRuntimeError] : <number> : <word> : Non-zero status code returned while running Resize node.
        Name:'' Status Message: <path>/tensor.h:<number> T* onnxruntime::Tensor::MutableData() [with T = float]
        utils::IsPrimitiveDataType<T>(dtype_) was false. Tensor type mismatch. T
        !=N11onnxruntime17PrimitiveDataTypeI<word>EE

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
      full-scale/cubic/int8: 337-bf2ae095e4
      mean-error/cubic-antialias/int8/nchw: 1787-cb2a2ea417
      mean-error/cubic-antialias/int8/nhwc: 1815-14534b0e2e
      mean-error/cubic/int8/nhwc: 1867-a58752bdec
      mean-error/linear-antialias/int8/nchw: 1586-88645ad89e
      mean-error/linear-antialias/int8/nhwc: 1579-d0630b4d5a
      type-grid/cubic-antialias/int8/double/nchw: 990-5ee966fd73
      type-grid/cubic-antialias/int8/double/nhwc: 945-e916e719b0
      type-grid/cubic-antialias/int8/down/nchw: 373-12881140a4
      type-grid/cubic-antialias/int8/down/nhwc: 387-1ee51b282e
      type-grid/cubic-antialias/int8/up/nchw: 367-3073c5384a
      type-grid/cubic-antialias/int8/up/nhwc: 318-8160f4e7b1
      type-grid/cubic-asymmetric/int8/double/nhwc: 761-1c8fcf5f9c
      type-grid/cubic-asymmetric/int8/up/nhwc: 323-4a1eeef2c6
      type-grid/cubic-corners/int8/double/nhwc: 858-e188c6e394
      type-grid/cubic-corners/int8/up/nhwc: 304-95f0dcdaf1
      type-grid/cubic-keys/int8/double/nhwc: 879-eb9edc6335
      type-grid/cubic-keys/int8/up/nhwc: 315-17f5d2a16c
      type-grid/cubic/int8/double/nhwc: 945-49544d0bca
      type-grid/cubic/int8/up/nhwc: 313-358a093cba
      type-grid/linear-antialias/int8/double/nchw: 816-7130887f60
      type-grid/linear-antialias/int8/double/nhwc: 821-47a3d3a81e
      type-grid/linear-antialias/int8/down/nchw: 367-46d47ca01a
      type-grid/linear-antialias/int8/down/nhwc: 358-062305b6f1
      type-grid/linear-antialias/int8/up/nchw: 282-7999180d74
      type-grid/linear-antialias/int8/up/nhwc: 238-1b19d20027
      type/linear-antialias/int8/down: 183-88c944bc5a
      type/linear-antialias/int8/up: 132-21a43c5417

  - id: int32-does-not-saturate
    cause: An int32 result is computed in float32 and cast. Past the type's range, linear wraps and cubic raises.
    options: *cpu
    cases: [full-scale/cubic/int32]
    where: {mode: cubic, dtype: int32}
    symptom:
      verdict: error
      exact_message: >-
        RuntimeException: [ONNXRuntimeError] : 6 : RUNTIME_EXCEPTION : Non-zero status code returned while running
        Resize node. Name:'' Status Message: narrowing_error
    recorded:
      full-scale/linear/int32: 52-4f10bbf405

  - id: smallest-quotient-crashes
    cause: Integer Div hands the least integer and -1 to the CPU's divide instruction, which traps.
    options: *cpu
    cases: [quotient-does-not-fit]
    symptom: {verdict: crash, exact_message: "killed by SIGFPE (Floating point exception)"}

  - id: zero-divisor-raises
    cause: One integer divisor of 0 fails the whole call, so the defined elements are lost too.
    options: *cpu
    cases: [divide-by-zero, undefined-neighbours/mod-by-zero/int8]
    where: {operation: [div, mod, fmod], dtype: "*int*"}
    symptom:
      verdict: error
      exact_message:
        - >-
          Fail: [ONNXRuntimeError] : 1 : FAIL : Non-zero status code returned while running Div node. Name:'' Status
          Message: element_wise_ops.cc:<number> Compute Integer division by zero
        - >-
          Fail: [ONNXRuntimeError] : 1 : FAIL : Non-zero status code returned while running Mod node. Name:'' Status
          Message: element_wise_ops.cc:<number> operator() Integer modulo by zero

  - id: integer-pow-through-double
    cause: Integer Pow is computed in float64 and cast back, so it loses bits past 2^53 and does not wrap.
    options: *cpu
    cases: [exact-power/int64, integer-power-and-shift/pow/int32/nchw]
    where: {operation: pow, dtype: [int32, int64]}
    symptom: {model: through_float64}

  - id: same-length-axis-ignores-its-coordinates
    cause: An axis that keeps its length is copied, although a roi or tf_half_pixel_for_nn moves its samples.
    options: *cpu
    cases:
      - one-axis-keeps-length/linear/shifted
      - one-axis-keeps-length/cubic/shifted
      - one-axis-keeps-length/linear/cropped
      - one-axis-keeps-length/cubic/cropped
    where: {coordinates: [tf_crop_and_resize, tf_half_pixel_for_nn], resized: {not: same}}
    symptom: {model: unchanged_axes_copied}

  - id: nan-crosses-channels
    cause: >-
      Channels-last cubic and rank-3 linear filter the channels too, at a scale of 1, so a NaN or an infinity
      spoils the neighbouring channel through a weight of 0.
    options: *cpu
    recorded:
      nan-stays-in-its-channel/packed-cubic: 3-84622a4467
      nan-stays-in-its-channel/signal-linear: 3-df63543eb8

  - id: packed-crop-filled-as-planar
    cause: The separable filter writes extrapolation_value into a channels-last output as if it were channels-first.
    options: *cpu
    recorded:
      packed-crop-is-filled: 16-78414efedf+10.4646+3.2420

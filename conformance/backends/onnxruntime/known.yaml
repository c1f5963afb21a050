format: 1
divergences:
  - id: same-length-axis-ignores-its-coordinates
    kind: bug
    title: Resize with tf_crop_and_resize ignores the roi on an axis that keeps its length
    cause: An axis that keeps its length is copied, although its roi moves the samples.
    source: >-
      ONNX Resize (https://onnx.ai/onnx/operators/onnx__Resize.html) gives the coordinate under tf_crop_and_resize
      from the roi's start and end on each axis, with no exception for equal lengths.
    options: &cpu {provider: [null, cpu, CPUExecutionProvider]}
    cases:
      - "crop/linear/inner/size:6x9"
      - one-axis-keeps-length/linear/cropped
      - one-axis-keeps-length/cubic/cropped
    where: {coordinates: tf_crop_and_resize}
    symptom:
      - {model: unchanged_axes_copied}
      # Together with integer-linear-truncates.
      - {model: unchanged_axes_copied, precision: {output_rounding: toward_zero}}

  - id: integer-linear-truncates
    kind: difference
    cause: Linear Resize of integers drops the fraction instead of rounding, so even a flat 255 can become 254.
    source: >-
      ONNX Resize has no rule for rounding to an integer (https://github.com/onnx/onnx/issues/3390). ONNX Runtime
      keeps its cast until the specification has one.
    upstream:
      - https://github.com/microsoft/onnxruntime/issues/7368
      - https://github.com/microsoft/onnxruntime/issues/25417
    options: *cpu
    cases: [mean-error/linear/uint8/nchw, mean-error/linear/int8/nhwc]
    where: {mode: linear, antialias: false, dtype: [uint8, int8, int32], quantized: false}
    symptom: {precision: {output_rounding: toward_zero}}

  - id: integer-cubic-raises
    kind: bug
    title: Cubic Resize of uint8, int8 or int32 fails an internal check with "Tensor type mismatch"
    cause: Cubic Resize is registered for integers, but its channels-first code asks for a float output.
    source: >-
      ONNX Resize (https://onnx.ai/onnx/operators/onnx__Resize.html) takes integers in every mode. The session
      accepts the model, and the message comes from the tensor class, not from a check of the mode.
    upstream: https://github.com/microsoft/onnxruntime/issues/25948
    options: *cpu
    cases: [eight-bit/cubic/up/nchw]
    where: {mode: cubic, antialias: false, dtype: [uint8, int8, int32]}
    symptom:
      verdict: error
      exact_message: >-
        <word>: [ONNXRuntimeError] : <number> : <word> : Non-zero status code returned while running Resize node.
        Name:<path> Status Message: <path>/tensor.h:<number> T* onnxruntime::Tensor::MutableData() [with T = float]
        utils::IsPrimitiveDataType<T>(dtype_) was false. Tensor type mismatch. T
        !=N11onnxruntime17PrimitiveDataTypeI<word>EE

  - id: int8-filtered-as-uint8
    kind: bug
    title: Resize of int8 with antialias, or cubic in NHWC, turns negative values into 0
    cause: The separable filter clamps int8 to [0, 255] after each pass, so negative values become 0 and overshoots wrap.
    source: >-
      ONNX Resize (https://onnx.ai/onnx/operators/onnx__Resize.html) takes int8, and makes each output a weighted
      average of its neighbours.
    options: *cpu
    cases: [full-scale/cubic/int8, mean-error/linear-antialias/int8/nchw, mean-error/cubic/int8/nhwc]
    where: [{dtype: int8, antialias: true}, {dtype: int8, mode: cubic}]
    symptom: {model: int8_clamped_as_uint8}

  - id: int32-does-not-saturate
    kind: bug
    title: Linear Resize of int32 turns values near the maximum into the minimum
    cause: An int32 result is computed in float32, which rounds the largest values up to 2^31, and is then cast.
    source: >-
      ONNX Resize (https://onnx.ai/onnx/operators/onnx__Resize.html) makes each output a weighted average of its
      neighbours, which in linear mode lies between them.
    options: *cpu
    cases: [full-scale/linear/int32]
    where: {mode: linear, dtype: int32}
    symptom: {model: largest_becomes_lowest}

  - id: int32-overshoot-crashes
    kind: bug
    title: Resize of int32 kills the process when a result overflows on several threads
    cause: >-
      The separable filter throws for an int32 result that does not fit. On one thread that is a clean error, but
      in the thread pool it corrupts the process.
    source: >-
      onnxruntime/core/providers/cpu/tensor/upsample_antialias.h checks each int32 result inside a parallel loop,
      so an error is what it intends.
    options: *cpu
    cases: [int32-overshoot-on-many-threads]
    where: [{dtype: int32, antialias: true}, {dtype: int32, mode: cubic}]
    symptom:
      verdict: crash
      exact_message:
        - "killed by SIGSEGV (Segmentation fault)"
        - "killed by SIGFPE (Floating point exception)"
        - "killed by SIGABRT (Aborted)"
    cpu_dependent: true

  - id: nan-crosses-channels
    kind: difference
    cause: >-
      Channels-last cubic and rank-3 linear filter the channels too, at a scale of 1, so a NaN or an infinity
      spoils the neighbouring channel through a weight of 0.
    source: >-
      ONNX Resize (https://onnx.ai/onnx/operators/onnx__Resize.html) interpolates every axis, and does not say
      whether a NaN under a weight of 0 counts.
    options: *cpu
    cases: [nan-stays-in-its-channel/packed-cubic, nan-stays-in-its-channel/signal-linear]
    where: [{mode: cubic, layout: NHWC}, {mode: linear, rank: 3}]
    symptom: {model: nan_crosses_channels}

  - id: nan-crosses-rows
    kind: difference
    cause: >-
      A cubic Resize of the width alone filters the height too, at a scale of 1, and the other way round. So a NaN or an
      infinity spoils three more rows or columns through a weight of 0.
    source: >-
      ONNX Resize (https://onnx.ai/onnx/operators/onnx__Resize.html) interpolates every axis, and does not say
      whether a NaN under a weight of 0 counts.
    options: *cpu
    cases: [nan-stays-in-its-row]
    where: {mode: cubic, axes: {count: 1}}
    symptom: {model: nan_crosses_rows}

  - id: packed-crop-filled-as-planar
    kind: bug
    title: Cubic or antialiased Resize in NHWC writes extrapolation_value to the wrong elements
    cause: The separable filter writes extrapolation_value into a channels-last output as if it were channels-first.
    source: >-
      ONNX Resize (https://onnx.ai/onnx/operators/onnx__Resize.html) gives extrapolation_value to just those
      outputs whose coordinate is outside the input.
    options: *cpu
    cases: [packed-crop-is-filled]
    where: [{layout: NHWC, roi: {not: null}, antialias: true}, {layout: NHWC, roi: {not: null}, mode: cubic}]
    symptom:
      - {model: packed_fill_written_as_planar}
      - {model: [packed_fill_written_as_planar, nan_crosses_channels]}

  - id: zero-divisor-crashes
    kind: bug
    title: Integer Div and Mod by 0 kill the process with SIGFPE
    cause: Integer Div and Mod hand a divisor of 0 to the CPU's divide instruction, which traps.
    source: >-
      ONNX Div (https://onnx.ai/onnx/operators/onnx__Div.html) leaves this quotient open, but an input's values
      must not end the process. Later releases raise an error.
    upstream: https://github.com/microsoft/onnxruntime/issues/27686
    versions: <1.26
    options: *cpu
    cases: [divide-by-zero, undefined-neighbours/mod-by-zero/int8]
    where: {operation: [div, mod], dtype: "*int*", quantized: false, id: {not: quotient-does-not-fit}}
    symptom: {verdict: crash, exact_message: "killed by SIGFPE (Floating point exception)"}

  - id: smallest-quotient-crashes
    kind: bug
    title: Div of the least integer by -1 kills the process with SIGFPE
    cause: Integer Div hands the least integer and -1 to the CPU's divide instruction, which traps.
    source: >-
      ONNX Div (https://onnx.ai/onnx/operators/onnx__Div.html) leaves this quotient open, but an input's values
      must not end the process. ONNX Runtime mended the same trap for a divisor of 0.
    options: *cpu
    cases: [quotient-does-not-fit]
    where: {operation: [div, mod], dtype: [int32, int64]}
    symptom: {verdict: crash, exact_message: "killed by SIGFPE (Floating point exception)"}

  - id: integer-pow-does-not-wrap
    kind: difference
    cause: An integer Pow that overflows gives the least integer, where the other operators keep the low bits.
    source: ONNX Pow (https://onnx.ai/onnx/operators/onnx__Pow.html) says nothing of overflow.
    options: *cpu
    cases: [integer-power-and-shift/pow/int32/nchw]
    where: {operation: pow, dtype: [int32, int64]}
    symptom: {model: misfit_becomes_lowest}

  - id: integer-pow-through-double
    kind: bug
    title: Pow of int64 loses the bits past 2^53
    cause: Integer Pow is computed in float64 and cast back, so it loses the bits past 2^53.
    source: ONNX Pow (https://onnx.ai/onnx/operators/onnx__Pow.html) takes int64 and is x^exponent, which fits here.
    options: *cpu
    cases: [exact-power/int64]
    where: {operation: pow, dtype: [int32, int64]}
    symptom: {model: through_float64}

  - id: quantized-overflow-becomes-lowest
    kind: bug
    title: Fused QLinearAdd and QLinearMul give the lowest code for a result of 2^31 steps or more
    cause: >-
      The fused quantized Add and Mul convert to int32 before they saturate, so a result of 2^31 steps or more
      becomes the lowest code. Without the optimiser it is the highest.
    source: ONNX QuantizeLinear (https://onnx.ai/onnx/operators/onnx__QuantizeLinear.html) saturates its result.
    options: *cpu
    routes: [Add, Mul]
    cases: [steps-past-int32/sum, steps-past-int32/prod]
    where: {quantized: true}
    symptom: {model: misfit_becomes_lowest}

  # Mended by 1.32.
  - id: fmod-through-double
    kind: bug
    title: Mod with fmod=1 loses the bits of int64 and uint64 past 2^53
    cause: Mod with fmod=1 computes 64-bit integers in float64, and loses the bits past 2^53.
    source: ONNX Mod (https://onnx.ai/onnx/operators/onnx__Mod.html) with fmod=1 is A - trunc(A / B) * B.
    versions: <1.32
    options: *cpu
    routes: Mod
    cases: [large-divisors/fmod/int64, large-divisors/fmod/uint64]
    where: {operation: fmod, dtype: [int64, uint64]}
    symptom: {model: through_float64}

  - id: prelu-of-infinity-is-nan
    kind: bug
    title: PRelu gives NaN for an infinite input or slope
    cause: PRelu multiplies the branch that it does not take by 0, which is NaN if that branch is not finite.
    source: >-
      ONNX PRelu (https://onnx.ai/onnx/operators/onnx__PRelu.html) is x where x >= 0, and slope * x elsewhere.
    upstream:
      - https://github.com/microsoft/onnxruntime/issues/28489
      - https://github.com/microsoft/onnxruntime/issues/28732
    versions: <1.32
    options: *cpu
    routes: PRelu
    cases: [special-pairs/prelu/float32]
    where: {dtype: "float*"}
    symptom: {model: prelu_by_masks}

  - id: int64-compared-by-signed-halves
    kind: bug
    title: Min, Max and Clip of int64 pick the wrong operand when only the low 32 bits differ
    cause: The vector code compares the low halves of int64 as signed numbers, so 2^31 counts as less than 0.
    source: ONNX Max (https://onnx.ai/onnx/operators/onnx__Max.html) and Min take int64.
    upstream: https://github.com/microsoft/onnxruntime/pull/25280
    versions: ">=1.21,<1.32"
    options: *cpu
    cases: [integer-landmarks/max/int64, integer-landmarks/min/int64]
    where: {operation: [min, max], dtype: int64}
    symptom: {model: low_halves_compared_as_signed}

  - id: quantization-around-resize-is-dropped
    kind: bug
    title: The optimiser drops DequantizeLinear and QuantizeLinear around a Resize that computes new values
    cause: >-
      The optimiser resizes the codes themselves if the input and the output share their quantization, so a linear
      result is truncated, and extrapolation_value is taken for a code.
    source: >-
      ONNX QuantizeLinear (https://onnx.ai/onnx/operators/onnx__QuantizeLinear.html) rounds the real result to the
      nearest code. https://github.com/microsoft/onnxruntime/pull/28414 accepts the fault and mends it.
    upstream:
      - https://github.com/microsoft/onnxruntime/issues/21319
      - https://github.com/microsoft/onnxruntime/issues/28448
    versions: <1.32
    options: *cpu
    cases: [chip-ratio/linear-corners/double/qint8/nchw, crop-types/nearest/quantized]
    where: {op: resize, quantized: true, requantized: false}
    symptom:
      - {precision: {output_rounding: toward_zero}}
      - {model: real_fill_taken_for_a_code}
      - {precision: {output_rounding: toward_zero}, model: real_fill_taken_for_a_code}
      # Together with same-length-axis-ignores-its-coordinates.
      - {precision: {output_rounding: toward_zero}, model: [real_fill_taken_for_a_code, unchanged_axes_copied]}

format: 1
divergences:
  - id: scale-lost-when-length-stays
    kind: difference
    title: interpolate copies an axis that keeps its length, whatever scale_factor is
    cause: >-
      An axis whose length does not change is copied, although a fractional scale_factor moves its samples.
    source: >-
      The docstring of F.interpolate says that scale_factor is used directly, but ATen/native/UpSample.h copies such
      an axis on purpose. Asked about it, the maintainers left open which is right.
    upstream: https://github.com/pytorch/pytorch/issues/70559
    options: &cpu_and_cuda {device: [null, "cpu*", "cuda*"]}
    cases: [scale-keeps-length, "scale/linear/scale:1.15x1.1/nchw"]
    where: {scale: {any: {min: 1.001, max: 1.999}}, scale_from: null}
    symptom: {model: unchanged_axes_copied}

  - id: nearest-scale-lost-when-length-doubles
    kind: difference
    title: Nearest interpolate takes any scale_factor that doubles a length for 2
    cause: Nearest repeats each element of an axis whose length doubles, whatever scale_factor gave that length.
    source: >-
      nearest_idx in ATen/native/UpSample.h has this shortcut, and a comment that keeps the function for backward
      compatibility. Mode nearest-exact replaces it.
    upstream: https://github.com/pytorch/pytorch/issues/121390
    options: &cpu {device: [null, "cpu*"]}
    cases: ["scale/nearest-floor/scale:2.15x2.1/nchw"]
    where: {mode: nearest, scale: {any: {min: 2.001, max: 2.999}}, scale_from: null}
    symptom: {model: doubled_axes_repeated}

  - id: antialias-misses-the-corners
    kind: bug
    title: interpolate with antialias=True and align_corners=True does not keep the corner values
    cause: >-
      With antialias, align_corners changes the step but the samples are still taken at half-pixel centres, so
      the corner outputs do not lie on the corner inputs.
    source: >-
      The docstring of F.interpolate says that align_corners=True aligns the centres of the corner pixels and
      preserves their values. It makes no exception for antialias.
    options: *cpu_and_cuda
    cases: [antialias-with-corners/linear, antialias-with-corners/cubic]
    where: {mode: [linear, cubic], coordinates: align_corners, antialias: true}
    symptom: {model: corners_at_pixel_centres}

  - id: one-column-repeats-its-first-row
    kind: bug
    title: interpolate to a width of 1 gives every row the values of the first
    cause: >-
      When the output is one wide, the generic separable kernel (antialias, and uint8 with over four channels
      or without AVX2) uses the first row's weights for every row.
    source: >-
      The docstring of F.interpolate says that antialias matches Pillow. The same call to a width of 2 gives each row
      its own values.
    options: *cpu
    routes: [interpolate]
    cases:
      - "one-column/antialias:true/float32"
      - "one-column/antialias:true/uint8"
      - "one-column/antialias:false/uint8"
    where: {mode: [linear, cubic, lanczos], output_shape: {at: {-1: 1, -2: {min: 2}}}}
    symptom: {model: first_row_repeated}

  - id: quantized-pixel-comes-back-transposed
    kind: bug
    title: Quantized interpolate of a single pixel mixes up the channels
    cause: >-
      A quantized input of one pixel is taken for channels-last and its output for channels-first, so the channels
      0 1 2, each made two wide, give 0 1 2 0 1 2.
    source: >-
      F.interpolate resizes the spatial axes of each channel, by its docstring. The float kernels get the same call
      right.
    options: *cpu
    routes: [quantized]
    cases: [chip-extent/linear/one-pixel/qint8/nchw, chip-extent/nearest-floor/one-pixel/quint8/nchw]
    where: {shape: {at: {-1: 1}}}
    symptom: {model: written_channels_last}

  - id: remainder-of-huge-quotient-is-nan
    kind: bug
    title: fmod and remainder give NaN on the vectorized CPU path when the quotient overflows
    cause: The vector loop of fmod and remainder gives NaN where the quotient overflows; the scalar tail is right.
    source: The docstring of torch.fmod promises C++'s std::fmod, whose result is smaller than the divisor.
    upstream: https://github.com/pytorch/pytorch/issues/193753
    options: *cpu
    cpu_dependent: true
    cases: [special-pairs/fmod/float32, special-pairs/mod/float64]
    where: {operation: [mod, fmod], dtype: [float64, float32, bfloat16]}
    symptom: {model: remainder_of_overflow_is_nan}

  - id: smallest-quotient-crashes
    kind: bug
    title: torch.div of the least integer by -1 kills the process with SIGFPE
    cause: Truncating division hands the least integer and -1 to the CPU's divide instruction, which traps.
    source: >-
      The quotient does not fit, so any value or an exception would do. The docstring of torch.fmod promises an
      exception for the other undefined case, a divisor of zero.
    upstream: https://github.com/pytorch/pytorch/issues/138425
    options: *cpu
    cases: [quotient-does-not-fit]
    where: {operation: [div, fmod], dtype: [int32, int64]}
    symptom: {verdict: crash, exact_message: "killed by SIGFPE (Floating point exception)"}

  - id: quantized-scalar-taken-for-empty
    kind: bug
    title: quantized.mul takes a qint8 tensor of rank 0 for an empty one
    cause: The XNNPACK kernel of qint8 raises when its first operand has no axes.
    source: >-
      The check is meant for empty tensors, as its message says, and a tensor of rank 0 has one element. Release 2.13
      computes the same call.
    versions: <2.13
    options: *cpu
    routes: [quantized]
    cases: [quantized-constant/prod/int8/scalar-first]
    where: {dtype: int8, shape: {count: 0}}
    symptom: {verdict: error, exact_message: "RuntimeError: <word>(): Got empty input tensor."}

  - id: cuda-quantized-sum-ignores-zero-points
    kind: difference
    title: quantized.add on CUDA ignores zero points without an error
    cause: The cuDNN kernel of quantized.add takes every zero point for 0, and does not check that it is.
    source: >-
      A comment in ATen/native/quantized/cudnn/BinaryOps.cpp says that only symmetric int8 is supported.
    options: &cuda {device: "cuda*"}
    routes: [quantized]
    cases: [quantized-activation/sum/int8/relu]
    where: {operation: sum, dtype: int8}
    symptom: {model: zero_points_ignored}

  - id: cuda-quantized-scalar-raises
    kind: bug
    title: quantized.add on CUDA fails an internal check on tensors of rank 0
    cause: The cuDNN kernel of quantized.add reads the last length of a shape that has none.
    source: >-
      ATen/native/quantized/cudnn/BinaryOps.cpp means to pad tensors of fewer than three axes. The CPU kernel computes
      the same call.
    options: *cuda
    routes: [quantized]
    cases: [typed-inputs/scalars/qint8/nchw]
    where: {operation: sum, rank: 0}
    symptom: {verdict: error, exact_message: "RuntimeError: ArrayRef: attempted to access back() of empty list"}

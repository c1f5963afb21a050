format: 1
divergences:
  - id: scale-lost-when-length-stays
    cause: >-
      An axis whose length does not change is copied, although a fractional scale_factor moves its samples.
    options: &cpu {device: [null, "cpu*"]}
    cases: [scale-keeps-length, "scale/linear/scale:1.15x1.1/nchw", "scale/linear-antialias/scale:1.15x1.1/nhwc"]
    where: {scale: {any: {min: 1.001, max: 1.999}}, scale_from: null}
    symptom: {model: unchanged_axes_copied}

  - id: nearest-scale-lost-when-length-doubles
    cause: Nearest repeats each element of an axis whose length doubles, whatever scale_factor gave that length.
    options: *cpu
    cases: ["scale/nearest-floor/scale:2.15x2.1/nchw"]
    where: {mode: nearest, scale: {any: {min: 2.001, max: 2.999}}, scale_from: null}
    symptom: {model: doubled_axes_repeated}

  - id: antialias-misses-the-corners
    cause: >-
      With antialias, align_corners changes the step but the samples are still taken at half-pixel centres, so
      the corner outputs do not lie on the corner inputs.
    options: *cpu
    cases: [antialias-with-corners/linear]
    where: {mode: linear, coordinates: align_corners, antialias: true}
    symptom: {model: corners_at_pixel_centres}

  - id: cubic-antialias-misses-the-corners
    cause: Bicubic with antialias and align_corners samples at half-pixel centres, as bilinear does.
    options: *cpu
    cases: [antialias-with-corners/cubic]
    where: {mode: cubic, cubic_a: -0.5, coordinates: align_corners, antialias: true}
    symptom: {model: corners_at_pixel_centres}

  - id: one-column-repeats-its-first-row
    cause: >-
      When the output is one wide, the generic separable kernel (antialias, and uint8 with over four channels
      or without AVX2) uses the first row's weights for every row.
    routes: [interpolate]
    options: *cpu
    cases:
      - "one-column/antialias:true/float32"
      - "one-column/antialias:true/uint8"
      - "one-column/antialias:false/uint8"
    where: {mode: [linear, cubic, lanczos], output_shape: {at: {-1: 1, -2: {min: 2}}}}
    symptom: {model: first_row_repeated}

  - id: quantized-pixel-comes-back-transposed
    cause: >-
      A quantized input of one pixel is taken for channels-last and its output for channels-first, so the channels
      0 1 2, each made two wide, give 0 1 2 0 1 2.
    options: *cpu
    routes: [quantized]
    recorded:
      chip-extent/linear/one-pixel/qint8/nchw: 761-fe33004b1e
      chip-extent/linear/one-pixel/quint8/nchw: 763-6e412c48b9
      chip-extent/nearest-floor/one-pixel/qint8/nchw: 765-2763abba18
      chip-extent/nearest-floor/one-pixel/quint8/nchw: 767-a57eca9046

  - id: remainder-of-huge-quotient-is-nan
    cause: The vector loop of fmod and remainder gives NaN where the quotient overflows; the scalar tail is right.
    options: *cpu
    cases: [special-pairs/fmod/float32, special-pairs/mod/float64]
    where: {operation: [mod, fmod], dtype: [float64, float32, bfloat16]}
    symptom: {model: remainder_of_overflow_is_nan}
    cpu_dependent: true

  - id: zero-divisor-raises
    cause: One integer divisor of zero fails the whole call, so the other elements are lost.
    options: *cpu
    cases: [divide-by-zero]
    where: {id: "undefined-neighbours/*", operation: [div, mod, fmod, floor_div]}
    symptom: {verdict: error, exact_message: "RuntimeError: ZeroDivisionError"}

  - id: smallest-quotient-crashes
    cause: Truncating division hands the least integer and -1 to the CPU's divide instruction, which traps.
    options: *cpu
    cases: [quotient-does-not-fit]
    symptom: {verdict: crash, exact_message: "killed by SIGFPE (Floating point exception)"}

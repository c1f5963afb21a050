format: 1
divergences:
  - id: nearest-positions-in-the-half-type
    kind: bug
    title: With jit_compile, a nearest resize of bfloat16 or float16 picks the wrong pixels
    cause: >-
      The positions are computed in the image's own type. bfloat16 holds whole numbers up to 256 and float16 up to 2048,
      and the step is rounded too.
    source: >-
      The docstring of tf.image.resize promises the nearest neighbour, in the input's type. The kernel in
      tensorflow/compiler/tf2xla/kernels/image_resize_ops.cc makes its iota and its scale in that type.
    options: &xla {via: xla}
    cases: [chip-combined/nearest-half-up/double-tiles/bfloat16/nchw, half-long-row/nearest-floor/float16]
    where: {mode: nearest, dtype: [bfloat16, float16]}
    symptom: {model: nearest_positions_in_half_type}

  - id: nearest-copies-integers-as-float32
    kind: bug
    title: With jit_compile, a nearest resize of int32 or int64 changes the values, so 16777217 becomes 16777216
    cause: Integers are converted to float32 and back, although nearest only copies them.
    source: >-
      The docstring of tf.image.resize promises the nearest neighbour, in the input's type. The kernel in
      tensorflow/compiler/tf2xla/kernels/image_resize_ops.cc converts every integer type to F32.
    options: *xla
    cases: [exact-copy/nearest-floor/int32/nchw, type/nearest-centre/int64/up]
    where: {mode: nearest, dtype: [int32, int64]}
    symptom: {model: integers_copied_as_float32}

  - id: min-and-max-drop-nan
    kind: difference
    cause: A NaN in the second operand is lost, where the eager op passes it on.
    source: >-
      XLA's default debug options turn xla_cpu_enable_fast_min_max on, on purpose. The docstring of tf.math.maximum gives
      x > y ? x : y, and says nothing of NaN.
    options: *xla
    cases: [special-pairs/min/float64, special-pairs/max/float64]
    where: {operation: [min, max], dtype: "*float*"}
    symptom: {model: nan_dropped}

  - id: division-by-a-reciprocal
    kind: difference
    cause: >-
      A division by a broadcast operand becomes a product with its reciprocal. That of a divisor past 2^126 is subnormal
      and read as zero, so 3e38 / 3e38 gives 0.
    source: >-
      TensorFlow has subnormals read as zero on purpose (tsl/platform/denormal.h), and the docstring of tf.math.divide
      states no accuracy.
    options: *xla
    cases: [special-broadcast/div/per-channel/float32]
    where: {operation: [div, floor_div], dtype: [float32, bfloat16]}
    symptom: {model: [division_by_rough_reciprocal, floor_of_flushed_reciprocal]}

  - id: integer-exponent-has-six-bits
    kind: bug
    title: With jit_compile, an integer power uses its exponent modulo 64, so 0 ** 64 gives 1
    cause: The loop that squares the base stops after six bits of the exponent.
    source: >-
      The docstring of tf.math.pow gives x to the power y, and 0 ** 64 does not overflow. EmitIntegerPow in XLA's
      elemental_ir_emitter.cc takes it that any larger exponent would.
    options: *xla
    cases: [all-pairs-growth/pow-int8/wrap]
    where: {operation: pow, dtype: "int*"}
    symptom: {model: exponent_of_six_bits}

  - id: pow-of-subnormal
    kind: difference
    cause: >-
      With subnormals read as zero, pow takes a subnormal base for half the least one. The eager op does so only outside its
      vector loop.
    source: >-
      TensorFlow has subnormals read as zero on purpose (tsl/platform/denormal.h). The docstring of tf.math.pow says
      nothing of them.
    options: *xla
    cpu_dependent: true
    cases: [special-pairs/pow/float64]
    where: {operation: pow, dtype: [float64, float32, bfloat16]}
    symptom: {model: pow_of_subnormal}

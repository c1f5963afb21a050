format: 1
divergences:
  - id: bicubic-weights-from-a-table
    kind: difference
    title: ResizeBicubic rounds each position to 1/1024 of a pixel
    cause: ResizeBicubic looks its weights up in a table, so each position is rounded to 1/1024 of a pixel.
    source: >-
      The kernel, resize_bicubic_op.cc, is designed around a table of 1,024 steps (kTableSize). The docstring of
      tf.raw_ops.ResizeBicubic promises no accuracy.
    routes: [ResizeBicubic, image.resize]
    cases: [geometry/cubic-keys/off-by-one/nchw, eight-bit-to-float/cubic-asymmetric/up]
    where: {mode: cubic}
    symptom: {model: weights_from_a_table}

  - id: quantized-bilinear-has-7-bit-weights
    kind: difference
    title: QuantizedResizeBilinear has weights of 7 bits
    cause: QuantizedResizeBilinear cuts its weights to 7 bits, and the difference between two rows to a whole code.
    source: >-
      The docstring of tf.raw_ops.QuantizedResizeBilinear promises quantized bilinear interpolation, and states no
      precision or rounding.
    routes: [QuantizedResizeBilinear]
    cases: [quantized-mean-error/uint8]
    where: {mode: linear, dtype: uint8}
    symptom: {model: seven_bit_weights}

  - id: quantized-add-rounds-each-operand
    kind: difference
    title: UniformQuantizedAdd rounds each operand before it adds
    cause: UniformQuantizedAdd rounds each operand to the output's scale and then adds, so it rounds twice.
    source: >-
      The docstring of tf.raw_ops.UniformQuantizedAdd says how a value is quantized, and leaves open where the sum is
      rounded.
    routes: [UniformQuantizedAdd]
    cases: [all-pairs-quantized/sum/int8, all-pairs-quantized/sum/uint8]
    where: {operation: sum}
    symptom: {model: operands_requantized}

  - id: quantized-add-wraps-past-int32
    kind: bug
    title: UniformQuantizedAdd gives the lowest code for a sum of 2^31 steps or more
    cause: UniformQuantizedAdd adds in int32 before it clips, so a sum of 2^31 output steps or more wraps.
    source: The docstring of tf.raw_ops.UniformQuantizedAdd clips the output to its quantization range.
    routes: [UniformQuantizedAdd]
    cases: [steps-past-int32/sum]
    where: {operation: sum}
    symptom: {model: misfit_becomes_lowest}

  - id: float64-pow-loses-digits
    kind: difference
    cause: The error of pow in float64 grows with the exponent, to tens of ulp.
    source: The docstring of tf.math.pow promises no accuracy.
    cpu_dependent: true
    cases: [high-power]
    where: {operation: pow, dtype: float64}
    symptom: {model: pow_by_exp_of_log}

  - id: pow-of-subnormal
    kind: difference
    title: pow of a subnormal base depends on its place in the tensor
    cause: >-
      With subnormals read as zero, the scalar pow takes a subnormal base for 2^-150: the result is neither that
      of the base nor that of zero. The vector loop reads zero.
    source: >-
      TensorFlow has subnormals read as zero on purpose (tsl/platform/denormal.h). The docstring of tf.math.pow says
      nothing of them.
    cpu_dependent: true
    cases: [special-pairs/pow/bfloat16]
    where: {operation: pow, dtype: [float32, bfloat16]}
    symptom: {model: pow_of_subnormal}

  - id: constant-divisor-becomes-an-estimate
    kind: difference
    title: A graph divides by a constant through an estimate of its reciprocal
    cause: >-
      In a tf.function, division by a constant becomes a product with its reciprocal. That reciprocal is not correctly
      rounded, so a rare quotient is almost 3 ulp off, and it is 0 for a divisor past 2^126.
    source: The docstring of tf.math.divide states no accuracy.
    routes: [graph]
    cpu_dependent: true
    cases: [constant-divisor-near-a-tie]
    where: {operation: div, dtype: float32}
    symptom: {model: division_by_rough_reciprocal}

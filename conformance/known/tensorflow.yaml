format: 1
divergences:
  - id: bicubic-weights-from-a-table
    cause: &table ResizeBicubic looks its weights up in a table, so each position is rounded to 1/1024 of a pixel.
    routes: [ResizeBicubic]
    cases: [geometry/cubic-keys/off-by-one/nchw, eight-bit-to-float/cubic-asymmetric/up]
    where: {mode: cubic}
    symptom: &table-error {max_relative_error: 0.002}

  # With antialias, tf.image.resize calls another op.
  - id: image-resize-bicubic-weights-from-a-table
    cause: *table
    routes: [image.resize]
    cases: [geometry/cubic-keys/off-by-one/nchw]
    where: {mode: cubic, antialias: false}
    symptom: *table-error

  - id: quantized-bilinear-has-7-bit-weights
    cause: QuantizedResizeBilinear cuts its weights to 7 bits and truncates the result.
    routes: [QuantizedResizeBilinear]
    cases: [quantized-mean-error/uint8]
    where: {mode: linear, dtype: uint8}
    symptom: {precision: {weight_bits: 6, output_rounding: floor}}

  - id: quantized-add-rounds-each-operand
    cause: UniformQuantizedAdd rounds each operand to the output's scale and then adds, so it rounds twice.
    routes: [UniformQuantizedAdd]
    cases: [all-pairs-quantized/sum/int8, all-pairs-quantized/sum/uint8]
    where: {operation: sum}
    symptom: {violation: values, max_error: 1.001}

  - id: pow-of-subnormal
    cause: >-
      With subnormals read as zero, the scalar pow takes a subnormal base for 2^-150: the result is neither that
      of the base nor that of zero. The vector loop reads zero.
    cases: [special-pairs/pow/bfloat16]
    where: {operation: pow, dtype: [float32, bfloat16]}
    symptom: {operands: tiny, actual: tiny, expected: tiny, max_out: 2}
    cpu_dependent: true

  - id: zero-divisor-raises
    cause: One integer divisor of zero fails the whole call, so the other elements are lost.
    cases: [divide-by-zero]
    where: {id: "undefined-neighbours/*", operation: [div, mod, fmod, floor_div]}
    symptom:
      - {verdict: error, message: Integer division by zero}
      - {verdict: error, message: "TruncateDiv*Unexpected error in binary operator"}

  - id: negative-exponent-raises
    cause: One negative integer exponent fails the whole call, so the other elements are lost.
    cases: [undefined-neighbours/negative-exponent/int8]
    where: {id: "undefined-neighbours/*", operation: pow}
    symptom: {verdict: error, message: Integers to negative integer powers are not allowed}

format: 1
divergences:
  - id: bicubic-weights-from-a-table
    cause: ResizeBicubic looks its weights up in a table, so each position is rounded to 1/1024 of a pixel.
    routes: [ResizeBicubic, image.resize]
    cases: [geometry/cubic-keys/off-by-one/nchw, eight-bit-to-float/cubic-asymmetric/up]
    where: {mode: cubic}
    symptom: {model: weights_from_a_table}

  - id: quantized-bilinear-has-7-bit-weights
    cause: QuantizedResizeBilinear cuts its weights to 7 bits, and the difference between two rows to a whole code.
    routes: [QuantizedResizeBilinear]
    cases: [quantized-mean-error/uint8]
    where: {mode: linear, dtype: uint8}
    symptom: {model: seven_bit_weights}

  - id: quantized-add-rounds-each-operand
    cause: UniformQuantizedAdd rounds each operand to the output's scale and then adds, so it rounds twice.
    routes: [UniformQuantizedAdd]
    cases: [all-pairs-quantized/sum/int8, all-pairs-quantized/sum/uint8]
    where: {operation: sum}
    symptom: {model: operands_requantized}

  - id: pow-of-subnormal
    cause: >-
      With subnormals read as zero, the scalar pow takes a subnormal base for 2^-150: the result is neither that
      of the base nor that of zero. The vector loop reads zero.
    cases: [special-pairs/pow/bfloat16]
    where: {operation: pow, dtype: [float32, bfloat16]}
    symptom: {model: pow_of_subnormal}
    cpu_dependent: true

  - id: zero-divisor-raises
    cause: One integer divisor of zero fails the whole call, so the other elements are lost.
    cases: [divide-by-zero]
    where: {id: "undefined-neighbours/*", operation: [div, mod, fmod, floor_div]}
    symptom:
      verdict: error
      exact_message:
        - >-
          InvalidArgumentError: {{function_node
          __wrapped__<word>_device_/job:localhost/replica:0/task:0/device:CPU:0}} Integer division by zero
          [Op:<word>] name:
        - >-
          InternalError: {{function_node
          __wrapped__TruncateDiv_device_/job:localhost/replica:0/task:0/device:CPU:0}} Unexpected error in binary
          operator (only integer div and mod should have errors) [Op:TruncateDiv] name:

  - id: negative-exponent-raises
    cause: One negative integer exponent fails the whole call, so the other elements are lost.
    cases: [undefined-neighbours/negative-exponent/int8]
    where: {id: "undefined-neighbours/*", operation: pow}
    symptom:
      verdict: error
      exact_message: >-
        InvalidArgumentError: {{function_node __wrapped__Pow_device_/job:localhost/replica:0/task:0/device:CPU:0}}
        Integers to negative integer powers are not allowed [Op:Pow] name:

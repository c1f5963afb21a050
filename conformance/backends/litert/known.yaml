format: 1
divergences:
  - id: fixed-point-step
    cause: The int8 and int16 bilinear kernel holds its step in 10 fractional bits, so positions drift along a row.
    cases: [fixed-point-drift, quantized-mean-error/int16]
    where: {mode: linear, dtype: [int8, int16], step_bits: null}
    symptom: {behaves_as: {step_bits: 10, antialias: false, border: replicate}}

  - id: fixed-point-step-overruns
    cause: As fixed-point-step, on a row so long that the last positions drift past its end and read other memory.
    cases: [chip-extent/linear/long-row/qint8/nhwc]
    where: {mode: linear, dtype: [int8, int16], step_bits: null}
    symptom: {behaves_as: {step_bits: 10, antialias: false, border: replicate}, model: reads_past_the_end}

  - id: eight-bit-nearest-step-too-long
    cause: >-
      The 8-bit nearest kernel holds its step in 16 fractional bits and adds one to the last, so late outputs of a
      long row take the next element.
    cases: [long-row/nearest-floor/300-to-299/uint8, chip-tiles/nearest-floor/wide/qint8/nhwc]
    where: {mode: nearest, coordinates: asymmetric, dtype: [uint8, int8]}
    symptom: {model: nearest_step_too_long}

  - id: min-max-lose-nan
    cause: MINIMUM and MAXIMUM return one fixed operand when the comparison is unordered, so a NaN in the other is lost.
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max], dtype: [float32, float16, bfloat16]}
    symptom: {model: nan_dropped}

  - id: infinity-is-clamped
    cause: >-
      ADD, SUB, MUL and DIV always clamp to their activation's range, and without one that is the type's finite
      range, so an infinity becomes the largest finite value.
    cases: [special-pairs/sum/float32, special-pairs/prod/float16, special-pairs/div/float32]
    where: {operation: [sum, sub, prod, div], dtype: [float32, float16]}
    symptom: {model: infinity_clamped}

  - id: quantized-product-rounds-twice
    cause: The fixed-point rescaling of a product rounds in its multiplication and again in its shift.
    cases: [all-pairs-quantized/prod/uint8, all-pairs-quantized/prelu/uint8, all-pairs-quantized/squared_diff/int8]
    where: {operation: [prod, prelu, squared_diff], quantized: true}
    symptom: {model: rescaling_rounds_twice}

  - id: quantized-sum-rounds-twice
    cause: A sum is rescaled as a product is, which shows when the output's scale is far finer than the operands'.
    cases: [chip-quantization-pairs/sum/int16-fine-output/nhwc]
    where: {operation: [sum, sub], quantized: true}
    symptom: {model: rescaling_rounds_twice}

  - id: quantized-comparison-is-coarse
    cause: >-
      Comparisons round both real values to 1/256, whatever the scales, so values closer than that compare as equal.
    recorded:
      all-pairs-quantized/less/int8: 12-2bc9ec4aea
      all-pairs-quantized/less/uint8: 13-3bcba8974f

  - id: integer-pow-does-not-wrap
    cause: POW of int32 is computed in floating point, so a result that does not fit becomes the least int32.
    cases: [integer-power-and-shift/pow/int32/nchw]
    where: {operation: pow, dtype: int32}
    symptom: {model: through_float64}

  - id: zero-divisor-raises
    cause: >-
      One divisor of zero fails the whole call, so the other elements are lost. FLOOR_DIV does so for floats too,
      where the quotient is an infinity.
    cases: [divide-by-zero, special-pairs/floor_div/float32]
    where: {id: ["undefined-neighbours/*", "*special-*", quantized-zero-by-zero], operation: [div, mod, floor_div]}
    symptom:
      verdict: error
      exact_message:
        - "RuntimeError: Division by 0Node number 0 (<word>) failed to invoke."
        - >-
          RuntimeError: tflite/kernels/div.cc:<number> data[i] != zero_point was not true.Node number 0 (DIV) failed
          to invoke.

  - id: tiny-quantized-quotient-saturates
    cause: Quantized DIV gives the least code for a quotient that lies far below one output step.
    recorded:
      quotient-far-below-a-step: 1-772211ab30

  - id: huge-quantized-product-wraps
    cause: The vector loop of uint8 MUL gives 0 for a product far past the limit; fewer than 8 elements are right.
    cpu_dependent: true
    recorded:
      product-far-past-the-limit: 8-5f5984818b

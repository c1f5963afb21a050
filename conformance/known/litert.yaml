format: 1
divergences:
  - id: fixed-point-step
    cause: The int8 and int16 bilinear kernel holds its step in 10 fractional bits, so positions drift along a row.
    routes: [builtin]
    cases: [fixed-point-drift, quantized-mean-error/int16]
    where: {mode: linear, dtype: [int8, int16], step_bits: null}
    symptom: {behaves_as: {step_bits: 10, antialias: false, border: replicate}}

  - id: uint8-nearest-step-too-long
    cause: >-
      The uint8 nearest kernel holds its step in 16 fractional bits and adds one to the last, so late outputs of a
      long row take the next element.
    routes: [builtin]
    cases: [long-row/nearest-floor/300-to-299/uint8]
    where: {mode: nearest, coordinates: asymmetric, dtype: uint8, output_shape: {any: {min: 256}}}
    symptom: {max_share_out: 0.01}
    recorded:
      "long-row/nearest-floor/300-to-299/uint8": [1, 255.0]

  - id: min-max-lose-nan
    cause: MINIMUM and MAXIMUM return one fixed operand when the comparison is unordered, so a NaN in the other is lost.
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max], dtype: [float32, float16, bfloat16]}
    symptom: {expected: nan, actual: [operand, zero]}  # The delegate flushes a subnormal operand.

  - id: infinity-is-clamped
    cause: >-
      ADD, SUB, MUL and DIV always clamp to their activation's range, and without one that is the type's finite
      range, so an infinity becomes the largest finite value.
    routes: [builtin]
    cases: [special-pairs/sum/float32, special-pairs/prod/float16, special-pairs/div/float32]
    where: {operation: [sum, sub, prod, div], dtype: [float32, float16]}
    symptom:
      - {expected: [inf, huge], actual: huge, message: "got *3.4028234663852886e+38, expected *inf"}
      - {expected: [inf, huge], actual: huge, message: "got *65504.0, expected *inf"}

  - id: quantized-product-rounds-twice
    cause: The fixed-point rescaling of a product rounds in its multiplication and again in its shift.
    routes: [builtin]
    cases: [all-pairs-quantized/prod/uint8, all-pairs-quantized/prelu/uint8, all-pairs-quantized/squared_diff/int8]
    where: {operation: [prod, prelu, squared_diff], quantized: true}
    symptom: {violation: values, max_error: 0.751}

  - id: quantized-comparison-is-coarse
    cause: >-
      Comparisons round both real values to 1/256, whatever the scales, so values closer than that compare as equal.
    routes: [builtin]
    cases: [all-pairs-quantized/less/int8, all-pairs-quantized/less/uint8]
    symptom: {max_share_out: 0.0003}

  - id: integer-pow-does-not-wrap
    cause: POW of int32 is computed in floating point, so a result that does not fit becomes the least int32.
    routes: [builtin]
    cases: [integer-power-and-shift/pow/int32/nchw]
    where: {operation: pow, dtype: int32}
    symptom: {actual: limit}

  - id: zero-divisor-raises
    cause: >-
      One divisor of zero fails the whole call, so the other elements are lost. FLOOR_DIV does so for floats too,
      where the quotient is an infinity.
    routes: [builtin]
    cases: [divide-by-zero, special-pairs/floor_div/float32]
    where: {id: ["undefined-neighbours/*", "special-*", quantized-zero-by-zero], operation: [div, mod, floor_div]}
    symptom:
      - {verdict: error, message: Division by 0}
      - {verdict: error, message: "data[i] != zero_point"}

  - id: tiny-quantized-quotient-saturates
    cause: Quantized DIV gives the least code for a quotient that lies far below one output step.
    routes: [builtin]
    cases: [quotient-far-below-a-step]
    symptom: {actual: limit, max_out: 1}

  - id: huge-quantized-product-wraps
    cause: The vector loop of uint8 MUL gives 0 for a product far past the limit; fewer than 8 elements are right.
    routes: [builtin]
    cases: [product-far-past-the-limit]
    symptom: {actual: zero, max_out: 8}
    cpu_dependent: true

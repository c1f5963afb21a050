format: 1
divergences:
  - id: min-max-drop-nan
    cause: Min and max return one operand or the other when either is NaN; which one depends on the vector lane.
    versions: &version "1.0.20261020"
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max]}
    symptom: {expected: nan, actual: operand}

  - id: pow-of-negative-base
    cause: >-
      The vector loop computes exp(b * log(a)), so a negative base gives 2.4e38. The scalar tail is right:
      seventeen times pow(-3, 2) gives 9 only once.
    versions: *version
    cases: [negative-base-squared, negative-base/cube/float32]
    where: {operation: pow}
    symptom: {operands: negative, actual: huge}

  - id: pow-of-special-values
    cause: >-
      The vector loop's exp and log clamp their arguments and ignore NaN, so zero, subnormal, infinite and
      NaN operands give 2.4e38, 1.2e-38 or 0.
    versions: *version
    recorded:
      special-broadcast/pow/per-channel/float32: [334, .inf]
      special-broadcast/pow/scalar-first/float32: [180, .inf]
      special-broadcast/pow/scalar-second/float32: [180, .inf]
      special-pairs/pow/float32: [187, .inf]
      special-scalar/pow/constant-zero: [14, 2.406e+38]
      special-scalar/pow/infinity-second: [26, .inf]
      special-scalar/pow/nan-first: [26, .inf]
      special-scalar/pow/nan-second: [32, .inf]
      special-scalar/pow/zero-first: [32, .inf]
      special-scalar/pow/zero-second: [14, 2.406e+38]

  - id: division-by-reciprocal
    cause: >-
      Vector division multiplies by an estimate of the reciprocal, refined once. The refinement is NaN for
      a zero, subnormal or infinite divisor. Without AVX-512 the estimate for a divisor past 2^126 is 0.
    versions: *version
    cases: [special-pairs/div/float32, special-pairs/floor_div/float32]
    where: {operation: [div, floor_div]}
    symptom: {operands: [zero, tiny, inf, huge], actual: [nan, zero, inf]}

  - id: fmod-through-the-quotient
    cause: >-
      The vector loop computes a - trunc(a / b) * b in float32. That is NaN for an infinite divisor, and
      loses the remainder once the quotient has more than 24 bits.
    versions: *version
    cases: [wide-exponents/fmod/float32]
    where: {operation: fmod, id: [special-*, wide-exponents/*]}
    symptom:
      - {operands: [inf, huge, tiny]}
      - {max_relative_error: 1.2e-7, max_share_out: 0.4}

  - id: fmod-of-a-multiple
    cause: Without AVX-512 the estimated quotient can fall just short of a whole number, so fmod(1, 1) gives 1.
    versions: *version
    cpu_dependent: true
    cases: [special-pairs/fmod/float32, special-broadcast/fmod/per-channel/float32]
    symptom: {max_share_out: 0.3}

  - id: same-length-is-a-copy
    cause: Interp returns its input when no length changes, even if the scale is not 1.
    versions: *version
    cases: [scale-keeps-length]
    where: {op: resize, resized: same}
    symptom: {behaves_as: {scale_from: lengths}}

  - id: bilinear-copies-an-unchanged-axis
    cause: Bilinear Interp ignores the scale of an axis whose length does not change. Nearest and bicubic apply it.
    versions: *version
    recorded:
      "scale-grid/linear-antialias/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nchw": [384, 0.5186]
      "scale-grid/linear/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw": [36, 0.5733]
      "scale-grid/linear/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw": [208, 0.8721]
      "scale-grid/linear/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nchw": [384, 0.6507]

  - id: repeated-ratios-are-kept
    cause: PriorBox adds a box for each listed ratio. Caffe drops a ratio of 1, and one that it has already.
    versions: *version
    cases: ["repeated-ratios/aspect_ratio:1/flip:true/plain", "repeated-ratios/aspect_ratio:2x2/flip:false/plain"]
    where: {name: repeated-ratios}
    symptom: {violation: shape}

  - id: centres-drift-along-a-row
    cause: PriorBox adds the step to the centre for each column, so rounding errors add up along a row.
    versions: *version
    cases: [large-map/long-row]
    where: {op: prior_box, feature: {at: {1: {min: 32}}}}
    symptom: {max_error: 1.5e-5}

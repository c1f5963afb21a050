format: 1
divergences:
  - id: min-max-drop-nan
    cause: Min and max return one operand or the other when either is NaN; which one depends on the vector lane.
    versions: &version "1.0.20261020"
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max]}
    symptom: {model: nan_dropped}

  - id: pow-of-negative-base
    cause: >-
      The vector loop computes exp(b * log(a)), so a base of 0 or less gives 2.4e38. The scalar tail is right:
      seventeen times pow(-3, 2) gives 9 only once.
    versions: *version
    cases: [negative-base-squared, negative-base/cube/float32]
    where: {operation: pow}
    symptom: {model: pow_through_logarithm}

  - id: pow-of-special-values
    cause: >-
      The vector loop's exp and log clamp their arguments and ignore NaN, so zero, subnormal, infinite and
      NaN operands give 2.4e38, 1.2e-38 or 0.
    versions: *version
    recorded:
      special-broadcast/pow/per-channel/float32: 334-798bfcf6ac-781.0216-441.5477
      special-broadcast/pow/scalar-first/float32: 180-89a1285c93-1565.6479+138.8618
      special-broadcast/pow/scalar-second/float32: 180-d21df62142-350.8161-534.5725
      special-pairs/pow/float32: 187-ab54f665dc-722.7637+665.4343
      special-scalar/pow/infinity-second: 26-1016f30090-41.8414-10.3242
      special-scalar/pow/nan-first: 26-4e5bfecaf6-1141.6162-1662.0812
      special-scalar/pow/nan-second: 32-70d8490483+208.9389-637.4474
      typed-float-operation/special-pow/float32/nhwc: 178-3c859cecae+2443.4546-1466.4172

  - id: division-by-reciprocal
    cause: >-
      Vector division multiplies by an estimate of the reciprocal, refined once. The refinement is NaN for
      a zero, subnormal or infinite divisor. Without AVX-512 the estimate for a divisor past 2^126 is 0.
    versions: *version
    cases: [special-pairs/div/float32, special-pairs/floor_div/float32]
    where: {operation: [div, floor_div]}
    symptom: {model: division_by_estimate}

  - id: fmod-through-the-quotient
    cause: >-
      The vector loop computes a - trunc(a / b) * b from an estimate of the quotient. That is NaN for an infinite
      divisor, loses the remainder once the quotient has more than 24 bits, and is b where the estimate falls just
      short of a whole number.
    versions: *version
    cases: [wide-exponents/fmod/float32, special-pairs/fmod/float32]
    where: {operation: fmod}
    symptom: {model: remainder_through_estimate}

  - id: same-length-is-a-copy
    cause: Interp returns its input when no length changes, even if the scale is not 1.
    versions: *version
    cases: [scale-keeps-length]
    where: {op: resize, resized: same}
    symptom: {behaves_as: {scale_from: lengths}}

  - id: bilinear-copies-an-unchanged-axis
    cause: Bilinear Interp ignores the scale of an axis whose length does not change. Nearest and bicubic apply it.
    versions: *version
    cases: ["scale-grid/linear/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw"]
    where: {mode: linear, resized: {not: same}}
    symptom: {model: unchanged_axes_copied}

  - id: repeated-ratios-are-kept
    cause: PriorBox adds a box for each listed ratio. Caffe drops a ratio of 1, and one that it has already.
    versions: *version
    cases: ["repeated-ratios/aspect_ratio:2x2/flip:false/plain", "repeated-ratios/aspect_ratio:2x0.5/flip:true/clipped"]
    where: {aspect_ratio: {count: {min: 2}}}
    symptom: {model: repeated_ratios_kept}

  - id: centres-drift-along-a-row
    cause: PriorBox adds the step to the centre for each column, so rounding errors add up along a row.
    versions: *version
    cases: [large-map/long-row]
    where: {op: prior_box}
    symptom: {model: centres_accumulated}

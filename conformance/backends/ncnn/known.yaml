format: 1
divergences:
  - id: min-max-drop-nan
    kind: difference
    title: MIN and MAX lose a NaN
    cause: Min and max return one operand or the other when either is NaN; which one depends on the vector lane.
    source: >-
      ncnn is built with -ffast-math (src/CMakeLists.txt), which gives up NaN and infinities, and its list of
      operators has no rule for them: https://github.com/Tencent/ncnn/blob/master/docs/developer-guide/operators.md
    versions: &version ">=1.0.20261020"
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max]}
    symptom: {model: nan_dropped}

  - id: pow-of-negative-base
    kind: bug
    title: BinaryOp POW gives 2.4e38 for a base of 0 or less
    cause: >-
      The vector loop computes exp(b * log(a)), so a base of 0 or less gives 2.4e38. The scalar tail is right:
      seventeen times pow(-3, 2) gives 9 only once.
    source: >-
      The square of -3 is 9 by the plain meaning of POW, and the same layer's scalar tail agrees. The list of
      operators sets no limit on the base:
      https://github.com/Tencent/ncnn/blob/master/docs/developer-guide/operators.md
    upstream:
      - https://github.com/Tencent/ncnn/issues/2139
      - https://github.com/Tencent/ncnn/issues/4215
    versions: *version
    cases: [negative-base-squared, negative-base/cube/float32]
    where: {operation: pow}
    symptom:
      - {model: pow_through_logarithm}
      # The same, together with pow-of-special-values.
      - {model: [pow_through_logarithm, pow_of_clamped_arguments]}

  - id: pow-of-special-values
    kind: difference
    title: POW of NaN, an infinity or a subnormal gives a finite value
    cause: >-
      The vector loop computes exp(b * log(a)), and both functions clamp their arguments and ignore NaN. So subnormal,
      infinite and NaN operands give values such as 2.4e38, 1.2e-38 or 0.
    source: >-
      ncnn is built with -ffast-math (src/CMakeLists.txt), which gives up NaN and infinities, and its list of
      operators has no rule for them: https://github.com/Tencent/ncnn/blob/master/docs/developer-guide/operators.md
    versions: *version
    cases: [special-scalar/pow/nan-first]
    where: {operation: pow}
    symptom: {model: pow_of_clamped_arguments}

  - id: division-by-reciprocal
    kind: difference
    title: DIV gives NaN for a divisor that is zero, subnormal or infinite
    cause: >-
      Vector division multiplies by an estimate of the reciprocal, refined once. The refinement is NaN for
      a zero, subnormal or infinite divisor. Without AVX-512 the estimate for a divisor past 2^126 is 0.
    source: >-
      ncnn is built with -ffast-math (src/CMakeLists.txt), which gives up NaN and infinities, and lets the compiler
      divide by an estimated reciprocal.
    versions: *version
    cases: [special-pairs/div/float32, special-pairs/floor_div/float32]
    where: {operation: [div, floor_div]}
    symptom: {model: division_by_estimate}

  - id: fmod-through-the-quotient
    kind: bug
    title: BinaryOp FMOD can return the divisor, or lose the remainder
    cause: >-
      The vector loop computes a - trunc(a / b) * b from an estimate of the quotient. That is NaN for an infinite
      divisor, loses the remainder once the quotient has more than 24 bits, and is b where the estimate falls just
      short of a whole number.
    source: >-
      A remainder is smaller than its divisor, by the plain meaning of fmod. The same layer's scalar tail gives the
      exact one.
    versions: *version
    cases: [wide-exponents/fmod/float32, special-pairs/fmod/float32]
    where: {operation: fmod}
    symptom: {model: remainder_through_estimate}

  - id: repeated-ratios-are-kept
    kind: difference
    title: PriorBox keeps a repeated aspect ratio, which Caffe drops
    cause: >-
      PriorBox adds boxes for each listed ratio. Caffe drops a ratio that it has already, so a converted model has
      more boxes than its weights expect.
    source: >-
      The layer makes boxes for each ratio that it is given, and the converter leaves out only a ratio of 1. Neither
      promises more: https://github.com/Tencent/ncnn/blob/master/tools/caffe/caffe2ncnn.cpp
    versions: *version
    cases: ["repeated-ratios/aspect_ratio:2x2/flip:false/plain", "repeated-ratios/aspect_ratio:2x0.5/flip:true/clipped"]
    where: {aspect_ratio: {count: {min: 2}}}
    symptom: {model: repeated_ratios_kept}

  - id: centres-drift-along-a-row
    kind: difference
    title: The centres of PriorBox drift along a long row
    cause: PriorBox adds the step to the centre for each column, so rounding errors add up along a row.
    source: >-
      The layer adds up its steps by design, and no accuracy is stated:
      https://github.com/Tencent/ncnn/blob/master/src/layer/priorbox.cpp
    versions: *version
    cases: [large-map/long-row]
    where: {op: prior_box}
    symptom: {model: centres_accumulated}

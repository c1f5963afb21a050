format: 1
divergences:
  - id: area-is-bilinear-when-one-axis-grows
    kind: difference
    cause: >-
      INTER_AREA averages only when neither axis grows. Otherwise both axes take two taps, and the one that
      shrinks skips pixels. Where a cell starts on a pixel's edge, rounding may pick the pixel before it.
    source: >-
      A comment in modules/imgproc/src/resize.cpp says that true area interpolation exists only where both axes
      shrink, and that a variant of bilinear stands in for it elsewhere.
    routes: INTER_AREA
    cases: [geometry/area/steep/nchw, geometry/area/up-and-down/nhwc]
    where: {resized: [both, up]}
    symptom: {model: area_by_two_taps}

  - id: exact-halving-of-int8-raises
    kind: bug
    title: resize with INTER_LINEAR_EXACT fails an assertion on int8 at a scale of exactly 1/2
    cause: INTER_LINEAR_EXACT hands an exact halving to INTER_AREA's kernel, which has no int8.
    source: >-
      The docstring of cv2.resize takes any output size. The same call runs int8 at every other scale, so the
      assertion comes from an internal shortcut.
    routes: INTER_LINEAR_EXACT
    cases: [chip-ratio/linear/half/qint8/nhwc]
    where: {dtype: int8, resized: down}
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>/resize.cpp:<number>: error: (-215:Assertion failed) func != 0 in function
        'resize'

  - id: float64-has-float32-weights
    kind: difference
    cause: The weights, and the coordinates that give them, are float32 even for a float64 image.
    source: The docstring of cv2.resize promises no accuracy.
    routes: [INTER_CUBIC, INTER_AREA, INTER_LANCZOS4, INTER_LINEAR] # The last only without Intel's IPP.
    cases: [type/cubic/float64/up, type/area/float64/down]
    where: {dtype: float64}
    symptom: {precision: {intermediate: float32}}

  - id: min-and-max-drop-nan
    kind: difference
    cause: cv2.min and cv2.max compare and select, so a NaN survives in one operand only.
    source: The docstrings of cv2.min and cv2.max give the plain formula, and say nothing of NaN.
    routes: [cv2.min, cv2.max, cv2.min scalar, cv2.max scalar]
    cases: [min-nan-either-side]
    where: {dtype: "float*"}
    symptom: {model: nan_dropped}

  - id: float64-pow-through-the-logarithm
    kind: difference
    cause: With a fractional exponent, cv2.pow is exp(y * log(x)), whose error in float64 grows to hundreds of ulp.
    source: The docstring of cv2.pow promises no accuracy.
    routes: cv2.pow
    cases: [high-power-by-one-exponent]
    where: {dtype: float64}
    symptom: {model: pow_by_exp_of_log}

  - id: widened-product-through-float32
    kind: bug
    title: multiply of 16-bit arrays with dtype=CV_32S loses the bits past 2^24
    cause: cv2.multiply computes 16-bit operands in float32 whatever its dtype says, so 32767 * 32767 is off by 1.
    source: >-
      The docstring of cv2.multiply gives the product, saturated to the depth that dtype names. That depth holds
      it exactly.
    routes: cv2.multiply
    cases: [wider-result/int16-product]
    where: {dtype: [int32, uint32, int64, uint64], input_dtypes: {all: ["*int8", "*int16"]}}
    symptom: {model: through_float32}

  # OpenCV 5.
  - id: float64-result-through-float32
    kind: difference
    cause: >-
      With dtype=CV_64F, narrower operands are computed in float32 and only then converted, so 1 + 2^-30 gives 1.
      OpenCV 4 computes them in float64.
    source: >-
      The docstrings of cv2.add and its kin say that dtype is the depth in which the result is stored, but not in
      which it is computed.
    versions: ">=5"
    cases: [wider-result/float32-sum]
    where: {dtype: float64, input_dtypes: {any: {not: float64}}}
    symptom: {precision: {intermediate: float32}}

  - id: uint64-sum-wraps
    kind: bug
    title: add of CV_64U wraps instead of saturating
    cause: cv2.add wraps on uint64, where it saturates on every other type, as cv2.subtract does on this one.
    source: The docstring of cv2.add saturates the sum, and exempts only CV_32S.
    versions: ">=5"
    routes: cv2.add
    cases: [saturate/sum/uint64/special]
    where: {dtype: uint64}
    symptom: {behaves_as: {overflow: wrap}}

  - id: uint64-through-float64
    kind: difference
    cause: Products, quotients and weighted sums of uint64 are computed in float64, and lose the bits past 2^53.
    source: >-
      The formulas in the docstrings of cv2.multiply, divide and addWeighted have a floating-point scale or
      weight, so float64 is as exact as they promise.
    versions: ">=5"
    routes: [cv2.multiply, cv2.divide, cv2.addWeighted]
    cases: [integer-division/round_div/uint64/nchw]
    where: {dtype: uint64}
    symptom: {model: [through_float64, weighted_in_float64]}

  # OpenCV 4.
  - id: nearest-exact-drifts
    kind: bug
    title: resize with INTER_NEAREST_EXACT picks wrong pixels along a long row
    cause: INTER_NEAREST_EXACT holds its step in 16 fractional bits, so along a long row it picks some wrong pixels.
    source: >-
      The documentation of InterpolationFlags, as the reports quote it, promises the results of Pillow's nearest.
      https://github.com/opencv/opencv/pull/28873 mends it for OpenCV 5.
    upstream:
      - https://github.com/opencv/opencv/issues/27191
      - https://github.com/opencv/opencv/issues/28429
    versions: "<5"
    routes: INTER_NEAREST_EXACT
    cases: [long-row/nearest-centre/641-to-1000/float32]
    where: {op: resize}
    symptom: {behaves_as: {step_bits: 16}}

  - id: nan-is-not-unequal
    kind: bug
    title: compare with CMP_NE is false for a NaN in the vector loop
    cause: CMP_NE is false when an operand is NaN.
    source: The docstring of cv2.compare gives src1 != src2, which holds for a NaN.
    upstream: https://github.com/opencv/opencv/issues/16465
    versions: "<5"
    routes: cv2.compare
    cases: [special-predicates/not_equal/float32]
    where: {operation: not_equal}
    symptom: {model: nan_comparison_inverted}
    cpu_dependent: true

  - id: int32-quotient-through-float32
    kind: bug
    title: divide of CV_32S loses the bits past 2^24
    cause: cv2.divide computes int32 in float32, and loses the bits past 2^24.
    source: The docstring of cv2.divide gives the quotient, rounded to the output's type. That type holds it.
    versions: "<5"
    routes: cv2.divide
    cases: [integer-division/round_div/int32/nchw]
    where: {dtype: int32}
    symptom: {model: through_float32}

  - id: result-past-int32-becomes-lowest
    kind: bug
    title: Arithmetic with dtype=CV_8U gives 0 instead of 255 for a result of 2^31 or more
    cause: A result is rounded to int32 before it is saturated, so one of 2^31 or more becomes the type's lowest value.
    source: The docstrings of cv2.add and cv2.multiply saturate the result, and exempt only an output of CV_32S.
    versions: "<5"
    cases: [result-past-int32/sum, result-past-int32/prod]
    where: {op: eltwise, output_dtype: ["*int8", "*int16"]}
    symptom: {model: misfit_becomes_lowest}

format: 1
divergences:
  - id: area-is-bilinear-when-one-axis-grows
    cause: >-
      INTER_AREA averages only when neither axis grows. Otherwise both axes take two taps, and the one that
      shrinks skips pixels.
    routes: INTER_AREA
    cases: [geometry/area/steep/nchw, geometry/area/up-and-down/nhwc]
    where: {resized: both}
    symptom: {model: area_by_two_taps}

  - id: area-takes-four-channels
    cause: At a ratio that is not whole, INTER_AREA fails an assertion on more than four channels.
    routes: INTER_AREA
    cases: ["shape-grid/area/shape:1x8x9x9/size:1x2/float32/nhwc"]
    where: {layout: NHWC, shape: {at: {1: {min: 5}}}}
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>/resize.cpp:<number>: error: (-215:Assertion failed) func != 0 && cn <= 4 in
        function 'resize'

  - id: exact-halving-of-int8-raises
    cause: INTER_LINEAR_EXACT hands an exact halving to INTER_AREA's kernel, which has no int8.
    routes: INTER_LINEAR_EXACT
    cases: [chip-ratio/linear/half/qint8/nhwc]
    where: {dtype: int8, resized: down}
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>/resize.cpp:<number>: error: (-215:Assertion failed) func != 0 in function
        'resize'

  - id: same-shape-is-copied
    cause: cv2.resize returns its input whenever the output has the same size, although fx or fy moves the samples.
    cases: ["scale-grid/linear/shape:1x2x5x7/scale:1.05x1.05/scale_from:none/nchw"]
    where: {resized: same, scale: {not: null}}
    symptom: {model: unchanged_axes_copied}

  - id: float64-has-float32-weights
    cause: The weights, and the coordinates that give them, are float32 even for a float64 image.
    routes: [INTER_CUBIC, INTER_AREA, INTER_LANCZOS4, INTER_LINEAR] # The last only without Intel's IPP.
    cases: [type/cubic/float64/up, type/area/float64/down]
    where: {dtype: float64}
    symptom: {precision: {intermediate: float32}}

  - id: min-and-max-drop-nan
    cause: cv2.min and cv2.max compare and select, so a NaN survives in one operand only.
    routes: [cv2.min, cv2.max]
    cases: [min-nan-either-side]
    where: {dtype: "float*"}
    symptom: {model: nan_dropped}

  - id: uint64-sum-wraps
    cause: cv2.add wraps on uint64, where it saturates on every other type, as cv2.subtract does on this one.
    versions: ">=5"
    routes: cv2.add
    cases: [saturate/sum/uint64/special]
    where: {dtype: uint64}
    symptom: {behaves_as: {overflow: wrap}}

  - id: uint64-through-float64
    cause: Products, quotients and weighted sums of uint64 are computed in float64, and lose the bits past 2^53.
    versions: ">=5"
    routes: [cv2.multiply, cv2.divide, cv2.addWeighted]
    cases: [integer-division/round_div/uint64/nchw]
    where: {dtype: uint64}
    symptom: {model: [through_float64, weighted_in_float64]}

  - id: nearest-exact-drifts
    cause: INTER_NEAREST_EXACT holds its step in 16 fractional bits, so along a long row it picks some wrong pixels.
    versions: "<5"
    routes: INTER_NEAREST_EXACT
    cases: [long-row/nearest-centre/641-to-1000/float32]
    where: {op: resize}
    symptom: {behaves_as: {step_bits: 16}}

  - id: nan-is-not-unequal
    cause: CMP_NE is false when an operand is NaN.
    versions: "<5"
    routes: cv2.compare
    cases: [special-predicates/not_equal/float32]
    where: {operation: not_equal}
    symptom: {model: nan_comparison_inverted}
    cpu_dependent: true

  - id: int32-quotient-through-float32
    cause: cv2.divide computes int32 in float32, and loses the bits past 2^24.
    versions: "<5"
    routes: cv2.divide
    cases: [integer-division/round_div/int32/nchw]
    where: {dtype: int32}
    symptom: {model: through_float32}

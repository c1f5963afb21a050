format: 1
divergences:
  # Types that the CPU plugin narrows without a word.
  - id: float64-is-float32
    cause: The plugin converts float64 tensors to float32, computes, and converts back.
    versions: &version ">=2026.5,<2026.6"
    cases: [float-arithmetic/sum/float64/nchw, type/linear/float64/up]
    where: {dtype: float64, id: {not: [special-*, wide-exponents/*]}}
    symptom: {max_relative_error: 2.0e-6}

  - id: float64-is-clamped
    cause: >-
      Converting float64 to float32, the plugin clamps to the finite range, infinities too: inf - inf
      gives 0. Operands that differ only in float64 become equal.
    versions: *version
    recorded:
      exact-copy/nearest-centre/float64/nchw: [36, .inf]
      exact-copy/nearest-centre/float64/nhwc: [36, .inf]
      exact-copy/nearest-floor/float64/nchw: [36, .inf]
      exact-copy/nearest-floor/float64/nhwc: [36, .inf]
      negative-base/whole/float64: [30, .inf]
      special-broadcast/div/per-channel/float64: [272, .inf]
      special-broadcast/div/scalar-first/float64: [147, .inf]
      special-broadcast/div/scalar-second/float64: [147, .inf]
      special-broadcast/fmod/per-channel/float64: [146, .inf]
      special-broadcast/fmod/scalar-first/float64: [79, .inf]
      special-broadcast/fmod/scalar-second/float64: [79, .inf]
      special-broadcast/max/per-channel/float64: [230, .inf]
      special-broadcast/max/scalar-first/float64: [147, .inf]
      special-broadcast/max/scalar-second/float64: [147, .inf]
      special-broadcast/min/per-channel/float64: [190, .inf]
      special-broadcast/min/scalar-first/float64: [118, .inf]
      special-broadcast/min/scalar-second/float64: [118, .inf]
      special-broadcast/mod/per-channel/float64: [170, .inf]
      special-broadcast/mod/scalar-first/float64: [94, .inf]
      special-broadcast/mod/scalar-second/float64: [94, .inf]
      special-broadcast/pow/per-channel/float64: [164, .inf]
      special-broadcast/pow/scalar-first/float64: [91, .inf]
      special-broadcast/pow/scalar-second/float64: [91, .inf]
      special-broadcast/prod/per-channel/float64: [234, .inf]
      special-broadcast/prod/scalar-first/float64: [132, .inf]
      special-broadcast/prod/scalar-second/float64: [132, .inf]
      special-broadcast/squared_diff/per-channel/float64: [212, .inf]
      special-broadcast/squared_diff/scalar-first/float64: [121, .inf]
      special-broadcast/squared_diff/scalar-second/float64: [121, .inf]
      special-broadcast/sub/per-channel/float64: [240, .inf]
      special-broadcast/sub/scalar-first/float64: [135, .inf]
      special-broadcast/sub/scalar-second/float64: [135, .inf]
      special-broadcast/sum/per-channel/float64: [252, .inf]
      special-broadcast/sum/scalar-first/float64: [141, .inf]
      special-broadcast/sum/scalar-second/float64: [141, .inf]
      special-pairs/div/float64: [149, .inf]
      special-pairs/fmod/float64: [78, .inf]
      special-pairs/max/float64: [129, .inf]
      special-pairs/min/float64: [107, .inf]
      special-pairs/mod/float64: [91, .inf]
      special-pairs/pow/float64: [89, .inf]
      special-pairs/prelu/float64: [122, .inf]
      special-pairs/prod/float64: [127, .inf]
      special-pairs/squared_diff/float64: [113, .inf]
      special-pairs/sub/float64: [128, .inf]
      special-pairs/sum/float64: [138, .inf]
      special-predicates/equal/float64: [13, 1]
      special-predicates/less/float64: [6, 1]
      special-predicates/less_equal/float64: [7, 1]
      special-predicates/not_equal/float64: [13, 1]
      special-triples/div/float64: [1868, .inf]
      special-triples/max/float64: [2265, .inf]
      special-triples/min/float64: [1815, .inf]
      special-triples/prod/float64: [1263, .inf]
      special-triples/sum/float64: [866, .inf]
      wide-exponents/div/float64: [512, .inf]
      wide-exponents/fmod/float64: [512, .inf]
      wide-exponents/mod/float64: [512, .inf]
      wide-exponents/prod/float64: [512, 4.289e+291]
      wide-exponents/squared_diff/float64: [512, 2.615e+307]
      wide-exponents/sub/float64: [512, 2.31e+153]
      wide-exponents/sum/float64: [512, 5.547e+153]

  - id: wide-integers-are-int32
    cause: >-
      The plugin keeps the low 32 bits of int64, uint64 and uint32 tensors and reads them as signed:
      2^40 + 5 plus 1 gives 6, and 7 is not less than 2^32 - 1.
    versions: *version
    cases: [integer-arithmetic/sum/int64/nchw, integer-landmarks/less/uint32, type/linear/int64/up]
    where: {dtype: [int64, uint64, uint32]}
    symptom: [{operands: huge}, {expected: huge}]
    recorded:
      integer-power-and-shift/pow/int64/feature-map: [4519, 9.218e+18]
      integer-power-and-shift/pow/uint32/feature-map: [3631, 2.147e+09]
      integer-power-and-shift/pow/uint32/flat: [621, 2.147e+09]
      integer-power-and-shift/pow/uint32/rank-5: [150, 2.147e+09]
      integer-power-and-shift/pow/uint32/rank-6: [219, 2.147e+09]
      integer-power-and-shift/pow/uint64/feature-map: [4605, 1.845e+19]

  - id: integers-through-float32
    cause: >-
      Interpolate, Divide, Mod, FloorMod and Power compute int32 in float32, which holds 24 bits:
      nearest turns 16777217 into 16777216.
    versions: *version
    cases: [exact-copy/nearest-floor/int32/nchw, integer-division/div/int32/nchw]
    where:
      - {dtype: int32, op: resize}
      - {dtype: int32, operation: [div, floor_div, mod, fmod, pow]}
    symptom:
      - {expected: huge, max_relative_error: 2.4e-7}
      - {operands: huge, max_relative_error: 2.4e-7}
      - {expected: limit, actual: huge, max_share_out: 0.15} # An overshoot saturates to 2^31 - 128.
    recorded:
      integer-power-and-shift/pow/int16/feature-map: [1884, 3.277e+04]
      integer-power-and-shift/pow/int16/flat: [328, 3.277e+04]
      integer-power-and-shift/pow/int16/nchw: [53, 3.272e+04]
      integer-power-and-shift/pow/int16/nhwc: [59, 3.235e+04]
      integer-power-and-shift/pow/int16/rank-5: [65, 3.218e+04]
      integer-power-and-shift/pow/int16/rank-6: [106, 3.277e+04]
      integer-power-and-shift/pow/int32/feature-map: [3517, 4.295e+09]
      integer-power-and-shift/pow/int32/flat: [571, 4.279e+09]
      integer-power-and-shift/pow/int32/nchw: [113, 4.256e+09]
      integer-power-and-shift/pow/int32/nhwc: [120, 4.184e+09]
      integer-power-and-shift/pow/int32/rank-5: [124, 4.256e+09]
      integer-power-and-shift/pow/int32/rank-6: [202, 4.244e+09]
      integer-power-and-shift/pow/uint16/feature-map: [2177, 6.553e+04]
      integer-power-and-shift/pow/uint16/flat: [367, 6.547e+04]
      integer-power-and-shift/pow/uint16/nchw: [67, 6.526e+04]
      integer-power-and-shift/pow/uint16/nhwc: [70, 6.453e+04]
      integer-power-and-shift/pow/uint16/rank-5: [86, 6.49e+04]
      integer-power-and-shift/pow/uint16/rank-6: [138, 6.444e+04]

  # Eltwise
  - id: eight-bit-saturates
    cause: 8-bit results saturate, while wider integers wrap. 250 + 10 gives 255.
    versions: *version
    cases: [uint8-sum-wraps, all-pairs/sum/int8]
    where: {op: eltwise, dtype: [int8, uint8]}
    symptom: {behaves_as: {overflow: saturate}}

  - id: large-uint8-results-become-zero
    cause: Without AVX-512, a uint8 result saturates to 255 only below 32768. Larger ones give 0.
    versions: *version
    cpu_dependent: true
    cases: [all-pairs/prod/uint8]
    where: {dtype: uint8, operation: prod}
    symptom: {actual: limit}

  - id: eight-bit-powers-wrap-to-a-limit
    cause: An 8-bit power saturates, but one that is too large for int32 gives the lowest value, not the highest.
    versions: *version
    cases: [all-pairs-growth/pow-int8/wrap, all-pairs-growth/pow-uint8/wrap]
    where: {dtype: [int8, uint8], operation: pow}
    symptom: {actual: limit}

  - id: int8-subtract-negates-first
    cause: Subtract adds the negated operand, and -(-128) saturates to 127. So -128 - -128 gives -1; overflow saturates too.
    versions: *version
    recorded:
      all-pairs/sub/int8: [16512, 255]
      broadcast-integers/square-row/sub/int8: [8, 249]
      channel-count/nchw/c65/sub-int8: [345, 255]
      channel-count/nhwc/c32/sub-int8: [141, 255]
      integer-arithmetic/sub/int8/feature-map: [1547, 255]
      integer-arithmetic/sub/int8/flat: [251, 255]
      integer-arithmetic/sub/int8/nchw: [52, 255]
      integer-arithmetic/sub/int8/nhwc: [52, 255]
      "length/sub-int8/shape:257": [62, 255]
      more-integer-landmarks/sub/int8: [72, 255]
      "more-lengths/sub-int8/shape:1023": [285, 255]
      "more-lengths/sub-int8/shape:1024": [249, 255]
      "more-lengths/sub-int8/shape:16383": [4203, 255]
      "more-lengths/sub-int8/shape:16385": [4108, 255]
      "more-lengths/sub-int8/shape:2047": [502, 255]
      "more-lengths/sub-int8/shape:2049": [512, 255]
      "more-lengths/sub-int8/shape:256": [62, 255]
      "more-lengths/sub-int8/shape:32767": [8137, 255]
      "more-lengths/sub-int8/shape:32769": [8321, 255]
      "more-lengths/sub-int8/shape:4095": [1015, 255]
      "more-lengths/sub-int8/shape:4096": [1048, 255]
      "more-lengths/sub-int8/shape:4097": [1023, 255]
      "more-lengths/sub-int8/shape:513": [140, 255]
      "more-lengths/sub-int8/shape:95": [23, 255]

  - id: eight-bit-squared-difference
    cause: SquaredDifference of 8-bit operands gives 0 or an operand, even where the square fits. (2 - 8)^2 gives 0.
    versions: *version
    cases: [all-pairs/squared_diff/int8, all-pairs/squared_diff/uint8]
    where: {dtype: [int8, uint8], operation: squared_diff}
    symptom: {actual: [zero, operand]}
    recorded:
      activation/squared_diff/clamp-negative/int8: [54, 5]
      activation/squared_diff/clamp/int8: [95, 2]

  - id: folded-int8-division-rounds
    cause: When both operands are constants, an 8-bit quotient is rounded to nearest, so 7 / 2 gives 4.
    versions: *version
    cases: [constant/div/both/int8]
    where: {dtype: [int8, uint8], operation: div, constant: true}
    symptom: {behaves_as: {operation: round_div}}

  - id: min-max-drop-nan
    cause: Minimum and Maximum return the second operand when the first is NaN.
    versions: *version
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max]}
    symptom: {expected: nan, actual: [operand, zero]} # zero: a subnormal bfloat16 operand, flushed

  - id: nan-is-greater
    cause: With AVX-512, Greater and GreaterEqual are true when an operand is NaN.
    versions: *version
    cpu_dependent: true
    cases: [special-predicates/greater/float32]
    where: {operation: [greater, greater_equal]}
    symptom: {operands: nan, actual: positive}

  - id: float64-greater
    cause: As float64-is-clamped, and with AVX-512 as nan-is-greater too.
    versions: *version
    cases: [special-predicates/greater/float64, special-predicates/greater_equal/float64]
    symptom: {max_out: 42}

  - id: division-by-reciprocal
    cause: Divide becomes a product with the reciprocal, which overflows for a subnormal divisor.
    versions: *version
    cases: [special-pairs/div/float32]
    where: {operation: div, dtype: [float32, bfloat16]}
    symptom: {operands: tiny, actual: [inf, nan]}

  - id: remainder-is-rounded
    cause: Mod and FloorMod compute a - trunc(a / b) * b, and round the product. The remainder itself is exact in float32.
    versions: *version
    cases: [float-arithmetic/fmod/float32/nchw, broadcast/row/mod/float32]
    where: {operation: [mod, fmod], dtype: float32, id: {not: [special-*, wide-exponents/*]}}
    symptom: {max_relative_error: 1.2e-7}

  - id: remainder-through-the-quotient
    cause: >-
      a - trunc(a / b) * b is NaN for an infinite divisor, and loses the remainder once the quotient has
      more than 24 bits.
    versions: *version
    cases: [wide-exponents/mod/bfloat16, wide-exponents/fmod/bfloat16]
    symptom: {max_relative_error: 0.0079, max_share_out: 0.4}
    recorded:
      special-broadcast/fmod/per-channel/bfloat16: [80, .inf]
      special-broadcast/fmod/per-channel/float16: [52, .inf]
      special-broadcast/fmod/per-channel/float32: [80, .inf]
      special-broadcast/fmod/scalar-first/bfloat16: [53, .inf]
      special-broadcast/fmod/scalar-first/float16: [39, .inf]
      special-broadcast/fmod/scalar-first/float32: [53, .inf]
      special-broadcast/fmod/scalar-second/bfloat16: [53, .inf]
      special-broadcast/fmod/scalar-second/float16: [39, .inf]
      special-broadcast/fmod/scalar-second/float32: [53, .inf]
      special-broadcast/mod/per-channel/bfloat16: [82, .inf]
      special-broadcast/mod/per-channel/float16: [54, .inf]
      special-broadcast/mod/per-channel/float32: [86, .inf]
      special-broadcast/mod/scalar-first/bfloat16: [54, .inf]
      special-broadcast/mod/scalar-first/float16: [40, .inf]
      special-broadcast/mod/scalar-first/float32: [56, .inf]
      special-broadcast/mod/scalar-second/bfloat16: [54, .inf]
      special-broadcast/mod/scalar-second/float16: [40, .inf]
      special-broadcast/mod/scalar-second/float32: [56, .inf]
      special-pairs/fmod/bfloat16: [41, .inf]
      special-pairs/fmod/float16: [26, .inf]
      special-pairs/fmod/float32: [41, .inf]
      special-pairs/mod/bfloat16: [42, .inf]
      special-pairs/mod/float16: [27, .inf]
      special-pairs/mod/float32: [44, .inf]
      wide-exponents/fmod/float32: [252, 2.749e+11]
      wide-exponents/mod/float32: [242, 6.872e+10]

  - id: bfloat16-truncates
    cause: Without AVX-512, eltwise results are cut to bfloat16, not rounded.
    versions: *version
    cpu_dependent: true
    cases: [float-arithmetic/sum/bfloat16/nchw]
    where: {dtype: bfloat16, operation: [sum, sub, prod, div, pow, mod, squared_diff, prelu]}
    symptom: {max_relative_error: 0.0079}

  # Resize
  - id: linear-ignores-antialias
    cause: Below five axes the plugin runs mode linear as linear_onnx, which has no antialias.
    versions: *version
    routes: [linear]
    cases: [geometry/linear-antialias/down/nchw, network/thumbnail]
    where: {mode: linear, antialias: true, rank: {max: 4}}
    symptom: {behaves_as: {antialias: false, border: replicate}}

  - id: float64-linear-ignores-antialias
    cause: Both linear-ignores-antialias and float64-is-float32.
    versions: *version
    routes: [linear]
    cases: [type/linear-antialias/float64/down]
    where: {mode: linear, antialias: true, rank: {max: 4}, dtype: float64}
    symptom: {behaves_as: {antialias: false, border: replicate, tolerance: {atol: 1.0e-5}}}

  - id: antialias-narrows-when-enlarging
    cause: >-
      With five axes, antialias scales the triangle on enlarged axes too, which narrows it:
      0 10 20 30 doubled gives 0 0 10 10 20 20 30 30.
    versions: *version
    routes: [linear]
    recorded:
      rank/linear-antialias/volume-same-depth/nchw: [684, 0.8192]
      rank/linear-antialias/volume-same-depth/nhwc: [684, 0.7587]
      rank/linear-antialias/volume-scaled/nchw: [204, 0.6037]
      rank/linear-antialias/volume-scaled/nhwc: [204, 0.5006]
      rank/linear-antialias/volume/nchw: [624, 0.6605]
      rank/linear-antialias/volume/nhwc: [624, 0.6997]

  - id: volume-linear-truncates
    cause: With five axes, mode linear casts its result to an 8-bit type, where the other modes round.
    versions: *version
    routes: [linear]
    cases: [volume-types/linear/uint8]
    where: {dtype: [uint8, int8], rank: 5}
    symptom: {precision: {output_rounding: toward_zero}}

  - id: pillow-ignores-cube-coeff
    cause: bicubic_pillow always uses -0.5, although the specification says that it reads cube_coeff.
    versions: *version
    routes: [bicubic_pillow]
    cases: ["filter-attributes/cubic/half_pixel/exclude/antialias:true/sized"]
    where: {mode: cubic}
    symptom: {behaves_as: {cubic_a: -0.5}}

  - id: same-length-is-a-copy
    cause: Interpolate is removed when no length changes, even if the scale is not 1.
    versions: *version
    cases: [scale-keeps-length]
    where: {op: resize, resized: same}
    symptom: {behaves_as: {scale_from: lengths}}

  - id: unchanged-axis-is-copied
    cause: Interpolate ignores the scale of an axis whose length does not change, while it resizes the other.
    versions: *version
    recorded:
      "scale-grid/cubic-asymmetric/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw": [36, 0.841]
      "scale-grid/cubic-asymmetric/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nhwc": [36, 0.7667]
      "scale-grid/cubic-asymmetric/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw": [208, 1.322]
      "scale-grid/cubic-asymmetric/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nhwc": [208, 1.362]
      "scale-grid/cubic-asymmetric/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nchw": [384, 0.5942]
      "scale-grid/cubic-asymmetric/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nhwc": [384, 0.6663]
      "scale-grid/cubic/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw": [42, 1.035]
      "scale-grid/cubic/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nhwc": [42, 0.8532]
      "scale-grid/cubic/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw": [234, 1.646]
      "scale-grid/cubic/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nhwc": [234, 1.203]
      "scale-grid/cubic/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nchw": [432, 0.8438]
      "scale-grid/cubic/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nhwc": [432, 0.701]
      "scale-grid/linear-antialias/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw": [42, 0.8376]
      "scale-grid/linear-antialias/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nhwc": [42, 0.8244]
      "scale-grid/linear-antialias/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw": [234, 1.237]
      "scale-grid/linear-antialias/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nhwc": [234, 1]
      "scale-grid/linear-antialias/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nchw": [384, 0.5186]
      "scale-grid/linear-antialias/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nhwc": [384, 0.623]
      "scale-grid/linear-asymmetric/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw": [36, 0.6597]
      "scale-grid/linear-asymmetric/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nhwc": [36, 0.5732]
      "scale-grid/linear-asymmetric/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw": [208, 1.044]
      "scale-grid/linear-asymmetric/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nhwc": [208, 1.093]
      "scale-grid/linear-asymmetric/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nchw": [384, 0.5261]
      "scale-grid/linear-asymmetric/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nhwc": [384, 0.5778]
      "scale-grid/linear/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw": [36, 0.5733]
      "scale-grid/linear/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nhwc": [36, 0.6261]
      "scale-grid/linear/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw": [208, 0.8721]
      "scale-grid/linear/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nhwc": [208, 1.233]
      "scale-grid/linear/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nchw": [384, 0.6507]
      "scale-grid/linear/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nhwc": [384, 0.6369]
      "scale-grid/nearest-centre/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw": [6, 1.753]
      "scale-grid/nearest-centre/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nhwc": [6, 1.013]
      "scale-grid/nearest-centre/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw": [78, 1.728]
      "scale-grid/nearest-centre/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nhwc": [78, 1.905]
      "scale-grid/nearest-floor/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw": [36, 1.607]
      "scale-grid/nearest-floor/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nhwc": [36, 1.662]
      "scale-grid/nearest-floor/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw": [208, 1.974]
      "scale-grid/nearest-floor/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nhwc": [208, 1.873]
      "scale-grid/nearest-floor/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nchw": [384, 1.957]
      "scale-grid/nearest-floor/shape:2x1x23x9/scale:1.05x1.05/scale_from:none/nhwc": [384, 1.913]
      "scale-grid/nearest-onnx/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw": [6, 1.689]
      "scale-grid/nearest-onnx/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nhwc": [6, 1.75]
      "scale-grid/nearest-onnx/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nchw": [78, 1.63]
      "scale-grid/nearest-onnx/shape:2x1x23x9/scale:0.6x1.1/scale_from:none/nhwc": [78, 1.687]

  - id: stale-scale
    cause: A request keeps its tables while the shapes stay the same, so a new scale that gives the same lengths is ignored.
    versions: *version
    recorded:
      reused-instance/cubic/other-scale-same-length/nchw: [140, 0.5081]
      reused-instance/cubic/other-scale-same-length/nhwc: [140, 0.5251]
      reused-instance/linear/other-scale-same-length/nchw: [138, 0.472]
      reused-instance/linear/other-scale-same-length/nhwc: [138, 0.2757]

  - id: nearest-flushes-bfloat16
    cause: With AVX-512, nearest converts bfloat16 to float32 and back, which turns a subnormal into 0.
    versions: *version
    cpu_dependent: true
    cases: [exact-copy/nearest-floor/bfloat16/nchw]
    where: {mode: nearest, dtype: bfloat16}
    symptom: {actual: zero, max_error: 1.2e-38}

  # Prior-box
  - id: ratios-first-does-not-compile
    cause: The plugin has only PriorBox-1, which cannot put the large square last. Constant shapes avoid the plugin's kernel.
    versions: *version
    routes: [prior_box]
    cases: ["sizes-and-ratios/min-max/aspect_ratio:2/flip:true/ratios_first/plain"]
    where: {order: ratios_first}
    symptom: {verdict: error, message: Unexpected op type in PriorBox shape inference factory}

  - id: odd-dense-sizes
    cause: The plugin's kernel halves an odd fixed_size exactly, and constant folding rounds down, so they differ by half a pixel.
    versions: *version
    routes: [prior_box]
    recorded:
      dense/uneven/fixed/automatic/clipped: [228, 0.005556]
      dense/uneven/fixed/automatic/plain: [228, 0.005556]
      dense/uneven/fixed/given/clipped: [224, 0.005556]
      dense/uneven/fixed/given/plain: [224, 0.005556]
      dense/uneven/listed/automatic/clipped: [1084, 0.005556]
      dense/uneven/listed/automatic/plain: [1084, 0.005556]
      dense/uneven/listed/given/clipped: [1076, 0.005556]
      dense/uneven/listed/given/plain: [1076, 0.005556]
      dense/uneven/square/automatic/clipped: [208, 0.005556]
      dense/uneven/square/automatic/plain: [208, 0.005556]
      dense/uneven/square/given/clipped: [214, 0.005556]
      dense/uneven/square/given/plain: [214, 0.005556]

  - id: fixed-ratios-overrun
    cause: >-
      The output has room for one of the fixed ratios in the first box of each grid, but all are written,
      past the end of the buffer.
    versions: *version
    cases: [dense/single/two-fixed/given/plain]
    where: {fixed_ratio: {count: {min: 2}}}
    symptom:
      - {violation: shape}
      - {verdict: crash, message: "killed by SIG"}

  - id: unchanged-axis-is-not-shifted
    cause: Interpolate copies an axis that keeps its length, although tf_half_pixel_for_nn moves its samples.
    versions: *version
    cases: [one-axis-keeps-length/linear/shifted, one-axis-keeps-length/cubic/shifted]
    symptom: {behaves_as: {axes: [3], size: [7]}}

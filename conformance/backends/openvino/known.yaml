format: 1
divergences:
  # Types that the CPU plugin narrows without a word.
  - id: float64-is-float32
    kind: difference
    title: The CPU plugin computes float64 in float32
    cause: >-
      The plugin converts float64 tensors to float32, computes, and converts back. The conversion clamps to the finite
      range, infinities too, so inf - inf gives 0.
    source: >-
      The page of the CPU device lists the types that it computes in, and float64 is not one:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/openvino-workflow/running-inference/inference-devices-and-modes/cpu-device.rst
    upstream: https://github.com/openvinotoolkit/openvino/issues/37968
    versions: &version ">=2026.5"
    cases:
      - float-arithmetic/sum/float64/nchw
      - type/linear/float64/up
      - special-pairs/sum/float64
      - exact-copy/nearest-floor/float64/nchw
    where: {dtype: float64}
    symptom:
      - {precision: {intermediate: float32}}
      - {computed_in: float32}
      - {model: clamped_to_float32}
      # The same, together with another difference.
      - {computed_in: float32, model: [nan_dropped, division_by_reciprocal]}
    recorded:
      special-triples/prod/float64: 1263-59c0c1b455+6887.6061+4878.1772
      special-triples/sum/float64: 866-11443eb964+5098.3834-83.6179

  - id: wide-integers-are-int32
    kind: difference
    title: The CPU plugin computes 64-bit and unsigned 32-bit integers in int32
    cause: >-
      The plugin keeps the low 32 bits of int64, uint64 and uint32 tensors and reads them as signed, and clamps a
      constant to int32: 2^40 + 5 plus 1 gives 6, and 7 is not less than 2^32 - 1.
    source: >-
      The page of the CPU device lists int32 as the only plain integer type that it computes in:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/openvino-workflow/running-inference/inference-devices-and-modes/cpu-device.rst
    upstream: https://github.com/openvinotoolkit/openvino/issues/37766
    versions: *version
    cases:
      - integer-arithmetic/sum/int64/nchw
      - integer-landmarks/less/uint32
      - type/linear/int64/up
      - constant-keeps-its-bits/prod/int64
      - constant-keeps-its-bits/max/int64
      - constant-keeps-its-bits/sum/int64
      - shift-counts/shift_left/uint64
      - shift-counts/shift_right/int64
      - shift-counts/shift_right/uint64
    where: {dtype: [int64, uint64, uint32]}
    symptom:
      - {computed_in: int32}
      - {model: narrowed_to_int32}
      # The same, together with integers-through-float32.
      - {computed_in: int32, model: [through_float32, resampled_in_float32, activated_in_float32]}
    recorded:
      activation-limits/int64: 157-78e5064bba

  - id: integers-through-float32
    kind: bug
    title: int32 Divide, Mod, FloorMod, Power, Relu and Interpolate lose the bits past the 24th
    cause: >-
      Interpolate, Divide, Mod, FloorMod, Power and Relu compute int32 in float32, which holds 24 bits: nearest turns
      16777217 into 16777216.
    source: >-
      The page of the CPU device lists int32 among the types that it computes in, and these results fit int32:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/openvino-workflow/running-inference/inference-devices-and-modes/cpu-device.rst
    upstream: https://github.com/openvinotoolkit/openvino/issues/35830
    versions: *version
    cases: [exact-copy/nearest-floor/int32/nchw, integer-division/div/int32/nchw]
    where:
      - {dtype: int32, op: resize}
      - {dtype: int32, activation: {not: null}}
      - {dtype: int32, operation: [div, floor_div, mod, fmod]}
      - {dtype: [int32, int16, uint16], operation: pow}
    symptom: {model: [through_float32, resampled_in_float32, activated_in_float32]}

  # Eltwise
  - id: eight-bit-saturates
    kind: difference
    title: 8-bit arithmetic saturates, while wider integers wrap
    cause: 8-bit results saturate, while wider integers wrap. 250 + 10 gives 255.
    source: >-
      The specifications of the arithmetic ops give a formula, and no rule for a result that does not fit. See
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/subtract-1.rst
    upstream:
      - https://github.com/openvinotoolkit/openvino/issues/35798
      - https://github.com/openvinotoolkit/openvino/issues/35647
    versions: *version
    cases: [uint8-sum-wraps, all-pairs/sum/int8]
    where: {op: eltwise, dtype: [int8, uint8]}
    symptom: {behaves_as: {overflow: saturate}}

  - id: large-uint8-results-become-zero
    kind: difference
    title: Without AVX-512, a uint8 result of 32,768 or more becomes 0
    cause: >-
      Without AVX-512, a uint8 result saturates to 255 only below 32768. Larger ones give 0. With AVX-512 this happens
      to some elements of a SquaredDifference of dynamic shapes.
    source: >-
      The specifications of the arithmetic ops give a formula, and no rule for a result that does not fit. See
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/subtract-1.rst
    versions: *version
    cpu_dependent: true
    cases: [all-pairs/prod/uint8]
    where: {dtype: uint8, operation: [prod, squared_diff]}
    symptom: {behaves_as: {overflow: saturate}, model: packed_as_int16}

  - id: eight-bit-powers-wrap-to-a-limit
    kind: difference
    title: An 8-bit power that is too large for int32 gives the least value
    cause: An 8-bit power saturates, but one that is too large for int32 gives the lowest value, not the highest.
    source: >-
      Power-1 has no rule for a result that does not fit:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/power-1.rst
    versions: *version
    cases: [all-pairs-growth/pow-int8/wrap, all-pairs-growth/pow-uint8/wrap]
    where: {dtype: [int8, uint8], operation: pow}
    symptom:
      - {behaves_as: {overflow: saturate}, model: through_float32}
      # The same, together with large-uint8-results-become-zero.
      - {behaves_as: {overflow: saturate}, model: [through_float32, packed_as_int16]}

  - id: fused-activation-precedes-wrapping
    kind: difference
    title: A fused activation sees a 16-bit result before it wraps
    cause: >-
      The plugin fuses 16-bit arithmetic with its activation in int32, so the activation acts on a result that has not
      wrapped.
    source: >-
      The specifications of the arithmetic ops give a formula, and no rule for a result that does not fit. See
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/subtract-1.rst
    versions: *version
    cases: [overflow-before-activation]
    where: {dtype: [int16, uint16], activation: {not: null}}
    symptom: {model: activated_before_wrapping}

  - id: int8-subtract-negates-first
    kind: bug
    title: int8 Subtract is off by one when the second operand is -128
    cause: Subtract adds the negated operand, and -(-128) saturates to 127. So -128 - -128 gives -1; overflow saturates too.
    source: >-
      Subtract-1 is a - b for any numeric type, and these differences fit int8:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/subtract-1.rst
    versions: *version
    cases: [all-pairs/sub/int8]
    where: {dtype: int8, operation: sub}
    symptom: {behaves_as: {overflow: saturate}, model: negates_first}

  - id: eight-bit-squared-difference
    kind: bug
    title: SquaredDifference of 8-bit tensors returns an operand or 0
    cause: SquaredDifference of 8-bit operands gives the first negative one, or else 0. (2 - 8)^2 gives 0.
    source: >-
      SquaredDifference-1 is (a - b)^2 for any numeric type:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/squared-difference-1.rst
    versions: *version
    cases: [all-pairs/squared_diff/int8, all-pairs/squared_diff/uint8]
    where: {dtype: [int8, uint8], operation: squared_diff}
    symptom: {model: negative_operand_or_zero}

  - id: eight-bit-division-rounds
    kind: bug
    title: Divide of 8-bit tensors rounds to nearest if the shapes are dynamic or both operands are constants
    cause: With dynamic shapes, or two constant operands, an 8-bit quotient is rounded to nearest, so 7 / 2 gives 4.
    source: >-
      Divide-1 divides integers with or without flooring, and neither makes 7 / 2 equal 4. The same op on parameters
      of static shapes gives 3:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/divide-1.rst
    versions: *version
    cases: [constant/div/both/int8, quotient-on-a-reused-instance]
    where:
      - {dtype: [int8, uint8], operation: [div, floor_div], constant: true}
      - {dtype: [int8, uint8], operation: [div, floor_div], before: true}
    symptom: {behaves_as: {operation: round_div}}

  - id: min-max-drop-nan
    kind: difference
    title: Minimum and Maximum lose a NaN in the first operand
    cause: Minimum and Maximum return the second operand when the first is NaN.
    source: >-
      Maximum-1 is defined as max(a, b), with no rule for NaN:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/maximum-1.rst
    upstream: https://github.com/openvinotoolkit/openvino/issues/35839
    versions: *version
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max]}
    symptom: {model: nan_dropped}

  - id: nan-is-greater
    kind: bug
    title: Greater and GreaterEqual are true for NaN on a CPU with AVX-512
    cause: With AVX-512, Greater and GreaterEqual are true when an operand is NaN.
    source: >-
      Greater-1 is a > b, which is false for NaN by IEEE 754, as it is on other CPUs:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/comparison/greater-1.rst
    upstream: https://github.com/openvinotoolkit/openvino/issues/35927
    versions: *version
    cpu_dependent: true
    cases: [special-predicates/greater/float32]
    where: {operation: [greater, greater_equal]}
    symptom:
      - {model: nan_comparison_inverted}
      # The same, together with float64-is-float32.
      - {computed_in: float32, model: nan_comparison_inverted}

  - id: constant-subnormals-are-flushed
    kind: difference
    title: A subnormal is 0 in a constant, but not in a parameter
    cause: >-
      The plugin flushes the subnormals of a constant and keeps those of a parameter, so two equal subnormals compare
      as unequal.
    source: >-
      The comparison ops say nothing of subnormals. See
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/comparison/greater-1.rst
    versions: *version
    cpu_dependent: true
    cases: [subnormal-against-a-constant]
    where: {dtype: float32, output_dtype: bool, constant: true}
    symptom: {model: constant_subnormals_flushed}

  - id: division-by-reciprocal
    kind: difference
    title: Divide overflows for a subnormal divisor
    cause: Divide becomes a product with the reciprocal, which overflows for a subnormal divisor.
    source: >-
      Divide-1 states no accuracy, and says nothing of subnormals:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/divide-1.rst
    versions: *version
    cases: [special-pairs/div/float32]
    where: {operation: [div, floor_div], dtype: [float32, bfloat16]}
    symptom: {model: division_by_reciprocal}

  - id: remainder-is-rounded
    kind: difference
    title: Mod and FloorMod of floats are not exact
    cause: Mod and FloorMod compute a - trunc(a / b) * b, and round the product. The remainder itself is exact in float32.
    source: >-
      Mod-1 defines the remainder by trunc(a / b) * b, and states no accuracy:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/mod-1.rst
    versions: *version
    cases: [float-arithmetic/fmod/float32/nchw, broadcast/row/mod/float32, float-arithmetic/mod/float64/nchw]
    where: {operation: [mod, fmod], dtype: [float32, float64]}
    symptom:
      - {model: remainder_product_rounded}
      # The same, together with float64-is-float32.
      - {computed_in: float32, model: remainder_product_rounded}

  - id: remainder-through-the-quotient
    kind: bug
    title: Mod and FloorMod of floats lose the remainder of a large quotient, and give NaN for an infinite divisor
    cause: >-
      Mod and FloorMod compute a - trunc(a / b) * b. That is NaN for an infinite divisor, and wrong by a whole divisor
      or more once the quotient is rounded to another integer.
    source: >-
      Mod-1 promises the behaviour of C, and a result with the sign of the dividend:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/mod-1.rst
    versions: *version
    cases: [wide-exponents/mod/bfloat16, wide-exponents/fmod/bfloat16]
    where: {operation: [mod, fmod]}
    symptom:
      - {model: remainder_through_quotient}
      # The same, together with bfloat16-rounds-only-from-odd or float64-is-float32.
      - {model: [remainder_through_quotient, result_truncated]}
      - {computed_in: float32, model: remainder_through_quotient}

  - id: bfloat16-rounds-only-from-odd
    kind: bug
    title: Without AVX-512, conversion to bfloat16 truncates whenever the kept bits are even
    cause: >-
      Without AVX-512, a bfloat16 result is rounded to nearest only if its kept bits are odd, and is truncated
      otherwise. Results are a quarter of a step too small on average.
    source: >-
      The conversion in openvino/core/type/bfloat16.hpp is named round_to_nearest_even, and CPUs with AVX-512 do round
      so.
    versions: *version
    cpu_dependent: true
    cases: [float-arithmetic/sum/bfloat16/nchw]
    where:
      - {dtype: bfloat16, operation: [sum, sub, prod, div, pow, mod, squared_diff, prelu]}
      - {dtype: bfloat16, op: resize}
    symptom:
      - {model: rounded_up_only_from_odd}
      - {model: resampled_and_rounded_up_only_from_odd}

  # Resize
  - id: linear-ignores-antialias
    kind: bug
    title: Interpolate in mode linear ignores antialias
    cause: Below five axes the plugin runs mode linear as linear_onnx, which has no antialias.
    source: >-
      Interpolate-11 says that the attribute antialias turns anti-aliasing on, and exempts only the Pillow modes:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-11.rst
    versions: *version
    routes: [linear]
    cases: [geometry/linear-antialias/down/nchw, type/linear-antialias/float64/down, type/linear-antialias/int64/down]
    where: {mode: linear, antialias: true, rank: {max: 4}}
    symptom:
      - {behaves_as: {antialias: false, border: replicate}}
      # The same, together with each other fault that such a resize can meet.
      - {behaves_as: {antialias: false, border: replicate}, model: unchanged_axes_copied}
      - {behaves_as: {antialias: false, border: replicate}, precision: {intermediate: float32}}
      - {behaves_as: {antialias: false, border: replicate}, computed_in: int32}
      - {behaves_as: {antialias: false, border: replicate}, model: resampled_and_rounded_up_only_from_odd}

  - id: antialias-narrows-when-enlarging
    kind: bug
    title: Interpolate with antialias enlarges a volume in steps, not linearly
    cause: >-
      With five axes, antialias scales the triangle even if no axis shrinks, which narrows it: 0 10 20 30 doubled
      gives 0 0 10 10 20 20 30 30.
    source: >-
      The code in Interpolate-4's specification turns antialias off where no axis shrinks, which leaves plain linear
      interpolation:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-4.rst
    versions: *version
    routes: [linear]
    cases: [rank/linear-antialias/volume-same-depth/nchw]
    where: {rank: 5, resized: [up, same]}
    symptom: {model: triangle_narrowed}

  - id: antialias-narrows-beside-a-shrinking-axis
    kind: difference
    title: Interpolate with antialias narrows its filter on a growing axis while another shrinks
    cause: >-
      With five axes, of which one shrinks, antialias scales the triangle on the growing axes too. Those are enlarged
      in steps, with zeros where no tap reaches.
    source: >-
      The code in Interpolate-4's specification scales the filter on every axis once any axis shrinks:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-4.rst
    versions: *version
    routes: [linear]
    cases: [rank/linear-antialias/volume/nchw, rank/linear-antialias/volume-scaled/nhwc]
    where: {rank: 5, resized: [both, down]}
    symptom: {model: triangle_narrowed}

  - id: eight-bit-volume-is-cast
    kind: difference
    title: Interpolate of an 8-bit volume truncates, and wraps an overshoot
    cause: >-
      With five axes, modes linear and cubic cast their result to an 8-bit type, so it is truncated and an overshoot
      wraps. Images are rounded and saturated.
    source: >-
      Interpolate-11 has no rule for rounding or saturating to an integer type:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-11.rst
    versions: *version
    routes: [linear, cubic]
    cases: [volume-types/linear/uint8]
    where: {dtype: [uint8, int8], rank: 5}
    symptom:
      - {precision: {output_rounding: toward_zero}}
      - {precision: {output_rounding: toward_zero}, model: overshoot_wraps}

  - id: pillow-ignores-cube-coeff
    kind: bug
    title: Interpolate in mode bicubic_pillow ignores cube_coeff
    cause: bicubic_pillow always uses -0.5, although the specification says that it reads cube_coeff.
    source: >-
      Interpolate-11 says that bicubic_pillow uses cube_coeff, and that it must be set to -0.5 to match Pillow:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-11.rst
    versions: *version
    routes: [bicubic_pillow]
    cases: ["filter-attributes/cubic/half_pixel/exclude/antialias:true/sized"]
    where: {mode: cubic}
    symptom:
      - {behaves_as: {cubic_a: -0.5}}
      # The same, together with float64-is-float32.
      - {behaves_as: {cubic_a: -0.5}, precision: {intermediate: float32}}

  - id: pillow-axes-in-reverse
    kind: bug
    title: The Pillow modes of Interpolate leave most of the output unwritten for axes [2, 1]
    cause: >-
      The Pillow modes know a channels-last image only by the axes [1, 2]. Given [2, 1], they resample one column for
      each image of the batch, and leave the rest unwritten.
    source: >-
      Interpolate-11 takes its axes in any order, and names 1 and 2 for a channels-last image:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-11.rst
    versions: *version
    routes: ["*_pillow"]
    cases: [packed-axes-in-reverse]
    where: {axes: [[3, 2], [2, 1]]}
    symptom:
      - {model: columns_taken_for_batch}
      # The same, together with pillow-ignores-cube-coeff.
      - {behaves_as: {cubic_a: -0.5}, model: columns_taken_for_batch}

  - id: cubic-writes-one-slice
    kind: bug
    title: Cubic Interpolate of the first of three axes and another returns uninitialised memory
    cause: >-
      When a cubic of a tensor with three axes is given the first axis and another, it does not resample the first.
      Index 0 comes from index 0 of the input, and the rest of the output is not written. Given the last three of four
      axes, it does the same to the third.
    source: >-
      Interpolate-11 takes any list of axes, such as [0, 4], and limits them only for linear_onnx and the Pillow modes:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-11.rst
    versions: *version
    cases: [cubic-on-the-first-of-three-axes]
    where: [{mode: cubic, rank: 3, axes: 0}, {mode: cubic, rank: 4, axes: {count: 3}}]
    symptom:
      - {model: first_slice_only}
      - {model: first_column_only}
      # The same, together with float64-is-float32 or wide-integers-are-int32.
      - {model: first_slice_only, precision: {intermediate: float32}}
      - {model: first_slice_only, computed_in: int32}

  - id: cubic-spreads-nan-along-another-axis
    kind: difference
    title: Cubic Interpolate of one axis spreads NaN and infinity along an axis that it does not resize
    cause: >-
      The kernel always filters two axes, the second at a scale of 1. A weight of 0 times a NaN or an infinity is NaN,
      so one such value spoils four rows.
    source: >-
      Interpolate-11 speaks of independent slices, and of leaving the other dimensions unmodified. It has no rule for NaN,
      or for a tap of weight 0:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-11.rst
    versions: *version
    cases: [nan-stays-in-its-row]
    where: {mode: cubic, rank: [2, 4], axes: {count: 1}}
    symptom:
      - {model: nan_crosses_rows}
      # The same, together with float64-is-float32.
      - {model: nan_crosses_rows, computed_in: float32}

  - id: stale-scale
    kind: bug
    title: Interpolate keeps the scale of an earlier inference when the shapes stay the same
    cause: A request keeps its tables while the shapes stay the same, so a new scale that gives the same lengths is ignored.
    source: >-
      Interpolate-11 has no state, so its output depends on its inputs alone. A new request gives another result:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-11.rst
    versions: *version
    recorded:
      reused-instance/cubic/other-scale-same-length/nchw: 140-7f8e387028-5.8588+4.8628
      reused-instance/cubic/other-scale-same-length/nhwc: 140-7f8e387028-0.5691+9.3633
      reused-instance/linear/other-scale-same-length/nchw: 138-ead0a48866-13.0781+21.4597
      reused-instance/linear/other-scale-same-length/nhwc: 138-ead0a48866+3.3869+23.1233

  - id: nearest-flushes-bfloat16
    kind: difference
    title: Nearest Interpolate turns a subnormal bfloat16 into 0
    cause: With AVX-512, nearest converts bfloat16 to float32 and back, which turns a subnormal into 0.
    source: >-
      Interpolate-11 says nothing of subnormals:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-11.rst
    versions: *version
    cpu_dependent: true
    recorded:
      chip-float-values/nearest-floor/landmarks/bfloat16/nchw: 137-c75d67de53
      chip-float-values/nearest-floor/landmarks/bfloat16/nhwc: 137-c75d67de53
      exact-copy/nearest-centre/bfloat16/nchw: 4-38fbaae755
      exact-copy/nearest-centre/bfloat16/nhwc: 4-38fbaae755
      exact-copy/nearest-floor/bfloat16/nchw: 4-38fbaae755
      exact-copy/nearest-floor/bfloat16/nhwc: 4-38fbaae755

  # Prior-box
  - id: ratios-first-does-not-compile
    kind: bug
    title: PriorBox-8 with min_max_aspect_ratios_order=false fails an internal check in compile_model
    cause: The plugin has only PriorBox-1, which cannot put the large square last. Constant shapes avoid the plugin's kernel.
    source: >-
      PriorBox-8 defines that order, and the same op compiles with constant shapes. The check that fails is an
      internal one, on the op's type:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/detection/prior-box-8.rst
    versions: *version
    routes: [prior_box]
    cases: ["sizes-and-ratios/min-max/aspect_ratio:2/flip:true/ratios_first/plain"]
    where: {order: ratios_first}
    symptom:
      verdict: error
      exact_message: >-
        RuntimeError: Exception from src/inference/src/cpp/core.cpp:<number>: Exception from
        src/inference/src/dev/plugin.cpp:<number>: Check 'priorBox' failed at
        src/plugins/intel_cpu/src/shape_inference/custom/priorbox.cpp:<number>: Unexpected op type in PriorBox shape
        inference factory: PriorBox

  - id: odd-dense-sizes
    kind: difference
    title: PriorBox's kernel and its constant folding place the boxes of an odd fixed_size differently
    cause: The plugin's kernel halves an odd fixed_size exactly, and constant folding rounds down, so they differ by half a pixel.
    source: >-
      PriorBox-8 gives no formula for fixed_size and density:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/detection/prior-box-8.rst
    versions: *version
    routes: [prior_box]
    cases: [dense/uneven/fixed/automatic/clipped, dense/uneven/listed/given/plain]
    where: {fixed_size: {count: {min: 1}}}
    symptom: {model: odd_sizes_halved_exactly}

  - id: fixed-ratios-overrun
    kind: bug
    title: PriorBox with two or more fixed ratios writes past the end of its output
    cause: >-
      The output has room for one of the fixed ratios in the first box of each grid, but all are written,
      past the end of the buffer.
    source: >-
      PriorBox-8 takes a list for fixed_ratio, and a kernel may not write outside its output:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/detection/prior-box-8.rst
    versions: *version
    cases: [dense/single/two-fixed/given/plain, dense/uneven/two-fixed/automatic/clipped]
    where: {fixed_ratio: {count: {min: 2}}}
    symptom:
      - {model: room_for_one_fixed_ratio}
      - verdict: crash
        exact_message: ["killed by SIGABRT (Aborted)", "killed by SIGSEGV (Segmentation fault)"]

  - id: unchanged-axis-is-not-shifted
    kind: bug
    title: Interpolate ignores tf_half_pixel_for_nn on an axis that keeps its length
    cause: Interpolate copies an axis that keeps its length, although tf_half_pixel_for_nn moves its samples.
    source: >-
      Interpolate-11 gives the coordinate (x + 0.5) / scale for every axis in axes:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/image/interpolate-11.rst
    versions: *version
    cases: [one-axis-keeps-length/linear/shifted, one-axis-keeps-length/cubic/shifted]
    where: {coordinates: tf_half_pixel_for_nn}
    symptom: {model: unchanged_axes_copied}

format: 1
divergences:
  # Types that the CPU plugin narrows without a word.
  - id: float64-is-float32
    cause: The plugin converts float64 tensors to float32, computes, and converts back.
    versions: &version ">=2026.5,<2026.6"
    cases: [float-arithmetic/sum/float64/nchw, type/linear/float64/up]
    where: {dtype: float64}
    symptom: {precision: {intermediate: float32}}

  - id: float64-remainder-is-rounded
    cause: Both float64-is-float32 and remainder-is-rounded.
    versions: *version
    cases: [float-arithmetic/mod/float64/nchw]
    where: {operation: [mod, fmod], dtype: float64, id: {not: ["*special-*", wide-exponents/*]}}
    symptom: {computed_in: float32, model: remainder_through_quotient}

  - id: float64-is-clamped
    cause: >-
      Converting float64 to float32, the plugin clamps to the finite range, infinities too: inf - inf
      gives 0. Operands that differ only in float64 become equal.
    versions: *version
    cases: [special-pairs/sum/float64, exact-copy/nearest-floor/float64/nchw]
    where: {dtype: float64}
    symptom:
      - {computed_in: float32}
      # The same, together with a fault of float32.
      - {computed_in: float32, model: [nan_dropped, nan_comparison_inverted, division_by_reciprocal]}
      - {computed_in: float32, model: remainder_through_quotient}
    recorded:
      special-triples/prod/float64: 1263-59c0c1b455+6887.6061+4878.1772
      special-triples/sum/float64: 866-11443eb964+5098.3834-83.6179

  - id: wide-integers-are-int32
    cause: >-
      The plugin keeps the low 32 bits of int64, uint64 and uint32 tensors and reads them as signed, and clamps a
      constant to int32: 2^40 + 5 plus 1 gives 6, and 7 is not less than 2^32 - 1.
    versions: *version
    cases: [integer-arithmetic/sum/int64/nchw, integer-landmarks/less/uint32, type/linear/int64/up]
    where: {dtype: [int64, uint64, uint32]}
    symptom:
      - {computed_in: int32}
      # The same, together with integers-through-float32.
      - {computed_in: int32, model: [through_float32, resampled_in_float32]}
    recorded:
      activation-limits/int64: 157-78e5064bba
      constant-keeps-its-bits/max/int64: 9-6d23179824
      constant-keeps-its-bits/prod/int64: 9-9139258ce0
      constant-keeps-its-bits/sum/int64: 9-72e65b5b74
      python-number/past-float64: 9-4d15fb7544
      shift-counts/shift_left/int64: 574-d299333089
      shift-counts/shift_left/uint64: 571-b5fd31b533
      shift-counts/shift_right/int64: 561-15f9ebce53
      shift-counts/shift_right/uint64: 573-a3ac3a7326

  - id: integers-through-float32
    cause: >-
      Interpolate, Divide, Mod, FloorMod and Power compute int32 in float32, which holds 24 bits:
      nearest turns 16777217 into 16777216.
    versions: *version
    cases: [exact-copy/nearest-floor/int32/nchw, integer-division/div/int32/nchw]
    where:
      - {dtype: int32, op: resize}
      - {dtype: int32, operation: [div, floor_div, mod, fmod]}
      - {dtype: [int32, int16, uint16], operation: pow}
    symptom: {model: [through_float32, resampled_in_float32]}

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
    symptom: {behaves_as: {overflow: saturate}, model: packed_as_int16}

  - id: eight-bit-powers-wrap-to-a-limit
    cause: An 8-bit power saturates, but one that is too large for int32 gives the lowest value, not the highest.
    versions: *version
    cases: [all-pairs-growth/pow-int8/wrap, all-pairs-growth/pow-uint8/wrap]
    where: {dtype: [int8, uint8], operation: pow}
    symptom:
      - {behaves_as: {overflow: saturate}, model: through_float32}
      # The same, together with large-uint8-results-become-zero.
      - {behaves_as: {overflow: saturate}, model: [through_float32, packed_as_int16]}

  - id: int8-subtract-negates-first
    cause: Subtract adds the negated operand, and -(-128) saturates to 127. So -128 - -128 gives -1; overflow saturates too.
    versions: *version
    cases: [all-pairs/sub/int8]
    where: {dtype: int8, operation: sub}
    symptom: {behaves_as: {overflow: saturate}, model: negates_first}

  - id: eight-bit-squared-difference
    cause: SquaredDifference of 8-bit operands gives the first negative one, or else 0. (2 - 8)^2 gives 0.
    versions: *version
    cases: [all-pairs/squared_diff/int8, all-pairs/squared_diff/uint8]
    where: {dtype: [int8, uint8], operation: squared_diff}
    symptom: {model: negative_operand_or_zero}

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
    symptom: {model: nan_dropped}

  - id: nan-is-greater
    cause: With AVX-512, Greater and GreaterEqual are true when an operand is NaN.
    versions: *version
    cpu_dependent: true
    cases: [special-predicates/greater/float32]
    where: {operation: [greater, greater_equal]}
    symptom: {model: nan_comparison_inverted}

  - id: division-by-reciprocal
    cause: Divide becomes a product with the reciprocal, which overflows for a subnormal divisor.
    versions: *version
    cases: [special-pairs/div/float32]
    where: {operation: div, dtype: [float32, bfloat16]}
    symptom: {model: division_by_reciprocal}

  - id: remainder-is-rounded
    cause: Mod and FloorMod compute a - trunc(a / b) * b, and round the product. The remainder itself is exact in float32.
    versions: *version
    cases: [float-arithmetic/fmod/float32/nchw, broadcast/row/mod/float32]
    where: {operation: [mod, fmod], dtype: float32, id: {not: ["*special-*", wide-exponents/*]}}
    symptom: {model: remainder_through_quotient}

  - id: remainder-through-the-quotient
    cause: >-
      a - trunc(a / b) * b is NaN for an infinite divisor, and loses the remainder once the quotient has
      more than 24 bits.
    versions: *version
    cases: [wide-exponents/mod/bfloat16, wide-exponents/fmod/bfloat16]
    where: {operation: [mod, fmod], id: ["*special-*", wide-exponents/*]}
    symptom:
      - {model: remainder_through_quotient}
      # The same, together with bfloat16-truncates.
      - {model: [remainder_through_quotient, result_truncated]}

  - id: bfloat16-truncates
    cause: Without AVX-512, eltwise results are cut to bfloat16, not rounded.
    versions: *version
    cpu_dependent: true
    cases: [float-arithmetic/sum/bfloat16/nchw]
    where: {dtype: bfloat16, operation: [sum, sub, prod, div, pow, mod, squared_diff, prelu]}
    symptom: {model: result_truncated}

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
    symptom: {behaves_as: {antialias: false, border: replicate}, precision: {intermediate: float32}}

  - id: int64-linear-ignores-antialias
    cause: Both linear-ignores-antialias and wide-integers-are-int32.
    versions: *version
    routes: [linear]
    cases: [type/linear-antialias/int64/down]
    where: {mode: linear, antialias: true, rank: {max: 4}, dtype: [int64, uint64, uint32]}
    symptom: {behaves_as: {antialias: false, border: replicate}, computed_in: int32}

  - id: antialias-narrows-when-enlarging
    cause: >-
      With five axes, antialias scales the triangle on enlarged axes too, which narrows it:
      0 10 20 30 doubled gives 0 0 10 10 20 20 30 30.
    versions: *version
    routes: [linear]
    recorded:
      rank/linear-antialias/volume-same-depth/nchw: 684-1ceeadb3c4+9.7846-10.2559
      rank/linear-antialias/volume-same-depth/nhwc: 684-1ceeadb3c4-29.2205-8.0165
      rank/linear-antialias/volume-scaled/nchw: 204-d05461f5d9-29.0413+9.0519
      rank/linear-antialias/volume-scaled/nhwc: 204-d05461f5d9+3.9063+10.4790
      rank/linear-antialias/volume/nchw: 624-76122a4451+18.5697+30.2293
      rank/linear-antialias/volume/nhwc: 624-76122a4451+0.1481+40.6639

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
    cases: ["scale-grid/linear/shape:1x2x5x7/scale:0.6x1.1/scale_from:none/nchw"]
    where: {scale: {not: null}, resized: {not: same}}
    symptom:
      - {model: unchanged_axes_copied}
      # The same, together with linear-ignores-antialias.
      - {model: unchanged_axes_copied, behaves_as: {antialias: false, border: replicate}}

  - id: stale-scale
    cause: A request keeps its tables while the shapes stay the same, so a new scale that gives the same lengths is ignored.
    versions: *version
    recorded:
      reused-instance/cubic/other-scale-same-length/nchw: 140-7f8e387028-5.8588+4.8628
      reused-instance/cubic/other-scale-same-length/nhwc: 140-7f8e387028-0.5691+9.3633
      reused-instance/linear/other-scale-same-length/nchw: 138-ead0a48866-13.0781+21.4597
      reused-instance/linear/other-scale-same-length/nhwc: 138-ead0a48866+3.3869+23.1233

  - id: nearest-flushes-bfloat16
    cause: With AVX-512, nearest converts bfloat16 to float32 and back, which turns a subnormal into 0.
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
    cause: The plugin has only PriorBox-1, which cannot put the large square last. Constant shapes avoid the plugin's kernel.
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
    cause: The plugin's kernel halves an odd fixed_size exactly, and constant folding rounds down, so they differ by half a pixel.
    versions: *version
    routes: [prior_box]
    recorded:
      dense/uneven/fixed/automatic/clipped: 228-bf177fde41+25.3515+15.6308
      dense/uneven/fixed/automatic/plain: 228-bf177fde41+25.3515+15.6308
      dense/uneven/fixed/given/clipped: 224-7817061bbe+5.4416+8.2455
      dense/uneven/fixed/given/plain: 224-7817061bbe+5.4416+8.2455
      dense/uneven/listed/automatic/clipped: 1084-90964ee78f-11.1524+1.7225
      dense/uneven/listed/automatic/plain: 1084-90964ee78f-11.1524+1.7225
      dense/uneven/listed/given/clipped: 1076-ac2bc645e6+39.0270+5.2004
      dense/uneven/listed/given/plain: 1076-ac2bc645e6+39.0270+5.2004
      dense/uneven/square/automatic/clipped: 208-e89d43dc93+5.4417+10.7941
      dense/uneven/square/automatic/plain: 208-e89d43dc93+5.4417+10.7941
      dense/uneven/square/given/clipped: 214-6fc64d7d6a+2.6634+21.8644
      dense/uneven/square/given/plain: 214-6fc64d7d6a+2.6634+21.8644

  - id: fixed-ratios-overrun
    cause: >-
      The output has room for one of the fixed ratios in the first box of each grid, but all are written,
      past the end of the buffer.
    versions: *version
    cases: [dense/single/two-fixed/given/plain]
    where: {fixed_ratio: {count: {min: 2}}}
    symptom:
      verdict: crash
      exact_message:
        - "killed by SIGABRT (Aborted)"
        - "killed by SIGSEGV (Segmentation fault)"
    recorded:
      dense/face-boxes/two-fixed/automatic/clipped: 4680-fa0240ba0e-2.3420+48.8898
      dense/face-boxes/two-fixed/automatic/plain: 4680-fa0240ba0e-2.3420+48.8898
      dense/face-boxes/two-fixed/given/clipped: 4680-fa0240ba0e-3.7660+52.5123
      dense/face-boxes/two-fixed/given/plain: 4680-fa0240ba0e-3.7660+52.5123
      dense/single/two-fixed/automatic/clipped: 120-35f884eca6-12.6491+30.6158
      dense/single/two-fixed/automatic/plain: 120-35f884eca6-12.6491+30.6158
      dense/single/two-fixed/given/clipped: 120-35f884eca6-12.4126+31.2167
      dense/single/two-fixed/given/plain: 120-35f884eca6-12.4126+31.2167
      dense/uneven/two-fixed/automatic/clipped: [2880-d18361d6ee-2.7274-11.5216, 2880-d18361d6ee-2.7602-11.6003, 2880-d18361d6ee+5.0085-13.4550, 2880-d18361d6ee+5.0298-13.5569, 2880-d18361d6ee-18.3152-61.0894, 2880-d18361d6ee-18.2819-61.5095]
      dense/uneven/two-fixed/automatic/plain: [2880-d18361d6ee-2.7274-11.5216, 2880-d18361d6ee-2.7602-11.6003, 2880-d18361d6ee+5.0085-13.4550, 2880-d18361d6ee+5.0298-13.5569, 2880-d18361d6ee-18.3152-61.0894, 2880-d18361d6ee-18.2819-61.5095]
      dense/uneven/two-fixed/given/clipped: [2880-d18361d6ee-2.9584-10.1953, 2880-d18361d6ee-2.9910-10.2693, 2880-d18361d6ee+3.8887-12.3685, 2880-d18361d6ee+3.9085-12.4644, 2880-d18361d6ee-20.4766-57.1887, 2880-d18361d6ee-20.4219-57.5834]
      dense/uneven/two-fixed/given/plain: [2880-d18361d6ee-2.9584-10.1953, 2880-d18361d6ee-2.9910-10.2693, 2880-d18361d6ee+3.8887-12.3685, 2880-d18361d6ee+3.9085-12.4644, 2880-d18361d6ee-20.4766-57.1887, 2880-d18361d6ee-20.4219-57.5834]

  - id: unchanged-axis-is-not-shifted
    cause: Interpolate copies an axis that keeps its length, although tf_half_pixel_for_nn moves its samples.
    versions: *version
    cases: [one-axis-keeps-length/linear/shifted, one-axis-keeps-length/cubic/shifted]
    where: {coordinates: tf_half_pixel_for_nn}
    symptom: {model: unchanged_axes_copied}

# Faults of torch.onnx.export. Those of the eager call and of the runtime hold here too, from their own files.
format: 1
divergences:
  - id: antialias-loses-its-scale
    kind: bug
    title: torch.onnx.export changes an antialiased interpolate whose scale_factor leaves a fraction
    cause: >-
      An antialiased resize is written with sizes, and its scale_factor is dropped. So the samples move whenever the
      length times the factor is no whole number.
    source: >-
      The docstring of F.interpolate says that scale_factor is used directly. aten__upsample_bilinear2d_aa and its
      bicubic twin, in onnxscript/function_libs/torch_lib/ops/nn.py, take the scales and do not use them.
    options: &dynamo {exporter: [null, dynamo]}
    cases: ["scale/linear-antialias/scale:0.5x0.5/nchw"]
    where: {antialias: true, scale: {not: null}, scale_from: null}
    symptom: {behaves_as: {scale_from: lengths}}

  - id: cubic-axis-of-the-same-length-is-copied
    kind: difference
    title: An exported bicubic interpolate copies an image that keeps its size, where the eager call moves the samples
    cause: >-
      The file gives Resize the scale_factor, and the runtime copies an axis that keeps its length. Eager bicubic
      applies the factor.
    source: >-
      ONNX's Resize (https://onnx.ai/onnx/operators/onnx__Resize.html) defines the scale as the ratio of the lengths,
      while its reference uses the given scale. So the file has two readings.
    cases: ["scale/cubic/scale:1.15x1.1/nchw"]
    options: {opset: {not: ["9", 9, "10", 10]}}
    where: {mode: cubic, scale: {any: {min: 1.001, max: 1.999}}, scale_from: null}
    symptom: {model: unchanged_axes_copied}

  - id: uint8-cubic-is-not-clamped-between-passes
    kind: difference
    title: An exported bicubic interpolate of uint8 keeps the overshoots that the eager call clamps between its passes
    cause: The eager call stores each pass as uint8. The file has one Resize, which says nothing of passes.
    source: >-
      Neither the docstring of F.interpolate nor ONNX's Resize (https://onnx.ai/onnx/operators/onnx__Resize.html) says
      how an integer image is held between its axes.
    options: {runtime: [openvino, opencv-dnn]}
    cases: [clamped-passes/torch-cubic/up/nchw]
    where: {mode: cubic, dtype: uint8}
    symptom: {behaves_as: {intermediate: null}}

  - id: dynamic-area-keeps-its-traced-windows
    kind: bug
    title: With dynamic shapes, an exported interpolate in mode area is wrong or raises at other lengths
    cause: >-
      Adaptive pooling is written as gathers, in one of several forms that the traced lengths choose. The file does not
      check its input against that choice, so at other lengths it averages the wrong elements or reads past the end.
    source: >-
      The docstring of torch.onnx.export offers dynamic_shapes for lengths that vary. adaptive_avg_pool2d in
      torch/_decomp/decompositions.py branches on the lengths, and remove_assertion_nodes in
      torch/onnx/_internal/exporter/_fx_passes.py drops the checks.
    options: *dynamo
    routes: interpolate dynamic
    where: {mode: adaptive}
    symptom:
      verdict: error
      exact_message:
        - >-
          InvalidArgument: [ONNXRuntimeError] : 2 : INVALID_ARGUMENT : Non-zero status code returned while running Gather
          node. Name:'<word>' Status Message: indices element out of data bounds, idx=<number> must be within the
          inclusive range [<numbers>]
        - >-
          InvalidArgument: [ONNXRuntimeError] : 2 : INVALID_ARGUMENT : Non-zero status code returned while running GatherND
          node. Name:'<word>' Status Message: invalid index found, index = <number>
        - >-
          RuntimeError: Exception from <path>:<number>: Exception from <path>:<number>: Node <word> of type GatherND Check
          'all_of_values(out_of_range_flags, uint8_t{0})' failed at <path>:<number>: GatherND indices value is out of bounds.
        - >-
          error: OpenCV(<version>) <path>:<number>: error: (-211:One of the arguments' values is out of range) some of indices
          are outside of range in function 'gather'

    recorded:
      geometry/adaptive/steep/nchw: 63-dba66d562c-8.8762-5.1944
      geometry/adaptive/steep/nhwc: 63-dba66d562c-6.5992+7.3134
      not-finite/adaptive/down: 69-2fe98310ea-0.8258+2.8085
      typed-filter/adaptive/float16/nchw: 56-877565186b+6.1939+10.5925
      typed-filter/adaptive/float16/nhwc: 54-9ac7944989+3.0132+21.2535
      rank/adaptive/signal-down/nchw: 4-ffe52155a6-2.5344+0.1267
      rank/adaptive/signal-down/nhwc: 4-ffe52155a6-0.2463-0.8431
      rank/adaptive/signal-scaled/nchw: 44-644974e138-0.6008+7.5528
      rank/adaptive/signal-scaled/nhwc: 44-644974e138+11.2174+7.7197
      geometry/adaptive/down/nchw: 120-d74ef1209c-20.0925+24.5995
      type/adaptive/float64/up: 189-50906531e1-30.5111+9.4595
      type/adaptive/float64/down: 210-47bf8ae8b3-17.1295+14.9691
  - id: remainder-becomes-four-ops
    kind: difference
    title: torch.onnx.export writes a float remainder as a - floor(a / b) * b, which is less exact than the eager call
    cause: >-
      The quotient and its product are each rounded, so the remainder loses its low bits, or all of them. An infinite
      divisor gives NaN.
    source: >-
      The docstring of torch.remainder promises Python's modulus, but also gives this formula for it. Both
      _aten_remainder in onnxscript/function_libs/torch_lib/ops/core.py and remainder in torch's symbolic_opset9.py
      write Div, Floor, Mul and Sub.
    cases: [broadcast/scalar-first/mod/float32]
    where: {operation: mod, dtype: "float*"}
    symptom:
      - {model: mod_in_four_steps}
      # The same on OpenVINO, which fuses the product and computes float64 in float32.
      - {model: remainder_through_quotient}
      - {computed_in: float32, model: remainder_through_quotient}

  - id: nearly-one-is-taken-for-one
    kind: bug
    title: torch.onnx.export drops a multiplication by a constant within 1e-5 of 1
    cause: >-
      The exporter's optimiser matches constants with a tolerance. It removes x * 1.000001, and x + 1e-9, as if they
      did nothing.
    source: >-
      onnxscript/rewriter/rules/common/_no_op.py means to remove x * 1 and x + 0, but Constant in
      onnxscript/rewriter/_pattern_ir.py matches within a relative 1e-5 or an absolute 1e-8.
    options: *dynamo
    cases: [constant-identity/nearly-one]
    where: {operation: [sum, sub, prod, div], constant: true}
    symptom: {model: near_identity_dropped}

  - id: number-is-stored-as-float32
    kind: bug
    title: torch.onnx.export rounds a Python number to float32 in a float64 operation
    cause: A Python float becomes a float32 constant, which is then cast to float64. So x + 0.1 is off by 1.5e-9.
    source: >-
      The eager call keeps all the number's bits, and the docstring of torch.onnx.export says that arguments other than
      tensors are hard-coded into the model.
    options: *dynamo
    routes: scalar *
    cases: [constant-keeps-its-bits/sum/float64]
    where: {dtype: float64, constant: true}
    symptom: {model: number_rounded_to_float32}

  - id: unsigned-shift-comes-back-signed
    kind: bug
    title: torch.onnx.export turns a shift of uint8 into int8
    cause: Both shifts end with a Cast to the signed type of the same width, whatever type came in.
    source: >-
      The docstring of torch.bitwise_left_shift promises the usual type promotion, which keeps uint8.
      aten_bitwise_left_shift and
      aten_bitwise_right_shift are in onnxscript/function_libs/torch_lib/ops/core.py.
    options: *dynamo
    recorded:
      all-pairs-growth/shift_left-uint8/wrap:
        - 2048-397fb4e539
        - 2048-1efe079abb
      all-pairs-shift-right/uint8:
        - 2048-b93a20c8dc
        - 2048-c7de82c577
      integer-power-and-shift/shift_left/uint8/nchw:
        - 210-957788e9ef
        - 210-d0ac658e6d
        - 210-599e3823ad
      integer-power-and-shift/shift_right/uint8/nchw:

        - 210-c485b889ea
        - 210-f40e84c78b
  - id: narrow-integer-pow-is-invalid
    kind: bug
    title: torch.onnx.export writes an invalid model for pow of 8-bit and 16-bit integers
    cause: The exporter writes Pow on a type that the operator does not take, and says nothing.
    source: >-
      ONNX's Pow (https://onnx.ai/onnx/operators/onnx__Pow.html) takes int32, int64 and floats as its base.
    options: {runtime: [null, onnxruntime], opset: {not: &early-opsets ["7", "8", "9", "10", 7, 8, 9, 10]}}
    cases: [all-pairs-growth/pow-int8/wrap]
    where: {operation: pow, dtype: [int8, uint8, int16]}
    symptom:
      verdict: error
      exact_message: >-
        InvalidGraph: [ONNXRuntimeError] : 10 : INVALID_GRAPH : This is an invalid model. Type Error: Type
        'tensor(<word>)' of input parameter (<word>) of operator (Pow) in node (<word>) is invalid.

  - id: integers-divided-in-float32
    kind: bug
    title: torch.onnx.export divides integers in float32, which loses their low bits
    cause: A truncating division of integers is written as casts to float32, a Div and a cast back.
    source: >-
      The docstring of torch.div equates rounding_mode='trunc' with C's integer division. The casts are in aten_div_mode,
      in onnxscript/function_libs/torch_lib/ops/core.py.
    options: *dynamo
    cases: [integer-division/div/int32/nchw]
    where: {operation: div, dtype: "*int*"}
    symptom: {model: through_float32}

  - id: openvino-changes-the-steps
    kind: difference
    title: On OpenVINO, the ops that are exported for a division, a remainder or a shift give other results
    cause: >-
      The exporter writes these as several ops on floats or unsigned integers. OpenVINO divides by a reciprocal, saturates
      8 bits, and holds wider integers in int32 or float32. So -41 / -41 gives 0.
    source: >-
      OpenVINO's own entries division-by-reciprocal, eight-bit-saturates, wide-integers-are-int32 and
      integers-through-float32 cite its documents. The ops are those of aten_div_mode, aten_floor_divide and the shifts in
      onnxscript/function_libs/torch_lib/ops/core.py.
    options: {exporter: [null, dynamo], runtime: openvino}
    cpu_dependent: true

    recorded:
      all-pairs-division/div/int8-by-negative: 38-b1bd1106b6
      all-pairs-division/floor_div/int8-by-negative: 13879-d0dd2a847c
      all-pairs-growth/shift_left-int8/wrap: 1538-c78727db83
      all-pairs-shift-right/int8: 1153-2b05210a38
      shift-counts/shift_right/int32: 173-dbf8fe1ac3
      shift-counts/shift_right/int64: 570-16a8d3beab
      integer-division/div/int64/nchw: 126-ca6e336356
      integer-division/floor_div/int32/nchw: 21-421f985737
      integer-division/floor_div/int64/nchw: 114-a70378c1fd
      integer-power-and-shift/shift_left/int8/nchw: 128-ec43693a3d
      integer-power-and-shift/shift_right/int8/nchw: 47-d52eae8419
      integer-power-and-shift/shift_right/int32/nchw: 101-44da718ed2
      integer-power-and-shift/shift_right/int64/nchw: 146-e766170699
      python-number/own-multiples: 1-f4bf0d0aa1+0.9906-0.3818
  - id: opencv-changes-the-steps
    kind: difference
    title: On OpenCV DNN, the ops that are exported for a remainder or a left shift give other results
    cause: >-
      The exporter writes these as several ops. OpenCV's Floor and its Cast to a narrower integer then change the values
      between them.
    source: >-
      OpenCV DNN's own entries float64-floor-through-float32 and cast-saturates cite the operators. The ops are those of
      _aten_remainder and aten_bitwise_left_shift in onnxscript/function_libs/torch_lib/ops/core.py.
    options: {exporter: [null, dynamo], runtime: opencv-dnn}
    recorded:
      integer-power-and-shift/shift_left/int8/nchw: 125-a161d7b58c
      integer-power-and-shift/shift_left/int16/nchw: 117-30009207df
      special-pairs/mod/float64: 67-cfcfa4d93f+29.7447+19.4738
      special-pairs/mod/float32: 46-ee51ef81b8+12.8442+8.4551
      special-broadcast/mod/per-channel/float32: 88-067bfeea30-7.7955+7.3488
      wide-exponents/mod/float64: 348-553ead1a8a+1247.9499-2128.1928

  - id: opencv-int64-through-float64
    kind: bug
    title: OpenCV DNN computes Mod and Pow of int64 in float64
    cause: Mod with fmod=1 and Pow lose the bits past 2^53, and Pow saturates.
    source: >-
      ONNX's Mod (https://onnx.ai/onnx/operators/onnx__Mod.html) and Pow take int64, and 3^34 fits it.
    options: {runtime: opencv-dnn}
    cases: [large-divisors/fmod/int64]
    where: {operation: [fmod, pow], dtype: int64}
    symptom: [model: through_float64, {behaves_as: {overflow: saturate}, model: through_float64}]

  - id: opencv-asserts-on-exported-nearest-exact
    kind: bug
    title: OpenCV DNN fails an internal assertion on a dynamic nearest-exact interpolate of a volume
    cause: The exporter writes the indices as arithmetic on the lengths, and OpenCV's elementwise loop asserts on its strides.
    source: The model passes onnx.checker, and ONNX Runtime computes it correctly.
    options: {exporter: [null, dynamo], runtime: opencv-dnn}
    routes: interpolate dynamic
    cases: [rank/nearest-centre/volume-scaled/nchw]
    where: {mode: nearest, rank: 5}
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>:<number>: error: (-215:Assertion failed) (s0x|s1x) == 1u || (s0x|s1x) +
        (size_t)width == 1u in function 'scalarBinaryKernel'

  - id: opset-9-has-one-coordinate-rule
    kind: difference
    title: Below opset 11, an exported linear interpolate loses its half-pixel centres
    cause: >-
      Upsample and the first Resize have no coordinate rule to choose, so 0 4 doubled gives 0 2 4 4 where the eager call
      gives 0 1 3 4.
    source: >-
      The exporter warns that Upsample and Resize do not match interpolate before opset 11: _interpolate_warning in
      torch/onnx/_internal/torchscript_exporter/symbolic_helper.py.
    options: &early {exporter: torchscript, opset: *early-opsets}
    cases: [geometry/linear/up/nchw]
    where: {mode: linear}
    symptom: {behaves_as: {coordinates: asymmetric, border: replicate}}

  - id: floor-divide-truncates
    kind: bug
    title: The TorchScript exporter turns floor_divide into a division that truncates
    cause: >-
      floor_divide is written as a Div and a cast to int64, so -7 // 2 gives -3. A quotient that int64 cannot hold is
      lost.
    source: >-
      The docstring of torch.floor_divide says that it floors since 1.13. floor_divide in
      torch/onnx/_internal/torchscript_exporter/symbolic_opset9.py keeps the older truncation.
    options: &torchscript {exporter: torchscript}
    cases: [all-pairs-division/floor_div/int8-by-positive, float-arithmetic/floor_div/float64/nchw]
    where: {operation: floor_div}
    symptom: {model: quotient_cast_to_int64}

  - id: right-shift-becomes-a-division
    kind: bug
    title: The TorchScript exporter turns a right shift of signed integers into a division that truncates
    cause: The shift is written as a Div by a power of two, so -1 >> 1 gives 0.
    source: >-
      The docstring of torch.bitwise_right_shift promises an arithmetic shift. The division is in __rshift_, in
      torch/onnx/_internal/torchscript_exporter/symbolic_opset11.py.
    options: {exporter: torchscript, opset: {not: *early-opsets}}
    cases: [all-pairs-shift-right/int8]
    where: {operation: shift_right, dtype: "int*"}
    symptom: {model: shift_as_division}

  - id: number-on-the-left-widens-a-quotient
    kind: bug
    title: The TorchScript exporter gives number // tensor a 64-bit type
    cause: The quotient is cast to the type of the first operand, which for a Python number is float64 or int64.
    source: >-
      torch's type promotion keeps the tensor's type. The cast is in _trunc_divide, in
      torch/onnx/_internal/torchscript_exporter/symbolic_opset9.py.
    options: *torchscript
    recorded:
      python-float/floor_div/left/float32: 105-97a044bd64-4620.6049-1229.8613
      python-float/floor_div/left/float16: 105-97a044bd64-8619.4934-52.6055
      python-int/floor_div/left/int32: 105-029ddb7593

  - id: integer-pow-comes-back-as-float32
    kind: bug
    title: The TorchScript exporter turns a power of integers into float32
    cause: Both operands are cast to float32, and the result is not cast back.
    source: >-
      The eager call returns the operands' type. The casts are in pow, in
      torch/onnx/_internal/torchscript_exporter/symbolic_opset9.py.
    options: *early
    recorded:
      all-pairs-growth/pow-uint8/wrap: 65536-22630b7014-3139.8987+1802.4300
      all-pairs-growth/pow-int8/wrap: 32768-9f3b3d6c0e-6974.9307+8449.2067
      rounded-on-the-way/power: 3-a5deaeaded+2.5731+9.6081
      exact-power/int32: 140-1085841464+384.9618-1217.9626
      exact-power/int64: 280-a8581b4dab-562.9302-683.3891
      integer-power-and-shift/pow/int8/nchw: 210-afb5de4a49-1067.4749+7130.7468
      integer-power-and-shift/pow/int16/nchw: 210-afb5de4a49-448.7304+971.5104
      integer-power-and-shift/pow/int32/nchw: 210-d77c0d7e81-2546.2316-2261.2663
      integer-power-and-shift/pow/int64/nchw: 210-c677194713-1055.2752-605.2975
      integer-power-and-shift/pow/uint8/nchw: 210-afb5de4a49+2756.5249+3957.2226

  - id: integer-remainder-comes-back-as-int64
    kind: bug
    title: At opset 9, the TorchScript exporter turns a remainder of int32 into int64
    cause: The floor division inside it is corrected by int64 constants, which widen the result.
    source: >-
      The eager call returns the operands' type. The constants are in _floor_divide, in
      torch/onnx/_internal/torchscript_exporter/symbolic_opset9.py.
    options: {exporter: torchscript, opset: ["9", 9]}
    cases: [large-divisors/mod/int32]
    where: {operation: mod, dtype: int32}
    symptom: {behaves_as: {output_dtype: int64}}

  - id: nan-is-greater-or-equal
    kind: bug
    title: Below opset 12, an exported ge or le is true for a NaN
    cause: a >= b is written as not (a < b), and a <= b as not (a > b).
    source: >-
      IEEE 754 makes both false for a NaN, as the eager call does. The negation is wrap_logical_op_with_negation, in
      torch/onnx/_internal/torchscript_exporter/symbolic_opset9.py.
    options: &before-12 {exporter: torchscript, opset: ["7", "8", "9", "10", "11", 7, 8, 9, 10, 11]}
    cases: [special-predicates/greater_equal/float64]
    where: {operation: [less_equal, greater_equal], dtype: "float*"}
    symptom: {model: nan_comparison_inverted}

  - id: integers-compared-in-float32
    kind: difference
    title: Below opset 12, an exported minimum or maximum rounds integers to float32
    cause: Min and Max take only floats there, so the exporter casts to float32 and back. 16777217 becomes 16777216.
    source: >-
      _op_with_optional_float_cast in torch/onnx/_internal/torchscript_exporter/symbolic_helper.py does so on purpose,
      for ops that took no integers then.
    options: *before-12
    cases: [constant-keeps-its-bits/max/int32]
    where: {operation: [min, max], dtype: [int32, int64]}
    symptom: {model: compared_in_float32}

  - id: opset-9-types-are-invalid
    kind: bug
    title: At opset 9, the TorchScript exporter writes Equal, Min, Max and Mul on types that they do not take
    cause: The exporter writes the operator without a cast, and says nothing. No runtime has to load such a model.
    source: >-
      In onnx.defs, Equal-7 takes bool, int32 and int64; Min-8 and Max-8 take floats; and Mul-7 takes no integer of under
      32 bits.
    options: {exporter: torchscript, opset: ["9", 9], runtime: [null, onnxruntime]}
    cases: [all-pairs/equal/int8]
    where: {operation: [equal, not_equal, min, max, mod]}
    symptom: &invalid-type
      verdict: error
      exact_message: >-
        InvalidGraph: [ONNXRuntimeError] : 10 : INVALID_GRAPH : This is an invalid model. Type Error: Type
        'tensor(<word>)' of input parameter (<word>) of operator (<word>) in node (<word>) is invalid.

  - id: ordering-of-bools-is-invalid
    kind: bug
    title: The TorchScript exporter writes an invalid model for ge, le, minimum and maximum of bool
    cause: The exporter writes GreaterOrEqual, LessOrEqual, Min or Max without a cast, and says nothing.
    source: In onnx.defs, these four operators take numbers only.
    options: {exporter: torchscript, opset: {not: *early-opsets}, runtime: [null, onnxruntime]}
    cases: [bool/max/nchw]
    where: {operation: [less_equal, greater_equal, min, max], dtype: bool}
    symptom: *invalid-type

  - id: movedim-keeps-a-negative-axis
    kind: bug
    title: The TorchScript exporter writes an invalid Transpose for movedim with a negative axis
    cause: >-
      A channels-last prelu needs movedim(-1, 1). The exporter copies the -1 into the permutation, which no runtime has to
      load.
    source: >-
      ONNX's Transpose (https://onnx.ai/onnx/operators/onnx__Transpose.html) takes a permutation of the axes. The code is
      movedim, in torch/onnx/_internal/torchscript_exporter/symbolic_opset9.py.
    options: {exporter: torchscript, runtime: [null, onnxruntime]}
    cases: [constant/prelu/channel-nhwc/float32]
    where: {operation: prelu, layout: NHWC}
    symptom:
      verdict: error
      exact_message: >-
        Fail: [ONNXRuntimeError] : 1 : FAIL : Node (<word>) Op (Transpose) [TypeInferenceError] Invalid attribute perm
        {<numbers>}, input shape = {<numbers>}

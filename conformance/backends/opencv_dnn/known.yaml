format: 1
divergences:
  # The layers, in every version.
  - id: both-flags-differ-from-cuda
    cause: >-
      With align_corners and half_pixel_centers both set, the CPU's Resize layer disagrees with the CUDA one:
      bilinear ignores align_corners, and nearest floors instead of rounding.
    options: &cpu {target: [null, cpu]}
    routes: layer *
    cases: [geometry/linear-both-flags/down/nchw, geometry/nearest-both-flags/off-by-one/nhwc]
    where: {coordinates: "align_corners_half_pixel*"}
    symptom:
      - {behaves_as: {coordinates: half_pixel, mode: linear}}
      - {behaves_as: {rounding: floor, mode: nearest}}

  - id: offsets-allocate-too-many-boxes
    cause: With n offsets, PriorBox makes room for 2 * (n - 1) copies of each box and writes n. The rest is uninitialised.
    routes: layer
    cases: [three-offsets]
    where: {offset_h: {count: {min: 3}}}
    symptom:
      - {model: room_for_too_many_offsets}
      # The same, together with opencl-boxes-are-always-normalized.
      - {model: room_for_too_many_offsets, behaves_as: {normalized_bbox: true}}

  - id: automatic-step-is-kept
    cause: PriorBox stores the step that it derives on the first forward, so a reused net is wrong on other shapes.
    routes: layer
    cases: [reused-layer/larger-map/automatic]
    where: {op: prior_box, before: true, step: null}
    symptom: {model: first_step_kept}

  - id: min-and-max-drop-nan
    cause: Min and max compare and select, so a NaN survives in one operand only.
    options: *cpu
    cases: [min-nan-either-side]
    where: {operation: [min, max], dtype: "float*"}
    symptom: {model: nan_dropped}

  - id: channel-modes-need-four-axes
    cause: >-
      Below rank 4 the Eltwise layer takes every input for one channel of the output's length, so it reads
      past a narrower input and out of step in a wider one.
    options: *cpu
    routes: layer
    cases: [channel-modes-combined/rank-2/relu]
    where: {channels: {not: same}, rank: {max: 3}, broadcast: true}
    symptom: {model: channels_out_of_step}
    cpu_dependent: true

  # The ONNX importer, in every version.
  - id: same-shape-is-copied
    cause: Resize returns its input whenever the output has the same shape, although a scale or a rule moves the samples.
    options: *cpu
    routes: ONNX *
    cases: [scale-keeps-length]
    where: [{resized: same, scale: {not: null}}, {resized: same, coordinates: tf_half_pixel_for_nn}]
    symptom: {model: unchanged_axes_copied}

  - id: only-height-and-width-are-resized
    cause: Resize reads the lengths of axes 2 and 3 and ignores the others, without an error.
    options: *cpu
    routes: ONNX *
    cases: [axes/nearest/channels/nchw]
    where: [{axes: {any: {not: [2, 3]}}}]
    symptom: {model: only_height_and_width}

  - id: volumes-are-taken-for-images
    cause: >-
      Resize takes a volume for an image, and returns a wrong shape without an error. It writes one row of each
      channel; the rest is uninitialised.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    cases: [rank/linear/volume/nchw]
    where: {rank: 5}
    symptom:
      - {model: volume_taken_for_image}
      # The same, together with the faults of images.
      - {model: volume_taken_for_image, behaves_as: {antialias: false, border: replicate}}
      - {model: volume_taken_for_image, precision: {intermediate: float32, output_rounding: toward_zero}}

  - id: pow-of-a-subnormal
    cause: A net runs with subnormals flushed, and the C library's pow then gives neither the power nor that of 0.
    options: *cpu
    routes: ONNX Pow
    cases: [special-pairs/pow/float32, special-pairs/pow/float64]
    where: {dtype: "float*"}
    symptom: {model: pow_of_subnormal}
    cpu_dependent: true

  # OpenCV 5's importer.
  - id: scales-need-four-entries
    cause: >-
      The importer accepts scales for named axes or for another rank than 4, then builds a layer that fails
      its own assertions.
    versions: ">=5"
    options: *cpu
    routes: ONNX Resize-*
    cases: [rank/nearest-floor/signal-scaled/nchw]
    where: [{scale: {not: null}}, {rank: {not: 4}}]
    symptom:
      verdict: error
      exact_message:
        - >-
          error: OpenCV(<version>) <path>/resize2_layer.cpp:<number>: error: (-215:Assertion failed) ninputs == 1 ||
          ninputs == 2 || ninputs >= 4 in function 'getMemoryShapes'
        - >-
          error: OpenCV(<version>) <path>/resize2_layer.cpp:<number>: error: (-2:Unspecified error) in function
          'virtual bool cv::dnn::Resize2LayerImpl::getMemoryShapes(const std::vector<cv::MatShape>&, int,
          std::vector<cv::MatShape>&, std::vector<cv::MatShape>&) const' > 1-D Resize2 expects sizes baked as width
          param (expected: 'ninputs == (size_t)1'), where > 'ninputs' is 2 > must be equal to > '(size_t)1' is 1
        - >-
          error: OpenCV(<version>) <path>/resize2_layer.cpp:<number>: error: (-215:Assertion failed) (sizes.empty()
          ^ scales.empty()) && (sizes.empty() ? (scales.size() == 4 || scales.size() == 2) : (sizes.size() == 4 ||
          sizes.size() == 2)) in function 'getOutShape'

  - id: resize-10-takes-later-defaults
    cause: Resize of opset 10 is asymmetric and floors, but gets the defaults of opset 11.
    versions: ">=5"
    options: *cpu
    routes: ONNX Resize-10
    cases: [geometry/linear-asymmetric/half/nchw, nearest-rounding/asymmetric/floor/corners]
    where: {op: resize}
    symptom:
      - {behaves_as: {coordinates: half_pixel, rounding: round_prefer_floor}}
      # The same, together with linear-stops-short-of-the-edge, float64-through-float32 or eight-bit-linear-truncates.
      - {behaves_as: {coordinates: half_pixel}, computed_in: float32, model: stops_short_of_the_edge}
      - {behaves_as: {coordinates: half_pixel}, model: stops_short_of_the_edge}
      - {behaves_as: {coordinates: half_pixel}, precision: {output_rounding: toward_zero}}

  - id: upsample-ignores-the-scale
    cause: Upsample takes its coordinates from the rounded lengths, not from the scale.
    versions: ">=5"
    options: *cpu
    routes: ONNX Upsample-*
    cases: ["scale/nearest-floor/scale:2.15x2.1/nchw"]
    where: {scale: {not: null}}
    symptom: {behaves_as: {scale_from: lengths}}

  - id: linear-stops-short-of-the-edge
    cause: Linear Resize clamps its coordinate to 1e-6 before the last element, so that element is never reached.
    versions: ">=5"
    options: *cpu
    routes: ONNX Resize-*
    cases: [ratio/linear-asymmetric/triple/nchw]
    where: {mode: linear, antialias: false, output_dtype: [float32, float64]}
    symptom:
      - {model: stops_short_of_the_edge}
      # The same, together with float64-through-float32.
      - {computed_in: float32, model: stops_short_of_the_edge}

  - id: quantized-linear-stops-short-of-the-edge
    cause: As linear-stops-short-of-the-edge, where it tips a 16-bit code over a half.
    versions: ">=5"
    options: *cpu
    routes: ONNX Resize-*
    cases: [chip-quantization/linear/int16-far-finer/nchw]
    where: {mode: linear, antialias: false, dtype: int16, quantized: true}
    symptom: {model: stops_short_of_the_edge}

  - id: eight-bit-linear-truncates
    cause: Linear Resize of 8-bit values drops the fraction instead of rounding.
    versions: ">=5"
    options: *cpu
    routes: ONNX Resize-*
    cases: [mean-error/linear/int8/nchw, network/plane-to-frame]
    where: {mode: linear, antialias: false, dtype: [uint8, int8]}
    symptom: {precision: {output_rounding: toward_zero}}

  - id: antialias-ignores-exclude-outside
    cause: With antialias, taps outside the image repeat the edge whatever exclude_outside says.
    versions: ">=5"
    options: *cpu
    routes: ONNX Resize-*
    cases: [geometry/linear-antialias/steep/nchw]
    where: {antialias: true, border: exclude}
    symptom: {behaves_as: {border: replicate}, precision: {intermediate: float32}}

  - id: antialias-ignores-align-corners
    cause: With antialias, align_corners is taken for asymmetric.
    versions: ">=5"
    options: *cpu
    routes: ONNX Resize-*
    cases: ["filter-attributes/linear/align_corners/replicate/antialias:true/sized"]
    where: {antialias: true, coordinates: align_corners}
    symptom: {behaves_as: {coordinates: asymmetric, border: replicate}}

  - id: float64-through-float32
    cause: Resize, Floor and Round convert float64 to float32 and back.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    cases: [type/cubic/float64/up, exact-copy/nearest-floor/float64/nchw, wide-exponents/floor_div/float64]
    where: [{op: resize, dtype: float64}, {operation: [floor_div, round_div], dtype: float64}]
    symptom:
      - {precision: {intermediate: float32}}

  - id: integer-division-traps
    cause: Integer Div and Mod hand a divisor of 0, or the least integer and -1, to the CPU's divide instruction.
    versions: ">=5"
    options: *cpu
    routes: [ONNX Div, ONNX Mod]
    cases: [quotient-does-not-fit, divide-by-zero, undefined-neighbours/mod-by-zero/int8]
    symptom: {verdict: crash, exact_message: "killed by SIGFPE (Floating point exception)"}

  - id: quantized-operations-become-sums
    cause: >-
      The importer fuses DequantizeLinear, an arithmetic node and QuantizeLinear into a layer that can only add
      or multiply, and adds for every other operator.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    cases: [all-pairs-quantized/sub/uint8, all-pairs-quantized/max/int8]
    where: {operation: [sub, div, min, max, mean, pow, prelu], quantized: true}
    symptom: {behaves_as: {operation: sum}}

  - id: quantized-fold-raises
    cause: The fused quantized layer keeps the scales of two inputs only.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    cases: [quantized-fold/sum/uint8]
    where: {quantized: true, input_count: {min: 3}}
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>/eltwise2_int8_layer.cpp:<number>: error: (-215:Assertion failed) ninputs >=
        2 && coeffs.size() == (size_t)ninputs in function 'forward'

  - id: quantized-rank-is-lost
    cause: The fused quantized layer drops the leading axes that only a one-element operand has, and the net notices.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    cases: [broadcast-quantized/one-element/sub/int8]
    where: {quantized: true, broadcast: true}
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>/net_impl2.cpp:<number>: error: (-3:Internal error) layer
        'onnx_node!<number>' (Eltwise2Int8): output #0 changed during forward(): inferred shape [<numbers>] / type
        <word>, actual [<numbers>] / <word> in function 'forwardGraph'

  - id: quantized-types-must-agree
    cause: The fused quantized layer reads every input and writes the output as the first input's type.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    recorded:
      quantized-other-output/prod/int8: 220-196b2c522a
      quantized-other-output/prod/uint8: 140-9c3060a393
      quantized-other-output/sum/int8: 175-5f0226e255
      quantized-other-output/sum/uint8: 172-1d0c96491c

  - id: four-doubles-are-a-scalar
    cause: A float64 operand of shape [4, 1] is taken for a cv::Scalar, so only its first value is used.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    cases: [broadcast/same-count/sub/float64]
    where: {id: "broadcast/same-count/*/float64"}
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>/nary_eltwise_layers.cpp:<number>: error: (-215:Assertion failed) out.data ==
        output.data in function 'forwardCore'
    recorded:
      broadcast/height/abs_diff/float64: 90-62d800409b+7.5043+2.9322
      broadcast/height/div/float64: 90-62d800409b+1.9044+4.6388
      broadcast/height/floor_div/float64: 80-b1c2c5ca51-0.8599+2.3304
      broadcast/height/max/float64: 88-22dfbd41c7+2.6117-5.7851
      broadcast/height/min/float64: 62-b33c70d8af+0.8538-0.9295
      broadcast/height/prod/float64: 90-62d800409b-8.9518+9.9327
      broadcast/height/round_div/float64: 65-630a97389a+0.4441-0.0276
      broadcast/height/squared_diff/float64: 90-62d800409b+0.6863-2.5330
      broadcast/height/sub/float64: 90-62d800409b+14.9046+0.9719
      broadcast/height/sum/float64: 90-62d800409b-2.8975-1.7002

  - id: constant-slope-is-read-as-float32
    cause: PRelu with a constant slope reads it as float32, whatever its type, or fails an assertion.
    versions: ">=5"
    options: *cpu
    routes: ONNX PRelu
    cases: [constant/prelu/channel/float16]
    where: {constant: true, dtype: [float16, float64]}
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>/elementwise_layers.cpp:<number>: error: (-215:Assertion failed)
        scale.isContinuous() && scale.type() == CV_32F in function 'apply'
    recorded:
      constant/prelu/scalar/float64: 120-68b38b5848+89.8598-36.8733
      every-kernel-tail/prelu/float64/constant-scalar: 67-dae1d96e4d-0.6004-7.3608

  - id: float16-slope-is-read-past-its-end
    cause: PRelu reads a single constant float16 slope as float32, so half of it is whatever follows in memory.
    versions: ">=5"
    options: *cpu
    routes: ONNX PRelu
    cases: [constant/prelu/scalar/float16]
    where: {constant: true, dtype: float16}
    symptom: {model: slope_from_stray_bytes}

  - id: pow-special-values-under-broadcast
    cause: The code for a broadcast base or exponent gives NaN for NaN or infinity to the 0, and for the root of -infinity.
    versions: ">=5"
    options: *cpu
    routes: ONNX Pow
    recorded:
      special-broadcast/pow/per-channel/float64: 2-ccb8760fa3
      special-broadcast/pow/scalar-first/float64: 1-acee5bb266
      special-broadcast/pow/scalar-second/float16: 6-457cd90ccc
      special-broadcast/pow/scalar-second/float32: 7-39603df012
      special-scalar/pow/nan-first: 4-c1fa6896fd

  - id: uint64-fmod-through-float64
    cause: Mod with fmod=1 computes uint64 in float64, and loses the bits past 2^53.
    versions: ">=5"
    options: *cpu
    routes: ONNX Mod
    cases: [large-divisors/fmod/uint64]
    where: {operation: fmod, dtype: uint64}
    symptom: {model: through_float64}

  - id: three-way-broadcast-raises
    cause: A variadic node fails an assertion when its first two inputs are both constant along the last axis.
    versions: ">=5"
    options: *cpu
    routes: [ONNX Sum, ONNX Mean, ONNX Min, ONNX Max]
    cases: [broadcast-three/sum/one-axis-each]
    where: {broadcast: true, input_count: {min: 3}}
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>/arithm.simd.hpp:<number>: error: (-215:Assertion failed) (s0x|s1x) == 1u ||
        (s0x|s1x) + (size_t)width == 1u in function 'vecBinaryKernel'

  - id: shift-does-not-broadcast
    cause: BitShift takes one count, or one for each element, and fails an assertion on any other broadcast.
    versions: ">=5"
    options: *cpu
    routes: ONNX BitShift
    cases: [all-pairs-growth/shift_left-uint8/wrap]
    where: {broadcast: true}
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>/bitshift_layer.cpp:<number>: error: (-215:Assertion failed) isScalarShift ||
        inputs[1] == inputs[0] in function 'getMemoryShapes'

  - id: shift-keeps-the-first-shape
    cause: BitShift returns the shape of its first input, even where a single count has more axes.
    versions: ">=5"
    options: *cpu
    routes: ONNX BitShift
    recorded:
      broadcast-integers/one-element/shift_left/int16: 5-c368e4e2bf
      broadcast-integers/one-element/shift_left/int32: 5-3f07a1f231
      broadcast-integers/one-element/shift_left/int8: 5-4dd30b5b6f
      broadcast-integers/one-element/shift_left/uint16: 5-91af0a11a9
      broadcast-integers/one-element/shift_left/uint32: 5-1d09c52ff9
      broadcast-integers/one-element/shift_left/uint8: 5-45e9548f36

  - id: shift-of-a-scalar-is-not-written
    cause: BitShift leaves an output of rank 0 uninitialised.
    versions: ">=5"
    options: *cpu
    routes: ONNX BitShift
    cases: [broadcast-integers/scalars/shift_left/int32]
    where: {id: "broadcast-integers/scalars/*"}
    symptom: {model: scalar_unwritten}
    cpu_dependent: true

  - id: cast-saturates
    cause: Cast to a narrower integer saturates, where ONNX keeps the low bits.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    cases: [other-output/sum/int32-to-int8-wrapped]
    where: {dtype: "*int*", output_dtype: "*int*", quantized: false, operation: {not: pow}}
    symptom: {behaves_as: {overflow: saturate}}

  - id: integer-pow-saturates
    cause: Integer Pow saturates, where the other integer operators keep the low bits.
    versions: ">=5"
    options: *cpu
    routes: ONNX Pow
    cases: [integer-power-and-shift/pow/int32/nchw]
    where: {dtype: "*int*", quantized: false}
    symptom: {behaves_as: {overflow: saturate}}

  # OpenCV 4's importer.
  - id: resize-attributes-are-ignored
    cause: >-
      The importer knows two flags, align_corners and half_pixel_centers. It ignores antialias, nearest_mode and
      the given scale, and takes each other coordinate rule for half_pixel or asymmetric.
    versions: "<5"
    options: *cpu
    routes: ONNX *
    cases: [impulse/linear-antialias/down, nearest-rounding/half_pixel/floor/scaled]
    where: {op: resize, coordinates: [half_pixel, pytorch_half_pixel, tf_half_pixel_for_nn]}
    symptom:
      behaves_as: {coordinates: half_pixel, rounding: round_prefer_ceil, antialias: false, scale_from: lengths}

  - id: resize-attributes-are-ignored-asymmetric
    cause: As resize-attributes-are-ignored, where neither flag is set.
    versions: "<5"
    options: *cpu
    routes: ONNX *
    cases: [nearest-rounding/asymmetric/ceil/scaled, nearest-rounding/half_pixel_symmetric/ceil/scaled]
    where: {op: resize, coordinates: [asymmetric, half_pixel_symmetric]}
    symptom:
      behaves_as: {coordinates: asymmetric, rounding: floor, antialias: false, scale_from: lengths}

  - id: resize-attributes-are-ignored-corners
    cause: As resize-attributes-are-ignored, where align_corners is set.
    versions: "<5"
    options: *cpu
    routes: ONNX *
    cases: [nearest-rounding/align_corners/floor/scaled]
    where: {op: resize, coordinates: align_corners}
    symptom:
      behaves_as: {rounding: round_prefer_ceil, antialias: false}

  - id: mean-divides-again
    cause: Mean divides by the count after each input from the third on, instead of once.
    versions: "<5"
    options: *cpu
    routes: ONNX Mean
    recorded:
      fold/mean/five/float32: 48-db9f41f02e-1.3431-0.2750
      fold/mean/five/float32-nhwc: 48-db9f41f02e+0.3929-3.9132
      fold/mean/four/float32: 48-16074d0d24+0.9204-1.3603
      fold/mean/four/float32-nhwc: 48-16074d0d24+3.4177+1.6234
      fold/mean/nine/float32: 48-7a9fe2d44f+4.2066+11.8928
      fold/mean/nine/float32-nhwc: 48-7a9fe2d44f-0.3168-1.7463
      fold/mean/seventeen/float32: 48-e0429f11da+0.0154+0.9773
      fold/mean/seventeen/float32-nhwc: 48-e0429f11da+3.8196+9.1299
      typed-inputs/mean-of-nine/float32/nhwc: 1197-88efe452cf+25.0396+117.5946

  - id: constant-slope-is-per-channel
    cause: PRelu lays a constant slope along axis 1, or repeats it for each image, whatever its shape says.
    versions: "<5"
    options: *cpu
    routes: ONNX PRelu
    recorded:
      constant/prelu/channel-nhwc/float32: 44-0619f9e829-3.9136-2.3908
      constant/prelu/whole/float32: 28-a4a789b75f+5.5534-5.8214

  - id: constant-slope-is-too-short
    cause: As constant-slope-is-per-channel, where the slope has fewer values than there are channels.
    versions: "<5"
    routes: ONNX PRelu
    cases: [constant/prelu/row/float32]
    symptom:
      verdict: error
      exact_message: >-
        error: OpenCV(<version>) <path>/elementwise_layers.cpp:<number>: error: (-215:Assertion failed) 0 <= cn0 &&
        cn0 < cn1 && cn1 <= (int)scale.total() in function 'apply'

  - id: relu-of-minus-infinity
    cause: ReLU multiplies a negative value by a slope of 0, which makes -infinity NaN.
    versions: "<5"
    options: *cpu
    recorded:
      activation-limits/float32: 31-91fbeaabbd
      typed-float-operation/special-relu/float32/nhwc: 31-91fbeaabbd

  # OpenCV 4 on OpenCL.
  - id: opencl-sum-repeats-the-second-input
    cause: The kernel that adds the third and later inputs is always given the second.
    options: {target: opencl}
    routes: layer
    recorded:
      fold/mean/five/float32: 48-db9f41f02e+2.1101-2.6138
      fold/mean/four/float32: 48-16074d0d24-2.2844-6.0227
      fold/mean/nine/float32: 48-7a9fe2d44f-4.0070-8.5579
      fold/mean/seventeen/float32: 48-e0429f11da+0.7963-10.0043
      fold/mean/three/float32: 48-9e5ccaaec0-0.7653-13.3196
      fold/sum/five/float32: 48-db9f41f02e-8.4833-10.4423
      fold/sum/four/float32: 48-16074d0d24-3.9668-9.6448
      fold/sum/nine/float32: 48-7a9fe2d44f-9.5650-15.2368
      fold/sum/seventeen/float32: 48-e0429f11da+3.6013-14.4598
      fold/sum/three/float32: 48-9e5ccaaec0+2.6743-10.0286
      three-input-sum: 16-89e9aca043+19.3125-9.9482
      weights/five/float32: 96-6efc2a8ad8-1.7801-10.9708
      weights/third-differs/float32: 96-617c2d9096+1.4192+0.9165

  - id: opencl-boxes-are-always-normalized
    cause: The PriorBox kernel ignores normalized_bbox.
    options: {target: opencl}
    routes: layer
    cases: [large-map/long-column]
    where: {normalized_bbox: false}
    symptom: {behaves_as: {normalized_bbox: true}}

  - id: opencl-clip-overruns
    cause: >-
      The clip kernel is given the number of values but handles four at a time, so it writes as far again past
      the end of the output. What that breaks differs from run to run; each such case gets a worker of its own.
    options: {target: opencl}
    routes: layer
    cases: ["boxes-and-offsets/ratios/outside/clip:true"]
    where: {clip: true}
    symptom:
      verdict: [crash, timeout]
      exact_message:
        - "killed by SIGABRT (Aborted)"
        - "killed by SIGSEGV (Segmentation fault)"
        - "killed by SIGBUS (Bus error)"
        - "killed by SIGILL (Illegal instruction)"
    cpu_dependent: true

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
    symptom: {violation: shape}

  - id: automatic-step-is-kept
    cause: PriorBox stores the step that it derives on the first forward, so a reused net is wrong on other shapes.
    routes: layer
    where: {op: prior_box, before: true, step: null}
    symptom: {max_share_out: 0.5, actual: finite}
    recorded:
      reused-layer/larger-map/automatic: [240, 0.4762]
      reused-layer/other-image/automatic: [240, 1.944]
      reused-layer/smaller-map/automatic: [240, 1.35]
      reused-layer/transposed-map/automatic: [240, 0.6]

  - id: min-and-max-drop-nan
    cause: Min and max compare and select, so a NaN survives in one operand only.
    options: *cpu
    cases: [min-nan-either-side]
    where: {operation: [min, max], dtype: "float*"}
    symptom: {expected: nan, actual: [operand, zero]} # A subnormal operand is flushed.

  - id: channel-modes-need-four-axes
    cause: >-
      Below rank 4 the Eltwise layer takes every input for one channel of the output's length, so it reads
      past a narrower input and out of step in a wider one.
    options: *cpu
    routes: layer
    cases: [channel-modes-combined/rank-2/relu]
    where: {channels: {not: same}, rank: {max: 3}, broadcast: true}
    symptom: {max_share_out: 1}
    cpu_dependent: true

  # The ONNX importer, in every version.
  - id: same-shape-is-copied
    cause: Resize returns its input whenever the output has the same shape, although a scale or a rule moves the samples.
    options: *cpu
    routes: ONNX *
    cases: [scale-keeps-length]
    where: [{resized: same, scale: {not: null}}, {resized: same, coordinates: tf_half_pixel_for_nn}]
    symptom: {actual: operand}

  - id: only-height-and-width-are-resized
    cause: Resize reads the lengths of axes 2 and 3 and ignores the others, without an error.
    options: *cpu
    routes: ONNX *
    cases: [axes/nearest/channels/nchw]
    where: [{axes: {any: {not: [2, 3]}}}]
    symptom: {violation: shape}

  - id: pow-of-a-subnormal
    cause: A net runs with subnormals flushed, and the C library's pow then gives neither the power nor that of 0.
    options: *cpu
    routes: ONNX Pow
    cases: [special-pairs/pow/float32, special-pairs/pow/float64]
    where: {dtype: "float*"}
    symptom: {operands: tiny, expected: tiny, actual: tiny}
    cpu_dependent: true

  # OpenCV 5's importer.
  - id: scales-need-four-entries
    cause: >-
      The importer accepts scales for named axes or for another rank than 4, then builds a layer that fails
      its own assertions.
    versions: ">=5"
    options: *cpu
    routes: ONNX Resize-*
    cases: [nearest-rounding/half_pixel/round_prefer_floor/scaled, rank/nearest-floor/signal-scaled/nchw]
    where: [{scale: {not: null}}, {rank: {not: 4}}]
    symptom:
      - {verdict: error, message: "ninputs == 1 || ninputs == 2 || ninputs >= 4"}
      - {verdict: error, message: "1-D Resize2 expects sizes baked as width param"}
      - {verdict: error, message: "scales.size() == 4 || scales.size() == 2"}

  - id: resize-10-takes-later-defaults
    cause: Resize of opset 10 is asymmetric and floors, but gets the defaults of opset 11.
    versions: ">=5"
    options: *cpu
    routes: ONNX Resize-10
    cases: [geometry/linear-asymmetric/half/nchw, nearest-rounding/asymmetric/floor/corners]
    where: {op: resize}
    symptom:
      - {behaves_as: {coordinates: half_pixel, rounding: round_prefer_floor}}
      # The same, together with linear-stops-short-of-the-edge or eight-bit-linear-truncates.
      - {behaves_as: {coordinates: half_pixel, tolerance: {atol: 8.0e-6}}}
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
    symptom: {max_relative_error: 8.0e-6}

  - id: quantized-linear-stops-short-of-the-edge
    cause: As linear-stops-short-of-the-edge, where it tips a 16-bit code over a half.
    versions: ">=5"
    options: *cpu
    routes: ONNX Resize-*
    cases: ["quantized-grid/linear/int16-coarser/shape:1x33x4x6/size:10x10/nchw"]
    where: {mode: linear, antialias: false, dtype: int16, quantized: true}
    symptom: {max_error: 0.7}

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
    symptom: {verdict: crash, message: SIGFPE}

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
    symptom: {verdict: error, message: "coeffs.size() == (size_t)ninputs"}

  - id: quantized-rank-is-lost
    cause: The fused quantized layer drops the leading axes that only a one-element operand has, and the net notices.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    cases: [broadcast-quantized/one-element/sub/int8]
    where: {quantized: true, broadcast: true}
    symptom: {verdict: error, message: "(Eltwise2Int8): output #0 changed during forward()"}

  - id: quantized-types-must-agree
    cause: The fused quantized layer reads every input and writes the output as the first input's type.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    recorded:
      quantized-other-output/sum/uint8: [172, 255]
      quantized-other-output/sum/int8: [175, 154]
      quantized-other-output/prod/uint8: [140, 255]
      quantized-other-output/prod/int8: [220, 255]

  - id: four-doubles-are-a-scalar
    cause: A float64 operand of shape [4, 1] is taken for a cv::Scalar, so only its first value is used.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    cases: [broadcast/same-count/sub/float64]
    where: {id: "broadcast/same-count/*/float64"}
    symptom: {verdict: error, message: "out.data == output.data"}
    recorded:
      broadcast/height/sub/float64: [90, 0.7613]
      broadcast/height/sum/float64: [90, 1.478]
      broadcast/height/prod/float64: [90, 0.5681]
      broadcast/height/div/float64: [90, 2.798]
      broadcast/height/max/float64: [88, 0.7408]
      broadcast/height/min/float64: [62, 0.3333]
      broadcast/height/floor_div/float64: [80, 4]
      broadcast/height/round_div/float64: [65, 5]
      broadcast/height/abs_diff/float64: [90, 0.6402]
      broadcast/height/squared_diff/float64: [90, 1.144]

  - id: constant-slope-is-read-as-float32
    cause: PRelu with a constant slope reads it as float32, whatever its type, or fails an assertion.
    versions: ">=5"
    options: *cpu
    routes: ONNX PRelu
    cases: [constant/prelu/channel/float16]
    where: {constant: true, dtype: [float16, float64]}
    symptom:
      - {verdict: error, message: "scale.type() == CV_32F"}
      - {operands: negative}
    recorded:
      constant/prelu/scalar/float64: [120, .inf]
      every-kernel-tail/prelu/float64/constant-scalar: [67, 14.78]

  - id: pow-special-values-under-broadcast
    cause: The code for a broadcast base or exponent gives NaN for NaN or infinity to the 0, and for the root of -infinity.
    versions: ">=5"
    options: *cpu
    routes: ONNX Pow
    cases: [special-scalar/pow/nan-first]
    where: {dtype: "float*", broadcast: true}
    symptom: {operands: [nan, inf], actual: nan}

  - id: uint64-fmod-through-float64
    cause: Mod with fmod=1 computes uint64 in float64, and loses the bits past 2^53.
    versions: ">=5"
    options: *cpu
    routes: ONNX Mod
    cases: [large-divisors/fmod/uint64]
    where: {operation: fmod, dtype: uint64}
    symptom: {operands: huge, max_error: 2048}

  - id: three-way-broadcast-raises
    cause: A variadic node fails an assertion when its first two inputs are both constant along the last axis.
    versions: ">=5"
    options: *cpu
    routes: [ONNX Sum, ONNX Mean, ONNX Min, ONNX Max]
    cases: [broadcast-three/sum/one-axis-each]
    where: {broadcast: true, input_count: {min: 3}}
    symptom: {verdict: error, message: "in function 'vecBinaryKernel'"}

  - id: shift-does-not-broadcast
    cause: BitShift takes one count, or one for each element, and fails an assertion on any other broadcast.
    versions: ">=5"
    options: *cpu
    routes: ONNX BitShift
    cases: [all-pairs-growth/shift_left-uint8/wrap]
    where: {broadcast: true}
    symptom: {verdict: error, message: "isScalarShift || inputs[1] == inputs[0]"}

  - id: shift-keeps-the-first-shape
    cause: BitShift returns the shape of its first input, even where a single count has more axes.
    versions: ">=5"
    options: *cpu
    routes: ONNX BitShift
    cases: [broadcast-integers/one-element/shift_left/uint8]
    where: {broadcast: true, shape: {count: {max: 1}}}
    symptom: {violation: shape, message: "shape is [5], expected [1, 1, 5]"}

  - id: shift-of-a-scalar-is-not-written
    cause: BitShift leaves an output of rank 0 uninitialised.
    versions: ">=5"
    options: *cpu
    routes: ONNX BitShift
    cases: [broadcast-integers/scalars/shift_left/int32]
    where: {rank: 0}
    symptom: {max_out: 1}
    cpu_dependent: true

  - id: cast-saturates
    cause: Cast to a narrower integer saturates, where ONNX keeps the low bits.
    versions: ">=5"
    options: *cpu
    routes: ONNX *
    cases: [other-output/sum/int32-to-int8-wrapped]
    where: {dtype: "*int*", output_dtype: "*int*", quantized: false}
    symptom: {actual: limit}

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
      fold/mean/four/float32: [48, 1.879]
      fold/mean/four/float32-nhwc: [48, 1.626]
      fold/mean/five/float32: [48, 2.061]
      fold/mean/five/float32-nhwc: [48, 2.514]
      fold/mean/nine/float32: [48, 1.76]
      fold/mean/nine/float32-nhwc: [48, 1.654]
      fold/mean/seventeen/float32: [48, 1.545]
      fold/mean/seventeen/float32-nhwc: [48, 1.308]

  - id: constant-slope-is-per-channel
    cause: PRelu lays a constant slope along axis 1, or repeats it for each image, whatever its shape says.
    versions: "<5"
    options: *cpu
    routes: ONNX PRelu
    recorded:
      constant/prelu/channel-nhwc/float32: [44, 11.75]
      constant/prelu/whole/float32: [28, 19.02]

  - id: constant-slope-is-too-short
    cause: As constant-slope-is-per-channel, where the slope has fewer values than there are channels.
    versions: "<5"
    routes: ONNX PRelu
    cases: [constant/prelu/row/float32]
    symptom: {verdict: error, message: "cn1 <= (int)scale.total()"}

  - id: relu-of-minus-infinity
    cause: ReLU multiplies a negative value by a slope of 0, which makes -infinity NaN.
    versions: "<5"
    options: *cpu
    cases: [activation-limits/float32]
    where: {activation: relu}
    symptom: {expected: zero, actual: nan}

  # OpenCV 4 on OpenCL.
  - id: opencl-sum-repeats-the-second-input
    cause: The kernel that adds the third and later inputs is always given the second.
    options: {target: opencl}
    routes: layer
    recorded:
      fold/mean/five/float32: [48, 3.426]
      fold/mean/four/float32: [48, 3.145]
      fold/mean/nine/float32: [48, 3.394]
      fold/mean/seventeen/float32: [48, 4.084]
      fold/mean/three/float32: [48, 2.462]
      fold/sum/five/float32: [48, 15.58]
      fold/sum/four/float32: [48, 12.82]
      fold/sum/nine/float32: [48, 36.11]
      fold/sum/seventeen/float32: [48, 73.69]
      fold/sum/three/float32: [48, 6.335]
      three-input-sum: [16, 90]
      weights/five/float32: [96, 6.748]
      weights/third-differs/float32: [96, 3.539]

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
      - {verdict: crash, message: "*"}
      - {verdict: timeout}
    cpu_dependent: true

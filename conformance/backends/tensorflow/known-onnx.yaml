# tf2onnx's faults, as seen in its release 1.17. Its files are at https://github.com/onnx/tensorflow-onnx.
format: 1
divergences:
  - id: integer-floor-division-truncates
    kind: bug
    title: FloorDiv of signed integers is converted to Div, which truncates, so -7 // 2 gives -3
    cause: FloorDiv becomes ONNX's Div, with a Floor after it for floats only.
    source: >-
      The docstring of tf.math.floordiv rounds toward the most negative integer. The class FloorDiv in tf2onnx's
      onnx_opset/math.py adds no correction for integers.
    upstream: https://github.com/onnx/tensorflow-onnx/issues/2174
    options: &onnx {via: onnx}
    cases: [all-pairs-division/floor_div/int8-by-positive, python-int/floor_div/left/int32]
    where: {operation: floor_div, dtype: "int*"}
    symptom: {behaves_as: {operation: div}}

  - id: integer-mod-takes-the-dividends-sign
    kind: bug
    title: FloorMod of signed integers gives the sign of the dividend, so -7 % 2 gives -1
    cause: FloorMod becomes a - Div(a, b) * b, and ONNX's Div truncates integers.
    source: >-
      The docstring of tf.math.floormod promises Python's remainder, which goes with a flooring division. See the class
      FloorMod in tf2onnx's onnx_opset/math.py.
    options: *onnx
    cases: [all-pairs-division/mod/int8-by-positive]
    where: {operation: mod, dtype: "int*"}
    symptom: {behaves_as: {operation: fmod}}

  - id: float-mod-in-four-steps
    kind: difference
    cause: >-
      FloorMod of floats becomes a - Floor(a / b) * b. Each step rounds, so a large quotient leaves few right digits,
      where the eager op is exact.
    source: >-
      The docstring of tf.math.floormod states only floor(x / y) * y + floormod(x, y) = x, with no accuracy. The class
      FloorMod in tf2onnx's onnx_opset/math.py follows that formula.
    options: *onnx
    cases: [float-arithmetic/mod/float32/nchw, wide-exponents/mod/float64]
    where: {operation: mod, dtype: "float*"}
    symptom: {model: mod_in_four_steps}

  - id: integers-compared-as-float32
    kind: bug
    title: Less and Greater cast integers to float32, so 16777216 < 16777217 is false
    cause: Both operands get a Cast to float32, which ONNX has not needed since opset 9.
    source: >-
      The docstring of tf.math.less gives the truth value of x < y, for 32-bit and 64-bit integers too. The class
      GreaterLess in tf2onnx's onnx_opset/logical.py has no handler after that of opset 7.
    options: *onnx
    cases: [integer-landmarks/less/int32, integer-landmarks/less/uint64]
    where: {operation: [less, greater, less_equal, greater_equal], dtype: ["*int32", "*int64"]}
    symptom: {model: compared_as_float32}

  - id: int8-right-shift-loses-the-sign
    kind: bug
    title: RightShift of int8 shifts zeros in, so -118 >> 1 gives 69
    cause: The operands are cast to uint8 for ONNX's BitShift, and the result is cast back.
    source: >-
      The docstring of tf.bitwise.right_shift promises an arithmetic shift for signed types. The class BitShift in
      tf2onnx's onnx_opset/math.py widens int16 and int32 first, but not int8.
    options: *onnx
    cases: [all-pairs-shift-right/int8]
    where: {operation: shift_right, dtype: int8}
    symptom: {model: shifted_as_unsigned}

  - id: integer-op-makes-an-invalid-model
    kind: bug
    title: AddN of integers, and Pow of int8 or int16, convert without an error to a model that is not valid ONNX
    cause: They become ONNX's Sum and Pow, which take no such types.
    source: >-
      ONNX's Sum (https://onnx.ai/onnx/operators/onnx__Sum.html) takes floats only, and the base of its Pow is a float,
      int32 or int64. tf2onnx's handlers AddN and Pow neither cast nor refuse other types.
    options: *onnx
    cases: [all-pairs/sum/int8, all-pairs-growth/pow-int8/wrap]
    where: {operation: [sum, pow], dtype: "*int*"}
    symptom:
      verdict: error
      exact_message: >-
        InvalidGraph: [ONNXRuntimeError] : 10 : INVALID_GRAPH : This is an invalid model. Type Error: Type
        'tensor(<word>)' of input parameter (<word>) of operator (<word>) in node (<word>) is invalid.

  - id: resize-to-float32-makes-an-invalid-model
    kind: bug
    title: A resize of any type but float32, such as tf.image.resize of a uint8 image, converts to a model that does not load
    cause: TensorFlow's op returns float32, ONNX's Resize keeps its input's type, and tf2onnx adds no Cast.
    source: >-
      The docstring of tf.image.resize gives float32 for every method but nearest. ONNX's Resize
      (https://onnx.ai/onnx/operators/onnx__Resize.html) has one type for X and Y. See the classes Resize and
      CropAndResize in tf2onnx's onnx_opset/nn.py.
    options: *onnx
    cases: [eight-bit-to-float/linear-antialias/up, crop-types/linear/to-float]
    where: {op: resize, output_dtype: float32, input_dtypes: {not: float32}}
    symptom:
      verdict: error
      exact_message: >-
        Fail: [ONNXRuntimeError] : 1 : FAIL : Type Error: Type (tensor(float)) of output arg (<word>) of node (<word>)
        does not match expected type (tensor(<word>)).

  - id: static-size-becomes-a-scale
    kind: bug
    title: A resize of static shape is converted with float32 scales, so 5 to 9 can become 5 to 8 or fail in a Reshape
    cause: >-
      The size is passed as a float32 scale, and the length is its product rounded down. With one channel, a Reshape to
      the shorter length follows, which fails where the runtime's own product reaches the right one.
    source: >-
      The docstring of tf.image.resize promises the given size. ONNX's Resize could take it as sizes, but the class
      Resize in tf2onnx's onnx_opset/nn.py uses those only where the input's shape is unknown.
    options: *onnx
    routes: ["* static"]
    cases: [type/nearest-floor/int32/up, geometry/cubic-antialias/up/nchw]
    where: {op: resize}
    symptom:
      - {model: size_as_float32_scale}
      - verdict: error
        exact_message: >-
          Fail: [ONNXRuntimeError] : 1 : FAIL : Non-zero status code returned while running Reshape node. Name:'<word>'
          Status Message: <path>:<number> onnxruntime::ReshapeHelper::ReshapeHelper(const onnxruntime::TensorShape&,
          onnxruntime::TensorShapeVector&, bool) input_shape_size == requested_shape_size was false. The input tensor
          cannot be reshaped to the requested shape. Input shape:{<numbers>}, requested shape:{<numbers>}

  - id: area-becomes-nearest
    kind: bug
    title: ResizeArea is silently converted to a nearest Resize
    cause: The handler takes every resize op that is neither bilinear nor bicubic for nearest.
    source: >-
      The docstring of tf.raw_ops.ResizeArea promises the average of the input pixels under each output pixel. The
      class Resize in tf2onnx's onnx_opset/nn.py lists the op, and has no branch for it.
    options: *onnx
    cases: [geometry/area/steep/nchw, geometry/area-corners/down/nchw]
    where: {mode: area}
    symptom:
      - {behaves_as: {mode: nearest, coordinates: asymmetric, rounding: floor}}
      - {behaves_as: {mode: nearest, coordinates: align_corners, rounding: round_prefer_ceil}}

  - id: older-bicubic-gets-the-newer-kernel
    kind: bug
    title: ResizeBicubic without half_pixel_centers is converted with cubic_coeff_a=-0.5 and exclude_outside=1
    cause: Those are right with half_pixel_centers only. Without it, TensorFlow uses -0.75 and repeats the edge.
    source: >-
      A converter must keep the eager op's output, and this differs from it far beyond rounding. The class
      Resize in tf2onnx's onnx_opset/nn.py sets both attributes whatever the flags.
    options: *onnx
    cases: [geometry/cubic-asymmetric/off-by-one/nchw, geometry/cubic-corners/half/nchw]
    where: {mode: cubic, cubic_a: -0.75}
    symptom: {behaves_as: {cubic_a: -0.5, border: exclude}}

  - id: nearest-crop-rounds-halves-down
    kind: bug
    title: crop_and_resize with method nearest picks the other pixel at a half
    cause: The Resize node gets no nearest_mode, so it rounds halves down, where TensorFlow rounds them up.
    source: >-
      ONNX's Resize (https://onnx.ai/onnx/operators/onnx__Resize.html) defaults to round_prefer_floor, and offers
      round_prefer_ceil. The class CropAndResize in tf2onnx's onnx_opset/nn.py sets neither.
    options: *onnx
    cases: ["crop/nearest/whole/size:1x12"]
    where: {mode: nearest, coordinates: tf_crop_and_resize}
    symptom: {behaves_as: {rounding: round_prefer_floor}}

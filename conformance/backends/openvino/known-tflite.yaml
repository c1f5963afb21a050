# Faults of the TFLite importer. Those of the CPU plugin's kernels are in known.yaml, which holds here too.
format: 1
divergences:
  - id: tflite-nearest-ignores-half-pixel
    kind: bug
    title: The TFLite importer ignores half_pixel_centers of RESIZE_NEAREST_NEIGHBOR
    cause: The importer reads half_pixel_centers of a nearest resize as false, so 0 1 2 3 halved gives 0 2, not 1 3.
    source: >-
      The option is in TFLite's schema, and LiteRT follows it. The importer's decoder reads it for RESIZE_BILINEAR, and
      returns false for this op:
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/tensorflow_lite/src/decoder_flatbuffer.cpp
    options: &via {via: tflite}
    versions: &version ">=2026.5"
    cases: [geometry/nearest-centre/steep/nchw, type/nearest-centre/int32/up]
    where: {mode: nearest, coordinates: {not: [asymmetric, align_corners]}}
    symptom:
      - {behaves_as: &legacy {coordinates: asymmetric, rounding: floor}}
      # With align_corners set as well, that alone is left.
      - {behaves_as: &corners {coordinates: align_corners, rounding: round_prefer_ceil}}
      # The same, together with integers-through-float32.
      - {behaves_as: *legacy, model: resampled_in_float32}
      - {behaves_as: *corners, model: resampled_in_float32}

  - id: tflite-integer-division-floors
    kind: bug
    title: The TFLite importer makes the integer DIV round down, where LiteRT truncates
    cause: DIV becomes Divide with its default, which rounds integers down. -7 / 2 gives -4, and LiteRT gives -3.
    source: >-
      TFLite has FLOOR_DIV for rounding down, and LiteRT's DIV truncates. The importer's table maps DIV to a plain Divide:
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/tensorflow_lite/src/op_table.cpp
    options: *via
    versions: *version
    cases: [signs-of-division/div, integer-division/div/int32/nchw]
    where: {operation: div, dtype: "int*", quantized: false}
    symptom:
      - {behaves_as: {operation: floor_div}}
      # The same, together with integers-through-float32.
      - {behaves_as: {operation: floor_div}, model: through_float32}

  - id: tflite-quantized-values-are-rounded
    kind: difference
    title: Imported quantized arithmetic is less exact than TFLite's integer kernels
    cause: >-
      The importer writes each quantization as a FakeQuantize, which counts in float32 from the least code. So an int16
      result is a code off near a tie, and many codes off where the output's scale is much finer than the inputs'.
    source: >-
      The importer promises no integer arithmetic: it replaces each quantized tensor by a FakeQuantize of float32 in
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/tensorflow_lite/src/tflite_transformations/tflite_quantize_resolver.cpp
    options: *via
    versions: *version
    cases: [chip-quantization-pairs/sum/int16-fine-output/nchw]
    where: {operation: [sum, sub, prod], quantized: true}
    symptom: {model: counted_from_the_least_code}

  - id: tflite-equal-quantized-values-differ
    kind: bug
    title: The TFLite importer finds equal quantized values unequal when their zero points differ
    cause: >-
      Each operand goes through a FakeQuantize that counts in float32 from its least code. With one scale and two zero
      points, equal values are then rounded apart, so EQUAL is false for them and LESS may be true.
    source: >-
      A quantized value is scale * (code - zero_point), and LiteRT finds these equal. The importer's FakeQuantize is in
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/tensorflow_lite/src/tflite_transformations/tflite_quantize_resolver.cpp
    options: *via
    versions: *version
    cases: [quantized-comparison/equal/same-scale]
    where: {operation: [equal, not_equal, less, less_equal, greater, greater_equal], quantized: true}
    symptom: {model: compared_from_the_least_code}
    cpu_dependent: true

  - id: tflite-plain-integer-bilinear-does-not-load
    kind: difference
    title: The TFLite importer fails on a RESIZE_BILINEAR of integers that are not quantized
    cause: The importer gives the op a float32 output, as TensorFlow's has, and then finds that the file states another type.
    source: >-
      LiteRT runs such a model, but TensorFlow's own op always returns float32, and the importer shares that translation:
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/tensorflow_common/src/op/interpolate.cpp
    options: *via
    versions: *version
    cases: [type/linear/int8/up]
    where: {mode: linear, quantized: false, dtype: [uint8, int8, int16]}
    symptom:
      verdict: error
      exact_message: >-
        RuntimeError: Exception from src/inference/src/cpp/core.cpp:<number>: Check 'input_type.compatible(type)' failed at
        src/frontends/tensorflow_lite/src/utils.cpp:<number>: FrontEnd API failed with GeneralFailure: Inconsistent type
        inference: tflite <word>, ov f32

  - id: tflite-floor-division-through-float32
    kind: bug
    title: An imported FLOOR_DIV of int32 loses the bits past the 24th
    cause: The importer writes several ops for an integer FLOOR_DIV, and the plugin divides int32 in float32.
    source: >-
      The page of the CPU device lists int32 among the types that it computes in, and these results fit int32:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/openvino-workflow/running-inference/inference-devices-and-modes/cpu-device.rst
    options: *via
    versions: *version
    recorded:
      integer-division/floor_div/int32/nchw: 21-421f985737

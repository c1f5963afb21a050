# Faults of models that come through the ONNX importer. Those of known.yaml hold here too.
format: 1
divergences:
  - id: onnx-antialias-is-ignored
    kind: bug
    title: An ONNX Resize with antialias=1 is not antialiased
    cause: >-
      The importer passes antialias to the modes linear_onnx and cubic, which ignore it. 0 0 8 0 0 0 0 0 shrunk to two
      gives 4 0 with it and without.
    source: >-
      ONNX's Resize-18 says that antialias stretches the filter of linear and cubic when it shrinks:
      https://onnx.ai/onnx/operators/onnx__Resize.html
    upstream: https://github.com/openvinotoolkit/openvino/issues/35893
    options: &via {via: onnx}
    versions: &version ">=2026.5"
    cases: [geometry/linear-antialias/down/nchw, network/thumbnail]
    where: {antialias: true}
    symptom:
      - {behaves_as: &plain {antialias: false, border: replicate}}
      # The same, together with a fault of the plugin or with onnx-cubic-writes-one-column.
      - {behaves_as: *plain, precision: {intermediate: float32}}
      - {behaves_as: *plain, computed_in: int32}
      - {behaves_as: *plain, model: unchanged_axes_copied}
      - {behaves_as: *plain, model: first_column_only}

  - id: onnx-exclude-outside-is-ignored
    kind: bug
    title: The ONNX importer ignores exclude_outside of Resize
    cause: The importer never reads exclude_outside, so a cubic repeats the edge. 8 0 0 0 doubled starts with 8.84 either way.
    source: >-
      ONNX's Resize says that exclude_outside gives the taps outside the tensor no weight. The importer neither reads nor
      refuses it: https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/onnx/frontend/src/op/resize.cpp
    options: *via
    versions: *version
    cases: [geometry/cubic-keys/up-and-down/nchw]
    where: {mode: cubic, border: exclude}
    symptom:
      - {behaves_as: &repeated {border: replicate}}
      # The same, together with a fault of the plugin or with onnx-cubic-writes-one-column.
      - {behaves_as: *repeated, precision: {intermediate: float32}}
      - {behaves_as: *repeated, computed_in: int32}
      - {behaves_as: *repeated, model: unchanged_axes_copied}
      - {behaves_as: *repeated, model: first_column_only}

  - id: onnx-aspect-policy-is-ignored
    kind: bug
    title: The ONNX importer ignores keep_aspect_ratio_policy of Resize
    cause: The importer never reads keep_aspect_ratio_policy, so the output has the given sizes, and another shape than it should.
    source: >-
      ONNX's Resize-18 derives the output's shape from the policy. The importer neither reads nor refuses it:
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/onnx/frontend/src/op/resize.cpp
    options: *via
    versions: *version
    cases: ["aspect/linear/not_larger/wide"]
    where: {aspect: {not: stretch}}
    symptom:
      - {behaves_as: {aspect: stretch}}
      # The same, together with onnx-antialias-is-ignored or onnx-exclude-outside-is-ignored.
      - {behaves_as: {aspect: stretch, antialias: false, border: replicate}}

  - id: onnx-cubic-writes-one-column
    kind: bug
    title: A cubic ONNX Resize of a channels-last image returns uninitialised memory
    cause: >-
      When a cubic Resize of four axes changes the second, only the first index of the third is written. The rest of the
      output is whatever the memory held.
    source: >-
      ONNX's Resize takes a size for each axis, and resizes any of them: https://onnx.ai/onnx/operators/onnx__Resize.html
    options: *via
    versions: *version
    cases: [geometry/cubic/down/nhwc]
    where: {mode: cubic, layout: NHWC}
    symptom: {model: first_column_only}

  - id: onnx-nan-casts-to-false
    kind: bug
    title: An ONNX Cast of NaN to bool gives false
    cause: Cast to bool turns NaN into false, so a logical operation on floats takes NaN for 0.
    source: >-
      ONNX's Cast turns a zero into false, and every other float into true:
      https://onnx.ai/onnx/operators/onnx__Cast.html
    options: *via
    versions: *version
    cases: [special-predicates/logical_xor/float16]
    where: {operation: "logical_*", dtype: "*float*"}
    symptom: {model: nan_is_false}

  - id: onnx-quantized-results-are-rounded
    kind: difference
    title: An int16 QuantizeLinear is a code off near a tie
    cause: >-
      The plugin counts in float32 from the least code, which leaves an int16 result 8 bits after the point. So 201.498
      becomes 202.
    source: >-
      ONNX's QuantizeLinear rounds x / scale to nearest, and states no accuracy for the division:
      https://onnx.ai/onnx/operators/onnx__QuantizeLinear.html
    options: *via
    versions: *version
    cases: [chip-product-multiplier/int16-coarse/nhwc]
    where: {operation: [sum, sub, prod], quantized: true}
    symptom: {model: counted_from_the_least_code}

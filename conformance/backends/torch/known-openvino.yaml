# Faults of openvino.convert_model. Those of torch's eager kernels and of OpenVINO's plugin are in their own known.yaml,
# and hold here too.
format: 1
divergences:
  - id: one-output-samples-the-first-input
    kind: bug
    title: convert_model changes a linear or bicubic interpolate whose output is one long
    cause: >-
      The converter writes pytorch_half_pixel, which samples position 0 for an output of length 1. torch samples the
      centre, so 0 1 2 3 gives 1.5 in torch and 0 after conversion.
    source: >-
      A converted model is to compute what the torch model does. The converter picks the rule in
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/pytorch/src/op/upsample.cpp
    options: &via {via: openvino}
    cases: [geometry/linear/to-one/nchw]
    where: {mode: [linear, cubic], output_shape: {any: 1}}
    symptom: {behaves_as: {coordinates: pytorch_half_pixel}}

  - id: antialias-loses-its-scale
    kind: bug
    title: convert_model changes an antialiased interpolate whose scale_factor leaves a fraction
    cause: >-
      The converter writes a Pillow mode, which takes its step from the two lengths. torch takes it from scale_factor,
      so the two differ where the scaled length is not whole.
    source: >-
      The docstring of interpolate says that scale_factor is used as it is, unless recompute_scale_factor is set. The
      converter picks the mode in
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/pytorch/src/op/upsample.cpp
    options: *via
    cases: ["scale/linear-antialias/scale:1.5x0.8/nchw"]
    where: {antialias: true, scale: {not: null}}
    symptom: {behaves_as: {scale_from: lengths}}

  - id: python-float-becomes-float32
    kind: difference
    title: convert_model rounds a Python float to float32, even beside a float64 tensor
    cause: The IR holds 0.7 as 0.699999988. The plugin then computes float64 in float32 too.
    source: >-
      The converter gives a Python float the type f32, in openvino/frontend/pytorch/utils.py of the installed package, and
      the CPU device computes in no wider type.
    options: *via
    routes: scalar *
    cases: [python-float/sub/right/float64]
    where: {dtype: float64}
    symptom:
      - {precision: {intermediate: float32}}
      - {computed_in: float32}
      # The same, together with the plugin's remainder-is-rounded.
      - {computed_in: float32, model: remainder_through_quotient}

  - id: bytes-are-not-clamped-between-passes
    kind: difference
    title: A converted bicubic interpolate of uint8 saturates once, where torch does after each axis
    cause: torch stores uint8 between its two passes, so an overshoot is cut twice. Interpolate cuts it only at the end.
    source: >-
      The docstring of interpolate says that a uint8 result is saturated, and not whether that happens between the passes.
    options: *via
    cases: [clamped-passes/torch-cubic/up/nchw]
    where: {mode: cubic, dtype: uint8}
    symptom: {behaves_as: {intermediate: null}}

  - id: same-length-becomes-a-copy
    kind: difference
    title: A converted interpolate copies an axis that keeps its length, where torch's bicubic applies the scale
    cause: Interpolate takes the scale of an axis that keeps its length as 1. torch's bicubic samples by scale_factor.
    source: >-
      The docstring of interpolate says that scale_factor is used as it is, but torch's own linear modes copy such an axis
      too.
    options: *via
    cases: ["scale/cubic/scale:1.15x1.1/nchw"]
    where: {scale: {not: null}}
    symptom: {model: unchanged_axes_copied}

  # These are faults of the plugin that its own backend has no call for.
  - id: dynamic-eight-bit-division-rounds
    kind: bug
    title: Divide of 8-bit tensors with dynamic shapes rounds to nearest
    cause: With open lengths, the uint8 7 / 2 gives 4. The same model with static shapes gives 3.
    source: >-
      Divide-1 divides integers with or without flooring, and neither makes 7 / 2 equal 4:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/documentation/openvino-ir-format/operation-sets/operation-specs/arithmetic/divide-1.rst
    options: *via
    routes: "* dynamic"
    cases: [integer-division/div/uint8/nchw]
    where: {operation: div, dtype: [uint8, int8]}
    symptom: {behaves_as: {operation: round_div}}

  - id: nan-casts-to-false
    kind: bug
    title: Converting NaN to bool gives false
    cause: The converter casts each operand of a logical operation to bool, and the plugin's Convert turns NaN into false.
    source: The docstring of torch.logical_and says that zeros are false, and all other values true.
    options: *via
    cases: [special-predicates/logical_and/float32]
    where: {operation: "logical_*", dtype: "*float*"}
    symptom:
      - {model: nan_is_false}
      # The same, together with float64-is-float32.
      - {model: nan_is_false, computed_in: float32}

  - id: top-bit-casts-to-false
    kind: bug
    title: Converting to bool gives false for some integers whose top bit is set
    cause: The converter casts each operand of a logical operation to bool, and the plugin's Convert turns the least int32 into false.
    source: The docstring of torch.logical_and says that zeros are false, and all other values true.
    options: *via
    recorded:
      integer-landmarks/logical_and/int32: 37-3a67c2b2df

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

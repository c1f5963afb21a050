# Faults of pnnx. Those of torch's eager kernels and of ncnn's layers are in their own known.yaml, and hold here too.
format: 1
divergences:
  - id: remainder-becomes-c-remainder
    kind: bug
    title: pnnx converts torch.remainder to ncnn's REMAINDER, which is C's remainder
    cause: >-
      torch.remainder has the sign of the divisor. pnnx writes BinaryOp 17, which subtracts the nearest multiple, so
      5 % 3 gives -1.
    source: >-
      The docstring of torch.remainder says that it is Python's modulus. A review of the operation in ncnn notes that
      rounding the quotient is not torch's floor: https://github.com/Tencent/ncnn/pull/4912
    options: &via {via: pnnx}
    cases: [broadcast/row/mod/float32]
    where: {operation: mod}
    symptom: {model: remainder_of_nearest_quotient}

  - id: nearest-exact-becomes-nearest
    kind: difference
    title: pnnx writes nearest for a nearest-exact that has a scale_factor
    cause: >-
      ncnn has no nearest-exact. With a scale_factor, pnnx logs that the mode is unsupported, and yet succeeds and writes
      plain nearest. With a size it writes no layer of ncnn's.
    source: >-
      pnnx's log says "unsupported interpolate mode nearest-exact". The pass is
      https://github.com/Tencent/ncnn/blob/master/tools/pnnx/src/pass_ncnn/F_interpolate.cpp
    options: *via
    cases: ["scale/nearest-centre/scale:1.5x0.8/nchw"]
    where: {mode: nearest, scale: {not: null}}
    symptom: {behaves_as: {coordinates: asymmetric, rounding: floor}}

  - id: volume-is-not-resized
    kind: difference
    title: pnnx writes an Interp with no size for a resize of three axes
    cause: >-
      ncnn resizes at most two axes. pnnx logs that the size is unsupported, and yet succeeds and writes an Interp that
      returns its input.
    source: >-
      pnnx's log says "unsupported upsample size". Its passes write one or two lengths, as in
      https://github.com/Tencent/ncnn/blob/master/tools/pnnx/src/pass_ncnn/F_interpolate.cpp
    options: *via
    cases: [rank/linear/volume/nchw]
    where: {axes: {count: 3}}
    symptom: {behaves_as: {size: null, scale: [1, 1, 1], mode: nearest, coordinates: asymmetric, rounding: floor, border: null}}

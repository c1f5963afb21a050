# One operator instance, run on something else first.
cases:
  - name: reused-instance
    op: resize
    note: tables, scales or buffers kept from an earlier call
    shape: [1, 2, 5, 7]
    matrix:
      convention:
        nearest-floor: {mode: nearest, coordinates: asymmetric, rounding: floor}
        linear: {mode: linear}
        linear-corners: {mode: linear, coordinates: align_corners}
        cubic: {mode: cubic}
      earlier:
        same-shape: {size: [8, 9], before: [{}]}
        smaller-input: {size: [8, 9], before: [{shape: [1, 2, 3, 4]}]}
        larger-input: {size: [8, 9], before: [{shape: [1, 2, 11, 12]}]}
        transposed-input: {size: [8, 9], before: [{shape: [1, 2, 7, 5]}]}
        fewer-channels: {size: [8, 9], before: [{shape: [1, 1, 5, 7]}]}
        other-size: {size: [8, 9], before: [{size: [4, 13]}]}
        scaled: {scale: [2, 2], before: [{shape: [1, 2, 3, 4]}, {shape: [2, 2, 8, 9]}]}
        other-scale-same-length: {scale: [1.5, 1.5], before: [{scale: [1.4, 1.45]}]}
      layout: [NCHW, NHWC]

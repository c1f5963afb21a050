# Signals, volumes, and axes other than the last two.
cases:
  - name: rank
    op: resize
    note: 1-D and 3-D inputs have kernels of their own
    matrix:
      convention:
        nearest-floor: {mode: nearest, coordinates: asymmetric, rounding: floor}
        nearest-centre: {mode: nearest, coordinates: tf_half_pixel_for_nn, rounding: floor}
        linear: {mode: linear}
        linear-corners: {mode: linear, coordinates: align_corners}
        linear-antialias: {mode: linear, antialias: true, border: exclude}
        cubic: {mode: cubic}
        area: {mode: area}
        adaptive: {mode: adaptive}
      geometry:
        signal-up: {shape: [2, 3, 7], size: [18]}
        signal-down: {shape: [1, 2, 19], size: [8]}
        signal-scaled: {shape: [1, 2, 7], scale: [1.7]}
        volume: {shape: [2, 2, 3, 7, 4], size: [5, 4, 9]}
        volume-same-depth: {shape: [1, 3, 3, 4, 5], size: [3, 8, 10]}
        volume-scaled: {shape: [1, 2, 5, 3, 4], scale: [0.7, 2, 1.6]}
      layout: [NCHW, NHWC]

  - name: axes
    op: resize
    note: axes are sorted without their sizes, ignored, or taken to be the last ones
    matrix:
      mode: [nearest, linear, cubic]
      geometry:
        width: {shape: [1, 2, 4, 5], axes: [3], size: [8]}
        height: {shape: [1, 2, 4, 5], axes: [-2], scale: [1.75]}
        reversed: {shape: [1, 2, 4, 5], axes: [3, 2], size: [9, 3]}
        channels: {shape: [1, 5, 3, 4], axes: [1], size: [8]}
        batch: {shape: [3, 2, 3, 4], axes: [0], size: [5]}
        apart: {shape: [2, 5, 3, 4], axes: [1, 3], size: [3, 7]}
        all: {shape: [2, 3, 4, 5], axes: [0, 1, 2, 3], size: [3, 2, 7, 4]}
        vector: {shape: [7], axes: [0], size: [12]}
        matrix: {shape: [5, 7], axes: [0, 1], size: [8, 4]}
        rank-six: {shape: [1, 2, 2, 3, 4, 5], axes: [4, 5], size: [6, 3]}
      layout: [NCHW, NHWC]

  - name: axes-out-of-order
    op: resize
    note: scales or a roi are read in the order of the tensor's axes, not in that of the list
    mode: linear
    shape: [1, 2, 4, 5]
    axes: [3, 2]
    matrix:
      keys:
        scaled: {scale: [2, 1.5]}
        cropped: {coordinates: tf_crop_and_resize, roi: [0.25, 0, 0.75, 0.5], size: [7, 3]}

  - name: volume-types
    op: resize
    note: rounding after each of three passes
    shape: [1, 2, 3, 5, 4]
    size: [5, 3, 7]
    matrix: {mode: [nearest, linear], dtype: [uint8, float16, float64]}

  - name: volume-keeps-aspect
    op: resize
    note: a volume taken for an image, where an aspect policy makes a model name its three axes
    mode: linear
    shape: [1, 2, 3, 4, 5]
    size: [6, 8, 10]
    aspect: not_larger

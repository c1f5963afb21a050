# The second reading of each place where ONNX Resize has two. The other files have the first.
cases:
  - name: unscaled-same-length
    op: resize
    note: the length stays 3, and so does every value
    inputs: [{shape: [1, 1, 1, 3], values: [0, 10, 20]}]
    mode: linear
    scale: [1, 1.25]
    same_length: unscaled
    expect: [0, 10, 20]

  - name: unscaled-axis
    op: resize
    note: the scale of the axis that changes its length must still be used as given
    shape: [1, 2, 5, 7]
    same_length: unscaled
    matrix:
      mode:
        nearest: {mode: nearest, coordinates: asymmetric, rounding: floor}
        linear: {mode: linear}
        cubic: {mode: cubic}
        antialiased: {mode: linear, antialias: true, border: exclude}
      scales:
        both-stay: {scale: [1.15, 1.1]}
        width-stays: {scale: [0.7, 1.1]}
        height-stays: {scale: [1.15, 1.7]}

  - name: unrounded-corners
    op: resize
    note: 4 * 0.6 is 2.4, so the step is 3 / 1.4 and the last output misses the corner
    inputs: [{shape: [1, 1, 1, 4], values: [0, 7, 14, 21]}]
    mode: linear
    coordinates: align_corners
    scale: [1, 0.6]
    coordinates_from: unrounded_length
    expect: [0, 15]

  - name: unrounded-length
    op: resize
    note: the rounded length used for the unrounded one
    shape: [1, 2, 6, 9]
    coordinates_from: unrounded_length
    matrix:
      mode: [nearest, linear, cubic]
      geometry:
        corners-up: {coordinates: align_corners, scale: [1.6, 2.3]}
        corners-down: {coordinates: align_corners, scale: [0.8, 0.4]}
        nearly-one: {coordinates: pytorch_half_pixel, scale: [0.25, 0.2]}

  - name: unrounded-length-of-one
    op: resize
    note: the only output lies at -0.5, which a cubic tells from 0
    shape: [1, 2, 4, 8]
    mode: cubic
    coordinates: pytorch_half_pixel
    size: [3, 1]
    coordinates_from: unrounded_length

  - name: packed-readings
    op: resize
    note: a channels-last kernel of its own that knows only the first reading
    shape: [1, 3, 5, 7]
    layout: NHWC
    mode: linear
    matrix:
      reading:
        unscaled: {scale: [1.15, 2.1], same_length: unscaled}
        unrounded: {coordinates: align_corners, scale: [1.59, 2.4], coordinates_from: unrounded_length}

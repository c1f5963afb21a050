# Every convention that a framework offers, each on the shapes and data where resize kernels go wrong.
define:
  nearest: &nearest
    nearest-floor: {mode: nearest, coordinates: asymmetric, rounding: floor}  # torch, INTER_NEAREST, TF 1
    nearest-centre: {mode: nearest, coordinates: tf_half_pixel_for_nn, rounding: floor}  # TF 2, Pillow, "exact"
    nearest-corners: {mode: nearest, coordinates: align_corners, rounding: round_prefer_ceil}  # TF 1, Arm NN
    nearest-onnx: {mode: nearest}
  linear: &linear
    linear: {mode: linear}
    linear-asymmetric: {mode: linear, coordinates: asymmetric}
    linear-corners: {mode: linear, coordinates: align_corners}
  both-flags: &both-flags  # OpenCV's CUDA resize with align_corners and half_pixel_centers
    nearest-both-flags: {mode: nearest, coordinates: align_corners_half_pixel_for_nn, rounding: round_prefer_ceil}
    linear-both-flags: {mode: linear, coordinates: align_corners_half_pixel}
  cubic: &cubic
    cubic: {mode: cubic}  # torch, OpenCV, ONNX
    cubic-asymmetric: {mode: cubic, coordinates: asymmetric}
    cubic-corners: {mode: cubic, coordinates: align_corners}
    cubic-keys: {mode: cubic, cubic_a: -0.5, border: exclude}  # TF 2
  antialiased: &antialiased  # TF, Pillow and torch
    linear-antialias: {mode: linear, antialias: true, border: exclude}
    cubic-antialias: {mode: cubic, cubic_a: -0.5, antialias: true, border: exclude}
    lanczos3-antialias: {mode: lanczos, antialias: true, border: exclude}
    box-antialias: {mode: box, antialias: true, border: exclude}
    hamming-antialias: {mode: hamming, antialias: true, border: exclude}
  windowed: &windowed  # OpenCV's Lanczos, then the rest of TF's ScaleAndTranslate
    lanczos4: {mode: lanczos, lobes: 4}
    lanczos3: {mode: lanczos, border: exclude}
    lanczos5: {mode: lanczos, lobes: 5, border: exclude}
    lanczos5-antialias: {mode: lanczos, lobes: 5, antialias: true, border: exclude}
    gaussian: {mode: gaussian, border: exclude}
    gaussian-antialias: {mode: gaussian, antialias: true, border: exclude}
    mitchell: {mode: mitchell, border: exclude}
    mitchell-antialias: {mode: mitchell, antialias: true, border: exclude}
  means: &means
    area: {mode: area}
    area-corners: {mode: area, coordinates: align_corners_half_pixel}
    adaptive: {mode: adaptive}
  common: &common {<<: [*nearest, *linear, *cubic, *antialiased, *means]}
  all: &all {<<: [*common, *both-flags, *windowed]}

cases:
  - name: geometry
    op: resize
    note: a wrong formula, or a shortcut for one ratio that changes the answer
    matrix:
      convention: *all
      geometry:
        up: {shape: [1, 3, 4, 5], size: [7, 9]}
        down: {shape: [2, 3, 11, 13], size: [4, 5]}
        double: {shape: [1, 4, 3, 5], size: [6, 10]}
        half: {shape: [1, 3, 8, 12], size: [4, 6]}
        up-and-down: {shape: [2, 2, 5, 14], size: [12, 9]}
        same-height: {shape: [1, 1, 6, 7], size: [6, 17]}
        same: {shape: [1, 3, 5, 6], size: [5, 6]}
        from-one: {shape: [1, 3, 1, 1], size: [3, 4]}
        to-one: {shape: [1, 3, 5, 6], size: [1, 1]}
        off-by-one: {shape: [1, 1, 16, 17], size: [17, 16]}
        steep: {shape: [1, 1, 29, 2], size: [3, 21]}
      layout: [NCHW, NHWC]

  - name: ratio
    op: resize
    note: fast paths for whole ratios, or keyed on one axis, on the element count or on a square image
    matrix:
      convention: {<<: [*nearest, *linear, *means], cubic: {mode: cubic}}
      geometry:
        triple: {shape: [1, 3, 3, 4], size: [9, 12]}
        third: {shape: [1, 3, 9, 12], size: [3, 4]}
        quadruple: {shape: [1, 2, 3, 2], size: [12, 8]}
        quarter: {shape: [1, 2, 12, 16], size: [3, 4]}
        double-width: {shape: [1, 2, 5, 4], size: [7, 8]}
        same-width: {shape: [1, 2, 9, 6], size: [4, 6]}
        transposed: {shape: [1, 2, 4, 9], size: [9, 4]}
        corners-double: {shape: [1, 2, 3, 5], size: [5, 9]}
        to-column: {shape: [1, 2, 4, 7], size: [6, 1]}
        from-row: {shape: [1, 2, 1, 7], size: [3, 10]}
      layout: [NCHW, NHWC]

  - name: eight-bit
    op: resize
    note: overshoot that wraps, sums that overflow, and coarse fixed-point weights
    dtype: uint8
    matrix:
      convention: *all
      geometry:
        up: {shape: [1, 3, 6, 7], size: [11, 16], fill: extremes}
        down: {shape: [1, 3, 19, 23], size: [7, 10]}
        double: {shape: [1, 4, 5, 9], size: [10, 18]}
        half: {shape: [1, 1, 10, 36], size: [5, 18]}
      layout: [NCHW, NHWC]

  - name: eight-bit-to-float
    op: resize
    note: tf.image.resize returns float32 from uint8, so nothing may be rounded on the way
    dtype: uint8
    output_dtype: float32
    layout: NHWC
    matrix:
      convention: *all
      geometry: {up: {shape: [1, 3, 4, 5], size: [7, 9]}, down: {shape: [1, 3, 11, 13], size: [4, 5]}}

  - name: flat
    op: resize
    note: weights that do not sum to 1, or truncation, change a flat image
    fill: flat
    layout: NHWC
    shape: [1, 3, 7, 10]
    size: [12, 7]
    matrix:
      convention: *all
      level: {white: {dtype: uint8}, grey: {dtype: uint8, range: [0, 201]}, float: {range: [0, 1000.1]}}

  - name: impulse
    op: resize
    note: one bright pixel shows the kernel itself, and any tap that should not be there
    fill: impulse
    layout: NHWC
    matrix:
      convention: *all
      geometry: {up: {shape: [1, 1, 9, 11], size: [23, 29]}, down: {shape: [1, 1, 23, 29], size: [9, 11]}}

  - name: long-row
    op: resize
    note: a step that is rounded or accumulated drifts along a high-contrast row
    fill: extremes
    layout: NHWC
    matrix:
      convention: {<<: [*nearest, *linear], cubic: {mode: cubic}, area: {mode: area}, adaptive: {mode: adaptive}}
      geometry:
        300-to-299: {shape: [1, 1, 2, 300], size: [2, 299]}
        641-to-1000: {shape: [1, 1, 2, 641], size: [3, 1000]}
        tall: {shape: [1, 1, 1000, 2], size: [777, 2]}
      dtype: [float32, uint8]

  - name: mean-error
    op: resize
    note: truncation stays within a step, and shows only in the mean of many outputs
    shape: [1, 3, 19, 21]
    size: [26, 29]
    matrix:
      convention: {<<: [*linear, *antialiased, *means], cubic: {mode: cubic}}
      dtype: [uint8, int8]
      layout: [NCHW, NHWC]

  - name: not-finite
    op: resize
    note: NaN and infinity must reach the outputs that weigh them, and no distant ones
    fill: speckled
    matrix:
      convention: *common
      geometry:
        up: {shape: [1, 2, 9, 12], size: [13, 25]}
        down: {shape: [1, 3, 14, 21], size: [11, 14], layout: NHWC}
    exclude: [{convention: [cubic-antialias, lanczos3-antialias]}]
  - name: not-finite
    op: resize
    note: the same for wide windows, on single rows so that some of them hold finite values only
    fill: speckled
    antialias: true
    border: exclude
    matrix:
      convention: {cubic-antialias: {mode: cubic, cubic_a: -0.5}, lanczos3-antialias: {mode: lanczos}}
      geometry:
        up: {shape: [1, 2, 1, 60], size: [2, 125]}
        down: {shape: [1, 3, 105, 1], size: [70, 1], layout: NHWC}

  - name: magnitudes
    op: resize
    note: values far from 1 show narrowing, a clamp, or error that leaks from a large neighbour
    shape: [1, 2, 6, 9]
    size: [10, 7]
    layout: NHWC
    matrix:
      convention: {<<: [*nearest, *linear], cubic: {mode: cubic}, area: {mode: area}}
      data: {wide: {fill: wide}, tiny: {range: [-1.0e-20, 1.0e-20]}, offset: {range: [100000, 100030]}}

  - name: short-sweep
    op: resize
    note: every pair of short lengths, where windows are wider than the input
    shape: [1, 1, 2, 1]
    size: [2, 1]
    layout: NHWC
    sweep: 8
    matrix:
      convention: {<<: [*nearest, *linear]}

  - name: sweep
    op: resize
    note: every pair of lengths to 128, as an off-by-one can need one exact ratio
    tier: full
    shape: [1, 1, 1, 1]
    size: [1, 1]
    layout: NHWC
    sweep: 128
    matrix:
      convention:
        <<: [*nearest, *linear, *both-flags]
        nearest-ceil: {mode: nearest, coordinates: asymmetric, rounding: ceil}
        nearest-half-up: {mode: nearest, rounding: round_prefer_ceil}
        nearest-half-floor: {mode: nearest, rounding: floor}
        nearest-asymmetric-half-up: {mode: nearest, coordinates: asymmetric, rounding: round_prefer_ceil}
        nearest-asymmetric-half-down: {mode: nearest, coordinates: asymmetric}
        nearest-corners-floor: {mode: nearest, coordinates: align_corners, rounding: floor}
        nearest-corners-half-down: {mode: nearest, coordinates: align_corners}
        nearest-pytorch: {mode: nearest, coordinates: pytorch_half_pixel}
        nearest-symmetric: {mode: nearest, coordinates: half_pixel_symmetric}
        nearest-crop: {mode: nearest, coordinates: tf_crop_and_resize, roi: [0, 0.1, 1, 0.8], rounding: round_prefer_ceil}
        linear-pytorch: {mode: linear, coordinates: pytorch_half_pixel}
        linear-symmetric: {mode: linear, coordinates: half_pixel_symmetric}
        linear-for-nn: {mode: linear, coordinates: tf_half_pixel_for_nn}
        linear-crop: {mode: linear, coordinates: tf_crop_and_resize, roi: [0, 0.1, 1, 0.8]}
        linear-antialias: {mode: linear, antialias: true, border: exclude}
        linear-fixed-step: {mode: linear, step_bits: 10, dtype: int8, quant: {scale: 1}}

  - name: shape-grid
    op: resize
    note: each convention from each of many shapes to each of many sizes
    tier: full
    matrix:
      convention: *all
      shape:
        [[1, 1, 1, 9], [1, 3, 2, 2], [2, 2, 3, 8], [1, 4, 6, 5], [1, 3, 7, 16], [3, 1, 12, 3], [1, 8, 9, 9],
         [1, 3, 16, 24], [1, 5, 13, 33], [1, 1, 31, 17], [1, 3, 20, 64], [1, 2, 10, 1], [2, 16, 4, 6]]
      size: [[1, 2], [2, 1], [3, 3], [4, 12], [6, 16], [8, 5], [12, 10], [14, 32], [17, 19], [27, 27], [32, 48], [5, 67]]
      dtype: [float32, uint8]
      layout: [NCHW, NHWC]

  - name: type-grid
    op: resize
    note: each convention in each type, which often has a kernel of its own
    tier: full
    matrix:
      convention: *all
      dtype: [float64, float16, bfloat16, int8, int16, uint16, int32, uint32, int64, uint64]
      geometry:
        up: {shape: [1, 3, 5, 6], size: [8, 17]}
        down: {shape: [2, 4, 12, 19], size: [7, 8]}
        double: {shape: [1, 8, 4, 9], size: [8, 18]}
      layout: [NCHW, NHWC]

  - name: scale-grid
    op: resize
    note: each convention with scales, whole and fractional
    tier: full
    matrix:
      convention: *all
      shape: [[1, 2, 5, 7], [1, 3, 10, 16], [2, 1, 23, 9]]
      scale: [[0.3, 0.7], [0.5, 0.5], [0.6, 1.1], [0.75, 1.5], [1, 2.5], [1.05, 1.05], [2, 2], [2.1, 0.45], [3, 1.7]]
      scale_from: [null, lengths]
      layout: [NCHW, NHWC]

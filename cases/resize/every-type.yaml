# The rarer modes and keys, once in each type and layout that a chip may be limited to. The other files have them in float32.
define:
  layouts: &layouts [NCHW, NHWC]
  integers: &integers
    qint8: {dtype: int8, quant: {scale: 0.047, zero_point: -19}}
    quint8: {dtype: uint8, quant: {scale: 0.031, zero_point: 109}}
    qint16: {dtype: int16, quant: {scale: 0.00037}}
    uint8: {dtype: uint8}
  types: &types
    <<: *integers
    float16: {dtype: float16}
    bfloat16: {dtype: bfloat16}
  crop: &crop {mode: linear, coordinates: tf_crop_and_resize}

cases:
  - name: typed-filter
    op: resize
    note: another filter's weights or border, a window that is cut short, or overshoot that wraps
    shape: [1, 3, 13, 17]
    fill: extremes
    matrix:
      filter:
        cubic: {mode: cubic, size: [19, 37]}
        cubic-keys: {mode: cubic, cubic_a: -0.5, coordinates: asymmetric, border: exclude, range: [10, 110], size: [26, 11]}
        lanczos: {mode: lanczos, lobes: 1, size: [19, 23]}
        gaussian: {mode: gaussian, border: exclude, size: [13, 41]}
        mitchell: {mode: mitchell, border: exclude, size: [19, 23]}
        hamming: {mode: hamming, border: exclude, antialias: true, size: [9, 41]}
        antialias: {mode: linear, border: exclude, antialias: true, size: [5, 7]}
        antialias-corners: {mode: linear, coordinates: align_corners, antialias: true, size: [3, 4]}
        many-taps: {mode: linear, border: exclude, antialias: true, shape: [1, 4, 2, 400], size: [2, 5]}
        area: {mode: area, size: [5, 7]}
        area-corners: {mode: area, coordinates: align_corners_half_pixel, size: [4, 5]}
        area-overhang: {mode: area, border: exclude, scale: [0.2, 0.27], length_rounding: half_up}
        adaptive: {mode: adaptive, size: [5, 7]}
        constant-border: {mode: linear, border: constant, border_value: 100, size: [29, 37]}
      type: *types
      layout: *layouts

  - name: typed-placement
    op: resize
    note: a rarer coordinate rule, a scale or an aspect policy taken for the usual one
    shape: [1, 3, 5, 7]
    matrix:
      keys:
        scale: {mode: linear, scale: [1.15, 2.1]}
        symmetric: {mode: linear, coordinates: half_pixel_symmetric, scale: [1.5, 2.7], before: [{scale: [1.41, 2.58]}]}
        corners-by-scale: {mode: linear, coordinates: align_corners, scale: [1.59, 2.4]}
        recomputed-scale: {mode: linear, scale: [1.35, 1.8], scale_from: lengths, length_rounding: half_even}
        unscaled: {mode: linear, scale: [1.15, 2.1], same_length: unscaled}
        unrounded-corners: {mode: linear, coordinates: align_corners, scale: [1.59, 2.4], coordinates_from: unrounded_length}
        aspect: {mode: nearest, aspect: not_larger, size: [12, 12]}
        pytorch: {mode: linear, coordinates: pytorch_half_pixel, axes: [3, 2], size: [11, 1]}
        linear-both-flags: {mode: linear, coordinates: align_corners_half_pixel, size: [8, 11]}
        nearest-both-flags: {mode: nearest, coordinates: align_corners_half_pixel_for_nn, rounding: round_prefer_ceil, size: [8, 12]}
        crop: {<<: *crop, roi: [0, 0.1, 0.8, 1.3], extrapolation_value: 7, size: [5, 15]}
        crop-to-row: {<<: *crop, roi: [0.1, 0.2, 0.9, 0.7], size: [1, 9]}
        fixed-step: {mode: linear, step_bits: 8, shape: [1, 1, 2, 200], size: [3, 301]}
        volume: {mode: linear, shape: [1, 2, 3, 4, 5], size: [5, 6, 7]}
      type: *types
      layout: *layouts

  - name: typed-clamped-passes
    op: resize
    note: overshoot that is not saturated between the passes
    mode: cubic
    intermediate: clamped
    fill: extremes
    shape: [1, 2, 6, 7]
    size: [11, 16]
    matrix: {type: *integers, layout: *layouts}
    exclude: [{type: uint8}]  # `clamped-passes` has these.

  - name: typed-faint-taps
    op: resize
    note: a tap of small weight, which bfloat16 shows only where the right output is 0
    mode: gaussian
    border: exclude
    dtype: bfloat16
    fill: impulse
    shape: [1, 3, 13, 17]
    size: [13, 41]
    matrix: {layout: *layouts}

  - name: typed-faintest-taps
    op: resize
    note: a tap that is skipped for its small weight, and with it a NaN or infinity
    mode: hamming
    border: exclude
    fill: speckled
    shape: [1, 1, 9, 11]
    size: [9, 301]
    matrix: {dtype: [float16, bfloat16], layout: *layouts}

  - name: other-layout
    op: resize
    note: the keys that the other files have in one layout only
    matrix:
      keys:
        pytorch: {mode: linear, coordinates: pytorch_half_pixel, shape: [1, 3, 5, 7], size: [1, 11], layout: NHWC}
        fixed-step: {mode: linear, step_bits: 8, shape: [1, 1, 2, 200], size: [3, 301], layout: NHWC}
        antialias-corners: {mode: linear, coordinates: align_corners, antialias: true, shape: [1, 3, 13, 17], size: [3, 4], layout: NHWC}
        alpha: {mode: linear, dtype: uint8, alpha: premultiplied, shape: [1, 4, 5, 6], size: [8, 11]}
        one-past-a-vector: {mode: linear, shape: [1, 2, 3, 23], size: [4, 33], layout: NHWC}
        area-overhang: {mode: area, border: exclude, shape: [1, 3, 13, 17], scale: [0.2, 0.27], length_rounding: half_up}

# Each attribute flipped on inputs where the answer must change.
define:
  rules: &rules [half_pixel, asymmetric, align_corners, pytorch_half_pixel, half_pixel_symmetric, tf_half_pixel_for_nn]
  roundings: &roundings [round_prefer_floor, round_prefer_ceil, floor, ceil]

cases:
  - name: nearest-rounding
    op: resize
    note: at power-of-two ratios a half is exactly a half, so the wrong rounding cannot pass as a tie
    mode: nearest
    fill: ramp
    matrix:
      coordinates: *rules
      rounding: *roundings
      geometry:
        half-and-double: {shape: [1, 2, 8, 5], size: [4, 10]}
        quadruple-and-quarter: {shape: [1, 1, 3, 16], size: [12, 4]}
        corners: {shape: [1, 1, 4, 3], size: [7, 9]}
        odd: {shape: [1, 2, 7, 5], size: [3, 11], layout: NHWC}
        to-one: {shape: [1, 1, 4, 5], size: [1, 1]}
        scaled: {shape: [1, 1, 7, 9], scale: [0.6, 1.7]}

  - name: filter-attributes
    op: resize
    note: an ignored coordinate rule, cubic_a, exclude_outside or antialias, alone or together
    matrix:
      filter: {linear: {mode: linear}, cubic: {mode: cubic}, keys: {mode: cubic, cubic_a: -0.5}}
      coordinates: *rules
      border: [replicate, exclude]
      antialias: [false, true]
      geometry:
        sized: {shape: [1, 2, 5, 13], size: [8, 5]}
        scaled: {shape: [1, 2, 9, 7], scale: [0.6, 1.7]}
        to-row: {shape: [1, 1, 6, 9], size: [1, 4]}

  - name: cubic-coefficient
    op: resize
    note: cubic_a fixed at one of the two usual values
    mode: cubic
    shape: [1, 2, 6, 7]
    size: [9, 5]
    matrix: {cubic_a: [-1, -0.6, 0], antialias: [false, true]}

  - name: rare-kernels
    op: resize
    note: the kernels of TF's ScaleAndTranslate that tf.image.resize does not offer
    border: exclude
    layout: NHWC
    matrix:
      filter:
        lanczos1: {mode: lanczos, lobes: 1}
        lanczos2: {mode: lanczos, lobes: 2}
        box: {mode: box}
        triangle: {mode: linear}
        hamming: {mode: hamming}
      antialias: [false, true]
      geometry: {mixed: {shape: [1, 3, 5, 14], size: [8, 5]}, half: {shape: [1, 1, 8, 12], size: [4, 6]}}

  - name: kernel-edge
    op: resize
    note: taps exactly on the jump of a box or a cut-off Gaussian
    border: exclude
    antialias: true
    layout: NHWC
    matrix:
      mode: [box, gaussian]
      geometry: {3-to-2: {shape: [1, 1, 6, 9], size: [4, 6]}, 2-to-3: {shape: [1, 1, 4, 6], size: [6, 9]}}

  - name: crop
    op: resize
    note: roi ends that are swapped, clamped or ignored, and the fill outside the input
    coordinates: tf_crop_and_resize
    shape: [1, 2, 6, 9]
    matrix:
      filter:
        nearest: {mode: nearest, rounding: round_prefer_ceil, layout: NHWC}
        linear-nhwc: {mode: linear, layout: NHWC}
        linear: {mode: linear}
        cubic: {mode: cubic}
      region:
        whole: {roi: [0, 0, 1, 1]}
        inner: {roi: [0.1, 0.3, 0.7, 0.95]}
        flipped: {roi: [0.9, 1, 0.2, 0]}
        point: {roi: [0.3, 0.6, 0.3, 0.6]}
        outside: {roi: [-0.3, 0.4, 0.8, 1.35]}
        filled: {roi: [0.45, -0.2, 1.25, 1.1], extrapolation_value: 10}
      size: [[4, 7], [6, 9], [1, 12]]

  - name: crop-types
    op: resize
    note: the fill value is converted twice, or not at all
    coordinates: tf_crop_and_resize
    shape: [1, 3, 6, 9]
    size: [5, 8]
    roi: [-0.2, 0.3, 0.9, 1.3]
    layout: NHWC
    matrix:
      filter: {nearest: {mode: nearest, rounding: round_prefer_ceil}, linear: {mode: linear}}
      type:
        uint8: {dtype: uint8, extrapolation_value: 77}
        to-float: {dtype: uint8, output_dtype: float32, extrapolation_value: -1.5}
        quantized: {dtype: int8, quant: {scale: 0.5, zero_point: 9}, extrapolation_value: -20}

  - name: attribute-grid
    op: resize
    note: every filter attribute with every other, on more shapes
    tier: full
    matrix:
      filter: {linear: {mode: linear}, cubic: {mode: cubic}, keys: {mode: cubic, cubic_a: -0.5}}
      coordinates: *rules
      border: [replicate, exclude]
      antialias: [false, true]
      shape: [[1, 2, 4, 4], [2, 3, 9, 14], [1, 1, 21, 6]]
      target:
        small: {size: [2, 3]}
        large: {size: [13, 22]}
        shrunk: {scale: [0.55, 0.8]}
        grown: {scale: [1.3, 2.4]}
        fitted: {size: [7, 7], aspect: not_larger}
      dtype: [float32, uint8, float16]

  - name: nearest-grid
    op: resize
    note: every nearest rule and rounding, on more shapes
    tier: full
    mode: nearest
    matrix:
      coordinates: *rules
      rounding: *roundings
      shape: [[1, 2, 4, 4], [2, 3, 9, 14], [1, 1, 21, 6], [1, 4, 5, 17]]
      target:
        small: {size: [2, 3]}
        large: {size: [17, 33]}
        shrunk: {scale: [0.5, 0.8]}
        grown: {scale: [1.3, 4]}
        covering: {size: [7, 7], aspect: not_smaller}
      dtype: [float32, int8]
      layout: [NCHW, NHWC]

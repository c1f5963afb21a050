# Sizes at which kernels tile, thread, or run out of index bits.
define:
  nearest: &nearest {mode: nearest, coordinates: asymmetric, rounding: floor}
  thumbnail: &thumbnail {mode: linear, antialias: true, border: exclude}

cases:
  - name: network
    op: resize
    note: the resizes of real networks, which cross the thresholds for threads and tiles
    matrix:
      layer:
        frame-to-detector: {mode: linear, dtype: uint8, layout: NHWC, shape: [1, 3, 1080, 1920], size: [360, 416]}
        plane-to-detector: {mode: linear, shape: [1, 1, 1080, 1920], size: [640, 640]}
        plane-to-frame: {mode: linear, dtype: uint8, shape: [1, 1, 405, 720], size: [1080, 1920]}
        pyramid: {<<: *nearest, shape: [1, 64, 20, 20], size: [40, 40]}
        pyramid-linear: {mode: linear, layout: NHWC, shape: [1, 64, 20, 20], size: [40, 40]}
        logits: {mode: linear, coordinates: align_corners, shape: [1, 21, 33, 33], size: [129, 129]}
        thumbnail: {<<: *thumbnail, layout: NHWC, shape: [1, 3, 375, 500], size: [56, 75]}
        position-embedding: {mode: cubic, shape: [1, 96, 14, 14], size: [24, 24]}
        area-preview: {mode: area, dtype: uint8, layout: NHWC, shape: [1, 3, 360, 640], size: [100, 150]}

  - name: long-axis
    op: resize
    note: indices held in 16 bits, x * n in 32, and near-ties that flip at 4K
    matrix:
      convention: {nearest-floor: *nearest, linear: {mode: linear}}
      geometry:
        4k-row: {shape: [1, 1, 1, 3840], size: [1, 3727]}
        4k-column: {shape: [1, 1, 3727, 1], size: [3840, 1]}
        past-16-bits: {shape: [1, 1, 1, 70001], size: [1, 66000]}

  - name: extreme-ratio
    op: resize
    note: a fixed limit on taps, a sum that overflows, or a step too small for its format
    layout: NHWC
    matrix:
      convention: {linear: {mode: linear}, linear-antialias: *thumbnail, area: {mode: area}, adaptive: {mode: adaptive}}
      geometry: {shrink: {shape: [1, 1, 41, 300], size: [2, 3]}, grow: {shape: [1, 1, 2, 3], size: [5, 700], fill: checker}}
      dtype: [float32, uint8]

  - name: many-planes
    op: resize
    note: batch times channels past a launch limit or a narrow counter
    size: [3, 3]
    matrix:
      convention: {nearest-floor: *nearest, linear: {mode: linear}}
      shape: [[300, 1, 2, 2], [1, 600, 2, 2]]
      layout: [NCHW, NHWC]

  - name: frame
    op: resize
    note: whole frames in every common form
    tier: full
    matrix:
      convention:
        nearest-floor: *nearest
        linear: {mode: linear}
        linear-antialias: *thumbnail
        cubic: {mode: cubic}
        area: {mode: area}
      geometry:
        to-detector: {shape: [1, 3, 1080, 1920], size: [640, 640]}
        to-1080p: {shape: [1, 3, 720, 1280], size: [1080, 1920]}
        4k-half: {shape: [1, 1, 2160, 3840], size: [1080, 1920]}
      dtype: [float32, uint8]
      layout: [NCHW, NHWC]

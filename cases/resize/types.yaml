# Element types, and conversions between them.
define:
  nearest: &nearest
    nearest-floor: {mode: nearest, coordinates: asymmetric, rounding: floor}
    nearest-centre: {mode: nearest, coordinates: tf_half_pixel_for_nn, rounding: floor}
  filters: &filters
    linear: {mode: linear}
    linear-corners: {mode: linear, coordinates: align_corners}
    cubic: {mode: cubic}
    area: {mode: area}
  pillow: &pillow
    cubic: {mode: cubic, cubic_a: -0.5, antialias: true, border: exclude, intermediate: clamped}
    lanczos: {mode: lanczos, antialias: true, border: exclude, intermediate: clamped}

cases:
  - name: type
    op: resize
    note: a type read with the wrong sign or width, or computed in a narrower one
    matrix:
      convention:
        <<: [*nearest, *filters]
        linear-antialias: {mode: linear, antialias: true, border: exclude}
        adaptive: {mode: adaptive}
      dtype: [float64, float16, bfloat16, int8, int16, uint16, int32, int64]
      geometry:
        up: {shape: [1, 3, 4, 5], size: [7, 9]}
        down: {shape: [2, 3, 9, 11], size: [5, 7], layout: NHWC}

  - name: exact-copy
    op: resize
    note: nearest through float32 or float64 loses integers past 2^24 and 2^53, and the ends of each type
    fill: special
    shape: [1, 1, 4, 5]
    size: [8, 10]
    matrix:
      convention: *nearest
      dtype: [bool, int8, uint16, int32, uint32, int64, uint64, float16, bfloat16, float32, float64]
      layout: [NCHW, NHWC]

  - name: small-wide-integers
    op: resize
    note: small values in a wide type, where float32 is exact enough for rounding to show
    range: [-1000, 1000]
    shape: [1, 3, 19, 21]
    size: [26, 29]
    layout: NHWC
    matrix: {mode: [linear, cubic], dtype: [int16, int32, int64]}

  - name: full-scale
    op: resize
    note: overshoot past the ends of the type must saturate, and the ends themselves must survive
    fill: extremes
    shape: [1, 2, 6, 7]
    size: [11, 16]
    layout: NHWC
    matrix: {mode: [linear, cubic], dtype: [int8, int16, uint16, int32, uint32]}

  - name: half-long-row
    op: resize
    note: coordinates computed in the element type, which cannot count this far
    shape: [1, 1, 2, 700]
    size: [2, 2100]
    matrix:
      convention: {<<: *nearest, linear: {mode: linear}}
      dtype: [float16, bfloat16]

  - name: to-float32
    op: resize
    note: TensorFlow's filters return float32 from every type
    output_dtype: float32
    layout: NHWC
    shape: [1, 3, 5, 9]
    size: [8, 6]
    matrix:
      convention:
        <<: *filters
        cubic-keys: {mode: cubic, cubic_a: -0.5, border: exclude}
        lanczos3: {mode: lanczos, border: exclude}
      dtype: [float64, float16, bfloat16, int8, int16, uint16, int32, int64]

  - name: conversion
    op: resize
    note: a conversion on the way out that truncates or wraps
    shape: [1, 2, 5, 6]
    size: [9, 8]
    matrix:
      mode: [nearest, linear]
      types:
        float-to-uint8: {range: [-40, 300], output_dtype: uint8}
        float-to-half: {output_dtype: float16}
        int16-to-int8: {dtype: int16, range: [-200, 200], output_dtype: int8}
        uint8-to-int16: {dtype: uint8, output_dtype: int16}

  - name: clamped-passes
    op: resize
    note: Pillow and torch saturate 8-bit overshoot between their two passes
    dtype: uint8
    intermediate: clamped
    matrix:
      convention:
        <<: *pillow
        torch-cubic: {mode: cubic}
        torch-cubic-corners: {mode: cubic, coordinates: align_corners}
      geometry:
        up: {shape: [1, 3, 6, 7], size: [11, 16], fill: extremes}
        down: {shape: [1, 3, 19, 23], size: [13, 10], fill: extremes}
        grey: {shape: [1, 1, 31, 33], size: [47, 45]}
        four-channels: {shape: [2, 4, 9, 8], size: [5, 19]}
      layout: [NCHW, NHWC]

  - name: premultiplied-alpha
    op: resize
    note: the colour of transparent pixels bleeds into their neighbours
    dtype: uint8
    alpha: premultiplied
    layout: NHWC
    matrix:
      convention:
        <<: *pillow
        linear: {mode: linear, antialias: true, border: exclude}
        box: {mode: box, antialias: true, border: exclude}
        hamming: {mode: hamming, antialias: true, border: exclude}
      geometry:
        rgba-up: {shape: [1, 4, 5, 6], size: [8, 11]}
        rgba-cut-out: {shape: [1, 4, 13, 17], size: [6, 7], fill: extremes}
        grey-alpha: {shape: [1, 2, 9, 7], size: [5, 10]}

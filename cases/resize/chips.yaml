# What nearly every accelerator takes (rank 4, a given size, nearest or linear), in each type and layout that one may be
# limited to. Channel counts and widths change from shape to shape, so that together they end on, before and after a block.
define:
  layouts: &layouts [NCHW, NHWC]
  halves: &halves
    float16: {dtype: float16}
    bfloat16: {dtype: bfloat16}
  integers: &integers
    qint8: {dtype: int8, quant: {scale: 0.047, zero_point: -19}}
    quint8: {dtype: uint8, quant: {scale: 0.031, zero_point: 109}}
    qint16: {dtype: int16, quant: {scale: 0.00037}}
    uint8: {dtype: uint8}
  types: &types {<<: [*integers, *halves], float32: {}}
  usual: &usual
    nearest-floor: {mode: nearest, coordinates: asymmetric, rounding: floor}
    linear: {mode: linear}
  corners: &corners
    nearest-corners: {mode: nearest, coordinates: align_corners, rounding: round_prefer_ceil}
    linear-corners: {mode: linear, coordinates: align_corners}
  conventions: &conventions
    <<: [*usual, *corners]
    nearest-half-up: {mode: nearest, rounding: round_prefer_ceil}
    linear-asymmetric: {mode: linear, coordinates: asymmetric}

cases:
  - name: chip-ratio
    op: resize
    note: a fast path for a whole ratio that has another rule's phase, or a wrong edge
    matrix:
      convention: *conventions
      geometry:
        double: {shape: [1, 16, 3, 72], size: [6, 144]}
        triple: {shape: [1, 24, 2, 11], size: [6, 33]}
        quadruple: {shape: [1, 3, 4, 35], size: [16, 140]}
        eightfold: {shape: [1, 2, 4, 4], size: [32, 32]}
        half: {shape: [1, 17, 4, 138], size: [2, 69]}
        quarter: {shape: [1, 3, 20, 60], size: [5, 15]}
        same: {shape: [1, 7, 5, 9], size: [5, 9]}
      type: *types
      layout: *layouts
    # The cases `geometry` and `ratio` have these.
    exclude:
      - type: float32
        geometry: [triple, quarter, same]
        convention: [nearest-floor, nearest-corners, linear, linear-corners, linear-asymmetric]

  - name: chip-rarer-ratio
    op: resize
    note: a fast path for a rarer ratio, for one channel count, or that looks at a single axis
    matrix:
      convention: *usual
      geometry:
        third: {shape: [1, 4, 9, 48], size: [3, 16]}
        eighth: {shape: [1, 8, 16, 40], size: [2, 5]}
        three-halves: {shape: [1, 12, 6, 6], size: [9, 9]}
        fivefold: {shape: [1, 3, 3, 4], size: [15, 20]}
        sixfold: {shape: [1, 2, 4, 3], size: [24, 18]}
        two-thirds: {shape: [1, 2, 6, 9], size: [4, 6]}
        narrow-double: {shape: [1, 1, 67, 3], size: [134, 6]}
        deep-double: {shape: [1, 67, 2, 3], size: [4, 6]}
        colour-double: {shape: [2, 3, 5, 6], size: [10, 12]}
        deep-half: {shape: [1, 32, 6, 6], size: [3, 3]}
        colour-half: {shape: [1, 3, 36, 16], size: [18, 8]}
        odd-half: {shape: [1, 5, 7, 11], size: [3, 5]}
        sixteenfold: {shape: [1, 1, 3, 8], size: [48, 128]}
        double-height: {shape: [1, 32, 4, 7], size: [8, 7]}
        double-width: {shape: [1, 31, 5, 4], size: [5, 8]}
      type: *types
      layout: *layouts
    exclude: [{convention: nearest-floor, geometry: [eighth, three-halves, two-thirds, fivefold, sixfold, deep-half, colour-half]}]

  - name: chip-corner-ratio
    op: resize
    note: a fast path for a whole ratio of n - 1 to m - 1, and a division by m - 1 or n - 1 where that is 0
    matrix:
      convention: *corners
      geometry:
        double: {shape: [1, 6, 5, 9], size: [9, 17]}
        quadruple: {shape: [1, 3, 3, 5], size: [9, 17]}
        half: {shape: [1, 4, 9, 13], size: [5, 7]}
        row-to-column: {shape: [1, 9, 1, 7], size: [4, 1]}
        column-to-row: {shape: [1, 15, 6, 1], size: [1, 5]}
      type: *types
      layout: *layouts
    exclude:
      - {convention: nearest-corners, geometry: [quadruple, half]}
      - {type: float32, geometry: [double, row-to-column, column-to-row]}  # `geometry` and `ratio` have these.

  - name: chip-tiles
    op: resize
    note: a tile without its halo, with a restarted coordinate or left unwritten; a step that drifts
    matrix:
      convention: *conventions
      geometry:
        wide: {shape: [1, 3, 2, 601], size: [4, 1061]}
        tall: {shape: [1, 1, 601, 4], size: [1061, 4]}
        shrinking: {shape: [1, 2, 71, 97], size: [53, 53]}
      type: *types
      layout: *layouts

  - name: chip-extent
    op: resize
    note: a block of channels or images that is lost or leaks; a coordinate, offset or count held in 8 to 16 bits
    matrix:
      convention: *usual
      geometry:
        deep: {shape: [1, 1091, 2, 2], size: [3, 5]}
        whole-blocks: {shape: [1, 128, 2, 21], size: [3, 35]}
        one-pixel: {shape: [1, 65, 1, 1], size: [3, 4]}
        to-one-pixel: {shape: [1, 63, 4, 6], size: [1, 1]}
        steep: {shape: [1, 1, 701, 3], size: [5, 211]}
        two-images: {shape: [2, 33, 5, 7], size: [7, 5]}
        many-images: {shape: [259, 2, 2, 3], size: [3, 4]}
        feature-map: {shape: [1, 1, 263, 271], size: [281, 259]}
        long-row: {shape: [1, 1, 1, 66701], size: [1, 65831]}
        long-column: {shape: [1, 1, 4201, 2], size: [4513, 3]}
      type: *types
      layout: *layouts

  - name: chip-frame
    op: resize
    note: another path, or a split among cores, from a million elements on
    mode: linear
    matrix:
      geometry:
        from-frame: {shape: [1, 2, 1080, 1920], size: [23, 41]}
        to-frame: {shape: [1, 3, 9, 13], size: [601, 587]}
      type: *types
      layout: *layouts

  - name: chip-rounding
    op: resize
    note: one rounding of the nearest index taken for another, on exact ties and whole coordinates
    mode: nearest
    shape: [1, 3, 6, 10]
    matrix:
      convention:
        half-down: {size: [3, 40]}
        half-floor: {rounding: floor, size: [12, 7]}
        asymmetric-half-down: {coordinates: asymmetric, size: [12, 40]}
        asymmetric-half-up: {coordinates: asymmetric, rounding: round_prefer_ceil, size: [12, 40]}
        asymmetric-ceil: {coordinates: asymmetric, rounding: ceil, size: [24, 20]}
        centre: {coordinates: tf_half_pixel_for_nn, rounding: floor, size: [11, 7]}
      type: *types
      layout: *layouts
    exclude: [{type: float32}]  # `nearest-rounding` has these.

  - name: chip-integer-values
    op: resize
    note: an accumulator that overflows at full scale; coarse weights; a bias that only the mean of many outputs shows
    mode: linear
    shape: [1, 3, 19, 21]
    matrix:
      data:
        full-scale: {fill: extremes, size: [29, 47]}
        faint: {range: [60, 69], size: [26, 29]}
      type: *integers
      layout: *layouts

  - name: chip-float-values
    op: resize
    note: a truncated or scaled result; an overflow, a flush or a clamp far from 1; a lost NaN or infinity
    shape: [1, 3, 19, 21]
    size: [26, 29]
    matrix:
      convention: *usual
      data:
        one-sign: {range: [1, 2]}
        large: {range: [-16000, 16000]}
        small: {range: [-0.0009, 0.0009]}
        wide: {fill: wide}
        not-finite: {fill: speckled}
        landmarks: {fill: special}
      type: {<<: *halves, float32: {}}
      layout: *layouts
    exclude:
      - {convention: nearest-floor, data: [one-sign, large, small, not-finite]}
      - {convention: linear, data: landmarks}

  - name: chip-quantization
    op: resize
    note: a zero point at an end of its type; a multiplier or shift out of its usual range; nearly equal taken for equal
    shape: [1, 3, 19, 21]
    size: [26, 29]
    matrix:
      convention: *usual
      quantization:
        int8-lowest: {dtype: int8, quant: {scale: 0.0235, zero_point: -128}}
        int8-highest: {dtype: int8, quant: {scale: 0.0235, zero_point: 127}}
        int8-shifted: {dtype: int8, quant: {scale: 0.02, zero_point: -128}, output_quant: {scale: 0.02, zero_point: -97}}
        int8-coarser: {dtype: int8, quant: {scale: 0.019, zero_point: 127}, output_quant: {scale: 0.031, zero_point: 127}}
        int8-finer: {dtype: int8, quant: {scale: 0.031, zero_point: -128}, output_quant: {scale: 0.023, zero_point: -128}}
        int8-nearly-equal: {dtype: int8, quant: {scale: 0.05, zero_point: -90}, output_quant: {scale: 0.0504, zero_point: -90}}
        int8-far-finer: {dtype: int8, quant: {scale: 0.9, zero_point: 3}, output_quant: {scale: 0.047, zero_point: -7}, range: [-14, 20]}
        int8-far-coarser: {dtype: int8, quant: {scale: 0.00003, zero_point: -100}, output_quant: {scale: 0.00111, zero_point: 9}}
        int8-halved: {dtype: int8, quant: {scale: 0.025}, output_quant: {scale: 0.05}}
        int8-outside: {dtype: int8, quant: {scale: 0.02, zero_point: -150}, output_quant: {scale: 0.027, zero_point: -140}}
        uint8-lowest: {dtype: uint8, quant: {scale: 0.0235}}
        uint8-highest: {dtype: uint8, quant: {scale: 0.0235, zero_point: 255}}
        uint8-shifted: {dtype: uint8, quant: {scale: 0.02}, output_quant: {scale: 0.02, zero_point: 31}}
        uint8-coarser: {dtype: uint8, quant: {scale: 0.019, zero_point: 255}, output_quant: {scale: 0.031, zero_point: 255}}
        uint8-finer: {dtype: uint8, quant: {scale: 0.031}, output_quant: {scale: 0.023}}
        uint8-nearly-equal: {dtype: uint8, quant: {scale: 0.05, zero_point: 38}, output_quant: {scale: 0.0504, zero_point: 38}}
        uint8-far-finer: {dtype: uint8, quant: {scale: 0.9, zero_point: 131}, output_quant: {scale: 0.047, zero_point: 121}, range: [114, 148]}
        uint8-far-coarser: {dtype: uint8, quant: {scale: 0.00003, zero_point: 28}, output_quant: {scale: 0.00111, zero_point: 137}}
        uint8-halved: {dtype: uint8, quant: {scale: 0.025, zero_point: 128}, output_quant: {scale: 0.05, zero_point: 128}}
        uint8-outside: {dtype: uint8, quant: {scale: 0.02, zero_point: -22}, output_quant: {scale: 0.027, zero_point: -12}}
        int16-coarser: {dtype: int16, quant: {scale: 0.00019}, output_quant: {scale: 0.00031}}
        int16-finer: {dtype: int16, quant: {scale: 0.00031}, output_quant: {scale: 0.00023}}
        int16-nearly-equal: {dtype: int16, quant: {scale: 0.0005}, output_quant: {scale: 0.0005004}}
        int16-far-finer: {dtype: int16, quant: {scale: 0.09}, output_quant: {scale: 0.00031}, range: [-250, 250]}
        int16-far-coarser: {dtype: int16, quant: {scale: 0.000003}, output_quant: {scale: 0.00111}}
        int16-halved: {dtype: int16, quant: {scale: 0.00025}, output_quant: {scale: 0.0005}}
        int16-zero-points: {dtype: int16, quant: {scale: 0.0002, zero_point: -32768}, output_quant: {scale: 0.0002, zero_point: -35000}}
      layout: *layouts
    # A copy of codes does not read the zero point.
    exclude: [{convention: nearest-floor, quantization: [int8-lowest, int8-highest, uint8-lowest, uint8-highest]}]

  - name: chip-requantizing-shortcut
    op: resize
    note: a fast path that leaves out the requantization
    shape: [1, 5, 6, 18]
    matrix:
      convention: *usual
      size: [[6, 18], [12, 36], [24, 72], [3, 9], [5, 11]]
      type:
        qint8: {dtype: int8, quant: {scale: 0.031, zero_point: 23}, output_quant: {scale: 0.043, zero_point: -31}}
        quint8: {dtype: uint8, quant: {scale: 0.031, zero_point: 151}, output_quant: {scale: 0.043, zero_point: 97}}
        qint16: {dtype: int16, quant: {scale: 0.00031}, output_quant: {scale: 0.00043}}
      layout: *layouts

  - name: chip-reused
    op: resize
    note: tables or buffers kept from a call with another input, another output or other values
    shape: [1, 2, 5, 7]
    size: [8, 9]
    before: [{shape: [1, 2, 3, 4]}, {size: [4, 13]}, {}]
    matrix: {convention: *usual, type: *types, layout: *layouts}
    exclude: [{type: float32}]  # `reused-instance` has these.

  - name: chip-combined
    op: resize
    note: a fault that needs two things at once, such as a fast path with a batch, with whole channel blocks or with several tiles
    matrix:
      convention: *conventions
      geometry:
        double-blocks: {shape: [2, 64, 3, 5], size: [6, 10]}
        double-tiles: {shape: [1, 9, 3, 139], size: [6, 278]}
        tiled-blocks: {shape: [2, 35, 11, 21], size: [18, 35]}
        tall-double: {shape: [1, 8, 70, 3], size: [140, 6]}
        half-blocks: {shape: [2, 64, 4, 10], size: [2, 5]}
        third: {shape: [2, 19, 9, 51], size: [3, 17]}
        same-height: {shape: [2, 8, 5, 19], size: [5, 37]}
      type: *types
      layout: *layouts
    exclude:
      - {convention: [nearest-corners, nearest-half-up], geometry: [tall-double, half-blocks, third, same-height]}
      - {convention: linear-asymmetric, geometry: [tall-double, same-height]}

  - name: chip-requantizing-combined
    op: resize
    note: a requantization that is wrong only in a later tile, channel block or image, or with a zero point at an end
    matrix:
      convention: *usual
      geometry:
        double: {shape: [2, 32, 3, 5], size: [6, 10]}
        tiled-blocks: {shape: [2, 35, 11, 21], size: [18, 35]}
        tiles: {shape: [1, 1, 41, 97], size: [67, 131]}
      type:
        qint8: {dtype: int8, quant: {scale: 0.031, zero_point: -128}, output_quant: {scale: 0.043, zero_point: -101}}
        quint8: {dtype: uint8, quant: {scale: 0.031, zero_point: 255}, output_quant: {scale: 0.043, zero_point: 229}}
        qint16: {dtype: int16, quant: {scale: 0.00031}, output_quant: {scale: 0.00043}}
      layout: *layouts

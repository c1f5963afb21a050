# Taps outside the input. The first entry is the whole of Arm Compute Library's NEScale.
define:
  borders: &borders
    replicate: {}
    constant: {border: constant, border_value: 100}
    undefined: {border: undefined}

cases:
  - name: border
    op: resize
    note: the border value is ignored or taken as a real number when quantized, or an edge wraps around
    mode: linear
    matrix:
      coordinates: [half_pixel, asymmetric]
      edge: *borders
      type:
        float32: {}
        float16: {dtype: float16}
        uint8: {dtype: uint8}
        int16: {dtype: int16}
        quantized: {dtype: uint8, quant: {scale: 0.5, zero_point: -10}}
      geometry: {up: {shape: [1, 2, 4, 5], size: [7, 19]}, mixed: {shape: [2, 3, 9, 6], size: [5, 11]}}
      layout: [NCHW, NHWC]

  - name: wide-border
    op: resize
    note: windows that reach two or more taps outside, or past both ends at once
    matrix:
      filter:
        cubic: {mode: cubic}
        lanczos: {mode: lanczos}
        linear-antialias: {mode: linear, antialias: true}
        gaussian: {mode: gaussian}
      edge: {<<: *borders, zero: {border: constant}, exclude: {border: exclude}}
      geometry: {roomy: {shape: [1, 2, 12, 16], size: [17, 7]}, cramped: {shape: [1, 2, 2, 3], size: [5, 2]}}
    exclude: [{edge: undefined, geometry: cramped}, {edge: undefined, filter: lanczos}]
  - name: wide-border/lanczos/undefined/roomy
    op: resize
    note: the same for the widest window, on an input that leaves most outputs defined
    mode: lanczos
    border: undefined
    shape: [1, 2, 24, 32]
    size: [34, 14]

  - name: corners
    op: resize
    note: aligned corners must be the input's corners to the step, however long the row
    coordinates: align_corners
    dtype: uint8
    fill: checker
    layout: NHWC
    matrix:
      mode: [linear, cubic]
      geometry: {up: {shape: [1, 1, 3, 50], size: [4, 331]}, down: {shape: [1, 1, 4, 331], size: [3, 50]}}

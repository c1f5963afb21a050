cases:
  - name: extreme-scales
    op: resize
    note: a ratio of scales that overflows float32 before the filter, so that infinities cancel to NaN
    mode: linear
    shape: [1, 2, 6, 9]
    size: [11, 18]
    matrix:
      dtype: [uint8, int8, int16]
      scales:
        1e30-to-1e-6: {quant: {scale: 1.0e+30, zero_point: 3}, output_quant: {scale: 1.0e-6}}
        1e20-to-1e-20: {quant: {scale: 1.0e+20, zero_point: 100}, output_quant: {scale: 1.0e-20}}

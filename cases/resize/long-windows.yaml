# Outputs that each weigh very many inputs, or whose inputs are far from the usual, where a loose range would hide a fault.
cases:
  - name: long-window
    op: resize
    note: a sum of hundreds of taps that overflows, stalls in a narrow accumulator, or comes out as zero
    matrix:
      window:
        thumbnail: {mode: linear, antialias: true, shape: [1, 3, 96, 120], size: [12, 15]}
        pooled: {mode: adaptive, shape: [1, 24, 28, 28], size: [1, 1]}
      type:
        qint8: {dtype: int8, quant: {scale: 0.047, zero_point: -128}, range: [0, 127], fill: extremes}
        quint8: {dtype: uint8, quant: {scale: 0.031}, fill: extremes}
        qint16: {dtype: int16, quant: {scale: 0.00037}, range: [0, 32767], fill: extremes}
        uint8: {dtype: uint8, fill: extremes}
        float16: {dtype: float16, range: [0, 1], fill: extremes}
        bfloat16: {dtype: bfloat16, range: [0, 1], fill: extremes}
      layout: [NCHW, NHWC]

  - name: longest-window
    op: resize
    note: tens of thousands of taps, whose small weights round to nothing
    matrix:
      window:
        global-mean: {mode: area, shape: [1, 3, 300, 400], fill: ramp, range: [0, 1], size: [1, 1]}
        icon: {mode: lanczos, antialias: true, border: exclude, dtype: uint8, shape: [1, 1, 540, 960], fill: extremes, size: [24, 32]}

  - name: near-the-largest-half
    op: resize
    note: depths or counts that float16 holds, but not once they are added up or scaled
    dtype: float16
    mode: linear
    range: [0, 30000]
    shape: [1, 1, 47, 53]
    size: [35, 41]
    matrix: {layout: [NCHW, NHWC]}

  - name: binary-mask
    op: resize
    note: zeros and ones, where each pass ends on halves and correct rounding is biased
    dtype: uint8
    range: [0, 1]
    shape: [1, 1, 96, 112]
    size: [48, 56]
    matrix:
      filter: {linear: {mode: linear}, box: {mode: box, antialias: true, border: exclude}}
      layout: [NCHW, NHWC]

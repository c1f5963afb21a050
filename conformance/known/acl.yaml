format: 1
divergences:
  - id: bilinear-truncates
    cause: U8 and S16 results are cast from float, not rounded. A flat 255 can come out as 254.
    versions: "20.08"
    cases: [flat/linear/white, mean-error/linear/uint8/nchw, full-scale/linear/int16]
    where: {mode: linear, dtype: [uint8, int16], quantized: false}
    symptom: {precision: {output_rounding: toward_zero}}

  - id: nearest-ignores-output-quantization
    cause: Nearest copies codes, although validate accepts an output with another scale and zero point.
    versions: "20.08"
    cases: [quantized/nearest-floor/uint8-coarser/up, quantized-same-size/nearest-centre]
    where: {mode: nearest, requantized: true}
    symptom: {behaves_as: {output_quant: null}}

  - id: area-enlarges-as-nearest
    cause: When neither axis shrinks, AREA is replaced by NEAREST_NEIGHBOR.
    versions: "20.08"
    cases: [eight-bit/area/up/nchw]
    where: {mode: area, resized: up}
    symptom: {behaves_as: {mode: nearest, rounding: round_prefer_ceil}}

  - id: area-window-too-wide
    cause: >-
      AREA takes a plain mean over a window that is wider than the cell and off its centre.
      0, 10, ..., 70 shrunk to 4 gives 3 20 40 60, not 5 25 45 65.
    versions: "20.08"
    recorded:
      eight-bit/area/down/nchw: [196, 96.97]
      eight-bit/area/half/nchw: [84, 55.25]
      frame/area/4k-half/uint8/nchw: [1977734, 122.8]
      frame/area/to-detector/uint8/nchw: [1180153, 158.1]
      "shape-grid/area/shape:1x1x1x9/size:1x2/uint8/nchw": [1, 4.111]
      "shape-grid/area/shape:1x1x31x17/size:12x10/uint8/nchw": [118, 55.87]
      "shape-grid/area/shape:1x1x31x17/size:2x1/uint8/nchw": [1, 1.664]
      "shape-grid/area/shape:1x1x31x17/size:3x3/uint8/nchw": [6, 16.76]
      "shape-grid/area/shape:1x1x31x17/size:4x12/uint8/nchw": [42, 28.06]
      "shape-grid/area/shape:1x1x31x17/size:6x16/uint8/nchw": [91, 59.69]
      "shape-grid/area/shape:1x1x31x17/size:8x5/uint8/nchw": [36, 30.87]
      "shape-grid/area/shape:1x2x10x1/size:2x1/uint8/nchw": [4, 55.4]
      "shape-grid/area/shape:1x3x16x24/size:12x10/uint8/nchw": [348, 139.3]
      "shape-grid/area/shape:1x3x16x24/size:1x2/uint8/nchw": [5, 11.26]
      "shape-grid/area/shape:1x3x16x24/size:2x1/uint8/nchw": [5, 7.365]
      "shape-grid/area/shape:1x3x16x24/size:3x3/uint8/nchw": [25, 33.25]
      "shape-grid/area/shape:1x3x16x24/size:4x12/uint8/nchw": [136, 92.38]
      "shape-grid/area/shape:1x3x16x24/size:6x16/uint8/nchw": [269, 85.25]
      "shape-grid/area/shape:1x3x16x24/size:8x5/uint8/nchw": [111, 57.12]
      "shape-grid/area/shape:1x3x20x64/size:12x10/uint8/nchw": [335, 87.21]
      "shape-grid/area/shape:1x3x20x64/size:14x32/uint8/nchw": [1299, 161.6]
      "shape-grid/area/shape:1x3x20x64/size:17x19/uint8/nchw": [927, 106.5]
      "shape-grid/area/shape:1x3x20x64/size:1x2/uint8/nchw": [4, 7.78]
      "shape-grid/area/shape:1x3x20x64/size:2x1/uint8/nchw": [1, 1.823]
      "shape-grid/area/shape:1x3x20x64/size:3x3/uint8/nchw": [18, 16.98]
      "shape-grid/area/shape:1x3x20x64/size:4x12/uint8/nchw": [128, 84.68]
      "shape-grid/area/shape:1x3x20x64/size:6x16/uint8/nchw": [279, 87.75]
      "shape-grid/area/shape:1x3x20x64/size:8x5/uint8/nchw": [106, 45.11]
      "shape-grid/area/shape:1x3x2x2/size:1x2/uint8/nchw": [6, 44]
      "shape-grid/area/shape:1x3x2x2/size:2x1/uint8/nchw": [6, 53.5]
      "shape-grid/area/shape:1x3x7x16/size:1x2/uint8/nchw": [5, 8.536]
      "shape-grid/area/shape:1x3x7x16/size:2x1/uint8/nchw": [5, 8.027]
      "shape-grid/area/shape:1x3x7x16/size:3x3/uint8/nchw": [26, 49.16]
      "shape-grid/area/shape:1x3x7x16/size:4x12/uint8/nchw": [136, 137.7]
      "shape-grid/area/shape:1x3x7x16/size:6x16/uint8/nchw": [281, 172.3]
      "shape-grid/area/shape:1x4x6x5/size:1x2/uint8/nchw": [7, 57.27]
      "shape-grid/area/shape:1x4x6x5/size:2x1/uint8/nchw": [7, 47.6]
      "shape-grid/area/shape:1x4x6x5/size:3x3/uint8/nchw": [35, 86.3]
      "shape-grid/area/shape:1x5x13x33/size:12x10/uint8/nchw": [579, 123.5]
      "shape-grid/area/shape:1x5x13x33/size:1x2/uint8/nchw": [6, 12.33]
      "shape-grid/area/shape:1x5x13x33/size:2x1/uint8/nchw": [6, 6.909]
      "shape-grid/area/shape:1x5x13x33/size:3x3/uint8/nchw": [40, 26.24]
      "shape-grid/area/shape:1x5x13x33/size:4x12/uint8/nchw": [225, 85.39]
      "shape-grid/area/shape:1x5x13x33/size:6x16/uint8/nchw": [460, 99.9]
      "shape-grid/area/shape:1x5x13x33/size:8x5/uint8/nchw": [191, 69.54]
      "shape-grid/area/shape:1x8x9x9/size:1x2/uint8/nchw": [15, 27.27]
      "shape-grid/area/shape:1x8x9x9/size:2x1/uint8/nchw": [13, 15.38]
      "shape-grid/area/shape:1x8x9x9/size:3x3/uint8/nchw": [68, 62.56]
      "shape-grid/area/shape:1x8x9x9/size:8x5/uint8/nchw": [303, 120.3]
      "shape-grid/area/shape:2x16x4x6/size:1x2/uint8/nchw": [59, 69.67]
      "shape-grid/area/shape:2x16x4x6/size:2x1/uint8/nchw": [58, 56.33]
      "shape-grid/area/shape:2x16x4x6/size:3x3/uint8/nchw": [279, 138.2]
      "shape-grid/area/shape:2x2x3x8/size:1x2/uint8/nchw": [8, 67.75]
      "shape-grid/area/shape:2x2x3x8/size:2x1/uint8/nchw": [8, 23.5]
      "shape-grid/area/shape:2x2x3x8/size:3x3/uint8/nchw": [34, 114.2]
      "shape-grid/area/shape:3x1x12x3/size:1x2/uint8/nchw": [5, 15.47]
      "shape-grid/area/shape:3x1x12x3/size:2x1/uint8/nchw": [4, 15]
      "shape-grid/area/shape:3x1x12x3/size:3x3/uint8/nchw": [25, 46.5]

  - id: area-reads-outside-the-tensor
    cause: >-
      When one axis grows and the other shrinks, the window starts two elements before the image, and the
      border has one. A flat 1x9 row of 200 resized to 2x1 starts with 133, or whatever the heap holds.
    versions: "20.08"
    cpu_dependent: true
    cases: ["shape-grid/area/shape:1x1x1x9/size:2x1/uint8/nchw"]
    where: {mode: area, resized: both}
    symptom: {max_error: 255} # Any value: it varies from run to run.

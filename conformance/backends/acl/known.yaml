format: 1
divergences:
  - id: bilinear-truncates
    kind: difference
    title: Bilinear NEScale truncates U8 and S16 results
    cause: U8 and S16 results are cast from float, not rounded. A flat 255 can come out as 254.
    source: >-
      InterpolationPolicy::BILINEAR in arm_compute/core/Types.h promises bilinear interpolation, and states no
      rounding.
    versions: ">=20.08"
    cases: [flat/linear/white, mean-error/linear/uint8/nchw, full-scale/linear/int16]
    where: {mode: linear, dtype: [uint8, int16], quantized: false}
    symptom: {precision: {output_rounding: toward_zero}}

  - id: nearest-ignores-output-quantization
    kind: bug
    title: Nearest NEScale ignores the output's scale and zero point
    cause: Nearest copies codes, although validate accepts an output with another scale and zero point.
    source: >-
      InterpolationPolicy::NEAREST_NEIGHBOR in arm_compute/core/Types.h says that an output value matches its source
      pixel. NEScale::validate accepts the call, and BILINEAR requantizes.
    versions: ">=20.08"
    cases: [quantized/nearest-floor/uint8-coarser/up, quantized-same-size/nearest-centre]
    where: {mode: nearest, requantized: true}
    symptom: {behaves_as: {output_quant: null}}

  - id: area-enlarges-as-nearest
    kind: difference
    title: AREA enlarges as NEAREST_NEIGHBOR
    cause: When neither axis shrinks, AREA is replaced by NEAREST_NEIGHBOR.
    source: NEScale.cpp swaps the policy on purpose, with a comment that says so.
    versions: ">=20.08"
    cases: [eight-bit/area/up/nchw]
    where: {mode: area, resized: up}
    symptom: {behaves_as: {mode: nearest, rounding: round_prefer_ceil}}

  - id: area-window-too-wide
    kind: bug
    title: AREA averages pixels outside the cell, and reads only the first channel
    cause: >-
      AREA takes a plain mean over a window that is wider than the cell and off its centre, and reads the first
      channel for every channel. 0, 10, ..., 70 shrunk to 4 gives 3 20 40 60, not 5 25 45 65. On an axis that grows
      while the other shrinks, the first window starts outside the tensor.
    source: >-
      InterpolationPolicy::AREA in arm_compute/core/Types.h promises the average of the source pixels that lie under
      the destination pixel.
    versions: ">=20.08"
    cases: [eight-bit/area/down/nchw, eight-bit/area/half/nchw]
    where: {mode: area, resized: [down, both]}
    symptom: {model: area_window_too_wide}

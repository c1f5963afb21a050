format: 1
divergences:
  - id: area-is-bilinear-when-one-axis-grows
    cause: >-
      INTER_AREA averages only when neither axis grows. Otherwise both axes take two taps, and the one that
      shrinks skips pixels.
    routes: INTER_AREA
    cases: [geometry/area/up-and-down/nchw]
    where: {resized: both}
    symptom: {max_relative_error: 2}

  - id: area-spreads-nan
    cause: When it enlarges, INTER_AREA multiplies a neighbour outside the cell by 0, so a NaN or infinity spreads.
    routes: INTER_AREA
    cases: [not-finite/area/up]
    where: {resized: up}
    symptom: {actual: nan}

  - id: float64-has-float32-weights
    cause: The weights, and the coordinates that give them, are float32 even for a float64 image.
    routes: [INTER_CUBIC, INTER_AREA, INTER_LANCZOS4]
    cases: [type/cubic/float64/up, type/area/float64/down]
    where: {dtype: float64}
    symptom: {precision: {intermediate: float32}}

  - id: min-and-max-drop-nan
    cause: cv2.min and cv2.max compare and select, so a NaN survives in one operand only.
    routes: [cv2.min, cv2.max]
    cases: [min-nan-either-side]
    where: {dtype: "float*"}
    symptom: {expected: nan, actual: operand}

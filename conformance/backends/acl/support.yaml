# Its driver does the declining, so this lists all that NEScale lacks.
gaps:
  - reason: NEScale takes the output lengths of an image's height and width, and does not antialias.
    where:
      - {rank: {not: 4}}
      - {axes: {any: {max: 1}}}
      - {size: null}
      - {aspect: {not: stretch}}
      - {antialias: true}
  - reason: The case sets a key that NEScale has no argument for.
    message: has nothing for *
  - reason: NEScale has eight conventions and three borders.
    where:
      - {mode: {not: [nearest, linear, area]}}
      - {border: {not: [replicate, constant, undefined]}}
      - {mode: area, coordinates: {not: half_pixel}}
      - {mode: linear, coordinates: {not: [half_pixel, asymmetric, align_corners]}}
      - {mode: nearest, coordinates: {not: [half_pixel, align_corners, asymmetric, tf_half_pixel_for_nn]}}
      - {mode: nearest, coordinates: [half_pixel, align_corners], rounding: {not: round_prefer_ceil}}
      - {mode: nearest, coordinates: [asymmetric, tf_half_pixel_for_nn], rounding: {not: floor}}
  - reason: The library is built for Armv8.0, which has no float16; the other types it never takes.
    where:
      - {quantized: false, dtype: {not: [float32, uint8, int16]}}
      - {quantized: true, dtype: {not: [uint8, int8]}}
  - reason: Area takes plain uint8, channels first.
    where:
      - {mode: area, dtype: {not: uint8}}
      - {mode: area, quantized: true}
      - {mode: area, layout: NHWC}

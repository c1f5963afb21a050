# Inputs that are views of other arrays. A backend that takes no strided array gets the same values, packed.
cases:
  - name: cropped-view
    op: resize
    note: a crop read from its address on, as if it were packed; a border taken from the pixels around it
    inputs: [{shape: [1, 3, 9, 11], view: sliced}]
    mode: linear
    size: [14, 17]
    matrix:
      type:
        qint8: {dtype: int8, quant: {scale: 0.0091, zero_point: 19}}
        quint8: {dtype: uint8, quant: {scale: 0.0087, zero_point: 133}}
        qint16: {dtype: int16, quant: {scale: 0.000037}}
        uint8: {dtype: uint8}
        float16: {dtype: float16}
        bfloat16: {dtype: bfloat16}
        float32: {}
      layout: [NCHW, NHWC]
  - name: resized-view
    op: resize
    note: a fast path for packed or channels-last memory, taken by strides that only look so
    shape: [2, 4, 9, 11]
    matrix:
      memory:
        three-of-five-channels: {inputs: [{shape: [2, 3, 9, 11], view: sliced, along: [1]}], layout: NHWC}
        every-other: {inputs: [{view: stepped}]}
        transposed: {inputs: [{view: transposed}]}
        channels-swapped-with-columns: {inputs: [{view: transposed, along: [1, 3]}], layout: NHWC}
        grey-as-colour: {inputs: [{view: expanded, along: [1]}]}
        one-image-as-a-batch: {inputs: [{view: expanded, along: [0]}], layout: NHWC}
      filter:
        nearest: {mode: nearest, coordinates: asymmetric, rounding: floor, size: [18, 22]}
        linear-bytes: {mode: linear, dtype: uint8, size: [14, 17]}
        antialiased: {mode: linear, antialias: true, border: exclude, size: [4, 5]}

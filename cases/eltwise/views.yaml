# Inputs that are views of other arrays. A backend that takes no strided array gets the same values, packed.
cases:
  - name: views
    op: eltwise
    note: an input read from its address on, as if it were packed
    operation: sub
    shape: [1, 6, 5, 19]
    inputs: [{view: sliced}, {view: transposed}]
    matrix:
      type:
        qint8: {dtype: int8, quant: {scale: 0.0091, zero_point: 19}}
        quint8: {dtype: uint8, quant: {scale: 0.0087, zero_point: 133}}
        qint16: {dtype: int16, quant: {scale: 0.000037}}
        uint8: {dtype: uint8, overflow: saturate}
        float16: {dtype: float16}
        bfloat16: {dtype: bfloat16}
        float32: {}
      layout: [NCHW, NHWC]
  - name: view-kinds
    op: eltwise
    note: a fast path for packed or for alike inputs, taken by strides that only look so
    shape: [2, 6, 5, 19]
    fill: divisor
    matrix:
      operands:
        split-channels: {inputs: [{view: sliced, along: [1]}, {view: sliced, along: [1]}]}
        every-other: {inputs: [{view: stepped}, {}]}
        both-transposed: {inputs: [{view: transposed}, {view: transposed}]}
        column-major: {inputs: [{}, {view: transposed, along: [0, 1, 2, 3]}]}
        expanded-per-channel: {inputs: [{}, {view: expanded}]}
        expanded-number: {inputs: [{view: expanded, along: [0, 1, 2, 3]}, {}]}
        broadcast-column: {inputs: [{}, {shape: [6, 1, 1], view: stepped, along: [0]}]}
      kernel:
        div: {operation: div}
        max-int32: {operation: max, dtype: int32}

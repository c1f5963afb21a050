# What nearly every accelerator takes (two inputs of rank 4; add, subtract, multiply, minimum, maximum), in each type and
# layout that one may be limited to. Lengths change from shape to shape, so that together they end on, before and after a block.
define:
  layouts: &layouts [NCHW, NHWC]
  operations: &operations [sum, sub, prod, min, max]
  floats: &floats
    float16: {dtype: float16, range: [-200, 200]}
    bfloat16: {dtype: bfloat16, range: [-200, 200]}
    float32: {range: [-200, 200]}
  # Every tensor has the same quantization, as some chips demand. Real values stay near 1, so few products saturate.
  types: &types
    qint8: {dtype: int8, quant: {scale: 0.0091, zero_point: 19}}
    quint8: {dtype: uint8, quant: {scale: 0.0087, zero_point: 133}}
    qint16: {dtype: int16, quant: {scale: 0.000037}}
    uint8: {dtype: uint8}
    <<: *floats
  scalar: &scalar {shape: [1, 1, 1, 1], range: [77, 77]}
  own: &own {scale: 0.0113, zero_point: 101}
  own-int16: &own-int16 {scale: 0.000053}

cases:
  - name: chip-operands
    op: eltwise
    note: a tile, block or tail that is lost; an offset held in 8 to 16 bits; a broadcast loop with a wrong stride or order
    matrix:
      operation: *operations
      operands:
        ragged: {shape: [1, 275, 3, 5]}
        feature-map: {shape: [1, 1, 263, 271]}
        per-channel: {inputs: [{shape: [1, 275, 2, 3]}, {shape: [1, 275, 1, 1]}]}
        per-channel-first: {inputs: [{shape: [1, 33, 1, 1]}, {shape: [1, 33, 5, 13]}]}
        scalar: {inputs: [{shape: [1, 64, 5, 32]}, *scalar]}
        scalar-first: {inputs: [*scalar, {shape: [1, 7, 3, 17]}]}
        column-by-row: {inputs: [{shape: [1, 3, 37, 1]}, {shape: [1, 1, 1, 71]}]}
        mask: {inputs: [{shape: [1, 3, 67, 65]}, {shape: [1, 1, 67, 65]}]}
        per-image: {inputs: [{shape: [3, 17, 3, 5]}, {shape: [3, 17, 1, 1]}]}
      type: *types
      layout: *layouts

  - name: chip-rarer-operands
    op: eltwise
    note: a broadcast taken for another of the same count; an operand buffer that is too short; a constant folded wrongly
    matrix:
      operands:
        tiny: {operation: sub, shape: [1, 3, 1, 1]}
        whole-blocks: {operation: sum, shape: [1, 64, 4, 16]}
        whole-vectors: {operation: prod, shape: [2, 8, 16, 32]}
        longest-tail: {operation: prod, shape: [1, 17, 3, 5]}
        features: {operation: sum, shape: [1, 1025, 1, 1]}
        wide: {operation: sub, shape: [1, 1, 2, 4201]}
        tall: {operation: sum, shape: [1, 1, 4201, 2]}
        many-images: {operation: sum, shape: [259, 2, 2, 3]}
        long-row: {operation: sub, inputs: [{shape: [1, 1, 1, 4201]}, {shape: [2, 1, 2, 4201]}]}
        long-column: {operation: sub, inputs: [{shape: [1, 1, 66001, 2]}, {shape: [1, 1, 66001, 1]}]}
        mask-first: {operation: sub, inputs: [{shape: [2, 1, 8, 8]}, {shape: [2, 8, 8, 8]}]}
        gate-first: {operation: prod, inputs: [{shape: [1, 1, 5, 7]}, {shape: [1, 19, 5, 7]}]}
        row-like-channels: {operation: sum, inputs: [{shape: [1, 9, 9, 9]}, {shape: [1, 1, 1, 9]}]}
        row-per-channel: {operation: prod, inputs: [{shape: [1, 4, 5, 16]}, {shape: [1, 4, 1, 16]}]}
        row-by-column: {operation: sub, inputs: [{shape: [1, 2, 1, 15]}, {shape: [1, 2, 15, 1]}]}
        shared-image: {operation: sum, inputs: [{shape: [2, 31, 3, 4]}, {shape: [1, 31, 3, 4]}]}
        large-per-channel: {operation: prod, inputs: [{shape: [1, 48, 37, 41]}, {shape: [1, 48, 1, 1]}]}
        deep-bias: {operation: sum, inputs: [{shape: [1, 4133, 1, 2]}, {shape: [1, 4133, 1, 1], constant: true}]}
        constant-first: {operation: sub, inputs: [{shape: [1, 6, 4, 5], constant: true}, {shape: [1, 6, 4, 5]}]}
        constant-factor: {operation: prod, inputs: [{shape: [1, 3, 9, 11]}, &constant {shape: [1, 1, 1, 1], constant: true}]}
        constant-term: {operation: sum, inputs: [{shape: [1, 3, 9, 11]}, *constant]}
        colour-mean: {operation: sub, inputs: [{shape: [1, 3, 9, 11]}, {shape: [1, 3, 1, 1], constant: true}]}
        cube: {operation: prod, inputs: [{shape: [1, 8, 8, 8]}, {shape: [1, 8, 1, 1], constant: true}]}
        million: {operation: sum, inputs: [{shape: [1, 1, 1031, 1]}, {shape: [1, 1, 1, 1021]}]}
        reused: {operation: sum, shape: [1, 3, 4, 5], before: [{}]}
        reused-smaller: {operation: sum, shape: [1, 3, 4, 5], before: [{shape: [1, 5, 6, 7]}]}
      type: *types
      layout: *layouts

  - name: chip-own-scales
    op: eltwise
    note: a broadcast loop that swaps the operands but not their quantization, or gives both the same
    matrix:
      operation: [sum, sub, prod, max]
      operands:
        per-channel: {inputs: [&map {shape: [1, 51, 3, 5]}, &vector {shape: [1, 51, 1, 1], quant: *own}]}
        per-channel-first: {inputs: [*vector, *map]}
        scalar: {inputs: [*map, &one {shape: [1, 1, 1, 1], values: [37], quant: *own}]}
        scalar-first: {inputs: [*one, *map]}
        constant-mask: {inputs: [*map, {shape: [1, 1, 3, 5], constant: true, quant: *own}]}
      type:
        qint8: {dtype: int8, quant: {scale: 0.0071, zero_point: -128}, output_quant: {scale: 0.0337, zero_point: 7}}
        quint8: {dtype: uint8, quant: {scale: 0.0071, zero_point: 255}, output_quant: {scale: 0.0337, zero_point: 135}}
      layout: *layouts
    exclude: [{operation: max, operands: [per-channel, scalar-first, constant-mask]}]
  - name: chip-own-scales-int16
    op: eltwise
    note: the same in int16, whose zero points are 0 on most chips
    dtype: int16
    quant: {scale: 0.000071}
    output_quant: {scale: 0.000137}
    matrix:
      operation: [sum, sub, prod]
      operands:
        per-channel-first: {inputs: [{shape: [1, 51, 1, 1], quant: *own-int16}, *map]}
        scalar: {inputs: [*map, {shape: [1, 1, 1, 1], values: [-19001], quant: *own-int16}]}
        constant-mask: {inputs: [*map, {shape: [1, 1, 3, 5], constant: true, quant: *own-int16}]}
      layout: *layouts

  - name: chip-quantization-pairs
    op: eltwise
    note: zero points at the ends of the type overflow a narrow product; multipliers and shifts far from, at or near 1
    shape: [1, 5, 23, 29]
    matrix:
      operation: *operations
      quantization:
        int8-lowest: {dtype: int8, inputs: [{quant: {scale: 0.0083, zero_point: -128}}, {quant: {scale: 0.0071, zero_point: -128}}], output_quant: {scale: 0.0151, zero_point: -128}}
        int8-opposite: {dtype: int8, inputs: [{quant: {scale: 0.0071, zero_point: 127}}, {quant: {scale: 0.0083, zero_point: -128}}], output_quant: {scale: 0.0157, zero_point: 127}}
        int8-same-scale: {dtype: int8, inputs: [{quant: {scale: 0.0131, zero_point: -40}}, {quant: {scale: 0.0131, zero_point: 127}}], output_quant: {scale: 0.0131, zero_point: 61}}
        int8-nearly-equal: {dtype: int8, inputs: [{quant: {scale: 0.012, zero_point: 5}}, {quant: {scale: 0.01207, zero_point: 5}}], output_quant: {scale: 0.01193, zero_point: 5}}
        int8-powers-of-two: {dtype: int8, inputs: [{quant: {scale: 0.03125}}, {quant: {scale: 0.00390625}}], output_quant: {scale: 0.015625}}
        int8-halved: {dtype: int8, quant: {scale: 0.0125}, output_quant: {scale: 0.025, zero_point: -37}}
        int8-first-larger: {dtype: int8, inputs: [{quant: {scale: 0.71, zero_point: 3}}, {quant: {scale: 0.0023, zero_point: -90}}], output_quant: {scale: 0.53, zero_point: -9}}
        int8-fine-output: {dtype: int8, inputs: [{quant: {scale: 0.21, zero_point: 9}, range: [-60, 80]}, {quant: {scale: 2.9, zero_point: -4}, range: [-9, 1]}], output_quant: {scale: 0.037, zero_point: 11}}
        int8-tiny-scales: {dtype: int8, inputs: [{quant: {scale: 0.0000011, zero_point: -70}}, {quant: {scale: 0.000093, zero_point: 30}}], output_quant: {scale: 0.00047, zero_point: -20}}
        uint8-lowest: {dtype: uint8, inputs: [{quant: {scale: 0.0083}}, {quant: {scale: 0.0071}}], output_quant: {scale: 0.0151}}
        uint8-opposite: {dtype: uint8, inputs: [{quant: {scale: 0.0071, zero_point: 255}}, {quant: {scale: 0.0083}}], output_quant: {scale: 0.0157, zero_point: 255}}
        uint8-same-scale: {dtype: uint8, inputs: [{quant: {scale: 0.0131, zero_point: 88}}, {quant: {scale: 0.0131, zero_point: 255}}], output_quant: {scale: 0.0131, zero_point: 189}}
        uint8-nearly-equal: {dtype: uint8, inputs: [{quant: {scale: 0.012, zero_point: 133}}, {quant: {scale: 0.01207, zero_point: 133}}], output_quant: {scale: 0.01193, zero_point: 133}}
        uint8-powers-of-two: {dtype: uint8, inputs: [{quant: {scale: 0.03125, zero_point: 128}}, {quant: {scale: 0.00390625, zero_point: 128}}], output_quant: {scale: 0.015625, zero_point: 128}}
        uint8-halved: {dtype: uint8, quant: {scale: 0.0125, zero_point: 128}, output_quant: {scale: 0.025, zero_point: 91}}
        uint8-first-larger: {dtype: uint8, inputs: [{quant: {scale: 0.71, zero_point: 131}}, {quant: {scale: 0.0023, zero_point: 38}}], output_quant: {scale: 0.53, zero_point: 119}}
        uint8-fine-output: {dtype: uint8, inputs: [{quant: {scale: 0.21, zero_point: 137}, range: [68, 208]}, {quant: {scale: 2.9, zero_point: 124}, range: [119, 129]}], output_quant: {scale: 0.037, zero_point: 139}}
        uint8-tiny-scales: {dtype: uint8, inputs: [{quant: {scale: 0.0000011, zero_point: 58}}, {quant: {scale: 0.000093, zero_point: 158}}], output_quant: {scale: 0.00047, zero_point: 108}}
        int16-ends: {dtype: int16, inputs: [{quant: {scale: 0.000033, zero_point: -32768}}, {quant: {scale: 0.000029, zero_point: 32767}}], output_quant: {scale: 0.000097, zero_point: 9000}}
        int16-nearly-equal: {dtype: int16, inputs: [{quant: {scale: 0.00005}}, {quant: {scale: 0.00005004}}], output_quant: {scale: 0.00004997}}
        int16-powers-of-two: {dtype: int16, inputs: [{quant: {scale: 0.0001220703125}}, {quant: {scale: 0.0000152587890625}}], output_quant: {scale: 0.00006103515625}}
        int16-halved: {dtype: int16, quant: {scale: 0.00005}, output_quant: {scale: 0.0001, zero_point: -3700}}
        int16-same-scale: {dtype: int16, inputs: [{quant: {scale: 0.00005, zero_point: 20000}}, {quant: {scale: 0.00005, zero_point: 32767}}], output_quant: {scale: 0.00005, zero_point: 32767}}
        int16-limits: {dtype: int16, quant: {scale: 0.00003}, fill: special}
        int16-tiny-scales: {dtype: int16, inputs: [{quant: {scale: 0.000000011}}, {quant: {scale: 0.00000093}}], output_quant: {scale: 0.0000047}}
        int16-first-larger: {dtype: int16, inputs: [{quant: {scale: 0.0071}}, {quant: {scale: 0.000023}}], output_quant: {scale: 0.0053}}
        int16-fine-output: {dtype: int16, inputs: [{quant: {scale: 0.021}, range: [-400, 400]}, {quant: {scale: 0.29}, range: [-30, 30]}], output_quant: {scale: 0.000093}}
      layout: *layouts
    exclude:
      - {operation: [prod, min, max], quantization: [int8-tiny-scales, uint8-tiny-scales, int16-tiny-scales]}
      - {operation: [min, max], quantization: [int8-halved, uint8-halved, int16-halved, int16-same-scale]}

  - name: chip-product-multiplier
    op: eltwise
    note: a product's multiplier above 1 or far below it, whose shift is out of range; a product of scales that underflows a half type
    operation: prod
    shape: [1, 5, 23, 29]
    matrix:
      quantization:
        int8-above-one: {dtype: int8, quant: {scale: 0.9, zero_point: 4}, range: [-5, 13], output_quant: {scale: 0.31, zero_point: -6}}
        uint8-above-one: {dtype: uint8, quant: {scale: 0.9, zero_point: 132}, range: [123, 141], output_quant: {scale: 0.31, zero_point: 122}}
        int16-above-one: {dtype: int16, quant: {scale: 0.9}, range: [-150, 150], output_quant: {scale: 0.31}}
        int8-coarse: {dtype: int8, quant: {scale: 0.011, zero_point: -120}, output_quant: {scale: 0.71, zero_point: 3}}
        uint8-coarse: {dtype: uint8, quant: {scale: 0.011, zero_point: 8}, output_quant: {scale: 0.71, zero_point: 131}}
        int16-coarse: {dtype: int16, quant: {scale: 0.000043}, output_quant: {scale: 0.031}}
        int8-tiny-scales: {dtype: int8, quant: {scale: 0.000093, zero_point: -128}, output_quant: {scale: 0.0000023, zero_point: -128}}
        uint8-tiny-scales: {dtype: uint8, quant: {scale: 0.000093, zero_point: 255}, output_quant: {scale: 0.0000023}}
      layout: *layouts

  - name: chip-activation
    op: eltwise
    note: a fused bound that is dropped, is turned into a code wrongly, or is missing from the tail or the broadcast loop
    matrix:
      operation: [sum, sub, prod]
      bounds:
        relu: {activation: relu, shape: [1, 31, 11, 19]}
        relu6: {activation: relu6, shape: [1, 31, 3, 11]}
        clamp: {activation: clamp, clamp: [2, 5], inputs: [{shape: [1, 19, 5, 7]}, {shape: [1, 19, 1, 1]}]}
      type: &activated
        qint8: {dtype: int8, quant: {scale: 0.041, zero_point: -17}, output_quant: {scale: 0.079, zero_point: -29}}
        quint8: {dtype: uint8, quant: {scale: 0.041, zero_point: 111}, output_quant: {scale: 0.079, zero_point: 99}}
        qint16: {dtype: int16, quant: {scale: 0.00019}, output_quant: {scale: 0.00031}}
        uint8: {dtype: uint8, range: [0, 5]}
        float16: {dtype: float16, range: [-6, 6]}
        bfloat16: {dtype: bfloat16, range: [-6, 6]}
        float32: {range: [-6, 6]}
      layout: *layouts
    exclude: [{type: uint8, bounds: relu}]
  - name: chip-activation-bounds
    op: eltwise
    note: a bound that lies outside the type and wraps; bounds below zero; an activation that min, max or a broadcast loop leaves out
    shape: [1, 19, 5, 7]
    matrix:
      bounds:
        far: {operation: sum, activation: clamp, clamp: [-15, 15]}
        unit: {operation: prod, activation: clamp, clamp: [-1, 1]}
        negative: {operation: min, activation: clamp, clamp: [-3.3, -0.7]}
        positive: {operation: max, activation: clamp, clamp: [1, 4]}
        near: {operation: sum, activation: clamp, clamp: [1, 3]}
        scalar: {operation: sum, activation: relu6, inputs: [{}, {shape: [1, 1, 1, 1], range: [2, 2]}]}
        per-channel: {operation: sum, activation: relu, inputs: [{}, {shape: [1, 19, 1, 1]}]}
      type: *activated
      layout: *layouts
    exclude: [{type: uint8, bounds: [far, unit, negative, per-channel]}]
  - name: chip-relu6-past-the-type
    op: eltwise
    note: the code of 6 does not fit the type, or that of 0 does not
    operation: sum
    activation: relu6
    shape: [1, 19, 5, 7]
    matrix:
      quantization:
        int8: {dtype: int8, quant: {scale: 0.017, zero_point: -30}}
        uint8: {dtype: uint8, quant: {scale: 0.017, zero_point: 98}}
        int16: {dtype: int16, quant: {scale: 0.00011}}
        int8-outside: {dtype: int8, quant: {scale: 0.013, zero_point: -150}, output_quant: {scale: 0.027, zero_point: -140}}
        uint8-outside: {dtype: uint8, quant: {scale: 0.013, zero_point: -22}, output_quant: {scale: 0.027, zero_point: -12}}
      layout: *layouts

  - name: chip-int16-offsets
    op: eltwise
    note: zero points that int16 code takes for 0 in a fused relu, or stores in 16 bits
    operation: sub
    activation: relu
    dtype: int16
    shape: [1, 19, 5, 7]
    quant: {scale: 0.00011, zero_point: -35000}
    inputs: [{}, {quant: {scale: 0.00013, zero_point: -30000}}]
    output_quant: {scale: 0.00023, zero_point: -9000}
    matrix: {layout: *layouts}

  - name: chip-float-pairs
    op: eltwise
    note: an overflow that saturates, an early flush, a lost NaN or infinity, or the other half type's range
    matrix:
      operation: *operations
      data:
        wide: {fill: wide, shape: [1, 5, 15, 17]}
        landmarks: {fill: special, shape: [1, 1, 17, 17]}
      dtype: [float16, bfloat16, float32]
      layout: *layouts
    exclude: [{data: landmarks, layout: NCHW}]  # `special-pairs` has these.

  - name: chip-saturating
    op: eltwise
    note: bytes that wrap where they should saturate, in the vector body, its tail or the broadcast loop
    dtype: uint8
    overflow: saturate
    matrix:
      operations:
        sum: {operation: sum}
        sub: {operation: sub}
        prod: {operation: prod, fill: wide}
      operands:
        ragged: {shape: [1, 19, 5, 13]}
        per-channel-first: {inputs: [{shape: [1, 19, 1, 1]}, {shape: [1, 19, 5, 13]}]}
      layout: *layouts

  - name: chip-combined
    op: eltwise
    note: a broadcast loop of one operation that is wrong only in a later image or channel block
    matrix:
      operation: *operations
      operands:
        row: {inputs: [&batch {shape: [2, 35, 3, 5]}, {shape: [1, 1, 1, 5]}]}
        column-first: {inputs: [{shape: [1, 1, 3, 1]}, *batch]}
        mask-first: {inputs: [{shape: [1, 1, 3, 5]}, *batch]}
        shared-image: {inputs: [*batch, {shape: [1, 35, 3, 5]}]}
        constant-per-channel: {inputs: [*batch, {shape: [1, 35, 1, 1], constant: true}]}
      type: *types
      layout: *layouts
    exclude: [{operation: [min, max], operands: [column-first, shared-image]}]

  - name: chip-activation-combined
    op: eltwise
    note: a fused bound that one operation leaves out of a later tile, image or channel block, or of its broadcast loop
    matrix:
      operation: *operations
      bounds:
        relu: {activation: relu, inputs: [{shape: [1, 67, 1, 1]}, {shape: [2, 67, 5, 7]}]}
        relu6: {activation: relu6, shape: [2, 67, 5, 7]}
      type: *activated
      layout: *layouts
    # No byte is negative, and these stay below 6.
    exclude: [{type: uint8, bounds: relu}, {type: uint8, operation: [min, max]}]

# Inputs with different channel counts, as in Darknet's shortcut layer. A batch of 2 shows a wrong batch stride.
define:
  c1: &c1 {shape: [2, 1, 3, 4]}
  c2: &c2 {shape: [2, 2, 3, 4]}
  c3: &c3 {shape: [2, 3, 3, 4]}
  c5: &c5 {shape: [2, 5, 3, 4]}
  c8: &c8 {shape: [2, 8, 3, 4]}
  types: &types
    float32: {}
    float32-nhwc: {layout: NHWC, tier: full}
    float16: {dtype: float16, tier: full}
    float64: {dtype: float64, tier: full}
    int32: {dtype: int32, tier: full}
    int8: {dtype: int8, tier: full}
  widest: &widest
    second-widest: {inputs: [*c3, *c8, *c5]}
    last-widest: {inputs: [*c2, *c1, *c5]}
    first-widest: {inputs: [*c8, *c5, *c2]}

cases:
  - name: narrower-inputs
    op: eltwise
    note: a missing channel read as 0 or from the next sample; one channel broadcast
    fill: divisor
    matrix:
      operation: [sum, sub, prod, div, min, max, mean]
      counts:
        input_0: {channels: input_0, inputs: [*c5, *c3]}
        input_0-single: {channels: input_0, inputs: [*c5, *c1]}
        input_0-three: {channels: input_0, inputs: [*c8, *c2, *c5]}
        input_0-equal: {channels: input_0, inputs: [*c3, *c3], tier: full}
        truncate: {channels: input_0_truncate, inputs: [*c3, *c5]}
        truncate-both-ways: {channels: input_0_truncate, inputs: [*c5, *c8, *c2]}
        truncate-to-one: {channels: input_0_truncate, inputs: [*c1, *c8], tier: full}
      types: *types
    exclude:
      - {operation: sub, counts: [input_0-three, truncate-both-ways]}
      # Small integer quotients reach 0, after which no later input can show.
      - {operation: div, types: [int32, int8], counts: [input_0-three, truncate-both-ways]}
  - name: widest-input
    op: eltwise
    note: inputs sorted by width while their coefficients stay put; a lone channel left unweighted
    operation: sum
    channels: max_input_channels
    matrix:
      counts: *widest
      weights: {plain: {}, weighted: {coeff: [2, -3, 5]}}
      types: *types
  - name: channel-modes-combined
    op: eltwise
    note: a channel mode together with another feature, where the copy of lone channels skips it
    operation: sum
    matrix:
      modes:
        input_0: {channels: input_0, inputs: [*c5, *c3]}
        truncate: {channels: input_0_truncate, inputs: [*c5, *c8, *c2]}
        widest: {channels: max_input_channels, inputs: [*c2, *c5]}
        broadcast: {channels: input_0, inputs: [*c5, {shape: [3, 1, 1]}]}
        rank-2: {channels: max_input_channels, inputs: [{shape: [3, 2]}, {shape: [3, 17]}]}
      features:
        nhwc: {layout: NHWC}
        relu: {activation: relu}
        saturated: {dtype: uint8, overflow: saturate}
        quantized: {dtype: int8, quant: {scale: 0.04, zero_point: 5}, output_quant: {scale: 0.07, zero_point: -9}}
  - name: weighted-shortcut
    op: eltwise
    note: the coefficient of a cut or narrow input, with the answer written out
    operation: sum
    coeff: [2, 10]
    matrix:
      modes:
        input_0: {channels: input_0, inputs: [&three {shape: [1, 3, 1, 1], values: [1, 2, 3]}, &two {shape: [1, 2, 1, 1], values: [4, 5]}], expect: [42, 54, 6]}
        truncate: {channels: input_0_truncate, inputs: [*two, *three], expect: [18, 30]}
        widest: {channels: max_input_channels, inputs: [*two, *three], expect: [18, 30, 30]}

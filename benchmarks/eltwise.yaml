# Eltwise nodes of real networks. Equal shapes are the same memory in either layout, so only broadcasts run in both.
define:
  quantized: &quantized
    dtype: uint8
    inputs: [{quant: {scale: 0.0235, zero_point: 121}}, {quant: {scale: 0.0117, zero_point: 98}}]
    output_quant: {scale: 0.0331, zero_point: 133}

cases:
  - name: residual
    op: eltwise
    operation: sum
    matrix:
      workload:
        resnet50: {shape: [1, 256, 56, 56]}
        resnet50-relu: {shape: [1, 512, 28, 28], activation: relu}
        resnet50-batch: {shape: [8, 256, 56, 56]}
        resnet50-quantized: {<<: *quantized, shape: [1, 256, 56, 56]}
        mobilenet-quantized: {<<: *quantized, shape: [1, 24, 56, 56], layout: NHWC}
  - name: frames
    op: eltwise
    dtype: uint8
    layout: NHWC
    overflow: saturate
    shape: [1, 3, 1080, 1920]
    matrix:
      operation: [sum, abs_diff]
  - name: broadcast
    op: eltwise
    matrix:
      workload:
        squeeze-excite: {operation: prod, inputs: [{shape: [1, 144, 56, 56]}, {shape: [1, 144, 1, 1]}]}
        image-mean: {operation: sub, inputs: [{shape: [1, 3, 640, 640]}, {shape: [1, 3, 1, 1]}]}
        spatial-attention: {operation: prod, inputs: [{shape: [1, 64, 112, 112]}, {shape: [1, 1, 112, 112]}]}
      layout: [NCHW, NHWC]
  - name: fusion
    op: eltwise
    note: three or more branches joined
    matrix:
      workload:
        bifpn: {operation: sum, coeff: [0.4, 0.35, 0.25], shape: [1, 160, 56, 56], inputs: [{}, {}, {}]}
        repvgg: {operation: sum, shape: [1, 96, 112, 112], inputs: [{}, {}, {}]}
        hrnet: {operation: sum, shape: [1, 48, 128, 256], inputs: [{}, {}, {}, {}]}
        maxout: {operation: max, shape: [1, 96, 64, 64], inputs: [{}, {}, {}, {}]}

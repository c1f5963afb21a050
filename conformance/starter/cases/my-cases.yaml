cases:
  - name: my-residual
    note: The shapes of your own networks are the ones that matter most.
    op: eltwise
    shape: [1, 24, 14, 14]
    matrix:
      operation: [sum, prod]
      layout: [NCHW, NHWC]

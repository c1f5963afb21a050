cases:
  - name: quantized-zero-by-zero
    op: eltwise
    note: the first quotient is undefined and the second is 2; converting the NaN to a code must not end the process
    operation: div
    dtype: uint8
    inputs:
      - {shape: [2], values: [0, 6], quant: {scale: 1, zero_point: 0}}
      - {shape: [2], values: [0, 3], quant: {scale: 1, zero_point: 0}}

# Shrunk from what `conformance fuzz` found.
cases:
  - name: bound-below-the-type
    op: eltwise
    note: a lower bound of -3 that wraps to 253
    dtype: uint8
    inputs: [{shape: [3], values: [0, 7, 90]}, {shape: [3], values: [1, 7, 2]}]
    operation: sum
    activation: clamp
    clamp: [-3, 43]
    expect: [1, 14, 43]

  - name: quotient-far-below-a-step
    op: eltwise
    note: a requantizing shift by more bits than the accumulator has
    dtype: int8
    inputs:
      - {shape: [1], values: [1], quant: {scale: 0.008351}}
      - {shape: [1], values: [0], quant: {scale: 0.25, zero_point: 87}}
    operation: div

  - name: product-far-past-the-limit
    op: eltwise
    note: a multiplier above 1 whose product overflows before it is saturated
    dtype: uint8
    inputs:
      - {shape: [8], fill: ramp, quant: {scale: 0.0625, zero_point: 227}}
      - {shape: [8], fill: ramp, quant: {scale: 2, zero_point: 110}}
    operation: prod

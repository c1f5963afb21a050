format: 1
define:
  small: &small {shape: [1, 1, 2, 3]}
cases:
  - {name: grow, op: resize, mode: linear, size: [3, 4], <<: *small}
  - {name: sum, op: eltwise, operation: sum, <<: *small, matrix: {dtype: [int8]}}

# Python numbers as operands. A framework may round one to the tensor's type, or keep more of it.
define:
  map: &map {shape: [1, 3, 5, 7], fill: divisor}

cases:
  - name: python-float
    op: eltwise
    note: a number that is cut to an integer or a narrower float; a reflected operator that keeps the order
    matrix:
      operation: [sub, div, mod, floor_div, max]
      side: {right: {inputs: [*map, {scalar: 0.7}]}, left: {inputs: [{scalar: 0.7}, *map]}}
      dtype: [float32, float16, float64]
  - name: python-int
    op: eltwise
    note: an integer that passes through a float; a sign lost on the left of an operator
    matrix:
      operation: [sub, mod, floor_div]
      side: {right: {inputs: [*map, {scalar: -7}]}, left: {inputs: [{scalar: -7}, *map]}}
      dtype: [int32, float32]
  - name: python-number
    op: eltwise
    note: the numbers that models and their preprocessing use, several of which have a shortcut of their own
    matrix:
      use:
        bytes-to-unit: {operation: div, inputs: [{shape: [1, 3, 5, 7], dtype: uint8}, {scalar: 255}]}
        bytes-centred: {operation: sub, inputs: [{shape: [1, 3, 5, 7], dtype: uint8}, {scalar: 127.5}]}
        inverted-bytes: {operation: sub, dtype: uint8, inputs: [{scalar: 255}, {shape: [1, 3, 5, 7]}]}
        residual-scale: {operation: prod, inputs: [*map, {scalar: 0.17}]}
        residual-scale-bfloat16: {operation: prod, dtype: bfloat16, inputs: [{scalar: 0.17}, *map]}
        epsilon: {operation: sum, inputs: [{shape: [1, 3, 5, 7], range: [0, 0.0001]}, {scalar: 1.0e-5}]}
        square: {operation: pow, inputs: [*map, {scalar: 2}]}
        root: {operation: pow, inputs: [{shape: [1, 3, 5, 7], range: [0, 9]}, {scalar: 0.5}]}
        gamma: {operation: pow, inputs: [{shape: [1, 3, 5, 7], range: [0, 1]}, {scalar: 2.2}]}
        power-of-two: {operation: pow, inputs: [{scalar: 2}, *map]}
        negative-base: {operation: pow, inputs: [{scalar: -2}, {shape: [6], values: [0, 1, 2, 3, 4, 5]}]}
        threshold: {operation: greater, inputs: [*map, {scalar: 0.3}]}
        threshold-left: {operation: less_equal, inputs: [{scalar: 0.3}, *map]}
        own-multiples: {operation: mod, dtype: float16, inputs: [{shape: [6], values: [0.7, 5, 1, 3, -0.3, 9]}, {scalar: 0.7}]}
        past-float64: {operation: sub, dtype: int64, inputs: [{scalar: 9007199254740993}, {shape: [9], range: [0, 99]}]}

# `special` on two inputs of 17 x 17 meets every pair of special values, in both orders.
define:
  floats: &floats [float64, float32, float16, bfloat16]
  arithmetic: &arithmetic [sum, sub, prod, div, min, max, mean, pow, mod, fmod, floor_div, round_div, abs_diff, squared_diff, prelu]

cases:
  - name: special-pairs
    op: eltwise
    note: NaN, infinities, zeros, the largest and the smallest values against each other
    shape: [1, 1, 17, 17]
    fill: special
    matrix: {operation: *arithmetic, dtype: *floats}
  - name: special-predicates
    op: eltwise
    note: less_equal as the negation of greater, which NaN breaks; -0 unequal to 0; equal with a tolerance
    shape: [1, 1, 17, 17]
    fill: special
    matrix:
      operation: [equal, not_equal, less, less_equal, greater, greater_equal, logical_and, logical_or, logical_xor]
      dtype: *floats
  - name: special-broadcast
    op: eltwise
    note: the scalar path treats special values unlike the same-shape path
    fill: special
    matrix:
      operation: *arithmetic
      shapes:
        scalar-second: {inputs: [{shape: [17, 1]}, {shape: [1, 17]}], tier: full}
        scalar-first: {inputs: [{shape: [1, 17]}, {shape: [17, 1]}], tier: full}
        per-channel: {inputs: [{shape: [1, 1, 4, 8]}, {shape: [1, 16, 1, 1]}]}
      types:
        float32: {}
        float64: {dtype: float64, tier: full}
        float16: {dtype: float16, tier: full}
        bfloat16: {dtype: bfloat16, tier: full}
  - name: special-scalar
    op: eltwise
    note: one special scalar on either side, where a shortcut such as x * 0 = 0 is wrong
    matrix:
      operation: [prod, div, min, max, pow]
      operands:
        nan-first: {inputs: [{shape: [], values: [.nan]}, &specials {shape: [33], fill: special}]}
        nan-second: {inputs: [*specials, {shape: [], values: [.nan]}]}
        zero-first: {inputs: [{shape: [], values: [0]}, *specials]}
        zero-second: {inputs: [*specials, {shape: [], values: [0]}]}
        constant-zero: {inputs: [*specials, {shape: [], values: [0], constant: true}]}
        infinity-second: {inputs: [*specials, {shape: [], values: [.inf]}]}
  - name: nan-ignored
    op: eltwise
    note: NaN dropped from one side only
    nan: ignore
    fill: special
    matrix:
      operation: [min, max]
      dtype: *floats
      shapes:
        pair: {shape: [1, 1, 17, 17]}
        broadcast: {inputs: [{shape: [17, 1]}, {shape: [17]}]}
        three: {inputs: [{shape: [16, 1, 1]}, {shape: [16, 1]}, {shape: [16]}]}
  - name: special-triples
    op: eltwise
    note: a fold that starts from a finite identity, or loses the NaN of its middle input
    fill: special
    inputs: [{shape: [16, 1, 1]}, {shape: [16, 1]}, {shape: [16]}]
    matrix:
      operation: [sum, prod, div, min, max, mean]
      dtype: [float32, float64, float16]
  - name: zero-weight
    op: eltwise
    note: an input with weight 0 is skipped, so its NaN or infinity is lost
    operation: sum
    shape: [1, 4, 8, 8]
    fill: speckled
    matrix: {coeff: [[0, 1], [2, 0]]}
  - name: wide-exponents
    op: eltwise
    note: huge and tiny quotients; a remainder as a - b * trunc(a / b); a quotient passed through int32
    shape: [1, 2, 16, 16]
    fill: wide
    matrix:
      operation: [sum, sub, prod, div, mean, mod, fmod, floor_div, round_div, squared_diff]
      dtype: *floats
  - name: negative-base
    op: eltwise
    note: pow as exp(b * log(a)), which has no negative bases; a special case for a common exponent
    operation: pow
    matrix:
      exponent:
        square: {inputs: [&base {shape: [1, 1, 3, 11], range: [-4, 4]}, {shape: [1], values: [2]}]}
        cube: {inputs: [*base, {shape: [1], values: [3]}]}
        reciprocal: {inputs: [*base, {shape: [1], values: [-1]}]}
        root: {inputs: [*base, {shape: [1], values: [0.5]}]}
        constant-square: {inputs: [*base, {shape: [], values: [2], constant: true}]}
        constant-root: {inputs: [*base, {shape: [], values: [0.5], constant: true}]}
        constant-near-square: {inputs: [*base, {shape: [], values: [2.005], constant: true}]}
        whole: {inputs: [*base, {shape: [11], fill: ramp, range: [-5, 5]}]}
      dtype: [float32, float64, float16]
  - name: close-operands
    op: eltwise
    note: cancellation, as in a squared difference expanded to a * a - 2 * a * b + b * b
    shape: [1, 1, 8, 9]
    range: [1000, 1001]
    matrix:
      operation: [sub, abs_diff, squared_diff, fmod, less]
      dtype: [float32, float64]

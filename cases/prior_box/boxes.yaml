# Which boxes a cell has, and in what order. Neither the map nor the image is square.
define:
  grid: &grid {op: prior_box, feature: [3, 5], image: [90, 170]}
  outputs: &outputs
    plain: {}
    clipped: {clip: true, tier: full}
    pixels: {normalized_bbox: false, tier: full}
    two-offsets: {offset_h: [0.2, 0.7], offset_w: [0.9, 0.4], tier: full}
    float16: {dtype: float16, tier: full}
    float64: {dtype: float64, tier: full}

cases:
  - name: one-cell
    op: prior_box
    note: the corners and variances of four boxes, written out
    feature: [1, 1]
    image: [100, 200]
    min_size: 20
    max_size: 80
    aspect_ratio: 4
    variance: [0.1, 0.2, 0.3, 0.4]
    expect: [0.45, 0.4, 0.55, 0.6, 0.4, 0.3, 0.6, 0.7, 0.4, 0.45, 0.6, 0.55, 0.475, 0.3, 0.525, 0.7,
             0.1, 0.2, 0.3, 0.4, 0.1, 0.2, 0.3, 0.4, 0.1, 0.2, 0.3, 0.4, 0.1, 0.2, 0.3, 0.4]
  - <<: *grid
    name: sizes-and-ratios
    note: boxes in the wrong order, or built from the wrong size
    matrix:
      sizes:
        min: {min_size: 30}
        min-max: {min_size: 30, max_size: 55}
        two-min: {min_size: [44.5, 17]}
        three-min-max: {min_size: [16, 40.3, 25], max_size: [31, 77.7, 120]}
      aspect_ratio: [[], [2], [3, 2], [0.4, 1.7, 5]]
      flip: [true, false]
      order: [max_first, ratios_first]
      output: *outputs
    exclude: [{aspect_ratio: [[]], flip: false}, {sizes: [min, two-min], order: ratios_first}]
  - <<: *grid
    name: repeated-ratios
    note: a ratio of 1 or a repeat that is kept, or a near one that is dropped
    min_size: 30
    max_size: 50
    matrix:
      aspect_ratio: [[1], [1, 2], [2, 1, 3], [2, 2], [2, 0.5], [0.5, 3, 2], [2, 2.0000003], [1.0000003, 2], [2, 2.0001], [1.0001], [3, 0.333]]
      flip: [true, false]
      output: *outputs
  - <<: *grid
    name: explicit-sizes
    note: width and height swapped, crossed with each other, or sorted
    matrix:
      sizes:
        one: {width: 24, height: 51}
        three: {width: [60, 12.5, 33], height: [20, 47, 33]}
        repeated: {width: [20, 20], height: [35, 35]}
        nine: {width: [9, 80, 14, 66, 25, 47, 31, 200, 0.5], height: [70, 8, 55, 13, 41, 22, 30, 120, 0.25]}
      clip: [false, true]
      steps: {automatic: {}, given: {step: [28, 33]}}
      output: *outputs
    exclude: [{clip: false, output: clipped}, {clip: true, output: [clipped, pixels]}]
  - <<: *grid
    name: dense
    note: the grid of dense boxes shifted, transposed or left unclipped
    matrix:
      sizes:
        single: {fixed_size: 32, density: 1}
        face-boxes: {fixed_size: [32, 64, 128], density: [4, 2, 1]}
        uneven: {fixed_size: [25, 38], density: [2, 3]}
      ratios:
        square: {}
        fixed: {fixed_ratio: 2}
        listed: {aspect_ratio: [2, 3]}
        two-fixed: {fixed_ratio: [1, 0.5]}
      steps: {automatic: {}, given: {step: 32}}
      output: *outputs
    exclude: [{output: pixels}]
  - <<: *grid
    name: relative-sizes
    note: sizes scaled by the image's width; ratios given to every size, or to the last
    scale_all_sizes: false
    matrix:
      min_size: [[0.2], [0.1, 0.141], [0.54, 0.37, 0.2]]
      aspect_ratio: [[], [2, 0.5, 3]]
      steps: {automatic: {}, given: {step: 0.3}}
      output: *outputs
  - <<: *grid
    name: boxes-and-offsets
    note: offsets looped outside the boxes, or crossed with each other
    matrix:
      boxes:
        ratios: {min_size: [30, 41], max_size: [55, 70], aspect_ratio: 2}
        explicit: {width: [60, 12.5], height: [20, 47]}
        dense: {fixed_size: 32, density: 2}
        relative: {min_size: [0.2, 0.3], aspect_ratio: 2, scale_all_sizes: false}
      offsets:
        two: {offset_h: [0.2, 0.7], offset_w: [0.9, 0.4]}
        text-boxes: {offset_h: [0.5, 1], offset_w: [0.5, 0.5]}
        four: {offset_h: [0.25, 0.25, 0.75, 0.75], offset_w: [0.25, 0.75, 0.25, 0.75]}
        outside: {offset: -1.5}
      clip: [false, true]

# Where the boxes go, and how they are written out.
define:
  boxes: &boxes {op: prior_box, min_size: 30, max_size: 55, aspect_ratio: 2}
  grid: &grid {<<: *boxes, feature: [3, 5], image: [90, 170]}
  types: &types
    float32: {}
    float16: {dtype: float16, tier: full}
    float64: {dtype: float64, tier: full}
    bfloat16: {dtype: bfloat16, tier: full}

cases:
  - <<: *grid
    name: steps-and-offsets
    note: h and w swapped in a step or offset; an offset ignored, or 0 taken for unset
    matrix:
      steps:
        automatic: {}
        one: {step: 32}
        two: {step: [27, 36]}
        fractional: {step: [29.7, 0.6]}
      offsets:
        centre: {}
        zero: {offset: 0}
        third: {offset: 0.3}
        apart: {offset_h: 0.1, offset_w: 0.8}
        two: {offset_h: [0.25, 0.5], offset_w: [0.75, 0.125]}
        outside: {offset: -1.25}
        four: {offset_h: [0, 0, 0.5, 0.5], offset_w: [0, 0.5, 0, 0.5], tier: full}
        one: {offset: 1, tier: full}
      units: {normalized: {}, pixels: {normalized_bbox: false}}
      clipping: {unclipped: {}, clipped: {clip: true, tier: full}}
      types: *types
    exclude: [{units: pixels, clipping: clipped}]
  - <<: *grid
    name: clip
    note: one side left unclipped, as when a whole box lies outside; variances clipped too
    clip: true
    variance: [0.1, 1.5, 2, 0.2]
    matrix:
      where:
        edges: {}
        past-the-end: {step: 70}
        before-the-start: {offset: -2}
        larger-than-image: {min_size: 400, max_size: 500}
        pixels: {normalized_bbox: false, step: 0.5, min_size: 1.5, max_size: 2}
      dtype: [float32, float16]
  - <<: *grid
    name: variance
    note: one variance written to only one corner; four in the wrong order
    matrix:
      variance: [[0.1], [0.37], [1], [0.1, 0.1, 0.2, 0.2], [0.4, 0.3, 0.2, 0.1]]
      dtype: [float32, float64, float16, bfloat16]
  - <<: *boxes
    name: map-size
    note: a row tail lost; an automatic step that is rounded, or taken from the other axis
    matrix:
      feature: [[1, 1], [1, 2], [2, 1], [1, 17], [17, 1], [3, 3], [4, 4], [7, 9], [2, 33], [13, 8], [3, 65]]
      image: [[300, 300], [224, 397], [5, 3]]
      variant:
        plain: {}
        three-boxes: {max_size: null, variance: [0.1, 0.1, 0.2, 0.2], clip: true}
        pixels: {normalized_bbox: false, tier: full}
        float16: {dtype: float16, tier: full}
  - <<: *boxes
    name: more-map-sizes
    note: box counts on both sides of every vector width and work-group size
    tier: full
    variance: [0.1, 0.1, 0.2, 0.2]
    matrix:
      feature: [[1, 3], [1, 5], [1, 7], [1, 8], [1, 9], [1, 15], [1, 16], [1, 31], [1, 32], [1, 63], [1, 64], [1, 127], [1, 129],
                [1, 255], [1, 257], [5, 1], [31, 2], [65, 3], [257, 1], [6, 6], [11, 20], [15, 17], [23, 40], [38, 50]]
      image: [[300, 300], [512, 512], [360, 640], [601, 1023], [1333, 800], [1080, 1920], [2160, 3840]]
      boxes:
        one: {max_size: null, aspect_ratio: null}
        three: {max_size: null}
        four: {}
        five: {aspect_ratio: [2, 3, 0.3], flip: false}
        twelve: {min_size: [30, 70], max_size: [55, 99], aspect_ratio: [2, 3]}
      clip: [false, true]
  - <<: *boxes
    name: large-map
    note: centres that drift by repeated addition; a 16-bit index; coordinates held in half precision
    matrix:
      sizes:
        long-row: {feature: [1, 1500], image: [30, 4001]}
        long-column: {feature: [1500, 1], image: [4001, 30], normalized_bbox: false}
        full-hd: {feature: [135, 240], image: [1080, 1920], aspect_ratio: null, max_size: null}
        half-output: {feature: [2, 2100], image: [30, 4001], dtype: float16}
        past-2-to-the-16-cells: {feature: [270, 480], image: [2160, 3840], tier: full}
  - <<: *grid
    name: reused-layer
    note: an automatic step, an image size or a whole output kept from an earlier call
    matrix:
      earlier:
        same: {before: [{}]}
        smaller-map: {before: [{feature: [2, 2]}]}
        larger-map: {before: [{feature: [7, 9]}]}
        transposed-map: {before: [{feature: [5, 3]}]}
        other-image: {before: [{image: [300, 300]}]}
        there-and-back: {before: [{}, {feature: [4, 4], image: [64, 64]}]}
      steps: {automatic: {}, given: {step: 32}}

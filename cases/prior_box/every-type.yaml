# Each way to list and place boxes, once in each half type. The other files have them in float32.
cases:
  - name: typed-boxes
    op: prior_box
    note: boxes of a wrong size, place or order in a chip that has only a half type
    feature: [3, 5]
    image: [92, 173]
    matrix:
      boxes:
        ssd: {min_size: [30.9, 17.8], max_size: [55, 90], aspect_ratio: [3, 2, 0.5, 1.7, 5], variance: [0.4, 0.3, 0.2, 0.1]}
        ratios-first: {min_size: 30, max_size: 55, aspect_ratio: [2, 2.0000003, 2.0001], flip: false, order: ratios_first, offset: 0}
        explicit: {width: [60, 12.5], height: [20, 47], step: [27, 36], offset_h: [0.2, 0.7], offset_w: [0.9, 0.4]}
        dense: {fixed_size: [25, 38], density: [2, 3]}
        relative: {min_size: [0.54, 0.37], aspect_ratio: 2, scale_all_sizes: false, variance: 0.37}
        pixels: {min_size: 30, normalized_bbox: false}
        clipped: {min_size: 30, step: 70, clip: true, variance: [0.1, 1.5, 2, 0.2]}
        reused: {min_size: 30, before: [{feature: [5, 3]}]}
        long-row: {min_size: 30, max_size: 55, aspect_ratio: 2, feature: [2, 2100], image: [30, 4001]}
        drifting-row: {min_size: 30, max_size: 55, aspect_ratio: 2, feature: [1, 1500], image: [30, 4001]}
      dtype: [float16, bfloat16]

# Every prior-box layer of three published detectors: 8732, 24564 and 1917 boxes.
define:
  ssd: &ssd {op: prior_box, variance: [0.1, 0.1, 0.2, 0.2]}
  variants: &variants
    published: {}
    clipped: {clip: true}
    ratios_first: {order: ratios_first, tier: full}
    pixels: {normalized_bbox: false, tier: full}
    float16: {dtype: float16, tier: full}
    float64: {dtype: float64, tier: full}
    bfloat16: {dtype: bfloat16, tier: full}

cases:
  - <<: *ssd
    name: ssd300
    note: the layers that most deployed detectors use; the step is not image / feature
    image: [300, 300]
    matrix:
      layer:
        conv4_3: {feature: [38, 38], min_size: 30, max_size: 60, aspect_ratio: [2], step: 8}
        fc7: {feature: [19, 19], min_size: 60, max_size: 111, aspect_ratio: [2, 3], step: 16}
        conv6_2: {feature: [10, 10], min_size: 111, max_size: 162, aspect_ratio: [2, 3], step: 32}
        conv7_2: {feature: [5, 5], min_size: 162, max_size: 213, aspect_ratio: [2, 3], step: 64}
        conv8_2: {feature: [3, 3], min_size: 213, max_size: 264, aspect_ratio: [2], step: 100}
        conv9_2: {feature: [1, 1], min_size: 264, max_size: 315, aspect_ratio: [2], step: 300}
      variant: *variants
  - <<: *ssd
    name: ssd512
    note: fractional sizes, and more boxes than a 16-bit index of their corners reaches
    image: [512, 512]
    matrix:
      layer:
        conv4_3: {feature: [64, 64], min_size: 35.84, max_size: 76.8, aspect_ratio: [2], step: 8}
        fc7: {feature: [32, 32], min_size: 76.8, max_size: 153.6, aspect_ratio: [2, 3], step: 16}
        conv6_2: {feature: [16, 16], min_size: 153.6, max_size: 230.4, aspect_ratio: [2, 3], step: 32}
        conv7_2: {feature: [8, 8], min_size: 230.4, max_size: 307.2, aspect_ratio: [2, 3], step: 64}
        conv8_2: {feature: [4, 4], min_size: 307.2, max_size: 384, aspect_ratio: [2, 3], step: 128}
        conv9_2: {feature: [2, 2], min_size: 384, max_size: 460.8, aspect_ratio: [2], step: 256}
        conv10_2: {feature: [1, 1], min_size: 460.8, max_size: 537.6, aspect_ratio: [2], step: 512}
      variant: *variants
  - <<: *ssd
    name: mobilenet-ssd
    note: automatic steps that are not whole, and a layer with no max size
    image: [300, 300]
    matrix:
      layer:
        conv11: {feature: [19, 19], min_size: 60, aspect_ratio: [2]}
        conv13: {feature: [10, 10], min_size: 105, max_size: 150, aspect_ratio: [2, 3]}
        conv14_2: {feature: [5, 5], min_size: 150, max_size: 195, aspect_ratio: [2, 3]}
        conv15_2: {feature: [3, 3], min_size: 195, max_size: 240, aspect_ratio: [2, 3]}
        conv16_2: {feature: [2, 2], min_size: 240, max_size: 285, aspect_ratio: [2, 3]}
        conv17_2: {feature: [1, 1], min_size: 285, max_size: 300, aspect_ratio: [2, 3]}
      variant: *variants

# The large maps of SSD300 and SSD512.
cases:
  - name: priors
    op: prior_box
    variance: [0.1, 0.1, 0.2, 0.2]
    matrix:
      layer:
        ssd300-conv4_3: {image: [300, 300], feature: [38, 38], min_size: 30, max_size: 60, aspect_ratio: [2], step: 8}
        ssd512-conv4_3: {image: [512, 512], feature: [64, 64], min_size: 35.84, max_size: 76.8, aspect_ratio: [2], step: 8}
        ssd512-fc7: {image: [512, 512], feature: [32, 32], min_size: 76.8, max_size: 153.6, aspect_ratio: [2, 3], step: 16}

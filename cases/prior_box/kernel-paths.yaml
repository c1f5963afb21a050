# The ways in which a kernel can split a map.
cases:
  - name: path-boxes
    op: prior_box
    note: a run of cells that starts or ends inside a row
    image: [300, 400]
    min_size: 30
    max_size: 60
    aspect_ratio: [2, 3]
    matrix:
      variant:
        float32: {feature: [23, 31]}
        float64: {feature: [2, 3], dtype: float64}

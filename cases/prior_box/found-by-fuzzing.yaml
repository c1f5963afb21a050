# Shrunk from what `conformance fuzz` found.
cases:
  - name: boxes-in-another-type
    op: prior_box
    note: boxes computed in the output type, and never rounded to dtype
    feature: [2, 3]
    image: [30, 50]
    min_size: [7]
    aspect_ratio: [2]
    matrix:
      types:
        widened-half: {dtype: float16, output_dtype: float32}
        widened-single: {dtype: float32, output_dtype: float64}
        narrowed-double: {dtype: float64, output_dtype: float32}

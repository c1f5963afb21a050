# Small inputs that a released framework gets wrong.
cases:
  - name: three-offsets
    op: prior_box
    note: OpenCV DNN sizes its output for 16 boxes and writes only the 12 that exist
    feature: [2, 2]
    image: [100, 100]
    min_size: [30]
    offset_h: [0.25, 0.5, 0.75]
    offset_w: [0.25, 0.5, 0.75]

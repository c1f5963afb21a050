# Resizes from real networks and their preprocessing. Each runs in both layouts, as float32 and as uint8.
define:
  variants: &variants {layout: [NCHW, NHWC], dtype: [float32, uint8]}
  nearest: &nearest {mode: nearest, coordinates: asymmetric, rounding: floor}

cases:
  - name: camera
    op: resize
    note: a frame to a detector's input
    matrix:
      workload:
        1080p-yolo: {mode: linear, shape: [1, 3, 1080, 1920], size: [640, 640]}
        720p-ssd: {mode: linear, shape: [1, 3, 720, 1280], size: [300, 300]}
        vga-faster-rcnn: {mode: linear, shape: [1, 3, 480, 640], size: [800, 1066]}
      <<: *variants
  - name: pyramid
    op: resize
    note: a feature map doubled in YOLO's neck and in a U-Net decoder
    matrix:
      workload:
        yolo: {<<: *nearest, shape: [1, 256, 40, 40], size: [80, 80]}
        unet: {mode: linear, shape: [1, 128, 64, 64], size: [128, 128]}
      <<: *variants
  - name: segmentation
    op: resize
    note: class scores brought back to the image's size
    matrix:
      workload:
        deeplab: {mode: linear, coordinates: align_corners, shape: [1, 21, 65, 65], size: [513, 513]}
        segformer: {mode: linear, shape: [1, 19, 128, 128], size: [512, 512]}
      <<: *variants
  - name: thumbnail
    op: resize
    note: a photograph to a classifier's input, filtered against aliasing
    matrix:
      workload:
        imagenet: {mode: linear, antialias: true, border: exclude, shape: [1, 3, 375, 500], size: [256, 341]}
        clip:
          {mode: cubic, cubic_a: -0.5, antialias: true, border: exclude, intermediate: clamped,
           shape: [1, 3, 720, 1280], size: [224, 398]}
        area: {mode: area, shape: [1, 3, 1080, 1920], size: [224, 398]}
      <<: *variants
  - name: super-resolution
    op: resize
    note: the bicubic enlargement that SRCNN and VDSR start from
    mode: cubic
    shape: [1, 3, 270, 480]
    size: [540, 960]
    matrix: *variants

# Small inputs that a released framework gets wrong.
cases:
  - name: min-nan-either-side
    op: eltwise
    note: NaN must win from both sides; OpenVINO and LiteRT lose the first, OpenCV DNN the second
    operation: min
    inputs: [{shape: [2], values: [.nan, 1]}, {shape: [2], values: [1, .nan]}]
    expect: [.nan, .nan]
  - name: uint8-sum-wraps
    op: eltwise
    note: plain integers wrap, where OpenVINO stops at 255
    operation: sum
    dtype: uint8
    inputs: [{shape: [1], values: [250]}, {shape: [1], values: [10]}]
    expect: [4]
  - name: negative-base-squared
    op: eltwise
    note: ncnn's vector loop turns a negative base into a huge value, while its scalar tail is right
    operation: pow
    inputs:
      - {shape: [17], values: [-3, -3, -3, -3, -3, -3, -3, -3, -3, -3, -3, -3, -3, -3, -3, -3, -3]}
      - {shape: [1], values: [2]}
    expect: [9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9]
  - name: quotient-does-not-fit
    op: eltwise
    note: only -7 / 2 is judged, but the other quotient traps on x86 and ends PyTorch, ONNX Runtime and OpenCV DNN
    operation: div
    dtype: int32
    inputs: [{shape: [2], values: [-2147483648, -7]}, {shape: [2], values: [-1, 2]}]
  - name: three-input-sum
    op: eltwise
    note: the OpenCL target of OpenCV DNN 4.14 adds the second input twice and the third never
    operation: sum
    inputs:
      - {shape: [1, 4, 2, 2], values: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}
      - {shape: [1, 4, 2, 2], values: [10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10]}
      - {shape: [1, 4, 2, 2], values: [100, 100, 100, 100, 100, 100, 100, 100, 100, 100, 100, 100, 100, 100, 100, 100]}
    expect: [111, 111, 111, 111, 111, 111, 111, 111, 111, 111, 111, 111, 111, 111, 111, 111]

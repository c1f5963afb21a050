versions: ">=2.5"
options: {device: [null, cpu]}
gaps:
  - reason: The wide unsigned types have kernels for products, equality and bitwise logic only.
    where:
      op: eltwise
      dtype: [uint16, uint32, uint64]
      quantized: false
      operation: {not: [prod, equal, not_equal, "bitwise_*"]}
  - reason: The wide unsigned types have no activations.
    where: {op: eltwise, dtype: [uint16, uint32, uint64], quantized: false, activation: {not: null}}
  - reason: prelu takes floats only.
    where: {operation: prelu, dtype: "*int*", quantized: false}
  - reason: Of the plain integer types, interpolate takes uint8 only.
    routes: interpolate
    where: {dtype: [bool, "int*", uint16, uint32, uint64]}
  - reason: uint8 has no adaptive pooling and no trilinear kernel.
    routes: interpolate
    where:
      - {dtype: uint8, mode: adaptive}
      - {dtype: uint8, mode: linear, axes: {count: 3}}
  - reason: The antialiasing kernels, which are the only ones for some conventions, take no half type.
    message: "*compute_index_ranges_weights*"
    where:
      - {dtype: [float16, bfloat16], antialias: true}
      - {dtype: [float16, bfloat16], mode: [cubic, lanczos], border: [exclude, undefined]}
  - reason: Quantized tensors have nearest, plain bilinear and adaptive kernels only.
    routes: quantized
    where: [{mode: [cubic, lanczos]}, {op: resize, antialias: true}, {mode: linear, axes: {count: 3}}]

  - reason: Bitwise logic came to the wide unsigned types later.
    versions: <2.13
    where: {operation: "bitwise_*", dtype: [uint16, uint32, uint64]}

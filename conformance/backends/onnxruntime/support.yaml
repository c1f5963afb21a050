versions: ">=1.20"
options: {provider: [null, cpu, CPUExecutionProvider]}
gaps:
  - reason: Resize and Upsample have kernels for float32, float16, int8, uint8 and int32.
    where:
      - {op: resize, quantized: false, output_dtype: [bool, float64, int16, int64, uint16, uint32, uint64]}
  - reason: Linear and cubic resizing take the spatial axes of a few ranks only.
    message: "*mode only support*"
    where:
      - {op: resize, rank: {not: 4}}
      - {op: resize, axes: {any: {max: 1}}}
      - {mode: cubic, layout: NHWC}
  - reason: The separable filter checks that an int32 result fits, and refuses one that does not.
    message: "*narrowing_error"
    where: {op: resize, output_dtype: int32}
  - reason: PRelu and Mean have kernels for float32 and float16.
    where: {operation: [prelu, mean], dtype: [float64, "*int*"], quantized: false}
  - reason: Min and Max have no 16-bit integer kernel.
    where: {operation: [min, max], dtype: [int16, uint16], quantized: false}
  - reason: Relu has no int64 kernel, and neither Relu nor Clip has a 16-bit integer one.
    where:
      - {activation: relu, dtype: [int16, int64], quantized: false}
      - {activation: [relu6, clamp], dtype: [int16, uint16], quantized: false}

  - reason: Arithmetic and comparisons came to the narrow and the unsigned types later.
    versions: <1.32
    where:
      - operation: [sum, sub, prod, div, equal, not_equal, "less*", "greater*"]
        dtype: [int8, int16, "uint*"]
        quantized: false
      - {operation: [min, max], dtype: [int8, uint8], quantized: false}
      - {operation: "shift_*", dtype: uint16}
  - reason: Mod of floats and shifts of signed types need a newer opset.
    versions: <1.32
    message: ["*Unsupported model IR version*", "*Current official support for domain*"]
    where:
      - {operation: mod, dtype: "float*"}
      - {operation: "shift_*", dtype: "int*"}

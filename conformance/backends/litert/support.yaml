gaps:
  - reason: The built-in kernels of these take no float16.
    routes: builtin
    where: {operation: [sub, div, squared_diff], dtype: float16}
  - reason: XNNPACK takes bilinear resizing and the arithmetic operations only.
    routes: xnnpack
    where:
      - {mode: nearest}
      - {op: eltwise, operation: {not: [sum, sub, prod, div, min, max, squared_diff]}}
  - reason: XNNPACK takes no plain integers and no bfloat16, and float16 on some CPUs only.
    routes: xnnpack
    where: [{quantized: false, dtype: {not: float32}}, {dtype: int16}]
  - reason: XNNPACK has no quantized form of these.
    routes: xnnpack
    where: {quantized: true, operation: [div, min, max, squared_diff]}
  - reason: XNNPACK takes quantized arithmetic only while the ratio of the scales is within bounds.
    routes: xnnpack
    where: [{op: eltwise, requantized: true}, {operation: prod, quantized: true}]

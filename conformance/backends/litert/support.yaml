gaps:
  - reason: The built-in kernels of these take no float16, and XNNPACK takes it on some CPUs only.
    where: {operation: [sub, div, squared_diff], dtype: float16}
  - reason: FLOOR_DIV and FLOOR_MOD check for a divisor of zero. FLOOR_DIV refuses it even in floats.
    message: "*Division by 0*"
    where: {operation: [floor_div, mod]}

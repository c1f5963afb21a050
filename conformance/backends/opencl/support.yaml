gaps:
  - reason: The device has no double precision.
    message: "*has no float64*"
    where: [{dtype: float64}, {input_dtypes: float64}, {output_dtype: float64}]
  - reason: The case does not fit the device's memory.
    message: [needs a buffer of *, needs more than the * bytes of memory *]

format: 1
divergences:
  - id: min-max-drop-nan
    cause: Minimum and Maximum call std::min and std::max, which return the first operand when the second is NaN.
    versions: "20.08"
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max]}
    symptom: {expected: nan, actual: operand}

  - id: float16-ties-away
    cause: >-
      Its float16 type rounds a tie away from zero, not to even, so 2048 + 1 gives 2050.
      The half library is built without HALF_ROUND_TIES_TO_EVEN.
    versions: "20.08"
    cases: [float-arithmetic/sum/float16/nchw]
    where: {op: eltwise, dtype: float16, id: {not: [special-*, wide-exponents/*]}}
    symptom: {max_relative_error: 0.00049} # 2^-11: half a step
    recorded:
      special-broadcast/sub/per-channel/float16: [8, 0.0009766]
      special-broadcast/sub/scalar-first/float16: [4, 0.0009766]
      special-broadcast/sub/scalar-second/float16: [4, 0.0009766]
      special-broadcast/sum/per-channel/float16: [8, 0.0009766]
      special-broadcast/sum/scalar-first/float16: [4, 0.0009766]
      special-broadcast/sum/scalar-second/float16: [4, 0.0009766]
      special-pairs/sub/float16: [4, 0.0009766]
      special-pairs/sum/float16: [4, 0.0009766]
      wide-exponents/prod/float16: [1, 3.052e-05]
      wide-exponents/sub/float16: [21, 0.007812]
      wide-exponents/sum/float16: [21, 0.01562]

  - id: integer-division-traps
    cause: Division of int32 uses the processor's instruction unguarded, on a divisor of 0 and on the least value by -1.
    versions: "20.08"
    cases: [divide-by-zero, quotient-does-not-fit]
    symptom: {verdict: crash, message: SIGFPE}

  - id: quantizing-nan-aborts
    cause: Quantized 0 / 0 is computed as NaN, and an assertion in armnn::Quantize then ends the process.
    versions: "20.08"
    cases: [quantized-zero-by-zero]
    symptom: {verdict: crash, message: SIGABRT}

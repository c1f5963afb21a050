format: 1
divergences:
  - id: min-max-drop-nan
    cause: Minimum and Maximum call std::min and std::max, which return the first operand when the second is NaN.
    versions: "20.08"
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max]}
    symptom: {model: nan_dropped}

  - id: float16-ties-away
    cause: >-
      Its float16 type rounds a tie away from zero, not to even, so 2048 + 1 gives 2050.
      The half library is built without HALF_ROUND_TIES_TO_EVEN.
    versions: "20.08"
    cases: [float-arithmetic/sum/float16/nchw]
    where: {op: eltwise, dtype: float16}
    symptom: {model: ties_away}

  - id: integer-division-traps
    cause: Division of int32 uses the processor's instruction unguarded, on a divisor of 0 and on the least value by -1.
    versions: "20.08"
    cases: [divide-by-zero, quotient-does-not-fit]
    symptom: {verdict: crash, exact_message: "killed by SIGFPE (Floating point exception)"}

  - id: quantizing-nan-aborts
    cause: Quantized 0 / 0 is computed as NaN, and an assertion in armnn::Quantize then ends the process.
    versions: "20.08"
    cases: [quantized-zero-by-zero]
    symptom: {verdict: crash, exact_message: "killed by SIGABRT (Aborted)"}

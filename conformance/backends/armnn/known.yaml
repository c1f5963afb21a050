format: 1
divergences:
  - id: min-max-drop-nan
    kind: difference
    title: Minimum and Maximum lose a NaN in the second operand
    cause: Minimum and Maximum call std::min and std::max, which return the first operand when the second is NaN.
    source: >-
      The reference workload is defined as std::max, and states no rule for NaN:
      https://github.com/ARM-software/armnn/blob/main/src/backends/reference/workloads/Maximum.hpp
    versions: ">=20.08"
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max]}
    symptom: {model: nan_dropped}

  - id: float16-ties-away
    kind: bug
    title: float16 results round a tie away from zero
    cause: >-
      Its float16 type rounds a tie away from zero, not to even, so 2048 + 1 gives 2050.
      The half library is built without HALF_ROUND_TIES_TO_EVEN.
    source: >-
      IEEE 754 rounds a tie to even, and later releases of Arm NN ask for that:
      https://github.com/ARM-software/armnn/blob/main/src/armnnUtils/Half.hpp
    versions: "20.08"
    cases: [float-arithmetic/sum/float16/nchw]
    where: {op: eltwise, dtype: float16}
    symptom: {model: ties_away}

  - id: integer-division-traps
    kind: bug
    title: Division of int32 by 0, or of the least value by -1, kills the process
    cause: Division of int32 uses the processor's instruction unguarded, on a divisor of 0 and on the least value by -1.
    source: >-
      Such a quotient is undefined, so any value or an exception would do. The workload applies std::divides to the
      user's data unchecked:
      https://github.com/ARM-software/armnn/blob/main/src/backends/reference/workloads/ElementwiseFunction.cpp
    versions: ">=20.08"
    cases: [divide-by-zero, quotient-does-not-fit]
    where: {operation: div, dtype: int32}
    symptom: {verdict: crash, exact_message: "killed by SIGFPE (Floating point exception)"}

  - id: quantizing-nan-aborts
    kind: bug
    title: Quantized Division of 0 by 0 aborts the process
    cause: Quantized 0 / 0 is computed as NaN, and an assertion in armnn::Quantize then ends the process.
    source: >-
      The quotient is undefined, so any value or an exception would do. Quantize asserts that its argument is not NaN,
      which valid inputs can make it: https://github.com/ARM-software/armnn/blob/main/src/armnn/TypesUtils.cpp
    versions: ">=20.08"
    cases: [quantized-zero-by-zero]
    where: {operation: div, quantized: true}
    symptom: {verdict: crash, exact_message: "killed by SIGABRT (Aborted)"}

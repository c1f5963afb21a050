# Faults of torch.compile. Those of the eager kernels are in known.yaml, and hold here too.
format: 1
divergences:
  - id: compiled-remainder-through-the-quotient
    kind: difference
    title: Compiled torch.remainder of floats is wrong for a large quotient, and NaN for an infinite divisor
    cause: >-
      Inductor's vector code computes a - floor(a / b) * b. That is infinite where the quotient overflows, and NaN for an
      infinite divisor: 1 % inf is 1 in the eager call.
    source: >-
      The docstring of torch.remainder says that the result is smaller in magnitude than the divisor, but also gives
      this formula. It is in CppVecOverrides.remainder, in https://github.com/pytorch/pytorch/blob/main/torch/_inductor/codegen/cpp.py
    options: &via {via: compile}
    cases: [special-pairs/mod/float32]
    where: {operation: mod}
    symptom: {model: remainder_through_quotient}

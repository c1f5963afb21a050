format: 1
divergences:
  - id: product-with-zero-is-folded
    kind: difference
    cause: A product with a constant zero becomes a constant of zeros, so a NaN or an infinity gives 0, not NaN.
    source: >-
      The docstring of tf.math.multiply says nothing of NaN or infinity, and that of tf.lite.TFLiteConverter does not
      say which identities it may use.
    options: &float {via: tflite, quantize: [null, none]}
    cases: [special-scalar/prod/constant-zero]
    where: {operation: prod, constant: true}
    symptom: {model: product_with_zero_folded}

  - id: open-product-with-zero-is-empty
    kind: bug
    title: x * 0 with an open length is converted to an empty constant, so reading the output raises "Invalid tensor size"
    cause: The product is folded to a constant of zeros although its length is not known, and gets the length 0.
    source: >-
      The docstring of tf.math.multiply gives the product element by element, in the broadcast shape. The converter
      reports no error.
    options: *float
    routes: ["* dynamic"]
    cases: [special-scalar/prod/constant-zero]
    where: {operation: prod, constant: true}
    symptom: {verdict: error, exact_message: "ValueError: Invalid tensor size."}

  - id: division-by-constant-zero-is-finite
    kind: difference
    cause: >-
      A division by a constant becomes a product with its reciprocal, which is held to the finite range. So 1 / 0 gives
      3.4e38, and 0 / 0 gives 0.
    source: The docstring of tf.math.divide says nothing of a divisor of zero.
    options: *float
    cases: [special-scalar/div/constant-zero]
    where: {operation: div, constant: true, dtype: float32}
    symptom: {model: reciprocal_clamped}

  - id: constant-divisor-becomes-an-estimate
    kind: difference
    cause: >-
      A division by a constant becomes a product with its reciprocal. That is not correctly rounded, so a rare quotient is
      almost 3 ulp off.
    source: The docstring of tf.math.divide states no accuracy.
    options: *float
    cpu_dependent: true
    cases: [constant-divisor-near-a-tie]
    where: {operation: div, constant: true, dtype: float32}
    symptom: {model: division_by_rough_reciprocal}

  - id: plain-uint8-equal-aborts
    kind: bug
    title: EQUAL of two plain uint8 tensors, as the converter writes it, aborts the process
    cause: LiteRT takes uint8 for quantized, and the converter gives these tensors no scale.
    source: >-
      The converter accepts the model, and the interpreter loads it. ComparisonQuantized in tflite/kernels/comparisons.cc
      then makes a multiplier of the scale, which is 0.
    options: *float
    cases: [all-pairs/equal/uint8]
    where: {operation: equal, dtype: uint8}
    symptom: {verdict: crash, exact_message: "killed by SIGABRT (Aborted)"}

  - id: lengths-are-quantized
    kind: difference
    cause: >-
      With open lengths, preserve_aspect_ratio computes the output's size in floats. The quantizer takes those to int8
      too, with the ranges that they had at the calibrated shape, so another shape gets another size.
    source: >-
      The docstring of tf.lite.RepresentativeDataset says that the samples give the range of every floating-point array
      in the model. It promises nothing for values outside that range.
    options: {via: tflite, quantize: int8}
    routes: [image.resize dynamic]
    recorded:
      library-aspect/linear/tensorflow/half: 18-154475198e
      library-aspect/linear/tensorflow/tall: 18-7b8d7631ad
      library-aspect/linear/tensorflow/wide: 63-88b9233cb9
      library-aspect/nearest-centre/tensorflow/half: 18-753c7d0cf0
      library-aspect/nearest-centre/tensorflow/tall: 18-2db7d72d04
      library-aspect/nearest-centre/tensorflow/wide: 63-698b720f62

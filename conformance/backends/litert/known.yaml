format: 1
divergences:
  - id: fixed-point-step
    kind: difference
    title: The integer RESIZE_BILINEAR kernel drifts along a row
    cause: >-
      The built-in int8 and int16 bilinear kernel holds its step in 10 fractional bits, so positions drift along a
      row.
    source: >-
      The reference kernel has this step by design (kernels/internal/reference/resize_bilinear.h). The quantization
      specification allows slight deviations, and promises no bit-exact result:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/g3doc/performance/quantization_spec.md
    cases: [fixed-point-drift, quantized-mean-error/int16]
    where: {mode: linear, dtype: [int8, int16], step_bits: null}
    symptom: {model: step_in_ten_bits}

  - id: fixed-point-step-overruns
    kind: bug
    title: The integer RESIZE_BILINEAR kernel reads past the end of a long row
    cause: >-
      The built-in int8 and int16 bilinear kernel rounds its step to 10 fractional bits. On a long row, the last
      positions drift past the end and read other memory.
    source: >-
      A kernel may not read outside its input. This one holds the upper of its two taps to the row, but not the lower:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/kernels/internal/reference/resize_bilinear.h
    cases: [chip-extent/linear/long-row/qint8/nhwc]
    where: {mode: linear, dtype: [int8, int16], step_bits: null}
    symptom: {behaves_as: {step_bits: 10, antialias: false, border: replicate}, model: reads_past_the_end}

  - id: eight-bit-nearest-step-too-long
    kind: difference
    title: 8-bit RESIZE_NEAREST_NEIGHBOR takes the next element late in a long row
    cause: >-
      The 8-bit nearest kernel holds its step in 16 fractional bits and adds one to the last, so late outputs of a
      long row take the next element.
    source: >-
      LiteRT's own test, kernels/internal/resize_nearest_neighbor_test.cc, says that this fixed-point kernel may pick
      other offsets than the float one, and skips those sizes.
    cases: [long-row/nearest-floor/300-to-299/uint8, chip-tiles/nearest-floor/wide/qint8/nhwc]
    where: {mode: nearest, coordinates: asymmetric, dtype: [uint8, int8]}
    symptom: {model: nearest_step_too_long}

  - id: min-max-lose-nan
    kind: difference
    title: MINIMUM and MAXIMUM lose a NaN in one operand
    cause: MINIMUM and MAXIMUM return one fixed operand when the comparison is unordered, so a NaN in the other is lost.
    source: >-
      The ops are defined by one comparison, with no rule for NaN:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/kernels/maximum_minimum.cc
    cases: [min-nan-either-side, special-pairs/max/float32]
    where: {operation: [min, max], dtype: [float32, float16, bfloat16]}
    symptom: {model: nan_dropped}

  - id: infinity-is-clamped
    kind: bug
    title: The built-in ADD, SUB, MUL and DIV turn an infinity into the largest finite value
    cause: >-
      The built-in ADD, SUB, MUL and DIV always clamp to their activation's range. Without an activation that is the
      type's finite range, so an infinity becomes the largest finite value.
    source: >-
      With no fused activation, these are IEEE 754's operations. They give infinities in TensorFlow, and with XNNPACK.
    upstream: https://github.com/tensorflow/tensorflow/issues/45312
    cases: [special-pairs/sum/float32, special-pairs/prod/float16, special-pairs/div/float32]
    where: {operation: [sum, sub, prod, div], dtype: [float32, float16]}
    symptom: {model: infinity_clamped}

  - id: quantized-rescaling-rounds-twice
    kind: difference
    title: Quantized arithmetic rounds twice when it rescales
    cause: >-
      The built-in kernels rescale a result in fixed point, and round in the multiplication and again in the shift. In
      a sum, that shows only when the output's scale is far finer than the operands'.
    source: >-
      The quantization specification allows slight deviations, and promises no bit-exact result:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/g3doc/performance/quantization_spec.md
    cases:
      - all-pairs-quantized/prod/uint8
      - all-pairs-quantized/prelu/uint8
      - all-pairs-quantized/squared_diff/int8
      - chip-quantization-pairs/sum/int16-fine-output/nhwc
    where: {operation: [sum, sub, prod, prelu, squared_diff], quantized: true}
    symptom: {model: rescaling_rounds_twice}

  - id: quantized-comparison-is-coarse
    kind: difference
    title: Quantized comparisons take values within 1/256 for equal
    cause: >-
      Comparisons round both real values to 1/256, whatever the scales, so values closer than that compare as equal.
    source: >-
      The kernel shifts by 8 bits by design (kernels/comparisons.cc). The quantization specification allows slight
      deviations, and promises no bit-exact result:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/g3doc/performance/quantization_spec.md
    cases: [all-pairs-quantized/less/int8, all-pairs-quantized/less/uint8]
    where: {quantized: true, output_dtype: bool}
    symptom: {model: compared_in_256ths}

  - id: integer-pow-does-not-wrap
    kind: difference
    title: POW of int32 gives the least value when it overflows
    cause: POW of int32 is computed in floating point, so a result that does not fit becomes the least int32.
    source: >-
      The op refuses negative exponents, and has no rule for a result that does not fit:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/kernels/pow.cc
    cases: [integer-power-and-shift/pow/int32/nchw]
    where: {operation: pow, dtype: int32}
    symptom: {model: through_float64}

  - id: quantized-shift-out-of-range
    kind: bug
    title: Quantized DIV saturates a quotient that is far below one output step
    cause: >-
      Quantized DIV ends in a right shift whose count is not checked. Past 31 bits, a quotient far below one output
      step saturates, and 0 becomes one step. In DIV and SUB, a very fine output scale makes the count negative.
    source: >-
      The quantization specification makes a code stand for (code - zero_point) * scale, allows only slight
      deviations, and sets no limit on the scales:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/g3doc/performance/quantization_spec.md
    cases: [quotient-far-below-a-step]
    where: {operation: [div, sub], quantized: true}
    symptom: {model: shift_count_wraps}

  - id: huge-quantized-result-wraps
    kind: bug
    title: Quantized ADD and MUL wrap a result that is far past the limit, instead of saturating it
    cause: >-
      The vector loops of the built-in 8-bit kernels hold a result in int16, so one of 32,768 steps or more wraps
      before it is saturated. With a still finer output scale, the left shift of the rescaling overflows int32 as
      well.
    source: >-
      The quantization specification makes a code stand for (code - zero_point) * scale, allows only slight
      deviations, and sets no limit on the scales:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/g3doc/performance/quantization_spec.md
    cases: [product-far-past-the-limit, sum-far-past-the-limit/int8]
    where: {operation: [sum, sub, prod, prelu], quantized: true}
    symptom: {model: wraps_before_saturating}

  - id: fine-output-scale-aborts
    kind: bug
    title: Quantized ADD aborts the process when the output's scale is far finer than the inputs'
    cause: >-
      The built-in ADD and SQUARED_DIFFERENCE end the process unless their output multiplier is below 1. An int16 ADD
      does so once the output's scale is 16,384 times finer than an input's.
    source: >-
      The quantization specification makes a code stand for (code - zero_point) * scale, allows only slight
      deviations, and sets no limit on the scales:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/g3doc/performance/quantization_spec.md
    cases: [sum-far-past-the-limit/int16]
    where: {operation: [sum, squared_diff], requantized: true}
    symptom: {verdict: crash, exact_message: "killed by SIGABRT (Aborted)"}

  - id: comparison-scale-aborts
    kind: bug
    title: A quantized comparison aborts the process when an input's scale is exactly 1
    cause: >-
      The comparisons split a scale below 1 by one function and any other by a second, which ends the process unless
      the scale is above 1.
    source: >-
      The quantization specification makes a code stand for (code - zero_point) * scale, allows only slight
      deviations, and sets no limit on the scales:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/g3doc/performance/quantization_spec.md
    cases: [comparison-of-whole-steps/one]
    where: {quantized: true, output_dtype: bool}
    symptom: {verdict: crash, exact_message: "killed by SIGABRT (Aborted)"}

  - id: comparison-scale-above-one
    kind: bug
    title: A quantized comparison is wrong when an input's scale is above 1
    cause: >-
      The comparisons rescale each input by a right shift alone. A scale above 1 makes its count negative, and that
      input is lost.
    source: >-
      The quantization specification makes a code stand for (code - zero_point) * scale, allows only slight
      deviations, and sets no limit on the scales:
      https://github.com/tensorflow/tensorflow/blob/master/tensorflow/lite/g3doc/performance/quantization_spec.md
    cases: [comparison-of-whole-steps/two]
    where: {quantized: true, output_dtype: bool}
    symptom: {model: scale_taken_for_a_fraction}

# Faults of models that come through the ONNX importer. Those of known.yaml hold here too.
format: 1
divergences:
  - id: onnx-antialias-is-ignored
    kind: bug
    title: An ONNX Resize with antialias=1 is not antialiased
    cause: >-
      The importer passes antialias to the modes linear_onnx and cubic, which ignore it. 0 0 8 0 0 0 0 0 shrunk to two
      gives 4 0 with it and without.
    source: >-
      ONNX's Resize-18 says that antialias stretches the filter of linear and cubic when it shrinks:
      https://onnx.ai/onnx/operators/onnx__Resize.html
    upstream: https://github.com/openvinotoolkit/openvino/issues/35893
    options: &via {via: onnx}
    versions: &version ">=2026.5"
    cases: [geometry/linear-antialias/down/nchw, network/thumbnail]
    where: {antialias: true}
    symptom:
      - {behaves_as: &plain {antialias: false, border: replicate}}
      # The same, together with a fault of the plugin or with onnx-cubic-writes-one-column.
      - {behaves_as: *plain, precision: {intermediate: float32}}
      - {behaves_as: *plain, computed_in: int32}
      - {behaves_as: *plain, model: unchanged_axes_copied}
      - {behaves_as: *plain, model: first_column_only}

  - id: onnx-exclude-outside-is-ignored
    kind: bug
    title: The ONNX importer ignores exclude_outside of Resize
    cause: The importer never reads exclude_outside, so a cubic repeats the edge. 8 0 0 0 doubled starts with 8.84 either way.
    source: >-
      ONNX's Resize says that exclude_outside gives the taps outside the tensor no weight. The importer neither reads nor
      refuses it: https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/onnx/frontend/src/op/resize.cpp
    options: *via
    versions: *version
    cases: [geometry/cubic-keys/up-and-down/nchw]
    where: {mode: cubic, border: exclude}
    symptom:
      - {behaves_as: &repeated {border: replicate}}
      # The same, together with a fault of the plugin or with onnx-cubic-writes-one-column.
      - {behaves_as: *repeated, precision: {intermediate: float32}}
      - {behaves_as: *repeated, computed_in: int32}
      - {behaves_as: *repeated, model: unchanged_axes_copied}
      - {behaves_as: *repeated, model: first_column_only}

  - id: onnx-aspect-policy-is-ignored
    kind: bug
    title: The ONNX importer ignores keep_aspect_ratio_policy of Resize
    cause: The importer never reads keep_aspect_ratio_policy, so the output has the given sizes, and another shape than it should.
    source: >-
      ONNX's Resize-18 derives the output's shape from the policy. The importer neither reads nor refuses it:
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/onnx/frontend/src/op/resize.cpp
    options: *via
    versions: *version
    cases: ["aspect/linear/not_larger/wide"]
    where: {aspect: {not: stretch}}
    symptom:
      - {behaves_as: {aspect: stretch}}
      # The same, together with onnx-antialias-is-ignored or onnx-exclude-outside-is-ignored.
      - {behaves_as: {aspect: stretch, antialias: false, border: replicate}}
      # The same, together with onnx-cubic-writes-one-column.
      - {behaves_as: {aspect: stretch}, model: first_column_only}

  - id: onnx-cubic-writes-one-column
    kind: bug
    title: A cubic ONNX Resize of a channels-last image returns uninitialised memory
    cause: >-
      When a cubic Resize of four axes changes the second, only the first index of the third is computed: one column
      of a channels-last image. The rest of the output is whatever the memory held.
    source: >-
      ONNX's Resize takes a size for each axis, and resizes any of them: https://onnx.ai/onnx/operators/onnx__Resize.html
    options: *via
    versions: *version
    cases: [geometry/cubic/down/nhwc]
    where: {mode: cubic}
    symptom:
      - {model: first_column_only}
      # The same, together with float64-is-float32 or wide-integers-are-int32.
      - {model: first_column_only, precision: {intermediate: float32}}
      - {model: first_column_only, computed_in: int32}

  - id: nan-casts-to-false
    kind: bug
    title: Converting NaN to bool gives false
    cause: Cast to bool turns NaN into false, so a logical operation on floats takes NaN for 0.
    source: >-
      ONNX's Cast turns a zero into false, and every other float into true:
      https://onnx.ai/onnx/operators/onnx__Cast.html
    options: *via
    versions: *version
    cases: [special-predicates/logical_xor/float16]
    where: {operation: "logical_*", dtype: "*float*"}
    symptom:
      - {model: nan_is_false}
      # The same, together with float64-is-float32.
      - {model: nan_is_false, computed_in: float32}

  - id: onnx-quantized-results-are-rounded
    kind: difference
    title: An int16 QuantizeLinear is a code off near a tie
    cause: >-
      The plugin counts in float32 from the least code, which leaves an int16 result 8 bits after the point. So 201.498
      becomes 202.
    source: >-
      ONNX's QuantizeLinear rounds x / scale to nearest, and states no accuracy for the division:
      https://onnx.ai/onnx/operators/onnx__QuantizeLinear.html
    options: *via
    versions: *version
    cases: [chip-product-multiplier/int16-coarse/nhwc]
    where: {operation: [sum, sub, prod], quantized: true}
    symptom: {model: counted_from_the_least_code}
    recorded:
      quantized-division/pow/int16: 1-4edb82b823
      typed-operation/prelu/qint16/nchw: 2-59507fb5fa

  - id: onnx-upsample-nearest-by-centres
    kind: difference
    title: A nearest ONNX Upsample samples at pixel centres, where Resize-10 and ONNX Runtime floor
    cause: The importer leaves a nearest Upsample at Interpolate's defaults. With a whole scale the two rules agree.
    source: >-
      ONNX's Upsample does not say where it samples. The importer sets asymmetric coordinates for linear only:
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/onnx/frontend/src/op/upsample.cpp
    options: *via
    versions: *version
    routes: Upsample-*
    cases: ["scale/nearest-floor/scale:2.15x2.1/nhwc"]
    where: {mode: nearest}
    symptom: {behaves_as: {coordinates: half_pixel, rounding: round_prefer_floor}}

  - id: onnx-nan-crosses-channels
    kind: difference
    title: An ONNX Resize of a channels-last image spreads NaN and infinity to the next channel
    cause: The last axis is interpolated although it keeps its length, and a weight of 0 times an infinity is NaN.
    source: >-
      ONNX's Resize is N-linear over all its axes, and does not say whether a tap of weight 0 is read:
      https://onnx.ai/onnx/operators/onnx__Resize.html
    options: *via
    versions: *version
    recorded:
      chip-float-values/linear/not-finite/bfloat16/nhwc: 226-18e0ed579d
      chip-float-values/linear/not-finite/float16/nhwc: 180-1e7e177721
      chip-float-values/linear/not-finite/float32/nhwc: 199-d89b57dd12
      nan-stays-in-its-channel/packed-cubic: 3-84622a4467

  - id: onnx-six-axes-abort
    kind: bug
    title: A linear ONNX Resize of a tensor with six axes kills the process
    cause: The plugin does not refuse a sixth axis, and corrupts the heap. The C library then aborts.
    source: >-
      ONNX's Resize takes a tensor of any rank: https://onnx.ai/onnx/operators/onnx__Resize.html
    options: *via
    versions: *version
    cases: [axes/linear/rank-six/nchw]
    where: {mode: [linear, cubic], rank: {min: 6}}
    symptom: {verdict: crash, exact_message: ["killed by SIGABRT (Aborted)", "killed by SIGSEGV (Segmentation fault)"]}

  - id: onnx-shift-by-a-power
    kind: bug
    title: An ONNX BitShift loses the bits past the 24th
    cause: >-
      The importer writes a product with, or a quotient by, Power(2, count). The plugin computes those in float32 and
      saturates the power, so 16777217 >> 0 gives 16777216, and the int8 127 >> 7 gives 1.
    source: >-
      ONNX's BitShift moves bits, and the importer writes arithmetic for it:
      https://github.com/openvinotoolkit/openvino/blob/master/src/frontends/onnx/frontend/src/op/bitshift.cpp
    options: *via
    versions: *version
    recorded:
      all-pairs-growth/shift_left-int8/wrap: 1419-21ce15a292
      all-pairs-shift-right/int8: 2-0736d2d94d
      integer-power-and-shift/shift_right/int32/nchw: 18-015b03f3bc
      integer-power-and-shift/shift_right/int64/nchw: 106-288d7984a8
      integer-power-and-shift/shift_right/uint32/nchw: 29-b33fe3f17b
      integer-power-and-shift/shift_right/uint64/nchw: 113-f5e5e7645f
      shift-counts/shift_left/int64: 574-68f6478c0b
      shift-counts/shift_left/uint64: 571-f7cc02d9a9
      shift-counts/shift_right/int32: 54-2b44027420
      shift-counts/shift_right/int64: 570-011d91ae97
      shift-counts/shift_right/uint32: 215-87732ff7c5
      shift-counts/shift_right/uint64: 571-b718cd8f1a

  - id: onnx-integer-prelu-through-float32
    kind: bug
    title: An ONNX PRelu of int32 loses the bits past the 24th
    cause: The plugin computes an integer PRelu in float32, so 16777217 comes out as 16777216.
    source: >-
      ONNX's PRelu takes 32-bit and 64-bit integers, and returns an input that is not negative as it is:
      https://onnx.ai/onnx/operators/onnx__PRelu.html
    options: *via
    versions: *version
    recorded:
      integer-arithmetic/prelu/int32/nchw: 209-a42ee43ebf
      integer-arithmetic/prelu/int64/nchw: 210-811ee2eeea
      integer-arithmetic/prelu/uint32/nchw: 208-47818fbe46
      integer-arithmetic/prelu/uint64/nchw: 210-b1d251e386

  - id: top-bit-casts-to-false
    kind: bug
    title: Converting to bool gives false for some integers whose top bit is set
    cause: Cast to bool turns the least int32, and a uint32 of 2^31 or more, into false.
    source: >-
      ONNX's Cast turns every integer but zero into true: https://onnx.ai/onnx/operators/onnx__Cast.html
    options: *via
    versions: *version
    recorded:
      integer-landmarks/logical_and/int32: 37-3a67c2b2df
      integer-landmarks/logical_and/uint32: 162-6068fe7592
      integer-landmarks/logical_and/uint64: 152-9c36946664

  - id: onnx-float64-mean-overflows
    kind: difference
    title: An ONNX Mean of float64 is a float32 sum, divided
    cause: The plugin computes float64 in float32, and clamps infinities. So the mean of -inf, 0 and 0 is a third of the least float32.
    source: >-
      The page of the CPU device lists the types that it computes in, and float64 is not one:
      https://github.com/openvinotoolkit/openvino/blob/master/docs/articles_en/openvino-workflow/running-inference/inference-devices-and-modes/cpu-device.rst
    options: *via
    versions: *version
    recorded:
      special-pairs/mean/float64: 52-d12c452e04-1083.6811-758.2490
      special-triples/mean/float64: 1760-8953a3c63a-931.1626-1957.3606
      wide-exponents/mean/float64: 512-9e2d830a1e-3571.6884-1673.9202

  - id: onnx-nearly-equal-quantized-values
    kind: difference
    title: Quantized values that differ by less than float32 can tell compare either way
    cause: DequantizeLinear rounds each operand to float32, so two that are almost equal may change places.
    source: >-
      ONNX's DequantizeLinear gives float32, and states no accuracy:
      https://onnx.ai/onnx/operators/onnx__DequantizeLinear.html
    options: *via
    versions: *version
    cpu_dependent: true
    recorded:
      all-pairs-quantized/less/int8: 1-88736898b6
      all-pairs-quantized/less/uint8: 1-6cfb3d6b24

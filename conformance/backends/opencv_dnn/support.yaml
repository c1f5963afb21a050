versions: ">=4.10"
options: {target: [null, cpu, opencl]}
gaps:
  - reason: The importer's Resize takes the height and width of a 4-D tensor.
    routes: ONNX *
    message: the importer refuses*
    where: [{op: resize, rank: {not: 4}}, {op: resize, axes: {any: {max: 1}}}]
  - reason: Resize takes scales for a 4-D tensor only.
    routes: ONNX Resize-*
    message: &scales ["*ninputs == 1 ||*", "*1-D Resize2 expects*", "*scales.size() == 4*"]
    where: {rank: {not: 4}}
  - reason: Resize takes no scales for named axes.
    routes: ONNX Resize-18
    message: *scales
    where: {scale: {not: null}}
  - reason: The importer does not read the axes attribute.
    routes: ONNX Resize-18
    message: the importer refuses*
    where: {axes: {at: {0: 3, 1: 2}}}
  - reason: An aspect policy needs the axes attribute too.
    message: the importer refuses*
    where: {op: resize, aspect: {not: stretch}}
  - reason: The importer does not read a roi as ONNX defines it.
    message: the importer refuses*
    where: {coordinates: tf_crop_and_resize}
  - reason: Upsample takes whole scales only.
    routes: ONNX Upsample-*
    message: "*fracpart*"
  - reason: The importer takes linear in Resize-11 and later only.
    routes: [ONNX Upsample-*, ONNX Resize-10]
    message: the importer refuses*
    where: {mode: linear}
  - reason: Resize takes floats and 8-bit integers, and int32 for nearest.
    where:
      - {op: resize, quantized: false, output_dtype: [bool, int16, int64, uint16, uint32, uint64]}
      - {mode: [linear, cubic], quantized: false, output_dtype: int32}
  - reason: Upsample takes no int32.
    routes: ONNX Upsample-*
    where: {output_dtype: int32}
  - reason: Relu and PRelu take floats only.
    where:
      - {activation: relu, dtype: "int*", quantized: false}
      - {operation: prelu, dtype: "*int*", quantized: false, constant: true}
  - reason: Equal takes no bool.
    where: {operation: [equal, not_equal], dtype: bool}
  - reason: PRelu takes a constant slope of several values in float32 only.
    routes: ONNX PRelu
    message: "*scale.type() == CV_32F*"
    where: {constant: true, dtype: [float16, float64]}
  - reason: BitShift takes one count, or one for each element.
    routes: ONNX BitShift
    message: "*isScalarShift*"
    where: {broadcast: true}
  - reason: BitShift cannot read a single uint64 shift.
    message: "*type CV_64U* is not supported*"
    where: {operation: "shift_*", dtype: uint64}
  - reason: Cast gives no wide unsigned type.
    message: "*Cast: unsupported*"
    where: [{output_dtype: [uint32, uint64]}, {dtype: [uint32, uint64]}]

  - reason: The importer has no cubic mode.
    versions: <5
    routes: ONNX *
    where: {mode: cubic}
  - reason: The importer has no logical operations, and PRelu takes a constant slope only.
    versions: <5
    where: [{operation: "logical_*"}, {operation: prelu, constant: false}]
  - reason: The importer folds a constant operand into another layer, which takes only some.
    versions: <5
    message: the importer refuses*
    where: {op: eltwise, constant: true}
  - reason: The importer has no Mean.
    versions: <4.14
    routes: ONNX Mean

  - reason: Resize has no OpenCL kernel, and eltwise has one for some sums only.
    options: {target: opencl}
    message: "*fell back to the CPU"
    where: {op: [resize, eltwise]}

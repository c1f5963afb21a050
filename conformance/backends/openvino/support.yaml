gaps:
  - reason: Interpolate takes neither int16 nor the wide unsigned types.
    message: "*Input element type must be*"
    where: {op: resize, dtype: [int16, uint16, uint32, uint64]}
  - reason: The CPU plug-in resizes spatial axes only.
    message: "*only supports resize on spatial dimensions*"
    where: [{op: resize, axes: {any: {max: 1}}}, {op: resize, rank: {not: 4}}]
  - reason: The CPU plug-in has no cubic kernel for volumes, and the code that it falls back to lacks some types.
    message: "*doesn't support input tensor with rank*"
    where: {mode: cubic, rank: 5}

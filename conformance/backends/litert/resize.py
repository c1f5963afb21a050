"""Resize by RESIZE_BILINEAR and RESIZE_NEAREST_NEIGHBOR."""

from conformance.api import Unsupported
from conformance.backends.litert.model import OneNodeModel, declared_shape, tensor
from conformance.core.call import Call
from conformance.formats.common.keys import require_known
from conformance.formats.common.planes import KEYS, Planes
from conformance.formats.tflite.resize import RESIZES
from conformance.reference.resize.spec import ResizeSpec

# By operator and the source of its options.
OPS = {
    (name, ", ".join(f"{flag}=True" for flag in flags)): convention
    for name, operator in RESIZES.items()
    for flags, convention in operator.conventions.items()
}


def one_node(spec: ResizeSpec) -> OneNodeModel:
    require_known(spec, (*KEYS, "step_bits"))
    planes = Planes(spec, 2)
    name, flag = next((key for key, convention in OPS.items() if planes.means(convention)), ("", ""))
    if not name or (spec["antialias"] and planes.shrinks):
        raise planes.declined()
    operator = RESIZES[name]
    dtype, size, quant = planes.source, planes.require_size(), planes.quant()
    if dtype not in operator.types or planes.result != dtype:
        raise Unsupported(f"{name} takes and returns one of {', '.join(operator.types)}")
    shape = declared_shape(spec, planes.shape)
    return OneNodeModel(
        name,
        inputs=[tensor(dtype, shape, quant), tensor("int32", [2], constant=f"np.int32({list(size)})")],
        output=tensor(dtype, [shape[0], *size, shape[-1]], quant),
        options=f"{operator.options}({flag})",
        fed={0: planes.stacked()},
        restoring=planes.restoring(),
    )


def calls(spec: ResizeSpec) -> list[Call]:
    model = one_node(spec)
    xnnpack_takes_it = spec["mode"] == "linear" and spec["dtype"] != "int16"
    if "step_bits" not in spec:
        return [model.by_default(), model.without_xnnpack()] if xnnpack_takes_it else [model.by_default()]
    if (spec["step_bits"], spec["mode"]) != (10, "linear") or spec["dtype"] not in ("int8", "int16"):
        raise Unsupported("its only fixed-point step has 10 bits, in bilinear int8 and int16")
    return [model.without_xnnpack() if xnnpack_takes_it else model.by_default()]

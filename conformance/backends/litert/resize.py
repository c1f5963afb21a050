"""Resize by RESIZE_BILINEAR and RESIZE_NEAREST_NEIGHBOR."""

from conformance.api import Spec, Unsupported
from conformance.backends.litert.node import RESOLVERS, Node, declared, tensor
from conformance.core.call import Call
from conformance.formats.common.keys import require_known
from conformance.formats.common.planes import KEYS, Convention, Planes

OPS = {
    ("RESIZE_BILINEAR", ""): Convention("linear", "asymmetric", border="replicate"),
    ("RESIZE_BILINEAR", "alignCorners=True"): Convention("linear", "align_corners", border="replicate"),
    ("RESIZE_BILINEAR", "halfPixelCenters=True"): Convention("linear", border="replicate"),
    ("RESIZE_NEAREST_NEIGHBOR", ""): Convention("nearest", "asymmetric", "floor"),
    ("RESIZE_NEAREST_NEIGHBOR", "alignCorners=True"): Convention(
        "nearest", "align_corners", "round_prefer_ceil"
    ),
    ("RESIZE_NEAREST_NEIGHBOR", "halfPixelCenters=True"): Convention("nearest", rounding="round_prefer_ceil"),
}
_OPTIONS = {
    "RESIZE_BILINEAR": "ResizeBilinearOptionsT",
    "RESIZE_NEAREST_NEIGHBOR": "ResizeNearestNeighborOptionsT",
}
_BILINEAR_TYPES = ("float32", "uint8", "int8", "int16")
_TYPES = {
    "linear": _BILINEAR_TYPES,
    "nearest": (*_BILINEAR_TYPES, "float16", "bfloat16", "int32", "uint16", "uint32", "bool"),
}


def calls(spec: Spec) -> list[Call]:
    require_known(spec, (*KEYS, "step_bits"))
    planes = Planes(spec, 2)
    op, flag = next((key for key, convention in OPS.items() if planes.means(convention)), ("", ""))
    if not op or (spec["antialias"] and planes.shrinks):
        raise planes.declined()
    dtype, size, quant = planes.source, planes.require_size(), planes.quant()
    if dtype not in _TYPES[spec["mode"]] or planes.result != dtype:
        raise Unsupported(f"{op} takes and returns one of {', '.join(_TYPES[spec['mode']])}")
    shape = declared(spec, planes.shape)
    node = Node(
        op,
        inputs=[tensor(dtype, shape, quant), tensor("int32", [2], constant=f"np.int32({list(size)})")],
        output=tensor(dtype, [shape[0], *size, shape[-1]], quant),
        options=f"{_OPTIONS[op]}({flag})",
        fed={0: planes.stacked()},
        restoring=planes.restoring(),
    )
    if "step_bits" not in spec:
        return [node.call(route) for route in RESOLVERS]
    if (spec["step_bits"], spec["mode"]) != (10, "linear") or dtype not in ("int8", "int16"):
        raise Unsupported("its only fixed-point step has 10 bits, in bilinear int8 and int16")
    return [node.call("builtin")]

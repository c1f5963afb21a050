"""OpenCV's own Resize, Eltwise and PriorBox layers.

Python cannot connect two inputs to a layer, so Eltwise and PriorBox are loaded from a one-node ONNX model:
the importer makes a layer of any node whose type is a layer's name, with its attributes as parameters.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from conformance.api import Spec, Unsupported
from conformance.backends.opencv_dnn.importer import loading
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.common import eager as _eager
from conformance.formats.common import planes as _planes
from conformance.formats.common.one_type import require_one_type
from conformance.formats.common.planes import Convention, Planes

SAMPLINGS = (
    # What it computes; `interpolation`, `align_corners` and `half_pixel_centers`.
    (Convention("nearest", "asymmetric", "floor"), "nearest", False, False),
    (Convention("nearest", "half_pixel", "round_prefer_ceil"), "nearest", False, True),
    (Convention("nearest", "align_corners", "round_prefer_ceil"), "nearest", True, False),
    (Convention("nearest", "align_corners_half_pixel_for_nn", "round_prefer_ceil"), "nearest", True, True),
    (Convention("linear", "asymmetric", border="replicate"), "bilinear", False, False),
    (Convention("linear", "half_pixel", border="replicate"), "bilinear", False, True),
    (Convention("linear", "align_corners", border="replicate"), "bilinear", True, False),
    (Convention("linear", "align_corners_half_pixel", border="replicate"), "bilinear", True, True),
    (Convention("linear", "half_pixel", border="replicate"), "opencv_linear", False, False),
)
OPERATIONS = ("sum", "prod", "div", "min", "max")
PRIOR_BOX_KEYS = (
    "feature", "image", "min_size", "max_size", "aspect_ratio", "flip", "width", "height", "order", "step",
    "offset_h", "offset_w", "normalized_bbox", "clip", "variance",
)  # fmt: skip


def resize(spec: Spec, adds_layers: bool) -> list[Call]:
    _require_float32(spec, _planes.KEYS)
    planes = Planes(spec, 2)
    samplings = [flags for convention, *flags in SAMPLINGS if planes.means(convention)]
    if not samplings or (spec["antialias"] and planes.shrinks):
        raise planes.declined()
    if planes.shape[-1] > 1:
        raise Unsupported("the Resize layer takes channels first")
    lengths, calls = _lengths(spec, planes), []
    lead = planes.lead if len(planes.lead) == 2 else (1, planes.shape[0])
    for interpolation, align_corners, half_pixel_centers in samplings:
        flags = {"align_corners": align_corners, "half_pixel_centers": half_pixel_centers}
        parameters = {"interpolation": interpolation, **flags, **lengths}
        calls.append(
            Call(
                f"layer {interpolation}",
                build=_resize_net(parameters, adds_layers),
                feed=f"net.setInput(x0.reshape{(*lead, *planes.lengths)})",
                run="y = net.forward()",
                fetch="y = y.reshape(-1, *y.shape[2:], 1)" + planes.restoring(),
                shown=f"Resize layer {parameters}",
            )
        )
    return calls


def _resize_net(parameters: Mapping[str, Any], adds_layers: bool) -> str:
    if adds_layers:
        return (
            f"net = cv2.dnn.Net()\nnet.addLayerToPrev('y', 'Resize', cv2.CV_32F, {parameters})\nplaced(net)"
        )
    # The Caffe importer hands a layer the fields that it does not know, if they are bare words or numbers.
    fields = " ".join(
        f"{key}: {int(value) if isinstance(value, bool) else value}" for key, value in parameters.items()
    )
    prototxt = (
        f'input: "x" layer {{ name: "y" type: "Resize" bottom: "x" top: "y" resize_param {{ {fields} }} }}'
    )
    return f"net = placed(cv2.dnn.readNetFromCaffe(np.frombuffer({prototxt.encode()!r}, np.uint8)))"


def _lengths(spec: Spec, planes: Planes) -> dict[str, float]:
    if not spec["scale"]:
        return dict(zip(("height", "width"), planes.require_size(), strict=True))
    by_lengths = planes.whole or "scale_from" in spec or spec["coordinates"] == "align_corners"
    if not (planes.floored and by_lengths):
        raise Unsupported("the Resize layer floors a zoomed length, and takes its coordinates from that")
    along_y, along_x = map(float, planes.arranged(spec["scale"], 1))
    return (
        {"zoom_factor": along_y}
        if along_y == along_x
        else {"zoom_factor_y": along_y, "zoom_factor_x": along_x}
    )


def eltwise(spec: Spec, inputs: Sequence[Array]) -> Call:
    from conformance.formats.onnx.writing.eltwise import activated
    from conformance.formats.onnx.writing.graph import Graph

    _require_float32(spec, _eager.KEYS)
    operation, coeff = spec["operation"], spec["coeff"]
    if operation in ("sub", "mean"):
        operation, coeff = "sum", [1, -1] if operation == "sub" else [1 / len(inputs)] * len(inputs)
    if operation not in OPERATIONS or spec["nan"] == "ignore":
        raise Unsupported(
            f"the Eltwise layer has no {operation}{' that ignores NaN' * (spec['nan'] == 'ignore')}"
        )
    if spec["operation"] == "mean" and spec["channels"] != "same":
        raise Unsupported("the Eltwise layer has one weight for all of an input's channels")
    _require_eltwise_shapes(spec, [x.shape for x in inputs])
    parameters = {"operation": operation, "output_channels_mode": spec["channels"]}
    if coeff:
        parameters["coeff"] = list(map(float, coeff))
    graph = Graph()
    y = graph.unchecked_node("Eltwise", graph.operands(spec, inputs), "float32", parameters)
    y = activated(graph, spec, y)
    return loading(graph.model("layer", y, inputs[0].shape, shown=f"layer {y.shown}"))


def _require_eltwise_shapes(spec: Spec, shapes: list[tuple[int, ...]]) -> None:
    if len({len(shape) for shape in shapes}) > 1 or not 2 <= len(shapes[0]) <= 5:
        raise Unsupported("the Eltwise layer takes inputs of one rank, from 2 to 5")
    if len(set(shapes)) == 1:
        return
    if spec["layout"] != "NCHW":
        raise Unsupported("the Eltwise layer takes channels first")
    if spec["channels"] == "same":
        full = np.broadcast_shapes(*shapes)
        aligned = set(shapes) <= {full, full[:2] + (1,) * len(full[2:])}
    else:
        aligned = len({shape[:1] + shape[2:] for shape in shapes}) == 1
    if not aligned:
        raise Unsupported("the Eltwise layer broadcasts only one value for each image and channel")


def prior_box(spec: Spec) -> Call:
    from conformance.formats.onnx.writing.graph import Graph

    _require_float32(spec, PRIOR_BOX_KEYS)
    if spec["order"] != "max_first" and spec["max_size"] and spec["aspect_ratio"]:
        raise Unsupported("the PriorBox layer puts the large square before the ratios")
    lists = ("min_size", "max_size", "aspect_ratio", "width", "height", "variance")
    parameters: dict[str, Any] = {key: list(map(float, spec[key])) for key in lists if spec[key]}
    parameters |= {key: int(spec[key]) for key in ("flip", "clip", "normalized_bbox")}
    parameters |= _one_or_each("offset", spec["offset_h"], spec["offset_w"])
    if spec["step"]:
        parameters |= _one_or_each("step", spec["step"][:1], spec["step"][1:])
    graph, shapes = Graph(), {name: (1, 1, *spec[name]) for name in ("feature", "image")}
    maps = [graph.declare(name, "float32", shape, "before" in spec) for name, shape in shapes.items()]
    y = graph.unchecked_node("PriorBox", maps, "float32", parameters)
    feed = "\n".join(
        f"net.setInput(np.zeros({shape}, np.float32), {name!r})" for name, shape in shapes.items()
    )
    shown = f"layer {y.shown} with feature {spec['feature']}, image {spec['image']}"
    return loading(graph.model("layer", y, (2, *spec["feature"]), shown=shown), feed)


def _one_or_each(name: str, along_h: list[float], along_w: list[float]) -> dict[str, Any]:
    if along_h == along_w and len(along_h) == 1:
        return {name: float(along_h[0])}
    return {f"{name}_h": list(map(float, along_h)), f"{name}_w": list(map(float, along_w))}


def _require_float32(spec: Spec, keys: Sequence[str]) -> None:
    require_one_type(spec, keys)
    if spec["dtype"] != "float32":
        raise Unsupported("OpenCV's own layers take float32")

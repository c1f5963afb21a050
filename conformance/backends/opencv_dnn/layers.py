"""OpenCV's own Resize, Eltwise and PriorBox layers.

Python cannot connect two inputs to a layer, so Eltwise and PriorBox are loaded from a one-node ONNX model:
the importer makes a layer of any node whose type is a layer's name, with its attributes as parameters.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from conformance.api import Unsupported
from conformance.backends.opencv.limits import release
from conformance.backends.opencv_dnn.importer import model_call
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.caffe.layers import (
    OPENCV_ELTWISE_OPERATIONS,
    OPENCV_OFFSET,
    OPENCV_PRIOR_BOX_FLAGS,
    OPENCV_PRIOR_BOX_LISTS,
    STEP,
)
from conformance.formats.common import eager as _eager
from conformance.formats.common import planes as _planes
from conformance.formats.common.one_type import require_one_type
from conformance.formats.common.planes import Convention, Planes
from conformance.reference.eltwise.spec import EltwiseSpec
from conformance.reference.prior_box.spec import PriorBoxSpec
from conformance.reference.resize.spec import ResizeSpec
from conformance.reference.spec import CaseSpec

SAMPLINGS = (
    # What it computes; `interpolation`, `align_corners` and `half_pixel_centers`.
    (Convention("nearest", "asymmetric", "floor"), "nearest", False, False),
    (Convention("nearest", "half_pixel", "round_prefer_ceil"), "nearest", False, True),
    (Convention("nearest", "align_corners", "round_prefer_ceil"), "nearest", True, False),
    (Convention("linear", "asymmetric", border="replicate"), "bilinear", False, False),
    (Convention("linear", "half_pixel", border="replicate"), "bilinear", False, True),
    (Convention("linear", "align_corners", border="replicate"), "bilinear", True, False),
    (Convention("linear", "half_pixel", border="replicate"), "opencv_linear", False, False),
)
# No document says what both flags mean together. These rules are the CUDA kernel's, so they bind it alone.
CUDA_SAMPLINGS = (
    *SAMPLINGS,
    (Convention("nearest", "align_corners_half_pixel_for_nn", "round_prefer_ceil"), "nearest", True, True),
    (Convention("linear", "align_corners_half_pixel", border="replicate"), "bilinear", True, True),
)
_PRIOR_BOX_KEYS = (
    *OPENCV_PRIOR_BOX_LISTS,
    *OPENCV_PRIOR_BOX_FLAGS,
    *("feature", "image", "order", "step", "offset_h", "offset_w"),
)


def resize(spec: ResizeSpec, adds_layers: bool, on_cuda: bool) -> list[Call]:
    _require_float32(spec, _planes.KEYS)
    planes = Planes(spec, 2)
    table = CUDA_SAMPLINGS if on_cuda else SAMPLINGS
    samplings = [flags for convention, *flags in table if planes.means(convention)]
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


def _lengths(spec: ResizeSpec, planes: Planes) -> dict[str, float]:
    if not spec["scale"]:
        return dict(zip(("height", "width"), planes.require_size(), strict=True))
    by_lengths = planes.whole or "scale_from" in spec or spec["coordinates"] == "align_corners"
    if not (planes.floored and by_lengths):
        raise Unsupported("the Resize layer floors a zoomed length, and takes its coordinates from that")
    along_y, along_x = map(float, planes.arranged(spec["scale"], 1))
    if along_y == along_x:
        return {"zoom_factor": along_y}
    return {"zoom_factor_y": along_y, "zoom_factor_x": along_x}


def eltwise(spec: EltwiseSpec, inputs: Sequence[Array], about: Mapping[str, Any]) -> Call:
    from conformance.formats.onnx.writing.eltwise import activated
    from conformance.formats.onnx.writing.graph import Graph

    _require_float32(spec, _eager.KEYS)
    if release(about) < (5, 0) and any(tensor.get("constant") for tensor in spec["inputs"]):
        raise Unsupported("OpenCV 4 cannot connect a constant to the Eltwise layer")
    operation, coeff = spec["operation"], spec["coeff"]
    if operation == "sub":
        operation, coeff = "sum", [1, -1]
    elif operation == "mean":
        operation, coeff = "sum", [1 / len(inputs)] * len(inputs)
    if spec["nan"] == "ignore":
        raise Unsupported(f"the Eltwise layer has no {operation} that ignores NaN")
    if operation not in OPENCV_ELTWISE_OPERATIONS:
        raise Unsupported(f"the Eltwise layer has no {operation}")
    if spec["operation"] == "mean" and spec["channels"] != "same":
        raise Unsupported("the Eltwise layer has one weight for all of an input's channels")
    _require_eltwise_shapes(spec, [x.shape for x in inputs])
    parameters: dict[str, Any] = {"operation": operation, "output_channels_mode": spec["channels"]}
    if coeff:
        parameters["coeff"] = list(map(float, coeff))
    graph = Graph()
    y = graph.unchecked_node("Eltwise", graph.operands(spec, inputs), "float32", parameters)
    y = activated(graph, spec, y)
    return model_call(graph.model("layer", y, inputs[0].shape, shown=f"layer {y.shown}"))


def _require_eltwise_shapes(spec: EltwiseSpec, shapes: list[tuple[int, ...]]) -> None:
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


def prior_box(spec: PriorBoxSpec) -> Call:
    from conformance.formats.onnx.writing.graph import Graph

    _require_float32(spec, _PRIOR_BOX_KEYS)
    if spec["order"] != "max_first" and spec["max_size"] and spec["aspect_ratio"]:
        raise Unsupported("the PriorBox layer puts the large square before the ratios")
    graph, shapes = Graph(), {name: (1, 1, *spec[name]) for name in ("feature", "image")}
    maps = [graph.declare(name, "float32", shape, "before" in spec) for name, shape in shapes.items()]
    y = graph.unchecked_node("PriorBox", maps, "float32", _prior_box_parameters(spec))
    feed = "\n".join(
        f"net.setInput(np.zeros({shape}, np.float32), {name!r})" for name, shape in shapes.items()
    )
    shown = f"layer {y.shown} with feature {spec['feature']}, image {spec['image']}"
    return model_call(graph.model("layer", y, (2, *spec["feature"]), shown=shown), feed)


def _prior_box_parameters(spec: PriorBoxSpec) -> dict[str, Any]:
    parameters: dict[str, Any] = {
        key: list(map(float, spec[key])) for key in OPENCV_PRIOR_BOX_LISTS if spec[key]
    }
    parameters |= {key: int(spec[key]) for key in OPENCV_PRIOR_BOX_FLAGS}
    parameters |= _both_or_each(OPENCV_OFFSET, spec["offset_h"], spec["offset_w"])
    if spec["step"]:
        parameters |= _both_or_each(STEP, spec["step"][:1], spec["step"][1:])
    return parameters


def _both_or_each(names: Sequence[str], along_h: list[float], along_w: list[float]) -> dict[str, Any]:
    both, height, width = names
    if along_h == along_w and len(along_h) == 1:
        return {both: float(along_h[0])}
    return {height: list(map(float, along_h)), width: list(map(float, along_w))}


def _require_float32(spec: CaseSpec, keys: Sequence[str]) -> None:
    require_one_type(spec, keys)
    if spec["dtype"] != "float32":
        raise Unsupported("OpenCV's own layers take float32")

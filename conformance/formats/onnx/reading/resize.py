"""An ONNX Resize or Upsample node as a case entry."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from onnx import NodeProto

from conformance.api import Unsupported
from conformance.core.tensors import Array
from conformance.formats.nodes import Entry, as_typed
from conformance.formats.onnx.reading.graph import attributes
from conformance.formats.onnx.resize import BEFORE_OPSET_11, keys_of


@dataclass
class _Axis:
    """An axis that a node lists, with its output length or scale and its part of the roi."""

    index: int
    target: float
    start: float
    end: float


def resize_entry(node: NodeProto, opset: int, shape: Sequence[int], constants: Mapping[str, Array]) -> Entry:
    """Returns the keys of the case that `node` computes on an input of `shape`; add `name` and `dtype`.

    `constants` holds the node's roi, scales and sizes by input name. Keys that have no effect are left in,
    for `make_case` to drop. Raises `Unsupported` if the output size is not known.
    """
    entry: Entry = {"op": "resize", "shape": list(shape), "mode": "nearest"}
    if opset < 11:
        entry |= BEFORE_OPSET_11
    entry |= keys_of(attributes(node))
    if entry["mode"] == "bilinear":
        entry["mode"] = "linear"
    key, targets, roi = _targets_and_roi(node, opset, constants)
    axes = [axis % len(shape) for axis in attributes(node).get("axes", range(len(shape)))]
    crops = entry.get("coordinates") == "tf_crop_and_resize"
    roi = [as_typed(edge) for edge in roi] if crops else [0.0] * len(axes) + [1.0] * len(axes)
    if len(targets) != len(axes) or len(roi) != 2 * len(axes):
        raise Unsupported("it lacks a constant size, scale or roi for each axis")
    stated = list(map(_Axis, axes, targets, roi[: len(axes)], roi[len(axes) :]))
    if opset < 11 and entry["mode"] == "nearest" and min(targets) < 1:
        raise Unsupported("before opset 11, ONNX does not say how nearest rounds when it shrinks")
    if key == "scale" and any(axis.end - axis.start != 1 for axis in stated):
        raise Unsupported("ONNX's text and its reference disagree on the length of a scaled roi")

    # An aspect policy weighs every listed axis, so none can be left out.
    if key == "scale" or entry.get("aspect", "stretch") == "stretch":
        unchanged = shape if key == "size" else [1] * len(shape)
        stated = [axis for axis in stated if not _is_idle(axis, unchanged)] or stated
    entry["axes"] = [axis.index for axis in stated]
    entry[key] = [axis.target for axis in stated]
    if crops:
        entry["roi"] = [axis.start for axis in stated] + [axis.end for axis in stated]
    return entry


def _targets_and_roi(
    node: NodeProto, opset: int, constants: Mapping[str, Array]
) -> tuple[str, list[float], list[float]]:
    """Returns `size` or `scale`, the node's values for that key, and its roi."""
    roles = ("scales",) if opset < 11 else ("roi", "scales", "sizes")
    names = zip(roles, node.input[1:], strict=False)
    given = {role: constants[name].tolist() for role, name in names if name in constants}
    roi, own = given.get("roi", []), attributes(node)
    if "height_scale" in own:
        scales = [1, 1, own["height_scale"], own["width_scale"]]
    else:
        scales = given.get("scales") or own.get("scales", [])
    if sizes := given.get("sizes"):
        return "size", sizes, roi
    if not scales:
        raise Unsupported("its sizes or scales are not constant")
    return "scale", [as_typed(scale) for scale in scales], roi


def _is_idle(axis: _Axis, unchanged: Sequence[float]) -> bool:
    """Whether this is the batch or the channels, and the node leaves it as it is."""
    return axis.index < 2 and axis.target == unchanged[axis.index] and (axis.start, axis.end) == (0, 1)

"""An ONNX Resize or Upsample node as a case entry."""

from collections.abc import Mapping, Sequence
from typing import Any

from onnx import NodeProto, helper

from conformance.api import Unsupported
from conformance.core.tensors import Array
from conformance.formats.nodes import as_typed

_RENAMED = {
    "mode": "mode",
    "coordinate_transformation_mode": "coordinates",
    "nearest_mode": "rounding",
    "cubic_coeff_a": "cubic_a",
    "keep_aspect_ratio_policy": "aspect",
    "extrapolation_value": "extrapolation_value",
}
# Opset 11 added the roi input and the coordinate and rounding attributes; before it, these applied.
_BEFORE_OPSET_11 = {"coordinates": "asymmetric", "rounding": "floor"}


def resize_entry(
    node: NodeProto, opset: int, shape: Sequence[int], constants: Mapping[str, Array]
) -> dict[str, Any]:
    """The keys of the case that `node` computes on an input of `shape`; add `name` and `dtype`.

    `constants` holds the node's roi, scales and sizes by input name. Keys that have no effect are left in,
    for `make_case` to drop. Raises `Unsupported` if the output size is not known.
    """
    attributes = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
    entry: dict[str, Any] = {"op": "resize", "shape": list(shape), "mode": "nearest"}
    entry |= _BEFORE_OPSET_11 if opset < 11 else {}
    for name, key in _RENAMED.items():
        if (value := attributes.get(name)) is not None:
            entry[key] = value.decode() if isinstance(value, bytes) else as_typed(value)
    if entry["mode"] == "bilinear":
        entry["mode"] = "linear"
    entry |= {"antialias": True} if attributes.get("antialias") else {}
    entry |= {"border": "exclude"} if attributes.get("exclude_outside") else {}

    operands = dict(
        zip(("scales",) if opset < 11 else ("roi", "scales", "sizes"), node.input[1:], strict=False)
    )
    given = {role: constants[name].tolist() for role, name in operands.items() if name in constants}
    sizes, scales = given.get("sizes"), given.get("scales") or attributes.get("scales")
    if "height_scale" in attributes:
        scales = [1, 1, attributes["height_scale"], attributes["width_scale"]]
    if not sizes and not scales:
        raise Unsupported("its sizes or scales are not constant")
    axes = [axis % len(shape) for axis in attributes.get("axes", range(len(shape)))]
    targets = sizes or [as_typed(scale) for scale in scales or ()]
    cropping = entry.get("coordinates") == "tf_crop_and_resize"
    roi = [as_typed(edge) for edge in given.get("roi", ())] if cropping else [0] * len(axes) + [1] * len(axes)
    if len(targets) != len(axes) or len(roi) != 2 * len(axes):
        raise Unsupported("it lacks a constant size, scale or roi for each axis")
    if opset < 11 and entry["mode"] == "nearest" and min(targets) < 1:
        raise Unsupported("before opset 11, ONNX does not say how nearest rounds when it shrinks")
    if not sizes and any(end - start != 1 for start, end in zip(roi, roi[len(axes) :], strict=False)):
        raise Unsupported("ONNX's text and its reference disagree on the length of a scaled roi")

    def untouched(position: int) -> bool:
        same = targets[position] == (shape[axes[position]] if sizes else 1)
        return same and roi[position :: len(axes)] == [0, 1] and axes[position] < 2

    # An aspect policy weighs every listed axis, so none can be left out.
    fitted = sizes and entry.get("aspect", "stretch") != "stretch"
    every = range(len(axes))
    kept = [position for position in every if fitted or not untouched(position)] or list(every)
    entry["axes"] = [axes[position] for position in kept]
    entry["size" if sizes else "scale"] = [targets[position] for position in kept]
    if cropping:
        entry["roi"] = [roi[position + offset] for offset in (0, len(axes)) for position in kept]
    return entry

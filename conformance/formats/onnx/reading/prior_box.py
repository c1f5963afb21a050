"""ONNX has no prior-box op. These are the custom nodes that OpenVINO and OpenCV define for it."""

from collections.abc import Sequence
from typing import Any

from onnx import NodeProto, helper

from conformance.api import Unsupported
from conformance.formats.nodes import Entry, as_typed

_OPENVINO = "org.openvinotoolkit"
_SIZES = ("min_size", "max_size", "aspect_ratio")
_DENSE = ("fixed_size", "fixed_ratio", "density")
_STEPS = ("step", "step_h", "step_w")
_FLAGS = ("flip", "clip", "normalized_bbox", "scale_all_sizes")
_RATIOS_LAST = "min_max_aspect_ratios_order"

DIALECTS: dict[tuple[str, str], tuple[Entry, tuple[str, ...]]] = {
    # By domain and op: the defaults, and the attributes that have none.
    (_OPENVINO, "PriorBox"): (
        {"flip": 0, "clip": 0, "offset": 0, "scale_all_sizes": 1, _RATIOS_LAST: 1},
        (*_SIZES, *_DENSE, "step", "variance"),
    ),
    (_OPENVINO, "PriorBoxClustered"): ({"clip": 0, "offset": 0}, ("width", "height", *_STEPS, "variance")),
    ("", "PriorBox"): (
        {"flip": 1, "clip": 1, "offset": 0.5, "normalized_bbox": 1},
        (*_SIZES, "width", "height", *_STEPS, "offset_h", "offset_w", "variance"),
    ),
}


def prior_box_entry(node: NodeProto, feature: Sequence[int], image: Sequence[int]) -> Entry:
    """`feature` and `image` are the shapes of the node's two inputs."""
    defaults, others = DIALECTS[node.domain, node.op_type]
    given = {attribute.name: _typed(helper.get_attribute_value(attribute)) for attribute in node.attribute}
    if unknown := sorted(given.keys() - {*defaults, *others}):
        raise Unsupported(f"its attribute {unknown[0]} has no known meaning")
    if len(feature) != 4 or len(image) != 4:
        raise Unsupported("its inputs do not have four axes")
    entry: Entry = {"op": "prior_box", "feature": list(feature[2:]), "image": list(image[2:])}
    entry |= defaults | given
    entry |= {flag: bool(entry[flag]) for flag in _FLAGS if flag in entry}
    if "offset_h" in entry:
        del entry["offset"]
    if not entry.pop(_RATIOS_LAST, 1):
        entry["order"] = "ratios_first"
    step, *steps = (entry.pop(key, 0) for key in _STEPS)
    steps = [own or step for own in steps]
    if node.domain == _OPENVINO and node.op_type == "PriorBox" and step <= 0:
        if entry["offset"] != 0.5 or not entry["scale_all_sizes"]:
            raise Unsupported("without a step, OpenVINO's PriorBox has a placement of its own")
    elif any(steps):
        entry["step"] = steps
    return entry


def _typed(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_typed, value))
    return as_typed(value) if isinstance(value, float) else value

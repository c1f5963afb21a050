"""OpenVINO's and OpenCV's prior-box ops, which have the same attributes in an ONNX file and in an IR."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from conformance.api import Unsupported
from conformance.formats.caffe.layers import (
    OPENCV_OFFSET,
    OPENCV_PRIOR_BOX_FLAGS,
    OPENCV_PRIOR_BOX_LISTS,
    STEP,
)
from conformance.formats.nodes import Entry, as_typed
from conformance.formats.openvino.operations import CLUSTERED_LISTS, MAX_FIRST, PRIOR_BOX_LISTS

OPENVINO = "org.openvinotoolkit"
_FLAGS = (*OPENCV_PRIOR_BOX_FLAGS, "scale_all_sizes")


class Dialect(NamedTuple):
    defaults: Entry
    others: tuple[str, ...]
    """The attributes that have no default."""


DIALECTS = {
    # By domain and op.
    (OPENVINO, "PriorBox"): Dialect(
        {"flip": 0, "clip": 0, "offset": 0, "scale_all_sizes": 1, MAX_FIRST: 1},
        (*PRIOR_BOX_LISTS, "step", "variance"),
    ),
    (OPENVINO, "PriorBoxClustered"): Dialect({"clip": 0, "offset": 0}, (*CLUSTERED_LISTS, *STEP, "variance")),
    ("", "PriorBox"): Dialect(
        {"flip": 1, "clip": 1, "offset": 0.5, "normalized_bbox": 1},
        (*OPENCV_PRIOR_BOX_LISTS, *STEP, *OPENCV_OFFSET),
    ),
}


def dialect_entry(
    domain: str, op_type: str, attributes: Mapping[str, Any], feature: Sequence[int], image: Sequence[int]
) -> Entry:
    """`feature` and `image` are each a height and a width."""
    defaults, others = DIALECTS[domain, op_type]
    given = {name: _typed(value) for name, value in attributes.items()}
    if unknown := sorted(given.keys() - {*defaults, *others}):
        raise Unsupported(f"its attribute {unknown[0]} has no known meaning")
    entry: Entry = {"op": "prior_box", "feature": list(feature), "image": list(image)}
    entry |= defaults | given
    entry |= {flag: bool(entry[flag]) for flag in _FLAGS if flag in entry}
    if "offset_h" in entry:
        del entry["offset"]
    if not entry.pop(MAX_FIRST, 1):
        entry["order"] = "ratios_first"
    step, *steps = (entry.pop(key, 0) for key in STEP)
    steps = [own or step for own in steps]
    if domain == OPENVINO and op_type == "PriorBox" and step <= 0:
        if entry["offset"] != 0.5 or not entry["scale_all_sizes"]:
            raise Unsupported("without a step, OpenVINO's PriorBox has a placement of its own")
    elif any(steps):
        entry["step"] = steps
    return entry


def _typed(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_typed, value))
    return as_typed(value) if isinstance(value, float) else value

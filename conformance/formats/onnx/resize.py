"""The versions and attributes of ONNX Resize and Upsample. The reader and the writer share them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from conformance.formats.nodes import Entry, as_typed


class Version(NamedTuple):
    op_type: str
    last_opset: int | None
    """The last opset that holds the operator in this form, or None for the current form."""


VERSIONS = {
    # By the opset that brought each.
    19: Version("Resize", None),
    18: Version("Resize", 18),
    13: Version("Resize", 17),
    11: Version("Resize", 12),
    10: Version("Resize", 10),
    9: Version("Upsample", 9),
    7: Version("Upsample", 8),
}
OP_TYPES = frozenset(version.op_type for version in VERSIONS.values())
MODES = ("nearest", "linear", "cubic")
COORDINATES = {
    # The versions that define the rule.
    "half_pixel": (11, 13, 18, 19),
    "pytorch_half_pixel": (11, 13, 18, 19),
    "align_corners": (11, 13, 18, 19),
    "tf_crop_and_resize": (11, 13, 18, 19),
    "asymmetric": (7, 9, 10, 11, 13, 18, 19),
    "half_pixel_symmetric": (19,),
    "tf_half_pixel_for_nn": (11,),
}
BEFORE_OPSET_11 = {"coordinates": "asymmetric", "rounding": "floor"}
"""These applied until opset 11 added the roi input and the coordinate and rounding attributes."""

_ATTRIBUTES = {
    # A case's key, and the attribute that has the same values.
    "mode": "mode",
    "coordinates": "coordinate_transformation_mode",
    "rounding": "nearest_mode",
    "cubic_a": "cubic_coeff_a",
    "aspect": "keep_aspect_ratio_policy",
    "extrapolation_value": "extrapolation_value",
}
_FLAGS = {
    # A case's key and value, and the attribute that is 1 for them.
    ("antialias", True): "antialias",
    ("border", "exclude"): "exclude_outside",
}


def attributes_of(keys: Entry) -> dict[str, Any]:
    """The attributes that state these keys of a case."""
    attributes = {}
    for key, value in keys.items():
        if (key, value) in _FLAGS:
            attributes[_FLAGS[key, value]] = 1
        else:
            attributes[_ATTRIBUTES[key]] = value
    return attributes


def keys_of(attributes: Mapping[str, Any]) -> Entry:
    """The keys of a case that these attributes of a node state."""
    keys: Entry = {}
    for key, name in _ATTRIBUTES.items():
        if (value := attributes.get(name)) is not None:
            keys[key] = value.decode() if isinstance(value, bytes) else as_typed(value)
    return keys | {key: value for (key, value), name in _FLAGS.items() if attributes.get(name)}

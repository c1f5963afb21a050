"""OpenVINO's element types, operations and attributes. An operation has its Python function's name."""

from typing import Any, Final, NamedTuple

TYPES = {
    "float64": "f64", "float32": "f32", "float16": "f16", "bfloat16": "bf16", "bool": "boolean",
    "int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64",
    "uint8": "u8", "uint16": "u16", "uint32": "u32", "uint64": "u64",
}  # fmt: skip

# The eltwise operations of opset 15, by the operation of a case that each computes.
COMPARISONS = {
    name: name for name in ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")
}
_BITWISE = {name: name for name in ("bitwise_and", "bitwise_or", "bitwise_xor")}
_LOGICAL = {name: name for name in ("logical_and", "logical_or", "logical_xor")}
_ARITHMETIC = {
    "sum": "add",
    "sub": "subtract",
    "prod": "multiply",
    "div": "divide",
    "min": "minimum",
    "max": "maximum",
    "pow": "power",
    "mod": "floor_mod",
    "fmod": "mod",
    "squared_diff": "squared_difference",
    "shift_left": "bitwise_left_shift",
    "shift_right": "bitwise_right_shift",
}
ON_BOOL = COMPARISONS | _BITWISE | _LOGICAL
ON_INTEGERS = COMPARISONS | _BITWISE | _ARITHMETIC | {"floor_div": "divide"}
ON_FLOATS = COMPARISONS | _BITWISE | _ARITHMETIC | {"prelu": "prelu"}

INTERPOLATE_COORDINATES = (
    "half_pixel",
    "pytorch_half_pixel",
    "asymmetric",
    "tf_half_pixel_for_nn",
    "align_corners",
)
INTERPOLATE_ATTRIBUTES = {
    # A case's key, and the attribute that has the same values.
    "coordinates": "coordinate_transformation_mode",
    "rounding": "nearest_mode",
    "antialias": "antialias",
    "cubic_a": "cube_coeff",
}


class InterpolateMode(NamedTuple):
    fixed: dict[str, Any]
    """The keys of a case that the mode itself settles."""
    stated: tuple[str, ...]
    """The keys that its attributes state. The mode ignores the other attributes."""


_PILLOW = {"antialias": True, "border": "exclude", "scale_from": "lengths"}
INTERPOLATE_MODES = {
    "nearest": InterpolateMode({"mode": "nearest"}, ("coordinates", "rounding")),
    "linear_onnx": InterpolateMode({"mode": "linear"}, ("coordinates",)),
    "linear": InterpolateMode({"mode": "linear", "border": "exclude"}, ("coordinates", "antialias")),
    "cubic": InterpolateMode({"mode": "cubic"}, ("coordinates", "cubic_a")),
    "bilinear_pillow": InterpolateMode({"mode": "linear", **_PILLOW}, ()),
    "bicubic_pillow": InterpolateMode({"mode": "cubic", **_PILLOW}, ("cubic_a",)),
}
# The axes that the specification allows these modes of Interpolate, by rank.
LINEAR_ONNX_AXES = {2: [[0, 1]], 3: [[0, 1, 2]], 4: [[2, 3], [1, 2]], 5: [[2, 3, 4], [1, 2, 3]]}
PILLOW_AXES = {4: [[2, 3], [1, 2]]}

# These attributes are spelled as the keys of a case that mean the same.
PRIOR_BOX_LISTS: Final = ("min_size", "max_size", "aspect_ratio", "fixed_size", "fixed_ratio", "density")
CLUSTERED_LISTS: Final = ("width", "height")
"""These are the specification's names. Those in the Python docstring, such as `widths`, are never read."""
MAX_FIRST = "min_max_aspect_ratios_order"
"""This attribute of PriorBox is true for `order: max_first`."""

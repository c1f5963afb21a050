"""RESIZE_BILINEAR and RESIZE_NEAREST_NEIGHBOR."""

from fractions import Fraction

import numpy as np

from ..accepted import Array
from ..resize.coordinates import Axis, coordinate, line, positions
from ..resize.spec import ResizeSpec
from .fixed_point import shifted_right
from .tensors import has_int8_tensors

STEP_BITS = 10

_BILINEAR_RULES = ("asymmetric", "align_corners", "half_pixel")
_NEAREST_RULES = {
    # The coordinates and the rounding; then `align_corners` and `half_pixel_centers`.
    ("asymmetric", "floor"): (False, False),
    ("align_corners", "round_prefer_ceil"): (True, False),
    ("half_pixel", "round_prefer_ceil"): (False, True),
    ("align_corners_half_pixel_for_nn", "round_prefer_ceil"): (True, True),
}


def defines(spec: ResizeSpec) -> bool:
    [tensor] = spec["inputs"]
    if not has_int8_tensors(spec) or tensor["quant"] != spec.get("output_quant"):
        return False
    if len(tensor["shape"]) != 4 or spec["axes"] != [2, 3] or not spec["size"] or spec["aspect"] != "stretch":
        return False
    if spec["mode"] == "nearest":
        return "step_bits" not in spec and (spec["coordinates"], spec["rounding"]) in _NEAREST_RULES
    if spec["mode"] != "linear" or spec["coordinates"] not in _BILINEAR_RULES:
        return False
    if (
        spec["antialias"]
        or spec["border"] != "replicate"
        or "step_bits" in spec
        or "coordinates_from" in spec
    ):
        return False
    # Where a rounded step drifts a whole element past the end, the kernel reads outside its tensor.
    return all(coordinate(axis, axis.output_length - 1) < axis.length for axis in _axes(spec).values())


def codes(spec: ResizeSpec, source: Array) -> Array:
    """The output of a case that TFLite `defines`."""
    values = source.astype(np.int64)
    for number, axis in _axes(spec).items():
        if spec["mode"] == "nearest":
            values = values.take(_nearest(axis, *_NEAREST_RULES[axis.rule, spec["rounding"]]), number)
        else:
            values = _blended(values, axis, number)
    if spec["mode"] == "linear":
        values = shifted_right(values, 2 * STEP_BITS)
    return values.astype(np.int8)


def _axes(spec: ResizeSpec) -> dict[int, Axis]:
    lengths = zip(spec["inputs"][0]["shape"][2:], spec["size"] or (), strict=True)
    return {
        number: Axis(n, m, Fraction(m, n), spec["coordinates"], None, STEP_BITS)
        for number, (n, m) in enumerate(lengths, 2)
    }


def _blended(values: Array, axis: Axis, number: int) -> Array:
    """The exact weighted sums, which have `STEP_BITS` more fractional bits than the values."""
    whole, fraction = positions(*line(axis), axis.output_length)
    weight = np.rint(fraction * 2**STEP_BITS).astype(np.int64).reshape(-1, *[1] * (3 - number))
    below, above = (values.take(whole + tap, number, mode="clip") for tap in (0, 1))
    return np.asarray(below * (2**STEP_BITS - weight) + above * weight)


def _nearest(axis: Axis, aligns_corners: bool, has_half_pixels: bool) -> Array:
    """The index is computed in float32, whose rounding decides each tie."""
    n, m = axis.length, axis.output_length
    if aligns_corners and m > 1:
        n, m = n - 1, m - 1
    outputs = np.arange(axis.output_length, dtype=np.float32) + np.float32(0.5 if has_half_pixels else 0)
    places = (outputs * (np.float32(n) / np.float32(m))).astype(np.float64)
    indices = np.floor(places + 0.5 if aligns_corners else places)
    return np.asarray(np.minimum(indices, axis.length - 1), np.int64)

"""The output length of each resized axis, and where its outputs lie in the input. All of it is exact."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..elements import Array
from ..plans import Spec

HALF = Fraction(1, 2)


class Axis(NamedTuple):
    """One resized axis: `n` elements become `m`."""

    n: int
    m: int
    step: Fraction
    """The reciprocal of the scale."""
    roi: tuple[Fraction, Fraction] | None = None
    unrounded: bool = False
    """Its coordinate rule has n / step where it usually has m."""


class Positions(NamedTuple):
    """Output x lies at numerators[x] / denominator. Python integers are used where int64 could overflow."""

    numerators: Array
    denominator: int


@lru_cache(maxsize=1024)
def _as_typed(number: float) -> Fraction:
    return Fraction(repr(number))


def resized_axes(spec: Spec) -> list[Axis]:
    """In the order of the case's `axes`."""
    lengths = [spec["inputs"][0]["shape"][axis] for axis in spec["axes"]]
    if spec["size"] and spec["aspect"] == "stretch":
        axes = [Axis(n, m, Fraction(n, m)) for n, m in zip(lengths, spec["size"], strict=True)]
    else:
        if spec["size"]:
            choose = min if spec["aspect"] == "not_larger" else max
            scales = [choose(map(Fraction, spec["size"], lengths))] * len(lengths)
        else:
            scales = [_as_typed(scale) for scale in spec["scale"]]
        rounding = spec.get("length_rounding", "half_up" if spec["size"] else "floor")
        axes = []
        for n, scale in zip(lengths, scales, strict=True):
            exact = n * scale
            m = (
                round(exact)
                if rounding == "half_even"
                else math.floor(exact + HALF * (rounding == "half_up"))
            )
            by_lengths = "scale_from" in spec or ("same_length" in spec and m == n)
            axes.append(Axis(n, m, Fraction(n, m) if by_lengths else 1 / scale))
    if "coordinates_from" in spec:
        return [axis._replace(unrounded=True) for axis in axes]
    if spec["coordinates"] == "tf_crop_and_resize":
        roi = [_as_typed(edge) for edge in spec["roi"]]
        return [axis._replace(roi=(roi[place], roi[place + len(axes)])) for place, axis in enumerate(axes)]
    return axes


def corner_step(axis: Axis) -> Fraction:
    return Fraction(axis.n - 1, axis.m - 1) if axis.m > 1 else Fraction(axis.n, axis.m)


def line(axis: Axis, coordinates: str, step_bits: int | None) -> tuple[Fraction, Fraction]:
    """The slope and the intercept of c(x)."""
    n, m, step, roi, unrounded = axis
    zero = Fraction(0)
    if unrounded and coordinates == "align_corners" and m > 1:
        return (n - 1) / (n / step - 1), zero
    if unrounded and coordinates == "pytorch_half_pixel":
        return step, -HALF if step == n else step / 2 - HALF
    if roi:
        start, end = roi
        return (
            ((end - start) * (n - 1) / (m - 1), start * (n - 1))
            if m > 1
            else (zero, (start + end) * (n - 1) / 2)
        )
    if "align_corners" in coordinates:
        step = corner_step(axis)
    half_step = step / 2
    if step_bits:
        fixed = (step.numerator * 2**step_bits + step.denominator // 2) // step.denominator
        step, half_step = Fraction(fixed, 2**step_bits), Fraction(fixed // 2, 2**step_bits)
    if coordinates in ("asymmetric", "align_corners") or (coordinates == "pytorch_half_pixel" and m == 1):
        return step, zero
    if coordinates.endswith("_for_nn"):
        return step, half_step
    if coordinates == "half_pixel_symmetric":
        return step, half_step - HALF + (n - m * step) / 2
    return step, half_step - HALF


def positions(count: int, slope: Fraction, intercept: Fraction) -> Positions:
    # Even, so that a half is a whole number of units.
    denominator = math.lcm(slope.denominator, intercept.denominator, 2)
    rise = slope.numerator * (denominator // slope.denominator)
    first = intercept.numerator * (denominator // intercept.denominator)
    small = abs(rise) * count + abs(first) + denominator < 2**60
    return Positions(np.arange(count, dtype=np.int64 if small else object) * rise + first, denominator)


def inside(axis: Axis) -> tuple[int, int]:
    """The range of outputs whose crop position lies within the input."""
    numerators, denominator = positions(axis.m, *line(axis, "tf_crop_and_resize", None))
    within = np.flatnonzero((numerators >= 0) & (numerators <= (axis.n - 1) * denominator))
    return (int(within[0]), int(within[-1]) + 1) if within.size else (0, 0)

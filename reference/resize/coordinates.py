"""Where each output lies in the input, in exact fractions."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..accepted import Array, Shape
from .lengths import Target, as_typed
from .spec import Coordinates, ResizeSpec

HALF = Fraction(1, 2)


class Axis(NamedTuple):
    """All that decides the coordinates of one resized axis."""

    length: int
    output_length: int
    scale: Fraction
    rule: Coordinates
    roi: tuple[float, float] | None
    step_bits: int | None
    unrounded: bool = False
    """The rule takes length * scale for the output's length."""


class Positions(NamedTuple):
    """Coordinates as whole + fraction, so that float64 loses nothing on a long axis."""

    whole: Array
    fraction: Array


def _corner_step(n: int, m: int) -> Fraction:
    return Fraction(n - 1, m - 1) if m > 1 else Fraction(n)


# The coordinate of output x, for an input length n, an output length m and the step r = 1 / scale.
RULES: dict[Coordinates, Callable[[int, int, int, Fraction], Fraction]] = {
    "half_pixel": lambda x, n, m, r: (x + HALF) * r - HALF,
    "asymmetric": lambda x, n, m, r: x * r,
    "align_corners": lambda x, n, m, r: x * _corner_step(n, m) if m > 1 else Fraction(0),
    "pytorch_half_pixel": lambda x, n, m, r: (x + HALF) * r - HALF if m > 1 else Fraction(0),
    "half_pixel_symmetric": lambda x, n, m, r: (x + HALF) * r - HALF + (n - m * r) / 2,
    "tf_half_pixel_for_nn": lambda x, n, m, r: (x + HALF) * r,
    "align_corners_half_pixel": lambda x, n, m, r: (x + HALF) * _corner_step(n, m) - HALF,
    "align_corners_half_pixel_for_nn": lambda x, n, m, r: (x + HALF) * _corner_step(n, m),
}


def coordinate(axis: Axis, x: int) -> Fraction:
    n, m = axis.length, axis.output_length
    if axis.roi:
        start, end = map(as_typed, axis.roi)
        share = Fraction(x, m - 1) if m > 1 else HALF
        return (start + (end - start) * share) * (n - 1)
    if axis.step_bits:
        return _fixed_point_coordinate(axis, x, 2**axis.step_bits)
    if axis.unrounded:
        return _unrounded_coordinate(axis, x)
    return RULES[axis.rule](x, n, m, 1 / axis.scale)


def _unrounded_coordinate(axis: Axis, x: int) -> Fraction:
    """`align_corners` and `pytorch_half_pixel`, as ONNX's reference implementation once had them."""
    n, m = axis.length, axis.output_length
    unrounded = n * axis.scale
    if axis.rule == "align_corners":
        return x * (n - 1) / (unrounded - 1) if m > 1 else Fraction(0)
    return -HALF if unrounded == 1 else RULES["half_pixel"](x, n, m, 1 / axis.scale)


def _fixed_point_coordinate(axis: Axis, x: int, one: int) -> Fraction:
    """The step is rounded to a whole number of units, of which `one` make a pixel."""
    n, m = axis.length, axis.output_length
    if axis.rule == "align_corners":
        if m == 1:
            return Fraction(0)
        n, m = n - 1, m - 1
    step = (one * n + m // 2) // m
    if axis.rule == "half_pixel":
        return Fraction(x * step + step // 2, one) - HALF
    if axis.rule == "tf_half_pixel_for_nn":
        return Fraction(x * step + step // 2, one)
    return Fraction(x * step, one)


def line(axis: Axis) -> tuple[Fraction, Fraction]:
    """The step and the start. Under every rule, output x lies at step * x + start."""
    start = coordinate(axis, 0)
    return coordinate(axis, 1) - start, start


def positions(step: Fraction, start: Fraction, count: int) -> Positions:
    """step * x + start, for each x below `count`."""
    denominator = math.lcm(step.denominator, start.denominator)
    slope = step.numerator * (denominator // step.denominator)
    offset = start.numerator * (denominator // start.denominator)
    fits = abs(slope) * count + abs(offset) + denominator < 2**63
    numerators = np.arange(count, dtype=np.int64 if fits else object) * slope + offset
    whole, remainder = numerators // denominator, numerators % denominator
    return Positions(np.asarray(whole, np.int64), np.asarray(remainder / denominator, np.float64))


def resized_axes(
    spec: ResizeSpec, shape: Shape, output_shape: Shape, targets: list[Target]
) -> dict[int, Axis]:
    axes, roi = {}, spec["roi"]
    for position, (number, target) in enumerate(zip(spec["axes"], targets, strict=True)):
        length, output_length = shape[number], output_shape[number]
        scale = target.scale
        if spec.get("scale_from") or (spec.get("same_length") and output_length == length):
            scale = Fraction(output_length, length)
        ends = (roi[position], roi[position + len(targets)]) if roi else None
        axes[number] = Axis(
            length,
            output_length,
            scale,
            spec["coordinates"],
            ends,
            spec.get("step_bits"),
            unrounded="coordinates_from" in spec,
        )
    return dict(sorted(axes.items()))

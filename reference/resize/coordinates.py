"""Where each output lies in the input, exactly, and how far floating point may move it."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..accepted import Array, Shape, Spec
from .lengths import Target, as_typed

UNIT = 2.0**-24
"""The unit roundoff of float32, written u below."""

HALF = Fraction(1, 2)


class Axis(NamedTuple):
    """All that decides the coordinates of one resized axis."""

    length: int
    output_length: int
    scale: Fraction
    rule: str
    roi: tuple[float, float] | None
    step_bits: int | None


class Positions(NamedTuple):
    """Coordinates as whole + fraction, so that float64 loses nothing on a long axis."""

    whole: Array
    fraction: Array
    allowance: Array
    """How far float32 evaluations of the formula stray."""
    exact: bool
    """float32 has nothing to round, so a discontinuity gets no allowance."""


def resized_axes(spec: Spec, shape: Shape, output_shape: Shape, targets: list[Target]) -> dict[int, Axis]:
    axes, roi = {}, spec["roi"]
    for position, (number, target) in enumerate(zip(spec["axes"], targets, strict=True)):
        length, output_length = shape[number], output_shape[number]
        scale = Fraction(output_length, length) if spec.get("scale_from") else target.scale
        ends = (roi[position], roi[position + len(targets)]) if roi else None
        axes[number] = Axis(length, output_length, scale, spec["coordinates"], ends, spec.get("step_bits"))
    return dict(sorted(axes.items()))


def line(axis: Axis) -> tuple[Fraction, Fraction]:
    """The step and the start: output x lies at step * x + start."""
    n, m, rule = axis.length, axis.output_length, axis.rule
    step, zero = 1 / axis.scale, Fraction(0)
    if axis.roi:
        start, end = (as_typed(edge) * (n - 1) for edge in axis.roi)
        return ((end - start) / (m - 1), start) if m > 1 else (zero, (start + end) / 2)
    if m == 1 and rule in ("align_corners", "pytorch_half_pixel"):
        return zero, zero
    if rule.startswith("align_corners"):
        step = Fraction(n - 1, m - 1) if m > 1 else Fraction(n)
    half_step = step / 2
    if axis.step_bits:
        # Rounding half up is what (2^b * N + M // 2) // M does, for odd M too.
        units = math.floor(step * 2**axis.step_bits + HALF)
        step, half_step = Fraction(units, 2**axis.step_bits), Fraction(units // 2, 2**axis.step_bits)
    if rule in ("asymmetric", "align_corners"):
        return step, zero
    if rule.endswith("for_nn"):
        return step, half_step
    return step, half_step - HALF + ((n - m * step) / 2 if rule == "half_pixel_symmetric" else 0)


def split(step: Fraction, start: Fraction, count: int) -> tuple[Array, Array]:
    """The whole and fractional parts of step * x + start, for x below `count`."""
    denominator = math.lcm(step.denominator, start.denominator)
    slope = step.numerator * (denominator // step.denominator)
    offset = start.numerator * (denominator // start.denominator)
    fits = abs(slope) * count + abs(offset) + denominator < 2**63
    numerators = np.arange(count, dtype=np.int64 if fits else object) * slope + offset
    whole, remainder = numerators // denominator, numerators % denominator
    return np.asarray(whole, np.int64), np.asarray(remainder / denominator, np.float64)


def allowance(coordinates: Array) -> Array:
    """The scale, its reciprocal and the product each round once: 3u of c + 0.5. The 1 covers c near 0."""
    return np.asarray(3 * UNIT * (np.abs(coordinates) + 1))


def positions(axis: Axis) -> Positions:
    step, start = line(axis)
    whole, fraction = split(step, start, axis.output_length)
    coordinates = whole + fraction
    if axis.step_bits:
        # Integers give the coordinate; only its fraction becomes a float.
        return Positions(whole, fraction, allowance(fraction), True)
    moved = allowance(coordinates)
    if axis.roi:
        # Errors in both roi ends (u each, the start's twice), then in their difference and two products.
        size = (2 * abs(axis.roi[0]) + abs(axis.roi[1])) * (axis.length - 1)
        moved += UNIT * (size + 3 * np.abs(coordinates - axis.roi[0] * (axis.length - 1)))
    elif axis.rule == "half_pixel_symmetric":
        # The offset is n / 2 * (1 - m / (n * s)), whose quotient is near 1 and rounds three times.
        moved += 3 * UNIT * axis.length / 2
    return Positions(whole, fraction, moved, _exact_in_float32(axis, step))


def tie_reach(axis: Axis, located: Positions) -> Array:
    """How near a discontinuity must be for its far side to pass."""
    reach = located.allowance * (not located.exact)
    if located.whole[0] == 0 == located.fraction[0] and "half_pixel" not in axis.rule:
        # 0 times any step is 0.
        reach[0] *= bool(axis.roi and axis.roi[0])
    return reach


def is_power_of_two(ratio: Fraction) -> bool:
    return ratio > 0 and ratio.numerator.bit_count() == 1 == ratio.denominator.bit_count()


def _exact_in_float32(axis: Axis, step: Fraction) -> bool:
    if axis.roi not in (None, (0, 1)):
        return False
    if axis.rule == "half_pixel_symmetric" and axis.output_length * step != axis.length:
        return False
    # Code that multiplies before it divides forms (2x + 1) * n, or x * (n - 1).
    factor = axis.length - (axis.roi is not None or axis.rule.startswith("align_corners"))
    odd_part = factor // (factor & -factor) if factor else 1
    return step == 0 or (is_power_of_two(step) and 2 * axis.output_length * odd_part < 2**24)


def outside_roi(axis: Axis) -> tuple[Array, Array]:
    """Which outputs lie outside the input, and which could fall on either side of its edge."""
    located = positions(axis)
    reach = tie_reach(axis, located) * (axis.length > 1)
    above_first = located.whole + located.fraction
    below_last = (axis.length - 1 - located.whole) - located.fraction
    margin = np.minimum(above_first, below_last)
    return margin < 0, np.abs(margin) < reach

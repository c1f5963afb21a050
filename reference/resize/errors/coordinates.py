"""How far floating point may move a coordinate."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ...accepted import Array
from ..coordinates import Axis, Positions, line, positions

UNIT = 2.0**-24
"""The unit roundoff of float32, written u below."""

_ON_CORNERS = ("align_corners", "align_corners_half_pixel", "align_corners_half_pixel_for_nn")
# Under these rules the first coordinate is a product with 0, and nothing is added to it.
_STARTING_FROM_ZERO = ("asymmetric", "align_corners", "tf_crop_and_resize")


class Located(NamedTuple):
    """The outputs of one axis."""

    at: Positions
    allowance: Array
    """How far float32 evaluations of the formula stray."""
    exact: bool
    """float32 has nothing to round, so a discontinuity gets no allowance."""


def allowance(coordinates: Array) -> Array:
    """The scale, its reciprocal and the product each round once: 3u of c + 0.5. The 1 covers c near 0."""
    return np.asarray(3 * UNIT * (np.abs(coordinates) + 1))


def locate(axis: Axis) -> Located:
    step, start = line(axis)
    at = positions(step, start, axis.output_length)
    if axis.step_bits:
        # Integers give the coordinate; only its fraction becomes a float.
        return Located(at, allowance(at.fraction), True)
    coordinates = at.whole + at.fraction
    moved = allowance(coordinates)
    if axis.roi:
        # Errors in both roi ends (u each, the start's twice), then in their difference and two products.
        size = (2 * abs(axis.roi[0]) + abs(axis.roi[1])) * (axis.length - 1)
        moved += UNIT * (size + 3 * np.abs(coordinates - axis.roi[0] * (axis.length - 1)))
    elif axis.rule == "half_pixel_symmetric":
        # The offset is n / 2 * (1 - m / (n * s)), whose quotient is near 1 and rounds three times.
        moved += 3 * UNIT * axis.length / 2
    elif _divides_by_a_fraction(axis):
        # The divisor is n * s - 1. The scale and the product each round once before the 1 is taken off.
        unrounded = axis.length * axis.scale
        moved += 2 * UNIT * float(unrounded / (unrounded - 1)) * np.abs(coordinates)
    return Located(at, moved, _exact_in_float32(axis, step))


def tie_reach(axis: Axis, located: Located) -> Array:
    """How near a discontinuity must be for its far side to pass."""
    if located.exact:
        return np.zeros_like(located.allowance)
    reach = located.allowance.copy()
    starts_at_zero = located.at.whole[0] == 0 == located.at.fraction[0]
    if starts_at_zero and axis.rule in _STARTING_FROM_ZERO and not (axis.roi and axis.roi[0]):
        # 0 times any step is 0.
        reach[0] = 0
    return reach


def is_power_of_two(ratio: Fraction) -> bool:
    return ratio > 0 and ratio.numerator.bit_count() == 1 == ratio.denominator.bit_count()


def _divides_by_a_fraction(axis: Axis) -> bool:
    if not axis.unrounded or axis.rule != "align_corners" or axis.output_length == 1:
        return False
    return axis.length * axis.scale != axis.output_length


def _exact_in_float32(axis: Axis, step: Fraction) -> bool:
    if axis.roi not in (None, (0, 1)) or _divides_by_a_fraction(axis):
        return False
    if axis.rule == "half_pixel_symmetric" and axis.output_length * step != axis.length:
        return False
    # Code that multiplies before it divides forms (2x + 1) * n, or x * (n - 1).
    factor = axis.length - 1 if axis.roi or axis.rule in _ON_CORNERS else axis.length
    odd_part = factor // (factor & -factor) if factor else 1
    return step == 0 or (is_power_of_two(step) and 2 * axis.output_length * odd_part < 2**24)

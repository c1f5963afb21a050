"""What narrow arithmetic adds to the error of one pass: half types, and fixed-point weights."""

import math
from typing import NamedTuple

import numpy as np

from ...accepted import Array

# Rounded weights err by up to half a unit each, with a deviation of 0.6 of that. The sums of two such sets,
# as for a coordinate and its cut version, differ by less than five deviations: 4 * sqrt(taps) halves.
DEVIATIONS = 4


def half_roundings(weights: Array, touched: Array, lerps: bool, summed_in_half: bool) -> Array:
    """For each tap, the error that half-type arithmetic adds, in units of u * |input|."""
    taps = max(int(np.count_nonzero(weights, axis=-1).max()), 2)
    # A tap goes through log2(taps) additions of a pairwise sum. That covers a float32 sum rounded at the end,
    # and a short running sum. A long running sum in a half type stalls, so it has to be declared.
    additions = taps - 1 if summed_in_half else math.ceil(math.log2(taps))
    # The weight and the product round once each.
    own = (2 + additions) * np.abs(weights)
    if lerps:
        # a + t * (b - a) rounds t, the difference and the product, each by u * t * |a| on the left tap.
        return np.asarray(own + 3 * touched * (1 - np.cumsum(weights, axis=-1)).clip(0, 1))
    # A tap's distance rounds by about u, which moves even a small weight by u times the kernel's peak.
    return np.asarray(own + touched * np.abs(weights).max(axis=-1, keepdims=True))


class FixedPoint(NamedTuple):
    each: Array
    """How far each weight may be off."""
    total: Array
    """How far the weights of each output may be from summing to 1."""


def fixed_point_errors(weights: Array, touched: Array, bits: int) -> FixedPoint:
    """Each weight rounds by half a unit; the largest may take up the others' errors, to sum to 1."""
    units, taps = weights * 2.0**bits, touched.sum(axis=-1)
    # Equal weights all err the same way, so the sum's error is measured, with halves going either way.
    sums = (np.rint(units + nudge).sum(axis=-1) for nudge in (-(2.0**-10), 2.0**-10))
    measured = 2 * np.maximum(*(np.abs(total - units.sum(axis=-1)) for total in sums))
    total = np.minimum(taps, measured + DEVIATIONS * np.sqrt(taps))
    each = touched * 1.0
    each[np.arange(len(each)), weights.argmax(axis=-1)] = np.maximum(np.minimum(taps - 1, total + 1), 1)
    half_unit = 2.0 ** -(bits + 1)
    return FixedPoint(each * half_unit, total * half_unit)


def two_weight_errors(weights: Array, allowance: Array, bits: int) -> FixedPoint:
    """Rounding t and 1 - t is moving the coordinate, which is allowed for already, unless both are halves."""
    halves = np.abs(weights * 2.0**bits % 1 - 0.5) <= allowance[:, None] * 2.0**bits
    each = (halves & (weights != 0)) * 2.0 ** -(bits + 1)
    return FixedPoint(each, each.sum(axis=-1))

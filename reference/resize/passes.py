"""Resamples finite values one axis at a time, carrying a bound on the error beside them."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from ..accepted import Array, Range, Shape
from .bands import Bands
from .conversion import Conversion
from .long_sums import random_roundings

TILE_ELEMENTS = 2**18
"""Work is cut into tiles of about this size, so that temporaries stay in the cache."""

# Beyond the sum's own roundings: converting the input, the weight's last operations, the product, dividing
# by the sum of weights, and a scaled result, on either of two axes.
FIXED_ROUNDINGS = 8
# Float error below this, half the mean error that fails, cannot pass for truncation.
QUIET_STEPS = 1 / 8

Tile = tuple[slice, ...]


class Resampled(NamedTuple):
    exact: Array
    low: Array
    high: Array
    quiet: Array | None
    """For integer outputs, where only rounding to integers moves the result."""

    @property
    def range(self) -> Range:
        return Range(self.low, self.high)


class Plan(NamedTuple):
    bands: Mapping[int, Bands]
    """By axis, in the order of the passes."""
    conversion: Conversion
    accumulated: int
    """How many taps are summed into one output."""
    clamped: bool
    running_sum: Array | None
    """For long windows, the largest sum on the way to each output."""


def resample(source: Array, plan: Plan) -> Resampled:
    bands = plan.bands
    shape = tuple(bands[axis].output_length if axis in bands else n for axis, n in enumerate(source.shape))
    whole: list[Array] = []
    for tile in _tiles(source.shape, shape, bands):
        cut = tuple(bands[axis].source(rows) if axis in bands else rows for axis, rows in enumerate(tile))
        part = _resample_tile(source[cut], tile, plan)
        if part.exact.shape == shape:
            return part
        pieces = [piece for piece in part if piece is not None]
        whole = whole or [np.empty(shape, piece.dtype) for piece in pieces]
        for array, piece in zip(whole, pieces, strict=True):
            array[tile] = piece
    return Resampled(whole[0], whole[1], whole[2], whole[3] if plan.conversion.integral else None)


def _tiles(shape: Shape, output_shape: Shape, bands: Mapping[int, Bands]) -> Iterator[Tile]:
    work = list(map(max, shape, output_shape))
    cuts, taken = [], 1.0
    for axis, length in enumerate(output_shape):
        block = bands[axis].block if axis in bands else 1
        fitting = length * TILE_ELEMENTS / (taken * math.prod(work[axis:]))
        step = length if fitting >= length else max(round(fitting / block), 1) * block
        # One block of rows too many for the cache is still better left whole.
        taken *= work[axis] / length * min(step, length, max(fitting, 1))
        cuts.append([slice(first, min(first + step, length)) for first in range(0, length, step)])
    return product(*cuts)


def _resample_tile(source: Array, tile: Tile, plan: Plan) -> Resampled:
    conversion = plan.conversion
    values = source.astype(np.float64, order="C")
    roundings = (FIXED_ROUNDINGS + random_roundings(plan.accumulated)) * conversion.unit
    error = unevenness = gain = None
    for done, (axis, bands) in enumerate(plan.bands.items()):
        rows = tile[axis]
        # Bounds need few digits.
        rough = (values if done else source).astype(bands.largest.dtype, order="C", copy=False)
        if error is None or bands.noise is not None:
            magnitude = np.abs(rough)
            if conversion.input_zero:
                # Code may weigh the raw codes, or take the zero point off first.
                magnitude += abs(conversion.input_zero)
        if error is None:
            first = (
                roundings * bands.largest if bands.noise is None else roundings * bands.largest + bands.noise
            )
            error = bands.apply(first, magnitude, axis, rows)
        else:
            error = bands.apply(bands.largest, error, axis, rows)
            if bands.noise is not None:
                error += bands.apply(bands.noise, magnitude, axis, rows)
        if bands.taps.fixed_point and bands.taps.fixed_point.each.any():
            error += _fixed_point_error(values, bands, axis, rows, conversion.input_zero)
        lead = (slice(None),) * axis
        gaps = rough[(*lead, slice(1, None))] - rough[(*lead, slice(-1))]
        np.abs(gaps, out=gaps)
        if bands.gap_flow is not None:
            # Moving a coordinate passes weight between neighbours: the value moves by that times their gap.
            error += bands.apply(bands.gap_flow, gaps, axis, rows)
        if conversion.integral:
            across = bands.apply(bands.gap_contributing, gaps, axis, rows)
            if unevenness is not None:
                across += bands.apply(bands.contributing, unevenness, axis, rows)
            unevenness = across
            gain = _along(bands.gain[rows], axis, values.ndim) * (1 if gain is None else gain)
        values = bands.apply(bands.weights, values, axis, rows)
        if plan.clamped and done + 1 < len(plan.bands):
            np.clip(values, np.iinfo(conversion.dtype).min, np.iinfo(conversion.dtype).max, out=values)
    assert error is not None
    if plan.running_sum is not None:
        error += plan.accumulated * conversion.unit * (plan.running_sum[tile] + abs(conversion.input_zero))
    if conversion.half_unit:
        error += _half_type_error(source, tile, plan)
    values, error = conversion.scaled(values, error)
    if unevenness is None or gain is None:
        error += conversion.underflow
        ends = conversion.around(values, error)
        return Resampled(values, ends.low, ends.high, None)
    quiet = error < QUIET_STEPS
    ends = conversion.around(values, _integer_error(error, gain, unevenness, conversion))
    return Resampled(values, ends.low, ends.high, quiet)


def _along(vector: Array, axis: int, rank: int) -> Array:
    return vector.reshape(-1, *[1] * (rank - axis - 1))


def _half_type_error(source: Array, tile: Tile, plan: Plan) -> Array:
    """Every pass errs in proportion to sum(|weight * input|), so this holds for any order of the axes."""
    conversion = plan.conversion
    magnitude = np.abs(source.astype(np.float64, order="C")) + abs(conversion.input_zero)
    # A declared type rounds the input too. With requantizing, so do the two scales and their products.
    error = magnitude * (conversion.declares_half * (5 if conversion.rescales else 1))
    for axis, bands in plan.bands.items():
        rows = tile[axis]
        error = bands.apply(bands.absolute, error, axis, rows)
        error += bands.apply(bands.half_roundings, magnitude, axis, rows)
        magnitude = bands.apply(bands.absolute, magnitude, axis, rows)
    return np.asarray(conversion.half_unit * error)


def _fixed_point_error(values: Array, bands: Bands, axis: int, rows: slice, zero_point: int) -> Array:
    """The errors of single weights act on the contrast in a window; only that of their sum, on its level."""
    assert bands.taps.fixed_point is not None
    each, total = (part[rows] for part in bands.taps.fixed_point)
    size = _along(np.maximum(each.sum(axis=-1), 2.0**-60), axis, values.ndim)
    absolute, level, square = (
        bands.apply(bands.fixed_point, part, axis, rows) / size
        for part in (np.abs(values), values, values**2)
    )
    # The mean distance from the level is at most the deviation.
    contrast = np.sqrt(np.maximum(square - level**2, 0))
    total = _along(total, axis, values.ndim)
    return np.asarray(
        np.fmin(size * absolute, size * contrast + total * np.abs(level)) + total * abs(zero_point)
    )


def _integer_error(error: Array, gain: Array, unevenness: Array, conversion: Conversion) -> Array:
    """The error, in steps, before the output's own rounding.

    Integer code rounds between passes, by half a step under each weight (a whole one if it truncates), and
    has half a step more for its weights. Equal taps leave it nothing to round.
    """
    between_passes = gain / 2 if conversion.precision.output_rounding == "nearest" else gain
    if conversion.precision.weight_bits:
        # The declared weights are in `error` already, and need not sum to 1.
        return np.asarray(np.maximum(error, 0.5) + between_passes)
    return np.asarray(np.maximum(error, (unevenness > 0) * (0.5 + between_passes)))

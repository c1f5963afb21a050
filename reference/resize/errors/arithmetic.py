"""The error of each output, carried through the passes beside its value."""

from collections.abc import Sequence

import numpy as np

from ...accepted import Array
from ..conversion import Conversion
from ..passes import Pass
from .long_sums import random_roundings

# Beyond the sum's own roundings: converting the input, the weight's last operations, the product, dividing
# by the sum of weights, and a scaled result, on either of two axes.
FIXED_ROUNDINGS = 8


def error_before_conversion(passes: Sequence[Pass], accumulated: int, conversion: Conversion) -> Array:
    """In input units. `accumulated` is how many taps are summed into one output."""
    roundings = (FIXED_ROUNDINGS + random_roundings(accumulated)) * conversion.unit
    error = None
    for step in passes:
        bands = step.bands
        if error is None:
            # The roundings of all passes are charged to the first, against the inputs' own magnitudes.
            own = (
                roundings * bands.largest if bands.noise is None else roundings * bands.largest + bands.noise
            )
            error = step.apply(own, _magnitudes(step.rough, conversion))
        else:
            error = step.apply(bands.largest, error)
            if bands.noise is not None:
                error += step.apply(bands.noise, _magnitudes(step.rough, conversion))
        if bands.taps.fixed_point and bands.taps.fixed_point.each.any():
            error += _fixed_point_error(step, conversion.input_zero)
        if bands.gap_flow is not None:
            # Moving a coordinate passes weight between neighbours: the value moves by that times their gap.
            error += step.apply(bands.gap_flow, step.gaps)
    assert error is not None
    if conversion.half_unit:
        error += _half_type_error(passes, conversion)
    return error


def _magnitudes(values: Array, conversion: Conversion) -> Array:
    magnitudes: Array = np.abs(values)
    if conversion.input_zero:
        # Code may weigh the raw codes, or take the zero point off first.
        magnitudes += abs(conversion.input_zero)
    return magnitudes


def _half_type_error(passes: Sequence[Pass], conversion: Conversion) -> Array:
    """Every pass errs in proportion to sum(|weight * input|), so this holds for any order of the axes."""
    magnitude = _magnitudes(passes[0].values, conversion)
    input_roundings = 0
    if conversion.declares_half:
        # A declared type rounds the input too. With requantizing, so do the two scales and their products.
        input_roundings = 5 if conversion.rescales else 1
    error = magnitude * input_roundings
    for step in passes:
        error = step.apply(step.bands.absolute, error) + step.apply(step.bands.half_roundings, magnitude)
        magnitude = step.apply(step.bands.absolute, magnitude)
    return np.asarray(conversion.half_unit * error)


def _fixed_point_error(step: Pass, zero_point: int) -> Array:
    """The errors of single weights act on the contrast in a window; only that of their sum, on its level."""
    errors = step.bands.taps.fixed_point
    assert errors is not None
    size, total = (
        step.for_outputs(np.maximum(errors.each.sum(axis=-1), 2.0**-60)),
        step.for_outputs(errors.total),
    )
    absolute, level, square = (
        step.apply(step.bands.fixed_point, part) / size
        for part in (np.abs(step.values), step.values, step.values**2)
    )
    # The mean distance from the level is at most the deviation.
    contrast = np.sqrt(np.maximum(square - level**2, 0))
    return np.asarray(
        np.fmin(size * absolute, size * contrast + total * np.abs(level)) + total * abs(zero_point)
    )


def integer_error(error: Array, passes: Sequence[Pass], conversion: Conversion) -> Array:
    """The error of an integer output, in steps, before its own rounding. `error` is that of float code.

    Integer code rounds between passes, by half a step under each weight (a whole one if it truncates), and
    has half a step more for its weights. Equal taps leave it nothing to round.
    """
    gain = np.ones((), error.dtype)
    for step in passes:
        gain = gain * step.for_outputs(step.bands.gain)
    between_passes = gain / 2 if conversion.precision.output_rounding == "nearest" else gain
    if conversion.precision.weight_bits:
        # The declared weights are in `error` already, and need not sum to 1.
        return np.asarray(np.maximum(error, 0.5) + between_passes)
    return np.asarray(np.maximum(error, _taps_differ(passes) * (0.5 + between_passes)))


def _taps_differ(passes: Sequence[Pass]) -> Array:
    """Where the inputs that have a weight are not all equal."""
    first, *others = passes
    gaps = first.apply(first.bands.gap_contributing, first.gaps)
    for step in others:
        gaps = step.apply(step.bands.gap_contributing, step.gaps) + step.apply(step.bands.contributing, gaps)
    return np.asarray(gaps > 0)

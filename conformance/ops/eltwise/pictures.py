"""The error against each operand, and against the position, where a vector tail shows."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from conformance.core.op.figures import Comparison, Figure, Role, floats, plot, spread
from conformance.core.tensors import Array

_POINTS = 60
_OPERANDS = 2


def draw(comparison: Comparison) -> Iterator[Figure]:
    if not comparison.same_shape:
        return
    shape = comparison.actual.shape
    outside = np.zeros(shape, bool) if comparison.outside is None else comparison.outside
    groups: dict[Role, Array] = {
        "inside": spread(np.flatnonzero(~outside), _POINTS),
        "outside": spread(np.flatnonzero(outside), _POINTS),
    }
    errors = {role: _errors(comparison, places) for role, places in groups.items()}
    for number, operand in enumerate(comparison.trial.inputs[:_OPERANDS]):
        if operand.size == 1 and comparison.actual.size > 1:
            continue
        # Under a channel mode, an operand may not cover the output.
        with suppress(ValueError):
            values = np.broadcast_to(operand, shape).flat
            series = [(role, floats(values[places]), errors[role]) for role, places in groups.items()]
            yield plot(f"Error against x{number}", f"x{number}", series, joined=False)
    series = [(role, places, errors[role]) for role, places in groups.items()]
    yield plot("Error against position", "flat index, channels first", series, joined=False)


def _errors(comparison: Comparison, places: Array) -> Array:
    actual, expected = comparison.actual.flat[places], comparison.expected.flat[places]
    if actual.dtype.kind in "iu" and expected.dtype.kind in "iu":
        # float64 would hide a small difference between large integers.
        return floats(actual.astype(object) - expected.astype(object))
    actual, expected = floats(actual), floats(expected)
    return np.where((actual == expected) | (np.isnan(actual) & np.isnan(expected)), 0, actual - expected)

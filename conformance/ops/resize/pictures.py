"""Expected, actual and error, in the plane through the worst element."""

import math
from collections.abc import Iterator
from typing import cast

import numpy as np

from conformance.core.op.figures import Comparison, Figure, Role, finite_range, floats, grid, plot, window
from conformance.core.tensors import Array
from conformance.reference.resize.spec import ResizeSpec

_SIDE = 32
_OVERVIEW_SIDE = 48
_LINE_LENGTH = 64


def draw(comparison: Comparison) -> Iterator[Figure]:
    if comparison.actual.ndim != comparison.expected.ndim:
        return
    axes = sorted(cast(ResizeSpec, comparison.trial.spec)["axes"])[-2:]

    def plane(array: Array) -> Array:
        index = tuple(
            slice(None) if axis in axes else min(position, array.shape[axis] - 1)
            for axis, position in enumerate(comparison.worst)
        )
        return np.atleast_2d(floats(array[index]))

    expected, actual = plane(comparison.expected), plane(comparison.actual)
    row, column = [0, *(comparison.worst[axis] for axis in axes)][-2:]
    if 1 in expected.shape and 1 in actual.shape:
        yield _line(expected.ravel(), actual.ravel(), max(row, column))
        return
    views = [
        (window(array.shape[0], row, _SIDE), window(array.shape[1], column, _SIDE))
        for array in (expected, actual)
    ]
    low, high = finite_range(expected[views[0]], actual[views[1]])
    for name, array, view in (("Expected", expected, views[0]), ("Actual", actual, views[1])):
        yield grid(f"{name}, {_extent(array, view)}", array[view], low, high)
    if comparison.same_shape:
        errors, name = np.abs(actual - expected), "Error"
        if comparison.outside is not None:
            errors, name = np.where(plane(comparison.outside), errors, 0), "Error where out of range"
        yield grid(name, errors[views[0]], 0, finite_range(errors[views[0]])[1], heat=True)
        if max(errors.shape) > _SIDE:
            yield grid(f"{name}, whole plane", _largest_per_block(errors), 0, finite_range(errors)[1], True)


def _extent(array: Array, view: tuple[slice, slice]) -> str:
    size = f"{array.shape[0]}x{array.shape[1]}"
    if array[view].shape == array.shape:
        return size
    return f"[{', '.join(f'{part.start}:{part.stop}' for part in view)}] of {size}"


def _largest_per_block(errors: Array) -> Array:
    for axis, length in enumerate(errors.shape):
        errors = np.maximum.reduceat(errors, np.arange(0, length, math.ceil(length / _OVERVIEW_SIDE)), axis)
    return errors


def _line(expected: Array, actual: Array, centre: int) -> Figure:
    def part(values: Array) -> tuple[Array, Array]:
        view = window(values.size, centre, _LINE_LENGTH)
        return np.arange(view.start, view.stop), values[view]

    series: list[tuple[Role, Array, Array]] = [("expected", *part(expected)), ("actual", *part(actual))]
    return plot("Expected and actual", "output index", series, joined=True)

"""Inputs as real code has them: views, whose elements do not lie one after another in memory.

Each function keeps the array's values, and changes only its strides. The memory around the elements holds
111, so that code which ignores the strides gives the same wrong answer every time. A worker imports this
module and a reproducer quotes its functions, so each uses NumPy alone.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np


def sliced(x: np.ndarray, axes: list[int]) -> np.ndarray:
    """The same values, as larger[1:-1] along the axes."""
    shape = [length + 2 if axis in axes else length for axis, length in enumerate(x.shape)]
    window = tuple(slice(1, -1) if axis in axes else slice(None) for axis in range(x.ndim))
    view = np.full(shape, 111, x.dtype)[window]
    view[...] = x
    return view


def stepped(x: np.ndarray, axes: list[int]) -> np.ndarray:
    """The same values, as larger[::2] along the axes."""
    steps = [2 if axis in axes else 1 for axis in range(x.ndim)]
    larger = np.full(np.multiply(x.shape, steps), 111, x.dtype)
    view = larger[tuple(slice(None, None, step) for step in steps)]
    view[...] = x
    return view


def transposed(x: np.ndarray, axes: list[int]) -> np.ndarray:
    """The same values, stored with the axes in reverse order."""
    return np.moveaxis(np.moveaxis(x, axes, axes[::-1]).copy(), axes[::-1], axes)


def expanded(x: np.ndarray, axes: list[int]) -> np.ndarray:
    """The same values, which repeat along the axes, stored once with a stride of 0."""
    once = x[tuple(slice(1) if axis in axes else slice(None) for axis in range(x.ndim))]
    stored = np.full(x.size, 111, x.dtype)[: once.size].reshape(once.shape)
    stored[...] = once
    strides = [0 if axis in axes else stride for axis, stride in enumerate(stored.strides)]
    return np.ndarray(x.shape, x.dtype, stored, strides=strides)


KINDS: dict[str, Callable[[np.ndarray, list[int]], np.ndarray]] = {
    "sliced": sliced,
    "stepped": stepped,
    "transposed": transposed,
    "expanded": expanded,
}


class View(NamedTuple):
    """Which input is a view, of which kind, and along which axes of the array that a backend gets."""

    position: int
    kind: str
    axes: list[int]


def with_views(arrays: Sequence[np.ndarray], views: Sequence[View]) -> list[np.ndarray]:
    viewed = list(arrays)
    for position, kind, axes in views:
        viewed[position] = KINDS[kind](arrays[position], axes)
    return viewed

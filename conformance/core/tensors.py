"""Element types and layouts. Workers import this under other interpreters, so it needs only NumPy."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

# Backends and planted faults take it from here, as they may not import the reference.
from conformance.reference.dtypes import numpy_dtype as numpy_dtype

Array = np.ndarray[Any, np.dtype[Any]]

FLOATS = ("float64", "float32", "float16", "bfloat16")
SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
DTYPES = (*FLOATS, *INTEGERS, "bool")


@cache
def dtype_name(dtype: np.dtype[Any]) -> str:
    """NumPy works the name out anew, in Python, each time it is asked."""
    return dtype.name


def layout_axes(rank: int, layout: str) -> tuple[int, ...]:
    """The channels-first axes in the order that `layout` stores them."""
    if layout == "NHWC" and rank > 2:
        return (0, *range(2, rank), 1)
    return tuple(range(rank))


def layout_shape(shape: Sequence[int], layout: str) -> tuple[int, ...]:
    return tuple(shape[axis] for axis in layout_axes(len(shape), layout))


def to_layout(arrays: Sequence[Array], layout: str) -> list[Array]:
    """Channels-first arrays as a backend gets them: for NHWC, padded to one rank and transposed."""
    if layout != "NHWC" or not arrays:
        return list(arrays)
    rank = max(array.ndim for array in arrays)
    padded = [array.reshape((1,) * (rank - array.ndim) + array.shape) for array in arrays]
    return [array.transpose(layout_axes(rank, layout)).copy() for array in padded]


def to_channels_first(array: Array, layout: str) -> Array:
    return np.moveaxis(array, -1, 1) if layout == "NHWC" and array.ndim > 2 else array

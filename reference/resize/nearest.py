"""Nearest: a copy of one input element, or of its neighbour where rounding the coordinate can reach that."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from ..accepted import Accepted, Array, Deferred, Range
from ..dtypes import numpy_dtype
from ..formats import comparable, float_info
from .conversion import Conversion
from .coordinates import Axis
from .errors.coordinates import locate, tie_reach
from .speed.bands import LONGEST_CACHED

ROUNDINGS: dict[str, Callable[[Array], Array]] = {
    "floor": np.floor,
    "ceil": np.ceil,
    "round_prefer_floor": lambda fraction: np.ceil(fraction - 0.5),
    "round_prefer_ceil": lambda fraction: np.floor(fraction + 0.5),
}


def _indices(axis: Axis, rounding: str) -> list[Array]:
    """The exact index of each output, then rows that hold every other index within the allowance."""
    located = locate(axis)
    moved = located.at.fraction + np.array([[0], [-1], [1]]) * tie_reach(axis, located)
    exact, low, high = np.clip(
        located.at.whole + ROUNDINGS[rounding](moved).astype(np.int64), 0, axis.length - 1
    )
    choices = high - low + 1
    return [exact, *(low + (exact - low + shift) % choices for shift in range(1, choices.max()))]


_cached_indices = lru_cache(maxsize=1024)(_indices)


def nearest(source: Array, axes: Mapping[int, Axis], rounding: str, conversion: Conversion) -> Accepted:
    choices = [
        (_cached_indices if axis.output_length <= LONGEST_CACHED else _indices)(axis, rounding)
        for axis in axes.values()
    ]
    main, *others = product(*choices)

    def gathered(indices: Sequence[Array]) -> Array:
        values = source
        for number, index in zip(axes, indices, strict=True):
            values = values.take(index, number)
        return comparable(values)

    def far_sides() -> Iterator[Range]:
        return (_converted(gathered(indices), conversion)[1] for indices in others)

    exact, held = _converted(gathered(main), conversion)
    nan_passes = judged = None
    if source.dtype.kind not in "iub" and not np.isfinite(source).all():
        marks = (gathered(indices) for indices in (main, *others))
        if conversion.integral:
            judged = np.logical_and.reduce([np.isfinite(values) for values in marks])
        else:
            nan_passes = np.logical_or.reduce([np.isnan(values) for values in marks])
    return Accepted(
        exact, conversion.dtype, (held,), Deferred(far_sides) if others else (), nan_passes, judged
    )


def _converted(values: Array, conversion: Conversion) -> tuple[Array, Range]:
    """The exact value of copied elements in output units, and their range."""
    dtype, narrow = conversion.dtype, conversion.precision.intermediate
    if dtype.kind == "b":
        return values, Range(values, values)
    whole = values.dtype.kind in "iu"
    if not conversion.rescales and not narrow:
        if whole and conversion.integral:
            limits, own = np.iinfo(dtype), np.iinfo(values.dtype)
            if dtype != values.dtype:
                values = values.clip(max(limits.min, own.min), min(limits.max, own.max)).astype(dtype)
            return values, Range(values, values)
        if not conversion.integral and conversion.precision.output_rounding == "nearest":
            copied = comparable(values.astype(dtype, copy=False))
            return values.astype(np.float64), Range(copied, copied)
    exact = values.astype(np.float64)
    error = np.zeros(())
    if narrow:
        info = float_info(numpy_dtype(narrow))
        held = values.astype(numpy_dtype(narrow)).astype(np.float64)
        error = np.abs(held - exact) + (np.abs(exact) < float(info.smallest_normal)) * np.abs(exact)
        # float64 itself rounds the ends of a 64-bit range.
        error = error + 2.0**-51 * np.abs(exact)
        if conversion.rescales:
            # The real value, its quotient by the output scale, and that plus the zero point round too.
            error = error + 2 * float(info.eps) * (np.abs(exact) + abs(conversion.input_zero))
            error = error + float(info.eps) * abs(conversion.output_zero) / conversion.factor
    exact, error = conversion.scaled(exact, error)
    finite = np.isfinite(exact)
    ends = conversion.around(np.where(finite, exact, 0), np.where(finite, error, 0))
    if conversion.integral:
        return exact, ends
    return exact, Range(np.where(finite, ends.low, exact), np.where(finite, ends.high, exact))
